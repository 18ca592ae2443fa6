"""The elastic-net coder as a differentiable PyTorch function. Only this module needs PyTorch."""

from typing import Any

import torch
from numpy.typing import NDArray

from taskdict._codes import code_gradients, exact_codes
from taskdict._core import InputError

__all__ = ["elastic_net"]


def _array(tensor: torch.Tensor) -> NDArray[Any]:
    array: NDArray[Any] = tensor.detach().cpu().resolve_neg().numpy()
    return array


class _ElasticNet(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, signals: torch.Tensor, dictionary: torch.Tensor, penalty: dict[str, Any]
    ) -> torch.Tensor:
        found = exact_codes(
            _array(signals),
            _array(dictionary),
            device="auto" if signals.is_cuda else "cpu",
            threads=torch.get_num_threads(),
            **penalty,
        )
        codes = torch.from_numpy(found).to(signals.device)
        ctx.save_for_backward(signals, dictionary, codes)
        ctx.lambda2 = penalty["lambda2"]
        return codes

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        signals, dictionary, codes = ctx.saved_tensors
        # A gradient scaler overflows on purpose, and looks for this in the parameters' gradients.
        if not gradient.isfinite().all():
            return torch.full_like(signals, torch.nan), torch.full_like(dictionary, torch.nan), None
        in_signals, in_dictionary = code_gradients(
            _array(signals),
            _array(dictionary),
            _array(codes),
            _array(gradient),
            lambda2=ctx.lambda2,
            threads=torch.get_num_threads(),
        )
        return (
            torch.from_numpy(in_signals).to(signals.device),
            torch.from_numpy(in_dictionary).to(dictionary.device),
            None,
        )


def elastic_net(
    signals: torch.Tensor,
    dictionary: torch.Tensor,
    *,
    lambda1: float = 0.25,
    lambda2: float = 0.005,
    nonnegative: bool = False,
) -> torch.Tensor:
    """The z that minimises ½‖x − zD‖² + λ₁‖z‖₁ + (λ₂/2)‖z‖², for each signal x.

    `signals` is (…, q), `dictionary` is (v, q), and the result is (…, v). It is once differentiable
    in both tensors, but not in the penalty's weights. Tensors on a GPU pass through host memory.
    """
    for name, tensor in ("signals", signals), ("dictionary", dictionary):
        if not isinstance(tensor, torch.Tensor) or tensor.is_complex():
            raise TypeError(f"{name} must be a tensor of real numbers")
    if any(getattr(weight, "requires_grad", False) for weight in (lambda1, lambda2)):
        raise InputError("lambda1 and lambda2 get no gradient; give plain numbers")
    if dictionary.dim() != 2 or signals.shape[-1:] != dictionary.shape[1:]:
        raise InputError(
            f"signals must be (…, q) and dictionary (v, q), not {tuple(signals.shape)} and "
            f"{tuple(dictionary.shape)}"
        )
    common = torch.promote_types(signals.dtype, dictionary.dtype)
    working = torch.float64 if common == torch.float64 else torch.float32
    batch = signals.shape[:-1]
    codes = _ElasticNet.apply(
        signals.reshape(batch.numel(), signals.shape[-1]).to(working),
        dictionary.to(working),
        {"lambda1": lambda1, "lambda2": lambda2, "nonnegative": nonnegative},
    )
    return codes.reshape(*batch, len(dictionary)).to(
        common if common.is_floating_point else working
    )
