"""Probabilistic PCA: x = Wz + mean + noise (chapter 9)."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..engine.gaps import stacks
from ..engine.gaps.convergence import Stop
from ..engine.gaps.em import Posterior, fit_with_gaps, latent_count, no_noise_left
from ..engine.gaps.gaussian import conditional_means, gaps_are_quicker
from ..engine.gaps.patterns import Block, gap_blocks, observed_rows
from ..engine.inputs import Array, Names, new_rows, training_data
from ..engine.spectrum.covariance import spectrum


def closed_form(X: Array, M: int) -> tuple[Array, Array, float]:
    """The mean, W and σ² that maximise the likelihood of data with no gaps."""
    S = spectrum(X, M)  # U and λ for the first M, and the sum of the other λ
    sigma2 = S.discarded_variance / (X.shape[1] - M)
    if sigma2 == 0:
        raise no_noise_left(M)
    W = S.directions * np.sqrt(np.maximum(S.variances - sigma2, 0))
    return S.mean, W, sigma2


def posterior(mean: Array, W: Array, sigma2: float, rows: Block) -> Posterior:
    """p(z | x) and p(x). A row with gaps uses only its observed part of x and of W."""
    D, M = rows.n_observed, W.shape[1]
    B = stacks.add_identity(rows.gram(W), sigma2)  # WᵀW + σ²I, for each pattern
    R = stacks.inverse_roots(B)  # RᵀR = B⁻¹
    x = rows.centred(mean)
    Ez = rows.solve(R, x @ W)  # B⁻¹Wᵀx
    residual = rows.subtract(x, Ez @ W.T)
    # log det C and xᵀC⁻¹x, with no D×D matrix
    log_det_B = stacks.log_det_from_roots(R)
    log_det = (D - M) * np.log(sigma2) + log_det_B
    distance = np.vecdot(residual, residual) / sigma2 + np.vecdot(Ez, Ez)
    log_density = -((D * np.log(2 * np.pi) + log_det)[rows.which] + distance) / 2
    root = np.sqrt(sigma2) * R  # rootᵀroot = σ²B⁻¹ = Cov[z | x]
    return Posterior(rows, Ez, root, residual, log_density)


@dataclass(frozen=True, eq=False)
class PPCA:
    """The Gaussian with covariance C = WWᵀ + σ²I (chapter 9).

    `ppca` fits one, and `PPCA(mean, W, noise_variance)` makes one from a mean (D),
    W (D×M) and σ² > 0. Every method that takes X (N×D) reads NaN as a gap and uses
    the rest of that row.
    """

    mean: Array
    W: Array
    noise_variance: float
    names: Names = field(default=None, kw_only=True, repr=False)

    def __post_init__(self) -> None:
        mean, W = np.array(self.mean, dtype=float), np.array(self.W, dtype=float)
        if W.ndim != 2 or mean.shape != W.shape[:1]:
            raise ValueError(
                f"mean must have length D and W be D×M, not {mean.shape} and {W.shape}."
            )
        if not (np.isfinite(mean).all() and np.isfinite(W).all()):
            raise ValueError("mean and W must hold no NaN or infinity.")
        if not 0 < self.noise_variance < np.inf:
            raise ValueError(
                f"noise_variance must be finite and above 0, not {self.noise_variance}."
            )
        object.__setattr__(self, "mean", mean)
        object.__setattr__(self, "W", W)
        object.__setattr__(self, "noise_variance", float(self.noise_variance))

    @property
    def n_components(self) -> int:
        """M, the number of columns of W."""
        return self.W.shape[1]

    @property
    def variances(self) -> Array:
        """The M leading eigenvalues of C. The others equal `noise_variance`."""
        return np.linalg.svd(self.W, compute_uv=False) ** 2 + self.noise_variance

    def covariance(self) -> Array:
        """C = WWᵀ + σ²I, which is D×D."""
        return self.W @ self.W.T + self.noise_variance * np.eye(len(self.W))

    def score_samples(self, X: Any) -> Array:
        """The log density of the observed entries of each row (N). Its mean is ℓ."""
        return self._for_each_row(X, (), lambda z: z.log_density)

    def transform(self, X: Any) -> Array:
        """The posterior means E[z | x] = B⁻¹Wᵀ(x − mean), with B = WᵀW + σ²I (N×M)."""
        return self._for_each_row(X, (self.n_components,), lambda z: z.Ez)

    def posterior_covariance(self, X: Any) -> Array:
        """Cov[z | x] = σ²B⁻¹ for each row (N×M×M). It depends only on the gaps."""
        M = self.n_components
        return self._for_each_row(
            X, (M, M), lambda z: stacks.from_roots(z.root).T[z.block.which]
        )

    def impute(self, X: Any) -> Array:
        """A copy of X with each gap at its mean given the rest of the row (N×D)."""
        X = new_rows(X, len(self.W), self.names, allow_nan=True)
        if gaps_are_quicker(X, self.W, self.noise_variance):
            return conditional_means(X, self.mean, self.covariance())
        return self._for_each_row(  # μ_d + ω_dᵀE[z], where ω_d is row d of W
            X, self.mean.shape, lambda z: z.block.filled(z.Ez @ self.W.T + self.mean)
        )

    def impute_std(self, X: Any) -> Array:
        """The standard deviation of each value of `impute(X)`; 0 if observed (N×D).

        It counts the noise and the doubt about z, and takes the model as known.
        """

        def deviations(z: Posterior) -> Array:
            # σ² + σ²ω_dᵀB⁻¹ω_d, where the rows r of the root have Σ rrᵀ = σ²B⁻¹
            noise = np.full(z.block.patterns.shape, self.noise_variance)
            variance = noise + sum((r.T @ self.W.T) ** 2 for r in z.root)
            return np.sqrt(variance)[z.block.which] * (1 - z.block.observed)

        return self._for_each_row(X, self.mean.shape, deviations)

    def sample(self, n: int, rng: int | np.random.Generator = 0) -> Array:
        """n draws from the model (n×D)."""
        draw = np.random.default_rng(rng).standard_normal
        Z, noise = draw((n, self.n_components)), draw((n, len(self.W)))
        return Z @ self.W.T + self.mean + np.sqrt(self.noise_variance) * noise

    def _for_each_row(
        self, X: Any, shape: tuple[int, ...], answer: Callable[[Posterior], Array]
    ) -> Array:
        X = new_rows(X, len(self.W), self.names, allow_nan=True)
        result = np.empty((len(X), *shape))
        for block in gap_blocks(X, self.n_components):
            result[block.rows] = answer(
                posterior(self.mean, self.W, self.noise_variance, block)
            )
        return result


def ppca(
    X: Any,
    n_components: int | None,
    *,
    tolerance: float = 1e-7,
    max_iterations: int = 2000,
) -> PPCA:
    """Fit probabilistic PCA to X (N×D) by maximum likelihood (chapters 9 and 10).

    M must be below the rank of the data, or σ² would be 0. None means the most that
    leaves noise: one below the rank, or with gaps one below min(N − 1, D). The columns
    of W are orthogonal, longest first. M = D − 1 gives an unrestricted Gaussian.

    NaN marks a gap, assumed missing at random. Exact EM then climbs to a maximum, from
    several starts if over a third is missing or the columns differ tenfold in size. It
    stops when an iteration changes the model by less than `tolerance`, relatively,
    and gives a `RuntimeWarning` if `max_iterations` come first.
    """
    X, names = training_data(X, allow_nan=True)
    if not np.isnan(X).any():
        if n_components is None:
            n_components = max(1, spectrum(X, directions=False).rank - 1)
        return PPCA(*closed_form(X, latent_count(n_components, X)), names=names)
    X = observed_rows(X, names)
    M, stop = latent_count(n_components, X), Stop(tolerance, max_iterations)
    return PPCA(*fit_with_gaps(X, M, names, posterior, closed_form, stop), names=names)
