// The harness, with contenders whose results and faults the tests choose.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "compare/portrait.hpp"
#include "compare/session.hpp"
#include "io/generators.hpp"

using namespace riffle::compare;
using Catch::Matchers::ContainsSubstring;

namespace {

using Spoil = std::function<void(std::span<double> y, std::string_view method)>;

/// Computes SpMV, then lets the test spoil the result.
class FakeSpmv : public Contender {
 public:
  FakeSpmv(std::string name, Spoil spoil) : name_(std::move(name)), spoil_(std::move(spoil)) {}
  [[nodiscard]] Identity identity() const override { return {name_, "1", Place::host, ""}; }
  [[nodiscard]] std::vector<std::string> methods(const Problem& problem) const override {
    if (problem.kernel != Kernel::spmv) return {};
    return {"first", "second"};
  }
  std::unique_ptr<Trial> prepare(const Problem& problem, std::string_view method) override {
    return std::make_unique<Run>(problem, spoil_, method);
  }

 private:
  class Run : public Trial {
   public:
    Run(const Problem& problem, Spoil spoil, std::string_view method)
        : p_(problem), spoil_(std::move(spoil)), method_(method) {}
    void run() override {
      const std::span y(p_.y.as<double>(), static_cast<std::size_t>(p_.y.size));
      const double* value = p_.a.values.as<double>();
      for (std::size_t row = 0; row < y.size(); ++row) {
        y[row] = 0;
        for (const int column : row_of(p_.a, static_cast<int>(row)))
          y[row] += *value++ * p_.x.as<double>()[column];
      }
      if (spoil_) spoil_(y, method_);
    }
    Result result() override { return {{}, {}, p_.y}; }

   private:
    Problem p_;
    Spoil spoil_;
    std::string method_;
  };

  std::string name_;
  Spoil spoil_;
};

void change_last_bit(std::span<double> y, std::string_view /*method*/) { y[3] = std::nextafter(y[3], 9.0); }

struct Output {
  int status = 0;
  std::string out;
  std::string errors;
  std::string page;
};

/// Gives what spoils a backend's result on a number of threads below all.
using Scaling = std::function<Spoil(const std::string& backend, int threads)>;

/// Runs the backends "one" and "two" and a peer. With --html, `page` gets the page.
Output compare(const Options& options, const Spoil& second_backend = {}, const Spoil& peer = {},
               const Scaling& scaling = {}) {
  Field field{{}, {}, make_host_memory(1), nullptr};
  field.backends.push_back(std::make_unique<FakeSpmv>("one", nullptr));
  field.backends.push_back(std::make_unique<FakeSpmv>("two", second_backend));
  field.peers.push_back(std::make_unique<FakeSpmv>("peer", peer));
  field.machine = {"1.2.3", "Some <CPU>", options.threads, "Some GPU"};
  field.with_threads = [&](const std::string& name, int threads, const auto& use) {
    FakeSpmv backend(name, scaling(name, threads));
    use(backend);
  };
  Steward steward;
  std::ostringstream out;
  std::ostringstream errors;
  const int status = run_session(options, std::move(field), steward, out, errors);
  std::ostringstream page;
  if (!options.html.empty()) {
    page << std::ifstream(options.html).rdbuf();
    std::filesystem::remove(options.html);
  }
  return {status, out.str(), errors.str(), page.str()};
}

Options spmv_options() { return {{"tridiagonal:20"}, {"spmv"}, {}, 1, false, ""}; }

Problem problem_of(Inputs& inputs, const std::string& op) {
  return inputs.problem(select_operations({op}).at(0));
}

using Entries = std::map<std::pair<int, int>, double>;

/// Also requires the matrix to be canonical.
Entries entries_of(const Csr& a) {
  Entries entries;
  const double* value = a.values.as<double>();
  for (int row = 0; row < a.rows; ++row) {
    REQUIRE(std::ranges::is_sorted(row_of(a, row)));
    for (const int column : row_of(a, row)) entries[{row, column}] = *value++;
  }
  REQUIRE(std::ssize(entries) == a.entries());
  return entries;
}

template <class T>
Array array(const std::vector<T>& elements) {
  return array_of(elements.data(), elements.size());
}

}  // namespace

TEST_CASE("equal bits give status 0 and one JSON record for each contender") {
  Options options = spmv_options();
  options.json = true;
  const Output output = compare(options, {}, change_last_bit);
  CHECK(output.status == 0);
  CHECK(output.errors.empty());
  const auto records = nlohmann::json::parse(output.out);
  REQUIRE(records.size() == 3);
  CHECK(records[0]["matrix"] == "tridiagonal:20");
  CHECK(records[0]["op"] == "spmv");
  CHECK(records[0]["ms"].is_number());
  CHECK(records[0]["checksum"] == records[1]["checksum"]);
  CHECK(records[2]["backend"] == "peer");
  CHECK(records[2]["checksum"] != records[0]["checksum"]);
}

TEST_CASE("one different bit gives status 1, in the table and the page") {
  Options options = spmv_options();
  options.html = "compare_test_page.html";
  const Output output = compare(options, change_last_bit);
  CHECK(output.status == 1);
  CHECK_THAT(output.out, ContainsSubstring("DIFFER"));
  CHECK_THAT(output.page, ContainsSubstring("DIFFER") && ContainsSubstring("tridiagonal:20"));
  CHECK_THAT(output.errors, ContainsSubstring("spmv has different bits"));
}

TEST_CASE("only a page has backends run on 1, 2, 4 and so on of the threads") {
  std::string runs;
  const Scaling note = [&](const std::string& backend, int threads) {
    runs += backend + std::to_string(threads) + " ";
    return Spoil();
  };
  Options options = spmv_options();
  options.threads = 6;
  options.json = true;
  compare(options, {}, {}, note);
  CHECK(runs.empty());

  options.html = "compare_test_scaling.html";
  const Output output = compare(options, {}, {}, note);
  CHECK(runs == "one1 one2 one4 two1 two2 two4 ");
  CHECK(output.status == 0);
  CHECK(nlohmann::json::parse(output.out).size() == 3);
  CHECK_THAT(output.page, ContainsSubstring("Bits are the same in 1 of 1") && ContainsSubstring("1.2.3") &&
                              ContainsSubstring("Some &#60;CPU&#62;") && ContainsSubstring("Some GPU"));
}

TEST_CASE("other bits or a failure on fewer threads give status 1, and name the place") {
  Options options = spmv_options();
  options.threads = 4;
  options.backends = {"two"};
  options.html = "compare_test_threads.html";
  const Spoil throws = [](auto, auto) { throw std::runtime_error("no room"); };
  for (const auto& test : {std::pair{Spoil(change_last_bit), "spmv has different bits on two with 2 threads"},
                           std::pair{throws, "spmv failed on two with 2 threads"}}) {
    const Output output =
        compare(options, {}, {}, [&](auto, int threads) { return threads == 2 ? test.first : Spoil(); });
    CHECK(output.status == 1);
    CHECK_THAT(output.errors, ContainsSubstring(test.second) && !ContainsSubstring("1 thread"));
    CHECK_THAT(output.page, ContainsSubstring(test.second));
  }
}

TEST_CASE("a portrait counts the entries in each cell and the rows of each length") {
  const Portrait small = portrait_of({3, 4, false, {0, 0, 3, 4}, {0, 1, 3, 2}, {1, 1, 1, 1}});
  CHECK(small.entries_in_cell == std::vector<std::int64_t>{0, 0, 0, 0, 1, 1, 0, 1, 0, 0, 1, 0});
  CHECK(small.rows_by_length == std::vector<std::int64_t>{1, 1, 1});

  const Portrait wide = portrait_of({1, 2147483647, false, {0, 3}, {0, 1, 2147483646}, {1, 1, 1}});
  REQUIRE(wide.entries_in_cell.size() == Portrait::most_cells);
  CHECK((wide.entries_in_cell.front() == 2 && wide.entries_in_cell.back() == 1));
}

TEST_CASE("a failure is listed, and fails the run only if it is Riffle's") {
  const Spoil throws = [](auto, auto) { throw std::runtime_error("no room"); };
  const Output peer = compare(spmv_options(), {}, throws);
  CHECK(peer.status == 0);
  CHECK_THAT(peer.errors, ContainsSubstring("spmv failed on peer: first: no room; second: no room"));
  CHECK(compare(spmv_options(), throws).status == 1);
}

TEST_CASE("a peer's wrong result has no time, but its other method does") {
  const Output wrong = compare(spmv_options(), {}, [](std::span<double> y, auto) { y[0] += 1e-6; });
  CHECK_THAT(wrong.errors, ContainsSubstring("the values differ"));
  const Output half = compare(spmv_options(), {}, [](std::span<double> y, std::string_view method) {
    if (method == "first") y[0] = std::nan("");
  });
  CHECK(half.errors.empty());
  CHECK_THAT(half.out, ContainsSubstring("second"));
}

TEST_CASE("a bad matrix costs no other's results, and unknown names are refused") {
  Options options = spmv_options();
  options.matrices.insert(options.matrices.begin(), "no_such_file.mtx");
  options.backends = {"two"};
  options.json = true;
  const Output output = compare(options);
  CHECK(output.status == 1);
  CHECK_THAT(output.errors, ContainsSubstring("no_such_file.mtx"));
  CHECK(nlohmann::json::parse(output.out).size() == 1);

  options.backends = {"three"};
  CHECK_THROWS_WITH(compare(options), "compare: this build has no backend 'three'; it has one two peer");
  options.ops = {"spvm"};
  CHECK_THROWS_WITH(compare(options), ContainsSubstring("no operation 'spvm'"));
}

TEST_CASE("a checksum sees order and signs of zero, but not NaN payloads or index width") {
  const auto host = make_host_memory(1);
  const auto sum = [&](const auto& elements) {
    return Checker({}).check({{}, {}, array(elements)}, *host).checksum;
  };
  using Doubles = std::vector<double>;
  CHECK(sum(Doubles{1, 2}) != sum(Doubles{2, 1}));
  CHECK(sum(Doubles{0.0}) != sum(Doubles{-0.0}));
  CHECK(sum(Doubles{0.0}) != sum(Doubles{0.0, 0.0}));
  CHECK(sum(Doubles{std::nan("1")}) == sum(Doubles{-std::nan("2")}));
  CHECK(sum(std::vector<int>{4, 5}) == sum(std::vector<std::int64_t>{4, 5}));
}

TEST_CASE("a reference serves every memory, and another size or type does not match it") {
  const auto first = make_host_memory(1);
  const auto second = make_host_memory(1);
  Checker checker({});
  checker.offer_reference({{}, array(std::vector{4, 5}), array(std::vector{1.0, 2.0})}, *first);
  const auto fault = [&](const auto& values) {
    return checker.check({{}, array(std::vector<std::int64_t>{4, 5}), array(values)}, *second).fault;
  };
  CHECK(fault(std::vector{1.0, 2.0 + 1e-12}).empty());
  CHECK_FALSE(fault(std::vector{1.0, 2.0 + 1e-6}).empty());
  CHECK_FALSE(fault(std::vector{1.0}).empty());
  CHECK_FALSE(fault(std::vector{1.0F, 2.0F}).empty());
}

TEST_CASE("a merge may reorder only the values of equal keys") {
  Problem problem;
  problem.kernel = Kernel::segmented_merge;
  const auto host = make_host_memory(1);
  const std::vector<int> keys{1, 1, 2};
  const std::vector<double> values{10, 20, 30};
  Checker checker(problem);
  checker.offer_reference({{}, array(keys), array(values)}, *host);
  const auto fault = [&](const std::vector<int>& k, const std::vector<double>& v) {
    return checker.check({{}, array(k), array(v)}, *host).fault;
  };
  CHECK(fault(keys, {20, 10, 30}).empty());
  CHECK_THAT(fault(keys, {10, 30, 20}), ContainsSubstring("values differ"));
  CHECK_THAT(fault({1, 2, 1}, values), ContainsSubstring("pattern differs"));
  CHECK_THAT(fault({1, 1}, values), ContainsSubstring("pattern differs"));
}

TEST_CASE("colors are counted and must be valid, and a sweep must reduce the residual") {
  Inputs path(riffle::io::generate("tridiagonal:4"));
  const auto host = make_host_memory(1);
  const auto check = [&](const std::string& op, const std::vector<int>& colors) {
    return Checker(problem_of(path, op)).check({{}, array(colors), {}}, *host);
  };
  CHECK(check("color_fast", {1, 5, 1, 5}).fault.empty());
  CHECK(check("color_fast", {1, 5, 1, 5}).colors == 2);
  CHECK_FALSE(check("color_fast", {0, 1, 1, 0}).fault.empty());
  CHECK_FALSE(check("color_fast", {0, 1, 0, -1}).fault.empty());
  CHECK_FALSE(check("color_distance2", {0, 1, 0, 1}).fault.empty());
  CHECK(check("color_distance2", {0, 1, 2, 0}).fault.empty());
  CHECK(check("color_columns", {0, 1, 2, 0}).fault.empty());
  CHECK_FALSE(check("color_columns", {0, 1, 0, 2}).fault.empty());
  CHECK(check("aggregate", {0, 0, 1, 1}).fault.empty());
  CHECK_FALSE(check("aggregate", {0, 1, 1, 0}).fault.empty());

  const Problem system = problem_of(path, "gauss_seidel");
  const Entries a = entries_of(system.a);
  std::vector<double> y(4);
  CHECK_FALSE(Checker(system).check({{}, {}, array(y)}, *host).fault.empty());
  for (const int row : {0, 2, 1, 3, 3, 1, 2, 0}) {
    double residual = system.x.as<double>()[row];
    for (const int column : row_of(system.a, row)) residual -= a.at({row, column}) * y.at(column);
    y.at(row) += residual / a.at({row, row});
  }
  CHECK(Checker(system).check({{}, {}, array(y)}, *host).fault.empty());
}

TEST_CASE("operands are what the manual says") {
  Inputs inputs(riffle::io::generate("text:300"));
  const Problem sum = problem_of(inputs, "add");
  const int rows = static_cast<int>(sum.a.rows);
  Entries rotated;
  Entries transposed;
  for (const auto& [place, value] : entries_of(sum.a)) {
    rotated[{(place.first + rows - 1) % rows, place.second}] = value;
    transposed[{place.second, place.first}] = value;
  }
  CHECK(entries_of(sum.b) == rotated);
  CHECK(entries_of(problem_of(inputs, "spgemm").b) == transposed);
  CHECK(problem_of(inputs, "segmented_merge").segment_runs.size == (rows + 7) / 8 + 1);
  CHECK_THROWS_AS(problem_of(inputs, "color_fast"), Skipped);

  const Problem triplets = problem_of(inputs, "assemble");
  std::set<std::pair<int, int>> places;
  for (int i = 0; i < triplets.a.entries(); ++i)
    places.emplace(triplets.a.indices.as<int>()[i], triplets.entry_rows.as<int>()[i]);
  CHECK(std::ranges::equal(places, transposed, {}, {}, [](const auto& entry) { return entry.first; }));
  CHECK(2 * triplets.a.entries() >= 3 * sum.a.entries());
}

TEST_CASE("blocks, dense copies and stored transposes hold the matrix's own entries") {
  Inputs inputs(riffle::io::generate("elasticity:3"));
  const Problem blocked = problem_of(inputs, "spmv_vs_blocks");
  const Entries a = entries_of(blocked.a);
  Entries from_blocks;
  const double* value = blocked.b.values.as<double>();
  for (int row = 0; row < blocked.b.rows; ++row) {
    for (const int column : row_of(blocked.b, row)) {
      for (int i = 0; i < 9; ++i) from_blocks[{3 * row + i / 3, 3 * column + i % 3}] = *value++;
    }
  }
  CHECK(from_blocks == a);

  const Entries t = entries_of(problem_of(inputs, "spmv_stored_transpose").a);
  const Array dense = problem_of(inputs, "spmv_vs_dense").z;
  for (const auto& [place, entry] : a) {
    REQUIRE(t.at({place.second, place.first}) == entry);
    REQUIRE(dense.as<double>()[place.first * blocked.a.cols + place.second] == entry);
  }
  CHECK(std::count(dense.as<double>(), dense.as<double>() + dense.size, 0.0) == dense.size - std::ssize(a));

  Inputs path(riffle::io::generate("tridiagonal:9"));
  CHECK_THROWS_AS(problem_of(path, "spmv_vs_blocks"), Skipped);
  Arena arena;
  const Csr band = problem_of(path, "spgemm").a;  // its rows have 5, 8, 9, 9, 9, ... terms
  const Array starts = batches(arena, band, band, 18, 35);
  CHECK(std::vector(starts.as<int>(), starts.as<int>() + starts.size) == std::vector{0, 2, 4, 5});
}

TEST_CASE("a one-sided edge joins both of its ends in the graph") {
  riffle::io::HostMatrix cycle{3, 3, false, {0, 2, 3, 4}, {0, 1, 2, 0}, {1, 1, 1, 1}};
  Inputs inputs(std::move(cycle));
  const Csr graph = problem_of(inputs, "color_fast").a;
  CHECK(std::vector(graph.indices.as<int>(), graph.indices.as<int>() + graph.entries()) ==
        std::vector{1, 2, 0, 2, 0, 1});
}

TEST_CASE("every operation has operands for empty matrices, and huge products are skipped") {
  for (const int side : {0, 3}) {
    riffle::io::HostMatrix empty{side, side, false, riffle::io::Buffer<std::int64_t>(side + 1, 0), {}, {}};
    Inputs inputs(std::move(empty));
    for (const auto operations : {standard_operations(), extra_operations()}) {
      for (const Operation& operation : operations) {
        if (operation.level > 0) {
          CHECK_THROWS_WITH(inputs.problem(operation), "the hierarchy has fewer levels");
        } else {
          CHECK(inputs.problem(operation).a.rows == side);
        }
      }
    }
  }
  Inputs arrow(riffle::io::generate("arrow:70000"));
  CHECK_THROWS_WITH(problem_of(arrow, "spgemm"), "over 2^32 terms");
}

TEST_CASE("the floor counts each array once, and only values for a plan") {
  Inputs inputs(riffle::io::generate("tridiagonal:4"));  // 10 entries
  const Problem square = problem_of(inputs, "spgemm");
  const Result same_size{square.a.offsets, square.a.indices, square.a.values};
  CHECK(floor_bytes(square, same_size) == 2 * (5 * 4 + 10 * 12));
  CHECK(floor_bytes(problem_of(inputs, "spgemm_numeric"), same_size) == 2 * 10 * 8);
}
