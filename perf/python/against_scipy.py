"""Times Riffle's wrapped matrices against SciPy's on 2D Laplacians, and prints a Markdown table."""

import argparse
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import riffle
import scipy.sparse as sp

OPERATIONS: dict[str, Callable[[Any, Any, Any], Any]] = {
    "a @ x": lambda a, b, x: a @ x,
    "a @ b": lambda a, b, x: a @ b,
    "a + b": lambda a, b, x: a + b,
    "a * b": lambda a, b, x: a * b,
    "a.T, as CSR": lambda a, b, x: a.T.tocsr() if sp.issparse(a) else a.T,
    "a.sum(axis=1)": lambda a, b, x: a.sum(axis=1),
}


def laplacian(side: int) -> Any:
    line = sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    return sp.kronsum(line, line, format="csr")


def microseconds(call: Callable[[], Any]) -> float:
    """The best of 15 batches of about 2 ms, or of single calls if those take longer."""
    batch = max(1, int(0.002 / min(timeit.repeat(call, number=1, repeat=2))))
    return min(timeit.repeat(call, number=batch, repeat=15)) / batch * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sides", nargs="*", type=int, default=[10, 500], help="grid points along each side")
    sides = parser.parse_args().sides
    print("| Operation | Rows | SciPy, µs | Riffle, µs | Speed-up |\n|---|---|---|---|---|")
    for side in sides:
        a = laplacian(side)
        b, x = a[np.roll(np.arange(a.shape[0]), 1)], np.ones(a.shape[0])
        for name, operation in OPERATIONS.items():
            theirs = microseconds(partial(operation, a, b, x))
            ours = microseconds(partial(operation, riffle.csr_array(a), riffle.csr_array(b), x))
            print(f"| `{name}` | {a.shape[0]:,} | {theirs:,.1f} | {ours:,.1f} | {theirs / ours:.2f} |")


if __name__ == "__main__":
    main()
