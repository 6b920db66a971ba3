"""Where a cell prints. Of a flood, only the start and the end reach the page."""

from collections.abc import Callable
from io import StringIO

MAX_CHARACTERS = 20_000
MAX_LINES = 200
TAIL_CHARACTERS = 1_000
TAIL_LINES = 10
CUT = "\n[Too much output. The rest is cut, but for its last lines.]\n"


class Screen(StringIO):
    def __init__(self, send: Callable[[str], None]) -> None:
        super().__init__()
        self.send = send
        self.characters, self.lines = MAX_CHARACTERS, MAX_LINES  # still free
        self.tail = ""

    def write(self, text: str) -> int:
        head = ""
        if not self.tail:
            head = "".join(text[: self.characters].splitlines(True)[: self.lines])
            self.characters -= len(head)
            self.lines -= head.count("\n")
            if text:
                self.send(head if head == text else head + CUT)
        self.tail = (self.tail + text[len(head) :])[-TAIL_CHARACTERS:]
        return len(text)

    def close(self) -> None:
        """An exercise's verdict comes last, so the end is worth showing."""
        if self.tail:
            self.send("".join(self.tail.splitlines(True)[-TAIL_LINES:]))
            self.tail = ""
