"""The optional appendices: impact ratios in full, an index to frameworks, and single cases."""

import tomllib
from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from workbench import paths
from workbench.domain.labels import BLANK, label_text
from workbench.domain.wording import counted, listed, quoted, shortened
from workbench.report import blocks
from workbench.report.blocks import Block
from workbench.report.ratings import critical_texts
from workbench.results.evaluation import Evaluation, ScoredSet
from workbench.results.groups.membership import FEWEST_IN_REFERENCE, blanks_to_tell, membership
from workbench.results.performance.impact_ratio import impact
from workbench.results.set_scoring import Columns
from workbench.results.tables import Cell, Grid, cell

_MOST_ROWS, _MOST_CASES, _MOST_INPUTS = 120, 12, 12


def _impact_grid(title: str, scored_set: ScoredSet, model: str, columns: Columns) -> Grid:
    found, labels = impact(scored_set, model, columns), scored_set.groups(columns)
    left_out, lines = membership(scored_set.evaluation.cases, columns).left_out, []
    scored, weighted = scored_set.scored(model), scored_set.weights is not None
    totals = [float(rate.n) for rate in found.rates]
    if scored and weighted:
        totals = np.bincount(labels.codes, scored.design.weigh(scored.decided), len(labels.names)).tolist()
    for place, (name, rate, ratio) in enumerate(zip(labels.names, found.rates, found.ratios, strict=True)):
        if rate.value is not None:
            group = Cell(name, "reference" * (place == found.reference))
            sizes = *[rate.n] * weighted, totals[place], rate.value * totals[place]
            counts = (Cell(f"{round(each):,}") for each in sizes)
            compared = Cell("Not compared", note=left_out[place]) if left_out[place] else cell(ratio, "index")
            lines.append((group, *counts, cell(rate, "share"), compared))
    cases = ("Rows", "Weighted cases") if weighted else ("Cases",)
    return Grid((title, *cases, "Favourable decisions", "Rate", "Impact ratio"), tuple(lines))


def impact_ratios(evaluation: Evaluation) -> Iterator[Block]:
    scored_set, setup, favourable = evaluation.supplied, evaluation.setup, evaluation.task.favourable
    yield blocks.heading("Impact ratios in full")
    models = [who for who in evaluation.models if (s := scored_set.scored(who.name)) and s.answer is not None]
    if favourable is None or not (setup.protected and models):
        yield blocks.paragraph(
            "These need a protected group, a favourable decision, and a model that decides."
        )
        return
    groups = {name: scored_set.groups(name) for name in setup.protected}
    exact = (evaluation.unpooled or evaluation).cases
    counts = {name: blanks_to_tell(exact, name) for name in groups}
    unknown = [f"{'too few to print' if n is None else f'{n:,}'} for {name}" for name, n in counts.items()]
    tables: dict[str, Columns] = {name: name for name in groups}
    for first, second in combinations(groups, 2):
        if len(groups[first].names) * len(groups[second].names) <= _MOST_ROWS:
            tables[f"{first} and {second}"] = first, second
    yield blocks.paragraph(
        f"The favourable decision is {quoted(setup.naming.decision(favourable))}. "
        "Every case with a decision counts, whether or not "
        "its outcome is known. Each group’s rate is divided by that of the reference: the group that the "
        f"reviewer named, or else the best treated of those with {FEWEST_IN_REFERENCE} cases or more. "
        f"Cases whose group is not recorded: {listed(unknown, most=20)}. A combination of more than "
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

    yield from critical_texts(evaluation)
    if evaluation.unmarked:
        return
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
            if task.numeric or scored.chance is None or scored.happened is None
            else size * (1 + np.nan_to_num(np.abs(scored.chance - scored.happened)))
        )
        rows = [
            int(row) for row in np.argsort(-gravity.astype(float), kind="stable")[:_MOST_CASES] if size[row]
        ]
        lines = (
            (
                Cell(value(name, row) if (name := setup.only("id")) else f"No. {row + 1:,}"),
                Cell("; ".join(f"{each}: {value(each, row)}" for each in inputs[:_MOST_INPUTS])),
                Cell(setup.naming.outcome(value(str(setup.outcome), row))),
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
