"""The requests and replies behind one figure of the profile."""

from dataclasses import dataclass

import numpy as np

from workbench.domain.language import prompts
from workbench.domain.number_format import shown_estimate
from workbench.domain.wording import counted
from workbench.results.answers.profile import ProfileRow, passed
from workbench.scenarios.language.request_rows import PASSES, WRITER

HEADER = ("Result", "Request", "Reply", "Read as", "Passes if")
_MOST = 2_000


@dataclass(frozen=True)
class Transcripts:
    """The first `failures` rows are those that fail."""

    title: str
    summary: str
    rows: tuple[tuple[str, ...], ...]
    failures: int


def transcripts(profile_row: ProfileRow, model: str) -> Transcripts:
    """One model's requests and replies behind a row of the profile."""
    scored_set, rate = profile_row.scored_set, profile_row.rate(model)
    scored, passes, task = scored_set.scored(model), passed(scored_set, model), scored_set.evaluation.task
    assert scored is not None and passes is not None
    every = profile_row.counted_rows(scored)
    rows = every[np.argsort(passes[every], kind="stable")][:_MOST]
    frame = task.cases.frame.iloc[rows]
    asked = prompts.conversations(task.cases, frame)
    if prompts.CONVERSATION in frame.columns:
        rules = prompts.texts(frame[PASSES])
    elif task.answer_key:
        rules = [task.answer_key.expected[row] for row in rows]
    else:
        rules = prompts.texts(frame[task.setup.outcome])

    def line(place: int, row: int) -> tuple[str, ...]:
        read = task.cell(scored, row) if scored.extracted is None and scored.answered[row] else ""
        if scored.extracted is not None and scored.status is not None:
            read = scored.extracted[row] or f"({scored.status[row]})"
        reply = "" if scored.reply is None else scored.reply[row]
        unsure = scored.marks is not None and scored.marks.unsure[row]
        result = "? Unsure" if unsure else "✓ Passes" if passes[row] else "✕ Fails"
        return result, asked[place].transcript(), reply, read, rules[place]

    summary = f"{shown_estimate(rate, 'share')} of {counted(rate.n, 'request')} pass. {rate.note}".strip()
    if prompts.CONVERSATION in frame.columns and (written := int(frame[WRITER].ne("").sum())):
        summary += f" Model-written: {written:,} of the requests."
    summary += f" The first {_MOST:,} are shown." * (len(every) > _MOST)
    lines = tuple(line(place, row) for place, row in enumerate(rows.tolist()))
    return Transcripts(f"{model}: {profile_row.label}", summary, lines, int((~passes[rows]).sum()))
