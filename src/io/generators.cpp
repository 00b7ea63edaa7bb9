#include "io/generators.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <numeric>
#include <stdexcept>

#include "io/parallel.hpp"
#include "io/triplets.hpp"

namespace riffle::io {
namespace {

using Index = std::int64_t;

constexpr Index items_per_task = Index{1} << 16;

/// The SplitMix64 sequence that starts from a mixed seed, by position.
class Random {
 public:
  explicit constexpr Random(std::uint64_t seed) : start_(mix(seed)) {}

  constexpr std::uint64_t bits(std::uint64_t position) const {
    return mix(start_ + position * 0x9e3779b97f4a7c15);
  }
  /// A number in [0, bound), for a bound of up to 2^32.
  Index below(Index bound, Index position) const {
    return static_cast<Index>((bits(position) >> 32) * static_cast<std::uint64_t>(bound) >> 32);
  }

 private:
  static constexpr std::uint64_t mix(std::uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
  }

  std::uint64_t start_;
};

constexpr Random pattern_random(1);
constexpr std::uint64_t value_seed = 2;

/// The square pattern in which visit_row(row, emit) emits each row's columns in ascending order.
template <class VisitRow>
HostMatrix pattern_from_rows(Index rows, int threads, VisitRow visit_row) {
  HostMatrix matrix;
  matrix.rows = matrix.cols = rows;
  auto& offsets = matrix.row_offsets;
  offsets.resize(rows + 1);
  for_each_range(rows, items_per_task / 8, threads, [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) {
      Index length = 0;
      visit_row(row, [&](Index) { ++length; });
      offsets[row + 1] = length;
    }
  });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  matrix.columns.resize(offsets.back());
  for_each_range(rows, items_per_task / 8, threads, [&](Index begin, Index end) {
    std::int32_t* next = matrix.columns.data() + offsets[begin];
    for (Index row = begin; row < end; ++row) {
      visit_row(row, [&](Index column) { *next++ = static_cast<std::int32_t>(column); });
    }
  });
  return matrix;
}

struct Edge {
  Index from;
  Index to;
};

enum class Edges : std::uint8_t { one_way, both_ways };

/// The pattern of edge_at(0), ..., edge_at(count - 1).
template <Edges Direction, class EdgeAt>
HostMatrix pattern_from_edges(Index rows, Index cols, Index count, int threads, EdgeAt edge_at) {
  TripletList<0> list(rows, cols);
  for_each_range(count, items_per_task, threads, [&](Index begin, Index end) {
    Buffer<Triplet<0>> triplets((end - begin) * (Direction == Edges::both_ways ? 2 : 1));
    auto* next = triplets.data();
    for (Index position = begin; position < end; ++position) {
      const Edge edge = edge_at(position);
      const auto from = static_cast<std::int32_t>(edge.from);
      const auto to = static_cast<std::int32_t>(edge.to);
      *next++ = {from, to};
      if constexpr (Direction == Edges::both_ways) *next++ = {to, from};
    }
    list.set_batch(begin / items_per_task, triplets);
  });
  return list.to_csr(threads);
}

/// A cube of nodes, each joined to the neighbours that differ in at most `Axes` coordinates.
template <int Axes, int Unknowns>
HostMatrix stencil(Index side, int threads) {
  return pattern_from_rows(side * side * side * Unknowns, threads, [side](Index row, auto emit) {
    const Index node = row / Unknowns;
    const Index x = node % side;
    const Index y = node / side % side;
    const Index z = node / side / side;
    for (int dz = z > 0 ? -1 : 0; dz <= (z + 1 < side ? 1 : 0); ++dz) {
      for (int dy = y > 0 ? -1 : 0; dy <= (y + 1 < side ? 1 : 0); ++dy) {
        for (int dx = x > 0 ? -1 : 0; dx <= (x + 1 < side ? 1 : 0); ++dx) {
          if (std::abs(dx) + std::abs(dy) + std::abs(dz) > Axes) continue;
          const Index neighbour = node + dx + side * (dy + side * dz);
          for (int unknown = 0; unknown < Unknowns; ++unknown) emit(neighbour * Unknowns + unknown);
        }
      }
    }
  });
}

/// A square grid that keeps 65% of its edges.
HostMatrix road(Index side, int threads) {
  const Index nodes = side * side;
  const auto keeps_right = [](Index node) { return pattern_random.below(100, 2 * node) < 65; };
  const auto keeps_down = [](Index node) { return pattern_random.below(100, 2 * node + 1) < 65; };
  return pattern_from_rows(nodes, threads, [=](Index node, auto emit) {
    const Index x = node % side;
    if (node >= side && keeps_down(node - side)) emit(node - side);
    if (x > 0 && keeps_right(node - 1)) emit(node - 1);
    if (x + 1 < side && keeps_right(node)) emit(node + 1);
    if (node + side < nodes && keeps_down(node)) emit(node + side);
  });
}

HostMatrix arrow(Index rows, int threads) {
  return pattern_from_rows(rows, threads, [rows](Index row, auto emit) {
    if (row == 0) {
      for (Index column = 0; column < rows; ++column) emit(column);
    } else {
      emit(0);
      emit(row);
    }
  });
}

HostMatrix tridiagonal(Index rows, int threads) {
  return pattern_from_rows(rows, threads, [rows](Index row, auto emit) {
    if (row > 0) emit(row - 1);
    emit(row);
    if (row + 1 < rows) emit(row + 1);
  });
}

/// Symmetric, with 8 random columns a row on average.
HostMatrix uniform(Index rows, int threads) {
  return pattern_from_edges<Edges::both_ways>(rows, rows, 4 * rows, threads, [rows](Index edge) {
    return Edge{edge / 4, pattern_random.below(rows, edge)};
  });
}

/// A diagonal, two short wires from each node, and a few hubs wired to nodes anywhere.
HostMatrix circuit(Index rows, int threads) {
  constexpr Index reach = 200;
  constexpr Index hubs = 16;
  const Index hub_length = std::min<Index>(3000, rows / hubs);
  const Index local_edges = 3 * rows;
  const Index edges = local_edges + hubs * hub_length;
  return pattern_from_edges<Edges::both_ways>(rows, rows, edges, threads, [=](Index edge) {
    if (edge >= local_edges) {
      const Index hub = pattern_random.below(rows, edges + edge % hubs);
      return Edge{hub, pattern_random.below(rows, edge)};
    }
    const Index node = edge / 3;
    const Index step = edge % 3 == 0 ? 0 : pattern_random.below(2 * reach, edge) - reach;
    return Edge{node, std::clamp<Index>(node + step, 0, rows - 1)};
  });
}

/// A fixed permutation of [0, 2^bits): each step can be undone.
Index shuffle(Index vertex, Index bits) {
  const std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
  auto x = static_cast<std::uint64_t>(vertex);
  for (int round = 1; round <= 4; ++round) {
    x = (x * (pattern_random.bits(round) | 1) + pattern_random.bits(round + 4)) & mask;
    x ^= x >> (bits + 1) / 2;
  }
  return static_cast<Index>(x);
}

/// R-MAT (0.57, 0.19, 0.19) with 8 edges a vertex, shuffled and made symmetric.
HostMatrix rmat(Index scale, int threads) {
  const Index rows = Index{1} << scale;
  return pattern_from_edges<Edges::both_ways>(rows, rows, 8 * rows, threads, [scale](Index edge) {
    constexpr auto percent = [](std::uint64_t share) { return (share << 16) / 100; };
    Index row = 0;
    Index column = 0;
    std::uint64_t draws = 0;  // Four of 16 bits each.
    for (int level = 0; level < scale; ++level, draws >>= 16) {
      if (level % 4 == 0) draws = pattern_random.bits(8 * edge + level / 4);
      const std::uint64_t draw = draws & 0xffff;
      const int quadrant = static_cast<int>(draw >= percent(57)) + static_cast<int>(draw >= percent(76)) +
                           static_cast<int>(draw >= percent(95));
      row = 2 * row + (quadrant >> 1);
      column = 2 * column + (quadrant & 1);
    }
    return Edge{shuffle(row, scale), shuffle(column, scale)};
  });
}

/// floor(2^x) for x with 16 fraction bits, by a cubic in integers: libm differs between machines.
Index power_of_two(Index x) {
  const Index fraction = x & 0xffff;
  Index mantissa = 0;
  for (const Index coefficient : {5183, 14742, 45611, 65536}) {
    mantissa = (mantissa * fraction >> 16) + coefficient;
  }
  return mantissa << (x >> 16) >> 16;
}

/// Documents of 24 words, drawn with Zipf frequencies from 2^17.
HostMatrix text(Index rows, int threads) {
  constexpr Index log2_words = 17;
  constexpr Index length = 24;
  return pattern_from_edges<Edges::one_way>(
      rows, Index{1} << log2_words, length * rows, threads, [](Index word) {
        return Edge{word / length, power_of_two(pattern_random.below(log2_words << 16, word)) - 1};
      });
}

/// Eight long rows whose columns interleave: one huge segment to merge.
HostMatrix wide(Index length, int threads) {
  constexpr Index rows = 8;
  return pattern_from_edges<Edges::one_way>(rows, rows * length, rows * length, threads, [=](Index edge) {
    return Edge{edge / length, edge % length * rows + pattern_random.below(rows, edge)};
  });
}

/// Symmetric, with an entry for every 16 rows.
HostMatrix hypersparse(Index rows, int threads) {
  return pattern_from_edges<Edges::both_ways>(rows, rows, rows / 32, threads, [rows](Index edge) {
    return Edge{pattern_random.below(rows, 2 * edge), pattern_random.below(rows, 2 * edge + 1)};
  });
}

/// Half of the places within 40 of the diagonal.
HostMatrix banded(Index rows, int threads) {
  constexpr Index reach = 40;
  return pattern_from_rows(rows, threads, [rows](Index row, auto emit) {
    for (Index column = std::max<Index>(row - reach, 0); column < std::min(rows, row + reach + 1); ++column) {
      if (pattern_random.below(2, std::min(row, column) * (reach + 1) + std::abs(row - column)) == 0)
        emit(column);
    }
  });
}

/// Dense blocks of 4, 12, 20 and 28 rows in turn, along the diagonal.
HostMatrix blocks(Index rows, int threads) {
  return pattern_from_rows(rows, threads, [rows](Index row, auto emit) {
    Index first = row / 64 * 64;
    Index size = 4;
    for (; first + size <= row; size += 8) first += size;
    for (Index column = first; column < std::min(rows, first + size); ++column) emit(column);
  });
}

/// Four draws a row from 64 columns.
HostMatrix tall(Index rows, int threads) {
  constexpr Index cols = 64;
  return pattern_from_edges<Edges::one_way>(rows, cols, 4 * rows, threads, [](Index edge) {
    return Edge{edge / 4, pattern_random.below(cols, edge)};
  });
}

constexpr Index density_side = 4096;

/// A square small enough to store densely, with `length` random entries a row on average.
HostMatrix density(Index length, int threads) {
  return pattern_from_rows(density_side, threads, [length](Index row, auto emit) {
    for (Index column = 0; column < density_side; ++column) {
      if (pattern_random.below(density_side, row * density_side + column) < length) emit(column);
    }
  });
}

struct Generator {
  std::string_view name;
  HostMatrix (*pattern)(Index size, int threads);
  Index default_size;
  Index max_size;                  ///< The largest whose rows fit max_dimension.
  double (*entries)(double size);  ///< Roughly, to refuse at once what memory cannot hold.
  bool in_suite;
};

constexpr double rmat_entries(double scale) {
  return static_cast<double>(Index{16} << static_cast<int>(scale));
}

template <int PerRow, int Dimensions = 1>
constexpr double entries(double size) {
  double count = PerRow;
  for (int dimension = 0; dimension < Dimensions; ++dimension) count *= size;
  return count;
}

constexpr std::array<Generator, 18> generators{{
    {"stencil7", stencil<1, 1>, 160, 1290, entries<7, 3>, true},
    {"stencil27", stencil<3, 1>, 100, 1290, entries<27, 3>, true},
    {"elasticity", stencil<3, 3>, 48, 894, entries<243, 3>, true},
    {"road", road, 3000, 46340, entries<3, 2>, true},
    {"uniform", uniform, 1 << 21, max_dimension, entries<8>, true},
    {"circuit", circuit, 1 << 21, max_dimension, entries<6>, true},
    {"rmat16", rmat, 16, 30, rmat_entries, true},
    {"rmat21", rmat, 21, 30, rmat_entries, true},
    {"text", text, 1 << 20, max_dimension, entries<24>, true},
    {"rmat", rmat, 16, 30, rmat_entries, false},
    {"arrow", arrow, 1000000, max_dimension, entries<3>, false},
    {"tridiagonal", tridiagonal, 1000000, max_dimension, entries<3>, false},
    {"wide", wide, 3000000, max_dimension / 8, entries<8>, false},
    {"tall", tall, 1000000, max_dimension, entries<4>, false},
    {"hypersparse", hypersparse, 16000000, max_dimension, entries<1>, false},
    {"banded", banded, 100000, max_dimension, entries<41>, false},
    {"blocks", blocks, 200000, max_dimension, entries<21>, false},
    {"density", density, 256, density_side, entries<density_side>, false},
}};

const Generator* find_generator(std::string_view spec) {
  const auto* found = std::ranges::find(generators, spec.substr(0, spec.find(':')), &Generator::name);
  return found == generators.end() ? nullptr : found;
}

Index parse_size(std::string_view spec, const Generator& generator) {
  if (spec == generator.name) return generator.default_size;
  const char* end = spec.data() + spec.size();
  Index size = 0;
  const auto parsed = std::from_chars(spec.data() + generator.name.size() + 1, end, size);
  if (parsed.ptr != end || size < 1 || size > generator.max_size) {
    throw std::invalid_argument(std::string(spec) + ": the size must be a whole number from 1 to " +
                                std::to_string(generator.max_size));
  }
  return size;
}

}  // namespace

bool is_generator(std::string_view spec) { return find_generator(spec) != nullptr; }

HostMatrix generate(std::string_view spec, int threads) {
  const Generator* generator = find_generator(spec);
  if (generator == nullptr) throw std::invalid_argument(std::string(spec) + ": no such generator");
  const Index size = parse_size(spec, *generator);
  constexpr double peak_bytes_per_entry = 16;
  require_memory(generator->entries(static_cast<double>(size)) * peak_bytes_per_entry,
                 std::string(spec) + ": the matrix");

  HostMatrix matrix = generator->pattern(size, threads);
  matrix.values.resize(matrix.columns.size());
  fill_uniform(matrix.values, value_seed, threads);
  return matrix;
}

std::vector<std::string> generator_names() {
  std::vector<std::string> names;
  names.reserve(generators.size());
  for (const auto& generator : generators) names.emplace_back(generator.name);
  return names;
}

std::vector<std::string> suite_names() {
  auto names = generator_names();
  std::erase_if(names, [](const auto& name) { return !find_generator(name)->in_suite; });
  return names;
}

void fill_uniform(std::span<double> values, std::uint64_t seed, int threads) {
  const Random random(seed);
  for_each_range(std::ssize(values), 4 * items_per_task, threads, [&](Index begin, Index end) {
    for (Index position = begin; position < end; ++position) {
      // An odd multiple of 2^-53: exact, and never -1, 0 or 1.
      const auto odd = static_cast<Index>(random.bits(position)) >> 10 | 1;
      values[position] = static_cast<double>(odd) * 0x1p-53;
    }
  });
}

}  // namespace riffle::io
