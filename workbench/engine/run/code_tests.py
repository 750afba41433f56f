"""Running the code in a model's replies against each case's tests. The results are stored with them."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from workbench.domain import answers as columns
from workbench.domain.answers import Answers
from workbench.domain.errors import InputError
from workbench.domain.frozen import content_key
from workbench.domain.setup import ModelSpec, Setup
from workbench.engine.host.protocol import ModelFailed
from workbench.engine.models.opener import ModelOpener
from workbench.engine.run import messages
from workbench.engine.run.set_builder import Store
from workbench.sdk import ReplyScorer
from workbench.sdk.errors import as_message, said_by
from workbench.tasks import marking
from workbench.tasks.scored import Unscorable
from workbench.tasks.task import Task

RISK = messages.code_will_run()


def code_consent(setup: Setup) -> ModelSpec:
    """What the user allows, in the form in which trust is kept: this scorer, on these very cases."""
    assert setup.cases
    return ModelSpec(
        name="Generated code",
        loader=f"code for {setup.asking.scorer}",
        source=setup.cases.name,
        fingerprint=setup.cases.file_hash or setup.cases.fingerprint,
    )


def run_tests(source: str, task: Task, rows: np.ndarray, opener: ModelOpener, store: Store) -> Iterator[str]:
    """Yields the key of the marked answers, at the start and after each case. Raises ModelFailed."""
    answer_key = task.answer_key
    if not opener.trusted(code_consent(task.setup)) or answer_key is None:
        raise ModelFailed(messages.code_not_allowed())
    try:
        scorer = opener.registry.get(ReplyScorer, answer_key.rule)
        if reason := scorer.unavailable():
            raise ModelFailed(as_message(reason))
        answers = Answers(store.read(source))
        yield (key := content_key(source, scorer.name, scorer.version, task.setup.outcome))
        replies = marking.with_refusals(answers.replies or ())
        for place in range(store.rows_stored(key), len(replies)):
            row = rows[place]
            found = marking.UNREAD
            if expected := answer_key.expected[row]:
                try:
                    found = marking.mark(scorer, replies[place], expected, answer_key.asked[row])
                except Unscorable as error:
                    raise ModelFailed(
                        messages.case_not_marked(int(row) + 1, said_by(error.__cause__ or error))
                    ) from error
            # Decoded, or each part would carry every reply as its dictionary.
            part = pa.Table.from_pylist(answers.table.slice(place, 1).to_pylist())
            part = part.append_column(columns.PASSED, pa.array([float(found.value)]))
            store.append(
                key, place, part.append_column(columns.FINDING, pa.array([found.answer], pa.string()))
            )
            yield key
    except (InputError, Unscorable) as error:
        raise ModelFailed(error.message) from error
