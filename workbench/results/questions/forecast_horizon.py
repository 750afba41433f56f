"""Whether the last outcome is known when a forecast is made. A month ahead, yesterday's is not."""

from collections.abc import Iterator

from workbench.baselines.last_values import A_SEASON_OLD, KNOWN, LATEST, NEITHER
from workbench.domain.baseline_names import LAST, REPEATING, SEASON
from workbench.domain.criterion import worst_of
from workbench.domain.open_question import Choice, OpenQuestion, Withheld
from workbench.results.criteria.verdicts import check_criterion
from workbench.results.evaluation import Evaluation
from workbench.results.performance.model_ranking import clear, lead
from workbench.results.questions import horizon_messages as messages


def _matters(evaluation: Evaluation, model: str) -> bool:
    """Whether repeating an outcome changes how the model stands against the simple methods."""
    leads = {who.name: lead(evaluation.supplied, model, who.name) for who in evaluation.baselines}
    signs = {name: clear(each) for name, each in leads.items() if each.defined}
    if min(signs.values(), default=1) < min((signs[n] for n in signs if n not in REPEATING), default=1):
        return True
    for criterion in (each for each in evaluation.setup.review.standing if each.form == "baselines"):
        found = check_criterion(evaluation, model, criterion)
        others = [look.verdict for look in found.looks if look.versus not in REPEATING]
        if others and worst_of(others) != found.verdict:
            return True
    return False


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    found, main = evaluation.repeated, evaluation.main
    answered = KNOWN in evaluation.setup.assumptions and evaluation.task.numeric
    if not (answered or (found and any(_matters(evaluation, who.name) for who in evaluation.models))):
        return

    def reached(name: str) -> float | None:
        return evaluation.supplied.estimate(name, main).value if name in found else None

    figures = [each for each in map(reached, REPEATING) if each is not None]
    best = max(figures, key=lambda each: main.better * each, default=None)
    choices = [Choice(LATEST, "Known", messages.must_beat_repeating(main.words.inline, best, main.unit))]
    if SEASON in found or answered:
        effect = messages.must_beat_repeating(main.words.inline, reached(SEASON), main.unit)
        choices.append(Choice(A_SEASON_OLD, "Only last season’s", effect))
    yield OpenQuestion(
        KNOWN,
        messages.is_last_value_known(),
        (*choices, Choice(NEITHER, "Not known", messages.forecasts_look_further())),
        Withheld(baselines=True),
        messages.outcomes_form_series(LAST in found or answered),
    )
