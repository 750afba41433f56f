"""Kinds of review, each with the words, criteria, scenarios and report sections to start from."""

import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from workbench import paths
from workbench.domain.criterion import Criterion
from workbench.domain.errors import InputError
from workbench.domain.exposure import with_exposure
from workbench.domain.frozen import Frozen
from workbench.domain.naming import ANY_OUTCOMES, one_and_several
from workbench.domain.setup import Scenario, Setup
from workbench.domain.wording import shortened
from workbench.intake.column_guesses import words
from workbench.report.outline import Emphasis
from workbench.scenarios import templates
from workbench.sdk import Scorer
from workbench.tasks import task_for
from workbench.workspace.cases.edit_naming import with_naming
from workbench.workspace.criteria import edit_criteria
from workbench.workspace.criteria.starting_sets import offers
from workbench.workspace.models.saved_outputs import suggestions
from workbench.workspace.scenarios import edit_language_scenarios, edit_scenarios
from workbench.workspace.study import Study

_DENYING = {"no", "not", "non", "never", "good"}
_TRUE, _FALSE = ("1", "yes", "y", "true"), ("0", "no", "n", "false")
_VAGUE = words(
    "outcome target label class y status result truth true actual decision diagnosis performance gold gt"
)
"""Under such a name, nothing says what 1 stands for."""
_LONGEST_NAME = 30


class ReviewKind(Frozen):
    """One entry of `review_kinds.toml`, which explains the fields."""

    title: str
    case: str = ""
    events: frozenset[str] = frozenset()
    outcomes: tuple[str, ...] = ()
    decisions: tuple[str, ...] = ()
    any_decisions: tuple[str, ...] = ()
    favoured: Literal["yes", "no"] | None = None
    criteria: tuple[str, ...] = ()
    scenarios: tuple[str, ...] = ()
    language_scenarios: tuple[str, ...] = ()
    cut_off_table: Literal["credit", "clinical"] | None = None
    report: Emphasis = Emphasis()
    appendices: tuple[str, ...] = ()
    exposures: frozenset[str] = frozenset()


_UNCHOSEN = ReviewKind(title="")
"""Until a kind is chosen, 1 and 0 still get words."""


@cache
def kinds() -> dict[str, ReviewKind]:
    """By name, in the order in which they are offered."""
    entries = tomllib.loads(paths.resource("review_kinds.toml").read_text(encoding="utf-8"))
    return {name: ReviewKind(**entry) for name, entry in entries.items()}


@dataclass(frozen=True)
class _Words:
    """What a kind brings to a study of two outcomes, by their values."""

    outcomes: dict[str, str] = field(default_factory=dict)
    decisions: dict[str, str] = field(default_factory=dict)
    favourable: str | None = None


def _after_column(column: str) -> tuple[str, ...]:
    """For 1 and 0, which hold whichever of them is the good one: "readmitted" and "not readmitted"."""
    name = re.sub(r"(?i)^(is|was|has|had) | flag$", "", " ".join(column.replace("_", " ").split()))
    if not words(name) or words(name) & (_VAGUE | _DENYING - {"good"}) or len(name) > _LONGEST_NAME:
        return ()
    if name.casefold() in ("died", "dead", "death", "deceased"):
        return "died", "survived"
    adjective = re.search(r"(?i)(\w\wed|able|ant|ive|aid|good|bad|ect)\b|^is[_ ]", column.replace("_", " "))
    return name, f"{'not' if adjective else 'no'} {name}"


def _words(study: Study, setup: Setup, kind: ReviewKind) -> _Words:
    classes = study.cases(setup).classes if setup.traits.positive_class and setup.outcome else None
    if classes is None or len(classes.names) != 2 or (place := classes.find(setup.positive)) is None:
        return _Words()
    yes, no = pair = classes.names[place], classes.names[1 - place]
    flag = yes.casefold() in _TRUE
    said = words(str(setup.outcome) if flag else yes)
    plain = said & kind.events and not said & _DENYING
    outcomes = kind.outcomes if plain else ()
    if not outcomes and no.casefold() in (_FALSE if flag else _TRUE * (yes.casefold() in _FALSE)):
        column = str(setup.outcome)
        outcomes = _after_column(column)[:: 1 if flag else -1] or ANY_OUTCOMES
        # Under "no_event", 1 is hardly the event.
        if outcomes == ANY_OUTCOMES and words(column) & _DENYING:
            outcomes = tuple(f"{shortened(column, _LONGEST_NAME)} = {each}" for each in pair)
    return _Words(
        outcomes=dict(zip(pair, outcomes, strict=False)),
        decisions=dict(zip(pair, kind.decisions if plain else kind.any_decisions, strict=False)),
        favourable=pair[kind.favoured == "no"] if plain and kind.favoured else None,
    )


def _scenarios(study: Study, setup: Setup, kind: ReviewKind) -> list[Scenario]:
    chosen = map(templates.template, () if setup.traits.language else kind.scenarios)
    fitted = (
        edit_scenarios.fitted(study, setup, each, templates.guess_parts(each, setup)) for each in chosen
    )
    return [each for each in fitted if each.steps]


def _criteria(study: Study, setup: Setup, kind: ReviewKind) -> tuple[Criterion, ...] | None:
    """None while the cases cannot be scored, as when a horizon is yet to be typed."""
    if not kind.criteria:
        return ()
    try:
        task = task_for(study.cases(setup), study.registry.ready(Scorer))
    except InputError:
        return None
    sets = {each.title: each.criteria for each in offers(task, "sets")}
    return next((sets[title] for title in kind.criteria if title in sets), ())


def _without(study: Study, setup: Setup, kind: ReviewKind) -> Setup:
    """Takes back what that kind brought, where the user has left it as it came."""
    brought = _criteria(study, setup, kind) or ()
    for each in (each for each in setup.review.standing if each.demand in brought):
        setup = edit_criteria.without_criterion(study, setup, each)
    for scenario in (each for each in _scenarios(study, setup, kind) if each in setup.scenarios):
        setup = edit_scenarios.without_scenario(setup, scenario.name)
    naming, layout, given = setup.naming, setup.review.layout, _words(study, setup, kind)
    naming = naming.but(
        outcomes={
            value: name for value, name in naming.outcomes.items() if name not in given.outcomes.values()
        },
        decisions={
            value: name for value, name in naming.decisions.items() if name not in given.decisions.values()
        },
        **({"case": "", "cases": ""} if naming.cases == kind.case else {}),
    )
    if setup.favourable == given.favourable:
        setup = setup.but(favourable=None)
    appendices = tuple(each for each in layout.appendices if each not in kind.appendices)
    return setup.with_review(naming=naming, layout=layout.but(appendices=appendices))


def with_words(study: Study, setup: Setup, kind: ReviewKind = _UNCHOSEN) -> Setup:
    """The kind's words for whatever has none yet."""
    naming = setup.naming
    if not naming.case:
        case, cases = one_and_several(kind.case)
        setup = setup.with_review(naming=(naming := naming.but(case=case, cases=cases)))
    if (given := _words(study, setup, kind)) == _Words():
        return setup
    named = naming.outcomes or given.outcomes, naming.decisions or given.decisions
    setup = with_naming(setup, study.cases(setup).classes.names, *named, f"{naming.case}/{naming.cases}")
    return setup.but(favourable=setup.favourable or given.favourable)


def with_kind(study: Study, setup: Setup, name: str) -> Setup:
    """Whatever the user has already set stays."""
    kind = kinds()[name]
    setup = with_words(study, _without(study, setup, kinds().get(setup.review.kind, _UNCHOSEN)), kind)
    # Saved answers cannot react to a scenario, so a criterion under one could never be met.
    live = any(not spec.saved for spec in setup.models) or not (
        setup.models or suggestions(study.cases(setup))
    )
    if live and not setup.scenarios:
        for scenario in _scenarios(study, setup, kind):
            setup = edit_scenarios.with_scenario(setup, scenario)
    if live and setup.traits.language and not setup.probes:
        wanted = [(each, None) for each in kind.language_scenarios]
        setup = edit_language_scenarios.with_requested(study, setup, wanted, {})[0]
    for criterion in () if setup.review.standing else _criteria(study, setup, kind) or ():
        setup = edit_criteria.with_criterion(study, setup, criterion)
    amounts = [each.name for each in setup.columns if words(each.name) & kind.exposures]
    if len(amounts) == 1 and not setup.review.exposure:
        with suppress(InputError):
            setup = with_exposure(study.cases(setup).frame, setup, amounts[0], setup.review.loss_share)
    layout = setup.review.layout
    layout = layout.but(appendices=tuple(dict.fromkeys((*layout.appendices, *kind.appendices))))
    return setup.with_review(kind=name, cut_off_table=kind.cut_off_table, layout=layout)


def _meaning(setup: Setup) -> tuple[object, ...]:
    return setup.outcome, setup.task, setup.positive


def _footing(setup: Setup) -> tuple[object, ...]:
    """What decides which criteria suit a study."""
    return *_meaning(setup), setup.only("follow_up"), setup.task_settings, setup.protected, setup.favourable


def refitted(study: Study, before: Setup, after: Setup) -> Setup:
    """The kind is chosen first and the outcome corrected next, so what it brought follows until a run.

    Criteria that the user has changed in any way stay as they are.
    """
    kind = kinds().get(after.review.kind, _UNCHOSEN)
    same = (before.review.kind, before.review.criteria) == (after.review.kind, after.review.criteria)
    if not same or study.runs or _footing(before) == _footing(after):
        return after
    if _meaning(before) != _meaning(after):
        naming, given = after.naming, _words(study, before, kind)
        # These words go with being looked for, whichever value that is.
        if tuple(given.outcomes.values()) == ANY_OUTCOMES and naming.outcomes == given.outcomes:
            naming = naming.but(outcomes={})
        if tuple(given.decisions.values()) == kind.any_decisions and naming.decisions == given.decisions:
            naming = naming.but(decisions={})
        after = with_words(study, after.with_review(naming=naming), kind)
    standing, brought = {each.demand for each in after.review.standing}, _criteria(study, before, kind)
    if standing == set(brought or ()) and standing != set(suited := _criteria(study, after, kind) or ()):
        after = after.with_review(criteria=())
        for criterion in suited:
            after = edit_criteria.with_criterion(study, after, criterion)
    return after
