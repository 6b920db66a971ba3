"""What playgrounds are made of."""

import json

import numpy as np
import pytest
from contourpy import contour_generator
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_rgb
from matplotlib.path import Path

from pcabook import pca, play, slider, style
from pcabook.teaching.play.contours import outlines
from pcabook.teaching.play.definition import Playground
from pcabook.teaching.play.still import still_picture

PANEL = play.Panel("Plane", (-4, 4), (-2, 2), ("x", "y"))


def made(draw, *panels, **controls):
    return Playground(draw, *(panels or [PANEL]), alt="A picture.", **controls)


def in_units(pixels, panel=PANEL):
    left, top, wide, high = panel.box
    shares = (np.array(pixels) - (left, top + high)) / (wide, -high)
    return shares * (np.ptp(panel.x), np.ptp(panel.y)) + (panel.x[0], panel.y[0])


def drawn(method, *arguments, **options):
    canvas = play.Canvas(PANEL)
    getattr(canvas, method)(*arguments, **options)
    return canvas.marks


def test_axes_have_one_scale_and_round_ticks():
    origin, right, up = PANEL.pixels([(0, 0), (1, 0), (0, 1)])
    assert right - origin == pytest.approx([PANEL.box[2] / 8, 0])
    assert up - origin == pytest.approx([0, -PANEL.box[2] / 8])
    texts = [mark["text"] for mark in PANEL.layout()["frame"] if "text" in mark]
    assert " ".join(texts) == "Plane x −4 −2 0 2 4 y −2 −1 0 1 2"


def test_an_ellipse_is_at_one_mahalanobis_distance():
    C = np.array([[2, 0.6], [0.6, 0.5]])
    (mark,) = drawn("ellipse", np.array([1, 0]), C, radius=1.5)
    x = in_units(mark["paths"][0]) - (1, 0)
    assert np.sum(x @ np.linalg.inv(C) * x, axis=1) == pytest.approx(2.25, abs=0.02)


def test_a_line_crosses_the_panel_however_short_its_direction():
    (mark,) = drawn("line", np.array([3, 1]), [2e-6, 1e-6])
    (x0, y0), (x1, y1) = in_units(mark["paths"][0])
    assert x0 < -4 and x1 > 4 and (y1 - y0) / (x1 - x0) == pytest.approx(0.5, abs=1e-3)
    assert drawn("line", np.zeros(2), [0, 0]) == []


def test_a_picture_has_its_first_row_on_top():
    (mark,) = drawn("picture", [[0, 0, 0, 0.5], [0, 0, 0, 0]])
    assert mark["fill"] == 0.5
    assert in_units(mark["paths"][0]).mean(axis=0) == pytest.approx([3, 1], abs=0.01)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(2, 9), st.floats(-1, 1))
def test_outlines_enclose_what_is_above_the_level(seed, n, level):
    values = np.random.default_rng(seed).standard_normal((n, n + 1))
    curves = outlines(values, level)
    nodes = np.argwhere(np.ones_like(values))[:, ::-1]
    rounds = sum((Path(c).contains_points(nodes) for c in curves), np.zeros(len(nodes)))
    assert (rounds % 2 == (values > level).ravel()).all()
    assert all((curve[0] == curve[-1]).all() for curve in curves)
    for line in contour_generator(z=values).lines(level):
        gaps = np.linalg.norm(line[:, None] - np.vstack(curves), axis=2)
        assert gaps.min(axis=1).max() < 1e-9


def test_contours_lie_where_the_function_has_the_level():
    grid = play.Canvas(PANEL).grid(60)
    (mark,) = drawn("contours", -np.linalg.norm(grid - (1, 0.5), axis=1), [-1])
    (circle,) = mark["paths"]
    radii = np.linalg.norm(in_units(circle) - (1, 0.5), axis=1)
    assert radii == pytest.approx(1, abs=0.01)


def test_a_direction_never_flips_in_a_whole_turn():
    raw, steady = [], []

    def draw(plane, end):
        U = pca([end, -end], 1).directions
        raw.append(U[:, 0])
        steady.append(U[:, 0] * plane.steady_signs(U))
        return "Drawn."

    playground, memory = made(draw, end=play.Handle((1, 0), "the end")), []
    for angle in np.linspace(0, 2 * np.pi, 50):
        frame = playground.frame({"end": [np.cos(angle), np.sin(angle)]}, memory)
        memory = json.loads(json.dumps(frame["memory"]))
    assert np.abs(np.diff(raw, axis=0)).max() > 1
    assert np.abs(np.diff(steady, axis=0)).max() < 0.2


def test_too_few_points_give_a_sentence():
    playground = made(lambda plane, X: "Drawn.", X=play.Points(np.eye(2)))
    assert playground.frame({"X": [[0, 1], [1, 0]]})["text"] == "Drawn."
    for X in ([], [[1, 1]], [[1, 1], [1, 1]]):
        assert "2 or more points in different" in playground.frame({"X": X})["text"]


@pytest.mark.parametrize(
    "draw",
    [
        lambda plane, x: plane.dots(1 / x) or "Drawn.",
        lambda plane, x: f"It is {1 / x[0]}.",
        lambda plane, x: f"It is {1 / float(x[0])}.",
    ],
)
def test_a_state_that_cannot_be_drawn_gives_no_marks_and_no_traceback(draw):
    playground = made(draw, x=play.Handle((1, 1), "x"))
    frame = playground.answer({"values": {"x": [0, 0]}, "memory": []})
    assert frame["marks"] == [] and frame["text"].startswith("This cannot be drawn: ")


def test_sliders_and_examples_go_by_value_and_the_browser_by_index():
    playground = made(
        lambda plane, sigma, kind: f"{sigma} {kind}",
        sigma=slider([0.1, 0.2, 0.4], start=0.1),
        kind=["a", "b"],
        examples={"Wide": {"sigma": 0.39, "kind": "b"}},
    )
    assert playground.layout()["first"]["text"] == "0.1 a"
    assert playground.frame(playground.examples["Wide"])["text"] == "0.4 b"


def test_only_a_function_that_names_the_view_is_told_of_it():
    space, turn = play.Space("Space", radius=1), play.Turn((0, 0))
    assert made(lambda space: "", space, view=turn).heeded == set()
    heeding = made(lambda space, view: str(view @ [1, 2, 3]), space, view=turn)
    assert heeding.layout()["first"]["text"] == "[2. 3.]"
    with pytest.raises(ValueError, match="needs a Turn"):
        made(lambda space: "", space)


def test_the_still_picture_has_the_marks_where_the_browser_puts_them():
    def draw(plane, space, x):
        plane.dots([2, 1], style.THIRD, 12)
        space.dots([0.3, 0.5, -0.5], style.SECOND, 12)
        return "A sentence."

    space = play.Space("Space", radius=1)
    playground = made(
        draw,
        PANEL,
        space,
        x=play.Handle((-3, -1), "x"),
        view=play.Turn((0, 0), panel=1),
    )
    picture = np.array(still_picture(playground, playground.layout())) / 255

    def centre(color):
        found = np.argwhere(np.abs(picture - to_rgb(color)).max(axis=2) < 0.01)
        return (found.mean(axis=0)[::-1] + 0.5) * 680 / picture.shape[1] - (10, 4)

    assert in_units(centre(style.THIRD)) == pytest.approx([2, 1], abs=0.05)
    assert in_units(centre(style.ERROR)) == pytest.approx([-3, -1], abs=0.05)
    shares = in_units(centre(style.SECOND) - (330, 0), space)
    assert shares == pytest.approx([0.75, 0.25], abs=0.01)
