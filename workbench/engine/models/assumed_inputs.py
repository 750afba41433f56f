"""Giving a model the cases in the way that the user's answers to `engine.doubts` call for."""

import contextlib
import re
from dataclasses import dataclass, replace

import numpy as np

from workbench.domain.cases import Cases
from workbench.domain.input_doubt import OTHER, question_key
from workbench.domain.labels import label_text
from workbench.domain.setup import Setup
from workbench.engine.host.protocol import LoadedInfo, ModelFailed
from workbench.engine.models import input_messages as messages
from workbench.engine.models.input_checks import spaced
from workbench.engine.models.input_columns import ModelInputs, by_name
from workbench.sdk.booster_training import OFFSET
from workbench.sdk.images import EACH_BRIGHTEST, likely_white, stored_values

NONE = "none"
_BRIGHTEST = "brightest"
_IMAGES_CHECKED = 40


@dataclass(frozen=True)
class Depth:
    """Of images with more than 8 bits."""

    brightest: float
    fills_its_range: bool


def depth_of(cases: Cases, column: str) -> Depth | None:
    paths, found = cases.frame[column].dropna(), []
    for path in paths.iloc[spaced(len(paths), _IMAGES_CHECKED)]:
        with contextlib.suppress(
            Exception
        ):  # The model reports a damaged file as a case that it cannot answer.
            if (values := stored_values(path)) is not None:
                found.append((float(values.min()), float(values.max()), values.dtype == np.uint16))
    if not found:
        return None
    lows, highs, whole = zip(*found, strict=True)
    usual = (65_535,) if all(whole) else (1, 255)
    return Depth(max(highs), min(lows) >= 0 and likely_white(max(highs)) in usual)


def white_text(white: float) -> str:
    return _BRIGHTEST if white == EACH_BRIGHTEST else label_text(white)


def with_offset(feed: ModelInputs, offset: str, setup: Setup) -> ModelInputs:
    """`offset` is a column, log(COLUMN), logit(COLUMN) or "none"."""
    columns, names = feed.features, feed.names[: len(feed.features)]
    if offset == NONE:
        return replace(feed, columns=columns, names=names, offset="")
    named = any(each.name == offset for each in setup.columns)
    found = None if named else re.fullmatch(r"(?:log|logit)\((.+)\)", offset)
    column = by_name((found[1] if found else offset,), setup)
    return replace(feed, columns=columns + column, names=(*names, OFFSET), offset=offset)


def as_assumed(feed: ModelInputs, opened: LoadedInfo, model: str, cases: Cases) -> ModelInputs:
    def answer(topic: str) -> str:
        given = cases.setup.assumptions.get(question_key(topic, model), NONE)
        return NONE if given == OTHER else given

    def number(topic: str) -> float | None:
        try:
            return None if answer(topic) == NONE else float(answer(topic))
        except ValueError:
            raise ModelFailed(messages.answer_not_a_number(question_key(topic, model))) from None

    if opened.takes == "image" and (depth := depth_of(cases, feed.columns[0])):
        white = EACH_BRIGHTEST if answer("white") == _BRIGHTEST else number("white")
        white = likely_white(depth.brightest) if white is None else white
        return replace(
            feed, white=white, notes=(*feed.notes, *[messages.given_white(white)] * (not opened.own_code))
        )
    if not opened.may_be_booster:
        return feed
    feed = with_offset(replace(feed, missing=number("absent")), answer("offset"), cases.setup)
    notes = [] if feed.missing is None else [messages.given_as_missing(feed.missing)]
    return replace(
        feed, notes=(*feed.notes, *notes, *[messages.given_offset(feed.offset)] * bool(feed.offset))
    )
