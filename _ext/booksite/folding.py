"""What the cell tags `hide-input` and `solution` mean on the web and on paper."""

from nbformat import NotebookNode
from nbformat.v4 import new_output

from pcabook.teaching.exercises import UNWRITTEN

from .kernels import code_cells, is_figure, printed_text


def unfold_spoilers(notebook: NotebookNode) -> None:
    """The site folds a solution as a whole, and paper folds nothing."""
    for cell in code_cells(notebook):
        if "solution" in cell.metadata.get("tags", []):
            text = "".join(map(printed_text, cell.outputs))
            cell.outputs = [new_output("stream", name="stdout", text=text)]


def fold_for_web(notebook: NotebookNode) -> None:
    unfold_spoilers(notebook)
    for cell in code_cells(notebook):
        what = "the set-up code"
        if "solution" in cell.metadata.get("tags", []):
            cell.metadata.tags.append("hide-cell")
            what = "the solution in code"
        elif is_figure(cell.source):
            what = "the drawing code"
        elif "checker(" in cell.source:
            cell.metadata.tags = ["remove-cell"]  # It holds a working answer.
        cell.metadata["mystnb"] = {
            "code_prompt_show": f"Show {what}",
            "code_prompt_hide": f"Hide {what}",
        }


def fold_for_print(notebook: NotebookNode) -> None:
    unfold_spoilers(notebook)
    for cell in code_cells(notebook):
        if "hide-input" in cell.metadata.get("tags", []):
            cell.metadata.tags = ["remove-input"]
        outputs = []
        for output in cell.outputs:
            if output.get("text", "").strip() != UNWRITTEN:
                outputs.append(output)
            picture = output.get("metadata", {}).get("image/png", {})
            if caption := _online(picture):
                outputs.append(new_output("display_data", {"text/markdown": caption}))
        cell.outputs = outputs


def _online(picture: NotebookNode) -> str:
    """What a reader of the paper figure misses."""
    here = f" Here {picture['sliders']}." if picture.get("sliders") else ""
    if picture.get("playground"):
        return f"*Online, you can handle this figure directly.{here}*"
    return here and f"*Online, this figure has sliders.{here}*"
