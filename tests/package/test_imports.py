import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import pcabook

CODE = Path(pcabook.__file__).parents[1]
LEVELS = {"engine": 0, "models": 1, "datasets": 2, "tables": 2, "teaching": 2}


def imports():
    """The package's modules that each one imports, inside functions too."""
    paths = {
        ".".join(path.relative_to(CODE).with_suffix("").parts): path
        for path in CODE.glob("pcabook/**/[!_]*.py")
    }
    graph = {}
    for module, path in paths.items():
        named = set()
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                named |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                relative = "." * node.level + (node.module or "")
                source = resolve_name(relative, module.rpartition(".")[0])
                named |= {source, *(f"{source}.{alias.name}" for alias in node.names)}
        graph[module] = named & paths.keys()
    return graph


def test_imports_run_one_way():
    graph = imports()
    assert "pcabook.engine.spectrum.covariance" in graph["pcabook.models.pca"]
    upward = [
        (module, needed)
        for module in graph
        for needed in graph[module]
        if LEVELS[needed.split(".")[1]] > LEVELS[module.split(".")[1]]
    ]
    assert upward == []


def test_imports_make_no_circle():
    TopologicalSorter(imports()).prepare()  # raises an error that lists the circle


def test_the_models_load_no_heavy_library():
    script = (
        "import sys\n"
        "from pcabook import bayesian_pca, choose_components, datasets, em_steps\n"
        "from pcabook import kernel_pca, pca, ppca, whiten\n"
        "assert not {'matplotlib', 'pandas', 'sklearn', 'dask'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("name", pcabook.__all__)
def test_each_public_name_can_be_the_first_import(name):
    script = f"from pcabook import {name}"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
