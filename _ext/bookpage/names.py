"""The names that a cell takes from other cells, and those that it gives them."""

import ast
import dis
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType


@dataclass(frozen=True)
class Names:
    reads: frozenset[str]  # used before the cell itself gives them a value
    binds: frozenset[str]


@lru_cache(maxsize=256)
def names_in(source: str) -> Names:
    with warnings.catch_warnings(action="ignore"):  # they show when the cell runs
        tree = ast.parse(source)
        code = compile(tree, "cell", "exec")
    reads, binds = set(), set()
    for step in dis.get_instructions(code):
        if step.opname in ("STORE_NAME", "STORE_GLOBAL"):
            binds.add(step.argval)
        else:
            reads |= set(_loaded_by(step)) - binds
    return Names(frozenset(reads), frozenset(binds | reads & set(_altered(tree))))


def _loaded_by(step: dis.Instruction) -> Iterator[str]:
    if step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
        yield step.argval
    elif isinstance(step.argval, CodeType):
        for inner in dis.get_instructions(step.argval):
            yield from _loaded_by(inner)


def _altered(tree: ast.AST) -> Iterator[str]:
    """Each X in an assignment such as X[0] = 1."""
    for node in ast.walk(tree):
        if isinstance(getattr(node, "ctx", None), ast.Store):
            root = node
            while isinstance(root, ast.Subscript | ast.Attribute):
                root = root.value
            if root is not node and isinstance(root, ast.Name):
                yield root.id


def providers(cells: Sequence[Names], index: int) -> dict[str, int]:
    """For each name that a cell reads, the last cell before it to bind that name."""
    return {
        name: earlier
        for earlier in range(index)
        for name in cells[index].reads & cells[earlier].binds
    }


def needed_by(cells: Sequence[Names], index: int) -> list[int]:
    """The cells that must run before this one, in order."""
    needed = {index}
    for cell in range(index, -1, -1):
        if cell in needed:
            needed.update(providers(cells, cell).values())
    return sorted(needed - {index})
