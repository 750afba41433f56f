"""What a quick check leaves open."""

from collections.abc import Sequence

from workbench.domain.message import caution
from workbench.domain.wording import listed


@caution
def quick_check(
    sampled: int,
    cases: int,
    baselines: Sequence[str],
    close_pairs: Sequence[tuple[str, str]],
    fairness: Sequence[str],
    calibration: Sequence[str],
    robustness: Sequence[str],
) -> str:
    """Each topic has the models for which it is undecided."""
    asked = {
        "whether the simple methods are beaten by": baselines,
        "how to tell apart": [f"{one} from {other}" for one, other in close_pairs],
        "whether smaller gaps between groups exist for": fairness,
        "whether smaller errors of calibration exist for": calibration,
        "whether stress causes a smaller loss for": robustness,
    }
    questions = "; ".join(f"{words} {listed(names, most=4)}" for words, names in asked.items() if names)
    gain = f"is needed to say {questions}" if questions else "will narrow the ranges"
    return f"This is a quick check on {sampled:,} of {cases:,} cases. The full run {gain}."
