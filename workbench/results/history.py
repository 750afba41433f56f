"""What changed between two runs, by measure, group and scenario."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from workbench.analysis.intervals import mover
from workbench.analysis.intervals.group_comparisons import holm
from workbench.domain.estimate import Estimate
from workbench.domain.labels import label_key
from workbench.domain.message import NO_MESSAGE
from workbench.domain.number_format import shown_estimate
from workbench.domain.run import CaseSet
from workbench.results.evaluation import Evaluation, ScoredSet
from workbench.results.performance.model_ranking import ALPHA
from workbench.results.stress import robustness
from workbench.results.tables import Cell, Grid, cell
from workbench.tasks.metrics import Metric
from workbench.tasks.scored import ALL, Rows, Scored

_ALSO = ("accuracy", "auc", "recall", "precision", "brier", "mae", "mean_error", "failed_share")
_MOST_GROUPS = 30
_ROUNDING = 1e-5


@dataclass(frozen=True)
class Change:
    """One figure of one model in two runs, and their difference."""

    model: str
    """In the later run."""
    metric: Metric
    before: Estimate
    after: Estimate
    difference: Estimate
    column: str = ""
    group: str = ""
    case_set: CaseSet | None = None
    scenario: str = ""
    headline: bool = False
    """The main measure on all the cases as supplied."""
    clear: bool = False
    """Beyond chance, allowing for all the changes that were looked at."""

    @property
    def worse(self) -> bool:
        return self.clear and (self.difference.value or 0) * self.metric.better < 0

    @property
    def where(self) -> str:
        return f"{self.column} is {self.group}" if self.column else self.scenario or "All cases"


def matched_models(before: Evaluation, after: Evaluation) -> dict[str, str]:
    """Each later model's earlier self: by name or, where just one came and one went, that one."""
    old, new = (
        [who.name for who in each.models if each.supplied.scored(who.name)] for each in (before, after)
    )
    gone, come = [name for name in old if name not in new], [name for name in new if name not in old]
    return {name: name for name in new if name in old} | (
        {come[0]: gone[0]} if len(gone) == len(come) == 1 else {}
    )


def _same_table(before: Evaluation, after: Evaluation) -> bool:
    """A new version's saved answers come in a new file, whose cases may well be the old ones."""
    old, new = before.setup, after.setup
    if old.cases and new.cases and old.cases.fingerprint == new.cases.fingerprint:
        return True
    first, second = ([c.name for c in each.columns if c.role != "answers"] for each in (old, new))
    shared = [name for name in second if name in first]
    # Outcomes alone agree in any two files that are sorted by them.
    telling = set(shared) & set(new.named("input", "id", "unit", "ignored", "withheld"))
    return bool(telling) and before.cases.frame[shared].equals(after.cases.frame[shared])


def same_cases(before: ScoredSet, after: ScoredSet) -> bool:
    """Whether two runs' sets hold the same cases, so that their figures can be paired."""
    if before is before.clean and after is after.clean:
        old, new = before.evaluation, after.evaluation
        name = f"same cases as {old.setup.cases and old.setup.cases.fingerprint}"
        return new.memo(name, lambda: _same_table(old, new))
    tables = [each.evaluation.setup.cases for each in (before, after)]
    fingerprints = {table.fingerprint if table else None for table in tables}
    return len(fingerprints) == 1 and before.case_set.key == after.case_set.key


def _change(
    before: ScoredSet, after: ScoredSet, names: tuple[str, str], metric: Metric, rows: tuple[Rows, Rows]
) -> Change:
    old, new = before.estimate(names[0], metric, rows[0]), after.estimate(names[1], metric, rows[1])
    first, second = before.scored(names[0]), after.scored(names[1])
    own = after.own(metric)
    # A group may be made by a model's saved answers, which can differ between the runs.
    alike = isinstance(rows[0], slice) or isinstance(rows[1], slice) or np.array_equal(rows[0], rows[1])
    if first and second and own.paired and alike and same_cases(before, after):
        difference = after.figure(own.name, names[1:], lambda scored: own.compare(scored, first, rows[1]))
    else:
        difference = mover.difference(new, old)
    if abs(difference.value or 0) <= _ROUNDING * abs(new.value or 0):
        difference = replace(difference, p=1.0)
    return Change(names[1], metric, old, new, difference)


def _by_group(
    before: ScoredSet, after: ScoredSet, names: tuple[str, str], metrics: list[Metric]
) -> Iterator[Change]:
    for column in (name for name in after.evaluation.setup.groups if name in before.evaluation.setup.groups):
        sides = before.groups(column), after.groups(column)
        for code in np.argsort(-sides[1].counts, kind="stable")[:_MOST_GROUPS]:
            if (group := sides[1].names[code]) in sides[0].names:
                old, new = (np.flatnonzero(side.codes == side.names.index(group)) for side in sides)
                for metric in metrics:
                    yield replace(
                        _change(before, after, names, metric, (old, new)), column=column, group=group
                    )


def _by_scenario(before: Evaluation, after: Evaluation, names: tuple[str, str]) -> Iterator[Change]:
    """Only scenarios that were set alike, since another setting is no change in the model."""
    for name in dict.fromkeys(each.scenario for each in after.run.sets[1:]):
        at = max(after.sweep(name), key=lambda each: each.strength)
        old = next((each for each in before.sweep(name) if each.strength == at.strength), None)
        settings = [(each.scenario(name) or each.probe(name)) for each in (before.setup, after.setup)]
        if old and settings[0] and settings[1] and settings[0].but(title="") == settings[1].but(title=""):
            scored_sets = before.scored_set(old), after.scored_set(at)
            if not any(
                robustness.untested(scored_set, who)
                for scored_set, who in zip(scored_sets, names, strict=True)
            ):
                found = _change(*scored_sets, names, scored_sets[1].main, (ALL, ALL))
                yield replace(found, case_set=at, scenario=after.set_title(at))


def changes(before: Evaluation, after: Evaluation) -> list[Change]:
    """Half the allowance for false alarms goes to the main measure, and half to all the rest."""
    metrics, main, found = after.task.metrics, after.main, []
    grouped = [metrics[name] for name in dict.fromkeys((main.name, *after.task.gap_measures))]
    scored_sets = before.supplied, after.supplied
    for new, old in matched_models(before, after).items():
        for name in dict.fromkeys((main.name, *after.task.gap_measures, *_ALSO)):
            if name in metrics and name in before.task.metrics:
                found.append(
                    replace(
                        _change(*scored_sets, (old, new), metrics[name], (ALL, ALL)),
                        headline=name == main.name,
                    )
                )
        found += _by_group(
            *scored_sets, (old, new), [each for each in grouped if each.name in before.task.metrics]
        )
        found += _by_scenario(before, after, (old, new))
    found = [each for each in found if each.difference.defined]
    for headline in (True, False):
        places = [place for place, each in enumerate(found) if each.headline == headline]
        for place, p in zip(
            places, holm(1.0 if (p := found[i].difference.p) is None else p for i in places), strict=True
        ):
            found[place] = replace(found[place], clear=p < ALPHA / 2)
    return found


def answers_changed(before: Evaluation, after: Evaluation, old: str, new: str) -> tuple[int, int] | None:
    """Of the cases that both answered, how many got another decision. None on different cases."""
    first, second = before.supplied.scored(old), after.supplied.scored(new)
    if not (first and second and same_cases(before.supplied, after.supplied)):
        return None
    if first.answer is None or second.answer is None:
        return None
    both = first.decided & second.decided
    if after.task.numeric:
        return int(after.task.flips(first.answer, second.answer)[both].sum()), int(both.sum())
    return sum(a != b for a, b in zip(_said(first, both), _said(second, both), strict=True)), int(both.sum())


def _said(scored: Scored, rows: np.ndarray) -> list[str]:
    """In words: a reply's code tells only right from wrong, and a stray label's is the model's own."""
    if (written := scored.reply if scored.extracted is None else scored.extracted) is not None:
        return list(map(label_key, written[rows]))
    assert scored.answer is not None
    return list(np.array(scored.names, dtype=object)[scored.answer[rows]])


def changes_grid(found: list[Change]) -> Grid:
    """What changed between two runs, and whether by more than chance."""

    def verdict(change: Change) -> str:
        direction = "Worse" if change.worse else "Better" if change.metric.better else "Moved"
        return direction if change.clear else "Within chance"

    lines = (
        (
            Cell(each.model),
            Cell(verdict(each)),
            Cell(each.metric.words.term or each.metric.words.title, tip=each.metric.words.explanation),
            Cell(each.where),
            *(
                Cell(cell(side, each.metric.unit).text, tip=shown_estimate(side, each.metric.unit))
                for side in (each.before, each.after)
            ),
            replace(cell(each.difference, each.metric.unit, gap=True), note=NO_MESSAGE),
        )
        for each in found
    )
    return Grid(("Model", "Reading", "Measure", "Where", "Before", "After", "Change"), tuple(lines))
