"""`explore` and `playground`: one definition of a figure, for notebook, site and print.

Both import their libraries only when called, because a chapter's imports also run in
the page, which lacks those libraries.
"""

import os
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from .play.definition import Playground
from .play.panels import Panel
from .sliders import Slider, labelled


def explore(
    draw: Callable[..., Any], *, alt: str, **values: Iterable[Any] | Slider
) -> None:
    """Show the figure that `draw(fig, **one_value_each)` draws, with its sliders.

    Each keyword gives the values of one parameter, as a list or a `slider`; with no
    keyword the figure is a still one. `alt` says what the picture shows. `draw` gets
    an empty matplotlib figure and must not keep state. It sees the notebook's
    variables as they are at this call, whatever later cells assign to their names.
    """
    from .frames import Frames, encode
    from .live import LiveFigure
    from .static import write_frames

    if not alt.strip():
        raise ValueError("Give `alt` a sentence that says what the figure shows.")
    frames = Frames(draw, {name: labelled(name, v) for name, v in values.items()})
    poster = encode(frames.picture(frames.start), "png")
    if os.environ.get("PCABOOK_DRAW_ALL"):
        for position in frames.positions():
            frames.figure(position)
    _show(
        f"Figure: {alt}",
        poster,
        {"alt": alt, "sliders": _settings(frames.sliders)},
        for_site=lambda folder: write_frames(frames, alt, folder),
        for_kernel=(lambda: LiveFigure(frames, poster, alt)) if values else None,
    )


def playground(
    draw: Callable[..., str],
    *panels: Panel,
    alt: str,
    examples: Mapping[str, Mapping[str, Any]] | None = None,
    **controls: Any,
) -> None:
    """Show a figure that the reader handles directly.

    `draw(*canvases, **values)` gets a `play.Canvas` for each panel and the value of
    each control. It draws, and returns a sentence that gives the state in numbers,
    which is shown and spoken. It may use only NumPy and `pcabook`, and keeps no state.

    Each keyword is a `play.Points`, `Handle`, `Pixels` or `Turn`, or a slider as for
    `explore`. Each of the `examples` is a button that sets some of them. `alt` says
    what the first picture shows.
    """
    from .frames import encode
    from .play.still import still_picture
    from .play.widget import LivePlayground
    from .static import write_playground

    defined = Playground(draw, *panels, alt=alt, examples=examples, **controls)
    layout = defined.layout()
    picture = still_picture(defined, layout)
    _show(
        f"Playground: {alt}\n{layout['first']['text']}",
        encode(picture, "png"),
        {"alt": alt, "playground": True, "sliders": _settings(defined.controls)},
        for_site=lambda folder: write_playground(layout, picture, folder),
        for_kernel=lambda: LivePlayground(defined, layout),
    )


def _settings(controls: Mapping[str, Any]) -> str:
    sliders = (c for c in controls.values() if isinstance(c, Slider))
    return ", ".join(f"{s.label} = {s.texts[s.start]}" for s in sliders)


def _show(
    text: str,
    poster: bytes,
    about: dict[str, Any],
    for_site: Callable[[Path], str],
    for_kernel: Callable[[], Any] | None,
) -> None:
    from IPython.display import display

    from .frames import DISPLAY_WIDTH
    from .live import display_widget

    bundle = {"text/plain": text, "image/png": b64encode(poster).decode()}
    metadata = {"image/png": about | {"width": DISPLAY_WIDTH}}
    if folder := os.environ.get("PCABOOK_FRAMES"):
        bundle["text/html"] = for_site(Path(folder))
    if for_kernel and not folder:
        display_widget(for_kernel(), bundle, metadata)
    else:
        display(bundle, raw=True, metadata=metadata)
