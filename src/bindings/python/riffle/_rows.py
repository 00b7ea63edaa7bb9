"""Dot products between the rows of real matrices, and rows made from dictionaries."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _core
from ._contexts import Backend
from ._csr_array import csr_array
from ._kinds import SCIPY
from ._matrix import index_list, operands
from ._products import canonicalize
from ._types import code_of

_SIMILARITIES = ("dot", "cosine")


def jagged_rows(rows: Iterable[Mapping[int, float]]) -> Any:
    """A `csr_array` with a row for each dictionary. The keys, integers from 0 up, are its columns."""
    rows = list(rows)
    offsets = np.cumsum([0, *map(len, rows)])
    keys = np.fromiter((operator.index(key) for row in rows for key in row), np.int64)
    values = np.fromiter((float(value) for row in rows for value in row.values()), np.float64)
    shape = (len(rows), int(keys.max(initial=-1)) + 1)
    return canonicalize(csr_array.of_arrays(SCIPY, shape, (offsets, keys, values)))


def row_dots(
    a: Any,
    a_rows: Any,
    b: Any,
    b_rows: Any,
    *,
    similarity: str = "dot",
    backend: Backend = None,
    threads: int | None = None,
) -> Any:
    """For each i, the "dot" or "cosine" of row a_rows[i] of a and row b_rows[i] of b."""
    measure = code_of("similarity", similarity, _SIMILARITIES)
    context, (left, right) = operands((a, b), backend, threads)
    a_rows, b_rows = index_list(left, a_rows), index_list(left, b_rows)
    dots = left.kind.empty(len(a_rows), left.dtype)
    _core.row_dots(context, left.handle, a_rows, right.handle, b_rows, measure, dots)
    return dots


def top_row_dots(
    a: Any, b: Any, k: int, *, similarity: str = "dot", backend: Backend = None, threads: int | None = None
) -> tuple[Any, Any]:
    """For each row of a, the k best rows of b that share a key with it, and their scores.

    The best comes first. Unused places hold row -1 and score 0.
    """
    measure = code_of("similarity", similarity, _SIMILARITIES)
    if k < 0:
        raise ValueError(f"top_row_dots: k cannot be {k}")
    context, (left, right) = operands((a, b), backend, threads)
    rows = left.kind.empty((left.shape[0], k), np.dtype("int64"))
    scores = left.kind.empty((left.shape[0], k), left.dtype)
    _core.top_row_dots(context, left.handle, right.handle, measure, rows, scores)
    return rows, scores
