#!/usr/bin/env python3
"""Times CuPy on the operations of riffle-everyday that it has, and prints a line of JSON for each.

usage: cupy_times.py FILE.csr...     as written by `riffle-everyday --save FOLDER`

`magnitude` is the sum of the result's magnitudes, to set beside riffle-everyday's.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cupy
import numpy
from cupyx.scipy import sparse


def load(path: Path) -> Any:
    with path.open("rb") as file:
        rows, cols, entries = numpy.fromfile(file, numpy.int64, 3).tolist()
        offsets = cupy.asarray(numpy.fromfile(file, numpy.int32, rows + 1))
        columns = cupy.asarray(numpy.fromfile(file, numpy.int32, entries))
        values = cupy.asarray(numpy.fromfile(file, numpy.float64, entries))
    return canonical(sparse.csr_matrix((values, columns, offsets), shape=(rows, cols)))


def canonical(result: Any) -> Any:
    """Both sides end with sorted CSR."""
    result = result.tocsr()
    result.sum_duplicates()
    return result


def calls_for(a: Any) -> dict[str, Callable[[], Any]]:
    rows, cols = a.shape
    b = canonical(a[(cupy.arange(rows) + 1) % rows])
    fold = 2 - rows % 2
    by_row = cupy.full((rows, 1), 1.5)
    by_column = cupy.full((1, cols), 1.5)
    shuffled_rows = cupy.random.permutation(rows)
    shuffled_columns = cupy.random.permutation(cols)
    even_columns = cupy.arange(0, cols - 1, 2)
    return {
        "abs": lambda: abs(a),
        "scale": lambda: a * 1.5,
        "scale_rows": lambda: a.multiply(by_row),
        "scale_columns": lambda: a.multiply(by_column),
        "multiply": lambda: a.multiply(b),
        "max": lambda: a.maximum(b),
        "sum": a.sum,
        "row_sums": lambda: a.sum(axis=1),
        "row_maxima": lambda: a.max(axis=1),
        "row_argmax": lambda: a.argmax(axis=1),
        "column_sums": lambda: a.sum(axis=0),
        "vstack": lambda: sparse.vstack([a, b], format="csr"),
        "hstack": lambda: sparse.hstack([a, b], format="csr"),
        "reshape": lambda: a.reshape((rows // fold, cols * fold)).tocsr(),
        "permute_rows": lambda: a[shuffled_rows],
        "permute_columns": lambda: canonical(a[:, shuffled_columns]),
        "select_columns": lambda: a[:, even_columns],
        "upper_triangle": lambda: sparse.triu(a, format="csr"),
        "diagonal": a.diagonal,
    }


def measure(call: Callable[[], Any]) -> dict[str, float]:
    """The median of five runs, or of as many as take a second, after one that warms up."""
    result = call()
    magnitude = float(cupy.abs(result.data if sparse.issparse(result) else result).sum())
    del result
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1000:
        start = time.perf_counter()
        call()
        cupy.cuda.Device().synchronize()
        times.append(1e3 * (time.perf_counter() - start))
    return {"ms": round(statistics.median_low(times), 4), "magnitude": magnitude}


def main(paths: list[str]) -> None:
    if not paths:
        sys.exit(__doc__)
    for path in map(Path, paths):
        for name, call in calls_for(load(path)).items():
            record: dict[str, Any] = {"matrix": path.stem, "op": name, "backend": "cupy"}
            try:
                record |= measure(call)
            except (RuntimeError, MemoryError, ValueError, TypeError) as error:
                record["error"] = str(error)
            print(json.dumps(record), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
