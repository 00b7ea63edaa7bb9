// The products of two or three sequential AIJ matrices. They read their factors' values in place.
#include <algorithm>
#include <array>
#include <memory>
#include <riffle/detail/kernels/spgemm.hpp>
#include <vector>

#include "plug_in.hpp"

namespace riffle::detail::petsc {
namespace {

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
};

Factors factors_of(const Mat_Product& product) {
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

PetscErrorCode read(Factors& factors) {
  for (Factor* factor : {&factors.outer, &factors.left, &factors.right}) {
    if (factor->mat != nullptr) PetscCall(operand_of(factor->mat, factor->operand));
  }
  return 0;
}

/// The plan of one product of two matrices, and the pattern of its result.
class Stage final : CsrSink<NoValue, Index, Index> {
 public:
  void plan(const Factor& a, const Factor& b) {
    const Product<Index, Index> product{"spgemm",
                                        a.operand.matrix.pattern(),
                                        b.operand.matrix.pattern(),
                                        nullptr,
                                        {.op_a = a.op, .op_b = b.op}};
    state_ = plan_spgemm<Value>(device(), product, static_cast<CsrSink&>(*this));
  }

  [[nodiscard]] Pattern pattern() const {
    return {shape().rows, shape().cols, shape().nnz, offsets_.data(), columns_.data(), 0, shape().facts()};
  }

  /// Once PETSc has a copy.
  void drop_pattern() {
    offsets_ = {};
    columns_ = {};
  }

  void run(const Matrix& a, const Matrix& b, const Pattern& c, Value* values) const {
    refill_spgemm(device(), state_, a.pattern(), b.pattern(), c, {a.values, b.values, one<Value>(), values});
  }

 private:
  [[nodiscard]] bool takes_upper_bound() const override { return false; }
  CsrArrays<NoValue, Index, Index> provide(const char* /*operation*/) override {
    offsets_ = Buffer<Index>(device(), shape().rows + 1);
    columns_ = Buffer<Index>(device(), shape().nnz);
    return {offsets_.data(), columns_.data(), nullptr};
  }

  ProductState<Value, Index, Index> state_;
  Buffer<Index> offsets_;
  Buffer<Index> columns_;
};

struct Plan {
  using Identities = std::array<std::uint64_t, 3>;

  Identities identities{};
  PetscObjectState result_state = -1;  ///< The count of changes to the result's pattern.
  Stage inner;                         ///< Unused with two factors.
  Buffer<Value> inner_values;
  Stage last;

  static Identities identities_of(const Factors& factors) {
    return {factors.outer.operand.identity, factors.left.operand.identity, factors.right.operand.identity};
  }
  [[nodiscard]] Matrix inner_product() const { return {inner.pattern(), inner_values.data()}; }
};

/// The result's own arrays, which need no validation.
PetscErrorCode arrays_of(Mat c, Pattern& pattern) {
  const PetscInt* offsets = nullptr;
  const PetscInt* columns = nullptr;
  PetscCall(MatSeqAIJGetCSRAndMemType(c, &offsets, &columns, nullptr, nullptr));
  pattern.offsets = reinterpret_cast<const Index*>(offsets);
  pattern.columns = reinterpret_cast<const Index*>(columns);
  return 0;
}

PetscErrorCode assemble(Mat c) {
  PetscCall(MatAssemblyBegin(c, MAT_FINAL_ASSEMBLY));
  return MatAssemblyEnd(c, MAT_FINAL_ASSEMBLY);
}

/// Gives `c` this pattern. An equal one is left alone, so that whatever depends on it stays valid.
PetscErrorCode set_pattern(Mat c, const Pattern& pattern) {
  if (c->assembled) {
    Pattern old = pattern;
    PetscCall(arrays_of(c, old));
    if (std::equal(old.offsets, old.offsets + old.rows + 1, pattern.offsets) &&
        std::equal(old.columns, old.columns + old.nnz, pattern.columns))
      return 0;
  }
  std::vector<PetscInt> lengths;
  PetscCall(guarded([&] { lengths.resize(pattern.rows); }));
  for (Count row = 0; row < pattern.rows; ++row) lengths[row] = pattern.row_length(row);
  PetscCall(MatSeqAIJSetPreallocation(c, 0, lengths.data()));
  if (pattern.nnz > 0)
    PetscCall(MatSeqAIJSetColumnIndices(c, reinterpret_cast<PetscInt*>(const_cast<Index*>(pattern.columns))));
  PetscCall(MatSetOption(c, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));  // As in PETSc's own products
  return assemble(c);
}

PetscErrorCode make_plan(Mat c, const Factors& factors, Plan& plan) {
  const Factor& first = factors.are_three() ? factors.outer : factors.left;
  PetscCheck(first.row_layout()->n == c->rmap->n && factors.right.column_layout()->n == c->cmap->n,
             PETSC_COMM_SELF, PETSC_ERR_ARG_SIZ, "riffle: the factors no longer give a product of this size");
  plan.identities = {};
  PetscCall(logged(events.plan_product, [&] {
    if (!factors.are_three()) return plan.last.plan(factors.left, factors.right);
    plan.inner.plan(factors.left, factors.right);
    plan.inner_values = Buffer<Value>(device(), plan.inner.pattern().nnz);
    plan.last.plan(factors.outer, {nullptr, Op::none, {plan.inner_product(), 0}});
  }));
  PetscCall(set_pattern(c, plan.last.pattern()));
  plan.last.drop_pattern();
  plan.identities = Plan::identities_of(factors);
  plan.result_state = c->nonzerostate;
  return 0;
}

PetscErrorCode fill(Mat c, Factors factors) {
  PetscCheck(c->product != nullptr && c->product->destroy == destroy<Plan>, PETSC_COMM_SELF, PETSC_ERR_ORDER,
             "riffle: the product has had no symbolic phase");
  Plan& plan = *static_cast<Plan*>(c->product->data);
  PetscCall(read(factors));
  if (plan.identities != Plan::identities_of(factors) || plan.result_state != c->nonzerostate)
    PetscCall(make_plan(c, factors, plan));

  Pattern pattern = plan.last.pattern();
  PetscScalar* values = nullptr;
  PetscCall(arrays_of(c, pattern));
  PetscCall(MatSeqAIJGetArray(c, &values));
  PetscCall(logged(c->product->type == MATPRODUCT_PtAP ? events.ptap : events.product, [&] {
    const Matrix& left = factors.left.operand.matrix;
    const Matrix& right = factors.right.operand.matrix;
    auto* result = reinterpret_cast<Value*>(values);
    if (!factors.are_three()) return plan.last.run(left, right, pattern, result);
    plan.inner.run(left, right, plan.inner.pattern(), plan.inner_values.data());
    plan.last.run(factors.outer.operand.matrix, plan.inner_product(), pattern, result);
  }));
  PetscCall(MatSeqAIJRestoreArray(c, &values));
  return assemble(c);
}

PetscErrorCode numeric(Mat c) { return fill(c, factors_of(*c->product)); }

/// PETSc's generic triple products call this with factors of their own. Its other such entries need no data.
PetscErrorCode numeric_times_transpose(Mat a, Mat b, Mat c) { return fill(c, {{}, {a}, {b, Op::transpose}}); }

PetscErrorCode symbolic(Mat c) {
  Factors factors = factors_of(*c->product);
  const PetscLayout rows = (factors.are_three() ? factors.outer : factors.left).row_layout();
  const PetscLayout columns = factors.right.column_layout();
  PetscCall(MatSetSizes(c, rows->n, columns->n, rows->n, columns->n));
  if (rows->bs > 1) PetscCall(PetscLayoutSetBlockSize(c->rmap, rows->bs));
  if (columns->bs > 1) PetscCall(PetscLayoutSetBlockSize(c->cmap, columns->bs));
  PetscCall(MatSetType(c, MATSEQAIJ));
  PetscCall(adopt(c));
  c->ops->productsymbolic = symbolic;
  c->ops->productnumeric = numeric;
  if (c->product->type == MATPRODUCT_ABt) c->ops->mattransposemultnumeric = numeric_times_transpose;

  PetscCall(guarded([&] { c->product->data = new Plan; }));
  c->product->destroy = destroy<Plan>;
  PetscCall(read(factors));
  return make_plan(c, factors, *static_cast<Plan*>(c->product->data));
}

}  // namespace

PetscErrorCode choose_product(Mat c) {
  // Code that names one of PETSc's algorithms may rely on its data, and Riffle adds no diagonal entries.
  PetscBool by_default = PETSC_FALSE;
  PetscCall(PetscStrcmp(c->product->alg, MATPRODUCTALGORITHMDEFAULT, &by_default));
  if (by_default && !c->force_diagonals) c->ops->productsymbolic = symbolic;
  return 0;
}

}  // namespace riffle::detail::petsc
