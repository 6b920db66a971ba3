"""From the press of Run to the painted answer, and what must be downloaded for it.

Run `make book`, then `python -m benchmarks.page`. Each first Run has a new browser, so
nothing is cached, not even compiled WebAssembly.
"""

import gzip
from statistics import median
from urllib.parse import urlsplit

from tests.browser.reader import Cell, Chapter
from tests.browser.servers import ROOT, chromium, served_site

CHAPTERS = ["02_max_variance", "04_svd", "07_choosing_m", "09_ppca", "12_kernel_pca"]
ROUNDS = 5
# From the click's own time stamp to the first animation frame after the answer.
STOPWATCH = """cell => {
  window.latency = new Promise(done => addEventListener("click", click => {
    new MutationObserver(() => cell.ariaBusy || requestAnimationFrame(
      () => done(performance.now() - click.timeStamp))
    ).observe(cell, {attributeFilter: ["aria-busy"]});
  }, {capture: true, once: true}));
}"""
TIMED = "from time import perf_counter as now\nbegun = now()\n{}\nprint(now() - begun)"


def press_run(cell: Cell) -> float:
    cell.approach()
    cell.input.evaluate(STOPWATCH)
    cell.button("Run").click()
    milliseconds = cell.page.evaluate("latency")
    assert cell.status.text_content() == "Done."
    return milliseconds


def beyond_own_work(cell: Cell) -> list[float]:
    """The cell times itself, which leaves what the page adds."""
    cell.write(TIMED.format(cell.listed_code()))
    return [
        press_run(cell) - 1000 * float(cell.answer().splitlines()[-1])
        for _ in range(ROUNDS)
    ]


def compressed_megabytes(addresses: list[str]) -> float:
    paths = {urlsplit(address).path for address in addresses}
    files = [ROOT / f"_build{path}" for path in paths if "/_static/python/" in path]
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1e6


def measure(site: str, name: str) -> str:
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        addresses: list[str] = []
        page.on("request", lambda request: addresses.append(request.url))
        chapter = Chapter(page, site, name).open()
        tools = page.locator(".cell-tools:visible").all()
        cells = [chapter.cell(t.get_attribute("data-cell") or "") for t in tools]
        first = press_run(cells[0])
        size = compressed_megabytes(addresses)
        press_run(cells[-1])  # an exercise, so that what it needs has run
        later = beyond_own_work(cells[0]) + beyond_own_work(cells[-1])
    return (
        f"| {int(name[:2])} | {first / 1000:.1f} s | {median(later):.0f} ms "
        f"| {max(later):.0f} ms | {size:.1f} MB |"
    )


if __name__ == "__main__":
    print("| Chapter | First Run | Later Run, median | Slowest | Download |")
    print("|---|---|---|---|---|")
    with served_site() as site:
        for name in CHAPTERS:
            print(measure(site, name), flush=True)
    print("| Target | 4 s | 100 ms | | 11 MB |")
