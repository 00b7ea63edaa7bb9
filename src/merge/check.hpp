// Checks the offsets of a merge or sort, and that the runs are sorted, with one read-back.
#pragma once

#include <riffle/detail/kernels/merge.hpp>

#include "primitives/for_each.hpp"
#include "primitives/workspace.hpp"
#include "team/scan.hpp"
#include "team/search.hpp"

namespace riffle::detail {

/// Starts at zero, so the first fault is kept as the greatest distance from the array's end.
struct SegmentReport {
  Count bad_segment_from_end;
  Count bad_run_from_end;
  Count descents_inside_runs;
  Count bad_entry_from_end;
};

/// As in the check of a matrix, the runs are sorted exactly when every descent is the start of a run.
template <class Device, class Order>
struct InspectSegments {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  using Scratch = NoScratch;
  static constexpr int tile_size = 4 * ForEach<Device, int>::tile_size;

  MergeJob<Order> job;
  SegmentReport* report;

  [[nodiscard]] RIFFLE_INLINE bool descends_at(Count entry) const {
    return entry > 0 && job.order.less(job.order.rank(job.keys[entry]), job.order.rank(job.keys[entry - 1]));
  }

  static RIFFLE_INLINE void inspect_offset(const OffsetArray& offsets, Count size, Count last, Count i,
                                           Count* bad) {
    const Count offset = offsets[i];
    if (offset > last || (i == 0 ? offset != 0 : offset < offsets[i - 1]) || (i == size && offset != last)) {
      Team::atomic_max(bad, size + 1 - i);
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Segments& segments = job.segments;
    const Count first = tile * tile_size + team.lane();
    const auto end = [&](Count size) { return smaller(size, (tile + 1) * tile_size); };
    for (Count i = first; i < end(segments.count + 1); i += Team::lanes) {
      inspect_offset(segments.offsets, segments.count, segments.runs, i, &report->bad_segment_from_end);
    }
    if (!segments.has_runs()) return;

    int descents = 0;
    for (Count run = first; run < end(segments.runs + 1); run += Team::lanes) {
      inspect_offset(segments.run_offsets, segments.runs, segments.entries, run, &report->bad_run_from_end);
      const Count begin = segments.run_offsets[run];
      const bool has_entries =
          run < segments.runs && begin < smaller(segments.run_offsets[run + 1], segments.entries);
      descents -= has_entries && descends_at(begin) ? 1 : 0;
    }
    for (Count entry = first; entry < end(segments.entries); entry += Team::lanes)
      descents += descends_at(entry) ? 1 : 0;
    descents = warp_sum(team.warp(), descents);
    if (team.warp().lane() == 0 && descents != 0) team.atomic_add(&report->descents_inside_runs, descents);
  }
};

/// Run only after the counts have disagreed, to name the place.
template <class Device, class Order>
struct FindUnsortedEntry {
  InspectSegments<Device, Order> inspect;

  RIFFLE_INLINE void operator()(Count entry) const {
    if (!inspect.descends_at(entry)) return;
    const Segments& segments = inspect.job.segments;
    const Count run =
        partition_point(Count{0}, segments.runs, [&](Count r) { return segments.run_offsets[r] < entry; });
    if (segments.run_offsets[run] != entry) {
      Access<Device>::atomic_max(&inspect.report->bad_entry_from_end, segments.entries - entry);
    }
  }
};

template <class Device>
[[noreturn]] void refuse_offsets(const Device& device, const char* operation, const char* name,
                                 const OffsetArray& offsets, Count place, Count last, const char* things) {
  const auto read = [&](Count i) -> Count {
    return offsets.wide ? read_back(device, static_cast<const std::int64_t*>(offsets.data) + i)
                        : read_back(device, static_cast<const std::int32_t*>(offsets.data) + i);
  };
  const Count offset = read(place);
  const std::string start = message(operation, ": ", name, "[", place, "] is ", offset);
  if (place == 0 && offset != offsets.base) refuse(start, " but must be the index base, ", offsets.base);
  if (place > 0 && offset < read(place - 1)) refuse(start, " but the offset before it is ", read(place - 1));
  refuse(start, " but the ", last, " ", things, " end at ", last + offsets.base);
}

template <class Device, class Order>
void check_segments(const Device& device, const char* operation, const MergeJob<Order>& job) {
  using Inspect = InspectSegments<Device, Order>;
  const Segments& segments = job.segments;
  const auto report = zeroed<SegmentReport>(device, 1);
  const Inspect inspect{job, report.data()};
  const Count items =
      larger(segments.count, segments.has_runs() ? larger(segments.runs, segments.entries) : 0);
  launch(device, "riffle::merge::check", items / Inspect::tile_size + 1, inspect);
  const SegmentReport found = read_back(device, report.data());
  if (found.bad_segment_from_end > 0) {
    refuse_offsets(device, operation, "segment_offsets", segments.offsets,
                   segments.count + 1 - found.bad_segment_from_end, segments.runs,
                   segments.has_runs() ? "runs" : "keys");
  }
  if (found.bad_run_from_end > 0) {
    refuse_offsets(device, operation, "run_offsets", segments.run_offsets,
                   segments.runs + 1 - found.bad_run_from_end, segments.entries, "keys");
  }
  if (found.descents_inside_runs != 0) {
    for_each(device, "riffle::merge::find_unsorted", segments.entries,
             FindUnsortedEntry<Device, Order>{inspect});
    const Count entry = segments.entries - read_back(device, report.data()).bad_entry_from_end;
    refuse(operation, ": a run is not sorted: keys[", entry, "] belongs before keys[", entry - 1, "]");
  }
}

}  // namespace riffle::detail
