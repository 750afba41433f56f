"""What a run will cover, worked out without running anything."""

from collections.abc import Iterator

from workbench import baselines
from workbench.domain.frozen import content_key
from workbench.domain.run import CaseSet, Run
from workbench.domain.setup import ModelSpec, Setup
from workbench.registry import Registry
from workbench.scenarios.case_sets import as_supplied, case_set, language_sets

CANNOT_REACT = "Its answers were saved beforehand, so it cannot react to changed cases."
NO_INPUTS = "The cases have no input columns to learn from."
NO_REPLIES = "It does not write replies."
NOT_ATTACKED = "The simple methods are not attacked."
_FIRST_BATCH = 200
_USUAL_BATCH = 20_000


def identity(spec: ModelSpec) -> tuple[object, ...]:
    return spec.name, spec.loader, spec.fingerprint or spec.source, spec.settings, spec.columns


def decision(spec: ModelSpec, setup: Setup) -> tuple[object, ...]:
    """How a model's answers become decisions, which is what an attack aims at."""
    return spec.threshold, spec.reversed, spec.label_map, spec.score_of or setup.positive, setup.outcome


def signature(setup: Setup) -> str:
    """Changes with any setting that would change an answer, so not with cut-offs, groups or wording."""
    return content_key(
        setup.cases and setup.cases.fingerprint,
        setup.training and setup.training.fingerprint,
        [(column.name, column.kind, column.role) for column in setup.columns],
        setup.main_input,
        setup.task,
        setup.task_settings,
        [(*identity(spec), *filter(None, [spec.returned])) for spec in setup.models],
        setup.baselines,
        [each.but(title="", summary="") for each in setup.scenarios],
        setup.seed,
        setup.asking if setup.asking.run_code else setup.asking.request,
        [each.asking for each in setup.probes if each.included],
    )


def is_current(run: Run, setup: Setup) -> bool:
    if signature(run.setup.but(cases=run.sampled_from or run.setup.cases)) != signature(setup):
        return False
    aimed = {step.among.column for each in setup.scenarios for step in each.steps if step.among}
    attacked, weighted = (any(getattr(each, kind) for each in run.sets) for kind in ("attacked", "weighted"))

    def relied_on(each: Setup) -> list[object]:
        """The settings that usually apply at once, but that some scenarios are built on."""
        return [
            [decision(spec, each) for spec in each.models if attacked and not spec.saved],
            [column.bands for column in each.columns if column.name in aimed],
            weighted and ([(column.group, column.bands) for column in each.columns], each.positive),
        ]

    return relied_on(run.setup) == relied_on(setup)


def case_sets(setup: Setup, registry: Registry) -> list[CaseSet]:
    stressed = (case_set(setup, registry, s, strength) for s in setup.scenarios for strength in s.strengths)
    return [as_supplied(setup), *stressed, *language_sets(setup)]


def untestable(setup: Setup, name: str, chosen: CaseSet, changed: bool) -> str:
    """Why a model cannot be asked about a set; `changed` says whether any input differs there."""
    if chosen.probe:
        return NO_REPLIES if name in baselines.ALL or setup.model(name).saved else ""
    if name in baselines.ALL:
        if name in baselines.FITTED and not setup.named("input"):
            return NO_INPUTS
        return NOT_ATTACKED if chosen.attacked else ""
    spec = setup.model(name)
    unscored = changed and chosen.inputs_key not in spec.returned
    if unscored and spec.returned and not chosen.attacked:
        return (
            "The scores that came back are not for these cases: "
            "they cover other settings, or the full run only."
        )
    return CANNOT_REACT if spec.saved and (chosen.attacked or unscored) else ""


def batches(size: int, start: int, most: int | None, *, timed: bool = False) -> Iterator[tuple[int, int]]:
    """Small at first, unless the model has been timed. Sizes never depend on the clock, so runs repeat."""
    most = most or max(_USUAL_BATCH, size // 20)
    while start < size:
        end = min(size, start + (most if timed else min(most, max(_FIRST_BATCH, 4 * start))))
        yield start, end
        start = end
