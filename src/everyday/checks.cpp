// Refuses, by name, the functions and statistics that a sparse matrix cannot take.
#include <array>
#include <riffle/detail/kernels/everyday.hpp>

#include "everyday/functions.hpp"

namespace riffle::detail::everyday {
namespace {

constexpr std::array unary_names{
    "negate", "conjugate", "real",  "imag", "abs", "square", "sqrt", "sign", "relu",      "floor",
    "ceil",   "round",     "trunc", "sin",  "tan", "asin",   "atan", "sinh", "tanh",      "asinh",
    "atanh",  "expm1",     "log1p", "exp",  "log", "cos",    "cosh", "acos", "reciprocal"};
constexpr std::array binary_names{"multiply",   "divide",  "equal",         "not_equal", "less",
                                  "less_equal", "greater", "greater_equal", "min",       "max"};
constexpr std::array statistic_names{"nonzeros", "sum", "mean", "sum_of_squares", "norm1",          "norm2",
                                     "norm_max", "min", "max",  "variance",       "sample_variance"};
static_assert(unary_names.size() == static_cast<std::size_t>(Unary::reciprocal) + 1);
static_assert(binary_names.size() == static_cast<std::size_t>(Binary::max) + 1);
static_assert(statistic_names.size() == static_cast<std::size_t>(Statistic::sample_variance) + 1);

/// A moment takes this many multiplications for each entry.
constexpr int highest_order = 64;

[[noreturn]] void refuse_complex(const char* operation, const char* name) {
  refuse(operation, ": ", name, " needs a real matrix but was given a complex one");
}

[[noreturn]] void refuse_fill(const char* operation, const char* name) {
  refuse(operation, ": ", name, " would turn zeros into something else, so its result is not sparse");
}

}  // namespace

const char* name_of(Binary function) { return binary_names.at(static_cast<std::size_t>(function)); }

void check_function(Unary function, bool complex) {
  const char* name = unary_names.at(static_cast<std::size_t>(function));
  if (function >= Unary::exp) refuse_fill("elementwise", name);
  if (complex && function > Unary::square) refuse_complex("elementwise", name);
}

void check_function(const char* operation, Binary function, bool complex, const Complex<double>* constant) {
  const char* name = name_of(function);
  if (complex && function > Binary::not_equal) refuse_complex(operation, name);
  if (function == Binary::multiply) return;
  const Complex<double> zero{};
  const Complex<double> other = constant == nullptr ? zero : *constant;
  const auto of_zero = CompareOrChoose::of(function);
  const bool keeps_zero = function == Binary::divide ? constant != nullptr
                          : complex                  ? of_zero(zero, other) == zero
                                                     : of_zero(0.0, other.re) == 0;
  if (!keeps_zero) refuse_fill(operation, name);
}

void check_measure(const char* operation, Measure measure, bool complex) {
  const char* name = statistic_names.at(static_cast<std::size_t>(measure.statistic));
  if (complex && measure.statistic > Statistic::norm_max)
    refuse_complex(operation, measure.order == 2 ? name : "a central moment");
  if (measure.order < 1 || measure.order > highest_order)
    refuse(operation, ": a central moment has an order from 1 to ", highest_order, ", not ", measure.order);
}

}  // namespace riffle::detail::everyday
