"""Asking a judge in batches. Judges that mark and judges that rate share this."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from workbench.domain.answers import error_cell
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.rating.judges import ASKED, FAILED, REASON, SCORE, JudgeInput
from workbench.domain.rating.rubric import YES_NO, RubricQuestion
from workbench.domain.setup import ModelSpec
from workbench.engine.host.protocol import ModelFailed, StopSignal
from workbench.engine.models.chat_session import ChatSession
from workbench.panel import judge_prompts
from workbench.sdk.errors import as_message
from workbench.tasks.marking import visible
from workbench.workspace.rating import messages

_AT_ONCE = 16
Score = tuple[float, Message, str]
"""A number, NaN where there is none; why the request failed, if it did; and the judge's reason."""
Scorer = Callable[[Sequence[JudgeInput]], list[Score]]


def language_scorer(
    chat: ChatSession, stop: StopSignal, question: RubricQuestion | None = None, guidance: str = ""
) -> Scorer:
    """With no `question`, each request brings its own, to be answered yes or no with a reason."""

    def score(batch: Sequence[JudgeInput]) -> list[Score]:
        questions = [
            question or RubricQuestion(key="mark", kind="yes-no", title=each.question, options=YES_NO)
            for each in batch
        ]
        asked = [
            judge_prompts.request(own, guidance, each.fields, each.answers, reasoned=question is None)
            for own, each in zip(questions, batch, strict=True)
        ]
        found = []
        for own, reply in zip(questions, chat.generate(asked, stop), strict=True):
            text = visible(reply.text).strip()
            value = judge_prompts.verdict(own, text, cut_off=reply.status == "cut off")
            failed = reply.status == "failed"
            failure = as_message(reply.error or messages.no_reply()) if failed else NO_MESSAGE
            reason = "" if question else judge_prompts.reason(text)
            found.append((np.nan if value is None else own.number(value), failure, reason))
        return found

    return score


def scored_batches(
    scorer: Scorer, spec: ModelSpec, requests: Sequence[JudgeInput], stop: StopSignal
) -> Iterator[pa.Table]:
    """Each as the rows to store, so that stopping loses little. Raises ModelFailed once nothing works."""
    # Under a cap, what was paid for must be stored before the next call can be refused.
    step, failures = _AT_ONCE if spec.prices.cap is None else 1, 0
    for start in range(0, len(requests), step):
        stop.check()
        found = scorer(batch := requests[start : start + step])
        failures = failures + len(batch) if all(failure for _, failure, _ in found) else 0
        yield pa.table(
            {
                ASKED: [each.digest for each in batch],
                SCORE: pa.array([number for number, _, _ in found], pa.float64()),
                FAILED: [bool(failure) for _, failure, _ in found],
                REASON: [error_cell(failure or reason) for _, failure, reason in found],
            }
        )
        if failures >= min(_AT_ONCE, len(requests)):
            raise ModelFailed(messages.failed_throughout(found[0][1]))
