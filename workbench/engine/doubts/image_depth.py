"""Which value is white, in images that use only part of their range, as 12-bit scans in 16-bit files do."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.domain.input_doubt import InputChoice, InputDoubt
from workbench.engine.doubts import messages
from workbench.engine.doubts.experiment import Experiment, same
from workbench.engine.models.assumed_inputs import depth_of, white_text
from workbench.sdk.images import EACH_BRIGHTEST, likely_white

_IMAGES = 100


def doubts(experiment: Experiment) -> Iterator[InputDoubt]:
    feed = experiment.model.feed
    if feed.white is None or (depth := depth_of(experiment.task.cases, feed.columns[0])) is None:
        return
    likely, rows = likely_white(depth.brightest), experiment.rows(_IMAGES)
    if (depth.fills_its_range and feed.white == likely) or not len(rows):
        return
    whites = dict.fromkeys((feed.white, likely, 65_535.0, EACH_BRIGHTEST, 255.0))
    # A model that opens the files itself scales them itself.
    first, second = (
        experiment.ask(experiment.frame(rows[:8], replace(feed, white=w))) for w in (likely, 99 * likely)
    )
    if first is not None and second is not None and same(first, second):
        return
    words = {EACH_BRIGHTEST: "Each image’s brightest", 255.0: "255: the values as they are"}
    yield InputDoubt(
        topic="white",
        asked=messages.which_white(),
        evidence=messages.range_partly_used(depth.brightest),
        choices=tuple(
            InputChoice(
                value=white_text(white),
                words=words.get(white, f"{white:,g}"),
                effect=experiment.effect(
                    experiment.ask(experiment.frame(rows, replace(feed, white=white))), rows
                ),
            )
            for white in whites
        ),
        used=white_text(feed.white),
    )
