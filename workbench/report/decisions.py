"""The report's sections on cut-offs, on time, and on the cases and charts that the reviewer chose."""

from collections.abc import Iterator
from itertools import islice

from workbench.charts import catalogue, over_time
from workbench.charts.decision_views import priced
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.selection import Selection
from workbench.domain.wording import quoted
from workbench.findings import Summary
from workbench.report import blocks, credit, messages
from workbench.report.blocks import Block
from workbench.report.sections import closer_look, in_fours
from workbench.results.credit.cut_off_table import CutOffTable
from workbench.results.credit.portfolio import is_credit
from workbench.results.evaluation import Evaluation
from workbench.results.measures import main_measure
from workbench.results.messages import too_few_people
from workbench.results.performance import decision_tables as tables
from workbench.results.performance.decisions import ThresholdedScores, deciders
from workbench.results.performance.model_ranking import ranked
from workbench.results.performance.over_time import timeline
from workbench.results.selected_rows import Selected, applicable
from workbench.results.shown_selections import ShownSelections
from workbench.results.tables import Cell, Grid, cell
from workbench.tasks.scored import ALL

_MOST_IN_BODY = 2
"""Of the models' tables, with the one in use first and then the best; and of the charts."""


def decisions(evaluation: Evaluation, *, details: bool) -> Iterator[Block]:
    scored_set, everything = evaluation.supplied, Selected(evaluation.supplied, Selection())
    everyone = deciders(scored_set, ALL)
    lending = is_credit(evaluation.setup, evaluation.run) and bool(everyone)
    wanted = ("tradeoff",) if lending else ("tradeoff", "benefit", "deferral")
    drawn = (chart for name in wanted if not (chart := catalogue.draw(everything, name, view="roc")).empty)
    charts, (stakes, costs) = (
        list(islice(drawn, None if details else _MOST_IN_BODY)),
        priced(scored_set, ALL, {}),
    )
    if not (charts or costs.rows):
        return
    yield blocks.heading("What follows from its decisions?")
    order = [who for who, _ in ranked(scored_set, evaluation.models)]
    foremost = sorted(order, key=lambda who: not evaluation.setup.model(who.name).current)[:_MOST_IN_BODY]
    for each in (each for each in everyone if details or each.who in foremost):
        part = [blocks.heading(each.who.title, 2)]
        if (cut := each.own_cut) is not None:
            tuned = evaluation.setup.model(each.who.name).tuned
            said = " That cut-off was chosen after seeing these cases, which can flatter it." * tuned
            said += "" if lending else f" {tables.sentence(evaluation, each, None, ALL)}"
            rule = tables.cut_words(evaluation, each, cut)
            part.append(blocks.paragraph(f"With this model, {rule}.{said}", "before"))
        table = CutOffTable.of(scored_set, each)
        part += credit.cut_offs(table.about, table.grid()[1])
        yield from part if each.who in foremost else blocks.details(*part)
        if (
            details
            and cut is not None
            and (evaluation.setup.protected if lending else evaluation.setup.groups)
        ):
            title = blocks.heading(f"{each.who.title}, by group", 2)
            yield from blocks.details(
                title, blocks.table(tables.consequences_grid(scored_set, each, None, ALL))
            )
    swaps = list(credit.swap_sets(scored_set, everyone)) if lending else []
    yield from swaps
    if costs.rows:
        yield blocks.heading("What do the mistakes cost?", 2)
        yield blocks.paragraph(stakes, "before")
        yield blocks.table(costs)
    if details and not swaps:
        yield from blocks.details(*_at_same_rate(evaluation, everyone))
    for place, chart in enumerate(charts):
        part = [
            blocks.heading(chart.title, 2),
            blocks.drawn(chart),
            blocks.paragraph(chart.explanation, "quiet"),
        ]
        yield from part if place < _MOST_IN_BODY else blocks.details(*part)


def _at_same_rate(evaluation: Evaluation, everyone: list[ThresholdedScores]) -> Iterator[Block]:
    first = next((each for each in everyone if each.own_cut is not None), None)
    if first is None or (said := first.as_it_decides) is None:
        return
    about, grid = tables.equal_rate_grid(evaluation, everyone, first, said)
    if grid.rows:
        yield blocks.heading("Which model is better at the same rate?", 2)
        yield blocks.paragraph(f"{about} Extra mistakes are against {first.who.title}.", "before")
        yield blocks.table(grid)


def time(evaluation: Evaluation, summary: Summary) -> Iterator[Block]:
    everything = Selected(evaluation.supplied, Selection())
    if evaluation.models and (found := timeline(evaluation)):
        yield blocks.heading(over_time.TITLE)
        yield blocks.findings(summary.about("time"))
        yield blocks.lines(over_time.time_chart(everything, found, main_measure(evaluation.supplied)))
        yield blocks.heading(over_time.STABILITY_TITLE, 2)
        yield blocks.lines(over_time.stability_chart(everything, found))


def _slices(evaluation: Evaluation, shown: ShownSelections) -> Iterator[Block]:
    main, found = evaluation.main, []
    for saved in evaluation.setup.review.slices:
        scored_set, selection = evaluation.scored_set_under(saved.selection.under), saved.selection
        fits = applicable(selection, scored_set.evaluation) == selection and (
            scored_set is evaluation.supplied
        ) == (selection.under is None)
        selected = Selected(scored_set, selection) if fits else None
        found.append((saved, selected, selected is not None and shown.admit(selected)))
    for models in in_fours(evaluation.models) if found else ():
        lines = []
        for saved, selected, admitted in found:
            under = (
                f", under {quoted(evaluation.set_title(selected.scored_set.case_set))}"
                if selected and saved.selection.under
                else ""
            )
            # One that does not fit may name a group that the report pools.
            name = Cell(
                saved.name,
                saved.selection.describe(evaluation.setup.naming) + under if selected else "",
                _bias(saved.selection),
            )
            if selected is None:
                lines.append((name, Cell("not in these results"), *[Cell("")] * len(models)))
            elif not admitted:
                lines.append((name, Cell("not shown", note=too_few_people()), *[Cell("")] * len(models)))
            else:
                figures = (
                    cell(selected.scored_set.estimate(who.name, main, selected.rows()), main.unit)
                    for who in models
                )
                lines.append((name, Cell(f"{selected.count:,}"), *figures))
        yield blocks.paragraph(f"{main.words.full} on each saved slice, with 95% ranges:", "before")
        yield blocks.table(Grid(("Slice", "Cases", *(who.title for who in models)), tuple(lines)))


def _bias(selection: Selection) -> Message:
    return messages.no_fair_test() if selection.is_biased else NO_MESSAGE


def _admitted(
    evaluation: Evaluation, selection: Selection, shown: ShownSelections, *, by_group: bool = False
) -> bool:
    scored_set = evaluation.scored_set_under(selection.under)
    return shown.admit(Selected(scored_set, applicable(selection, scored_set.evaluation)), by_group=by_group)


def _selected(evaluation: Evaluation, selection: Selection, shown: ShownSelections) -> Iterator[Block]:
    if _admitted(evaluation, selection, shown):
        yield from closer_look(evaluation, selection)
    else:
        yield from (blocks.heading("The selected cases", 2), blocks.paragraph(too_few_people()))


def _pins(evaluation: Evaluation, shown: ShownSelections) -> Iterator[Block]:
    for pin in evaluation.setup.review.layout.pins:
        chart = catalogue.pinned(evaluation, pin)
        yield blocks.heading(chart.title, 2)
        if pin.selection.clauses:
            yield blocks.paragraph(
                f"Cases where {pin.selection.describe(evaluation.setup.naming)}. {_bias(pin.selection)}",
                "before",
            )
        admitted = chart.empty or _admitted(
            evaluation, pin.selection, shown, by_group=pin.chart == "fairness"
        )
        yield blocks.drawn(chart) if admitted else blocks.paragraph(too_few_people())
        if pin.comment:
            yield blocks.facts([("Reviewer’s comment", pin.comment)])


def chosen(evaluation: Evaluation, selection: Selection) -> Iterator[Block]:
    shown = ShownSelections()
    if found := [
        *_slices(evaluation, shown),
        *_pins(evaluation, shown),
        *_selected(evaluation, selection, shown),
    ]:
        yield blocks.heading("What the reviewer looked at more closely")
        yield from found
