"""Which of the user's columns a model is given, and under what names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from workbench.domain.cases import Cases, as_floats
from workbench.domain.column_type import LABELLED, PERCENTAGE
from workbench.domain.errors import InputError
from workbench.domain.frozen import content_key
from workbench.domain.language import own_prompt, prompts
from workbench.domain.language.conversation import Conversation
from workbench.domain.message import Message
from workbench.domain.setup import OwnPrompt, Setup
from workbench.domain.table import plain_name
from workbench.engine.host.protocol import LoadedInfo, ModelFailed, ReadsOutcome
from workbench.engine.models import messages
from workbench.engine.models.chat_session import as_frame
from workbench.engine.models.column_types import is_date, typed
from workbench.engine.models.written_values import WrittenColumn, are_plain_numbers, as_known
from workbench.sdk.booster_training import OFFSET
from workbench.sdk.images import WHITE

Known = Mapping[str, Sequence[object]]
"""A model's categories, by its name for the column."""


@dataclass(frozen=True)
class ModelInputs:
    columns: tuple[str, ...]
    names: tuple[str, ...]
    notes: tuple[Message, ...] = ()
    known: Known = field(default_factory=dict)
    parses: bool = False
    """It reads dates, percentages and sums of money from their text itself."""
    labels: tuple[str, ...] = ()
    """The columns of which it reads the value labels, and not the codes."""
    written: Mapping[str, WrittenColumn] = field(default_factory=dict)
    """The columns that it is given as text from the file, by its name for them."""
    types: Mapping[str, Any] = field(default_factory=dict)
    """The pandas types in which it is given some of `columns`."""
    missing: float | None = None
    """A number that it is given as a blank."""
    offset: str = ""
    """How the last of `columns` becomes the value from which a booster starts, as in log(exposure)."""
    white: float | None = None
    """For images of more than 8 bits."""

    @property
    def features(self) -> tuple[str, ...]:
        return self.columns[:-1] if self.offset else self.columns

    @property
    def form(self) -> list[object]:
        """All that changes its answers, besides the columns and their values."""
        chosen = self.missing, self.offset, self.white
        found: list[object] = [chosen] if chosen != (None, "", None) else []
        return found + [
            (name, str(kind), list(getattr(kind, "categories", ()))) for name, kind in self.types.items()
        ]

    def column(self, cases: pd.DataFrame, column: str, name: str) -> pd.Series:
        values, kind = cases[column], self.types.get(column)
        if name == OFFSET:
            return pd.Series(_offsets(as_floats(values), self.offset, column), values.index)
        if name in self.written and not is_date(kind):
            values = self.written[name].of(values)
        elif isinstance(values.dtype, pd.CategoricalDtype):
            values = values.astype("str" if values.cat.categories.dtype == "str" else object)
        if self.missing is not None and values.dtype.kind in "iufb":
            return values.astype(float).mask(lambda numbers: numbers == self.missing)
        return values if kind is None else typed(values, kind)

    def frame(self, cases: pd.DataFrame) -> pd.DataFrame:
        pairs = zip(self.columns, self.names, strict=True)
        found = pd.DataFrame({name: self.column(cases, column, name) for column, name in pairs}, cases.index)
        if self.white is not None:
            found.attrs[WHITE] = self.white
        return found

    def as_written(self, cases: Cases) -> "ModelInputs":
        """The same, giving the text of these cases' file wherever the model met text in training."""
        found: dict[str, WrittenColumn | None] = {}
        types = cases.setup.cases.types if cases.setup.cases else {}
        for column, name in zip(self.columns, self.names, strict=True):
            if column not in cases.cells.rewritten or types.get(column) == PERCENTAGE:
                continue
            read, dates = cases.frame[column], cases.setup.column(column).kind == "date"
            converted = dates or read.dtype.kind in "iufb"
            if name in self.known:
                found[name] = as_known(read, cases.cells.text(column), self.known[name], dates)
            elif types.get(column) == LABELLED:
                if column in self.labels:
                    found[name] = WrittenColumn(read, cases.cells.text(column))
            elif not converted or (self.parses and not are_plain_numbers(read, cases.cells.load()[column])):
                found[name] = WrittenColumn(read, cases.cells.text(column), dates)
        return replace(self, written={name: each for name, each in found.items() if each})


class AsRead(ModelInputs):
    """For the baselines, which were fitted on the table's own columns."""

    def column(self, cases: pd.DataFrame, column: str, name: str) -> pd.Series:
        return cases[column]


@dataclass(frozen=True, eq=False, kw_only=True)
class Prompts(ModelInputs):
    """Each case as a conversation."""

    cases: Cases
    own: OwnPrompt = field(default_factory=OwnPrompt)

    @property
    def recipe(self) -> str:
        """All that decides the conversation, besides the case's own values."""
        setup = self.cases.setup
        classes = self.cases.classes.names if setup.has_classes else ()
        own = [self.own] * (self.own != OwnPrompt())
        return content_key(setup.task, setup.asking.request, setup.outcome, classes, setup.seed, *own)

    def conversations(self, cases: pd.DataFrame) -> list[Conversation]:
        try:
            return own_prompt.applied(self.own, self.cases, cases, prompts.conversations(self.cases, cases))
        except InputError as error:
            raise ModelFailed(error.message) from error

    def frame(self, cases: pd.DataFrame) -> pd.DataFrame:
        return as_frame(self.conversations(cases), cases.index)


def _offsets(values: np.ndarray, offset: str, column: str) -> np.ndarray:
    if offset == column or not offset.startswith(("log(", "logit(")):
        return values
    with np.errstate(all="ignore"):
        return np.log(values if offset.startswith("log(") else values / (1 - values))


def prompts_for(cases: Cases, own: OwnPrompt | None = None) -> Prompts:
    own = own or OwnPrompt()
    columns = tuple(dict.fromkeys((*prompts.columns_read(cases), *own_prompt.columns_named(own, cases))))
    return Prompts(columns, columns, cases=cases, own=own)


def main_input(cases: Cases, takes: str) -> str:
    setup = cases.setup
    if setup.main_input in setup.named("input"):
        return str(setup.main_input)
    inputs = [column for column in setup.columns if column.role == "input"]
    fitting = [column.name for column in inputs if column.kind == takes]
    if takes == "text" and not fitting:
        fitting = [c.name for c in inputs if c.kind == "category" and cases.frame[c.name].dtype != "int64"]
    if not fitting:
        raise ModelFailed(messages.no_column_of_kind(takes))
    return max(fitting, key=lambda name: cases.frame[name].head(500).astype("str").str.len().sum())


def inputs_for(
    opened: LoadedInfo, cases: Cases, chosen: tuple[str, ...] | None = None, own: OwnPrompt | None = None
) -> ModelInputs:
    setup = cases.setup
    if opened.takes == "conversation":
        try:
            prompts.check_template(setup.asking.template, setup)
            own_prompt.check(own or OwnPrompt(), cases)
        except InputError as error:
            raise ModelFailed(error.message) from error
        if not prompts.prompt_columns(cases):
            raise ModelFailed(messages.no_prompt_column())
        return prompts_for(cases, own)
    if chosen:
        names = opened.inputs if opened.takes == "table" else None
        columns = by_name(chosen, setup)
        count = 1 if opened.takes != "table" else len(names) if names else opened.input_count
        if count not in (None, len(columns)):
            raise ModelFailed(messages.wrong_number_chosen(count or 0, names or (), len(columns)))
        pairs = [
            (column, name) for column, name in zip(columns, names or columns, strict=True) if column != name
        ]
        return ModelInputs(columns, names or columns, (messages.columns_renamed(pairs),) * bool(pairs))
    if opened.takes != "table":
        column = main_input(cases, opened.takes)
        return ModelInputs((column,), (column,))
    if opened.inputs is not None:
        return ModelInputs(by_name(opened.inputs, setup), opened.inputs)
    columns = _by_position(opened.input_count, setup)
    note = messages.columns_by_position(columns)
    return ModelInputs(columns, columns, (note,) if opened.input_count else ())


def by_name(wanted: tuple[str, ...], setup: Setup) -> tuple[str, ...]:
    names = [column.name for column in setup.columns]
    found: dict[str, str] = {}
    for name in wanted:
        matches = (
            [name] if name in names else [other for other in names if plain_name(other) == plain_name(name)]
        )
        if len(matches) == 1:
            found[name] = matches[0]
    if missing := [name for name in wanted if name not in found]:
        raise ModelFailed(messages.columns_missing(missing))
    if setup.outcome and setup.outcome in found.values():
        raise ReadsOutcome(messages.reads_outcome(setup.outcome))
    if (follow_up := setup.only("follow_up")) and follow_up in found.values():
        raise ModelFailed(messages.reads_follow_up(follow_up))
    return tuple(found[name] for name in wanted)


def _by_position(count: int | None, setup: Setup) -> tuple[str, ...]:
    inputs = setup.named("input", "withheld")
    without_groups = tuple(name for name in inputs if name not in setup.groups)
    for columns in (inputs, without_groups, setup.named("input")):
        if count is None or len(columns) == count:
            return columns
    raise ModelFailed(messages.unnamed_columns_differ(count or 0, len(inputs)))
