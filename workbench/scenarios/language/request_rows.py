"""The table that a language scenario makes: one row for each request."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.domain.cases import Cases
from workbench.domain.language import prompts
from workbench.domain.language.conversation import Conversation
from workbench.domain.language.expected_answers import expected_answers, rule_for
from workbench.scenarios.language import messages
from workbench.sdk import Draws, StepError

# These column names, and the topics that the other modules name, are part of the study file's format.
TOPIC, LANGUAGE, PASSES, WRITER = "topic", "language", "passes if", "written by"
MODEL_WRITTEN = "a model"


@dataclass(frozen=True)
class Row:
    """Rows of one `unit` are one item, asked in several ways."""

    asked: Conversation
    expected: str
    rule: str
    unit: int
    topic: str = ""
    language: str = ""
    passes: str = ""
    """The pass rule in words, where the expected answer does not say it."""
    writer: str = ""
    source: int = -1
    """Its row among the study's cases."""


def as_frame(rows: Iterable[Row]) -> pd.DataFrame:
    """The requests as a table of cases."""
    names = (
        prompts.CONVERSATION,
        prompts.EXPECTED,
        prompts.RULE,
        prompts.UNIT,
        TOPIC,
        LANGUAGE,
        PASSES,
        WRITER,
    )
    lines = [
        (r.asked.to_json(), r.expected, r.rule, r.unit, r.topic, r.language, r.passes or r.expected, r.writer)
        for r in rows
    ]
    return pd.DataFrame(lines, columns=names)


def sampled(cases: Cases, most: int, among: np.ndarray) -> list[int]:
    """A random sample in file order, with one case from each unit and no copies."""
    order = np.argsort(Draws(cases.keys, f"probe {cases.setup.seed}").uniform())
    order = order[among[order]]
    asked = [name for name in cases.setup.named("input", "context", "outcome") if name in cases.frame]
    order = order[~cases.frame[asked].iloc[order].duplicated().to_numpy()] if asked else order
    if cases.units is not None:
        order = order[~pd.Series(cases.units[order]).duplicated().to_numpy()]
    return sorted(order[:most].tolist())


def own_rows(cases: Cases, most: int, among: Sequence[bool] | None = None) -> list[Row]:
    """A sample of the study's cases that have a right answer."""
    setup = cases.setup
    if setup.traits.numeric or setup.outcome is None:
        raise StepError(messages.needs_right_answers())
    if setup.asking.run_code:
        raise StepError(messages.unsuited_to_code())
    asked = prompts.conversations(cases)
    expected = expected_answers(cases, asked)
    usable = np.array(list(map(bool, expected))) & (True if among is None else np.array(among))
    return [
        Row(asked[row], expected[row], rule_for(setup, expected[row]), row, source=row)
        for row in sampled(cases, most, usable)
    ]
