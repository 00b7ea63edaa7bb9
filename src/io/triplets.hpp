#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "io/host_matrix.hpp"

namespace riffle::io {

/// An entry whose value is `Width` doubles: none for a bare pattern, 1 if real, 2 if complex.
template <int Width>
struct Triplet {
  std::int32_t row;
  std::int32_t column;
  std::array<double, Width> value;
};

template <>
struct Triplet<0> {
  std::int32_t row;
  std::int32_t column;
};

/// A cache-sized piece of a list of triplets, grouped by band of rows in its original order.
/// Grouping each piece where it was made leaves to_csr one independent job for each band.
template <int Width>
class TripletBatch {
 public:
  TripletBatch() = default;
  TripletBatch(std::span<const Triplet<Width>> triplets, std::int64_t matrix_rows);

  std::span<const Triplet<Width>> band(std::int64_t index) const;
  std::size_t size() const { return triplets_.size(); }

 private:
  Buffer<Triplet<Width>> triplets_;
  std::vector<std::uint32_t> band_offsets_;
};

/// The matrix of all the batches' triplets, which must lie inside it. Duplicates are summed in the
/// order given. With Width 0 the values stay empty.
template <int Width>
HostMatrix to_csr(std::int64_t rows, std::int64_t cols,
                  const std::vector<TripletBatch<Width>>& batches, int threads);

}  // namespace riffle::io
