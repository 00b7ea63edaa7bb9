// Making, reading and destroying matrices and plans.
#include "handles.hpp"

namespace riffle::detail::c {
namespace {

std::string describe_types(const riffle_csr& types) {
  const auto pattern =
      message(type_name(types.row_offsets.type), " offsets and ", type_name(types.columns.type), " indices");
  return types.values.type == 0 ? pattern : message(type_name(types.values.type), " values, ", pattern);
}

std::size_t size_of_type(riffle_type type) {
  constexpr std::size_t sizes[] = {4, 8, 4, 8, 8, 16};
  return sizes[type - RIFFLE_INT32];
}

template <class C>
typename C::Pattern wrap_pattern(const C& call, Count rows, Count cols, const riffle_array& row_offsets,
                                 const riffle_array& columns, const riffle_csr_options* options) {
  const auto given = or_zeros(options);
  const auto validation =
      enumerator(call.name, "validation", given.validation, Validation::skip_and_assume_canonical);
  return csr_pattern(call.exec, rows, cols, call.array(call.offset, "row_offsets", row_offsets),
                     call.indices("columns", columns), {call.base(given.base), validation});
}

}  // namespace

void refuse_types(const char* operation, const riffle_csr& types) {
  throw Unsupported(message(operation, ": Riffle was built without ", describe_types(types)));
}

void refuse_operand(const char* operation, const char* name, const riffle_csr& given,
                    const riffle_csr& expected) {
  const bool same = (expected.values.type == 0 || given.values.type == expected.values.type) &&
                    given.row_offsets.type == expected.row_offsets.type &&
                    given.columns.type == expected.columns.type;
  if (same) refuse(operation, ": ", name, " lies in the memory of another backend");
  refuse(operation, ": ", name, " has ", describe_types(given), " but must have ", describe_types(expected));
}

extern "C" {

riffle_status riffle_csr_matrix(const riffle_context* context, int64_t rows, int64_t cols,
                                riffle_array row_offsets, riffle_array columns, riffle_array values,
                                const riffle_csr_options* options, riffle_matrix** a) {
  const auto pattern_types = [&] {
    check_array("csr", "row_offsets", row_offsets);
    check_array("csr", "columns", columns);
    return types_of(0, row_offsets.type, columns.type);
  };
  if (!is_given(values)) {
    return on_pattern_types("csr", context, pattern_types, [&](const auto& call) {
      call.give(a, [&] { return wrap_pattern(call, rows, cols, row_offsets, columns, options); });
    });
  }
  const auto types = [&] { return types_with("csr", pattern_types(), values); };
  return on_matrix_types("csr", context, types, [&]<class C>(const C& call) {
    call.give(a, [&] {
      return typename C::Matrix(wrap_pattern(call, rows, cols, row_offsets, columns, options),
                                call.values("values", values));
    });
  });
}

riffle_status riffle_with_values(const riffle_context* context, const riffle_matrix* a, riffle_array values,
                                 riffle_matrix** b) {
  return on_values("with_values", context, a, values, [&]<class C>(const C& call) {
    call.give(b, [&] { return typename C::Matrix(call.pattern("a", a), call.values("values", values)); });
  });
}

riffle_status riffle_matrix_csr(const riffle_matrix* a, riffle_csr* csr) {
  return guarded([&] { required("matrix_csr", "csr", csr) = required("matrix_csr", "a", a).csr; });
}

riffle_status riffle_matrix_copy(const riffle_context* context, const riffle_matrix* a,
                                 riffle_array row_offsets, riffle_array columns, riffle_array values) {
  return on_pattern("matrix_copy", context, a, [&](const auto& call) {
    call.pattern("a", a);  // Refuses a matrix in other memory.
    if (is_given(values) && !a->matrix.has_value()) refuse(call.name, ": a has no values");
    const std::tuple<const char*, riffle_array, riffle_array> copies[] = {
        {"row_offsets", row_offsets, a->csr.row_offsets},
        {"columns", columns, a->csr.columns},
        {"values", values, a->csr.values}};
    for (const auto& [name, to, from] : copies) {
      if (!is_given(to)) continue;
      check_array(call.name, name, to, from.type);
      if (to.size < from.size)
        refuse(call.name, ": ", name, " needs ", from.size, " elements but has ", to.size);
      if (from.size > 0) required(call.name, name, static_cast<char*>(to.data));
    }
    for (const auto& [name, to, from] : copies) {
      if (is_given(to) && from.size > 0 && to.data != from.data)
        device_of(call.exec).read_bytes(to.data, from.data, from.size * size_of_type(from.type));
    }
  });
}

void riffle_matrix_destroy(riffle_matrix* a) { destroy(a); }

riffle_status riffle_plan_pattern(const riffle_plan* plan, riffle_matrix** pattern) {
  return guarded([&] {
    auto& result = required("plan_pattern", "the place for the result", pattern);
    if (!required("plan_pattern", "plan", plan).result)
      refuse("plan_pattern: a plan for ", plan->operation, " has no sparse result");
    result = new riffle_matrix(*plan->result);
  });
}

riffle_status riffle_plan_update(const riffle_context* context, riffle_plan* plan, const riffle_matrix* a) {
  const riffle_status status = guarded([&] {
    if (required("plan_update", "plan", plan).update == nullptr)
      refuse("plan_update: a plan for ", plan->operation, " holds no values; its run takes them");
  });
  return status != RIFFLE_SUCCESS ? status : plan->update(context, plan, a);
}

void riffle_plan_destroy(riffle_plan* plan) { destroy(plan); }

}  // extern "C"
}  // namespace riffle::detail::c
