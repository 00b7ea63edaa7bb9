! The calls of call_overhead.cpp, in its order.
subroutine call_from_fortran(which, context_handle, a_handle, plan_handle, x, y) bind(c)
  use, intrinsic :: iso_c_binding
  use riffle
  implicit none
  integer(c_int), value :: which
  type(c_ptr), value :: context_handle, a_handle, plan_handle
  real(c_double), target :: x(2, 2), y(2, 2)
  real(c_double), pointer :: product(:)
  type(riffle_context) :: context
  type(riffle_matrix) :: a, c
  type(riffle_plan) :: plan

  context%handle = context_handle
  a%handle = a_handle
  plan%handle = plan_handle
  select case (which)
  case (0)
    call riffle_spmv(context, a, x(:, 1), y(:, 1))
  case (1)
    call riffle_spmv_run(context, plan, x(:, 1), y(:, 1))
  case (2)
    call riffle_spmm(context, a, x, y)
  case (3)
    product(1:3) => y
    call riffle_spgemm_run(context, plan, a, a, product)
  case default
    call riffle_spgemm(context, a, a, c)
    call riffle_destroy(c)
  end select
end subroutine
