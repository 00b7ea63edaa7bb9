// Options of assembly from triplets.
#pragma once

#include <riffle/types.hpp>

namespace riffle {

/// What a negative row or column in a triplet means.
enum class NegativeIndices : std::uint8_t {
  refuse,
  /// Leave out a triplet whose row or column is negative, as finite element codes mark fixed unknowns.
  skip,
};

/// How triplets are read.
struct AssemblyOptions {
  IndexBase base = IndexBase::zero;  ///< Of the triplets and of the result.
  NegativeIndices negative = NegativeIndices::refuse;
};

}  // namespace riffle
