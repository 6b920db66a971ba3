"""What a slider is: a label and the values that it can take."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

SYMBOLS = {"sigma": "σ", "theta": "θ", "epsilon": "ε", "rho": "ρ", "alpha": "α"}


@dataclass(frozen=True)
class Slider:
    """The values of one parameter, how each is written, and the index to start at."""

    values: tuple[Any, ...]
    texts: tuple[str, ...]
    label: str
    start: int

    def index(self, value: Any) -> int:
        """Of the value that is nearest to this one."""
        if isinstance(value, Real):
            gaps = [abs(own - value) for own in self.values]
            return gaps.index(min(gaps))
        return self.values.index(value)

    def argument(self, index: int) -> Any:
        return self.values[index]

    def layout(self) -> dict[str, Any]:
        shown = {"label": self.label, "texts": self.texts, "start": self.start}
        return {"kind": "Slider"} | shown


def slider(
    values: Iterable[Any], label: str = "", *, start: Any = None, unit: str = ""
) -> Slider:
    """Describe a slider for a figure, where a plain list of values is not enough.

    `label` stands beside it, such as "noise σ", and `unit` follows the value. It
    opens at the value nearest to `start`, or else in the middle.
    """
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"A slider needs a list of values, not {values!r}.")
    values = tuple(values)
    if len(values) < 2:
        raise ValueError(f"A slider needs at least two values, not {len(values)}.")
    texts = tuple(text + unit for text in _written(values))
    middle = Slider(values, texts, label, (len(values) - 1) // 2)
    return middle if start is None else replace(middle, start=middle.index(start))


def labelled(name: str, values: Iterable[Any] | Slider) -> Slider:
    """The slider for the parameter `name`, which is its label if it has no other."""
    given = values if isinstance(values, Slider) else slider(values)
    label = given.label or SYMBOLS.get(name, name.replace("_", " "))
    return replace(given, label=label)


def _written(values: tuple[Any, ...]) -> list[str]:
    """Write the values with the fewest digits, from three, that tell them apart."""
    for digits in range(3, 18):
        texts = [_write(value, digits) for value in values]
        if len(set(texts)) == len(texts):
            return texts
    raise ValueError(f"A slider's values must all differ: {', '.join(texts)}.")


def _write(value: Any, digits: int) -> str:
    if not isinstance(value, Real):
        return str(value)
    if not isinstance(value, Integral):
        value = float(f"{float(value) + 0.0:.{digits}g}")
    return f"{value:,.15g}".replace("-", "−")
