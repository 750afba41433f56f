"""The reviewer's marks, comments and quotations. Each function returns new settings."""

from collections.abc import Iterable

from workbench.domain.answer_review import AnswerId, review_of, reviewed
from workbench.domain.marks import Aspect
from workbench.domain.setup import Setup


def with_mark(
    setup: Setup, answer: AnswerId, value: bool | None, aspect: Aspect = "right", *, drawn: bool = False
) -> Setup:
    """None takes the mark back. To change one's mind on a drawn answer leaves it among the drawn."""
    old = review_of(setup.review.answers, answer)
    marks = {name: each for name, each in old.marks.items() if name != aspect}
    marks |= {} if value is None else {aspect: value}
    drawn = "right" in marks and (old.drawn if "right" in old.marks else drawn)
    return setup.with_review(answers=reviewed(setup.review.answers, answer, marks=marks, drawn=drawn))


def with_comment(setup: Setup, answer: AnswerId, comment: str) -> Setup:
    return setup.with_review(answers=reviewed(setup.review.answers, answer, comment=comment.strip()))


def with_quoted(setup: Setup, answers: Iterable[AnswerId], quoted: bool) -> Setup:
    reviews = setup.review.answers
    for answer in answers:
        reviews = reviewed(reviews, answer, quoted=quoted)
    return setup.with_review(answers=reviews)
