// The memory of Kokkos's default execution space, for a build in which that is a GPU's.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <map>

#include "compare/arena.hpp"
#include "compare/memory.hpp"
#include "compare/timing.hpp"

namespace riffle::compare {

class DeviceMemory : public Memory {
 public:
  Array operand(const Array& host) override {
    if (host.data == nullptr) return host;
    auto found = operands_.find(host.data);
    if (found == operands_.end()) {
      const Bytes copy = allocate<Bytes>(host.bytes());
      Kokkos::deep_copy(copy, HostBytes(host.as<char>(), host.bytes()));
      found = operands_.emplace(host.data, copy).first;
    }
    return {found->second.data(), host.size, host.element};
  }

  void forget() override {
    operands_.clear();
    output_ = {};
  }

  Array poisoned(const Array& shape) override {
    if (shape.size == 0) return shape;
    if (output_.size() < shape.bytes()) {
      output_ = {};
      output_ = allocate<Bytes>(shape.bytes());
    }
    Kokkos::deep_copy(Bytes(output_.data(), shape.bytes()), static_cast<char>(nan_byte));
    return {output_.data(), shape.size, shape.element};
  }

  void read(const Array& array, const Reader& reader) override {
    constexpr std::size_t staging_bytes = std::size_t{1} << 27;
    if (staging_.size() == 0) staging_ = allocate<Pinned>(staging_bytes);
    const auto step = static_cast<std::int64_t>(staging_bytes / size_of(array.element));
    for (std::int64_t start = 0; start < array.size; start += step) {
      const Array piece = slice(array, start, std::min(start + step, array.size));
      Kokkos::deep_copy(Pinned(staging_.data(), piece.bytes()), Bytes(piece.as<char>(), piece.bytes()));
      reader({staging_.data(), piece.size, piece.element}, start);
    }
  }

  Array copy(const Array& array, Memory& from, Arena& arena) override {
    const auto block = std::make_shared<Bytes>(allocate<Bytes>(array.bytes()));
    if (&from == this) {
      Kokkos::deep_copy(*block, Bytes(array.as<char>(), array.bytes()));
    } else {
      Kokkos::deep_copy(*block, HostBytes(array.as<char>(), array.bytes()));
    }
    return arena.adopt(array, {block, block->data()});
  }

  Scan scan(const ScanRequest& request) override {
    return scan_by(request, [](std::int64_t count, const auto& scanner) {
      Scan sum;
      Kokkos::parallel_reduce("riffle::compare::scan",
                              Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>>(0, count), scanner,
                              sum.checksum, sum.mismatches);
      return sum;
    });
  }

  double measure_bandwidth() override {
    constexpr std::size_t bytes = std::size_t{1} << 29;
    constexpr int repeats = 10;
    const Kokkos::DefaultExecutionSpace exec;
    const Bytes from = allocate<Bytes>(bytes);
    const Bytes to = allocate<Bytes>(bytes);
    const auto copy = [&] {
      for (int i = 0; i < repeats; ++i) Kokkos::deep_copy(exec, to, from);
      exec.fence();
    };
    copy();
    return 2.0 * repeats * bytes / seconds_of(copy);
  }

 private:
  using Bytes = Kokkos::View<char*>;
  using HostBytes = Kokkos::View<char*, Kokkos::HostSpace>;
  using Pinned = Kokkos::View<char*, Kokkos::SharedHostPinnedSpace>;

  template <class View>
  static View allocate(std::size_t bytes) {
    return View(Kokkos::view_alloc(Kokkos::WithoutInitializing, "riffle::compare"), bytes);
  }

  std::map<const void*, Bytes> operands_;
  Bytes output_;
  Pinned staging_;
};

}  // namespace riffle::compare
