"""What a quick check leaves open."""

from collections.abc import Iterator
from itertools import combinations

from workbench.domain.finding import Finding
from workbench.findings.messages import quick_check as messages
from workbench.results.evaluation import Evaluation
from workbench.results.performance.model_ranking import clear, lead, ranked


def open_questions(evaluation: Evaluation, found: tuple[Finding, ...]) -> Iterator[Finding]:
    """A fault that a sample shows is there. What it leaves undecided or unseen needs the full run."""
    whole, scored_set = evaluation.run.sampled_from, evaluation.supplied
    if whole is None:
        return
    models = [who for who, _ in ranked(scored_set, evaluation.models)]

    def undecided(topic: str, *severities: str) -> list[str]:
        names = (str(each.model) for each in found if each.topic == topic and each.severity in severities)
        return list(dict.fromkeys(names))

    close = [
        (a.title, b.title) for a, b in combinations(models, 2) if not clear(lead(scored_set, a.name, b.name))
    ]
    message = messages.quick_check(
        scored_set.size,
        whole.rows,
        baselines=undecided("baselines", "caution"),
        close_pairs=close,
        fairness=undecided("fairness", "note"),
        calibration=undecided("calibration", "good", "note"),
        robustness=undecided("robustness", "good"),
    )
    yield Finding("depth", message)
