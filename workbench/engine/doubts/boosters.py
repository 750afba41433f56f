"""What XGBoost's and LightGBM's files do not record: the number that meant "missing", and an offset."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench.domain.input_doubt import InputChoice, InputDoubt
from workbench.domain.labels import label_text
from workbench.engine.doubts import messages
from workbench.engine.doubts.experiment import Experiment, gain, same
from workbench.engine.models import assumed_inputs
from workbench.engine.models.assumed_inputs import NONE
from workbench.sdk.booster_training import Unrecorded

_OFFSETS_OFFERED = 3
_MOST_COLUMNS = 60


def doubts(experiment: Experiment) -> Iterator[InputDoubt]:
    model, rows = experiment.model, experiment.rows()
    if not (model.opened.may_be_booster and len(rows)):
        return
    bare = assumed_inputs.with_offset(replace(model.feed, missing=None), NONE, experiment.task.setup)
    found = model.host.unrecorded(model.order, experiment.frame(rows, bare), experiment.stop)
    yield from _missing(experiment, found, rows)
    yield from _offset(experiment, found, rows)


def _missing(experiment: Experiment, found: Unrecorded, rows: np.ndarray) -> Iterator[InputDoubt]:
    feed = experiment.model.feed
    codes = dict.fromkeys(code for code in (feed.missing, *found.missing_codes) if code is not None)
    if not codes:
        return
    answers = {
        code: experiment.ask(experiment.frame(rows, replace(feed, missing=code))) for code in (None, *codes)
    }
    if (plain := answers[None]) is None:
        return

    def possible(code: float) -> bool:
        if (other := answers[code]) is None or same(other, plain):
            return False
        return not gain(
            experiment.fit(plain, rows, level=True), experiment.fit(other, rows, level=True)
        ).clear

    if doubtful := [code for code in codes if code == feed.missing or possible(code)]:
        words = {None: "No", 0.0: "Yes: it was trained on a sparse matrix"}
        yield InputDoubt(
            topic="absent",
            asked=messages.number_meant_missing(doubtful),
            evidence=messages.missing_unrecorded(0 in doubtful),
            choices=tuple(
                InputChoice(
                    value=NONE if code is None else label_text(code),
                    words=words.get(code, f"Yes: {label_text(code)}"),
                    effect=experiment.effect(answers[code], rows),
                )
                for code in (*doubtful, None)
            ),
            used=NONE if feed.missing is None else label_text(feed.missing),
        )


def _offset(experiment: Experiment, found: Unrecorded, rows: np.ndarray) -> Iterator[InputDoubt]:
    feed, setup = experiment.model.feed, experiment.task.setup
    if found.had_offset is False and not feed.offset:
        return
    offered = dict.fromkeys(
        [NONE, feed.offset or NONE, *(_offsets(experiment) if found.takes_offset else ())]
    )
    feeds = {each: assumed_inputs.with_offset(feed, each, setup) for each in offered}
    answers = {each: experiment.ask(experiment.frame(rows, feeds[each])) for each in offered}
    fits = {each: experiment.fit(answers[each], rows, level=True) for each in offered}
    gains = {
        each: gain(fits[each], fits[NONE]) for each in offered if each != NONE and answers[each] is not None
    }
    if not (found.had_offset or feed.offset or any(each.clear for each in gains.values())):
        return
    best = sorted(gains, key=lambda each: -gains[each].mean)[:_OFFSETS_OFFERED]
    # One that the model does not otherwise read is likely, even where the cases cannot show that it helps.
    best = [each for each in best if gains[each].mean > 0 or feeds[each].columns[-1] not in feed.features]
    yield InputDoubt(
        topic="offset",
        asked=messages.which_offset(),
        evidence=messages.offset_unrecorded(bool(found.had_offset)),
        choices=tuple(
            InputChoice(
                value=each,
                words="No" if each == NONE else f"Yes: {each}",
                effect=experiment.effect(answers[each], rows),
            )
            for each in dict.fromkeys([*best, feed.offset or NONE, NONE])
        ),
        used=feed.offset or NONE,
    )


def _offsets(experiment: Experiment) -> Iterator[str]:
    """Each column of numbers, in each form that its values allow."""
    cases, read = experiment.task.cases, experiment.model.feed.features
    names = [each.name for each in cases.setup.columns if each.role not in ("outcome", "id", "unit")]
    numbers = [
        name for name in names if cases.frame[name].dtype.kind in "iuf" and cases.frame[name].nunique() > 1
    ]
    for name in sorted(numbers, key=read.__contains__)[:_MOST_COLUMNS]:
        yield name
        if cases.frame[name].min() > 0:
            yield f"log({name})"
            if cases.frame[name].max() < 1:
                yield f"logit({name})"
