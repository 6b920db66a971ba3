"""The options of `read_table`, checked once and passed on together."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

Header = int | Literal[False] | None
FILE_OPTIONS = ("sheet", "encoding", "separator", "header", "footer")
CELL_OPTIONS = ("decimal", "missing", "genuine", "text", "numeric")


@dataclass
class Options:
    """See `read_table`. With `None`, the file decides."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: Header = None
    footer: int | None = None
    decimal: str | None = None
    missing: Collection[str | float] = ()
    genuine: Collection[float] = ()
    text: Collection[Hashable] = ()
    numeric: Collection[Hashable] | None = None

    def __post_init__(self) -> None:
        if self.separator is not None and len(self.separator) != 1:
            raise ValueError(f"separator must be one character: {self.separator!r}.")
        is_row = type(self.header) is int and self.header > 0
        if not (is_row or self.header is None or self.header is False):
            raise ValueError("header must be a row number, counted from 1, or False.")
        if self.decimal not in (None, ".", ","):
            raise ValueError(f'decimal must be "." or ",", not {self.decimal!r}.')
        self.missing, self.genuine = listed(self.missing), listed(self.genuine)
        self.text = listed(self.text)
        self.numeric = None if self.numeric is None else listed(self.numeric)


def listed(values: Any) -> list[Any]:
    """The values as a list, where a lone name or number stands for a list of one."""
    return [values] if np.isscalar(values) else list(values)
