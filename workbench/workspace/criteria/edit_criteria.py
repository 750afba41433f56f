"""Setting criteria, with a record of when. Each `with_` function returns new settings."""

import re

from workbench.domain.criterion import EVERY_SCENARIO, MAIN, Criterion
from workbench.domain.errors import InputError
from workbench.domain.rating.panel import METRIC
from workbench.domain.setup import Setup
from workbench.domain.wording import quoted
from workbench.results.measures import Measure, measures
from workbench.results.performance import cost
from workbench.scenarios import templates
from workbench.sdk import Scorer
from workbench.tasks import task_for
from workbench.workspace.criteria import messages
from workbench.workspace.criteria_record import now
from workbench.workspace.number_input import parse_number
from workbench.workspace.study import Study

_REQUIREMENT = re.compile(
    r"\s*(?P<metric>[^<>=]+?)\s*(?P<side>[<>]=)\s*(?P<limit>\S+)(?P<rest>.*?)\s*", re.DOTALL
)
_EACH, _UNDER = " in each ", " under "
_ALSO_CALLED = {"sensitivity": "recall", "ppv": "precision", "specificity": "specificity", "npv": "npv"}
"""As clinicians write them, in capitals or not."""


def parse_requirement(text: str, columns: tuple[str, ...] = ()) -> Criterion:
    """`METRIC>=X`, then ` in each COLUMN`, ` under SCENARIO` or both, in either order."""
    wrong = InputError(messages.unreadable_requirement(text))
    if (found := _REQUIREMENT.fullmatch(text)) is None:
        raise wrong
    rest, column, under = " " + found["rest"].strip(), None, None
    if rest.startswith(_UNDER):
        under, _, column = rest.removeprefix(_UNDER).partition(_EACH)
    elif rest.startswith(_EACH):
        column = rest.removeprefix(_EACH)
        if column not in columns and _UNDER in column:
            column, _, under = column.rpartition(_UNDER)
    elif rest.strip():
        raise wrong
    return Criterion(
        metric=_ALSO_CALLED.get(found["metric"].lower(), found["metric"]),
        limit=parse_number(found["limit"], f"The limit in {quoted(text)}"),
        at_least=found["side"] == ">=",
        column=column.strip() if column else None,
        under=under.strip() if under else None,
    )


def check(criterion: Criterion, offered: dict[str, Measure]) -> None:
    """Raises InputError for a criterion that could never be judged as it was meant."""
    if criterion.metric == MAIN and criterion.form != "level":
        return
    if (measure := offered.get(criterion.metric)) is None:
        raise InputError(messages.unknown_measure(criterion.metric, list(offered)))
    name = measure.words.term or measure.words.title
    size = abs(criterion.limit) if criterion.form != "level" else criterion.limit
    if size > 1 == measure.bounds[1]:
        raise InputError(messages.limit_above_1(name, size, measure.unit == "share"))
    if size < 0 <= measure.bounds[0]:
        raise InputError(messages.limit_below_0(name, size))
    if criterion.column and not measure.per_group:
        raise InputError(messages.not_per_group(name))
    if measure.needs_scenario and criterion.under is None:
        raise InputError(messages.needs_scenario(name))
    if criterion.under and not measure.of_cases:
        raise InputError(messages.cost_under_scenario(name))


def for_classes(criterion: Criterion, setup: Setup) -> Criterion:
    """Recall in each class of the outcome is kept as accuracy there, which is the same figure."""
    if criterion.column is None or criterion.column != setup.outcome:
        return criterion
    if not setup.has_classes or criterion.metric not in ("accuracy", "recall"):
        raise InputError(messages.not_per_class())
    return criterion.but(metric="accuracy")


def _stored(setup: Setup, criteria: list[Criterion]) -> Setup:
    return setup.but(review=setup.review.but(criteria=tuple(criteria)))


def with_criterion(study: Study, setup: Setup, new: Criterion, old: Criterion | None = None) -> Setup:
    """In the place of `old`, if given. One that asks the same as another changes nothing."""
    criteria = list(setup.review.criteria)
    if new.demand in (each.demand for each in setup.review.standing):
        return setup if old is None or old.demand == new.demand else without_criterion(study, setup, old)
    new = new.demand.but(set_at=now(), late=study.has_results_for(new))
    place = criteria.index(old) if old in criteria else len(criteria)
    setup = _stored(setup, [*criteria[:place], new, *criteria[place:]])
    return without_criterion(study, setup, old) if old else setup


def without_criterion(study: Study, setup: Setup, old: Criterion) -> Setup:
    """One that was set in advance stays on record if it is taken back after the results."""
    kept = [old.but(withdrawn_at=now())] if study.has_results_for(old) and not old.late else []
    return _stored(setup, [each for each in setup.review.criteria if each != old] + kept)


def with_current(setup: Setup, name: str | None) -> Setup:
    """Marks the model that is in use today, which criteria can ask the others to beat."""
    return setup.but(models=tuple(spec.but(current=spec.name == name) for spec in setup.models))


def scenarios_named(criteria: list[Criterion]) -> list[str]:
    return list(dict.fromkeys(each.under for each in criteria if each.under and each.under != EVERY_SCENARIO))


def needs_costs(setup: Setup) -> bool:
    """Whether a criterion is about time, memory or energy, so that a run must measure them."""
    return any(each.metric in cost.MEASURES for each in setup.review.standing)


def is_on_ratings(criterion: Criterion) -> bool:
    return criterion.metric.startswith(METRIC)


def with_required(study: Study, setup: Setup, required: list[Criterion], *, rated: bool = False) -> Setup:
    """Criteria as they were typed, where a scenario may go by the name of its file.

    `rated`: ratings are about to be imported, and criteria on them are checked then.
    """
    offered = measures(task_for(study.cases(setup), study.registry.ready(Scorer))) if required else {}
    for each in required:
        if not (rated and is_on_ratings(each)):
            check(each, offered)
        each = for_classes(each, setup)
        if each.under and each.under.endswith(".items"):
            each = each.but(under="generated-tests")
        if (
            each.under
            and each.under != EVERY_SCENARIO
            and not (setup.scenario(each.under) or setup.probe(each.under))
        ):
            each = each.but(
                under=templates.as_scenario(templates.template(each.under), {}, study.registry).name
            )
        setup = with_criterion(study, setup, each)
    return setup
