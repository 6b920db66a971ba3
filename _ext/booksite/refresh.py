"""Run the notebooks named on the command line and store their outputs in them."""

import sys
from pathlib import Path

import nbformat

from .kernels import code_cells, execute, for_each

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def refresh(path: Path) -> None:
    """Store only what is the same on every run, so that a diff shows real changes."""
    notebook = execute(path)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        cell.metadata = {"tags": tags} if tags else {}
        if {"hide-input", "solution"} & set(tags):
            cell.metadata["jupyter"] = {"source_hidden": True}
    for cell in code_cells(notebook):
        for output in cell.outputs:
            # Without its kernel a stored widget reads "model not found".
            output.get("data", {}).pop(WIDGET_VIEW, None)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    print(f"refreshed {path}")


if __name__ == "__main__":
    for_each(refresh, map(Path, sys.argv[1:]))
