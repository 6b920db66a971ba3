"""The likelihood, EM, Bayesian PCA and the rules for M."""

import warnings
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from bayespy.inference import VB
from bayespy.inference.vmp.transformations import RotateGaussianARD, RotationOptimizer
from bayespy.nodes import Gamma, GaussianARD, SumMultiply
from scipy.stats import multivariate_normal
from sklearn.decomposition import PCA
from statsmodels.multivariate.pca import PCA as StatsmodelsPCA

from pcabook import bayesian_pca, choose_components, ppca
from pcabook.engine.inputs import Array

from .harness import Call, Case

with warnings.catch_warnings(action="ignore"):  # it imports numpy.matlib
    import pyppca

RANK, NOISE = 5, 0.5


def low_rank(N: int, D: int, M: int = RANK) -> Array:
    draw = np.random.default_rng(0).standard_normal
    return draw((N, M)) @ draw((M, D)) + NOISE * draw((N, D))


def likelihood_case(N: int, D: int) -> Case:
    """The error is the largest relative one against SciPy's Gaussian density."""
    X = low_rank(N, D)
    model, peer = ppca(X, RANK), PCA(RANK, random_state=0).fit(X)
    # Give it the same Gaussian: its own fit divides the variance differently.
    peer.explained_variance_, peer.noise_variance_ = (
        model.variances,
        model.noise_variance,
    )
    truth = cache(lambda: multivariate_normal(model.mean, model.covariance()).logpdf(X))
    return Case(
        f"log-likelihood {N:,}×{D:,}",
        partial(model.score_samples, X),
        {"scikit-learn": partial(peer.score_samples, X)},
        lambda scores: np.abs(scores / truth() - 1).max(),
        target=10,
        group="log-likelihood",
    )


def minka_case(N: int, D: int) -> Case:
    X = low_rank(N, D)

    def peer(solver: str) -> int:
        return PCA("mle", svd_solver=solver).fit(X).n_components_

    return Case(
        f"Minka's rule {N:,}×{D:,}",
        partial(choose_components, X, "minka"),
        {f"scikit-learn, {s}": partial(peer, s) for s in ("full", "covariance_eigh")},
        lambda M: abs(M - RANK),
        target=10,
        group="Minka",
    )


def em_cases(
    N: int, D: int, M: int = RANK, missing: float = 0.2, early: bool = False
) -> Iterator[Case]:
    """Fit and impute. The error is the RMS one of the imputations."""
    X = low_rank(N, D, M)
    gaps = np.random.default_rng(1).random(X.shape) < missing
    gappy = np.where(gaps, np.nan, X)

    def ours(**options: Any) -> Array:
        return ppca(gappy, M, **options).impute(gappy)

    def fill_em(**options: float) -> Array:
        return StatsmodelsPCA(
            gappy, M, standardize=False, missing="fill-em", method="eig", **options
        ).projection

    def case(label: str, call: Call, peers: dict[str, Call]) -> Case:
        return Case(
            f"EM {N:,}×{D:,}, M = {M}, {missing:.0%} missing, {label}",
            call,
            peers,
            lambda filled: np.sqrt(np.mean((filled - X)[gaps] ** 2)),
            target=3,
            group="EM",
        )

    peers: dict[str, Call] = {"statsmodels, fill-em": fill_em}
    if early:
        # Imputations settle long before parameters do, so both sides can stop sooner.
        hasty: dict[str, Call] = {
            f"statsmodels, tol_em={tol}": partial(fill_em, tol_em=tol)
            for tol in (0.01, 0.1, 0.5)
        }
        yield case("both stopped early", partial(ours, tolerance=1), hasty)
        peers["pyppca"] = lambda: pyppca.ppca(gappy, M, False)[-1]
    yield case("default tolerances", ours, peers)


def variational_noise(X: Array, columns: int) -> float:
    """σ² by BayesPy, with its rotations turned on, which speed it up."""
    N, D = X.shape
    Z = GaussianARD(0, 1, plates=(1, N), shape=(columns,))
    alpha, precision = Gamma(1e-5, 1e-5, plates=(columns,)), Gamma(1e-5, 1e-5)
    W = GaussianARD(0, alpha, plates=(D, 1), shape=(columns,))
    Y = GaussianARD(SumMultiply("d,d->", Z, W), precision)
    Y.observe((X - X.mean(axis=0)).T)
    W.initialize_from_value(np.random.default_rng(0).standard_normal((D, 1, columns)))
    fit = VB(Y, Z, W, alpha, precision)
    turn = RotationOptimizer(RotateGaussianARD(Z), RotateGaussianARD(W, alpha), columns)
    fit.set_callback(turn.rotate)
    fit.update(repeat=200, tol=1e-4, verbose=False)
    return float(1 / precision.get_moments()[0])


def bayesian_case(N: int, D: int) -> Case:
    """BayesPy is variational, so its fit differs. The error is the relative one of σ².

    It starts from 10 columns and not D − 1, which would take it far longer.
    """
    X = low_rank(N, D)
    return Case(
        f"`bayesian_pca` {N:,}×{D:,}",
        lambda: bayesian_pca(X).noise_variance,
        {"BayesPy (variational, 10 columns)": partial(variational_noise, X, 10)},
        lambda variance: abs(variance / NOISE**2 - 1),
        target=50,
        tolerance=0.01,
    )


def parallel_case(N: int, D: int) -> Case:
    X = low_rank(N, D)

    def plain() -> int:
        draw = np.random.default_rng(0).standard_normal
        noise = [np.linalg.eigvalsh(np.corrcoef(draw((D, N)))) for _ in range(100)]
        above = np.linalg.eigvalsh(np.corrcoef(X.T)) > np.quantile(noise, 0.95, axis=0)
        return int(above[::-1].argmin())

    return Case(
        f"parallel analysis {N:,}×{D:,}",
        # A generator, because the simulation for a plain seed is kept and reused.
        lambda: choose_components(X, "parallel", rng=np.random.default_rng(0)),
        {"NumPy, whole noise tables": plain},
        lambda M: abs(M - RANK),
    )


def cases(data: Path | None) -> Iterator[Case]:
    yield likelihood_case(1000, 2000)
    yield likelihood_case(200, 1500)
    yield likelihood_case(3000, 700)
    yield minka_case(5000, 70)
    yield minka_case(2000, 50)
    yield minka_case(1000, 100)
    yield from em_cases(5000, 100, early=True)
    yield from em_cases(50_000, 100)  # ten times the rows, for time and memory
    yield from em_cases(3000, 200, M=8, missing=0.3)
    yield from em_cases(20_000, 30, M=4, missing=0.15)
    yield from em_cases(2000, 50, M=3, missing=0.1)
    yield from em_cases(10_000, 80, M=10, missing=0.05)  # few gaps suit the peer best
    yield from em_cases(8000, 120, M=18, missing=0.03)
    yield from em_cases(4000, 150, M=12, missing=0.01)
    yield bayesian_case(2000, 50)
    yield parallel_case(2000, 50)
