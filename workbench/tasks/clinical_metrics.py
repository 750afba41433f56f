"""What a clinical review asks of a yes/no model: specificity, NPV, average precision and net benefit."""

from dataclasses import dataclass
from math import isclose

import numpy as np

from workbench.analysis.intervals import means
from workbench.analysis.intervals.average_precision import average_precision, paired_average_precision
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, Message
from workbench.tasks import clinical_messages, messages
from workbench.tasks.metrics import FromCounts, Metric, Share
from workbench.tasks.scored import Rows, Scored
from workbench.tasks.serial_errors import paired_design
from workbench.tasks.task import Task

CLINICAL = SPECIFICITY, NPV, AVERAGE_PRECISION, NET_BENEFIT = (
    "specificity", "npv", "average_precision", "net_benefit"
)  # fmt: skip
_WIDEST_GAP = 0.02
"""Between the chances on either side of a cut-off, beyond which they do not show where it lies."""


@dataclass(frozen=True, kw_only=True, eq=False)
class _Npv(Share):
    negative: int

    def compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        """It is the precision of "no", and each model has its own denominator."""
        return FromCounts(name="precision", words=self.words, positive=self.negative).compare(
            first, second, rows
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class _AveragePrecision(Metric):
    bounds: tuple[float, float] = (0, 1)

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        assert scored.happened is not None
        return average_precision(scored.ranks[rows], scored.happened[rows], scored.design.take(rows))

    def _compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        assert first.happened is not None
        design = paired_design(first, second).take(rows)
        return paired_average_precision(first.ranks[rows], second.ranks[rows], first.happened[rows], design)


def chance_cut_off(scored: Scored, yes: int) -> float | None:
    """Where the model decides by itself, the chance at which its answers turn to "yes"."""

    def shown_by_answers(scored: Scored) -> float | None:
        assert scored.chance is not None
        chance, said = scored.chance[scored.answered], scored.said(yes)[scored.answered]
        below, above = chance[~said].max(initial=0), chance[said].min(initial=1)
        if below <= 0.5 <= above:
            return 0.5
        return float(below + above) / 2 if 0 <= above - below <= _WIDEST_GAP else None

    if scored.chance_cut_off is not None:
        return scored.chance_cut_off
    return scored.memo("threshold", shown_by_answers)


def lacks_chance_cut_off(scored: Scored, yes: int) -> Message:
    if scored.chance is None:
        return scored.lacks.get("chance") or messages.not_given()
    return NO_MESSAGE if 0 < (chance_cut_off(scored, yes) or 0) < 1 else clinical_messages.no_chance_cut_off()


@dataclass(frozen=True, kw_only=True, eq=False)
class _NetBenefit(Metric):
    """Vickers and Elkin (2006): true alerts per case, less false ones weighted by the odds of the cut-off."""

    bounds: tuple[float, float] = (-np.inf, 1)
    positive: int

    def lacking(self, scored: Scored) -> Message:
        return super().lacking(scored) or lacks_chance_cut_off(scored, self.positive)

    def _odds(self, scored: Scored) -> float:
        threshold = chance_cut_off(scored, self.positive) or 0
        return threshold / (1 - threshold)

    def _gains(self, scored: Scored, rows: Rows) -> np.ndarray:
        alert, event = scored.said(self.positive)[rows], scored.truth[rows] == self.positive
        return (alert & event) - self._odds(scored) * (alert & ~event)

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        return means.mean(
            self._gains(scored, rows), scored.design.take(rows), bounds=(-self._odds(scored), 1)
        )

    def _compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        if not isclose(self._odds(first), self._odds(second)):
            return Estimate.undefined(clinical_messages.cut_offs_differ())
        design = paired_design(first, second).take(rows)
        return means.paired_means(self._gains(first, rows), self._gains(second, rows), design)


def clinical_metrics(task: Task, yes: int) -> list[Metric]:
    no = 1 - yes

    def is_no(scored: Scored) -> np.ndarray:
        return scored.truth == no

    return [
        Share(
            name=SPECIFICITY,
            words=task.words(SPECIFICITY),
            value=lambda s: s.said(no),
            among=lambda s: s.usable & is_no(s),
            concerns=is_no,
            empty=messages.no_answered_case_of_class(task.setup.naming.outcome(task.classes[no])),
        ),
        _Npv(
            name=NPV,
            words=task.words(NPV),
            value=is_no,
            among=lambda s: s.known & s.said(no),
            empty=messages.class_never_predicted(task.setup.naming.decision(task.classes[no])),
            negative=no,
        ),
        _AveragePrecision(
            name=AVERAGE_PRECISION, words=task.words(AVERAGE_PRECISION), needs="score", unit="index"
        ),
        _NetBenefit(name=NET_BENEFIT, words=task.words(NET_BENEFIT), unit="index", positive=yes),
    ]
