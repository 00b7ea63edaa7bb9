// To and from dense matrices and block CSR, one-hot coding, and changes of type.
//
// An input that is not canonical is made so first. `to` is optional: `into(...)` or `size_only`. Each call
// allocates from the pool and may wait.
#pragma once

#include <riffle/detail/everyday_call.hpp>
#include <riffle/detail/kernels/dense.hpp>

namespace riffle {

/// A pattern whose entries are dense blocks. Each block's values are consecutive, row after row.
template <class Value, class Offset, class Index, class MemorySpace>
struct BlockCsrMatrix {
  CsrPattern<Offset, Index, MemorySpace> blocks;
  BlockSize block_size;
  Kokkos::View<const Value*, MemorySpace> values;
};

/// Takes the types from the pattern and the values.
template <class Offset, class Index, class MemorySpace, detail::ArrayView View>
BlockCsrMatrix(CsrPattern<Offset, Index, MemorySpace>, BlockSize, View)
    -> BlockCsrMatrix<detail::ElementOf<View>, Offset, Index, MemorySpace>;

namespace detail::everyday {

inline Count block_values(const char* operation, BlockSize size, Count blocks) {
  if (size.rows < 1 || size.cols < 1) refuse(operation, ": a block cannot be ", size.rows, " by ", size.cols);
  const Count each = Count{size.rows} * size.cols;
  if (blocks > std::numeric_limits<Count>::max() / each)
    overflow(operation, ": ", blocks, " blocks of ", each, " values do not fit 64 bits");
  return blocks * each;
}

/// Takes a complex number as two real ones.
template <class Device, class To, class From>
void cast_values(const Device& device, Count size, const From* from, To* to) {
  static_assert(is_complex<To> || !is_complex<From>, "a complex matrix cannot become a real one");
  using Compiled = Cast<Device, RealPart<To>, RealPart<From>>;
  constexpr int parts = is_complex<From> ? 2 : 1;
  const auto* reals = reinterpret_cast<const RealPart<From>*>(from);
  const Count bad = Compiled::first_overflow(device, parts * size, reals) / parts;
  if (bad < size) overflow("convert: the value of entry ", bad, " does not fit a float");
  Compiled::run(device, parts * size, reals, is_complex<To> ? 2 / parts : 1,
                reinterpret_cast<RealPart<To>*>(to));
}

template <class Device, class To, class From>
void cast_indices(const Device& device, Count size, const From* from, To* to) {
  Cast<Device, To, From>::run(device, size, from, 1, to);
}

}  // namespace detail::everyday

/// The elements of a dense matrix with any strides that are not zero. NaNs stay.
template <class Offset = std::int32_t, class Index = std::int32_t, Executor Exec, detail::MatrixView View,
          class... To>
auto from_dense(const Exec& exec, const View& x, const To&... to) {
  using namespace detail::everyday;
  using Matrix = CsrMatrix<typename View::non_const_value_type, Offset, Index, detail::MemorySpaceOf<Exec>>;
  Call call(exec, "from_dense");
  const auto dense = call.template dense<typename Matrix::value_type>(x);
  return call.template matrix_like<Matrix>(
      [&](auto& result) { Compiled<Convert, Exec, Matrix>::from_dense(call.device, dense, result); }, to...);
}

/// Fills a dense matrix with any strides, with +0 where `a` has no entry.
template <Executor Exec, SparseMatrix Matrix, detail::MatrixView View>
void to_dense(const Exec& exec, const Matrix& a, const View& x) {
  using namespace detail::everyday;
  Call call(exec, "to_dense");
  const auto input = call.canonical(a);
  Compiled<Convert, Exec, Matrix>::to_dense(
      call.device, input.template ref<Exec>(),
      call.template dense_output<typename Matrix::value_type>(x, a.rows(), a.cols()));
}

/// Column c of the table holds numbers below categories[c], and becomes that many columns, with a single 1 in
/// each row. The result has the table's element type as its index type.
template <class Value, class Offset = std::int32_t, Executor Exec, detail::MatrixView View, class... To>
auto one_hot(const Exec& exec, const View& table, const std::vector<Count>& categories, const To&... to) {
  using namespace detail::everyday;
  using Matrix = CsrMatrix<Value, Offset, typename View::non_const_value_type, detail::MemorySpaceOf<Exec>>;
  Call call(exec, "one_hot");
  const auto cells = call.template dense<typename Matrix::index_type>(table);
  return call.template matrix_like<Matrix>(
      [&](auto& result) { Compiled<Convert, Exec, Matrix>::one_hot(call.device, cells, categories, result); },
      to...);
}

/// Every value of every block becomes an entry, zeros too.
template <Executor Exec, class Value, class Offset, class Index, class Space, class... To>
auto from_blocks(const Exec& exec, const BlockCsrMatrix<Value, Offset, Index, Space>& a, const To&... to) {
  using namespace detail::everyday;
  using Matrix = CsrMatrix<Value, Offset, Index, Space>;
  Call call(exec, "from_blocks");
  const auto& blocks = a.blocks.template ref<Exec>();
  const Count needed = block_values(call.operation, a.block_size, blocks.nnz);
  if (static_cast<Count>(a.values.extent(0)) != needed)
    detail::refuse("from_blocks: the blocks have ", needed, " elements but values has ", a.values.extent(0));
  call.note(a.blocks.row_offsets(), a.blocks.columns());
  const auto* values = call.template vector<Value>("values", a.values);
  const auto fill = [&](auto& result) {
    Compiled<Convert, Exec, Matrix>::from_blocks(call.device, blocks, a.block_size, values, result);
  };
  return call.template matrix_like<Matrix>(fill, to...);
}

/// The blocks that hold an entry, filled up with +0. The block size must divide the matrix's. `size_only`
/// gives the number of blocks, and `into` needs size.rows * size.cols values for each.
template <Executor Exec, class Value, class Offset, class Index, class Space, class... To>
auto to_blocks(const Exec& exec, const CsrMatrix<Value, Offset, Index, Space>& a, BlockSize size,
               const To&... to) {
  using namespace detail::everyday;
  using Own = detail::MemorySpaceOf<Exec>;
  Call call(exec, "to_blocks");
  block_values(call.operation, size, 0);
  if (a.rows() % size.rows != 0 || a.cols() % size.cols != 0) {
    detail::refuse("to_blocks: a is ", a.rows(), " by ", a.cols(), ", which blocks of ", size.rows, " by ",
                   size.cols, " do not divide");
  }
  const auto input = call.canonical(a);
  const auto map =
      OnPatterns<DeviceFor<Exec>, detail::KernelType<Offset>, detail::KernelType<Index>>::blocks_of(
          call.device, input.template ref<Exec>(), size);
  const auto& blocks = map.pattern;
  if constexpr ((std::is_same_v<To, SizeOnly> || ...)) {
    return blocks.nnz;
  } else {
    const auto offsets = call.template array<Offset>(blocks.rows + 1, to.row_offsets...);
    const auto columns = call.template array<Index>(blocks.nnz, to.columns...);
    const auto values =
        call.template array<Value>(block_values(call.operation, size, blocks.nnz), to.values...);
    detail::copy_pattern(call.device, blocks, detail::kernel_pointer(offsets.data()),
                         detail::kernel_pointer(columns.data()));
    Compiled<Convert, Exec, CsrMatrix<Value, Offset, Index, Space>>::fill_blocks(
        call.device, input.template ref<Exec>(), blocks, size, detail::kernel_pointer(values.data()));
    return BlockCsrMatrix<Value, Offset, Index, Own>{
        {offsets, columns, blocks.cols, blocks.base, blocks.facts}, size, values};
  }
}

/// `a` with values of another compiled type, rounded to the nearest. Shares the pattern, so `to` may also be
/// a View for the values. Throws std::overflow_error if a finite value would become infinite.
template <class Value, Executor Exec, SparseMatrix Matrix, class... To>
auto convert_values(const Exec& exec, const Matrix& a, const To&... to) {
  using namespace detail::everyday;
  Call call(exec, "convert");
  const auto input = call.canonical(a);
  return call.template on_pattern<Value>(
      input,
      [&](auto* out) { cast_values(call.device, input.nnz(), input.template ref<Exec>().values, out); },
      to...);
}

/// A copy of `a` with other compiled types. Throws std::overflow_error if a value or a size does not fit.
template <class Value, class Offset, class Index, Executor Exec, SparseMatrix Matrix, class... To>
auto convert(const Exec& exec, const Matrix& a, const To&... to) {
  using namespace detail::everyday;
  Call call(exec, "convert");
  const auto input = call.canonical(a);
  const auto from = input.template ref<Exec>();
  const auto fill = [&](auto& result) {
    const auto out =
        result.allocate(call.operation, {from.rows, from.cols, from.nnz, from.base, from.facts.longest_row});
    cast_values(call.device, from.nnz, from.values, out.values);
    cast_indices(call.device, from.rows + 1, from.offsets, out.offsets);
    cast_indices(call.device, from.nnz, from.columns, out.columns);
  };
  return call.template matrix<Value, Offset, Index>(fill, to...);
}

}  // namespace riffle
