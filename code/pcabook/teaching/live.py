"""Sliders for a notebook with a kernel, and what stands in for them without one."""

import os
from functools import lru_cache
from html import escape
from time import sleep
from traceback import format_exception_only
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from .frames import DISPLAY_WIDTH, Frames, Position, encode

# JupyterLab prefers a saved widget to the rest of its bundle, even when all it can show
# is "model not found". That is bare text, while a widget that works has elements, so
# a style can swap it for a spare still in the next output, with no kernel or script.
_DEAD = ".jp-OutputArea-child:has(> .lm-Panel):not(:has(> .lm-Panel > *))"
_SWAP = (
    f"{_DEAD}:has(+ * .pcabook-still) {{ display: none }}"
    f":not({_DEAD}) + .jp-OutputArea-child:has(.pcabook-still) {{ display: none }}"
    f"{_DEAD} + * .pcabook-still {{ display: block !important }}"
)


def display_widget(
    widget: widgets.Widget,
    still: dict[str, str],
    metadata: dict[str, Any] | None = None,
) -> None:
    """Show `widget` while its kernel lives, and the MIME bundle `still` otherwise.

    `still` has "text/plain", and "text/html" or "image/png" in base64. A picture's
    "alt" and "width" go in `metadata["image/png"]`.
    """
    view = widget._repr_mimebundle_()
    view, needs = view if isinstance(view, tuple) else (view, {})  # an anywidget's
    metadata = needs | (metadata or {})
    display(view | still, raw=True, metadata=metadata)
    # Only a Jupyter server sets this, so nbval and stored notebooks get one output.
    if "JPY_SESSION_NAME" in os.environ:
        html = still.get("text/html") or _img(still, metadata)
        # Where the style is stripped or matches nothing, this copy stays hidden.
        spare = f'<div class="pcabook-still" style="display: none">{html}</div>'
        display({"text/html": f"<style>{_SWAP}</style>{spare}"}, raw=True)


def _img(still: dict[str, str], metadata: dict[str, Any]) -> str:
    about = {"alt": still["text/plain"], "width": ""} | metadata.get("image/png", {})
    source = f"data:image/png;base64,{still['image/png']}"
    return f'<img src="{source}" alt="{escape(about["alt"])}" width="{about["width"]}">'


class LiveFigure(widgets.VBox):
    """A picture with its sliders, and a place for the error if drawing fails."""

    def __init__(self, frames: Frames, poster: bytes, alt: str) -> None:
        self._frames = frames
        self._png = lru_cache(maxsize=256)(
            lambda position: encode(frames.picture(position), "png", compress_level=1)
        )
        self.image = widgets.Image(
            value=poster, layout={"width": "100%", "margin": "0"}
        )
        # An Image widget has no alt text, so an unseen neighbour carries it.
        spoken = widgets.HTML(
            f'<span role="img" aria-label="{escape(alt)}"></span>',
            layout={"height": "0", "overflow": "hidden"},
        )
        self.error = widgets.HTML()
        self.sliders = [
            widgets.SelectionSlider(
                options=slider.texts,
                index=slider.start,
                description=slider.label,
                style={"description_width": "10em"},
                layout={"width": "95%"},
            )
            for slider in frames.sliders.values()
        ]
        for slider in self.sliders:
            slider.observe(self._repaint, "index")
        super().__init__(
            [*self.sliders, self.error, self.image, spoken],
            layout={"max_width": f"{DISPLAY_WIDTH}px"},
        )

    def _repaint(self, change: Any) -> None:
        position = tuple(slider.index for slider in self.sliders)
        try:
            self.image.value = self._png(position)
        except Exception as error:
            # ipywidgets would send it to a log that the reader never sees.
            message = escape("".join(format_exception_only(error)))
            self.error.value = f'<pre role="alert">{message}</pre>'
            self.image.layout.visibility = "hidden"
            return
        self.error.value = ""
        self.image.layout.visibility = None
        self._draw_ahead(position, change)

    def _draw_ahead(self, position: Position, change: Any) -> None:
        """After a single step, draw the next one while the reader looks at this one."""
        step = change.new - change.old
        if abs(step) != 1 or not 0 <= change.new + step < len(change.owner.options):
            return
        ahead = list(position)
        ahead[self.sliders.index(change.owner)] += step
        sleep(0.01)  # Lets the kernel's other threads send the current picture first.
        try:
            self._png(tuple(ahead))
        except Exception:
            return  # The error shows if the slider gets there.
