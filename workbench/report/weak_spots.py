"""The report's section on weak spots. It names no single case."""

from collections.abc import Iterator

from workbench.charts import weak_spots as charts
from workbench.domain.wording import counted
from workbench.findings import weak_spots as findings
from workbench.report import blocks
from workbench.report.blocks import Block
from workbench.results.evaluation import Evaluation
from workbench.results.weak_spots.confirmed_slices import weak_spots
from workbench.results.weak_spots.tables import slices_caption, slices_grid


def section(evaluation: Evaluation) -> Iterator[Block]:
    """What could not be tested is left to the report's list of such things."""
    found, outcomes = weak_spots(evaluation), findings.of_outcomes(evaluation)
    said = [*(findings.of_models(evaluation) if found.searched else ()), *filter(None, [outcomes])]
    if said:
        yield blocks.heading(charts.TITLE if found.searched else charts.OUTCOMES_TITLE)
    if found.searched:
        yield blocks.paragraph(
            f"Slices of up to three conditions were searched for in {counted(found.halves[0], 'case')}, and "
            f"checked on {found.halves[1]:,} others, the held-out cases, allowing for the number tried. "
            "A condition goes with the mistakes; it need not cause them.",
            "before",
        )
    yield from blocks.concerns(said)
    if found.spots:
        yield from blocks.details(
            blocks.dots(charts.slices_chart(evaluation)),
            blocks.paragraph(slices_caption(evaluation), "before"),
            blocks.table(slices_grid(evaluation), (0.32, 0.17, 0.15, 0.18, 0.18)),
        )
    if not (importance := charts.importance_chart(evaluation)).empty:
        leaning = list(findings.of_columns(evaluation))
        about = blocks.heading(charts.IMPORTANCE_TITLE, 2 if said else 1), blocks.findings(leaning)
        shown = *about, blocks.dots(importance)
        yield from shown if any(each.is_concern for each in leaning) else blocks.details(*shown)
