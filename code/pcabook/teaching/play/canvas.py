"""What a playground's function draws with."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..style import DATA, INK, MODEL
from . import marks
from .contours import outlines
from .panels import Panel

SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
SHADES = 16


class Canvas:
    """One panel in one frame. Points are rows, in the units of the panel's axes.

    Every `look` may give `opacity`, `dashed`, and `fill`, the opacity of the inside.
    A `Space` takes `dots`, `curve`, `segments` and `text`. What never changes can be
    drawn once on a `Canvas(panel)` of its own, whose `marks` are added to each frame's.
    """

    def __init__(self, panel: Panel, memory: Sequence[Any] = ()) -> None:
        self.panel = panel
        self.marks: list[marks.Mark] = []
        self.memory = list(memory)
        self._remembered = 0

    def dots(
        self, X: ArrayLike, color: str = DATA, size: float = 6, **look: Any
    ) -> None:
        """A dot at each point, `size` pixels across."""
        self.curve(np.atleast_2d(X)[:, None], color, size, **look)

    def curve(
        self, points: ArrayLike, color: str = MODEL, width: float = 2, **look: Any
    ) -> None:
        """A line through the points in turn. A stack of them gives several lines."""
        pixels = self.panel.pixels(points)
        pieces = pixels if pixels.ndim == 3 else pixels[None]
        self.marks.append(marks.paths(pieces, color, width, **look))

    def segments(
        self, starts: ArrayLike, ends: ArrayLike, *args: Any, **look: Any
    ) -> None:
        """A `curve` from each start to its end. One point may stand for all."""
        self.curve(np.stack(np.broadcast_arrays(starts, ends), -2), *args, **look)

    def line(self, point: ArrayLike, along: ArrayLike, *args: Any, **look: Any) -> None:
        """A `curve` through `point`, straight across the panel."""
        step = self.panel.pixels(np.add(point, along)) - self.panel.pixels(point)
        if length := np.hypot(*step):
            reach = np.multiply(along, 4 * self.panel.width / length)
            self.segments(point - reach, point + reach, *args, **look)

    def arrow(self, start: ArrayLike, step: ArrayLike, color: str = MODEL) -> None:
        """An arrow from `start` to `start + step`."""
        tail, tip = self.panel.pixels(np.stack([start, np.add(start, step)]))
        back = (tail - tip) * 11 / max(np.hypot(*(tail - tip)), 11)
        side = 0.4 * back[::-1] * (1, -1)
        head = [tip, tip + back + side, tip + back - side, tip]
        self.marks.append(marks.paths([[tail, tip + back]], color, 2.5))
        self.marks.append(marks.paths([head], color, 1, fill=1))

    def ellipse(
        self, mean: ArrayLike, C: ArrayLike, *args: Any, radius: float = 2, **look: Any
    ) -> None:
        """The `curve` that is `radius` deviations from the mean, for a covariance C."""
        variances, U = np.linalg.eigh(np.asarray(C, dtype=float))
        angles = np.linspace(0, 2 * np.pi, 73)
        circle = radius * np.column_stack([np.cos(angles), np.sin(angles)])
        self.curve(mean + circle * np.sqrt(variances.clip(0)) @ U.T, *args, **look)

    def bars(
        self, x: ArrayLike, heights: ArrayLike, color: str = MODEL, width: float = 0.7
    ) -> None:
        """A bar from 0 at each x. `width` is in the units of x."""
        across = np.reshape(x, (-1, 1)) + width * (SQUARE[:, 0] - 0.5)
        up = np.reshape(heights, (-1, 1)) * SQUARE[:, 1]
        self.curve(np.stack([across, up], -1), color, 0, fill=1)

    def picture(
        self, values: ArrayLike, color: str = INK, at: Any = None, size: float = 1
    ) -> None:
        """Rows of pixels, from 0 for no ink to 1, that fill the panel.

        Or a stack of pictures, each `size` across and centred on a row of `at`.
        """
        shades = np.rint(SHADES * np.clip(values, 0, 1))
        shades = shades.reshape(-1, *shades.shape[-2:])
        limits = np.array([self.panel.x, self.panel.y])
        at, span = (limits.mean(1), np.ptp(limits, 1)) if at is None else (at, size)
        for shade in np.setdiff1d(shades, 0):
            which, row, column = np.nonzero(shades == shade)
            corners = np.column_stack([column, row])[:, None] + 0.03 + 0.94 * SQUARE
            offsets = (corners / shades.shape[:0:-1] - 0.5) * span * (1, -1)
            squares = np.atleast_2d(at)[which, None] + offsets
            self.curve(squares, color, 0, fill=float(shade / SHADES))

    def grid(self, n: int = 40) -> NDArray[Any]:
        """n² points that cover the panel, at which to find values for `contours`."""
        axes = np.linspace(*self.panel.x, n), np.linspace(*self.panel.y, n)
        return np.stack(np.meshgrid(*axes), -1).reshape(-1, 2)

    def contours(
        self,
        values: ArrayLike,
        levels: ArrayLike,
        color: str = MODEL,
        fill: float = 0.15,
    ) -> None:
        """Outline and shade where the values at `grid`'s points pass each level."""
        n = round(np.size(values) ** 0.5)
        origin, *_, opposite = self.grid(2)
        for level in np.ravel(levels):
            curves = outlines(np.reshape(values, (n, n)), level)
            points = [origin + c * (opposite - origin) / (n - 1) for c in curves]
            pieces = map(self.panel.pixels, points)
            self.marks.append(marks.paths(pieces, color, 1, opacity=0.7, fill=fill))

    def text(
        self, point: ArrayLike, words: str, color: str = INK, anchor: str = "middle"
    ) -> None:
        """Words whose "start", "middle" or "end" is at the point."""
        at = self.panel.pixels(point)
        self.marks.append(marks.text(words, at, anchor, color=color))

    def steady_signs(self, columns: NDArray[Any]) -> NDArray[Any]:
        """±1 for each column, which keeps it pointing as it did in the last frame."""
        slot, signs = self._remembered, np.ones(columns.shape[1])
        self._remembered += 1
        if slot < len(self.memory) and len(self.memory[slot]) == len(columns):
            earlier = np.array(self.memory[slot])[:, : len(signs)]
            agreement = (earlier * columns[:, : earlier.shape[1]]).sum(axis=0)
            signs[: len(agreement)] = np.where(agreement < 0, -1, 1)
        largest = np.abs(columns).max(axis=0, initial=1e-300)
        self.memory[slot : slot + 1] = [(columns * signs / largest).round(2).tolist()]
        return signs
