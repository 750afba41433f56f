"""Setting up a panel: its rubric, its cases and its raters."""

import random
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from workbench.domain.errors import InputError
from workbench.domain.message import Message, joined
from workbench.domain.rating.panel import Check, Panel, PanelRecord, Rater
from workbench.domain.rating.rubric import QuestionKind, Rubric, RubricQuestion
from workbench.domain.wording import listed, shortened
from workbench.panel import planning, rubrics
from workbench.ui.page import Live
from workbench.ui.rating import rater_dialogs, rubric_dialogs, sending
from workbench.ui.session import Session
from workbench.ui.widgets.basics import (
    Action,
    Choice,
    add_items,
    button,
    clear,
    column,
    holding,
    label,
    literal,
    menu_button,
    row,
    scrolling,
)
from workbench.ui.widgets.cards import Card, Notice, notice_in
from workbench.ui.widgets.flow import Flow
from workbench.ui.widgets.forms import Dialog
from workbench.workspace import unexpected_errors
from workbench.workspace.rating import edit_panel, packets
from workbench.workspace.rating.drawing import rated_models

_CASES_FOR_CHECKS = 30


def question_words(question: RubricQuestion) -> str:
    options = [question.words_for(o.value) + " (critical)" * o.critical for o in question.options]
    return " · ".join(options) or "In the rater’s own words, if they wish."


def line(title: str, detail: str, *links: tuple[str, Action]) -> QWidget:
    words = column(label(title, "strong"), *([label(detail, "quiet")] if detail else []), spacing=0)
    buttons = (button(text, action, "link", f"{text} {shortened(title, 40)}") for text, action in links)
    made = row(words, *buttons, spacing=2, grow=0)
    made.setContentsMargins(0, 2, 0, 2)
    return holding(made)


class SetupView(Live):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._planning, self._work = session.job_runner(), session.job_runner(must_finish=True)
        self._questions, self._raters, self._checks, self._cautions = (column(spacing=2) for _ in range(4))
        self.draw, self._models, self._columns = (
            rater_dialogs.DrawFields(self._draw_changed),
            Flow(),
            label(role="quiet"),
        )
        self._per_item = Choice("Raters for each item", lambda n: self._change(per_item=n), width=20)
        self._language = Choice(
            "Language of each case", lambda name: self._change(language_column=name), width=20
        )
        asking = Card(
            "What will raters be asked?", "", menu_button("Add a question ▾", self._offer_kinds, "link")
        )
        asking.body.addLayout(self._questions)
        self._checking = Card(
            "Check items",
            "Optional: answers of your own, to show who is reading.",
            button("Add a check item", self._add_check, "link"),
        )
        self._checking.body.addLayout(self._checks)
        which = Card("Which answers?", "", menu_button("How many are needed? ▾", self._offer_targets, "link"))
        choose = button("Choose and preview…", self._choose_columns, "link")
        which.body.addLayout(column(self.draw, self._models, row(self._columns, choose, grow=0), spacing=6))
        who = Card(
            "Who will rate?",
            "",
            button("Add a rater", lambda: rater_dialogs.edit_rater(session, self), "link"),
        )
        who.body.addLayout(column(self._raters, row(self._per_item, self._language), spacing=6))
        self.forecast, self.problem = label(), Notice()
        self.start = button("Start rating", self._start)
        self._pilot = button("Start with a pilot", partial(self._start, pilot=True), "primary")
        frozen = label(
            f"A pilot tries the questions on {edit_panel.PILOT_CASES} cases, so that you can amend them.",
            "quiet",
        )
        last = Card()
        last.title.hide()
        last.body.addLayout(
            row(column(self.forecast, frozen, spacing=2), self.start, self._pilot, spacing=10, grow=0)
        )
        sides = row(
            column(asking, self._checking, None, spacing=10), column(which, who, None, spacing=10), spacing=10
        )
        for place in range(2):
            sides.setStretch(place, 1)
        self.setLayout(column(scrolling(sides), self._cautions, self.problem, last, grow=0))
        session.selected.connect(self.invalidate)

    @property
    def _panel(self) -> Panel:
        return edit_panel.current(self.session.study).panel

    def _edit(self, edit: Callable[[Panel], Panel]) -> None:
        self.session.acted.emit()
        try:
            edit_panel.change_draft(self.session.study, edit)
        except InputError as error:
            self.session.failed.emit(error)
        self.session.changed.emit()

    def _change(self, **changes: Any) -> None:
        self._edit(lambda draft: draft.but(**changes))

    def _save_rubric(self, rubric: Rubric) -> None:
        self._change(rubric=rubric)

    def _draw_changed(self) -> None:
        try:
            if not self._panel.started and (draw := self.draw.draw()) != self._panel.draw:
                self._change(draw=draw)
        except InputError as error:
            self._show_problem(error)

    def _ask(self, kind: QuestionKind, old: RubricQuestion | None = None) -> None:
        rubric_dialogs.edit_question(self, kind, old, self._panel.rubric, self._save_rubric)

    def _offer_kinds(self, menu: QMenu) -> None:
        add_items(menu, ((words, partial(self._ask, kind)) for kind, words in rubrics.KINDS.items()))

    def _offer_targets(self, menu: QMenu) -> None:
        draft = self._panel
        for cases, words in planning.targets(draft.rubric, min(draft.per_item, len(draft.raters)) or 1):
            action = menu.addAction(literal(words, 120))
            action.triggered.connect(partial(lambda n, *_: self._change(draw=draft.draw.but(cases=n)), cases))
        if menu.isEmpty():
            menu.addAction("Add a question first").setEnabled(False)

    def _edit_guidance(self) -> None:
        draft = self._panel
        name, text = (
            rubric_dialogs.filled("Name of the panel", draft.title),
            rubric_dialogs.paragraph_field("Guidance", draft.rubric.guidance, 150),
        )

        def apply() -> None:
            rubric = draft.rubric.but(guidance=text.toPlainText().strip())
            self._change(title=" ".join(name.text().split()) or draft.title, rubric=rubric)

        intro = "Raters see both beside every item, so name no model in them."
        Dialog(
            self,
            "Name and guidance",
            intro,
            rubric_dialogs.form(("Name", name), ("Guidance", text)),
            apply=apply,
        ).open()

    def _choose_columns(self) -> None:
        study = self.session.study

        def show(planned: Panel) -> None:
            sending.choose_columns(
                self.session, self, PanelRecord(planned), lambda names: self._change(columns=names)
            )

        self._work.start(lambda *_: edit_panel.planned(study), show)

    def _add_check(self) -> None:
        study, draft = self.session.study, self._panel

        def some_cases(*_: object) -> list[Any]:
            # Among a drawn case's real answers, a check item does not stand out.
            planned = edit_panel.planned(study)
            fields, rows = packets.Fields(study, planned), list({item.row for item in planned.items})
            return [(row, fields.of(row)) for row in random.sample(rows, min(len(rows), _CASES_FOR_CHECKS))]

        def save(check: Check) -> None:
            self._change(checks=(*self._panel.checks, check))

        self._work.start(some_cases, lambda cases: rubric_dialogs.add_check(self, draft.rubric, cases, save))

    def _start(self, *, pilot: bool = False) -> None:
        study = self.session.study
        self.start.setEnabled(False)
        self._pilot.setEnabled(False)
        self._work.start(
            lambda *_: edit_panel.start(study, pilot=pilot),
            lambda _: self.session.changed.emit(),
            self._show_problem,
        )

    def _remove(self, gone: RubricQuestion | Rater | Check) -> None:
        draft = self._panel

        def kept(things: tuple[Any, ...]) -> tuple[Any, ...]:
            return tuple(each for each in things if each != gone)

        self._change(
            rubric=draft.rubric.but(questions=kept(draft.rubric.questions)),
            raters=kept(draft.raters),
            checks=kept(draft.checks),
        )
        back = {"rubric": draft.rubric, "raters": draft.raters, "checks": draft.checks}
        changed = {name: value for name, value in back.items() if value != getattr(self._panel, name)}
        self.session.tell("note", "Removed.", ("Put it back", lambda: self._change(**changed)))

    def _move_up(self, place: int) -> None:
        questions = list(self._panel.rubric.questions)
        questions.insert(place - 1, questions.pop(place))
        self._save_rubric(self._panel.rubric.but(questions=tuple(questions)))

    def _tick_model(self, name: str, on: bool) -> None:
        others = [each for each in rated_models(self._panel, self.session.setup) if each != name]
        self._change(models=(*others, *[name] * on))

    def _show_lists(self, draft: Panel) -> None:
        for box in (self._questions, self._raters, self._checks):
            clear(box)
        self._questions.addWidget(
            line(
                "Guidance",
                shortened(draft.rubric.guidance, 260) or "None yet.",
                ("Change", self._edit_guidance),
            )
        )
        for place, question in enumerate(draft.rubric.questions):
            links: list[tuple[str, Action]] = [("↑", partial(self._move_up, place))] * bool(
                place and not question.typed
            )
            links += [
                ("Change", partial(self._ask, question.kind, question)),
                ("Remove", partial(self._remove, question)),
            ]
            self._questions.addWidget(line(question.wording, question_words(question), *links))
        for rater in draft.raters:
            change = partial(rater_dialogs.edit_rater, self.session, self, rater)
            self._raters.addWidget(
                line(
                    rater.name,
                    rater_dialogs.about(rater),
                    ("Change", change),
                    ("Remove", partial(self._remove, rater)),
                )
            )
        for check in draft.checks:
            known = (
                f"{q.title}: {q.words_for(check.expected[q.key])}"
                for q in draft.rubric.questions
                if q.key in check.expected
            )
            self._checks.addWidget(
                line(shortened(check.text, 90), " · ".join(known), ("Remove", partial(self._remove, check)))
            )
        self._checking.setVisible(any(not question.typed for question in draft.rubric.asked(1)))

    def refresh(self) -> None:
        study, setup = self.session.study, self.session.setup
        if study.ratings is None or (draft := self._panel).started:
            return
        self._show_lists(draft)
        self.draw.show_draw(draft.draw, self.session)
        boxes = [QCheckBox(literal(spec.name, 60)) for spec in setup.models]
        for box, spec in zip(boxes, setup.models, strict=True):
            box.setChecked(spec.name in rated_models(draft, setup))
            box.toggled.connect(partial(self._tick_model, spec.name))
        self._models.set_items(boxes)
        seen = listed(column.name for column in packets.shown_columns(study, draft))
        self._columns.setText(f"Raters see {shortened(seen, 200) or 'nothing of the case'}.")
        counts = range(1, max(len(draft.raters), 1) + 1)
        self._per_item.offer(
            ((n, f"{n} raters see each item" if n > 1 else "1 rater sees each item") for n in counts),
            min(draft.per_item, counts[-1]),
        )
        named = (
            (c.name, f"Match languages to {c.name}")
            for c in setup.columns
            if c.kind == "category" and c.role != "answers"
        )
        self._language.offer([(None, "Any rater gets any case"), *named], draft.language_column)
        self._language.setVisible(any(rater.languages for rater in draft.raters))

        def plan(*_: object) -> tuple[str, list[Message]]:
            planned = edit_panel.planned(study, random.Random(0))
            cautions = packets.cautions(PanelRecord(planned), packets.Fields(study, planned))
            return planning.forecast(planned), [*edit_panel.short_of_raters(study, planned), *cautions]

        self._planning.start(plan, lambda found: self._show_plan(*found), self._show_problem)

    def _show_plan(self, forecast: str, cautions: list[Message]) -> None:
        self.forecast.setText(forecast)
        self.start.setEnabled(bool(forecast))
        self._pilot.setEnabled(bool(forecast))
        self.problem.hide()
        clear(self._cautions)
        if cautions:
            notice_in(self._cautions, "caution", joined(*cautions))

    def _show_problem(self, error: Exception) -> None:
        self._show_plan("", [])
        study = self.session.study
        needs_run = study.run is None or study.out_of_date or bool(study.run.sampled_from)
        self.problem.say(
            "caution", unexpected_errors.message_for(error), [("Run", self.session.run)] * needs_run
        )
