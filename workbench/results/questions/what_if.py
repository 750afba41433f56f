"""What a study would conclude under another answer, so that a question is asked only where it matters."""

from itertools import combinations

import numpy as np

from workbench.domain.cases import Cases
from workbench.domain.estimate import Estimate
from workbench.domain.setup import Setup
from workbench.results.criteria.verdicts import check_criterion
from workbench.results.evaluation import Evaluation
from workbench.results.performance.model_ranking import clear, lead
from workbench.tasks.scored import Scored

Conclusions = dict[tuple[object, ...], tuple[object, list[Estimate]]]
"""Each with its verdict and the figures behind it."""
_CONCLUSIONS = "conclusions"


def under(evaluation: Evaluation, setup: Setup) -> Evaluation:
    """The same answers, read with other settings."""
    cases = Cases(evaluation.cases.frame, setup, evaluation.cases.cells_of)
    given = evaluation.run, evaluation.read, evaluation.scorers, evaluation.tables
    return Evaluation(cases, *given, extras=evaluation.extras)


def answering(evaluation: Evaluation, name: str, scored: Scored) -> Evaluation:
    """The same study, had that model answered so."""
    given = evaluation.cases, evaluation.run, evaluation.read, evaluation.scorers, evaluation.tables
    trial = Evaluation(*given, extras=evaluation.extras, task=evaluation.task)
    trial.lock = evaluation.lock
    trial.supplied.share_scoring(evaluation.supplied, {name: scored})
    return trial


def conclusions(evaluation: Evaluation) -> Conclusions:
    """Which model leads which, whether each beats the simple methods, and each criterion's verdict."""

    def made() -> Conclusions:
        found: Conclusions = {}
        models, supplied = [who.name for who in evaluation.models], evaluation.supplied
        for pair in combinations(models, 2) if evaluation.main.paired else ():
            found["ranking", *pair] = clear(ahead := lead(supplied, *pair)), [ahead]
        for name in models:
            leads = [lead(supplied, name, who.name) for who in evaluation.baselines if evaluation.main.paired]
            if any(each.defined for each in leads):
                found["baselines", name] = min(clear(each) for each in leads if each.defined), leads
            for place, criterion in enumerate(evaluation.setup.review.standing):
                result = check_criterion(evaluation, name, criterion)
                found["criterion", name, place] = result.verdict, [look.estimate for look in result.looks]
        return found

    return evaluation.memo(_CONCLUSIONS, made)


def consulted(evaluation: Evaluation) -> bool:
    """Whether a finder had a doubt, and left it to the conclusions whether to ask."""
    return evaluation.remembers(_CONCLUSIONS)


def favoured(evaluation: Evaluation, *kinds: str) -> list[str]:
    """The models that meet a criterion, lead another or beat the simple methods; or only of these kinds."""
    return list(dict.fromkeys(name for kind, name, _ in in_favour(evaluation) if not kinds or kind in kinds))


def in_favour(evaluation: Evaluation) -> list[tuple[object, str, object]]:
    """The conclusions that speak for a model: each kind, model, and rival or place of the criterion."""
    found = []
    for (kind, name, *rest), (verdict, _) in conclusions(evaluation).items():
        if verdict in ("met", 1):
            found.append((kind, str(name), rest[0] if rest else None))
        elif kind == "ranking" and verdict:
            found.append((kind, str(rest[0]), name))
    return found


def rests_on(evaluation: Evaluation, name: str, instead: Scored) -> bool:
    """Whether a conclusion in that model's favour would go, had it answered so."""
    own = {each for each in in_favour(evaluation) if each[1] == name}
    return bool(own) and not own <= set(in_favour(answering(evaluation, name, instead)))


def rests_on_rows(evaluation: Evaluation, rows: np.ndarray) -> bool:
    """Whether a conclusion in any model's favour would go without those cases."""
    found = ((who.name, evaluation.supplied.scored(who.name)) for who in evaluation.models)
    return any(
        scored and len(scored.known) == len(rows) and rests_on(evaluation, name, scored.only(~rows))
        for name, scored in found
    )


def changes(evaluation: Evaluation, setup: Setup) -> list[tuple[list[Estimate], list[Estimate]]]:
    """For each conclusion that those settings would change, its figures now and then."""
    if not (now := conclusions(evaluation)):
        return []
    then = conclusions(under(evaluation, setup))
    pairs = ((own, then.get(key, (None, []))) for key, own in now.items())
    return [(own[1], other[1]) for own, other in pairs if own[0] != other[0]]
