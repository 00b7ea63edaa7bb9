#pragma once

#include <memory>
#include <riffle/detail/planned_pattern.hpp>

namespace riffle::detail {

template <class Exec>
using DeviceOf = decltype(device_of(std::declval<const Exec&>()));

/// What the plans that keep their own copy of a matrix's values have in common.
template <class Exec, class Matrix, class Planned>
class CopyingPlan {
 public:
  /// Copies the values of `a`, which must have the planned pattern. Never allocates or waits.
  void update(const Exec& exec, const Matrix& a) {
    Planned& plan = planned();
    pattern_.check(operation_, "a", a);
    plan.take_values(device_of(exec), a.template ref<Exec>());
  }

  /// Makes the pattern of `a`, which must equal the planned one, the one that `update` takes. Waits.
  void accept(const Exec& exec, const typename Matrix::Pattern& a) {
    pattern_.check_equal(exec, operation_, "a", a);
    pattern_.replace(a);
  }

 protected:
  CopyingPlan(const char* operation, const Matrix& a, std::unique_ptr<Planned> planned)
      : operation_(operation), pattern_(a.pattern()), planned_(std::move(planned)) {}

  [[nodiscard]] Planned& planned() const {
    if (!planned_) refuse(operation_, ": the plan has been moved from");
    return *planned_;
  }

 private:
  const char* operation_;
  PlannedPattern<typename Matrix::offset_type, typename Matrix::index_type, typename Matrix::memory_space>
      pattern_;
  std::unique_ptr<Planned> planned_;
};

}  // namespace riffle::detail
