"""How the models stand against the simple methods, and against each other."""

from collections.abc import Sequence

from workbench.baselines import CONSTANT, RANDOM
from workbench.domain.estimate import Estimate
from workbench.domain.message import Message, caution, good, note, problem
from workbench.domain.number_format import Unit, shown
from workbench.domain.wording import listed
from workbench.findings.messages.phrases import Measured, gap, size
from workbench.results.evaluation import ModelEntry


def _the(baseline: ModelEntry) -> str:
    title = baseline.title.lower()
    return {
        RANDOM: "a random guess",
        CONSTANT: f"a constant answer ({title})",
    }.get(baseline.name, f"the {title}")


@caution
def incomparable(model: str, measure: Measured, reason: Message) -> str:
    return f"{model} cannot be compared with the simple methods on {measure.words.inline}. {reason}"


@problem
def worse_than_baseline(model: str, baseline: ModelEntry) -> str:
    return f"{model} does not beat the simple methods: it is worse than {_the(baseline)}."


@caution
def level_with_baseline(model: str, baseline: ModelEntry, unproven: bool) -> str:
    """`unproven`: more cases could still show a lead."""
    return (
        f"{model} {'is not shown to' if unproven else 'does not'} beat the simple methods: "
        f"these cases cannot tell it apart from {_the(baseline)}."
    )


@note
def no_worse(margin: float) -> str:
    return f"It is shown to be no worse than any of them, to within {margin:.0%}."


@note
def lead_rests_on_cut_off() -> str:
    return "Picking its cut-off on these cases could explain its lead."


@note
def lead_rests_on_outcomes() -> str:
    return "It leads on the cases with an outcome, but not clearly once the missing ones are allowed for."


def _beats(model: str, partial: bool) -> str:
    return f"{model}, on the cases that it answered, beats" if partial else f"{model} beats"


@note
def beats_some_baselines(model: str, baselines: Sequence[ModelEntry], partial: bool) -> str:
    return f"{_beats(model, partial)} {listed(map(_the, baselines))}."


@good
def beats_all_baselines(model: str, best: ModelEntry, partial: bool) -> str:
    return f"{_beats(model, partial)} all the simple methods, the best of which is {_the(best)}."


@note
def figures(measure: Measured, own: float, rival: float, lead: Estimate) -> str:
    text = f"{measure.words.full}: {shown(own, measure.unit)} against {shown(rival, measure.unit)}"
    if lead.value is None:
        return f"{text}."
    way = "better by" if lead.value > 0 else "worse by" if lead.value else "a difference of"
    return f"{text}, {way} {gap(size(lead), measure.unit)}."


@note
def baselines_untried(baselines: Sequence[ModelEntry], reason: Message) -> str:
    return f"It was not compared with {listed(map(_the, baselines), last='or')}. {reason}"


@note
def no_models() -> str:
    return "No model has been added: these are the simple methods alone."


def _do_not(losers: Sequence[str], unproven: bool) -> str:
    one = len(losers) == 1
    verb = f"{'is' if one else 'are'} not shown to" if unproven else f"{'does' if one else 'do'} not"
    return f"{listed(losers)} {verb}"


@good
def some_win(winners: Sequence[str], losers: Sequence[str], unproven: bool, all_tried: bool) -> str:
    """`unproven`: more cases could still show that a loser leads."""
    tried = "" if all_tried else " that could be tried"
    rest = f"; {_do_not(losers, unproven)}" if losers else ""
    return f"{listed(winners)} {'beats' if len(winners) == 1 else 'beat'} the simple methods{tried}{rest}."


@caution
def all_lose(unproven: bool) -> str:
    return f"No model {'is shown to beat' if unproven else 'beats'} the simple methods."


@caution
def some_lose(losers: Sequence[str], unproven: bool) -> str:
    return f"{_do_not(losers, unproven)} beat the simple methods."


@note
def unanswered_left_out(models: Sequence[str]) -> str:
    return f"That leaves out the cases that {listed(models)} could not answer."


@note
def not_compared(models: Sequence[str]) -> str:
    return f"{listed(models)} {'was' if len(models) == 1 else 'were'} not compared with simple methods."


@note
def scores(models: Sequence[str], figures: Sequence[float], measure: Measured) -> str:
    each = [
        f"{shown(figure, measure.unit)} for {model}" for model, figure in zip(models, figures, strict=True)
    ]
    return f"{measure.words.title}: {listed(each)}."


@note
def main_measure(measure: Measured) -> str:
    return f"The main measure is {measure.words.inline}."


@note
def auc_undefined(models: Sequence[str]) -> str:
    return f"Ranking quality (AUC) could give other verdicts, but is undefined for {listed(models)}."


@note
def best_model(
    model: str, among: int, figure: float, unit: Unit, level_with: Sequence[str], partial: bool
) -> str:
    cases = "that they all answered" if partial else "as supplied"
    start = f"On the cases {cases}, {model} does best of the {among} models ({shown(figure, unit)})"
    if level_with:
        return f"{start}, but the evidence cannot separate it from {listed(level_with)}."
    return f"{start}, by more than chance explains."


@note
def none_best(model: str, figure: float, unit: Unit, level_with: Sequence[str]) -> str:
    return f"No model does best: {model} ({shown(figure, unit)}) cannot be told from {listed(level_with)}."


@note
def leads_on_judges_word(model: str, figure: float, unit: Unit) -> str:
    return (
        f"The judge marks {model} highest ({shown(figure, unit)}), "
        "but no model is named best until its marks are checked under Answers."
    )


@note
def best_that_passes(model: str, measure: Measured, level_with: Sequence[str]) -> str:
    if level_with:
        return f"On {measure.words.inline}, these cases cannot separate {model} from {listed(level_with)}."
    return f"Of these, {model} is clearly the best on {measure.words.inline}."


@note
def answers_only_some(
    model: str, rival: str, shared: int, own: float | None, other: float | None, unit: Unit
) -> str:
    start = f"{model} answers only some of the cases, so it is not ranked."
    if own is None or other is None:
        return start
    return (
        f"{start} On the {shared:,} that both answered, {rival} scores {shown(other, unit)} "
        f"and {model} {shown(own, unit)}."
    )


@note
def each_answers_some(shared: int, leader: str | None, figure: float | None, unit: Unit) -> str:
    start = "The models answer different cases, so none is the best overall."
    if leader is None or figure is None:
        return start
    return f"{start} On the {shared:,} that they all answered, {leader} leads ({shown(figure, unit)})."


@caution
def one_outcome_only() -> str:
    return "Only one outcome occurs in these cases, so nothing is compared with simple methods."
