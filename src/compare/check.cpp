#include "compare/check.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>

#include "compare/derive.hpp"
#include "compare/operations.hpp"

namespace riffle::compare {
namespace {

/// Calls work with the array as a span of numbers, two for each complex value.
template <class Work>
void as_numbers(const Array& array, const Work& work) {
  const auto as = [&]<class T>(const T* data) { work(std::span(data, array.bytes() / sizeof(T))); };
  switch (array.element) {
    case Element::int32:
      return as(array.as<std::int32_t>());
    case Element::int64:
      return as(array.as<std::int64_t>());
    case Element::real32:
      return as(array.as<float>());
    default:
      return as(array.as<double>());
  }
}

template <class T>
std::uint64_t bits_of(T number) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::uint64_t>(number);
  } else {
    return std::isnan(number) ? ~std::uint64_t{0} : std::bit_cast<std::uint64_t>(static_cast<double>(number));
  }
}

/// Hashes are summed, so that the order in which pieces are visited does not matter.
std::uint64_t hash(std::uint64_t bits, std::uint64_t position) {
  constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
  std::uint64_t mixed = bits + (position + 1) * odd;
  mixed = (mixed ^ (mixed >> 32)) * odd;
  mixed = (mixed ^ (mixed >> 29)) * odd;
  return mixed ^ (mixed >> 32);
}

template <class T, class U>
bool is_close(T number, U expected) {
  if constexpr (std::is_integral_v<T> && std::is_integral_v<U>) {
    return number == expected;
  } else if constexpr (std::is_same_v<T, U>) {
    // Loose enough for another order of adding a million terms of size 1; a lost term is far outside it.
    constexpr T tolerance = std::is_same_v<T, float> ? T(1e-3) : T(1e-9);
    return std::abs(number - expected) <= tolerance * (1 + std::abs(expected)) ||
           bits_of(number) == bits_of(expected);
  } else {
    return false;
  }
}

/// Calls work(piece, start) on pieces of an array in any memory, in parallel.
template <class Work>
void read_in_parallel(const Array& array, Memory& memory, const Work& work) {
  memory.read(array, [&](const Array& part, std::int64_t start) {
    for_each_piece(part.size, [&](std::int64_t begin, std::int64_t end) {
      work(slice(part, begin, end), start + begin);
    });
  });
}

Array host_copy(Arena& arena, const Array& array, Memory& memory) {
  const Array copy = arena.allocate(array.size, array.element);
  read_in_parallel(array, memory, [&](const Array& piece, std::int64_t start) {
    std::memcpy(slice(copy, start, start).data, piece.data, piece.bytes());
  });
  return copy;
}

std::uint64_t hash_piece(const Array& piece, std::int64_t start) {
  std::uint64_t sum = 0;
  as_numbers(piece, [&](auto numbers) {
    std::uint64_t position =
        static_cast<std::uint64_t>(start) * (piece.element == Element::complex128 ? 2 : 1);
    std::uint64_t local = 0;
    for (const auto number : numbers) {
      local += hash(bits_of(number), position++);
    }
    sum = local;
  });
  return sum;
}

bool are_close(const Array& piece, const Array& expected_piece) {
  bool close = false;
  as_numbers(piece, [&](auto numbers) {
    as_numbers(expected_piece, [&](auto expected) {
      close = std::ranges::equal(numbers, expected, [](auto a, auto b) { return is_close(a, b); });
    });
  });
  return close;
}

struct Scan {
  std::uint64_t checksum = 0;
  bool matches = false;
};

/// Hashes an array and compares it with `expected`, if given, in one reading.
Scan scan(const Array& array, Memory& memory, const Array* expected) {
  std::atomic<std::uint64_t> checksum = 0;
  std::atomic<bool> matches = expected == nullptr || expected->size == array.size;
  read_in_parallel(array, memory, [&](const Array& piece, std::int64_t start) {
    checksum += hash_piece(piece, start);
    if (expected != nullptr && matches && !are_close(piece, slice(*expected, start, start + piece.size))) {
      matches = false;
    }
  });
  return {checksum, matches};
}

/// Whether each group of equal keys has the reference's values in some order, as after an unstable sort.
bool has_same_pairs(const Array& values, Memory& memory, const Result& reference) {
  if (values.size != reference.values.size) {
    return false;
  }
  std::atomic<std::uint64_t> difference = 0;
  read_in_parallel(values, memory, [&](const Array& piece, std::int64_t start) {
    std::uint64_t sum = 0;
    for (std::int64_t i = 0; i < piece.size; ++i) {
      const std::uint64_t key = bits_of(reference.indices.as<int>()[start + i]);
      sum += hash(bits_of(piece.as<double>()[i]), key) -
             hash(bits_of(reference.values.as<double>()[start + i]), key);
    }
    difference += sum;
  });
  return difference == 0;
}

template <class Test>
bool holds_for_all(std::int64_t count, const Test& test) {
  std::atomic<bool> holds = true;
  for_each_index(count, [&](std::int64_t i) {
    if (!test(i)) {
      holds = false;
    }
  });
  return holds;
}

bool have_distinct_colors(std::span<const int> vertices, const int* colors) {
  std::vector<int> seen(vertices.size());
  std::ranges::transform(vertices, seen.begin(), [&](int vertex) { return colors[vertex]; });
  std::ranges::sort(seen);
  return std::ranges::adjacent_find(seen) == seen.end();
}

bool are_valid_labels(const Problem& problem, const int* labels, const std::vector<int>& class_sizes) {
  return holds_for_all(problem.a.rows, [&](std::int64_t row) {
    const auto neighbours = row_of(problem.a, row);
    if (problem.kernel == Kernel::color_columns) return have_distinct_colors(neighbours, labels);
    const auto touches_label = [&](std::int64_t vertex) {
      return std::ranges::any_of(row_of(problem.a, vertex),
                                 [&](int other) { return other != row && labels[other] == labels[row]; });
    };
    if (problem.kernel == Kernel::aggregate) {
      return class_sizes[labels[row]] == 1 || touches_label(row) ||
             std::ranges::any_of(neighbours, touches_label);
    }
    return !touches_label(row) &&
           (problem.kernel == Kernel::color || have_distinct_colors(neighbours, labels));
  });
}

void check_colors(const Problem& problem, const Array& array, Verdict& verdict) {
  const std::span<const int> colors(array.as<int>(), static_cast<std::size_t>(array.size));
  const std::int64_t highest = array.size + (1 << 16);  // above any real color, below most garbage
  if (array.size != problem.a.cols ||
      std::ranges::any_of(colors, [&](int color) { return color < 0 || color > highest; })) {
    verdict.fault = "some vertex has no color";
    return;
  }
  // Libraries number their colors from 0 or from 1, and some leave gaps.
  std::vector<int> class_sizes(colors.empty() ? 0 : static_cast<std::size_t>(std::ranges::max(colors)) + 1);
  for (const int color : colors) {
    ++class_sizes[color];
  }
  verdict.colors = std::ranges::count_if(class_sizes, [](int size) { return size > 0; });
  if (!are_valid_labels(problem, colors.data(), class_sizes)) {
    verdict.fault = "the colors or aggregates are not valid";
  }
}

/// Each half of a symmetric sweep, in any order, divides the error by the dominance. Since |x| < 1 and the
/// diagonal is at least the dominance, that bounds each residual relative to its diagonal.
bool has_small_residual(const Problem& problem, const Array& solution) {
  constexpr double bound = 2 / (dominance * dominance * dominance);
  const Csr& a = problem.a;
  return solution.size == a.rows && holds_for_all(a.rows, [&](std::int64_t row) {
           const double* value = a.values.as<double>() + a.offsets.as<int>()[row];
           double residual = problem.x.as<double>()[row];
           for (const int column : row_of(a, row)) {
             residual -= *value++ * solution.as<double>()[column];
           }
           return std::abs(residual) <= bound * dominance * static_cast<double>(row_of(a, row).size());
         });
}

}  // namespace

void Checker::offer_reference(const Result& result, Memory& memory) {
  if (!reference_ && !labels_vertices(problem_.kernel) && problem_.kernel != Kernel::gauss_seidel) {
    reference_ = {host_copy(arena_, result.offsets, memory), host_copy(arena_, result.indices, memory),
                  host_copy(arena_, result.values, memory)};
  }
}

Verdict Checker::check(const Result& result, Memory& memory) const {
  const Scan offsets = scan(result.offsets, memory, reference_ ? &reference_->offsets : nullptr);
  const Scan indices = scan(result.indices, memory, reference_ ? &reference_->indices : nullptr);
  const Scan values = scan(result.values, memory, reference_ ? &reference_->values : nullptr);

  Verdict verdict;
  verdict.checksum = hash(offsets.checksum, hash(indices.checksum, hash(values.checksum, 0)));
  Arena temporary;
  if (labels_vertices(problem_.kernel)) {
    check_colors(problem_, host_copy(temporary, result.indices, memory), verdict);
  } else if (problem_.kernel == Kernel::gauss_seidel) {
    if (!has_small_residual(problem_, host_copy(temporary, result.values, memory))) {
      verdict.fault = "the residual is too large";
    }
  } else if (!offsets.matches || !indices.matches) {
    verdict.fault = "the pattern differs from the reference";
  } else if (reference_ && !values.matches &&
             !(problem_.kernel == Kernel::segmented_merge &&
               has_same_pairs(result.values, memory, *reference_))) {
    verdict.fault = "the values differ from the reference";
  }
  return verdict;
}

}  // namespace riffle::compare
