"""The everyday operations, against NumPy and SciPy."""

import gc

import numpy as np
import pytest
import riffle
import scipy.sparse as sp
from samples import dense, each_type, same, sparse

each_real_type = pytest.mark.parametrize(
    "types", [types for types in riffle.compiled_types() if types[0].startswith("float")], ids=":".join
)
AXES = {"row": 1, "column": 0, "matrix": None}


def types_of(a):
    offsets, columns, values = a.arrays()
    return values.dtype.name, offsets.dtype.name, columns.dtype.name


def with_diagonal(size, types):
    a = sp.csr_array(sparse(size, size, types).toarray() + 9 * np.eye(size, dtype=types[0]))
    a.indptr, a.indices = a.indptr.astype(types[1]), a.indices.astype(types[2])
    return a


def test_elementwise_and_dropping():
    a, b = sparse(12, 9), sparse(12, 9, seed=1)
    x = a.toarray()
    same(riffle.elementwise("relu", a), np.maximum(x, 0))
    same(riffle.elementwise("greater", a, 2), x > 2)
    same(riffle.elementwise("max", a, b), a.maximum(b))
    same(riffle.drop_small(a, 2), x * (abs(x) > 2))
    same(riffle.drop(a, "less", 2).data, a.data[a.data >= 2])
    assert riffle.drop_zeros(riffle.add(a, a, beta=-1)).nnz == 0


@each_type
def test_scaling(types):
    a = sparse(12, 9, types)
    x = a.toarray()
    rows, columns = ((2.0 ** np.arange(size)).astype(types[0]) for size in a.shape)
    same(riffle.scale(3, a), 3 * x)
    same(riffle.scale_rows(a, rows), x * rows[:, None])
    same(riffle.scale_columns(a, columns[::-1]), x * columns[::-1])
    same(riffle.divide_rows(a, rows), x / rows[:, None])
    same(riffle.divide_columns(a, columns), x / columns)


@each_type
def test_add_to_dense_changes_a_strided_array_in_place(types):
    a, whole = sparse(12, 9, types), dense((12, 18), types[0])
    expected = whole.copy()
    expected[:, ::2] += 2 * a.toarray()
    riffle.add_to_dense(2, a, whole[:, ::2])
    same(whole, expected)


@each_real_type
@pytest.mark.parametrize("per", AXES)
def test_statistics(types, per):
    a, axis = sparse(12, 9, types), AXES[per]
    x = a.toarray().astype("float64")
    np.testing.assert_allclose(riffle.summarize(a, "variance", per), x.var(axis), rtol=1e-5)
    moment = ((x - x.mean(axis, keepdims=True)) ** 4).mean(axis)
    np.testing.assert_allclose(riffle.summarize(a, riffle.CentralMoment(4), per), moment, rtol=1e-5)
    same(riffle.count_nonzeros(a, per), np.count_nonzero(x, axis))
    same(riffle.argmin(a, per), x.argmin(axis))
    same(riffle.argmax(a, per), x.argmax(axis))
    assert riffle.argmax(a, per).dtype == np.int64


@each_type
def test_sums_of_products_and_of_groups(types):
    a, b, c = (sparse(40, 30, types, seed) for seed in range(3))
    same(riffle.sum_of_products(a, b), (a * b).sum())
    same(riffle.sum_of_products(a, b, c), (a * b * c).sum())
    labels = np.arange(40) % 3
    same(riffle.summarize_groups(a, "sum", labels, 4), [a.toarray()[labels == g].sum(0) for g in range(4)])


@each_real_type
def test_covariance(types):
    a = sparse(30, 6, types)
    np.testing.assert_allclose(riffle.covariance(a), np.cov(a.toarray().T), atol=1e-5)


def test_joining_and_selecting():
    a, b = sparse(12, 9), sparse(12, 9, seed=1)
    same(riffle.vstack([a, b]), sp.vstack([a, b]))
    same(riffle.hstack([a, b]), sp.hstack([a, b]))
    for k in (-20, -5, 0, 2):
        same(riffle.upper_triangle(a, k), np.triu(a.toarray(), k))
        same(riffle.lower_triangle(a, k), np.tril(a.toarray(), k))
        same(riffle.diagonal(a, k), a.diagonal(k))


@each_type
@pytest.mark.parametrize("key", ["bool", "int8", "int32", "int64", "uint64", "float16", "float64"])
def test_rows_sort_stably(types, key):
    a, keys = sparse(20, 5, types), abs(dense((20,))).astype(key)
    same(riffle.row_order(a, keys), np.argsort(keys, kind="stable"))
    same(riffle.sort_rows(a, keys, "descending"), a[np.argsort(-keys.astype(float), kind="stable")])


@each_type
def test_boundary_conditions_keep_the_planned_pattern(types):
    a, lines = riffle.csr_array(with_diagonal(10, types)), [7, 2, 7]
    plan = riffle.transpose_plan(a)
    for zero, places in {
        riffle.zero_rows: [np.s_[lines]],
        riffle.zero_columns: [np.s_[:, lines]],
        riffle.zero_rows_and_columns: [np.s_[lines], np.s_[:, lines]],
    }.items():
        expected = a.toarray()
        for place in places:
            expected[place] = 0
        expected[lines, lines] = 5
        same(plan.run(zero(a, lines, 5)), expected.T)
    same(plan.run(riffle.shift_diagonal(a, 2)), a.toarray().T + 2 * np.eye(10))


@each_type
def test_from_dense(types):
    x = sparse(12, 9, types).toarray()
    for layout in (x, x.T, x[::-2]):
        result = riffle.from_dense(layout)
        assert type(result) is sp.csr_array and result.dtype == types[0]
        assert result.nnz == np.count_nonzero(layout)
        same(result, layout)


@each_type
def test_one_hot(types):
    result = riffle.one_hot([[1, 0], [0, 2]], [2, 3], types[0])
    assert result.dtype == types[0]
    same(result, [[0, 1, 1, 0, 0], [1, 0, 0, 0, 1]])


@each_type
def test_blocks_equal_scipys(types):
    a = sparse(12, 9, types)
    blocks, expected = riffle.to_blocks(a, (2, 3)), a.tobsr((2, 3)).sorted_indices()
    riffle.release_memory()
    same(blocks.row_offsets, expected.indptr)
    same(blocks.columns, expected.indices)
    same(blocks.values, expected.data)
    result = riffle.from_blocks(blocks)
    assert result.nnz == expected.nnz
    same(result, a)
    same(riffle.from_blocks(riffle.to_blocks(sp.csr_array((4, 4)), (2, 2))), np.zeros((4, 4)))


@each_type
@pytest.mark.parametrize("to", riffle.compiled_types(), ids=":".join)
def test_conversions(types, to):
    a = riffle.csr_array(sparse(12, 9, types))
    calls = [lambda: riffle.convert(a, *to)] + [lambda: riffle.convert_values(a, to[0])] * (
        to[1:] == types[1:]
    )
    for call in calls:
        if types[0].startswith("complex") and to[0].startswith("float"):
            with pytest.raises(TypeError, match="cannot become a real one"):
                call()
        else:
            assert types_of(call()) == to and call().dtype == to[0]
            same(call(), a)


def test_a_result_keeps_the_pattern_that_it_shares_alive():
    result = riffle.convert_values(riffle.csr_array(sparse(300, 300)), "float64")
    gc.collect()
    other = sparse(300, 300, seed=1)
    same(riffle.add(result, other), sparse(300, 300) + other)


def blocks_of(a, **changes):
    return riffle.to_blocks(a, (1, 2))._replace(**changes)


@pytest.mark.parametrize(
    "error, text, call",
    [
        (TypeError, "alpha must be a number", lambda a: riffle.scale(a, 2)),
        (ValueError, "scale_rows: a has 5 rows but x has 4", lambda a: riffle.scale_rows(a, np.ones(4))),
        (ValueError, "2 dimensions but needs 1", lambda a: riffle.divide_rows(a, np.ones((5, 1)))),
        (TypeError, "y must be an array", lambda a: riffle.add_to_dense(1, a, a.toarray().tolist())),
        (TypeError, "y is of float32", lambda a: riffle.add_to_dense(1, a, np.ones((5, 4), "float32"))),
        (ValueError, "writable", lambda a: riffle.add_to_dense(1, a, np.broadcast_to(1.0, (5, 4)))),
        (
            ValueError,
            "5 by 4 but its storage is 4 by 5",
            lambda a: riffle.add_to_dense(1, a, np.ones((4, 5))),
        ),
        (ValueError, "multiply", lambda a: riffle.drop(a, "multiply", 1)),
        (ValueError, "order from 1 to 64", lambda a: riffle.summarize(a, riffle.CentralMoment(0))),
        (ValueError, "per is 'rows'", lambda a: riffle.argmax(a, "rows")),
        (ValueError, "but b is 4 by 5", lambda a: riffle.sum_of_products(a, a.T)),
        (ValueError, "summarize_groups", lambda a: riffle.summarize_groups(a, "sum", [0, 1, 2, 3, 4], 2)),
        (ValueError, "5 rows but there are 2 keys", lambda a: riffle.sort_rows(a, [1, 2])),
        (ValueError, "keys cannot be of", lambda a: riffle.row_order(a, np.ones(5, complex))),
        (ValueError, "zero_rows", lambda a: riffle.zero_rows(a, [5], 0)),
        (ValueError, "diagonal", lambda a: riffle.shift_diagonal(sp.csr_array((2, 2)), 1)),
        (ValueError, "1 dimensions but needs 2", lambda a: riffle.from_dense([1.0])),
        (ValueError, "one_hot", lambda a: riffle.one_hot([[2]], [2])),
        (TypeError, "must be integers", lambda a: riffle.one_hot([[0.5]], [2])),
        (ValueError, "do not divide", lambda a: riffle.to_blocks(a, (2, 2))),
        (TypeError, "BlockCsrMatrix", lambda a: riffle.from_blocks(a)),
        (ValueError, "do not divide", lambda a: riffle.from_blocks(blocks_of(a, shape=(5, 5)))),
        (
            ValueError,
            "but values has 2",
            lambda a: riffle.from_blocks(blocks_of(a, values=np.ones((1, 1, 2)))),
        ),
        (ValueError, "csr", lambda a: riffle.from_blocks(blocks_of(a, shape=(6, 4)))),
        (TypeError, "this build lacks", lambda a: riffle.convert_values(a, "float16")),
    ],
)
def test_bad_input(error, text, call):
    with pytest.raises(error, match=text):
        call(sparse(5, 4))
