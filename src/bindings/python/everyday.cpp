#include "everyday.hpp"

#include <riffle/boundary.hpp>
#include <riffle/convert.hpp>
#include <riffle/elementwise.hpp>
#include <riffle/reorganize.hpp>
#include <riffle/statistics.hpp>

#include "../c/handles.hpp"

namespace riffle::python {
namespace {

using detail::c::on_matrix;
using detail::c::Tag;

/// A whole call whose result is the matrix make(call, a).
template <class Make>
riffle_status derive(const char* operation, ContextRef context, MatrixRef a, riffle_matrix** c,
                     const Make& make) {
  return on_matrix(operation, context, a,
                   [&](const auto& call) { call.give(c, [&] { return make(call, call.matrix("a", a)); }); });
}

/// The same for join(exec, parts).
template <class Join>
riffle_status stack(const char* operation, ContextRef context, const std::vector<MatrixRef>& parts,
                    riffle_matrix** c, const Join& join) {
  return derive(operation, context, parts.empty() ? nullptr : parts[0], c,
                [&]<class Matrix>(const auto& call, const Matrix&) {
                  std::vector<Matrix> typed;
                  for (MatrixRef part : parts) typed.push_back(call.matrix("a part", part));
                  return join(call.exec, typed);
                });
}

/// A whole call with no sparse input, whose result has these types and is make(call).
template <class Make>
riffle_status create(const char* operation, ContextRef context, Types types, riffle_matrix** c,
                     const Make& make) {
  return detail::c::on_matrix_types(
      operation, context, [&] { return std::apply(detail::c::types_of, types); },
      [&](const auto& call) { call.give(c, [&] { return make(call); }); });
}

template <class Call>
auto value_of(const Call& call, Number x) {
  const riffle_scaling factors{x.real(), 0, x.imag(), 0};
  return call.scaling(call.value, &factors).alpha;
}

detail::everyday::Measure measure_of(Measure given) {
  if (const int* order = std::get_if<int>(&given)) return CentralMoment{*order};
  return std::get<Statistic>(given);
}

template <class View>
OwnedArray owned(const View& view) {
  return {detail::c::array_of(view), view};
}

/// Calls work(TypedCall) for the types that a conversion gives, unless it would lose imaginary parts.
template <class Call, class Work>
void with_converted_types(const Call& call, Types types, const Work& work) {
  detail::c::with_matrix_types(call, std::apply(detail::c::types_of, types), [&]<class To>(const To& to) {
    using detail::everyday::ValueOf;
    if constexpr (detail::is_complex<ValueOf<typename Call::Matrix>> &&
                  !detail::is_complex<ValueOf<typename To::Matrix>>) {
      throw detail::c::Unsupported("convert: a complex matrix cannot become a real one");
    } else {
      work(to);
    }
  });
}

}  // namespace

riffle_status unary(ContextRef context, MatrixRef a, Unary function, riffle_matrix** c) {
  return derive("elementwise", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::elementwise(call.exec, function, input);
  });
}

riffle_status with_number(ContextRef context, MatrixRef a, Binary function, Number x, riffle_matrix** c) {
  return derive("elementwise", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::elementwise(call.exec, function, input, value_of(call, x));
  });
}

riffle_status with_dense(ContextRef context, MatrixRef a, Binary function, riffle_dense x,
                         riffle_matrix** c) {
  return derive("elementwise", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::elementwise(call.exec, function, input, call.dense(call.value, "x", x));
  });
}

riffle_status with_sparse(ContextRef context, MatrixRef a, Binary function, MatrixRef b, riffle_matrix** c) {
  return derive("elementwise", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::elementwise(call.exec, function, input, call.matrix("b", b));
  });
}

riffle_status with_vector(ContextRef context, MatrixRef a, VectorCall which, riffle_array x,
                          riffle_matrix** c) {
  return derive("scale", context, a, c, [&](const auto& call, const auto& input) {
    const auto vector = call.values("x", x);
    if (which == VectorCall::scale_rows) return scale_rows(call.exec, input, vector);
    if (which == VectorCall::scale_columns) return scale_columns(call.exec, input, vector);
    if (which == VectorCall::divide_rows) return divide_rows(call.exec, input, vector);
    return divide_columns(call.exec, input, vector);
  });
}

riffle_status add_to_dense(ContextRef context, Number alpha, MatrixRef a, riffle_dense y) {
  return on_matrix("add_to_dense", context, a, [&](const auto& call) {
    riffle::add_to_dense(call.exec, value_of(call, alpha), call.matrix("a", a),
                         call.dense(call.value, "y", y));
  });
}

riffle_status drop(ContextRef context, MatrixRef a, Binary comparison, Number threshold, riffle_matrix** c) {
  return derive("drop", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::drop(call.exec, input, comparison, value_of(call, threshold));
  });
}

riffle_status drop_small(ContextRef context, MatrixRef a, double tolerance, riffle_matrix** c) {
  return derive("drop_small", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::drop_small(call.exec, input, tolerance);
  });
}

riffle_status summarize(ContextRef context, MatrixRef a, Measure statistic, Per per, riffle_array result) {
  return on_matrix("summarize", context, a, [&](const auto& call) {
    riffle::summarize(call.exec, call.matrix("a", a), measure_of(statistic), per,
                      call.values("result", result));
  });
}

riffle_status count(ContextRef context, MatrixRef a, CountCall which, Per per, riffle_array result) {
  return on_matrix("count", context, a, [&](const auto& call) {
    const auto& input = call.matrix("a", a);
    const auto counts = call.array(Tag<Count>(), "result", result);
    if (which == CountCall::count_nonzeros) count_nonzeros(call.exec, input, per, counts);
    if (which == CountCall::argmin) argmin(call.exec, input, per, counts);
    if (which == CountCall::argmax) argmax(call.exec, input, per, counts);
  });
}

riffle_status sum_of_products(ContextRef context, const std::vector<MatrixRef>& factors,
                              riffle_array result) {
  return on_matrix("sum_of_products", context, factors.at(0), [&](const auto& call) {
    const auto& a = call.matrix("a", factors[0]);
    const auto& b = call.matrix("b", factors.at(1));
    const auto sum = call.values("result", result);
    if (factors.size() == 2) {
      riffle::sum_of_products(call.exec, a, b, sum);
    } else {
      riffle::sum_of_products(call.exec, a, b, call.matrix("c", factors[2]), sum);
    }
  });
}

riffle_status summarize_groups(ContextRef context, MatrixRef a, Measure statistic, riffle_array labels,
                               Count groups, riffle_matrix** c) {
  return derive("summarize_groups", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::summarize_groups(call.exec, input, measure_of(statistic), call.indices("labels", labels),
                                    groups);
  });
}

riffle_status covariance(ContextRef context, MatrixRef a, riffle_dense result) {
  return on_matrix("covariance", context, a, [&](const auto& call) {
    riffle::covariance(call.exec, call.matrix("a", a), call.dense(call.value, "result", result));
  });
}

riffle_status vstack(ContextRef context, const std::vector<MatrixRef>& parts, riffle_matrix** c) {
  return stack("vstack", context, parts, c,
               [](const auto& exec, const auto& typed) { return riffle::vstack(exec, typed); });
}

riffle_status hstack(ContextRef context, const std::vector<MatrixRef>& parts, riffle_matrix** c) {
  return stack("hstack", context, parts, c,
               [](const auto& exec, const auto& typed) { return riffle::hstack(exec, typed); });
}

riffle_status reshape(ContextRef context, MatrixRef a, Count rows, Count cols, riffle_matrix** c) {
  return derive("reshape", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::reshape(call.exec, input, rows, cols);
  });
}

riffle_status select_rows(ContextRef context, MatrixRef a, riffle_array rows, riffle_matrix** c) {
  return derive("select_rows", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::select_rows(call.exec, input, call.indices("rows", rows));
  });
}

riffle_status select_columns(ContextRef context, MatrixRef a, riffle_array columns, riffle_matrix** c) {
  return derive("select_columns", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::select_columns(call.exec, input, call.indices("columns", columns));
  });
}

riffle_status row_order(ContextRef context, MatrixRef a, riffle_array keys, SortOrder order,
                        OwnedArray* rows) {
  return on_matrix("sort_rows", context, a, [&](const auto& call) {
    detail::c::with_type_of<std::int32_t, std::int64_t, float, double>(
        call.name, "keys", keys, [&](auto key) {
          *rows =
              owned(riffle::row_order(call.exec, call.matrix("a", a), call.array(key, "keys", keys), order));
        });
  });
}

riffle_status upper_triangle(ContextRef context, MatrixRef a, Count offset, riffle_matrix** c) {
  return derive("upper_triangle", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::upper_triangle(call.exec, input, offset);
  });
}

riffle_status lower_triangle(ContextRef context, MatrixRef a, Count offset, riffle_matrix** c) {
  return derive("lower_triangle", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::lower_triangle(call.exec, input, offset);
  });
}

riffle_status diagonal(ContextRef context, MatrixRef a, Count offset, riffle_array result) {
  return on_matrix("diagonal", context, a, [&](const auto& call) {
    riffle::diagonal(call.exec, call.matrix("a", a), offset, call.values("result", result));
  });
}

riffle_status zero_lines(ContextRef context, MatrixRef a, ZeroCall which, riffle_array lines, Number diagonal,
                         riffle_matrix** c) {
  return derive("zero_rows", context, a, c, [&](const auto& call, const auto& input) {
    const auto list = call.indices("the list", lines);
    const auto value = value_of(call, diagonal);
    if (which == ZeroCall::zero_rows) return zero_rows(call.exec, input, list, value);
    if (which == ZeroCall::zero_columns) return zero_columns(call.exec, input, list, value);
    return zero_rows_and_columns(call.exec, input, list, value);
  });
}

riffle_status shift_diagonal(ContextRef context, MatrixRef a, Number shift, riffle_matrix** c) {
  return derive("shift_diagonal", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::shift_diagonal(call.exec, input, value_of(call, shift));
  });
}

riffle_status from_dense(ContextRef context, riffle_dense x, Types types, riffle_matrix** c) {
  return create("from_dense", context, types, c, [&]<class C>(const C& call) {
    return riffle::from_dense<typename C::Matrix::offset_type, typename C::Matrix::index_type>(
        call.exec, call.dense(call.value, "x", x));
  });
}

riffle_status to_dense(ContextRef context, MatrixRef a, riffle_dense result) {
  return on_matrix("to_dense", context, a, [&](const auto& call) {
    riffle::to_dense(call.exec, call.matrix("a", a), call.dense(call.value, "result", result));
  });
}

riffle_status one_hot(ContextRef context, riffle_dense table, const std::vector<Count>& categories,
                      Types types, riffle_matrix** c) {
  return create("one_hot", context, types, c, [&]<class C>(const C& call) {
    return riffle::one_hot<typename C::Matrix::value_type, typename C::Matrix::offset_type>(
        call.exec, call.dense(call.index, "table", table), categories);
  });
}

riffle_status from_blocks(ContextRef context, MatrixRef blocks, int block_rows, int block_cols,
                          riffle_array values, riffle_matrix** c) {
  return detail::c::on_values("from_blocks", context, blocks, values, [&](const auto& call) {
    const BlockCsrMatrix a{call.pattern("blocks", blocks), BlockSize{block_rows, block_cols},
                           call.values("values", values)};
    call.give(c, [&] { return riffle::from_blocks(call.exec, a); });
  });
}

riffle_status to_blocks(ContextRef context, MatrixRef a, int block_rows, int block_cols,
                        BlockArrays* blocks) {
  return on_matrix("to_blocks", context, a, [&](const auto& call) {
    const auto made = riffle::to_blocks(call.exec, call.matrix("a", a), {block_rows, block_cols});
    *blocks = {owned(made.blocks.row_offsets()), owned(made.blocks.columns()), owned(made.values)};
  });
}

riffle_status convert_values(ContextRef context, MatrixRef a, riffle_type value, riffle_matrix** c) {
  return on_matrix("convert", context, a, [&]<class From>(const From& call) {
    with_converted_types(
        call, {value, a->csr.row_offsets.type, a->csr.columns.type}, [&]<class To>(const To&) {
          // No other pair is reached, so none is compiled.
          if constexpr (std::is_same_v<typename From::Pattern, typename To::Pattern>) {
            call.give(c, [&] {
              return riffle::convert_values<typename To::Matrix::value_type>(call.exec, call.matrix("a", a));
            });
          }
        });
  });
}

riffle_status convert(ContextRef context, MatrixRef a, Types types, riffle_matrix** c) {
  return on_matrix("convert", context, a, [&](const auto& call) {
    with_converted_types(call, types, [&]<class To>(const To&) {
      using Matrix = typename To::Matrix;
      call.give(c, [&] {
        return riffle::convert<typename Matrix::value_type, typename Matrix::offset_type,
                               typename Matrix::index_type>(call.exec, call.matrix("a", a));
      });
    });
  });
}

}  // namespace riffle::python
