! Riffle for Fortran 2018: ordinary arrays, with offsets and indices from 1. Each subroutine is the call of the
! same name in riffle.h. A failure is returned in the optional `status`; without it, the program stops.
module riffle
  use, intrinsic :: iso_c_binding
  use riffle_arguments
  use riffle_c_interface
  implicit none
  private

  public :: riffle_context_create, riffle_destroy, riffle_last_error, riffle_matrix_size, &
      riffle_plan_pattern, riffle_dot, riffle_is_valid_coloring, riffle_synchronize, &
      riffle_release_memory, riffle_csr_matrix, riffle_with_values, riffle_matrix_copy, &
      riffle_plan_update, riffle_spmv, riffle_spmv_plan, riffle_spmv_run, riffle_spmm, riffle_spmm_plan, &
      riffle_spmm_run, riffle_sddmm, riffle_norm2, riffle_axpby, riffle_row_dots, riffle_top_row_dots, &
      riffle_spgemm, riffle_spgemm_plan, riffle_spgemm_run, riffle_galerkin, riffle_galerkin_plan, &
      riffle_galerkin_run, riffle_add, riffle_add_plan, riffle_add_run, riffle_transpose, &
      riffle_transpose_plan, riffle_transpose_run, riffle_canonicalize, riffle_assemble, &
      riffle_assemble_plan, riffle_assemble_run, riffle_color, riffle_independent_set, riffle_aggregate, &
      riffle_jacobian_plan, riffle_jacobian_seed, riffle_jacobian_run, riffle_gauss_seidel_plan, &
      riffle_gauss_seidel_run, riffle_segmented_sort, riffle_segmented_merge, &
      riffle_segmented_merge_combine

  integer, parameter, public :: riffle_success = 0, riffle_invalid_argument = 1, riffle_overflow = 2, &
      riffle_out_of_memory = 3, riffle_unsupported = 4, riffle_failure = 5
  integer, parameter, public :: riffle_host = 0, riffle_tbb = 1, riffle_cuda = 2
  integer, parameter, public :: riffle_validate = 0, riffle_skip_validation = 1, &
      riffle_assume_canonical = 2
  integer, parameter, public :: riffle_op_none = 0, riffle_op_transpose = 1, riffle_op_conjugate = 2, &
      riffle_op_conjugate_transpose = 3
  integer, parameter, public :: riffle_color_fast = 0, riffle_color_best = 1, riffle_color_greedy = 2, &
      riffle_color_random = 3
  integer, parameter, public :: riffle_distance1 = 0, riffle_distance2 = 1, riffle_columns = 2, &
      riffle_rows = 3
  integer, parameter, public :: riffle_forward = 0, riffle_backward = 1, riffle_symmetric = 2
  integer, parameter, public :: riffle_least_effort = -1

  ! Assignment copies a handle, not what it names. C code may be given the component.
  type, public :: riffle_context
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, public :: riffle_matrix
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, public :: riffle_plan
    type(c_ptr) :: handle = c_null_ptr
  end type

  interface riffle_destroy
    module procedure destroy_context, destroy_matrix, destroy_plan
  end interface

  interface riffle_dot
    module procedure real_dot, complex_dot
  end interface

contains

  ! ---- Handles and errors

  ! `stream` is the CUDA stream of a context for riffle_cuda.
  subroutine riffle_context_create(context, backend, stream, status)
    type(riffle_context), intent(inout) :: context
    integer, intent(in), optional :: backend
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    type(c_ptr) :: queue
    queue = c_null_ptr
    if (present(stream)) queue = stream
    call report(c_context_create(given_or(backend, riffle_host), queue, context%handle), status)
  end subroutine

  subroutine destroy_context(context)
    type(riffle_context), intent(inout) :: context
    call c_context_destroy(context%handle)
    context%handle = c_null_ptr
  end subroutine

  subroutine destroy_matrix(a)
    type(riffle_matrix), intent(inout) :: a
    call c_matrix_destroy(a%handle)
    a%handle = c_null_ptr
  end subroutine

  subroutine destroy_plan(plan)
    type(riffle_plan), intent(inout) :: plan
    call c_plan_destroy(plan%handle)
    plan%handle = c_null_ptr
  end subroutine

  ! The message of this thread's last failed call.
  function riffle_last_error() result(message)
    character(:), allocatable :: message
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(c_last_error(), letters, [c_strlen(c_last_error())])
    message = transfer(letters, repeat(' ', size(letters)))
  end function

  subroutine report(outcome, status)
    integer(c_int), intent(in) :: outcome
    integer, intent(out), optional :: status
    character(:), allocatable :: message
    if (present(status)) then
      status = outcome
    else if (outcome /= riffle_success) then
      message = riffle_last_error()
      error stop message
    end if
  end subroutine

  type(c_ptr) function handle_of(a)
    type(riffle_matrix), intent(in), optional :: a
    handle_of = c_null_ptr
    if (present(a)) handle_of = a%handle
  end function

  subroutine riffle_matrix_size(a, rows, cols, nnz, status)
    type(riffle_matrix), intent(in) :: a
    integer(c_int64_t), intent(out), optional :: rows, cols, nnz
    integer, intent(out), optional :: status
    type(c_csr) :: csr
    integer(c_int) :: outcome
    outcome = c_matrix_csr(a%handle, csr)
    call report(outcome, status)
    if (outcome /= riffle_success) return
    if (present(rows)) rows = csr%rows
    if (present(cols)) cols = csr%cols
    if (present(nnz)) nnz = csr%nnz
  end subroutine

  subroutine riffle_plan_pattern(plan, pattern, status)
    type(riffle_plan), intent(in) :: plan
    type(riffle_matrix), intent(inout) :: pattern
    integer, intent(out), optional :: status
    call report(c_plan_pattern(plan%handle, pattern%handle), status)
  end subroutine

  ! ---- Calls that return a number

  subroutine real_dot(context, x, y, dot, status)
    type(riffle_context), intent(in) :: context
    class(*), intent(in), target :: x(:), y(:)
    real(c_double), intent(out) :: dot
    integer, intent(out), optional :: status
    call report(c_dot(context%handle, array(x), array(y), dot), status)
  end subroutine

  subroutine complex_dot(context, x, y, dot, status)
    type(riffle_context), intent(in) :: context
    class(*), intent(in), target :: x(:), y(:)
    complex(c_double), intent(out) :: dot
    integer, intent(out), optional :: status
    real(c_double) :: re, im
    re = 0
    im = 0
    call report(c_dot(context%handle, array(x), array(y), re, im), status)
    dot = cmplx(re, im, c_double)
  end subroutine

  subroutine riffle_is_valid_coloring(context, a, colors, valid, kind, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a
    class(*), intent(in), target :: colors(:)
    logical, intent(out) :: valid
    integer, intent(in), optional :: kind
    integer, intent(out), optional :: status
    integer(c_int) :: answer
    answer = 0
    call report(c_is_valid_coloring(context%handle, a%handle, given_or(kind, riffle_distance1), array(colors), &
        answer), status)
    valid = answer /= 0
  end subroutine

  ! ---- Options

  type(c_spgemm_options) function spgemm_options(op_a, op_b, mask)
    integer, intent(in), optional :: op_a, op_b
    type(riffle_matrix), intent(in), optional :: mask
    spgemm_options = c_spgemm_options(given_or(op_a, riffle_op_none), given_or(op_b, riffle_op_none), &
        handle_of(mask), 0)
  end function

  type(c_assembly_options) function assembly_options(skip_negative, long_offsets)
    logical, intent(in), optional :: skip_negative, long_offsets
    assembly_options = c_assembly_options(1, flag(skip_negative), flag(long_offsets) * type_int64)
  end function

  type(c_color_options) function color_options(method, kind, effort, assume_symmetric, balance, seed)
    integer, intent(in), optional :: method, effort, seed
    integer(c_int), intent(in) :: kind
    logical, intent(in), optional :: assume_symmetric, balance
    color_options = c_color_options(given_or(method, riffle_color_fast), kind, given_or(effort, 0), &
        flag(assume_symmetric), flag(balance), given_or(seed, 0))
  end function

  ! ---- Contexts and matrices

  subroutine riffle_synchronize(context, status)
    type(riffle_context), intent(in) :: context
    integer, intent(out), optional :: status
    call report(c_synchronize(context%handle), status)
  end subroutine

  subroutine riffle_release_memory(context, status)
    type(riffle_context), intent(in) :: context
    integer, intent(out), optional :: status
    call report(c_release_memory(context%handle), status)
  end subroutine

  ! No copy: the arrays have the TARGET attribute, and outlive the matrix and the plans made from it.
  subroutine riffle_csr_matrix(context, rows, cols, row_offsets, columns, values, a, validation, status)
    type(riffle_context), intent(in) :: context
    class(*), intent(in) :: rows, cols
    class(*), intent(in), target :: row_offsets(:), columns(:)
    class(*), intent(in), target, optional :: values(:)
    type(riffle_matrix), intent(inout) :: a
    integer, intent(in), optional :: validation
    integer, intent(out), optional :: status
    call report(c_csr_matrix(context%handle, whole(rows), whole(cols), array(row_offsets), array(columns), &
        array(values), c_csr_options(1, given_or(validation, riffle_validate)), a%handle), status)
  end subroutine

  subroutine riffle_with_values(context, a, values, b, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a
    class(*), intent(in), target :: values(:)
    type(riffle_matrix), intent(inout) :: b
    integer, intent(out), optional :: status
    call report(c_with_values(context%handle, a%handle, array(values), b%handle), status)
  end subroutine

  subroutine riffle_matrix_copy(context, a, row_offsets, columns, values, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a
    class(*), intent(inout), target, optional :: row_offsets(:), columns(:), values(:)
    integer, intent(out), optional :: status
    call report(c_matrix_copy(context%handle, a%handle, array(row_offsets), array(columns), &
        array(values)), status)
  end subroutine

  subroutine riffle_plan_update(context, plan, a, status)
    type(riffle_context), intent(in) :: context
    type(riffle_plan), intent(in) :: plan
    type(riffle_matrix), intent(in) :: a
    integer, intent(out), optional :: status
    call report(c_plan_update(context%handle, plan%handle, a%handle), status)
  end subroutine

  ! ---- Products with dense operands

  subroutine riffle_spmv(context, a, x, y, alpha, beta, op, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a
    class(*), intent(in), target :: x(:)
    class(*), intent(inout), target :: y(:)
    class(*), intent(in), optional :: alpha, beta
    integer, intent(in), optional :: op
    integer, intent(out), optional :: status
    call report(c_spmv(context%handle, a%handle, given_or(op, riffle_op_none), array(x), array(y), &
        scaling(alpha, beta, 0)), status)
  end subroutine

  subroutine riffle_spmv_plan(context, a, plan, op, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a
    type(riffle_plan), intent(inout) :: plan
    integer, intent(in), optional :: op
    integer, intent(out), optional :: status
    call report(c_spmv_plan(context%handle, a%handle, given_or(op, riffle_op_none), plan%handle), status)
  end subroutine

  subroutine riffle_spmv_run(context, plan, x, y, alpha, beta, status)
    type(riffle_context), intent(in) :: context
    type(riffle_plan), intent(in) :: plan
    class(*), intent(in), target :: x(:)
    class(*), intent(inout), target :: y(:)
    class(*), intent(in), optional :: alpha, beta
    integer, intent(out), optional :: status
    call report(c_spmv_run(context%handle, plan%handle, array(x), array(y), scaling(alpha, beta, 0)), &
        status)
  end subroutine

  subroutine riffle_spmm(context, a, x, y, alpha, beta, op, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a
    class(*), intent(in), target :: x(:, :)
    class(*), intent(inout), target :: y(:, :)
    class(*), intent(in), optional :: alpha, beta
    integer, intent(in), optional :: op
    integer, intent(out), optional :: status
    call report(c_spmm(context%handle, a%handle, given_or(op, riffle_op_none), dense(x), dense(y), &
        scaling(alpha, beta, 0)), status)
  end subroutine

  subroutine riffle_spmm_plan(context, a, plan, op, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a
    type(riffle_plan), intent(inout) :: plan
    integer, intent(in), optional :: op
    integer, intent(out), optional :: status
    call report(c_spmm_plan(context%handle, a%handle, given_or(op, riffle_op_none), plan%handle), status)
  end subroutine

  subroutine riffle_spmm_run(context, plan, x, y, alpha, beta, status)
    type(riffle_context), intent(in) :: context
    type(riffle_plan), intent(in) :: plan
    class(*), intent(in), target :: x(:, :)
    class(*), intent(inout), target :: y(:, :)
    class(*), intent(in), optional :: alpha, beta
    integer, intent(out), optional :: status
    call report(c_spmm_run(context%handle, plan%handle, dense(x), dense(y), scaling(alpha, beta, 0)), &
        status)
  end subroutine

  subroutine riffle_sddmm(context, pattern, g, x, values, alpha, beta, op, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: pattern
    class(*), intent(in), target :: g(:, :), x(:, :)
    class(*), intent(inout), target :: values(:)
    class(*), intent(in), optional :: alpha, beta
    integer, intent(in), optional :: op
    integer, intent(out), optional :: status
    call report(c_sddmm(context%handle, pattern%handle, dense(g), dense(x), &
        given_or(op, riffle_op_transpose), array(values), scaling(alpha, beta, 0)), status)
  end subroutine

  subroutine riffle_norm2(context, x, norm, status)
    type(riffle_context), intent(in) :: context
    class(*), intent(in), target :: x(:)
    real(c_double), intent(out) :: norm
    integer, intent(out), optional :: status
    call report(c_norm2(context%handle, array(x), norm), status)
  end subroutine

  subroutine riffle_axpby(context, x, y, alpha, beta, status)
    type(riffle_context), intent(in) :: context
    class(*), intent(in), target :: x(:)
    class(*), intent(inout), target :: y(:)
    class(*), intent(in), optional :: alpha, beta
    integer, intent(out), optional :: status
    call report(c_axpby(context%handle, array(x), array(y), scaling(alpha, beta, 1)), status)
  end subroutine

  subroutine riffle_row_dots(context, a, a_rows, b, b_rows, dots, cosine, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a, b
    class(*), intent(in), target :: a_rows(:), b_rows(:)
    class(*), intent(inout), target :: dots(:)
    logical, intent(in), optional :: cosine
    integer, intent(out), optional :: status
    call report(c_row_dots(context%handle, a%handle, array(a_rows), b%handle, array(b_rows), flag(cosine), &
        array(dots)), status)
  end subroutine

  subroutine riffle_top_row_dots(context, a, b, rows, scores, cosine, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a, b
    class(*), intent(inout), target :: rows(:, :), scores(:, :)
    logical, intent(in), optional :: cosine
    integer, intent(out), optional :: status
    call report(c_top_row_dots(context%handle, a%handle, b%handle, flag(cosine), dense(rows), &
        dense(scores)), status)
  end subroutine

  ! ---- Sparse results

  subroutine riffle_spgemm(context, a, b, c, op_a, op_b, mask, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a, b
    type(riffle_matrix), intent(inout) :: c
    integer, intent(in), optional :: op_a, op_b
    type(riffle_matrix), intent(in), optional :: mask
    integer, intent(out), optional :: status
    call report(c_spgemm(context%handle, a%handle, b%handle, spgemm_options(op_a, op_b, mask), c%handle), &
        status)
  end subroutine

  subroutine riffle_spgemm_plan(context, a, b, plan, op_a, op_b, mask, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a, b
    type(riffle_plan), intent(inout) :: plan
    integer, intent(in), optional :: op_a, op_b
    type(riffle_matrix), intent(in), optional :: mask
    integer, intent(out), optional :: status
    call report(c_spgemm_plan(context%handle, a%handle, b%handle, spgemm_options(op_a, op_b, mask), &
        plan%handle), status)
  end subroutine

  subroutine riffle_spgemm_run(context, plan, a, b, values, status)
    type(riffle_context), intent(in) :: context
    type(riffle_plan), intent(in) :: plan
    type(riffle_matrix), intent(in) :: a, b
    class(*), intent(inout), target :: values(:)
    integer, intent(out), optional :: status
    call report(c_spgemm_run(context%handle, plan%handle, a%handle, b%handle, array(values)), status)
  end subroutine

  ! r a p, or without r, transpose(p) a p.
  subroutine riffle_galerkin(context, a, p, c, r, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a, p
    type(riffle_matrix), intent(inout) :: c
    type(riffle_matrix), intent(in), optional :: r
    integer, intent(out), optional :: status
    call report(c_galerkin(context%handle, handle_of(r), a%handle, p%handle, c%handle), status)
  end subroutine

  subroutine riffle_galerkin_plan(context, a, p, plan, r, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a, p
    type(riffle_plan), intent(inout) :: plan
    type(riffle_matrix), intent(in), optional :: r
    integer, intent(out), optional :: status
    call report(c_galerkin_plan(context%handle, handle_of(r), a%handle, p%handle, plan%handle), status)
  end subroutine

  subroutine riffle_galerkin_run(context, plan, a, p, values, r, status)
    type(riffle_context), intent(in) :: context
    type(riffle_plan), intent(in) :: plan
    type(riffle_matrix), intent(in) :: a, p
    class(*), intent(inout), target :: values(:)
    type(riffle_matrix), intent(in), optional :: r
    integer, intent(out), optional :: status
    call report(c_galerkin_run(context%handle, plan%handle, handle_of(r), a%handle, p%handle, &
        array(values)), status)
  end subroutine

  subroutine riffle_add(context, a, b, c, alpha, beta, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a, b
    type(riffle_matrix), intent(inout) :: c
    class(*), intent(in), optional :: alpha, beta
    integer, intent(out), optional :: status
    call report(c_add(context%handle, a%handle, b%handle, scaling(alpha, beta, 1), c%handle), status)
  end subroutine

  subroutine riffle_add_plan(context, a, b, plan, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a, b
    type(riffle_plan), intent(inout) :: plan
    integer, intent(out), optional :: status
    call report(c_add_plan(context%handle, a%handle, b%handle, plan%handle), status)
  end subroutine

  subroutine riffle_add_run(context, plan, a, b, values, alpha, beta, status)
    type(riffle_context), intent(in) :: context
    type(riffle_plan), intent(in) :: plan
    type(riffle_matrix), intent(in) :: a, b
    class(*), intent(inout), target :: values(:)
    class(*), intent(in), optional :: alpha, beta
    integer, intent(out), optional :: status
    call report(c_add_run(context%handle, plan%handle, a%handle, b%handle, scaling(alpha, beta, 1), &
        array(values)), status)
  end subroutine

  subroutine riffle_transpose(context, a, c, op, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a
    type(riffle_matrix), intent(inout) :: c
    integer, intent(in), optional :: op
    integer, intent(out), optional :: status
    call report(c_transpose(context%handle, a%handle, given_or(op, riffle_op_transpose), c%handle), &
        status)
  end subroutine

  subroutine riffle_transpose_plan(context, a, plan, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a
    type(riffle_plan), intent(inout) :: plan
    integer, intent(out), optional :: status
    call report(c_transpose_plan(context%handle, a%handle, plan%handle), status)
  end subroutine

  subroutine riffle_transpose_run(context, plan, a, values, op, status)
    type(riffle_context), intent(in) :: context
    type(riffle_plan), intent(in) :: plan
    type(riffle_matrix), intent(in) :: a
    class(*), intent(inout), target :: values(:)
    integer, intent(in), optional :: op
    integer, intent(out), optional :: status
    call report(c_transpose_run(context%handle, plan%handle, a%handle, given_or(op, riffle_op_transpose), &
        array(values)), status)
  end subroutine

  subroutine riffle_canonicalize(context, a, c, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a
    type(riffle_matrix), intent(inout) :: c
    integer, intent(out), optional :: status
    call report(c_canonicalize(context%handle, a%handle, c%handle), status)
  end subroutine

  subroutine riffle_assemble(context, rows, cols, row_indices, column_indices, values, a, skip_negative, &
      long_offsets, status)
    type(riffle_context), intent(in) :: context
    class(*), intent(in) :: rows, cols
    class(*), intent(in), target :: row_indices(:), column_indices(:), values(:)
    type(riffle_matrix), intent(inout) :: a
    logical, intent(in), optional :: skip_negative, long_offsets
    integer, intent(out), optional :: status
    call report(c_assemble(context%handle, whole(rows), whole(cols), array(row_indices), &
        array(column_indices), array(values), assembly_options(skip_negative, long_offsets), a%handle), &
        status)
  end subroutine

  subroutine riffle_assemble_plan(context, rows, cols, row_indices, column_indices, plan, skip_negative, &
      long_offsets, status)
    type(riffle_context), intent(in) :: context
    class(*), intent(in) :: rows, cols
    class(*), intent(in), target :: row_indices(:), column_indices(:)
    type(riffle_plan), intent(inout) :: plan
    logical, intent(in), optional :: skip_negative, long_offsets
    integer, intent(out), optional :: status
    call report(c_assemble_plan(context%handle, whole(rows), whole(cols), array(row_indices), &
        array(column_indices), assembly_options(skip_negative, long_offsets), plan%handle), status)
  end subroutine

  subroutine riffle_assemble_run(context, plan, triplet_values, values, status)
    type(riffle_context), intent(in) :: context
    type(riffle_plan), intent(in) :: plan
    class(*), intent(in), target :: triplet_values(:)
    class(*), intent(inout), target :: values(:)
    integer, intent(out), optional :: status
    call report(c_assemble_run(context%handle, plan%handle, array(triplet_values), array(values)), status)
  end subroutine

  ! ---- Graphs

  subroutine riffle_color(context, a, colors, count, method, kind, effort, assume_symmetric, balance, &
      seed, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a
    class(*), intent(inout), target :: colors(:)
    integer(c_int64_t), intent(out) :: count
    integer, intent(in), optional :: method, kind, effort, seed
    logical, intent(in), optional :: assume_symmetric, balance
    integer, intent(out), optional :: status
    call report(c_color(context%handle, a%handle, &
        color_options(method, given_or(kind, riffle_distance1), effort, assume_symmetric, balance, seed), &
        array(colors), count), status)
  end subroutine

  subroutine riffle_independent_set(context, a, vertices, count, distance, seed, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a
    class(*), intent(inout), target :: vertices(:)
    integer(c_int64_t), intent(out) :: count
    integer, intent(in), optional :: distance, seed
    integer, intent(out), optional :: status
    call report(c_independent_set(context%handle, a%handle, given_or(distance, 2), &
        int(given_or(seed, 0), c_int64_t), array(vertices), count), status)
  end subroutine

  subroutine riffle_aggregate(context, a, labels, count, distance, seed, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a
    class(*), intent(inout), target :: labels(:)
    integer(c_int64_t), intent(out) :: count
    integer, intent(in), optional :: distance, seed
    integer, intent(out), optional :: status
    call report(c_aggregate(context%handle, a%handle, given_or(distance, 2), &
        int(given_or(seed, 0), c_int64_t), array(labels), count), status)
  end subroutine

  subroutine riffle_jacobian_plan(context, pattern, plan, count, method, kind, effort, assume_symmetric, &
      balance, seed, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: pattern
    type(riffle_plan), intent(inout) :: plan
    integer(c_int64_t), intent(out) :: count
    integer, intent(in), optional :: method, kind, effort, seed
    logical, intent(in), optional :: assume_symmetric, balance
    integer, intent(out), optional :: status
    call report(c_jacobian_plan(context%handle, pattern%handle, &
        color_options(method, given_or(kind, riffle_columns), effort, assume_symmetric, balance, seed), &
        plan%handle, count), status)
  end subroutine

  subroutine riffle_jacobian_seed(context, plan, seed, status)
    type(riffle_context), intent(in) :: context
    type(riffle_plan), intent(in) :: plan
    class(*), intent(inout), target :: seed(:, :)
    integer, intent(out), optional :: status
    call report(c_jacobian_seed(context%handle, plan%handle, dense(seed)), status)
  end subroutine

  subroutine riffle_jacobian_run(context, plan, compressed, values, status)
    type(riffle_context), intent(in) :: context
    type(riffle_plan), intent(in) :: plan
    class(*), intent(in), target :: compressed(:, :)
    class(*), intent(inout), target :: values(:)
    integer, intent(out), optional :: status
    call report(c_jacobian_run(context%handle, plan%handle, dense(compressed), array(values)), status)
  end subroutine

  subroutine riffle_gauss_seidel_plan(context, a, plan, colors, status)
    type(riffle_context), intent(in) :: context
    type(riffle_matrix), intent(in) :: a
    type(riffle_plan), intent(inout) :: plan
    class(*), intent(in), target, optional :: colors(:)
    integer, intent(out), optional :: status
    call report(c_gauss_seidel_plan(context%handle, a%handle, array(colors), plan%handle), status)
  end subroutine

  subroutine riffle_gauss_seidel_run(context, plan, b, x, direction, relaxation, sweeps, status)
    type(riffle_context), intent(in) :: context
    type(riffle_plan), intent(in) :: plan
    class(*), intent(in), target :: b(:)
    class(*), intent(inout), target :: x(:)
    integer, intent(in), optional :: direction, sweeps
    class(*), intent(in), optional :: relaxation
    integer, intent(out), optional :: status
    call report(c_gauss_seidel_run(context%handle, plan%handle, array(b), array(x), &
        given_or(direction, riffle_forward), real(number(relaxation, 1)), given_or(sweeps, 1)), status)
  end subroutine

  ! ---- Segments

  subroutine riffle_segmented_sort(context, segment_offsets, keys, keys_out, values, values_out, &
      descending, status)
    type(riffle_context), intent(in) :: context
    class(*), intent(in), target :: segment_offsets(:), keys(:)
    class(*), intent(inout), target :: keys_out(:)
    class(*), intent(in), target, optional :: values(:)
    class(*), intent(inout), target, optional :: values_out(:)
    logical, intent(in), optional :: descending
    integer, intent(out), optional :: status
    call report(c_segmented_sort(context%handle, array(segment_offsets), array(keys), array(values), &
        array(keys_out), array(values_out), c_merge_options(1, flag(descending), 0)), status)
  end subroutine

  subroutine riffle_segmented_merge(context, segment_offsets, run_offsets, keys, keys_out, values, &
      values_out, descending, status)
    type(riffle_context), intent(in) :: context
    class(*), intent(in), target :: segment_offsets(:), run_offsets(:), keys(:)
    class(*), intent(inout), target :: keys_out(:)
    class(*), intent(in), target, optional :: values(:)
    class(*), intent(inout), target, optional :: values_out(:)
    logical, intent(in), optional :: descending
    integer, intent(out), optional :: status
    call report(c_segmented_merge(context%handle, array(segment_offsets), array(run_offsets), array(keys), &
        array(values), array(keys_out), array(values_out), c_merge_options(1, flag(descending), 0)), &
        status)
  end subroutine

  subroutine riffle_segmented_merge_combine(context, segment_offsets, run_offsets, keys, values, &
      offsets_out, keys_out, values_out, count, descending, status)
    type(riffle_context), intent(in) :: context
    class(*), intent(in), target :: segment_offsets(:), run_offsets(:), keys(:), values(:)
    class(*), intent(inout), target :: offsets_out(:), keys_out(:), values_out(:)
    integer(c_int64_t), intent(out) :: count
    logical, intent(in), optional :: descending
    integer, intent(out), optional :: status
    call report(c_segmented_merge_combine(context%handle, array(segment_offsets), array(run_offsets), &
        array(keys), array(values), array(offsets_out), array(keys_out), array(values_out), &
        c_merge_options(1, flag(descending), 0), count), status)
  end subroutine
end module
