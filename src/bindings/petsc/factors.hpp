// Each of PETSc's product types as two or three factors.
#pragma once

#include <array>

#include "plug_in.hpp"

namespace riffle::detail::petsc {

struct Factor {
  Mat mat = nullptr;
  Op op = Op::none;
  Operand operand{};

  [[nodiscard]] PetscLayout row_layout() const { return transposes(op) ? mat->cmap : mat->rmap; }
  [[nodiscard]] PetscLayout column_layout() const { return transposes(op) ? mat->rmap : mat->cmap; }
};

/// outer (left right), where outer may have no matrix.
struct Factors {
  Factor outer, left, right;

  [[nodiscard]] bool are_three() const { return outer.mat != nullptr; }
  [[nodiscard]] PetscLayout row_layout() const { return (are_three() ? outer : left).row_layout(); }
  [[nodiscard]] PetscLayout column_layout() const { return right.column_layout(); }
  /// One field of the three operands.
  template <class T>
  [[nodiscard]] std::array<T, 3> each(T Operand::* field) const {
    return {outer.operand.*field, left.operand.*field, right.operand.*field};
  }
};

inline Factors factors_of(const Mat_Product& product) {
  const Mat a = product.A;
  const Mat b = product.B;
  switch (product.type) {
    case MATPRODUCT_AtB:
      return {{}, {a, Op::transpose}, {b}};
    case MATPRODUCT_ABt:
      return {{}, {a}, {b, Op::transpose}};
    case MATPRODUCT_PtAP:
      return {{b, Op::transpose}, {a}, {b}};
    case MATPRODUCT_RARt:
      return {{b}, {a}, {b, Op::transpose}};
    case MATPRODUCT_ABC:
      return {{a}, {b}, {product.C}};
    default:
      return {{}, {a}, {b}};
  }
}

inline PetscErrorCode read(Factors& factors) {
  for (Factor* factor : {&factors.outer, &factors.left, &factors.right}) {
    if (factor->mat != nullptr) PetscCall(operand_of(factor->mat, factor->operand));
  }
  return 0;
}

}  // namespace riffle::detail::petsc
