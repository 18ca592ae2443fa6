"""The elastic-net coder as a differentiable PyTorch layer. Only this module needs PyTorch."""

from collections.abc import Callable
from typing import Any

import torch
from torch.utils.dlpack import to_dlpack

from taskdict import _calls, _core
from taskdict._core import InputError

__all__ = ["ElasticNet", "elastic_net"]


def _is_finite(tensor: torch.Tensor) -> bool:
    """A sum is the quicker test, and can fail only by overflowing."""
    return bool(tensor.sum().isfinite()) or bool(tensor.isfinite().all())


def _fill(
    call: Callable[..., bool], inputs: list[torch.Tensor], outputs: list[torch.Tensor], weights: Any
) -> None:
    """Runs a pass of the core where the tensors lie, or else through the host's memory."""
    context = _calls.context(threads=min(torch.get_num_threads(), 1024))
    inputs = [tensor.detach().resolve_neg().contiguous() for tensor in inputs]
    device = inputs[0].device
    if device.type == "cuda" and inputs[0].dtype == torch.float32 and not torch.version.hip:
        with torch.cuda.device(device):
            stream = torch.cuda.current_stream().cuda_stream
            if call(*map(to_dlpack, inputs + outputs), weights, stream, context):
                return
    on_host = [tensor.cpu() for tensor in inputs + outputs]
    call(*map(to_dlpack, on_host), weights, 0, context)
    if device.type != "cpu":
        for output, filled in zip(outputs, on_host[len(inputs) :], strict=True):
            output.copy_(filled)


def _empty_codes(signals: torch.Tensor, dictionary: torch.Tensor, *_: object) -> torch.Tensor:
    return signals.new_empty(*signals.shape[:-1], dictionary.shape[0])


def _empty_gradients(
    signals: torch.Tensor, dictionary: torch.Tensor, *_: object
) -> tuple[torch.Tensor, torch.Tensor]:
    return signals.new_empty(signals.shape), dictionary.new_empty(dictionary.shape)


def _forward(
    signals: torch.Tensor,
    dictionary: torch.Tensor,
    lambda1: float,
    lambda2: float,
    nonnegative: bool,
) -> torch.Tensor:
    for name, tensor in ("signals", signals), ("dictionary", dictionary):
        if not _is_finite(tensor):
            place = tuple((~tensor.isfinite()).nonzero()[0].tolist())
            raise InputError(f"{name} has {tensor[place].item()} at the index {place}")
    codes = _empty_codes(signals, dictionary)
    _fill(_core.layer_forward, [signals, dictionary], [codes], (lambda1, lambda2, nonnegative))
    if not _is_finite(codes):
        raise InputError(f"the codes are too large for {codes.dtype}; scale the signals down")
    return codes


def _backward(
    signals: torch.Tensor,
    dictionary: torch.Tensor,
    codes: torch.Tensor,
    gradient: torch.Tensor,
    lambda2: float,
) -> tuple[torch.Tensor, torch.Tensor]:
    in_signals, in_dictionary = _empty_gradients(signals, dictionary)
    # A gradient scaler overflows on purpose, and looks for this in the parameters' gradients.
    if not _is_finite(gradient):
        return in_signals.fill_(torch.nan), in_dictionary.fill_(torch.nan)
    inputs = [signals, dictionary, codes, gradient]
    _fill(_core.layer_backward, inputs, [in_signals, in_dictionary], lambda2)
    return in_signals, in_dictionary


def _remember(ctx: Any, inputs: tuple[Any, ...], output: torch.Tensor) -> None:
    ctx.save_for_backward(*inputs[:2], output)
    ctx.lambda2 = inputs[3]


def _differentiate(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
    return *_gradients(*ctx.saved_tensors, gradient, ctx.lambda2), None, None, None


if hasattr(torch.library, "custom_op"):  # From PyTorch 2.4 on.
    _codes = torch.library.custom_op("taskdict::elastic_net", _forward, mutates_args=())
    _gradients = torch.library.custom_op(
        "taskdict::elastic_net_backward", _backward, mutates_args=()
    )
    _codes.register_fake(_empty_codes)
    _gradients.register_fake(_empty_gradients)
    _codes.register_autograd(_differentiate, setup_context=_remember)
else:

    class _Codes(torch.autograd.Function):
        @staticmethod
        def forward(ctx: Any, *inputs: Any) -> torch.Tensor:
            codes = _forward(*inputs)
            _remember(ctx, inputs, codes)
            return codes

        backward = staticmethod(torch.autograd.function.once_differentiable(_differentiate))

    _codes, _gradients = _Codes.apply, _backward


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
    in both tensors, but not in the penalty's weights. Both passes run in float32, on the tensors'
    device and its current stream. float64 tensors are solved in float64, on the CPU.
    """
    for name, tensor in ("signals", signals), ("dictionary", dictionary):
        if not isinstance(tensor, torch.Tensor) or tensor.is_complex():
            raise TypeError(f"{name} must be a tensor of real numbers")
    if any(isinstance(w, torch.Tensor) and w.requires_grad for w in (lambda1, lambda2)):
        raise InputError("lambda1 and lambda2 get no gradient; give plain numbers")
    if dictionary.dim() != 2 or signals.shape[-1:] != dictionary.shape[1:]:
        raise InputError(
            f"signals must be (…, q) and dictionary (v, q), not {tuple(signals.shape)} and "
            f"{tuple(dictionary.shape)}"
        )
    common = torch.promote_types(signals.dtype, dictionary.dtype)
    working = torch.float64 if common == torch.float64 else torch.float32
    codes = _codes(
        signals.to(working),
        dictionary.to(signals.device, working),
        float(lambda1),
        float(lambda2),
        bool(nonnegative),
    )
    return codes.to(common if common.is_floating_point else working)


class ElasticNet(torch.nn.Module):
    """`elastic_net` with a dictionary to learn: from (…, `dimension`) to (…, `atoms`).

    The atoms are the rows of `weight`, which start at random, scaled to unit norm.
    """

    def __init__(
        self,
        atoms: int,
        dimension: int,
        *,
        lambda1: float = 0.25,
        lambda2: float = 0.005,
        nonnegative: bool = False,
        device: torch.device | str | None = None,
        dtype: torch.dtype | None = None,
    ) -> None:
        super().__init__()
        if atoms < 1 or dimension < 1:
            raise InputError(f"atoms and dimension must be at least 1, not {atoms} and {dimension}")
        self.lambda1, self.lambda2, self.nonnegative = lambda1, lambda2, nonnegative
        self.weight = torch.nn.Parameter(torch.empty(atoms, dimension, device=device, dtype=dtype))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        torch.nn.init.normal_(self.weight, std=self.weight.shape[1] ** -0.5)

    @property
    def dictionary(self) -> torch.Tensor:
        return torch.nn.functional.normalize(self.weight)

    def forward(self, signals: torch.Tensor) -> torch.Tensor:
        return elastic_net(
            signals,
            self.dictionary,
            lambda1=self.lambda1,
            lambda2=self.lambda2,
            nonnegative=self.nonnegative,
        )

    def extra_repr(self) -> str:
        atoms, dimension = self.weight.shape
        return (
            f"{atoms=}, {dimension=}, lambda1={self.lambda1}, lambda2={self.lambda2}, "
            f"nonnegative={self.nonnegative}"
        )
