"""Who is in the data and what is missing: by outcome, and beside the development sample (TRIPOD+AI, 20b-c).

It holds no case's text, and no count or name of a group of under five people.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analysis.intervals.common import dot
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.assumptions import Reading, missing_codes
from workbench.domain.cached import cached_property
from workbench.domain.cases import Cases, as_floats
from workbench.domain.errors import InputError
from workbench.domain.labels import BLANK, Labels, label_key
from workbench.domain.number_format import shown
from workbench.domain.sampling_weights import read_weights
from workbench.domain.setup import Column
from workbench.domain.small_groups import FEWEST_PEOPLE, POOL, too_few
from workbench.domain.wording import counted, shortened
from workbench.results.evaluation import Evaluation
from workbench.results.performance.follow_up import task_of
from workbench.results.tables import Cell, Grid
from workbench.tasks.scored import ALL, Rows, within

TITLE = "Who is in the data?"
HIDDEN, OTHERS = "–", "(others)"
_MOST_OUTCOMES, _MOST_LEVELS, _MOST_COLUMNS, _MOST_INCOMPLETE = 3, 8, 20, 20
_FEWEST_FOR_QUARTILES = 10
Line = tuple[Cell, ...]


@dataclass(frozen=True, eq=False)
class _Sample:
    """The cases behind one column of the table."""

    title: str
    cases: Cases
    rows: np.ndarray
    weights: np.ndarray | None

    def values(self, name: str) -> pd.Series | None:
        if name not in self.cases.frame.columns:
            return None
        values = self.cases.frame[name]
        return Reading(missing_codes(self.cases.setup, name)).apply(values, values.copy)

    @cached_property
    def places(self) -> Rows:
        return within(ALL, self.rows)

    @cached_property
    def design(self) -> Design:
        """Of its own rows."""
        return Design(self.weights).take(self.places)

    def count(self, among: np.ndarray) -> Cell:
        count, weights = np.count_nonzero(among & self.rows), self.design.weights
        part = dot(weights, among[self.places]) if count and weights is not None else count
        whole = self.design.total(int(np.count_nonzero(self.rows)))
        return Cell(f"{count:,}", shown(part / whole, "share") if part else "")


def _samples(evaluation: Evaluation, selected: Rows) -> list[list[_Sample]]:
    """All the cases, those of each outcome, and the development sample. Each list adds up on its own."""
    cases, task, setup = evaluation.cases, evaluation.task, evaluation.setup
    rows = np.zeros(len(cases), dtype=bool)
    rows[selected] = True
    rows = rows if cases.counted is None else rows & cases.counted
    rows = rows if task.weights is None else rows & (task.weights > 0)
    found = [[_Sample("All" if isinstance(selected, slice) else "Selected", cases, rows, task.weights)]]
    if setup.has_classes and len(task.classes) <= _MOST_OUTCOMES:
        names = [*(shortened(setup.naming.outcome(name), 24) for name in task.classes), "No outcome"]
        parts = (rows & (task.truth == code) for code in (*range(len(task.classes)), -1))
        if setup.traits.censored:
            cohort, known = task_of(evaluation.supplied).cohort, rows & task.known
            names = ["Event by the horizon", "Censored earlier", "Followed, no event", "No outcome"]
            states = (cohort.event, cohort.lost, ~cohort.event & ~cohort.lost)
            parts = (each for each in (*(known & state for state in states), rows & ~known))
        split = [_Sample(name, cases, part, task.weights) for name, part in zip(names, parts, strict=True)]
        split = [each for each in split if each.rows.any()]
        if sum(each.rows.sum() >= FEWEST_PEOPLE for each in split) > 1:
            found.append(split)
    if setup.training:
        frame = evaluation.tables(setup.training)
        training = cases.under(setup.with_review(pooled=False)).in_table(setup.training, frame)
        try:
            weights = read_weights(training.frame, training.setup)
        except InputError:
            weights = None
        found.append([_Sample("Development", training, np.ones(len(training), dtype=bool), weights)])
    return found


def _quartiles(sample: _Sample, values: pd.Series) -> Cell:
    numbers = as_floats(pd.Series(values.array[sample.places], copy=False))
    kept = within(ALL, ~np.isnan(numbers))
    if len(numbers := numbers[kept]) < _FEWEST_FOR_QUARTILES:
        return Cell(HIDDEN)
    quartiles = sample.design.take(kept).quantile(numbers, (0.25, 0.5, 0.75))
    low, middle, high = (shown(each, "amount") for each in quartiles)
    return Cell(middle, f"{low} to {high}")


def _months(sample: _Sample, values: pd.Series) -> Cell:
    days = pd.to_datetime(values[sample.rows], errors="coerce").dropna()
    if len(days) < _FEWEST_FOR_QUARTILES:
        return Cell(HIDDEN)
    return Cell(f"{days.min():%b %Y}", f"to {days.max():%b %Y}")


def _levels(sample: _Sample, name: str) -> list[str]:
    """The commonest. What is left over is either nobody, or at least five."""
    labels = sample.cases.groups(name)
    labels = Labels(labels.codes, labels.names, sample.rows)
    named = np.array([each != BLANK for each in labels.names])
    large = named & (labels.counts > 0) & ~too_few(labels, sample.cases.units)
    most = _MOST_LEVELS * (3 if sample.cases.setup.column(name).group else 1)
    kept = [code for code in np.argsort(-labels.counts, kind="stable") if large[code]][:most]
    if 0 < labels.counts[named].sum() - labels.counts[kept].sum() < FEWEST_PEOPLE:
        kept = kept[:-1]
    return [labels.names[code] for code in sorted(kept) if labels.names[code] != POOL]


def _hidden(counts: np.ndarray) -> np.ndarray:
    """The levels to hide: those with a small count, and more until none follows from the totals."""
    small = (counts > 0) & (counts < FEWEST_PEOPLE)
    hidden = np.asarray(small.any(axis=1))
    for level in np.argsort(counts.sum(axis=1), kind="stable"):
        if (counts[hidden].sum(axis=0)[small.any(axis=0)] >= FEWEST_PEOPLE).all():
            break
        hidden[level] = counts[level].any()
    return hidden


def _level_cells(samples: list[_Sample], name: str, levels: list[str]) -> list[list[Cell]]:
    """For each level, the others and the missing: a cell for each of the samples, which share one table."""
    others, missing = len(levels), len(levels) + 1
    if (values := samples[0].values(name)) is None:
        return [[Cell("")] * len(samples)] * (missing + 1)
    codes = np.full(len(values), others, dtype=np.int8)
    if levels:
        labels, places = samples[0].cases.groups(name), {label_key(each): n for n, each in enumerate(levels)}
        lookup = [
            levels.index(each) if each in levels else places.get(label_key(each), others)
            for each in labels.names
        ]
        codes = np.where(np.array(labels.names) == BLANK, missing, lookup).astype(np.int8)[labels.codes]
    blank = values.isna().to_numpy()
    if not (levels or blank.any()):
        return [[Cell("0")] * len(samples)] * (missing + 1)
    codes[blank] = missing
    masks = [codes == level for level in range(missing + 1)]
    counts = np.array([[np.count_nonzero(mask & each.rows) for each in samples] for mask in masks])
    return [
        [Cell(HIDDEN) if hide else each.count(mask) for each in samples]
        for mask, hide in zip(masks, _hidden(counts), strict=True)
    ]


def _lines(column: Column, parts: list[list[_Sample]]) -> Iterator[Line]:
    name, title, samples = column.name, shortened(column.name, 40), [each for part in parts for each in part]
    values = [each.values(name) for each in samples]
    assert values[0] is not None
    flag = column.kind == "number" and values[0].head(1_000).nunique() <= 2 and values[0].nunique() <= 2
    flag |= column.role == "outcome" and samples[0].cases.setup.has_classes  # Its numbers are only names.
    if column.kind == "date" or (column.kind == "number" and not flag and (column.bands or not column.group)):
        summary, about = (_months, "period") if column.kind == "date" else (_quartiles, "median, quartiles")
        pairs = zip(samples, values, strict=True)
        yield Cell(title, about), *(Cell("") if own is None else summary(each, own) for each, own in pairs)
    levels = _levels(samples[0], name) if column.kind == "category" or column.group or flag else []
    called = (shortened(samples[0].cases.setup.naming.value(name, each), 30) for each in levels)
    titles = [*called, OTHERS if levels else None, "missing"]
    for level, *cells in zip(titles, *(_level_cells(part, name, levels) for part in parts), strict=True):
        line = [each for part in cells for each in part]
        if level is not None and any(each.text not in ("0", "") for each in line):
            yield Cell(f"{title}: {level}"), *line


def _table(evaluation: Evaluation, rows: Rows) -> tuple[str, Grid]:
    setup, frame, parts = evaluation.setup, evaluation.cases.frame, _samples(evaluation, rows)
    samples = [each for part in parts for each in part]
    dates = (each.name for each in setup.columns if each.kind == "date" and each.role == "ignored")
    wanted = (*setup.groups, *setup.named("outcome"), *setup.named("input"), *dates)
    by_outcome = any(len(part) > 1 for part in parts)
    names = [
        n for n in dict.fromkeys(wanted) if n in frame.columns and not (n == setup.outcome and by_outcome)
    ]
    incomplete = [name for name in names[_MOST_COLUMNS:] if frame[name].isna().any()]
    described = names[:_MOST_COLUMNS] + incomplete[:_MOST_INCOMPLETE]
    lines = [line for name in described for line in _lines(setup.column(name), parts)]
    if not lines or samples[0].rows.sum() < FEWEST_PEOPLE:
        return "", Grid((), ())
    head = [(Cell("Cases"), *(Cell(f"{each.rows.sum():,}") for each in samples))]
    if by_outcome and setup.training and (training := samples[-1]).values(str(setup.outcome)) is not None:
        head += _outcome_shares(evaluation, samples, training)
    notes = {
        "Counts are rows; shares and quartiles are weighted.": evaluation.task.weights is not None,
        "Missing values, if any, have a line of their own.": True,
        f"{counted(len(names) - len(described), 'more column')} not shown.": len(names) > len(described),
        f"A {HIDDEN} hides a group of under five, or would give one away.": any(
            each.text == HIDDEN for line in lines for each in line
        ),
    }
    caption = " ".join(note for note, applies in notes.items() if applies)
    return caption, Grid(("", *(each.title for each in samples)), (*head, *lines))


def _outcome_shares(evaluation: Evaluation, samples: list[_Sample], training: _Sample) -> list[Line]:
    """How common each outcome is here and in the development sample."""
    setup, lines = evaluation.setup, []
    for name in [setup.positive] if setup.traits.positive_class else evaluation.task.classes:
        ends = []
        for each in (samples[0], training):
            code = each.cases.classes.find(name)
            ends.append(Cell("") if code is None else each.count(each.cases.classes.codes == code))
        title = Cell(f"Outcome: {shortened(setup.naming.outcome(name), 30)}")
        lines.append((title, ends[0], *[Cell("")] * (len(samples) - 2), ends[1]))
    return lines


def characteristics(evaluation: Evaluation, rows: Rows = ALL) -> tuple[str, Grid]:
    """The caption and the table, of those of the cases as supplied. A language study has none."""
    if evaluation.task.language:
        return "", Grid((), ())
    if not isinstance(rows, slice):
        return _table(evaluation, rows)
    return evaluation.memo("characteristics", lambda: _table(evaluation, rows))
