"""What a study would conclude under another answer, so that a question is asked only where it matters."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from workbench.domain.cases import Cases
from workbench.domain.estimate import Estimate
from workbench.domain.setup import Setup
from workbench.results.criteria.verdicts import CriterionResult, check_criterion, measure_of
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


def beats_baselines(evaluation: Evaluation, name: str) -> bool:
    """Without working out the other conclusions."""
    rivals = evaluation.baselines if evaluation.main.paired else ()
    leads = (lead(evaluation.supplied, name, who.name) for who in rivals)
    return min((clear(each) for each in leads if each.defined), default=0) > 0


def met_in_groups(evaluation: Evaluation, column: str) -> Iterator[tuple[str, CriterionResult]]:
    """Each model, with each criterion that it meets in every group of that column."""
    for criterion in evaluation.setup.review.standing:
        covered = criterion.group is None and criterion.column in (None, column)
        for who in evaluation.models if covered else ():
            result = check_criterion(evaluation, who.name, criterion)
            if result.verdict == "met" and any(look.column == column for look in result.looks):
                yield who.name, result


def _speaks_for(about: tuple[object, ...], verdict: object) -> tuple[object, str, object] | None:
    kind, name, *rest = about
    if verdict in ("met", 1):
        return kind, str(name), rest[0] if rest else None
    return (kind, str(rest[0]), name) if kind == "ranking" and verdict else None


def in_favour(evaluation: Evaluation) -> list[tuple[object, str, object]]:
    """The conclusions that speak for a model: each kind, model, and rival or place of the criterion."""
    found = (_speaks_for(about, verdict) for about, (verdict, _) in conclusions(evaluation).items())
    return list(filter(None, found))


def favoured_on(evaluation: Evaluation, name: str) -> set[str]:
    """The measures on which that model meets a criterion or leads another."""
    criteria, found = list(evaluation.setup.review.standing), set()
    for kind, model, place in in_favour(evaluation):
        if model == name and kind == "ranking":
            found.add(evaluation.main.name)
        elif (
            model == name and isinstance(place, int) and (measure := measure_of(evaluation, criteria[place]))
        ):
            found.add(measure.name)
    return found


def rests_on(evaluation: Evaluation, name: str, instead: Scored) -> bool:
    """Whether a conclusion in that model's favour would go, had it answered so."""
    own = {each for each in in_favour(evaluation) if each[1] == name}
    return bool(own) and not own <= set(in_favour(answering(evaluation, name, instead)))


def loses_its_lead(evaluation: Evaluation, instead: dict[str, Scored]) -> bool:
    """Whether one that leads would fall clearly behind, had the models answered so."""
    leads = [(name, rival) for kind, name, rival in in_favour(evaluation) if kind == "ranking"]
    trial = evaluation
    for name, scored in instead.items() if leads else ():
        trial = answering(trial, name, scored)
    return any(clear(lead(trial.supplied, name, str(rival))) < 0 for name, rival in leads)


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


def leaves_its_range(now: list[Estimate], then: list[Estimate]) -> bool:
    """Fewer rows, or any weights, make ranges wider. A figure that moves this far shows more than that."""
    return any(
        own.low is not None
        and own.high is not None
        and other.value is not None
        and not own.low <= other.value <= own.high
        for own, other in zip(now, then, strict=False)
    )


def overturned(evaluation: Evaluation, name: str, *instead: Scored) -> bool:
    """As `rests_on`, for a weaker doubt: a figure must leave its range, under each of those answers."""
    own = {
        about: found
        for about, found in conclusions(evaluation).items()
        if (favour := _speaks_for(about, found[0])) and favour[1] == name
    }
    for scored in instead:
        then = conclusions(answering(evaluation, name, scored)) if own else {}
        own = {
            about: (verdict, figures)
            for about, (verdict, figures) in own.items()
            if about in then and then[about][0] != verdict and leaves_its_range(figures, then[about][1])
        }
    return bool(own)


def scored_models(evaluation: Evaluation) -> dict[str, Scored]:
    """By name, the models that have an entry for each case."""
    found = ((who.name, evaluation.supplied.scored(who.name)) for who in evaluation.models)
    return {name: each for name, each in found if each and len(each.known) == len(evaluation.cases)}
