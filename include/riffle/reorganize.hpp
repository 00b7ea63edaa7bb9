// Joining, reshaping and selecting. Entries move and keep their bits.
//
// An input that is not canonical is made so first. Lists of rows and columns have the matrix's index type and
// count from its base. `to` is optional: `into(...)` or `size_only`. Each call allocates from the pool and
// may wait.
#pragma once

#include <limits>
#include <riffle/detail/everyday_call.hpp>
#include <riffle/segmented_sort.hpp>

namespace riffle {
namespace detail::everyday {

template <class Exec, class Matrix, class Join, class... To>
auto join(const Exec& exec, const char* operation, const Join& compiled, const std::vector<Matrix>& parts,
          const To&... to) {
  if (parts.empty()) refuse(operation, ": needs at least one part but has 0");
  Call call(exec, operation);
  std::vector<Matrix> canonical;
  std::vector<typename Matrix::Ref> refs;
  for (const Matrix& part : parts)
    refs.push_back(canonical.emplace_back(call.canonical(part)).template ref<Exec>());
  return call.template matrix_like<Matrix>([&](auto& result) { compiled(call.device, refs, result); }, to...);
}

template <class Exec, class Matrix, class Select, class View, class... To>
auto select_lines(const Exec& exec, const char* operation, const Select& compiled, const Matrix& input,
                  const View& lines, const To&... to) {
  Call call(exec, operation);
  const auto list = call.template list<Matrix>("the list", lines);
  const auto a = call.canonical(input);
  return call.template matrix_like<Matrix>(
      [&](auto& result) { compiled(call.device, a.template ref<Exec>(), list, result); }, to...);
}

template <class Exec, class Matrix, class... To>
auto band(const Exec& exec, const Matrix& input, Count lowest, Count highest, const To&... to) {
  Call call(exec, "triangle");
  const auto a = call.canonical(input);
  const auto fill = [&](auto& result) {
    Compiled<Reorganize, Exec, Matrix>::band(call.device, a.template ref<Exec>(), lowest, highest, result);
  };
  return call.template matrix_like<Matrix>(fill, to...);
}

}  // namespace detail::everyday

/// The parts on top of each other.
template <Executor Exec, SparseMatrix Matrix, class... To>
auto vstack(const Exec& exec, const std::vector<Matrix>& parts, const To&... to) {
  using namespace detail::everyday;
  return join(exec, "vstack", &Compiled<Reorganize, Exec, Matrix>::join_rows, parts, to...);
}

/// The parts side by side.
template <Executor Exec, SparseMatrix Matrix, class... To>
auto hstack(const Exec& exec, const std::vector<Matrix>& parts, const To&... to) {
  using namespace detail::everyday;
  return join(exec, "hstack", &Compiled<Reorganize, Exec, Matrix>::join_columns, parts, to...);
}

/// The same elements, read and written row after row, in another shape.
template <Executor Exec, SparseMatrix Matrix, class... To>
auto reshape(const Exec& exec, const Matrix& a, Count rows, Count cols, const To&... to) {
  using namespace detail::everyday;
  Call call(exec, "reshape");
  const auto input = call.canonical(a);
  const auto fill = [&](auto& result) {
    Compiled<Reorganize, Exec, Matrix>::reshape(call.device, input.template ref<Exec>(), rows, cols, result);
  };
  return call.template matrix_like<Matrix>(fill, to...);
}

/// Row i of the result is row rows(i). The list may have any order and repeats, so this also permutes.
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView View, class... To>
auto select_rows(const Exec& exec, const Matrix& a, const View& rows, const To&... to) {
  using namespace detail::everyday;
  return select_lines(exec, "select_rows", &Compiled<Reorganize, Exec, Matrix>::select_rows, a, rows, to...);
}

/// The same for columns. An ascending list is the quickest, and one with repeats the slowest.
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView View, class... To>
auto select_columns(const Exec& exec, const Matrix& a, const View& columns, const To&... to) {
  using namespace detail::everyday;
  return select_lines(exec, "select_columns", &Compiled<Reorganize, Exec, Matrix>::select_columns, a, columns,
                      to...);
}

/// The list of rows that puts them in the stable order of their keys, which are as for `segmented_sort`.
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView Keys>
auto row_order(const Exec& exec, const Matrix& a, const Keys& keys, SortOrder order = SortOrder::ascending) {
  using namespace detail::everyday;
  using Index = typename Matrix::index_type;
  if (static_cast<Count>(keys.extent(0)) != a.rows())
    detail::refuse("sort_rows: a has ", a.rows(), " rows but there are ", keys.extent(0), " keys");
  const Call call(exec, "sort_rows");
  const auto rows = call.template array<Index>(a.rows());
  OnPatterns<DeviceFor<Exec>, detail::KernelType<typename Matrix::offset_type>,
             detail::KernelType<Index>>::count_up(call.device, a.rows(), static_cast<int>(a.base()),
                                                  detail::kernel_pointer(rows.data()));
  const auto one_segment = call.template array<Count>(2);
  const Count ends[]{0, a.rows()};
  call.device.write_bytes(one_segment.data(), ends, sizeof(ends));
  const auto sorted = call.template array<Index>(a.rows());
  segmented_sort(exec, one_segment, keys, rows, call.template array<detail::ElementOf<Keys>>(a.rows()),
                 sorted, {.order = order, .check = SegmentCheck::skip});
  return sorted;
}

/// select_rows(a, row_order(a, keys, order)).
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView Keys, class... To>
auto sort_rows(const Exec& exec, const Matrix& a, const Keys& keys, SortOrder order = SortOrder::ascending,
               const To&... to) {
  using namespace detail::everyday;
  Call call(exec, "sort_rows");
  call.note(keys);
  const auto rows = riffle::row_order(exec, a, keys, order);
  const auto input = call.canonical(a);
  const auto fill = [&](auto& result) {
    Compiled<Reorganize, Exec, Matrix>::select_rows(call.device, input.template ref<Exec>(),
                                                    call.template list<Matrix>("rows", rows), result);
  };
  return call.template matrix_like<Matrix>(fill, to...);
}

/// The entries (i, j) with j - i at least `offset`.
template <Executor Exec, SparseMatrix Matrix, class... To>
auto upper_triangle(const Exec& exec, const Matrix& a, Count offset = 0, const To&... to) {
  return detail::everyday::band(exec, a, offset, std::numeric_limits<Count>::max(), to...);
}

/// The entries (i, j) with j - i at most `offset`.
template <Executor Exec, SparseMatrix Matrix, class... To>
auto lower_triangle(const Exec& exec, const Matrix& a, Count offset = 0, const To&... to) {
  return detail::everyday::band(exec, a, std::numeric_limits<Count>::min(), offset, to...);
}

/// The elements (i, i + offset) as a View, with +0 for absent ones. Here `to` is a View to fill.
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView... To>
auto diagonal(const Exec& exec, const Matrix& a, Count offset = 0, const To&... to) {
  using namespace detail::everyday;
  Call call(exec, "diagonal");
  const auto input = call.canonical(a);
  const Count size = std::max<Count>(
      0, offset < 0 ? std::min(a.rows() + offset, a.cols()) : std::min(a.rows(), a.cols() - offset));
  auto result = call.template array<typename Matrix::value_type>(size, to...);
  Compiled<Reorganize, Exec, Matrix>::diagonal(call.device, input.template ref<Exec>(), offset, size,
                                               detail::kernel_pointer(result.data()));
  return result;
}

}  // namespace riffle
