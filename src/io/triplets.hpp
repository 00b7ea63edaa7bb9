#pragma once

#include <array>
#include <cstdint>
#include <mutex>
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

/// A list of triplets that threads put together in numbered, cache-sized batches. Each batch is
/// grouped by band of rows where it was made, which leaves to_csr one independent job a band.
template <int Width>
class TripletList {
 public:
  TripletList(std::int64_t rows, std::int64_t cols) : rows_(rows), cols_(cols) {}

  /// Copies triplets, which must lie inside the matrix. Threads may call this at the same time.
  void set_batch(std::int64_t index, std::span<const Triplet<Width>> triplets);

  /// Sums duplicates in the list's order. With Width 0 the values stay empty.
  HostMatrix to_csr(int threads) const;

 private:
  struct Batch {
    const Triplet<Width>* triplets = nullptr;
    std::vector<std::uint32_t> band_offsets;

    std::span<const Triplet<Width>> band(std::int64_t index) const {
      if (triplets == nullptr) return {};
      return {triplets + band_offsets[index], triplets + band_offsets[index + 1]};
    }
  };

  Triplet<Width>* take_room(std::size_t count);

  std::int64_t rows_;
  std::int64_t cols_;
  std::mutex mutex_;
  std::vector<Batch> batches_;
  std::vector<Buffer<Triplet<Width>>> slabs_;  ///< Shared by batches, so as to get huge pages.
  std::span<Triplet<Width>> free_room_;
};

}  // namespace riffle::io
