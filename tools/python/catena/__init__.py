"""Catena: a knowledge store that learns for life from raw text."""
from typing import TYPE_CHECKING

from . import _native
from .errors import Error, NotFittedError, UsageError
from .model import Model, train, which

__all__ = ["Error", "Model", "NotFittedError", "UsageError", "train", "which"]
__version__: str = _native.version

if TYPE_CHECKING:
    from .classifier import Classifier as Classifier  # noqa: F401
else:
    def __getattr__(name: str) -> object:
        """Only the classifier needs NumPy, so it is imported on first use."""
        if name != "Classifier":
            raise AttributeError(f"module 'catena' has no attribute {name!r}")
        from . import classifier
        return classifier.Classifier
