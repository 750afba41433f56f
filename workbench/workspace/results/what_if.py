"""One case with edited values, put to each model. Nothing of it is stored."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.domain.errors import InputError
from workbench.domain.frames import assigned
from workbench.domain.labels import label_text
from workbench.domain.message import in_full
from workbench.domain.setup import Column, ModelSpec
from workbench.domain.wording import quoted
from workbench.engine.host.protocol import ModelFailed, StopSignal
from workbench.engine.models.opener import ModelOpener
from workbench.engine.models.trial import ask
from workbench.results.evaluation import Evaluation
from workbench.results.tables import Cell, Grid
from workbench.tasks.scored import Scored, Unscorable
from workbench.workspace.number_input import parse_number
from workbench.workspace.results import messages

_MOST_CHOICES = 60


@dataclass(frozen=True)
class Field:
    """One value of the case that the user can edit, with any values to choose from."""

    column: Column
    text: str
    choices: tuple[str, ...] = ()


def fields_of(evaluation: Evaluation, row: int) -> list[Field]:
    """The inputs, and any other column that a model reads."""
    read = {
        name
        for who in evaluation.models
        if (facts := evaluation.run.facts.get(who.name))
        for name in facts.inputs
    }
    found = []
    for column in evaluation.setup.columns:
        if column.kind != "image" and (
            column.role == "input" or (column.name in read and column.role != "answers")
        ):
            values = evaluation.cases.frame[column.name]
            seen = values.dropna().unique() if column.kind == "category" else ()
            choices = tuple(sorted(map(label_text, seen))) if len(seen) <= _MOST_CHOICES else ()
            found.append(
                Field(column, "" if pd.isna(values.iat[row]) else label_text(values.iat[row]), choices)
            )
    return found


def _typed(values: pd.Series, text: str) -> pd.Series:
    numeric = pd.api.types.is_numeric_dtype(values)
    if not text.strip():
        return pd.Series([np.nan], dtype=float if numeric else "str")
    if pd.api.types.is_bool_dtype(values):
        return pd.Series([text.strip().casefold() in ("true", "1", "yes")])
    if not numeric:
        return pd.Series([text], dtype="str")
    number = parse_number(text, quoted(values.name))
    whole = pd.api.types.is_integer_dtype(values) and number.is_integer() and abs(number) < 2**63
    return pd.Series([int(number) if whole else number])


def _words(evaluation: Evaluation, scored: Scored | None, place: int) -> str:
    return evaluation.task.cell(scored, place) if scored and scored.answered[place] else "no answer"


def _answer(
    evaluation: Evaluation,
    spec: ModelSpec,
    edited: pd.DataFrame,
    row: int,
    opener: ModelOpener,
    stop: StopSignal,
    *,
    remote: bool,
) -> str:
    """The model's answer in words, or a message on why there is none."""
    if spec.saved:
        return messages.saved_cannot_react()
    if (opener.is_remote(spec) or opener.generates(spec)) and not remote:
        return messages.asked_on_request()
    if (found := opener.located(spec)).fingerprint != spec.fingerprint:
        return messages.file_changed()
    answers = ask(opener.open(found, evaluation.cases, evaluation.task.numeric, stop), edited, stop)
    if answers.only_errors:
        return messages.no_answer(answers.commonest_error)
    return _words(evaluation, evaluation.task.score(spec, answers, np.array([row])), 0)


def answers_to(
    evaluation: Evaluation,
    row: int,
    edits: Mapping[str, str],
    opener: ModelOpener,
    stop: StopSignal,
    *,
    remote: bool,
) -> Grid:
    """Raises InputError for a value that cannot be read. Servers and language models wait for `remote`."""
    cases, lines = evaluation.cases, []
    edited = assigned(
        cases.frame.iloc[[row]], {name: _typed(cases.frame[name], text).array for name, text in edits.items()}
    )
    for who in evaluation.models:
        spec, before = (
            evaluation.setup.model(who.name),
            _words(evaluation, evaluation.supplied.scored(who.name), row),
        )
        try:
            after = _answer(evaluation, spec, edited, row, opener, stop, remote=remote) if edits else ""
        except (ModelFailed, Unscorable, InputError) as error:
            after = error.message
        lines.append((Cell(who.title), Cell(before), Cell(in_full(after))))
    return Grid(("Model", "As supplied", "With your changes"), tuple(lines))
