"""Lifetimes, threads, forks and exits."""

import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import riffle
from samples import dense, same, sparse


def test_a_result_keeps_only_the_arrays_that_it_shares():
    a = sparse(30, 30)
    a.indices, a.data = a.indices.copy(), a.data.copy()
    expected, columns, values = a.toarray(), weakref.ref(a.indices), weakref.ref(a.data)
    negated, transposed = -riffle.csr_array(a), riffle.transpose(a)
    del a
    assert columns() is not None and values() is None
    same(negated, -expected)
    del negated
    riffle.release_memory()
    assert columns() is None
    same(transposed, expected.T)


def test_pruning_a_result_leaves_the_input_alone():
    a = sparse(30, 30)
    expected = a.toarray()
    riffle.elementwise("relu", a).eliminate_zeros()
    same(a, expected)


def test_threads_share_a_matrix_and_a_plan():
    a = sparse(300, 300)
    wrapped = riffle.csr_array(a)
    plan = riffle.spgemm_plan(wrapped, wrapped)

    def work(seed):
        x = dense((300,), seed=seed)
        return np.array_equal(plan.run(wrapped, wrapped) @ (wrapped @ x), a @ (a @ (a @ x)))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(16)))


FORK = """
import riffle, os, signal, sys, scipy.sparse
a = riffle.csr_array(scipy.sparse.random_array((3000, 3000), density=0.004, rng=1))
square = lambda: riffle.spgemm(a, a, backend=sys.argv[1], threads=3)
live = square()
if os.fork() == 0:
    signal.alarm(60)
    sys.exit(0 if square().sum() == live.sum() else 1)
sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
"""


@pytest.mark.parametrize("backend", [name for name in riffle.backends() if name != "cuda"])
def test_forking_and_exiting_with_live_matrices(backend):
    done = subprocess.run(
        [sys.executable, "-c", FORK, backend], capture_output=True, text=True, timeout=120, check=False
    )
    assert done.returncode == 0, done.stderr
