"""Contours by marching squares, since the page's Python has no matplotlib."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def outlines(values: NDArray[Any], level: float) -> list[NDArray[Any]]:
    """Closed curves, as (column, row), round the parts of a grid above `level`."""
    # A low border closes every curve just outside the grid.
    field = np.pad(values - level, 1, constant_values=-1e-3 * np.ptp(values) - 1e-300)
    columns, height = field.shape[1], field.ravel()
    firsts = np.arange(field.size).reshape(field.shape)[:-1, :-1].reshape(-1, 1)
    corners = firsts + [0, 1, columns + 1, columns] * 2  # twice round each square
    above = height[corners] > 0

    # A curve enters by a side that leads out of the region, and leaves by the next
    # side that leads in. A side is named by its high corner and its low one.
    square, side = np.nonzero(above[:, :4] & ~above[:, 1:5])
    ahead = side[:, None] + [2, 3, 4]
    back = side + 2 + above[square[:, None], ahead].argmax(axis=1)
    high, low = corners[square, side], corners[square, side + 1]
    exits = corners[square, back] * field.size + corners[square, back - 1]
    entries = high * field.size + low
    order = entries.argsort()
    following = dict(
        enumerate(order[entries.searchsorted(exits, sorter=order)].tolist())
    )

    share = (height[high] / (height[high] - height[low]))[:, None]
    start, end = (np.column_stack([i % columns, i // columns]) for i in (high, low))
    crossings = start + share * (end - start) - 1
    curves = []
    while following:
        curve = [next(iter(following))]
        while curve[-1] in following:
            curve.append(following.pop(curve[-1]))
        curves.append(crossings[curve])
    return curves
