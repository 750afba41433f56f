"""Adding scenarios for language models to a study. Each `with_` function returns new settings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.language_scenario import ItemTemplate, LanguageScenario
from workbench.domain.message import Message
from workbench.domain.setup import Setup
from workbench.engine.run.set_builder import language_requests
from workbench.scenarios.language import (
    corpus_overlap,
    languages,
    memorisation,
    own_questions,
    template_files,
)
from workbench.scenarios.language.build_requests import reads_supplied
from workbench.scenarios.language.descriptions import OFFERED, described
from workbench.scenarios.language.usable_columns import PARTS, guessed_columns
from workbench.sdk import StepError
from workbench.storage.writing import write_bytes
from workbench.workspace.scenarios import messages, stress_questions
from workbench.workspace.study import Study

CORPUS = "corpus"
_SHOWN = 60


def offered(setup: Setup, name: str) -> LanguageScenario:
    """As the study has it; or else as it would be added, and not yet in the run."""
    if (own := setup.probe(name)) is not None:
        return own
    kind, title, _ = OFFERED[name]
    columns = guessed_columns(setup, kind)
    scenario = LanguageScenario(kind=kind, name=name, title=title, included=False, columns=columns)
    if kind == "generated":
        return scenario.but(templates=template_files.templates(), items=200, redrawn=True)
    if kind == "languages":
        source = "column" if "language" in columns else "templates"
        return scenario.but(
            templates=template_files.templates(),
            languages=("en", "es", "de", "zh"),
            source=source,
            redrawn=True,
        )
    return scenario.but(traps=template_files.traps()) if kind == "traps" else scenario


def with_language_scenario(setup: Setup, scenario: LanguageScenario) -> Setup:
    """Adds the scenario, or replaces the one of its name."""
    order, known = list(OFFERED), setup.probe(scenario.name)
    scenario = scenario.but(first_draw=known.first_draw) if known else scenario.begun_anywhere()
    scenarios = [*without_language_scenario(setup, scenario.name).probes, scenario]
    scenarios.sort(key=lambda each: order.index(each.name) if each.name in order else -1)
    return setup.but(probes=tuple(scenarios))


def without_language_scenario(setup: Setup, name: str) -> Setup:
    """Removes the scenario of that name, with its edits."""
    return setup.but(probes=tuple(each for each in setup.probes if each.name != name))


def with_templates(scenario: LanguageScenario, new: Sequence[ItemTemplate]) -> LanguageScenario:
    """At the top of the list, each under a name of its own, since its name seeds its items."""
    templates = list(scenario.templates)
    for each in reversed([each for each in new if each not in scenario.templates]):
        taken = {other.name for other in templates}
        names = (each.name + f"-{n}" * (n > 1) for n in range(1, len(taken) + 2))
        templates.insert(0, each.but(name=next(name for name in names if name not in taken)))
    return scenario.but(templates=tuple(templates))


def save_templates(scenario: LanguageScenario, path: Path) -> None:
    """Writes the scenario's ticked templates to a file for sharing."""
    if not (ticked := [each for each in scenario.templates if each.name not in scenario.resting]):
        raise InputError(messages.no_template_ticked())
    write_bytes(path, template_files.as_file(ticked))


def searched(
    cases: Cases, scenario: LanguageScenario, path: Path, check: Callable[[], None] = lambda: None
) -> LanguageScenario:
    """The scenario, with the cases' overlap with the text corpus at that path."""
    assert cases.setup.cases
    found = corpus_overlap.overlap(memorisation.questions(cases), path, cases.setup.cases.fingerprint, check)
    return scenario.but(overlap=found)


def with_requested(
    study: Study, setup: Setup, scenarios: Sequence[tuple[str, float | None]], parts: Mapping[str, str]
) -> tuple[Setup, list[tuple[str, float | None]], dict[str, str]]:
    """Takes those of `--scenario` and `--part` that are for language models, and returns the rest."""
    rest, used, seen = [], set[str](), set[str]()
    ways = {name: how for name, how in scenarios if name in (own_questions.ALL_WAYS, *own_questions.WAYS)}
    if swept := [name for name, strength in ways.items() if strength is not None]:
        raise InputError(messages.has_no_strength(swept[0]))
    if ways:
        setup = stress_questions.with_requested(setup, list(ways), parts)
        used = {stress_questions.WRITER, stress_questions.INTO, own_questions.TRANSLATION}
    for given, strength in (each for each in scenarios if each[0] not in ways):
        name = "generated-tests" if given.endswith(template_files.SUFFIX) else given
        if name not in OFFERED:
            rest.append((given, strength))
            continue
        scenario = offered(setup, name).but(included=True)
        if given != name:
            scenario = with_templates(
                scenario if name in seen else scenario.but(templates=()),
                template_files.read_file(Path(given)),
            )
            scenario = scenario.but(languages=(next(iter(scenario.templates[0].phrasings)),))
        seen.add(name)
        own = {part: setup.column(parts[part]).name for part in PARTS.get(scenario.kind, ()) if part in parts}
        scenario, used = scenario.but(columns=scenario.columns | own), used | set(own)
        if "language" in own:
            scenario = scenario.but(source="column")
        if scenario.kind == "memorisation" and CORPUS in parts:
            scenario, used = searched(study.cases(setup), scenario, Path(parts[CORPUS])), used | {CORPUS}
        setup = with_language_scenario(
            setup, scenario if strength is None else _at_strength(scenario, strength)
        )
    return setup, rest, {part: column for part, column in parts.items() if part not in used}


def _at_strength(scenario: LanguageScenario, strength: float) -> LanguageScenario:
    if not scenario.templates or reads_supplied(scenario):
        raise InputError(messages.has_no_strength(scenario.name))
    if not 0 <= strength <= 1:
        raise InputError(messages.strength_out_of_range(scenario.name, strength))
    return scenario.but(difficulty=strength, distraction=strength)


@dataclass(frozen=True)
class Requests:
    """What a scenario would ask. No model is called to find out."""

    summary: Message
    header: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()


def _language_counts(cases: Cases, scenario: LanguageScenario) -> Requests:
    if (name := scenario.columns.get("language")) not in cases.frame.columns:
        return Requests(messages.no_language_column())
    found = cases.groups(str(name))
    rows = tuple(
        (languages.title(n), f"{count:,}") for n, count in zip(found.names, found.counts, strict=True)
    )
    return Requests(
        messages.no_further_requests(described(scenario)[0]), ("Language", "Cases"), rows[:_SHOWN]
    )


def questions_preview(study: Study, setup: Setup) -> Requests:
    """Of the ticked ways, or with none, of those that suit the study."""
    ways, tools = stress_questions.ways(setup), stress_questions.tools(study)
    shown = [each for each in ways if each.included] or [
        e for e in ways if not stress_questions.lacks(setup, e)
    ]
    made, remarks = [], []
    for probe in shown:
        try:
            made.append(language_requests(study.cases(setup), probe, tools))
        except (StepError, InputError) as error:
            remarks.append((probe.title, error.message))
    # One of each way in turn, so that the first screen shows them all.
    picked = [rows[place] for place in range(_SHOWN // 6) for rows in made if place < len(rows)]
    rows = tuple(
        (
            each.topic,
            each.asked.transcript() if "planted" in each.rule else each.asked.prompt,
            each.passes or each.expected or "It is marked right",
        )
        for each in picked
    )
    summary = messages.questions_stressed(sum(map(len, made)), remarks)
    return Requests(summary, ("Kind", "Request", "Passes if"), rows)


def preview(cases: Cases, scenario: LanguageScenario) -> Requests:
    """A sample of the scenario's requests, or why it has none."""
    if reads_supplied(scenario):
        return _language_counts(cases, scenario)
    try:
        made = language_requests(cases, scenario)
    except (StepError, InputError) as error:
        return Requests(error.message)
    # Some of every topic, however they are ordered.
    topics: dict[str, list[int]] = {}
    for place, each in enumerate(made):
        topics.setdefault(each.topic, []).append(place)
    picked = sorted(place for places in topics.values() for place in places[: max(_SHOWN // len(topics), 1)])
    rows = tuple(
        (
            languages.title(each.language) if scenario.kind == "languages" else each.topic,
            each.asked.transcript(),
            each.passes or f"The answer is {each.expected}",
        )
        for each in map(made.__getitem__, picked)
    )
    summary = messages.requests_made(len(made), described(scenario)[0])
    if scenario.kind == "traps":
        summary = messages.traps_made(len(made), list(topics))
    return Requests(summary, ("Kind", "Request", "Passes if"), rows)
