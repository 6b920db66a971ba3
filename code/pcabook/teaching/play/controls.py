"""What the reader handles. The browser moves each at once, and Python follows."""

from dataclasses import KW_ONLY, asdict, dataclass
from typing import Any

import numpy as np

from ..style import DATA, ERROR, INK
from .canvas import Canvas


@dataclass
class Control:
    """Something that the reader moves on a panel."""

    start: Any
    label: str
    _: KW_ONLY
    panel: int = 0
    color: str = INK

    def layout(self) -> dict[str, Any]:
        start = np.asarray(self.start, dtype=float).tolist()
        return asdict(self) | {"kind": type(self).__name__, "start": start}

    def argument(self, value: Any) -> Any:
        return np.array(value, dtype=float)

    def paint(self, canvas: Canvas) -> None:
        """Its look in the still picture."""


@dataclass
class Handle(Control):
    """One point to drag, within its panel or within the limits `x` and `y`."""

    _: KW_ONLY
    color: str = ERROR
    x: tuple[float, float] | None = None
    y: tuple[float, float] | None = None

    def paint(self, canvas: Canvas) -> None:
        canvas.dots(self.start, self.color, 26, opacity=0.25)
        canvas.dots(self.start, self.color, 13)


@dataclass
class Points(Control):
    """N×2 points to drag, add and remove.

    The function is called only while at least `fewest` of them differ.
    """

    label: str = "point"
    _: KW_ONLY
    color: str = DATA
    fewest: int = 2
    most: int = 60

    def argument(self, value: Any) -> Any:
        X = np.reshape(super().argument(value), (-1, 2))
        if len(np.unique(X, axis=0)) < self.fewest:
            raise TooFew(
                f"This needs {self.fewest} or more points in different places."
            )
        return X

    def paint(self, canvas: Canvas) -> None:
        canvas.dots(self.start, self.color, 10)


@dataclass
class Pixels(Control):
    """A picture to paint, from 0 to 1, that fills its panel.

    `brush` is the radius in pixels at which ink fades out; 0 inks one pixel fully.
    `tools` names painting and its opposite.
    """

    _: KW_ONLY
    brush: float = 0
    tools: tuple[str, str] = ("Draw", "Erase")

    def paint(self, canvas: Canvas) -> None:
        canvas.picture(self.start, self.color)


@dataclass
class Turn(Control):
    """The view of a `Space`, which starts at (azimuth, elevation) in degrees.

    Its value is 2×3: the directions that point right and up. Turning needs no Python,
    unless the function has a parameter of this control's name.
    """

    start: Any = (30, 20)
    label: str = "view"

    def __post_init__(self) -> None:
        (cos_a, cos_e), (sin_a, sin_e) = (
            f(np.radians(self.start)) for f in (np.cos, np.sin)
        )
        self.start = [[-sin_a, cos_a, 0], [-sin_e * cos_a, -sin_e * sin_a, cos_e]]


class TooFew(Exception):
    """A state with no picture, and the sentence that says so."""
