"""A playground's frames. They come from the book's code, never the reader's edits."""

import ast
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import cache
from io import StringIO
from typing import Any

from pcabook.teaching.play.definition import Frame, Playground, blank

from .names import names_in, needed_by


def programs(sources: Sequence[str]) -> list[str]:
    """Each playground's cell, after the cells that it needs."""
    names = [names_in(source) for source in sources]
    return [
        "\n".join(sources[i] for i in (*needed_by(names, index), index))
        for index, source in enumerate(sources)
        if "playground(" in source
    ]


@cache
def defined_by(program: str) -> Playground:
    """The playground that the program's last statement would show."""
    tree, namespace = ast.parse(program), {"__name__": "__main__"}
    call = tree.body.pop()
    if not isinstance(call, ast.Expr):
        raise ValueError("A playground's cell must end with the call of `playground`.")
    with redirect_stdout(StringIO()):
        exec(compile(tree, "playground", "exec"), namespace)
    last = compile(ast.Expression(call.value), "playground", "eval")
    return eval(last, namespace | {"playground": Playground})


def answer(request: dict[str, Any]) -> Frame:
    try:
        return defined_by(request["program"]).answer(request)
    except Exception as error:  # such as data that did not download
        return blank(str(error))
