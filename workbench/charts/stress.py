"""A measure against a scenario's strength."""

from workbench.charts import messages
from workbench.charts.chart_types import Axis, Line, LineChart, Mark, axis_over, ends
from workbench.charts.comparison import DIRECTION
from workbench.charts.mark_labels import mark
from workbench.domain.message import NO_MESSAGE
from workbench.domain.wording import counted, quoted
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.measures import Measure, main_measure
from workbench.results.stress import robustness

TITLE = "How much stress can it take?"
_TWO_FILES = Axis(-0.25, 1.05, ((0.0, "As supplied"), (1.0, "The other file")))


def stress_chart(evaluation: Evaluation, name: str, measure: Measure | None = None) -> LineChart:
    """Each model's measure at each strength of the named scenario."""
    scenario, sets = evaluation.setup.scenario(name), evaluation.sweep(name)
    if scenario is None or not sets:
        return LineChart(title=TITLE, empty=messages.stress_not_run())
    strongest = evaluation.scored_set(sets[-1])
    measure, candidates = measure or main_measure(strongest), [*evaluation.models, *evaluation.baselines[2:]]
    reasons = {who: robustness.untested(strongest, who.name) for who in candidates}
    marks: dict[ModelEntry, list[Mark]] = {who: [] for who in candidates if not reasons[who]}
    if not marks:
        return LineChart(title=TITLE, empty=next(iter(reasons.values()), messages.no_model()))
    partial = False
    for case_set in [evaluation.run.sets[0], *sets] if sets[0].strength else sets:
        scored_set, where = evaluation.scored_set(case_set), evaluation.set_title(case_set)
        for who, found in marks.items():
            estimate, scored = (
                measure.at(case_set).estimate(scored_set, who.name),
                scored_set.scored(who.name),
            )
            partial |= bool(scored and not scored.answered.all())
            if estimate.defined:
                found.append(mark(who, estimate, measure.unit, where, case_set.strength))
    lines = tuple(Line(who, tuple(found)) for who, found in marks.items() if found)
    other, criteria = sets[-1].other, evaluation.setup.review.standing
    overall = (each for each in criteria if each.form == "level" and each.covers(name) and not each.column)
    limit = next((each.limit for each in overall if each.metric == measure.name), None)
    notes = [
        f"{measure.words.full} under {quoted(scenario.title)}.{DIRECTION[measure.better]} Bands: 95% ranges.",
        measure.understated(strongest),
        "Flat, thin dashes: your criterion." * (limit is not None),
        f"On a random {counted(sets[-1].size, 'case')}."
        * (not other and sets[-1].size < len(evaluation.cases)),
        "Unanswered cases are left out of this measure." * (partial and measure.leaves_out_unanswered),
    ]
    x = (
        _TWO_FILES
        if other
        else axis_over([0, 1], "share", "Strength (0%: as supplied; 100%: the scenario’s full setting)")
    )
    return LineChart(
        title=TITLE,
        subtitle=" ".join(filter(None, notes)),
        explanation=measure.words.explanation,
        lines=lines,
        x=x,
        y=axis_over([*ends(each.estimate for line in lines for each in line.marks), limit], measure.unit),
        ideal=None if limit is None else ((x.low, limit), (x.high, limit)),
        bands=True,
        legend=tuple(line.who for line in lines),
        empty=NO_MESSAGE if lines else messages.undefined_for_all(),
    )
