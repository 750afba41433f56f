"""The selection as chips, and the ways to add to it without a chart."""

from functools import partial
from itertools import combinations, permutations

from PySide6.QtWidgets import QMenu

from workbench.charts.comparison import mistakes_of
from workbench.charts.comparison_views import disagreement
from workbench.domain.errors import InputError
from workbench.domain.run import AS_SUPPLIED
from workbench.domain.selection import Clause, InGroups, InRange, Selection, described
from workbench.domain.wording import counted, quoted, shortened
from workbench.intake.column_guesses import MOST_GROUPS
from workbench.results.case_words import rewording
from workbench.results.evaluation import Evaluation, ScoredSet
from workbench.sdk import Setting
from workbench.ui import messages
from workbench.ui.results import selection_history
from workbench.ui.session import Session
from workbench.ui.widgets.basics import add_item, button, label, menu_button
from workbench.ui.widgets.checklist import Checklist
from workbench.ui.widgets.flow import Flow
from workbench.ui.widgets.forms import Dialog, Form

_RANGE = (
    Setting(name="low", title="From", kind="number"),
    Setting(name="high", title="Up to and including", kind="number"),
)


class Filters(Flow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._trail = session, selection_history.SelectionHistory.of(session)
        self._evaluation: Evaluation | None = None
        self._selection = Selection()
        self.count = label()

    def show_selection(self, scored_set: ScoredSet, selection: Selection, count: int) -> None:
        evaluation, size = scored_set.evaluation, scored_set.size
        self._evaluation, self._selection = evaluation, selection
        text = (
            f"Showing {count:,} of {counted(size, 'case')}"
            if selection.clauses
            else f"Showing all {counted(size, 'case')}"
        )
        text = text if count else f"None of the {counted(size, 'case')} matches"
        # Reworded here, since the row is laid out at once.
        self.count = label(rewording(evaluation.task)(text), "strong", wrap=False)
        chips = [
            button(
                f"{shortened(words, 60)}  ✕",
                partial(self._session.select, selection.without(each.view)),
                "chip",
                f"Remove the filter: {words}",
            )
            for each in selection.clauses
            if (words := described(each, evaluation.setup.naming))
        ]
        if scored_set.case_set.scenario != AS_SUPPLIED:
            words, back = (
                f"Under {scored_set.clean.evaluation.set_title(scored_set.case_set)}",
                selection.without("cases").but(under=None),
            )
            chips.insert(
                0,
                button(
                    f"{shortened(words, 60)}  ✕",
                    partial(self._session.select, back),
                    "chip",
                    f"Remove the filter: {words}",
                ),
            )
            chips[0].setProperty("stressed", True)
        tools = [menu_button("+ Add filter", self._fill, "link")]
        tools.append(
            menu_button(
                "Saved slices",
                partial(selection_history.fill_menu, self, self._session, evaluation, selection),
                "link",
            )
        )
        if self._trail.can_undo:
            tools.append(button("↶ Undo filter", self._trail.undo, "link"))
        if len(chips) > 1:
            tools.append(button("Clear all", lambda: self._session.select(Selection()), "link"))
        warning = [label("Picked by hand or by a model’s answers: no fair test of it.", "quiet", wrap=False)]
        how = " to this scenario’s mix" * (scored_set.mix is not None)
        weighted = f"Figures are weighted{how}, and as sure as from {scored_set.effective_size:,.0f} cases."
        notes = [
            *warning * selection.is_biased,
            *[label(rewording(evaluation.task)(weighted), "quiet", wrap=False)]
            * (scored_set.weights is not None),
        ]
        self.set_items([self.count, *chips, *tools, *notes])

    def _add(self, clause: Clause) -> None:
        self._session.select(self._selection.with_clause(clause))

    def _fill(self, menu: QMenu) -> None:
        assert self._evaluation
        evaluation, numeric = self._evaluation, self._evaluation.task.numeric
        deciding = [
            m for m in evaluation.models if (s := evaluation.supplied.scored(m.name)) and s.answer is not None
        ]
        if deciding:
            mistakes = menu.addMenu("Mistakes")
            pairs = (mistakes_of(first, numeric, second) for first, second in permutations(deciding, 2))
            for clause in (*(mistakes_of(who, numeric) for who in deciding), *pairs):
                add_item(mistakes, clause.describe(), partial(self._add, clause))
            if len(deciding) > 1:
                differing = menu.addMenu("Disagreements")
                for pair in combinations(deciding, 2):
                    add_item(
                        differing, disagreement(*pair).describe(), partial(self._add, disagreement(*pair))
                    )
            menu.addSeparator()
        menu.setStyleSheet("menu-scrollable: 1;")
        for column in evaluation.setup.columns:
            quantity = (
                column.kind == "number"
                and not column.group
                and not (column.role == "outcome" and not numeric)
            )
            if column.kind in ("number", "category") or column.group:
                add_item(
                    menu,
                    f"{column.name}…",
                    partial(self._ask_range if quantity else self._ask_values, column.name),
                )

    def _ask_range(self, name: str) -> None:
        form = Form().ask_for(_RANGE)

        def apply() -> None:
            ends = form.values()
            if not ends or (len(ends) == 2 and ends["low"] > ends["high"]):
                raise InputError(messages.bad_range())
            self._add(InRange(column=name, **ends))

        Dialog(
            self,
            "Filter by a range",
            f"Show the cases whose {quoted(name)}, as supplied, lies in this range.",
            form,
            apply=apply,
        ).open()

    def _ask_values(self, name: str) -> None:
        assert self._evaluation
        ticks, chosen = Checklist(name), self._selection.clause(f"column:{name}")
        ticks.offer(
            self._evaluation.cases.groups(name).names[: 10 * MOST_GROUPS],
            chosen.groups if isinstance(chosen, InGroups) else (),
            partial(self._evaluation.setup.naming.value, name),
        )

        def apply() -> None:
            if not ticks.ticked:
                raise InputError(messages.no_value_ticked())
            self._add(InGroups(column=name, groups=tuple(ticks.ticked)))

        Dialog(
            self,
            "Filter by value",
            f"Show the cases whose {quoted(name)}, as supplied, is one of these.",
            ticks,
            apply=apply,
        ).open()
