"""Whether the cases with the lowest scores fare like any others, so that those are not what they seem."""

import numpy as np
from scipy.special import ndtri

from workbench.domain.cases import Cases

_FEWEST = 20


def ordinary_up_to(
    cases: Cases, scores: np.ndarray, limit: float, most: float = 2 / 3
) -> tuple[int, float, float] | None:
    """Their count, their outcome's rate, and that of the nearest. `most` bounds their ratio to the rest."""
    known = (cases.classes.codes >= 0) & (scores >= 0)
    low, rest = known & (scores <= limit), np.flatnonzero(known & (scores > limit))
    if not max(_FEWEST, 0.02 * known.sum()) <= (count := int(low.sum())) <= most * len(rest):
        return None
    if np.mean(scores[rest] == scores[rest].min()) > 0.2:  # Grades or votes, whose 0 is just the lowest.
        return None
    size = min(max(count, len(rest) // 10), len(rest) // 4)
    event = cases.classes.codes == cases.classes.find(cases.setup.positive or "")
    nearest = rest[np.argpartition(scores[rest], size)[:size]]
    own, beside, usual = (float(event[each].mean()) for each in (low, nearest, rest))
    both = (own * count + beside * size) / (count + size)
    towards_usual = (own - beside) * np.sign(usual - beside)
    chance = ndtri(0.9999) * np.sqrt(both * (1 - both) * (1 / count + 1 / size))
    if towards_usual <= max(chance, abs(usual - beside) / 3):
        return None
    return count, own, beside
