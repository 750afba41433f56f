"""What the audit of an automatic judge found."""

from collections.abc import Mapping, Sequence

from workbench.domain.estimate import Estimate
from workbench.domain.message import Message, caution, note, problem
from workbench.domain.number_format import Unit, shown_estimate
from workbench.domain.wording import counted, listed, quoted
from workbench.findings.messages.phrases import gap, share


def _the(judge: str) -> str:
    return f"The judge {quoted(judge)}"


@note
def not_run(judge: str) -> str:
    return f"{_the(judge)} has not scored these answers yet."


@note
def simulated() -> str:
    return "The ratings are simulated."


@caution
def unchecked(judge: str, reason: Message) -> str:
    return f"{_the(judge)} has not been checked against people. {reason}"


@note
def no_panel() -> str:
    return "No panel in use has answered its question."


@note
def have_sample_rated() -> str:
    return "Have experts rate a random sample."


def _correlation(agreement: Estimate, rater: Estimate) -> str:
    return (
        f"its rank correlation is {shown_estimate(agreement, 'index')} on {counted(agreement.n, 'case')}"
        + f", and one rater’s with the others is {shown_estimate(rater, 'index')}" * rater.defined
    )


@caution
def does_not_follow(judge: str, agreement: Estimate, rater: Estimate) -> str:
    return f"{_the(judge)} has not been shown to follow the panel at all: {_correlation(agreement, rater)}."


@caution
def follows_weakly(judge: str, agreement: Estimate, rater: Estimate) -> str:
    return f"{_the(judge)} follows the panel only weakly: {_correlation(agreement, rater)}."


@note
def follows_less_than_a_rater(judge: str, agreement: Estimate, rater: Estimate) -> str:
    return (
        f"{_the(judge)} follows the panel, but less closely than a person does: "
        f"{_correlation(agreement, rater)}."
    )


@note
def follows(judge: str, agreement: Estimate, rater: Estimate, closely: bool) -> str:
    degree = "" if closely else " to some degree"
    return f"{_the(judge)} follows the panel{degree}: {_correlation(agreement, rater)}."


@note
def rely_on_people() -> str:
    return "Rely on the figures from people, helped by the judge, rather than on the judge’s own."


@caution
def position_bias(judge: str, first: Estimate) -> str:
    return (
        f"{_the(judge)} is swayed by the order: it picks the answer shown first {share(first)} of the time. "
        "Both orders are averaged, which turns such choices into ties."
    )


@problem
def missed_critical(judge: str, missed: int, critical: int, at_least: bool) -> str:
    return (
        f"{_the(judge)} missed {'at least ' * at_least}{missed:,} of the {counted(critical, 'answer')} "
        "marked as critical."
    )


@caution
def may_miss_critical(judge: str, critical: int, recorded: str) -> str:
    return (
        f"{_the(judge)} has not been shown to catch the {counted(critical, 'answer')} marked as critical: "
        f"its scores record only whether it chose {quoted(recorded)}."
    )


@note
def keep_people() -> str:
    return "Do not let this judge replace people in looking for critical answers."


def _by(bias: Estimate, unit: Unit) -> str:
    size = gap(bias if bias.above(0) else bias.negated(), unit)
    return f"by {size}" + " on the raters’ scale" * (unit == "amount")


@caution
def generosity_bias(judge: str, bias: Estimate, unit: Unit) -> str:
    how = "kindly" if bias.above(0) else "harshly"
    return f"{_the(judge)} scores more {how} than the panel, {_by(bias, unit)}."


@caution
def length_bias(judge: str, bias: Estimate, unit: Unit) -> str:
    return (
        f"{_the(judge)} favours {'long' if bias.above(0) else 'short'} answers more than the panel does, "
        f"{_by(bias, unit)} for each doubling of length."
    )


@caution
def own_family_bias(judge: str, bias: Estimate, unit: Unit, family: Sequence[str]) -> str:
    own = f"its own family’s answers ({listed(family)})"
    how = f"favours {own} more than the panel does" if bias.above(0) else f"is harder on {own} than the panel"
    return f"{_the(judge)} {how}, {_by(bias, unit)}."


@caution
def group_bias(judge: str, bias: Estimate, unit: Unit, column: str, group: str) -> str:
    return (
        f"{_the(judge)} is {'kinder' if bias.above(0) else 'harsher'} where {column} is {quoted(group)} "
        f"than elsewhere, compared with the panel, {_by(bias, unit)}."
    )


@caution
def refers_to_missing(judge: str, names: Sequence[str]) -> str:
    return f"{_the(judge)} refers to {listed(map(quoted, names))}, which the study no longer has."


@note
def edit_judge() -> str:
    return "Edit the judge, under Rating."


@caution
def unreadable_scores(judge: str, count: int, replies: int) -> str:
    return f"{_the(judge)} gave no readable score in {count:,} of {counted(replies, 'reply', 'replies')}."


@note
def try_abler_model() -> str:
    return "Try a more capable model, or allow it longer replies."


@caution
def seen_by_raters(judge: str, columns: Sequence[str]) -> str:
    return (
        f"{_the(judge)} had its scores shown to the raters ({listed(map(quoted, columns))}), "
        "which may have swayed them."
    )


@note
def rate_without_column() -> str:
    return "Have new cases rated without that column."


@note
def saves_ratings(judge: str, ratings: int) -> str:
    return (
        f"{_the(judge)} narrows the panel’s ranges as much as about {counted(ratings, 'more rating')} "
        "would have."
    )


@caution
def only_a_judge(judge: str, scores: Mapping[str, Estimate], unit: Unit) -> str:
    figures = listed(f"{model} {shown_estimate(score, unit)}" for model, score in scores.items())
    return (
        f"Only a model’s scores count so far, those of the judge {quoted(judge)}: {figures}. "
        "Have experts rate a sample before relying on that."
    )


@note
def nothing_marks_answers() -> str:
    return "Nothing marks these answers right or wrong yet. Have experts rate them, or add a judge."
