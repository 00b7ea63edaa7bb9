// Owning wrappers for cuSPARSE's handles, and the trials of the other files in this folder.
#pragma once

#define DISABLE_CUSPARSE_DEPRECATED  // csrcolor is deprecated, and has no successor
#include <cusparse.h>

#include <array>

#include "../cuda_pool.hpp"

namespace riffle::peers::cusparse {

using compare::Element;
using compare::Problem;
using peers::check;
using TrialPointer = std::unique_ptr<compare::Trial>;

inline void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) {
    cudaGetLastError();
    throw std::runtime_error(cusparseGetErrorString(status));
  }
}

template <auto Function>
struct Call {
  template <class T>
  void operator()(T* object) const {
    Function(object);
  }
};

template <class Pointer, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Pointer>, Call<Destroy>>;

/// Calls a cusparseCreate function, whose first argument is its result.
template <class Owner, class Create, class... Arguments>
Owner create(Create function, Arguments... arguments) {
  typename Owner::pointer object = nullptr;
  check(function(&object, arguments...));
  return Owner(object);
}

using SparseMatrix = Owned<cusparseSpMatDescr_t, cusparseDestroySpMat>;

inline constexpr auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;

inline cudaDataType value_type(const compare::Array& values) {
  if (values.element == Element::complex128) {
    return CUDA_C_64F;
  }
  return values.element == Element::real32 ? CUDA_R_32F : CUDA_R_64F;
}

/// 1 and 0 in the type of `values`.
inline const void* one(const compare::Array& values) {
  static constexpr float single = 1;
  static constexpr std::array<double, 2> real_or_complex{1, 0};
  return values.element == Element::real32 ? static_cast<const void*>(&single) : real_or_complex.data();
}
inline constexpr std::array<double, 2> zero{};

inline SparseMatrix describe(const compare::Csr& a) {
  const auto index = a.indices.element == Element::int64 ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
  return create<SparseMatrix>(cusparseCreateCsr, a.rows, a.cols, a.entries(), a.offsets.data, a.indices.data,
                              a.values.data, index, index, CUSPARSE_INDEX_BASE_ZERO, value_type(a.values));
}

/// A result matrix: its offsets are allocated at once, and its entries when their number is known.
class Output {
 public:
  Output() = default;
  Output(std::int64_t rows, std::int64_t cols, const compare::Csr& types)
      : csr_{rows,
             cols,
             {nullptr, rows + 1, types.offsets.element},
             {nullptr, 0, types.indices.element},
             {nullptr, 0, types.values.element}} {
    allocate(csr_.offsets, offsets_);
  }
  void allocate_entries(std::int64_t count) {
    csr_.indices.size = csr_.values.size = count;
    allocate(csr_.indices, indices_);
    allocate(csr_.values, values_);
  }
  [[nodiscard]] const compare::Csr& csr() const { return csr_; }
  [[nodiscard]] compare::Result result() const { return {csr_.offsets, csr_.indices, csr_.values}; }

 private:
  static void allocate(compare::Array& array, DeviceBuffer& buffer) {
    buffer = DeviceBuffer(array.bytes());
    array.data = buffer.get();
  }

  compare::Csr csr_;
  DeviceBuffer offsets_;
  DeviceBuffer indices_;
  DeviceBuffer values_;
};

TrialPointer product(cusparseHandle_t handle, const Problem& problem, std::string_view method);
TrialPointer dense_product(cusparseHandle_t handle, const Problem& problem, std::string_view method);
TrialPointer top_row_dots(cusparseHandle_t handle, const Problem& problem, std::string_view method);
TrialPointer blocked_spmv(cusparseHandle_t handle, const Problem& problem);
TrialPointer transpose(cusparseHandle_t handle, const Problem& problem);
TrialPointer add(cusparseHandle_t handle, const Problem& problem);
TrialPointer color(cusparseHandle_t handle, const Problem& problem);

}  // namespace riffle::peers::cusparse
