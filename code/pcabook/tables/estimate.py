"""The spectrum of a table's measurements, with or without gaps, and the rules for M."""

import warnings
from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from ..engine.inputs import Array
from ..engine.spectrum.covariance import Spectrum, spectrum
from ..models.rules import RULES, choose_components
from .gaps import complete

_CROSS_VALIDATION_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Estimate:
    """All the components of a table, and what to tell the reader about them."""

    spectrum: Spectrum
    filled: Array  # N×D, each gap at its expected value
    n_gaps: int
    standardized: bool
    notes: list[str]

    @property
    def rules(self) -> list[str]:
        """The rules that apply to this table."""
        unfit = [] if self.standardized else ["kaiser", "parallel"]
        too_large = self.filled.size > _CROSS_VALIDATION_CELLS
        if self.n_gaps or too_large or len(self.filled) < 10:
            unfit.append("cross-validation")
        return [rule for rule in RULES if rule not in unfit]

    def choose(self, rule: str) -> int:
        """The M that one of `rules` gives."""
        S, (N, D) = self.spectrum, self.filled.shape
        if rule == "cross-validation":
            return choose_components(self.filled / S.scale, rule)
        most = min(N - 1, D)
        S = replace(S, variances=S.variances[:most], rank=min(S.rank, most), n_rows=N)
        return choose_components(S, rule)


def estimate(X: Array, names: list[Hashable], standardize: bool) -> Estimate:
    """Decompose X (N×D, NaN for gaps), of which no row is empty, no column constant."""
    stand_in, missing, notes = X, np.isnan(X), []
    if missing.any():
        with warnings.catch_warnings(record=True, action="always") as caught:
            X, stand_in, model = complete(X, names)
        notes.append(
            f"Gaps: {missing.sum():,} of {X.size:,} values, in "
            f"{missing.any(axis=1).sum():,} rows. The components come from EM's "
            f"estimate of the covariance, under {model}. Filled-in values serve only "
            "for the scores."
        )
        for warning in caught:  # A saved report has to carry them too.
            notes.append(f"Warning: {warning.message}")
            warnings.warn(warning.message, stacklevel=2)
    found = spectrum(stand_in, standardize=standardize, names=tuple(names))
    return Estimate(found, X, int(missing.sum()), standardize, notes)
