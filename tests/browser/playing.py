"""A playground, handled as a reader handles it. For the tests and the benchmark."""

from typing import Any

from playwright.sync_api import FloatRect, Locator, expect

from bookpage.playgrounds import defined_by, programs
from booksite.kernels import code_cells, read
from pcabook.teaching.play import Points
from pcabook.teaching.play.controls import Control
from pcabook.teaching.play.definition import Playground
from tests.browser.servers import ROOT

PROGRAMS = {
    path.stem: found
    for path in sorted((ROOT / "chapters").glob("*.ipynb"))
    if (found := programs([cell.source for cell in code_cells(read(path))]))
}


def box_of(element: Locator) -> FloatRect:
    box = element.bounding_box()
    assert box
    return box


def middle_of(element: Locator) -> tuple[float, float]:
    box = box_of(element)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Played:
    """Playground `index` of a chapter, on a page and in the native package."""

    def __init__(self, page: Any, chapter: str, index: int = 0) -> None:
        self.page = page
        self.native: Playground = defined_by(PROGRAMS[chapter][index])
        self.figure = page.locator(".playground").nth(index)
        self.sentence = self.figure.locator(".playground-sentence")
        self.points = self.figure.locator(".playground-grip[aria-hidden]")
        self.direct = {
            name: control
            for name, control in self.native.controls.items()
            if isinstance(control, Control)
        }

    def button(self, name: str) -> Locator:
        return self.figure.get_by_role("button", name=name)

    def surface(self, panel: int = 0) -> Locator:
        return self.figure.locator(".playground-surface").nth(panel)

    def stop_for(self, control: Control) -> Locator:
        """The element that takes the keyboard."""
        panel = self.figure.locator(".playground-panel").nth(control.panel)
        ending = " " if isinstance(control, Points) else ","
        return panel.get_by_role("application").and_(
            panel.locator(f'[aria-label^="{control.label}{ending}"]')
        )

    def press(self, control: Control) -> tuple[float, float]:
        """Hold the mouse down on a control. Gives the place."""
        self.surface(control.panel).evaluate(
            "s => s.scrollIntoView({block: 'center', behavior: 'instant'})"
        )
        self.surface(control.panel).hover(force=True)
        place = middle_of(self.stop_for(control))
        self.page.mouse.move(*place)
        self.page.mouse.down()
        return place

    def drag(self, control: Control) -> None:
        """To a place near the top left corner, where no control starts."""
        self.press(control)
        box = box_of(self.surface(control.panel))
        x, y = box["x"] + 0.15 * box["width"], box["y"] + 0.2 * box["height"]
        self.page.mouse.move(x, y, steps=6)
        self.page.mouse.up()

    def settled(self) -> str:
        """The sentence, once Python has caught up."""
        expect(self.figure).not_to_have_attribute("aria-busy", "true", timeout=180_000)
        expect(self.figure).to_have_attribute("data-stale", "")
        return self.sentence.text_content()

    def marks(self) -> list[str]:
        paths = self.figure.locator(".playground-marks path")
        return paths.evaluate_all("all => all.map(path => path.getAttribute('d'))")
