"""The models, the synthetic data and the exercises need no library but NumPy."""

import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
EVERY_CALL = """
import sys
import lazy_loader

class Absent:
    def find_spec(name, path, target=None):
        if name.partition(".")[0] not in {"numpy", "pcabook", *sys.stdlib_module_names}:
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Absent)
import numpy as np
from pcabook import bayesian_pca, checker, choose_components, datasets, em_steps
from pcabook import kernel_pca, pca, ppca, show, style, whiten
from pcabook.engine import progress

progress.QUIET_SECONDS = -1  # so that every loop asks for a progress bar
X, cloud = datasets.noisy_plane(), datasets.tilted_cloud()
gappy = np.where(np.arange(X.size).reshape(X.shape) % 7, X, np.nan)
show("variances", pca(cloud).variances)
show("rank", whiten(datasets.one_factor() * [1e-6, 1, 1e6]).rank)
show("noise", [ppca(rows, 2).noise_variance for rows in (X, gappy)], 2)
next(em_steps(gappy, 2))
show("M", [bayesian_pca(X).n_components, choose_components(X)])
show("rings", 300 * kernel_pca(datasets.rings().X, 3, sigma=1.5).variances, 2)
for method in "exact", "nystrom", "fourier":
    model = kernel_pca(X, 3, method=method)
    model.inverse_transform(model.transform(X)[:5])
checker(np.negative, [(cloud,)], up_to_sign=True)(lambda X: X)
assert (style.align_signs(-cloud, cloud) == cloud).all()
"""


def run(*arguments):
    command = [sys.executable, "-X", "utf8", *arguments]
    done = subprocess.run(command, cwd=HERE.parents[1], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_every_call_works_where_no_other_library_can_be_imported():
    assert run("-c", EVERY_CALL).splitlines() == [
        "variances: 6.0208, 0.3252",
        "rank: 3",
        "noise: 0.09, 0.09",
        "M: 2, 2",
        "rings: 43.17, 39.38, 35.64",
        "Correct on every test case.",
    ]


@pytest.mark.parametrize(
    "subjects",
    ["spectrum pca whitening", "kernel_pca preimages", "ppca em bayesian rules"],
)
def test_the_hard_cases_hold_with_numpy_alone(subjects):
    files = [HERE / f"test_{subject}.py" for subject in subjects.split()]
    # Left out: Dask, the progress bar, and Lanczos, which never uses SciPy.
    chosen = "not (from_array or progress or lanczos or blocks or iterating)"
    options = ["-q", "--confcutdir", "tests", "-p", "tests.package.numpy_alone"]
    run("-m", "pytest", *options, "-k", chosen, *files)
