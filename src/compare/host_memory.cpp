#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "compare/arena.hpp"
#include "compare/memory.hpp"
#include "compare/timing.hpp"

namespace riffle::compare {
namespace {

void poison(const Array& array) {
  for_each_piece(array.size, [&](std::int64_t begin, std::int64_t end) {
    const Array piece = slice(array, begin, end);
    std::memset(piece.data, nan_byte, piece.bytes());
  });
}

class HostMemory : public Memory {
 public:
  explicit HostMemory(int threads) : threads_(threads) {}

  Array operand(const Array& host) override { return host; }
  void forget() override { output_ = {}; }

  Array poisoned(const Array& shape) override {
    output_ = {};
    const Array array = output_.allocate(shape.size, shape.element);
    poison(array);
    return array;
  }

  void read(const Array& array, const Reader& reader) override { reader(array, 0); }

  Array copy(const Array& array, Memory& from, Arena& arena) override {
    return host_copy(array, from, arena);
  }

  Scan scan(const ScanRequest& request) override {
    return scan_by(request, [](std::int64_t count, const auto& scanner) {
      std::atomic<std::uint64_t> checksum = 0;
      std::atomic<std::uint64_t> mismatches = 0;
      for_each_piece(count, [&](std::int64_t begin, std::int64_t end) {
        Scan piece;
        for (std::int64_t i = begin; i < end; ++i) scanner(i, piece.checksum, piece.mismatches);
        checksum += piece.checksum;
        mismatches += piece.mismatches;
      });
      return Scan{checksum, mismatches};
    });
  }

  double measure_bandwidth() override {
    // Together the threads' shares exceed their caches. Each repeats its copy to hide its own start.
    constexpr std::int64_t doubles_per_thread = std::int64_t{1} << 22;
    constexpr int repeats = 4;
    constexpr int attempts = 3;
    Arena arena;
    const Array from = arena.allocate(doubles_per_thread * threads_, Element::real64);
    const Array to = arena.allocate(from.size, Element::real64);
    poison(from);
    poison(to);
    const auto copy_share = [&](std::int64_t begin, std::int64_t end) {
      const std::array shares{slice(from, begin, end), slice(to, begin, end)};
      for (std::size_t i = 0; i < repeats; ++i) {
        std::memcpy(shares.at(1 - i % 2).data, shares.at(i % 2).data, shares[0].bytes());
      }
    };
    double best = 0;
    for (int attempt = 0; attempt < attempts; ++attempt) {
      const double seconds =
          seconds_of([&] { io::for_each_range(from.size, doubles_per_thread, threads_, copy_share); });
      best = std::max(best, 2.0 * repeats * static_cast<double>(from.bytes()) / seconds);
    }
    return best;
  }

 private:
  int threads_;
  Arena output_;
};

}  // namespace

Array host_copy(const Array& array, Memory& from, Arena& arena) {
  const Array copy = arena.allocate(array.size, array.element);
  from.read(array, [&](const Array& part, std::int64_t start) {
    for_each_piece(part.size, [&](std::int64_t begin, std::int64_t end) {
      const Array piece = slice(part, begin, end);
      std::memcpy(slice(copy, start + begin, start + end).data, piece.data, piece.bytes());
    });
  });
  return copy;
}

std::unique_ptr<Memory> make_host_memory(int threads) { return std::make_unique<HostMemory>(threads); }

}  // namespace riffle::compare
