"""What reaches the page of what a cell prints."""

import pytest

from bookpage.screen import CUT, MAX_CHARACTERS, MAX_LINES, TAIL_CHARACTERS, Screen


def messages(pieces):
    sent = []
    with Screen(sent.append) as screen:
        for piece in pieces:
            assert screen.write(piece) == len(piece)
    return sent


def test_text_is_sent_as_it_is_printed():
    sent = []
    print("λ", 1, file=Screen(sent.append))
    assert "".join(sent) == "λ 1\n"


@pytest.mark.parametrize("text", ["x\n" * MAX_LINES, "x" * MAX_CHARACTERS])
def test_only_output_beyond_a_limit_is_cut(text):
    assert "".join(messages([text, ""])) == text
    assert "".join(messages([text, "y"])) == text + CUT + "y"


def test_a_flood_of_lines_keeps_its_start_and_its_end():
    sent = messages(f"{n}\n" for n in range(100_000))
    start, end = "".join(sent).split(CUT)
    assert start.split() == [str(n) for n in range(MAX_LINES)]
    assert end.split() == [str(n) for n in range(99_990, 100_000)]
    assert len(sent) == MAX_LINES + 2  # or the messages alone would freeze the page


def test_one_huge_line_is_cut():
    start, end = "".join(messages(["x" * 10**6 + "end"])).split(CUT)
    assert len(start) == MAX_CHARACTERS
    assert len(end) == TAIL_CHARACTERS and end.endswith("end")
