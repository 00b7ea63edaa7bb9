// The symbolic and numeric phases of products of sequential AIJ matrices.
#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "stages.hpp"

namespace riffle::detail::petsc {
namespace {

// A plan can cost several products, and much memory, so it waits until the patterns have served this many.
constexpr int products_before_a_plan = 3;

/// What a product remembers from one call to the next.
struct History {
  std::array<std::uint64_t, 3> identities{};
  PetscObjectState result_state = -1;  ///< The count of changes to the result's pattern.
  Pattern result{};                    ///< Without its arrays, which are PETSc's.
  int products = 0;                    ///< With these patterns.
  /// The factors' states, if the symbolic phase left the values ready for the first numeric phase.
  std::optional<std::array<PetscObjectState, 3>> ready_for;
  std::optional<Plan> plan;
};

PetscLogEvent event_of(Mat c) { return c->product->type == MATPRODUCT_PtAP ? events.ptap : events.product; }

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

/// Calls write(values) on the values of `c`.
template <class Write>
PetscErrorCode set_values(Mat c, const Write& write) {
  PetscScalar* values = nullptr;
  PetscCall(MatSeqAIJGetArray(c, &values));
  PetscCall(guarded([&] { write(reinterpret_cast<Value*>(values)); }));
  PetscCall(MatSeqAIJRestoreArray(c, &values));
  return assemble(c);
}

/// Finds the pattern of `c` afresh, and its values unless V is NoValue.
template <class V>
PetscErrorCode form(Mat c, const Factors& factors, History& history) {
  constexpr bool has_values = !std::is_same_v<V, NoValue>;
  PetscCheck(factors.row_layout()->n == c->rmap->n && factors.column_layout()->n == c->cmap->n,
             PETSC_COMM_SELF, PETSC_ERR_ARG_SIZ, "riffle: the factors no longer give a product of this size");
  Result<V> result;
  PetscCall(logged(has_values ? event_of(c) : events.plan_product, [&] { multiply(factors, result); }));
  const Matrix product = result.matrix();
  PetscCall(set_pattern(c, product.pattern()));
  if (has_values) PetscCall(set_values(c, [&](Value* to) { std::copy_n(product.values, product.nnz, to); }));
  history.identities = factors.each(&Operand::identity);
  history.result_state = c->nonzerostate;
  history.result = {product.rows, product.cols, product.nnz, nullptr, nullptr, 0, product.facts};
  if (has_values) ++history.products;
  return 0;
}

PetscErrorCode fill(Mat c, Factors factors) {
  PetscCheck(c->product != nullptr && c->product->destroy == destroy<History>, PETSC_COMM_SELF,
             PETSC_ERR_ORDER, "riffle: the product has had no symbolic phase");
  History& history = *static_cast<History*>(c->product->data);
  PetscCall(read(factors));
  if (history.identities != factors.each(&Operand::identity) || history.result_state != c->nonzerostate)
    history = {};
  if (std::exchange(history.ready_for, std::nullopt) == factors.each(&Operand::state)) return 0;
  if (history.products < products_before_a_plan) return form<Value>(c, factors, history);

  if (!history.plan) PetscCall(logged(events.plan_product, [&] { history.plan.emplace(factors); }));
  Pattern pattern = history.result;
  PetscCall(arrays_of(c, pattern));
  PetscCall(PetscLogEventBegin(event_of(c), 0, 0, 0, 0));
  PetscCall(set_values(c, [&](Value* values) { history.plan->run(factors, pattern, values); }));
  PetscCall(PetscLogEventEnd(event_of(c), 0, 0, 0, 0));
  return 0;
}

PetscErrorCode numeric(Mat c) { return fill(c, factors_of(*c->product)); }

/// PETSc's generic triple products call this with factors of their own. Its other such entries need no data.
PetscErrorCode numeric_times_transpose(Mat a, Mat b, Mat c) { return fill(c, {{}, {a}, {b, Op::transpose}}); }

/// A result of PETSc's own symbolic phase has none yet.
bool has_values(const Factor& factor) {
  return factor.operand.matrix.nnz == 0 || (factor.mat->assembled && factor.operand.matrix.values != nullptr);
}

PetscErrorCode symbolic(Mat c) {
  Factors factors = factors_of(*c->product);
  const PetscLayout rows = factors.row_layout();
  const PetscLayout columns = factors.column_layout();
  PetscCall(MatSetSizes(c, rows->n, columns->n, rows->n, columns->n));
  if (rows->bs > 1) PetscCall(PetscLayoutSetBlockSize(c->rmap, rows->bs));
  if (columns->bs > 1) PetscCall(PetscLayoutSetBlockSize(c->cmap, columns->bs));
  PetscCall(MatSetType(c, MATSEQAIJ));
  PetscCall(adopt(c));
  c->ops->productsymbolic = symbolic;
  c->ops->productnumeric = numeric;
  if (c->product->type == MATPRODUCT_ABt) c->ops->mattransposemultnumeric = numeric_times_transpose;

  PetscCall(guarded([&] { c->product->data = new History; }));
  c->product->destroy = destroy<History>;
  History& history = *static_cast<History*>(c->product->data);
  PetscCall(read(factors));
  // In MatMatMult and its like, the numeric phase follows at once, and one pass does the work of both.
  if (!c->product->api_user ||
      !std::ranges::all_of(std::array{factors.outer, factors.left, factors.right}, has_values))
    return form<NoValue>(c, factors, history);
  history.ready_for = factors.each(&Operand::state);
  return form<Value>(c, factors, history);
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
