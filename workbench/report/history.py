"""A study's runs, and the report's section on what changed between them."""

from collections.abc import Iterator
from dataclasses import dataclass

from workbench.charts.chart_types import LineChart
from workbench.domain.finding import Finding
from workbench.domain.run import Run
from workbench.domain.wording import day, listed
from workbench.report import blocks
from workbench.report.blocks import Block
from workbench.results.history import Change, changes_grid
from workbench.results.tables import Cell, Grid

TITLE = "What has changed since an earlier run?"
TREND_TITLE = "How has each model done from run to run?"
HOW = "“Within chance” allows for all the figures that were compared, so it is stricter than one range alone."
_MOST_RUNS, _MOST_CHANGES = 12, 30


@dataclass(frozen=True)
class History:
    """What the report says of earlier runs, and of what has changed since."""

    runs: tuple[Run, ...]
    reference: int | None
    """The place of the run that the latest is compared with."""
    circumstances: str = ""
    changes: tuple[Change, ...] = ()
    findings: tuple[Finding, ...] = ()
    probes: tuple[Finding, ...] = ()
    trend: LineChart | None = None

    @property
    def notable(self) -> list[Change]:
        return [each for each in self.changes if each.clear or each.headline]

    def runs_grid(self, most: int) -> Grid:
        def line(number: int, run: Run) -> tuple[Cell, ...]:
            assert run.setup.cases
            cases = Cell(
                f"File {run.setup.cases.file_hash[:8]}" if run.setup.cases.file_hash else "Table",
                f"{run.setup.cases.rows:,} rows" + ", quick check" * bool(run.sampled_from),
            )
            models = (
                spec.name + (f" ({spec.fingerprint[:8]})" if spec.fingerprint else "")
                for spec in run.setup.models
            )
            return Cell(f"{number}: {day(run.finished)}"), cases, Cell(listed(models, most=8) or "None")

        lines = [line(number, run) for number, run in enumerate(self.runs, start=1)]
        return Grid(("Run", "Cases", "Models, with the start of each fingerprint"), tuple(lines[::-1][:most]))


def section(past: History) -> Iterator[Block]:
    probes = [each for each in past.probes if each.topic != "untested"]
    if past.reference is None and not probes:
        return
    yield blocks.heading(TITLE)
    yield blocks.findings((*probes, *past.findings))
    if past.reference is not None:
        yield blocks.paragraph(
            f"Run {len(past.runs)} against run {past.reference + 1}. {past.circumstances} {HOW}", "before"
        )
        yield blocks.table(changes_grid(past.notable[:_MOST_CHANGES]), (1.4, 0.8, 1.2, 1.3, 0.7, 0.7, 1.2))
        if len(past.notable) > _MOST_CHANGES:
            yield blocks.paragraph(
                f"The History tab lists {len(past.notable) - _MOST_CHANGES} more.", "quiet"
            )
        if past.trend and not past.trend.empty:
            yield blocks.heading(TREND_TITLE, 2)
            yield blocks.lines(past.trend)
        yield blocks.table(past.runs_grid(_MOST_RUNS), (1.2, 1, 1.6))
