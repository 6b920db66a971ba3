"""Run once by the build, in the page's own Python: the two archives that it loads.

Compiling source takes most of Python's start, so whatever a first Run imports is
compiled here. The build's Python cannot do that, since its bytecode is another.
"""

import importlib
import py_compile
import shutil
import sys
from importlib.util import cache_from_source
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import pcabook

from . import bridge  # noqa: F401

FIRST_RUN = "pca ppca bayesian_pca kernel_pca whiten checker choose_components explore"
NUMPY_PARTS = ["numpy.random", "numpy.ma"]  # NumPy imports these on first use


def pack(libraries: Path, target: Path) -> None:
    for name in FIRST_RUN.split():
        getattr(pcabook, name)
    for name in NUMPY_PARTS:
        importlib.import_module(name)
    used = {str(getattr(m, "__file__", "")) for m in list(sys.modules.values())}

    standard = next(path for path in sys.path if path.endswith(".zip"))
    with TemporaryDirectory() as unpacked:
        shutil.unpack_archive(standard, unpacked)
        _write(target / "standard.zip", Path(unpacked), _within(standard, used))
    _write(target / "libraries.zip", libraries, _within(str(libraries), used))


def _within(folder: str, paths: set[str]) -> set[str]:
    return {path.removeprefix(f"{folder}/") for path in paths if path.endswith(".py")}


def _write(archive: Path, folder: Path, to_compile: set[str]) -> None:
    with ZipFile(archive, "w", ZIP_DEFLATED, compresslevel=9) as packed:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            name, content = str(path.relative_to(folder)), path.read_bytes()
            if name not in to_compile:
                packed.writestr(name, content)
            elif name.startswith("pcabook/"):  # for `inspect.getsource`
                packed.writestr(name, content)
                packed.writestr(cache_from_source(name), _compiled(path, name))
            else:
                packed.writestr(f"{name}c", _compiled(path, name))


def _compiled(path: Path, name: str) -> bytes:
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile(str(path), "/tmp/compiled", name, True, -1, unchecked)
    return Path("/tmp/compiled").read_bytes()
