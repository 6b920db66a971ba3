"""The panel's controls: the upload button, the reading options and the columns."""

from collections.abc import Callable, Hashable
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from ..reading.cells import as_number
from ..reading.grid import MAX_BYTES
from ..reading.options import by_column

LOOK = {"style": {"description_width": "9em"}, "layout": {"width": "min(30em, 98%)"}}
_MOST_BOXES = 100
_SEPARATORS = {"white space": " ", "tab": "\t"} | {mark: mark for mark in ",;|:"}


class Picker(anywidget.AnyWidget):
    """An upload button. It sends a file's name and size, and then its pieces."""

    _esm = Path(__file__).with_name("picker.js").read_text("utf-8")
    limit = traitlets.Int(MAX_BYTES).tag(sync=True)


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(";") if item.strip()]


def _codes(text: str) -> dict[Any, list[Any]]:
    """ "-999; 99 in column q2" gives -999 for every column and 99 for one."""
    codes: dict[Any, list[Any]] = {}
    for code, _, column in (item.partition(" in column ") for item in _items(text)):
        number = as_number(code)
        value = number.value if number and not number.unit else code
        is_whole = isinstance(value, float) and value.is_integer()
        codes.setdefault(column or ..., []).append(int(value) if is_whole else value)
    return codes


def _count(text: str) -> int:
    if not text.strip().isdecimal():
        raise ValueError(f"{text!r} is not a whole number.")
    return int(text)


def _row(text: str) -> int:
    return _count(text) or False


# For each option of `read_table`: its label, a hint or its choices, and its reader.
_FIELDS: dict[str, tuple[str, Any, Callable[[str], Any]]] = {
    "missing": ("Missing", "-999; n.d.; 99 in column q2", _codes),
    "genuine": ("Real values", "999; 99 in column q2", _codes),
    "levels": ("Answers in order", "low to high: never; at times; always", _items),
    "text": ("Text columns", "team; room", _items),
    "observations": ("Observations", {"in rows": "rows", "in columns": "columns"}, str),
    "sheet": ("Sheet", "its name", str),
    "header": ("Row of names", "its number, or 0 for none", _row),
    "footer": ("Last rows to skip", "how many", _count),
    "decimal": ("Decimal mark", {"point": ".", "comma": ","}, str),
    "separator": ("Separator", _SEPARATORS, str),
    "encoding": ("Encoding", "utf-8, cp1252, cp949, cp1251, …", str),
}


class Settings(widgets.Accordion):
    """A field for each option of `read_table`, and in `options` what they say."""

    def __init__(self, changed: Callable[[Any], None]) -> None:
        self.options: dict[str, Any] = {}
        self.fields = {}
        for name, (label, hint, _) in _FIELDS.items():
            if isinstance(hint, dict):
                field = widgets.Dropdown(
                    options=[("automatic", ""), *hint.items()], **LOOK
                )
            else:
                field = widgets.Text(placeholder=hint, continuous_update=False, **LOOK)
            field.description, field.option, self.fields[name] = label, name, field
            field.observe(changed, "value")
        box = widgets.VBox(list(self.fields.values()))
        super().__init__([box], titles=["How the file is read"])

    def take(self, field: Any) -> None:
        """Read what the reader put in a field."""
        self.options.pop(field.option, None)
        if field.value:
            self.options[field.option] = _FIELDS[field.option][2](field.value)

    def put(self, name: str, value: Any) -> None:
        """Set an option, and show it."""
        self.options[name] = value
        if _FIELDS[name][2] is _codes:
            value = [
                str(code) if column is ... else f"{code} in column {column}"
                for column, codes in by_column(value).items()
                for code in codes
            ]
        shown = "; ".join(value) if isinstance(value, list) else str(value or 0)
        self.fields[name].value = shown

    def reset(self) -> None:
        self.options = {}
        self.selected_index: int | None = None
        for field in self.fields.values():
            field.value = ""


class Columns(widgets.VBox):
    """A tick box for each column of numbers, and a search if there are many."""

    def __init__(self, ticked: Callable[[Any], None]) -> None:
        self.ticked = ticked
        self.used: dict[Hashable, bool] = {}
        self.search = widgets.Text(description="Find a column", **LOOK)
        self.search.observe(lambda _: self.show(self.used), "value")
        layout = {"flex_flow": "row wrap", "max_height": "11em", "overflow": "auto"}
        self.boxes = widgets.Box(layout=layout)
        super().__init__()

    def show(self, used: dict[Hashable, bool]) -> None:
        self.used, is_long = used, len(used) > _MOST_BOXES
        wanted = self.search.value.casefold() * is_long
        names = [n for n in used if wanted in str(n).casefold()][:_MOST_BOXES]
        if names != [box.column for box in self.boxes.children]:  # keeps the focus
            for box in self.boxes.children:
                box.close()
            self.boxes.children = [self._box(name) for name in names]
        for box in self.boxes.children:
            box.value = used[box.column]
        title = f"Columns to use ({sum(used.values()):,} of {len(used):,})"
        parts = [widgets.Label(title), *[self.search] * is_long, self.boxes]
        self.children = parts if used else []

    def _box(self, name: Hashable) -> Any:
        # Labels are typeset, and the span keeps a name such as $x$ as it is.
        label = (
            f'<span class="tex2jax_ignore mathjax_ignore">{escape(str(name))}</span>'
        )
        look = {"description_allow_html": True, "indent": False, "tooltip": str(name)}
        box = widgets.Checkbox(self.used[name], description=label, **look)
        box.column, box.layout.width = name, "14em"
        box.observe(self.ticked, "value")
        return box
