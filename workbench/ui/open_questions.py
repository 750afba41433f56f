"""Open questions as cards with a button for each answer, and the answers given so far."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QLayout, QMenu, QWidget

from workbench.domain.message import in_full
from workbench.domain.open_question import Choice, OpenQuestion
from workbench.domain.setup import Setup
from workbench.ui.session import Edit, Session
from workbench.ui.widgets.basics import (
    add_item,
    button,
    column,
    label,
    menu_button,
    refill,
    restyle,
    row,
)
from workbench.ui.widgets.cards import Card
from workbench.workspace.cases.edit_assumptions import with_answer, without_answer

_ACROSS = 2


class QuestionCards(QWidget):
    """Hidden while it is empty. With `rerun`, an answer that outdates the results runs the study."""

    def __init__(self, session: Session, *, rerun: bool = False) -> None:
        super().__init__()
        self._session, self._rerun = session, rerun
        self._box = column(spacing=10)
        self._box.setContentsMargins(0, 0, 0, 0)
        self.setLayout(self._box)
        self.hide()

    def show_questions(self, questions: Sequence[OpenQuestion], setup: Setup) -> None:
        cards = [self._card(each) for each in questions if not each.chosen(setup)]
        lines: list[QLayout | QWidget] = []
        for start in range(0, len(cards), _ACROSS):
            lines.append(line := row(*cards[start : start + _ACROSS], spacing=10))
            for place in range(line.count()):
                line.setStretch(place, 1)
        if setup.assumptions:
            answers = menu_button(
                f"Your answers ({len(setup.assumptions)}) ▾", partial(self._fill, questions, setup), "link"
            )
            lines.append(row(answers, None))
        refill(self._box, lines, spacing=10)
        self.setVisible(bool(lines))

    def _card(self, question: OpenQuestion) -> Card:
        card = Card(question.asked, question.evidence)
        restyle(card, "role", "question")
        answers = row(spacing=14)
        for choice in question.choices:
            answer = button(choice.words, partial(self._answer, question, choice))
            answer.setAccessibleDescription(in_full(question.asked))
            answers.addLayout(column(answer, label(choice.effect, "quiet"), None, spacing=3), 1)
        card.body.addLayout(answers)
        return card

    def _fill(self, questions: Sequence[OpenQuestion], setup: Setup, menu: QMenu) -> None:
        """An answer may have come from a flag or an earlier file, with no question behind it now."""
        by_key = {each.key: each for each in questions}
        for key, value in setup.assumptions.items():
            question = by_key.get(key)
            chosen = question and question.chosen(setup)
            said = f"{in_full(question.asked)} {chosen.words}" if question and chosen else f"{key} = {value}"
            add_item(menu, f"Take back: {said}", partial(self._take_back, key))

    def _answer(self, question: OpenQuestion, choice: Choice) -> None:
        self._edit(lambda setup: with_answer(self._session.study, setup, question, choice))

    def _take_back(self, key: str) -> None:
        self._edit(lambda setup: without_answer(self._session.study, setup, key))

    def _edit(self, edit: Edit) -> None:
        session = self._session
        was_current = not session.study.out_of_date

        def then() -> None:
            if self._rerun and was_current and session.study.out_of_date:
                session.run(quick=bool(session.study.run and session.study.run.sampled_from))

        session.edit_later(edit, then=then)
