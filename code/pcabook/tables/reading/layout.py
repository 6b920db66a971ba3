"""Find the names among the titles and units above a table."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile, zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.inputs import Array
from .cells import as_number, as_text, is_missing
from .options import Header, Question, some

Row = Sequence[object]
Rows = dict[int, Row]  # by their number in the file; none is empty

MAX_COLUMNS = 250_000
_TOP_ROWS, _TOP_CELLS = 100, 100_000  # by which the layout is judged
_ENOUGH_COLUMNS = 16  # to tell a heading from data


class Layout(NamedTuple):
    names: list[str] | None
    headings: Rows  # the other rows above the data
    body: dict[int, Any]  # the rows of data, as they were given
    sample: list[Row]  # the cells of the first of them


def top_rows(rows: dict[int, Any], cells: Callable[[Any], Row], skip: int = 0) -> Rows:
    """The cells of the first rows, counted from row `skip`; fewer if they are wide."""
    top, room = {}, _TOP_CELLS
    for number, row in rows.items():
        top[number] = cells(row)
        if len(top[number]) > MAX_COLUMNS:
            raise ValueError(
                f"The table is over the limit of {MAX_COLUMNS:,} columns. Pass an "
                "array to pca, as chapter 16 does."
            )
        room -= (number > skip) * np.clip(
            len(top[number]), _TOP_CELLS // _TOP_ROWS, _TOP_CELLS // 10
        )
        if room <= 0:
            break
    return top


def lay_out(
    rows: dict[int, Any], cells: Callable[[Any], Row], header: Header, notes: list[str]
) -> Layout:
    """Part the names and headings from the data. `cells` takes a row apart."""
    if not rows:
        raise ValueError("The file is empty.")
    top = top_rows(rows, cells, header or 0)
    place, last = _find_header(top, header)
    again = rows.get(place)
    body = {n: row for n, row in rows.items() if n > last and row != again}
    if not body:
        raise ValueError("The file has no rows of data below its header.")
    if len(body) < len(rows) - sum(n <= last for n in top):
        repeats = (n for n in rows if n > last and n not in body)
        notes.append(f"Rows skipped for repeating the names: {some(repeats)}.")
    headings = {n: row for n, row in top.items() if n <= last and n != place}
    sample = [row for n, row in top.items() if n in body]
    if not place:
        notes.append("There is no row of names, so the columns are numbered.")
        return Layout(None, headings, body, sample)
    names = [as_text(cell) for cell in top[place]]
    if place > 1 or any(map(as_number, names[:_ENOUGH_COLUMNS])):
        notes.append(f"The names are in row {place}.")
    longer = [row[0] for row in sample if any(map(as_text, row[len(names) :][:1]))]
    are_labels = not any(n.value % 1 for n in map(as_number, longer) if n)
    if are_labels and len(set(longer)) == len(longer) > len(sample) / 2:
        notes.append("The first column has no name, as when R writes row names.")
        names.insert(0, "")
    return Layout(names, headings, body, sample)


def survey(rows: Iterable[Row]) -> tuple[Array, NDArray[np.bool_]]:
    """The values (else NaN) and the places of text, in the first numeric columns."""
    rows, values, is_text = list(rows), [], []
    for cells in zip_longest(*rows, fillvalue=""):
        numbers = [as_number(cell) for cell in cells]
        units = Counter(number.unit for number in numbers if number)
        usual = ("", *(unit for unit, _ in units.most_common(1)))
        column = [n.value if n and n.unit in usual else np.nan for n in numbers]
        text = np.isnan(column) & [not is_missing(cell) for cell in cells]
        # Judge by the lower half of the column, which is clear of titles.
        lower = text[text | ~np.isnan(column)]
        if len(lower) and lower[len(lower) // 2 :].mean() <= 0.5:
            values.append(column)
            is_text.append(text)
        if len(values) == _ENOUGH_COLUMNS:
            break
    shape = (len(values), len(rows))
    return np.reshape(values, shape).T, np.reshape(is_text, shape).T.astype(bool)


def _evidence_of_names(values: Array, rows: list[Row], has_word: bool) -> int:
    """How much a first row of numbers looks like names, as years or wavelengths do,
    by the ways in which it differs from those below: 1 is a doubt, more is proof."""
    values = values[[True, *(row != rows[0] for row in rows[1:])]]  # names may recur
    values = values[:, ~np.isnan(values[0])]
    first, below, D = values[0], values[1:], values.shape[1]
    if D < 2 or len(below) < 2:
        return 0

    def only_first(has: Any) -> bool:
        full = np.isfinite(below).sum(axis=1) > 1
        return bool(has[0] and not has[1:][full].any())

    steps = np.diff(values)
    whole: Any = ~(values % 1 > 0).any(axis=1)
    ordered: Any = (steps > 0).all(axis=1) | (steps < 0).all(axis=1)
    years = whole & ~(abs(values - 2000) > 200).any(axis=1)
    counting = (steps == steps[:, :1]).all(axis=1) & (D > 2)
    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    far = np.mean((first < 2 * low - high) | (first > 2 * high - low)) > 0.5
    far &= len(below) >= 5
    if only_first(years):
        return 3
    if len(set(first)) < D:
        return 0
    if only_first(counting) or (far and ordered[0] and whole[0]):
        return 2
    # Among labels such as s1 and s2, or dates, a word or a blank heads the column.
    corner, *labels = (as_text(row[0]) for row in rows)
    shapes = {re.sub(r"\d+", "0", label) for label in labels}
    odd_corner = not re.search(r"\d", corner) and all("0" in s for s in shapes)
    clues = sum([far, only_first(whole) and D > 2, odd_corner or has_word])
    clues += only_first(ordered) and D > 5
    # Order alone is weak evidence, but it backs up any other.
    is_rare = (
        ordered[0] and ordered[1:].mean() < 0.5 and (D > 4 or (D > 2 and whole[0]))
    )
    is_alone = only_first(ordered) and whole[0] and D > 4
    return clues + bool(is_rare and (clues or is_alone))


def _find_header(top: Rows, given: Header) -> tuple[int, int]:
    """The numbers of the row of names and of the last row above the data, or 0."""
    numbers, rows = list(top), list(top.values())
    values, is_text = survey(rows)
    counts = np.isfinite(values).sum(axis=1)

    def below_units(i: int) -> tuple[int, int]:
        wordy = takewhile(lambda j: not counts[j], range(i + 1, len(rows) - 1))
        return numbers[i], numbers[max([i, *(j for j in wordy if is_text[j].any())])]

    if given and given not in top:
        raise Question(f"Row {given} is empty.", {"another has names": {"header": ...}})
    if given is not None:
        return below_units(numbers.index(given)) if given else (0, 0)
    if not values.size:
        return numbers[0], numbers[0]
    data = int(np.argmax(counts > counts.max() / 2))
    candidates = [i for i in range(data) if is_text[i].mean() >= 0.5]
    evidence = _evidence_of_names(values[data:], rows[data:], is_text[data].any())
    if evidence > 2:
        return below_units(data)
    if evidence > 1:
        candidates.append(data)
    elif evidence and not candidates:
        raise Question(
            f"Row {numbers[data]} differs from the rows below it, and could hold names "
            f"or data: {_quoted(rows[data])}.",
            {
                "it holds names": {"header": numbers[data]},
                "it holds data": {"header": False},
            },
        )
    if not candidates:
        # A lone cell above the data is a title; anything wider is a row with gaps.
        wide = (i for i in range(data) if sum(bool(as_text(c)) for c in rows[i]) > 1)
        start = next(wide, data)
        if is_text[start].any() and not counts[start]:
            return numbers[start], numbers[start]
        return 0, numbers[start] - 1
    # Group names above the header and units below it repeat themselves; names do not.
    width = max(map(len, rows))
    variety = {
        i: len({*map(as_text, rows[i]), *[""] * (width - len(rows[i]))})
        for i in candidates
        if numbers[candidates[-1]] - numbers[i] == sum(j > i for j in candidates)
    }
    return below_units(max(variety, key=lambda i: (variety[i], is_text[i].sum())))


def unique_names(cells: Iterable[object]) -> list[str]:
    """Tidy column names: "unnamed 3" for a blank, and "mass (2)" for a repeat."""
    seen: dict[str, int] = {}
    for place, cell in enumerate(cells, 1):
        name = stem = " ".join(as_text(cell).split()) or f"unnamed {place}"
        while name in seen:
            seen[stem] += 1
            name = f"{stem} ({seen[stem]})"
        seen[name] = 1
    return list(seen)


def skipped(row: object, cells: Iterable[object], why: str) -> str:
    """A note that quotes a row which is not part of the data."""
    return f"Row {row} is skipped as {why}: {_quoted(cells)}"


def _quoted(cells: Iterable[object]) -> str:
    quoted = " | ".join(filter(None, map(as_text, cells)))
    return quoted[:60] + "…" * (len(quoted) > 60)
