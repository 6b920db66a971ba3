"""Running an EM step to convergence, with leaps along the way it is heading."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..inputs import Array
from ..progress import progress


class Step(NamedTuple):
    """What one iteration reports."""

    parameters: Array  # the new ones, as a vector
    log_likelihood: float  # of the old ones
    change: float  # relative, from old to new
    condition: float  # of the new covariance: its largest over its least eigenvalue
    converged: bool = True  # False once `converge` has run out of iterations


class Stop(NamedTuple):
    tolerance: float  # on the change
    iterations: int


# Past this condition number rounding hides the least eigenvalue of a covariance.
SINGULAR = 1 / np.finfo(float).eps
ROUGH = Stop(1e-3, 100)  # enough to tell one local maximum from another
AGREEING = 4  # starts that must reach the same maximum for the search to end early
REACH = 4.0  # steps, at first; it grows or shrinks so many times as leaps work or fail
SLACK = 1e-12  # the rounding of a mean log-likelihood


def converge(step: Callable[[Array], Step], start: Array, stop: Stop) -> Step:
    """Iterate until the change is small or the covariance is singular.

    Where EM crawls, two steps show how its path bends, and the third starts from a
    leap along that curve (SQUAREM: Varadhan and Roland, 2008). A leap that lowers
    the likelihood is taken back.
    """
    last, path, reach = step(start), [start], REACH
    for _ in progress(iter(range(stop.iterations - 1)), "EM iterations"):
        if last.change <= stop.tolerance or last.condition >= SINGULAR:
            return last
        path.append(last.parameters)
        if len(path) < 3:
            previous, last = last, step(last.parameters)
            rounding = min(last.condition / SINGULAR, ROUGH.tolerance)
            if previous.change <= last.change <= rounding:
                return last  # only rounding still moves the parameters
            continue
        heading, bend = path[1] - path[0], path[2] - 2 * path[1] + path[0]
        with np.errstate(all="ignore"):  # a wild leap fails the test below
            length = np.clip(np.linalg.norm(heading) / np.linalg.norm(bend), 1, reach)
            try:
                leap = step(path[0] + 2 * length * heading + length**2 * bend)
                better = leap.log_likelihood >= last.log_likelihood - SLACK
            except ValueError:  # it left the space of valid models
                better = False
        if better and np.isfinite(leap.parameters).all():
            last, reach = leap, max(reach, REACH * length)
        else:
            reach = max(1, length / REACH)
        path = []
    return last._replace(converged=last.change <= stop.tolerance)


def best_start(step: Callable[[Array], Step], starts: list[Array]) -> Array:
    """Climb roughly from each start, until several have reached the highest point."""
    if len(starts) == 1:
        return starts[0]
    climbs = []
    for start in starts:
        climbs.append(converge(step, start, ROUGH))
        heights = np.array([climb.log_likelihood for climb in climbs])
        if np.sum(heights > heights.max() - ROUGH.tolerance) >= AGREEING:
            break
    return climbs[heights.argmax()].parameters
