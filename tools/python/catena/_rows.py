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


def count_missing(X: Any) -> int:
    if hasattr(X, "isna"):
        return int(np.sum(np.asarray(X.isna())))
    values = X.data if hasattr(X, "tocsr") and isinstance(X.data, np.ndarray) else X
    return int(np.sum(np.isnan(values))) if getattr(values, "dtype", "O") in ("f4", "f8") else 0


def _table_of(frame: Any) -> _native.Rows:
    """A frame with columns of names or texts, as the cells of a CSV file."""
    columns: list[list[str | bytes]] = []
    categorical = []
    for name in frame.columns:
        column = frame[name]
        values = column.astype("Int8") if column.dtype.kind == "b" else column
        columns.append(["" if missing else each if isinstance(each, bytes) else str(each)
                        for each, missing in zip(values.tolist(), column.isna().tolist())])
        # Codes such as "02139" are names, though they look like numbers.
        strings = [each for each in column.tolist() if isinstance(each, str)]
        if column.dtype.name == "category" or (strings and len(frame.columns) > 1 and all(
                len(each) <= 20 and each.isascii() and " " not in each for each in strings)):
            categorical.append(name)
    cells = all_encoded([cell for row in zip(*columns) for cell in row])
    return _native.Rows(len(frame), cells, list(frame.columns), b"", b"", b"", categorical)


def rows_of(X: Any, names: list[str], only_numbers: bool = True
            ) -> tuple[_native.Rows, int | None]:
    """The rows, and their width if they are all numbers. `names` name the columns, if any."""
    if isinstance(X, (str, bytes)):
        raise UsageError("X is one text; give a list of texts")
    if isinstance(X, Iterator):
        X = list(X)
    if names and column_names(X):
        if missing := [name for name in names if name not in X.columns]:
            raise UsageError(f"X lacks the column {missing[0]!r}")
        X = X[names]
    if hasattr(X, "iloc") and X.ndim == 2:
        numeric = all(each.kind in "biuf" for each in X.dtypes)
        if names and not (numeric and only_numbers):
            return _table_of(X), None
        X = X.astype(np.float32) if numeric else X
    elif hasattr(X, "iloc") and X.dtype.kind == "O":
        X = X.astype(object).fillna("")
    if hasattr(X, "__array__"):
        X = np.asarray(X)

    if hasattr(X, "tocsr"):
        X = X.tocsr(copy=True)
        X.check_format(full_check=True)
        X.sum_duplicates()
        values, columns, starts = X.data, X.indices, X.indptr
    elif getattr(X, "ndim", 1) == 1 and isinstance(next(iter(X), ""), (str, bytes)):
        texts = all_encoded(list(X))
        return _native.Rows(len(texts), texts, [], b"", b"", b"", []), None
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
                        np.ascontiguousarray(starts, np.int64), []), width
