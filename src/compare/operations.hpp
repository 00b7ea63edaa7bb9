// The operations that can be compared, by name.
#pragma once

#include <span>
#include <string>

#include "compare/contender.hpp"

namespace riffle::compare {

/// Which matrices stand in a product, given A.
enum class Factors : std::uint8_t { usual, stored_transpose, a_transpose, transpose_a };

struct Operation {
  std::string_view name{};
  Kernel kernel = Kernel::validate;
  std::string_view variant{};
  bool planned = false;
  bool transposed = false;
  int columns = 1;
  std::int64_t rows_per_segment = 0;
  int level = 0;  ///< Of the multigrid hierarchy, for Kernel::galerkin.
  Element values = Element::real64;
  Element indices = Element::int32;
  Factors factors = Factors::usual;
  bool alone = false;  ///< Peers are left out, since they would repeat their work for another operation.

  /// Whether it is defined on a matrix's own values, as opposed to its graph or its rows as keys.
  [[nodiscard]] bool uses_values() const;
};

/// Whether the result is a color or an aggregate for each vertex, which has many right answers.
constexpr bool labels_vertices(Kernel kernel) {
  return kernel == Kernel::color || kernel == Kernel::color_distance2 || kernel == Kernel::color_columns ||
         kernel == Kernel::aggregate;
}

/// What runs when no operation is named.
std::span<const Operation> standard_operations();

/// What runs only by name: other shapes, types and methods.
std::span<const Operation> extra_operations();

/// The operations of these names, once each; the standard ones for no names. Throws for an unknown one.
std::vector<Operation> select_operations(const std::vector<std::string>& names);

}  // namespace riffle::compare
