// CUB as a contender: merging by a segmented sort or by a radix sort of (segment, key), and assembly by
// a radix sort of (row, column) and a reduction by key. Radix sorts pass over the bits in use only.
#include <cub/device/device_for.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cuda/std/bit>
#include <cuda/std/functional>

#include "cuda_pool.hpp"

namespace riffle::peers {
namespace {

using compare::Kernel;
using compare::Problem;

/// Makes a CUB call twice: for the size of its workspace, then to run.
template <class Call>
void with_workspace(Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  const DeviceBuffer workspace(bytes);
  check(call(workspace.get(), bytes));
}

template <class T>
DeviceBuffer buffer_of(std::int64_t count) {
  return DeviceBuffer(static_cast<std::size_t>(count) * sizeof(T));
}

int bits_for(std::int64_t count) { return cuda::std::bit_width(static_cast<std::uint64_t>(count - 1) | 1U); }

/// The first position in [0, count) whose element is greater than `value`.
template <class T>
__device__ int upper_bound(const T* sorted, int count, T value) {
  int low = 0;
  while (low < count) {
    const int middle = low + (count - low) / 2;
    if (value < sorted[middle]) {
      count = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

template <class Key>
struct PackSegment {
  const int* segment_offsets;
  int segments;
  const int* indices;
  int index_bits;
  Key* keys;
  __device__ void operator()(int i) const {
    keys[i] = static_cast<Key>(upper_bound(segment_offsets, segments, i) - 1) << index_bits | indices[i];
  }
};

template <class Key>
struct PackRow {
  const int* rows;
  const int* indices;
  int index_bits;
  Key* keys;
  __device__ void operator()(int i) const { keys[i] = static_cast<Key>(rows[i]) << index_bits | indices[i]; }
};

template <class Key>
struct UnpackIndex {
  const Key* keys;
  int index_bits;
  int* indices;
  __device__ void operator()(int i) const {
    indices[i] = static_cast<int>(keys[i] & ((Key{1} << index_bits) - 1));
  }
};

template <class Key>
struct FindRowEnd {
  const Key* keys;
  int count;
  int index_bits;
  int* offsets;
  __device__ void operator()(int row) const {
    offsets[row + 1] =
        upper_bound(keys, count, static_cast<Key>(static_cast<Key>(row + 1) << index_bits) - 1);
  }
};

class CubTrial : public compare::Trial {
 public:
  CubTrial(const Problem& problem, std::string_view method)
      : problem_(problem),
        a_(problem.a),
        segmented_(method == "segmented sort"),
        entries_(static_cast<int>(a_.entries())),
        segments_(static_cast<int>(problem.segment_offsets.size) - 1),
        index_bits_(bits_for(a_.cols)),
        key_bits_(index_bits_ + bits_for(assembles() ? a_.rows : segments_)) {}

  void run() override {
    offsets_ = {};
    indices_ = {};
    values_ = {};
    indices_ = buffer_of<int>(entries_);
    values_ = buffer_of<double>(entries_);
    if (segmented_) {
      sort_segments();
    } else if (key_bits_ <= 32) {
      sort_packed_keys<std::uint32_t>();
    } else {
      sort_packed_keys<std::uint64_t>();
    }
  }

  compare::Result result() override {
    const compare::Array offsets =
        assembles() ? compare::array_of(offsets_.get<int>(), a_.rows + 1) : compare::Array{};
    return {offsets, compare::array_of(indices_.get<int>(), result_entries_),
            compare::array_of(values_.get<double>(), result_entries_)};
  }

 private:
  [[nodiscard]] bool assembles() const { return problem_.kernel == Kernel::assemble; }

  void sort_segments() {
    const int* offsets = problem_.segment_offsets.as<int>();
    with_workspace([&](void* workspace, std::size_t& bytes) {
      return cub::DeviceSegmentedSort::StableSortPairs(
          workspace, bytes, a_.indices.as<const int>(), indices_.get<int>(), a_.values.as<const double>(),
          values_.get<double>(), entries_, segments_, offsets, offsets + 1);
    });
  }

  template <class Key>
  void sort_packed_keys() {
    const DeviceBuffer keys = buffer_of<Key>(entries_);
    const DeviceBuffer sorted = buffer_of<Key>(entries_);
    const int* indices = a_.indices.as<int>();
    if (!assembles()) {
      const int* offsets = problem_.segment_offsets.as<int>();
      check(cub::DeviceFor::Bulk(
          entries_, PackSegment<Key>{offsets, segments_, indices, index_bits_, keys.get<Key>()}));
      radix_sort(keys.get<Key>(), sorted.get<Key>(), values_.get<double>());
      check(cub::DeviceFor::Bulk(entries_,
                                 UnpackIndex<Key>{sorted.get<Key>(), index_bits_, indices_.get<int>()}));
      return;
    }
    const DeviceBuffer terms = buffer_of<double>(entries_);
    const int* rows = problem_.entry_rows.as<int>();
    check(cub::DeviceFor::Bulk(entries_, PackRow<Key>{rows, indices, index_bits_, keys.get<Key>()}));
    radix_sort(keys.get<Key>(), sorted.get<Key>(), terms.get<double>());
    sum_duplicates(sorted.get<Key>(), terms.get<double>(), keys.get<Key>());
  }

  template <class Key>
  void radix_sort(const Key* keys, Key* sorted_keys, double* sorted_values) {
    with_workspace([&](void* workspace, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(workspace, bytes, keys, sorted_keys,
                                             a_.values.as<const double>(), sorted_values, entries_, 0,
                                             key_bits_);
    });
  }

  template <class Key>
  void sum_duplicates(const Key* keys, const double* terms, Key* distinct) {
    const DeviceBuffer count = buffer_of<int>(1);
    with_workspace([&](void* workspace, std::size_t& bytes) {
      return cub::DeviceReduce::ReduceByKey(workspace, bytes, keys, distinct, terms, values_.get<double>(),
                                            count.get<int>(), cuda::std::plus<>{}, entries_);
    });
    check(cudaMemcpy(&result_entries_, count.get(), sizeof(int), cudaMemcpyDeviceToHost));
    offsets_ = buffer_of<int>(a_.rows + 1);
    check(cudaMemsetAsync(offsets_.get(), 0, sizeof(int)));
    check(
        cub::DeviceFor::Bulk(result_entries_, UnpackIndex<Key>{distinct, index_bits_, indices_.get<int>()}));
    check(cub::DeviceFor::Bulk(static_cast<int>(a_.rows),
                               FindRowEnd<Key>{distinct, result_entries_, index_bits_, offsets_.get<int>()}));
  }

  Problem problem_;
  compare::Csr a_;
  bool segmented_;
  int entries_;
  int segments_;
  int index_bits_;
  int key_bits_;
  int result_entries_ = entries_;
  DeviceBuffer offsets_;
  DeviceBuffer indices_;
  DeviceBuffer values_;
};

class CubPeer : public CudaPeer {
 public:
  [[nodiscard]] compare::Identity identity() const override {
    return {"cub",
            std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) + "." +
                std::to_string(CUB_SUBMINOR_VERSION),
            compare::Place::device, ""};
  }
  [[nodiscard]] std::vector<std::string> methods(const Problem& problem) const override {
    if (!problem.has_default_types() || problem.planned) {
      return {};
    }
    if (problem.kernel == Kernel::segmented_merge) {
      return {"radix sort", "segmented sort"};
    }
    if (problem.kernel == Kernel::assemble) {
      return {"radix sort, reduce by key"};
    }
    return {};
  }
  std::unique_ptr<compare::Trial> prepare(const Problem& problem, std::string_view method) override {
    return std::make_unique<CubTrial>(problem, method);
  }
};

}  // namespace
}  // namespace riffle::peers

extern "C" void riffle_add_peers(riffle::compare::Contenders& contenders, int /*threads*/) {
  contenders.push_back(std::make_unique<riffle::peers::CubPeer>());
}
