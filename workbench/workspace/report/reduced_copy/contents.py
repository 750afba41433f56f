"""Which columns a reduced copy holds, in what form and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self, get_args

import numpy as np
import pandas as pd

from workbench.baselines import last_values, rule_of_thumb
from workbench.domain import time_order
from workbench.domain.cached import cached_property
from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.finding import Finding
from workbench.domain.frames import assigned
from workbench.domain.labels import BLANK
from workbench.domain.language import prompts
from workbench.domain.language.logged_scores import score_columns
from workbench.domain.message import Message
from workbench.domain.setup import Column, Setup
from workbench.domain.table_ref import TableRef
from workbench.findings.ratings import of_aside
from workbench.results.credit.portfolio import grade_column
from workbench.results.evaluation import Evaluation
from workbench.results.judges.scores import judges_of
from workbench.results.ratings.panel_results import PanelResults
from workbench.workspace.report.reduced_copy import messages
from workbench.workspace.results.history import panels_set_aside, summary_of
from workbench.workspace.study import Study

_MADE = (prompts.CONVERSATION, prompts.EXPECTED, prompts.RULE)


@dataclass(frozen=True, eq=False)
class Contents:
    """What a reduced copy of a study would hold, for the user to see and add to."""

    evaluation: Evaluation
    panel: PanelResults | None
    past_concerns: tuple[Finding, ...]
    """What only the earlier runs, or the probes of a hosted model, can show."""
    set_aside: tuple[Message, ...]
    """What the panels that are not in use had found."""
    chosen: tuple[str, ...] = ()
    """Further columns, to be kept as they are."""

    @property
    def setup(self) -> Setup:
        return self.evaluation.setup

    def choosing(self, names: Sequence[str]) -> Self:
        for name in names:
            if self.setup.column(name).kind == "image":
                raise InputError(messages.images_chosen(name))
        return replace(self, chosen=tuple(names))

    def needs(self) -> Iterator[tuple[str | None, messages.Use]]:
        """Each column that the figures need, with each reason."""
        evaluation, setup = self.evaluation, self.setup
        yield setup.outcome, "outcome"
        yield setup.only("weight"), "weight"
        yield setup.only("follow_up"), "follow_up"
        yield setup.review.exposure, "exposure"
        yield from ((grade_column(spec), "grades") for spec in setup.models)
        rated = (self.panel.ratings.panel.strata,) if self.panel else ()
        judged = (setup.column(each.column) for each in setup.review.criteria if each.column in self._names)
        for column in (*map(setup.column, setup.groups), *judged, *filter(None, rated)):
            # Bands other than the study's own cannot be told from its bands' names.
            if column.name in self._names and not (
                column.bands and column.bands == setup.column(column.name).bands
            ):
                yield column.name, "groups"
        if evaluation.task.language:
            for name in (*prompts.columns_read(evaluation.cases), *_MADE):
                yield name, "prompt"
            for columns in score_columns(self._names).values():
                yield from ((name, "logged") for name in columns.values())
        yield from ((probe.columns.get("language"), "language") for probe in setup.probes)
        if self.panel and judges_of(evaluation):
            yield self.panel.ratings.panel.language_column, "language"
        for rule in setup.review.rules:
            yield from ((name, "rule") for name in rule_of_thumb.columns_read(rule))
        for judge in (each.judge for each in judges_of(evaluation)):
            yield from ((name, "scores") for name in judge.columns.values())
            yield from ((name, "judged") for name in judge.shown)

    @cached_property
    def _names(self) -> list[str]:
        return [column.name for column in self.setup.columns]

    @cached_property
    def needed(self) -> dict[str, messages.Use]:
        """The columns that the figures need as they are, each with the reason."""
        found: dict[str, messages.Use] = {}
        for name, reason in self.needs():
            if name in self._names:
                found.setdefault(name, reason)
        return found

    @property
    def optional(self) -> list[str]:
        return [c.name for c in self.setup.columns if c.name not in self.needed and c.kind != "image"]

    @cached_property
    def whole(self) -> list[str]:
        return [name for name in self._names if name in self.needed or name in self.chosen]

    @cached_property
    def banded(self) -> list[str]:
        return [c.name for c in self.setup.columns if c.bands and c.group and c.name not in self.whole]

    @cached_property
    def coded(self) -> list[str]:
        """These say which rows belong together, for which numbers serve as well as names."""
        setup, tables = self.setup, [each.cases for each in self.setup.scenarios if each.cases]
        unit = setup.only("unit") or (
            setup.only("id") if tables or self.evaluation.cases.units is not None else None
        )
        linking = {unit, prompts.UNIT, *(probe.columns.get("pair") for probe in setup.probes)}
        return [name for name in self._names if name in linking and name not in (*self.whole, *self.banded)]

    @property
    def columns(self) -> tuple[Column, ...]:
        kept = (c for c in self.setup.columns if c.name in (*self.whole, *self.banded, *self.coded))
        own = (c if c.name in self.whole else c.but(kind="category") for c in kept)
        return *own, *(Column(name=name, kind="number", role="ignored") for name in self._made)

    def _order(self, frame: pd.DataFrame) -> dict[str, np.ndarray]:
        if time_order.time_column(Cases(frame, self.setup)) in self.whole:
            return {}
        return time_order.as_columns(Cases(frame, self.setup), by_rows=not self.evaluation.task.language)

    @cached_property
    def _ordering(self) -> list[str]:
        return [name for name in self._order(self.evaluation.cases.frame) if name not in self.whole]

    @property
    def _made(self) -> list[str]:
        return [*self._ordering, *map(last_values.COLUMNS.__getitem__, self.evaluation.repeated)]

    def reduced(self, table: TableRef) -> pd.DataFrame:
        """Of the study's cases, or of a scenario's other file, which may lack some columns."""
        cases = self.evaluation.cases.in_table(table, self.evaluation.tables(table))
        frame, made = cases.frame, {}
        for name in (column.name for column in self.columns if column.name in frame.columns):
            if name in self.banded:
                bands = cases.groups(name)
                names = np.array([None if each == BLANK else each for each in bands.names], dtype=object)
                made[name] = pd.Series(names[bands.codes], dtype="str")
            elif name in self.coded:
                codes = pd.factorize(frame[name])[0]
                made[name] = pd.Series(codes + 1).astype("str").where(codes >= 0)
            else:
                made[name] = cases.labels_of(name) if name in self.setup.groups else frame[name]
        repeated = self.evaluation.repeated_in(cases)
        earlier = {last_values.COLUMNS[name]: each.values for name, each in repeated.items()}
        return assigned(pd.DataFrame(made), self._order(frame) | earlier)

    def held(self) -> Iterator[Message]:
        """All that the copy will hold."""
        setup = self.setup
        uses: dict[str, messages.Use] = {name: self.needed.get(name, "chosen") for name in self.whole}
        uses |= dict.fromkeys(self.banded, "banded")
        uses |= dict.fromkeys(self.coded, "coded")
        for use in get_args(messages.Use):
            if names := [name for name in uses if uses[name] == use]:
                yield messages.holds_columns(names, use)
        if self._ordering:
            yield messages.holds_order(time_order.TIMES in self._ordering)
        if self.evaluation.repeated:
            yield messages.holds_earlier_outcomes()
        if others := [each.cases.name for each in setup.scenarios if each.cases]:
            yield messages.holds_other_cases(others)
        yield messages.holds_answers(len(self.evaluation.cases), self.evaluation.task.language)
        if setup.scenarios:
            yield messages.holds_changes()
        if any(each.included for each in setup.probes):
            yield messages.holds_requests()
        if self.panel:
            yield messages.holds_ratings()
        yield messages.holds_names()

    def left_out(self) -> Message:
        kept = {column.name for column in self.columns}
        return messages.left_out([name for name in self._names if name not in kept])


def contents(study: Study) -> Contents:
    """With results only. Raises InputError where a copy would misrepresent the study."""
    evaluation = study.evaluation()
    if study.out_of_date or evaluation.run.sampled_from:
        raise InputError(messages.out_of_date())
    if evaluation.withholding:
        raise InputError(messages.questions_open(evaluation.withholding[0].asked))
    panel = evaluation.panel and evaluation.panel.whole
    # Ratings of other cases count toward none of these results.
    if panel and not panel.holds_every_case:
        raise InputError(messages.other_cases_rated())
    past = tuple(each for each in summary_of(study).concerns if each.topic == "history")
    return Contents(
        evaluation, panel, past, tuple(of_aside(each).message for each in panels_set_aside(study))
    )
