"""Whether rows are translations or rewordings of one item, which are not separate evidence."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from workbench.analysis.intervals.intraclass import intraclass_correlation
from workbench.domain.assumptions import NO, YES, key
from workbench.domain.cases import TRANSLATIONS, Cases
from workbench.domain.message import Message
from workbench.domain.open_question import Choice, OpenQuestion
from workbench.results.evaluation import Evaluation
from workbench.results.questions import row_messages as messages
from workbench.results.questions.what_if import changes, scored_models
from workbench.scenarios.language.usable_columns import language_columns

_FEWEST_ITEMS, _MOST_COMPARED = 10, 1_000
_MORE_ALIKE, _TOGETHER = 0.15, 0.4
"""A share of the words of two questions, and a correlation of their marks."""


def _question(cases: Cases, name: str, asked: Message | None = None) -> OpenQuestion:
    return OpenQuestion(
        key(TRANSLATIONS, name),
        asked or messages.are_translations(name),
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


def _shared_words(texts: list[str], rows: np.ndarray, others: np.ndarray) -> float:
    """Jaccard's index, on average. With other numbers it is another question, however alike its words."""

    def index(*pair: int) -> float:
        mine, theirs = (set(re.findall(r"\w+", texts[row].casefold())) for row in pair)
        differ = any(map(str.isdigit, mine - theirs)) and any(map(str.isdigit, theirs - mine))
        return 0.0 if differ else len(mine & theirs) / max(len(mine | theirs), 1)

    step = len(rows) // _MOST_COMPARED + 1
    return float(np.mean(list(map(index, rows[::step], others[::step]))))


def _reworded(evaluation: Evaluation) -> bool:
    """Whether the questions with one expected answer share their words, or are right and wrong together."""
    task, units = evaluation.task, evaluation.cases.units
    rows = np.flatnonzero(task.known)
    rows = rows if units is None else rows[np.unique(units[rows], return_index=True)[1]]
    codes, answers = pd.factorize(task.truth[rows])
    if not task.answer_key or not _FEWEST_ITEMS <= len(answers) <= len(rows) / 1.5:
        return False
    marks = (each.marks for each in scored_models(evaluation).values() if each.marks)
    if any(intraclass_correlation(each.yes[rows] * 1.0, codes) > _TOGETHER for each in marks):
        return True
    order, texts = np.argsort(codes, kind="stable"), [each.prompt for each in task.answer_key.asked]
    rows, same = rows[order], np.diff(codes[order]) == 0
    usual = _shared_words(texts, rows, np.roll(rows, len(rows) // 2))
    return _shared_words(texts, rows[1:][same], rows[:-1][same]) > usual + _MORE_ALIKE


def in_results(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """With no id for the items, their expected answers give them away."""
    setup, frame = evaluation.setup, evaluation.cases.frame
    parts, outcome = language_columns(setup), setup.outcome
    if not (setup.traits.language and outcome and "pair" not in parts):
        return

    def alike(name: str) -> bool:
        counts = frame.groupby([name, parts["language"]], observed=True).size().unstack(fill_value=0)
        many = counts.shape[1] > 1 and len(counts) >= _FEWEST_ITEMS
        return bool(many and counts.nunique(axis=1).eq(1).all())

    # Another such column is the better unit, and is asked about as one.
    others = (each.name for each in setup.columns if each.role in ("input", "context") and each.name in frame)
    if parts.get("language") in frame and alike(outcome):
        question = _question(evaluation.cases, outcome)
        if any(alike(name) for name in others if name != parts["language"]):
            return
    else:
        question = _question(evaluation.cases, outcome, messages.are_rewordings(outcome))
        if not (question.chosen(setup) or _reworded(evaluation)):
            return
    if question.chosen(setup) or changes(evaluation, setup.assuming(question.key, YES)):
        yield question
