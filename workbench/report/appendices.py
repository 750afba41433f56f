"""The optional appendices: impact ratios in full, an index to frameworks, and single cases."""

import tomllib
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from workbench import paths
from workbench.charts.intersections import pairs
from workbench.domain.labels import BLANK, label_text
from workbench.domain.message import NO_MESSAGE
from workbench.domain.wording import counted, listed, quoted, shortened
from workbench.report import blocks, messages
from workbench.report.blocks import Block
from workbench.results.evaluation import Evaluation
from workbench.results.performance.impact_ratio import impact
from workbench.results.scored_set import Columns, ScoredSet
from workbench.results.tables import Cell, Grid, cell

_SMALL_SHARE = 0.02
_MOST_ROWS, _MOST_CASES, _MOST_INPUTS = 120, 12, 12


def _impact_grid(title: str, scored_set: ScoredSet, model: str, columns: Columns) -> Grid:
    found, labels = impact(scored_set, model, columns), scored_set.groups(columns)
    total, lines = sum(rate.n for rate in found.rates), []
    for name, rate, ratio in zip(labels.names, found.rates, found.ratios, strict=True):
        if rate.value is not None:
            small = messages.tiny_group() if rate.n < _SMALL_SHARE * total else NO_MESSAGE
            counts = Cell(f"{rate.n:,}"), Cell(f"{round(rate.value * rate.n):,}")
            lines.append((Cell(name, note=small), *counts, cell(rate, "share"), cell(ratio, "index")))
    return Grid((title, "Cases", "Favourable decisions", "Rate", "Impact ratio"), tuple(lines))


def impact_ratios(evaluation: Evaluation) -> Iterator[Block]:
    scored_set, setup = evaluation.supplied, evaluation.setup
    yield blocks.heading("Impact ratios in full")
    models = [who for who in evaluation.models if (s := scored_set.scored(who.name)) and s.answer is not None]
    if not (evaluation.task.favourable is not None and setup.groups and models):
        yield blocks.paragraph("These need a group column, a favourable decision, and a model that decides.")
        return
    groups = {name: scored_set.groups(name) for name in setup.groups}
    unknown = [
        f"{int(g.counts[g.names.index(BLANK)]) if BLANK in g.names else 0:,} for {name}"
        for name, g in groups.items()
    ]
    tables: dict[str, Columns] = {name: name for name in groups}
    for first, second in pairs(setup):
        if len(groups[first].names) * len(groups[second].names) <= _MOST_ROWS:
            tables[f"{first} and {second}"] = first, second
    yield blocks.paragraph(
        "The favourable decision is "
        f"{'' if setup.favourable else 'assumed to be '}{quoted(evaluation.task.favourable)}. "
        "Each group’s rate is divided by the highest in its table, and the ratios’ ranges allow for "
        "every pair. "
        f"Cases whose group is unknown are listed as {BLANK}: {listed(unknown, most=20)}. "
        "Cases with no true outcome or no answer are left out. A combination of more than "
        f"{_MOST_ROWS} groups is not shown. This is not an independent audit under any law.",
        "before",
    )
    for who in models:
        yield blocks.heading(who.title, 2)
        for title, columns in tables.items():
            yield blocks.table(_impact_grid(title, scored_set, who.name, columns))


def frameworks(present: Mapping[str, str]) -> Iterator[Block]:
    """`present` has the number and heading of each section that holds evidence."""
    yield blocks.heading("Where to look, by framework")
    yield blocks.paragraph(
        "This index is ours. It says where the report has evidence that bears on a topic. It does not "
        "say that the "
        "evidence is enough, or that any requirement is met.",
        "before",
    )
    for each in tomllib.loads(paths.resource("report", "frameworks.toml").read_text(encoding="utf-8"))[
        "frameworks"
    ]:
        lines = (
            (
                Cell(number),
                Cell(topic),
                Cell(
                    "\n".join(present[key] for key in keys if key in present) or "Not covered by this report"
                ),
            )
            for number, topic, keys in each["topics"]
        )
        yield blocks.heading(each["title"], 2)
        yield blocks.table(Grid(("Item", "Topic", "Sections"), tuple(lines)), (0.5, 2, 2.4))


def single_cases(evaluation: Evaluation) -> Iterator[Block]:
    scored_set, task, setup, frame = (
        evaluation.supplied,
        evaluation.task,
        evaluation.setup,
        evaluation.cases.frame,
    )
    yield blocks.heading("Single cases")
    yield blocks.paragraph(
        "The reviewer chose to include single cases. They may hold personal data.", "banner"
    )

    inputs = setup.named("input")
    chance = (
        f"the chance that it gave to {task.chance_of}" if setup.traits.positive_class else "its confidence"
    )
    yield blocks.paragraph(
        f"A percentage beside a model’s answer is {chance}. " * (not task.numeric)
        + f"The first {_MOST_INPUTS} of the {len(inputs)} inputs are shown." * (len(inputs) > _MOST_INPUTS),
        "quiet",
    )

    def value(name: str, row: int) -> str:
        return BLANK if pd.isna(found := frame[name].iat[row]) else shortened(label_text(found), 200)

    for who in evaluation.models:
        scored = scored_set.scored(who.name)
        if scored is None or (size := task.mistakes(scored)) is None:
            continue
        gravity = (
            size
            if task.numeric or scored.chance is None
            else size * (1 + np.nan_to_num(np.abs(scored.chance - scored.happened)))
        )
        rows = [
            int(row) for row in np.argsort(-gravity.astype(float), kind="stable")[:_MOST_CASES] if size[row]
        ]
        lines = (
            (
                Cell(value(name, row) if (name := setup.only("id")) else f"No. {row + 1:,}"),
                Cell("; ".join(f"{each}: {value(each, row)}" for each in inputs[:_MOST_INPUTS])),
                Cell(value(str(setup.outcome), row)),
                Cell(
                    shortened(
                        task.cell(scored, row) if scored.answered[row] else task.no_answer(scored, row), 200
                    )
                ),
            )
            for row in rows
        )
        yield blocks.heading(who.title, 2)
        yield blocks.paragraph(
            f"Its {counted(len(rows), 'worst mistake')}, which are not typical:"
            if rows
            else "It made no mistake.",
            "before",
        )
        yield blocks.table(Grid(("Case", "Inputs", "True", "Its answer"), tuple(lines)), (0.8, 3.4, 0.9, 1.3))
