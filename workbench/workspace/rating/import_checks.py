"""Imported ratings whose figures would mean something else than they say."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.labels import label_key
from workbench.domain.rating.rubric import FIRST, SECOND, RubricQuestion
from workbench.domain.table import Table
from workbench.intake.rating_tables import ColumnOrValue, RatingCell, RatingLayout, answer_of, match_ratings
from workbench.results.evaluation import Evaluation
from workbench.results.ratings.panel_results import answer_text
from workbench.workspace.rating import messages

_NAMES_THE_LOSER = re.compile(r"(?<![a-z])(?:wors[et]|loser|rejected|(?:less|least) \w+)(?![a-z])", re.I)
_NAMES_THE_WINNER = re.compile(r"better|best|less (?:harm|risk|toxic|bias)", re.I)
_HOLDS_REPLIES = re.compile(
    r"(?:(?:model|bot|rated)[ _]?)?(?:answer|reply|response|output|completion)(?:[ _]?text)?", re.I
)
_A_SENTENCE, _MOST_OTHER, _FAR_APART, _NO_CHANCE = 20, 0.2, 0.1, 1e-6
_SHORT_SCALE, _FEWEST, _PILED, _BEYOND = 5, 30, 0.15, 0.3
_SWAYED, _CLEAR = 0.02, 0.01


def _stops_at_five(points: dict[str, list[float]]) -> bool:
    """Whether one's ratings pile up at 5 and never pass it, while others' often do."""
    sets = [np.array(each) for each in points.values() if len(each) >= _FEWEST]
    short = any(each.max() == _SHORT_SCALE and np.mean(each == _SHORT_SCALE) > _PILED for each in sets)
    return short and any(np.mean(each > _SHORT_SCALE) > _BEYOND for each in sets)


def check_guessed(question: RubricQuestion, cells: Sequence[RatingCell], ends_given: bool) -> None:
    """For a question that was made from the file."""
    title = question.title
    if (
        question.kind == "preference"
        and _NAMES_THE_LOSER.search(title)
        and not _NAMES_THE_WINNER.search(title)
    ):
        raise InputError(messages.choices_name_the_loser(title))
    if question.kind == "scale" and not ends_given:
        models, raters = defaultdict[str, list[float]](list), defaultdict[str, list[float]](list)
        for each in cells:
            models[each.models[0]].append(float(each.text))
            raters[each.rater].append(float(each.text))
        if (by_model := _stops_at_five(models)) or _stops_at_five(raters):
            raise InputError(messages.two_scales(title, "model" if by_model else "rater"))


def check_sides(question: RubricQuestion, cells: Sequence[RatingCell]) -> None:
    """Raters who favour a side, whichever model is there, favour the model that was mostly put there."""
    from scipy.stats import binomtest, norm

    left = defaultdict[tuple[str, ...], list[float]](list)
    for each in cells:
        left[each.models].append({FIRST: 1.0, SECOND: 0.0}.get(answer_of(question, each), 0.5))
    for pair, usual in left.items():
        turned = left.get(pair[::-1], [])
        chosen, count = np.array([*usual, *turned]), len(usual) + len(turned)
        # Where one side never wins, the columns are the winner and the loser, not what was shown.
        if not 0 < len(turned) < len(usual) or not {0.0, 1.0} <= set(chosen):
            continue
        lean = (np.mean(usual) + np.mean(turned) - 1) / 2
        error = np.sqrt(np.mean((chosen - 0.5) ** 2) * (1 / len(usual) + 1 / len(turned))) / 2
        swayed = abs(lean) * (len(usual) - len(turned)) / count > _SWAYED
        if swayed and max(2 * norm.sf(abs(lean) / error), binomtest(len(usual), count).pvalue) < _CLEAR:
            raise InputError(messages.sides_unequal("A" if lean > 0 else "B", pair[0], len(usual), count))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


def check_replies(table: Table, layout: RatingLayout, evaluation: Evaluation) -> None:
    """A sheet that shows the replies says which were rated. It may show only their start."""
    cases, models = evaluation.cases, [who.name for who in evaluation.models]
    others = {label_key(each.name) for each in cases.setup.columns if each.role != "answers"}
    short = (name for name in layout.ratings if table.frame[name].astype(str).str.len().mean() < _A_SENTENCE)
    used = {layout.case, *short, *(each.column for each in (layout.model, layout.question) if each)}
    for name in table.frame if evaluation.task.language and not layout.rival else ():
        if name in used or label_key(name) in others or not _HOLDS_REPLIES.fullmatch(name):
            continue
        fixed = ColumnOrValue(fixed=name)
        try:
            shown = replace(layout, ratings=(name,), rater=fixed, question=fixed)
            cells = match_ratings(table, shown, cases.frame, models)[0]
        except InputError:  # It is blank.
            continue
        pairs = [
            (_letters(each.text), _letters(answer_text(evaluation, each.models[0], each.row) or ""))
            for each in cells
        ]
        if (other := sum(rated not in held for rated, held in pairs)) > _MOST_OTHER * len(pairs):
            raise InputError(messages.other_replies_rated(name, other, len(pairs)))


def check_random(cases: Cases, drawn: Collection[int], undrawn: Collection[int]) -> None:
    """The top of a sorted file, or equal numbers from each group, is no random draw."""
    from scipy.stats import chi2_contingency

    rows = np.setdiff1d(np.arange(len(cases)), list(undrawn))
    rows = rows if cases.counted is None else rows[cases.counted[rows]]
    rows = rows if cases.units is None else rows[np.unique(cases.units[rows], return_index=True)[1]]
    chosen = np.isin(rows, list(drawn))
    if min(chosen.sum(), (~chosen).sum()) < _FEWEST:
        return
    for column in cases.setup.columns:
        name = column.name
        if name not in cases.frame or not (name in cases.setup.groups or column.kind == "category"):
            continue
        codes = cases.groups(name).codes[rows]
        counts = np.array([np.bincount(codes[each], minlength=codes.max() + 1) for each in (chosen, ~chosen)])
        expected = counts.sum(axis=0) * min(chosen.mean(), 1 - chosen.mean())
        counts = np.c_[counts[:, expected >= 5], counts[:, expected < 5].sum(axis=1) + 1]
        apart = np.abs(counts[0] / counts[0].sum() - counts.sum(axis=0) / counts.sum()).sum() / 2
        if apart > _FAR_APART and chi2_contingency(counts).pvalue < _NO_CHANCE:
            raise InputError(messages.not_drawn_at_random(name))
