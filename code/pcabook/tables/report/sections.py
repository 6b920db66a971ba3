"""The report of an analysis, for a notebook or as one page."""

import textwrap
from base64 import b64encode
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ...teaching.style import book_style
from ..reading.cells import as_text
from ..reading.options import some
from ..statistics import Statistics
from .plots import MOST_ARROWS, draw, font_advice

MOST_NAMES = 500
MOST_ROWS = 15
MOST_VARIABLES = 60
MOST_COMPONENTS = 8
_TEMPLATE = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "."), autoescape=True, trim_blocks=True
).get_template("report.html")


class Section(NamedTuple):
    """A title and paragraphs, then a table of text or a picture with its alt text."""

    title: str
    paragraphs: list[str]
    table: pd.DataFrame | None = None
    png: str = ""
    alt: str = ""


def as_html(analysis: Statistics, *, page: bool = False) -> str:
    """The report as a fragment of HTML, or as a page that needs no other file."""
    name = Path(analysis.source).name if analysis.source else "a table"
    return _TEMPLATE.render(page=page and f"PCA of {name}", sections=sections(analysis))


def show(analysis: Statistics) -> None:
    """Display the report, with a plain form of each part for print and terminals."""
    from IPython.display import display  # slow, and a saved report does without it

    for section in sections(analysis):
        lines = [section.title, *(textwrap.fill(p, 76) for p in section.paragraphs)]
        if section.table is not None:
            lines.append(section.table.to_string(line_width=76, max_colwidth=50))
        html = _TEMPLATE.render(sections=[section._replace(png="")])
        display({"text/html": html, "text/plain": "\n".join(lines)}, raw=True)
        if section.png:
            picture = {"image/png": section.png, "text/plain": f"Figure: {section.alt}"}
            about = {"image/png": {"alt": section.alt, "width": 620}}
            display(picture, raw=True, metadata=about)


def sections(analysis: Statistics) -> Iterator[Section]:
    """The parts of the report, in order."""
    yield from _choices(analysis)
    yield from _components(analysis)
    yield from _figures(analysis)
    yield from _variables(analysis)
    yield _unusual(analysis)


def _written(table: pd.DataFrame, form: str = "z.3f") -> pd.DataFrame:
    """The corner of the table that fits on a page, as text."""
    corner = table.iloc[:MOST_VARIABLES, :MOST_COMPONENTS]
    return corner.map(lambda value: "–" if pd.isna(value) else format(value, form))


def _choices(analysis: Statistics) -> Iterator[Section]:
    scaling = (
        "Each is standardised to variance 1, so units do not matter."
        if analysis.standardized
        else "They are not standardised, so those with large numbers lead."
    )
    rows, columns = ("columns", "rows") if analysis.turned else ("rows", "columns")
    labels = analysis.table.index
    named = f"{labels.name} " * (labels.name is not None and not analysis.turned)
    taken = [
        f"Observations: {analysis.n_rows:,} {rows} ({named}{_some(labels, 3)}).",
        f"Variables: {len(analysis.columns):,} {columns} "
        f"({_some(analysis.columns, 3)}). {scaling}",
        *(f"Check: {doubt}" for doubt in analysis.doubts),
    ]
    roles = {"used": list(analysis.columns)}
    for name, reason in analysis.left_out.items():
        roles.setdefault(f"left out ({reason})", []).append(name)
    lists = [
        f"{role.capitalize()}: {_some(names, MOST_NAMES)}"
        + f" ({len(names):,} in all)" * (len(names) > MOST_NAMES)
        for role, names in roles.items()
    ]
    yield Section("The data", [*taken, *analysis.notes])
    yield Section("The columns", lists)


def _some(names: Iterable[object], most: int) -> str:
    return some(map(as_text, names), most)


def _components(analysis: Statistics) -> Iterator[Section]:
    summary, M = analysis.summary, analysis.n_components
    table = _written(summary.head(MOST_ROWS), ".2%")
    form = ".4f" if analysis.standardized else ".5g"
    table["variance"] = _written(summary, form)["variance"]
    held = summary["cumulative"].iloc[M - 1]
    text = f"The first {M} of {len(summary)} hold {held:.1%} of the variance."
    yield Section("The components", [text], table)
    why = "as asked"
    if analysis.requested is None:
        why = f'the answer of the rule "{analysis.default_rule}" or 2, if that is more'
    if analysis.spectrum.rank == M:
        why = "which is all that the data has"
    text = f'This report keeps M = {M}, {why}. The rule "variance" asks for 90%.'
    rules = analysis.rules.rename_axis("rule").to_frame()
    yield Section("The rules for M", [text], rules.map(str))


def _figures(analysis: Statistics) -> Iterator[Section]:
    many = len(analysis.columns) > MOST_ARROWS
    dots = f" At most {MOST_ARROWS} have arrows, and the rest dots." * many
    figures = {
        "scree": (
            "Scree plot",
            "Bars of the variance that each component explains, blue where it is kept, "
            "and a line of their running sum.",
        ),
        "scores": (
            "Scores",
            "One point for each row, on the first two components"
            + ("." if analysis.color is None else ", coloured by group."),
        ),
        "circle": (
            "Correlation circle",
            "Each variable's correlations with the first two components. Only those "
            f"near the circle are shown well in this plane.{dots}",
        ),
        "biplot": (
            "Biplot",
            "The scores, with the direction in which each variable grows. The arrows "
            f"share one arbitrary scale.{dots}",
        ),
    }
    advice = font_advice(analysis)
    for kind, (title, alt) in figures.items():
        with book_style():
            figure = Figure((6.4, 3 if kind == "scree" else 4), layout="constrained")
            draw(analysis, kind, figure.add_subplot())
            figure.savefig(file := BytesIO(), format="png", metadata={"Software": None})
        paragraphs = [alt, advice] if advice and kind == "scores" else [alt]
        yield Section(title, paragraphs, None, b64encode(file.getvalue()).decode(), alt)


def _variables(analysis: Statistics) -> Iterator[Section]:
    order: Any = slice(None)
    cut = ""
    if len(analysis.columns) > MOST_VARIABLES:
        order = analysis.cos2.sum(axis=1).to_numpy().argsort(kind="stable")[::-1]
        cut = f" These are the {MOST_VARIABLES} that the components hold best."
    if analysis.n_components > MOST_COMPONENTS:
        cut += f" Only {MOST_COMPONENTS} components are shown."
    text = "The correlation of each variable with each component." + cut
    yield Section("Correlations", [text], _written(analysis.correlations.iloc[order]))
    text = "Each variable's percentage of each component." + cut
    table = _written(analysis.contributions.iloc[order], ".1f")
    yield Section("Contributions", [text], table)
    text = "The share of each variable that each component holds." + cut
    yield Section("cos²", [text], _written(analysis.cos2.iloc[order]))
    for kind, text, table in (
        ("variables", "Correlations with the components.", analysis.supplementary),
        ("categories", "The mean scores of each category.", analysis.categories),
    ):
        if len(table):
            if len(table) > MOST_VARIABLES:
                text += f" These are the first {MOST_VARIABLES}."
            yield Section(f"Supplementary {kind}", [text], _written(table))


def _unusual(analysis: Statistics) -> Section:
    unusual, limits = analysis.unusual, analysis.limits
    beyond = unusual > limits
    names = {"T2": "Hotelling's T²", "residual": "squared residual"}
    meanings = {"T2": "far out along", "residual": "far away from"}
    counts = [
        f"Rows {meanings[key]} the kept components ({names[key]} above {limit:.4g}): "
        f"{beyond[key].sum():,}."
        for key, limit in limits.items()
        if limit < float("inf")
    ]
    advice = (
        "In Gaussian data about one row in 100 exceeds each limit, so these are rows "
        "to look at, not to delete."
    )
    if unusual.empty:
        return Section("Unusual rows", [*counts, advice])
    if len(unusual) > MOST_ROWS:
        advice += f" Here are the first {MOST_ROWS}."
    advice += " A star marks a value past its limit."
    table = _written(unusual.head(MOST_ROWS), ".2f" if analysis.standardized else ".4g")
    table += np.where(beyond.head(MOST_ROWS), " *", "")
    return Section("Unusual rows", [*counts, advice], table.rename(columns=names))
