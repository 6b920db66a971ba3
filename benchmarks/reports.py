"""From a file or an array to the saved report, each in a process of its own."""

import argparse
import resource
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

Input = tuple[str, Path, dict[str, Any]]  # a name, a file and the options to read it


def write_inputs(folder: Path) -> list[Input]:
    import numpy as np
    import pandas as pd

    rng = np.random.default_rng(0)

    def table(N: int, D: int) -> pd.DataFrame:
        X = rng.normal(size=(N, 3)) @ rng.normal(size=(3, D)) + rng.normal(size=(N, D))
        return pd.DataFrame(X.round(4)).add_prefix("x")

    def inputs() -> Iterator[Input]:
        table(50, 18_000).to_csv(path := folder / "wide.csv", index=False)
        yield "CSV of 50×18,000", path, {}
        for N, D in (8, 64_102), (1000, 1000):
            np.save(path := folder / f"{D}.npy", table(N, D))
            yield f"array of {N:,}×{D:,}", path, {}
        counts = rng.poisson(np.exp(3 + table(24, 60_000).T / 3))
        genes = pd.DataFrame(counts).add_prefix("s").add_prefix("g", axis=0)
        genes.to_csv(path := folder / "genes.csv", index_label="gene")
        yield "CSV of 60,000 genes in 24 columns", path, {"observations": "columns"}
        gappy = table(60, 10_000).mask(rng.random((60, 10_000)) < 0.2)
        gappy.to_csv(path := folder / "proteins.csv", index=False)
        yield "CSV of 60×10,000, 20% gaps", path, {}
        with pd.ExcelWriter(path := folder / "far.xlsx", engine="openpyxl") as book:
            table(20, 10).to_excel(book, sheet_name="Data", index=False)
            book.sheets["Data"]["A1048576"] = " "
        yield "workbook with a space in its last possible row", path, {}

    return list(inputs())


def report(path: Path, options: dict[str, Any], saved: Path) -> tuple[float, ...]:
    """The seconds taken, and the peak resident MB before and after."""
    import numpy as np

    from pcabook import analyze

    source = np.load(path) if path.suffix == ".npy" else path
    before, start = _resident(), time.perf_counter()
    analyze(source, **options).save_report(saved, overwrite=True)
    return time.perf_counter() - start, before, _resident()


def _resident() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.reports", description=__doc__
    )
    parser.add_argument("files", nargs="*", type=Path, help="more files to time")
    own: list[Input] = [(path.name, path, {}) for path in parser.parse_args().files]
    print("| Input | Time | Peak MB | MB before the call |\n|---|---|---|---|")
    # A process inherits its parent's peak, so this one loads nothing large itself.
    fresh = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with TemporaryDirectory() as name, fresh:
        folder = Path(name)
        for label, path, options in own + fresh.submit(write_inputs, folder).result():
            task = fresh.submit(report, path, options, folder / "report.html")
            seconds, before, after = task.result()
            print(f"| {label} | {seconds:.1f} s | {after:.0f} | {before:.0f} |")


if __name__ == "__main__":
    main()
