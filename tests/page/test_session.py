"""What a press of Run does, in whatever order the presses come."""

import pytest

from bookpage.session import Cell, Session


class Chapter:
    """Cells named "0", "1", and so on. The reader cannot see those in `hidden`."""

    def __init__(self, *sources, hidden=()):
        self.originals, self.sources, self.hidden = sources, list(sources), hidden
        self.session = Session()

    def run(self, index):
        """What the cell prints. `ran` lists the cells that were run for it."""
        cells = [
            Cell(str(i), code, self.originals[i], i not in self.hidden)
            for i, code in enumerate(self.sources)
        ]
        news = []
        self.session.run(cells, str(index), news.append)
        self.ran = [int(item["cell"]) for item in news if item.get("done")]
        self.error = news[-1]["error"]
        return "".join(n.get("text", "") for n in news if n["cell"] == str(index))


def test_only_the_cells_that_are_needed_run_and_only_once():
    chapter = Chapter("a = 1", "unused = 2", "b = a + 1", "print(b)")
    assert chapter.run(3) == "2\n" and chapter.ran == [0, 2, 3]
    assert chapter.run(3) == "2\n" and chapter.ran == [3]


def test_an_edit_reaches_the_cells_that_depend_on_it():
    chapter = Chapter("a = 1", "c = 5", "b = a + 1", "print(b + c)")
    chapter.run(3)
    chapter.sources[0] = "a = 10"
    assert chapter.run(3) == "16\n" and chapter.ran == [0, 2, 3]


def test_a_cell_sees_nothing_from_a_later_cell_or_its_own_last_run():
    chapter = Chapter("S = 1", "print(S); mine = 1", "S = 2")
    chapter.run(2)
    assert chapter.run(1) == "1\n"
    chapter.sources[1] = "print(mine)"
    chapter.run(1)
    assert "NameError" in chapter.error["text"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("import numpy as np\nX = np.zeros(1, int)", "X += 1\nprint(X[0])"),
        ("seen = []", "seen.append(0)\nprint(len(seen))"),
        ("seen = []\ndef add(): seen.append(0); return len(seen)", "print(add())"),
        ("seen = alias = []", "seen.append(0)\nprint(len(alias))"),
    ],
    ids=["array", "list", "through a function", "through another name"],
)
def test_changing_an_earlier_cells_value_gives_the_same_each_time(first, second):
    chapter = Chapter(first, second)
    assert [chapter.run(1), chapter.run(1)] == ["1\n", "1\n"]


def test_a_value_that_cannot_be_copied_is_passed_on_as_it_is():
    source = "class Odd:\n    def __deepcopy__(self, memo): 1 / 0\nodd = Odd()"
    assert Chapter(source, "print(type(odd).__name__)").run(1) == "Odd\n"


@pytest.mark.parametrize("broken", ["a = 1 / 0", "a = (", "a = 1\0"])
def test_a_broken_cell_stops_those_that_need_it_until_it_is_mended(broken):
    chapter = Chapter("a = 1", "print(a)")
    chapter.run(1)
    chapter.sources[0] = broken
    assert chapter.run(1) == "" and chapter.ran == [0] and chapter.error
    chapter.sources[0] = "a = 2"
    assert chapter.run(1) == "2\n"


@pytest.mark.parametrize(
    ("source", "shown"),
    [("1\n'a' * 2", "'aa'\n"), ("2;", ""), ("None", ""), ("", ""), ("# 2", "")],
)
def test_a_closing_expression_is_shown_as_in_jupyter(source, shown):
    assert Chapter(source).run(0) == shown


def test_what_was_printed_before_an_error_is_kept():
    chapter = Chapter("print('so far')\nraise SystemExit(3)")
    assert chapter.run(0) == "so far\n"
    assert chapter.error["line"] == 2 and "SystemExit: 3" in chapter.error["text"]


@pytest.mark.filterwarnings("default")
def test_a_warning_names_its_line_on_every_run():
    chapter = Chapter("import numpy as np", "x = 1\ny = np.log(0)")
    for _ in range(2):
        assert chapter.run(1).startswith("Line 2: RuntimeWarning: divide by zero")


def test_an_error_never_quotes_a_hidden_cell():
    chapter = Chapter("def check(f): return f() + 42", "check(str)", hidden=[0])
    chapter.run(1)
    assert "check(str)" in chapter.error["text"] and "42" not in chapter.error["text"]
