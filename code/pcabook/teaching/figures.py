"""`explore`: one definition of a figure, for notebooks, web pages and print."""

import os
from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from .sliders import SYMBOLS, Slider, slider


def explore(
    draw: Callable[..., Any], *, alt: str, **values: Iterable[Any] | Slider
) -> None:
    """Show the figure that `draw(fig, **one_value_each)` draws, with its sliders.

    Each keyword gives the values of one parameter, as a list or a `slider`; with no
    keyword the figure is a still one. `alt` says what the picture shows. `draw` gets
    an empty matplotlib figure and must not keep state. It sees the notebook's
    variables as they are at this call, whatever later cells assign to their names.
    """
    # Not above: a chapter's imports also run in the page, which lacks these libraries.
    from IPython.display import display

    from .frames import DISPLAY_WIDTH, Frames, encode
    from .live import LiveFigure, display_widget
    from .static import write_frames

    if not alt.strip():
        raise ValueError("Give `alt` a sentence that says what the figure shows.")
    frames = Frames(draw, {name: _labelled(name, v) for name, v in values.items()})
    poster = encode(frames.picture(frames.start), "png")
    settings = ", ".join(
        f"{s.label} = {s.texts[s.start]}" for s in frames.sliders.values()
    )
    bundle: dict[str, Any] = {
        "text/plain": f"Figure: {alt}",
        "image/png": b64encode(poster).decode(),
    }
    if folder := os.environ.get("PCABOOK_FRAMES"):
        bundle["text/html"] = write_frames(frames, alt, Path(folder))
    if os.environ.get("PCABOOK_DRAW_ALL"):
        for position in frames.positions():
            frames.figure(position)
    metadata = {"image/png": {"alt": alt, "width": DISPLAY_WIDTH, "sliders": settings}}
    if values and not folder:
        display_widget(LiveFigure(frames, poster, alt), bundle, metadata)
    else:
        display(bundle, raw=True, metadata=metadata)


def _labelled(name: str, values: Iterable[Any] | Slider) -> Slider:
    given = values if isinstance(values, Slider) else slider(values)
    return replace(
        given, label=given.label or SYMBOLS.get(name, name.replace("_", " "))
    )
