from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from taskdict import _core
from taskdict._arrays import matrix
from taskdict._calls import Device, File
from taskdict._codes import as_scipy
from taskdict._estimator import Estimator, Seed

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


class SparseCoder(Estimator[_core.SparseCoder]):
    """Turns each row x into the z that minimises ½‖x − zD‖² + λ₁‖z‖₁ + (λ₂/2)‖z‖², in float32.

    Once fitted, it keeps its dictionary prepared on the device from one `transform` to the next.

    Parameters
    ----------
    dictionary : D, with one atom a row; `transform` then needs no `fit`. If it is None, `fit`
        learns atoms of unit norm that reconstruct X.
    atoms : `dictionary.atoms`, the number to learn; 32 by default.
    lambda1, lambda2, nonnegative : `coding.lambda` (0.25), `coding.lambda2` (0.005) and
        `coding.nonnegative` (False).
    sparse_output : `transform` returns a scipy.sparse matrix, and never stores the zeros.
    config : "dictionary", or another config of that task, to learn in batches from all rows as
        `taskdict train` does. Or a shape config to take the values above from.
    settings : the other keys under `coding`, and `dictionary.epochs` and `dictionary.batch` of a
        dictionary config, or else `dictionary.samples` and `dictionary.iterations`.
    random_state : `seed`. Here and above, None keeps the config's value.
    device, threads : where it runs. None is one thread a core.
    verbose : show a progress bar. None shows one for a long call in a terminal or a notebook.
    """

    _parameters = {
        "dictionary.atoms": "atoms",
        "coding.lambda": "lambda1",
        "coding.lambda2": "lambda2",
        "coding.nonnegative": "nonnegative",
    }

    def __init__(
        self,
        dictionary: ArrayLike | None = None,
        *,
        atoms: int | None = None,
        lambda1: float | None = None,
        lambda2: float | None = None,
        nonnegative: bool | None = None,
        sparse_output: bool = False,
        config: File | None = None,
        settings: Mapping[str, object] | None = None,
        random_state: Seed = None,
        device: Device = "auto",
        threads: int | None = None,
        verbose: bool | None = None,
    ) -> None:
        self.dictionary = dictionary
        self.atoms = atoms
        self.lambda1 = lambda1
        self.lambda2 = lambda2
        self.nonnegative = nonnegative
        self.sparse_output = sparse_output
        self.config = config
        self.settings = settings
        self.random_state = random_state
        self.device = device
        self.threads = threads
        self.verbose = verbose

    @classmethod
    def load(cls, file: File) -> SparseCoder:
        """A fitted coder, from a dictionary model or a shape model, whose filters it applies."""
        model = _core.SparseCoder.load(os.fspath(file))
        keys = ("coding.", "dictionary.atoms", "dictionary.samples", "dictionary.iterations")
        if "dictionary.epochs" in model.settings():
            coder = cls(config="dictionary")._adopt(model)
        else:
            coder = cls()._adopt(model, keys)
        coder.n_features_in_ = model.dimension()
        return coder

    def fit(self, X: ArrayLike, y: object = None) -> SparseCoder:
        """`y` is ignored."""
        signals = self._rows(X, [np.float32], reset=True)
        if self.dictionary is None:
            self._model = _core.SparseCoder.fit(signals, self._config(), self._context())
            return self
        model = self._given(self.dictionary)
        if model.dimension() != signals.shape[1]:
            raise _core.InputError(
                f"X has {signals.shape[1]} features, but the atoms have {model.dimension()}"
            )
        self._model = model
        return self

    def transform(self, X: ArrayLike) -> NDArray[np.float32] | csr_matrix:
        """The code of each row."""
        model, signals = self._fitted(), self._rows(X, [np.float32], reset=False)
        if self.sparse_output:
            return as_scipy(model.encode_sparse(signals, self._context()))
        return model.encode(signals, self._context())

    def _given(self, dictionary: ArrayLike) -> _core.SparseCoder:
        atoms = matrix(dictionary, "dictionary", np.float32)
        return _core.SparseCoder.from_dictionary(atoms, self._config())

    def _fitted(self) -> _core.SparseCoder:
        if self.dictionary is None or hasattr(self, "_model"):
            return super()._fitted()
        return self._given(self.dictionary)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.requires_fit = self.dictionary is None
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
