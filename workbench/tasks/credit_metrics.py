"""What a credit review asks of a yes/no model: the bad rate and loss of those approved, and the back-test."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbench.analysis import back_test
from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.estimate import Estimate
from workbench.domain.exposure import at_stake
from workbench.domain.labels import label_key
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.setup import ModelSpec, Setup
from workbench.tasks import credit_messages, messages
from workbench.tasks.classification import ClassTask
from workbench.tasks.favourable_rate import favourable_unknown
from workbench.tasks.metrics import FromCounts, Metric, Share
from workbench.tasks.scored import Rows, Scored
from workbench.tasks.task import Task

BAD_RATE, LOSS_RATE, WORST_GRADE = "bad_rate", "loss_rate", "worst_grade"
MOST_GRADES = 40
FEW_UNSEEN = 0.01
"""The share of the approved that may lack an outcome, where those declined at the time were never seen."""


def grade_column(spec: ModelSpec) -> str | None:
    return spec.settings.get("grades") if spec.saved else None


def _in_money(setup: Setup) -> bool:
    table = setup.review.cut_off_table
    return table == "credit" if table else bool(setup.review.exposure)


def approves_yes(setup: Setup) -> bool:
    """Where a lender's study looks for those who repay, "yes" approves, and the bad outcome is "no"."""
    return _in_money(setup) and label_key(setup.favourable) == label_key(setup.positive)


def in_use(setup: Setup) -> set[str]:
    """Those that a study works out. Any other yes/no study is spared them until a criterion asks."""
    if not setup.traits.positive_class or setup.traits.censored:
        return set()
    graded = any(map(grade_column, setup.models))
    decided = setup.favourable is not None and _in_money(setup)
    usual = {BAD_RATE: decided, LOSS_RATE: decided and bool(setup.review.exposure), WORST_GRADE: graded}
    required = {each.metric for each in setup.review.criteria}
    return {name for name, wanted in usual.items() if wanted or name in required}


def with_credit_columns(scored: Scored, cases: Cases, spec: ModelSpec, rows: Rows) -> Scored:
    """With each case's exposure and grade, where a measure needs them."""
    used, column = in_use(cases.setup), grade_column(spec)
    if LOSS_RATE in used:
        try:
            amounts, fault = at_stake(cases), credit_messages.no_exposure()
        except InputError as error:
            amounts, fault = None, error.message
        lacks = scored.lacks | {"exposure": fault} if amounts is None else scored.lacks
        scored = replace(scored, exposure=None if amounts is None else amounts[rows], lacks=lacks)
    if WORST_GRADE in used and column and column in cases.frame.columns:
        grades = cases.groups(column)
        scored = replace(scored, grades=grades.codes[rows] if len(grades.names) <= MOST_GRADES else None)
    return scored


@dataclass(frozen=True, kw_only=True, eq=False)
class _OfApproved(Metric):
    good: int
    """The class that an approval predicts."""

    def eligible(self, scored: Scored) -> np.ndarray:
        return scored.flags("approved and known", lambda s: s.known & s.said(self.good))

    def sees_all(self, scored: Scored) -> bool:
        if self.lacking(scored):
            return False
        approved = scored.design.weigh(scored.decided & scored.said(self.good))
        return bool(approved[~scored.known].sum() <= FEW_UNSEEN * approved.sum())


@dataclass(frozen=True, kw_only=True, eq=False)
class _BadRate(_OfApproved, Share):
    def compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        """It is 1 less the precision of approving, and each model has its own denominator."""
        if reason := self.lacking(first) or self.lacking(second):
            return Estimate.undefined(reason)
        return FromCounts(name="precision", words=self.words, positive=self.good).compare(second, first, rows)


@dataclass(frozen=True, kw_only=True, eq=False)
class _LossRate(_OfApproved):
    bounds: tuple[float, float] = (0, 1)
    loss_share: float

    def lacking(self, scored: Scored) -> Message:
        return super().lacking(scored) or scored.lacks.get("exposure", NO_MESSAGE)

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        if scored.exposure is None:
            return Estimate.undefined(credit_messages.no_exposure())
        bad, design = scored.truth[rows] != self.good, scored.design.take(rows)
        found = back_test.loss_rate(bad, scored.exposure[rows], design, self.loss_share)
        return found if found.defined else Estimate.undefined(self.empty)


@dataclass(frozen=True, kw_only=True, eq=False)
class _WorstGrade(Metric):
    bounds: tuple[float, float] = (0, np.inf)
    turned: bool

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        assert scored.chance is not None and scored.happened is not None
        codes = score_bands(scored) if scored.grades is None else scored.grades
        chance, bad = np.abs(self.turned - scored.chance[rows].astype(float)), scored.happened[rows]
        return back_test.worst_ratio(chance, bad != self.turned, codes[rows], scored.design.take(rows))


def score_bands(scored: Scored) -> np.ndarray:
    """For a model without grades: up to ten, of all the cases, so that a selection keeps the same bands."""

    def codes(scored: Scored) -> np.ndarray:
        assert scored.score is not None
        given, design = scored.score[scored.usable], scored.design.take(scored.usable)
        return np.searchsorted(back_test.band_tops(given, design)[:-1], np.nan_to_num(scored.score))

    return scored.memo("score bands", lambda each: codes(each).astype(np.int8))


def credit_metrics(task: Task) -> list[Metric]:
    """All of them, whether or not they are in use."""
    setup = task.setup
    if not setup.traits.positive_class or setup.traits.censored:
        return []
    assert isinstance(task, ClassTask)
    decisions = tuple(map(setup.naming.decision, task.classes))
    good = -1 if task.favourable is None else task.code(task.favourable, "favourable decision")
    shared: dict[str, Any] = {
        "good": good,
        "better": -1,
        "problem": (lambda _: favourable_unknown(task)) if good < 0 else None,
    }
    return [
        _BadRate(
            name=BAD_RATE,
            words=task.words(BAD_RATE),
            value=lambda s: s.truth != good,
            empty=messages.class_never_predicted(decisions[good]),
            **shared,
        ),
        _LossRate(
            name=LOSS_RATE,
            words=task.words(LOSS_RATE),
            empty=credit_messages.nothing_lent(),
            paired=False,
            loss_share=setup.review.loss_share,
            **shared,
        ),
        _WorstGrade(
            name=WORST_GRADE,
            words=task.words(WORST_GRADE),
            needs="chance",
            unit="index",
            better=-1,
            paired=False,
            turned=approves_yes(setup),
        ),
    ]
