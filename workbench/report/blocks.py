"""The pieces of a report as plain data. The template draws them, so users' text is never markup."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from workbench.charts import model_styles
from workbench.charts.chart_types import Axis, Chart, DotChart, HeatMap, LineChart, Mark
from workbench.charts.mark_labels import advice, tag
from workbench.domain.estimate import Estimate
from workbench.domain.finding import Finding
from workbench.domain.message import Message
from workbench.domain.naming import Rewording
from workbench.domain.wording import shortened
from workbench.results.evaluation import ModelEntry
from workbench.results.tables import Cell, Grid

Block = dict[str, Any]
_MOST_NOTES = 3
_LINE_WIDTH = 0.012
"""As a share of a chart's height."""


def revealed(part: Any) -> Any:
    """With every message in full. Otherwise a message prints as its wording without private fields."""
    if isinstance(part, dict):
        return {key: revealed(each) for key, each in part.items()}
    if isinstance(part, list | tuple):
        return list(map(revealed, part))
    return part.full if isinstance(part, Message) else part


def reworded(part: Any, words: Rewording) -> Any:
    """With the study's own word for a case."""
    if isinstance(part, dict):
        return {key: reworded(each, words) for key, each in part.items()}
    if isinstance(part, list | tuple):
        return [reworded(each, words) for each in part]
    return (
        words.message(part) if isinstance(part, Message) else words(part) if isinstance(part, str) else part
    )


def is_empty(part: Any) -> bool:
    """Whether it is a block with nothing to show."""
    return isinstance(part, dict) and "kind" in part and not part.get("items", part.get("text", True))


def heading(text: str, level: int = 1) -> Block:
    return {"kind": "heading", "text": text, "level": level}


def paragraph(text: str, style: str = "plain") -> Block:
    """`style` is plain, quiet, lead, subtitle, banner, or before: quiet, and kept with what follows."""
    return {"kind": "paragraph", "text": text, "style": style}


def bullets(items: Iterable[str]) -> Block:
    return {"kind": "bullets", "items": list(items)}


def facts(pairs: Iterable[tuple[str, str]]) -> Block:
    return {"kind": "facts", "items": [pair for pair in pairs if pair[1]]}


def findings(found: Iterable[Finding], *, advised: bool = True) -> Block:
    return {
        "kind": "findings",
        "items": [
            {
                "level": each.severity,
                "word": tag(each),
                "text": each.message,
                "advice": advice(each) if advised else "",
            }
            for each in found
        ],
    }


def details(*found: Block) -> list[Block]:
    """For the appendix of full tables, and not the body."""
    return [each | {"detail": True} for each in found]


def concerns(found: Iterable[Finding]) -> list[Block]:
    """Every concern. Other findings are details, unless they are all that there is to say."""
    every = list(found)
    told = [each for each in every if each.is_concern] or every[:_MOST_NOTES]
    return [findings(told), *details(findings(each for each in every if each not in told))]


def table(grid: Grid, widths: Sequence[float] = ()) -> Block:
    """`widths` are the columns' shares of the page."""
    notes = list(dict.fromkeys(cell.note for row in grid.rows for cell in row if cell.note))
    rows = [
        [
            {
                "text": c.text,
                "detail": c.detail,
                "after": c.after,
                "note": notes.index(c.note) + 1 if c.note else 0,
            }
            for c in row
        ]
        for row in grid.rows
    ]
    return {
        "kind": "table",
        "header": grid.header,
        "items": rows,
        "notes": notes,
        "widths": list(widths or (1.7, *[1] * (len(grid.header) - 1))),
    }


def by_model(grid: Grid, rows: Iterable[int]) -> Block:
    """Those rows of a grid that has a column for each model, turned so that any number of models fits."""
    kept = [grid.rows[place] for place in rows]
    header = ("Model", *(f"{row[0].text} ({row[0].detail})".removesuffix(" ()") for row in kept))
    lines = ((Cell(name), *(row[n] for row in kept)) for n, name in enumerate(grid.header) if n and kept)
    return table(Grid(header, tuple(lines)), (1.2, *[1] * len(kept)))


def look(who: ModelEntry) -> Block:
    return {
        "title": who.title,
        "colour": model_styles.colour(who),
        "marker": model_styles.marker(who),
        "dashed": who.baseline and who.place % 2 == 0,
    }


def ticks(axis: Axis) -> list[tuple[float, str]]:
    return [(axis.place(value), label) for value, label in axis.ticks]


def placed(estimate: Estimate | None, axis: Axis) -> Block:
    numbers = (estimate.value, estimate.low, estimate.high) if estimate else (None,) * 3
    at, low, high = (None if number is None else axis.place(number) for number in numbers)
    return {"at": at, "low": at if low is None else low, "high": at if high is None else high}


def _point(mark: Mark, axis: Axis) -> Block:
    return placed(mark.estimate, axis) | {"text": mark.text}


def _frame(chart: Chart, kind: str, alt: str) -> Block:
    return {
        "kind": kind,
        "subtitle": chart.subtitle,
        "legend": [look(who) for who in chart.legend],
        "alt": shortened(alt, 1_500),
    }


def dots(chart: DotChart) -> Block:
    if chart.empty:
        return paragraph(chart.empty, "quiet")
    rows = [
        {
            "label": shortened(row.label, 240),
            "marked": row.selected,
            "marks": [look(m.who) | _point(m, chart.axis) for m in row.marks],
        }
        for row in chart.rows
    ]
    alt = "; ".join(f"{row.label}: {', '.join(m.text for m in row.marks)}" for row in chart.rows)
    reasons = dict.fromkeys(
        f"{m.who.title}: {m.estimate.note}" for row in chart.rows for m in row.marks if not m.estimate.defined
    )
    return _frame(chart, "dots", f"{chart.subtitle} {alt}") | {
        "items": rows,
        "ticks": ticks(chart.axis),
        "reference": None if chart.reference is None else chart.axis.place(chart.reference),
        "notes": [f"Undefined for {reason}" for reason in reasons],
    }


def _hidden(drawn: list[Block]) -> str:
    """Says which lines lie under an earlier one, since paper cannot be hovered over."""

    def course(line: Block) -> np.ndarray:
        spots = np.array([(p["x"], p["at"]) for p in line["points"] if p["at"] is not None])
        return np.interp(np.linspace(0.05, 0.95, 19), *spots[np.argsort(spots[:, 0], kind="stable")].T)

    long = [
        (each["title"], course(each))
        for each in drawn
        if sum(p["at"] is not None for p in each["points"]) > 1
    ]
    under: dict[str, str] = {}
    for (top, one), (below, other) in combinations(long, 2):
        if top != below and np.abs(one - other).max() < _LINE_WIDTH:
            under.setdefault(below, top)
    return "".join(f" The line of {below} lies under that of {top}." for below, top in under.items())


def lines(chart: LineChart) -> Block:
    if chart.empty:
        return paragraph(chart.empty, "quiet")
    x, y, said = chart.x, chart.y, chart.callout
    drawn = [
        look(line.who)
        | {
            "plain": line.plain,
            "faint": chart.opacity(line.who) < 1,
            "points": [
                {"x": x.place(m.x), "across": [x.place(end) for end in m.x_range or ()]} | _point(m, y)
                for m in line.marks
            ],
        }
        for line in chart.lines
    ]
    alt = "; ".join(
        f"{line.who.title}: {', '.join(m.text for m in line.marks)}" for line in chart.lines if not line.plain
    )
    return _frame(chart, "lines", f"{chart.subtitle} {alt}") | {
        "subtitle": chart.subtitle + _hidden(drawn) * (not said),
        "callout": said
        and look(said.who)
        | {"spot": (x.place(said.x), y.place(said.y)), "text": said.text, "corner": chart.callout_corner},
        "items": drawn,
        "x": ticks(x),
        "y": ticks(y),
        "across": x.title,
        "bands": chart.bands,
        "cursor": None if chart.cursor is None else x.place(chart.cursor),
        "cloud": [
            look(who) | {"at": [(x.place(a), y.place(b)) for a, b in spots]} for who, spots in chart.cloud
        ],
        "ideal": chart.ideal and [(x.place(across), y.place(up)) for across, up in chart.ideal],
        "bars": [
            (x.place(bar.left), x.place(bar.right), bar.height, model_styles.colour(bar.who))
            for bar in chart.bars
        ],
    }


def heat(chart: HeatMap) -> Block:
    if chart.empty:
        return paragraph(chart.empty, "quiet")
    shown = ("text", "detail", "shade", "alarming", "unsure")
    rows = zip(chart.rows, chart.patches, strict=True)
    alt = "; ".join(f"{name}: {', '.join(each.text for each in patches)}" for name, patches in rows)
    return _frame(chart, "heat", f"{chart.subtitle} Columns: {', '.join(chart.columns)}. {alt}") | {
        "items": [[{name: getattr(each, name) for name in shown} for each in row] for row in chart.patches],
        "rows": [shortened(name, 45) for name in chart.rows],
        "columns": [shortened(name, 45) for name in chart.columns],
        "down": chart.down,
        "across": chart.across,
    }


def drawn(chart: Chart) -> Block:
    if isinstance(chart, HeatMap):
        return heat(chart)
    if isinstance(chart, DotChart):
        return dots(chart)
    assert isinstance(chart, LineChart)
    return lines(chart)
