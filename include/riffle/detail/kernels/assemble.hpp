#pragma once

#include <riffle/assembly_options.hpp>
#include <riffle/detail/kernels/canonical.hpp>

namespace riffle::detail {

/// The indices of triplets, not yet checked.
template <class Index>
struct Coordinates {
  Count rows;
  Count cols;
  Count size;
  const Index* row_indices;
  const Index* column_indices;
  int base;
  NegativeIndices negative;
};

/// Throws std::invalid_argument, naming the first triplet that lies outside the matrix. Waits.
template <class Device, class Value, class Offset, class Index>
void assemble(const Device& device, const Coordinates<Index>& triplets, const Value* values,
              CsrSink<Value, Offset, Index>& result);

/// The assembled pattern, and the triplets that each of its entries sums. Checks as above, and waits.
template <class Offset, class Device, class Index>
EntryMap<Offset, Index> assembly_map(const Device& device, const Coordinates<Index>& triplets);

/// The position in `pattern` of each entry of an assembly map: the first, if it has several. Throws
/// std::invalid_argument, naming the first triplet that has none. Waits.
template <class Device, class Offset, class Index>
Buffer<Offset> locate_entries(const Device& device, const Coordinates<Index>& triplets,
                              const EntryMap<Offset, Index>& map, const PatternRef<Offset, Index>& pattern);

enum class OldValues : std::uint8_t { replace, add_to };

/// Sums the triplets of each entry e of the map into to[targets[e]], or to[e] if there are no targets.
/// `to` has `size` values. Does not allocate or wait.
template <class Device, class Value, class Offset, class Index>
void scatter_sums(const Device& device, const EntryMap<Offset, Index>& map, const Offset* targets,
                  const Value* from, Value* to, Count size, OldValues old);

/// Writes the row of each entry, counted from the base. Does not allocate or wait.
template <class Device, class Offset, class Index>
void expand_rows(const Device& device, const PatternRef<Offset, Index>& a, Index* row_indices);

}  // namespace riffle::detail
