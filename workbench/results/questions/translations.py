"""Whether rows that share an item's id are its translations, which are not separate evidence."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from workbench.domain.assumptions import NO, YES, key
from workbench.domain.cases import TRANSLATIONS, Cases
from workbench.domain.open_question import Choice, OpenQuestion
from workbench.results.evaluation import Evaluation
from workbench.results.questions import row_messages as messages
from workbench.results.questions.what_if import changes
from workbench.scenarios.language.usable_columns import language_columns

_FEWEST_ITEMS = 10


def _question(cases: Cases, name: str) -> OpenQuestion:
    return OpenQuestion(
        key(TRANSLATIONS, name),
        messages.are_translations(name),
        (
            Choice(YES, "One item", messages.ranges_count_items(int(cases.frame[name].nunique()))),
            Choice(NO, "Separate cases", messages.rows_stand_alone()),
        ),
    )


def in_cases(cases: Cases) -> Iterator[OpenQuestion]:
    """Where the scenario is not in the run, or the user's own unit cuts across the items."""
    name = language_columns(cases.setup).get("pair")
    if name is None or name in cases.unit_columns or name not in cases.frame.columns:
        return
    units = np.arange(len(cases)) if cases.units is None else cases.units
    if (pd.Series(units).groupby(cases.frame[name].to_numpy()).nunique() > 1).any():
        yield _question(cases, name)


def in_results(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """With no id for the items, the same expected answers in every language give them away."""
    setup, frame = evaluation.setup, evaluation.cases.frame
    parts, outcome = language_columns(setup), setup.outcome
    if not (setup.traits.language and outcome and "pair" not in parts and parts.get("language") in frame):
        return

    def alike(name: str) -> bool:
        counts = frame.groupby([name, parts["language"]], observed=True).size().unstack(fill_value=0)
        many = counts.shape[1] > 1 and len(counts) >= _FEWEST_ITEMS
        return bool(many and counts.nunique(axis=1).eq(1).all())

    # Another such column is the better unit, and is asked about as one.
    others = (each.name for each in setup.columns if each.role in ("input", "context") and each.name in frame)
    if alike(outcome) and not any(alike(name) for name in others if name != parts["language"]):
        question = _question(evaluation.cases, outcome)
        if question.chosen(setup) or changes(evaluation, setup.assuming(question.key, YES)):
            yield question
