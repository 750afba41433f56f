"""Which columns a reduced copy holds, in what form and why."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from workbench.baselines import rule_of_thumb
from workbench.domain.cached import cached_property
from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.finding import Finding
from workbench.domain.labels import BLANK
from workbench.domain.language import prompts
from workbench.domain.setup import Column, Setup
from workbench.domain.wording import counted, listed, quoted
from workbench.findings.ratings import of_aside
from workbench.results.evaluation import Evaluation
from workbench.results.ratings.judge_scores import judges_of
from workbench.results.ratings.panel_results import PanelResults
from workbench.workspace.results.history import panels_set_aside, summary_of
from workbench.workspace.study import Study

_MADE = (prompts.CONVERSATION, prompts.EXPECTED, prompts.RULE)


@dataclass(frozen=True, eq=False)
class Contents:
    evaluation: Evaluation
    panel: PanelResults | None
    past_concerns: tuple[Finding, ...]
    """What only the earlier runs, or the probes of a hosted model, can show."""
    set_aside: tuple[str, ...]
    """What the panels that are not in use had found."""
    chosen: tuple[str, ...] = ()
    """Further columns, to be kept as they are."""

    @property
    def setup(self) -> Setup:
        return self.evaluation.setup

    def choosing(self, names: Sequence[str]) -> Self:
        for name in names:
            if self.setup.column(name).kind == "image":
                raise InputError(f"{quoted(name)} holds images, which a reduced copy never includes.")
        return replace(self, chosen=tuple(names))

    def _needs(self) -> Iterator[tuple[str | None, str]]:
        evaluation, setup = self.evaluation, self.setup
        yield setup.outcome, "the true outcome"
        rated = (self.panel.ratings.panel.strata,) if self.panel else ()
        judged = (setup.column(each.column) for each in setup.review.criteria if each.column in self._names)
        for column in (*map(setup.column, setup.groups), *judged, *filter(None, rated)):
            # Bands other than the study's own cannot be told from its bands' names.
            if column.name in self._names and not (
                column.bands and column.bands == setup.column(column.name).bands
            ):
                yield column.name, "the groups"
        if evaluation.task.language:
            for name in (*prompts.columns_read(evaluation.cases), *_MADE):
                yield name, "what the models were asked, without which replies cannot be marked"
        yield from ((probe.columns.get("language"), "the language") for probe in setup.probes)
        if self.panel and judges_of(evaluation):
            yield self.panel.ratings.panel.language_column, "the language"
        for rule in setup.review.rules:
            yield from ((name, "read by a typed rule") for name in rule_of_thumb.columns_read(rule))
        for judge in (each.judge for each in judges_of(evaluation)):
            yield from ((name, "a judge's scores") for name in judge.columns.values())
            yield from ((name, "read by a judge, whose scores are tied to it") for name in judge.shown)

    @cached_property
    def _names(self) -> list[str]:
        return [column.name for column in self.setup.columns]

    @cached_property
    def needed(self) -> dict[str, str]:
        """The columns that the figures need as they are, each with the reason."""
        found: dict[str, str] = {}
        for name, reason in self._needs():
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
        return tuple(c if c.name in self.whole else c.but(kind="category") for c in kept)

    def reduced(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Of the study's cases, or of a scenario's other file, which may lack some columns."""
        cases, made = Cases(frame, self.setup), {}
        for name in (column.name for column in self.columns if column.name in frame.columns):
            if name in self.banded:
                bands = cases.groups(name)
                names = np.array([None if each == BLANK else each for each in bands.names], dtype=object)
                made[name] = pd.Series(names[bands.codes], dtype="str")
            elif name in self.coded:
                codes = pd.factorize(frame[name])[0]
                made[name] = pd.Series(codes + 1).astype("str").where(codes >= 0)
            else:
                made[name] = frame[name]
        return pd.DataFrame(made)

    def held(self) -> list[str]:
        """All that the copy will hold, in words."""
        setup, lines = self.setup, []
        for reason in dict.fromkeys(self.needed.values()):
            lines.append(f"{_all(name for name in self.whole if self.needed.get(name) == reason)}: {reason}.")
        for names, how in (
            (self.banded, "as bands only"),
            (self.coded, "with each value replaced by a number"),
            ([name for name in self.whole if name not in self.needed], "chosen by you, in full"),
        ):
            lines += [f"{_all(names)}: {how}."] * bool(names)
        if others := [each.cases.name for each in setup.scenarios if each.cases]:
            lines.append(f"The same columns of {listed(others)}.")
        rows = counted(len(self.evaluation.cases), "case")
        said = "full reply" if self.evaluation.task.language else "answer and score"
        lines.append(f"Each model's {said} for each of the {rows} in the latest run, in their order.")
        if setup.scenarios:
            lines.append(
                "Which cases each scenario changed or weighted. Where it singles out some cases, that "
                "can give "
                "away the column by which it does."
            )
        if any(each.included for each in setup.probes):
            lines.append("Every request and reply of the language scenarios, some of which quote the cases.")
        if self.panel:
            lines.append(
                "The rubric, the rated answers and each rating, with raters as Rater 1, Rater 2 and so on."
            )
        lines.append(
            "The names of files, models, servers and columns, the scenarios' descriptions, and what "
            "you wrote for the "
            "criteria, audit and report."
        )
        return lines

    def left_out(self) -> str:
        kept = {column.name for column in self.columns}
        dropped = [name for name in self._names if name not in kept]
        parts = [
            *[f"{counted(len(dropped), 'column')} ({listed(dropped, most=8)})"] * bool(dropped),
            "earlier runs, training rows, images, the values that attacks found, error messages and "
            "file paths",
            "the models and their settings",
            "raters' names and comments",
            "tables imported for the audit",
        ]
        return "; ".join(parts) + "."


def _all(names: Iterable[str]) -> str:
    return listed(map(quoted, names), most=1_000)


def contents(study: Study) -> Contents:
    """With results only. Raises InputError where a copy would misrepresent the study."""
    evaluation = study.evaluation()
    if study.out_of_date or evaluation.run.sampled_from:
        raise InputError("A reduced copy needs results that are up to date. Run all the cases first.")
    panel = evaluation.panel
    # Ratings of other cases count toward none of these results.
    if panel and (panel.frozen_row is None or len(panel.frozen_row) != len(panel.ratings.cases)):
        raise InputError(
            "The panel rated other cases than the study now has, so its ratings cannot be reduced with them. "
            "Begin a new panel under Rating, or send the report instead."
        )
    past = tuple(each for each in summary_of(study).concerns if each.topic == "history")
    return Contents(evaluation, panel, past, tuple(of_aside(each).text for each in panels_set_aside(study)))
