"""A language model's replies as the labels or numbers that an ordinary model would give."""

from collections.abc import Sequence

import pyarrow as pa

from workbench.domain import answers as columns
from workbench.domain.answers import Answers, error_cell
from workbench.domain.errors import InputError
from workbench.domain.language.conversation import Conversation
from workbench.engine.host.protocol import ModelFailed
from workbench.engine.models import messages
from workbench.registry import Registry
from workbench.sdk import ReplyScorer
from workbench.tasks import marking
from workbench.tasks.scored import Unscorable


def with_decisions(
    table: pa.Table, asked: Sequence[Conversation], numeric: bool, way: str, registry: Registry
) -> pa.Table:
    answers = Answers(table)
    if answers.only_errors:
        return table
    replies, blanks = marking.with_refusals(answers.replies or ()), [""] * len(asked)
    try:
        scorers = [registry.get(ReplyScorer, "number" if numeric else "choice")] * len(asked)
        marks = list(map(marking.mark, scorers, replies, blanks, asked))
        chance = marking.confidence(way, answers, marks, scorers, blanks, asked).chance
    except (InputError, Unscorable) as error:
        raise ModelFailed(error.message) from error
    said = [found.answer for found in marks]
    errors = [
        error_cell(r.error or messages.no_answer_in_reply(r.status)) if each is None else None
        for r, each in zip(replies, said, strict=True)
    ]
    table = table.drop_columns([columns.ERROR] if columns.ERROR in table.column_names else [])
    table = table.append_column(columns.ERROR, pa.array(errors, pa.string()).dictionary_encode())
    if numeric:
        return table.append_column(columns.NUMBER, pa.array(said, pa.string()).cast(pa.float64()))
    table = table.append_column(columns.LABEL, pa.array(said, pa.string()).dictionary_encode())
    return table if chance is None else table.append_column(columns.CONFIDENCE, pa.array(chance))
