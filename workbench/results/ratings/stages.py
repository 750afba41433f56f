"""What a panel's stages need: the pilot's lessons, what is left to settle, and later changes."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from workbench.domain.rating.panel import CRITICAL, ORGANISER, Item, PanelRecord, Rating, Unblinding
from workbench.domain.rating.rubric import RubricQuestion
from workbench.results.ratings import quality_checks
from workbench.results.ratings.figures import Ratings
from workbench.results.ratings.quality_checks import FlaggedItem
from workbench.results.ratings.question_measures import QuestionMeasure


@dataclass(frozen=True)
class PilotReading:
    """How alike the raters read one question in the pilot."""

    question: RubricQuestion
    compared: int
    """The items on which two raters or more answered it."""
    apart: tuple[Item, ...]


def pilot_readings(record: PanelRecord) -> tuple[int, list[PilotReading]]:
    """The version of the rubric that was last piloted, and its questions, the most disputed first."""
    pilot = [item for item in record.panel.items if item.drawn == "pilot"]
    if not pilot:
        return 0, []
    raters, found = [rater.id for rater in record.panel.raters if not rater.left_out], []
    items = [item for item in pilot if item.version == pilot[-1].version]
    for question in record.panel.rubric_of(items[0]).measured:
        compared, apart = 0, []
        for item in items:
            ratings = filter(None, (record.current.get((item.id, rater)) for rater in raters))
            given = [each.answers[question.key] for each in ratings if question.key in each.answers]
            compared += len(given) > 1
            apart += [item] * quality_checks.disputed(question, set(given))
        found.append(PilotReading(question, compared, tuple(sorted(apart, key=record.number))))
    return items[0].version, sorted(found, key=lambda each: -len(each.apart) / max(each.compared, 1))


def settling_queue(ratings: Ratings) -> list[FlaggedItem]:
    """Items with a critical mark or a doubt of one, a dispute, or two answers from one rater. Marks first."""
    record, issues = ratings.record, dict[str, set[str]]()
    critical = quality_checks.critical_answers(ratings, overruled=True)
    for each in (*critical, *quality_checks.disputes(ratings)):
        issues.setdefault(each.item.id, set()).update(question.key for question in each.questions)
    for item in (each for each in ratings.items if each.is_real):
        if keys := {each.key for each in ratings.critical_questions if ratings.in_doubt(item, each)}:
            issues.setdefault(item.id, set()).update(keys)
    marked = {each.item.id for each in critical}
    items = sorted((record.items[id] for id in issues), key=lambda i: (i.id not in marked, record.number(i)))
    return [for_settling(ratings, item, issues[item.id]) for item in items]


def for_settling(ratings: Ratings, item: Item, keys: set[str]) -> FlaggedItem:
    """It is open again if a critical mark stands against the settled answer, as one that came later does."""
    questions = tuple(q for q in ratings.panel.rubric_of(item).measured if q.key in keys)
    settled = all(
        (value := ratings.settled(item, q.key)) is not None
        and (q.is_critical(value) or not ratings.marks(item, q))
        for q in questions
    )
    return FlaggedItem(item, questions, tuple(ratings.by_item[item.id]), settled)


def _figures(ratings: Ratings, model: str) -> dict[str, float]:
    return {
        ratings_of.name_for(key): value
        for ratings_of in (ratings, *ratings.named.values())
        for key in ratings_of.measures
        if (value := ratings_of.estimate(key, model).value) is not None
    }


def unblinding(ratings: Ratings, how: Literal["closed", "chosen"], at: datetime) -> Unblinding:
    """The panel as it stands, against which later changes are shown."""
    panel = ratings.panel
    return Unblinding(
        at=at,
        how=how,
        ratings=len(ratings.record.history),
        items=len(panel.items),
        left_out=tuple(rater.id for rater in panel.raters if rater.left_out),
        figures={model: _figures(ratings, model) for model in ratings.models},
        critical=quality_checks.critical_counts(ratings),
    )


@dataclass(frozen=True)
class Moved:
    """One figure, when the models became known and now. Without a measure, the count of critical answers."""

    model: str
    measure: QuestionMeasure | None
    before: float | None
    now: float | None


@dataclass(frozen=True)
class LaterChanges:
    """What has been done to a panel since the models were known."""

    rated: int
    settled: int
    items: int
    raters: int
    """Left out, or taken back in."""
    moved: tuple[Moved, ...]


def changed_since(record: PanelRecord) -> set[tuple[str, str]]:
    """By item and rater, the ratings that are not what they were at unblinding."""
    if (then := record.panel.unblinded) is None or then.ratings == len(record.history):
        return set()
    before = PanelRecord(record.panel, record.history[: then.ratings]).current

    def said(key: tuple[str, str], ratings: dict[tuple[str, str], Rating]) -> object:
        return (ratings[key].answers, ratings[key].overruling) if key in ratings else ({}, None)

    return {key for key in record.current if said(key, before) != said(key, record.current)}


def later_changes(ratings: Ratings) -> LaterChanges | None:
    panel, changed = ratings.panel, changed_since(ratings.record)
    if (then := panel.unblinded) is None:
        return None
    raters = len({rater.id for rater in panel.raters if rater.left_out} ^ set(then.left_out))
    if not (changed or raters or len(panel.items) > then.items):
        return None
    measures = {
        each.name_for(key): measure
        for each in (ratings, *ratings.named.values())
        if not each.withheld()
        for key, measure in each.measures.items()
    }
    moved, counts = [], quality_checks.critical_counts(ratings)
    for model in ratings.models:
        before, now = then.figures.get(model, {}), _figures(ratings, model)
        if CRITICAL in measures and then.critical.get(model, 0) != counts[model]:
            moved.append(Moved(model, None, then.critical.get(model, 0), counts[model]))
        moved += (
            Moved(model, measure, before.get(key), now.get(key))
            for key, measure in measures.items()
            if (key in before) != (key in now) or abs(before.get(key, 0) - now.get(key, 0)) > 1e-9
        )
    settled = sum(rater == ORGANISER for _, rater in changed)
    return LaterChanges(len(changed) - settled, settled, len(panel.items) - then.items, raters, tuple(moved))
