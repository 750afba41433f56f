"""What the reviewer made of single answers."""

import hashlib
from collections.abc import Sequence
from typing import Any

from pydantic import Field

from workbench.domain.frozen import Frozen
from workbench.domain.marks import Aspect

AnswerId = tuple[str, str]
"""The digests of a case and of a reply to it."""


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()


class AnswerReview(Frozen):
    """It is tied to the words of the case and of the reply, so it can never land on another reply."""

    case: str
    reply: str
    marks: dict[Aspect, bool] = Field(default_factory=dict)
    drawn: bool = False
    """The program drew it at random for checking."""
    comment: str = ""
    quoted: bool = False
    """The report prints it."""

    @property
    def id(self) -> AnswerId:
        return self.case, self.reply


def review_of(reviews: Sequence[AnswerReview], answer: AnswerId) -> AnswerReview:
    found = (each for each in reviews if each.id == answer)
    return next(found, None) or AnswerReview(case=answer[0], reply=answer[1])


def reviewed(reviews: Sequence[AnswerReview], answer: AnswerId, **changes: Any) -> tuple[AnswerReview, ...]:
    """With one of them changed. They stay in the order in which they were first marked right or wrong."""
    old = review_of(reviews, answer)
    new = old.but(**changes)
    if "right" in old.marks and "right" in new.marks:
        return tuple(new if each is old else each for each in reviews)
    others = tuple(each for each in reviews if each is not old)
    return (*others, new) if new.marks or new.comment or new.quoted else others
