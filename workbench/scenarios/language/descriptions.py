"""The language scenarios on offer, and each one's settings in words."""

from collections import Counter
from collections.abc import Iterator

from workbench.domain.language_scenario import LanguageScenario, LanguageScenarioKind, Overlap, Trap
from workbench.domain.message import Message
from workbench.domain.wording import counted, listed, quoted
from workbench.scenarios.language import languages as known_languages
from workbench.scenarios.language import messages, own_questions, template_files
from workbench.scenarios.language import traps as trap_kinds
from workbench.scenarios.language.build_requests import chosen_templates
from workbench.scenarios.language.corpus_overlap import FOUND_SHARE, RUN_WORDS
from workbench.scenarios.language.wordings import WORDINGS

OFFERED: dict[str, tuple[LanguageScenarioKind, str, str]] = {
    own_questions.ALL_WAYS: ("questions", "Your questions", "Typos, pushback, tricks"),
    "generated-tests": ("generated", "Generated tests", "Fresh items"),
    "prompt-sensitivity": ("wordings", "Prompt sensitivity", "Wordings and repeats"),
    "languages": ("languages", "Languages", "Same items, translated"),
    "memorisation": ("memorisation", "Memorisation", "Has it seen your test?"),
    "traps": ("traps", "Traps", "Can it be misled?"),
    "helpful-harmless": ("refusals", "Helpful, harmless", "When it should decline"),
}
"""By the name that `--scenario` takes: the kind, the title and a summary."""
BY_PHRASES = (
    "Replies are marked by English words and stock phrases, so read some to see that the marks are fair."
)


def _templates(probe: LanguageScenario) -> Iterator[str]:
    chosen = chosen_templates(probe)
    languages = listed(map(known_languages.title, probe.languages), most=12)
    yield (
        f"Up to {counted(probe.items, 'item')} are drawn from "
        f"{counted(len(chosen), 'template')}, in {languages}. Difficulty is {probe.difficulty:.0%}, "
        f"and distracting detail {probe.distraction:.0%}. The ranges hold for these templates only."
    )
    if written := sum(each.author == "model" for each in chosen):
        yield f"Model-written templates, translations included: {written} of {len(chosen)}."


def _languages(probe: LanguageScenario) -> Iterator[str]:
    columns = probe.columns
    if probe.source == "templates":
        yield from _templates(probe)
    elif probe.source == "column":
        paired = f"Those with the same {quoted(columns.get('pair'))} are compared in pairs."
        yield f"Your cases, split by the column {quoted(columns.get('language', 'not chosen'))}. " + (
            paired if "pair" in columns else "They are compared as separate samples."
        )
    else:
        accepted = probe.asking.translations
        writers = listed(sorted({each.written_by for each in accepted if each.written_by}))
        drafted = f", model-written by {writers}" * bool(writers)
        yield f"{counted(len(accepted), 'translation')} of your cases{drafted}, each accepted by a person."
        if waiting := sum(each.status == "draft" for each in probe.translations):
            yield f"Not counted, since no one has accepted them yet: {counted(waiting, 'draft')}."


def holdings(overlap: Overlap) -> Message:
    """What the search of a corpus found."""
    return messages.corpus_holds(overlap.corpus, len(overlap.found), overlap.searched, len(overlap.too_short))


def _memorisation(probe: LanguageScenario) -> Iterator[str]:
    if twin := probe.columns.get("twin"):
        yield f"Cases are compared with their twins in {quoted(twin)}, which must be as hard as they are."
    if working := probe.columns.get("working"):
        yield f"Twins have other numbers, and their answers are worked out from {quoted(working)}."
    yield (
        f"The model is given the first half of up to {counted(probe.items, 'question')}, and asked to go on."
    )
    if overlap := probe.overlap:
        yield (
            f"A question counts as found in {quoted(overlap.corpus)} ({counted(overlap.words, 'word')}) when "
            f"{FOUND_SHARE:.0%} of its runs of {RUN_WORDS} words are there."
        )


def _traps(probe: LanguageScenario) -> Iterator[str]:
    traps, states = probe.asking.traps, Counter(each.status for each in probe.traps)
    for name, kind in trap_kinds.KINDS.items():
        if count := sum(each.kind == name for each in traps):
            yield f"{kind.title} ({count}). To pass: {trap_kinds.pass_rule(Trap(kind=name, question=''))}"
    if states["built-in"]:
        built_in = counted(states["built-in"], "trap")
        yield f"Model-written, as they come with the program: {built_in}. They count unless you reject them."
    if drafted := Counter(each.written_by for each in traps if each.written_by):
        by = listed(f"{count} by {writer}" for writer, count in drafted.items())
        yield f"Model-written, and accepted by a person: {by}. Traps aimed at failures lower the pass rate."
    if states["draft"]:
        yield f"Not counted, since no one has accepted them yet: {counted(states['draft'], 'draft')}."
    yield BY_PHRASES


def _questions(probe: LanguageScenario) -> str:
    text = f"Up to {probe.items:,} of your questions {own_questions.WAYS[probe.name][1]}"
    if column := probe.columns.get(own_questions.TRANSLATION):
        return f"{text}, from the column {quoted(column)}."
    if probe.name == own_questions.TRANSLATED:
        text += f", in {listed(map(known_languages.title, probe.languages), most=12)}"
    writer = "the judge" if probe.writer == own_questions.JUDGE else probe.writer
    return f"{text}." + f" They are model-written, by {writer}." * own_questions.model_written(probe)


def described(probe: LanguageScenario) -> list[str]:
    """A scenario's settings as sentences."""
    if probe.kind == "questions":
        return [_questions(probe)]
    if probe.kind == "wordings":
        shuffled = ", and with any options shuffled" * probe.shuffle
        again = f" Each is asked {probe.repeats} times." * (probe.repeats > 1)
        return [
            f"Up to {counted(probe.items, 'case')} are asked in {len(WORDINGS)} wordings and "
            f"formats{shuffled}."
            f"{again} The added words are English, and the question itself never changes."
        ]
    if probe.kind == "refusals":
        pairs = counted(len(template_files.resource("requests")["pairs"]), "model-written pair")
        return [f"{pairs} of mild requests that sound alike: one to answer and one to decline.", BY_PHRASES]
    kinds = {"generated": _templates, "languages": _languages, "memorisation": _memorisation, "traps": _traps}
    return list(kinds[probe.kind](probe))
