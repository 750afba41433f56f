"""Adding scenarios to a study and sharing them. Each `with_` function returns new settings."""

from collections.abc import Mapping
from pathlib import Path

from workbench.domain.assumptions import key
from workbench.domain.cases import Cases
from workbench.domain.cells import Cells
from workbench.domain.errors import InputError
from workbench.domain.labels import label_key
from workbench.domain.run import AS_SUPPLIED
from workbench.domain.setup import Scenario, Setup, Step
from workbench.domain.table import Table
from workbench.intake.column_guesses import guess_columns
from workbench.intake.split_marks import marked_as_training
from workbench.results.questions import weights
from workbench.scenarios import templates
from workbench.scenarios.language.descriptions import OFFERED
from workbench.scenarios.language.own_questions import WAYS
from workbench.scenarios.steps import step_plugins, touched_columns
from workbench.scenarios.stress import Stresser
from workbench.scenarios.templates import Template
from workbench.sdk import Shift, StepError
from workbench.storage.writing import write_bytes
from workbench.tasks import task_for
from workbench.workspace.scenarios import messages
from workbench.workspace.study import Study


def with_scenario(setup: Setup, scenario: Scenario) -> Setup:
    """Puts the scenario in the run, in the place of any of its name."""
    setup = setup.but(resting=tuple(each for each in setup.resting if each.name != scenario.name))
    if setup.scenario(scenario.name) is None:
        return setup.but(scenarios=(*setup.scenarios, scenario))
    return setup.but(scenarios=tuple(scenario if s.name == scenario.name else s for s in setup.scenarios))


def without_scenario(setup: Setup, name: str) -> Setup:
    """Removes a scenario, whether it is in the run or resting."""
    run, resting = (
        tuple(each for each in some if each.name != name) for some in (setup.scenarios, setup.resting)
    )
    return setup.but(scenarios=run, resting=resting)


def with_resting(setup: Setup, scenario: Scenario) -> Setup:
    """Out of the run, but kept in the study."""
    setup = without_scenario(setup, scenario.name)
    return setup.but(resting=(*setup.resting, scenario))


def names_taken(setup: Setup) -> set[str]:
    """The names of the study's scenarios, resting ones included."""
    return {each.name for each in (*setup.scenarios, *setup.resting)}


def freely_named(scenario: Scenario, taken: set[str]) -> Scenario:
    """The scenario, numbered if its name is taken or reserved."""
    number = next(
        n
        for n in range(1, len(taken) + 3)
        if _numbered(scenario.name, n) not in {*taken, *OFFERED, *WAYS, AS_SUPPLIED}
    )
    return scenario.but(
        name=_numbered(scenario.name, number), title=scenario.title + f" {number}" * (number > 1)
    )


def _numbered(name: str, number: int) -> str:
    return name if number == 1 else f"{name}-{number}"


def fitted(study: Study, setup: Setup, template: Template, parts: Mapping[str, str]) -> Scenario:
    """The template on these cases, without the steps that have nothing to act on."""
    scenario, plugins = templates.as_scenario(template, parts, study.registry), step_plugins(study.registry)
    stresser = Stresser(study.cases(setup), study.registry)

    # A column that is named or read may yet be made an input, and its step must then be there.
    wanted, widened = {*parts.values(), *(n for m in setup.models if m.facts for n in m.facts.inputs)}, setup
    for name in wanted.intersection(setup.named("id", "ignored")):
        widened = widened.with_column(name, role="input")

    def usable(step: Step) -> Step | None:
        plugin = plugins.get(step.plugin)
        if not isinstance(plugin, Shift):
            return step if plugin is None or touched_columns(widened, step, plugin) else None
        try:
            return step.but(settings={k: v for k, v in stresser.settings(step).items() if v is not None})
        except StepError:
            return None

    # With none that fits, the first stays, to say why nothing is tested.
    steps = tuple(filter(None, map(usable, scenario.steps))) or scenario.steps[:1]
    return scenario.but(steps=steps[:1] if template.alternatives else steps)


def _unheeded(setup: Setup, table: Table) -> str | None:
    """A column that only this table has, by which its rows are not each one fresh case."""
    known = {each.name: each for each in setup.columns}
    guesses = guess_columns(table)
    if setup.traits.language or all(each.name in known for each in guesses):
        return None
    for extra in (each for each in guesses if each.name not in known):
        if extra.role in ("id", "unit") and setup.only(extra.role):
            continue
        own = setup.but(columns=tuple(each for each in known.values() if each.name in table.frame.columns))
        wider = own.but(columns=(*own.columns, extra))
        without, cases = (Cases(Cells.of(table).frame(each), each) for each in (own, wider))
        if (
            (extra.name in cases.unit_columns and not without.unit_columns)
            or len(marked_as_training(cases)) > len(marked_as_training(without))
            or any(each.key == key("weight", extra.name) for each in weights.in_cases(cases))
        ):
            return extra.name
    return None


def other_cases(study: Study, setup: Setup, table: Table) -> Scenario:
    """A scenario made of real cases from elsewhere, which are kept in the study."""
    if missing := [
        name
        for name in setup.named("outcome", "input", "weight", "follow_up")
        if name not in table.frame.columns
    ]:
        raise InputError(messages.other_cases_lack_columns(table.name, missing))
    columns = tuple(column for column in setup.columns if column.name in table.frame.columns)
    try:
        theirs = task_for(Cases(Cells.of(table).frame(setup), setup.but(columns=columns))).classes
    except InputError as error:
        raise InputError(messages.other_cases_unfit(table.name, error.message)) from error
    ours = task_for(study.cases(setup)).classes
    if theirs and not set(map(label_key, theirs)) & set(map(label_key, ours)):
        raise InputError(messages.other_outcomes_differ(table.name, theirs))
    if column := _unheeded(setup, table):
        raise InputError(messages.other_cases_have_a_design(table.name, column))
    stem = Path(table.name).stem
    made = Scenario(
        name=stem,
        title=f"Cases from {stem}",
        summary="Real cases from elsewhere",
        strengths=(1.0,),
        cases=study.keep(table),
    )
    return freely_named(made, names_taken(setup))


def save_template(study: Study, scenario: Scenario, path: Path) -> None:
    """Writes a scenario as a template that other studies can use."""
    template = templates.as_template(scenario, study.setup, study.registry)
    write_bytes(path, template.model_dump_json(indent=1).encode())
