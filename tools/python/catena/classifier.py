"""cattask's classifier, with scikit-learn's conventions. It needs NumPy, and not scikit-learn."""
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _native, results
from ._arguments import Path, encoded, path_of
from ._rows import column_names, count_missing, rows_of
from .errors import NotFittedError, UsageError

Array: TypeAlias = np.ndarray[Any, Any]


def _labels_of(y: Any) -> Array:
    labels: Array = np.asarray(y)
    if labels.ndim != 1:
        raise UsageError(f"y has the shape {labels.shape}; give one label for each row")
    if any(label is None or label != label for label in labels.tolist()):
        raise UsageError("y has a missing label; give each row one, or remove the row")
    return labels


def _names_of(labels: Array) -> list[bytes]:
    return [encoded(each if isinstance(each, bytes) else str(each)) for each in labels.tolist()]


@dataclass(eq=False)
class Classifier:
    """A support vector machine for texts or numbers that learns from the tasks before it.

    With a `model`, it borrows from that model's tasks other than `task`, and its categories are
    features of texts. Only `save` changes a model. The other parameters are the options of
    `cattask learn`; None leaves one to be chosen from the rows.
    """

    model: Path | None = None
    task: str | None = None
    _: KW_ONLY
    kernel: Literal["linear", "rbf"] | None = None
    cost: float | None = None
    gamma: float | None = None
    scale: bool | None = None
    balance: bool | None = None
    transfer: Literal["auto", "none", "selective", "whole"] | None = None
    sources: Sequence[str] | None = None
    divergence: float | None = None

    _estimator_type = "classifier"

    @classmethod
    def load(cls, model: Path, task: str) -> "Classifier":
        """A stored task. Its labels are strings."""
        fitted = _native.load(path_of(model), task)
        facts = fitted.describe()
        return cls(model, task)._adopt(fitted, np.unique(facts["summary"]["classes"]), None)

    def fit(self, X: Any, y: Any) -> "Classifier":
        """Learns afresh from texts, an array, a sparse matrix or a data frame.

        A frame may mix numbers, names and texts. `n_missing_` counts the values that were missing.
        """
        rows, width = rows_of(X, column_names(X))
        labels = _labels_of(y)
        self._adopt(self._learn(rows, labels, None), np.unique(labels), width)
        self.n_missing_: int = count_missing(X)
        return self

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> "Classifier":
        """Adds rows, as `cattask learn --add` does. Any call may bring new classes."""
        if not self.__sklearn_is_fitted__():
            return self.fit(X, y)
        labels = _labels_of(y)
        fitted = self._learn(self._rows(X), labels, self._fitted)
        return self._adopt(fitted, np.union1d(self.classes_, labels), self._width)

    def predict(self, X: Any) -> Array:
        ids = self._outputs(X)[:, 0].astype(int)
        labels: Array = self._labels[ids]
        return labels

    def decision_function(self, X: Any) -> Array:
        """Each class's lowest output among its machines; of two classes, only the second's."""
        scores: Array = self._outputs(X)[:, 1:][:, self._ids]
        return scores[:, 1] if len(self._ids) == 2 else scores

    def predict_proba(self, X: Any) -> Array:
        """Each class's calibrated probability, in the order of `classes_`."""
        probabilities: Array = self._outputs(X)[:, 1 + len(self._ids):][:, self._ids]
        return probabilities

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy."""
        predicted, labels = self.predict(X), _labels_of(y)
        if len(labels) != len(predicted):
            raise UsageError(f"X has {len(predicted)} rows, but y has {len(labels)} labels")
        ids = np.array(self._fitted.class_ids(_names_of(predicted) + _names_of(labels)))
        return float(np.average(ids[:len(labels)] == ids[len(labels):], weights=sample_weight))

    def explain(self, X: Any, *, top: int = 5) -> list[results.Explanation]:
        """Each row's label with the features that spoke for it, under the linear kernel."""
        rows = self._rows(X)
        answers = self._fitted.explain(rows, top)
        labels = dict(zip(self.summary_["classes"], self._labels.tolist()))
        for answer in answers:
            answer["label"] = labels[answer["label"]]
        return answers

    def save(self, model: Path | None = None, *, replace: bool = False) -> None:
        """Stores the task and its training rows in a model, which is created if need be."""
        self._require_fitted()
        model = self.model if model is None else model
        if model is None or self.task is None:
            raise UsageError("saving needs a model and a name, as in Classifier(model, task)")
        self._fitted.save(path_of(model), self.task, replace)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **parameters: Any) -> "Classifier":
        if unknown := parameters.keys() - self.get_params().keys():
            raise UsageError(f"there is no parameter {min(unknown)!r}")
        vars(self).update(parameters)
        return self

    def __repr__(self) -> str:
        given = (f"{name}={value!r}" for name, value in self.get_params().items()
                 if value is not None)
        return f"Classifier({', '.join(given)})"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Any:
        """For scikit-learn 1.6 and later, which is the only caller."""
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags
        return Tags(estimator_type="classifier", target_tags=TargetTags(required=True),
                    classifier_tags=ClassifierTags(),
                    input_tags=InputTags(sparse=True, allow_nan=True))

    def _learn(self, rows: _native.Rows, labels: Array, earlier: _native.Fitted | None
               ) -> _native.Fitted:
        model = b"" if self.model is None else path_of(self.model)
        options = self.get_params()
        if self.sources is not None and len(self.sources) == 0:
            options["transfer"] = "none"  # to the engine, no sources are all of them
        return _native.fit(model, self.task or "", rows, _names_of(labels), options, earlier)

    def _adopt(self, fitted: _native.Fitted, classes: Array, width: int | None) -> "Classifier":
        ids = fitted.class_ids(_names_of(classes))
        if len(set(ids)) < len(ids):
            raise UsageError("two labels are spellings of one, as '1' and '1.0'; use one of them")
        self._fitted, self._ids, self._width = fitted, ids, width
        self._facts = fitted.describe()
        self._labels = classes[np.argsort(ids)]
        self.classes_: Array = classes
        self.summary_: dict[str, Any] = self._facts["summary"]
        return self

    @property
    def n_features_in_(self) -> int:
        if self._width is None:
            raise AttributeError("n_features_in_ is known only of a classifier fitted to numbers")
        return self._width

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("the classifier has learned nothing; call fit, or Classifier.load")

    def _rows(self, X: Any) -> _native.Rows:
        self._require_fitted()
        numbers, choices, texts = (self._facts[kind] for kind in ("numbers", "choices", "texts"))
        mixed = bool(choices or (numbers and texts))
        if mixed and not column_names(X):
            raise UsageError("the task has columns of names or text; give a data frame")
        names = numbers + choices + texts if column_names(X) else numbers
        rows, width = rows_of(X, names, only_numbers=not choices and not texts)
        # A stored task does not know of last columns that were always zero.
        least = self._width or self._facts["highest_index"]
        if width is not None and not least <= width <= (self._width or width):
            raise UsageError(f"X has {width} columns, but the task takes {least}")
        return rows

    def _outputs(self, X: Any) -> Array:
        rows = self._rows(X)
        return np.frombuffer(self._fitted.predict(rows)).reshape(-1, 1 + 2 * len(self._ids))
