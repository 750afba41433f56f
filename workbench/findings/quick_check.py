"""What a quick check leaves open."""

from collections.abc import Iterator
from itertools import combinations

from workbench.domain.finding import Finding, worded
from workbench.domain.wording import listed
from workbench.results.evaluation import Evaluation
from workbench.results.performance.model_ranking import clear, lead, ranked


def open_questions(evaluation: Evaluation, found: tuple[Finding, ...]) -> Iterator[Finding]:
    """A fault that a sample shows is there. What it leaves undecided or unseen needs the full run."""
    whole, scored_set = evaluation.run.sampled_from, evaluation.supplied
    if whole is None:
        return
    models = [who for who, _ in ranked(scored_set, evaluation.models)]

    def undecided(topic: str, *levels: str) -> list[str]:
        return list(
            dict.fromkeys(str(each.model) for each in found if each.topic == topic and each.level in levels)
        )

    close = [
        f"{a.title} from {b.title}"
        for a, b in combinations(models, 2)
        if not clear(lead(scored_set, a.name, b.name))
    ]
    asked = (
        ("whether the simple methods are beaten by", undecided("baselines", "caution")),
        ("how to tell apart", close),
        ("whether smaller gaps between groups exist for", undecided("fairness", "note")),
        ("whether smaller errors of calibration exist for", undecided("calibration", "good", "note")),
        ("whether stress causes a smaller loss for", undecided("robustness", "good")),
    )
    questions = "; ".join(f"{words} {listed(names, most=4)}" for words, names in asked if names)
    text = f"This is a quick check on {scored_set.size:,} of {whole.rows:,} cases. "
    yield worded(
        "depth",
        "caution",
        text
        + (
            f"The full run is needed to say {questions}."
            if questions
            else "The full run will narrow the ranges."
        ),
    )
