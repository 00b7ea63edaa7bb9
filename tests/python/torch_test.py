"""PyTorch's tensors and gradients."""

import subprocess
import sys

import pytest
import riffle
from samples import dense, each_type, same, sparse

torch = pytest.importorskip("torch", reason="PyTorch is optional; install it to run these tests")
pytestmark = pytest.mark.filterwarnings("ignore:Sparse")


def tensor(a):
    return torch.from_numpy(a.toarray()).to_sparse_csr()


@each_type
def test_results_are_tensors(types):
    a, x = sparse(9, 9, types), dense((9, 2), types[0])
    for given in (tensor(a), tensor(a).to_sparse_coo()):
        square = riffle.spgemm(given, given)
        assert square.layout == torch.sparse_csr
        same(square.to_dense(), a @ a)
        y = riffle.spmm(given, torch.from_numpy(x))
        assert isinstance(y, torch.Tensor)
        same(y, a @ x)
    same(riffle.csr_array(tensor(a))[[2, 1]].to_scipy(), a[[2, 1]])


@pytest.mark.parametrize("dtype", sorted({types[0] for types in riffle.compiled_types()}))
@pytest.mark.parametrize("op", ["none", "transpose", "conjugate", "conjugate_transpose"])
@pytest.mark.parametrize("columns", [(), (3,)])
@pytest.mark.filterwarnings("ignore:Input #")
def test_gradcheck(dtype, op, columns):
    a = tensor(sparse(7, 5, (dtype, "int32", "int32")))
    wrapped = riffle.csr_array(a)
    values = a.values().clone().requires_grad_()
    x = torch.from_numpy(dense((7 if "transpose" in op else 5, *columns), dtype)).requires_grad_()
    product = riffle.spmm if columns else riffle.spmv
    # The product is linear in each input, so a step of 1 is exact in single precision too.
    assert torch.autograd.gradcheck(
        lambda v, x: product(wrapped.with_values(v), x, op=op), (values, x), eps=1
    )


@pytest.mark.parametrize("layout", [torch.sparse_csr, torch.sparse_coo])
def test_the_gradient_of_a_sparse_leaf_is_sparse(layout):
    a, x = sparse(7, 5), dense((3, 7))
    leaf = tensor(a).to_sparse(layout=layout).requires_grad_()
    wrapped = riffle.csr_array(leaf)
    for _ in range(2):  # A wrapped matrix serves more than one backward pass.
        leaf.grad = None
        (torch.from_numpy(x) @ wrapped).sum().backward()
    assert leaf.grad.layout == layout
    same(leaf.grad.to_dense(), x.sum(axis=0)[:, None] * (a.toarray() != 0))


def test_no_gradient_is_dropped_in_silence():
    leaf = tensor(sparse(5, 5)).requires_grad_()
    with pytest.raises(NotImplementedError, match="detach"):
        riffle.spgemm(leaf, leaf)
    with torch.no_grad():
        same(riffle.transpose(leaf).to_dense(), sparse(5, 5).T)


def test_training_repeats_bit_for_bit():
    def train(threads):
        torch.manual_seed(0)
        a = riffle.csr_array(sparse(400, 300))
        values = torch.randn(a.nnz, dtype=torch.float64, requires_grad=True)
        x = torch.randn(300, 8, dtype=torch.float64)
        optimizer, losses = torch.optim.SGD([values], lr=0.5), []
        for _ in range(5):
            optimizer.zero_grad()
            loss = riffle.spmm(a.with_values(values), x, threads=threads).square().mean()
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
        assert losses[-1] < losses[0]
        return values

    assert torch.equal(train(1), train(3))


@pytest.mark.parametrize("order", ["riffle, torch", "torch, riffle"])
def test_import_order(order):
    program = (
        f"import {order}; a = riffle.csr_array(torch.eye(900).to_sparse_csr()); print(int((a @ a).sum()))"
    )
    assert subprocess.check_output([sys.executable, "-W", "ignore", "-c", program], timeout=120) == b"900\n"


def test_everyday_operations_take_and_give_tensors():
    a = sparse(6, 4)
    x = torch.from_numpy(a.toarray())
    given = riffle.from_dense(x)
    assert given.layout == torch.sparse_csr
    same(riffle.from_blocks(riffle.to_blocks(given, (3, 2))).to_dense(), a)
    same(riffle.sort_rows(given, torch.arange(6), "descending").to_dense(), a.toarray()[::-1])
    same(riffle.scale_columns(given, x[0]).to_dense(), x * x[0])
    same(
        riffle.masked_spgemm(given, given, torch.eye(6).to_sparse(), op_b="transpose").values(),
        (x * x).sum(1),
    )
    assert torch.equal(riffle.argmax(given, "row"), x.argmax(1))
    same(riffle.one_hot(torch.tensor([[1], [0]]), [2]).to_dense(), [[0, 1], [1, 0]])
    y = torch.ones(6, 4, dtype=x.dtype)
    riffle.add_to_dense(2, given, y)
    same(y, 1 + 2 * x)
