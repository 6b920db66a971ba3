"""Every playground of the book, in states that a reader can reach."""

import json
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from bookpage.playgrounds import defined_by, programs
from booksite.kernels import code_cells, read
from booksite.limits import reasons
from pcabook.teaching.play import Handle, Pixels, Points, Turn
from pcabook.teaching.sliders import Slider

NOTEBOOKS = sorted((Path(__file__).parents[2] / "chapters").glob("*.ipynb"))
PROGRAMS = {
    f"{path.stem}-{number}": program
    for path in NOTEBOOKS
    for number, program in enumerate(
        programs([cell.source for cell in code_cells(read(path))]), 1
    )
}
every_playground = pytest.mark.parametrize("program", PROGRAMS.values(), ids=PROGRAMS)


def awkward_values(control, panels, rng):
    if isinstance(control, Slider):
        return [0, control.start, len(control.values) - 1]
    panel = panels[control.panel]
    match control:
        case Turn():
            return [Turn(angles).start for angles in [(0, 0), (90, 0), (40, 90)]]
        case Pixels():
            blank = np.zeros_like(control.start, dtype=float)
            dot = np.arange(blank.size).reshape(blank.shape) == 0
            return [blank, blank + 1, dot, ~dot, rng.random(blank.shape).round()]
        case Handle():
            x, y = control.x or panel.x, control.y or panel.y
            origin = np.clip(0, *sorted(x)), np.clip(0, *sorted(y))
            return [control.start, origin, *product(x, y)]
        case Points():
            low, high = np.transpose([panel.x, panel.y])
            diagonal = np.linspace(0, 1, 7)[:, None]
            shares = [
                np.zeros((0, 2)),
                [[0.3, 0.4]],
                [[0.3, 0.4], [0.6, 0.8]],
                [[0.3, 0.4]] * 5,
                [[0.3, 0.4]] * 4 + [[0.303, 0.4]],
                [[0, 0], [0, 1], [1, 0], [1, 1]],
                diagonal * (1, 1),
                diagonal * (1, 0) + (0, 0.5),
                diagonal * (0, 1) + (0.7, 0),
                rng.random((control.most, 2)),
            ]
            return [low + (high - low) * np.array(share) for share in shares]


def awkward_states(playground):
    """Each awkward value alone, then some together, and then the examples."""
    rng = np.random.default_rng(0)
    choices = {
        name: awkward_values(control, playground.panels, rng)
        for name, control in playground.controls.items()
    }
    for name, values in choices.items():
        yield from ({name: value} for value in values)
    for _ in range(25):
        yield {name: v[rng.integers(len(v))] for name, v in choices.items()}
    yield from playground.examples.values()


@every_playground
def test_an_awkward_state_gives_a_picture_or_a_plain_sentence(program):
    playground, memory = defined_by(program), []
    for changes in awkward_states(playground):
        frame = playground.frame(playground.start | changes, memory)
        memory = json.loads(json.dumps(frame, allow_nan=False))["memory"]
        assert re.fullmatch(r"\S.{15,240}[.?]", frame["text"]), changes
        assert not re.search(r"[-−]0(\.0+)?(?![.\d])", frame["text"]), frame["text"]


@every_playground
def test_each_control_changes_the_picture_and_the_sentence_has_numbers(program):
    playground, rng = defined_by(program), np.random.default_rng(0)
    first = playground.frame(playground.start)
    assert re.search(r"\d", first["text"]) and len(playground.alt.split()) >= 8
    assert not all(isinstance(c, Slider) for c in playground.controls.values())
    for name in playground.heeded:
        values = awkward_values(playground.controls[name], playground.panels, rng)
        frames = (playground.frame(playground.start | {name: v}) for v in values)
        assert any(frame["marks"] != first["marks"] for frame in frames), name


@every_playground
def test_a_playground_needs_only_what_the_page_has(program):
    assert reasons([program]) == [""]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_playground_is_folded_and_followed_by_things_to_try(path):
    cells = read(path).cells
    for cell, following in zip(cells, cells[1:], strict=False):
        if cell.cell_type == "code" and "playground(" in cell.source:
            assert cell.metadata.tags == ["hide-input"]
            assert "**Try it.**" in following.source


def test_there_are_twelve_and_each_core_chapter_has_one():
    assert len(PROGRAMS) >= 12
    chapters = {int(name[:2]) for name in PROGRAMS if name[0].isdigit()}
    assert chapters >= {2, 3, 5, 6, 9, 10, 11, 12}
