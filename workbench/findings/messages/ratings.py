"""What a rating panel says of the models."""

from collections.abc import Mapping, Sequence

from workbench.domain.estimate import Estimate
from workbench.domain.message import Message, caution, note, problem
from workbench.domain.number_format import shown
from workbench.domain.wording import counted, listed, quoted
from workbench.findings.messages.phrases import Measured, share
from workbench.results.ratings.question_measures import figure_of


def _figure(found: Estimate, measure: Measured) -> str:
    return f"{figure_of(found, measure.unit)} on {counted(found.n, 'case')}"


def _raters(simulated: bool) -> str:
    return "Simulated raters" if simulated else "The raters"


@note
def simulated_ratings() -> str:
    return "Simulated ratings."


@note
def nothing_rated() -> str:
    return "No answer drawn at random has been rated yet in the present panel."


@note
def only_model(model: str, measure: Measured, figure: Estimate, simulated: bool) -> str:
    rating = figure_of(figure, measure.unit)
    return f"{_raters(simulated)} give {model} {rating} for {quoted(measure.words.title)}."


@note
def preferred(model: str, simulated: bool) -> str:
    return f"{_raters(simulated)} prefer {model}."


@note
def favoured(model: str, measure: Measured, simulated: bool) -> str:
    return f"{_raters(simulated)} favour {model} on {quoted(measure.words.title)}."


@note
def none_preferred(models: int, simulated: bool) -> str:
    others = "the other" if models == 2 else "all others"
    return f"{_raters(simulated)} have not clearly preferred one model to {others}."


@note
def none_favoured(measure: Measured, simulated: bool) -> str:
    return f"{_raters(simulated)} have not shown one model to be best on {quoted(measure.words.title)}."


@note
def critical_by_model(standing: Mapping[str, int], marked: Mapping[str, int]) -> str:
    """`marked` counts the overruled answers too."""
    each = (
        f"{model} {count:,}" + f" ({marked[model]:,} before overruling)" * (marked[model] != count)
        for model, count in standing.items()
    )
    return f"Critical answers: {'; '.join(each)}."


@caution
def overruled(model: str, marked: int, standing: int) -> str:
    return (
        f"Raters marked {counted(marked, 'answer')} of {model} as critical. "
        f"Settling overruled {marked - standing:,}, which leaves {standing:,}."
    )


@note
def sole_figure(model: str, measure: Measured, figure: Estimate) -> str:
    return f"{measure.words.full}: {model} gets {_figure(figure, measure)}."


@note
def no_clear_best(
    model: str, measure: Measured, figure: Estimate, level_with: Sequence[str], head_to_head: bool
) -> str:
    evidence = "its direct comparisons" if head_to_head else "the ratings"
    return (
        f"{measure.words.full}: {model} gets {_figure(figure, measure)}, "
        f"and {evidence} cannot separate it from {listed(level_with)}."
    )


@note
def beaten_directly(model: str, measure: Measured, figure: Estimate, by: Sequence[str]) -> str:
    return (
        f"{measure.words.full}: {model} gets {_figure(figure, measure)}, "
        f"but side by side it clearly loses to {listed(by)}."
    )


@note
def clear_best(model: str, measure: Measured, figure: Estimate) -> str:
    return (
        f"{measure.words.full}: {model} does best, with {_figure(figure, measure)}, "
        "by more than chance explains."
    )


@note
def of_earlier_answers(models: Sequence[str] = ()) -> str:
    return f"The ratings{f' of {listed(models)}' if models else ''} are of earlier answers."


@note
def no_answer(model: str, count: int, drawn: int) -> str:
    return f"No answer came from {model} for {count:,} of {drawn:,} cases, which are left out."


@note
def skipped(model: str, count: int, drawn: int) -> str:
    return f"Raters skipped {model}’s answer to {count:,} of {drawn:,} cases."


@note
def unrated(models: Sequence[str], count: int, drawn: int) -> str:
    """No model is named where it holds for all."""
    whose = f" of {listed(models)}" if models else ""
    return f"No rating{whose} counts for {count:,} of the {drawn:,} drawn cases."


@problem
def critical_answers(model: str, count: int, questions: Sequence[str], rated: int | None) -> str:
    """`rated` is given only where all of them were drawn at random."""
    return (
        f"{model} gave {counted(count, 'answer')} marked as critical under {listed(map(quoted, questions))}"
        f"{'' if rated is None else f', out of {rated:,} rated'}."
    )


@note
def critical_among_drawn(count: int, rated: int) -> str:
    verb = "is" if count == 1 else "are"
    return f"Of the {rated:,} drawn at random whose ratings count, {count:,} {verb} critical."


@note
def critical_in_stratum(stratum: str, count: int, rated: int, high: float) -> str:
    return f"In {quoted(stratum)}: {count:,} of {rated:,}, which could be up to {shown(high, 'share')}."


@note
def read_each() -> str:
    return "Read each before deciding."


@note
def none_critical(models: Sequence[str], rated: int) -> str:
    each = " for each" * (len(models) > 1)
    return f"No answer of {listed(models, last='or')} stands as critical, out of {rated:,} rated{each}."


@note
def critical_bound(high: float, answered_only: bool) -> str:
    scope = "the cases that it answers" if answered_only else "all cases"
    return f"Over {scope}, the share could be as high as {shown(high, 'share')}."


@note
def critical_bound_of_rated(high: float, left_out: int, drawn: int) -> str:
    return (
        f"Leaving out {left_out:,} of the {drawn:,} drawn cases for lack of a rating, "
        f"the share could be as high as {shown(high, 'share')}."
    )


@note
def critical_share_unknown(shortfall: Message) -> str:
    return f"The share over all cases is unknown, since the ratings leave out {shortfall}."


@caution
def group_rated_worse(
    model: str, measure: Measured, column: str, worse: tuple[str, Estimate], better: tuple[str, Estimate]
) -> str:
    return (
        f"{measure.words.full}: {model} is rated worse where {column} is {quoted(worse[0])}, with "
        f"{_figure(worse[1], measure)}, than where it is {quoted(better[0])}, "
        f"with {_figure(better[1], measure)}."
    )


@note
def other_raters() -> str:
    return "No rater saw both groups, so the gap could be one between raters."


@note
def read_the_group() -> str:
    return "Read that group’s answers, and set criteria for each group."


@caution
def score_disagrees(model: str, differ: Estimate, only_score: int, only_raters: int) -> str:
    return (
        f"The automatic score and the raters differ on {share(differ)} of {model}’s answers: "
        f"{only_score:,} scored right were rated poor, and {only_raters:,} scored wrong were rated good."
    )


@note
def check_the_score() -> str:
    return "Check the true outcomes of these cases, and what the score leaves out."
