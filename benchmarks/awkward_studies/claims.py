"""What a verdict says of the first model, `m`: True for it, False against it, None for neither."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from benchmarks.coverage_studies import Plan, Random
from workbench.findings import summarise
from workbench.findings.messages.comparison import beats_all_baselines, best_model, worse_than_baseline
from workbench.results.criteria.verdicts import check_criteria
from workbench.results.evaluation import Evaluation

Claim = Callable[[Evaluation], bool | None]


@dataclass(frozen=True)
class Awkward:
    """`world(random, sound)` makes a study. The claim is true of a sound model, and false otherwise."""

    world: Callable[[Random, bool], Plan]
    claim: Claim
    answers: Mapping[str, Any] = field(default_factory=dict)
    """The options with which a user would truthfully answer, where a question is called for."""


def meets_criterion(evaluation: Evaluation) -> bool | None:
    (found,) = check_criteria(evaluation)[evaluation.models[0]]
    return {"met": True, "not met": False}.get(found.verdict)


def does_best(evaluation: Evaluation) -> bool | None:
    summary = summarise(evaluation)
    said = summary.headline.part(best_model) or summary.detail.part(best_model)
    return None if said is None or said.fields["level_with"] else bool(said.fields["model"] == "m")


def beats_baselines(evaluation: Evaluation) -> bool | None:
    said = [each.message for each in summarise(evaluation).about("baselines") if each.model == "m"]
    if any(each.has(beats_all_baselines) for each in said):
        return True
    return False if any(each.has(worse_than_baseline) for each in said) else None


def treats_groups_alike(evaluation: Evaluation) -> bool | None:
    return not any(each.is_concern for each in summarise(evaluation).about("fairness"))
