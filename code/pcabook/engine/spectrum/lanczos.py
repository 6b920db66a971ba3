"""The leading eigenpairs of a large symmetric matrix, by block Lanczos iteration.

SciPy's Lanczos follows one vector, so it can miss copies of a repeated eigenvalue,
and it reads the matrix once for each vector where this reads it once for a block.
"""

from collections.abc import Callable, Iterable
from itertools import chain, repeat

import numpy as np

from ..inputs import Array
from ..progress import progress

Product = Callable[[Array], Array]

EPS = np.finfo(float).eps
ACCURACY = 1e-9  # the relative error that a fast route may leave in an eigenvalue
ROUGH = 1e-6  # the error of a float32 product, relative to the largest eigenvalue
BLOCK_WIDTH = 8


def leading_eigenpairs(
    multiply: Product, size: int, count: int, accuracy: float = ACCURACY
) -> tuple[Array, Array]:
    """The `count` largest eigenvalues of a symmetric A, largest first, and their
    unit eigenvectors as columns (size×count), with signs not yet fixed.

    `multiply(V)` gives A @ V for a size×k block V. Repeated eigenvalues come with
    their multiplicity, and every run gives the same result.
    """
    start = np.random.default_rng(0).standard_normal((count, size))
    width = min(count, BLOCK_WIDTH)
    values, vectors = _lanczos(repeat(multiply), start[:width], count, accuracy)
    # A block of k vectors sees at most k copies of an eigenvalue. If it saw that
    # many, with smaller values after them, there may be more.
    first, last = values[: count - width], values[width - 1 : -1]
    if (first - last <= 1e3 * accuracy * np.abs(first)).any():
        return _lanczos(repeat(multiply), start, count, accuracy)
    return values, vectors


def refined_eigenpairs(
    multiply: Product, roughly: Product, size: int, count: int
) -> tuple[Array, Array] | None:
    """The same, with nearly all products taken `roughly`, in float32.

    One exact product shows how far the rough vectors are off. The correction is
    small, so rough products can find it. None means that it stayed too large.
    """
    values, vectors = leading_eigenpairs(roughly, size, count, ROUGH)
    for _ in range(3):
        if values[-1] <= 10 * ROUGH * values[0]:
            break
        start, products = vectors, chain([multiply], repeat(roughly))
        values, vectors = _lanczos(products, start.T, count, ACCURACY)
        corrections = np.linalg.norm(vectors - start @ (start.T @ vectors), axis=0)
        if (ROUGH * values[0] * corrections <= ACCURACY * values).all():
            return values, vectors
    return None


def _lanczos(
    products: Iterable[Product], block: Array, count: int, accuracy: float
) -> tuple[Array, Array]:
    # Vectors are rows here. `images` holds A times each vector of `basis`.
    rng, size = np.random.default_rng(1), block.shape[1]
    basis, images = np.empty((0, size)), np.empty((0, size))
    next_check = 2 * count
    for multiply in progress(products, "Lanczos steps"):
        block = _orthonormal(block[: size - len(basis)], basis)
        image = multiply(block.T).T
        basis, images = np.vstack([basis, block]), np.vstack([images, image])
        unit = np.abs(image).max() or 1.0  # so that squares cannot overflow
        block = (image - image @ basis.T @ basis) / unit
        if len(basis) >= min(next_check, size):
            values, mix = np.linalg.eigh(basis @ images.T)
            floor = 10 * EPS * np.abs(values).max()
            values, mix = values[::-1][:count], mix[:, ::-1][:, :count]
            # Only the newest block's image can point out of the basis.
            residuals = unit * np.linalg.norm(block.T @ mix[-len(block) :], axis=0)
            converged = residuals <= accuracy * np.abs(values) + floor
            if converged.all() or len(basis) == size:
                break
            # A check costs the cube of the basis, so they grow rarer.
            next_check = len(basis) + min(len(basis) ** 2 // 2000, len(basis) // 4)
        # Noise at the level of rounding keeps the basis growing when A has low rank.
        block += EPS * (rng.random(block.shape) - 0.5)
    return values, basis.T @ mix


def _orthonormal(block: Array, basis: Array) -> Array:
    """Orthonormal rows that span what `block` adds to `basis`."""
    block = np.linalg.qr(block.T)[0].T
    for _ in range(3):
        overlap = block @ basis.T
        block = block - overlap @ basis
        if np.linalg.norm(overlap) < np.sqrt(EPS):  # too small to change a length
            break
        block = np.linalg.qr(block.T)[0].T
    return block
