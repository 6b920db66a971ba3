"""Get the cells out of a text file."""

import csv
import io
import re
from functools import partial
from itertools import zip_longest

import chardet
import clevercsv
import numpy as np
import pandas as pd

from .cells import ALWAYS_MISSING, SHAPE, as_number, plain_numbers, proven_marks
from .grid import Dialect, Grid
from .layout import Layout, lay_out
from .lines import SPACE, find_separator, records, split, with_tabs
from .options import OTHER_SEPARATOR, Options, Question, some

# Left to choose among all it knows, chardet takes a short French file for Czech.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "cp949")
_CHUNK_CELLS, _CHUNK_ROWS = 250_000, 1000


def read_text(content: bytes, options: Options, notes: list[str]) -> Grid:
    encoding = (
        options.encoding
        or chardet.detect(
            content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS
        )["encoding"]
    )
    other = {"it is text in another encoding": {"encoding": ...}}
    if encoding is None:
        doubt = "The file is neither text nor a workbook. Save it as CSV or xlsx."
        raise Question(doubt, other)
    try:
        lines = io.TextIOWrapper(io.BytesIO(content), encoding).readlines()
        grid = _read_lines(lines, options, notes)
    except (UnicodeError, LookupError) as error:
        doubt = f"The file cannot be read as {encoding} ({error})."
        raise Question(doubt, other) from error
    except (csv.Error, clevercsv.Error, pd.errors.ParserError) as error:
        raise Question(
            f"The rows do not form a table ({str(error).strip()}). Look for a stray "
            "quote or control character.",
            OTHER_SEPARATOR,
        ) from error
    if not (options.encoding or encoding.lower().startswith(("ascii", "utf"))):
        words = (w for line in lines for w in re.findall(r'[^,;|"\t\n]+', line))
        foreign = dict.fromkeys(word for word in words if not word.isascii())
        notes.insert(
            0,
            f"The guessed encoding, {encoding}, gives: {some(foreign)}. If wrong, set "
            "encoding=.",
        )
    return grid


def _read_lines(lines: list[str], options: Options, notes: list[str]) -> Grid:
    lines[-1:] = [line.rstrip("\x1a") for line in lines[-1:]]  # how DOS ends a file
    # Excel's own way of naming the separator
    if hint := lines and re.match(r'"?sep=(.)', lines[0]):
        lines[0] = "\n"
        notes.append("Row 1 names the separator.")
    separator = options.separator or (hint[1] if hint else find_separator(lines))
    if spaced := separator == SPACE:
        notes.append("White space separates the cells.")
        lines, separator = with_tabs(lines), "\t"
    texts, counts = records(lines, separator)
    layout = lay_out(texts, partial(split, separator=separator), options.header, notes)
    body = layout.body
    widths = pd.Series(np.fromiter(map(counts.get, body), int), np.fromiter(body, int))
    width = max(widths.max(), len(layout.names or ()))
    dialect, quick = _dialect(layout, options, "." if separator == "," else None)

    gaps = ALWAYS_MISSING.union(dialect.gaps)

    def as_written(cell: str) -> str:
        return cell and f"{cell} " if cell in gaps else cell  # NA may be Namibia.

    # pandas is quick with plain numbers. Whatever is less plain comes back as text.
    read = partial(
        pd.read_csv,
        sep=separator,
        names=range(width),
        decimal=dialect.mark or "\x7f",  # While it is in doubt, no number has one.
        converters={j: as_written for j in range(width) if j not in quick},
        na_values=gaps,
        keep_default_na=False,
        skipinitialspace=True,
        low_memory=False,
    )
    rows, step = list(body.values()), max(_CHUNK_ROWS, _CHUNK_CELLS // width)
    chunks = ("".join(rows[i : i + step]).encode() for i in range(0, len(body), step))
    parts = map(read, map(io.BytesIO, chunks))
    # A copy joins the columns of one type, which makes wide tables quick from here on.
    cells = pd.concat(part.copy() if width > _CHUNK_ROWS else part for part in parts)
    return Grid(cells.set_axis(widths.index), layout, dialect, widths, spaced)


def _dialect(
    layout: Layout, options: Options, usual: str | None
) -> tuple[Dialect, set[int]]:
    """How the first rows write their numbers, and the columns of plain ones."""
    rows = ("\n".join(map(str, row)).translate(SHAPE) for row in layout.sample)
    marks = proven_marks(map(as_number, {c for row in rows for c in row.split("\n")}))
    mark = options.decimal or (None if len(marks) > 1 else min(marks, default=usual))
    texts, names = {*options.text, *options.unread}, dict(enumerate(layout.names or ()))
    quick: set[int] = set()
    gaps: set[str] = set()
    for j, cells in enumerate(zip_longest(*layout.sample, fillvalue="")):
        is_text = names.get(j, f"column {j + 1}") in texts
        filled = [cell for cell in cells if cell not in options.gaps]
        if filled and not is_text and plain_numbers(filled, mark) is not None:
            quick.add(j)
            gaps |= options.gaps.intersection(cells)
    return Dialect(mark, mark in marks, usual, gaps), quick
