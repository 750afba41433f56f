import json
import pickle

import numpy as np
import pytest

from tests.messages import refused, the
from workbench.domain.errors import InputError
from workbench.domain.frozen import Frozen
from workbench.domain.message import (
    NO_MESSAGE,
    Message,
    Private,
    caution,
    in_full,
    joined,
    note,
    problem,
    with_flags,
)
from workbench.domain.open_question import Choice, OpenQuestion
from workbench.domain.wording import such_as
from workbench.tasks.credit_messages import no_exposure

SECRET = "Jane's diagnosis"


@caution
def stray(column: str, count: int, example: Private[str]) -> str:
    return f"{count} values{such_as(example)} in {column} are odd."


@problem
def unusable(reason: Message) -> str:
    return f"Unusable. {reason} Again: {reason.full}"


@note
def plain() -> str:
    return "Plain."


class Holder(Frozen):
    notes: tuple[Message, ...] = ()
    reason: Message = NO_MESSAGE


def nested():
    return joined(plain(), NO_MESSAGE, unusable(stray("age", np.int64(3), SECRET)))


def test_a_private_field_is_seen_only_on_request():
    message = stray("age", 3, SECRET)
    assert f"{message}" == "3 values in age are odd."
    assert in_full(message) == f"3 values, such as “{SECRET}”, in age are odd."


def test_a_message_inside_another_stays_private():
    assert nested().full.count(SECRET) == 2
    assert SECRET not in json.dumps(nested())
    assert SECRET.encode() not in pickle.dumps(nested().redacted())
    assert SECRET not in Holder(reason=nested().redacted()).model_dump_json()


def test_kinds_and_fields_are_found_at_any_depth():
    assert nested().has(stray) and not plain().has(stray)
    assert the([nested()], stray) == {"column": "age", "count": 3, "example": SECRET}
    assert nested().severity == "problem"
    assert joined(NO_MESSAGE) is NO_MESSAGE and joined(plain()) == plain()


def test_messages_that_differ_only_in_private_are_different():
    assert len({stray("age", 3, "a"), stray("age", 3, "b"), stray("age", 3, "a")}) == 2


@pytest.mark.parametrize(
    "carried",
    [
        lambda holder: Holder.model_validate_json(holder.model_dump_json()),
        lambda holder: Holder.model_validate(holder.model_dump()),
        lambda holder: pickle.loads(pickle.dumps(holder)),
        Holder.but,
    ],
)
def test_a_message_is_the_same_after_storing_or_sending(carried):
    holder = Holder(notes=(nested(),))
    back = carried(holder)
    assert back == holder and not back.reason
    assert str(back.notes[0]) == str(nested())
    assert the(back.notes, stray)["count"] == 3


def test_an_error_reads_in_full_and_keeps_its_message():
    with refused(stray, column="age") as raised:
        raise pickle.loads(pickle.dumps(InputError(stray("age", 3, SECRET))))
    assert SECRET in str(raised.value) and SECRET not in raised.value.message


def test_only_those_who_type_commands_are_told_of_flags():
    question = OpenQuestion("key", no_exposure(), (Choice("yes", "Yes"),))
    assert "--" not in question.note.full
    assert with_flags(question.note).endswith("key=yes. No: --assume key=no. Or give --exposure.")
    assert "--exposure" in str(InputError(no_exposure()))
