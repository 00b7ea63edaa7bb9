// From the harness's arrays to Riffle's types and back, and trials made of lambdas.
#pragma once

#include <any>
#include <functional>
#include <map>
#include <optional>
#include <riffle/csr_matrix.hpp>

#include "compare/contender.hpp"

namespace riffle::compare {

using TrialPointer = std::unique_ptr<Trial>;

/// Wraps a problem's arrays for one executor. A matrix is validated once, which is outside any time.
template <class Exec>
class Operands {
 public:
  using Space = typename Exec::memory_space;
  template <class Value, class Index = int>
  using Matrix = CsrMatrix<Value, Index, Index, Space>;

  explicit Operands(const Exec& exec) : exec_(exec) {}
  [[nodiscard]] const Exec& exec() const { return exec_; }
  void forget() { matrices_.clear(); }

  template <class Value = double, class Index = int>
  [[nodiscard]] Matrix<Value, Index> validated(const Csr& a) const {
    return csr_matrix(exec_, a.rows, a.cols, a.entries(), a.offsets.as<Index>(), a.indices.as<Index>(),
                      a.values.as<Value>());
  }

  template <class Value = double, class Index = int>
  Matrix<Value, Index> matrix(const Csr& a) {
    std::any& known = matrices_[a.offsets.data];
    if (!known.has_value()) known = validated<Value, Index>(a);
    return std::any_cast<Matrix<Value, Index>>(known);
  }

  template <class T>
  static Kokkos::View<T*, Space> vector(const Array& array) {
    return Kokkos::View<T*, Space>(array.as<T>(), array.size);
  }

  template <class T>
  static Kokkos::View<T**, Kokkos::LayoutRight, Space> dense(const Array& array, int columns) {
    return Kokkos::View<T**, Kokkos::LayoutRight, Space>(array.as<T>(), array.size / columns, columns);
  }

 private:
  Exec exec_;
  std::map<const void*, std::any> matrices_;
};

template <class View>
Array array_of(const View& view) {
  return array_of(view.data(), view.size());
}

/// Describes a matrix that an operation returned.
struct AsMatrix {
  template <class Matrix>
  Result operator()(const Matrix& c) const {
    return {array_of(c.row_offsets()), array_of(c.columns()), array_of(c.values())};
  }
};

/// Each run calls `compute`, and `describe` tells where the arrays of what it returned are.
template <class Compute, class Describe>
class CallTrial : public Trial {
 public:
  CallTrial(Compute compute, Describe describe)
      : compute_(std::move(compute)), describe_(std::move(describe)) {}
  void run() override {
    output_.reset();
    output_.emplace(compute_());
  }
  Result result() override { return describe_(output_.value()); }

 private:
  Compute compute_;
  Describe describe_;
  std::optional<std::remove_cvref_t<std::invoke_result_t<Compute&>>> output_;
};

template <class Compute, class Describe = AsMatrix>
TrialPointer trial_of(Compute compute, Describe describe = {}) {
  return std::make_unique<CallTrial<Compute, Describe>>(std::move(compute), std::move(describe));
}

/// For a call that writes to arrays which exist already, and which it keeps alive.
template <class Fill>
TrialPointer trial_filling(const Result& result, Fill fill) {
  return trial_of(
      [result, fill = std::move(fill)]() mutable {
        fill();
        return result;
      },
      std::identity());
}

/// The caller's array for a call to fill. It is allocated in the warm-up, so that no time includes that.
template <class T, class Exec>
class Output {
 public:
  using View = Kokkos::View<T*, typename Exec::memory_space>;

  const View& sized(Count size) {
    if (static_cast<Count>(view_.size()) != size) {
      view_ = View(Kokkos::view_alloc(Kokkos::WithoutInitializing, "riffle::compare::output"), size);
    }
    return view_;
  }

 private:
  View view_;
};

/// For a plan with a pattern(): fill(plan, values) computes that pattern's values.
template <class Value, class Exec, class Plan, class Fill>
TrialPointer trial_refilling(Plan plan, Fill fill) {
  return trial_of(
      [plan = std::move(plan), fill, output = Output<Value, Exec>()]() mutable {
        const auto& pattern = plan.pattern();
        const auto& values = output.sized(pattern.nnz());
        fill(plan, values);
        return Result{array_of(pattern.row_offsets()), array_of(pattern.columns()), array_of(values)};
      },
      std::identity());
}

template <class Exec>
TrialPointer validate_trial(Operands<Exec>& operands, const Problem& problem) {
  return trial_filling({}, [&operands, a = problem.a] {
    if (!operands.validated(a).is_canonical())
      throw std::logic_error("sorted rows were not seen to be sorted");
  });
}

}  // namespace riffle::compare
