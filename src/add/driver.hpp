// Sums of matrices, and their plans.
#pragma once

#include <list>
#include <memory>

#include "add/refill.hpp"
#include "add/tiles.hpp"

namespace riffle::detail {

template <class Terms, class PatternOf>
void check_terms(const char* operation, const Terms& terms, const PatternOf& pattern_of) {
  if (terms.empty()) refuse(operation, ": needs at least one term but has 0");
  const auto& first = pattern_of(terms[0]);
  for (std::size_t term = 1; term < terms.size(); ++term) {
    const auto& other = pattern_of(terms[term]);
    if (other.rows == first.rows && other.cols == first.cols) continue;
    const bool is_pair = terms.size() == 2;
    refuse(operation, ": ", is_pair ? "a" : "term 0", " is ", first.rows, " by ", first.cols, " but ",
           is_pair ? "b" : message("term ", term), " is ", other.rows, " by ", other.cols);
  }
}

/// Takes one pass if the sink can take room for every term's entries, and otherwise counts first.
template <class Device, class Value, class Offset, class Index>
CsrArrays<Value, Offset, Index> fill_sum(const Device& device, const char* operation,
                                         std::span<const ScaledCsr<Value, Offset, Index>> terms,
                                         CsrSink<Value, Offset, Index>& result) {
  const SumTiles<Device, Value, Offset, Index> tiles(device, terms);
  const auto& first = terms[0].matrix;
  CsrShape shape{first.rows, first.cols, 0, first.base, 0};
  for (const auto& term : terms) {
    shape.nnz += term.matrix.nnz;
    shape.longest_row += term.matrix.facts.longest_row;
  }
  const bool one_pass = result.takes_upper_bound() && shape.nnz < largest<Offset>;
  if (!one_pass) shape.nnz = tiles.count_entries(device);
  const auto arrays = result.allocate(operation, shape);
  tiles.write(device, arrays);
  if (one_pass) result.shrink(tiles.entries_found(device));
  return arrays;
}

/// Terms that one pass can take. Where there were more, the sum of the first ones stands in for them.
template <class Device, class Value, class Offset, class Index>
class LastPass {
  using Term = ScaledCsr<Value, Offset, Index>;
  using Partial = WorkspaceCsr<Device, Value, Offset, Index>;
  static constexpr std::size_t ways = Device::Tuning::Add::ways;

 public:
  LastPass(const Device& device, const char* operation, std::vector<ScaledCsr<Value, Offset, Index>> terms)
      : terms_(std::move(terms)) {
    while (terms_.size() - first_ > ways) {
      auto partial = std::make_unique<Partial>(device);
      fill_sum(device, operation, this->terms().first(ways), *partial);
      first_ += ways - 1;
      terms_[first_].matrix = partial->ref();
      if constexpr (has_values<Value>) terms_[first_].factor = one<Value>();
      partial_ = std::move(partial);
    }
  }

  [[nodiscard]] std::span<const Term> terms() const { return std::span(terms_).subspan(first_); }

 private:
  std::vector<Term> terms_;
  std::size_t first_ = 0;
  std::unique_ptr<Partial> partial_;
};

template <class Device, class Value, class Offset, class Index>
void add(const Device& device, const char* operation, std::span<const ScaledCsr<Value, Offset, Index>> terms,
         CsrSink<Value, Offset, Index>& result) {
  check_terms(operation, terms, [](const auto& term) { return term.matrix.pattern(); });
  std::vector<ScaledCsr<Value, Offset, Index>> canonical(terms.begin(), terms.end());
  std::list<WorkspaceCsr<Device, Value, Offset, Index>> copies;
  for (auto& term : canonical) {
    if (term.matrix.facts.canonical) continue;
    canonicalize(device, term.matrix, copies.emplace_back(device));
    term.matrix = copies.back().ref();
  }
  const LastPass last(device, operation, std::move(canonical));
  fill_sum(device, operation, last.terms(), result);
}

/// The terms' canonical patterns. Those that had to be made live in `layouts`.
template <class Offset, class Index>
struct CanonicalPatterns {
  std::vector<TermLayout<Offset, Index>> layouts;
  std::vector<ScaledCsr<NoValue, Offset, Index>> terms;

  template <class Device>
  CanonicalPatterns(const Device& device, const char* operation,
                    std::span<const PatternRef<Offset, Index>> given) {
    check_terms(operation, given, [](const auto& term) { return term; });
    for (const auto& pattern : given) {
      auto& map = layouts.emplace_back().map;
      if (!pattern.facts.canonical) map = canonical_map(device, pattern);
      terms.push_back(pattern_term(pattern.facts.canonical ? pattern : map.pattern));
    }
  }
};

template <class Device, class Offset, class Index>
Count add_nnz(const Device& device, const char* operation, std::span<const PatternRef<Offset, Index>> terms) {
  const CanonicalPatterns canonical(device, operation, terms);
  const LastPass last(device, operation, canonical.terms);
  return SumTiles<Device, NoValue, Offset, Index>(device, last.terms()).count_entries(device);
}

template <class Device, class Offset, class Index>
std::vector<TermLayout<Offset, Index>> plan_add(const Device& device, const char* operation,
                                                std::span<const PatternRef<Offset, Index>> terms,
                                                CsrSink<NoValue, Offset, Index>& result) {
  using Find = FindPresence<Device, Offset, Index>;
  CanonicalPatterns canonical(device, operation, terms);
  const auto arrays =
      fill_sum(device, operation, LastPass(device, operation, canonical.terms).terms(), result);
  const CsrShape& shape = result.shape();
  const PatternRef<Offset, Index> sum{shape.rows,     shape.cols, shape.nnz,    arrays.offsets,
                                      arrays.columns, shape.base, shape.facts()};
  const Count words = divide_up<Count>(sum.nnz, 32);
  for (std::size_t term = 0; term < terms.size(); ++term) {
    auto& presence = canonical.layouts[term].presence = Buffer<Presence<Offset>>(device, words);
    launch(device, "riffle::add::find_presence", divide_up<Count>(words, Find::tile_words),
           Find{sum, canonical.terms[term].matrix.pattern(), presence.data()});
  }
  return std::move(canonical.layouts);
}

}  // namespace riffle::detail
