"""Write results without running the reader's text or replacing the reader's files."""

import csv
import os
import secrets
import shutil
from os import PathLike
from pathlib import Path

import pandas as pd

from .reading.cells import as_text


def as_csv(scores: pd.DataFrame) -> str:
    """The table as CSV that a spreadsheet opens safely."""
    labels = scores.index.to_flat_index()
    if labels.dtype.kind not in "fiu":
        labels = labels.map(_inert)
    name = "row" if labels.name is None else _inert(labels.name)
    # The byte-order mark tells Excel that the file is UTF-8.
    return "\ufeff" + scores.set_axis(labels).to_csv(
        index_label=name, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\r\n"
    )


def _inert(label: object) -> str:
    """The label, behind an apostrophe if a spreadsheet would run it as a formula."""
    text = as_text(label)
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def write(
    path: str | PathLike[str], text: str, source: str | None, overwrite: bool
) -> Path:
    """Write UTF-8 to a new file or, if allowed, over any file but the `source`.

    A failure part-way leaves the old file whole, and no new one.
    """
    path = Path(path).expanduser()
    if path.exists():
        if source and Path(source).exists() and path.samefile(source):
            raise ValueError(f"{path} holds your data. Save under another name.")
        if not overwrite:
            raise FileExistsError(
                f"{path} exists. Save under another name, or pass overwrite=True."
            )
    target = path.resolve()  # A link stays a link.
    if not target.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent} to save in.")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(f"{path} is read-only. Save under another name.")
    draft = target.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    return path
