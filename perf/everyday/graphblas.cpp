// Operands are put in GraphBLAS's own format before timing starts.
#include "graphblas.hpp"

extern "C" {
#include <GraphBLAS.h>
}

#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <vector>

namespace riffle::perf {
namespace {

using Matrix = std::shared_ptr<std::remove_pointer_t<GrB_Matrix>>;
using List = std::vector<GrB_Index>;

void check(GrB_Info info) {
  if (info != GrB_SUCCESS) throw std::runtime_error("GrB_Info " + std::to_string(info));
}

Matrix owned(GrB_Matrix matrix) {
  return {matrix, [](GrB_Matrix last) { GrB_Matrix_free(&last); }};
}

Matrix empty_matrix(GrB_Index rows, GrB_Index cols) {
  GrB_Matrix matrix = nullptr;
  check(GrB_Matrix_new(&matrix, GrB_FP64, rows, cols));
  return owned(matrix);
}

/// GraphBLAS takes these arrays over, and refuses empty ones.
template <class To, class From>
To* malloced(std::span<const From> items) {
  auto* copy = static_cast<To*>(std::malloc((items.size() + 1) * sizeof(To)));
  if (copy == nullptr) throw std::bad_alloc();
#pragma omp parallel for
  for (std::size_t i = 0; i < items.size(); ++i) copy[i] = items[i];
  return copy;
}

Matrix packed(const HostCsr& a) {
  Matrix matrix = empty_matrix(a.offsets.size() - 1, a.cols);
  auto* offsets = malloced<GrB_Index>(a.offsets);
  auto* columns = malloced<GrB_Index>(a.columns);
  void* values = malloced<double>(a.values);
  const GrB_Index bytes = 8 * (a.values.size() + 1);
  check(GxB_Matrix_pack_CSR(matrix.get(), &offsets, &columns, &values, 8 * (a.offsets.size() + 1), bytes,
                            bytes, false, false, nullptr));
  return matrix;
}

Matrix diagonal_matrix(std::span<const double> values) {
  std::vector<int> steps(values.size() + 1);
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = static_cast<int>(i);
  return packed({std::ssize(values), steps, std::span(steps).first(values.size()), values});
}

/// These two spoil the result.
Digest digest_of(GrB_Matrix c) {
  GrB_Index entries = 0;
  double magnitude = 0;
  check(GrB_Matrix_nvals(&entries, c));
  check(GrB_Matrix_apply(c, nullptr, nullptr, GrB_ABS_FP64, c, nullptr));
  check(GrB_Matrix_reduce_FP64(&magnitude, nullptr, GrB_PLUS_MONOID_FP64, c, nullptr));
  return {static_cast<std::int64_t>(entries), magnitude, 0};
}

Digest digest_of(GrB_Vector v) {
  double magnitude = 0;
  check(GrB_Vector_apply(v, nullptr, nullptr, GrB_ABS_FP64, v, nullptr));
  check(GrB_Vector_reduce_FP64(&magnitude, nullptr, GrB_PLUS_MONOID_FP64, v, nullptr));
  return {-1, magnitude, 0};
}

template <class Fill>
Call matrix_call(GrB_Index rows, GrB_Index cols, Fill fill) {
  return [=] {
    const Matrix c = empty_matrix(rows, cols);
    check(fill(c.get()));
    check(GrB_Matrix_wait(c.get(), GrB_MATERIALIZE));
    return [c] { return digest_of(c.get()); };
  };
}

template <class Fill>
Call vector_call(GrB_Index size, Fill fill) {
  return [=] {
    GrB_Vector v = nullptr;
    check(GrB_Vector_new(&v, GrB_FP64, size));
    const std::shared_ptr<std::remove_pointer_t<GrB_Vector>> owner(
        v, [](GrB_Vector last) { GrB_Vector_free(&last); });
    check(fill(v));
    check(GrB_Vector_wait(v, GrB_MATERIALIZE));
    return [owner] { return digest_of(owner.get()); };
  };
}

}  // namespace

std::map<std::string, Call> graphblas_calls(const Operands& operands) {
  static const GrB_Info started = GrB_init(GrB_NONBLOCKING);
  check(started);
  // Like Riffle's pool, the heap keeps its memory, so that no timed call waits for fresh pages.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  const GrB_Index rows = operands.a.offsets.size() - 1;
  const GrB_Index cols = operands.a.cols;
  const Matrix a = packed(operands.a);
  const Matrix b = packed(operands.b);
  const Matrix left = diagonal_matrix(operands.factors.first(rows));
  const Matrix right = diagonal_matrix(operands.factors.first(cols));
  const GrB_Semiring times = GrB_PLUS_TIMES_SEMIRING_FP64;
  const auto same_shape = [&](auto fill) { return matrix_call(rows, cols, fill); };
  const auto reduction = [&](GrB_Monoid monoid, GrB_Descriptor how) {
    return vector_call(how == nullptr ? rows : cols, [=](GrB_Vector v) {
      return GrB_Matrix_reduce_Monoid(v, nullptr, nullptr, monoid, a.get(), how);
    });
  };
  const auto stack = [&](GrB_Index down, GrB_Index across) {
    return matrix_call(down * rows, across * cols, [=](GrB_Matrix c) {
      const GrB_Matrix tiles[]{a.get(), b.get()};
      return GxB_Matrix_concat(c, tiles, down, across, nullptr);
    });
  };
  const auto columns = [&](std::span<const int> given) {
    return matrix_call(rows, given.size(), [=, list = List(given.begin(), given.end())](GrB_Matrix c) {
      return GrB_Matrix_extract(c, nullptr, nullptr, a.get(), GrB_ALL, rows, list.data(), list.size(),
                                nullptr);
    });
  };
  const List shuffled(operands.shuffled_rows.begin(), operands.shuffled_rows.end());
  return {
      {"abs", same_shape([=](GrB_Matrix c) {
         return GrB_Matrix_apply(c, nullptr, nullptr, GrB_ABS_FP64, a.get(), nullptr);
       })},
      {"scale", same_shape([=](GrB_Matrix c) {
         return GrB_Matrix_apply_BinaryOp1st_FP64(c, nullptr, nullptr, GrB_TIMES_FP64, 1.5, a.get(), nullptr);
       })},
      {"reshape",
       [=] {
         GrB_Matrix c = nullptr;
         const GrB_Index fold = 2 - rows % 2;
         check(GxB_Matrix_reshapeDup(&c, a.get(), false, rows / fold, cols * fold, nullptr));
         check(GrB_Matrix_wait(c, GrB_MATERIALIZE));
         return [held = owned(c)] { return digest_of(held.get()); };
       }},
      {"scale_rows", same_shape([=](GrB_Matrix c) {
         return GrB_mxm(c, nullptr, nullptr, times, left.get(), a.get(), nullptr);
       })},
      {"scale_columns", same_shape([=](GrB_Matrix c) {
         return GrB_mxm(c, nullptr, nullptr, times, a.get(), right.get(), nullptr);
       })},
      {"multiply", same_shape([=](GrB_Matrix c) {
         return GrB_Matrix_eWiseMult_BinaryOp(c, nullptr, nullptr, GrB_TIMES_FP64, a.get(), b.get(), nullptr);
       })},
      // Less work than Riffle's, which also compares an entry that only one side has with zero.
      {"max", same_shape([=](GrB_Matrix c) {
         return GrB_Matrix_eWiseAdd_BinaryOp(c, nullptr, nullptr, GrB_MAX_FP64, a.get(), b.get(), nullptr);
       })},
      {"drop", same_shape([=](GrB_Matrix c) {
         return GrB_Matrix_select_FP64(c, nullptr, nullptr, GrB_VALUEGE_FP64, a.get(), 0, nullptr);
       })},
      {"upper_triangle", same_shape([=](GrB_Matrix c) {
         return GrB_Matrix_select_INT64(c, nullptr, nullptr, GrB_TRIU, a.get(), 0, nullptr);
       })},
      {"permute_rows", same_shape([=](GrB_Matrix c) {
         return GrB_Matrix_extract(c, nullptr, nullptr, a.get(), shuffled.data(), rows, GrB_ALL, cols,
                                   nullptr);
       })},
      {"permute_columns", columns(operands.shuffled_columns)},
      {"select_columns", columns(operands.even_columns)},
      {"vstack", stack(2, 1)},
      {"hstack", stack(1, 2)},
      {"row_sums", reduction(GrB_PLUS_MONOID_FP64, nullptr)},
      {"row_maxima", reduction(GrB_MAX_MONOID_FP64, nullptr)},
      {"column_sums", reduction(GrB_PLUS_MONOID_FP64, GrB_DESC_T0)},
      {"diagonal", vector_call(std::min(rows, cols),
                               [=](GrB_Vector v) { return GxB_Vector_diag(v, a.get(), 0, nullptr); })},
      {"sum", [=] {
         double sum = 0;
         check(GrB_Matrix_reduce_FP64(&sum, nullptr, GrB_PLUS_MONOID_FP64, a.get(), nullptr));
         return [sum] { return Digest{-1, std::abs(sum), 0}; };
       }}};
}

}  // namespace riffle::perf
