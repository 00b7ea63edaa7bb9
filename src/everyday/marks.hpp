// Keeping some entries: a bit for each, a count before each word of bits, and a pass that packs the kept
// ones. The result's size and its row offsets come from the counts alone.
#pragma once

#include "everyday/transform.hpp"
#include "primitives/for_each.hpp"
#include "primitives/scan.hpp"

namespace riffle::detail::everyday {

/// Positions go up to and including `size`.
struct MarksRef {
  Count size;
  const std::uint32_t* words;
  const Count* before_words;
  bool inverted;

  [[nodiscard]] RIFFLE_INLINE std::uint32_t word_at(Count position) const {
    return words[position >> 5] ^ (inverted ? ~0U : 0U);
  }
  [[nodiscard]] RIFFLE_INLINE bool has(Count position) const {
    return (word_at(position) >> (position & 31) & 1) != 0;
  }
  /// The number of marks before a position.
  [[nodiscard]] RIFFLE_INLINE Count before(Count position) const {
    const Count set =
        before_words[position >> 5] + count_bits(words[position >> 5] & ((1U << (position & 31)) - 1));
    return inverted ? position - set : set;
  }
};

struct CountWordBits {
  const std::uint32_t* words;
  RIFFLE_INLINE Count operator()(Count word) const { return count_bits(words[word]); }
};

/// Set the bits, which start clear, and then call `count`.
template <class Device>
class Marks {
 public:
  Marks(const Device& device, Count size)
      : size_(size),
        words_(zeroed<std::uint32_t>(device, size / word_bits + 1)),
        before_words_(device, words_.size() + 1) {}

  [[nodiscard]] std::uint32_t* words() const { return words_.data(); }
  void count(const Device& device) const {
    exclusive_scan<Count>(device, "riffle::everyday::count_marks", words_.size(), CountWordBits{words()},
                          WriteArray<Count>{before_words_.data()});
  }
  /// Waits.
  [[nodiscard]] Count total(const Device& device) const {
    return read_back(device, before_words_.data() + words_.size());
  }
  [[nodiscard]] MarksRef marked() const { return {size_, words(), before_words_.data(), false}; }
  [[nodiscard]] MarksRef unmarked() const { return {size_, words(), before_words_.data(), true}; }

 private:
  Count size_;
  Buffer<std::uint32_t> words_;
  Buffer<Count> before_words_;
};

/// Marks the positions for which test(row, position) holds.
template <class Row = int, class Device, class Rows, class Test>
Marks<Device> mark(const Device& device, const char* label, const Rows& rows, Count size, const Test& test) {
  Marks<Device> marks(device, size);
  transform<Row>(device, label, rows, size, test, WriteBits{marks.words()});
  marks.count(device);
  return marks;
}

template <class Device, class Read, class Write>
struct PackMarked {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  using Scratch = NoScratch;
  static constexpr int items = Device::Tuning::array_items;
  static constexpr int tile_size = Team::lanes * items;

  MarksRef marks;
  Read read;
  Write write;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Count begin = tile * tile_size;
    const Count end = smaller(marks.size, begin + tile_size);
    if constexpr (Team::lanes == 1) {
      Count place = marks.before(begin);
      for (Count first = begin; first < end; first += word_bits) {
        std::uint32_t word = marks.word_at(first);
        if (end - first < word_bits) word &= (1U << (end - first)) - 1;
        if (word == ~0U) {
          for (int bit = 0; bit < word_bits; ++bit) write(place + bit, read(first + bit));
          place += word_bits;
          continue;
        }
        for (; word != 0; word &= word - 1, ++place) write(place, read(first + lowest_bit(word)));
      }
    } else {
      Count places[items];
      decltype(read(begin)) held[items] = {};
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step) {
        const Count position = smaller(end, begin + step * Team::lanes + team.lane());
        const Count place = marks.before(position);
        places[step] = marks.has(position) && position < end ? place : -1;
      }
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step) {
        if (places[step] >= 0) held[step] = read(begin + step * Team::lanes + team.lane());
      }
      RIFFLE_UNROLL
      for (int step = 0; step < items; ++step) {
        if (places[step] >= 0) write(places[step], held[step]);
      }
    }
  }
};

/// Calls write(place, read(position)) for each marked position, where `place` numbers the marks.
template <class Device, class Read, class Write>
void pack(const Device& device, const char* label, const MarksRef& marks, const Read& read,
          const Write& write) {
  using Kernel = PackMarked<Device, Read, Write>;
  launch(device, label, divide_up<Count>(marks.size, Kernel::tile_size), Kernel{marks, read, write});
}

/// Row r of the result starts at the marks before position starts.begin(r).
template <class Offset, class Starts>
struct MarkedOffsets {
  MarksRef marks;
  Starts starts;
  int base;
  Offset* offsets;

  RIFFLE_INLINE void operator()(Count row) const {
    offsets[row] = static_cast<Offset>(marks.before(starts.begin(row)) + base);
  }
};

/// Takes the memory for a matrix of the marked positions and writes its offsets, which leaves its entries.
template <class Device, class Starts, class Value, class Offset, class Index>
WriteEntries<Value, Index> start_matrix(const Device& device, const char* operation, const CsrShape& shape,
                                        const MarksRef& marks, const Starts& starts,
                                        CsrSink<Value, Offset, Index>& result) {
  const auto out = result.allocate(operation, shape);
  for_each(device, "riffle::everyday::marked_offsets", shape.rows + 1,
           MarkedOffsets<Offset, Starts>{marks, starts, shape.base, out.offsets});
  return entries_of(out);
}

/// Makes a matrix of the marked positions. read(position) gives a ColumnAndValue.
template <class Device, class Starts, class Read, class Value, class Offset, class Index>
void pack_matrix(const Device& device, const char* operation, const CsrShape& shape, const MarksRef& marks,
                 const Starts& starts, const Read& read, CsrSink<Value, Offset, Index>& result) {
  pack(device, "riffle::everyday::pack", marks, read,
       start_matrix(device, operation, shape, marks, starts, result));
}

template <class Value, class Index>
struct ReadEntries {
  const Index* columns;
  const Value* values;

  RIFFLE_INLINE ColumnAndValue<Value, Index> operator()(Count entry) const {
    return {columns[entry], values[entry]};
  }
};

template <class Offset, class Index>
RowOffsets<Offset> offsets_of(const PatternRef<Offset, Index>& a) {
  return {a.offsets, a.rows, a.base};
}

/// The marked entries of `a`. Waits.
template <class Device, class Value, class Offset, class Index>
void keep_marked(const Device& device, const char* operation, const CsrRef<Value, Offset, Index>& a,
                 const Marks<Device>& marks, CsrSink<Value, Offset, Index>& result) {
  pack_matrix(device, operation, {a.rows, a.cols, marks.total(device), a.base, a.facts.longest_row},
              marks.marked(), offsets_of(a), ReadEntries<Value, Index>{a.columns, a.values}, result);
}

}  // namespace riffle::detail::everyday
