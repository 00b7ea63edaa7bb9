"""CuPy's and PyTorch's arrays on a GPU give the CPU's bits, with no copy and in the order of their stream."""

import subprocess
import sys

import numpy as np
import pytest
import riffle
import scipy.sparse as sp
from samples import each_type, same, sparse

pytestmark = [
    pytest.mark.skipif("cuda" not in riffle.backends(), reason="this build has no CUDA backend"),
    pytest.mark.filterwarnings("ignore:Sparse"),
]


class Cupy:
    def __init__(self):
        self.cupy = pytest.importorskip("cupy")
        self.csr = pytest.importorskip("cupyx.scipy.sparse").csr_matrix

    def put(self, x):
        return self.csr(x) if sp.issparse(x) else self.cupy.asarray(x)

    def get(self, x):
        assert isinstance(x, (self.csr, self.cupy.ndarray))
        return x.get()

    def addresses(self, a):
        return [array.data.ptr for array in (a.indptr, a.indices, a.data)]

    def address(self, x):
        return x.data.ptr

    def new_stream(self):
        return self.cupy.cuda.Stream(non_blocking=True)


class Torch:
    def __init__(self):
        self.torch = pytest.importorskip("torch")

    def put(self, x):
        if sp.issparse(x):
            return self.torch.sparse_csr_tensor(*map(self.put, (x.indptr, x.indices, x.data)), size=x.shape)
        return self.torch.from_numpy(x).cuda()

    def get(self, x):
        assert x.is_cuda
        if x.layout == self.torch.strided:
            return x.cpu().numpy()
        return sp.csr_array(tuple(map(self.get, (x.values(), x.col_indices(), x.crow_indices()))), x.shape)

    def addresses(self, a):
        return [array.data_ptr() for array in (a.crow_indices(), a.col_indices(), a.values())]

    def address(self, x):
        return x.data_ptr()

    def new_stream(self):
        return self.torch.cuda.stream(self.torch.cuda.Stream())


@pytest.fixture(params=[Cupy, Torch])
def library(request):
    return request.param()


def inexact(rows, cols, seed):
    """Its sums round, so that another order of additions would show."""
    a = sparse(rows, cols, seed=seed)
    a.data = np.random.default_rng(seed).uniform(-1, 1, a.nnz)
    return a


INPUTS = {
    "a": inexact(300, 300, 0),
    "b": inexact(300, 300, 1),
    "x": np.random.default_rng(2).uniform(-1, 1, 300),
    "wide": np.random.default_rng(3).uniform(-1, 1, (300, 5)),
    "rows": np.arange(0, 300, 7, dtype="int32"),
    "segments": np.array([0, 100, 300], "int32"),
}
INPUTS |= {"runs": INPUTS["a"].indptr, "keys": INPUTS["a"].indices}


@pytest.mark.parametrize(
    "call",
    [
        "spgemm(a, b, op_b='transpose')",
        "masked_spgemm(a, b, a)",
        "add(a, b, alpha=2, beta=-3)",
        "transpose(a)",
        "spmv(a, x)",
        "spmv(a, x, op='transpose')",
        "spmm(a, wide)",
        "wide.T @ csr_array(a)",
        "sddmm(a, wide, wide)",
        "spmv_plan(csr_array(a)).run(x)",
        "spmm_plan(csr_array(a), op='transpose').run(wide)",
        "(lambda c: spgemm_plan(c, c).run(c, c).arrays()[2])(csr_array(a))",
        "color(a, method='best').colors",
        "segmented_merge(segments, runs, keys)",
        "row_dots(a, rows, b, rows)",
        "top_row_dots(a, b, 3)[1]",
        "elementwise('max', a, b)",
        "scale_rows(a, x)",
        "drop_small(a, 0.5)",
        "summarize(a, 'variance', 'column')",
        "argmax(a, 'row')",
        "csr_array(a).sum(axis=1)",
        "csr_array(a)[rows].toarray()",
        "hstack([a, b])",
        "upper_triangle(a)",
        "from_dense(wide)",
        "from_blocks(to_blocks(a, (2, 3)))",
    ],
)
def test_results_stay_in_the_library_and_have_the_cpus_bits(library, call):
    on_gpu = {name: library.put(value) for name, value in INPUTS.items()}
    same(library.get(eval(call, vars(riffle) | on_gpu)), eval(call, vars(riffle) | INPUTS))


@each_type
@pytest.mark.parametrize(
    "call",
    [
        "spgemm(a, b)",
        "add(a, b)",
        "transpose(a)",
        "spmv(a, x)",
        "spmv(a, x, op='conjugate_transpose')",
        "spmm(a, wide)",
        "spmm(a, wide, op='transpose')",
        "sddmm(a, wide, wide)",
        "summarize(a, 'sum', 'column')",
    ],
)
def test_every_compiled_type_has_the_cpus_bits(library, types, call):
    if types[1] != types[2]:
        pytest.skip("CuPy and PyTorch give offsets and indices one type")
    scale = 1 + 0.3j if types[0].startswith("complex") else 1
    inputs = {name: (INPUTS[name] * scale).astype(types[0]) for name in ("a", "b", "x", "wide")}
    for a in inputs["a"], inputs["b"]:
        a.indptr, a.indices = a.indptr.astype(types[1]), a.indices.astype(types[2])
    on_gpu = {name: library.put(value) for name, value in inputs.items()}
    result = library.get(eval(call, vars(riffle) | on_gpu))
    assert result.dtype == types[0]
    same(result, eval(call, vars(riffle) | inputs))


def test_inputs_are_not_copied(library):
    a = library.put(INPUTS["a"])
    assert [library.address(array) for array in riffle.csr_array(a).arrays()] == library.addresses(a)


def test_work_follows_the_current_stream(library):
    size, steps = 1 << 22, 30
    with library.new_stream():
        a = riffle.csr_array(library.put(sp.eye_array(size, format="csr")))
        x = library.put(np.zeros(size))
        for _ in range(steps):
            x = a @ (x + 1)
        same(library.get(x), np.full(size, steps))


def test_a_result_outlives_its_inputs_and_the_pool(library):
    result = riffle.transpose(library.put(INPUTS["a"]))
    riffle.release_memory()
    riffle.transpose(library.put(INPUTS["b"]))
    same(library.get(result), INPUTS["a"].T)


def test_the_cpu_and_the_gpu_do_not_mix(library):
    a = INPUTS["a"]
    with pytest.raises(ValueError, match="one matrix is on the GPU"):
        riffle.add(library.put(a), a)
    with pytest.raises(ValueError, match="not on GPU 0"):
        riffle.spmv(library.put(a), INPUTS["x"])
    with pytest.raises(ValueError, match="cannot reach data on the GPU"):
        riffle.transpose(library.put(a), backend="openmp")


def test_exiting_with_live_matrices():
    Cupy()
    program = "import riffle, cupyx.scipy.sparse as sp; a = riffle.csr_array(sp.eye(99)); live = a @ a"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120, check=False)
    assert (done.returncode, done.stderr) == (0, b"")


def test_training_in_pytorchs_default_types_repeats_bit_for_bit():
    library = Torch()
    torch = library.torch
    given = torch.tensor(INPUTS["a"].toarray(), dtype=torch.float32, device="cuda").to_sparse_csr()
    a, x = riffle.csr_array(given), library.put(INPUTS["wide"].astype("float32"))

    def train():
        values = given.values().clone().requires_grad_()
        for _ in range(5):
            (gradient,) = torch.autograd.grad(riffle.spmm(a.with_values(values), x).square().sum(), values)
            values = values - 0.001 * gradient
        return values.detach()

    trained = train()
    assert not torch.equal(trained, given.values())
    assert torch.equal(train(), trained)


@pytest.mark.parametrize("op", ["none", "transpose"])
def test_gradcheck(op):
    library = Torch()
    given = library.put(inexact(7, 7, 0))
    a, values = riffle.csr_array(given), given.values().clone().requires_grad_()
    x = library.put(INPUTS["wide"][:7]).requires_grad_()
    assert library.torch.autograd.gradcheck(lambda v, x: riffle.spmm(a.with_values(v), x, op=op), (values, x))
