"""Where a panel stands among its stages, the step to the next, and what its pilot has shown."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QMenu, QProgressBar, QWidget

from workbench.domain.rating.panel import Panel, PanelRecord, Stage
from workbench.domain.rating.rubric import QuestionKind, Rubric, RubricQuestion
from workbench.domain.wording import counted, day, listed
from workbench.panel import rubrics
from workbench.results.ratings.figures import Ratings
from workbench.results.ratings.stages import pilot_readings, settling_queue
from workbench.ui.rating import rater_dialogs, rubric_dialogs
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Action, add_items, button, clear, label, menu_button, named, row
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.rating import edit_panel, stages

_TITLES: dict[Stage, str] = {"pilot": "Pilot", "rate": "Rate", "settle": "Settle", "closed": "Close"}
_LATER = "Any later change is marked in the report, with the figure before it."


def _chip(title: str, state: str) -> QWidget:
    made = label(
        {"done": "✓ ", "now": "● "}.get(state, "") + title,
        "strong" if state == "now" else "quiet",
        wrap=False,
    )
    made.setProperty("level", {"done": "good", "now": "note"}.get(state, ""))
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    made.setFixedSize(104, 28)
    return made


def ask_to_unblind(session: Session, parent: QWidget, then: Action = lambda: None) -> None:
    def apply() -> None:
        stages.unblind(session.study)
        session.changed.emit()
        then()

    intro = f"The report will say that you chose to see them before closing the panel. {_LATER}"
    Dialog(
        parent, "Show which model gave each answer?", f"{intro} This cannot be undone.", apply=apply
    ).open()


class StageCard(Card):
    went_to_settle = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.title.hide()
        self._session, self._work = session, session.job_runner(must_finish=True)
        self._strip, self.sentence = row(spacing=6), label()
        self.body.addLayout(self._strip)
        self.body.addSpacing(4)
        self.body.addWidget(self.sentence)

    def _do(self, action: Callable[..., object], *given: object, then: Action = lambda: None) -> None:
        def done(_: object) -> None:
            self._session.changed.emit()
            then()

        self._work.start(lambda *_: action(self._session.study, *given), done)

    def _new_files(self) -> None:
        self._session.tell("good", "Drawn. Raters who work elsewhere need a new file.")

    def _end_pilot(self, panel: Panel) -> None:
        fields = rater_dialogs.DrawFields()
        fields.show_draw(panel.draw, self._session)
        intro = (
            "This freezes the rubric and draws the cases that count. The pilot’s ratings are in no figure."
        )

        def apply() -> None:
            self._do(stages.end_pilot, fields.draw(), then=self._new_files)

        Dialog(self, "Start rating", intro, fields, apply=apply).open()

    def _close(self, left: str) -> None:
        intro = (
            f"Still open: {left}. " * bool(left)
            + f"Closing shows which model gave each answer, and the figures. {_LATER}"
        )
        Dialog(self, "Close the panel?", intro, apply=partial(self._do, stages.move_to, "closed")).open()

    def _steps(self, record: PanelRecord) -> tuple[str, list[QWidget]]:
        panel, (done, wanted) = record.panel, record.progress
        if panel.stage == "pilot":
            again = partial(self._do, stages.pilot_again, edit_panel.PILOT_CASES, then=self._new_files)
            said = "Every rater tries the same few cases. Reword any question that they read differently."
            return (
                said if wanted else f"The rubric is now version {panel.version}. Try it, or start rating.",
                [
                    button("Pilot more cases" if wanted else "Pilot this version", again),
                    button("Start rating…", partial(self._end_pilot, panel), "primary" * (done == wanted)),
                ],
            )
        if panel.closed:
            reopen = button("Reopen", partial(self._do, stages.move_to, "settle"))
            return f"Closed on {day(panel.closed)}. {_LATER}", [reopen]
        queue = settling_queue(Ratings(record, self._session.study.cases(panel.setup)))
        unsettled = sum(not each.settled for each in queue)
        owed = [f"{counted(wanted - done, 'rating')} to come"] * (done < wanted)
        left = listed(owed + [f"{counted(unsettled, 'item')} to settle"] * bool(unsettled))
        said = f"{left}." if left else "Every rating is in, and nothing is left to settle."
        settle = partial(self._do, stages.move_to, "settle", then=self.went_to_settle.emit)
        if panel.stage == "rate" and left:
            return said, [button("Go on to settling", settle, "primary" * (done == wanted))]
        close = button("Close the panel…", partial(self._close, left), "primary" * (not left))
        return said, [*[button("Go on settling", settle, "primary") for _ in range(bool(unsettled))], close]

    def show_record(self, record: PanelRecord) -> None:
        panel, order = record.panel, list(_TITLES)
        clear(self._strip)
        piloted, now = any(item.drawn == "pilot" for item in panel.items), order.index(panel.stage)
        for place, (stage, title) in enumerate(_TITLES.items()):
            state = "done" if place < now or panel.closed else "now" if place == now else ""
            skipped = stage == "pilot" and not piloted
            self._strip.addWidget(_chip("No pilot", "") if skipped else _chip(title, state))
            self._strip.addWidget(label("›" * (stage != "closed"), "quiet", wrap=False))
        sentence, steps = self._steps(record)
        self._strip.addStretch(1)
        for each in steps:
            self._strip.addWidget(each)
        self.sentence.setText(sentence)


class PilotCard(Card):
    went_to_items = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(
            "Which questions do raters read differently?",
            "",
            button("Read those items", lambda: self.went_to_items.emit(), "link"),
            button("Change the guidance", self._edit_guidance, "link"),
            menu_button("Add a question ▾", self._offer_kinds, "link"),
        )
        self._session, self._grid = session, QGridLayout()
        self._grid.setHorizontalSpacing(12)
        self._grid.setColumnStretch(0, 1)
        self.body.addLayout(self._grid)

    @property
    def _rubric(self) -> Rubric:
        return edit_panel.current(self._session.study).panel.rubric

    def _amend(self, rubric: Rubric) -> None:
        stages.amend(self._session.study, rubric)
        self._session.changed.emit()

    def _ask(self, kind: QuestionKind, old: RubricQuestion | None = None) -> None:
        # The dialog knows the question by identity, and a merge may have replaced the record since.
        rubric_dialogs.edit_question(
            self, kind, old and self._rubric.question(old.key), self._rubric, self._amend
        )

    def _offer_kinds(self, menu: QMenu) -> None:
        add_items(menu, ((words, partial(self._ask, kind)) for kind, words in rubrics.KINDS.items()))

    def _edit_guidance(self) -> None:
        text = rubric_dialogs.paragraph_field("Guidance", self._rubric.guidance, 150)

        def apply() -> None:
            self._amend(self._rubric.but(guidance=text.toPlainText().strip()))

        Dialog(self, "Guidance", "Raters see it beside every item.", text, apply=apply).open()

    def _remove(self, key: str) -> None:
        def apply() -> None:
            self._amend(self._rubric.but(questions=tuple(q for q in self._rubric.questions if q.key != key)))

        Dialog(self, "Remove this question?", "The pilot’s answers to it are kept.", apply=apply).open()

    def show_record(self, record: PanelRecord) -> None:
        clear(self._grid)
        version, readings = pilot_readings(record)
        by_key = {each.question.key: each for each in readings}
        self.say(self.title.text(), f"As piloted under version {version}." * (record.panel.version > 1))
        for place, question in enumerate(record.panel.rubric.measured):
            found = by_key.get(question.key)
            apart, compared = (len(found.apart), found.compared) if found else (0, 0)
            said = f"Far apart on {apart} of {compared}" if compared else "Not yet rated twice"
            bar = named(QProgressBar(textVisible=False, maximum=max(compared, 1), value=apart), said)
            bar.setFixedWidth(180)
            cells = (
                label(question.wording, "strong"),
                bar,
                label(
                    said + "; since amended" * bool(found and found.question != question), "quiet", wrap=False
                ),
                button(
                    "Change", partial(self._ask, question.kind, question), "link", f"Change {question.title}"
                ),
                button("Remove", partial(self._remove, question.key), "link", f"Remove {question.title}"),
            )
            for at, widget in enumerate(cells):
                self._grid.addWidget(widget, place, at)
