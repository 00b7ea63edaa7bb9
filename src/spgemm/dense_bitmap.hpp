// The one-lane form of the hashed bitmap. A CPU thread can afford a word for every 32 columns, so it
// needs no hashing and no row is too long.
#pragma once

#include <algorithm>

#include "spgemm/words.hpp"

namespace riffle::detail {

template <class Device, class Offset, class Index>
class DenseBitmap {
  using Tuning = SpgemmTuning<Device>;
  using Lane = TeamOf<Device, 1>;
  /// Up to this many words are sorted by counting ranks, which vectorises and has no branch to miss.
  static constexpr int most_ranked = 96;
  static constexpr int rank_step = 8;
  static constexpr int log_size = 512;

 public:
  /// For each thread: the words, a bit for each of them, and the indices of those in use. All zero.
  struct Workspace {
    std::uint32_t* cells;
    Count words;

    static Count words_for(Count cols) { return divide_up<Count>(cols / word_columns + 1, 512) * 512; }
    [[nodiscard]] Count cells_per_thread() const { return 2 * words + words / word_columns + 64; }
  };
  struct Scratch {
    std::int32_t ranks[most_ranked];
    std::int32_t sorted[most_ranked];
    Word<std::int32_t> log[log_size];  ///< Words as they were before an insertion.
  };

  DenseBitmap(const Lane& lane, Scratch& scratch, const Workspace& workspace)
      : lane_(lane),
        scratch_(scratch),
        bits_(workspace.cells + lane.worker() * workspace.cells_per_thread()),
        summary_(bits_ + workspace.words),
        used_(reinterpret_cast<std::int32_t*>(summary_ + workspace.words / word_columns)) {}

  /// Collects the words of A's entries [begin, end). False if the row is work for several threads.
  RIFFLE_HOST_INLINE bool gather(const Factors<Offset, Index>& factors, const RowWords<Offset, Index>& words,
                                 Offset begin, Offset end) {
    if (is_huge(factors, words, begin, end)) return false;
    std::uint32_t* __restrict bits = bits_;
    std::int32_t* __restrict used = used_;
    Count size = 0;
    // New words are listed apart, or each load of a word would wait to learn where the store before it goes.
    Count logged = 0;
    const auto list_new_words = [&]() RIFFLE_INLINED {
      for (Count item = 0; item < logged; ++item) {
        used[size] = scratch_.log[item].index;
        size += scratch_.log[item].bits == 0 ? 1 : 0;
      }
      logged = 0;
    };
    const auto insert = [&, log = scratch_.log](Word<Index> word) RIFFLE_INLINED {
      const std::uint32_t old = bits[word.index];
      bits[word.index] = old | word.bits;
      log[logged] = {static_cast<std::int32_t>(word.index), old};
      if (++logged == log_size) list_new_words();
    };
    const bool scattered = factors.scatters(begin, end, Tuning::prefetch_span);
    if (words.words != nullptr) {
      for (Count entry = begin; entry < end; ++entry) {
        if (scattered) words.prefetch_after(lane_, factors, entry);
        const Segment<Offset> row = words.row(lane_, factors, entry);
        for (Count at = row.begin; at < row.end; ++at) insert(words.words[at]);
      }
    } else {
      for (Count entry = begin; entry < end; ++entry) {
        if (scattered) factors.prefetch_after(lane_, entry, factors.b.columns);
        const Segment<Offset> row = factors.b_row(lane_, entry);
        for (Count at = row.begin; at < row.end; ++at) insert(Word<Index>::of(factors.b.column(at)));
      }
    }
    list_new_words();
    size_ = size;
    order_ = used_;
    return true;
  }

  [[nodiscard]] Count size() const { return size_; }

  RIFFLE_HOST_INLINE void sort() {
    if (size_ <= most_ranked) return sort_by_rank();
    std::int32_t lowest = used_[0];
    std::int32_t highest = used_[0];
    for (Count item = 0; item < size_; ++item) {
      lowest = smaller(lowest, used_[item]);
      highest = larger(highest, used_[item]);
    }
    if ((highest - lowest) >> word_shift > 64 * size_) return std::sort(used_, used_ + size_);
    sort_by_summary(lowest >> word_shift, highest >> word_shift);
  }

  /// Each word must be taken once, which clears it.
  RIFFLE_HOST_INLINE Word<Index> take(Count item) {
    const std::int32_t index = order_[item];
    const std::uint32_t bits = bits_[index];
    bits_[index] = 0;
    return {index, bits};
  }

 private:
  RIFFLE_HOST_INLINE bool is_huge(const Factors<Offset, Index>& factors, const RowWords<Offset, Index>& words,
                                  Offset begin, Offset end) const {
    constexpr Count limit = Tuning::uncut_products;
    if (smaller<Count>(end - begin, limit) * smaller(factors.b.facts.longest_row, limit) < limit)
      return false;
    Count work = 0;
    for (Count entry = begin; entry < end; ++entry) work += words.row(lane_, factors, entry).length();
    return work > limit;
  }

  RIFFLE_HOST_INLINE void sort_by_rank() {
    using Pack [[gnu::vector_size(rank_step * sizeof(int)), gnu::aligned(sizeof(int)), gnu::may_alias]] =
        std::int32_t;
    for (Count first = 0; first < size_; first += 2 * rank_step) {
      const Pack low = *reinterpret_cast<const Pack*>(used_ + first);
      const Pack high = *reinterpret_cast<const Pack*>(used_ + first + rank_step);
      Pack below_low{};
      Pack below_high{};
      for (Count other = 0; other < size_; ++other) {
        below_low -= low > used_[other];
        below_high -= high > used_[other];
      }
      *reinterpret_cast<Pack*>(scratch_.ranks + first) = below_low;
      *reinterpret_cast<Pack*>(scratch_.ranks + first + rank_step) = below_high;
    }
    for (Count item = 0; item < size_; ++item) scratch_.sorted[scratch_.ranks[item]] = used_[item];
    order_ = scratch_.sorted;
  }

  RIFFLE_HOST_INLINE void sort_by_summary(std::int32_t first, std::int32_t last) {
    for (Count item = 0; item < size_; ++item) {
      const auto word = Word<std::int32_t>::of(used_[item]);
      summary_[word.index] |= word.bits;
    }
    std::int32_t* next = used_;
    for (std::int32_t index = first; index <= last; ++index) {
      for (std::uint32_t bits = summary_[index]; bits != 0; bits &= bits - 1) {
        *next++ = index << word_shift | lowest_bit(bits);
      }
      summary_[index] = 0;
    }
  }

  Lane lane_;
  Scratch& scratch_;
  std::uint32_t* bits_;
  std::uint32_t* summary_;
  std::int32_t* used_;
  const std::int32_t* order_ = nullptr;
  Count size_ = 0;
};

}  // namespace riffle::detail
