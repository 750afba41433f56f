"""What an attack achieved, and what changing only a sensitive column does."""

from collections.abc import Sequence

from workbench.domain.estimate import Estimate
from workbench.domain.message import Message, caution, good, note
from workbench.domain.number_format import Unit
from workbench.domain.wording import counted, listed, quoted
from workbench.findings.messages.phrases import gap, share, under


def _tried(cases: int, numeric: bool) -> str:
    return f"{counted(cases, 'case')} tried" + ", all of which it had got right" * (not numeric)


@note
def not_fooled(model: str, scenario: str, strength: float, tried: int, numeric: bool) -> str:
    return f"No change was found that fools {model} {under(scenario, strength)}, in {_tried(tried, numeric)}."


@caution
def fooled(
    model: str,
    scenario: str,
    strength: float,
    rate: Estimate,
    tried: int,
    numeric: bool,
    columns: Sequence[str],
) -> str:
    through = f", most often through {listed(columns)}" if columns else ""
    return (
        f"{model} can be fooled {under(scenario, strength)} in {share(rate)} of "
        f"{_tried(tried, numeric)}{through}."
    )


@note
def one_word_is_enough(count: int, fooled: int) -> str:
    return f"Changing one word per text is enough in {count:,} of those {fooled:,}."


@note
def median_effort(percent: int) -> str:
    return f"Half of those need no more than {percent}% of the change allowed."


@note
def search_method(method: str) -> str:
    return f"Method: {method}."


@note
def what_fools_a_regression() -> str:
    return "Fooled means that its error grows by a tenth of the outcome’s standard deviation."


@note
def upper_bound() -> str:
    return "A cleverer attack may do better, so this is an upper bound on its robustness, not proof."


def _changed(cases: int, columns: Sequence[str]) -> str:
    return f"the {counted(cases, 'case')} in which only {listed(columns)} was changed"


@caution
def answers_flip(model: str, flips: Estimate, cases: int, columns: Sequence[str]) -> str:
    return f"{model} changes its answer in {share(flips)} of {_changed(cases, columns)}."


@caution
def reacts_without_flips(model: str, cases: int, columns: Sequence[str]) -> str:
    return f"{model} changes no answer in {_changed(cases, columns)}, but it does react to {listed(columns)}."


@caution
def reacts(model: str, cases: int, columns: Sequence[str]) -> str:
    return f"{model} reacts to {listed(columns)}, in {_changed(cases, columns)}."


@good
def no_flips(model: str, cases: int, columns: Sequence[str]) -> str:
    return (
        f"{model} changes no answer in {_changed(cases, columns)}. "
        "It may still treat groups differently through other columns."
    )


@note
def flips_untested(model: str, columns: Sequence[str], reason: Message) -> str:
    return f"{model} with only {listed(columns)} changed. {reason}"


@note
def output_moves(
    output: str, outcome: str, distance: Estimate, group: str | None = None, move: Estimate | None = None
) -> str:
    """`output` is chance, score or prediction. `group` is the one that moves most, by `move`."""
    unit: Unit = "share" if output == "chance" else "amount"
    what = f"its stated chance of {outcome}" if output == "chance" else f"its {output}"
    text = f"On average {what} moves by {gap(distance, unit)}"
    if move is None:
        return f"{text}."
    way, by = ("rises", move) if move.above(0) else ("falls", move.negated())
    return f"{text}; it {way} by {gap(by, unit)} where {quoted(group)} is replaced."
