"""Cut text into rows of cells, with no line lost to a stray quote."""

import csv
import re
from collections import Counter
from statistics import mode

import clevercsv

from .cells import SHAPE, as_number
from .options import OTHER_SEPARATOR, Question

SPACE = " "  # as a separator, any run of white space
_SAMPLE_LINES, _SAMPLE_WIDTH = 100, 400
_WORD = re.compile(r'"(?:[^"]|"")*"(?!\S)|\S+')


def split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def find_separator(lines: list[str]) -> str:
    """CleverCSV's choice, unless white space makes a better table."""
    # Titles may fill the first lines, and a long label the start of each.
    step, half = 1 + len(lines) // _SAMPLE_LINES, _SAMPLE_WIDTH // 2
    ends = (line.rstrip("\n") for line in lines[:20] + lines[20::step])
    sample = [line[:half] + line[half:][-half:] for line in ends]
    dialect = clevercsv.Sniffer().sniff("\n".join(sample)[-8000:], delimiters=",;\t|")
    separator = (dialect and dialect.delimiter) or ","
    shapes = [line.translate(SHAPE) for line in sample]
    numbers, tidiness = _quality([split(line, separator) for line in shapes])
    spaced_numbers, spaced_tidiness = _quality(list(map(_WORD.findall, shapes)))
    is_spaced = spaced_numbers >= max(numbers, 1) and spaced_tidiness > tidiness
    return SPACE if is_spaced else separator


def _quality(rows: list[list[str]]) -> tuple[int, tuple[bool, float, int]]:
    """How many cells are numbers, and how much the rows look like a table: whether
    they have columns, how many agree on their number, and how few cells are words."""
    numbers = {cell for cell in set().union(*rows) if as_number(cell.strip('"'))}
    rows = [row for row in rows if row]
    data = (row for row in rows if numbers.intersection(row))
    cells = [cell in numbers for row in data for cell in row if cell.strip()]
    width, even = max(Counter(map(len, rows)).most_common(1), default=(0, 0))
    # Cutting long lines short makes them uneven in any case.
    even *= all(len("".join(row)) < _SAMPLE_WIDTH / 2 for row in rows)
    return sum(cells), (
        width > 1 and any(cells),
        even / max(len(rows), 1),
        sum(cells) - len(cells),
    )


def with_tabs(lines: list[str]) -> list[str]:
    """Lines separated by white space, with one tab between their cells."""
    counts = [len(_WORD.findall(line)) for line in lines[-_SAMPLE_LINES:][::-1]]
    width = mode([*filter(None, counts), 0])

    def cells(line: str) -> list[str]:
        line = line.strip().removeprefix("# ")  # as NumPy writes a header
        words = _WORD.findall(line) if '"' in line else line.split()
        # Names such as New York have one space, where the columns have more.
        return re.split(r"\s{2,}|\t", line) if len(words) > width else words

    return ["\t".join(cells(line)) + "\n" for line in lines]


def records(lines: list[str], separator: str) -> tuple[dict[int, str], dict[int, int]]:
    """The text and the number of cells of each filled row. A row is a line, unless a
    quoted cell has line breaks, and rows are numbered as a spreadsheet does."""
    marks = mode(
        [line.count(separator) for line in lines[-_SAMPLE_LINES:] if line.strip()]
        or [0]
    )

    def is_row(line: str) -> bool:
        return not line.strip() or line.count(separator) >= marks

    texts, widths, i, number, blank = {}, {}, 0, 0, f'{separator} \t\n"\xa0'
    while i < len(lines):
        text, span, number = lines[i], 1, number + 1
        width = text.count(separator) + 1
        if '"' in text:
            cells = [cell.strip() for cell in text.split(separator)]
            next_is_row = all(map(is_row, lines[i + 1 : i + 2]))
            are_dittos = text.count('"') == cells.count('"')
            if are_dittos and width == marks + 1 and next_is_row:
                text = separator.join('""""' if c == '"' else c for c in cells) + "\n"
            else:
                width, span = _quoted_row(lines, i, separator, marks, number)
                text = "".join(lines[i : i + span])
        if text.lstrip(blank):
            texts[number], widths[number] = text, width
        i += span
    return texts, widths


def _quoted_row(
    lines: list[str], i: int, separator: str, marks: int, number: int
) -> tuple[int, int]:
    """How many cells and lines the row has that starts at line i."""
    rest = (lines[j] if j < len(lines) else "" for j in range(i, len(lines) + 1))
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True)
    cells = next(reader)
    inner = [line for cell in cells for line in cell.split("\n")[1:]]
    parts = [line.split(separator) for line in inner]
    if i + reader.line_num > len(lines) or any(
        len(part) > marks > 0 and sum(bool(as_number(c)) for c in part) > 1
        for part in parts
    ):
        raise ValueError(
            f"Row {number} has a stray quote, which swallows the rows below it. Close "
            "the quote, or remove it."
        )
    return len(cells), reader.line_num


def uneven(row: object, more: bool) -> Question:
    """The error for a row whose cells cannot be matched to the columns."""
    remedy = (
        "Put quotes round any cell that contains the separator."
        if more
        else "White space does not show which is absent, so write NA for it."
    )
    return Question(
        f"Row {row} has {'more' if more else 'fewer'} cells than the table has "
        f"columns. {remedy}",
        OTHER_SEPARATOR | {"the names are in another row": {"header": ...}},
    )
