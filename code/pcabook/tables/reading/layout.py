"""Find the names among the titles and units above a table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile, zip_longest

import numpy as np
from numpy.typing import NDArray

from .cells import as_number, as_text, is_missing

Rows = Sequence[Sequence[object]]

_ENOUGH_COLUMNS = 16  # to tell a heading from data


def survey(rows: Rows) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """The values (else NaN) and the places of text, in the first numeric columns."""
    values: list[list[float]] = []
    is_text = []
    for cells in zip_longest(*rows, fillvalue=""):
        if len(values) == _ENOUGH_COLUMNS:
            break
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
    shape = (len(values), len(rows))
    return np.reshape(values, shape).T, np.reshape(is_text, shape).T.astype(bool)


def _are_names(values: NDArray[np.float64]) -> bool:
    """Whether the first row names the columns, as years or wavelengths do."""
    values = values[:, ~np.isnan(values[0])]
    first, below = values[0], values[1:]
    steps = np.diff(values)
    if len(first) < 2 or not ((steps[0] > 0).all() or (steps[0] < 0).all()):
        return False
    years = ((values % 1 == 0) & (abs(values - 2000) <= 200)).all(axis=1)
    years &= (steps > 0).all(axis=1) | (steps < 0).all(axis=1)
    counting = (steps == steps[:, :1]).all(axis=1) & (len(first) > 2)
    if any(kind[0] and not kind[1:].any() for kind in (years, counting)):
        return True
    if len(below) < 5:
        return False
    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    return bool(np.mean((first < 2 * low - high) | (first > 2 * high - low)) > 0.5)


def find_header(rows: Rows) -> tuple[int | None, int]:
    """The positions of the row of names, if there is one, and of the first data."""
    filled = [i for i, row in enumerate(rows) if any(map(as_text, row))]
    if not filled:
        raise ValueError("The file is empty.")
    values, is_text = survey(rows)
    if not values.size:
        return filled[0], filled[0] + 1
    counts = np.isfinite(values).sum(axis=1)
    data = int(np.argmax(counts > counts.max() / 2))
    candidates = [i for i in range(data) if is_text[i].mean() >= 0.5]
    if _are_names(values[data:]):
        candidates.append(data)
    if not candidates:
        # A lone cell above the data is a title; anything wider is a row with gaps.
        wide = [i for i in filled if sum(bool(as_text(c)) for c in rows[i]) > 1]
        start = min([data, *wide])
        if is_text[start].any() and not counts[start]:
            return start, start + 1
        return None, start
    # Group names above the header and units below it repeat themselves; names do not.
    width = max(map(len, rows))
    variety = {
        i: len({*map(as_text, rows[i]), *[""] * (width - len(rows[i]))})
        for i in candidates
        if all(j in candidates for j in range(i, candidates[-1]))
    }
    header = max(variety, key=lambda i: (variety[i], is_text[i].sum()))
    if header == data:
        return header, data + 1
    above_numbers = takewhile(lambda i: not counts[i], range(header, data))
    units = [i for i in above_numbers if is_text[i].any()]
    return header, max([*units, *(i for i in candidates if i < data)]) + 1


def unique_names(cells: Iterable[object]) -> list[str]:
    """Tidy column names: "unnamed 3" for a blank, and "mass (2)" for a repeat."""
    names: dict[str, None] = {}
    for place, cell in enumerate(cells, 1):
        name = stem = " ".join(as_text(cell).split()) or f"unnamed {place}"
        repeat = 1
        while name in names:
            repeat += 1
            name = f"{stem} ({repeat})"
        names[name] = None
    return list(names)


def skipped(row: object, cells: Iterable[object], why: str) -> str:
    """A note that quotes a row which is not part of the data."""
    quoted = " | ".join(filter(None, map(as_text, cells)))
    return f"Row {row} is skipped as {why}: {quoted[:60]}{'…' * (len(quoted) > 60)}"
