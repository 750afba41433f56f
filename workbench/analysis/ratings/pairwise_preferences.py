"""Side-by-side choices. An outcome is 1 if the first was preferred, 0 if the second, and ½ for a tie."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, stdtrit

from workbench.analysis import messages
from workbench.analysis.intervals.common import ALPHA, TAIL, bounded
from workbench.analysis.intervals.means import mean, paired_means
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.estimate import Estimate


def win_rate(outcome: np.ndarray, units: np.ndarray | None = None) -> Estimate:
    """How often the first is preferred, ties counting half. `p` tests it against one half."""
    given = np.isfinite(outcome)
    outcome, design = outcome[given], Design(units=None if units is None else units[given])
    rate = mean(outcome, design, bounds=(0.0, 1.0))
    p = paired_means(outcome, np.full(len(outcome), 0.5), design).p
    if rate.low is None or rate.high is None or p is None:
        return rate
    # The interval and the test must not contradict each other, so the more doubtful of them decides.
    if p >= ALPHA or rate.low <= 0.5 <= rate.high:
        return replace(rate, low=min(rate.low, 0.5), high=max(rate.high, 0.5), p=max(p, ALPHA))
    return replace(rate, p=p)


def bradley_terry(
    first: np.ndarray, second: np.ndarray, outcome: np.ndarray, count: int, units: np.ndarray | None = None
) -> list[Estimate]:
    """Each model's chance of being preferred to a model of average strength. `n` counts its comparisons."""
    from scipy.sparse.csgraph import connected_components

    given = np.isfinite(outcome) & (first != second)
    first, second, outcome = first[given], second[given], outcome[given]
    units = np.arange(len(outcome)) if units is None else np.unique(units[given], return_inverse=True)[1]
    played = np.bincount(first, minlength=count) + np.bincount(second, minlength=count)
    present = np.flatnonzero(played)
    found = [Estimate.undefined(messages.model_not_compared())] * count
    if not len(present):
        return found
    first, second, size = np.searchsorted(present, first), np.searchsorted(present, second), len(present)
    wins = np.zeros((size, size))
    np.add.at(wins, (first, second), outcome)
    np.add.at(wins, (second, first), 1 - outcome)
    met = (wins + wins.T) > 0
    if connected_components(met)[0] > 1:
        return [Estimate.undefined(messages.models_not_linked(), int(n)) if n else found[0] for n in played]
    # About one imagined tie per model keeps the strength of a model that never lost finite.
    imagined = met * (size / met.sum())
    strengths, inverse = _fit(wins + imagined / 2)

    chances = expit(strengths[first] - strengths[second])
    scores, seen = np.zeros((2, units.max() + 1, size))
    for side, sign in ((first, 1), (second, -1)):
        np.add.at(scores, (units, side), sign * (outcome - chances))
        seen[units, side] = 1
    cases = seen.sum(axis=0)
    # Choices about one case go together, so the variance comes from whole cases (a sandwich estimate).
    # Each imagined tie counts as a case that could have gone either way, so unanimity is no certainty.
    per_case = played[present] / cases
    doubt = _laplacian(imagined * np.outer(per_case, per_case) / 4)
    variances = np.diag(inverse @ (scores.T @ scores + doubt) @ inverse) * cases / np.maximum(cases - 1, 1)
    for place, model in enumerate(present):
        strength, n = strengths[place], int(played[model])
        if cases[place] < 2:
            found[model] = Estimate(float(expit(strength)), n=n, note=messages.few_comparisons())
            continue
        reach = stdtrit(cases[place] - 1, 1 - TAIL) * np.sqrt(variances[place])
        found[model] = bounded(expit(strength), expit(strength - reach), expit(strength + reach), n)
    return found


def _laplacian(weights: np.ndarray) -> np.ndarray:
    return np.diag(weights.sum(axis=1)) - weights


def _fit(wins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Log strengths that sum to zero, by Newton's method, and the inverse of their information."""
    games, strengths = wins + wins.T, np.zeros(len(wins))
    for _ in range(200):
        chances = expit(strengths[:, None] - strengths)
        # The constant fixes the one direction that the choices leave free: all strengths moving together.
        inverse = np.linalg.inv(_laplacian(games * chances * (1 - chances)) + 1 / len(wins)) - 1 / len(wins)
        step = inverse @ (wins - games * chances).sum(axis=1)
        strengths += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-10:
            break
    return strengths, inverse
