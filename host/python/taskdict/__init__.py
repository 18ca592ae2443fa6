"""Task-driven dictionary learning: shape retrieval, binary codes, classifiers, sparse codes."""

from importlib import import_module
from typing import TYPE_CHECKING

from taskdict._codes import code_gradients, exact_codes, exact_sparse_codes
from taskdict._core import InputError
from taskdict._core import version as _version
from taskdict._experiment import Results, run
from taskdict._index import Index, Matches
from taskdict._meshes import Description, describe, list_shapes, perturb, read_mesh
from taskdict._retrieval import retrieval_scores

__version__ = _version()
__all__ = [
    "AttributeLearner",
    "Description",
    "Index",
    "InputError",
    "Matches",
    "Results",
    "ShapeLearner",
    "SparseCoder",
    "TaskDrivenClassifier",
    "TaskDrivenRegressor",
    "code_gradients",
    "describe",
    "exact_codes",
    "exact_sparse_codes",
    "list_shapes",
    "perturb",
    "read_mesh",
    "retrieval_scores",
    "run",
]

# scikit-learn is slow to import, so the estimators are loaded when they are first used.
if TYPE_CHECKING:
    from taskdict._attribute_learner import AttributeLearner
    from taskdict._shape_learner import ShapeLearner
    from taskdict._sparse_coder import SparseCoder
    from taskdict._task_driven import TaskDrivenClassifier, TaskDrivenRegressor
else:
    _ESTIMATORS = {
        "AttributeLearner": "taskdict._attribute_learner",
        "ShapeLearner": "taskdict._shape_learner",
        "SparseCoder": "taskdict._sparse_coder",
        "TaskDrivenClassifier": "taskdict._task_driven",
        "TaskDrivenRegressor": "taskdict._task_driven",
    }

    def __getattr__(name: str) -> type:
        if name not in _ESTIMATORS:
            raise AttributeError(f"module 'taskdict' has no attribute {name!r}")
        return getattr(import_module(_ESTIMATORS[name]), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
