// The everyday operations, with options picked by the seed.
#include <riffle/boundary.hpp>
#include <riffle/elementwise.hpp>
#include <riffle/reorganize.hpp>
#include <riffle/statistics.hpp>

#include "faults/instantiate.hpp"

namespace riffle::test {
namespace {

template <class Exec>
struct Everyday {
  using S = Stage<Exec>;
  using Action = typename S::Action;

  /// Sizes the result of make(to), and then has it fill the caller's arrays.
  template <class Make>
  static Action sized(S& s, Count rows, const Make& make) {
    return [make, to = s.storage(rows, make(size_only))] { make(to); };
  }

  static Action on_values(S& s) {
    const auto a = s.matrix();
    const auto to = s.storage(a.rows(), canonical_nnz(s.exec(), a));
    const Count form = s.below(3);
    if (form == 0) return [=, &s] { elementwise(s.exec(), Unary::square, a, to); };
    if (form == 1) return [=, &s, x = s.vector(a.rows())] { scale_rows(s.exec(), a, x, to); };
    return [=, &s, x = s.vector(a.cols())] { divide_columns(s.exec(), a, x, to); };
  }

  static Action combined(S& s) {
    const auto a = s.matrix();
    const auto b = s.matrix(a.rows(), a.cols());
    const Binary function = s.pick({Binary::multiply, Binary::max, Binary::less});
    if (s.below(3) == 0) return [=, &s, to = s.room(1)] { sum_of_products(s.exec(), a, b, a, to); };
    return sized(s, a.rows(), [=, &s](const auto& to) { return elementwise(s.exec(), function, a, b, to); });
  }

  static Action filtered(S& s) {
    const auto a = s.matrix();
    const Count form = s.below(3);
    if (form == 0)
      return [=, &s, to = s.room(std::min(a.rows(), a.cols()))] { diagonal(s.exec(), a, 0, to); };
    if (form == 1)
      return sized(s, a.rows(), [=, &s](const auto& to) { return drop_small(s.exec(), a, 0.5, to); });
    return sized(s, a.rows(), [=, &s](const auto& to) { return lower_triangle(s.exec(), a, 1, to); });
  }

  static Action joined(S& s) {
    const auto a = s.matrix();
    const std::vector parts{a, s.matrix(a.rows(), a.cols()), a};
    const Count form = s.below(3);
    if (form == 0)
      return sized(s, 3 * a.rows(), [=, &s](const auto& to) { return vstack(s.exec(), parts, to); });
    if (form == 1) return sized(s, a.rows(), [=, &s](const auto& to) { return hstack(s.exec(), parts, to); });
    return sized(s, a.cols(),
                 [=, &s](const auto& to) { return reshape(s.exec(), a, a.cols(), a.rows(), to); });
  }

  static Action selected(S& s) {
    const auto a = s.matrix();
    const Count form = s.below(3);
    if (form == 0) {
      return sized(s, a.rows(), [=, &s, keys = s.vector(a.rows())](const auto& to) {
        return sort_rows(s.exec(), a, keys, SortOrder::descending, to);
      });
    }
    const Count lines = form == 1 ? a.rows() : a.cols();
    const Count size = s.below(2 * lines);
    const auto list = s.list(size, lines);
    if (form == 1)
      return sized(s, size, [=, &s](const auto& to) { return select_rows(s.exec(), a, list, to); });
    return sized(s, a.rows(), [=, &s](const auto& to) { return select_columns(s.exec(), a, list, to); });
  }

  static Action summarized(S& s) {
    using enum Statistic;
    const auto a = s.matrix();
    const Statistic statistic = s.pick({nonzeros, sum, mean, sum_of_squares, norm2, min, variance});
    const Per per = s.pick({Per::row, Per::column, Per::matrix});
    const Count size = per == Per::matrix ? 1 : per == Per::row ? a.rows() : a.cols();
    const Count form = s.below(4);
    if (form == 0) return [=, &s, to = s.template room<Count>(size)] { argmax(s.exec(), a, per, to); };
    if (form > 1) return [=, &s, to = s.room(size)] { summarize(s.exec(), a, statistic, per, to); };
    const Count groups = s.dimension();
    return sized(s, groups, [=, &s, labels = s.list(a.rows(), groups)](const auto& to) {
      return summarize_groups(s.exec(), a, statistic, labels, groups, to);
    });
  }

  static Action bounded(S& s) {
    const auto a = s.dominant();
    const auto to = s.room(canonical_nnz(s.exec(), a));
    if (s.below(2) == 0) return [=, &s] { shift_diagonal(s.exec(), a, 2.0, to); };
    return
        [=, &s, rows = s.list(a.rows() / 4, a.rows())] { zero_rows_and_columns(s.exec(), a, rows, 1.0, to); };
  }

  static Action densified(S& s) {
    const Count cols = 1 + s.below(30);
    const auto a = s.matrix(s.dimension() + 1, cols);
    const Count form = s.below(4);
    if (form == 0) return [=, &s, to = s.dense_room(cols, cols)] { covariance(s.exec(), a, to); };
    if (form == 1) return [=, &s, to = s.dense_room(a.rows(), cols)] { to_dense(s.exec(), a, to); };
    if (form == 2) return [=, &s, to = s.dense_room(a.rows(), cols)] { add_to_dense(s.exec(), 2.0, a, to); };
    return sized(s, a.rows(),
                 [&s, x = s.dense(a.rows(), cols)](const auto& to) { return from_dense(s.exec(), x, to); });
  }

  static Action blocked(S& s) {
    const BlockSize size{s.pick({1, 2, 3}), s.pick({1, 3})};
    const Count rows = s.dimension() / size.rows + 1;
    const auto a = s.matrix(rows * size.rows, (s.dimension() / size.cols + 1) * size.cols);
    const auto blocks = to_blocks(s.exec(), a, size);
    if (s.below(2) == 0)
      return sized(s, a.rows(), [=, &s](const auto& to) { return from_blocks(s.exec(), blocks, to); });
    auto to = s.storage(rows, blocks.blocks.nnz());
    to.values = s.room(blocks.values.extent(0));
    return [=, &s] { to_blocks(s.exec(), a, size, to); };
  }
};

}  // namespace

template <class Exec>
std::vector<Call<Exec>> everyday_calls() {
  using E = Everyday<Exec>;
  return {{"values", &E::on_values}, {"combine", &E::combined}, {"filter", &E::filtered},
          {"join", &E::joined},      {"select", &E::selected},  {"summarize", &E::summarized},
          {"boundary", &E::bounded}, {"dense", &E::densified},  {"blocks", &E::blocked}};
}

RIFFLE_INSTANTIATE_CALLS(everyday_calls)

}  // namespace riffle::test
