#include "compare/operations.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <stdexcept>

namespace riffle::compare {
namespace {

using enum Kernel;
constexpr std::int64_t all_rows = std::numeric_limits<std::int32_t>::max();

constexpr auto standard = std::to_array<Operation>({
    {.name = "segmented_merge", .kernel = segmented_merge, .rows_per_segment = 8},
    {.name = "spgemm", .kernel = spgemm},
    {.name = "spgemm_numeric", .kernel = spgemm, .planned = true},
    {.name = "transpose", .kernel = transpose},
    {.name = "add", .kernel = add},
    {.name = "assemble", .kernel = assemble},
    {.name = "spmv", .kernel = spmv},
    {.name = "spmv_planned", .kernel = spmv, .planned = true},
    {.name = "spmv_transposed", .kernel = spmv, .transposed = true},
    {.name = "spmv_transposed_planned", .kernel = spmv, .planned = true, .transposed = true},
    {.name = "spmm", .kernel = spmm, .planned = true, .columns = 32},
    {.name = "spmm_transposed", .kernel = spmm, .planned = true, .transposed = true, .columns = 32},
    {.name = "row_dots", .kernel = row_dots},
    {.name = "color_fast", .kernel = color, .variant = "fast"},
    {.name = "color_best", .kernel = color, .variant = "best"},
});

constexpr auto extra = std::to_array<Operation>({
    {.name = "validate", .kernel = validate},
    {.name = "segmented_merge_2", .kernel = segmented_merge, .rows_per_segment = 2},
    {.name = "segmented_merge_64", .kernel = segmented_merge, .rows_per_segment = 64},
    {.name = "segmented_merge_all", .kernel = segmented_merge, .rows_per_segment = all_rows},
    {.name = "segmented_merge_rounds",
     .kernel = segmented_merge,
     .variant = "rounds",
     .rows_per_segment = 8,
     .alone = true},
    {.name = "spgemm_merge", .kernel = spgemm, .variant = "merge", .alone = true},
    {.name = "spgemm_float", .kernel = spgemm, .values = Element::real32},
    {.name = "spgemm_complex", .kernel = spgemm, .values = Element::complex128},
    {.name = "spgemm_int64", .kernel = spgemm, .indices = Element::int64},
    {.name = "spgemm_aat", .kernel = spgemm, .factors = Factors::a_transpose},
    {.name = "spgemm_ata", .kernel = spgemm, .factors = Factors::transpose_a},
    {.name = "spgemm_masked", .kernel = masked_spgemm},
    {.name = "galerkin", .kernel = galerkin},
    {.name = "galerkin_numeric", .kernel = galerkin, .planned = true},
    {.name = "galerkin_level2", .kernel = galerkin, .level = 1},
    {.name = "galerkin_level3", .kernel = galerkin, .level = 2},
    {.name = "galerkin_level4", .kernel = galerkin, .level = 3},
    {.name = "galerkin_level5", .kernel = galerkin, .level = 4},
    {.name = "transpose_merge", .kernel = transpose, .variant = "merge", .alone = true},
    {.name = "transpose_refill", .kernel = transpose, .planned = true},
    {.name = "add_refill", .kernel = add, .planned = true},
    {.name = "assemble_refill", .kernel = assemble, .planned = true},
    {.name = "spmv_stored_transpose",
     .kernel = spmv,
     .planned = true,
     .factors = Factors::stored_transpose,
     .alone = true},
    {.name = "spmv_vs_blocks", .kernel = blocked_spmv, .planned = true},
    {.name = "spmv_vs_dense", .kernel = densified, .planned = true},
    {.name = "spmm_vs_dense", .kernel = densified, .planned = true, .columns = 32},
    {.name = "spmm_8", .kernel = spmm, .planned = true, .columns = 8},
    {.name = "spmm_128", .kernel = spmm, .planned = true, .columns = 128},
    {.name = "spmm_transposed_8", .kernel = spmm, .planned = true, .transposed = true, .columns = 8},
    {.name = "spmm_transposed_128", .kernel = spmm, .planned = true, .transposed = true, .columns = 128},
    {.name = "sddmm", .kernel = sddmm, .columns = 32},
    {.name = "top_row_dots", .kernel = top_row_dots, .planned = true, .columns = 10},
    {.name = "color_fast_checked", .kernel = color, .variant = "checked", .alone = true},
    {.name = "color_best_quick", .kernel = color, .variant = "quick", .alone = true},
    {.name = "color_greedy", .kernel = color, .variant = "greedy"},
    {.name = "color_random", .kernel = color, .variant = "random", .alone = true},
    {.name = "color_distance2", .kernel = color_distance2},
    {.name = "color_columns", .kernel = color_columns},
    {.name = "color_distance2_best", .kernel = color_distance2, .variant = "best", .alone = true},
    {.name = "color_columns_best", .kernel = color_columns, .variant = "best", .alone = true},
    {.name = "aggregate", .kernel = aggregate},
    {.name = "gauss_seidel", .kernel = gauss_seidel, .planned = true},
});

}  // namespace

bool Operation::uses_values() const {
  return kernel == spgemm || kernel == transpose || kernel == add || kernel == spmv || kernel == spmm;
}

std::span<const Operation> standard_operations() { return standard; }
std::span<const Operation> extra_operations() { return extra; }

std::vector<Operation> select_operations(const std::vector<std::string>& names) {
  std::vector<Operation> known(standard.begin(), standard.end());
  if (names.empty()) {
    return known;
  }
  known.insert(known.end(), extra.begin(), extra.end());

  std::vector<Operation> selected;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(known, name, &Operation::name);
    if (found == known.end()) {
      std::string message = "compare: there is no operation '" + name + "'; the operations are";
      for (const Operation& operation : known) {
        message.append(" ").append(operation.name);
      }
      throw std::invalid_argument(message);
    }
    if (std::ranges::find(selected, name, &Operation::name) == selected.end()) {
      selected.push_back(*found);
    }
  }
  return selected;
}

}  // namespace riffle::compare
