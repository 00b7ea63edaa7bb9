// Matrices and plans of any compiled type, and the way back to their C++ types.
#pragma once

#include <any>
#include <memory>

#include "context.hpp"

struct riffle_matrix {
  riffle_csr csr;
  std::any pattern;
  std::any matrix;  ///< Empty for a pattern with no values.
};

struct riffle_plan {
  const char* operation;
  riffle_csr types;  ///< Only the arrays' types are set.
  std::any plan;     ///< A shared_ptr, because plans cannot be copied.
  std::optional<riffle_matrix> result;
  /// Null unless the plan copies values.
  riffle_status (*update)(const riffle_context* context, riffle_plan* plan, const riffle_matrix* a);
};

namespace riffle::detail::c {

inline riffle_csr types_of(riffle_type value, riffle_type offset, riffle_type index) {
  return {0, 0, 0, {nullptr, 0, offset}, {nullptr, 0, index}, {nullptr, 0, value}, 0};
}

[[noreturn]] void refuse_types(const char* operation, const riffle_csr& types);
[[noreturn]] void refuse_operand(const char* operation, const char* name, const riffle_csr& given,
                                 const riffle_csr& expected);

template <class Offset, class Index, class Space>
riffle_matrix handle_of(const CsrPattern<Offset, Index, Space>& a) {
  return {{a.rows(), a.cols(), a.nnz(), array_of(a.row_offsets()), array_of(a.columns()), riffle_array{},
           static_cast<int>(a.base())},
          a,
          {}};
}

template <class Value, class Offset, class Index, class Space>
riffle_matrix handle_of(const CsrMatrix<Value, Offset, Index, Space>& a) {
  riffle_matrix handle = handle_of(a.pattern());
  handle.csr.values = array_of(a.values());
  handle.matrix = a;
  return handle;
}

template <class Plan, class Exec>
Plan& plan_of(const Call<Exec>& call, riffle_plan* given) {
  auto* found = std::any_cast<std::shared_ptr<Plan>>(&required(call.name, "plan", given).plan);
  if (found != nullptr) return **found;
  if (std::string_view(given->operation) != call.name)
    refuse(call.name, ": the plan was made for ", given->operation);
  refuse(call.name, ": the plan was made for other types or for the memory of another backend");
}

/// A call whose types are known. Value is NoValue if it reads only patterns.
template <class Exec, class Value, class Offset, class Index>
struct TypedCall : Call<Exec> {
  using Call<Exec>::name;
  using Pattern = CsrPattern<Offset, Index, MemorySpaceOf<Exec>>;
  using Matrix = CsrMatrix<Value, Offset, Index, MemorySpaceOf<Exec>>;
  static constexpr Tag<Value> value{};
  static constexpr Tag<Offset> offset{};
  static constexpr Tag<Index> index{};

  static riffle_csr types() { return types_of(type_code<Value>, type_code<Offset>, type_code<Index>); }

  auto values(const char* argument, const riffle_array& given) const {
    return this->array(value, argument, given);
  }
  auto indices(const char* argument, const riffle_array& given) const {
    return this->array(index, argument, given);
  }
  const Pattern& pattern(const char* argument, const riffle_matrix* given) const {
    return held<Pattern>(argument, given, &riffle_matrix::pattern);
  }
  const Matrix& matrix(const char* argument, const riffle_matrix* given) const {
    return held<Matrix>(argument, given, &riffle_matrix::matrix);
  }

  /// Gives the caller the matrix or pattern that `make` returns.
  template <class Make>
  void give(riffle_matrix** place, const Make& make) const {
    auto& result = required(name, "the place for the result", place);
    riffle_matrix handle = handle_of(make());
    result = new riffle_matrix(std::move(handle));
  }

  /// The same for a plan.
  template <class Make>
  void give(riffle_plan** place, const Make& make) const {
    using Plan = decltype(make());
    auto& result = required(name, "the place for the plan", place);
    const auto plan = std::make_shared<Plan>(make());
    riffle_plan handle{name, types(), plan, {}, nullptr};
    if constexpr (requires { plan->pattern(); }) {
      handle.result = handle_of(plan->pattern());
    } else {
      handle.update = &update<Plan>;
    }
    result = new riffle_plan(std::move(handle));
  }

 private:
  template <class Held>
  const Held& held(const char* argument, const riffle_matrix* given, std::any riffle_matrix::* part) const {
    const auto* found = std::any_cast<Held>(&(required(name, argument, given).*part));
    if (found == nullptr) refuse_operand(name, argument, given->csr, types());
    return *found;
  }

  template <class Plan>
  static riffle_status update(const riffle_context* context, riffle_plan* plan, const riffle_matrix* a) {
    return on_backend(plan->operation, context, [&]<class Given>(const Call<Given>& call) {
      if constexpr (std::is_same_v<Given, Exec>) {
        plan_of<Plan>(call, plan).update(call.exec, TypedCall{call}.matrix("a", a));
      } else {
        refuse(call.name, ": the plan was made for the memory of another backend");
      }
    });
  }
};

/// Calls work(TypedCall) for these value, offset and index types.
template <class Exec, class Work>
void with_matrix_types(const Call<Exec>& call, const riffle_csr& types, const Work& work) {
#define RIFFLE_TRY(Value, Offset, Index)                                                              \
  if (types.values.type == type_code<Public<Value>> && types.row_offsets.type == type_code<Offset> && \
      types.columns.type == type_code<Index>)                                                         \
    return work(TypedCall<Exec, Public<Value>, Offset, Index>{call});
  RIFFLE_FOR_EACH_MATRIX_TYPE(RIFFLE_TRY)
#undef RIFFLE_TRY
  refuse_types(call.name, types);
}

/// The same for the offset and index types alone.
template <class Exec, class Work>
void with_pattern_types(const Call<Exec>& call, const riffle_csr& types, const Work& work) {
#define RIFFLE_TRY(Offset, Index)                                                            \
  if (types.row_offsets.type == type_code<Offset> && types.columns.type == type_code<Index>) \
    return work(TypedCall<Exec, NoValue, Offset, Index>{call});
  RIFFLE_FOR_EACH_PATTERN_TYPE(RIFFLE_TRY)
#undef RIFFLE_TRY
  refuse_types(call.name, types);
}

/// A whole call in the value, offset and index types that `types` checks and returns. Nesting these lambdas
/// in the caller instead makes nvcc 13.0 abort.
template <class Types, class Work>
riffle_status on_matrix_types(const char* operation, const riffle_context* context, const Types& types,
                              const Work& work) noexcept {
  return on_backend(operation, context, [&](const auto& call) { with_matrix_types(call, types(), work); });
}

/// The same for the offset and index types alone.
template <class Types, class Work>
riffle_status on_pattern_types(const char* operation, const riffle_context* context, const Types& types,
                               const Work& work) noexcept {
  return on_backend(operation, context, [&](const auto& call) { with_pattern_types(call, types(), work); });
}

/// A whole call in the types of the matrix `a`.
template <class Work>
riffle_status on_matrix(const char* operation, const riffle_context* context, const riffle_matrix* a,
                        const Work& work) noexcept {
  return on_backend(operation, context, [&](const auto& call) {
    if (!required(operation, "a", a).matrix.has_value()) refuse(operation, ": a has no values");
    with_matrix_types(call, a->csr, work);
  });
}

/// A whole call in the offset and index types of `a`.
template <class Work>
riffle_status on_pattern(const char* operation, const riffle_context* context, const riffle_matrix* a,
                         const Work& work) noexcept {
  return on_backend(operation, context, [&](const auto& call) {
    with_pattern_types(call, required(operation, "a", a).csr, work);
  });
}

/// The offset and index types of `pattern`, with the type of `values`.
inline riffle_csr types_with(const char* operation, const riffle_csr& pattern, const riffle_array& values) {
  check_array(operation, "values", values);
  return types_of(values.type, pattern.row_offsets.type, pattern.columns.type);
}

/// A whole call that puts values on a pattern.
template <class Work>
riffle_status on_values(const char* operation, const riffle_context* context, const riffle_matrix* pattern,
                        const riffle_array& values, const Work& work) noexcept {
  return on_backend(operation, context, [&](const auto& call) {
    with_matrix_types(call, types_with(operation, required(operation, "pattern", pattern).csr, values), work);
  });
}

/// The same for the pattern of a plan.
template <class Work>
riffle_status on_planned_values(const char* operation, const riffle_context* context, const riffle_plan* plan,
                                const riffle_array& values, const Work& work) noexcept {
  return on_backend(operation, context, [&](const auto& call) {
    with_matrix_types(call, types_with(operation, required(operation, "plan", plan).types, values), work);
  });
}

/// A whole call in the types of the matrix that a plan has copied.
template <class Work>
riffle_status on_plan(const char* operation, const riffle_context* context, const riffle_plan* plan,
                      const Work& work) noexcept {
  return on_backend(operation, context, [&](const auto& call) {
    if (required(operation, "plan", plan).update == nullptr)
      refuse(operation, ": the plan was made for ", plan->operation);
    with_matrix_types(call, plan->types, work);
  });
}

}  // namespace riffle::detail::c
