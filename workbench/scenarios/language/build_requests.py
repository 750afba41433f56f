"""From a scenario's settings to its requests."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from workbench.domain.cases import Cases, pair_column
from workbench.domain.frozen import content_key
from workbench.domain.language.conversation import Conversation
from workbench.domain.language_scenario import COUNTED, ItemTemplate, LanguageScenario, Translation
from workbench.domain.run import CaseSet
from workbench.domain.setup import Setup
from workbench.scenarios.language import (
    items,
    languages,
    memorisation,
    messages,
    own_questions,
    template_files,
    traps,
    wordings,
)
from workbench.scenarios.language.request_rows import MODEL_WRITTEN, Row, own_rows
from workbench.sdk import StepError

VERSION = 1
"""Raise it when the requests change, so that stored answers are not reused."""
_DRAWS_APART = 1_000_003


def reads_supplied(probe: LanguageScenario) -> bool:
    """It regroups the answers to the cases as supplied, and asks nothing of its own."""
    return probe.kind == "languages" and probe.source == "column"


def from_templates(probe: LanguageScenario) -> bool:
    """Whether its items are drawn from templates."""
    return probe.kind == "generated" or (probe.kind, probe.source) == ("languages", "templates")


def chosen_templates(probe: LanguageScenario) -> list[ItemTemplate]:
    """Those in every chosen language, so that each item can be compared with itself."""
    on = (each for each in probe.templates if each.name not in probe.resting)
    return [each for each in on if set(probe.languages) <= set(each.phrasings)]


def _generated(probe: LanguageScenario, seed: int, draw: int) -> Iterator[Row]:
    if not probe.languages or not (templates := chosen_templates(probe)):
        raise StepError(messages.no_template_in_languages())
    for unit, item in enumerate(
        items.draw(templates, probe.items, seed + draw * _DRAWS_APART, probe.difficulty)
    ):
        for language in probe.languages:
            text, how = item.text(language, probe.distraction), languages.instruction(language, "number")
            asked, writer = Conversation(text, instruction=how, seed=seed), item.template.author == "model"
            context = item.template.context
            yield Row(asked, item.answer, "number", unit, context, language, writer=MODEL_WRITTEN * writer)


def source_of(asked: Conversation) -> str:
    """The key by which a translation names its original."""
    return content_key(asked.prompt, asked.options)


def translatable(cases: Cases) -> list[Row]:
    """In a fixed order, so that asking for more drafts goes on from the last."""
    if not (cases.setup.traits.language and cases.setup.traits.one_right_answer):
        raise StepError(messages.untranslatable())
    rows = (row for row in own_rows(cases, len(cases)) if not (row.asked.documents or row.asked.turns))
    return [row for _, row in sorted({source_of(row.asked): row for row in rows}.items())]


def _translated(cases: Cases, translations: Sequence[Translation], original: str) -> Iterator[Row]:
    accepted: dict[str, dict[str, Translation]] = {}
    for each in translations:
        if each.status in COUNTED and each.language != original:
            accepted.setdefault(each.source, {})[each.language] = each
    for row in translatable(cases):
        if versions := accepted.get(source_of(row.asked)):
            yield _instructed(replace(row, language=original))
        for language, each in (versions or {}).items():
            options = row.asked.options
            expected = each.options[options.index(row.expected)] if options else row.expected
            asked = replace(row.asked, prompt=each.question, options=each.options)
            yield _instructed(
                replace(row, asked=asked, expected=expected, language=language, writer=each.written_by)
            )


def _instructed(row: Row) -> Row:
    how = languages.instruction(row.language, "letter" if row.asked.options else "number")
    return replace(row, asked=replace(row.asked, instruction=how or row.asked.instruction))


def requests(
    cases: Cases, probe: LanguageScenario, tools: own_questions.Tools | None = None, draw: int = 0
) -> list[Row]:
    """Raises StepError where the scenario does not suit the cases, and InputError where it is faulty."""
    seed, none = cases.setup.seed, messages.no_right_answer()
    if from_templates(probe):
        made = list(_generated(probe, seed, draw))
    elif probe.kind == "questions":
        made = own_questions.rows(cases, probe, tools or own_questions.Tools())
        none = messages.no_question_changed()
    elif probe.kind == "languages":
        made = list(_translated(cases, probe.translations, probe.original))
        none = messages.no_accepted_translation()
    elif probe.kind == "wordings":
        made = list(wordings.rows(cases, probe))
    elif probe.kind == "memorisation":
        made = memorisation.rows(cases, probe)
    elif probe.kind == "traps":
        made, none = list(traps.trap_rows(probe, seed)), messages.no_accepted_trap()
    else:
        made = list(traps.request_rows(seed))
    if not made:
        raise StepError(none)
    return made


def uses_cases(probe: LanguageScenario) -> bool:
    """Whether its requests are made from the study's cases."""
    return probe.kind in ("questions", "wordings", "memorisation", "languages") and not from_templates(probe)


def _most_requests(setup: Setup, probe: LanguageScenario) -> int:
    assert setup.cases
    own = min(probe.items, setup.cases.rows)
    if from_templates(probe):
        return probe.items * len(probe.languages)
    if probe.kind == "languages":
        accepted = [each.source for each in probe.translations if each.status in COUNTED]
        return len(accepted) + len(set(accepted))
    if probe.kind == "questions":
        return own * own_questions.versions(probe)
    if probe.kind == "wordings":
        has_options = setup.traits.fixed_answers
        return own * probe.repeats * (len(wordings.WORDINGS) + (probe.shuffle and has_options))
    if probe.kind == "memorisation":
        return own * (3 if {"twin", "working"} & set(probe.columns) else 1)
    if probe.kind == "traps":
        return sum(each.status in COUNTED for each in probe.traps)
    return 2 * len(template_files.resource("requests")["pairs"])


def case_set(setup: Setup, probe: LanguageScenario) -> CaseSet:
    """Its size is the most that it can be. Making the set settles it."""
    assert setup.cases
    parts: list[object] = [VERSION, setup.seed, probe.asking]
    if uses_cases(probe):
        roles = [(column.name, column.kind, column.role) for column in setup.columns]
        parts += [setup.cases.fingerprint, roles, setup.task, setup.main_input, setup.asking]
        parts += filter(None, [pair_column(setup)])  # One case is drawn from each unit.
    if own_questions.model_written(probe) and (writer := own_questions.writer_of(setup, probe.writer)):
        parts += [writer.fingerprint or writer.source, writer.settings.get("model")]
    if probe.kind == "refusals":
        parts.append(template_files.resource("requests"))
    size = max(_most_requests(setup, probe), 1)
    return CaseSet(
        scenario=probe.name, strength=1, key=content_key(*parts), size=size, other=True, probe=True
    )
