"""The report's section on automatic judges."""

from collections.abc import Iterator

from workbench.findings.judges import about_judge
from workbench.report import blocks
from workbench.report.blocks import Block
from workbench.results.evaluation import Evaluation
from workbench.results.judges import tables as judge_tables
from workbench.tasks.glossary import term

_APART = "A judge is a model, not a person. Its scores are kept apart from the panel’s ratings."


def section(evaluation: Evaluation) -> Iterator[Block]:
    if not (audits := judge_tables.audits(evaluation)):
        return
    yield blocks.heading("What do the automatic judges say?")
    yield blocks.paragraph(_APART, "before")
    for audit in audits:
        yield blocks.heading(f"Judge: {audit.judge.name}", 2)
        yield blocks.paragraph(
            f"{judge_tables.about(audit.judged)}\n{judge_tables.progress(audit.judged)}", "before"
        )
        yield blocks.findings(about_judge(audit), advised=False)
        yield blocks.table(judge_tables.estimates_grid(audit))
        yield blocks.table(judge_tables.checks_grid(audit))
        yield blocks.table(judge_tables.groups_grid(audit))
    if any(audit.panel for audit in audits):
        words = term("judge_assisted")
        yield blocks.paragraph(f"{words.full}: {words.explanation} {judge_tables.ON_BIASES}", "quiet")
