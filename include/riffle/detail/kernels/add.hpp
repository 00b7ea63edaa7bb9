#pragma once

#include <riffle/detail/kernels/canonical.hpp>
#include <span>
#include <vector>

namespace riffle::detail {

template <class Value, class Offset, class Index>
struct ScaledCsr {
  Value factor;
  CsrRef<Value, Offset, Index> matrix;
};

/// The sum of one or more terms, left to right from +0. Waits.
template <class Device, class Value, class Offset, class Index>
void add(const Device& device, const char* operation, std::span<const ScaledCsr<Value, Offset, Index>> terms,
         CsrSink<Value, Offset, Index>& result);

/// The number of entries in that sum. Waits.
template <class Device, class Offset, class Index>
Count add_nnz(const Device& device, const char* operation, std::span<const PatternRef<Offset, Index>> terms);

/// Which of 32 consecutive entries of a sum one term has, and how many of its entries come before them.
template <class Offset>
struct alignas(2 * sizeof(Offset)) Presence {
  std::uint32_t mask;
  Offset before;
};

/// What a plan knows of one term. `map` is empty if the term is canonical.
template <class Offset, class Index>
struct TermLayout {
  Buffer<Presence<Offset>> presence;
  EntryMap<Offset, Index> map;
};

/// Gives `result` the sum's pattern, and returns where each term lies in it. Waits.
template <class Device, class Offset, class Index>
std::vector<TermLayout<Offset, Index>> plan_add(const Device& device, const char* operation,
                                                std::span<const PatternRef<Offset, Index>> terms,
                                                CsrSink<NoValue, Offset, Index>& result);

template <class Value, class Offset>
struct PlannedTerm {
  Value factor;
  const Value* values;
  const Presence<Offset>* presence;
  const Offset* sources;
  const Offset* source_offsets;
};

/// The terms that one pass takes. They travel as a launch's argument, so a refill copies nothing else.
template <class Value, class Offset>
struct TermBatch {
  static constexpr int capacity = 16;
  PlannedTerm<Value, Offset> terms[capacity];
  int count;
  bool continues;  ///< Whether `sums` holds the sum of earlier batches.
};

/// Does not allocate or wait.
template <class Device, class Value, class Offset>
void refill_sum(const Device& device, const TermBatch<Value, Offset>& batch, Count nnz, Value* sums);

}  // namespace riffle::detail
