"""What happened, against what a model said: by chance, by score, or by predicted number."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.analysis.calibration import recalibration, reliability, smooth_curve, weak_calibration
from workbench.analysis.calibration.reliability import Bin, CalibrationCheck
from workbench.analysis.intervals import means
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.estimate import Estimate
from workbench.domain.number_format import shown
from workbench.domain.wording import amount
from workbench.tasks.scored import ALL, Rows, Scored, once, within
from workbench.tasks.task import Task

Scale = Literal["chance", "score", "number"]
_MOST_STEPS, _MOST_FOR_TWO_CURVES = 20, 100_000


@dataclass(frozen=True, eq=False)
class Bins:
    """Bin i holds the values above `edges[i]`, up to and including `edges[i + 1]`."""

    scale: Scale
    values: np.ndarray
    codes: np.ndarray
    edges: np.ndarray
    equal_counts: bool = False
    fitted: bool = False
    """To a chart's axis. The outer bins also hold the values beyond it."""

    def between(self, low: float, high: float) -> np.ndarray:
        middles = (self.edges[:-1] + self.edges[1:]) / 2
        return (middles >= low) & (middles <= high)

    def ends(self, low: float, high: float) -> tuple[float, float] | None:
        """Of the values in those bins. None for the fixed bins of chances, which mean the same in any run."""
        if self.scale == "chance" and not (self.equal_counts or self.fitted):
            return None
        inside = self.values[self.between(low, high)[self.codes] & ~np.isnan(self.values)]
        return (float(inside.min()), float(inside.max())) if len(inside) else (low, high)

    def wording(self, model: str, low: float, high: float) -> str:
        if self.scale == "chance":
            span = self.fitted and self.ends(low, high)
            start, end = (
                shown(each, "share") if self.equal_counts or span else f"{each:.0%}"
                for each in span or (low, high)
            )
            return f"{model} gives a chance of {start} to {end}"
        ends = dict.fromkeys(map(amount, self.ends(low, high) or ()))
        return f"{model} {'predicts' if self.scale == 'number' else 'scores'} {' to '.join(ends)}"


def _edges(values: np.ndarray, design: Design) -> tuple[np.ndarray, bool]:
    """One bin per value where there are few, as with deciles; otherwise bins of about equal counts."""
    if not len(values):
        return np.array([0.0, 1.0]), False
    distinct = np.unique(values)
    if len(distinct) > _MOST_STEPS:
        return np.unique(design.quantile(values, np.linspace(0, 1, reliability.BINS + 1), "lower")), True
    half = np.diff(distinct).min() / 2 if len(distinct) > 1 else 0.5
    return np.concatenate(
        [[distinct[0] - half], (distinct[:-1] + distinct[1:]) / 2, [distinct[-1] + half]]
    ), False


def bins_of(scored: Scored, task: Task, equal_counts: bool = False) -> Bins | None:
    """The cases binned by stated chance, score or predicted number, for a calibration chart."""

    def make(scored: Scored) -> Bins | None:
        if scored.chance is not None and equal_counts and scored.answered.any():
            design = scored.design.take(scored.answered)
            cuts = np.unique(design.quantile(scored.chance[scored.answered], np.arange(1, 10) / 10, "lower"))
            cuts = cuts[cuts < 1]
            codes = np.searchsorted(cuts, scored.chance).astype(np.int8)
            return Bins("chance", scored.chance, codes, np.concatenate([[0.0], cuts, [1.0]]), True)
        if scored.chance is not None:
            return Bins(
                "chance", scored.chance, scored.bins, np.arange(reliability.BINS + 1) / reliability.BINS
            )
        values = scored.answer if task.numeric else scored.score
        if values is None:
            return None
        edges, by_count = _edges(values[scored.answered], scored.design.take(scored.answered))
        codes = np.searchsorted(edges[1:-1], values, side="left").astype(np.int8)
        return Bins("number" if task.numeric else "score", values, codes, edges, by_count)

    return scored.memo(f"bins {equal_counts}", make)


def bins_between(scored: Scored, edges: np.ndarray) -> Bins:
    def make(scored: Scored) -> Bins:
        assert scored.chance is not None
        codes = np.full(len(scored.chance), len(edges) - 2, np.int8)
        for edge in edges[1:-1]:  # For so few edges, several times as quick as a search.
            codes -= scored.chance <= edge
        return Bins("chance", scored.chance, codes, edges, fitted=True)

    return scored.memo(f"bins between {edges.tolist()}", make)


def _steps(scored: Scored) -> smooth_curve.Steps:
    return smooth_curve.Steps.of(np.asarray(scored.chance))


def smooth(scored: Scored, rows: Rows = ALL) -> smooth_curve.SmoothCurve | None:
    """None where those cases are too few for a curve."""

    def compute() -> smooth_curve.SmoothCurve | None:
        assert scored.happened is not None
        # Only selections need them again.
        steps = _steps(scored) if isinstance(rows, slice) else scored.memo("log odds", _steps)
        kept = within(rows, scored.usable)
        return smooth_curve.smooth_curve(steps.take(kept), scored.happened[kept], scored.design.take(kept))

    return once(scored, rows, "smooth curve", compute)


def expected_and_observed(scored: Scored, rows: Rows = ALL) -> tuple[float, float]:
    """The number of events that the chances add up to, and the number that happened; both by weight."""
    assert scored.chance is not None and scored.happened is not None
    kept = within(rows, scored.usable)
    weigh = scored.design.take(kept).weigh
    return float(weigh(scored.chance[kept]).sum(dtype=float)), float(weigh(scored.happened[kept]).sum())


def shown_count(count: float) -> str:
    """An expected or weighted number of cases."""
    return f"{count:,.0f}" if count >= 10 else f"{count:.2g}"


def curve(scored: Scored, bins: Bins, rows: Rows) -> list[Bin]:
    """Per bin: how often the event happened or, for numbers, the prediction minus the true number."""
    rows = within(rows, scored.usable)
    values, codes, count, design = (
        bins.values[rows],
        bins.codes[rows],
        len(bins.edges) - 1,
        scored.design.take(rows),
    )
    if scored.happened is not None:
        return reliability.reliability(values, scored.happened[rows], codes, count, design)
    residuals = means.means_by(values - scored.truth[rows], codes, count, design)
    totals, sizes = (np.bincount(codes, each, count) for each in (design.weigh(values), design.weights))
    return [Bin(i, totals[i] / sizes[i], each, sizes[i]) for i, each in enumerate(residuals) if each.defined]


def check(scored: Scored, rows: Rows = ALL) -> CalibrationCheck | None:
    """The test of calibration on those cases. None where the model states no chances."""

    def compute(scored: Scored) -> CalibrationCheck | None:
        if scored.chance is None or scored.happened is None:
            return None
        kept = within(rows, scored.usable)
        design = scored.design.take(kept)
        return reliability.check_calibration(
            scored.chance[kept], scored.happened[kept], design, codes=scored.bins[kept]
        )

    return scored.memo("calibration check", compute) if isinstance(rows, slice) else compute(scored)


def rarer_outcome(scored: Scored, rows: Rows = ALL) -> tuple[float, Estimate]:
    """Its share of the cases, and its O:E. That of a very common outcome cannot be far from 1."""
    assert scored.chance is not None and scored.happened is not None
    kept = within(rows, scored.usable)
    chance, happened, design = (
        scored.chance[kept].astype(float),
        scored.happened[kept],
        scored.design.take(kept),
    )
    if design.average(happened) > 0.5:
        chance, happened = 1 - chance, ~happened
    return design.average(happened), weak_calibration.observed_expected(chance, happened, design)


def clearly_unsound(ratio: Estimate) -> bool:
    """Of O:E or the slope."""
    return ratio.below(weak_calibration.SOUND[0]) or ratio.above(weak_calibration.SOUND[1])


@dataclass(frozen=True)
class Recalibrated:
    """With chances restated by a curve that never saw the case. `gain` is the fall in the Brier score."""

    ece: Estimate
    gain: Estimate


def recalibrated(scored: Scored, rows: Rows = ALL) -> Recalibrated | None:
    """What recalibrating the model's chances would gain. None where it states none."""

    def compute(scored: Scored) -> Recalibrated | None:
        if scored.chance is None or scored.happened is None:
            return None
        kept = within(rows, scored.usable)
        chance, happened, design = scored.chance[kept], scored.happened[kept], scored.design.take(kept)
        # Where events are rare, a free-form curve adds more noise than it mends, however many the cases.
        kinds = (
            (False, True) if recalibration.ISOTONIC_FROM <= len(chance) <= _MOST_FOR_TWO_CURVES else (False,)
        )
        ranks = scored.chance_ranks[kept]
        fits = (
            recalibration.cross_fitted(chance, happened, design, logistic=each, ranks=ranks) for each in kinds
        )
        if not (curves := [each for each in fits if each is not None]):
            return None
        restated = min(curves, key=lambda each: design.average((each - happened) ** 2))
        gain = means.paired_means((chance - happened) ** 2, (restated - happened) ** 2, design)
        return Recalibrated(reliability.ece(restated, happened, design), gain)

    return scored.memo("recalibrated", compute) if isinstance(rows, slice) else compute(scored)
