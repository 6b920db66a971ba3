"""The four figures of a report."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from matplotlib.ticker import MaxNLocator

from ...engine.inputs import Array
from ...teaching import style
from ..columns import MOST_GROUPS
from ..reading.cells import as_text
from ..statistics import Statistics

MOST_ARROWS = 15
MOST_BARS = 20
# Matplotlib's own font, then Korean ones as Linux, Windows and macOS have them.
_FONTS = (
    "DejaVu Sans",
    "NanumGothic",
    "Noto Sans CJK KR",
    "Noto Sans CJK JP",
    "Malgun Gothic",
    "Apple SD Gothic Neo",
    "AppleGothic",
)
_MARKERS = "o^sDvP<X>*"


def draw(analysis: Statistics, kind: str, ax: Axes) -> None:
    """Draw one figure, with the reader's names as plain text."""
    kinds = {"scree": _scree, "scores": _scores, "circle": _circle, "biplot": _biplot}
    if kind not in kinds:
        raise ValueError(f"There is no plot {kind!r}. Use one of {', '.join(kinds)}.")
    plain: Any = {"font.family": _installed_fonts(), "text.parse_math": False}
    with style.book_style(), matplotlib.rc_context(plain):
        kinds[kind](analysis, ax)


def font_advice(analysis: Statistics) -> str | None:
    """What to install, if the figures have characters that no font here can draw."""
    names = [*analysis.columns, *analysis.supplementary.index, analysis.color]
    lacking = _undrawable("".join(map(as_text, [*names, *_groups(analysis)])))
    if not lacking:
        return None
    return (
        f"No installed font has {' '.join(sorted(lacking)[:5])}, so the figures show "
        "□. For Korean install NanumGothic (on Debian and Ubuntu, the package "
        "fonts-nanum), and for Chinese or Japanese install Noto Sans CJK "
        "(fonts-noto-cjk). Then delete fontlist-*.json from the folder that "
        "matplotlib.get_cachedir() names, and restart Python."
    )


def _installed_fonts() -> list[str]:
    installed = set(font_manager.get_font_names())
    return [name for name in _FONTS if name in installed]


@cache
def _characters(font: str) -> set[str]:
    face = font_manager.get_font(font_manager.findfont(font))
    return set(map(chr, face.get_charmap()))


def _undrawable(text: str) -> set[str]:
    return set("".join(text.split())).difference(*map(_characters, _installed_fonts()))


def _short(name: object) -> str:
    text = " ".join(as_text(name).split())
    text = text.translate(dict.fromkeys(map(ord, _undrawable(text)), "□"))
    return text if len(text) <= 22 else f"{text[:12]}…{text[-9:]}"


def _scree(analysis: Statistics, ax: Axes) -> None:
    shares = 100 * analysis.summary.iloc[:MOST_BARS]
    places = np.arange(1, len(shares) + 1)
    colors = np.where(places <= analysis.n_components, style.MODEL, style.DATA)
    ax.bar(places, shares["ratio"], color=list(colors))
    ax.plot(places, shares["cumulative"], "o-", color=style.INK, label="cumulative")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel="component", ylabel="variance explained (%)", ylim=(0, 105))
    ax.set_xlim(0.4, len(places) + 0.6)
    ax.legend(loc="center right")


def _plane(analysis: Statistics, ax: Axes) -> None:
    first, second = analysis.leading(2).explained_ratio
    ax.set(xlabel=f"PC1 ({first:.1%})", ylabel=f"PC2 ({second:.1%})")
    ax.set_aspect("equal", adjustable="datalim")
    for line in ax.axhline, ax.axvline:
        line(0, color=style.DATA, linewidth=0.6, zorder=0)


def _groups(analysis: Statistics) -> dict[str, Any]:
    """The rows of each colour. The rarest values share one if there are too many."""
    if analysis.color is None:
        return {}
    names = analysis.table[analysis.color].map(as_text).replace("", "(missing)")
    if names.nunique() > MOST_GROUPS:
        common = names.value_counts().index[: MOST_GROUPS - 1]
        names = names.where(names.isin(common), "(other)")
    return {name: (names == name).to_numpy() for name in sorted(names.unique())}


def _points(analysis: Statistics, ax: Axes, groups: dict[str, Any]) -> Array:
    Z = analysis.leading(2).transform(analysis.filled)
    size = float(np.clip(400 / np.sqrt(len(Z)), 2, 30))
    if not groups:
        ax.scatter(Z[:, 0], Z[:, 1], s=size, color=style.DATA, alpha=0.6)
    else:
        dots = [
            ax.scatter(Z[rows, 0], Z[rows, 1], s=size, marker=marker, alpha=0.8)
            for rows, marker in zip(groups.values(), _MARKERS, strict=False)
        ]
        ax.legend(
            dots,
            list(map(_short, groups)),
            title=_short(analysis.color),
            loc="upper left",
            bbox_to_anchor=(1, 1),
            markerscale=np.sqrt(40 / size),
        )
    _plane(analysis, ax)
    return Z


def _scores(analysis: Statistics, ax: Axes) -> None:
    _points(analysis, ax, _groups(analysis))


def _circle(analysis: Statistics, ax: Axes) -> None:
    plane = analysis.with_components(2)
    ax.add_patch(Circle((0, 0), 1, fill=False, color=style.DATA))
    _arrows(ax, _pairs(plane.correlations), _pairs(plane.supplementary), reach=1)
    _plane(analysis, ax)


def _biplot(analysis: Statistics, ax: Axes) -> None:
    reach = 0.8 * np.abs(_points(analysis, ax, {})).max()
    U = pd.DataFrame(analysis.leading(2).directions, analysis.columns)
    _arrows(ax, U * reach / np.hypot(U[0], U[1]).max(), U[:0], reach)


def _pairs(table: pd.DataFrame) -> pd.DataFrame:
    """The first two columns. Data on a line has no second component."""
    plane = table.dropna().reindex(columns=["PC1", "PC2"], fill_value=0)
    return plane.set_axis([0, 1], axis=1)


def _arrows(ax: Axes, used: pd.DataFrame, extra: pd.DataFrame, reach: float) -> None:
    """An arrow and a name for each row or, if there are many, for a few among dots."""
    arrows = []
    if len(used) > MOST_ARROWS:
        ax.scatter(used[0], used[1], s=8, color=style.MODEL, alpha=0.5)
    for tips, color in (used, style.MODEL), (extra, style.ERROR):
        for name, (x, y) in _spokes(tips).iterrows():
            style.arrow(ax, (0, 0), (x, y), color)
            arrows.append((y, x, _short(name), color))
    # Names stand in a column on either side, so that none covers another.
    for side, align in (1, "left"), (-1, "right"):
        here = sorted(arrow for arrow in arrows if (arrow[1] >= 0) == (side > 0))
        heights = _apart([y for y, *_ in here], 0.15 * reach)
        for (y, x, name, color), height in zip(here, heights, strict=True):
            edge = 1.08 * side * reach
            ax.plot([x, edge], [y, height], ":", color=color, linewidth=0.8)
            text = ax.text(edge, height, name, color=color, ha=align, va="center")
            text.set(size=10, bbox={"color": "white", "alpha": 0.8, "pad": 0})
            ax.update_datalim([(edge + side * reach * 0.065 * len(name), height)])


def _spokes(tips: pd.DataFrame) -> pd.DataFrame:
    """All the rows if they are few, or else the longest in each sector of the plane."""
    if len(tips) <= MOST_ARROWS:
        return tips
    points = tips[0].to_numpy() + 1j * tips[1].to_numpy()
    sectors = np.floor(np.angle(points) / (2 * np.pi) * MOST_ARROWS) % MOST_ARROWS
    return tips.iloc[pd.Series(abs(points)).groupby(sectors).idxmax().to_numpy()]


def _apart(ascending: Iterable[float], gap: float) -> Array:
    """Heights at least `gap` apart, as near as they can be to those given."""
    wanted = np.fromiter(ascending, float)
    ladder = gap * np.arange(len(wanted))
    up = np.maximum.accumulate(wanted - ladder)
    down = np.minimum.accumulate((wanted - ladder)[::-1])[::-1]
    return (up + down) / 2 + ladder
