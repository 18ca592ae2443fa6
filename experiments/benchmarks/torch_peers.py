"""What a user of PyTorch would write in our place: batched, and with the data on the device."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
import torch

from .bench import clock
from .inputs import LAMBDA2
from .programs import Array, Machine

MOST_ITERATIONS = 20_000
CHECK_EVERY = 10
LEAST_GAIN = 1e-4  # Of a flip, in squared norms of its atom; the same as ours.


def timed_on(machine: Machine, work: Callable[[], torch.Tensor]) -> tuple[float, Array]:
    def finished() -> torch.Tensor:
        result = work()
        if machine.device == "cuda":
            torch.cuda.synchronize()
        return result

    torch.set_num_threads(machine.threads)
    if machine.device == "cuda":
        finished()
    seconds, result = clock(finished)
    return seconds, result.cpu().numpy()


class Fista:
    """With the constant momentum that suits a λ₂-strongly convex objective."""

    def __init__(
        self, signals: Array, atoms: Array, lambda1: float, device: str, start: Array | None = None
    ) -> None:
        self.signals = torch.as_tensor(signals, device=device)
        self.atoms = torch.as_tensor(atoms, device=device)
        self.start = None if start is None else torch.as_tensor(start, device=device)
        self.lambda1 = lambda1
        self.lipschitz = float(np.linalg.norm(atoms, 2)) ** 2 + LAMBDA2
        self.root = (self.lipschitz / LAMBDA2) ** 0.5  # Of the condition number.

    def iterates(self) -> Iterator[torch.Tensor]:
        atoms, step = self.atoms, 1 / self.lipschitz
        identity = torch.eye(len(atoms), dtype=atoms.dtype, device=atoms.device)
        mixing = (1 - step * LAMBDA2) * identity - step * atoms @ atoms.T
        drive = self.signals @ (step * atoms.T)
        momentum = (self.root - 1) / (self.root + 1)
        codes = ahead = torch.zeros_like(drive) if self.start is None else self.start
        while True:
            yield codes
            moved = torch.addmm(drive, ahead, mixing)
            shrunk = torch.nn.functional.softshrink(moved, step * self.lambda1)
            codes, ahead = shrunk, torch.lerp(codes, shrunk, 1 + momentum)

    def solve(self, iterations: int) -> torch.Tensor:
        return next(islice(self.iterates(), iterations, None))

    def iterations_to_reach(self, exact: Array, error: float) -> int:
        goal = torch.as_tensor(exact, dtype=self.atoms.dtype, device=self.atoms.device)
        for check, codes in enumerate(islice(self.iterates(), 0, MOST_ITERATIONS, CHECK_EVERY)):
            if torch.dist(codes, goal) <= error * goal.norm():
                return check * CHECK_EVERY
        return MOST_ITERATIONS

    def converge(self) -> Array:
        """The error falls by a factor of e in at most 2·`root` iterations."""
        codes: Array = self.solve(int(50 * self.root)).cpu().numpy()
        return codes


class UnrolledFista(Fista):
    """For autograd. Two products with D are half the work of one with G, at four atoms an entry."""

    def iterates(self) -> Iterator[torch.Tensor]:
        step, momentum = 1 / self.lipschitz, (self.root - 1) / (self.root + 1)
        codes = ahead = self.signals.new_zeros(len(self.signals), len(self.atoms))
        while True:
            yield codes
            residuals = torch.addmm(self.signals, ahead, self.atoms, alpha=-1)
            moved = torch.addmm(ahead, residuals, self.atoms.T, beta=1 - step * LAMBDA2, alpha=step)
            shrunk = torch.nn.functional.softshrink(moved, step * self.lambda1)
            codes, ahead = shrunk, torch.lerp(codes, shrunk, 1 + momentum)

    def gradient(self, iterations: int, slopes: Array) -> torch.Tensor:
        """In the atoms, though that in the signals is computed too."""
        self.signals, self.atoms = (x.detach().requires_grad_() for x in (self.signals, self.atoms))
        self.solve(iterations).backward(torch.as_tensor(slopes, device=self.atoms.device))
        return self.atoms.grad


class Greedy:
    """Rounds the ridge solution as we do. Then each sample flips its best bit, while one helps."""

    def __init__(
        self, centred: Array, atoms: Array, usage: Array, ridge: float, device: str
    ) -> None:
        self.centred, self.atoms, self.usage = (
            torch.as_tensor(array, device=device) for array in (centred, atoms, usage)
        )
        self.ridge = ridge

    def encode(self) -> torch.Tensor:
        gram, projections = self.atoms @ self.atoms.T, self.centred @ self.atoms.T
        norms = gram.diagonal()
        shifted = gram + self.ridge * torch.eye(len(gram), device=gram.device)
        inverse = torch.cholesky_inverse(torch.linalg.cholesky(shifted))
        codes = ((projections + self.ridge * self.usage) @ inverse > 0.5).float()

        # Moving bit k by δ = ±1 lowers the sum by 2δ(c − Hz)ₖ − Hₖₖ.
        slopes, moves = projections - codes @ gram, 1 - 2 * codes
        rows, bar = torch.arange(len(codes), device=gram.device), -(1 + LEAST_GAIN) * norms
        while len(rows) > 0:
            gains, bits = torch.addcmul(bar, moves, slopes, value=2).max(dim=1)
            going = torch.nonzero(gains > 0)[:, 0]
            rows, bits, slopes, moves = rows[going], bits[going], slopes[going], moves[going]
            move = moves.gather(1, bits[:, None])
            slopes.addcmul_(move, gram[bits], value=-1)
            moves.scatter_(1, bits[:, None], -move)
            codes[rows, bits] += move[:, 0]
        return codes
