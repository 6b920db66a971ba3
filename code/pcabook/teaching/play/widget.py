"""A playground in a notebook with a kernel."""

import re
from pathlib import Path
from typing import Any

from anywidget import AnyWidget
from traitlets import Dict

from .definition import Playground

FOLDER = Path(__file__).parent
SCRIPTS = ("elements", "drawing", "dragging", "controls", "view", "widget")


def _one_module(*names: str) -> str:
    """anywidget loads a single file, so the scripts are joined, less their imports."""
    joined = "".join((FOLDER / f"{name}.js").read_text("utf-8") for name in names)
    return re.sub(r"(?m)^import .*;$", "", joined)


class LivePlayground(AnyWidget):
    _esm = _one_module(*SCRIPTS)
    _css = (FOLDER / "view.css").read_text("utf-8")
    playground = Dict().tag(sync=True)

    def __init__(self, playground: Playground, layout: dict[str, Any]) -> None:
        super().__init__(playground=layout)

        def reply(widget: Any, request: dict[str, Any], buffers: Any) -> None:
            self.send({"id": request["id"], "frame": playground.answer(request)})

        self.on_msg(reply)
