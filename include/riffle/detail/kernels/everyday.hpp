// The everyday operations as compiled. Every matrix given to them is canonical, and the shapes of their
// dense operands have been checked. Each group is a class so that one line instantiates it.
#pragma once

#include <riffle/detail/dense_ref.hpp>
#include <riffle/detail/kernels/canonical.hpp>
#include <riffle/everyday_options.hpp>
#include <span>

namespace riffle::detail::everyday {

/// Row numbers, column numbers or labels in device memory, counted from the matrix's base.
template <class Index>
struct IndexList {
  const Index* items;
  Count size;
};

/// A Statistic or a CentralMoment. A moment is a variance of another order.
struct Measure {
  Statistic statistic;
  int order = 2;

  Measure(Statistic named) : statistic(named) {}
  Measure(CentralMoment moment) : statistic(Statistic::variance), order(moment.order) {}
};

/// The second operand of a function of two arrays: one element for each of the first's, or a constant.
template <class Value>
struct ArrayOrConstant {
  const Value* array;
  Value constant;
};

/// Work that needs no pattern.
template <class Device, class Value>
struct OnValues {
  static void unary(const Device& device, Unary function, Count size, const Value* a, Value* out);
  static void binary(const Device& device, Binary function, Count size, const Value* a,
                     ArrayOrConstant<Value> b, Value* out);
  /// `c` may be null.
  static void sum_products(const Device& device, Count size, const Value* a, const Value* b, const Value* c,
                           Value* out);
  static void clear(const Device& device, DenseRef<Value> x);
  /// Turns the sums of products of columns into their covariances.
  static void finish_covariance(const Device& device, Count samples, const Value* sums, DenseRef<Value> x);
};

template <class Device, class Value, class Offset, class Index>
struct Elementwise {
  using Matrix = CsrRef<Value, Offset, Index>;
  using Sink = CsrSink<Value, Offset, Index>;

  static void with_dense(const Device& device, const char* operation, Binary function, const Matrix& a,
                         DenseRef<const Value> x, Value* out);
  static void with_sparse(const Device& device, Binary function, const Matrix& a, const Matrix& b,
                          Sink& result);
  /// `c` may be null.
  static void sum_products(const Device& device, const Matrix& a, const Matrix& b, const Matrix* c,
                           Value* out);
  static void add_to_dense(const Device& device, Value alpha, const Matrix& a, DenseRef<Value> y);
  static void drop(const Device& device, Binary comparison, const Matrix& a, Value threshold, Sink& result);
  static void drop_small(const Device& device, const Matrix& a, double tolerance, Sink& result);
};

/// Where a statistic goes. Either may be null. `counts` takes the nonzeros, or the positions of extremes.
template <class Value>
struct Summary {
  Value* values;
  Count* counts;
};

template <class Device, class Value, class Offset, class Index>
struct Statistics {
  using Matrix = CsrRef<Value, Offset, Index>;
  using Sink = CsrSink<Value, Offset, Index>;

  static void summarize(const Device& device, const char* operation, const Matrix& a, Measure measure,
                        Per per, Summary<Value> out);
  static void summarize_groups(const Device& device, const Matrix& a, Measure measure,
                               IndexList<Index> labels, Count groups, Sink& result);
  /// Subtracts its mean from each row that has no absent entry.
  static void centre_full_rows(const Device& device, const Matrix& a, Value* out);
};

/// Which of the listed rows and columns a boundary condition zeroes.
enum class Zeroed : std::uint8_t { rows, columns, both };

template <class Device, class Value, class Offset, class Index>
struct Reorganize {
  using Matrix = CsrRef<Value, Offset, Index>;
  using Sink = CsrSink<Value, Offset, Index>;

  static void join_rows(const Device& device, std::span<const Matrix> parts, Sink& result);
  static void join_columns(const Device& device, std::span<const Matrix> parts, Sink& result);
  static void reshape(const Device& device, const Matrix& a, Count rows, Count cols, Sink& result);
  static void select_rows(const Device& device, const Matrix& a, IndexList<Index> rows, Sink& result);
  static void select_columns(const Device& device, const Matrix& a, IndexList<Index> columns, Sink& result);
  /// Keeps the entries whose column minus row is from `lowest` to `highest`.
  static void band(const Device& device, const Matrix& a, Count lowest, Count highest, Sink& result);
  static void diagonal(const Device& device, const Matrix& a, Count offset, Count size, Value* out);
  static void zero_lines(const Device& device, const char* operation, const Matrix& a, Zeroed zeroed,
                         IndexList<Index> lines, Value diagonal, Value* out);
  static void shift_diagonal(const Device& device, const Matrix& a, Value shift, Value* out);
};

template <class Device, class Value, class Offset, class Index>
struct Convert {
  using Matrix = CsrRef<Value, Offset, Index>;
  using Sink = CsrSink<Value, Offset, Index>;
  using Pattern = PatternRef<Offset, Index>;

  static void from_dense(const Device& device, DenseRef<const Value> x, Sink& result);
  static void to_dense(const Device& device, const Matrix& a, DenseRef<Value> x);
  static void one_hot(const Device& device, DenseRef<const Index> table, std::span<const Count> categories,
                      Sink& result);
  /// `blocks` need not be canonical.
  static void from_blocks(const Device& device, const Pattern& blocks, BlockSize size, const Value* values,
                          Sink& result);
  static void fill_blocks(const Device& device, const Matrix& a, const Pattern& blocks, BlockSize size,
                          Value* out);
};

template <class Device, class Offset, class Index>
struct OnPatterns {
  /// The blocks that hold an entry of `a`.
  static EntryMap<Offset, Index> blocks_of(const Device& device, const PatternRef<Offset, Index>& a,
                                           BlockSize size);
  /// first, first + 1, ...
  static void count_up(const Device& device, Count size, Index first, Index* out);
};

/// Casts between float and double, or between 32- and 64-bit integers.
template <class Device, class To, class From>
struct Cast {
  /// Writes every `stride`th element, and zeros between them.
  static void run(const Device& device, Count size, const From* from, Count stride, To* to);
  /// The first finite number that the cast would make infinite, or `size`. Waits.
  static Count first_overflow(const Device& device, Count size, const From* from);
};

/// Refuses a function that has no meaning for complex numbers, or for which f(0, constant) is not zero. With
/// no constant, the other operand is a sparse matrix. Compiled, so that a caller's flags cannot hide a NaN.
void check_function(const char* operation, Binary function, bool complex, const Complex<double>* constant);
void check_function(Unary function, bool complex);
void check_measure(const char* operation, Measure measure, bool complex);
const char* name_of(Binary function);

}  // namespace riffle::detail::everyday
