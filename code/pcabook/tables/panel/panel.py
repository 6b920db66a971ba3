"""The upload panel: from a file to its report, with each question asked in place."""

from collections.abc import Callable, Hashable
from functools import partial
from html import escape
from io import BytesIO
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from ...teaching.live import display_widget
from ..analysis import analysis_of
from ..columns import EXCLUDED, UNUSABLE, reasons_to_leave_out
from ..reading.grid import check_size
from ..reading.options import Options, Question
from ..reading.table import read_numbered
from ..result import Analysis
from .controls import LOOK, Columns, Picker, Settings


def upload_panel(example: str | PathLike[str] | None = None) -> None:
    """Show a panel that runs `analyze` on an uploaded file, or on `example`."""
    # Where there is no kernel, this sentence stands in for the panel.
    instead = "The upload panel appears here when you run this chapter in JupyterLab."
    still = {"text/plain": instead, "text/html": f"<p><em>{instead}</em></p>"}
    display_widget(Panel(example), still)


class Panel(widgets.VBox):
    """Whatever changes, the report and what Save writes are of the same analysis."""

    def __init__(self, example: str | PathLike[str] | None = None) -> None:
        self.busy = False
        self.picker = Picker()
        self.picker.on_msg(
            lambda _, about, pieces: self.run(self.receive, about, pieces)
        )
        self.saver = self.button("Save the results", self.save)
        buttons = [self.picker, self.saver]
        if example is not None:
            use = partial(self.use, Path(example))
            buttons.insert(1, self.button(f"Use {Path(example).name}", use))
        self.settings = Settings(partial(self.run, self.edit))
        self.columns = Columns(partial(self.run, self.tick))
        self.M = widgets.IntSlider(2, 1, 2, continuous_update=False, **LOOK)
        self.M.description = "Components M"
        self.M.observe(partial(self.run, self.choose_m), "value")
        self.standardize = widgets.Checkbox(True, description="Standardise", **LOOK)
        self.standardize.observe(lambda _: self.run(self.analyse), "value")
        self.message, self.answers = widgets.HTML(), widgets.VBox()
        self.report = widgets.HTML().add_class("jp-RenderedHTMLCommon")
        top = widgets.Box(buttons, layout={"flex_flow": "row wrap"})
        choices = [self.settings, self.columns, self.standardize, self.M]
        super().__init__([top, self.message, self.answers, *choices, self.report])
        self.run(self.begin, "", 0)

    def button(self, label: str, action: Callable[[], None]) -> Any:
        layout = {"width": "fit-content", "max_width": "98%", "min_width": "9em"}
        button = widgets.Button(description=label, tooltip=label, layout=layout)
        button.on_click(lambda _: self.run(action))
        return button

    def run(self, action: Callable[..., None], *arguments: Any) -> None:
        """Show an action's error, and ignore the changes that it makes itself."""
        if self.busy:
            return
        self.busy = True
        try:
            action(*arguments)
        except Question as question:
            self.say(question.doubt, "alert")
            self.answers.children = [
                self.button(case[0].upper() + case[1:], partial(self.answer, options))
                for case, options in question.answers.items()
            ]
        except Exception as error:  # or it would go to a log that nobody reads
            self.say(str(error), "alert")
        finally:
            self.busy = False

    def say(self, text: str, role: str = "status") -> None:
        # The classes keep MathJax from typesetting a name such as $x$.
        look = 'class="tex2jax_ignore mathjax_ignore" style="line-height: 1.4"'
        self.message.value = (
            text and f'<p role="{role}" {look}><b>{escape(text)}</b></p>'
        )

    def clear(self, status: str) -> None:
        self.fit: Analysis | None = None
        self.report.value, self.answers.children, self.saver.disabled = "", [], True
        self.say(status)

    def begin(self, name: str, size: int) -> None:
        """Forget the last file, before anything can go wrong with this one."""
        self.file, self.size = BytesIO(), size
        self.file.name = name
        self.table: pd.DataFrame | None = None
        self.ticks: dict[Hashable, bool] = {}
        self.wanted_m = 0  # until the reader moves the slider
        self.insists = False  # on exactly the ticked columns
        self.settings.reset()
        self.columns.show({})
        self.clear(name and f"Receiving {name}…")
        check_size(size)

    def receive(self, about: dict[str, Any], pieces: list[bytes]) -> None:
        if "error" in about:
            raise OSError(f"The browser could not read the file: {about['error']}")
        if "name" in about:
            self.begin(Path(about["name"]).name, about["size"])
        self.file.writelines(pieces)
        if self.file.tell() == self.size:
            self.read()

    def use(self, path: Path) -> None:
        self.receive(
            {"name": path.name, "size": path.stat().st_size}, [path.read_bytes()]
        )

    def edit(self, change: Any) -> None:
        self.clear("")
        self.settings.take(change.owner)
        self.read()

    def answer(self, options: dict[str, Any]) -> None:
        ((name, value),) = options.items()
        if name == "exclude":
            self.ticks |= dict.fromkeys(value, False)
            self.analyse()
        elif name == "columns":
            self.ticks |= {} if value is ... else dict.fromkeys(value, True)
            self.insists = True
            self.analyse()
        elif value is ...:
            self.settings.selected_index = 0
            self.settings.fields[name].focus()
            label = self.settings.fields[name].description
            self.answers.children = [widgets.Label(f"Fill in “{label}”, below.")]
        else:
            self.settings.put(name, value)
            self.read()

    def tick(self, change: Any) -> None:
        self.ticks[change.owner.column] = change.new
        self.analyse()

    def choose_m(self, change: Any) -> None:
        self.wanted_m = change.new
        if self.fit is not None:
            self.show(self.fit)

    def read(self) -> None:
        self.clear("Reading…")
        self.table = None
        if not self.file.name or len(self.file.getbuffer()) < self.size:
            raise ValueError("Upload a file first.")
        self.file.seek(0)
        self.table = read_numbered(self.file, Options(**self.settings.options))
        self.analyse()

    def analyse(self) -> None:
        if self.table is None:
            return
        self.clear("Working…")
        reasons = reasons_to_leave_out(self.table)
        usable = [name for name in self.table if reasons.get(name) not in UNUSABLE]
        used = {name: self.ticks.get(name, name not in reasons) for name in usable}
        self.columns.show(used)
        ticked = {name for name in usable if used[name]}
        is_exact = self.insists or ticked & reasons.keys()
        unticked = {n: EXCLUDED for n in usable if not (used[n] or n in reasons)}
        arguments = self.table, ticked if is_exact else None, unticked
        self.show(analysis_of(*arguments, standardize=self.standardize.value))

    def show(self, fit: Analysis) -> None:
        self.clear("Drawing…")
        self.M.max = len(fit.summary)
        if self.wanted_m:
            fit = fit.with_components(min(self.wanted_m, self.M.max))
        self.M.value = fit.n_components
        self.report.value = fit.to_html()
        self.fit, self.saver.disabled = fit, False
        self.say(f"The report on {self.file.name} is below.")

    def save(self) -> None:
        assert self.fit is not None  # or the button is disabled
        name = Path(self.file.name).stem
        for number in count(1):  # the first names that replace nothing
            stem = name if number == 1 else f"{name}_{number}"
            scores, report = Path(f"{stem}_scores.csv"), Path(f"{stem}_report.html")
            if not (scores.exists() or report.exists()):
                break
        self.fit.with_components(self.M.value).save_scores(scores)
        self.fit.save_report(report)
        self.say(f"Saved {scores} and {report} beside this notebook.")
