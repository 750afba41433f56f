"""The rubric's questions, as controls."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QPushButton, QSizePolicy, QWidget

from workbench.domain.rating.rubric import Option, RubricQuestion
from workbench.domain.wording import listed, quoted
from workbench.panel.rating_session import RatingSession
from workbench.ui.widgets.basics import Label, button, column, label, named, restyle, row, scrolling

_KEYS = (
    "A number chooses, and Enter saves. ↑ and ↓ change question; Delete clears. ← → back and on. "
    "F2 comment, Esc to leave it. F4 flag. F8 skip. Space scrolls. "
    "F9 shows texts as typed. Ctrl with + or − changes their size."
)


def keys_for(question: RubricQuestion) -> list[str]:
    """A scale's own digits, so that pressing 1 never rates 0; otherwise each option's place."""
    if question.kind == "scale" and all(len(value) == 1 for value in question.values):
        return list(question.values)
    if question.kind == "scale" and question.values[:9] != tuple("123456789"):
        return [""] * len(question.options)
    return [str(place % 10) if place <= 10 else "" for place in range(1, len(question.options) + 1)]


class OptionButton(QPushButton):
    def __init__(self, key: str, option: Option) -> None:
        super().__init__()
        self.setProperty("role", "option")
        self.setCheckable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(option.title)
        self.setAccessibleDescription(option.description)
        self.key = label(key, "key", wrap=False)
        self.key.setFixedSize(20, 20)
        self.key.setAlignment(Qt.AlignmentFlag.AlignCenter)
        about = [label(option.description, "quiet")] if option.description else []
        self._box = row(self.key, column(label(option.title, "strong"), *about, spacing=0), spacing=9, grow=1)
        self._box.setContentsMargins(8, 4, 6, 4)
        self.key.setVisible(bool(key))
        self.setLayout(self._box)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def sizeHint(self) -> QSize:
        return self._box.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._box.minimumSize()


class _Alert(Label):
    def __init__(self) -> None:
        super().__init__("", None)
        self.setProperty("level", "problem")
        self.setWordWrap(True)
        self.setMargin(4)
        self.hide()

    def say(self, text: str) -> None:
        self.setText(text)
        self.setVisible(bool(text))


class ChoiceControl(QFrame):
    def __init__(self, question: RubricQuestion, chosen: Callable[[str], object]) -> None:
        super().__init__()
        self.question, self.keys = question, keys_for(question)
        self.buttons = [
            OptionButton(key, option) for key, option in zip(self.keys, question.options, strict=True)
        ]
        self._clear = button("Clear", partial(chosen, ""), "link", f"Clear {question.title}")
        self._alert, policy = _Alert(), self._clear.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._clear.setSizePolicy(policy)
        for each, value in zip(self.buttons, question.values, strict=True):
            each.clicked.connect(partial(lambda value, *_: chosen(value), value))
        across = question.kind == "yes-no" and not any(option.description for option in question.options)
        guidance = [label(question.guidance, "quiet")] if question.guidance else []
        options = (row if across else column)(*self.buttons, spacing=4)
        top = row(label(question.wording, "title"), self._clear, grow=0)
        self.setLayout(column(top, self._alert, *guidance, options, spacing=4))
        self.setProperty("role", "card")
        self.setContentsMargins(8, 5, 8, 8)
        self.setAccessibleName(question.wording)

    def value_for(self, key: str) -> str | None:
        return self.question.values[self.keys.index(key)] if key and key in self.keys else None

    def show_answer(self, value: str | None, rivals: tuple[str, ...], active: bool, picked: str) -> None:
        given = listed(quoted(self.question.words_for(each)) for each in rivals)
        self._alert.say(f"In different copies you answered {given}. Choose one." if rivals else "")
        self._clear.setVisible(bool(value))
        for each, own in zip(self.buttons, self.question.values, strict=True):
            each.setChecked(own == value and not rivals)
            if bool(each.property("picked")) != (own == picked):
                restyle(each, "picked", own == picked)
        for lit in (self, *(each.key for each in self.buttons)):
            if lit.property("active") != active:
                restyle(lit, "active", active)


class TextControl(QWidget):
    def __init__(self, question: RubricQuestion) -> None:
        super().__init__()
        self.question = question
        self.field = named(QPlainTextEdit(), question.wording)
        self.alert = _Alert()
        self.field.setTabChangesFocus(True)
        self.field.setFixedHeight(58)
        guidance = [label(question.guidance, "quiet")] if question.guidance else []
        self.setLayout(
            column(label(question.wording, "strong"), self.alert, *guidance, self.field, spacing=4)
        )


class QuestionList(QWidget):
    """An item's questions. Keys answer the active one, which is kept in sight, as the comment always is."""

    def __init__(self, rating_session: RatingSession, choose: Callable[[str, str], object]) -> None:
        super().__init__()
        self._rating_session, rubric = rating_session, rating_session.packet.rubric
        self.active: ChoiceControl | None = None
        self.picked: dict[str, str] = {}
        """Answers that were chosen by number, and are not yet saved."""
        self.digits = ""
        """The keys that chose them, which may yet prove to be the start of a sentence."""
        self._had_comment = False
        self._choosing = [ChoiceControl(q, partial(choose, q.key)) for q in rubric.measured]
        self.typed = [TextControl(question) for question in rubric.questions if question.typed]
        pinned = [each for each in self.typed if each.question == rubric.reason] or self.typed[:1]
        self._listed = [*self._choosing, *(each for each in self.typed if each not in pinned)]
        guidance = [label(rubric.guidance, "quiet")] if rubric.guidance else []
        side = column(*guidance, *self._listed, label(_KEYS, "quiet"), None, spacing=8)
        side.setContentsMargins(0, 0, 6, 0)
        self._side, self._more = scrolling(side), label(role="strong", wrap=False)
        self._more.setAlignment(Qt.AlignmentFlag.AlignCenter)
        bar = self._side.verticalScrollBar()
        bar.valueChanged.connect(self._say_more)
        bar.rangeChanged.connect(self._say_more)
        # Once the layout has made room for whatever has appeared.
        self._reveal = QTimer(self, singleShot=True, interval=0)
        self._reveal.timeout.connect(self._show_active)
        self.setLayout(column(self._side, self._more, *pinned, spacing=2, grow=0))
        self.setFixedWidth(384)

    @property
    def _asked(self) -> list[ChoiceControl]:
        return [each for each in self._choosing if each.question in self._rating_session.questions]

    @property
    def _comment(self) -> TextControl | None:
        wanted = self._rating_session.comment_at(self._rating_session.place)
        return next((each for each in self.typed if each.question == wanted), None)

    @property
    def writing(self) -> bool:
        return any(each.field is self.window().focusWidget() for each in self.typed)

    @property
    def new_words(self) -> str:
        """The comment, if all of it has been written since the item was shown."""
        box = self._comment
        return box.field.toPlainText().strip() if box and not self._had_comment else ""

    def show_item(self) -> None:
        rating_session, box = self._rating_session, self._comment
        self._had_comment = box is not None and box.question.key in rating_session.answers
        for control in self._choosing:
            control.setVisible(control.question in rating_session.questions)
        for each in self.typed:
            each.setVisible(each.question in rating_session.questions)
            each.field.setPlainText(rating_session.answers.get(each.question.key, ""))
            each.field.setPlaceholderText(f"About item {rating_session.place + 1:,}")
        self.active = self.active if self.active in self._asked else None
        self.show_answers()

    def show_answers(self) -> None:
        answers, conflicts = self._rating_session.answers, self._rating_session.conflicts
        for each in self._asked:
            key = each.question.key
            each.show_answer(
                answers.get(key), conflicts.get(key, ()), each is self.active, self.picked.get(key, "")
            )
        grave = self._rating_session.critical
        said = grave and quoted(f"{grave.title}: {grave.words_for(answers[grave.key])}")
        for box in self.typed:
            box.alert.say(
                f"{said} is critical. Say why, then choose Next." if said and box is self._comment else ""
            )

    def begin(self) -> None:
        """Whoever comes back to a finished item most likely means the answer that moved them on."""
        self._side.verticalScrollBar().setValue(0)
        if asked := self._asked:
            self.activate(asked[-1].question.key, onward=True)

    def activate(self, key: str, *, onward: bool = False) -> None:
        """`onward` goes on from that question to the next that is open, if any is."""
        keys = [each.question.key for each in self._asked]
        if key in keys:
            after = keys.index(key) + 1
            later = (each for each in keys[after:] + keys[:after] if each not in self.picked)
            open_ = filter(self._rating_session.is_open, later)
            self.active = self._asked[keys.index(next(open_, key) if onward else key)]
            self.show_answers()
            self._reveal.start()

    def pick(self, digit: str) -> None:
        self.digits += digit
        if self.active and (value := self.active.value_for(str(int(digit)))):
            key = self.active.question.key
            self.picked[key] = value
            self.activate(key, onward=self._rating_session.is_open(key))

    def unpick(self) -> dict[str, str]:
        """Gives what was picked, and goes back to the first of those questions."""
        picked, self.picked, self.digits = self.picked, {}, ""
        self.activate(next(iter(picked), ""))
        return picked

    def step(self, by: int) -> None:
        if self.active and 0 <= (place := self._asked.index(self.active) + by) < len(self._asked):
            self.activate(self._asked[place].question.key)

    def write_comment(self) -> None:
        if box := self._comment:
            if box in self._listed:
                self._side.ensureWidgetVisible(box)
            box.field.setFocus()
            box.field.moveCursor(box.field.textCursor().MoveOperation.End)

    def _show_active(self) -> None:
        if self.active:
            self._side.ensureWidgetVisible(self.active, 0, 8)
        self._say_more()

    def _say_more(self) -> None:
        end = max((each.geometry().bottom() for each in self._listed if not each.isHidden()), default=0)
        below = end > self._side.verticalScrollBar().value() + self._side.viewport().height() + 12
        self._more.setText("More questions ↓" if below else "")
