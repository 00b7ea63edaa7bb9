#include "compare/check.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "compare/derive.hpp"
#include "compare/operations.hpp"

namespace riffle::compare {
namespace {

bool is_index(Element element) { return element == Element::int32 || element == Element::int64; }

/// Hashes an array and compares it with `expected`, if given. Another size or type is a mismatch.
Scan scan(const Array& array, Memory& memory, const Array* expected) {
  const bool comparable = expected != nullptr && expected->size == array.size &&
                          (array.size == 0 || expected->element == array.element ||
                           (is_index(expected->element) && is_index(array.element)));
  Scan found = array.size == 0 ? Scan{} : memory.scan({array, comparable ? expected : nullptr});
  found.mismatches += expected != nullptr && !comparable ? 1 : 0;
  return found;
}

/// Whether each group of equal keys has the reference's values in some order, as after an unstable sort.
bool has_same_pairs(const Array& values, Memory& memory, const Result& reference) {
  const int* keys = reference.indices.as<int>();
  return values.size == reference.values.size && memory.scan({values, nullptr, keys}).checksum ==
                                                     memory.scan({reference.values, nullptr, keys}).checksum;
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

/// Whether the columns of each row have distinct colors.
bool rows_have_distinct_colors(const Csr& a, const int* colors, std::size_t count) {
  std::atomic<bool> distinct = true;
  for_each_piece(a.rows, [&](std::int64_t begin, std::int64_t end) {
    std::vector<std::int64_t> last_row(count, -1);
    for (std::int64_t row = begin; row < end; ++row) {
      for (const int column : row_of(a, row)) {
        if (std::exchange(last_row[colors[column]], row) == row) distinct = false;
      }
    }
  });
  return distinct;
}

bool are_valid_labels(const Problem& problem, const int* labels, const std::vector<int>& class_sizes) {
  const Kernel kernel = problem.kernel;
  if (kernel == Kernel::color_columns || kernel == Kernel::color_distance2) {
    if (!rows_have_distinct_colors(problem.a, labels, class_sizes.size())) return false;
    if (kernel == Kernel::color_columns) return true;
  }
  return holds_for_all(problem.a.rows, [&](std::int64_t row) {
    const auto touches_label = [&](std::int64_t vertex) {
      return std::ranges::any_of(row_of(problem.a, vertex),
                                 [&](int other) { return other != row && labels[other] == labels[row]; });
    };
    if (kernel != Kernel::aggregate) return !touches_label(row);
    return class_sizes[labels[row]] == 1 || touches_label(row) ||
           std::ranges::any_of(row_of(problem.a, row), touches_label);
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
  if (references_.empty() && !labels_vertices(problem_.kernel) && problem_.kernel != Kernel::gauss_seidel) {
    keep_reference(result, memory, memory);
  }
}

void Checker::keep_reference(const Result& result, Memory& from, Memory& to) {
  references_[&to] = {to.copy(result.offsets, from, arena_), to.copy(result.indices, from, arena_),
                      to.copy(result.values, from, arena_)};
}

const Result* Checker::reference_in(Memory& memory) {
  if (references_.empty()) return nullptr;
  if (!references_.contains(&memory)) {
    const auto& [other, reference] = *references_.begin();
    keep_reference(reference, *other, memory);
  }
  return &references_.at(&memory);
}

Verdict Checker::check(const Result& result, Memory& memory) {
  const Result* reference = reference_in(memory);
  const auto scan_of = [&](Array Result::* part) {
    return scan(result.*part, memory, reference != nullptr ? &(reference->*part) : nullptr);
  };
  const Scan offsets = scan_of(&Result::offsets);
  const Scan indices = scan_of(&Result::indices);
  const Scan values = scan_of(&Result::values);

  Verdict verdict;
  verdict.checksum = hash(offsets.checksum, hash(indices.checksum, hash(values.checksum, 0)));
  Arena temporary;
  if (labels_vertices(problem_.kernel)) {
    check_colors(problem_, host_copy(result.indices, memory, temporary), verdict);
  } else if (problem_.kernel == Kernel::gauss_seidel) {
    if (!has_small_residual(problem_, host_copy(result.values, memory, temporary))) {
      verdict.fault = "the residual is too large";
    }
  } else if (offsets.mismatches + indices.mismatches > 0) {
    verdict.fault = "the pattern differs from the reference";
  } else if (reference != nullptr && values.mismatches > 0 &&
             !(problem_.kernel == Kernel::segmented_merge &&
               has_same_pairs(result.values, memory, *reference))) {
    verdict.fault = "the values differ from the reference";
  }
  return verdict;
}

}  // namespace riffle::compare
