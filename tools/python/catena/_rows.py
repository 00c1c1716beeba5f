"""Texts, arrays, sparse matrices and data frames as the native module's rows."""
from collections.abc import Iterator
from typing import Any

import numpy as np

from . import _native
from ._arguments import all_encoded
from .errors import UsageError


def column_names(X: Any) -> list[str]:
    """Those of a data frame, if they are all strings."""
    names = list(getattr(X, "columns", ()))
    if len(set(names)) < len(names):
        raise UsageError("two columns of X have the same name; rename one")
    return names if all(isinstance(name, str) for name in names) else []


def rows_of(X: Any, names: list[str]) -> tuple[_native.Rows, int | None]:
    """The rows and their width, which texts do not have. `names` name the columns, if any."""
    if isinstance(X, (str, bytes)):
        raise UsageError("X is one text; give a list of texts")
    if isinstance(X, Iterator):
        X = list(X)
    if names and column_names(X):
        if missing := [name for name in names if name not in X.columns]:
            raise UsageError(f"X lacks the column {missing[0]!r}")
        X = X[names]
    if hasattr(X, "__array__"):
        X = np.asarray(X)

    if hasattr(X, "tocsr"):
        X = X.tocsr(copy=True)
        X.check_format(full_check=True)
        X.sum_duplicates()
        values, columns, starts = X.data, X.indices, X.indptr
    elif getattr(X, "ndim", 1) == 1 and isinstance(next(iter(X), ""), (str, bytes)):
        texts = all_encoded(list(X))
        return _native.Rows(len(texts), texts, [], b"", b"", b""), None
    else:
        X = np.asarray(X)
        values, columns, starts = X, (), ()

    if X.ndim != 2 or np.iscomplexobj(values):
        raise UsageError(f"X is an array of {X.dtype} of shape {X.shape}; give a list of texts, or "
                         "a row of real numbers for each example")
    count, width = X.shape
    if names and width != len(names):
        raise UsageError(f"X has {width} columns, but the task takes {len(names)}")
    return _native.Rows(count, [], names, np.ascontiguousarray(values, np.float32),
                        np.ascontiguousarray(columns, np.int64),
                        np.ascontiguousarray(starts, np.int64)), width
