import pytest
import torch
from numpy.testing import assert_array_equal

from taskdict import InputError, exact_codes
from taskdict.torch import ElasticNet, elastic_net

needs_operators = pytest.mark.skipif(
    not hasattr(torch.library, "custom_op"), reason="needs PyTorch 2.4"
)


@pytest.fixture
def tensors(problem):
    return [torch.tensor(array, requires_grad=True) for array in (problem[0][:6], problem[1])]


@pytest.mark.parametrize("nonnegative", [False, True])
@pytest.mark.parametrize("lambda2", [0, 0.1])
def test_passes_gradcheck(tensors, nonnegative, lambda2):
    def code(signals, atoms):
        return elastic_net(
            signals.reshape(2, 3, 6), atoms, lambda2=lambda2, nonnegative=nonnegative
        )

    assert 6 < code(*tensors).count_nonzero() < 40
    assert torch.autograd.gradcheck(code, tensors)


@pytest.mark.parametrize(("dtype", "error"), [(torch.float32, 1e-5), (torch.bfloat16, 0.1)])
def test_narrower_types_follow_float64(tensors, dtype, error):
    def results(signals, atoms):
        codes = elastic_net(signals, atoms, lambda2=0.1)
        return codes, *torch.autograd.grad(codes.square().sum(), (signals, atoms))

    narrow = [tensor.to(dtype) for tensor in tensors]
    wide = results(*(tensor.double() for tensor in narrow))
    for found, expected in zip(results(*narrow), wide, strict=True):
        assert found.dtype == dtype
        torch.testing.assert_close(found.double(), expected, atol=error, rtol=error)


def test_takes_one_signal_and_any_strides(problem):
    signals, atoms = problem
    codes = elastic_net(torch.tensor(signals.T.copy())[:, 3], torch.tensor(atoms.T.copy()).T)
    assert_array_equal(codes.numpy(), exact_codes(signals, atoms)[3])


def test_passes_on_an_overflow(tensors):
    (elastic_net(*tensors).sum() * torch.inf).backward()
    assert tensors[1].grad.isnan().all()


def test_refuses_misuse(tensors):
    signals, atoms = tensors
    with pytest.raises(InputError, match=r"not \(6, 6\) and \(6, 9\)"):
        elastic_net(signals, atoms.T)
    with pytest.raises(InputError, match="get no gradient"):
        elastic_net(signals, atoms, lambda1=torch.tensor(0.1, requires_grad=True))
    with pytest.raises(InputError, match=r"signals has nan at the index \(2, 0\)"):
        elastic_net(signals.index_fill(0, torch.tensor(2), torch.nan), atoms)
    with pytest.raises(InputError, match="lambda1 must be"):
        elastic_net(signals, atoms, lambda1=-1)
    (gradient,) = torch.autograd.grad(
        elastic_net(*tensors).square().sum(), atoms, create_graph=True
    )
    with pytest.raises(RuntimeError):
        gradient.sum().backward()


@pytest.mark.parametrize("batch", [(), (0,), (2, 0, 3), (2, 1, 3)])
def test_the_module_takes_any_batch(batch):
    layer = ElasticNet(9, 6, lambda1=0.1)
    signals = torch.randn(*batch, 6, requires_grad=True)
    codes = layer(signals)
    codes.sum().backward()
    assert codes.shape == (*batch, 9)
    assert signals.grad.shape == signals.shape
    assert layer.weight.grad.any() == (signals.numel() > 0)
    assert torch.allclose(layer.dictionary.norm(dim=1), torch.ones(9))


def test_solves_in_float32_under_autocast():
    network = torch.nn.Sequential(torch.nn.Linear(4, 6), ElasticNet(9, 6, lambda1=0.1))
    inputs = torch.randn(5, 4)
    with torch.autocast("cpu"):
        signals, codes = network[0](inputs), network(inputs)
    assert (signals.dtype, codes.dtype) == (torch.bfloat16, torch.float32)
    assert torch.equal(codes, network[1](signals.float()))
    codes.sum().backward()
    assert network[0].weight.grad.any()


@needs_operators
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_passes_opcheck(tensors, dtype):
    signals, atoms = (tensor.detach().to(dtype).requires_grad_() for tensor in tensors)
    arguments = (signals.detach().reshape(2, 3, 6).requires_grad_(), atoms, 0.25, 0.1, False)
    torch.library.opcheck(torch.ops.taskdict.elastic_net.default, arguments)
    codes = elastic_net(signals, atoms).detach()
    arguments = (signals.detach(), atoms.detach(), codes, torch.ones_like(codes), 0.1)
    torch.library.opcheck(torch.ops.taskdict.elastic_net_backward.default, arguments)


@needs_operators
def test_compiles_to_one_graph():
    layer = ElasticNet(9, 6, lambda1=0.1)
    compiled = torch.compile(layer, fullgraph=True, dynamic=True, backend="aot_eager")
    for rows in 5, 7:
        signals = torch.randn(rows, 6)
        found, expected = (
            torch.autograd.grad(each(signals).square().sum(), layer.weight)
            for each in (compiled, layer)
        )
        torch.testing.assert_close(found, expected)
