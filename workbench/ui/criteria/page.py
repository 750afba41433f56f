"""What a model must do to be deployed."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.baselines.rule_of_thumb import reading
from workbench.domain.criterion import Criterion
from workbench.domain.setup import Setup
from workbench.domain.wording import shortened
from workbench.findings.criterion_text import demand
from workbench.findings.verdict import criterion_history
from workbench.ui import messages
from workbench.ui.criteria.builder import CriterionDialog
from workbench.ui.criteria.rule_of_thumb_dialog import ask_for_rule
from workbench.ui.page import Page
from workbench.ui.session import Session
from workbench.ui.widgets.basics import (
    Action,
    Choice,
    button,
    clear,
    column,
    frame,
    holding,
    label,
    row,
    scrolling,
)
from workbench.ui.widgets.cards import Card, Notice, Tile
from workbench.ui.widgets.forms import Dialog
from workbench.workspace import unexpected_errors
from workbench.workspace.criteria import edit_criteria
from workbench.workspace.criteria.menus import Menus, menus_for
from workbench.workspace.criteria.starting_sets import Offer, offers
from workbench.workspace.models import rules_of_thumb

_TITLE = "What must a model do to be deployed?"
_INTROS = {
    "sets": (
        "Start from a set for your field",
        "The limits are starting points, not standards. Edit each one to suit your decision before you run.",
    ),
    "guide": (
        "What does the decision do to people?",
        "Where outcomes differ between groups, no model can be equal on every measure. Choose the harm "
        "that matters most.",
    ),
}


def state_of(setup: Setup) -> str:
    standing = setup.review.standing
    late = sum(each.marked for each in standing)
    return (
        "None set"
        if not standing
        else f"{len(standing)}, with {late} set late"
        if late
        else f"{len(standing)} set before the run"
    )


def _entry(text: str, detail: str, role: str, *links: tuple[str, Action]) -> QWidget:
    line = row(column(label(text, "strong"), label(detail, role), spacing=2), grow=0)
    for title, action in links:
        line.addWidget(
            button(title, action, "link", f"{title}: {shortened(text, 80)}"),
            alignment=Qt.AlignmentFlag.AlignTop,
        )
    return holding(column(frame("rule"), line, spacing=7))


class CriteriaPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Criteria")
        self._job_runner, self._problem = session.job_runner(), Notice()
        self._menus: Menus | None = None
        self.add_tools(self.run_button())
        self._buttons = (
            button("+ Add a criterion…", partial(self._build, None)),
            button("Start from a set…", partial(self._offer, "sets")),
            button("Help me choose a fairness measure…", partial(self._offer, "guide")),
        )
        self._card, self._list, self._rules = Card(_TITLE, " "), column(spacing=7), column(spacing=7)
        self._card.body.addSpacing(4)
        self._card.body.addLayout(column(row(*self._buttons, None), self._list, spacing=10))
        self._current = Choice(
            "Current model",
            lambda name: session.edit(lambda s: edit_criteria.with_current(s, name)),
            width=24,
        )
        self._add_rule = button("+ Add a rule of your own…", lambda: ask_for_rule(self, session))
        rivals = Card(
            "What should a new model be compared with?",
            "Criteria can ask it to beat, or stay close to, what you use today.",
        )
        rivals.body.addSpacing(4)
        rivals.body.addLayout(
            column(
                row(
                    label("The model in use today", wrap=False),
                    self._current,
                    self._add_rule,
                    None,
                    spacing=12,
                ),
                self._rules,
                spacing=10,
            )
        )
        self.body.addWidget(self._problem)
        self.body.addWidget(scrolling(column(self._card, rivals, None, spacing=10)), 1)

    def refresh(self) -> None:
        study, setup = self.session.study, self.session.setup
        current = next((spec.name for spec in setup.models if spec.current), None)
        self._current.offer(
            [(None, "None of these"), *((spec.name, spec.name) for spec in setup.models)], current
        )
        self._card.say(
            _TITLE,
            "This study has results, so anything that you set, change or remove now is marked as such, "
            "here and in the report."
            if study.runs
            else "Decide before you see the results, so that nobody can say the bar was set to fit them.",
        )
        clear(self._rules)
        for rule in setup.review.rules:
            remove = partial(self.session.edit, partial(rules_of_thumb.without_rule, rule=rule))
            self._rules.addWidget(_entry(rule.text, reading(rule), "quiet", ("Remove", remove)))
        self._job_runner.start(lambda *_: menus_for(study, setup), self._show, self._fail)

    def _enable(self, menus: Menus | None) -> None:
        self._menus = menus
        clear(self._list)
        for each in (*self._buttons, self._add_rule):
            each.setEnabled(menus is not None)

    def _fail(self, error: Exception) -> None:
        self._enable(None)
        self._problem.say(
            "caution",
            unexpected_errors.message_for(error),
            [("Go to Cases", lambda: self.session.went.emit("cases"))],
        )

    def _show(self, menus: Menus) -> None:
        self._enable(menus)
        self._problem.hide()
        for each in menus.task.setup.review.criteria:
            text = demand(each, menus.task)
            if each.withdrawn_at:
                self._list.addWidget(_entry(f"Withdrawn: {text}", criterion_history(each), "late"))
            else:
                remove = partial(
                    self.session.edit, partial(edit_criteria.without_criterion, self.session.study, old=each)
                )
                links = ("Edit", partial(self._build, each)), ("Remove", remove)
                self._list.addWidget(
                    _entry(text, criterion_history(each), "late" if each.marked else "quiet", *links)
                )

    def _keep(self, new: Iterable[Criterion], old: Criterion | None = None) -> None:
        def edit(setup: Setup) -> Setup:
            for each in new:
                setup = edit_criteria.with_criterion(self.session.study, setup, each, old)
            return setup

        self.session.edit(edit)

    def _build(self, old: Criterion | None) -> None:
        if self._menus:
            CriterionDialog(self, self._menus, old, lambda new: self._keep([new], old)).open()

    def _offer(self, kind: str) -> None:
        assert self._menus
        task, tiles = self._menus.task, column(spacing=6)
        if kind == "guide" and not task.setup.groups:
            go = "Go to Cases", lambda: self.session.went.emit("cases")
            self.session.tell("caution", messages.needs_group_column(), go)
            return

        def take(offer: Offer) -> None:
            self._keep(offer.criteria)
            dialog.accept()

        for offer in offers(task, kind):
            sentences = "\n".join(f"• {demand(each, task)}" for each in offer.criteria)
            tiles.addWidget(Tile(offer.title, f"{offer.summary}\n{sentences}", partial(take, offer)))
        tiles.addStretch(1)
        dialog = Dialog(self, *_INTROS[kind], scrolling(tiles))
        dialog.resize(760, 600)
        dialog.open()
