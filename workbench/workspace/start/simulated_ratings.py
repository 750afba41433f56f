"""Made-up ratings for the samples. They are marked as simulated wherever they appear."""

import random
from collections.abc import Callable
from datetime import UTC, datetime

from workbench.domain.rating.panel import Draw, Rating
from workbench.domain.rating.rubric import FIRST, SECOND, TIE, RubricQuestion
from workbench.panel.rubrics import templates
from workbench.workspace.rating import edit_panel
from workbench.workspace.study import Study

Quality = Callable[[str, int, str], float]
"""From a model's name, a row and its answer, to how good that is, from 0 to 1."""
_HABITS = (0.02, 0.04, -0.16)


def _by_outcome(study: Study) -> Quality:
    evaluation = study.unrated()

    def quality(model: str, row: int, _: str) -> float:
        scored = evaluation.supplied.scored(model)
        wrong = None if scored is None else scored.memo("mistakes to simulate", evaluation.task.mistakes)
        if wrong is None:
            return 0.65
        return 0.82 - 0.62 * float(wrong[row] if wrong.dtype == bool else (wrong < wrong[row]).mean())

    return quality


def _answer(question: RubricQuestion, seen: list[float]) -> str:
    if question.kind == "preference":
        return TIE if abs(seen[0] - seen[1]) < 0.1 else FIRST if seen[0] > seen[1] else SECOND
    if question.kind == "scale":
        last = len(question.options) - 1
        return question.values[:: question.better][min(max(round(seen[0] * last), 0), last)]
    good, bad = (question.options[0], question.options[-1])[:: question.better]
    return (bad if seen[0] < (0.02 if bad.critical else 0.5) else good).value


def simulate_panel(
    study: Study, template: str = "decision", cases: int = 80, quality: Quality | None = None
) -> None:
    """Three raters, one harsh, who roughly follow `quality`: by default, whether the answer is right."""
    rng, quality = random.Random(study.setup.seed), quality or _by_outcome(study)
    edit_panel.draft(study, templates()[template].rubric)
    raters = tuple(edit_panel.new_rater(f"Rater {number}", "Simulated") for number in (1, 2, 3))
    edit_panel.change_draft(study, lambda draft: draft.but(raters=raters, draw=Draw(cases=cases)))
    started = edit_panel.planned(study, rng)
    items, ratings = {item.id: item for item in started.items}, []
    worth = {
        id: [quality(answer.model, item.row, answer.text) + rng.gauss(0, 0.12) for answer in item.answers]
        for id, item in items.items()
    }
    for rater, habit in zip(started.raters, _HABITS, strict=True):
        for item in (items[each.item] for each in rater.queue):
            seen = [value + habit + rng.gauss(0, 0.07) for value in worth[item.id]]
            asked = started.rubric.asked(len(item.answers))
            answers = {question.key: _answer(question, seen) for question in asked if not question.typed}
            now, seconds = datetime.now(UTC), round(rng.uniform(12, 45), 1)
            ratings.append(
                Rating(
                    item=item.id, rater=rater.id, at=now, answers=answers, seconds=seconds, source="simulated"
                )
            )
    study.keep_ratings(ratings, started)
