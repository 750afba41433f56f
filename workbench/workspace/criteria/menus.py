"""What the menus of the criterion builder offer, and the criterion that the choices make."""

from dataclasses import dataclass

from workbench.domain.criterion import EVERY_SCENARIO, MAIN, Criterion, Form
from workbench.domain.errors import InputError
from workbench.domain.labels import BLANK
from workbench.domain.setup import Setup
from workbench.domain.wording import quoted
from workbench.findings.criterion_text import limit_text, scenario_titles
from workbench.results.measures import Measure, measures
from workbench.sdk import Scorer
from workbench.tasks import task_for
from workbench.tasks.task import Task
from workbench.workspace.criteria import messages
from workbench.workspace.criteria.edit_criteria import check, for_classes
from workbench.workspace.number_input import parse_number
from workbench.workspace.study import Study

AT_LEAST, AT_MOST, GAP, BEAT_BASELINES, BEAT_CURRENT, NEAR_CURRENT = _MUSTS = (
    "be at least",
    "be at most",
    "differ between groups by at most",
    "beat every simple method",
    "beat the current model",
    "fall short of the current model by at most",
)
_FORMS: dict[str, Form] = dict(
    zip(_MUSTS, ("level", "level", "gap", "baselines", "current", "current"), strict=True)
)
_MOST_GROUPS, _MOST_CLASSES = 40, 200
Among = tuple[str | None, str | None]
"""A group column and one of its groups; either may be left open."""


def choices_of(criterion: Criterion) -> tuple[str, Among, str | None]:
    """What the menus show for a criterion: what it must do, among which cases, and under which scenario."""
    must = {
        "level": AT_LEAST if criterion.at_least else AT_MOST,
        "gap": GAP,
        "baselines": BEAT_BASELINES,
        "current": NEAR_CURRENT if criterion.limit else BEAT_CURRENT,
    }[criterion.form]
    return must, (criterion.column, criterion.group), criterion.under


@dataclass(frozen=True, eq=False)
class Menus:
    """The entries of each menu for one study, as pairs of a value and its words."""

    task: Task
    known: dict[str, Measure]
    groups: dict[str, tuple[str, ...]]

    @property
    def usual(self) -> str:
        return next(iter(self.known))

    def measures(self) -> list[tuple[str, str]]:
        stressed = bool(scenario_titles(self.task.setup))
        usable = (
            each
            for each in self.known.values()
            if each.offered
            and (self.task.setup.protected or not each.relative)
            and (stressed or not each.needs_scenario)
        )
        return [(MAIN, "The main measure"), *((each.name, each.words.full) for each in usable)]

    def musts(self, name: str) -> list[tuple[str, str]]:
        if name == MAIN:
            return [(each, each) for each in (BEAT_BASELINES, BEAT_CURRENT)]
        measure = self.known[name]
        found = {1: [AT_LEAST], -1: [AT_MOST], 0: [AT_LEAST, AT_MOST]}[measure.better]
        found += [GAP] * (measure.has_gaps and bool(self.groups))
        found += [BEAT_BASELINES, BEAT_CURRENT, NEAR_CURRENT] * bool(measure.paired and measure.better)
        return [(each, each) for each in found]

    def cases(self, name: str, must: str) -> list[tuple[Among, str]]:
        if must == GAP:
            return [
                *[((None, None), "the groups of every protected column")] * bool(self.task.setup.protected),
                *(((c, None), f"the {c} groups") for c in self.groups),
            ]
        relative = name != MAIN and self.known[name].relative
        found: list[tuple[Among, str]] = [((None, None), "every group" if relative else "all cases")]
        if name == MAIN or self.known[name].per_group:
            columns = self.task.setup.protected if relative else self.groups
            found += [((column, None), f"each {column} group") for column in columns]
            found += [
                ((c, g), f"{c} is {quoted(g)}")
                for c in columns
                for g in self.groups[c][:_MOST_GROUPS]
                if g != BLANK
            ]
        if name in ("accuracy", "recall") and must == AT_LEAST and len(self.task.classes) > 2:
            outcome = self.task.setup.outcome
            found.append(((outcome, None), "each outcome on its own"))
            found += [
                ((outcome, each), f"{outcome} is {quoted(self.task.setup.naming.outcome(each))}")
                for each in self.task.classes[:_MOST_CLASSES]
            ]
        return found

    def conditions(self, name: str) -> list[tuple[str | None, str]]:
        titles = {} if name != MAIN and not self.known[name].of_cases else scenario_titles(self.task.setup)
        plain: list[tuple[str | None, str]] = (
            [] if name != MAIN and self.known[name].needs_scenario else [(None, "the cases as supplied")]
        )
        return [*plain, *titles.items(), *[(EVERY_SCENARIO, "every scenario")] * bool(titles)]

    def _is_share(self, name: str) -> bool:
        return name in self.known and self.known[name].unit == "share"

    def unit(self, name: str, must: str) -> str:
        return ("%" if _FORMS[must] == "level" else "percentage points") if self._is_share(name) else ""

    def limit_as_typed(self, criterion: Criterion) -> str:
        limit = criterion.limit if criterion.form == "level" else abs(criterion.limit)
        return limit_text(limit, "share" if self._is_share(criterion.metric) else "index")

    def criterion(self, name: str, must: str, among: Among, under: str | None, *, typed: str) -> Criterion:
        """Raises InputError."""
        limit, typed = 0.0, typed.strip()
        if must not in (BEAT_BASELINES, BEAT_CURRENT):
            if not typed:
                raise InputError(messages.no_limit())
            limit = parse_number(typed, "The limit")
            if self._is_share(name) and not typed.endswith("%"):
                if 0 < limit < 1:
                    raise InputError(messages.share_or_percent(typed, limit_text(limit, "share")))
                limit /= 100
            if limit < 0 and _FORMS[must] != "level":
                raise InputError(messages.negative_difference())
        found = Criterion(
            metric=name,
            limit=round(-limit if must == NEAR_CURRENT and limit else limit, 12),
            at_least=must not in (AT_MOST, GAP),
            form=_FORMS[must],
            column=among[0],
            group=among[1],
            under=under,
        )
        check(found, self.known)
        return for_classes(found, self.task.setup)


def menus_for(study: Study, setup: Setup) -> Menus:
    """Raises InputError while the cases are not ready to be scored."""
    cases = study.cases(setup)
    task = task_for(cases, study.registry.ready(Scorer))
    if study.run:
        task.metrics.update((extra.name, extra.metric()) for extra in study.evaluation().extras)
    return Menus(task, measures(task), {name: cases.groups(name).names for name in setup.groups})
