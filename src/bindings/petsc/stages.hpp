// A product of two or three factors as calls of SpGEMM, at once or through plans.
#pragma once

#include <riffle/detail/kernels/spgemm.hpp>

#include "factors.hpp"

namespace riffle::detail::petsc {

/// A matrix in the pool, or with NoValue a pattern.
template <class V>
class Result final : public CsrSink<V, Index, Index> {
 public:
  [[nodiscard]] Pattern pattern() const {
    const CsrShape& shape = this->shape();
    return {shape.rows, shape.cols, shape.nnz, offsets_.data(), columns_.data(), 0, shape.facts()};
  }
  [[nodiscard]] Matrix matrix() const { return {pattern(), values_.data()}; }
  [[nodiscard]] Factor factor() const { return {nullptr, Op::none, {matrix()}}; }

 private:
  CsrArrays<V, Index, Index> provide(const char* /*operation*/) override {
    offsets_ = Buffer<Index>(device(), this->shape().rows + 1);
    columns_ = Buffer<Index>(device(), this->shape().nnz);
    if constexpr (std::is_same_v<V, NoValue>) {
      return {offsets_.data(), columns_.data(), nullptr};
    } else {
      values_ = Buffer<Value>(device(), this->shape().nnz);
      return {offsets_.data(), columns_.data(), values_.data()};
    }
  }

  Buffer<Index> offsets_;
  Buffer<Index> columns_;
  Buffer<Value> values_;
};

inline Product<Index, Index> product_of(const Factor& a, const Factor& b) {
  return {"spgemm",
          a.operand.matrix.pattern(),
          b.operand.matrix.pattern(),
          nullptr,
          {.op_a = a.op, .op_b = b.op}};
}

inline void multiply(const Factor& a, const Factor& b, Result<Value>& c) {
  spgemm(device(), product_of(a, b), a.operand.matrix.values, b.operand.matrix.values, one<Value>(), c);
}

inline void multiply(const Factor& a, const Factor& b, Result<NoValue>& c) {
  spgemm_pattern(device(), product_of(a, b), c);
}

template <class V>
void multiply(const Factors& factors, Result<V>& c) {
  if (!factors.are_three()) return multiply(factors.left, factors.right, c);
  Result<V> inner;
  multiply(factors.left, factors.right, inner);
  multiply(factors.outer, inner.factor(), c);
}

/// Refills a product whose factors keep their patterns.
class Plan {
 public:
  explicit Plan(const Factors& factors) {
    Result<NoValue> c;
    if (factors.are_three()) {
      inner_state_ = plan_spgemm<Value>(device(), product_of(factors.left, factors.right), inner_);
      inner_values_ = Buffer<Value>(device(), inner_.shape().nnz);
      state_ = plan_spgemm<Value>(device(), product_of(factors.outer, inner_.factor()), c);
    } else {
      state_ = plan_spgemm<Value>(device(), product_of(factors.left, factors.right), c);
    }
  }

  void run(const Factors& factors, const Pattern& c, Value* values) const {
    const Matrix& left = factors.left.operand.matrix;
    const Matrix& right = factors.right.operand.matrix;
    if (!factors.are_three()) return refill(state_, left, right, c, values);
    refill(inner_state_, left, right, inner_.pattern(), inner_values_.data());
    refill(state_, factors.outer.operand.matrix, {inner_.pattern(), inner_values_.data()}, c, values);
  }

 private:
  using State = ProductState<Value, Index, Index>;

  static void refill(const State& state, const Matrix& a, const Matrix& b, const Pattern& c, Value* values) {
    refill_spgemm(device(), state, a.pattern(), b.pattern(), c, {a.values, b.values, one<Value>(), values});
  }

  State state_;
  // left right, if there are three factors.
  State inner_state_;
  Result<NoValue> inner_;
  Buffer<Value> inner_values_;
};

}  // namespace riffle::detail::petsc
