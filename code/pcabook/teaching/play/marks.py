"""All that a picture is made of: paths and text, placed in pixels.

So the browser and matplotlib each need to draw only these two. A point of three
numbers is turned by its panel's view.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..style import INK

Mark = dict[str, Any]
TYPE_SIZE = 13


def paths(pieces: Iterable[ArrayLike], color: str, width: float, **look: Any) -> Mark:
    """Polylines. One of a single point is a dot, as wide as the line."""
    plain = {"color": color, "width": width, "opacity": 1, "fill": 0, "dashed": False}
    whole = isinstance(pieces, np.ndarray)
    return (
        plain | look | {"paths": _listed(pieces) if whole else [*map(_listed, pieces)]}
    )


def text(words: str, at: ArrayLike, anchor: str = "middle", **look: Any) -> Mark:
    plain = {"color": INK, "size": TYPE_SIZE, "angle": 0}
    return plain | look | {"text": words, "at": _listed(at), "anchor": anchor}


def _listed(pixels: Any) -> list[Any]:
    if not np.isfinite(pixels).all():
        raise ValueError("a position is infinite or undefined")
    return np.round(pixels, 1).tolist()
