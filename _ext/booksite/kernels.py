"""Running notebooks in fresh kernels, one a core."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

# The kernels already fill the cores, and a progress bar is not a result.
KERNEL_SETTINGS = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TQDM_DISABLE": "1",
}


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def is_figure(source: str) -> bool:
    return "explore(" in source or "playground(" in source


def printed_text(output: NotebookNode) -> str:
    """What a cell printed, whether plainly or folded by `spoiler`."""
    data = output.get("data", {})
    folded = data.get("text/html", "").startswith("<details>")
    return data["text/plain"] if folded else output.get("text", "")


def execute(path: Path, **settings: str) -> NotebookNode:
    """Run a notebook in an empty folder, as a reader who downloaded it would."""
    notebook = read(path)
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=600,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
    )
    with TemporaryDirectory() as folder:
        try:
            client.execute(cwd=folder, env=os.environ | KERNEL_SETTINGS | settings)
        except CellExecutionError as error:
            raise RuntimeError(f"{path.name} failed. {error}") from None
    return notebook


def for_each(work: Callable[[Path], None], paths: Iterable[Path]) -> None:
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        list(pool.map(work, paths))
