"""Times Riffle against CuPy and PyTorch on a GPU, from Python, and prints a Markdown table.

Every call takes and returns the library's own matrices, so Riffle's time includes validating them, except
in the column for wrapped ones.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from typing import Any

import cupy
import numpy as np
import riffle
import scipy.sparse as sp
import torch
from cupyx.scipy import sparse

# Riffle's spelling, CuPy's and PyTorch's. Each ends in CSR or a dense array.
CALLS = {
    "SpGEMM": ("spgemm(a, b)", "a @ b", "a @ b"),
    "Transpose": ("transpose(a)", "a.T.tocsr()", "a.t().to_sparse_csr()"),
    "Add": ("add(a, b)", "a + b", "a + b"),
    "SpMV": ("spmv(a, x)", "a @ x", "a @ x"),
    "SpMM, 32 columns": ("spmm(a, wide)", "a @ wide", "a @ wide"),
}


def laplacian(side: int) -> Any:
    line = sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    return sp.kronsum(sp.kronsum(line, line), line, format="csr")


def milliseconds(call: Callable[[], Any]) -> float:
    """The median of seven calls, each with its wait, after one that warms up."""
    times = []
    for _ in range(8):
        start = time.perf_counter()
        call()
        cupy.cuda.Device().synchronize()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def time_of(spelling: str, names: dict[str, Any]) -> float:
    return milliseconds(eval(f"lambda: {spelling}", vars(riffle) | names))


def tensor_of(x: Any) -> Any:
    if not sparse.issparse(x):
        return torch.from_dlpack(x)
    return torch.sparse_csr_tensor(*map(tensor_of, (x.indptr, x.indices, x.data)), size=x.shape)


def compare(side: int) -> None:
    a = laplacian(side)
    rows = a.shape[0]
    in_cupy = {
        "a": sparse.csr_matrix(a),
        "b": sparse.csr_matrix(a[np.roll(np.arange(rows), 1)]),
        "x": cupy.random.rand(rows),
        "wide": cupy.random.rand(rows, 32),
    }
    in_torch = {name: tensor_of(value) for name, value in in_cupy.items()}
    wrapped = in_cupy | {name: riffle.csr_array(in_cupy[name]) for name in "ab"}
    for name, (ours, cupys, torchs) in CALLS.items():
        times = [time_of(cupys, in_cupy), time_of(torchs, in_torch)]
        times += [time_of(ours, names) for names in (in_cupy, in_torch, wrapped)]
        cells = " | ".join(f"{each:.3g}" for each in times)
        print(f"| {name} | {rows:,} | {cells} | {min(times[:2]) / times[-1]:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sides", nargs="*", type=int, default=[20, 160], help="grid points along each side")
    print(
        "| ms | Rows | CuPy | PyTorch | Riffle on CuPy | Riffle on PyTorch | Riffle, wrapped | Speed-up, wrapped |"
    )
    print("|---" * 8 + "|")
    for side in parser.parse_args().sides:
        compare(side)


if __name__ == "__main__":
    main()
