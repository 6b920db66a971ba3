"""An eigenvector is defined only up to sign. This is the book's choice."""

import numpy as np

from ..inputs import Array

# Entries this close count as tied, so that rounding never decides a sign.
TIE = 1e-6
ZERO = 1e-12  # and an entry of a unit vector this small counts as 0


def column_signs(vectors: Array) -> Array:
    """±1 for each column: the sign of its largest entry, the first among ties."""
    size = np.abs(vectors)
    largest = (size >= (1 - TIE) * size.max(axis=0)).argmax(axis=0)
    return np.where(vectors[largest, np.arange(vectors.shape[1])] < 0, -1.0, 1.0)


def fix_signs(vectors: Array) -> Array:
    """The columns, each turned so that its largest entry is positive."""
    return vectors * column_signs(vectors) + 0.0  # adding 0.0 turns -0.0 into 0.0


def positive_diagonal(vectors: Array) -> Array:
    """The columns, turned so that entry i of column i is positive, unless it is 0."""
    return vectors * np.where(np.diag(vectors) < -ZERO, -1, 1)
