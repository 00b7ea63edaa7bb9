// The dense vector operations of an iterative solver, with the same bits on every backend.
#pragma once

#include <riffle/detail/dense_views.hpp>
#include <riffle/detail/kernels/dense.hpp>

namespace riffle {
namespace detail {

template <class View>
concept ScalarView = Kokkos::is_view_v<View> && View::rank() == 0;

template <class Exec, ArrayView View>
auto* vector_data(const char* operation, const char* name, const View& view) {
  static_assert(has_kernels_for<ElementOf<View>>,
                "Riffle was built without this value type: add it to RIFFLE_TYPES");
  return kernel_pointer(contiguous_data<Exec>(operation, name, view));
}

template <class Exec, ScalarView View>
auto* scalar_data(const char* operation, const char* name, const View& view) {
  static_assert(can_access<Exec, typename View::memory_space>,
                "the execution space cannot access the memory space of this View");
  if (view.data() == nullptr) refuse(operation, ": ", name, " is a View with no memory");
  return kernel_pointer(view.data());
}

template <ArrayView XView, ArrayView YView>
Count common_size(const char* operation, const XView& x, const YView& y) {
  static_assert(std::is_same_v<KernelType<ElementOf<XView>>, KernelType<ElementOf<YView>>>,
                "x and y must have one element type");
  if (x.extent(0) != y.extent(0))
    refuse(operation, ": x has ", x.extent(0), " elements but y has ", y.extent(0));
  return static_cast<Count>(x.extent(0));
}

template <class Exec, class Element, class Given>
Factor<KernelType<Element>> factor_of(const char* name, const Given& given) {
  if constexpr (ScalarView<Given>) {
    return {{}, scalar_data<Exec>("axpby", name, given)};
  } else {
    return {kernel_value(static_cast<Element>(given)), nullptr};
  }
}

/// Calls compute(result) with a View of one T in the memory of `exec`, and waits for its value.
template <class T, class Exec, class Compute>
T computed_on_device(const Exec& exec, const Compute& compute) {
  const auto device = device_of(exec);
  const Buffer<T> result(device, 1);
  compute(Kokkos::View<T, MemorySpaceOf<Exec>>(result.data()));
  T value{};
  device.read_bytes(&value, result.data(), sizeof(T));
  return value;
}

}  // namespace detail

/// Workspace for dots and norms of vectors up to some size. Its calls never allocate or wait, so a CUDA
/// graph can capture them. They must not overlap in time.
template <class Exec>
class ReductionPlan {
 public:
  /// Programs call `reduction_plan`.
  ReductionPlan(const Exec& exec, Count size)
      : size_(size), workspace_(detail::reduction_workspace(detail::device_of(exec), size)) {}

  /// As the free `dot` that fills a View.
  template <detail::ArrayView XView, detail::ArrayView YView, detail::ScalarView Result>
  void dot(const Exec& exec, const XView& x, const YView& y, const Result& result) {
    const Count size = detail::common_size("dot", x, y);
    detail::dot<decltype(detail::device_of(exec)), detail::KernelType<detail::ElementOf<XView>>>(
        detail::device_of(exec), size, detail::vector_data<Exec>("dot", "x", x),
        detail::vector_data<Exec>("dot", "y", y), workspace_for("dot", size),
        detail::scalar_data<Exec>("dot", "result", result));
  }

  /// As the free `norm2` that fills a View.
  template <detail::ArrayView XView, detail::ScalarView Result>
  void norm2(const Exec& exec, const XView& x, const Result& result) {
    const auto size = static_cast<Count>(x.extent(0));
    detail::norm2(detail::device_of(exec), size, detail::vector_data<Exec>("norm2", "x", x),
                  workspace_for("norm2", size), detail::scalar_data<Exec>("norm2", "result", result));
  }

 private:
  std::byte* workspace_for(const char* operation, Count size) {
    if (size > size_) detail::refuse(operation, ": x has ", size, " elements but the plan is for ", size_);
    if (workspace_.size() > 0 && workspace_.data() == nullptr)
      detail::refuse(operation, ": the plan has been moved from");
    return workspace_.data();
  }

  Count size_;
  detail::Buffer<std::byte> workspace_;
};

/// A plan for dots and norms of vectors of up to `size` elements. Allocates.
template <Executor Exec>
ReductionPlan<Exec> reduction_plan(const Exec& exec, Count size) {
  if (size < 0) detail::refuse("reduction_plan: a vector cannot have ", size, " elements");
  return {exec, size};
}

/// The sum of conj(x[i]) y[i], left in a View of rank 0. Does not wait.
template <Executor Exec, detail::ArrayView XView, detail::ArrayView YView, detail::ScalarView Result>
void dot(const Exec& exec, const XView& x, const YView& y, const Result& result) {
  ReductionPlan<Exec>(exec, x.extent(0)).dot(exec, x, y, result);
}

/// The same, returned. Waits.
template <Executor Exec, detail::ArrayView XView, detail::ArrayView YView>
auto dot(const Exec& exec, const XView& x, const YView& y) {
  return detail::computed_on_device<detail::ElementOf<XView>>(
      exec, [&](const auto& result) { riffle::dot(exec, x, y, result); });
}

/// The Euclidean norm, left in a View of rank 0. No square overflows or underflows. Does not wait.
template <Executor Exec, detail::ArrayView XView, detail::ScalarView Result>
void norm2(const Exec& exec, const XView& x, const Result& result) {
  ReductionPlan<Exec>(exec, x.extent(0)).norm2(exec, x, result);
}

/// The same, returned. Waits.
template <Executor Exec, detail::ArrayView XView>
auto norm2(const Exec& exec, const XView& x) {
  using Real = detail::RealPart<detail::KernelType<detail::ElementOf<XView>>>;
  return detail::computed_on_device<Real>(exec, [&](const auto& result) { riffle::norm2(exec, x, result); });
}

/// y = alpha x + beta y. Each factor is a number or a View of rank 0. With beta = 0, y is never read. x may
/// be y, but may not overlap it otherwise. Never allocates or waits.
template <Executor Exec, class Alpha, detail::ArrayView XView, class Beta, detail::ArrayView YView>
void axpby(const Exec& exec, const Alpha& alpha, const XView& x, const Beta& beta, const YView& y) {
  using Element = detail::ElementOf<YView>;
  const Count size = detail::common_size("axpby", x, y);
  const auto* from = detail::vector_data<Exec>("axpby", "x", x);
  auto* to = detail::vector_data<Exec>("axpby", "y", y);
  const auto x_factor = detail::factor_of<Exec, Element>("alpha", alpha);
  const auto y_factor = detail::factor_of<Exec, Element>("beta", beta);
  if (from != to && detail::overlap(from, size, to, size)) detail::refuse("axpby: x and y overlap");
  if (detail::overlap(x_factor.at, 1, to, size) || detail::overlap(y_factor.at, 1, to, size)) {
    detail::refuse("axpby: a factor lies inside y");
  }
  detail::axpby(detail::device_of(exec), size, x_factor, from, y_factor, to);
}

}  // namespace riffle
