"""What the reviewer writes for the report."""

from collections.abc import Callable
from datetime import date
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFocusEvent, QHideEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from workbench.domain.errors import InputError
from workbench.domain.setup import Setup
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, column, label, named, text_field
from workbench.ui.widgets.cards import Card
from workbench.workspace.criteria import edit_criteria
from workbench.workspace.report import edit_report

_OF_STUDY = {
    "question": ("The question under review", "Should this model…?"),
    "origin": ("Where the cases come from", "Who collected them, and when"),
}
_PARAGRAPHS = {
    "intended_use": ("Intended use", "Who will use it, on whom, to decide what"),
    "excluded_use": ("Excluded use", "What it must not be used for"),
    "monitoring": ("Monitoring plan", "What is watched, by whom, how often, and what stops it"),
    "summary": ("Your summary, for page one", "What a reader with two minutes should take away"),
    "conditions": ("Conditions", "What must be done before or during use"),
}
_PAUSE_MS = 1_500


class Paragraph(QPlainTextEdit):
    """Saved after a pause in typing, and on leaving it."""

    def __init__(self, name: str, example: str, keep: Callable[[str], object]) -> None:
        super().__init__(placeholderText=example, tabChangesFocus=True)
        named(self, name).setFixedHeight(66)
        self._keep, self._pause = keep, QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._apply)
        self.textChanged.connect(self._pause.start)

    def _apply(self) -> None:
        self._pause.stop()
        if self.document().isModified():
            self.document().setModified(False)
            self._keep(self.toPlainText().strip())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._apply()

    def hideEvent(self, event: QHideEvent) -> None:
        self._apply()

    def offer(self, text: str) -> None:
        if not self.document().isModified() and self.toPlainText().strip() != text:
            self.setPlainText(text)
            self.document().setModified(False)


class ReviewerText:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._lines = {
            "title": text_field("Title"),
            "next_review": text_field("Next review", "Year-month-day, such as 2030-06-30"),
        }
        for key, line in self._lines.items():
            line.editingFinished.connect(partial(self._typed, key, line))
        self._paragraphs = {
            key: Paragraph(*words, partial(self._keep, key))
            for key, words in (_OF_STUDY | _PARAGRAPHS).items()
        }
        self._current = Choice(
            "The model in use today", lambda name: session.edit(lambda s: edit_criteria.with_current(s, name))
        )
        self._decision = Choice("Decision", self._decide)
        lines, texts = self._lines, self._paragraphs
        self.cards = (
            self._card(
                "What should the reader know?",
                lines["title"],
                texts["question"],
                texts["origin"],
                texts["intended_use"],
                texts["excluded_use"],
                self._current,
            ),
            self._card(
                "What have you decided?",
                texts["summary"],
                self._decision,
                texts["conditions"],
                texts["monitoring"],
                lines["next_review"],
            ),
        )

    def _card(self, title: str, *fields: QWidget) -> Card:
        card = Card(title)
        for field in fields:
            card.body.addSpacing(4)
            card.body.addLayout(column(label(field.accessibleName(), "quiet"), field, spacing=3))
        return card

    def _keep(self, key: str, value: object) -> None:
        change = Setup.but if key in _OF_STUDY else Setup.with_review
        self._session.edit(lambda setup: change(setup, **{key: value}))

    def _decide(self, decision: str) -> None:
        self._session.edit(lambda setup: setup.with_review(decision=decision, decided_on=date.today()))

    def _typed(self, key: str, line: QLineEdit) -> None:
        if not line.isModified():
            return
        text = line.text().strip()
        try:
            day = edit_report.parse_day(text) if key == "next_review" else None
        except InputError as error:
            self._session.failed.emit(error)
            return
        line.setModified(False)
        if key == "next_review":
            self._keep(key, day)
        else:
            self._session.edit(lambda setup: setup.but(title=text or setup.title))

    def show_setup(self, setup: Setup) -> None:
        review = setup.review
        for key, line in self._lines.items():
            text = str(review.next_review or "") if key == "next_review" else setup.title
            if not line.isModified() and line.text() != text:
                line.setText(text)
                line.setCursorPosition(0)
        for key, box in self._paragraphs.items():
            box.offer(getattr(setup if key in _OF_STUDY else review, key))
        current = next((spec.name for spec in setup.models if spec.current), None)
        self._current.offer(
            [(None, "None of these"), *((spec.name, spec.name) for spec in setup.models)], current
        )
        offered = dict.fromkeys(filter(None, (*edit_report.decisions(setup), review.decision)))
        self._decision.offer(
            [("", "Leave a line for it"), *((each, each) for each in offered)], review.decision
        )
