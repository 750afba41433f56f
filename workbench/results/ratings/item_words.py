"""Single items and their ratings in words. While the organiser is blind, none names a model or a case."""

from collections.abc import Sequence

from workbench.domain.labels import label_text
from workbench.domain.rating.panel import ORGANISER, Item, Rating
from workbench.domain.rating.rubric import FIRST, SECOND, TIE, RubricQuestion
from workbench.domain.wording import listed
from workbench.results.ratings.figures import Ratings
from workbench.results.ratings.panel_results import PanelResults
from workbench.results.ratings.quality_checks import FlaggedItem

SIDE_TITLES = ("The first answer", "The second answer")


def case_name(ratings: Ratings, item: Item) -> str:
    """An item's case, by its id or else its row. Under Results, that would lead to the model."""
    if ratings.panel.blind:
        return ""
    if (name := ratings.cases.setup.only("id")) is None:
        return f"Row {item.row + 1}"
    text = label_text(ratings.cases.frame[name].iat[item.row])
    return f"{name} {text}" if text.isdecimal() else text


def models_of(panel: PanelResults, item: Item) -> str:
    """The models whose answers an item shows, in words."""
    if item.drawn == "check":
        return "Check item"
    if panel.ratings.panel.blind:
        return ""
    return " against ".join(listed(panel.names[model] for model in answer.models) for answer in item.answers)


def origin_of(ratings: Ratings, item: Item) -> str:
    """Why it was rated, unless only because it was drawn at random."""
    if item.drawn in ("pilot", "check"):
        return "pilot" * (item.drawn == "pilot")
    strata = (each.name for each in ratings.panel.named_strata if item.row in each.rows)
    named = [name for name in strata if not ratings.named[name].withheld()]
    return listed(named) or "not drawn at random" * (item.drawn == "picked")


def turned(ratings: Ratings, item: Item) -> bool:
    """A pair is stored in the models' order, so a blind organiser sees half of them the other way round."""
    return ratings.panel.blind and len(item.answers) == 2 and sum(item.id.encode()) % 2 == 1


def texts_of(ratings: Ratings, item: Item) -> list[str]:
    return [answer.shown for answer in item.answers][:: -1 if turned(ratings, item) else 1]


def as_shown(ratings: Ratings, item: Item, answers: dict[str, str]) -> dict[str, str]:
    """With the sides as `texts_of` has them. As stored, "first" would always be the same model."""
    other = {FIRST: SECOND, SECOND: FIRST} if turned(ratings, item) else {}
    sided = {q.key for q in ratings.panel.rubric_of(item).measured if q.kind == "preference"}
    return {key: other.get(value, value) if key in sided else value for key, value in answers.items()}


def answer_words(ratings: Ratings, item: Item, question: RubricQuestion, value: str) -> str:
    if question.kind != "preference":
        return f"“{value}”" if question.typed else question.words_for(value)
    first = SECOND if turned(ratings, item) else FIRST
    return "about the same" if value == TIE else "the first" if value == first else "the second"


def rating_words(ratings: Ratings, rating: Rating, questions: Sequence[RubricQuestion]) -> str:
    rater, item = ratings.panel.rater(rating.rater), ratings.record.items[rating.item]
    who = rater.name + " (left out)" * bool(rater.left_out) if rater else "Settled as"
    said = [
        f"{q.title}: " * (len(questions) > 1) + answer_words(ratings, item, q, rating.answers[q.key])
        for q in questions
        if q.key in rating.answers
    ]
    said += ["flagged"] * rating.flagged + ["skipped"] * rating.skipped
    if rating.overruling:
        said.append(f"overruled by {rating.overruling.by}: “{rating.overruling.reason}”")
    return f"{who}: {' · '.join(said)}" if said else ""


def _rival_words(ratings: Ratings, rating: Rating) -> str:
    """What the same rater answered in other copies of their file."""
    item, rivals = (
        ratings.record.items[rating.item],
        ratings.record.conflicts.get((rating.item, rating.rater), {}),
    )
    said = [
        f"{q.title}: {answer_words(ratings, item, q, value)}"
        for q in ratings.panel.rubric_of(item).measured
        for value in rivals.get(q.key, ())
        if value != rating.answers.get(q.key)
    ]
    return f" (in another copy, {' · '.join(said)})" * bool(said)


def noted_words(ratings: Ratings, noted: FlaggedItem) -> list[str]:
    """What each rater said on the questions at issue, with whatever they typed."""
    questions = [*noted.questions, *(q for q in ratings.panel.rubric_of(noted.item).questions if q.typed)]
    settled = ratings.record.current.get((noted.item.id, ORGANISER))
    given = sorted(noted.ratings, key=lambda r: [each.id for each in ratings.panel.raters].index(r.rater))
    found = (
        rating_words(ratings, rating, [q for q in questions if q.key in rating.answers])
        + _rival_words(ratings, rating)
        for rating in (*given, *([settled] if settled else []))
    )
    return list(filter(None, found))
