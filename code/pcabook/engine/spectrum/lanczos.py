"""The leading eigenpairs of a large symmetric matrix A, by Lanczos iteration.

Eigenvalues come largest first and with their multiplicity, eigenvectors as unit
columns whose signs are not yet fixed, and every run gives the same result.
"""

from collections.abc import Callable, Iterable
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np

from ..inputs import EPS, Array
from ..progress import progress

Product = Callable[[Array], Array]  # V ↦ AV
Eigenpairs = tuple[Array, Array]

ACCURACY = 1e-9  # the relative error that a fast route may leave in an eigenvalue
ROUGH = 1e-6  # the error of a float32 product, relative to the largest eigenvalue
BLOCK_WIDTH = 8  # BLAS multiplies by this many vectors as fast as by three
CHECK_STEPS = 300  # the most that are spent on ruling out a missed eigenvalue
UNSEEN = 1e-4  # about the chance that one which was missed passes that check


class Krylov(NamedTuple):
    """Where the iteration stopped. Vectors are rows."""

    basis: Array  # Q
    values: Array  # the eigenvalues of QAQᵀ, largest first
    mix: Array  # and its eigenvectors
    outside: Array  # the part of A times the newest block that Q does not span

    def leading(self, count: int) -> Eigenpairs:
        return self.values[:count], self.basis.T @ self.mix[:, :count]


def iterates(size: int, count: int) -> bool:
    """Whether iterating finds so many eigenpairs sooner than LAPACK finds them all."""
    return size > 150 + 6 * count


def matrix_eigenpairs(A: Any, count: int) -> Eigenpairs:
    """The `count` leading eigenpairs of a matrix that is held in memory."""
    if not iterates(len(A), count):
        values, vectors = np.linalg.eigh(A)
        return values[::-1][:count], vectors[:, ::-1][:, :count]
    # Steps are cheap here, so they are asked for two more digits.
    return leading_eigenpairs(A.__matmul__, len(A), count, 1, accuracy=ACCURACY / 100)


def leading_eigenpairs(
    multiply: Product,
    size: int,
    count: int,
    width: int = BLOCK_WIDTH,
    accuracy: float = ACCURACY,
) -> Eigenpairs:
    """The same from products with `width` vectors at a time. One vector needs the
    least arithmetic, and a block reads A least often.
    """
    found = _lanczos(repeat(multiply), _start(width, size), count, accuracy)
    # A block of k vectors sees at most k copies of an eigenvalue. If it saw that
    # many, with smaller values after them, there may be more.
    first, last = found.values[:count][:-width], found.values[width - 1 : count - 1]
    in_doubt = (first - last <= 1e3 * accuracy * np.abs(first)).any()
    if in_doubt and width > 1:
        found = _lanczos(repeat(multiply), _start(count, size), count, accuracy)
    elif in_doubt and not _none_missed(multiply, found, count):
        return leading_eigenpairs(multiply, size, count, accuracy=accuracy)
    return found.leading(count)


def refined_eigenpairs(
    multiply: Product, roughly: Product, size: int, count: int
) -> Eigenpairs | None:
    """The same, with nearly all products taken `roughly`, in float32.

    One exact product shows how far the rough vectors are off. The correction is
    small, so rough products can find it. None means that it stayed too large.
    """
    values, vectors = leading_eigenpairs(roughly, size, count, accuracy=ROUGH)
    for _ in range(3):
        if values[-1] <= 10 * ROUGH * values[0]:
            break
        start, products = vectors, chain([multiply], repeat(roughly))
        values, vectors = _lanczos(products, start.T, count, ACCURACY).leading(count)
        corrections = np.linalg.norm(vectors - start @ (start.T @ vectors), axis=0)
        if (ROUGH * values[0] * corrections <= ACCURACY * values).all():
            return values, vectors
    return None


def _start(width: int, size: int) -> Array:
    return np.random.default_rng(0).standard_normal((width, size))


def _lanczos(
    products: Iterable[Product],
    block: Array,
    count: int,
    accuracy: float,
) -> Krylov:
    """Q[:end] is the basis so far, and T holds the lower half
    of QAQᵀ, in which each block meets only itself and the block before."""
    width, size = block.shape
    Q, T = np.empty((0, size)), np.empty((0, 0))
    # Noise at the level of rounding keeps the basis growing when A has low rank.
    noise = EPS * (np.random.default_rng(1).random(2 * block.size) - 0.5)
    old, end, unit = slice(0, 0), 0, 0.0
    next_check = 2 * count
    for step, multiply in enumerate(progress(products, "Lanczos steps")):
        new = slice(end, end := min(end + width, size))
        if end > len(Q):
            room = min(2 * end + 32, size) - len(Q)
            Q, T = np.pad(Q, [(0, room), (0, 0)]), np.pad(T, (0, room))
        shaken = block + noise[step % size :][: block.size].reshape(block.shape)
        Q[new] = _orthonormal(shaken[: end - new.start], Q[: new.start])
        if step:
            T[new, old] = Q[new] @ block.T
        image = multiply(Q[new].T).T
        unit = unit or np.abs(image).max() or 1.0  # so that squares cannot overflow
        image, recent = image / unit, Q[old.start : end]
        overlap = image @ recent.T
        T[new, new] = overlap[:, new.start - old.start :]
        block, old = image - overlap @ recent, new
        if end < min(next_check, size):
            continue
        values, mix = np.linalg.eigh(T[:end, :end])
        floor = 10 * EPS * np.abs(values).max()
        values, mix = values[::-1], mix[:, ::-1]
        # Only the newest block's image can point out of the basis.
        residuals = np.linalg.norm(mix[new, :count].T @ block, axis=1)
        converged = residuals <= accuracy * np.abs(values[:count]) + floor
        if converged.all() or end == size:
            break
        next_check = end + min(4 + end**2 // 1000, end // 4)  # a check costs end³
    return Krylov(Q[:end], unit * values, mix, unit * block)


def _orthonormal(block: Array, basis: Array) -> Array:
    """Orthonormal rows that span what `block` adds to `basis`."""

    def qr(rows: Array) -> Array:
        return (
            np.linalg.qr(rows.T)[0].T if len(rows) > 1 else rows / np.linalg.norm(rows)
        )

    block = qr(block)
    for _ in range(3):
        overlap = block @ basis.T
        block = block - overlap @ basis
        lost = np.vdot(overlap, overlap)
        if lost > EPS:  # enough to change a length
            block = qr(block)
        if lost < 0.5:  # too little cancelled for rounding to matter
            break
    return block


def _none_missed(multiply: Product, found: Krylov, count: int) -> bool:
    """Whether one vector has found all the eigenvalues down to λ, the last one wanted.

    It has if λI − A is positive definite away from them, and so if its Schur complement
    outside the basis is. Conjugate gradients test that: while the curvature is
    positive, the residual's part along a bad direction cannot shrink. It starts as a
    standard normal, so a tiny residual rules one out.
    """
    Q, least, lower = found.basis, found.values[count - 1], found.values[count:]
    if least <= max(lower.max(initial=0), EPS * found.values[0]):
        return False
    edge = found.outside[0] / least
    coupling = np.sum(found.mix[-1, count:] ** 2 / (1 - lower / least))
    step = _start(2, Q.shape[1])[1]
    step = residual = step - Q @ step @ Q
    norm = residual @ residual
    for _ in range(CHECK_STEPS):
        if norm < UNSEEN**2:
            return True
        image = step - multiply(step) / least - coupling * (edge @ step) * edge
        image -= Q @ image @ Q
        if (curvature := step @ image) <= 0:
            break
        residual = residual - norm / curvature * image
        norm, previous = residual @ residual, norm
        step = residual + norm / previous * step
    return False
