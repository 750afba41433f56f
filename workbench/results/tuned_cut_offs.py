"""Allowing for a cut-off that was picked on the very cases that judge it."""

from decimal import Decimal

from workbench.analysis.intervals.sample_size import widened
from workbench.domain.estimate import Estimate
from workbench.results.evaluation import ScoredSet

_LOOKS = 30
"""Trying every cut-off is like this many separate tests (Miller and Siegmund, 1982)."""
_ONE_WAY = {"recall", "specificity", "false_positive_rate", "false_negative_rate", "selection_rate"}
"""These only rise, or only fall, with the cut-off. Trying many is then one test, at the limit."""
_TELLING_DIGITS = 5


def _tuned(scored_set: ScoredSet, name: str) -> bool:
    """In the window; or elsewhere, as a cut-off shows that is one case's score to the last digit."""
    spec, scored = scored_set.evaluation.setup.model(name), scored_set.clean.scored(name)
    if spec.threshold is None or spec.tuned:
        return spec.threshold is not None
    digits = len(Decimal(str(spec.threshold)).normalize().as_tuple().digits)
    if digits < _TELLING_DIGITS or scored is None or scored.score is None:
        return False
    return bool((scored.score == spec.threshold).any())


def allowing_for_tuning(
    scored_set: ScoredSet, name: str, metric: str, found: Estimate, *, level: bool = False
) -> Estimate:
    """With a range that holds whichever cut-off was picked. `level` is off for a gap, ratio or lead."""
    own = scored_set.evaluation.task.metrics.get(metric)
    if own is None or own.needs != "answer" or (level and metric in _ONE_WAY) or scored_set.case_set.other:
        return found
    return widened(found, _LOOKS) if _tuned(scored_set, name) else found
