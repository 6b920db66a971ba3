"""Get the cells out of a text file or a workbook."""

import csv
import io
import re
import string
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest
from typing import IO, Any, NamedTuple

import chardet
import clevercsv
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from .cells import MISSING, as_number, as_text
from .layout import Rows, find_header, skipped, survey
from .numbers import CODE, proven_marks
from .options import Header, Options

MAX_BYTES = 500_000_000
MAX_COLUMNS = 20_000
_TOP_ROWS = 100
# Left to choose among all it knows, chardet takes a short French file for Czech.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "cp949")
_NOT_LETTERS = (string.digits + string.punctuation).encode()
_TO_SPACES = bytes.maketrans(_NOT_LETTERS, b" " * len(_NOT_LETTERS))
_SHAPE = str.maketrans("23456789", "11111111")
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Grid(NamedTuple):
    """The cells below the header, indexed by row number, and the header's names.

    `marks` and `usual_mark` are as in `convert_columns`.
    """

    cells: pd.DataFrame
    names: list[str] | None
    marks: Sequence[str] = ()
    usual_mark: str | None = None


def check_size(size: int) -> None:
    """Refuse more bytes than the limit."""
    if size > MAX_BYTES:
        raise ValueError(
            f"The table is over the limit of {MAX_BYTES // 10**6} MB. Take a sample of "
            "its rows, or pass an array to pca, as chapter 16 does."
        )


def read_grid(content: bytes, options: Options, notes: list[str]) -> Grid:
    """The cells of a workbook or a text file, whatever the file is called."""
    check_size(len(content))
    is_workbook = content.startswith((_ZIP, _OLD_EXCEL))
    return (_read_sheet if is_workbook else _read_text)(content, options, notes)


def _top(rows: Iterable[Sequence[object]], header: Header) -> list[Sequence[object]]:
    """The rows by which the layout is judged."""
    top = list(islice(rows, _TOP_ROWS + (header or 0)))
    if max(map(len, top), default=0) > MAX_COLUMNS:
        raise ValueError(
            f"The table is over the limit of {MAX_COLUMNS:,} columns. Pass an array to "
            "pca, as chapter 16 does."
        )
    return top


def _split(top: Rows, header: Header, notes: list[str]) -> tuple[list[str] | None, int]:
    """The names, and the position of the first row of data."""
    if header is None:
        place, start = find_header(top)
    else:
        place, start = header - 1 if header else None, int(header)
    if start >= len(top):
        raise ValueError("The file has no rows of data below its header.")
    for i, row in enumerate(top[:start]):
        if i != place and any(map(as_text, row)):
            notes.append(skipped(i + 1, row, "a heading"))
    if place is None:
        notes.append("There is no row of names, so the columns are numbered.")
        return None, start
    if place or any(map(as_number, top[place])):
        notes.append(f"The names are in row {place + 1}.")
    return [as_text(cell) for cell in top[place]], start


def _numbered(cells: pd.DataFrame, start: int) -> pd.DataFrame:
    rows = pd.RangeIndex(start + 1, start + 1 + len(cells), name="row in file")
    return cells.set_axis(rows)


def _read_sheet(content: bytes, options: Options, notes: list[str]) -> Grid:
    """The named sheet of a workbook, or else the only one with a table of numbers."""
    sheet, header = options.sheet, options.header
    try:
        if content.startswith(_ZIP):
            parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
            check_size(sum(part.file_size for part in parts))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if sheet is not None and sheet not in book.sheet_names:
            raise ValueError(f"There is no sheet {sheet!r}, only {book.sheet_names}.")
        visible = SheetVisibleEnum.Visible
        shown = [s.name for s in book.sheets_metadata if s.visible == visible]
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for name in ([sheet] if sheet else shown)
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"The file cannot be opened as a workbook ({error}). Unzip it, remove its "
            "password or delete far-off cells, and save it as xlsx or CSV."
        ) from error
    widths = {n: survey(_top(rows, header))[0].shape[1] for n, rows in sheets.items()}
    if len(tables := [name for name, width in widths.items() if width > 1]) > 1:
        raise ValueError(f"The sheets {tables} all hold tables. Choose with sheet=.")
    chosen = max(widths, key=lambda name: widths[name])
    if len(book.sheet_names) > 1:
        notes.append(f"The table is on the sheet {chosen!r}.")
    names, start = _split(_top(sheets[chosen], header), header, notes)
    cells = pd.DataFrame(sheets[chosen][start:], dtype=object)
    return Grid(_numbered(cells.mask(cells == "").infer_objects(), start), names)


def _encoding(content: bytes) -> str | None:
    """chardet's verdict on the words outside ASCII, which English would outvote."""
    words = [] if content.isascii() else content.translate(_TO_SPACES).split()
    # Zero bytes mark a file that is not text.
    foreign = (w for w in dict.fromkeys(words) if not w.isascii() or b"\0" in w)
    sample = b" ".join(foreign) or content[:1000]
    verdict = chardet.detect(
        sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS
    )
    return verdict["encoding"]


def _read_text(content: bytes, options: Options, notes: list[str]) -> Grid:
    encoding = options.encoding or _encoding(content)
    if encoding is None:
        raise ValueError(
            "The file is neither text nor a workbook. Save it as CSV or xlsx, or, if "
            "it is text, pass encoding=."
        )
    if not encoding.lower().startswith(("ascii", "utf")):
        notes.append(f"The encoding is {encoding}; if names look wrong, set encoding=.")
    try:
        stream = io.TextIOWrapper(io.BytesIO(content), encoding)
        return _read_stream(stream, options, notes)
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"The file cannot be read as {encoding} ({error}). Pass encoding=, or save "
            'it as "CSV UTF-8".'
        ) from error
    except (csv.Error, clevercsv.Error, pd.errors.ParserError) as error:
        raise ValueError(
            f"The rows do not form a table ({str(error).strip()}). Look for a stray "
            "quote, separator or control character, or pass separator=."
        ) from error


def _read_stream(stream: IO[str], options: Options, notes: list[str]) -> Grid:
    sample = stream.read(8_000) + stream.readline(30_000)
    hint = re.match(r'"?sep=(.)', sample)  # Excel's own way of naming the separator
    separator = options.separator or (hint and hint[1])
    if not separator:
        dialect = clevercsv.Sniffer().sniff(sample, delimiters=",;\t|")
        separator = (dialect and dialect.delimiter) or ","
    form: dict[str, Any] = {"delimiter": separator, "skipinitialspace": True}
    stream.seek(0)
    top = _top(csv.reader(stream, **form), options.header)
    if hint:
        top[0] = []
    names, start = _split(top, options.header, notes)

    # pandas is quick with plain numbers. Whatever is less plain comes back as text.
    columns = [set(map(as_text, c)) for c in zip_longest(*top[start:], fillvalue="")]
    # Cells that differ only in their non-zero digits prove the same thing.
    shapes = "\n".join(chain(*columns)).translate(_SHAPE).split("\n")
    marks = proven_marks(map(as_number, set(shapes)))
    usual_mark = "." if separator == "," else None
    mark = options.decimal or (
        None if len(marks) > 1 else min(marks, default=usual_mark)
    )
    mark = mark or "\x7f"  # While the mark is in doubt, only whole numbers are plain.
    plain = re.compile(rf"[-+]?([0-9]*[{mark}])?[0-9]+([eE][-+]?[0-9]+)?")
    gaps = MISSING | {code for code in options.missing if isinstance(code, str)}
    width = max(len(columns), len(names or ()))
    as_written = {j for j, name in enumerate(names or ()) if name in options.text}
    quick = {
        j
        for j, cells in enumerate(columns)
        if j not in as_written
        and (filled := cells - gaps)
        and all(plain.fullmatch(cell) and not CODE.fullmatch(cell) for cell in filled)
    }
    stream.seek(0)
    # A column that turns from numbers to text part-way is dealt with later.
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        cells = pd.read_csv(
            stream,
            skiprows=start,
            names=range(width),
            decimal=mark,
            dtype={j: object for j in range(width) if j not in quick},
            na_values={j: gaps if j in quick else {""} for j in range(width)},
            keep_default_na=False,
            skip_blank_lines=False,
            **form,
        )
    proven = [mark] if mark in marks else []
    return Grid(_numbered(cells, start), names, proven, usual_mark)
