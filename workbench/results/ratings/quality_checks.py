"""Whether the ratings can be relied on, and the single answers that need a person's eye."""

from dataclasses import dataclass
from statistics import median

import numpy as np

from workbench.analysis.intervals import proportions
from workbench.analysis.intervals.common import ALPHA
from workbench.analysis.ratings import agreement
from workbench.analysis.ratings.coefficients import coefficients
from workbench.domain.estimate import Estimate
from workbench.domain.message import Message
from workbench.domain.rating.panel import Item, Rater, Rating
from workbench.domain.rating.rubric import FIRST, SECOND, RubricQuestion
from workbench.results.ratings import messages
from workbench.results.ratings.figures import Ratings

HASTY = 1 / 3
"""Of the other raters' usual time for an item."""
NOTABLE = 0.1
"""Of a scale's length: a smaller habit of rating high or low is not worth a remark."""
CHECKS_TO_PASS = 0.8
_TIMED_ENOUGH = 10
_NEARLY_ALWAYS = 0.9


@dataclass(frozen=True)
class Agreement:
    alpha: Estimate
    exact: Estimate
    others: dict[str, Estimate]
    """The kappas and the ICC that suit the question's level."""
    marks: tuple[Estimate, Estimate] | None
    """Positive and negative agreement on its critical answers, or else on the rarer of yes and no."""

    @property
    def reading(self) -> Message:
        if self.lopsided:
            return messages.agree_on_usual_answer(self.exact.value or 0)
        return agreement.reading(self.alpha)

    @property
    def lopsided(self) -> bool:
        """A low alpha beside near-total agreement would otherwise look like a contradiction."""
        unshown = self.alpha.low is not None and self.alpha.low <= 0 and self.alpha.below(agreement.TENTATIVE)
        return unshown and (self.exact.value or 0) >= _NEARLY_ALWAYS


def agreement_on(ratings: Ratings, question: RubricQuestion) -> Agreement:
    """Krippendorff's alpha, exact agreement, and whichever other coefficients apply to one question."""
    long, marks = ratings.long(question.key), None
    values = long.code.astype(float) if question.level == "nominal" else long.number
    marked = np.array([option.critical for option in question.options])[long.code]
    if (critical := question in ratings.critical_questions) or question.kind == "yes-no":
        marked = marked if critical else long.code == np.argmin(np.bincount(long.code, minlength=2))
        marks = (
            agreement.specific_agreement(long.item, marked),
            agreement.specific_agreement(long.item, ~marked),
        )
    return Agreement(
        agreement.krippendorff_alpha(long.item, values, question.level),
        agreement.exact_agreement(long.item, long.code.astype(float)),
        coefficients(long.item, long.rater, values, question.level),
        marks,
    )


@dataclass(frozen=True)
class RaterStatistics:
    """How one rater has worked."""

    rater: Rater
    done: int
    skipped: int
    seconds: float | None
    """The median for an item."""
    hasty: bool
    passed: int
    checks: Estimate
    leaning: tuple[RubricQuestion, Estimate] | None
    """Their strongest habit of rating above or below the others."""
    leans: int
    """-1 where that habit is clearly harsh, 1 where it is clearly generous."""

    @property
    def misses_checks(self) -> bool:
        return self.checks.value is not None and self.checks.value < CHECKS_TO_PASS

    @property
    def remarks(self) -> list[str]:
        habit = {-1: ["harsh"], 0: [], 1: ["generous"]}[self.leans]
        return habit + ["hasty"] * self.hasty + ["misses check items"] * self.misses_checks


def passes(question: RubricQuestion, expected: str, given: str) -> bool:
    """On a scale of five points or more, the next point will do."""
    slack = question.kind == "scale" and len(question.options) >= 5
    return abs(question.values.index(expected) - question.values.index(given)) <= slack


def _length(question: RubricQuestion) -> float:
    return question.bounds[1] - question.bounds[0]


def conduct(ratings: Ratings) -> list[RaterStatistics]:
    """Each rater's count of ratings, speed, check items and offset from the panel."""
    record, raters = ratings.record, ratings.panel.raters
    own: dict[str, list[Rating]] = {rater.id: [] for rater in raters}
    for (_, id), rating in record.current.items():
        if record.items[rating.item].drawn != "pilot":
            own.get(id, []).append(rating)
    times = {
        id: [r.seconds for r in each if r.seconds is not None and record.finished(r)]
        for id, each in own.items()
    }
    usual = {id: median(each) for id, each in times.items() if len(each) >= _TIMED_ENOUGH}
    questions = [
        q for q in ratings.rubric.measured if q.kind != "preference" and len(ratings.long(q.key).item)
    ]
    found = []
    for place, rater in enumerate(raters):
        others = [seconds for id, seconds in usual.items() if id != rater.id]
        hasty = rater.id in usual and usual[rater.id] < max(HASTY * median(others or [0]), 1.0)
        marks = np.array(
            [
                all(
                    passes(ratings.question(key), value, rating.answers[key])
                    for key, value in expected.items()
                )
                for rating in own[rater.id]
                if (expected := record.items[rating.item].expected) and record.finished(rating)
            ],
            dtype=bool,
        )
        habits = [
            (q, offset) for q in questions if (offset := ratings.adjusted(q.key).offsets[place]).defined
        ]
        # Every rater is tested on every question, so the bar is raised to match.
        clear = [
            (q, offset)
            for q, offset in habits
            if offset.p is not None and offset.p * len(raters) * len(questions) < ALPHA
            if abs(offset.value or 0) >= NOTABLE * _length(q)
        ]
        leaning = max(
            clear or habits, key=lambda pair: abs(pair[1].value or 0) / _length(pair[0]), default=None
        )
        found.append(
            RaterStatistics(
                rater,
                record.done_by(rater),
                sum(rating.skipped and not record.finished(rating) for rating in own[rater.id]),
                median(times[rater.id]) if times[rater.id] else None,
                hasty,
                int(marks.sum()),
                proportions.share(marks)
                if len(marks)
                else Estimate.undefined(messages.no_check_item_rated()),
                leaning,
                int(np.sign(leaning[1].value or 0)) * leaning[0].better if clear and leaning else 0,
            )
        )
    return found


@dataclass(frozen=True)
class FlaggedItem:
    """An item that needs a look, with every rating of it."""

    item: Item
    questions: tuple[RubricQuestion, ...]
    ratings: tuple[Rating, ...]
    settled: bool


def disputed(question: RubricQuestion, given: set[str]) -> bool:
    """Whether raters are far apart, or differ on its being critical."""
    if len({question.is_critical(value) for value in given}) > 1:
        return True
    if question.kind == "scale" and len(given) > 1:
        points = [float(value) for value in given]
        return max(points) - min(points) >= _length(question) / 2
    return {FIRST, SECOND} <= given if question.kind == "preference" else len(given) > 1


def _noted(ratings: Ratings, item: Item, questions: list[RubricQuestion]) -> FlaggedItem:
    settled = bool(questions) and all(ratings.settled(item, q.key) is not None for q in questions)
    return FlaggedItem(item, tuple(questions), tuple(ratings.by_item[item.id]), settled)


def disputes(ratings: Ratings) -> list[FlaggedItem]:
    """Items on which raters are far apart, or one gave two answers. Those still to settle come first."""
    counted = {rater.id for rater in ratings.panel.raters if not rater.left_out}
    found = []
    for item in (item for item in ratings.items if item.is_real):
        given = [rating.answers for rating in ratings.by_item[item.id] if rating.rater in counted]
        twice = {key for rater in counted for key in ratings.record.conflicts.get((item.id, rater), ())}
        apart = [
            q
            for q in ratings.rubric.measured
            if q.key in twice or disputed(q, {each[q.key] for each in given if q.key in each})
        ]
        if apart:
            found.append(_noted(ratings, item, apart))
    return sorted(found, key=lambda each: (each.settled, -len(each.questions)))


def critical_answers(ratings: Ratings, *, overruled: bool = False) -> list[FlaggedItem]:
    """Every answer with a critical mark that stands, by number. With `overruled`, those set aside too.

    The pilot's count as well, unless the same answer was marked again later.
    """

    def marked(item: Item, overruled: bool) -> list[RubricQuestion]:
        return [
            q for q in ratings.panel.rubric_of(item).measured if ratings.marks(item, q, overruled=overruled)
        ]

    last = {(i.row, i.answers): i for i in ratings.items if i.drawn != "check" and marked(i, True)}
    found = (_noted(ratings, item, marked(item, overruled)) for item in last.values())
    return sorted(
        (each for each in found if each.questions), key=lambda each: ratings.record.number(each.item)
    )


def critical_counts(ratings: Ratings, *, overruled: bool = False) -> dict[str, int]:
    """By model. An answer that several gave counts for each."""
    marked = critical_answers(ratings, overruled=overruled)
    return {model: sum(model in each.item.answers[0].models for each in marked) for model in ratings.models}


def remarks(ratings: Ratings) -> list[FlaggedItem]:
    """Items that a rater flagged, corrected or commented on, the flagged first."""
    found = [
        each
        for each in every_item(ratings)
        if any(
            rating.flagged
            or any(q.typed and q.key in rating.answers for q in ratings.panel.rubric_of(each.item).questions)
            for rating in each.ratings
        )
    ]
    return sorted(found, key=lambda each: not any(rating.flagged for rating in each.ratings))


def every_item(ratings: Ratings) -> list[FlaggedItem]:
    """Every item that is for raters to rate, by number, flagged or not."""
    return [
        _noted(ratings, item, [])
        for item in sorted(ratings.items, key=ratings.record.number)
        if not item.alike
    ]
