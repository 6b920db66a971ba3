"""How an error is told to the reader."""

import linecache

import pytest

from bookpage.data import Unavailable
from bookpage.errors import MAX_CHARACTERS, MAX_FRAMES, describe, file_name

HERE, EARLIER = file_name("here"), file_name("earlier")


def told(source, earlier=""):
    namespace = {"Unavailable": Unavailable}
    with pytest.raises(Exception) as caught:
        for name, code in ((EARLIER, earlier), (HERE, source)):
            linecache.cache[name] = (len(code), None, code.splitlines(True), name)
            exec(compile(code, name, "exec"), namespace)
    return describe(caught.value, HERE, {HERE, EARLIER})


def test_the_deepest_of_the_readers_lines_is_marked_and_no_librarys_is_shown():
    source = "import numpy as np\ndef f():\n    np.linalg.inv([[0]])\nf()"
    assert told(source) == {
        "line": 3,
        "text": "Line 4:\n    f()\nLine 3, in f:\n    np.linalg.inv([[0]])\n"
        "numpy.linalg.LinAlgError: Singular matrix",
    }


def test_a_line_of_an_earlier_cell_is_named_but_not_marked():
    error = told("f(0)", earlier="\ndef f(x):\n    return 1 / x")
    assert error["line"] == 1
    assert "Line 3 of an earlier cell, in f:\n    return 1 / x" in error["text"]


def test_a_syntax_error_shows_its_line():
    assert told("a = 1\nif a\n    pass") == {
        "line": 2,
        "text": "Line 2:\n    if a\nSyntaxError: expected ':'",
    }


def test_endless_recursion_and_a_huge_message_stay_short():
    recursion = told("def f():\n    g()\ndef g():\n    f()\nf()")["text"]
    assert recursion.count("Line") == MAX_FRAMES and "RecursionError" in recursion
    assert len(told("raise ValueError('x' * 10**6)")["text"]) < MAX_CHARACTERS + 100


def test_a_note_is_shown_with_its_error():
    source = "error = ValueError('Bad.')\nerror.add_note('In case 2.')\nraise error"
    assert told(source)["text"].endswith("ValueError: Bad.\nIn case 2.")


def test_what_the_page_lacks_is_told_in_plain_words():
    assert "notebook has the other libraries" in told("import no_such_library")["text"]
    assert told("raise Unavailable('Not here.')")["text"].endswith(")\nNot here.")
