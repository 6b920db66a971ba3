"""Which cells can run in the page, where NumPy is the only library."""

import ast
import sys
from collections.abc import Iterator, Sequence

from bookpage.data import WITHHELD
from bookpage.names import names_in, needed_by

PRESENT = {"numpy", "pcabook", *sys.stdlib_module_names}
TITLES = {"scipy": "SciPy", "sklearn": "scikit-learn", "dask": "Dask"}
TABLES = {"analyze", "read_table", "upload_panel"}


def reasons(sources: Sequence[str]) -> list[str]:
    """Why each cell cannot run in the page, or "" if it can."""
    names = [names_in(source) for source in sources]
    own = [list(_lacks(source)) for source in sources]
    found = []
    for index in range(len(sources)):
        lacks = [lack for i in (index, *needed_by(names, index)) for lack in own[i]]
        found.append(lacks[0] if lacks else "")
    return found


def _lacks(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(ast.Name("datasets"), name) if name in WITHHELD:
                yield WITHHELD[name]
        for library in _libraries(node):
            if library not in PRESENT:
                yield f"{TITLES.get(library, library)}, which this page's Python lacks"


def _libraries(node: ast.AST) -> list[str]:
    match node:
        case ast.Call(ast.Name("explore")):
            return ["matplotlib"]
        case ast.ImportFrom("pcabook", names):
            return ["pandas" for alias in names if alias.name in TABLES]
        case ast.ImportFrom(str(module)):
            return [module.partition(".")[0]]
        case ast.Import(names):
            return [alias.name.partition(".")[0] for alias in names]
    return []
