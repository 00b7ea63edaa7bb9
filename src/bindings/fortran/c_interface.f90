! The declarations of riffle.h, for the module riffle to call.
module riffle_c_interface
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: c_array
    type(c_ptr) :: data = c_null_ptr
    integer(c_int64_t) :: size = 0
    integer(c_int) :: type = 0
  end type

  type, bind(c) :: c_dense
    type(c_ptr) :: data
    integer(c_int64_t) :: rows, cols, row_stride, column_stride
    integer(c_int) :: type
  end type

  type, bind(c) :: c_scaling
    real(c_double) :: alpha, beta, alpha_imag, beta_imag
  end type

  type, bind(c) :: c_csr
    integer(c_int64_t) :: rows, cols, nnz
    type(c_array) :: row_offsets, columns, values
    integer(c_int) :: base
  end type

  type, bind(c) :: c_csr_options
    integer(c_int) :: base, validation
  end type

  type, bind(c) :: c_spgemm_options
    integer(c_int) :: op_a, op_b
    type(c_ptr) :: mask
    integer(c_int64_t) :: workspace_bytes
  end type

  type, bind(c) :: c_assembly_options
    integer(c_int) :: base, skip_negative, offset_type
  end type

  type, bind(c) :: c_color_options
    integer(c_int) :: method, kind, effort, assume_symmetric, balance
    integer(c_int64_t) :: seed
  end type

  type, bind(c) :: c_merge_options
    integer(c_int) :: base, descending, skip_checks
  end type

  interface
    type(c_ptr) function c_last_error() bind(c, name='riffle_last_error')
      import
    end function

    integer(c_size_t) function c_strlen(text) bind(c, name='strlen')
      import
      type(c_ptr), value :: text
    end function

    subroutine c_context_destroy(handle) bind(c, name='riffle_context_destroy')
      import
      type(c_ptr), value :: handle
    end subroutine

    subroutine c_matrix_destroy(handle) bind(c, name='riffle_matrix_destroy')
      import
      type(c_ptr), value :: handle
    end subroutine

    subroutine c_plan_destroy(handle) bind(c, name='riffle_plan_destroy')
      import
      type(c_ptr), value :: handle
    end subroutine

    integer(c_int) function c_context_create(backend, stream, context) &
        bind(c, name='riffle_context_create')
      import
      integer(c_int), value :: backend
      type(c_ptr), value :: stream
      type(c_ptr), intent(inout) :: context
    end function

    integer(c_int) function c_synchronize(context) bind(c, name='riffle_synchronize')
      import
      type(c_ptr), value :: context
    end function

    integer(c_int) function c_release_memory(context) bind(c, name='riffle_release_memory')
      import
      type(c_ptr), value :: context
    end function

    integer(c_int) function c_csr_matrix(context, rows, cols, row_offsets, columns, values, options, a) &
        bind(c, name='riffle_csr_matrix')
      import
      type(c_ptr), value :: context
      integer(c_int64_t), value :: rows, cols
      type(c_array), value :: row_offsets, columns, values
      type(c_csr_options), intent(in) :: options
      type(c_ptr), intent(inout) :: a
    end function

    integer(c_int) function c_with_values(context, a, values, b) bind(c, name='riffle_with_values')
      import
      type(c_ptr), value :: context, a
      type(c_array), value :: values
      type(c_ptr), intent(inout) :: b
    end function

    integer(c_int) function c_matrix_csr(a, csr) bind(c, name='riffle_matrix_csr')
      import
      type(c_ptr), value :: a
      type(c_csr), intent(out) :: csr
    end function

    integer(c_int) function c_matrix_copy(context, a, row_offsets, columns, values) &
        bind(c, name='riffle_matrix_copy')
      import
      type(c_ptr), value :: context, a
      type(c_array), value :: row_offsets, columns, values
    end function

    integer(c_int) function c_plan_pattern(plan, pattern) bind(c, name='riffle_plan_pattern')
      import
      type(c_ptr), value :: plan
      type(c_ptr), intent(inout) :: pattern
    end function

    integer(c_int) function c_plan_update(context, plan, a) bind(c, name='riffle_plan_update')
      import
      type(c_ptr), value :: context, plan, a
    end function

    integer(c_int) function c_spmv(context, a, op, x, y, scaling) bind(c, name='riffle_spmv')
      import
      type(c_ptr), value :: context, a
      integer(c_int), value :: op
      type(c_array), value :: x, y
      type(c_scaling), intent(in) :: scaling
    end function

    integer(c_int) function c_spmv_plan(context, a, op, plan) bind(c, name='riffle_spmv_plan')
      import
      type(c_ptr), value :: context, a
      integer(c_int), value :: op
      type(c_ptr), intent(inout) :: plan
    end function

    integer(c_int) function c_spmv_run(context, plan, x, y, scaling) bind(c, name='riffle_spmv_run')
      import
      type(c_ptr), value :: context, plan
      type(c_array), value :: x, y
      type(c_scaling), intent(in) :: scaling
    end function

    integer(c_int) function c_spmm(context, a, op, x, y, scaling) bind(c, name='riffle_spmm')
      import
      type(c_ptr), value :: context, a
      integer(c_int), value :: op
      type(c_dense), value :: x, y
      type(c_scaling), intent(in) :: scaling
    end function

    integer(c_int) function c_spmm_plan(context, a, op, plan) bind(c, name='riffle_spmm_plan')
      import
      type(c_ptr), value :: context, a
      integer(c_int), value :: op
      type(c_ptr), intent(inout) :: plan
    end function

    integer(c_int) function c_spmm_run(context, plan, x, y, scaling) bind(c, name='riffle_spmm_run')
      import
      type(c_ptr), value :: context, plan
      type(c_dense), value :: x, y
      type(c_scaling), intent(in) :: scaling
    end function

    integer(c_int) function c_sddmm(context, pattern, g, x, op, values, scaling) &
        bind(c, name='riffle_sddmm')
      import
      type(c_ptr), value :: context, pattern
      type(c_dense), value :: g, x
      integer(c_int), value :: op
      type(c_array), value :: values
      type(c_scaling), intent(in) :: scaling
    end function

    integer(c_int) function c_dot(context, x, y, re, im) bind(c, name='riffle_dot')
      import
      type(c_ptr), value :: context
      type(c_array), value :: x, y
      real(c_double), intent(inout) :: re
      real(c_double), intent(inout), optional :: im
    end function

    integer(c_int) function c_norm2(context, x, norm) bind(c, name='riffle_norm2')
      import
      type(c_ptr), value :: context
      type(c_array), value :: x
      real(c_double), intent(inout) :: norm
    end function

    integer(c_int) function c_axpby(context, x, y, scaling) bind(c, name='riffle_axpby')
      import
      type(c_ptr), value :: context
      type(c_array), value :: x, y
      type(c_scaling), intent(in) :: scaling
    end function

    integer(c_int) function c_spgemm(context, a, b, options, c) bind(c, name='riffle_spgemm')
      import
      type(c_ptr), value :: context, a, b
      type(c_spgemm_options), intent(in) :: options
      type(c_ptr), intent(inout) :: c
    end function

    integer(c_int) function c_spgemm_plan(context, a, b, options, plan) bind(c, name='riffle_spgemm_plan')
      import
      type(c_ptr), value :: context, a, b
      type(c_spgemm_options), intent(in) :: options
      type(c_ptr), intent(inout) :: plan
    end function

    integer(c_int) function c_spgemm_run(context, plan, a, b, values) bind(c, name='riffle_spgemm_run')
      import
      type(c_ptr), value :: context, plan, a, b
      type(c_array), value :: values
    end function

    integer(c_int) function c_galerkin(context, r, a, p, c) bind(c, name='riffle_galerkin')
      import
      type(c_ptr), value :: context, r, a, p
      type(c_ptr), intent(inout) :: c
    end function

    integer(c_int) function c_galerkin_plan(context, r, a, p, plan) bind(c, name='riffle_galerkin_plan')
      import
      type(c_ptr), value :: context, r, a, p
      type(c_ptr), intent(inout) :: plan
    end function

    integer(c_int) function c_galerkin_run(context, plan, r, a, p, values) &
        bind(c, name='riffle_galerkin_run')
      import
      type(c_ptr), value :: context, plan, r, a, p
      type(c_array), value :: values
    end function

    integer(c_int) function c_add(context, a, b, scaling, c) bind(c, name='riffle_add')
      import
      type(c_ptr), value :: context, a, b
      type(c_scaling), intent(in) :: scaling
      type(c_ptr), intent(inout) :: c
    end function

    integer(c_int) function c_add_plan(context, a, b, plan) bind(c, name='riffle_add_plan')
      import
      type(c_ptr), value :: context, a, b
      type(c_ptr), intent(inout) :: plan
    end function

    integer(c_int) function c_add_run(context, plan, a, b, scaling, values) bind(c, name='riffle_add_run')
      import
      type(c_ptr), value :: context, plan, a, b
      type(c_scaling), intent(in) :: scaling
      type(c_array), value :: values
    end function

    integer(c_int) function c_transpose(context, a, op, c) bind(c, name='riffle_transpose')
      import
      type(c_ptr), value :: context, a
      integer(c_int), value :: op
      type(c_ptr), intent(inout) :: c
    end function

    integer(c_int) function c_transpose_plan(context, a, plan) bind(c, name='riffle_transpose_plan')
      import
      type(c_ptr), value :: context, a
      type(c_ptr), intent(inout) :: plan
    end function

    integer(c_int) function c_transpose_run(context, plan, a, op, values) &
        bind(c, name='riffle_transpose_run')
      import
      type(c_ptr), value :: context, plan, a
      integer(c_int), value :: op
      type(c_array), value :: values
    end function

    integer(c_int) function c_canonicalize(context, a, c) bind(c, name='riffle_canonicalize')
      import
      type(c_ptr), value :: context, a
      type(c_ptr), intent(inout) :: c
    end function

    integer(c_int) function c_assemble(context, rows, cols, row_indices, column_indices, values, options, &
        a) bind(c, name='riffle_assemble')
      import
      type(c_ptr), value :: context
      integer(c_int64_t), value :: rows, cols
      type(c_array), value :: row_indices, column_indices, values
      type(c_assembly_options), intent(in) :: options
      type(c_ptr), intent(inout) :: a
    end function

    integer(c_int) function c_assemble_plan(context, rows, cols, row_indices, column_indices, options, &
        plan) bind(c, name='riffle_assemble_plan')
      import
      type(c_ptr), value :: context
      integer(c_int64_t), value :: rows, cols
      type(c_array), value :: row_indices, column_indices
      type(c_assembly_options), intent(in) :: options
      type(c_ptr), intent(inout) :: plan
    end function

    integer(c_int) function c_assemble_run(context, plan, triplet_values, values) &
        bind(c, name='riffle_assemble_run')
      import
      type(c_ptr), value :: context, plan
      type(c_array), value :: triplet_values, values
    end function

    integer(c_int) function c_color(context, a, options, colors, count) bind(c, name='riffle_color')
      import
      type(c_ptr), value :: context, a
      type(c_color_options), intent(in) :: options
      type(c_array), value :: colors
      integer(c_int64_t), intent(inout) :: count
    end function

    integer(c_int) function c_is_valid_coloring(context, a, kind, colors, valid) &
        bind(c, name='riffle_is_valid_coloring')
      import
      type(c_ptr), value :: context, a
      integer(c_int), value :: kind
      type(c_array), value :: colors
      integer(c_int), intent(inout) :: valid
    end function

    integer(c_int) function c_independent_set(context, a, distance, seed, vertices, count) &
        bind(c, name='riffle_independent_set')
      import
      type(c_ptr), value :: context, a
      integer(c_int), value :: distance
      integer(c_int64_t), value :: seed
      type(c_array), value :: vertices
      integer(c_int64_t), intent(inout) :: count
    end function

    integer(c_int) function c_aggregate(context, a, distance, seed, labels, count) &
        bind(c, name='riffle_aggregate')
      import
      type(c_ptr), value :: context, a
      integer(c_int), value :: distance
      integer(c_int64_t), value :: seed
      type(c_array), value :: labels
      integer(c_int64_t), intent(inout) :: count
    end function

    integer(c_int) function c_jacobian_plan(context, pattern, options, plan, count) &
        bind(c, name='riffle_jacobian_plan')
      import
      type(c_ptr), value :: context, pattern
      type(c_color_options), intent(in) :: options
      type(c_ptr), intent(inout) :: plan
      integer(c_int64_t), intent(inout) :: count
    end function

    integer(c_int) function c_jacobian_seed(context, plan, seed) bind(c, name='riffle_jacobian_seed')
      import
      type(c_ptr), value :: context, plan
      type(c_dense), value :: seed
    end function

    integer(c_int) function c_jacobian_run(context, plan, compressed, values) &
        bind(c, name='riffle_jacobian_run')
      import
      type(c_ptr), value :: context, plan
      type(c_dense), value :: compressed
      type(c_array), value :: values
    end function

    integer(c_int) function c_gauss_seidel_plan(context, a, colors, plan) &
        bind(c, name='riffle_gauss_seidel_plan')
      import
      type(c_ptr), value :: context, a
      type(c_array), value :: colors
      type(c_ptr), intent(inout) :: plan
    end function

    integer(c_int) function c_gauss_seidel_run(context, plan, b, x, direction, relaxation, sweeps) &
        bind(c, name='riffle_gauss_seidel_run')
      import
      type(c_ptr), value :: context, plan
      type(c_array), value :: b, x
      integer(c_int), value :: direction, sweeps
      real(c_double), value :: relaxation
    end function

    integer(c_int) function c_segmented_sort(context, segment_offsets, keys, values, keys_out, values_out, &
        options) bind(c, name='riffle_segmented_sort')
      import
      type(c_ptr), value :: context
      type(c_array), value :: segment_offsets, keys, values, keys_out, values_out
      type(c_merge_options), intent(in) :: options
    end function

    integer(c_int) function c_segmented_merge(context, segment_offsets, run_offsets, keys, values, &
        keys_out, values_out, options) bind(c, name='riffle_segmented_merge')
      import
      type(c_ptr), value :: context
      type(c_array), value :: segment_offsets, run_offsets, keys, values, keys_out, values_out
      type(c_merge_options), intent(in) :: options
    end function

    integer(c_int) function c_segmented_merge_combine(context, segment_offsets, run_offsets, keys, values, &
        offsets_out, keys_out, values_out, options, count) bind(c, name='riffle_segmented_merge_combine')
      import
      type(c_ptr), value :: context
      type(c_array), value :: segment_offsets, run_offsets, keys, values, offsets_out, keys_out, &
          values_out
      type(c_merge_options), intent(in) :: options
      integer(c_int64_t), intent(inout) :: count
    end function

    integer(c_int) function c_row_dots(context, a, a_rows, b, b_rows, similarity, dots) &
        bind(c, name='riffle_row_dots')
      import
      type(c_ptr), value :: context, a, b
      type(c_array), value :: a_rows, b_rows, dots
      integer(c_int), value :: similarity
    end function

    integer(c_int) function c_top_row_dots(context, a, b, similarity, rows, scores) &
        bind(c, name='riffle_top_row_dots')
      import
      type(c_ptr), value :: context, a, b
      integer(c_int), value :: similarity
      type(c_dense), value :: rows, scores
    end function
  end interface
end module
