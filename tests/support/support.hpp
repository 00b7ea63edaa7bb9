// Everything that a test of an operation needs. Precompiled.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/backends.hpp"
#include "support/bits.hpp"
#include "support/matrices.hpp"
#include "support/transfer.hpp"

namespace riffle::test {
using Catch::Matchers::ContainsSubstring;
}
