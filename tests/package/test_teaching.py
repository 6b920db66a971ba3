import re
from io import BytesIO

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from pcabook import checker, explore, show, slider, style
from pcabook.teaching.exercises import CORRECT, UNWRITTEN
from pcabook.teaching.frames import Frames
from pcabook.teaching.live import LiveFigure
from pcabook.teaching.static import write_frames


def colour(file):
    return Image.open(file).convert("RGB").getpixel((0, 0))[:2]


def painted(reds=(1, 2, 3)):
    def draw(fig, red, green):
        if red == 9:
            raise ValueError("<too red>")
        fig.set(size_inches=(0.2, 0.2), facecolor=(red / 255, green / 255, 0))

    return Frames(draw, {"red": slider(reds, "r"), "green": slider([10, 20], "<g>")})


def test_static_frames_are_numbered_in_row_major_order(tmp_path):
    html = write_frames(painted(), 'a "colour"', tmp_path)
    (folder,) = tmp_path.iterdir()
    colours = [colour(folder / f"{number}.webp") for number in range(6)]
    assert colours == [(red, green) for red in (1, 2, 3) for green in (10, 20)]
    assert f"{folder.name}/2.webp" in html
    assert "<g>" not in html and 'alt="a &quot;colour&quot;"' in html


def test_live_sliders_repaint_their_own_figure_only():
    one, other = (LiveFigure(painted(), b"poster", "A colour.") for _ in range(2))
    one.sliders[0].index = 2
    one.sliders[1].index = 1
    assert colour(BytesIO(one.image.value)) == (3, 20)
    assert other.image.value == b"poster" and other.sliders[0].index == 1


def test_a_live_error_replaces_the_picture_until_the_slider_moves_on():
    live = LiveFigure(painted([1, 2, 3, 9]), b"", "A colour.")
    live.sliders[0].index = 2
    assert not live.error.value
    live.sliders[0].index = 3
    assert "&lt;too red&gt;" in live.error.value
    assert live.image.layout.visibility == "hidden"
    live.sliders[0].index = 0
    assert not live.error.value and live.image.layout.visibility is None


def test_a_later_cell_that_reuses_a_name_leaves_a_figure_alone():
    notebook = {"X": "first"}
    exec("def title(): return X\ndef draw(fig): fig.suptitle(title())", notebook)
    frames = Frames(notebook["draw"], {})
    notebook["X"] = "second"
    assert frames.figure(()).get_suptitle() == "first"


def test_drawing_leaves_the_readers_settings_alone():
    with matplotlib.rc_context({"font.size": 3}):
        painted().picture((0, 0))
        assert matplotlib.rcParams["font.size"] == 3


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        (np.linspace(-0.1, 0.1, 3), ("−0.1", "0", "0.1")),
        ([1.0001, 1.0002], ("1.0001", "1.0002")),
        ([1, 12345], ("1", "12,345")),
        ([1e-8, 1e3], ("1e−08", "1,000")),
        (["pca", "zca"], ("pca", "zca")),
    ],
)
def test_slider_values_are_written_briefly_but_apart(values, texts):
    assert slider(values).texts == texts


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"alt": " ", "M": [1, 2]}, "alt"),
        ({"alt": "A.", "M": [1]}, "two values"),
        ({"alt": "A.", "M": [1, 1]}, "differ"),
        ({"alt": "A.", "M": 3}, "list of values"),
    ],
)
def test_explore_names_what_is_wrong(options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        explore(lambda fig, M: None, **options)


def test_too_many_frames_are_refused_before_any_is_drawn(tmp_path):
    with pytest.raises(ValueError, match="402 positions"):
        write_frames(painted(range(201)), "A colour.", tmp_path)


def test_show_rounds_and_never_prints_minus_zero(capsys):
    show("v", [-1e-17, 1.256], 2)
    show("A", [[1, -10], [3, 4]])
    assert capsys.readouterr().out == "v: 0.00, 1.26\nA:\n    1  -10\n    3    4\n"


@pytest.mark.parametrize(
    ("attempt", "verdict"),
    [
        (lambda x: (2 * x, 1), CORRECT),
        (lambda x: (-2 * x, 1), CORRECT),
        (lambda x: (np.multiply(x, 2, out=x), 1), CORRECT),
        (lambda x: None, UNWRITTEN),
        (lambda x: 2 * x, "2 results"),
        (lambda x: (2 * x, -1), "result 2 of 2 is -1 and should be 1"),
        (lambda x: (2 * x[:1], 1), r"shape \(1,\)"),
        (lambda x: (2 * x * [1, -1], 1), r"entry \[0\] of result 1 of 2"),
        (lambda x: (x * np.nan, 1), "is nan"),
    ],
)
def test_checker_marks_attempts(capsys, attempt, verdict):
    check = checker(lambda x: (2 * x, 1), [(np.array([1.0, 2.0]),)], up_to_sign=True)
    for _ in range(2):
        check(attempt)
        assert re.search(verdict, capsys.readouterr().out)


@pytest.mark.parametrize(
    ("wanted", "attempt", "verdict"),
    [
        (0.5, lambda X: "a half", "is the text 'a half' and should be a number"),
        (0.5, lambda X: "0.5", "is the text '0.5' and should be a number"),
        (0.5, lambda X: print(0.5), "0.5\nYour function prints, but returns nothing"),
        (0.5, lambda X: print("x") or 0.5, f"x\n{CORRECT}"),
        (0.5, lambda X: (0.5,), "is a tuple of 1 and should be a number"),
        (0.5, lambda X: (X, 0.5), "is a tuple of 2 and should be a number"),
        (0.5, lambda X: {"a": 0.5}, "is of type dict and should be a number"),
        (0.5, lambda X: X.mean, "is of type builtin_function_or_method"),
        (0.5, lambda X: 0.5 + 1j, "is of type complex"),
        (0.5, lambda X: 0.5 + 0j, CORRECT),
        (0.5, lambda X: 1, "0.5.\nThere, X is an array of shape (3, 2)."),
        (0.5, 0.5, "Pass the function itself"),
        ((1, 2), lambda X: ((1, 2),), "2 results, as a tuple, and not a tuple of 1"),
        ((1, 2), lambda X: (1, None), "result 2 of 2 is nothing and should be a"),
        ((1, 2), lambda X: "12", "and not the text '12'"),
        (np.ones(2), lambda X: (1, 1), CORRECT),
        (np.ones(2), lambda X: X[0] * 1j, "an array of complex numbers, shape (2,)"),
        (np.array([True]), lambda X: [False], "entry [0] of the result is 0"),
        (np.array(["a", "b"]), lambda X: ["a", "c"], "[1] of the result is c and"),
        (np.array(["a"], object), lambda X: ["a"], CORRECT),
    ],
)
def test_checker_says_what_kind_of_answer_it_got(capsys, wanted, attempt, verdict):
    checker(lambda X: wanted, [(np.ones((3, 2)),)])(attempt)
    assert verdict in capsys.readouterr().out


@pytest.mark.parametrize(("each_entry", "verdict"), [(False, CORRECT), (True, "[1]")])
def test_checker_can_hold_a_small_entry_to_its_own_size(capsys, each_entry, verdict):
    checker(lambda: [1, 1e-9], [()], each_entry=each_entry)(lambda: [1, 2e-9])
    assert verdict in capsys.readouterr().out


def test_an_error_in_the_readers_function_names_its_case():
    check = checker(lambda X, M: M, [(np.eye(2), 1), (np.eye(3), 0)])
    with pytest.raises(ZeroDivisionError, match=r"case 2.*\(3, 3\); M is 0"):
        check(lambda X, M: 1 / M)


def test_an_ellipse_passes_through_points_at_its_mahalanobis_radius():
    ax, covariance = Figure().subplots(), np.array([[4, 1.5], [1.5, 1]])
    style.ellipse(ax, (1, 2), covariance, radius=2)
    x = ax.patches[0].get_patch_transform().transform([(0.6, 0.8)])[0] - (1, 2)
    assert x @ np.linalg.solve(covariance, x) == pytest.approx(4)


def test_a_mosaic_fills_line_by_line():
    ax = Figure().subplots()
    style.mosaic(ax, [[1], [2], [3]], (1, 1), columns=2)
    assert ax.images[0].get_array()[::2, ::2].tolist() == [[1, 2], [3, None]]
