"""Turning a drawing function into pictures, one for each position of its sliders."""

from collections.abc import Callable, Iterator
from io import BytesIO
from itertools import product
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image

from .sliders import Slider
from .snapshot import with_globals_as_they_are_now
from .style import book_style

Position = tuple[int, ...]
DISPLAY_WIDTH = 680  # CSS pixels


class Frames:
    """The pictures of one figure. A position holds an index for each slider."""

    def __init__(self, draw: Callable[..., Any], sliders: dict[str, Slider]) -> None:
        self._draw = with_globals_as_they_are_now(draw)
        self.sliders = sliders
        self.start = tuple(slider.start for slider in sliders.values())
        # Laying out once halves a frame's time, and the axes hold still.
        with book_style():
            figure = self.figure(self.start)
            if any(ax.get_subplotspec() for ax in figure.axes):
                ConstrainedLayoutEngine().execute(figure)
        self._boxes = [ax.get_position(original=True) for ax in figure.axes]

    def positions(self) -> Iterator[Position]:
        return product(*(range(len(s.values)) for s in self.sliders.values()))

    def figure(self, position: Position) -> Figure:
        values = {
            name: slider.values[index]
            for (name, slider), index in zip(
                self.sliders.items(), position, strict=True
            )
        }
        with book_style():
            figure = Figure(layout="constrained")
            FigureCanvasAgg(figure)
            try:
                self._draw(figure, **values)
            except Exception as error:
                error.add_note(f"The figure failed with its sliders at {values}.")
                raise
        return figure

    def picture(self, position: Position) -> Image.Image:
        with book_style():
            figure = self.figure(position)
            if not figure.subfigs and len(figure.axes) == len(self._boxes):
                figure.set_layout_engine("none")
                for ax, box in zip(figure.axes, self._boxes, strict=True):
                    ax.set_position(box)
            return picture_of(figure)


def picture_of(figure: Figure) -> Image.Image:
    pixels, size = figure.canvas.print_to_buffer()  # type: ignore[attr-defined]
    return Image.frombytes("RGB", size, pixels, "raw", "RGBX")


def encode(picture: Image.Image, kind: str, **options: Any) -> bytes:
    file = BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()
