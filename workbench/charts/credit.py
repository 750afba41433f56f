"""The back-test by grade, and stability against a fixed reference."""

from workbench.charts import messages
from workbench.charts.chart_types import Axis, DotChart, DotRow, Line, LineChart, axis_over, ends
from workbench.charts.mark_labels import mark
from workbench.domain.estimate import Estimate
from workbench.domain.wording import shortened
from workbench.results.credit import stability
from workbench.results.credit.grades import BackTest
from workbench.results.credit.messages import no_reference
from workbench.results.credit.portfolio import bad_name
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.performance.over_time import MOVED
from workbench.tasks.glossary import term

GRADES_TITLE = "Does each grade hold?"
STABILITY_TITLE = "Has the population moved?"
_STATED, _INPUT = ModelEntry("stated", "Stated chance", 0, True), ModelEntry("input", "Input", 1, True)
_MOST_MOVES, _LETTERS_ACROSS = 10, 90


def grades_chart(evaluation: Evaluation, found: BackTest | None) -> LineChart:
    shown = [each for each in found.grades if each.ranked and not each.hidden] if found else []
    if not (found and shown):
        return LineChart(title=GRADES_TITLE, empty=messages.no_answers())
    observed = (mark(found.who, each.observed, "share", each.name, place) for place, each in enumerate(shown))
    lines = [Line(found.who, tuple(observed))]
    stated = (
        mark(_STATED, Estimate(each.stated, n=each.observed.n), "share", each.name, place)
        for place, each in enumerate(shown)
    )
    tested = found.total.stated is not None
    lines += [Line(_STATED, tuple(stated))] * tested
    ticks = [(float(place), shortened(each.name, 18)) for place, each in enumerate(shown)]
    every = -(-len(ticks) * (2 + max(len(name) for _, name in ticks)) // _LETTERS_ACROSS)
    return LineChart(
        title=GRADES_TITLE if found.column else "Does each band of the score hold?",
        subtitle=f"The share that are {bad_name(evaluation)}, with 95% ranges."
        + " Grey: the chance that the model stated." * tested,
        lines=tuple(lines),
        x=Axis(-0.5, len(shown) - 0.5, tuple(ticks[::every]), f"{found.column or 'Score'}, safest first"),
        y=axis_over([0, *ends(each.estimate for line in lines for each in line.marks)], "share"),
        legend=tuple(line.who for line in lines),
    )


def moves_chart(evaluation: Evaluation, found: list[stability.Move]) -> DotChart:
    reference, shown = stability.reference_for(evaluation), [each for each in found if each.psi.defined]
    if not (reference and shown):
        return DotChart(title=STABILITY_TITLE, empty=no_reference())
    rows = (DotRow(each.name, (mark(each.who or _INPUT, each.psi, "index"),)) for each in shown[:_MOST_MOVES])
    return DotChart(
        title=STABILITY_TITLE,
        subtitle=f"PSI against {stability.reference_words(evaluation, reference)}, with 95% ranges. "
        f"Dashed: {MOVED:g}, the usual line for a move worth a look.",
        explanation=term(stability.PSI).explanation,
        rows=tuple(rows),
        axis=axis_over([0, 1.2 * MOVED, *ends(each.psi for each in shown[:_MOST_MOVES])], "index"),
        reference=MOVED,
    )
