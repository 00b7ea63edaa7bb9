// group_by_key for scattered keys on one-lane teams: partition the entries into buckets of keys that fit
// the cache, then let one thread finish each bucket.
#pragma once

#include <vector>

#include "primitives/workspace.hpp"
#include "transpose/counting_sort.hpp"

namespace riffle::detail {

template <class Device, class Payload, class Offset, class Index>
class BucketSort {
  using Tuning = typename Device::Tuning::Transpose;
  using Entry = Record<Payload, Index>;
  using Counting = CountingSort<Payload, Offset, Index>;
  static constexpr Count most_buckets = Tuning::most_buckets;

 public:
  /// Takes all the workspace.
  BucketSort(const Device& device, const KeyedEntries<Payload, Offset, Index>& in,
             const CsrArrays<Payload, Offset, Index>& out, const Chunks& chunks)
      : source_{in},
        out_(out),
        chunks_(chunks),
        shift_(bucket_shift(in.size, in.groups, chunks.count)),
        buckets_(((in.groups - 1) >> shift_) + 1),
        bucket_offsets_(buckets_ + 1),
        windows_(smaller(chunks.count, in.size >> shift_)),
        places_(device, chunks.count * buckets_),
        records_(device, in.size + prefetch_distance),
        counters_(device, assign_windows(0, Count{1} << shift_, std::ssize(windows_))),
        links_(device, Counting::links_for(Count{1} << shift_, chunks.count)) {}

  void run(const Device& device) {
    count_buckets(device);
    lay_out_buckets();
    fill_buckets(device);
    run_jobs(device, "riffle::finish_buckets", buckets_, [this](const auto& team, Count bucket) {
      if (sharers_of(bucket) == 1) finish_bucket(team, bucket);
    });
    for (Count bucket = 0; bucket < buckets_; ++bucket) {
      if (sharers_of(bucket) > 1) share_bucket(device, bucket);
    }
  }

 private:
  static constexpr int prefetch_distance = 128 / sizeof(Entry);

  static int bucket_shift(Count size, Count groups, Count chunks) {
    const Count wanted = smaller(larger(size / Tuning::bucket_entries, 8 * chunks), most_buckets);
    return highest_bit(static_cast<std::uint64_t>((groups - 1) / wanted)) + 1;
  }
  [[nodiscard]] Count first_key(Count bucket) const { return smaller(bucket << shift_, source_.in.groups); }
  [[nodiscard]] Count size_of(Count bucket) const {
    return bucket_offsets_[bucket + 1] - bucket_offsets_[bucket];
  }

  /// A bucket that would hold up the other threads is shared among them, if it can keep most of them busy.
  [[nodiscard]] Count sharers_of(Count bucket) const {
    const Count size = size_of(bucket);
    if (2 * chunks_.count * size <= 3 * chunks_.size) return 1;
    const Count sharers = std::min({std::ssize(windows_), size >> shift_, size / Tuning::least_chunk});
    return 2 * sharers >= chunks_.count ? larger<Count>(sharers, 1) : 1;
  }

  Count assign_windows(Count first, Count end, Count count) {
    std::fill_n(windows_.begin(), count, KeyWindow{first, end, 0});
    return assign_counters(std::span(windows_).first(count));
  }

  void count_buckets(const Device& device) {
    run_jobs(device, "riffle::count_buckets", chunks_.count, [this](const auto& /*team*/, Count chunk) {
      // Neighbours often share a bucket, and would wait for each other on a single counter.
      constexpr int copies = 4;
      Offset counts[copies][most_buckets + 16];
      for (auto& copy : counts) std::fill_n(copy, buckets_, 0);
      const auto source = source_;
      const int shift = shift_;
      const Count end = chunks_.end(chunk);
      Count entry = chunks_.begin(chunk);
      for (; entry + copies <= end; entry += copies) {
        for (int copy = 0; copy < copies; ++copy) ++counts[copy][source.key(entry + copy) >> shift];
      }
      for (; entry < end; ++entry) ++counts[0][source.key(entry) >> shift];
      for (int copy = 1; copy < copies; ++copy) {
        for (Count bucket = 0; bucket < buckets_; ++bucket) counts[0][bucket] += counts[copy][bucket];
      }
      std::copy_n(counts[0], buckets_, places_.data() + chunk * buckets_);
    });
  }

  /// Turns each chunk's counts into its places within the buckets.
  void lay_out_buckets() {
    Offset* sizes = bucket_offsets_.data() + 1;
    for (Count chunk = 0; chunk < chunks_.count; ++chunk) {
      Offset* places = places_.data() + chunk * buckets_;
      for (Count bucket = 0; bucket < buckets_; ++bucket)
        sizes[bucket] += std::exchange(places[bucket], sizes[bucket]);
    }
    for (Count bucket = 1; bucket < buckets_; ++bucket) sizes[bucket] += sizes[bucket - 1];
  }

  void fill_buckets(const Device& device) {
    run_jobs(device, "riffle::fill_buckets", chunks_.count, [this](const auto& team, Count chunk) {
      Entry* next[most_buckets];
      for (Count bucket = 0; bucket < buckets_; ++bucket) {
        next[bucket] = records_.data() + bucket_offsets_[bucket] + places_.data()[chunk * buckets_ + bucket];
      }
      source_.for_each(chunks_.begin(chunk), chunks_.end(chunk), [&, shift = shift_](const Entry& record) {
        Entry* place = next[record.key >> shift]++;
        team.prefetch(place + prefetch_distance);  // The hardware follows only a few streams.
        *place = record;
      });
    });
  }

  /// A counting sort whose counters are the result's own offsets.
  template <class Team>
  void finish_bucket(const Team& team, Count bucket) const {
    const auto out = out_;
    const int base = source_.in.base;
    const Entry* records = records_.data();
    const Count begin = bucket_offsets_[bucket];
    const Count end = bucket_offsets_[bucket + 1];
    const std::span own_offsets(out.offsets + 1 + first_key(bucket), out.offsets + 1 + first_key(bucket + 1));
    Offset* next = out.offsets + 1;
    std::ranges::fill(own_offsets, 0);
    for (Count entry = begin; entry < end; ++entry) {
      ++next[records[entry].key];
      if (entry % 8 != 0) continue;
      team.prefetch(out.columns + entry);
      if (out.values != nullptr) team.prefetch(out.values + entry);
    }
    auto place = static_cast<Offset>(begin + base);
    for (Offset& offset : own_offsets) place += std::exchange(offset, place);
    for (Count entry = begin; entry < end; ++entry) {
      const Entry record = records[entry];
      store_record(out, Count{next[record.key]++} - base, record);
    }
  }

  void share_bucket(const Device& device, Count bucket) {
    const Chunks chunks{bucket_offsets_[bucket], size_of(bucket), sharers_of(bucket)};
    assign_windows(first_key(bucket), first_key(bucket + 1), chunks.count);
    const Counting sort{
        chunks, first_key(bucket), first_key(bucket + 1), windows_.data(), counters_.data(), links_.data(),
        out_,   source_.in.base};
    sort.run(device, RecordSource<Payload, Index>{records_.data()});
  }

  InputSource<Payload, Offset, Index> source_;
  CsrArrays<Payload, Offset, Index> out_;
  Chunks chunks_;
  int shift_;
  Count buckets_;
  std::vector<Offset> bucket_offsets_;
  std::vector<KeyWindow> windows_;
  Buffer<Offset> places_;
  Buffer<Entry> records_;
  Buffer<Offset> counters_;
  Buffer<ChainLink> links_;
};

}  // namespace riffle::detail
