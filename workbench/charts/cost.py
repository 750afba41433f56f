"""Quality against cost."""

import math

from workbench.charts import messages
from workbench.charts.chart_types import Axis, Line, LineChart, axis_over, ends
from workbench.charts.comparison import DIRECTION
from workbench.charts.mark_labels import mark
from workbench.domain.wording import amount
from workbench.results.evaluation import Evaluation
from workbench.results.performance.cost import costed
from workbench.tasks.glossary import term

TITLE = "Is the quality worth the cost?"


def _tenfold(values: list[float], title: str) -> Axis:
    """Costs differ by factors, so each tick is ten times the last."""
    first = math.floor(min(values) - 0.05)
    last = max(math.ceil(max(values) + 0.05), first + 1)
    ticks = tuple((float(power), f"{10.0**power:,.{max(-power, 0)}f}") for power in range(first, last + 1))
    return Axis(first, last, ticks, f"{title}; each step is tenfold")


def cost_chart(evaluation: Evaluation, measure: str) -> LineChart:
    """Each model's main measure against one of its costs."""
    main, words, lines = evaluation.main, term(measure), []
    for who, figures in costed(evaluation).items():
        cost, quality = figures[measure].value, evaluation.supplied.estimate(who.name, main)
        if cost and quality.defined:
            about = f"{words.title.lower()} {amount(cost)}"
            lines.append(Line(who, (mark(who, quality, main.unit, about, math.log10(cost)),)))
    if not lines:
        return LineChart(title=TITLE, empty=messages.no_cost())
    return LineChart(
        title=TITLE,
        subtitle=f"{main.words.full}, with 95% ranges.{DIRECTION[main.better]}",
        explanation=words.explanation,
        lines=tuple(lines),
        named_points=len(lines) <= 4,
        x=_tenfold([line.marks[0].x for line in lines], words.full),
        y=axis_over(ends(line.marks[0].estimate for line in lines), main.unit),
        legend=tuple(line.who for line in lines),
    )
