! Every subroutine of the module, on small matrices whose results are exact.
program calls
  use, intrinsic :: iso_fortran_env, only: int64, real32, dp => real64
  use riffle
  implicit none

  ! m = [1 0 2; 0 3 0] with its first row unsorted, and t is tridiagonal (-1, 2, -1).
  integer, target :: m_offsets(3) = [1, 3, 4], m_columns(3) = [3, 1, 2]
  real(dp), target :: m_values(3) = [2, 1, 3]
  type(riffle_context) :: context
  type(riffle_matrix) :: m, t, c
  type(riffle_plan) :: plan
  integer(int64) :: count
  integer :: status

  call riffle_context_create(context)
  call riffle_csr_matrix(context, 2, 3, m_offsets, m_columns, m_values, m)
  call riffle_assemble(context, 4, 4_int64, [1, 2, 3, 4, 1, 2, 3, 2, 3, 4, -1], [1, 2, 3, 4, 2, 3, 4, 1, 2, 3, 1], &
      real([2, 2, 2, 2, -1, -1, -1, -1, -1, -1, 9], dp), t, skip_negative=.true.)
  if (command_argument_count() > 0) call riffle_spgemm(context, m, m, c)

  call test_vectors()
  call test_dense_matrices()
  call test_sparse_results()
  call test_graphs()
  call test_segments()
  call test_other_types()
  call test_failures()

  call riffle_destroy(t)
  call riffle_destroy(m)
  call riffle_destroy(m)
  call riffle_synchronize(context)
  call riffle_release_memory(context)
  call riffle_destroy(context)

contains

  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) return
    print *, 'wrong: ', what, '; the last error is: ', riffle_last_error()
    error stop
  end subroutine

  ! Checks the values of c, and destroys it.
  subroutine check_c(expected, what)
    integer, intent(in) :: expected(:)
    character(*), intent(in) :: what
    real(dp) :: values(size(expected))
    call riffle_matrix_size(c, nnz=count)
    call riffle_matrix_copy(context, c, values=values)
    call check(count == size(expected) .and. all(values == expected), what)
    call riffle_destroy(c)
  end subroutine

  subroutine test_vectors()
    real(dp) :: x(0:2), y(2), z(5), number
    real(dp), target :: next(3) = [4, 5, 6]
    x = [1, 10, 100]
    y = [10, 20]
    call riffle_spmv(context, m, x, y, alpha=2, beta=0.5)
    call check(all(y == [407, 70]), 'spmv')
    z = 0
    call riffle_spmv(context, m, x(0:1), z(2:4), op=riffle_op_transpose)
    call check(all(z == [0, 1, 30, 2, 0]), 'transposed spmv of sections')

    call riffle_spmv_plan(context, m, plan)
    call riffle_with_values(context, m, next, c)
    call riffle_plan_update(context, plan, c)
    call riffle_spmv_run(context, plan, x, y)
    call check(all(y == [405, 60]), 'planned spmv')
    call riffle_destroy(plan)
    call riffle_destroy(c)

    call riffle_dot(context, x, next, number)
    call check(number == 654, 'dot')
    call riffle_norm2(context, [3.0_dp, 4.0_dp], number)
    call check(number == 5, 'norm2')
    call riffle_norm2(context, z(1:0), number)
    call check(number == 0, 'norm2 of nothing')
    call riffle_axpby(context, next, x, alpha=-1)
    call check(all(x == [-3, 5, 94]), 'axpby')
    call riffle_row_dots(context, t, [1, 2], t, [2, 2], y)
    call check(all(y == [-4, 6]), 'row_dots')
  end subroutine

  subroutine test_dense_matrices()
    real(dp) :: x(5, 4), y(2, 2), sampled(3), scores(2, 1)
    integer(int64) :: best(2, 1)
    integer :: i
    x = reshape([(i, i=1, 20)], shape(x))
    call riffle_spmm(context, m, x(2:4, 1:3:2), y)
    call check(all(y == reshape([10, 9, 40, 39], shape(y))), 'spmm of a section')
    call riffle_spmm_plan(context, m, plan)
    call riffle_spmm_run(context, plan, x(1:5:2, 1:2), y, beta=-1)
    call check(all(y == reshape([1, 0, -14, -15], shape(y))), 'planned spmm')
    call riffle_destroy(plan)
    call riffle_sddmm(context, m, x(1:2, 1:2), x(1:3, 3:4), sampled)
    call check(all(sampled == [121, 107, 143]), 'sddmm')
    call riffle_top_row_dots(context, m, m, best, scores)
    call check(all(best(:, 1) == [1, 2]) .and. all(scores(:, 1) == [5, 9]), 'top_row_dots')
  end subroutine

  subroutine test_sparse_results()
    type(riffle_matrix) :: p, r
    integer :: offsets(4), columns(5)
    real(dp) :: values(5)
    call riffle_spgemm(context, m, m, c, op_a=riffle_op_transpose)
    call check_c([1, 2, 9, 2, 4], 'spgemm')
    call riffle_spgemm(context, t, t, c, mask=t)
    call check_c([5, -4, -4, 6, -4, -4, 6, -4, -4, 5], 'masked spgemm')
    call riffle_spgemm_plan(context, m, m, plan, op_a=riffle_op_transpose)
    call riffle_spgemm_run(context, plan, m, m, values)
    call riffle_plan_pattern(plan, c)
    call riffle_matrix_copy(context, c, offsets, columns)
    call check(all(offsets == [1, 3, 4, 6]) .and. all(columns == [1, 3, 2, 1, 3]), 'a pattern from 1')
    call check(all(values == [1, 2, 9, 2, 4]), 'planned spgemm')
    call riffle_destroy(c)
    call riffle_destroy(plan)

    call riffle_assemble(context, 4, 2, [1, 2, 3, 4], [1, 1, 2, 2], real([1, 1, 2, 2], dp), p)
    call riffle_transpose(context, p, r)
    call riffle_galerkin(context, t, p, c)
    call check_c([2, -2, -2, 8], 'galerkin')
    call riffle_galerkin_plan(context, t, p, plan, r)
    call riffle_galerkin_run(context, plan, t, p, values(:4), r)
    call check(all(values(:4) == [2, -2, -2, 8]), 'planned galerkin')
    call riffle_destroy(plan)
    call riffle_destroy(r)
    call riffle_destroy(p)

    call riffle_add(context, m, m, c)
    call check_c([2, 4, 6], 'add')
    call riffle_canonicalize(context, m, c)
    call check_c([1, 2, 3], 'canonicalize')
    call riffle_add_plan(context, m, m, plan)
    call riffle_add_run(context, plan, m, m, values(:3), alpha=4, beta=-1)
    call check(all(values(:3) == [3, 6, 9]), 'planned add')
    call riffle_destroy(plan)
    call riffle_transpose_plan(context, m, plan)
    call riffle_transpose_run(context, plan, m, values(:3))
    call check(all(values(:3) == [1, 3, 2]), 'planned transpose')
    call riffle_destroy(plan)
    call riffle_assemble_plan(context, 2, 2, [2, 1, 2], [2, 1, 2], plan)
    call riffle_assemble_run(context, plan, real([1, 2, 4], dp), values(:2))
    call check(all(values(:2) == [2, 5]), 'planned assembly')
    call riffle_destroy(plan)
  end subroutine

  subroutine test_graphs()
    integer :: colors(4)
    logical :: valid
    real(dp) :: x(4), values(10)
    real(dp), allocatable :: seed(:, :), compressed(:, :)
    call riffle_color(context, t, colors, count, method=riffle_color_best)
    call riffle_is_valid_coloring(context, t, colors, valid)
    call check(count == 2 .and. valid .and. minval(colors) == 1, 'color')
    call riffle_independent_set(context, t, colors, count, distance=1)
    call check(count == 2 .and. colors(1) >= 1 .and. colors(2) > colors(1) + 1, 'independent_set')
    call riffle_aggregate(context, t, colors, count)
    call check(minval(colors) == 1 .and. maxval(colors) == count, 'aggregate')

    call riffle_jacobian_plan(context, t, plan, count)
    allocate (seed(4, count), compressed(4, count))
    call riffle_jacobian_seed(context, plan, seed)
    call riffle_spmm(context, t, seed, compressed)
    call riffle_jacobian_run(context, plan, compressed, values)
    call check(all(values == [2, -1, -1, 2, -1, -1, 2, -1, -1, 2]), 'jacobian')
    call riffle_destroy(plan)

    x = 0
    call riffle_gauss_seidel_plan(context, t, plan, colors=[1, 2, 1, 2])
    call riffle_gauss_seidel_run(context, plan, real([1, 1, 1, 1], dp), x, direction=riffle_symmetric)
    call check(all(x == [1.0, 1.0, 1.375, 0.75]), 'gauss_seidel')
    call riffle_destroy(plan)
  end subroutine

  subroutine test_segments()
    integer :: keys(4), values(4), offsets(2)
    call riffle_segmented_sort(context, [1, 3, 5], [1, 3, 1, 2], keys, descending=.true.)
    call check(all(keys == [3, 1, 2, 1]), 'segmented_sort')
    call riffle_segmented_merge(context, [1, 3], [1, 3, 5], [1, 3, 1, 2], keys, [10, 20, 30, 40], values)
    call check(all(keys == [1, 1, 2, 3]) .and. all(values == [10, 30, 40, 20]), 'segmented_merge')
    call riffle_segmented_merge_combine(context, [1, 3], [1, 3, 5], [1, 3, 1, 2], [10, 20, 30, 40], offsets, &
        keys, values, count)
    call check(count == 3 .and. all(offsets == [1, 4]) .and. all(values(:3) == [40, 40, 20]), 'combine')
  end subroutine

  ! Each runs if the library has the type.
  subroutine test_other_types()
    real(real32), target :: singles(3) = [2, 1, 3]
    complex(dp), target :: complexes(3) = [(0, 2), (1, 0), (3, 0)]
    integer(int64), target :: long_offsets(3) = [1, 3, 4]
    real(real32) :: y(2)
    complex(dp) :: z(2), dot
    call riffle_with_values(context, m, singles, c, status)
    if (status /= riffle_unsupported) then
      call riffle_spmv(context, c, [1.0, 1.0, 1.0], y)
      call check(all(y == [3, 3]), 'single precision')
      call riffle_destroy(c)
    end if
    call riffle_with_values(context, m, complexes, c, status)
    if (status /= riffle_unsupported) then
      call riffle_spmv(context, c, cmplx([1, 1, 1], kind=dp), z, alpha=(0, 1))
      call riffle_dot(context, z, complexes(:2), dot)
      call check(all(z == [(-2, 1), (0, 3)]) .and. dot == (2, -7), 'complex')
      call riffle_destroy(c)
    end if
    call riffle_csr_matrix(context, 2, 3, long_offsets, m_columns, m_values, c, status=status)
    if (status /= riffle_unsupported) call check_c([2, 1, 3], '64-bit offsets')
  end subroutine

  subroutine check_refused(text)
    character(*), intent(in) :: text
    call check(status == riffle_invalid_argument .and. index(riffle_last_error(), text) > 0, text)
  end subroutine

  subroutine test_failures()
    real(dp) :: x(6), y(2)
    x = 1
    y = 7
    call riffle_spmv(context, m, x, y, status=status)
    call check_refused('a has 3 columns but x has 6')
    call riffle_spmv(context, m, x(::2), y, status=status)
    call check_refused('x must be a contiguous array')
    call riffle_spmv(context, m, x(3:1:-1), y, status=status)
    call check_refused('x must be a contiguous array')
    call riffle_spmv(context, m, [1, 1, 1], y, status=status)
    call check_refused('x is of int32 but must be of double')
    call riffle_spmv(context, m, ['a', 'b', 'c'], y, status=status)
    call check_refused('a type that Riffle knows')
    call riffle_spmv(context, c, x(:3), y, status=status)
    call check_refused('a is null')
    call riffle_csr_matrix(context, 1, 2, [0, 2], [0, 1], y, c, status=status)
    call check_refused('csr: ')
    call riffle_transpose(context, m, c)
    call riffle_spgemm(context, m, m, c, status=status)
    call check_refused('a has 3 columns but b has 2 rows')
    call check_c([1, 3, 2], 'a failed call leaves its handle alone')
    call check(all(y == 7), 'a failed call leaves its output alone')
  end subroutine
end program
