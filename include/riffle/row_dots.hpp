// Dot products between the rows of two jagged collections.
//
// A dot adds the products of the keys that two rows share, from +0 and in ascending order of key, so it has
// the same bits in every form here and in `spgemm`.
#pragma once

#include <riffle/detail/dense_views.hpp>
#include <riffle/jagged_rows.hpp>

namespace riffle {

/// Options of every form of row dots.
struct RowDotOptions {
  Similarity similarity = Similarity::dot;
};

/// A copy of a collection, values included, ordered by key. Make one to search a collection repeatedly.
template <class Exec, class Rows>
class InvertedIndex {
 public:
  /// Programs call `inverted_index`.
  InvertedIndex(const Exec& exec, const Rows& b)
      : postings_(std::make_unique<Postings>(
            Rows::template Kernels<Exec>::invert(detail::device_of(exec), b.template ref<Exec>()))) {}

  /// For Riffle's own use.
  [[nodiscard]] const auto& postings() const {
    if (!postings_) detail::refuse("row_dots: the index has been moved from");
    return *postings_;
  }

 private:
  using Postings = detail::Postings<typename Rows::value_type, typename Rows::index_type>;
  std::unique_ptr<Postings> postings_;
};

/// Indexes `b` by key, for `all_row_dots` and `top_row_dots`. Allocates and waits.
template <Executor Exec, class... Types>
InvertedIndex<Exec, JaggedRows<Types...>> inverted_index(const Exec& exec, const JaggedRows<Types...>& b) {
  return {exec, b};
}

namespace detail {

template <class Exec, ArrayView View>
OffsetArray row_list(const char* name, const View& list, int base, Count count) {
  static_assert(std::is_same_v<KernelType<ElementOf<View>>, std::int32_t> ||
                    std::is_same_v<KernelType<ElementOf<View>>, std::int64_t>,
                "row numbers are 32- or 64-bit integers");
  if (static_cast<Count>(list.extent(0)) != count)
    refuse("row_dots: ", name, " has ", list.extent(0), " elements but dots has ", count);
  return {contiguous_data<Exec>("row_dots", name, list), base};
}

template <class Exec, class Rows, class DotView>
void dots_of_pairs(const Exec& exec, const Rows& a, const Rows& b, const RowPairs& pairs, const DotView& dots,
                   const RowDotOptions& options) {
  check_apart("row_dots", dots, a);
  check_apart("row_dots", dots, b);
  Rows::template Kernels<Exec>::of_pairs(device_of(exec), a.template ref<Exec>(), b.template ref<Exec>(),
                                         pairs, options.similarity,
                                         contiguous_data<Exec>("row_dots", "dots", dots));
}

}  // namespace detail

/// dots[i] = row a_rows[i] of a . row b_rows[i] of b. Waits, to check the row numbers.
template <Executor Exec, class... Types, detail::ArrayView RowView, detail::ArrayView DotView>
void row_dots(const Exec& exec, const JaggedRows<Types...>& a, const RowView& a_rows,
              const JaggedRows<Types...>& b, const RowView& b_rows, const DotView& dots,
              const RowDotOptions& options = {}) {
  const auto count = static_cast<Count>(dots.extent(0));
  const detail::RowPairs pairs{
      count, detail::row_list<Exec>("a_rows", a_rows, a.template ref<Exec>().base, count),
      detail::row_list<Exec>("b_rows", b_rows, b.template ref<Exec>().base, count), 0};
  if (detail::overlap(dots, a_rows) || detail::overlap(dots, b_rows))
    detail::refuse("row_dots: an output array overlaps an input");
  detail::dots_of_pairs(exec, a, b, pairs, dots, options);
}

/// dots[j] = row a_row of a . row j of b, for every row of b. Does not wait.
template <Executor Exec, class... Types, detail::ArrayView DotView>
void row_dots(const Exec& exec, const JaggedRows<Types...>& a, Count a_row, const JaggedRows<Types...>& b,
              const DotView& dots, const RowDotOptions& options = {}) {
  const int base = a.template ref<Exec>().base;
  if (a_row < base || a_row - base >= a.rows())
    detail::refuse("row_dots: a_row is ", a_row, " but a has ", a.rows(), " rows, counted from ", base);
  if (static_cast<Count>(dots.extent(0)) != b.rows())
    detail::refuse("row_dots: b has ", b.rows(), " rows but dots has ", dots.extent(0), " elements");
  detail::dots_of_pairs(exec, a, b, {b.rows(), {}, {}, a_row - base}, dots, options);
}

/// a b^T: a matrix with an entry for each pair of rows that share a key. Allocates and waits.
template <Executor Exec, class Value, class Offset, class Key, class Space>
auto all_row_dots(const Exec& exec, const JaggedRows<Value, Offset, Key, Space>& a,
                  const InvertedIndex<Exec, JaggedRows<Value, Offset, Key, Space>>& b,
                  const RowDotOptions& options = {}) {
  using Rows = JaggedRows<Value, Offset, Key, Space>;
  detail::ResultSink<Exec, Value, Offset, typename Rows::index_type> result(exec);
  Rows::template Kernels<Exec>::of_all(detail::device_of(exec), a.template ref<Exec>(), b.postings(),
                                       options.similarity, result);
  return result.matrix();
}

/// The same with an index made for this call.
template <Executor Exec, class... Types>
auto all_row_dots(const Exec& exec, const JaggedRows<Types...>& a, const JaggedRows<Types...>& b,
                  const RowDotOptions& options = {}) {
  return all_row_dots(exec, a, inverted_index(exec, b), options);
}

/// For each row of a, the k best of the rows of b that share a key with it, where `rows` (of Count) and
/// `scores` have k columns. The highest score comes first, a tie goes to the lower row, and NaN ranks last.
/// Unused places get row -1 and score 0. The product is never stored. Allocates, but does not wait.
template <Executor Exec, class... Types, detail::MatrixView RowView, detail::MatrixView ScoreView>
void top_row_dots(const Exec& exec, const JaggedRows<Types...>& a,
                  const InvertedIndex<Exec, JaggedRows<Types...>>& b, const RowView& rows,
                  const ScoreView& scores, const RowDotOptions& options = {}) {
  using Rows = JaggedRows<Types...>;
  const auto best_rows = detail::dense_ref<Exec, Count>(rows);
  const auto best_scores = detail::dense_ref<Exec, typename Rows::value_type>(scores);
  if (best_rows.rows != a.rows() || best_scores.rows != a.rows() || best_scores.cols != best_rows.cols) {
    detail::refuse("row_dots: a has ", a.rows(), " rows, but rows is ", best_rows.rows, " by ",
                   best_rows.cols, " and scores is ", best_scores.rows, " by ", best_scores.cols);
  }
  if (!detail::elements_are_distinct(best_rows) || !detail::elements_are_distinct(best_scores) ||
      detail::overlap(rows, scores)) {
    detail::refuse("row_dots: the output arrays overlap");
  }
  detail::check_apart("row_dots", rows, a);
  detail::check_apart("row_dots", scores, a);
  Rows::template Kernels<Exec>::top(detail::device_of(exec), a.template ref<Exec>(), b.postings(),
                                    options.similarity, best_rows, best_scores);
}

/// The same with an index made for this call. Waits.
template <Executor Exec, class... Types, detail::MatrixView RowView, detail::MatrixView ScoreView>
void top_row_dots(const Exec& exec, const JaggedRows<Types...>& a, const JaggedRows<Types...>& b,
                  const RowView& rows, const ScoreView& scores, const RowDotOptions& options = {}) {
  detail::check_apart("row_dots", rows, b);
  detail::check_apart("row_dots", scores, b);
  top_row_dots(exec, a, inverted_index(exec, b), rows, scores, options);
}

}  // namespace riffle
