"""Times Riffle's wrapped matrices against SciPy's on 2D Laplacians, and prints a Markdown table."""

import argparse
import timeit
from typing import Any

import numpy as np
import riffle
import scipy.sparse as sp
import scipy.sparse.linalg

# Each is Riffle's spelling, with SciPy's if that differs.
MAIN = {
    "a @ x": None,
    "a @ b": None,
    "a + b": None,
    "a * b": None,
    "a.T": "a.T.tocsr()",
    "a.sum(axis=1)": None,
}
OTHERS = {
    "x @ a": None,
    "a @ wide": None,
    "a - b": None,
    "2 * a": None,
    "-a": None,
    "abs(a)": None,
    "a.sum()": None,
    "a.sum(axis=0)": None,
    "a.mean(axis=1)": None,
    "a.max()": None,
    "a.max(axis=1)": None,
    "a.diagonal()": None,
    "a.reshape(-1, 2 * len(x))": "a.reshape(-1, 2 * len(x)).tocsr()",
    "a[some]": None,
    "a[:, some]": None,
    "a[10:50]": None,
    "vstack([a, b])": "sp.vstack([a, b])",
    "hstack([a, b])": "sp.hstack([a, b])",
    "upper_triangle(a)": "sp.triu(a, format='csr')",
    "elementwise('max', a, b)": "a.maximum(b)",
    "scale_rows(a, x)": "a.multiply(x[:, None])",
    "drop_zeros(a)": "a.copy().eliminate_zeros()",
    "count_nonzeros(a)": "a.count_nonzero()",
    "argmax(a, 'row')": "a.argmax(axis=1)",
    "summarize(a, 'norm2')": "sp.linalg.norm(a)",
    "sum_of_products(a, b)": "(a * b).sum()",
    "convert_values(a, a.dtype)": "a.astype(a.dtype)",
    "to_blocks(a, (2, 2))": "a.tobsr((2, 2))",
    "masked_spgemm(a, b, a)": "(a @ b) * a.astype(bool)",
}
SMALL_ONLY = {"a.toarray()": None, "from_dense(dense)": "sp.csr_array(dense)"}
MOST_DENSE_ROWS = 1000


def laplacian(side: int) -> Any:
    line = sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    return sp.kronsum(line, line, format="csr")


def reversed_rows(a: Any) -> Any:
    """The same matrix, with each row stored backwards."""
    order = np.repeat(a.indptr[:-1] + a.indptr[1:] - 1, np.diff(a.indptr)) - np.arange(a.nnz)
    return sp.csr_array((a.data[order], a.indices[order], a.indptr), a.shape)


def microseconds(*sides: timeit.Timer) -> list[float]:
    """Each side's best of 15 batches of about 2 ms, or of longer single calls. The sides take turns."""
    batches = [max(1, int(0.002 / min(side.repeat(2, 1)))) for side in sides]
    rounds = [
        [side.timeit(batch) / batch for side, batch in zip(sides, batches, strict=True)] for _ in range(15)
    ]
    return [1e6 * min(times) for times in zip(*rounds, strict=True)]


def compare(side: int, everything: bool, unsorted: bool) -> None:
    a = laplacian(side)
    rows = a.shape[0]
    b = a[np.roll(np.arange(rows), 1)]
    if unsorted:
        a, b = reversed_rows(a), reversed_rows(b)
    theirs = {
        "sp": scipy.sparse,
        "a": a,
        "b": b,
        "x": np.ones(rows),
        "wide": np.ones((rows, 8)),
        "some": np.arange(0, rows, 3),
    }
    operations = MAIN | OTHERS if everything else MAIN
    if everything and rows <= MOST_DENSE_ROWS:
        operations |= SMALL_ONLY
        theirs["dense"] = a.toarray()
    # SciPy may sort its operands in place.
    ours = vars(riffle) | theirs | {"a": riffle.csr_array(a.copy()), "b": riffle.csr_array(b.copy())}
    for call, in_scipy in operations.items():
        scipys, riffles = microseconds(
            timeit.Timer(in_scipy or call, globals=theirs), timeit.Timer(call, globals=ours)
        )
        print(f"| `{call}` | {rows:,} | {scipys:,.1f} | {riffles:,.1f} | {scipys / riffles:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sides", nargs="*", type=int, default=[10, 500], help="even numbers of grid points along each side"
    )
    parser.add_argument("--all", action="store_true", help="also time the everyday operations")
    parser.add_argument("--unsorted", action="store_true", help="store each row backwards")
    arguments = parser.parse_args()
    print("| Operation | Rows | SciPy, µs | Riffle, µs | Speed-up |\n|---|---|---|---|---|")
    for side in arguments.sides:
        compare(side, arguments.all, arguments.unsorted)


if __name__ == "__main__":
    main()
