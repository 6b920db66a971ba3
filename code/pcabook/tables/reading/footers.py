"""Drop the rows that are no observations: footnotes, summaries and totals."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from ...engine.inputs import Array
from .cells import as_number, as_text
from .grid import ROW
from .layout import skipped
from .options import Question

_REMARK = re.compile(r"[*※†]|# |[^\W\d][^:=]{0,20}[:=](\s|$)")
_TOTAL = r"(sub-? ?)?total[es]?|sum|summe|somme|gesamt|[합총소]계|총합계?|계"
_WORDS = rf"{_TOTAL}|mean|average|avg|median|moyenne|mittelwert|평균|표준편차"
_SUMMARY = re.compile(
    rf"((grand|overall|column|전체) )?({_WORDS}|st(d|andard)?\.? ?dev(iation)?|lo[dq]"
    r"|detection limit)\.?( \(.*\))?:?",
    re.IGNORECASE,
)
# On its own, Max is more likely a person, and SD a state.
_STATISTIC = re.compile(
    r"(min|max)(imum)?|sd|std|sem?|n|count|var(iance)?|range|%?(cv|rsd)%?",
    re.IGNORECASE,
)
_MOST_SUMMARIES = 8  # at one end of a table
_ENOUGH_COLUMNS, _ENOUGH_CELLS = 200, 1_000_000  # to tell a summary from data


def drop_footer(
    table: pd.DataFrame, count: int | None, notes: list[str]
) -> pd.DataFrame:
    """The cells less the last `count` rows, or else the asides at either end."""
    if count is not None:
        if not 0 <= count < len(table):
            raise ValueError(f"footer must be from 0 to {len(table) - 1}, not {count}.")
        for row, *cells in table.iloc[len(table) - count :].itertuples(name=None):
            notes.append(skipped(row, cells, "part of the footer"))
        return table.iloc[: len(table) - count]
    for step in -1, 1:  # up from the bottom, then down from the top
        rows = range(len(table))[::step]
        kinds = list(takewhile(bool, (_aside(table, i) for i in rows)))
        if kinds.count("a statistic") == 1 and "a summary" not in kinds:
            del kinds[kinds.index("a statistic") :]
        asides = dict(zip(rows, kinds, strict=False))
        if 0 < len(asides) < len(table):
            for i in sorted(asides):
                notes.append(skipped(table.index[i], table.iloc[i], asides[i]))
            table = table.drop(index=table.index[list(asides)])
    return table


def _aside(table: pd.DataFrame, i: int) -> str:
    """What the row is, if it is no observation."""
    row = table.iloc[i, :_ENOUGH_COLUMNS]
    cells = {name: cell for name, cell in row.items() if as_text(cell)}
    if not cells:
        return ""
    column = table[next(iter(cells))]
    label = as_text(column.iloc[i])
    # "Average" may also be a grade, but then other rows have it too.
    for kind, pattern in ("a summary", _SUMMARY), ("a statistic", _STATISTIC):
        if pattern.fullmatch(label) and (column == column.iloc[i]).sum() == 1:
            return kind
    has_numbers = any(map(as_number, table.iloc[i].dropna()))
    if i == 0 or (len(cells) == len(row) and (has_numbers or len(row) <= 2)):
        return ""
    is_brief = len(cells) <= 2 and not has_numbers
    is_remark = _REMARK.match(label) and not _REMARK.match(as_text(column.iloc[0]))
    return "a footnote" if is_brief or is_remark else ""


def drop_summaries(table: pd.DataFrame, below: int, notes: list[str]) -> pd.DataFrame:
    """The table without the rows that are sums, means or the like of other rows.
    `below` rows of the file have been dropped from its end already."""
    width = np.clip(_ENOUGH_CELLS // len(table), 10, _ENOUGH_COLUMNS)
    X = table.select_dtypes(float).iloc[:, :width].to_numpy()
    labels = table.select_dtypes(exclude=float)
    if len(X) < 5 or X.shape[1] < 2:
        return table
    found, says_total = {}, _says(labels, _TOTAL)
    edges = [-1, *np.flatnonzero(says_total), len(X)]
    for before, i, after in zip(edges, edges[1:], edges[2:], strict=False):
        groups = X[before + 1 : i], X[i + 1 : after]
        if any(_is_sum(X[i], np.nansum(group, axis=0)) for group in groups):
            found[i] = "a subtotal"
    # The centre point of an experiment equals the mean too, but it has a label.
    bare = labels.isna().all(axis=1).to_numpy()
    apart = _says(labels, _WORDS) | (
        bare & (bare.sum() <= min(len(X) / 3, _MOST_SUMMARIES))
    )
    rows = np.setdiff1d(range(len(X)), list(found), assume_unique=True)
    for order in rows, rows[::-1]:
        count = _summaries_on_top(X[order], apart[order])
        found |= dict.fromkeys(order[:count], "a summary of the others")
    says_last = _says(labels[-1:], rf"({_WORDS})$")[0] and len(X) - 1 not in found
    if says_last and _says(labels, _WORDS).sum() == 1 and table.index.name == ROW:
        raise Question(
            f"The last row, {labels.iloc[-1].dropna().iloc[0]!r}, is named like a "
            "summary, but is not the sum or mean of the others.",
            {
                "it is a summary": {"footer": below + 1},
                "it is an observation": {"footer": below},
            },
        )
    notes += [skipped(table.index[i], table.iloc[i], found[i]) for i in sorted(found)]
    return table.drop(index=table.index[list(found)]) if found else table


def _says(labels: pd.DataFrame, words: str) -> np.ndarray:
    word = re.compile(rf"\b({words})\b", re.IGNORECASE)
    distinct = pd.Series(labels.to_numpy().ravel()).dropna().unique()
    return labels.isin(list(filter(word.search, distinct))).any(axis=1).to_numpy(bool)


def _summaries_on_top(X: Array, apart: np.ndarray) -> int:
    """How many of the first rows are statistics of the rest, one a sum or the mean."""
    most = min(_MOST_SUMMARIES, len(X) - 4)
    filled = np.isfinite(X)
    sums, counts = X[most:].sum(axis=0, where=filled[most:]), filled[most:].sum(axis=0)
    for k in range(most, 0, -1):
        top, rest, mean = X[:k], X[k:], sums / np.maximum(counts, 1)
        anchors = [
            _is_sum(top[i], sums) or _agrees(top[i], mean, rest, apart[i])
            for i in range(k)
        ]
        if any(anchors):
            found = pd.DataFrame(rest).agg(
                ["median", "std", "var", "sem", "min", "max"]
            )
            others = [
                *found.to_numpy(),
                pd.DataFrame(rest).std(ddof=0).to_numpy(),
            ]
            outside = np.logical_or.accumulate(anchors[::-1])[::-1] | apart[:k]
            if all(
                anchors[i]
                or any(_agrees(top[i], o, rest, outside[i]) for o in others)
                or (outside[i] and _most(top[i] == counts))
                for i in range(k)
            ):
                return k
        sums, counts = sums + np.nan_to_num(top[-1]), counts + filled[k - 1]
    return 0


def _is_sum(row: Array, sums: Array) -> bool:
    return _most(np.isclose(row, sums, rtol=1e-3, atol=0) & (row != 0))


def _agrees(row: Array, statistic: Array, rest: Array, is_apart: bool) -> bool:
    """Whether the row is the statistic, rounded. Unless something sets it apart from
    the rest, chance must be unable to explain that."""
    same = np.abs(statistic - row) <= 0.501 * _last_place(row)
    if not _most(same):
        return False
    sample = pd.DataFrame(rest[:1000, same])
    chances = (_last_place(row[same]) / sample.std()).clip(1e-3, 1)
    if is_apart:
        return bool(chances.prod() < 0.1)
    # Where a column has few values, as in an experiment's design, one may be its mean.
    return bool(same.mean() > 0.7 and chances[sample.nunique() > 5].prod() < 1e-5)


def _last_place(written: Array) -> Array:
    """The unit of each number's last decimal, down to a millionth."""
    places = 10.0 ** -np.arange(7)[:, None]
    fits = np.abs((written / places).round() * places - written) <= 1e-7 * abs(written)
    return np.where(fits, places, 1e-6).max(axis=0)


def _most(same: np.ndarray) -> bool:
    """Whether at least half the cells, and two or more, are as expected."""
    return bool(same.sum() >= max(2, len(same) / 2))
