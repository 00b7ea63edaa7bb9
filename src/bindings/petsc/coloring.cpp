// The MatColoring type. Each rank colors the whole pattern, as PETSc's sequential colorings do, and all get
// the same colors.
#include <riffle/detail/kernels/color.hpp>
#include <riffle/detail/kernels/validate.hpp>
#include <vector>

#include "plug_in.hpp"

namespace riffle::detail::petsc {
namespace {

PetscErrorCode options_of(MatColoring coloring, ColorOptions& options) {
  const auto object = reinterpret_cast<PetscObject>(coloring);
  PetscCheck(coloring->dist == 1 || coloring->dist == 2, object->comm, PETSC_ERR_SUP,
             "riffle: the distance is %" PetscInt_FMT " but must be 1 or 2", coloring->dist);
  // PETSc's distance 2 is that between columns, through the rows.
  options.kind = coloring->dist == 1 ? ColorKind::distance1 : ColorKind::columns;
  const char* const methods[] = {"fast", "best", "greedy", "random"};
  auto method = static_cast<PetscInt>(ColorMethod::best);
  PetscCall(PetscOptionsGetEList(object->options, object->prefix, "-mat_coloring_riffle_method", methods,
                                 std::size(methods), &method, nullptr));
  options.method = static_cast<ColorMethod>(method);
  return 0;
}

PetscErrorCode color_whole(Mat whole, const ColorOptions& options, std::vector<Index>& colors, Count& count) {
  PetscInt rows = 0;
  const PetscInt* offsets = nullptr;
  const PetscInt* columns = nullptr;
  PetscCall(MatGetRowIJ(whole, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, nullptr));
  PetscCall(logged(events.color, [&] {
    Pattern pattern{rows,
                    whole->cmap->n,
                    offsets[rows],
                    reinterpret_cast<const Index*>(offsets),
                    reinterpret_cast<const Index*>(columns),
                    0,
                    PatternFacts{false, offsets[rows]}};
    pattern.facts = validate(device(), pattern);
    colors.resize(colored_vertices(pattern, options.kind));
    count = color(device(), pattern, options, colors.data());
  }));
  return MatRestoreRowIJ(whole, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, nullptr);
}

PetscErrorCode apply(MatColoring coloring, ISColoring* result) {
  const Mat a = coloring->mat;
  const auto object = reinterpret_cast<PetscObject>(a);
  PetscBool sequential = PETSC_FALSE;
  PetscBool distributed = PETSC_FALSE;
  PetscCall(PetscObjectBaseTypeCompare(object, MATSEQAIJ, &sequential));
  PetscCall(PetscObjectBaseTypeCompare(object, MATMPIAIJ, &distributed));
  PetscCheck(sequential || distributed, object->comm, PETSC_ERR_SUP,
             "riffle: the matrix is %s but must be AIJ", object->type_name);
  ColorOptions options;
  PetscCall(options_of(coloring, options));

  Mat whole = a;
  std::vector<Index> colors;
  Count count = 0;
  if (distributed) PetscCall(MatGetSeqNonzeroStructure(a, &whole));
  PetscCall(color_whole(whole, options, colors, count));
  if (distributed) PetscCall(MatDestroySeqNonzeroStructure(&whole));
  PetscCheck(count <= coloring->maxcolors, object->comm, PETSC_ERR_SUP,
             "riffle: the coloring has %lld colors but at most %" PetscInt_FMT " are allowed",
             static_cast<long long>(count), coloring->maxcolors);

  const PetscLayout owned = options.kind == ColorKind::columns ? a->cmap : a->rmap;
  ISColoringValue* own_colors = nullptr;
  PetscCall(PetscMalloc1(owned->n, &own_colors));
  for (PetscInt vertex = 0; vertex < owned->n; ++vertex)
    own_colors[vertex] = static_cast<ISColoringValue>(colors[owned->rstart + vertex]);
  return ISColoringCreate(object->comm, static_cast<PetscInt>(count), owned->n, own_colors, PETSC_OWN_POINTER,
                          result);
}

}  // namespace

PetscErrorCode create_coloring(MatColoring coloring) {
  coloring->ops->apply = apply;
  return 0;
}

}  // namespace riffle::detail::petsc
