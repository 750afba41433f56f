"""Classes in an order, such as triage levels, where a far miss is worse than a near one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.analysis.intervals.weighted_kappa import paired_weighted_kappa, weighted_kappa
from workbench.domain.answers import Answers
from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.estimate import Estimate
from workbench.domain.labels import Labels, label_key, telling_apart
from workbench.domain.level_order import parse_order
from workbench.domain.setup import ModelSpec
from workbench.domain.task_traits import ORDER, ORDINAL
from workbench.sdk import Scorer
from workbench.tasks import ordinal_messages as messages
from workbench.tasks.label_matching import NO_OUTCOME, match
from workbench.tasks.metrics import Metric, Share
from workbench.tasks.multiclass import Multiclass, chance_given
from workbench.tasks.scored import Rows, Scored, Unscorable
from workbench.tasks.serial_errors import paired_design

KAPPA = "weighted_kappa"


@dataclass(frozen=True, kw_only=True, eq=False)
class WeightedKappa(Metric):
    bounds: tuple[float, float] = (-1, 1)

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        assert scored.answer is not None
        return weighted_kappa(scored.truth[rows], scored.answer[rows], scored.design.take(rows))

    def _compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        assert first.answer is not None and second.answer is not None
        design = paired_design(first, second).take(rows)
        return paired_weighted_kappa(first.truth[rows], first.answer[rows], second.answer[rows], design)


def _steps_too_high(scored: Scored) -> np.ndarray:
    assert scored.answer is not None
    return scored.answer - scored.truth


class Ordinal(Multiclass):
    """A class's code is its place in the order."""

    traits = ORDINAL
    main_choices = (KAPPA, *Multiclass.main_choices)
    gap_measures = ("too_low", "too_high")

    def __init__(self, cases: Cases, scorers: Sequence[Scorer] = ()) -> None:
        super().__init__(cases, scorers)
        self.classes = self._labels.names  # A class that only the training file has is no level.

    def _outcomes(self) -> Labels:
        found, levels = self.cases.classes, parse_order(self.setting(ORDER))
        keys = list(map(telling_apart(levels, found.names), levels))
        if len(levels) < 2:
            raise InputError(messages.too_few_levels())
        if twice := [level for level, key in zip(levels, keys, strict=True) if keys.count(key) > 1]:
            raise InputError(messages.level_repeated(twice[0]))
        places = match(found.names, levels, {})
        codes = np.append(places, -1).astype(np.int32)[found.codes]
        if len(unknown := np.flatnonzero((codes < 0) & (found.codes >= 0))):
            column, row = str(self.setup.outcome), int(unknown[0])
            level = found.names[found.codes[row]]
            raise InputError(messages.unknown_level(column, level, row + 1, len(unknown), levels))
        as_in_cases = dict(zip(places.tolist(), found.names, strict=True))
        names = tuple(as_in_cases.get(place, level) for place, level in enumerate(levels))
        return replace(found, codes=codes, names=names)

    def score(self, spec: ModelSpec, answers: Answers, rows: Rows) -> Scored:
        """A label outside the order is at no distance from any level, so it cannot simply count as wrong."""
        scored = super().score(spec, answers, rows)
        assert scored.answer is not None
        declined = {label_key(label) for label, meaning in spec.label_map.items() if meaning == NO_OUTCOME}
        outside = scored.answer >= len(self.classes)
        excused = [code for code, name in enumerate(scored.names) if label_key(name) in declined]
        if len(unknown := np.flatnonzero(outside & ~np.isin(scored.answer, excused))):
            level, row = scored.names[scored.answer[unknown[0]]], np.arange(len(self.cases))[rows][unknown[0]]
            raise Unscorable(messages.unknown_level_answered(level, int(row) + 1, len(unknown), self.classes))
        answer = np.where(outside, -1, scored.answer)
        return replace(scored, answer=answer, answered=scored.answered & ~outside)

    def fitted_for(self, measure: str, baseline: Scored, answers: Callable[[], Answers]) -> Scored:
        """Kappa is highest when cases are ranked by expected level, and each level is given its share."""
        if measure != KAPPA:
            return super().fitted_for(measure, baseline, answers)
        given = self._read(ModelSpec(name="", loader=""), answers()).probabilities
        chances = {code: values for code, values in given.items() if code < len(self.classes)}
        if not chances or not baseline.answered.any():
            return baseline
        expected = np.sum([code * values for code, values in chances.items()], axis=0)
        shares = self.class_counts.cumsum()[:-1] / self.class_counts.sum()
        design = baseline.design.if_sampled.take(baseline.answered)
        cuts = np.where(shares > 0, design.quantile(expected[baseline.answered], shares.clip(0, 1)), -np.inf)
        answer = np.where(baseline.answered, np.searchsorted(cuts, expected), -1)
        chance = chance_given(chances, answer)
        return replace(baseline, answer=answer, chance=chance, happened=answer == baseline.truth, _memo={})

    def default_main(self, models: Sequence[Scored]) -> str:
        return KAPPA if np.count_nonzero(self.class_counts) > 1 else "accuracy"

    def _metrics(self) -> list[Metric]:
        return [
            WeightedKappa(name=KAPPA, words=self.words(KAPPA), unit="index", by_luck=0),
            Share(
                name="within_one_step",
                words=self.words("within_one_step"),
                value=lambda s: s.answered & (np.abs(_steps_too_high(s)) <= 1),
                counts_failures=True,
            ),
            Share(
                name="too_low", words=self.words("too_low"), value=lambda s: _steps_too_high(s) < 0, better=-1
            ),
            Share(
                name="too_high",
                words=self.words("too_high"),
                value=lambda s: _steps_too_high(s) > 0,
                better=-1,
            ),
            *super()._metrics(),
        ]
