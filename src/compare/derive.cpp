#include "compare/derive.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <numeric>
#include <utility>

#include "io/generators.hpp"

namespace riffle::compare {
namespace {

using Row = std::vector<int>;

Csr new_matrix(Arena& arena, std::int64_t rows, std::int64_t cols, std::int64_t entries, Element values) {
  return {rows, cols, arena.allocate(rows + 1, Element::int32), arena.allocate(entries, Element::int32),
          arena.allocate(entries, values)};
}

void fill_random(const Array& values, std::uint64_t seed) {
  io::fill_uniform({values.as<double>(), values.bytes() / sizeof(double)}, seed);
}

/// The matrix whose rows are what list(row, columns) appends, in any order and with repeats.
template <class List>
Csr from_rows(Arena& arena, std::int64_t rows, std::int64_t cols, const List& list) {
  constexpr std::int64_t rows_per_task = 1024;
  const std::int64_t tasks = (rows + rows_per_task - 1) / rows_per_task;
  std::vector<Row> listed(static_cast<std::size_t>(tasks));
  const Array offsets = arena.allocate(rows + 1, Element::int32);
  int* ends = offsets.as<int>() + 1;
  io::for_each_range(rows, rows_per_task, all_threads, [&](std::int64_t begin, std::int64_t end) {
    Row& kept = listed[static_cast<std::size_t>(begin / rows_per_task)];
    Row columns;
    for (std::int64_t row = begin; row < end; ++row) {
      columns.clear();
      list(static_cast<int>(row), columns);
      if (!std::ranges::is_sorted(columns)) std::ranges::sort(columns);
      const auto last = std::unique(columns.begin(), columns.end());
      kept.insert(kept.end(), columns.begin(), last);
      ends[row] = static_cast<int>(last - columns.begin());
    }
  });

  const std::int64_t entries = std::accumulate(ends, ends + rows, std::int64_t{0});
  if (entries > std::numeric_limits<int>::max()) {
    throw Skipped("an operand would need 64-bit offsets");
  }
  offsets.as<int>()[0] = 0;
  std::partial_sum(ends, ends + rows, ends);
  const Array indices = arena.allocate(entries, Element::int32);
  io::for_each_task(tasks, all_threads, [&](std::int64_t task) {
    std::ranges::copy(listed[static_cast<std::size_t>(task)],
                      indices.as<int>() + offsets.as<int>()[task * rows_per_task]);
  });
  return {rows, cols, offsets, indices,
          random_values(arena, entries, Element::real64, static_cast<std::uint64_t>(entries))};
}

void append(Row& columns, std::span<const int> more) {
  columns.insert(columns.end(), more.begin(), more.end());
}

template <class Term>
std::int64_t sum_over(std::int64_t count, const Term& term) {
  std::atomic<std::int64_t> total = 0;
  for_each_piece(count, [&](std::int64_t begin, std::int64_t end) {
    std::int64_t sum = 0;
    for (std::int64_t i = begin; i < end; ++i) {
      sum += term(i);
    }
    total += sum;
  });
  return total;
}

std::int64_t terms_in_row(const Csr& a, std::int64_t row, const Csr& b) {
  std::int64_t terms = 0;
  for (const int column : row_of(a, row)) {
    terms += std::ssize(row_of(b, column));
  }
  return terms;
}

bool has_symmetric_pattern(const Csr& a) {
  return 0 == sum_over(a.rows, [&](std::int64_t row) {
           return std::ranges::count_if(row_of(a, row), [&](int column) {
             return !std::ranges::binary_search(row_of(a, column), row);
           });
         });
}

/// Copies `from` to `to`, moving its first `count` elements to the end.
void copy_rotated(const Array& from, std::int64_t count, const Array& to) {
  const auto* begin = from.as<std::byte>();
  std::rotate_copy(begin, begin + slice(from, 0, count).bytes(), begin + from.bytes(), to.as<std::byte>());
}

/// Greedy aggregation: a vertex with no aggregated neighbour starts an aggregate with its neighbours,
/// and each remaining vertex joins a neighbour's. Returns the number of aggregates.
int aggregate(const Csr& a, int* aggregate_of) {
  constexpr int none = -1;
  const auto is_taken = [&](int vertex) { return aggregate_of[vertex] != none; };
  std::fill_n(aggregate_of, a.rows, none);
  int count = 0;
  for (int vertex = 0; vertex < a.rows; ++vertex) {
    if (!is_taken(vertex) && std::ranges::none_of(row_of(a, vertex), is_taken)) {
      for (const int neighbour : row_of(a, vertex)) {
        aggregate_of[neighbour] = count;
      }
      aggregate_of[vertex] = count++;
    }
  }
  for (int vertex = 0; vertex < a.rows; ++vertex) {
    if (!is_taken(vertex)) {
      const auto neighbours = row_of(a, vertex);
      aggregate_of[vertex] = aggregate_of[*std::ranges::find_if(neighbours, is_taken)];
    }
  }
  return count;
}

template <class From, class To>
void convert(const Array& from, const Array& to) {
  for_each_index(from.size, [&](std::int64_t i) { to.as<To>()[i] = static_cast<To>(from.as<From>()[i]); });
}

/// A step for which i * step % count visits [0, count) in a scattered order.
std::int64_t scattering_step(std::int64_t count) {
  constexpr double golden_section = 0.618;
  auto step = static_cast<std::int64_t>(golden_section * static_cast<double>(count));
  while (std::gcd(step, count) != 1) {
    ++step;
  }
  return step;
}

}  // namespace

Array random_values(Arena& arena, std::int64_t size, Element element, std::uint64_t seed) {
  const Array values = arena.allocate(size, element);
  fill_random(values, seed);
  return values;
}

Array converted(Arena& arena, const Array& array, Element element) {
  const Array copy = arena.allocate(array.size, element);
  if (element == Element::real32) {
    convert<double, float>(array, copy);
  } else if (element == Element::int64) {
    convert<int, std::int64_t>(array, copy);
  } else {
    convert<std::int64_t, int>(array, copy);
  }
  return copy;
}

Csr transposed(Arena& arena, const Csr& a) {
  const Csr t = new_matrix(arena, a.cols, a.rows, a.entries(), a.values.element);
  int* starts = t.offsets.as<int>();
  const int* columns = a.indices.as<int>();
  std::fill_n(starts, t.offsets.size, 0);
  std::for_each_n(columns, a.entries(), [&](int column) { ++starts[column + 1]; });
  std::partial_sum(starts, starts + t.offsets.size, starts);

  // Each thread reads all of a, and places the entries of its own range of columns.
  const std::int64_t doubles = a.values.element == Element::complex128 ? 2 : 1;
  const int parts = io::available_threads();
  const auto first_column = [&](std::int64_t part) {
    return static_cast<int>(std::lower_bound(starts, starts + a.cols, a.entries() * part / parts) - starts);
  };
  io::for_each_task(parts, all_threads, [&](std::int64_t part) {
    const int low = first_column(part);
    const int high = first_column(part + 1);
    Row places(starts + low, starts + high);
    for (int row = 0; row < a.rows; ++row) {
      for (int entry = a.offsets.as<int>()[row]; entry < a.offsets.as<int>()[row + 1]; ++entry) {
        if (columns[entry] < low || columns[entry] >= high) continue;
        const int place = places[columns[entry] - low]++;
        t.indices.as<int>()[place] = row;
        for (int i = 0; i < doubles; ++i) {
          t.values.as<double>()[place * doubles + i] = a.values.as<double>()[entry * doubles + i];
        }
      }
    }
  });
  return t;
}

Csr rows_rotated(Arena& arena, const Csr& a) {
  if (a.rows == 0) {
    return a;
  }
  const Csr b = new_matrix(arena, a.rows, a.cols, a.entries(), a.values.element);
  const int* offsets = a.offsets.as<int>();
  for_each_index(a.rows, [&](std::int64_t row) { b.offsets.as<int>()[row] = offsets[row + 1] - offsets[1]; });
  b.offsets.as<int>()[a.rows] = offsets[a.rows];
  copy_rotated(a.indices, offsets[1], b.indices);
  copy_rotated(a.values, offsets[1], b.values);
  return b;
}

Csr symmetric_graph(Arena& arena, const Csr& a) {
  Arena temporary;
  const bool symmetric = has_symmetric_pattern(a);
  const Csr t = symmetric ? a : transposed(temporary, a);
  return from_rows(arena, a.rows, a.cols, [&](int row, Row& columns) {
    append(columns, row_of(a, row));
    if (!symmetric) {
      append(columns, row_of(t, row));
    }
    std::erase(columns, row);
  });
}

Csr lower_triangle(Arena& arena, const Csr& graph) {
  return from_rows(arena, graph.rows, graph.cols, [&](int row, Row& columns) {
    const auto all = row_of(graph, row);
    columns.assign(all.begin(), std::ranges::lower_bound(all, row));
  });
}

Csr dominant_system(Arena& arena, const Csr& graph) {
  const Csr a = from_rows(arena, graph.rows, graph.cols, [&](int row, Row& columns) {
    append(columns, row_of(graph, row));
    columns.push_back(row);
  });
  for_each_index(a.rows, [&](std::int64_t row) {
    const auto columns = row_of(a, row);
    const int* diagonal = &*std::ranges::lower_bound(columns, row);
    a.values.as<double>()[diagonal - a.indices.as<int>()] = dominance * static_cast<double>(columns.size());
  });
  return a;
}

Csr row_pairs(Arena& arena, std::int64_t rows) {
  const std::int64_t step = scattering_step(rows);
  return from_rows(arena, rows, rows, [&](int row, Row& columns) {
    columns.push_back(static_cast<int>((row % 2 == 0 ? row + 1 : row * step) % rows));
  });
}

Csr product_pattern(Arena& arena, const Csr& a, const Csr& b) {
  return from_rows(arena, a.rows, b.cols, [&](int row, Row& columns) {
    thread_local std::vector<char> is_listed;  // all 0 between rows
    is_listed.resize(static_cast<std::size_t>(b.cols));
    for (const int inner : row_of(a, row)) {
      for (const int column : row_of(b, inner)) {
        if (std::exchange(is_listed[column], 1) == 0) columns.push_back(column);
      }
    }
    for (const int column : columns) is_listed[column] = 0;
  });
}

Csr prolongator(Arena& arena, const Csr& a) {
  Arena temporary;
  int* aggregate_of = temporary.allocate(a.rows, Element::int32).as<int>();
  const int aggregates = aggregate(a, aggregate_of);
  return from_rows(arena, a.rows, aggregates, [&](int row, Row& columns) {
    columns.push_back(aggregate_of[row]);
    for (const int neighbour : row_of(a, row)) {
      columns.push_back(aggregate_of[neighbour]);
    }
  });
}

Csr first_rows(Arena& arena, const Csr& a, std::int64_t rows) {
  return from_rows(arena, rows, a.cols, [&](int row, Row& columns) { append(columns, row_of(a, row)); });
}

Array batches(Arena& arena, const Csr& a, const Csr& b, std::int64_t batch_terms, std::int64_t most_terms) {
  Row starts{0};
  std::int64_t total = 0;
  std::int64_t in_batch = 0;
  int row = 0;
  for (; row < a.rows && total < most_terms; ++row) {
    const std::int64_t terms = terms_in_row(a, row, b);
    if (in_batch > 0 && in_batch + terms > batch_terms) {
      starts.push_back(row);
      in_batch = 0;
    }
    in_batch += terms;
    total += terms;
  }
  starts.push_back(row);
  const Array array = arena.allocate(std::ssize(starts), Element::int32);
  std::ranges::copy(starts, array.as<int>());
  return array;
}

Csr in_blocks(Arena& arena, const Csr& a) {
  constexpr std::int64_t side = 3;
  constexpr std::int64_t area = side * side;
  if (a.rows % side != 0 || a.cols % side != 0) throw Skipped("not made of 3 by 3 blocks");
  Csr blocks = from_rows(arena, a.rows / side, a.cols / side, [&](int block_row, Row& columns) {
    for (int i = 0; i < side; ++i) {
      for (const int column : row_of(a, block_row * side + i)) {
        columns.push_back(static_cast<int>(column / side));
      }
    }
  });
  if (blocks.entries() * area != a.entries()) throw Skipped("not made of 3 by 3 blocks");

  blocks.values = arena.allocate(a.entries(), Element::real64);
  for_each_index(a.rows, [&](std::int64_t row) {
    const double* from = a.values.as<double>() + a.offsets.as<int>()[row];
    double* to = blocks.values.as<double>() + blocks.offsets.as<int>()[row / side] * area + row % side * side;
    for (std::int64_t i = 0; i < std::ssize(row_of(a, row)); ++i) to[i / side * area + i % side] = from[i];
  });
  return blocks;
}

Array densified(Arena& arena, const Csr& a) {
  const Array dense = arena.allocate(a.rows * a.cols, Element::real64);
  for_each_index(a.rows, [&](std::int64_t row) {
    double* to = dense.as<double>() + row * a.cols;
    const double* value = a.values.as<double>() + a.offsets.as<int>()[row];
    std::fill_n(to, a.cols, 0.0);
    for (const int column : row_of(a, row)) to[column] = *value++;
  });
  return dense;
}

Array entry_rows(Arena& arena, const Csr& a) {
  const Array rows = arena.allocate(a.entries(), Element::int32);
  const int* offsets = a.offsets.as<int>();
  for_each_index(a.rows, [&](std::int64_t row) {
    std::fill(rows.as<int>() + offsets[row], rows.as<int>() + offsets[row + 1], static_cast<int>(row));
  });
  return rows;
}

Problem shuffled_triplets(Arena& arena, const Csr& a) {
  constexpr std::int64_t block_spacing = 64;
  constexpr std::int64_t block_length = 96;  // so each block repeats half of the next
  const std::int64_t blocks = (a.entries() + block_spacing - 1) / block_spacing;
  const std::int64_t count = blocks * block_length;
  const std::int64_t step = scattering_step(blocks);

  Arena temporary;
  const Array rows = entry_rows(temporary, a);
  Problem triplets;
  triplets.a = {a.rows,
                a.cols,
                {},
                arena.allocate(count, Element::int32),
                random_values(arena, count, Element::real64, 1)};
  triplets.entry_rows = arena.allocate(count, Element::int32);
  for_each_index(blocks, [&](std::int64_t block) {
    const std::int64_t first = block * step % blocks * block_spacing;
    for (std::int64_t i = 0; i < block_length; ++i) {
      const std::int64_t entry = (first + i) % a.entries();
      triplets.entry_rows.as<int>()[block * block_length + i] = rows.as<int>()[entry];
      triplets.a.indices.as<int>()[block * block_length + i] = a.indices.as<int>()[entry];
    }
  });
  return triplets;
}

std::int64_t product_terms(const Csr& a, const Csr& b) {
  return sum_over(a.rows, [&](std::int64_t row) { return terms_in_row(a, row, b); });
}

std::int64_t gram_terms(const Csr& a) {
  std::vector<int> column_lengths(static_cast<std::size_t>(a.cols));
  int* lengths = column_lengths.data();
  std::for_each_n(a.indices.as<int>(), a.entries(), [&](int column) { ++lengths[column]; });
  return sum_over(a.cols,
                  [&](std::int64_t column) { return std::int64_t{lengths[column]} * lengths[column]; });
}

std::int64_t pairs_in_rows(const Csr& a) {
  return sum_over(a.rows,
                  [&](std::int64_t row) { return std::ssize(row_of(a, row)) * std::ssize(row_of(a, row)); });
}

std::int64_t galerkin_terms(const Csr& a, const Csr& p) {
  return sum_over(a.rows, [&](std::int64_t row) {
    const std::int64_t inner = terms_in_row(a, row, p);
    return inner + std::ssize(row_of(p, row)) * std::min(inner, p.cols);
  });
}

}  // namespace riffle::compare
