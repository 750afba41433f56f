"""The kinds of chart, and their axes."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from workbench.domain.estimate import Estimate
from workbench.domain.number_format import Unit
from workbench.domain.review_settings import Pin
from workbench.domain.selection import Clause
from workbench.results.evaluation import ModelEntry


@dataclass(frozen=True)
class Axis:
    """A range, with its labelled ticks."""

    low: float = 0.0
    high: float = 1.0
    ticks: tuple[tuple[float, str], ...] = ()
    title: str = ""
    log: bool = False

    def place(self, value: float) -> float:
        """From 0 at the low end to 1 at the high end."""
        if self.log:
            return min(math.log(max(value / self.low, 1), self.high / self.low), 1.0)
        return min(max((value - self.low) / (self.high - self.low), 0.0), 1.0)

    def value_at(self, place: float) -> float:
        if self.log:
            return float(self.low * (self.high / self.low) ** place)
        return self.low + place * (self.high - self.low)


def axis_over(values: Iterable[float | None], unit: Unit, title: str = "") -> Axis:
    """Round ticks that enclose the values."""
    found = [value for value in values if value is not None and math.isfinite(value)] or [0.0, 1.0]
    low, high = min(found), max(found)
    least = max(abs(high) * 1e-3, 1e-9) if unit == "amount" else 0.02
    if high - low < least:
        # Zooming further would make a trivial difference look large.
        low, high = (low - least, high) if high >= 1 else (low, high + least)
    rough = (high - low) / (5 if unit == "amount" else 4)
    factors = (1, 2, 5, 10) if unit == "amount" else (1, 2, 2.5, 5, 10)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in factors if power * factor >= rough * (1 - 1e-9))
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    scale, suffix = (100, "%") if unit == "share" else (1, "")
    decimals = next(
        (d for d in range(12) if abs(round(step * scale, d) - step * scale) < step * scale * 1e-6), 12
    )
    ticks = [
        (i * step, f"{i * step * scale + 0.0:,.{decimals}f}{suffix}".replace("-", "−"))
        for i in range(first, last + 1)
    ]
    return Axis(first * step, last * step, tuple(ticks), title)


def log_axis(low: float, high: float) -> Axis:
    """For shares that differ many times over. It starts at a tick, and ends just past `high`."""
    steps = [factor / 10**power for power in range(5, 0, -1) for factor in (1, 3)] + [1.0]
    first = max([0, *(place for place, step in enumerate(steps[:-1]) if step <= low)])
    top = max(min(1.1 * high, 1.0), steps[first + 1])
    ticks = tuple((step, f"{100 * step:g}%") for step in steps[first:] if step <= top)
    return Axis(steps[first], top, ticks, log=True)


def trimmed(axis: Axis, low: float, high: float) -> Axis:
    """The same ticks, on an axis that stops where the values do."""
    inside = tuple(tick for tick in axis.ticks if low <= tick[0] <= high)
    return replace(axis, low=low, high=high, ticks=inside) if len(inside) > 1 else axis


def ends(estimates: Iterable[Estimate]) -> list[float | None]:
    """Each value and both ends of its interval, which an axis must cover."""
    return [number for estimate in estimates for number in (estimate.low, estimate.value, estimate.high)]


@dataclass(frozen=True)
class Mark:
    """One model's estimate as a point, with its label and the window's tooltip."""

    who: ModelEntry
    estimate: Estimate
    text: str
    tip: str
    x: float = 0.0
    """Where it stands along a line."""
    x_range: tuple[float, float] | None = None


@dataclass(frozen=True)
class DotRow:
    """A row with no marks is a heading. Choosing a row selects the cases of its `clause`."""

    label: str
    marks: tuple[Mark, ...] = ()
    clause: Clause | None = None
    selected: bool = False


@dataclass(frozen=True, kw_only=True)
class Chart:
    """What to draw, as data. The window and the report each draw it in their own way."""

    title: str
    subtitle: str = ""
    explanation: str = ""
    empty: str = ""
    """Why there is nothing to draw, and what to do about it."""
    legend: tuple[ModelEntry, ...] = ()
    pin: Pin | None = None
    """How to draw it again, where it can be pinned to the report."""


@dataclass(frozen=True, kw_only=True)
class DotChart(Chart):
    """Rows of estimates with their intervals, on one axis."""

    rows: tuple[DotRow, ...] = ()
    axis: Axis = Axis()
    reference: float | None = None


@dataclass(frozen=True)
class Line:
    """One model's series of points."""

    who: ModelEntry
    marks: tuple[Mark, ...]
    plain: bool = False
    """A curve of many points, drawn without markers or whiskers."""


@dataclass(frozen=True)
class Bar:
    """`height` is a share of the tallest bar."""

    who: ModelEntry
    left: float
    right: float
    height: float


@dataclass(frozen=True)
class Callout:
    """Words that point at one spot of a model's line. The other lines are then drawn faintly."""

    who: ModelEntry
    x: float
    y: float
    text: str


@dataclass(frozen=True, kw_only=True)
class LineChart(Chart):
    """Series of points on two axes."""

    lines: tuple[Line, ...] = ()
    x: Axis = Axis()
    y: Axis = Axis()
    bands: bool = False
    """Ranges are drawn as bands along named lines, rather than as a whisker at each point."""
    named_points: bool = False
    bars: tuple[Bar, ...] = ()
    cloud: tuple[tuple[ModelEntry, tuple[tuple[float, float], ...]], ...] = ()
    """A sample of single cases, drawn faintly behind the lines."""
    ideal: tuple[tuple[float, float], tuple[float, float]] | None = None
    edges: tuple[float, ...] = ()
    """Where a dragged selection can start and end."""
    chosen: tuple[float, float] | None = None
    cursor: float | None = None
    """An upright line that can be dragged."""
    callout: Callout | None = None

    def opacity(self, who: ModelEntry) -> float:
        return 0.3 if self.callout and who != self.callout.who else 1.0

    @property
    def callout_corner(self) -> tuple[float, float]:
        """Of the four, as places on the axes, the one that lies furthest from every line."""
        spots = [
            (self.x.place(m.x), self.y.place(m.estimate.value or 0)) for e in self.lines for m in e.marks
        ]

        def room(corner: tuple[float, float]) -> float:
            beside = [abs(y - corner[1]) for x, y in spots if abs(x - corner[0]) < 0.65]
            return min(beside, default=1.0)

        return max(((0.0, 1.0), (1.0, 0.0), (0.0, 0.0), (1.0, 1.0)), key=room)


@dataclass(frozen=True)
class Patch:
    """One cell of a heat map. Choosing it selects the cases of its `clauses`."""

    text: str
    detail: str = ""
    tip: str = ""
    shade: float | None = None
    """From 0 to 1; None leaves it blank."""
    alarming: bool = False
    """Shaded in the colour of a problem rather than the neutral one."""
    unsure: bool = False
    """Hatched, because it rests on too few cases."""
    clauses: tuple[Clause, ...] = ()
    selected: bool = False
    key: object = None
    """What choosing it opens, where that is no selection."""

    @property
    def choosable(self) -> bool:
        return bool(self.clauses) or self.key is not None


@dataclass(frozen=True, kw_only=True)
class HeatMap(Chart):
    """A grid of shaded cells."""

    rows: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    patches: tuple[tuple[Patch, ...], ...] = ()
    down: str = ""
    across: str = ""
    """What the rows and the columns are."""
