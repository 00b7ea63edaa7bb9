! From Fortran's arrays, numbers and optional arguments to those of the C interface, which checks them.
module riffle_arguments
  use, intrinsic :: iso_c_binding
  use riffle_c_interface, only: c_array, c_dense, c_scaling
  implicit none
  private
  public :: array, dense, scaling, number, whole, given_or, flag, type_int64

  ! C refuses no_type, which marks an array with gaps or of a type that Riffle lacks.
  integer(c_int), parameter :: no_type = -1, type_int32 = 1, type_int64 = 2, type_float = 3, type_double = 4, &
      type_complex_float = 5, type_complex_double = 6

contains

  type(c_ptr) function address(element)
    type(*), intent(in), target :: element
    address = c_loc(element)
  end function

  ! The distance between two elements of `bits` bits, or -1 if that is no whole number of elements.
  integer(c_int64_t) function stride(first, second, bits)
    type(c_ptr), intent(in) :: first, second
    integer, intent(in) :: bits
    integer(c_int64_t) :: distance
    distance = 8 * (transfer(second, 0_c_intptr_t) - transfer(first, 0_c_intptr_t))
    stride = merge(distance / bits, -1_c_int64_t, mod(distance, int(bits, c_int64_t)) == 0)
  end function

  type(c_array) function array(x)
    class(*), intent(in), target, optional :: x(:)
    array = c_array()
    if (.not. present(x)) return
    array = c_array(c_null_ptr, size(x, kind=c_int64_t), no_type)
    select type (x)
    type is (integer(c_int32_t))
      array%type = type_int32
    type is (integer(c_int64_t))
      array%type = type_int64
    type is (real(c_float))
      array%type = type_float
    type is (real(c_double))
      array%type = type_double
    type is (complex(c_float))
      array%type = type_complex_float
    type is (complex(c_double))
      array%type = type_complex_double
    end select
    if (array%size == 0 .or. array%type == no_type) return
    array%data = address(x(1))
    if (array%size == 1) return
    if (stride(array%data, address(x(2)), storage_size(x)) /= 1) array%type = no_type
  end function

  ! SELECT TYPE takes no array of assumed rank, so each rank lists the types.
  type(c_dense) function dense(x)
    class(*), intent(in), target :: x(:, :)
    dense = c_dense(c_null_ptr, size(x, 1, c_int64_t), size(x, 2, c_int64_t), 1, size(x, 1, c_int64_t), no_type)
    select type (x)
    type is (integer(c_int32_t))
      dense%type = type_int32
    type is (integer(c_int64_t))
      dense%type = type_int64
    type is (real(c_float))
      dense%type = type_float
    type is (real(c_double))
      dense%type = type_double
    type is (complex(c_float))
      dense%type = type_complex_float
    type is (complex(c_double))
      dense%type = type_complex_double
    end select
    if (dense%rows == 0 .or. dense%cols == 0 .or. dense%type == no_type) return
    dense%data = address(x(1, 1))
    if (dense%rows > 1) dense%row_stride = stride(dense%data, address(x(2, 1)), storage_size(x))
    if (dense%cols > 1) dense%column_stride = stride(dense%data, address(x(1, 2)), storage_size(x))
  end function

  complex(c_double) function number(x, default)
    class(*), intent(in), optional :: x
    integer, intent(in) :: default
    number = default
    if (.not. present(x)) return
    select type (x)
    type is (integer(c_int32_t))
      number = cmplx(x, kind=c_double)
    type is (integer(c_int64_t))
      number = cmplx(x, kind=c_double)
    type is (real(c_float))
      number = cmplx(x, kind=c_double)
    type is (real(c_double))
      number = cmplx(x, kind=c_double)
    type is (complex(c_float))
      number = cmplx(x, kind=c_double)
    type is (complex(c_double))
      number = cmplx(x, kind=c_double)
    class default
      error stop 'riffle: a factor must be a number of single or double precision'
    end select
  end function

  type(c_scaling) function scaling(alpha, beta, default_beta)
    class(*), intent(in), optional :: alpha, beta
    integer, intent(in) :: default_beta
    complex(c_double) :: a, b
    a = number(alpha, 1)
    b = number(beta, default_beta)
    scaling = c_scaling(real(a), real(b), aimag(a), aimag(b))
  end function

  integer(c_int64_t) function whole(x)
    class(*), intent(in) :: x
    select type (x)
    type is (integer(c_int32_t))
      whole = x
    type is (integer(c_int64_t))
      whole = x
    class default
      error stop 'riffle: a size must be a 32- or 64-bit integer'
    end select
  end function

  integer(c_int) function given_or(given, default)
    integer, intent(in), optional :: given
    integer, intent(in) :: default
    given_or = default
    if (present(given)) given_or = given
  end function

  integer(c_int) function flag(given)
    logical, intent(in), optional :: given
    flag = 0
    if (present(given)) flag = merge(1, 0, given)
  end function
end module
