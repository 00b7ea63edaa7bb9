// The fuzz harnesses on seeded random bytes.
#include <catch2/catch_test_macros.hpp>
#include <random>
#include <vector>

#include "choices.hpp"

using namespace riffle::fuzz;

namespace {

void run_seeded(bool (*harness)(Choices), int trials) {
  std::mt19937 random(1);
  std::vector<std::uint8_t> bytes(1024);
  int accepted = 0;
  for (int trial = 0; trial < trials; ++trial) {
    for (auto& byte : bytes) byte = static_cast<std::uint8_t>(random());
    CAPTURE(trial);
    REQUIRE_NOTHROW(accepted += harness(Choices(bytes)) ? 1 : 0);
  }
  CHECK(accepted > trials / 10);
  CHECK(accepted < trials - trials / 10);
}

}  // namespace

TEST_CASE("the reader gives the right matrix or names the file") { run_seeded(try_matrix_market, 3000); }

TEST_CASE("the C interface accepts exactly the valid arguments") { run_seeded(try_c_interface, 20000); }
