// The subtype of sequential AIJ, and its products with vectors.
//
// A matrix keeps PETSc's arrays and the type name "seqaij", which parts of PETSc and many programs test for.
// Only entries in its table of operations change.
#include <riffle/detail/kernels/spmv.hpp>
#include <riffle/detail/kernels/validate.hpp>
#include <tuple>

#include "plug_in.hpp"

namespace riffle::detail::petsc {
namespace {

// Copying a matrix into a plan costs a few products, so it waits until the values have served this many.
constexpr int products_before_a_copy = 4;

/// Plain AIJ's operations, for the cases that are left to it.
_MatOps plain;
PetscErrorCode (*plain_retrieve_values)(Mat);

/// A plan's copy of a matrix or of its transpose.
struct Copy {
  std::unique_ptr<PlannedSpmv<HostDevice, Matrix, Value>> plan;
  PetscObjectState copied_state = -1;
  PetscObjectState seen_state = -1;
  int products_in_seen_state = 0;
};

/// What is known of a matrix's pattern. PETSc renumbers the columns of some blocks, and moves the contents of
/// one matrix into another, without counting a change; the other parts of the key catch those.
struct Cache {
  std::tuple<Mat, PetscObjectState, const PetscInt*, const PetscInt*, Count, Count, Count> key{};
  std::uint64_t identity = 0;
  PatternFacts facts{};
  Copy copies[2];
};

PetscErrorCode cache_of(Mat a, Cache*& cache) {
  constexpr const char* name = "riffle_cache";
  PetscContainer container = nullptr;
  PetscCall(
      PetscObjectQuery(reinterpret_cast<PetscObject>(a), name, reinterpret_cast<PetscObject*>(&container)));
  if (container != nullptr) return PetscContainerGetPointer(container, reinterpret_cast<void**>(&cache));
  PetscCall(guarded([&] { cache = new Cache; }));
  PetscCall(PetscContainerCreate(PETSC_COMM_SELF, &container));
  PetscCall(PetscContainerSetPointer(container, cache));
  PetscCall(PetscContainerSetUserDestroy(container, destroy<Cache>));
  PetscCall(
      PetscObjectCompose(reinterpret_cast<PetscObject>(a), name, reinterpret_cast<PetscObject>(container)));
  return PetscContainerDestroy(&container);
}

/// Gives the arrays of `a`, and its cache, which starts afresh if the pattern has changed.
PetscErrorCode read(Mat a, Matrix& matrix, Cache*& cache) {
  const PetscInt* offsets = nullptr;
  const PetscInt* columns = nullptr;
  PetscScalar* values = nullptr;
  PetscCall(MatSeqAIJGetCSRAndMemType(a, &offsets, &columns, &values, nullptr));
  PetscCall(cache_of(a, cache));
  const Count rows = a->rmap->n;
  const Count nnz = offsets[rows];
  matrix = {{rows, a->cmap->n, nnz, reinterpret_cast<const Index*>(offsets),
             reinterpret_cast<const Index*>(columns), 0, PatternFacts{false, nnz}},
            reinterpret_cast<const Value*>(values)};
  const decltype(cache->key) key{a, a->nonzerostate, offsets, columns, rows, matrix.cols, nnz};
  if (key != cache->key) {
    PetscCall(
        guarded([&] { *cache = {key, new_pattern_identity(), validate(device(), matrix.pattern()), {}}; }));
  }
  matrix.facts = cache->facts;
  return 0;
}

/// Brings the copy up to date if that is worth while. Without one, a transposed product transposes each time.
PetscErrorCode refresh(Copy& copy, const Matrix& matrix, Op op, PetscObjectState state) {
  if (state == copy.copied_state) return 0;
  if (state != copy.seen_state) copy.products_in_seen_state = 0;
  copy.seen_state = state;
  if (op == Op::none && ++copy.products_in_seen_state <= products_before_a_copy) return 0;
  return logged(events.copy_values, [&] {
    if (copy.plan) {
      copy.plan->take_values(device(), matrix);
    } else {
      copy.plan = plan_spmv(device(), matrix, {.op = op});
    }
    copy.copied_state = state;
  });
}

/// z = op(a) x + y, where y may be null.
PetscErrorCode multiply(Mat a, Op op, Vec x, Vec y, Vec z) {
  Matrix matrix{};
  Cache* cache = nullptr;
  PetscCall(read(a, matrix, cache));
  // Most rows are then empty, as in the block for other ranks' columns, and PETSc lists the rest.
  if (2 * matrix.nnz < matrix.rows) {
    if (op == Op::none) return y == nullptr ? plain.mult(a, x, z) : plain.multadd(a, x, y, z);
    return y == nullptr ? plain.multtranspose(a, x, z) : plain.multtransposeadd(a, x, y, z);
  }
  PetscObjectState state = 0;
  PetscCall(PetscObjectStateGet(reinterpret_cast<PetscObject>(a), &state));
  Copy& copy = cache->copies[transposes(op) ? 1 : 0];
  PetscCall(refresh(copy, matrix, op, state));

  const PetscScalar* from = nullptr;
  PetscScalar* to = nullptr;
  if (y != nullptr && y != z) PetscCall(VecCopy(y, z));
  PetscCall(VecGetArrayRead(x, &from));
  PetscCall(y == nullptr ? VecGetArrayWrite(z, &to) : VecGetArray(z, &to));
  PetscCall(logged(op == Op::none ? events.mult : events.mult_transpose, [&] {
    const Update<Value> update{one<Value>(), y == nullptr ? Value{} : one<Value>()};
    const auto* in = reinterpret_cast<const Value*>(from);
    auto* out = reinterpret_cast<Value*>(to);
    if (copy.copied_state == state) return copy.plan->run(device(), in, update, out);
    spmv(device(), matrix, op, in, update, out);
  }));
  PetscCall(y == nullptr ? VecRestoreArrayWrite(z, &to) : VecRestoreArray(z, &to));
  PetscCall(VecRestoreArrayRead(x, &from));
  return PetscLogFlops(2.0 * static_cast<double>(matrix.nnz));
}

template <Op op>
PetscErrorCode mult(Mat a, Vec x, Vec z) {
  return multiply(a, op, x, nullptr, z);
}

template <Op op>
PetscErrorCode mult_add(Mat a, Vec x, Vec y, Vec z) {
  return multiply(a, op, x, y, z);
}

PetscErrorCode set_product_from_options(Mat c) {
  PetscCall(choose_product(c));
  return c->ops->productsymbolic != nullptr ? 0 : plain.productsetfromoptions(c);
}

/// MatRetrieveValues overwrites the values without counting a change.
PetscErrorCode retrieve_values(Mat a) {
  PetscCall(plain_retrieve_values(a));
  return PetscObjectStateIncrease(reinterpret_cast<PetscObject>(a));
}

PetscErrorCode convert(Mat a, MatType /*type*/, MatReuse reuse, Mat* result) {
  PetscCheck(reuse == MAT_INPLACE_MATRIX && *result == a, PETSC_COMM_SELF, PETSC_ERR_SUP,
             "riffle: a matrix is converted in place");
  return adopt(a);
}

}  // namespace

PetscErrorCode operand_of(Mat a, Operand& operand) {
  Cache* cache = nullptr;
  PetscCall(read(a, operand.matrix, cache));
  operand.identity = cache->identity;
  return PetscObjectStateGet(reinterpret_cast<PetscObject>(a), &operand.state);
}

PetscErrorCode adopt(Mat a) {
  if (a->ops->mult == mult<Op::none>) return 0;
  const auto object = reinterpret_cast<PetscObject>(a);
  PetscBool is_plain = PETSC_FALSE;
  PetscCall(PetscObjectTypeCompare(object, MATSEQAIJ, &is_plain));
  PetscCheck(is_plain, PETSC_COMM_SELF, PETSC_ERR_SUP, "riffle: the matrix is %s but must be seqaij",
             object->type_name);
  if (plain.mult == nullptr) {
    plain = *a->ops;
    PetscCall(PetscObjectQueryFunction(object, "MatRetrieveValues_C", &plain_retrieve_values));
  }
  a->ops->mult = mult<Op::none>;
  a->ops->multadd = mult_add<Op::none>;
  a->ops->multtranspose = mult<Op::transpose>;
  a->ops->multtransposeadd = mult_add<Op::transpose>;
  a->ops->productsetfromoptions = set_product_from_options;
  return PetscObjectComposeFunction(object, "MatRetrieveValues_C", retrieve_values);
}

/// PETSc calls this, by the library's name, when -dll_append loads it.
extern "C" PetscErrorCode PetscDLLibraryRegister_riffle_petsc() {
  PetscCall(MatSeqAIJRegister("seqaijriffle", convert));
  PetscCall(MatColoringRegister("riffle", create_coloring));
  PetscCall(PetscLogEventRegister("RiffleMult", MAT_CLASSID, &events.mult));
  PetscCall(PetscLogEventRegister("RiffleMultTr", MAT_CLASSID, &events.mult_transpose));
  PetscCall(PetscLogEventRegister("RiffleCopy", MAT_CLASSID, &events.copy_values));
  PetscCall(PetscLogEventRegister("RifflePlan", MAT_CLASSID, &events.plan_product));
  PetscCall(PetscLogEventRegister("RiffleProduct", MAT_CLASSID, &events.product));
  PetscCall(PetscLogEventRegister("RifflePtAP", MAT_CLASSID, &events.ptap));
  return PetscLogEventRegister("RiffleColor", MAT_CLASSID, &events.color);
}

}  // namespace riffle::detail::petsc
