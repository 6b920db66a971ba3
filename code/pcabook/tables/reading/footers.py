"""Drop the rows that are no observations: footnotes, summaries and totals."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from ...engine.inputs import Array
from .cells import as_number, as_text
from .layout import skipped

_REMARK = re.compile(r"[*※†]|# |[^\W\d][^:=]{0,20}[:=](\s|$)")
_TOTAL = r"(sub-? ?)?total[es]?|sum|summe|somme|gesamt|[합총소]계|총합계?|계"
_SUMMARY = re.compile(
    rf"((grand|overall|column|전체) )?({_TOTAL}|mean|average|avg|median|moyenne"
    r"|mittelwert|평균|표준편차|st(d|andard)?\.? ?dev(iation)?|lo[dq]|detection limit)"
    r"\.?( \(.*\))?:?",
    re.IGNORECASE,
)
# On its own, Max is more likely a person, and SD a state.
_STATISTIC = re.compile(
    r"(min|max)(imum)?|sd|std|sem?|n|count|var(iance)?|range|%?(cv|rsd)%?",
    re.IGNORECASE,
)


def drop_footer(
    table: pd.DataFrame, count: int | None, notes: list[str]
) -> pd.DataFrame:
    """The cells less the last `count` rows, or else the asides at either end."""
    if count is not None:
        if not 0 <= count < len(table):
            raise ValueError(f"footer must be from 0 to {len(table) - 1}, not {count}.")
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
    cells = {j: cell for j, cell in enumerate(table.iloc[i]) if as_text(cell)}
    column = table.iloc[:, min(cells)]
    label = as_text(column.iloc[i])
    # "Average" may also be a grade, but then other rows have it too.
    for kind, pattern in ("a summary", _SUMMARY), ("a statistic", _STATISTIC):
        if pattern.fullmatch(label) and (column == column.iloc[i]).sum() == 1:
            return kind
    if i == 0 or len(cells) == table.shape[1]:
        return ""
    is_brief = len(cells) <= 2 and not any(map(as_number, cells.values()))
    is_remark = _REMARK.match(label) and not _REMARK.match(as_text(column.iloc[0]))
    return "a footnote" if is_brief or is_remark else ""


def drop_totals(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The table without the rows that are sums or means of other rows."""
    X, labels = (
        table.select_dtypes(float).to_numpy(),
        table.select_dtypes(exclude=float),
    )
    if len(X) < 5 or X.shape[1] < 2:
        return table
    totals = {}
    edges = [-1, *np.flatnonzero(_says_total(labels)), len(X)]
    for before, i, after in zip(edges, edges[1:], edges[2:], strict=False):
        groups = X[before + 1 : i], X[i + 1 : after]
        if any(_agree(X[i], np.nansum(group, axis=0)) for group in groups):
            totals[i] = "a subtotal"
    sums = np.array([np.nansum(column) for column in X.T])
    sums -= np.nansum(X[list(totals)], axis=0)
    # The centre point of an experiment equals the mean too, but it has a label.
    bare = np.flatnonzero(labels.isna().all(axis=1)).tolist()
    for i in {0, len(X) - 1} - totals.keys():
        if _agree(X[i], sums / 2):
            totals[i] = "a total"
        elif bare == [i] and _agree(X[i], sums / (len(X) - len(totals)), 0.01):
            totals[i] = "a mean"
    notes += [skipped(table.index[i], table.iloc[i], totals[i]) for i in sorted(totals)]
    return table.drop(index=table.index[list(totals)]) if totals else table


def _says_total(labels: pd.DataFrame) -> pd.Series:
    word = re.compile(rf"\b({_TOTAL})\b", re.IGNORECASE)
    distinct = pd.Series(labels.to_numpy().ravel()).dropna().unique()
    return labels.isin(list(filter(word.search, distinct))).any(axis=1)


def _agree(row: Array, expected: Array, tolerance: float = 1e-3) -> bool:
    """Whether at least half the cells, and two or more, are as expected."""
    same = np.isclose(row, expected, rtol=tolerance, atol=0) & (row != 0)
    return bool(same.sum() >= max(2, len(row) / 2))
