"""A criterion's name: what it demands, as a sentence."""

from workbench.domain.criterion import EVERY_SCENARIO, MAIN, Criterion
from workbench.domain.labels import label_text
from workbench.domain.number_format import Unit
from workbench.domain.setup import Setup
from workbench.domain.wording import amount, lowered, quoted
from workbench.results.case_words import rewording
from workbench.results.criteria.scope import by_class
from workbench.results.measures import measures
from workbench.tasks.metrics import Metric
from workbench.tasks.task import Task


def limit_text(limit: float, unit: Unit, *, gap: bool = False) -> str:
    """As it was typed, never rounded."""
    if unit != "share":
        return label_text(round(limit, 12))
    number = label_text(round(100 * limit, 10))
    return f"{number} point{'s' * (number != '1')}" if gap else f"{number}%"


def scenario_titles(setup: Setup) -> dict[str, str]:
    """By name, the scenarios that a criterion can be set under."""
    return {each.name: each.title for each in setup.scenarios} | {
        each.name: each.title for each in setup.probes if each.included
    }


def _where(criterion: Criterion, task: Task) -> str:
    parts = []
    if criterion.form == "level" and by_class(criterion, task.setup):
        pass  # The sentence itself names the outcome.
    elif criterion.group is not None:
        parts.append(f"where {criterion.column} is {quoted(criterion.group)}")
    elif criterion.column and criterion.form != "gap":
        parts.append(f"in each {criterion.column} group")
    elif (measure := measures(task).get(criterion.metric)) and measure.relative:
        parts.append("in every group")
    if criterion.under == EVERY_SCENARIO:
        parts.append("under every scenario")
    elif criterion.under:
        parts.append(f"under {quoted(scenario_titles(task.setup).get(criterion.under, criterion.under))}")
    return "".join(f", {part}" for part in parts)


def demand(criterion: Criterion, task: Task, main: Metric | None = None) -> str:
    """What it demands. `main` is the main measure, once that is known."""
    measure = measures(task).get(main.name if main and criterion.metric == MAIN else criterion.metric)
    unit, side = measure.unit if measure else "index", "at least" if criterion.at_least else "at most"
    name = (
        measure.words.full
        if measure
        else "The main measure"
        if criterion.metric == MAIN
        else criterion.metric
    )
    gap = limit_text(abs(criterion.limit), unit, gap=True)
    if criterion.form == "gap":
        start = (
            f"{name} differs by {side} {gap} between "
            f"{f'{criterion.column} ' if criterion.column else 'any two '}groups"
        )
    elif criterion.form == "level":
        limit = f"{side} {limit_text(criterion.limit, unit)}"
        plain = measure.words.demand if measure else ""
        if by_class(criterion, task.setup):
            which = (
                f"{quoted(task.setup.naming.outcome(criterion.group))} cases"
                if criterion.group
                else "the cases of every outcome"
            )
            plain = f"Finds … of {which}"
        start = plain.replace(" … ", f" {limit} ", 1) if plain else f"{name} is {limit}"
        if measure and (tolerance := measure.tolerance(task, criterion.under)):
            start += f", counting moves of over {amount(tolerance)}"
    else:
        rival = "every simple method" if criterion.form == "baselines" else "the current model"
        if criterion.limit < 0:
            start = f"Is no more than {gap} worse than {rival} on {lowered(name)}"
        else:
            start = f"Beats {rival} {f'by at least {gap} ' * bool(criterion.limit)}on {lowered(name)}"
    return rewording(task)(start + _where(criterion, task))
