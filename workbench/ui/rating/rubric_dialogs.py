"""Dialogs for a rubric's questions, and for check items."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from workbench.domain.errors import InputError
from workbench.domain.rating.packet import Shown
from workbench.domain.rating.panel import Check
from workbench.domain.rating.rubric import Option, QuestionKind, Rubric, RubricQuestion
from workbench.domain.wording import shortened
from workbench.panel import rubrics
from workbench.tasks.glossary import term
from workbench.ui import messages
from workbench.ui.rating.item_view import ItemView
from workbench.ui.widgets.basics import Choice, button, clear, holding, label, named, row, text_field, tip
from workbench.ui.widgets.forms import Dialog

_GOOD_END = {
    "scale": ("The highest point", "The lowest point"),
    "yes-no": ("Yes", "No"),
    "category": ("The first category", "Any but the first category"),
}


def form(*lines: tuple[str, QWidget]) -> QFormLayout:
    made = QFormLayout()
    for title, field in lines:
        made.addRow(label(title, wrap=False), field)
    return made


def filled(name: str, text: str, example: str = "") -> QLineEdit:
    field = text_field(name, example)
    field.setText(text)
    field.setCursorPosition(0)
    return field


def paragraph_field(name: str, text: str, height: int = 64) -> QPlainTextEdit:
    field = named(QPlainTextEdit(), name)
    field.setPlainText(text)
    field.setTabChangesFocus(True)
    field.setFixedHeight(height)
    return field


class _Options(QWidget):
    """A line for each answer: its name, what it means, and whether it is critical."""

    def __init__(self, kind: QuestionKind, options: Sequence[Option]) -> None:
        super().__init__()
        self._kind, self._grid = kind, QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnStretch(1, 2)
        self._grid.setColumnStretch(2, 5)
        self._lines: list[tuple[Option, QLineEdit, QLineEdit, QCheckBox]] = []
        self._show(list(options))

    def options(self) -> list[Option]:
        return [
            option.but(
                label=name.text().strip(), description=meaning.text().strip(), critical=critical.isChecked()
            )
            for option, name, meaning, critical in self._lines
        ]

    def _remover(self, place: int) -> QWidget:
        def remove() -> None:
            self._show([option for at, option in enumerate(self.options()) if at != place])

        return button("✕", remove, "link", f"Remove answer {place + 1}")

    def _show(self, options: list[Option]) -> None:
        clear(self._grid)
        self._lines, free = [], self._kind != "yes-no"
        for place, option in enumerate(options):
            number = place + 1
            name = filled(
                f"Name of answer {number}", option.title if self._kind == "category" else option.label, "Name"
            )
            name.setReadOnly(not free)
            meaning = filled(f"Meaning of answer {number}", option.description, "When to choose it")
            critical = named(QCheckBox("Critical"), f"Answer {number} is critical")
            critical.setChecked(option.critical)
            critical.setToolTip(tip(term("critical_answer").explanation))
            self._lines.append((option, name, meaning, critical))
            cells = [label(str(number), "quiet", wrap=False), name, meaning, critical]
            for at, widget in enumerate(
                [*cells, self._remover(place)] if free and len(options) > 2 else cells
            ):
                self._grid.addWidget(widget, place, at)
        if free and len(options) < rubrics.MOST_OPTIONS:
            more = button("Add an answer", lambda: self._show([*self.options(), Option(value="")]), "link")
            self._grid.addWidget(more, len(options), 1)


def edit_question(
    parent: QWidget,
    kind: QuestionKind,
    old: RubricQuestion | None,
    rubric: Rubric,
    save: Callable[[Rubric], None],
) -> None:
    usual = {"preference": "Preferred", "comment": "Comment", "correction": "Right answer"}.get(kind, "")
    title = filled("Short name", old.title if old else usual, "Such as Accuracy")
    text = filled("Question", old.text if old else "", "As raters will read it")
    guidance = paragraph_field("Guidance", old.guidance if old else "", 52)
    fields = form(("Short name", title), ("Question", text), ("Guidance", guidance))
    given = old.options if old else rubrics.usual_options(kind)
    options, better = _Options(kind, given) if kind in _GOOD_END else None, Choice("Which is good")
    if options:
        better.offer(zip((1, -1), _GOOD_END[kind], strict=True), old.better if old else 1)
        fields.addRow(label("Answers", wrap=False), options)
        fields.addRow(label("Which is good", wrap=False), better)

    def apply() -> None:
        others = [each for each in rubric.questions if each is not old]
        typed = title.text(), text.text(), guidance.toPlainText()
        good: Any = better.value or 1
        new = rubrics.built(
            kind, *typed, options.options() if options else given, good, others, old.key if old else None
        )
        questions = [new if each is old else each for each in rubric.questions] if old else [*others, new]
        save(rubric.but(questions=tuple(sorted(questions, key=lambda question: question.typed))))

    about = {
        "scale": "Describe each point, so that two raters mean the same by it.",
        "category": "The share of answers put in the first category is the one that charts and criteria use.",
        "preference": "Raters see two models’ answers side by side, and choose one or call a tie.",
        "yes-no": "Mark an answer as critical to have each such case counted and listed.",
    }.get(kind, "Raters answer in their own words, if they wish.")
    dialog = Dialog(parent, rubrics.KINDS[kind], about, fields, apply=apply)
    dialog.setMinimumWidth(760 if options else 540)
    dialog.open()


def answer_choices(
    questions: Sequence[RubricQuestion], given: dict[str, str], none: str
) -> dict[str, Choice]:
    choices = {}
    for question in questions:
        choices[question.key] = Choice(question.title, width=24)
        offered = ((value, question.words_for(value)) for value in question.values)
        choices[question.key].offer([(None, none), *offered], given.get(question.key))
    return choices


def chosen(choices: dict[str, Choice]) -> dict[str, str]:
    return {key: str(choice.value) for key, choice in choices.items() if choice.value is not None}


def add_check(
    parent: QWidget,
    rubric: Rubric,
    cases: Sequence[tuple[int, Sequence[Shown]]],
    save: Callable[[Check], None],
) -> None:
    """`cases` holds a few to choose from, each with its row."""
    view, text = ItemView(13), paragraph_field("Your answer", "", 60)
    view.setMinimumHeight(260)
    questions = [question for question in rubric.asked(1) if not question.typed]
    choices, place = answer_choices(questions, {}, "Not checked"), [0]

    def show(step: int = 0) -> None:
        place[0] = (place[0] + step) % len(cases)
        view.show_item(cases[place[0]][1], ())

    def apply() -> None:
        if not text.toPlainText().strip() or not chosen(choices):
            raise InputError(messages.incomplete_check())
        save(Check(row=cases[place[0]][0], text=text.toPlainText().strip(), expected=chosen(choices)))

    show()
    fields = form(("Your answer", text), *((shortened(q.title, 30), choices[q.key]) for q in questions))
    intro = f"{term('check_item').explanation} Make it plainly good or plainly bad, in the models’ own style."
    other = holding(row(None, button("Show another case", lambda: show(1), "link")))
    dialog = Dialog(parent, "Add a check item", intro, view, other, fields, apply=apply)
    dialog.setMinimumWidth(720)
    dialog.open()
