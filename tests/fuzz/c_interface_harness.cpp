// The C calls that check a caller's indices: matrices, assembly and merges. Plain loops decide what is valid
// and what the result is.
#include <map>
#include <memory>
#include <numeric>

#include "c_arguments.hpp"

namespace riffle::fuzz {
namespace {

using Entries = std::map<std::pair<std::int64_t, std::int64_t>, std::int64_t>;
using Matrix = std::unique_ptr<riffle_matrix, decltype(&riffle_matrix_destroy)>;

const riffle_context* host() {
  static const riffle_context* const context = [] {
    riffle_context* made = nullptr;
    expect(riffle_context_create(RIFFLE_HOST, nullptr, &made) == RIFFLE_SUCCESS, "a context can be made");
    return made;
  }();
  return context;
}

/// Whether the call succeeded. Valid arguments may still be too large, or of types that the build lacks.
bool judge(riffle_status status, bool is_valid, bool is_huge = false) {
  if (status == RIFFLE_SUCCESS) {
    expect(is_valid, "bad arguments are refused");
    return true;
  }
  const std::string message = riffle_last_error();
  const bool too_large = is_huge && (status == RIFFLE_OVERFLOW || status == RIFFLE_OUT_OF_MEMORY);
  expect(status == RIFFLE_UNSUPPORTED || too_large || (!is_valid && status == RIFFLE_INVALID_ARGUMENT),
         "status " + std::to_string(status) + " fits the arguments: " + message);
  expect(message.find(": ") != std::string::npos, "a message names the call and the cause: " + message);
  return false;
}

Numbers numbers_from(Choices& choices, std::int64_t count, std::int64_t first, std::int64_t range) {
  Numbers numbers(count);
  for (auto& number : numbers) number = first + choices.below(range);
  return numbers;
}

/// Offsets that share `total` items among `parts`, of which there is at least one unless there are no items.
Numbers offsets_of(Choices& choices, std::int64_t parts, std::int64_t total, int base) {
  Numbers offsets = numbers_from(choices, parts + 1, base, total + 1);
  std::ranges::sort(offsets);
  offsets.front() = base;
  offsets.back() = base + total;
  return offsets;
}

bool are_offsets(const Numbers& offsets, std::int64_t total, int base) {
  return !offsets.empty() && offsets.front() == base && offsets.back() == base + total &&
         std::ranges::is_sorted(offsets);
}

bool lies_in(std::int64_t index, std::int64_t size, int base) { return index >= base && index - base < size; }

bool is_base(int base) { return base == 0 || base == 1; }

riffle_type integer_type(Choices& choices) { return choices.one_in(4) ? RIFFLE_INT64 : RIFFLE_INT32; }

Entries entries_of(const Numbers& offsets, const Numbers& columns, const Numbers& values, int base) {
  Entries entries;
  for (std::int64_t row = 0; row + 1 < std::ssize(offsets); ++row) {
    for (auto entry = offsets.at(row) - base; entry < offsets.at(row + 1) - base; ++entry) {
      entries[{row + base, columns.at(entry)}] += values.at(entry);
    }
  }
  return entries;
}

void expect_entries(const Matrix& a, const Entries& expected) {
  riffle_csr csr{};
  expect(riffle_matrix_csr(a.get(), &csr) == RIFFLE_SUCCESS && csr.nnz == std::ssize(expected) &&
             expected == entries_of(numbers_in(csr.row_offsets), numbers_in(csr.columns),
                                    numbers_in(csr.values), csr.base),
         "a result has the entries that were given");
}

bool try_matrix(Choices& choices) {
  Spoiler spoil(choices);
  const int base = choices.below(2);
  const int valid_rows = choices.below(9);
  const int valid_cols = choices.below(9);
  const int nnz = valid_rows * valid_cols == 0 ? 0 : choices.below(choices.one_in(8) ? 200 : 12);
  const riffle_type type = integer_type(choices);
  const auto offsets = spoil.indices(offsets_of(choices, valid_rows, nnz, base), type);
  const auto columns = spoil.indices(numbers_from(choices, nnz, base, valid_cols), type);
  const auto values =
      choices.one_in(8) ? riffle_array{} : spoil.array(numbers_from(choices, nnz, -4, 9), RIFFLE_DOUBLE);
  const std::int64_t rows = spoil.size(valid_rows);
  const std::int64_t cols = choices.one_in(16) ? int32_max - 1 + choices.below(3) : spoil.size(valid_cols);
  riffle_csr_options options{spoil.code(base), spoil.code(RIFFLE_VALIDATE)};
  // With these, bad arrays are the caller's fault.
  if (options.validation == RIFFLE_SKIP_VALIDATION || options.validation == RIFFLE_ASSUME_CANONICAL)
    return false;
  const auto* given_options = spoil.pointer(&options);
  if (given_options == nullptr) options = {};
  riffle_matrix* made = nullptr;
  riffle_matrix** place = spoil.pointer(&made);
  const riffle_context* context = spoil.pointer(host());

  const auto is_column = [&](std::int64_t column) { return lies_in(column, cols, options.base); };
  const bool is_valid =
      context != nullptr && place != nullptr && is_base(options.base) &&
      options.validation == RIFFLE_VALIDATE && rows >= 0 && cols >= 0 && is_integer(offsets.type) &&
      holds(offsets, offsets.type) && is_integer(columns.type) && holds(columns, columns.type) &&
      (is_left_out(values) ||
       (is_value(values.type) && holds(values, values.type) && values.size == columns.size)) &&
      ((rows == 0 && offsets.size == 0 && columns.size == 0) ||
       (offsets.size - 1 == rows && are_offsets(numbers_in(offsets), columns.size, options.base))) &&
      std::ranges::all_of(numbers_in(columns), is_column);
  const auto status = riffle_csr_matrix(context, rows, cols, offsets, columns, values, given_options, place);
  const Matrix a(made, riffle_matrix_destroy);
  const bool accepted = judge(status, is_valid, std::max(rows, cols) >= int32_max);
  expect(accepted == (a != nullptr), "only a call that succeeds gives a matrix");
  if (accepted && judge(riffle_canonicalize(context, a.get(), &made), !is_left_out(values))) {
    expect_entries({made, riffle_matrix_destroy},
                   entries_of(numbers_in(offsets), numbers_in(columns), numbers_in(values), options.base));
  }
  return accepted;
}

bool try_assembly(Choices& choices) {
  Spoiler spoil(choices);
  const int base = choices.below(2);
  const int valid_rows = choices.below(choices.one_in(8) ? 3000 : 9);
  const int valid_cols = choices.below(9);
  const int count = valid_rows * valid_cols == 0 ? 0 : choices.below(choices.one_in(8) ? 200 : 12);
  const riffle_type type = integer_type(choices);
  const auto row_indices = spoil.indices(numbers_from(choices, count, base, valid_rows), type);
  const auto column_indices = spoil.indices(numbers_from(choices, count, base, valid_cols), type);
  const auto values = spoil.array(numbers_from(choices, count, -4, 9), RIFFLE_DOUBLE);
  const std::int64_t rows = spoil.size(valid_rows);
  const std::int64_t cols = choices.one_in(16) ? int32_max - 1 + choices.below(3) : spoil.size(valid_cols);
  const riffle_assembly_options options{spoil.code(base), spoil.code(choices.below(2)), spoil.code(0)};

  bool indices_are_valid = is_base(options.base) && rows >= 0 && cols >= 0 && is_integer(row_indices.type) &&
                           (options.offset_type == 0 || is_integer(options.offset_type)) &&
                           holds(row_indices, row_indices.type) && holds(column_indices, row_indices.type) &&
                           column_indices.size == row_indices.size;
  const bool values_are_valid =
      is_value(values.type) && holds(values, values.type) && values.size == row_indices.size;
  const Numbers is = numbers_in(row_indices);
  const Numbers js = numbers_in(column_indices);
  const Numbers terms = numbers_in(values);
  Entries entries;
  for (std::size_t k = 0; indices_are_valid && k < is.size(); ++k) {
    if (options.skip_negative != 0 && (is[k] < 0 || js[k] < 0)) continue;
    indices_are_valid = lies_in(is[k], rows, options.base) && lies_in(js[k], cols, options.base);
    entries[{is[k], js[k]}] += values_are_valid ? terms[k] : 0;
  }
  const bool is_huge = std::max(rows, cols) >= int32_max;

  riffle_plan* plan = nullptr;
  if (judge(riffle_assemble_plan(host(), rows, cols, row_indices, column_indices, &options, &plan),
            indices_are_valid, is_huge)) {
    const auto sums = spoil.array(Numbers(entries.size(), 77), values.type);
    Numbers expected = numbers_in(sums);
    if (judge(riffle_assemble_run(host(), plan, values, sums),
              values_are_valid && holds(sums, values.type) && sums.size == std::ssize(entries))) {
      std::ranges::transform(entries, expected.begin(), [](const auto& entry) { return entry.second; });
    }
    expect(numbers_in(sums) == expected, "a run fills its output, or fails and leaves it alone");
  }
  riffle_plan_destroy(plan);

  riffle_matrix* made = nullptr;
  const auto status =
      riffle_assemble(host(), rows, cols, row_indices, column_indices, values, &options, &made);
  const Matrix a(made, riffle_matrix_destroy);
  if (!judge(status, indices_are_valid && values_are_valid, is_huge)) return false;
  expect_entries(a, entries);
  return true;
}

bool try_merge(Choices& choices) {
  enum class Call : std::uint8_t { merge, sort, combine };
  const Call call = choices.among({Call::merge, Call::sort, Call::combine});
  Spoiler spoil(choices);
  const int base = choices.below(2);
  const riffle_merge_options options{spoil.code(base), spoil.code(choices.below(2)), 0};
  const auto before = [&](std::int64_t a, std::int64_t b) { return options.descending != 0 ? a > b : a < b; };
  const int segment_count = choices.below(5);
  const int run_count = segment_count == 0 ? 0 : choices.below(choices.one_in(8) ? 80 : 8);
  const int size = run_count == 0 ? 0 : choices.below(choices.one_in(8) ? 200 : 16);
  const Numbers valid_runs = offsets_of(choices, run_count, size, base);
  Numbers valid_keys = numbers_from(choices, size, -20, 40);
  for (int run = 0; run < run_count; ++run) {
    std::sort(valid_keys.begin() + (valid_runs[run] - base),
              valid_keys.begin() + (valid_runs[run + 1] - base), before);
  }
  Numbers positions(size);
  std::iota(positions.begin(), positions.end(), 0);

  const riffle_type offset_type = choices.among({RIFFLE_INT32, RIFFLE_INT64});
  const riffle_type key_type = choices.among({RIFFLE_INT32, RIFFLE_INT64, RIFFLE_FLOAT, RIFFLE_DOUBLE});
  const riffle_type value_type = choices.among({RIFFLE_DOUBLE, RIFFLE_INT32, RIFFLE_COMPLEX_DOUBLE});
  const int segmented = call == Call::sort ? size : run_count;
  const auto segments = spoil.indices(offsets_of(choices, segment_count, segmented, base), offset_type);
  const auto runs = spoil.indices(valid_runs, offset_type);
  const auto keys =
      is_integer(key_type) ? spoil.indices(valid_keys, key_type) : spoil.array(valid_keys, key_type);
  const auto values = spoil.array(positions, value_type);
  const auto offsets_out = spoil.array(Numbers(segment_count + 1, 77), offset_type);
  const auto keys_out = choices.one_in(64) ? keys : spoil.array(Numbers(size, 77), key_type);
  const auto values_out = spoil.array(Numbers(size, 77), value_type);

  const Numbers given_segments = numbers_in(segments);
  const Numbers given_runs = numbers_in(runs);
  const Numbers given_keys = numbers_in(keys);
  const Numbers given_values = numbers_in(values);
  bool is_valid = is_base(options.base) && is_integer(segments.type) && holds(segments, segments.type) &&
                  keys.type >= RIFFLE_INT32 && keys.type <= RIFFLE_DOUBLE && holds(keys, keys.type) &&
                  holds(keys_out, keys.type) && (keys_out.data != keys.data || keys.size == 0) &&
                  (is_integer(values.type) || is_value(values.type)) && holds(values, values.type) &&
                  holds(values_out, values.type) && values.size == keys.size;
  if (call == Call::sort) {
    is_valid = is_valid && are_offsets(given_segments, keys.size, options.base);
  } else {
    is_valid = is_valid && holds(runs, segments.type) && are_offsets(given_runs, keys.size, options.base) &&
               are_offsets(given_segments, runs.size - 1, options.base);
    for (std::int64_t run = 0; is_valid && run + 1 < runs.size; ++run) {
      is_valid = std::is_sorted(given_keys.begin() + (given_runs[run] - options.base),
                                given_keys.begin() + (given_runs[run + 1] - options.base), before);
    }
  }

  std::vector<Numbers> merged{{options.base}, {}, {}};  // Offsets, keys and values.
  for (std::int64_t segment = 0; is_valid && segment + 1 < segments.size; ++segment) {
    const auto start = [&](std::int64_t number) {
      const std::int64_t offset = given_segments[number] - options.base;
      return call == Call::sort ? offset : given_runs[offset] - options.base;
    };
    Numbers order(start(segment + 1) - start(segment));
    std::iota(order.begin(), order.end(), start(segment));
    std::ranges::stable_sort(order, before, [&](std::int64_t entry) { return given_keys[entry]; });
    for (const std::int64_t entry : order) {
      if (call == Call::combine && entry != order.front() && given_keys[entry] == merged[1].back()) {
        merged[2].back() += given_values[entry];
      } else {
        merged[1].push_back(given_keys[entry]);
        merged[2].push_back(given_values[entry]);
      }
    }
    merged[0].push_back(options.base + std::ssize(merged[1]));
  }
  is_valid =
      is_valid && std::min(keys_out.size, values_out.size) >= std::ssize(merged[1]) &&
      (call != Call::combine || (holds(offsets_out, segments.type) && offsets_out.size >= segments.size));
  // A spoiled pair of arrays can read as a pair that is left out.
  if (is_left_out(values) && is_left_out(values_out)) return false;

  const auto outputs = [&] {
    return std::vector{numbers_in(offsets_out), numbers_in(keys_out), numbers_in(values_out)};
  };
  std::vector<Numbers> expected = outputs();
  std::int64_t count = -1;
  const riffle_status status =
      call == Call::sort
          ? riffle_segmented_sort(host(), segments, keys, values, keys_out, values_out, &options)
      : call == Call::merge
          ? riffle_segmented_merge(host(), segments, runs, keys, values, keys_out, values_out, &options)
          : riffle_segmented_merge_combine(host(), segments, runs, keys, values, offsets_out, keys_out,
                                           values_out, &options, &count);
  const bool accepted = judge(status, is_valid);
  for (int array = call == Call::combine ? 0 : 1; accepted && array < 3; ++array) {
    std::ranges::copy(merged[array], expected[array].begin());
  }
  expect(outputs() == expected, "a merge fills its outputs, or fails and leaves them alone");
  expect(count == (accepted && call == Call::combine ? std::ssize(merged[1]) : -1),
         "the count is the result's");
  return accepted;
}

}  // namespace

bool try_c_interface(Choices choices) {
  return choices.among({try_matrix, try_assembly, try_merge})(choices);
}

}  // namespace riffle::fuzz
