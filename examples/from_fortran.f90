! Squares a matrix and applies the square to a vector, from Fortran.
program from_fortran
  use, intrinsic :: iso_fortran_env, only: real64
  use riffle
  implicit none

  integer, target :: offsets(3) = [1, 3, 4], columns(3) = [1, 2, 2]
  real(real64), target :: values(3) = [1, 2, 3]
  real(real64) :: x(2) = 1, y(2)
  type(riffle_context) :: context
  type(riffle_matrix) :: a, square

  call riffle_context_create(context)
  call riffle_csr_matrix(context, 2, 2, offsets, columns, values, a)
  call riffle_spgemm(context, a, a, square)
  call riffle_spmv(context, square, x, y, alpha=2)
  print *, y
  if (any(y /= 18)) error stop

  call riffle_destroy(square)
  call riffle_destroy(a)
  call riffle_destroy(context)
end program
