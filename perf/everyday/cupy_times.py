#!/usr/bin/env python3
"""Times CuPy on the operations of riffle-everyday that it has.

usage: cupy_times.py MATRIX.mtx...
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import cupy
import scipy.io
from cupyx.scipy import sparse


def calls_for(a: Any) -> dict[str, Callable[[], Any]]:
    rows, cols = a.shape
    b = a[(cupy.arange(rows) + 1) % rows]
    by_row = cupy.full((rows, 1), 1.5)
    by_column = cupy.full((1, cols), 1.5)
    shuffled_rows = cupy.random.permutation(rows)
    even_columns = cupy.arange(0, cols - 1, 2)
    return {
        "abs": lambda: abs(a),
        "sum": a.sum,
        "row_sums": lambda: a.sum(axis=1),
        "column_sums": lambda: a.sum(axis=0),
        "row_maxima": lambda: a.max(axis=1),
        "scale_rows": lambda: a.multiply(by_row),
        "scale_columns": lambda: a.multiply(by_column),
        "multiply": lambda: a.multiply(b),
        "max": lambda: a.maximum(b),
        "vstack": lambda: sparse.vstack([a, b], format="csr"),
        "permute_rows": lambda: a[shuffled_rows],
        "diagonal": a.diagonal,
        "upper_triangle": lambda: sparse.triu(a, format="csr"),
        "hstack": lambda: sparse.hstack([a, b], format="csr"),
        "select_columns": lambda: a[:, even_columns],
    }


def median_milliseconds(call: Callable[[], Any], runs: int = 5) -> float:
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        call()
        cupy.cuda.Device().synchronize()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times[1:])


if __name__ == "__main__":
    for path in sys.argv[1:]:
        matrix = sparse.csr_matrix(scipy.io.mmread(path).tocsr().astype(float))
        for name, call in calls_for(matrix).items():
            print(f"{path}\t{name}\t{median_milliseconds(call):.3f}", flush=True)
