// Dense test matrices in several layouts.
#pragma once

#include <Kokkos_Core.hpp>

#include "support/matrices.hpp"

namespace riffle::test {

/// A matrix over part of an array, which must outlive it.
template <class Array>
auto strided(const Array& array, std::int64_t first, std::int64_t rows, std::int64_t row_stride,
             std::int64_t cols, std::int64_t column_stride) {
  using View = Kokkos::View<typename Array::value_type**, Kokkos::LayoutStride, typename Array::memory_space>;
  return View(array.data() + first, Kokkos::LayoutStride(rows, row_stride, cols, column_stride));
}

enum class Storage : std::uint8_t { by_rows, by_columns, shifted_rows, spread };

/// The elements include the gaps, so a comparison shows a write to one.
template <class Value>
struct Dense {
  std::int64_t rows;
  std::int64_t cols;
  std::int64_t first;
  std::int64_t row_stride;
  std::int64_t column_stride;
  std::vector<Value> elements{};

  [[nodiscard]] std::int64_t place(std::int64_t row, std::int64_t column) const {
    return first + row * row_stride + column * column_stride;
  }
  template <class Array>
  [[nodiscard]] auto over(const Array& array) const {
    return strided(array, first, rows, row_stride, cols, column_stride);
  }
};

template <class Value>
Dense<Value> random_dense(Random& random, std::int64_t rows, std::int64_t cols, Storage storage) {
  Dense<Value> dense{rows, cols, 0, cols, 1};
  if (storage == Storage::by_columns) dense = {rows, cols, 0, 1, rows};
  if (storage == Storage::shifted_rows) dense = {rows, cols, 1, cols + 3, 1};
  if (storage == Storage::spread) dense = {rows, cols, 1, 2 * cols + 1, 2};
  dense.elements =
      random_values<Value>(random, rows * cols == 0 ? dense.first : dense.place(rows - 1, cols - 1) + 1);
  return dense;
}

}  // namespace riffle::test
