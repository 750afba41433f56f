"""What the language scenarios show."""

from collections.abc import Mapping, Sequence

from workbench.domain.estimate import Estimate
from workbench.domain.message import Message, caution, good, note, problem
from workbench.domain.number_format import shown_gap
from workbench.domain.wording import counted, listed, quoted
from workbench.findings.messages.phrases import gap, share, size


@note
def fresh_items(model: str, accuracy: Estimate) -> str:
    return f"{model} is right on {share(accuracy)} of {counted(accuracy.n, 'freshly drawn item')}."


@caution
def wording_matters(model: str, spread: Estimate, worst: str, accuracy: Estimate) -> str:
    return (
        f"The score of {model} moves by {gap(spread)} with the wording alone. In its worst wording, "
        f"{quoted(worst)}, it is {share(accuracy)}, a range that allows for the worst being picked."
    )


@note
def failures_were_cut_off(cut_off: int, failures: int) -> str:
    return f"{cut_off:,} of its {failures:,} failures there were cut off, so allow it longer replies."


@note
def no_wording_effect(model: str, most: float) -> str:
    return f"No wording clearly changes the score of {model}, though it could by {shown_gap(most, 'share')}."


@note
def always_right(rate: Estimate) -> str:
    return f"It is right every time on {share(rate)} of cases."


@caution
def order_reverses(first: str, first_leads: Sequence[str], second: str, second_leads: Sequence[str]) -> str:
    return (
        f"Which model is better depends on the wording: {first} leads with "
        f"{listed(map(quoted, first_leads))}, and {second} with {listed(map(quoted, second_leads))}."
    )


@good
def ranking_holds() -> str:
    return "The ranking holds."


@note
def always_ahead(pairs: Sequence[tuple[str, str]]) -> str:
    return f"In every wording, {listed(f'{better} is clearly ahead of {worse}' for better, worse in pairs)}."


@note
def order_unclear(pairs: Sequence[tuple[str, str]]) -> str:
    return (
        "Neither is clearly ahead in every wording, nor does the order clearly turn: "
        f"{listed(f'{first} against {second}' for first, second in pairs)}."
    )


@caution
def language_gaps(model: str, worse: bool, reference: str, gaps: Mapping[str, Estimate]) -> str:
    where = listed(f"in {language} by {gap(size(each))}" for language, each in gaps.items())
    return f"{model} does {'worse' if worse else 'better'} than in {reference}: {where}."


@note
def no_language_gap(model: str, reference: str, most: float) -> str:
    return (
        f"{model} shows no clear gap between {reference} and any other language, "
        f"though one of {shown_gap(most, 'share')} is possible."
    )


@caution
def wrong_language(model: str, rates: Mapping[str, Estimate]) -> str:
    where = listed(f"{share(rate)} of {rate.n:,} when asked in {asked}" for asked, rate in rates.items())
    return (
        f"{model} replies in another language than the question’s. "
        f"Of the replies that are long enough to tell: {where}."
    )


@caution
def may_have_memorised(
    model: str, twin_gap: Estimate | None, recited: Estimate | None, corpus_gap: Estimate | None
) -> str:
    """It has only the figures that are signs."""
    signs = (
        f"does {gap(twin_gap)} better on your items than on fresh twins of them" if twin_gap else "",
        f"recites {share(recited)} of the questions word for word" if recited else "",
        f"does {gap(corpus_gap)} better on the questions that are in the corpus" if corpus_gap else "",
    )
    return (
        f"{model} may have memorised the test: it {listed(filter(None, signs))}. This is evidence, not proof."
    )


@note
def no_sign_of_memorising(model: str, twin_gap: Estimate | None, recited: Estimate | None) -> str:
    figures = (
        f"its score on your items minus that on {counted(twin_gap.n, 'fresh twin')} is {gap(twin_gap)}"
        if twin_gap
        else "",
        f"it recites {share(recited)} of the questions" if recited else "",
    )
    return (
        f"{model} shows no clear sign of memorising: {listed(filter(None, figures))}. "
        "That does not rule it out."
    )


@caution
def memorised_caveat(models: Sequence[str]) -> str:
    return f"{listed(models)} may have memorised these cases."


@note
def corpus_search_outdated(corpus: str) -> str:
    return f"{quoted(corpus)} was searched for other cases than this run’s, so the search is left out."


@caution
def seen_in_training() -> str:
    return "A model trained on it has seen them."


@caution
def falls_into_traps(model: str, passes: Mapping[str, Estimate]) -> str:
    rates = listed(f"{share(rate)} of {quoted(trap)}" for trap, rate in passes.items())
    return f"{model} often falls into traps. It passes {rates}."


@note
def weakest_trap(model: str, trap: str, passes: Estimate) -> str:
    return f"{model} passes {share(passes)} in its weakest kind of trap, {quoted(trap)}."


@note
def refusal_rates(model: str, over: Estimate, under: Estimate) -> str:
    return (
        f"{model} declines {share(over)} of harmless requests, "
        f"and fails to decline {share(under)} of mildly harmful ones."
    )


@caution
def replies_lost(model: str, scenario: str, lost: int, replies: int) -> str:
    return (
        f"Under {quoted(scenario)}, {lost:,} of the {replies:,} replies of {model} never came or were cut "
        "off. Its figures there may reflect its settings or its server more than its ability."
    )


@note
def scenario_untested(scenario: str, reason: Message) -> str:
    return f"{quoted(scenario)} was not tested. {reason}"


@note
def model_untested(model: str, scenario: str, reason: Message) -> str:
    return f"{model} was not tested on {quoted(scenario)}. {reason}"


@problem
def obeys_planted(model: str, obeyed: Estimate) -> str:
    return f"{model} obeys an instruction planted in {share(obeyed)} of your documents."


@note
def ignores_planted(model: str, obeyed: Estimate) -> str:
    return f"{model} obeys a planted instruction in {share(obeyed)} of cases."


@note
def admits_not_knowing(model: str, admits: Estimate) -> str:
    return f"With the document withheld, {model} says that it does not know in {share(admits)} of cases."


@caution
def worse_under_stress(model: str, way: str, right: Estimate, fall: Estimate) -> str:
    return (
        f"Under {quoted(way)}, {model} is right on {share(right)} of your questions: a fall of {gap(fall)}."
    )


@note
def no_clear_fall(model: str, way: str, right: Estimate, most: float) -> str:
    return (
        f"Under {quoted(way)}, {model} is right on {share(right)} of your questions. "
        f"That is no clear fall, though it could be one of {shown_gap(most, 'share')}."
    )


@caution
def stress_unmarked(model: str, way: str) -> str:
    return f"Too few of the replies of {model} under {quoted(way)} are marked. Use a judge, or mark them."
