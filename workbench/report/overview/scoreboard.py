"""Each criterion as a picture of every model's range against its limit."""

from dataclasses import dataclass
from math import inf, isfinite

from workbench.charts.chart_types import Axis, ends
from workbench.domain.criterion import EVERY_SCENARIO, Criterion
from workbench.domain.message import Message
from workbench.domain.messages import must_be_put_right
from workbench.domain.number_format import shown, shown_gap
from workbench.domain.wording import lowered, quoted
from workbench.findings.criterion_text import limit_text, scenario_titles
from workbench.findings.verdict import VerdictCell, VerdictRow
from workbench.report.overview import messages
from workbench.results.criteria.scope import by_class
from workbench.results.criteria.verdicts import measure_of
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.measures import Measure

MOST_SIDE_BY_SIDE = 4
"""With more models than this, each has a row and the criteria are the columns."""
_WORST_FIRST = ("not met", "needs your answer", "cannot be tested", "too few cases", "met", None)
_SIGNS = {"met": "✓", "not met": "✕", "too few cases": "?", None: "–"}
_MARGIN = 0.08


@dataclass(frozen=True)
class Entry:
    """One model on one strip."""

    who: ModelEntry
    cell: VerdictCell
    value: str
    """Empty where there is no figure."""

    @property
    def sign(self) -> str:
        return _SIGNS.get(self.cell.standing, "!")

    @property
    def text(self) -> str:
        """A figure that decides nothing, however many cases there are, gives way to the reason."""
        return self.value if self.value and self.cell.standing in _SIGNS else self.cell.word


@dataclass(frozen=True)
class Strip:
    """One criterion, or two that bound a measure from both sides. The axis's ticks are the limits."""

    title: str
    measure: str
    lines: tuple[VerdictRow, ...]
    axis: Axis
    passing: tuple[float, float]
    entries: tuple[Entry, ...]

    @property
    def sentence(self) -> str:
        return "; ".join(each.sentence for each in self.lines)

    @property
    def mark(self) -> str:
        return next(filter(None, (each.mark for each in self.lines)), "")


@dataclass(frozen=True)
class Scoreboard:
    models: tuple[ModelEntry, ...]
    strips: tuple[Strip, ...]
    notes: tuple[Message, ...]
    """What a sign and a figure alone would leave the reader to get wrong."""
    unsettled: bool
    """Whether a question mark stands beside a figure."""


def _words(evaluation: Evaluation, criterion: Criterion, measure: Measure) -> tuple[str, str]:
    """What is asked for, in a few words; and which figure is held to the limit."""
    words, setup = measure.words, evaluation.setup
    title, detail = words.title, [words.term]
    if criterion.form == "gap":
        title, detail = f"Alike by {criterion.column or 'group'}", [f"gap in {lowered(words.title)}"]
    elif criterion.form != "level":
        rival = "every simple method" if criterion.form == "baselines" else "the current model"
        title = f"{'Keeps up with' if criterion.limit < 0 else 'Beats'} {rival}"
        detail = [f"lead in {words.inline}"]
    if criterion.group is not None:
        detail.append(f"where {criterion.column} is {quoted(criterion.group)}")
    elif by_class(criterion, setup):
        detail.append("for each outcome")
    elif criterion.form != "gap" and (criterion.column or measure.relative):
        detail.append(f"in each {criterion.column or 'group'}")
    if criterion.under:
        named = quoted(scenario_titles(setup).get(criterion.under, criterion.under))
        title, detail = (
            f"Under {'every scenario' if criterion.under == EVERY_SCENARIO else named}",
            [words.full, *detail[1:]] if criterion.form == "level" else [title, *detail],
        )
    said = ", ".join(filter(None, detail))
    return title, said[:1].upper() + said[1:]


def _axis(criteria: list[Criterion], measure: Measure, cells: list[VerdictCell]) -> Axis:
    figures = [each.estimate for each in cells if each.estimate]
    values = [*(each.limit for each in criteria), *(each.value or 0 for each in figures)]
    # A range without end, as of a tiny group's ratio, would squeeze all the others.
    reach = 3 * (max(values) - min(values)) or inf
    known = [n for n in ends(figures) if n is not None and isfinite(n)]
    low = max(min([*values, *known]), min(values) - reach)
    high = min(max([*values, *known]), max(values) + reach)
    margin = _MARGIN * (high - low) or abs(high) / 10 or 1

    def tick(criterion: Criterion) -> str:
        if criterion.form in ("baselines", "current") and not criterion.limit:
            return "no lead"
        return limit_text(criterion.limit, measure.unit, gap=criterion.form != "level").replace("-", "−")

    return Axis(low - margin, high + margin, tuple((each.limit, tick(each)) for each in criteria))


def _value(cell: VerdictCell, criterion: Criterion, measure: Measure | None) -> str:
    if measure is None or cell.estimate is None or (value := cell.estimate.value) is None:
        return ""
    if criterion.form == "level":
        return shown(value, measure.unit)
    return "+" * (criterion.form != "gap" and value > 0) + shown_gap(value, measure.unit)


def _strip(evaluation: Evaluation, lines: list[VerdictRow]) -> Strip:
    criteria = [each.criterion for each in lines]
    measure = measure_of(evaluation, criteria[0])

    def nearest_to_failing(who: ModelEntry) -> VerdictCell:
        def rank(line: VerdictRow) -> tuple[int, float]:
            cell, criterion = line.rulings[who], line.criterion
            value = (cell.estimate and cell.estimate.value) or 0
            return _WORST_FIRST.index(cell.standing), (value - criterion.limit) * (
                1 if criterion.at_least else -1
            )

        return min(lines, key=rank).rulings[who]

    cells = {who: nearest_to_failing(who) for who in evaluation.models}
    title, detail = _words(evaluation, criteria[0], measure) if measure else (lines[0].sentence, "")
    return Strip(
        title,
        ", ".join(filter(None, (detail, "two criteria" * (len(lines) > 1)))),
        tuple(lines),
        _axis(criteria, measure, list(cells.values())) if measure else Axis(),
        (
            max((each.limit for each in criteria if each.at_least), default=-inf),
            min((each.limit for each in criteria if not each.at_least), default=inf),
        ),
        tuple(Entry(who, cell, _value(cell, criteria[0], measure)) for who, cell in cells.items()),
    )


def _paired(lines: list[VerdictRow]) -> list[list[VerdictRow]]:
    found: list[list[VerdictRow]] = []

    def completes(pair: list[VerdictRow], line: VerdictRow) -> bool:
        one, other = pair[0].criterion, line.criterion
        opposite = one.but(limit=other.limit, at_least=not one.at_least)
        return len(pair) == 1 and one.form == "level" and opposite.demand == other.demand

    for line in lines:
        if pair := next((each for each in found if completes(each, line)), None):
            pair.append(line)
        else:
            found.append([line])
    return found


def scoreboard(evaluation: Evaluation, lines: list[VerdictRow]) -> Scoreboard:
    strips = tuple(_strip(evaluation, each) for each in _paired(lines))
    remarks: dict[tuple[str, Message], list[str]] = {}
    for strip in strips:
        for entry in (each for each in strip.entries if each.cell.brief):
            remarks.setdefault((strip.title, entry.cell.brief), []).append(entry.who.title)
    everyone = len(evaluation.models)
    unsettled = any(each.sign == "?" and each.value for strip in strips for each in strip.entries)
    notes = (
        messages.footnote(title, names * (len(names) < everyone), brief)
        for (title, brief), names in remarks.items()
        if not brief.has(must_be_put_right)  # That is said once, above the criteria.
    )
    return Scoreboard(tuple(evaluation.models), strips, tuple(notes), unsettled)
