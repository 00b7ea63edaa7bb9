"""Seeded inputs, and comparison with SciPy."""

import numpy as np
import pytest
import riffle
import scipy.sparse as sp

each_type = pytest.mark.parametrize("types", riffle.compiled_types(), ids=":".join)


def dense(shape, dtype="float64", seed=0):
    """Small integers, so that every order of additions gives the same result."""
    real, imag = np.random.default_rng(seed).integers(-4, 5, (2, *shape))
    return (real + 1j * imag if np.dtype(dtype).kind == "c" else real).astype(dtype)


def sparse(rows, cols, types=("float64", "int32", "int32"), seed=0):
    kept = np.random.default_rng(seed + 100).random((rows, cols)) < 0.2
    a = sp.csr_array(dense((rows, cols), types[0], seed) * kept)
    a.indptr, a.indices = a.indptr.astype(types[1]), a.indices.astype(types[2])
    return a


def same(result, expected):
    result, expected = (x.toarray() if hasattr(x, "toarray") else np.asarray(x) for x in (result, expected))
    assert result.shape == expected.shape
    np.testing.assert_array_equal(result, expected)
