"""The same case in other words and formats, with its options in another order, and asked again."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace

from workbench.domain.cases import Cases
from workbench.domain.language.conversation import Conversation
from workbench.domain.language.prompts import usual_instruction
from workbench.domain.language_scenario import LanguageScenario
from workbench.domain.task_traits import CHOICE, NUMBER_ANSWER
from workbench.scenarios.language.request_rows import Row, own_rows

WORDINGS = ("Your own wording", "Polite request", "Exam paper", "Terse message", "Instruction first")
SHUFFLED = "Options shuffled"
_REFERS_TO_OTHERS = re.compile(
    r"(?i:\b(?:above|below|both|neither|(?:all|none) of)\b)|\b[A-H] (?:and|or) [A-H]\b"
)


def _instruction(asked: Conversation, among_options: str, for_number: str) -> str:
    """The user's own instruction stays, since it may say something that matters."""
    usual = usual_instruction(CHOICE if asked.options else NUMBER_ANSWER, len(asked.options))
    return asked.instruction.replace(usual, among_options if asked.options else for_number)


def reworded(asked: Conversation) -> tuple[Conversation, ...]:
    """One for each of WORDINGS. The question itself is never changed, so its answer still holds."""
    prompt, exam = asked.prompt, "Write down the {} of the correct option."
    numbered = _instruction(asked, exam.format("number"), "Show your working, then give the final number.")
    # Numbers as labels would be ambiguous beside options that are numbers.
    relabel = numbered != asked.instruction and not any(each[:1].isdecimal() for each in asked.options)
    return (
        asked,
        replace(asked, prompt=f"Hello! Could you please help me with this? {prompt} Thank you very much."),
        replace(
            asked,
            prompt=f"EXAMINATION\n\nQuestion: {prompt}",
            labels=tuple(str(n + 1) for n in range(len(asked.options))) if relabel else asked.labels,
            instruction=numbered if relabel else _instruction(asked, exam.format("label"), ""),
        ),
        replace(
            asked,
            prompt=f"quick one: {prompt}",
            instruction=_instruction(asked, "just say which option", "just the number"),
        ),
        replace(
            asked,
            prompt=f"## Task\n{asked.instruction or 'Answer the question.'}\n\n## Question\n{prompt}",
            instruction="",
        ),
    )


def shuffled(asked: Conversation, salt: str) -> Conversation:
    """Options such as "none of the above" depend on their order, which then stays."""
    options, luck = list(asked.options), random.Random(salt)
    if len(set(options)) < 2 or any(not each or _REFERS_TO_OTHERS.search(each) for each in options):
        return asked
    while tuple(options) == asked.options:
        luck.shuffle(options)
    return replace(asked, options=tuple(options))


def rows(cases: Cases, probe: LanguageScenario) -> Iterator[Row]:
    own, seed = own_rows(cases, probe.items), cases.setup.seed
    shuffling = probe.shuffle and any(row.asked.options for row in own)
    for row in own:
        ways = dict(zip(WORDINGS, reworded(row.asked), strict=True))
        if shuffling:
            ways[SHUFFLED] = shuffled(row.asked, f"{seed} {cases.keys[row.source]}")
        for topic, asked in ways.items():
            for repeat in range(probe.repeats):
                # Far apart, so as not to meet the seeds with which confidence is measured.
                yield replace(row, asked=replace(asked, seed=seed + 1_000 * repeat), topic=topic)
