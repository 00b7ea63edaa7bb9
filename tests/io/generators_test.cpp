#include "io/generators.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <map>
#include <random>
#include <set>

#include "io/triplets.hpp"
#include "same_matrix.hpp"

using namespace riffle::io;
using Catch::Matchers::ContainsSubstring;

namespace {

std::span<const std::int32_t> row_of(const HostMatrix& a, std::int64_t row) {
  return {a.columns.data() + a.row_offsets[row], a.columns.data() + a.row_offsets[row + 1]};
}

bool is_canonical(const HostMatrix& a) {
  bool good = std::ssize(a.row_offsets) == a.rows + 1 && a.row_offsets.back() == a.nnz();
  for (std::int64_t row = 0; good && row < a.rows; ++row) {
    const auto columns = row_of(a, row);
    good = std::ranges::adjacent_find(columns, std::greater_equal()) == columns.end() &&
           (columns.empty() || (columns.front() >= 0 && columns.back() < a.cols));
  }
  return good;
}

bool has_symmetric_pattern(const HostMatrix& a) {
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (const auto column : row_of(a, row)) {
      if (!std::ranges::binary_search(row_of(a, column), row)) return false;
    }
  }
  return true;
}

std::uint64_t fingerprint(const HostMatrix& a) {
  std::uint64_t hash = 0;
  const auto add = [&](std::uint64_t word) { hash = std::rotl(hash, 5) * 0x100000001b3 + word; };
  for (const auto offset : a.row_offsets) add(offset);
  for (const auto column : a.columns) add(column);
  for (const auto value : a.values) add(std::bit_cast<std::uint64_t>(value));
  return hash;
}

}  // namespace

TEST_CASE("generated matrices are canonical, and the same for any number of threads") {
  for (const std::string spec :
       {"stencil7:22", "stencil27:21", "elasticity:6", "road:150", "uniform:40000", "circuit:50000",
        "rmat:14", "text:9000", "arrow:20000", "tridiagonal:20000", "wide:9000", "density:8", "tall:40000",
        "hypersparse:3000000", "banded:9000", "blocks:20001"}) {
    CAPTURE(spec);
    const HostMatrix a = generate(spec, 1);
    REQUIRE(is_canonical(a));
    CHECK(same_bits(a, generate(spec, 7)));
    const bool one_sided = a.rows != a.cols || spec.starts_with("density");
    CHECK((one_sided || has_symmetric_pattern(a)));
    CHECK(std::ranges::all_of(a.values, [](double value) { return value > -1 && value < 1; }));
    CHECK(std::set(a.values.begin(), a.values.begin() + 1000).size() == 1000);
  }
}

TEST_CASE("every generator works at the smallest sizes") {
  for (const auto& name : generator_names()) {
    CAPTURE(name);
    for (const char* size : {":1", ":2", ":3"}) CHECK(is_canonical(generate(name + size)));
  }
}

TEST_CASE("structured generators have the entries that their formulas give") {
  CHECK(generate("stencil7:10").nnz() == 7 * 1000 - 6 * 100);
  CHECK(generate("stencil27:10").nnz() == 28 * 28 * 28);
  CHECK(generate("elasticity:10").nnz() == 9 * 28 * 28 * 28);
  CHECK(generate("arrow:10").nnz() == 28);
  CHECK(generate("wide:10").nnz() == 80);
  CHECK(std::abs(generate("density:8").nnz() - 8 * 4096) < 1000);
  CHECK(generate("tridiagonal:10").nnz() == 28);
}

TEST_CASE("generated bits are fixed, so that checksums from two machines can be compared") {
  std::uint64_t all = 0;
  for (const char* spec : {"road:30", "uniform:500", "circuit:500", "rmat:9", "text:100"}) {
    all ^= fingerprint(generate(spec));
  }
  CHECK(all == 0x6652e07d7da7ace9);
}

TEST_CASE("a generator refuses sizes that it cannot make") {
  for (const char* spec :
       {"road:", "road:0", "road:-4", "road:5x", "road:46341", "rmat:31", "text:99999999999999999999"}) {
    CHECK_THROWS_WITH(generate(spec), ContainsSubstring("must be a whole number from 1 to"));
  }
  if (memory_limit() < std::size_t{2} << 40) {
    CHECK_THROWS_WITH(generate("elasticity:894"), ContainsSubstring("MB of memory"));
  }
}

TEST_CASE("triplets are summed in the order given, whatever the shape and the batches") {
  std::mt19937 random(7);
  for (const auto& [rows, cols] : {std::pair{1, 50}, {3, 2000}, {513, 9}, {5000, 5000}}) {
    std::map<std::pair<int, int>, double> expected;
    TripletList<1> list(rows, cols);
    int batch = 0;
    for (const int size : {3000, 0, 1, 5000}) {
      std::vector<Triplet<1>> triplets;
      for (int i = 0; i < size; ++i) {
        const auto row = static_cast<int>(random() % rows);
        const auto column = static_cast<int>(random() % cols);
        triplets.push_back({row, column, {1e9 / static_cast<double>(random() + 1)}});
        expected[{row, column}] += triplets.back().value[0];
      }
      list.set_batch(batch++, triplets);
    }
    const HostMatrix a = list.to_csr(3);
    REQUIRE(is_canonical(a));
    std::map<std::pair<int, int>, double> found;
    for (int row = 0; row < rows; ++row) {
      for (auto entry = a.row_offsets[row]; entry < a.row_offsets[row + 1]; ++entry) {
        found[{row, a.columns[entry]}] = a.values[entry];
      }
    }
    CHECK((found == expected));
  }
}
