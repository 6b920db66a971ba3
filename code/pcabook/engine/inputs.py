"""Checks that turn what a caller passes into a float64 matrix, or say why not."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Names = tuple[Any, ...] | None  # a DataFrame's column names; None for an array

EPS = np.finfo(float).eps
NO_VARIANCE = (
    "X has no variance: every column is constant, up to rounding or 1e-140. "
    "Pass rows that differ, or rescale them."
)


def column_label(index: int, names: Names) -> str:
    """A column as a message should name it: "column 'mass'" or "column 2"."""
    return f"column {names[index]!r}" if names else f"column {index}"


def training_data(X: Any, *, allow_nan: bool = False) -> tuple[Array, Names]:
    """X as a float64 N×D array with N ≥ 2, and its column names.

    The array may share memory with X, so never write to it.
    """
    matrix, names = as_matrix(X, min_rows=2)
    return finite(matrix, names, allow_nan=allow_nan), names


def new_rows(
    X: Any, width: int, names: Names = None, *, allow_nan: bool = False
) -> Array:
    """X as a float64 array with the columns that a model was fitted on."""
    return finite(matching(X, width, names), names, allow_nan=allow_nan)


def component_count(n_components: Any, limit: int, why: str = "min(N − 1, D)") -> int:
    """M as an int from 1 to `limit`, which `why` explains. None means `limit`."""
    if n_components is None:
        return limit
    if isinstance(n_components, bool) or not isinstance(n_components, Integral):
        raise TypeError(
            f"n_components must be a whole number, not {n_components!r}. "
            "choose_components can pick one."
        )
    if not 1 <= int(n_components) <= limit:
        raise ValueError(
            f"n_components is {n_components}, but must be from 1 to {why} = {limit}."
        )
    return int(n_components)


def is_dask(X: Any) -> bool:
    return hasattr(X, "map_blocks") and hasattr(X, "to_delayed")


def precisions(X: Any, width: int) -> Array:
    """The machine epsilon of each column as the caller stored it."""
    types = X.dtypes if hasattr(X, "iloc") else [getattr(X, "dtype", None)]
    types = [getattr(t, "numpy_dtype", t) for t in types]  # pandas' nullable types
    floats = [t if isinstance(t, np.dtype) and t.kind == "f" else float for t in types]
    return np.resize([float(np.finfo(t).eps) for t in floats], width)


def as_matrix(X: Any, min_rows: int = 0) -> tuple[Any, Names]:
    """X as a matrix of real numbers, and its column names.

    An array of numbers is neither read nor copied, so it may be larger than memory.
    Its values still have to pass `finite`, whole or block by block.
    """
    names = tuple(X.columns) if hasattr(X, "columns") else None
    if hasattr(X, "toarray"):
        raise TypeError("X is sparse, and centring would fill it. Pass X.toarray().")
    if hasattr(X, "to_dask_array"):
        raise TypeError(
            "X is a Dask DataFrame. Pass X.to_dask_array(), which stays on the "
            "workers, or X.compute()."
        )
    if np.ma.isMaskedArray(X) and X.dtype.kind in "biuf":
        X = np.ma.filled(X.astype(float), np.nan)
    elif hasattr(X, "iloc") and names and all(t.kind in "biuf" for t in X.dtypes):
        plain = all(isinstance(t, np.dtype) and t.kind != "b" for t in X.dtypes)
        X = X.to_numpy() if plain else X.to_numpy(float, na_value=np.nan)
    elif hasattr(X, "iloc"):
        X = X.astype(object).where(X.notna(), np.nan).to_numpy()
    elif is_dask(X):
        if X.dtype.kind in "biuf":
            X = X.astype(float).map_blocks(np.ma.filled, np.nan, dtype=float)
        X = X.compute_chunk_sizes() if np.isnan(X.shape).any() else X
    else:
        try:
            X = np.asarray(X)
        except ValueError as error:
            raise ValueError("The rows of X must all have the same length.") from error
    if X.ndim != 2:
        raise ValueError(
            f"X must be 2-D, one observation a row, but has shape {X.shape}. Use "
            "[x] for one observation, or X.reshape(len(X), -1) for one a first index."
        )
    if X.shape[1] == 0:
        raise ValueError("X has no columns; it needs at least one variable.")
    if X.shape[0] < min_rows:
        raise ValueError(
            f"X needs at least {min_rows} rows, one an observation, but has {len(X)}."
        )
    return (X if X.dtype.kind in "biuf" else _numbers(np.asarray(X), names)), names


def matching(X: Any, width: int, names: Names = None) -> Any:
    """Like `as_matrix`, for new rows. A DataFrame's columns are picked by name."""
    if names and hasattr(X, "columns") and tuple(X.columns) != names:
        if missing := [name for name in names if name not in X.columns]:
            raise ValueError(f"X lacks the fitted columns {missing}. Add them.")
        if len(set(names)) < width:
            raise ValueError("Column names repeat, so give them in the fitted order.")
        X = X[list(names)]
    matrix, _ = as_matrix(X)
    if matrix.shape[1] != width:
        raise ValueError(
            f"The rows have the wrong width: this model expects {width} columns, "
            f"but got {matrix.shape[1]}."
        )
    return matrix


def finite(matrix: Any, names: Names = None, *, allow_nan: bool = False) -> Array:
    """The matrix in float64, once it is known to hold no infinity or unwanted NaN."""
    X = np.asarray(matrix, dtype=float)
    bad = np.isinf(X) if allow_nan else ~np.isfinite(X)
    if bad.any():
        column = int(bad.any(axis=0).argmax())
        where = column_label(column, names)
        if np.isinf(X[:, column]).any():
            raise ValueError(f"X has infinity in {where}. Mend or drop those rows.")
        raise ValueError(
            f"X has NaN (a missing value) in {where}. Drop those rows, or use ppca, "
            "which fits data with gaps."
        )
    return X


def _numbers(X: NDArray[Any], names: Names) -> Array:
    """Convert Python numbers, with None as NaN. Text is refused, even "1.5"."""
    if X.dtype.kind == "c":
        raise TypeError("X holds complex numbers. Give each part its own column.")
    if X.dtype.kind != "O":
        raise TypeError(f"X holds text or dates ({X.dtype}). Pass only numbers.")
    for index, column in enumerate(X.T):
        for value in column:
            refused = isinstance(value, str | complex | np.complexfloating)
            if refused or not (value is None or hasattr(value, "__float__")):
                kind = "text" if isinstance(value, str) else type(value).__name__
                raise TypeError(
                    f"X has {kind} ({value!r}) in {column_label(index, names)}. "
                    "Drop that column, or convert it to real numbers."
                )
    return X.astype(float)
