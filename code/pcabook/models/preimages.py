"""From a point Σₙ γₙ φ(xₙ) of an RBF feature space back to a point of the data space.

Each function solves many points together. `gamma` has a row for each, summing to 1,
and `overlap` is `gamma` times the anchors' own kernel matrix. Chapter 13.
"""

import warnings

import numpy as np

from ..engine.inputs import Array
from ..engine.kernels.blocks import RbfColumns

NEIGHBOURS = 10
MAX_STEPS = 2000


def mika(rbf: RbfColumns, gamma: Array, overlap: Array) -> Array:
    """Climb ρ(x) = Σₙ γₙ k(x, xₙ) by Mika's fixed point, x ← Σₙ γₙ k(x, xₙ) xₙ / ρ(x).

    It starts at the best anchor, and halves any step that would lower ρ. So the
    answer is finite, and no worse than that anchor, even where ρ vanishes.
    """
    anchors = rbf.anchors - rbf.centre
    tolerance = 1e-6 * min(rbf.sigma, np.abs(anchors).max())
    X = anchors[overlap.argmax(axis=1)]
    height, step = np.full(len(X), -np.inf), np.zeros_like(X)
    active = np.arange(len(X))
    for _ in range(MAX_STEPS):
        trial = X[active] + step[active]
        weights = rbf(trial + rbf.centre)
        weights *= gamma[active]
        rho = weights.sum(axis=1)
        if rbf.constant:
            weights += gamma[active]
        total = rho[:, None] + rbf.constant
        pull = weights @ anchors - total * trial
        proposal = pull / np.maximum(np.abs(total), 1e-12)
        better = rho > height[active]
        X[active[better]], height[active[better]] = trial[better], rho[better]
        step[active] = np.where(better[:, None], proposal, step[active] / 2)
        active = active[np.abs(step[active]).max(axis=1) > tolerance]
        if not len(active):
            break
    else:
        message = f"{len(active)} pre-images were still moving after {MAX_STEPS} steps."
        warnings.warn(message, stacklevel=3)
    return X + rbf.centre


def kwok_tsang(rbf: RbfColumns, gamma: Array, overlap: Array) -> Array:
    """Turn feature-space distances to the nearest anchors into data-space distances,
    and place a point at those distances by least squares."""
    squared_norm = np.sum(gamma * overlap, axis=1, keepdims=True)
    apart = squared_norm - 2 * overlap + (1 - rbf.constant)
    count = min(NEIGHBOURS, apart.shape[1])
    nearest = np.argpartition(apart, count - 1, axis=1)[:, :count]
    # Two mapped points are less than √2 apart; a target can be further from them all.
    apart = np.take_along_axis(apart, nearest, axis=1).clip(0, 2 - 1e-12)
    wanted = -2 * rbf.sigma**2 * np.log1p(-apart / 2)

    neighbours = rbf.anchors[nearest]
    middle = neighbours.mean(axis=1)
    Y = neighbours - middle[:, None]
    excess = np.sum(Y**2, axis=2) - wanted
    excess -= excess.mean(axis=1, keepdims=True)
    return middle + np.einsum("pdn,pn->pd", np.linalg.pinv(Y, rtol=1e-6), excess / 2)
