"""The book's one figure style: its colours, and drawing that chapters share.

The colours are Okabe and Ito's, which readers with colour blindness can tell apart.
Only drawing imports matplotlib, so the colours and `align_signs` work without it.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DATA = "#8794A1"  # observations, and whatever is discarded
MODEL = "#0072B2"  # the first direction; whatever is fitted or kept
SECOND = "#E69F00"  # the second direction; a rival method
THIRD = "#009E73"
ERROR = "#D55E00"  # residuals, noise and mistakes
INK = "#222222"  # the truth, references and the slider's position
CLASSES = (MODEL, SECOND, THIRD, "#CC79A7", "#56B4E9")
SIGNED = "RdBu_r"  # the colour map for values on both sides of zero

_drawing = RLock()


@cache
def _settings() -> Any:
    from matplotlib import rc_params_from_file

    path = Path(__file__).with_name("book.mplstyle")
    return rc_params_from_file(path, use_default_template=False)


@contextmanager
def book_style() -> Iterator[None]:
    """Draw in the book's style, and leave the reader's own settings as they were."""
    from matplotlib import rc_context

    # Matplotlib's settings are global, and a kernel serves sliders on another thread.
    with _drawing, rc_context(_settings()):
        yield


def arrow(ax: Axes, start: ArrayLike, step: ArrayLike, color: str = MODEL) -> None:
    """Draw an arrow from the point `start` to `start + step`."""
    from matplotlib.patches import FancyArrowPatch

    tail, head = np.asarray(start), np.add(start, step)
    patch = FancyArrowPatch(tuple(tail), tuple(head), shrinkA=0, shrinkB=0, zorder=4)
    patch.set(arrowstyle="-|>", mutation_scale=14, color=color, linewidth=2)
    ax.add_patch(patch)


def ellipse(
    ax: Axes, mean: ArrayLike, covariance: ArrayLike, radius: float = 2, **style: Any
) -> None:
    """Outline the points `radius` standard deviations from a Gaussian's mean."""
    from matplotlib.patches import Ellipse

    variances, directions = np.linalg.eigh(np.asarray(covariance, dtype=float))
    width, height = 2 * radius * np.sqrt(variances.clip(0))
    angle = np.degrees(np.arctan2(directions[1, 0], directions[0, 0]))
    style = {"fill": False, "color": MODEL, "linewidth": 2, "zorder": 3} | style
    ax.add_patch(Ellipse(tuple(np.asarray(mean)), width, height, angle=angle, **style))


def mosaic(
    ax: Axes, rows: ArrayLike, shape: tuple[int, ...], columns: int, **style: Any
) -> None:
    """Show each row as a picture of `shape`, `columns` to a line, on one colour scale.

    One image draws many times faster than one set of axes for each picture.
    """
    pictures = np.reshape(np.asarray(rows, dtype=float), (-1, *shape))
    gaps = ((0, -len(pictures) % columns), (0, 1), (0, 1))
    padded = np.pad(pictures, gaps, constant_values=np.nan)
    lines = padded.reshape(-1, columns, *padded.shape[1:])
    ax.imshow(np.vstack([np.hstack(line) for line in lines])[:-1, :-1], **style)
    ax.set(xticks=[], yticks=[], frame_on=False)


def align_signs(columns: NDArray[Any], reference: NDArray[Any]) -> NDArray[Any]:
    """Flip each column that points away from its twin in `reference`."""
    return columns * np.where((columns * reference).sum(axis=0) < 0, -1, 1)
