"""What the simple methods are called in results."""

from workbench.domain.run import BASELINE

RANDOM, CONSTANT, RULE, LINEAR = NAMES = tuple(
    BASELINE + kind for kind in ("random", "constant", "rule", "linear")
)
LONGEST, OVERLAP = BASELINE + "longest", BASELINE + "overlap"
"""For a choice among options, in place of the fitted ones."""
LAST, SEASON = REPEATING = BASELINE + "last", BASELINE + "season"
"""For series in time, beside the others."""
