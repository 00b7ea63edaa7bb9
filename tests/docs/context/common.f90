! The names that the manual's Fortran fragments may take as given.
module manual
  use, intrinsic :: iso_fortran_env, only: real64
  use riffle
  implicit none
  integer, parameter :: rows = 3, cols = 3, nnz = 7
  real(real64) :: x(cols), y(rows)
end module
