// Matrices as the compiled kernels take and give them: plain pointers, with no Kokkos in sight.
#pragma once

#include <limits>
#include <riffle/backends/function.hpp>
#include <riffle/detail/complex.hpp>
#include <riffle/error.hpp>
#include <riffle/types.hpp>

namespace riffle::detail {

/// What validation, or the kernel that made a pattern, knows about it.
struct PatternFacts {
  bool canonical;     ///< Every row is sorted and free of duplicates.
  Count longest_row;  ///< An upper bound; exact after validation.
};

/// The accessors count from zero whatever the base.
template <class Offset, class Index>
struct PatternRef {
  Count rows;
  Count cols;
  Count nnz;
  const Offset* offsets;
  const Index* columns;
  int base;
  PatternFacts facts;

  [[nodiscard]] RIFFLE_INLINE Offset row_begin(Count row) const { return offsets[row] - base; }
  [[nodiscard]] RIFFLE_INLINE Offset row_end(Count row) const { return offsets[row + 1] - base; }
  [[nodiscard]] RIFFLE_INLINE Offset row_length(Count row) const { return offsets[row + 1] - offsets[row]; }
  [[nodiscard]] RIFFLE_INLINE Index column(Count entry) const { return columns[entry] - base; }
};

template <class Value, class Offset, class Index>
struct CsrRef : PatternRef<Offset, Index> {
  const Value* values;

  [[nodiscard]] RIFFLE_INLINE const PatternRef<Offset, Index>& pattern() const { return *this; }
};

/// A value type for results that have a pattern only.
struct NoValue {};

template <class Value, class Offset, class Index>
struct CsrArrays {
  Offset* offsets;
  Index* columns;
  Value* values;
};

/// The size of a canonical result.
struct CsrShape {
  Count rows;
  Count cols;
  Count nnz;
  int base;
  Count longest_row = std::numeric_limits<Count>::max();  ///< An upper bound, if the driver has one.

  [[nodiscard]] PatternFacts facts() const {
    const Count bound = cols < nnz ? cols : nnz;
    return {true, longest_row < bound ? longest_row : bound};
  }
};

/// Throws if no memory could hold a number for each of so many rows or columns, before their size overflows.
inline void check_lines(const char* operation, Count lines) {
  if (lines > Count{1} << 56)
    overflow(operation, ": ", lines, " rows or columns are too many to have a number each");
}

/// Throws unless a matrix of this shape can be written with these types.
template <class Offset, class Index>
void check_fits(const char* operation, const CsrShape& shape) {
  if (shape.nnz > std::numeric_limits<Offset>::max() - shape.base) {
    overflow(operation, ": ", shape.nnz, " entries do not fit ", 8 * sizeof(Offset), "-bit offsets");
  }
  const Count size = shape.rows > shape.cols ? shape.rows : shape.cols;
  if (size > std::numeric_limits<Index>::max()) {
    overflow(operation, ": a dimension of ", size, " does not fit ", 8 * sizeof(Index), "-bit indices");
  }
  check_lines(operation, shape.rows);
}

/// Where a driver puts a sparse result: the pool, the caller's arrays or another driver's workspace.
/// A driver takes all its workspace first and calls `allocate` once, so that nothing throws later.
template <class Value, class Offset, class Index>
class CsrSink {
 public:
  CsrArrays<Value, Offset, Index> allocate(const char* operation, const CsrShape& shape) {
    check_fits<Offset, Index>(operation, shape);
    shape_ = shape;
    return provide(operation);
  }
  /// Whether `allocate` may be given an upper bound on the entries, with `shrink` called afterwards.
  [[nodiscard]] virtual bool takes_upper_bound() const { return true; }
  void shrink(Count nnz) { shape_.nnz = nnz; }
  [[nodiscard]] const CsrShape& shape() const { return shape_; }

 protected:
  ~CsrSink() = default;

 private:
  virtual CsrArrays<Value, Offset, Index> provide(const char* operation) = 0;

  CsrShape shape_{};
};

/// Asks another sink for the exact size in the name of the caller's own call, whichever driver fills it.
template <class Value, class Offset, class Index>
class NamingSink final : public CsrSink<Value, Offset, Index> {
 public:
  NamingSink(const char* operation, CsrSink<Value, Offset, Index>& sink)
      : operation_(operation), sink_(&sink) {}
  [[nodiscard]] bool takes_upper_bound() const override { return false; }

 private:
  CsrArrays<Value, Offset, Index> provide(const char* /*driver*/) override {
    return sink_->allocate(operation_, this->shape());
  }

  const char* operation_;
  CsrSink<Value, Offset, Index>* sink_;
};

}  // namespace riffle::detail
