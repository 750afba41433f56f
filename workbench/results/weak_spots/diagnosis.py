"""Whether a confirmed slice is hard for any model, or shows a fault in this one."""

from dataclasses import dataclass, field

import numpy as np

from workbench.analysis.intervals import means
from workbench.analysis.intervals.common import ALPHA
from workbench.analysis.intervals.sampling_design import Design
from workbench.analysis.slices import confirmation
from workbench.analysis.slices.slice_search import LARGEST_SIMPLIFIED, Slice
from workbench.domain.cached import cached_property
from workbench.domain.estimate import Estimate
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.weak_spots.label_errors import stated_error
from workbench.results.weak_spots.slicing import Slicer
from workbench.tasks.metrics import Mean, RootMean
from workbench.tasks.scored import Scored

MATERIAL = 1.25
"""With enough cases any difference is beyond chance. One counts here from a quarter more loss."""
_MATERIAL_BIAS = 0.5
"""As a share of the slice's average error."""


@dataclass(frozen=True, eq=False)
class Losses:
    """One model's mistakes, for all cases. `counted` leaves out missing numbers and unsure marks."""

    who: ModelEntry
    scored: Scored
    values: np.ndarray
    counted: np.ndarray

    @classmethod
    def of(cls, evaluation: Evaluation, who: ModelEntry) -> "Losses | None":
        scored = evaluation.supplied.scored(who.name)
        if scored is None:
            return None
        main, values = evaluation.main, evaluation.task.mistakes(scored)
        # Text that is graded from 0 to 1 is seldom exactly right, so its grade says more.
        if (
            evaluation.task.language
            and isinstance(main, Mean)
            and main.bounds == (0, 1)
            and not main.lacking(scored)
        ):
            values = 1 - main.values(scored) if main.better > 0 else main.values(scored)
        elif values is not None and scored.marks is not None and scored.marks.unsure.any():
            values = np.where(scored.marks.unsure, np.nan, values)  # A guess shows no weak spot.
        return None if values is None else cls(who, scored, values, scored.known & np.isfinite(values))

    def within(self, rows: np.ndarray) -> np.ndarray:
        return rows if self.counted.all() else rows.compress(self.counted[rows])

    def stated(self, rows: np.ndarray) -> np.ndarray | None:
        stated = stated_error(self.scored, rows)
        return None if stated is None else np.nan_to_num(stated)


@dataclass(frozen=True)
class Sign:
    """Evidence of one kind of fault. `p` is 1 where the difference is too small to matter."""

    p: float = 1.0
    figure: Estimate = field(default_factory=lambda: Estimate(None))
    """What the slice's loss is set against."""
    gain: Estimate = field(default_factory=lambda: Estimate(None))
    """How much the remedy lowers the loss in the slice; for a bias, the root mean square error."""


class Diagnosis:
    """Choices, such as which rival to try, are made on the searched half and judged on `rows`."""

    def __init__(
        self,
        evaluation: Evaluation,
        slicer: Slicer,
        own: Losses,
        rivals: list[Losses],
        conditions: Slice,
        rows: np.ndarray,
    ) -> None:
        self._evaluation, self._slicer, self.own, self._rivals = evaluation, slicer, own, rivals
        self.conditions, self.rows = conditions, own.within(rows)
        self.inside = slicer.inside(conditions, self.rows)
        self.here = self.rows.compress(self.inside)
        self._tried = own.within(slicer.searched[slicer.inside(conditions, slicer.searched)])

    def _design(self, rows: np.ndarray) -> Design:
        return self._slicer.design.take(rows)

    def _but(self, conditions: Slice, rows: np.ndarray) -> "Diagnosis":
        return Diagnosis(self._evaluation, self._slicer, self.own, self._rivals, conditions, rows)

    def outside(self, others: "list[Diagnosis]") -> "Diagnosis":
        """The same slice without the cases of other slices."""
        taken = np.logical_or.reduce([self._slicer.inside(each.conditions, self.rows) for each in others])
        return self._but(self.conditions, self.rows[~taken])

    def simplified(self, alpha: float) -> "Diagnosis":
        """Without a condition that these cases do not bear out, if the wider slice passes at `alpha`."""
        for spare in self.conditions if len(self.conditions) > 1 else ():
            wider = self._but(tuple(each for each in self.conditions if each != spare), self.rows)
            within = self._but((spare,), wider.here).contrast
            halfway = ((self.contrast.inside.value or 0) + (wider.contrast.rest.value or 0)) / 2
            alike = within.p >= ALPHA and (within.rest.value is None or within.rest.value > halfway)
            if alike and wider.inside.mean() <= LARGEST_SIMPLIFIED and wider.p < alpha:
                return wider.simplified(alpha)
        return self

    @cached_property
    def contrast(self) -> confirmation.Contrast:
        return confirmation.contrast(self.own.values[self.rows], self.inside, self._design(self.rows))

    @property
    def p(self) -> float:
        return self.contrast.p if self.contrast.exceeds(MATERIAL) else 1.0

    def _matters(self, against: float | None) -> bool:
        return against is not None and (self.contrast.inside.value or 0) > MATERIAL * against

    @cached_property
    def signs(self) -> dict[str, Sign]:
        """Those that could be looked for."""
        found = {
            "unanswered": self._unanswered(),
            "rival": self._beaten(),
            "chances": self._beyond_chances(),
            "bias": self._biased(),
        }
        return {name: sign for name, sign in found.items() if sign}

    def _unanswered(self) -> Sign | None:
        silent = ~self.own.scored.answered[self.rows]
        if not silent.any():
            return None
        found = confirmation.contrast(silent, self.inside, self._design(self.rows))
        main_part = 2 * (found.inside.value or 0) > (self.contrast.inside.value or 0)
        return Sign(found.p if main_part else 1.0, found.inside)

    @cached_property
    def rival(self) -> Losses | None:
        """The other model or simple method that did best in this slice on the searched half."""
        able = [each for each in self._rivals if len(self._tried) and each.counted[self._tried].mean() > 0.9]

        def loss(each: Losses) -> float:
            rows = each.within(self._tried)
            return self._design(rows).average(each.values[rows])

        return min(able, key=loss, default=None)

    @cached_property
    def rival_suffers(self) -> bool:
        """Whether even the best rival does clearly worse here than it does elsewhere."""
        if self.rival is None:
            return False
        kept = self.rival.counted[self.rows]
        rows = self.rows[kept]
        return confirmation.contrast(self.rival.values[rows], self.inside[kept], self._design(rows)).p < ALPHA

    def _beaten(self) -> Sign | None:
        if self.rival is None or not len(rows := self.rival.within(self.here)):
            return None
        theirs, design = self.rival.values[rows], self._design(rows)
        figure = confirmation.average(theirs, design)
        gain = confirmation.saving(self.own.values[rows], theirs, design)
        counts = self._matters(figure.value) and self._no_mere_trade(self.rival, rows)
        return Sign(confirmation.p_above_zero(gain) if counts else 1.0, figure, gain)

    def _no_mere_trade(self, rival: Losses, rows: np.ndarray) -> bool:
        """A cut-off may accept more mistakes to avoid costly ones, so the main measure must agree."""
        main, setup = self._evaluation.main, self._evaluation.setup
        change = main.compare(rival.scored, self.own.scored, rows)
        lead = change if main.better > 0 else change.negated()
        pair = (self.own.who.name, rival.who.name)
        # Likewise, a rival can lower the absolute error of a skewed outcome by predicting too little.
        if isinstance(main, RootMean) or any(
            spec.threshold is not None for spec in setup.models if spec.name in pair
        ):
            return lead.above(0)
        return lead.value is None or lead.value >= 0

    def _beyond_chances(self) -> Sign | None:
        answered = self.own.scored.answered[self.rows]
        rows, inside = self.rows[answered], self.inside[answered]
        if (stated := self.own.stated(rows)) is None or not inside.any():
            return None
        loss, design = self.own.values[rows].astype(float), self._design(rows)
        usual = confirmation.usual_loss(loss, stated, design)
        seen, due = (design.take(inside).average(each[inside]) for each in (loss, usual))
        expected, matters = Estimate(due, n=int(inside.sum())), seen > MATERIAL * due
        return Sign(confirmation.p_higher(loss - usual, inside, design) if matters else 1.0, expected)

    def _errors(self, rows: np.ndarray) -> np.ndarray:
        assert self.own.scored.answer is not None
        return self.own.scored.answer[rows] - self.own.scored.truth[rows]

    @cached_property
    def shift(self) -> float:
        """The mean amount by which it predicted too much in this slice, on the searched half."""
        return self._design(self._tried).average(self._errors(self._tried))

    def _biased(self) -> Sign | None:
        if not (self._evaluation.task.numeric and len(self._tried) and len(self.here)):
            return None
        errors, design = self._errors(self.here), self._design(self.here)
        bias = means.paired_means(errors, np.zeros(len(errors)), design)
        confirmed = bias if self.shift > 0 else bias.negated()
        matters = (confirmed.value or 0) > _MATERIAL_BIAS * design.average(np.abs(errors))
        gain = means.paired_root_means(errors**2, (errors - self.shift) ** 2, design)
        return Sign(confirmation.p_above_zero(confirmed) if matters else 1.0, bias, gain)
