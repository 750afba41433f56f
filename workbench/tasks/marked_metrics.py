"""Measures that rest on marks, some of which may be unsure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import TypeVar

import numpy as np

from workbench.analysis import messages
from workbench.analysis.check_messages import takes_judges_word, widened_by_checks
from workbench.analysis.intervals import checked_marks, unsure_marks
from workbench.analysis.intervals.group_comparisons import GroupMeans, GroupShares
from workbench.analysis.intervals.unsure_marks import Hits
from workbench.domain.estimate import Estimate
from workbench.domain.marks import MARKERS, Marks
from workbench.domain.message import Message
from workbench.tasks.metrics import BrierPart, Ece, Mean, Metric, Share
from workbench.tasks.scored import Rows, Scored, split, within
from workbench.tasks.serial_errors import paired_design

Groups = TypeVar("Groups", GroupShares, GroupMeans)


def _allowing(found: Groups, groups: Sequence[Estimate]) -> Groups:
    """The gap between two groups can move as far as one can fall and the other rise."""
    falls, rises = np.array([each.slack for each in groups]).T
    if not (reach := float((falls[:, None] + rises)[~np.eye(len(groups), dtype=bool)].max(initial=0))):
        return found
    unsure = sum(part.fields["count"] for each in groups if (part := each.note.part(messages.unsure_marks)))
    gap = unsure_marks.stretched(found.largest_gap, reach, unsure, (0, 1))
    return replace(found, largest_gap=gap, clearest=found.clearest if gap.above(0) else None)


def _wide(found: GroupShares, hits: Hits, scored: Scored, parts: Sequence[Rows]) -> GroupShares:
    """A marker's mistakes may all lie in one group, so a gap allows for as many as the checks do."""
    assert scored.checks is not None
    designs = [(part, scored.design.take(part)) for part in parts]
    ends = [checked_marks.bounds(hits.take(part), scored.checks[part], design) for part, design in designs]
    gap, reach = found.largest_gap, max(a[0] + b[1] for a, b in permutations([*ends, (0, 0)], 2))
    if not reach or gap.low is None or gap.high is None:
        return found
    slack = gap.slack[0] + reach, gap.slack[1] + reach
    gap = replace(gap, low=max(gap.low - reach, 0), high=min(gap.high + reach, 1), slack=slack)
    return replace(
        found, largest_gap=gap.noted(widened_by_checks()), clearest=found.clearest if gap.above(0) else None
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class MarkedShare(Share):
    """A share of replies, whose range covers every way in which the unsure ones could fall."""

    marks: Callable[[Scored], Marks | None] = lambda scored: scored.marks

    def hits(self, scored: Scored) -> Hits:
        values, marks = self.values(scored), self.marks(scored)
        none = np.zeros(len(values), dtype=bool)
        return Hits(values, none, none) if marks is None else Hits(values, marks.unsure, marks.blank)

    def checks(self, scored: Scored, rows: Rows) -> np.ndarray | None:
        """People check whether answers are right, which says nothing of other marks."""
        return (
            scored.checks[rows] if scored.checks is not None and self.marks(scored) is scored.marks else None
        )

    def _failures(self, rows: Rows, *models: Scored) -> Message:
        """A reply that is unsure does not count as wrong."""

        def heard(scored: Scored) -> Scored:
            return replace(scored, answered=scored.answered | self.hits(scored).unsure, _memo={})

        return super()._failures(rows, *(each.memo(f"{self.name} heard", heard) for each in models))

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        marks, checks = self.marks(scored), self.checks(scored, rows)
        found = checked_marks.share(self.hits(scored).take(rows), checks, scored.design.take(rows))
        judged = marks is not None and ((marks.by == MARKERS.index("judge")) & ~marks.unsure)[rows].any()
        checked = checks is not None and checks["doubt"].any()
        return found.noted(takes_judges_word()) if judged and found.defined and not checked else found

    def by_group(self, scored: Scored, rows: Rows, codes: np.ndarray, count: int) -> list[Estimate]:
        marks = self.marks(scored)
        plain = scored.checks is None and (marks is None or not (marks.unsure.any() or marks.by.any()))
        if not (self.lacking(scored) or plain):
            return Metric.by_group(self, scored, rows, codes, count)
        return super().by_group(scored, rows, codes, count)

    def between_groups(
        self, scored: Scored, rows: Rows, codes: np.ndarray, count: int, alpha: float = 0.05
    ) -> GroupShares:
        hits = self.hits(scored)
        found = super().between_groups(scored, within(rows, ~hits.blank), codes, count, alpha)
        if hits.unsure.any():
            rates = self.by_group(replace(scored, checks=None), rows, codes, count)
            found = _allowing(replace(found, rates=rates), rates)
        if self.checks(scored, rows) is None:
            return found
        found = replace(found, rates=self.by_group(scored, rows, codes, count))
        return _wide(found, hits, scored, split(within(rows, self.eligible(scored)), codes, count))

    def _compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        design, checks = (
            paired_design(first, second).take(rows),
            [self.checks(s, rows) for s in (first, second)],
        )
        made = [
            checked_marks.correction(self.hits(scored).take(rows), own, design)
            for scored, own in zip((first, second), checks, strict=True)
        ]
        one, other = made[0].hits, made[1].hits
        if first.reply is not None and second.reply is not None and one.unsure.any():
            # The same words deserve the same mark, whichever it is.
            said = first.reply[rows]
            alike = one.unsure & other.unsure & (said == second.reply[rows]) & (said != "")
            one, other = (Hits(*(array & ~alike for array in each)) for each in (one, other))
        return checked_marks.difference(unsure_marks.paired_shares(one, other, design), made[0], made[1])


@dataclass(frozen=True, kw_only=True, eq=False)
class _Calibration(Metric):
    """One case's mark can move it by at most `sway` times that case's share of all."""

    sway: float = 1

    def _stretched(self, found: Estimate, rows: Rows, *models: Scored) -> Estimate:
        unsure = [each.marks.unsure[rows] for each in models if each.marks is not None]
        reach = self.sway * sum(models[0].design.take(rows).average(each) for each in unsure)
        bounds = self.bounds if len(models) == 1 else (-1, 1)
        return unsure_marks.stretched(found, reach, int(np.logical_or.reduce(unsure).sum()), bounds)

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        return self._stretched(super()._estimate(scored, rows), rows, scored)

    def _compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        return self._stretched(super()._compare(first, second, rows), rows, first, second)


@dataclass(frozen=True, kw_only=True, eq=False)
class MarkedBrier(_Calibration, Mean):
    def between_groups(
        self, scored: Scored, rows: Rows, codes: np.ndarray, count: int, alpha: float = 0.05
    ) -> GroupMeans:
        found = super().between_groups(scored, rows, codes, count, alpha)
        return _allowing(found, self.by_group(scored, rows, codes, count))


@dataclass(frozen=True, kw_only=True, eq=False)
class MarkedEce(_Calibration, Ece):
    pass


@dataclass(frozen=True, kw_only=True, eq=False)
class MarkedBrierPart(_Calibration, BrierPart):
    sway: float = 2
