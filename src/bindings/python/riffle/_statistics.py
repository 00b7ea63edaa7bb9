"""Statistics, in which absent entries count as zeros."""

import operator
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._contexts import Backend
from ._matrix import Matrix, index_list, like, operand, operands
from ._types import member

_COUNT = np.dtype("int64")


class CentralMoment(NamedTuple):
    """In place of a statistic's name: the mean of (x - mean) ** order, for an order from 1 to 64."""

    order: int


def _measure(statistic: str | CentralMoment) -> Enum | int:
    if isinstance(statistic, CentralMoment):
        return operator.index(statistic.order)
    return member("statistic", statistic, _core.Statistic)


def _size(a: Matrix, per: str) -> int:
    return 1 if per == "matrix" else a.shape[per == "column"]


def summarize(
    a: Any,
    statistic: str | CentralMoment,
    per: str = "matrix",
    *,
    backend: Backend = None,
    threads: int | None = None,
) -> Any:
    """A statistic, such as "sum", of each "row", each "column" or the "matrix". Absent entries are zeros."""
    context, matrix = operand(a, backend, threads)
    result = matrix.kind.empty(_size(matrix, per), matrix.types.value)
    _core.summarize(context, matrix.handle, _measure(statistic), member("per", per, _core.Per), result)
    return result[0] if per == "matrix" else result


def _count(function: Any, a: Any, per: str, backend: Backend, threads: int | None) -> Any:
    context, matrix = operand(a, backend, threads)
    result = matrix.kind.empty(_size(matrix, per), _COUNT)
    function(context, matrix.handle, member("per", per, _core.Per), result)
    return result[0] if per == "matrix" else result


def count_nonzeros(
    a: Any, per: str = "matrix", *, backend: Backend = None, threads: int | None = None
) -> Any:
    """How many elements of each "row", each "column" or the "matrix" are not zero."""
    return _count(_core.count_nonzeros, a, per, backend, threads)


def argmin(a: Any, per: str = "matrix", *, backend: Backend = None, threads: int | None = None) -> Any:
    """Where the first smallest element is, stored or not, or the first NaN. A "matrix" goes row after row."""
    return _count(_core.argmin, a, per, backend, threads)


def argmax(a: Any, per: str = "matrix", *, backend: Backend = None, threads: int | None = None) -> Any:
    """As `argmin`, for the largest."""
    return _count(_core.argmax, a, per, backend, threads)


def sum_of_products(
    a: Any, b: Any, c: Any = None, *, backend: Backend = None, threads: int | None = None
) -> Any:
    """The sum of the element-wise product of two or three sparse matrices, with no conjugate."""
    context, factors = operands((a, b) if c is None else (a, b, c), backend, threads)
    result = factors[0].kind.empty(1, factors[0].dtype)
    _core.sum_of_products(context, [factor.handle for factor in factors], result)
    return result[0]


def summarize_groups(
    a: Any,
    statistic: str | CentralMoment,
    labels: Any,
    groups: int,
    *,
    backend: Backend = None,
    threads: int | None = None,
) -> Any:
    """A sparse matrix whose entry (g, j) is the statistic of column j over the rows with label g."""
    measure = _measure(statistic)
    context, matrix = operand(a, backend, threads)
    return like(
        a, matrix, _core.summarize_groups(context, matrix.handle, measure, index_list(matrix, labels), groups)
    )


def covariance(a: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """The sample covariances of a real matrix's columns, as a dense array."""
    context, matrix = operand(a, backend, threads)
    result = matrix.kind.empty((matrix.shape[1], matrix.shape[1]), matrix.dtype)
    _core.covariance(context, matrix.handle, result)
    return result
