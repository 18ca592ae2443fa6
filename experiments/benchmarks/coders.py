"""The peers of our elastic-net coder."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.decomposition import sparse_encode
from sklearn.linear_model import ElasticNet

from .bench import Bench, Peer, Trial, Work, timed
from .exact import EXACT, code_quality, exact_codes, residual_quality
from .inputs import LAMBDA2
from .programs import Array, Machine
from .records import Quality

if TYPE_CHECKING:
    from .torch_peers import Fista

SPAMS = "SPAMS lasso"
FISTA = "PyTorch FISTA"
TOLERANCE = 1e-3  # Of a duality gap. It leaves a larger residual than ours may have.


@dataclass
class Coding:
    bench: Bench
    signals: Array
    atoms: Array
    lambda1: float
    earlier_codes: Array | None = None

    @cached_property
    def exact(self) -> Array:
        return exact_codes(self.bench, self.signals, self.atoms, self.lambda1)

    @property
    def support(self) -> float:
        return int(np.count_nonzero(self.exact)) / len(self.exact)

    def work(self) -> Work:
        """The correlations, one solve with a known inverse, and the check of the other atoms."""
        (n, q), v, s = self.signals.shape, len(self.atoms), self.support
        return Work(2 * n * (q * v + s * s + s * v), 4 * n * (q + v))

    def peers(self, slow_ones: bool = False) -> list[Peer]:
        peers = [] if self.bench.on_gpu else [Peer(SPAMS, self.with_spams, "spams")]
        if slow_ones and not self.bench.on_gpu:
            name = f"scikit-learn LARS, scaled from {self.bench.sizes.subset:,}"
            peers.append(Peer(name, self.with_scikit_learn, threaded=False))
        if self.bench.with_torch:
            peers.append(Peer(FISTA, self.with_torch, "torch"))
        return peers

    def peers_by_residual(self, slow_ones: bool = False) -> list[Peer]:
        """Judged by the optimality conditions, which need no float64 codes of all signals."""
        if self.bench.on_gpu:
            return self.peers()
        peers = [Peer(SPAMS, partial(self.with_spams, by_residual=True), "spams")]
        if slow_ones:
            scaled = f"scaled from {self.bench.sizes.few}"
            peers.append(
                Peer(f"scikit-learn ElasticNet, {scaled}", self.with_descent, threaded=False)
            )
            peers.append(Peer(f"celer, {scaled}", self.with_celer, "celer", threaded=False))
        return peers

    def one_by_one(
        self, machine: Machine, regressor: Any, set_up: float, **options: object
    ) -> Trial:
        """A regressor of scikit-learn's form, which divides the squared error by q."""
        count, total = self.bench.sizes.few, self.lambda1 + LAMBDA2
        signals = self.signals[np.arange(count) * len(self.signals) // count]
        columns = self.atoms.astype(np.float64).T
        weights = {"alpha": total / len(columns), "l1_ratio": self.lambda1 / total}
        model = regressor(**weights, fit_intercept=False, **options)
        seconds, codes = timed(
            lambda: model.fit(columns, signals.astype(np.float64).T).coef_, machine.threads
        )
        return Trial(
            {"seconds": set_up + seconds * len(self.signals) / count},
            lambda: residual_quality(signals, self.atoms, self.lambda1, codes),
        )

    def with_descent(self, machine: Machine) -> Trial:
        """Coordinate descent, with the Gram matrix up to 4,096 atoms."""
        atoms = self.atoms.astype(np.float64)
        set_up, gram = timed(lambda: len(atoms) <= 4096 and atoms @ atoms.T, machine.threads)
        return self.one_by_one(machine, ElasticNet, set_up, precompute=gram, tol=TOLERANCE)

    def with_celer(self, machine: Machine) -> Trial:
        import celer

        return self.one_by_one(machine, celer.ElasticNet, 0, tol=TOLERANCE)

    def with_spams(self, machine: Machine, by_residual: bool = False) -> Trial:
        import spams

        options = {"lambda1": self.lambda1, "lambda2": LAMBDA2, "numThreads": machine.threads}
        seconds, codes = timed(
            lambda: spams.lasso(self.signals.T, D=self.atoms.T, **options),
            machine.threads,
            blas_threads=1,  # Its threads are OpenMP's.
        )
        if by_residual:
            judge = partial(residual_quality, self.signals, self.atoms, self.lambda1, codes.T)
            return Trial({"seconds": seconds}, judge)
        return Trial({"seconds": seconds}, lambda: code_quality(codes.T.toarray(), self.exact))

    def with_scikit_learn(self, machine: Machine) -> Trial:
        """The elastic net is the lasso of (x, 0) in the atoms (d, √λ₂ e)."""
        count, v = self.bench.sizes.subset, len(self.atoms)
        chosen = np.arange(count) * len(self.signals) // count
        signals = np.hstack([self.signals[chosen], np.zeros((count, v))])
        atoms = np.hstack([self.atoms, np.sqrt(LAMBDA2) * np.eye(v)])
        seconds, codes = timed(
            lambda: sparse_encode(signals, atoms, algorithm="lasso_lars", alpha=self.lambda1),
            machine.threads,
        )
        seconds *= len(self.signals) / count
        return Trial({"seconds": seconds}, lambda: code_quality(codes, self.exact[chosen]))

    @cached_property
    def fista(self) -> "tuple[Fista, int]":
        from .torch_peers import Fista

        solver = Fista(
            self.signals, self.atoms, self.lambda1, self.bench.device, self.earlier_codes
        )
        return solver, solver.iterations_to_reach(self.exact, EXACT)

    def with_torch(self, machine: Machine) -> Trial:
        from .torch_peers import timed_on

        solver, iterations = self.fista
        seconds, codes = timed_on(machine, lambda: solver.solve(iterations))
        return Trial(
            {"seconds": seconds},
            lambda: Quality(f"{code_quality(codes, self.exact).text} in {iterations} iterations"),
        )
