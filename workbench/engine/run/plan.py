"""What a run will cover, worked out without running anything."""

from workbench import baselines
from workbench.domain import assumptions
from workbench.domain.frozen import content_key
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.row_matches import KEYS, REAL
from workbench.domain.run import CaseSet, Run
from workbench.domain.setup import ModelSpec, Setup
from workbench.engine.run import messages
from workbench.registry import Registry
from workbench.scenarios.case_sets import as_supplied, case_set, language_sets


def identity(spec: ModelSpec) -> tuple[object, ...]:
    """What makes a model the same one from run to run."""
    return spec.name, spec.loader, spec.fingerprint or spec.source, spec.settings, spec.columns, spec.prompt


def decision(spec: ModelSpec, setup: Setup) -> tuple[object, ...]:
    """How a model's answers become decisions, which is what an attack aims at."""
    return spec.threshold, spec.reversed, spec.label_map, spec.score_of or setup.positive, setup.outcome


def signature(setup: Setup) -> str:
    """Changes with any setting that would change an answer, so not with cut-offs, groups or wording."""
    return content_key(
        setup.cases and setup.cases.fingerprint,
        setup.training and setup.training.fingerprint,
        [(column.name, column.kind, column.role) for column in setup.columns],
        assumptions.recipe(setup, (column.name for column in setup.columns)),
        setup.main_input,
        setup.task,
        setup.task_settings,
        *[setup.positive] * setup.traits.censored,  # The baselines allow for censoring of that event.
        [(*identity(spec), *filter(None, [spec.returned])) for spec in setup.models],
        setup.baselines,
        [each.but(title="", summary="") for each in setup.scenarios],
        setup.seed,
        setup.asking if setup.asking.run_code else setup.asking.request,
        [each.asking for each in setup.probes if each.included],
    )


def is_current(run: Run, setup: Setup) -> bool:
    """Whether a new run with these settings would give the answers that this one holds."""
    if signature(run.setup.but(cases=run.sampled_from or run.setup.cases)) != signature(setup):
        return False
    if setup.judge not in (None, run.setup.judge):
        return False
    if any(each.needs_run(name, setup.assumptions) for name in run.doubts for each in run.doubts[name].found):
        return False
    aimed = {step.among.column for each in setup.scenarios for step in each.steps if step.among}
    attacked, weighted = (any(getattr(each, kind) for each in run.sets) for kind in ("attacked", "weighted"))

    def relied_on(each: Setup) -> list[object]:
        """The settings that usually apply at once, but that some scenarios are built on."""
        return [
            [decision(spec, each) for spec in each.models if attacked and not spec.saved],
            [column.bands for column in each.columns if column.name in aimed],
            weighted and ([(column.group, column.bands) for column in each.columns], each.positive),
            weighted and [each.assumptions.get(key) == REAL for key in KEYS],
        ]

    return relied_on(run.setup) == relied_on(setup)


def case_sets(setup: Setup, registry: Registry) -> list[CaseSet]:
    """The cases as supplied, then each scenario at each of its strengths."""
    stressed = (case_set(setup, registry, s, strength) for s in setup.scenarios for strength in s.strengths)
    return [as_supplied(setup), *stressed, *language_sets(setup)]


def untestable(setup: Setup, name: str, chosen: CaseSet, changed: bool) -> Message:
    """Why a model cannot be asked about a set; `changed` says whether any input differs there."""
    if chosen.probe:
        return messages.no_replies() if name in baselines.ALL or setup.model(name).saved else NO_MESSAGE
    if chosen.attacked and setup.traits.censored:
        return messages.censored_not_attacked()
    if name in baselines.ALL:
        if name in baselines.FITTED and not setup.named("input"):
            return messages.no_inputs()
        return messages.baselines_not_attacked() if chosen.attacked else NO_MESSAGE
    spec = setup.model(name)
    unscored = changed and chosen.inputs_key not in spec.returned
    if unscored and spec.returned and not chosen.attacked:
        return messages.returned_for_other_cases()
    return messages.cannot_react() if spec.saved and (chosen.attacked or unscored) else NO_MESSAGE
