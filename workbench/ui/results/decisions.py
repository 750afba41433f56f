"""A cut-off to drag, and what follows from it."""

from dataclasses import dataclass

from workbench.charts import catalogue, decisions
from workbench.charts.chart_types import Chart
from workbench.charts.decision_views import DecisionView, deciding, next_cut, priced, rounded_cut
from workbench.domain.errors import InputError
from workbench.domain.labels import label_text
from workbench.domain.review_settings import ErrorCosts
from workbench.domain.selection import Selection
from workbench.results.credit.challengers import same_rate_cut, swap_grid
from workbench.results.credit.cut_off_table import CutOffTable
from workbench.results.credit.portfolio import is_credit
from workbench.results.evaluation import Evaluation
from workbench.results.performance.decision_tables import calls
from workbench.results.performance.decisions import ThresholdedScores, deciders, has_decisions, stakes_of
from workbench.results.selected_rows import Selected, applicable
from workbench.results.tables import Grid
from workbench.ui import messages
from workbench.ui.plots.card import ChartCard
from workbench.ui.plots.lines import LinePlot
from workbench.ui.results.cut_offs import CutOffsCard, SwapsCard
from workbench.ui.results.filters import Filters
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, button, column, holding, label, row, scrolling, text_field
from workbench.ui.widgets.cards import Card, Notice
from workbench.ui.widgets.forms import Dialog
from workbench.ui.widgets.tables import Table
from workbench.workspace.number_input import parse_number

_EQUAL_RATE, _COSTS = "Which model is better at the same rate?", "What do its mistakes cost?"


@dataclass(frozen=True, eq=False)
class _Ground:
    """What stays the same while the cut-off moves."""

    evaluation: Evaluation
    asked: Selection
    selected: Selected
    everyone: list[ThresholdedScores]
    benefit: Chart
    deferral: Chart
    costs: tuple[str, Grid]
    """For when no model has scores, and so no cut-off can be tried."""
    tables: dict[ThresholdedScores, CutOffTable]
    """Made as each model is chosen."""
    matched: dict[ThresholdedScores, float]
    """In lending, each challenger's cut-off for the champion's approval rate."""


@dataclass(frozen=True, eq=False)
class _Tables:
    table: CutOffTable
    lines: tuple[list[float | None], Grid]
    swaps: tuple[str, Grid]
    challenger: ThresholdedScores | None


def _tables(ground: _Ground, found: DecisionView) -> _Tables:
    scored_set, rows, focus = ground.selected.scored_set, ground.selected.rows(), found.focus
    if focus not in ground.tables:
        ground.tables[focus] = CutOffTable.of(scored_set, focus, rows)
    tried, swaps = found.cut if found.trial else None, ("", Grid((), ()))
    if challenger := focus if focus in ground.matched else next(iter(ground.matched), None):
        cut = tried if challenger is focus else ground.matched[challenger]
        swaps = swap_grid(scored_set, challenger, cut, rows)
    return _Tables(ground.tables[focus], ground.tables[focus].grid(tried), swaps, challenger)


def _ground(evaluation: Evaluation, selection: Selection) -> _Ground:
    scored_set = evaluation.scored_set_under(selection.under)
    selected = Selected(scored_set, applicable(selection, scored_set.evaluation))
    everyone = deciders(scored_set, selected.rows())
    benefit = catalogue.labelled(
        decisions.benefit_chart(scored_set.evaluation, everyone), selected, "benefit"
    )
    costs = ("", Grid((), ())) if everyone else priced(scored_set, selected.rows(), {})
    deferral = catalogue.draw(selected, "deferral")
    lending = everyone * is_credit(scored_set.evaluation.setup, evaluation.run)
    cuts = ((each, same_rate_cut(scored_set, each, selected.rows())) for each in lending)
    matched = {each: cut for each, cut in cuts if cut is not None}
    return _Ground(evaluation, selection, selected, everyone, benefit, deferral, costs, {}, matched)


class DecisionsTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        session.selected.connect(self.invalidate)
        self.shown: DecisionView | None = None
        self._ground: _Ground | None = None
        self._name: str | None = None
        self._tried: float | None = None
        self._filters, self._model = Filters(session), Choice("Model", self._choose, width=18)
        self._model.setProperty("role", "small")
        self._field = text_field("Cut-off")
        self._field.setFixedWidth(80)
        self._field.setProperty("role", "small")
        self._field.editingFinished.connect(self._typed)
        self.cut = ChartCard(
            LinePlot(), self._model, label("Cut-off", "quiet", wrap=False), self._field, hint="Drag the line."
        )
        self.cut.plot.setMinimumHeight(185)
        self.cut.plot.moved.connect(
            lambda value: self.shown and self._try(rounded_cut(self.shown.focus, value))
        )
        self.cut.plot.stepped.connect(self._step)
        self.consequences, self._state, self.groups = (
            label(role="strong"),
            Notice(),
            Table("Consequences by group"),
        )
        self.cut.body.addLayout(column(self.consequences, self._state, self.groups, spacing=6))
        self._equal, self.equal_rate = Card(_EQUAL_RATE, " "), Table("Models at an equal rate")
        self._equal.body.addWidget(self.equal_rate)
        self._cheapest = button("Try the cheapest cut-off", self._try_cheapest, "link")
        self._costs, self.costs = (
            Card(_COSTS, " ", self._cheapest, button("Set costs…", self._ask_costs, "link")),
            Table("Costs of mistakes"),
        )
        self._costs.body.addWidget(self.costs)
        self.roc, self.precision, self.benefit, self.deferral = (ChartCard(LinePlot()) for _ in range(4))
        pairs = []
        for cards in ((self.roc, self.precision), (self.benefit, self.deferral)):
            pairs.append(row(*cards, spacing=10))
            for place, card in enumerate(cards):
                card.plot.setMinimumHeight(230)
                pairs[-1].setStretch(place, 1)
        self._scored = holding(column(self._equal, pairs[0], spacing=10))
        self.cut_offs, self.swaps = CutOffsCard(session, self._try), SwapsCard(self._try_same_rate)
        self._challenger: ThresholdedScores | None = None
        parts = self.cut, self.cut_offs, self.swaps, self._costs, self._scored
        for each in parts:
            each.hide()
        page = column(self._filters, scrolling(column(*parts, pairs[1], None, spacing=10)))
        page.setContentsMargins(0, 8, 0, 0)
        self.setLayout(page)

    def _choose(self, name: str) -> None:
        self._name, self._tried = name, None
        self.invalidate()

    def _try(self, cut: float | None) -> None:
        if self.shown:
            self._name, self._tried = self.shown.focus.who.name, cut
            self.invalidate()

    def _step(self, step: int) -> None:
        if self.shown:
            self._try(
                next_cut(self.shown.focus, self.shown.cut if self._tried is None else self._tried, step)
            )

    def _typed(self) -> None:
        if self._field.isModified():
            self._field.setModified(False)
            try:
                self._try(parse_number(self._field.text(), "The cut-off"))
            except InputError as error:
                self._state.say("problem", error.message)

    def _try_cheapest(self) -> None:
        if self.shown and self._ground and (stakes := stakes_of(self._ground.evaluation)):
            self._try(self.shown.focus.cheapest_cut(stakes))

    def _try_same_rate(self) -> None:
        if self._ground and self._challenger:
            self._name, self._tried = self._challenger.who.name, self._ground.matched[self._challenger]
            self.invalidate()

    def _adopt(self) -> None:
        assert self.shown and self._ground
        name, cut, self._tried = self.shown.focus.who.name, self.shown.cut, None
        tuned = cut != self._ground.matched.get(self.shown.focus)  # No outcome goes into matching a rate.
        self.session.edit(
            lambda setup: setup.with_model(name, setup.model(name).but(threshold=cut, tuned=tuned))
        )

    def _ask_costs(self) -> None:
        assert self._ground
        evaluation = self._ground.evaluation
        stakes, names = (
            stakes_of(evaluation),
            [f"Cost of a case wrongly called {each}" for each in calls(evaluation.task)],
        )
        fields = [text_field(name, "Such as 1 or 2500") for name in names]
        for field, cost in zip(fields, (stakes.false_alarm, stakes.miss) if stakes else (), strict=False):
            field.setText(label_text(cost))

        def apply() -> None:
            new = None
            if any(field.text().strip() for field in fields):
                alarm, miss = (parse_number(field.text(), "Each cost") for field in fields)
                if min(alarm, miss) <= 0 or max(alarm, miss) > 1e15:
                    raise InputError(messages.bad_cost())
                new = ErrorCosts(false_alarm=alarm, miss=miss, positive=str(evaluation.setup.positive))
            self.session.edit(lambda setup: setup.with_review(stakes=new))

        rows = [each for name, field in zip(names, fields, strict=True) for each in (label(name), field)]
        intro = "Use any one unit, such as money or hours. Leave both empty for no costs."
        Dialog(self, "What does each mistake cost?", intro, *rows, apply=apply).open()

    def refresh(self) -> None:
        selection, last, name, tried = self.session.study.selection, self._ground, self._name, self._tried

        def work(evaluation: Evaluation) -> tuple[_Ground, DecisionView | None, list[Chart], _Tables | None]:
            ground = (
                last
                if last and last.evaluation is evaluation and last.asked == selection
                else _ground(evaluation, selection)
            )
            if not ground.everyone:
                return ground, None, [], None
            scored_set = ground.selected.scored_set
            found = deciding(scored_set, ground.everyone, name, tried, ground.selected.rows())
            curves = {
                view: decisions.tradeoff_chart(
                    scored_set.evaluation, ground.everyone, found.chosen, roc=view == "roc"
                )
                for view in ("roc", "precision")
            }
            return (
                ground,
                found,
                [
                    catalogue.labelled(chart, ground.selected, "tradeoff", view=view)
                    for view, chart in curves.items()
                ],
                _tables(ground, found),
            )

        self.compute(work, lambda found: self._show(*found))

    def _show(
        self, ground: _Ground, found: DecisionView | None, curves: list[Chart], tables: _Tables | None
    ) -> None:
        if ground is not self._ground:
            self._filters.show_selection(
                ground.selected.scored_set, ground.selected.selection, ground.selected.count
            )
        self._ground, self.shown = ground, found
        self.benefit.show_chart(ground.benefit)
        self.deferral.show_chart(ground.deferral)
        for widget in (self.cut, self.cut_offs, self._scored, self.benefit):
            widget.setVisible(found is not None)
        self._show_costs(ground, found)
        if found is None or tables is None:
            self.swaps.hide()
            return
        self._challenger = tables.challenger
        self.cut_offs.show_table(tables.table, *tables.lines)
        self.swaps.show_swaps(*tables.swaps)
        self._model.offer(((each.who.name, each.who.title) for each in ground.everyone), found.focus.who.name)
        if not self._field.isModified():
            self._field.setText(label_text(found.cut))
            self._field.setCursorPosition(0)
        self.cut.show_chart(found.chart)
        self.consequences.setText(f"{found.consequences} In brackets: 95% ranges.")
        self._show_state(ground.evaluation, found)
        self.groups.show_grid(found.by_group)
        about, grid = found.equal_rate
        self._equal.say(_EQUAL_RATE, about)
        self.equal_rate.show_grid(grid)
        self._equal.setVisible(bool(grid.rows) and not tables.swaps[1].rows)
        for card, chart in zip((self.roc, self.precision), curves, strict=True):
            card.show_chart(chart)

    def _show_costs(self, ground: _Ground, found: DecisionView | None) -> None:
        stakes, grid = (found.stakes, found.costs) if found else ground.costs
        self._costs.setVisible(has_decisions(ground.evaluation))
        self._costs.say(
            _COSTS, stakes or "Say what each kind of mistake costs, to compare the models by that."
        )
        self.costs.show_grid(grid)
        self.costs.setVisible(bool(grid.rows))
        self._cheapest.setVisible(bool(stakes and found))

    def _show_state(self, evaluation: Evaluation, found: DecisionView) -> None:
        ran = evaluation.setup.model(found.focus.who.name)
        now = next((each for each in self.session.setup.models if each.name == ran.name), ran)
        if not found.trial and now.threshold != ran.threshold and now.threshold is not None:
            text = messages.cut_off_pending(label_text(now.threshold), found.rule)
            self._state.say("caution", text, [("Run again", self.session.run)])
        elif found.trial:
            text = messages.cut_off_on_trial(found.rule)
            back = [("Go back", lambda: self._try(None))] if found.focus.own_cut is not None else []
            self._state.say("caution", text, [("Use this cut-off", self._adopt), *back])
        elif ran.tuned:
            self._state.say("caution", messages.cut_off_tuned(found.rule))
        else:
            self._state.say("note", messages.cut_off_in_use(found.rule))
