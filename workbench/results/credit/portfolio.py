"""A yes/no study read as lending: who is approved, who is bad, and the money at stake."""

import numpy as np

from workbench.analysis.intervals import proportions
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.assumptions import full_score
from workbench.domain.errors import InputError
from workbench.domain.estimate import Estimate
from workbench.domain.exposure import at_stake
from workbench.domain.labels import label_key
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.run import Run
from workbench.domain.setup import ModelSpec, Setup
from workbench.domain.small_groups import FEWEST_PEOPLE
from workbench.domain.wording import amount
from workbench.results.evaluation import Evaluation, ModelEntry, ScoredSet
from workbench.results.messages import too_few_people
from workbench.results.performance.decision_tables import calls, outcomes
from workbench.tasks.credit_metrics import approves_yes
from workbench.tasks.credit_metrics import grade_column as grade_column


def _gives_points(setup: Setup, run: Run, spec: ModelSpec) -> bool:
    span = run.facts[spec.name].score_range if spec.name in run.facts else None
    return span is not None and not 0 <= span[0] <= span[1] <= full_score(setup, spec)


def is_credit(setup: Setup, run: Run) -> bool:
    """Whether cut-offs are told in approvals and bad rates, and not in alerts and sensitivity."""
    if not (setup.traits.positive_class and setup.has_classes) or setup.traits.censored:
        return False
    if setup.review.cut_off_table:
        return setup.review.cut_off_table == "credit"
    benefit_is_no = setup.favourable is not None and label_key(setup.favourable) != label_key(setup.positive)
    rated = any(grade_column(spec) or _gives_points(setup, run, spec) for spec in setup.models)
    return bool(setup.review.exposure) or (benefit_is_no and rated)


def has_back_test(setup: Setup, run: Run) -> bool:
    yes_or_no = setup.traits.positive_class and not setup.traits.censored
    return is_credit(setup, run) or (yes_or_no and any(map(grade_column, setup.models)))


def yes_is_good(evaluation: Evaluation) -> bool:
    """Where the study looks for those who repay, "yes" approves, and the bad outcome is "no"."""
    return is_credit(evaluation.setup, evaluation.run) and approves_yes(evaluation.setup)


def bad_name(evaluation: Evaluation) -> str:
    """In quotes; but a lender's bare 1 or 0 is called bad."""
    name = outcomes(evaluation.task)[yes_is_good(evaluation)]
    return (
        "bad" if label_key(name[1:-1]) in ("0", "1") and is_credit(evaluation.setup, evaluation.run) else name
    )


LENDERS_WORDS = "approved", "declined"


def decision_names(evaluation: Evaluation) -> tuple[str, str]:
    """For approving and for declining: the user's words in quotes or, where there are none, a lender's."""
    task, order = evaluation.task, 1 if yes_is_good(evaluation) else -1
    good, bad = (
        usual if called == outcome or called[1:-1].lower() == usual else called
        for called, outcome, usual in zip(
            calls(task)[::order], outcomes(task)[::order], LENDERS_WORDS, strict=True
        )
    )
    return good, bad


def champion(scored_set: ScoredSet) -> ModelEntry | None:
    """The model in use or, until one is named, the first. None with nothing to set against it."""
    evaluation = scored_set.evaluation
    working = [who for who in evaluation.models if scored_set.scored(who.name)]
    current = (who for who in working if evaluation.setup.model(who.name).current)
    return next(current, working[0]) if len(working) > 1 else None


def _exposure(evaluation: Evaluation) -> tuple[np.ndarray | None, Message]:
    def read() -> tuple[np.ndarray | None, Message]:
        try:
            return at_stake(evaluation.cases), NO_MESSAGE
        except InputError as error:  # Later cases may be at fault, which costs only the figures in money.
            return None, error.message

    return evaluation.memo("exposure", read)


def exposure_fault(evaluation: Evaluation) -> Message:
    return _exposure(evaluation)[1]


def exposures(scored_set: ScoredSet) -> np.ndarray | None:
    """As supplied: an error in what a model is told changes no debt."""
    amounts = _exposure(scored_set.evaluation)[0]
    return None if amounts is None else amounts[scored_set.rows]


def money(value: float) -> str:
    size, word = next(
        (each for each in ((1e9, "bn"), (1e6, "m"), (1e3, "k")) if abs(value) >= each[0]), (1, "")
    )
    return amount(value / size) + word


def too_few_to_show(scored_set: ScoredSet, design: Design, rows: int) -> bool:
    """Whether these are a report's results, and so few people that a figure could tell of one."""
    few_units = design.units is not None and rows < 6 * FEWEST_PEOPLE
    people = len(set(np.asarray(design.units).tolist())) if few_units else rows
    return scored_set.evaluation.setup.review.pooled and 0 < people < FEWEST_PEOPLE


def rate_among(scored_set: ScoredSet, hits: np.ndarray, among: np.ndarray, design: Design) -> Estimate:
    own, count = design.take(among), int(np.count_nonzero(among))
    if too_few_to_show(scored_set, own, count):
        return Estimate.undefined(too_few_people())
    if own.plain:
        return proportions.share_of(int(np.count_nonzero(hits & among)), count)
    return proportions.share(hits.compress(among), own)
