"""Kernel PCA beside scikit-learn: exact, approximate, and the way back."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA, KernelPCA
from sklearn.kernel_approximation import Nystroem, RBFSampler

from pcabook import datasets, kernel_pca
from pcabook.engine.inputs import Array

from .harness import Case

M = 10
DEVIATIONS = 0.85 ** np.arange(20)


def cases(data: Path | None) -> Iterator[Case]:
    draw = np.random.default_rng(0).standard_normal
    yield from exact("digits 1,797×64", datasets.digits().X, sigma=49)
    yield from exact("2,000×10, flat", draw((2000, 10)), sigma=4)
    yield from exact("5,000×20", draw((5000, 20)) * DEVIATIONS, sigma=2.5)
    yield approximate("nystrom", draw((100_000, 20)) * DEVIATIONS, sigma=3)
    yield approximate("fourier", draw((20_000, 20)) * DEVIATIONS, sigma=3)
    yield from exact("3,400×12", draw((3400, 12)) * DEVIATIONS[:12], sigma=2)
    yield from preimages()


def exact(name: str, X: Array, sigma: float) -> Iterator[Case]:
    K = np.exp(-cdist(X, X, "sqeuclidean") / (2 * sigma**2))
    K -= K.mean(axis=0)
    K -= K.mean(axis=1, keepdims=True)
    truth = np.linalg.eigvalsh(K)[::-1][:M] / len(X)
    del K

    def error(variances: Array) -> float:
        return np.abs(variances / truth - 1).max()

    def peer(solver: str) -> Any:
        options = {"gamma": 0.5 / sigma**2, "eigen_solver": solver, "random_state": 0}
        return KernelPCA(M, kernel="rbf", **options).fit(X)

    yield Case(
        f"kernel fit, {name}",
        lambda: kernel_pca(X, M, sigma=sigma).variances,
        {"scikit-learn, ARPACK": lambda: peer("arpack").eigenvalues_ / len(X)},
        error,
        target=2,
        group="kernel fit",
    )
    # A copy, since scikit-learn takes a short cut when given its own training array.
    ours, theirs, new = kernel_pca(X, M, sigma=sigma), peer("arpack"), X.copy()
    yield Case(
        f"kernel transform, {name}",
        lambda: ours.transform(new),
        {"scikit-learn": lambda: theirs.transform(new)},
        lambda Z: error(np.mean(Z**2, axis=0)),
        target=3,
        group="kernel transform",
    )


def approximate(method: str, X: Array, sigma: float) -> Case:
    """The error is that of the first variance, against its value for infinitely many
    Gaussian rows, so it includes sampling error."""
    ratio = (DEVIATIONS / sigma) ** 2
    decay = 2 * ratio / (1 + 2 * ratio + np.sqrt(1 + 4 * ratio))
    truth = np.prod(1 - decay) * decay[0]
    nystrom = method == "nystrom"
    features = Nystroem if nystrom else RBFSampler
    mapper = features(gamma=0.5 / sigma**2, n_components=500, random_state=0)
    return Case(
        f"kernel {method}, {len(X):,}×20, 500 features",
        lambda: kernel_pca(X, M, sigma=sigma, method=method).scores,
        {
            f"scikit-learn, {features.__name__} and PCA": lambda: PCA(M).fit_transform(
                mapper.fit_transform(X)
            )
        },
        lambda Z: abs(Z[:, 0].var() / truth - 1),
        target=2 if nystrom else None,
        tolerance=0.02 if nystrom else 0.2,
        group="Nyström" if nystrom else None,
    )


def preimages() -> Iterator[Case]:
    """The error is the mean squared error of a denoised pixel."""
    rng = np.random.default_rng(0)
    train, clean = np.split(rng.permutation(datasets.digits().X / 16), [1000])
    model = kernel_pca(train, 64, sigma=2)
    Z = model.transform(clean + 0.25 * rng.standard_normal(clean.shape))
    for method in "mika", "kwok-tsang":
        yield Case(
            f"pre-images of {len(Z)} digits, {method}",
            partial(model.inverse_transform, Z, method),
            {},
            lambda restored: np.mean((restored - clean) ** 2),
        )
