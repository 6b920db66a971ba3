"""From a CSV file to scores, beside pandas and scikit-learn told how to read it."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pcabook import analyze
from pcabook.engine.inputs import Array

from .harness import Case

N, D = 100_000, 50
PEER = "read_csv + scikit-learn"


def ours(path: Path) -> Array:
    result = analyze(path)
    assert result.scores.shape[1] == D  # Scores are computed when first asked for.
    return result.pca.explained_ratio


def theirs(path: Path, has_gaps: bool, **options: Any) -> Array:
    steps = [SimpleImputer()] * has_gaps + [StandardScaler(), PCA()]
    make_pipeline(*steps).fit_transform(pd.read_csv(path, index_col="id", **options))
    return steps[-1].explained_variance_ratio_


def cases(data: Path | None) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    draw = rng.standard_normal
    X = (draw((N, 5)) @ draw((5, D)) + draw((N, D))).round(4)
    truth = np.linalg.eigvalsh(np.corrcoef(X.T))[::-1] / D
    table = pd.DataFrame(X).add_prefix("x").rename_axis("id")
    european = {"sep": ";", "decimal": ","}
    forms: dict[str, tuple[pd.DataFrame, dict[str, str]]] = {
        "CSV": (table, {}),
        "European CSV, 0.1% gaps": (table.mask(rng.random((N, D)) < 0.001), european),
    }
    with TemporaryDirectory() as folder:
        for name, (content, options) in forms.items():
            path = Path(folder, name)
            content.to_csv(path, **options)
            yield Case(
                f"analyze {N:,}×{D} {name}",
                partial(ours, path),
                {PEER: partial(theirs, path, content is not table, **options)},
                error=lambda ratios: np.abs(ratios - truth).max(),
                target=0.5,
            )
        tenth = Path(folder, "tenth")
        table[: N // 10].to_csv(tenth)
        yield Case(
            f"analyze {N:,} rows at once",
            partial(ours, Path(folder, "CSV")),
            {"ten files of a tenth": lambda: [ours(tenth) for _ in range(10)]},
            target=0.9,
        )
