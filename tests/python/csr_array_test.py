"""The wrapped matrix, against SciPy's spelling."""

import pickle

import numpy as np
import pytest
import riffle
import scipy.sparse as sp
import scipy.sparse.linalg
from samples import dense, each_type, same, sparse

EXPRESSIONS = [
    lambda a, b: a @ b.T,
    lambda a, b: a + b,
    lambda a, b: a - b,
    lambda a, b: sparse(12, 8, seed=2) - a,
    lambda a, b: sparse(3, 12) @ a,
    lambda a, b: a * b,
    lambda a, b: np.float64(2) * -a / 4,
    lambda a, b: abs(a) * dense((8,)),
    lambda a, b: dense((12, 1)) * a,
    lambda a, b: a @ dense((8,)),
    lambda a, b: dense((12,)) @ a,
    lambda a, b: dense((3, 12)) @ a,
    lambda a, b: a.sum(),
    lambda a, b: a.sum(axis=0),
    lambda a, b: a.mean(axis=1),
    lambda a, b: a.max(axis=-1),
    lambda a, b: a.min(axis=0),
    lambda a, b: a.reshape(-1, 6),
    lambda a, b: a.reshape((4, 24)),
    lambda a, b: a[[3, -1, 3]],
    lambda a, b: a[2:9:3, [7, 0]],
    lambda a, b: a[:, ::-1],
    lambda a, b: a[np.arange(12) % 3 == 0],
    lambda a, b: a[4:4],
    lambda a, b: pickle.loads(pickle.dumps(a)),
]


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_spelling(expression):
    a, b = sparse(12, 8), sparse(12, 8, seed=1)
    result = expression(riffle.csr_array(a), riffle.csr_array(b))
    assert not sp.issparse(result)
    same(result, expression(a, b))


@pytest.mark.parametrize("key", [0, [12], [-13], [0.5], [True], ([0], [1]), (slice(None),) * 3])
def test_bad_indices(key):
    with pytest.raises(IndexError):
        riffle.csr_array(sparse(12, 8))[key]


@each_type
def test_compiled_types_are_not_copied(types):
    a = sparse(12, 8, types)
    for ours, theirs in zip(riffle.csr_array(a).arrays(), (a.indptr, a.indices, a.data), strict=True):
        assert np.shares_memory(ours, theirs)


def test_to_scipy_copies_unless_told():
    a = riffle.csr_array(sparse(12, 8)).T
    same(a.to_scipy(), a)
    assert not np.shares_memory(a.to_scipy().indices, a.arrays()[1])
    assert np.shares_memory(a.to_scipy(copy=False).indices, a.arrays()[1])


@pytest.mark.parametrize("solver", ["cg", "gmres", "bicg", "lsqr"])
def test_scipys_solvers(solver):
    a = sp.diags_array([-1.0, 4.0, -1.0], offsets=[-1, 0, 1], shape=(50, 50))
    x = dense((50,))
    found = getattr(scipy.sparse.linalg, solver)(riffle.csr_array(a), a @ x)[0]
    np.testing.assert_allclose(found, x, atol=1e-3)
