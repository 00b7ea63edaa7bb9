"""The functions and plans, against SciPy."""

import numpy as np
import pytest
import riffle
import scipy.sparse as sp
from samples import dense, each_type, same, sparse

OPS = {
    "none": lambda a: a,
    "transpose": lambda a: a.T,
    "conjugate": lambda a: a.conj(),
    "conjugate_transpose": lambda a: a.T.conj(),
}


@each_type
@pytest.mark.parametrize("op", OPS)
def test_products(types, op):
    a = sparse(30, 20, types)
    left = OPS[op](a)
    b, x = sparse(left.shape[1], 7, types, 1), dense((left.shape[1], 6), types[0])
    same(riffle.spgemm(a, b, op_a=op), left @ b)
    same(riffle.spmv(a, x[:, 0], op=op), left @ x[:, 0])
    for layout in (x, np.asfortranarray(x), x[::-1, ::2]):
        same(riffle.spmm(a, layout, op=op), left @ layout)
    assert riffle.spmm(a, x, op=op).dtype == types[0]


@each_type
def test_sums_transposes_and_sddmm(types):
    a, b = sparse(30, 20, types), sparse(30, 20, types, 1)
    same(riffle.add(a, b, alpha=2, beta=-3), 2 * a - 3 * b)
    same(riffle.transpose(a), a.T)
    same(riffle.conjugate_transpose(a), a.T.conj())
    g, x = dense((30, 4), types[0]), dense((20, 4), types[0], 1)
    same(riffle.sddmm(a, g, x), (g @ x.T)[a.toarray().nonzero()])


@pytest.mark.parametrize("backend", [name for name in riffle.backends() if name != "cuda"])
@pytest.mark.parametrize("threads", [None, 1, 3])
def test_every_backend_has_scipys_bits(backend, threads):
    a = sp.random_array((3000, 3000), density=0.004, format="csr", rng=1)
    result, expected = riffle.spgemm(a, a, backend=backend, threads=threads), (a @ a).sorted_indices()
    for name in ("indptr", "indices", "data"):
        same(getattr(result, name), getattr(expected, name))
    with pytest.raises(ValueError, match="spgemm: a has 3000 columns but b has 2 rows"):
        riffle.spgemm(a, sparse(2, 2), backend=backend, threads=threads)


@pytest.mark.parametrize("form", [sp.csr_array, sp.csr_matrix, sp.coo_array, sp.csc_matrix, sp.lil_array])
def test_formats_and_integers_are_converted(form):
    a = form(sparse(9, 9, ("int64", "int64", "int64")))
    result = riffle.spgemm(a, a)
    assert type(result) is (sp.csr_array if isinstance(a, sp.sparray) else sp.csr_matrix)
    assert result.dtype == np.float64
    same(result, a @ a)


@each_type
@pytest.mark.parametrize("form", [sp.csr_array, sp.csr_matrix])
def test_results_are_sound_and_apart(types, form):
    a = form(sparse(9, 7, types))
    first, second = riffle.scale(0, a), riffle.scale(2, a)
    first.eliminate_zeros()
    first.resize(3, 3)
    for result, expected in ((second, 2 * a), (riffle.scale(3, a), 3 * a)):
        result.check_format(full_check=True)
        assert result.dtype == types[0]
        same(result @ result.T, expected @ expected.T)


@each_type
def test_mixed_types_are_promoted(types):
    a, b = sparse(9, 9, types), sparse(9, 9)
    wide = np.result_type(a.dtype, b.dtype)
    if any(compiled[0] == wide for compiled in riffle.compiled_types()):
        same(riffle.add(a, b), a + b)
        assert riffle.spmv(a, dense((9,))).dtype == wide
    else:
        with pytest.raises(TypeError, match="cannot hold values of complex128"):
            riffle.add(a, b)


@pytest.mark.parametrize("shape", [(0, 0), (0, 4), (4, 0), (4, 4)])
def test_empty_matrices(shape):
    a = sp.csr_array(shape)
    same(riffle.spgemm(a, riffle.transpose(a)), a @ a.T)
    same(riffle.spmv(a, np.ones(shape[1])), np.zeros(shape[0]))
    same(riffle.to_dense(a), np.zeros(shape))


def test_unsorted_input_is_left_alone():
    a = sp.csr_array(([1.0, 2.0, 4.0], [2, 0, 2], [0, 3]), shape=(1, 3))
    same(riffle.canonicalize(a).data, [2, 5])
    same(a.indices, [2, 0, 2])


@each_type
@pytest.mark.parametrize("mask_types", riffle.compiled_types(), ids=":".join)
def test_masked_products(types, mask_types):
    a, b, mask = sparse(15, 9, types), sparse(12, 9, types, 1), sparse(15, 12, mask_types, 2)
    expected = (a @ b.T).toarray() * (mask.toarray() != 0)
    result = riffle.masked_spgemm(a, b, mask, op_b="transpose")
    assert result.dtype == types[0] and result.nnz == mask.nnz
    same(result, expected)
    first, second = riffle.csr_array(a), riffle.csr_array(b)
    plan = riffle.masked_spgemm_plan(first, second, mask, op_b="transpose")
    same(plan.run(first.with_values(2 * a.data), second), 2 * expected)
    with pytest.raises(ValueError, match="mask"):
        riffle.masked_spgemm(a, b, mask.T, op_b="transpose")


@pytest.mark.parametrize("method", ["fast", "best", "greedy", "random"])
def test_color(method):
    a = sparse(40, 40)
    colors, count = riffle.color(a, method=method)
    rows, cols = a.tocoo().coords
    assert np.all((colors[rows] != colors[cols]) | (rows == cols))
    assert colors.max() == count - 1
    wide = sparse(10, 40)
    colors = riffle.color(wide, method=method, kind="columns").colors
    assert all(len(set(colors[row != 0])) == np.count_nonzero(row) for row in wide.toarray())


def test_segmented_merge():
    segments, runs, keys = [0, 2, 3], [0, 2, 5, 6], np.array([1, 4, 0, 4, 5, 2])
    same(riffle.segmented_merge(segments, runs, keys), [0, 1, 4, 4, 5, 2])
    same(riffle.segmented_merge(segments, runs, keys, np.arange(6.0))[1], [2, 0, 1, 3, 4, 5])


def test_rows_from_dictionaries():
    queries = riffle.jagged_rows([{7: 2, 1: 1}, {}])
    documents = riffle.jagged_rows([{1: 3.0}, {10**9: 1.0}, {7: 5.0, 1: 1.0}])
    same(riffle.row_dots(queries, [0, 0, 1], documents, [0, 2, 2]), [3, 11, 0])
    rows, scores = riffle.top_row_dots(queries, documents, 3)
    same(rows, [[2, 0, -1], [-1, -1, -1]])
    same(scores, [[11, 3, 0], [0, 0, 0]])
    with pytest.raises(TypeError):
        riffle.jagged_rows([{1.5: 1.0}])
    with pytest.raises(ValueError):
        riffle.jagged_rows([{-1: 1.0, 2: 1.0}])


@each_type
def test_plans_follow_new_values(types):
    a = sparse(15, 15, types)
    first = riffle.csr_array(a)
    second = first.with_values(3 * a.data)
    same(riffle.spgemm_plan(first, first).run(first, second), 3 * a @ a)
    same(riffle.add_plan(first, first).run(first, second, beta=2), 7 * a)
    same(riffle.transpose_plan(first).run(second), 3 * a.T)
    for make, x in ((riffle.spmv_plan, dense((15,), types[0])), (riffle.spmm_plan, dense((15, 2), types[0]))):
        plan = make(first, op="transpose")
        same(plan.run(x), a.T @ x)
        plan.update(second)
        same(plan.run(x), 3 * a.T @ x)
        with pytest.raises(ValueError, match="pattern"):
            plan.update(riffle.csr_array(a))


@pytest.mark.parametrize(
    "error, text, call",
    [
        (TypeError, "sparse matrix but got ndarray", lambda a: riffle.transpose(a.toarray())),
        (ValueError, "a has 4 columns but x has 3", lambda a: riffle.spmv(a, np.ones(3))),
        (ValueError, "x has 2 dimensions", lambda a: riffle.spmv(a, np.ones((4, 1)))),
        (ValueError, "op is 'T'", lambda a: riffle.spmv(a, np.ones(4), op="T")),
        (ValueError, "cuda", lambda a: riffle.transpose(a, backend="cuda")),
        (ValueError, "threads is 0", lambda a: riffle.transpose(a, threads=0)),
        (ValueError, "exp", lambda a: riffle.elementwise("exp", a)),
        (ValueError, "at least one part", lambda a: riffle.vstack([])),
        (TypeError, "must be integers", lambda a: riffle.select_rows(a, [0.5])),
        (OverflowError, "does not fit int32", lambda a: riffle.select_rows(a, [2**32])),
        (TypeError, "csr_array", lambda a: riffle.transpose_plan(a)),
        (ValueError, "csr", lambda a: riffle.csr_array(sp.csr_array(([1.0], [9], [0, 1]), shape=(1, 2)))),
    ],
)
def test_bad_input(error, text, call):
    with pytest.raises(error, match=text):
        call(sparse(5, 4))
