"""The kinds of measure: how each is estimated, broken down by group and compared between models."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from workbench.analysis import threshold_sweep
from workbench.analysis.calibration import reliability
from workbench.analysis.intervals import confusion_metrics, group_comparisons, means, proportions, roc_auc
from workbench.analysis.intervals.holding import held
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.number_format import Unit
from workbench.tasks import messages
from workbench.tasks.glossary import Term
from workbench.tasks.scored import ALL, MOST_KEPT, Rows, Scored, split, within
from workbench.tasks.serial_errors import paired_design

NO_CASES = messages.no_scored_cases()


def _without_rounding(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One model's last digits vary with the other cases in its batch. That is no difference."""
    rounding = 1e-10 * np.abs(first).mean()
    alike = all(np.abs(first[part] - second[part]).max() <= rounding for part in (slice(100), ALL))
    return (first, first) if alike else (first, second)


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric:
    """A measure of one model's scored answers. A subclass says how to estimate it and compare two models."""

    name: str
    words: Term
    unit: Unit = "share"
    better: int = 1
    """1 where higher is better, -1 where lower is, and 0 where neither is."""
    target: float | None = None
    """The best value, where neither higher nor lower is better."""
    bounds: tuple[float, float] = (-np.inf, np.inf)
    """The values that it can take."""
    by_luck: float | None = None
    """What guessing scores on it, where that is the same for any cases."""
    needs_outcome: bool = True
    """Off for a rate of decisions, which rests on every case that has one."""
    needs: str = "answer"
    """The array of `Scored` without which it is undefined."""
    empty: Message = NO_CASES
    counts_failures: bool = False
    """Unanswered cases count against the model. Otherwise they are left out, and the figure says so."""
    concerns: Callable[[Scored], np.ndarray] | None = None
    """The cases on which a missing answer matters to it, where that is not all of them."""
    part: str = ""
    """What it needs of an answer, where one may come without it. Such a case counts as left out."""
    paired: bool = True
    per_group: bool = True
    rated: bool = False
    """It rests on people's ratings or a judge's scores, so only the rated cases are evidence."""
    problem: Callable[[Scored], Message] | None = None

    @property
    def basis(self) -> "Metric":
        """The measure whose figures this one only `rescaled`, so that they are worked out once for both."""
        return self

    def rescaled(self, found: Estimate, *, difference: bool = False) -> Estimate:
        return found

    def lacking(self, scored: Scored) -> Message:
        if not self.needs or scored.has(self.needs):
            return self.problem(scored) if self.problem else NO_MESSAGE
        return scored.lacks.get(self.needs) or messages.not_given()

    def covered(self, scored: Scored) -> np.ndarray:
        """The cases that it speaks of, answered or not."""
        return scored.known if self.needs_outcome else scored.present

    def eligible(self, scored: Scored) -> np.ndarray:
        if self.counts_failures:
            return self.covered(scored)
        return scored.usable if self.needs_outcome else scored.decided

    def sees_all(self, scored: Scored) -> bool:
        """Whether it speaks only of cases that have outcomes, however many others lack one."""
        return False

    def estimate(self, scored: Scored, rows: Rows) -> Estimate:
        if reason := self.lacking(scored):
            return Estimate.undefined(reason)
        eligible = self.eligible(scored)
        kept = within(rows, eligible)
        if not len(eligible[kept] if isinstance(kept, slice) else kept):
            return Estimate.undefined(self.empty)
        return self._estimate(scored, kept).noted(self._failures(rows, scored))

    def by_group(self, scored: Scored, rows: Rows, codes: np.ndarray, count: int) -> list[Estimate]:
        return [self.estimate(scored, part) for part in split(rows, codes, count)]

    def compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        """First minus second, on the same cases."""
        if reason := self.lacking(first) or self.lacking(second):
            return Estimate.undefined(reason)
        both = self.eligible(first) & self.eligible(second)
        if not both[rows].any():
            return Estimate.undefined(self.empty)
        return self._compare(first, second, within(rows, both)).noted(self._failures(rows, first, second))

    def _failures(self, rows: Rows, *models: Scored) -> Message:
        def unanswered(scored: Scored) -> np.ndarray:
            return (
                self.covered(scored) & ~scored.answered & (self.concerns(scored) if self.concerns else True)
            )

        failed = [s.flags(f"{self.name} unanswered", unanswered) for s in models if not s.answered.all()]
        count = int(np.logical_or.reduce([f[rows] for f in failed]).sum()) if failed and self.needs else 0
        if not count:
            return NO_MESSAGE
        kind = messages.unanswered_count_as_wrong if self.counts_failures else messages.unanswered_left_out
        return kind(count)

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        raise NotImplementedError

    def _compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True, eq=False)
class PerCase(Metric):
    """The average of a value that each case has."""

    value: Callable[[Scored], np.ndarray]
    among: Callable[[Scored], np.ndarray] | None = None
    """The cases that make up its denominator, where these are not the usual ones."""

    def values(self, scored: Scored) -> np.ndarray:
        return scored.memo(self.name, self.value)

    def eligible(self, scored: Scored) -> np.ndarray:
        return scored.flags(f"{self.name} among", self.among) if self.among else super().eligible(scored)

    def _noted_groups(self, found: list[Estimate]) -> list[Estimate]:
        return [estimate if estimate.n else Estimate.undefined(self.empty) for estimate in found]

    def between_groups(
        self, scored: Scored, rows: Rows, codes: np.ndarray, count: int, alpha: float = 0.05
    ) -> group_comparisons.GroupShares | group_comparisons.GroupMeans:
        raise NotImplementedError

    def clearest_gap(
        self, scored: Scored, rows: Rows, codes: np.ndarray, count: int, alpha: float
    ) -> tuple[int, int] | None:
        """The higher and the lower of two groups that differ beyond chance, allowing for all pairs."""
        return self.between_groups(scored, rows, codes, count, alpha).clearest


@dataclass(frozen=True, kw_only=True, eq=False)
class Share(PerCase):
    """The share of cases for which `value` is true."""

    bounds: tuple[float, float] = (0, 1)

    def values(self, scored: Scored) -> np.ndarray:
        return scored.flags(self.name, self.value)

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        return proportions.share(self.values(scored)[rows], scored.design.take(rows))

    def by_group(self, scored: Scored, rows: Rows, codes: np.ndarray, count: int) -> list[Estimate]:
        if self.lacking(scored) or not scored.answered.all() or scored.design.times is not None:
            return super().by_group(scored, rows, codes, count)
        rows = within(rows, self.eligible(scored))
        found = proportions.shares_by(self.values(scored)[rows], codes[rows], count, scored.design.take(rows))
        return self._noted_groups(found)

    def between_groups(
        self, scored: Scored, rows: Rows, codes: np.ndarray, count: int, alpha: float = 0.05
    ) -> group_comparisons.GroupShares:
        rows = within(rows, self.eligible(scored))
        hits, design = self.values(scored)[rows], scored.design.take(rows)
        return group_comparisons.compare_shares(hits, codes[rows], count, design, alpha=alpha)

    def _compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        return proportions.paired_shares(
            self.values(first)[rows], self.values(second)[rows], paired_design(first, second).take(rows)
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class Mean(PerCase):
    """The mean of a number that each case has, such as its error."""

    def values(self, scored: Scored) -> np.ndarray:
        return super().values(scored) if len(scored.truth) <= MOST_KEPT else held(self.value)(scored)

    def by_group(self, scored: Scored, rows: Rows, codes: np.ndarray, count: int) -> list[Estimate]:
        if self.lacking(scored):
            return super().by_group(scored, rows, codes, count)
        values = self.values(scored)  # Once for all the groups.
        return Metric.by_group(replace(self, value=lambda _: values), scored, rows, codes, count)

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        return means.mean(self.values(scored)[rows], scored.design.take(rows), bounds=self.bounds)

    def between_groups(
        self, scored: Scored, rows: Rows, codes: np.ndarray, count: int, alpha: float = 0.05
    ) -> group_comparisons.GroupMeans:
        rows = within(rows, self.eligible(scored))
        values, design = self.values(scored)[rows], scored.design.take(rows)
        return group_comparisons.compare_means(
            values, codes[rows], count, design, alpha=alpha, bounds=self.bounds
        )

    def _compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        values = _without_rounding(self.values(first)[rows], self.values(second)[rows])
        return means.paired_means(*values, paired_design(first, second).take(rows))


@dataclass(frozen=True, kw_only=True, eq=False)
class LogLoss(Mean):
    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        return means.log_loss(self.values(scored)[rows], scored.design.take(rows))


@dataclass(frozen=True, kw_only=True, eq=False)
class SizeOf(Metric):
    """Another measure without its sign, so that one limit holds on both sides of 0."""

    bounds: tuple[float, float] = (0, np.inf)
    signed: Metric

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        found = self.signed._estimate(scored, rows)
        if found.value is None or found.low is None or found.high is None:
            return replace(found, value=found.value and abs(found.value))
        low, high = max(found.low, -found.high, 0.0), max(-found.low, found.high)
        return replace(found, value=abs(found.value), low=low, high=high)


@dataclass(frozen=True, kw_only=True, eq=False)
class RootMean(Metric):
    """The root mean squared error."""

    bounds: tuple[float, float] = (0, np.inf)

    def _squares(self, scored: Scored, rows: Rows) -> np.ndarray:
        assert scored.answer is not None
        return (scored.answer[rows] - scored.truth[rows]) ** 2

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        return means.root_mean(self._squares(scored, rows), scored.design.take(rows))

    def _compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        squares = _without_rounding(self._squares(first, rows), self._squares(second, rows))
        return means.paired_root_means(*squares, paired_design(first, second).take(rows))


@dataclass(frozen=True, kw_only=True, eq=False)
class RSquared(Metric):
    bounds: tuple[float, float] = (-np.inf, 1)

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        assert scored.answer is not None
        return means.r_squared(scored.truth[rows], scored.answer[rows], scored.design.take(rows))


@dataclass(frozen=True, kw_only=True, eq=False)
class FromCounts(Metric):
    """`positive` None averages over the classes."""

    bounds: tuple[float, float] = (0, 1)
    positive: int | None = None

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        assert scored.answer is not None
        truth, design = scored.truth[rows], scored.design.take(rows)
        return confusion_metrics.from_counts(
            self.name, truth, scored.answer[rows], design, positive=self.positive
        )

    def _compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        assert first.answer is not None and second.answer is not None
        answers, design = (first.answer[rows], second.answer[rows]), paired_design(first, second).take(rows)
        return confusion_metrics.paired_from_counts(
            self.name, first.truth[rows], *answers, design, positive=self.positive
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class Precision(Share):
    """A share, but each model has its own denominator, so a comparison goes by counts."""

    positive: int

    def compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        by_counts = FromCounts(name=self.name, words=self.words, positive=self.positive)
        return by_counts.compare(first, second, rows)


@dataclass(frozen=True, kw_only=True, eq=False)
class Auc(Metric):
    bounds: tuple[float, float] = (0, 1)

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        assert scored.happened is not None
        return roc_auc.auc(scored.ranks[rows], scored.happened[rows], scored.design.take(rows))

    def _compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        assert first.happened is not None
        design = paired_design(first, second).take(rows)
        return roc_auc.paired_auc(first.ranks[rows], second.ranks[rows], first.happened[rows], design)


@dataclass(frozen=True, kw_only=True, eq=False)
class Gini(Auc):
    bounds: tuple[float, float] = (-1, 1)

    @property
    def basis(self) -> Metric:
        return Auc(name="auc", words=self.words, needs=self.needs)

    def rescaled(self, found: Estimate, *, difference: bool = False) -> Estimate:
        ends = found.value, found.low, found.high
        value, low, high = (None if x is None else 2 * x - (not difference) for x in ends)
        return replace(found, value=value, low=low, high=high)

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        return self.rescaled(super()._estimate(scored, rows))

    def _compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        return self.rescaled(super()._compare(first, second, rows), difference=True)


@dataclass(frozen=True, kw_only=True, eq=False)
class Ks(Metric):
    bounds: tuple[float, float] = (0, 1)

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        assert scored.happened is not None
        return threshold_sweep.ks(scored.ranks[rows], scored.happened[rows], scored.design.take(rows))

    def _compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        assert first.happened is not None
        design = paired_design(first, second).take(rows)
        return threshold_sweep.paired_ks(first.ranks[rows], second.ranks[rows], first.happened[rows], design)


@dataclass(frozen=True, kw_only=True, eq=False)
class Ece(Metric):
    """The expected calibration error."""

    bounds: tuple[float, float] = (0, 1)

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        assert scored.chance is not None and scored.happened is not None
        design = scored.design.take(rows)
        return reliability.ece(scored.chance[rows], scored.happened[rows], design, codes=scored.bins[rows])


@dataclass(frozen=True, kw_only=True, eq=False)
class BrierPart(Metric):
    bounds: tuple[float, float] = (0, 1)

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        def parts(scored: Scored) -> reliability.BrierParts:
            assert scored.chance is not None and scored.happened is not None
            return reliability.decompose_brier(
                scored.chance[rows],
                scored.happened[rows],
                scored.design.take(rows),
                ranks=scored.chance_ranks[rows],
            )

        return getattr(
            scored.memo("brier parts", parts) if isinstance(rows, slice) else parts(scored), self.name
        )
