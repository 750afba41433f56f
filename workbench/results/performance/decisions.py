"""What follows from a cut-off: mistakes in counts, their cost, and models at an equal rate."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.analysis import threshold_sweep
from workbench.analysis.intervals import means, proportions
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.assumptions import full_score
from workbench.domain.estimate import Estimate
from workbench.domain.labels import label_key
from workbench.domain.review_settings import ErrorCosts
from workbench.results.evaluation import Evaluation, ModelEntry, ScoredSet
from workbench.tasks.scored import Rows, Scored, within


@dataclass(frozen=True, eq=False)
class ThresholdedScores:
    """A model's scores on the cases that have both a true outcome and an answer."""

    who: ModelEntry
    scored: Scored
    rows: np.ndarray
    scores: np.ndarray
    """Turned so that higher means "yes"."""
    positive: np.ndarray
    design: Design
    sweep: threshold_sweep.Sweep
    strict: bool
    """Its cut-off speaks of the other outcome, so a score at the cut-off is a "no"."""
    own_cut: float | None
    """On the model's own scale."""
    yes: int
    """The code of the positive outcome."""

    def says_yes(self, cut: float) -> np.ndarray:
        edge = cut * self.scored.sign
        return self.scores > edge if self.strict else self.scores >= edge

    def calls(self, rows: Rows, cut: float | None) -> np.ndarray:
        """Its "yes" for any answered cases, with an outcome or without. With no cut-off, as it decides."""
        scored = self.scored
        assert scored.score is not None
        if cut is None:
            return scored.said(self.yes)[rows]
        scores = scored.score[rows] if scored.sign == 1 else scored.score[rows] * scored.sign
        edge = cut * scored.sign
        return scores > edge if self.strict else scores >= edge

    @property
    def as_it_decides(self) -> np.ndarray | None:
        if self.scored.answer is None:
            return None
        return (self.scored.answer == self.scored.truth)[self.rows] == self.positive

    @property
    def own_scale(self) -> np.ndarray:
        """Every cut-off that makes a difference, rising."""
        return np.sort(self.sweep.cuts * self.scored.sign)

    def counts_at(self, cuts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        edges = cuts * self.scored.sign
        return self.sweep.at(np.nextafter(edges, np.inf) if self.strict else edges)

    def cheapest_cut(self, stakes: ErrorCosts) -> float:
        scale = self.own_scale
        # Just beyond the scores, every case gets one and the same decision.
        beyond = (scale[-1] - scale[0]) / 100 or 1.0
        cuts = np.append(scale, (scale[0] - beyond, scale[-1] + beyond))
        hits, false_alarms = self.counts_at(cuts)
        return self.shortest(float(cuts[np.argmin(stakes.false_alarm * false_alarms - stakes.miss * hits)]))

    def shortest(self, cut: float) -> float:
        """The number of fewest digits that gives the same decisions."""
        near = (round(cut + side * 10.0**-digits, digits) for digits in range(13) for side in (0, -1, 1))
        wanted = self.counts_at(np.array([cut]))
        return next((each for each in near if np.array_equal(self.counts_at(np.array([each])), wanted)), cut)


def has_decisions(evaluation: Evaluation) -> bool:
    """Whether the task has a cut-off to choose."""
    return evaluation.task.traits.positive_class and not evaluation.task.traits.censored


def _decider(scored_set: ScoredSet, who: ModelEntry, scored: Scored, rows: Rows) -> ThresholdedScores | None:
    usable = within(rows, scored.usable)  # A slice where all are, so that nothing is copied.
    kept = np.arange(scored_set.size, dtype=np.int32)[usable]
    if scored.score is None or scored.happened is None or not len(kept):
        return None
    setup, design = scored_set.evaluation.setup, scored.design.take(usable)
    spec, positive = setup.model(who.name), scored.happened[usable]
    scores = scored.score[usable] if scored.sign == 1 else scored.score[usable] * scored.sign
    strict = spec.score_of is not None and label_key(spec.score_of) != label_key(setup.positive)
    cut = (
        spec.threshold if spec.threshold is not None or scored.answer is None else full_score(setup, spec) / 2
    )
    found = ThresholdedScores(
        who,
        scored,
        kept,
        scores,
        positive,
        design,
        threshold_sweep.sweep(scores, positive, design, ranks=scored.ranks[usable]),
        strict,
        cut,
        [label_key(each) for each in scored.names].index(label_key(setup.positive)),
    )
    decided = found.as_it_decides
    if cut is None or decided is None or np.array_equal(found.says_yes(cut), decided):
        return found
    # It decides by a cut-off of its own, which its answers give away.
    side = scores[decided != strict]
    guess = float(side.max() if strict else side.min()) * scored.sign if len(side) else None
    return replace(
        found,
        own_cut=found.shortest(guess)
        if guess is not None and np.array_equal(found.says_yes(guess), decided)
        else None,
    )


def deciders(scored_set: ScoredSet, rows: Rows) -> list[ThresholdedScores]:
    """The scores of each model to which a cut-off can be applied."""
    found = []
    for who in scored_set.evaluation.models if has_decisions(scored_set.evaluation) else ():
        if scored := scored_set.scored(who.name):

            def make(scored: Scored, who: ModelEntry = who) -> ThresholdedScores | None:
                return _decider(scored_set, who, scored, rows)

            found.append(scored.memo("decider", make) if isinstance(rows, slice) else make(scored))
    return [each for each in found if each]


def stakes_of(evaluation: Evaluation) -> ErrorCosts | None:
    """Each cost stays with its mistake when the other outcome becomes "yes"."""
    stakes, task = evaluation.setup.review.stakes, evaluation.task
    if stakes is None or label_key(stakes.positive) not in map(label_key, task.classes):
        return None
    same = label_key(stakes.positive) == label_key(evaluation.setup.positive)
    return stakes if same else stakes.but(false_alarm=stakes.miss, miss=stakes.false_alarm)


def consequences(
    found: ThresholdedScores, rows: np.ndarray, cut: float | None
) -> tuple[Estimate, Estimate, Estimate]:
    """The share of these cases called "yes"; and of those with an outcome, wrongly called so, and missed."""
    scored = found.scored
    assert scored.happened is not None
    yes, known = found.calls(rows, cut), scored.known[rows]
    positive, design = scored.happened[rows], scored.design.take(rows)
    return (
        proportions.share(yes, design),
        proportions.share((yes & ~positive)[known], design.take(known)),
        proportions.share((~yes & positive)[known], design.take(known)),
    )


def costs(yes: np.ndarray, positive: np.ndarray, stakes: ErrorCosts) -> np.ndarray:
    """Of each case, times a thousand, so that a mean is the cost per 1,000 cases."""
    return 1_000 * (stakes.false_alarm * (yes & ~positive) + stakes.miss * (~yes & positive))


def mean_cost(each: np.ndarray, design: Design, stakes: ErrorCosts) -> Estimate:
    return means.mean(each, design, bounds=(0, 1_000 * max(stakes.false_alarm, stakes.miss)))


def _rising(values: np.ndarray) -> np.ndarray:
    """The order of the values, with ties split by lot."""
    lot = np.random.default_rng(0).permutation(len(values))
    ranks = np.unique(values, return_inverse=True)[1]
    return np.argsort(ranks * len(values) + lot)


def top_share(scores: np.ndarray, design: Design, share: float) -> np.ndarray:
    """The highest scores that make up this share of the weight. Ties are split by lot."""
    order = _rising(-scores)
    weights = design.weigh(np.ones(len(scores)))[order]
    chosen = np.zeros(len(scores), dtype=bool)
    chosen[order[weights.cumsum() - weights / 2 < share * weights.sum()]] = True
    return chosen


def net_benefit(found: ThresholdedScores, thresholds: np.ndarray) -> np.ndarray | None:
    """Vickers and Elkin's measure, of acting where the stated chance reaches each threshold."""
    if found.scored.chance is None:
        return None
    same = found.scored.chance is found.scored.score and found.scored.sign > 0
    by_chance = (
        found.sweep
        if same
        else threshold_sweep.sweep(found.scored.chance[found.rows], found.positive, found.design)
    )
    hits, false_alarms = by_chance.at(thresholds)
    return (hits - false_alarms * thresholds / (1 - thresholds)) / by_chance.total


def sureness(scored_set: ScoredSet, name: str) -> np.ndarray | None:
    """Higher where the model is surer of its answer: its confidence, or the distance from its cut-off."""
    scored = scored_set.scored(name)
    if scored is None or scored.answer is None or (scored.chance is None and scored.score is None):
        return None
    if scored.score is None:
        assert scored.chance is not None
        return np.where(scored.answered, scored.chance, -np.inf)
    own = next((each for each in deciders(scored_set, slice(None)) if each.who.name == name), None)
    if own is None or own.own_cut is None or len(own.sweep.cuts) < 3:
        return None
    return np.where(scored.answered, np.abs(scored.score - own.own_cut), -np.inf)


def deferral(scored_set: ScoredSet, name: str, rows: Rows, handed: tuple[float, ...]) -> list[Estimate]:
    """Accuracy on the cases that the model keeps, when each share of the least sure goes to a person."""
    scored, sure = scored_set.scored(name), sureness(scored_set, name)
    if scored is None or sure is None:
        return []
    kept, accuracy = (
        np.arange(scored_set.size)[within(rows, scored.known)],
        scored_set.evaluation.task.metrics["accuracy"],
    )
    order = kept[_rising(sure[kept])]
    weights = scored.design.take(order).weigh(np.ones(len(order)))
    reached = (weights.cumsum() - weights / 2) / max(weights.sum(), 1e-300)
    return [scored_set.estimate(name, accuracy, order[reached >= share]) for share in handed]
