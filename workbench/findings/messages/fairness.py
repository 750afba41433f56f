"""Where groups are served differently."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.domain.estimate import Estimate
from workbench.domain.message import caution, note
from workbench.domain.number_format import Unit, shown, shown_estimate
from workbench.domain.wording import counted, listed, quoted
from workbench.findings.messages.phrases import Measured, value


class GroupFigure(NamedTuple):
    group: str
    estimate: Estimate


class GroupChances(NamedTuple):
    """The mean stated chance, and the share that came true."""

    group: str
    stated: float
    observed: float


def _figure(of: GroupFigure, unit: Unit) -> str:
    return f"{shown_estimate(of.estimate, unit)} for {quoted(of.group)}"


def _rate(of: GroupFigure) -> str:
    return f"{value(of.estimate)} of {quoted(of.group)} ({counted(of.estimate.n, 'case')})"


@caution
def errors_differ(model: str, column: str, slight: bool, between_largest: bool) -> str:
    also = ", also between the two largest groups" * between_largest
    return f"{model} makes errors that differ{' slightly' * slight} by {column}{also}."


@caution
def errors_differ_but_ranks_alike(
    model: str, column: str, measures: Sequence[Measured], alike: Sequence[str], has_more_groups: bool
) -> str:
    which = "the two largest groups" if has_more_groups else "both groups"
    return (
        f"With {model}, {listed(each.words.term + 's' for each in measures)} differ by {column}, "
        f"while the score ranks cases about equally well in {which}, {listed(map(quoted, alike))}."
    )


@caution
def works_less_well(
    model: str, column: str, measure: Measured, worse: GroupFigure, better: GroupFigure, guessing: bool
) -> str:
    how = "is not shown to beat a coin toss" if guessing else "works less well"
    return (
        f"{model} {how} where {column} is {quoted(worse.group)}. {measure.words.full}: "
        f"{_figure(worse, measure.unit)}, against {_figure(better, measure.unit)}."
    )


@caution
def chances_differ(
    model: str, column: str, outcome: str | None, higher: GroupChances, lower: GroupChances
) -> str:
    """With no `outcome`, the chances are its confidence in its answers."""
    what = f"{outcome} is more common" if outcome else "it is right more often"
    figures = (
        f"{shown(each.stated, 'share')} stated and {shown(each.observed, 'share')} observed "
        f"for {quoted(each.group)}"
        for each in (higher, lower)
    )
    return (
        f"The chances of {model} mean different things by {column}: at the same stated chance, {what} for "
        f"{quoted(higher.group)} than for {quoted(lower.group)}. On average: {'; '.join(figures)}."
    )


@caution
def chances_say_less(model: str, column: str, worse: str, better: str) -> str:
    return (
        f"The chances of {model} mean different things by {column}: outcomes follow them less closely for "
        f"{quoted(worse)} than for {quoted(better)}."
    )


@note
def gaps(measure: Measured, pairs: Sequence[tuple[GroupFigure, GroupFigure]]) -> str:
    """In each pair, the worse comes first."""
    against: dict[GroupFigure, list[str]] = {}
    for worse, better in pairs:
        against.setdefault(worse, []).append(_figure(better, measure.unit))
    parts = (f"{_figure(worse, measure.unit)}, against {listed(rest)}" for worse, rest in against.items())
    return f"{measure.words.full}: {'; and '.join(parts)}."


@note
def largest_do_not_differ(groups: Sequence[str]) -> str:
    return f"The two largest groups, {listed(map(quoted, groups))}, do not clearly differ."


@note
def largest_differ_too() -> str:
    return "Those two groups differ in their errors too."


@note
def ranking_by_group(measure: Measured, figures: Sequence[GroupFigure]) -> str:
    return f"{measure.words.full}: {' and '.join(_figure(each, 'index') for each in figures)}."


@note
def no_clear_gap(model: str, columns: Sequence[str]) -> str:
    return (
        f"{model} shows no clear difference in errors by {listed(columns, last='or')}. "
        "Where a group is small, its wide range can still hide one."
    )


@caution
def low_impact_ratio(
    model: str,
    column: str,
    favourable: str,
    lowest: GroupFigure,
    highest: GroupFigure,
    largest: Sequence[GroupFigure],
    ratio: Estimate,
    limit: float,
) -> str:
    rates = (
        f"By {column}, {model} decides {quoted(favourable)} for {_rate(lowest)}, against {_rate(highest)}."
    )
    others = f" In the two largest groups it does so for {listed(map(_rate, largest))}." if largest else ""
    side = (
        ", below the screening line of"
        if ratio.below(limit)
        else ": too few cases to say whether it is below"
    )
    verdict = f"impact ratio is {shown_estimate(ratio, 'index')}{side} {limit:g}."
    return f"{rates} The {verdict}{others}"


@caution
def reference_treated_worse(
    model: str, column: str, favourable: str, reference: GroupFigure, other: GroupFigure
) -> str:
    return (
        f"By {column}, the reference group is itself treated worse: {model} decides {quoted(favourable)} for "
        f"{_rate(reference)}, against {_rate(other)}."
    )


@caution
def verdict_on_those_selected() -> str:
    return "Figures of right and wrong describe only those selected, since few others have an outcome."
