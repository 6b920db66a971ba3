"""The safeguards on a fixed-point iteration that should climb."""

import warnings
from collections.abc import Callable

import numpy as np

from ..inputs import Array

MAX_STEPS = 2000
SETTLED = 1e-6  # a step this small, beside the problem's own length, ends the climb


def climb(survey: Callable, X: Array, length: float) -> Array:
    """Move each row of X uphill, halving any step that would not raise it.

    `survey(points, which)` gives the heights at points that stand in for the rows
    `which`, and a step to try from each.
    """
    height, step = np.full(len(X), -np.inf), np.zeros_like(X)
    active = np.arange(len(X))
    for _ in range(MAX_STEPS):
        trial = X[active] + step[active]
        reached, proposal = survey(trial, active)
        better = reached > height[active]
        X[active[better]], height[active[better]] = trial[better], reached[better]
        step[active] = np.where(better[:, None], proposal, step[active] / 2)
        active = active[np.abs(step[active]).max(axis=1) > SETTLED * length]
        if not len(active):
            return X
    message = f"{len(active)} pre-images were still moving after {MAX_STEPS} steps."
    warnings.warn(message, stacklevel=2)
    return X
