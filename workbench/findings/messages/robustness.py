"""What a scenario costs a model."""

from collections.abc import Sequence

from workbench.domain.estimate import Estimate
from workbench.domain.message import Message, caution, good, note, problem
from workbench.domain.number_format import shown
from workbench.domain.wording import amount, listed, quoted
from workbench.findings.messages.phrases import Measured, for_each, gap, share, size, under


@note
def under_stress(model: str, scenario: str, strength: float, verdict: Message) -> str:
    """Its verdict is one of the next nine kinds, which are therefore phrases."""
    return f"{model} {verdict} {under(scenario, strength)}."


@problem
def cannot_answer(rate: float) -> str:
    return f"cannot answer {shown(rate, 'share')} of the cases"


@note
def cannot_be_judged(measure: Measured) -> str:
    return f"cannot be judged on {measure.words.inline}"


@good
def no_clear_loss() -> str:
    return "shows no clear loss"


@note
def possible_loss() -> str:
    return "may do somewhat worse"


@note
def mild_loss() -> str:
    return "does somewhat worse"


@caution
def clear_loss() -> str:
    return "does worse"


@problem
def brittle(others: int) -> str:
    return f"is brittle: it loses far more than the other {'models' if others > 1 else 'model'}"


@caution
def more_false_alarms() -> str:
    return "raises more false alarms per true one"


@caution
def more_mistakes() -> str:
    return "is wrong more often"


@note
def answered_cases_only() -> str:
    return "The figure and its change cover only the cases that it answered."


@note
def stressed_figure(measure: Measured, figure: float, loss: Estimate) -> str:
    lost = loss.value or 0
    change = f"{'worse' if lost > 0 else 'better'} by {gap(size(loss), measure.unit)}"
    if abs(lost) <= 1e-4 * abs(figure):
        change = "unchanged"
    return f"{measure.words.full}: {shown(figure, measure.unit)}, {change}."


@note
def answers_change(rate: float, tolerance: float) -> str:
    by = f" by more than {amount(tolerance)}" if tolerance else ""
    return f"{shown(rate, 'share')} of its answers change{by}."


@note
def measure_falls(measure: Measured, before: Estimate, after: Estimate) -> str:
    return f"{measure.words.full} falls from {share(before)} to {share(after)}."


@note
def effective_size(cases: float) -> str:
    return f"The weighted cases count as {cases:,.0f}."


@note
def falls_behind(baseline: str) -> str:
    return f"It falls behind a simple method ({baseline.lower()}) under the same stress."


@note
def scenario_unfit(scenario: str, reason: Message) -> str:
    return f"The scenario {quoted(scenario)} does not fit these cases. {reason}"


@problem
def scenario_failed(scenario: str, reason: Message) -> str:
    return f"The scenario {quoted(scenario)} failed. {reason}"


@note
def mix_hardly_changes(scenario: str) -> str:
    return f"The scenario {quoted(scenario)} hardly changes the mix of these cases. Move its slider further."


@problem
def model_failed(model: str, scenario: str, strength: float, reason: Message) -> str:
    return f"{model} failed {under(scenario, strength)}. {reason}"


@note
def untested(models: Sequence[str], scenario: str, reason: Message) -> str:
    return f"{listed(models)} under {quoted(scenario)}. {for_each(models, reason)}"
