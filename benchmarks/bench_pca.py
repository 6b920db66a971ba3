"""`pca`, `whiten` and the import. Errors are relative ones in the variances."""

import subprocess
import sys
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from pcabook import datasets, pca, whiten
from pcabook.engine.inputs import Array

from .harness import Case

TALL, LARGE = ("covariance_eigh",), ("arpack", "randomized")
SMALL = ("full", "covariance_eigh")


def pca_case(
    label: str,
    X: Any,
    M: int,
    solvers: tuple[str, ...],
    target: float | None = None,
    group: str | None = None,
) -> Case:
    @cache
    def truth() -> Array:
        A = np.asarray(X, dtype=float)
        A = A - A.mean(axis=0)
        if min(A.shape) < 1000:
            return np.linalg.svd(A, compute_uv=False)[:M] ** 2 / (len(A) - 1)
        # Much quicker, and good to 1e-13 on the large spectra used here.
        gram = A.T @ A if len(A) > A.shape[1] else A @ A.T
        return np.linalg.eigvalsh(gram)[::-1][:M] / (len(A) - 1)

    def peer(solver: str) -> Array:
        # Left in float32, scikit-learn would be good to only six digits.
        A = X.astype(float) if getattr(X, "dtype", None) == np.float32 else X
        return PCA(M, svd_solver=solver, random_state=0).fit(A).explained_variance_

    return Case(
        f"`pca` {X.shape[0]:,}×{X.shape[1]:,}, M = {M}, {label}",
        lambda: pca(X, M, ddof=1).variances,
        {f"scikit-learn, {solver}": partial(peer, solver) for solver in solvers},
        lambda variances: np.abs(variances / truth() - 1).max(),
        target,
        group=group,
    )


def whitening_case(label: str, X: Array, solvers: tuple[str, ...]) -> Case:
    rank = min(len(X) - 1, X.shape[1])
    peers = {s: PCA(rank, whiten=True, svd_solver=s) for s in solvers}
    return Case(
        f"`whiten` and transform {X.shape[0]:,}×{X.shape[1]:,}, {label}",
        lambda: whiten(X, "pca", ddof=1).transform(X),
        {f"scikit-learn, {s}": partial(p.fit_transform, X) for s, p in peers.items()},
        lambda Z: np.abs(np.cov(Z.T) - np.eye(rank)).max(),
    )


def matrices(folder: Path) -> Iterator[tuple[str, Array]]:
    """The numeric columns of each .csv, and the largest array of each .npz."""
    for path in sorted(folder.glob("*.csv")):
        yield path.stem, pd.read_csv(path).select_dtypes("number").to_numpy(float)
    for path in sorted(folder.glob("*.npz")):
        with np.load(path) as arrays:
            X = max(arrays.values(), key=np.size)
        yield path.stem, X.reshape(len(X), -1).astype(float)


def cases(data: Path | None) -> Iterator[Case]:
    draw = np.random.default_rng(0).standard_normal

    def falling(N: int, D: int, power: float = 1) -> Array:
        return draw((N, D)) * np.arange(1, D + 1) ** (-power / 2)

    iris = datasets.iris().X
    yield pca_case("iris", iris, 2, SMALL, 2, "small PCA")
    yield pca_case("iris as a DataFrame", pd.DataFrame(iris), 2, SMALL, 2, "small PCA")
    yield pca_case("digits", datasets.digits().X, 10, SMALL)

    X = falling(200_000, 100)
    yield pca_case("λ ∝ 1/k", X, 10, TALL, 1, "tall PCA")
    yield pca_case("DataFrame", pd.DataFrame(X), 10, TALL, 1, "tall PCA")
    yield pca_case("float32", X.astype(np.float32), 10, TALL, 1, "tall PCA")
    yield pca_case("mean 1e6", X + 1e6, 10, (*TALL, "arpack"))
    product = {"one XᵀX": partial(np.matmul, X.T, X)}
    for mean in 0, 100:  # only a mean that is large beside the spread is subtracted
        work = f"`pca` 200,000×100, M = 10, mean {mean}"
        yield Case(work, partial(pca, X + mean, 10), product, target=0.8)
    yield whitening_case("λ ∝ 1/k", X, TALL)

    X = falling(400, 10_304)
    yield pca_case("λ ∝ 1/k", X, 50, LARGE, 4, "wide PCA")
    yield whitening_case("λ ∝ 1/k", X, ("full",))

    yield pca_case("λ ∝ 1/k", falling(5000, 2000), 20, LARGE, 2, "large PCA")
    yield pca_case("λ ∝ 1/k²", falling(5000, 2000, 2), 20, LARGE, 2, "large PCA")
    X = draw((5000, 2000))
    yield pca_case("pure noise", X, 20, LARGE, 2, "large PCA")
    X = X + draw((5000, 20)) @ draw((20, 2000))
    yield pca_case("rank 20 and noise", X, 20, LARGE, 2, "large PCA")
    yield pca_case("λ ∝ 1/k", falling(3000, 1000), 10, (*LARGE, *TALL))
    yield pca_case("λ ∝ 1/k²", falling(1400, 1700, 2), 6, LARGE)
    yield pca_case("λ ∝ 1/√k", falling(4500, 1400, 0.5), 12, (*LARGE, *TALL))
    yield pca_case("λ ∝ 1/k", falling(250, 12_000), 15, LARGE)

    for name, X in matrices(data) if data else ():
        solvers = LARGE if X.size > 1e6 else (*LARGE, *SMALL)
        yield pca_case(name, X, min(50, max(1, min(X.shape) // 6)), solvers)

    def start(statement: str) -> Any:
        return partial(subprocess.run, [sys.executable, "-c", statement], check=True)

    peer = {"scikit-learn": start("from sklearn.decomposition import PCA")}
    yield Case("start Python and import `pca`", start("from pcabook import pca"), peer)
