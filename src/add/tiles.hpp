// A sum of canonical matrices cut into tiles, which can be run to count its entries or to write them.
#pragma once

#include "add/add_many.hpp"
#include "add/add_pair.hpp"
#include "primitives/workspace.hpp"

namespace riffle::detail {

template <class Device, class Value, class Offset, class Index>
class SumTiles {
  using Term = ScaledCsr<Value, Offset, Index>;
  using PairCut = CutPath<Device, Offset, Index>;
  using ManyCut = CutTerms<Device, Offset, Index>;

 public:
  /// Takes at most ManyCut::ways terms, and all the workspace.
  SumTiles(const Device& device, std::span<const Term> terms) : terms_(terms) {
    Count steps = terms[0].matrix.rows;
    for (const Term& term : terms) steps += term.matrix.nnz;
    tiles_ = steps / (is_pair() ? PairCut::tile_size : ManyCut::tile_size) + 1;
    links_ = Buffer<ChainLink>(device, tiles_ + 1);
    if (is_pair()) {
      path_cuts_ = Buffer<PathPoint<Count>>(device, tiles_ + 1);
      launch(device, "riffle::add::cut_path", tiles_ / PairCut::cuts_per_team + 1,
             PairCut{terms[0].matrix, terms[1].matrix, tiles_, path_cuts_.data(), links_.data()});
    } else {
      patterns_ = table(device, [](const Term& term) { return term.matrix.pattern(); });
      values_ = table(device,
                      [](const Term& term) { return ScaledValues<Value>{term.factor, term.matrix.values}; });
      term_cuts_ = Buffer<Count>(device, (tiles_ + 1) * (count() + 1));
      launch(device, "riffle::add::cut_terms", tiles_ / ManyCut::Team::warps + 1,
             ManyCut{patterns_.data(), count(), tiles_, term_cuts_.data(), links_.data()});
    }
  }

  /// Waits, and leaves the tiles ready to be run again.
  [[nodiscard]] Count count_entries(const Device& device) const {
    if (is_pair()) {
      launch(device, "riffle::add::count_pair", tiles_,
             AddPair<Device, NoValue, Offset, Index>{{pattern_term(terms_[0].matrix),
                                                      pattern_term(terms_[1].matrix),
                                                      {},
                                                      path_cuts_.data(),
                                                      links_.data()}});
    } else {
      launch(device, "riffle::add::count_many", tiles_,
             AddMany<Device, NoValue, Offset, Index>{
                 patterns_.data(), nullptr, count(), {}, term_cuts_.data(), links_.data()});
    }
    const Count entries = entries_found(device);
    zero(device, links_.data(), tiles_);
    return entries;
  }

  void write(const Device& device, const CsrArrays<Value, Offset, Index>& out) const {
    if (is_pair()) {
      launch(device, "riffle::add::add_pair", tiles_,
             AddPair<Device, Value, Offset, Index>{
                 {terms_[0], terms_[1], out, path_cuts_.data(), links_.data()}});
    } else {
      launch(device, "riffle::add::add_many", tiles_,
             AddMany<Device, Value, Offset, Index>{patterns_.data(), values_.data(), count(), out,
                                                   term_cuts_.data(), links_.data()});
    }
  }

  /// The total in the last tile's link, after `write`. Waits.
  [[nodiscard]] Count entries_found(const Device& device) const {
    return static_cast<Count>(read_back(device, links_.data() + tiles_ - 1) >> 2);
  }

 private:
  [[nodiscard]] int count() const { return static_cast<int>(terms_.size()); }
  [[nodiscard]] bool is_pair() const { return count() == 2; }

  template <class PartOf>
  [[nodiscard]] auto table(const Device& device, const PartOf& part_of) const {
    using Part = decltype(part_of(terms_[0]));
    Part parts[ManyCut::ways];
    std::ranges::transform(terms_, parts, part_of);
    Buffer<Part> buffer(device, count());
    device.write_bytes(buffer.data(), parts, count() * sizeof(Part));
    return buffer;
  }

  std::span<const Term> terms_;
  Count tiles_ = 0;
  Buffer<ChainLink> links_;
  Buffer<PathPoint<Count>> path_cuts_;
  Buffer<Count> term_cuts_;
  Buffer<PatternRef<Offset, Index>> patterns_;
  Buffer<ScaledValues<Value>> values_;
};

}  // namespace riffle::detail
