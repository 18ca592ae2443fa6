import pytest
import torch
from numpy.testing import assert_array_equal

from taskdict import InputError, exact_codes
from taskdict.torch import elastic_net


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


def test_the_manual_lowers_its_loss(manual):
    (block,) = [block for block in manual if "torch" in block]
    torch.manual_seed(0)
    exec(block, names := {})
    assert names["loss"] < 0.3  # Chance is log 2.
