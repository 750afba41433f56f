"""Writing an item template, with fresh items shown as it is typed."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QLineEdit, QMenu, QPlainTextEdit, QWidget

from workbench.domain.errors import InputError
from workbench.domain.language_scenario import ItemTemplate
from workbench.scenarios.language import languages
from workbench.ui import messages
from workbench.ui.jobs import JobRunner
from workbench.ui.widgets.basics import (
    Choice,
    add_item,
    button,
    clear,
    column,
    label,
    menu_button,
    named,
    row,
    scrolling,
    text_field,
)
from workbench.ui.widgets.cards import Card, Notice
from workbench.ui.widgets.forms import Dialog
from workbench.workspace import unexpected_errors
from workbench.workspace.scenarios.item_template_form import TypedPhrasing, TypedSlot, TypedTemplate, examples

_SLOT_HEADS = ("Slot", "From", "To", "Step", "To, at hardest", "Or a formula")
_INTRO = "Write {slot} where a number or a word goes. Each seed draws new items, so none can be memorised."
_FORMULAS = "Use + - * / ^, < > =, and, or, if(test, yes, no), min, max, abs, round, floor, ceil, mod, whole."


def text_box(name: str, example: str, lines: int) -> QPlainTextEdit:
    box = named(QPlainTextEdit(), name)
    box.setPlaceholderText(example)
    box.setTabChangesFocus(True)
    box.setFixedHeight(box.fontMetrics().lineSpacing() * lines + 16)
    return box


class TemplateDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        job_runner: JobRunner,
        template: ItemTemplate,
        keep: Callable[[ItemTemplate], None],
    ) -> None:
        self._template, self._keep, self._job_runner, self._seed = template, keep, job_runner, 0
        typed = TypedTemplate.of(template)
        self._phrasings, self._language = dict(typed.phrasings), next(iter(typed.phrasings))
        self._slots: list[list[QLineEdit]] = []
        self._title, self._context = text_field("Name"), text_field("Context", "Billing")
        self._answer = text_field("Formula for the answer", "price * count")
        self._conditions = text_field("Conditions", "count > 1; whole(price / 2)")
        self._text = text_box("Text", "{name} buys {count} tickets at ${price} each.", 3)
        self._question = text_field("Question", "How many dollars does {name} pay?")
        self._words = text_box("Lists of words", "name: Amara, Daniel, Priya", 2)
        self._details = text_box("Distracting details", "One to a line. Each {n} becomes a number.", 3)
        self._languages = Choice("Language", self._switch, width=10)
        self._remove = button("Remove this language", self._remove_language, "link")
        self._grid, self._shown, self._problem = QGridLayout(), column(spacing=6), Notice()
        examples_card = Card("Fresh items", "", button("Draw again", self._draw_again, "link"))
        examples_card.body.addWidget(self._problem)
        examples_card.body.addWidget(scrolling(column(self._shown, None)), 1)
        examples_card.setFixedWidth(330)
        content = row(scrolling(self._form()), examples_card, spacing=12, grow=0)
        super().__init__(parent, "Item template", _INTRO, content, apply=self._save)
        self._pause = QTimer(self, singleShot=True, interval=150)
        self._pause.timeout.connect(self._preview)
        self.finished.connect(self._pause.stop)
        self.finished.connect(lambda _: job_runner.cancel())
        lines = (self._title, self._context, self._answer, self._conditions)
        values = (typed.title, typed.context, typed.answer, typed.conditions)
        for field, value in zip(lines, values, strict=True):
            field.setText(value)
        self._show_slots(typed.slots)
        self._show_phrasing()
        for each in (*lines, self._text, self._question, self._words, self._details):
            each.textChanged.connect(self._typed)
        self.resize(1080, 660)
        self._preview()

    def _form(self) -> QGridLayout:
        form = QGridLayout()
        form.setContentsMargins(0, 0, 8, 0)
        add_slot = button("+ Add slot", lambda: self._show_slots([*self._typed_slots(), TypedSlot()]), "link")
        more = menu_button("+ Add language", self._fill_languages, "link")
        fields = {
            "Name": row(self._title, label("Context", wrap=False), self._context),
            "Language": row(self._languages, more, self._remove, None),
            "Text": row(self._text),
            "Question": row(self._question),
            "Numbers": column(self._grid, row(add_slot, None), spacing=2),
            "Conditions": row(self._conditions),
            "Answer": column(self._answer, label(_FORMULAS, "quiet"), spacing=2),
            "Words": row(self._words),
            "Distractions": row(self._details),
        }
        for line, (title, field) in enumerate(fields.items()):
            form.addWidget(label(title, wrap=False), line, 0)
            form.addLayout(field, line, 1)
        form.setRowStretch(len(fields), 1)
        return form

    def _typed_slots(self) -> list[TypedSlot]:
        return [TypedSlot(*(field.text() for field in fields)) for fields in self._slots]

    def _show_slots(self, slots: Sequence[TypedSlot]) -> None:
        clear(self._grid)
        self._slots, last = [], self._question
        for place, head in enumerate(_SLOT_HEADS):
            self._grid.addWidget(label(head, "quiet", wrap=False), 0, place)
        for line, slot in enumerate(slots, 1):
            self._slots.append([text_field(f"{head} {line}") for head in _SLOT_HEADS])
            for place, (field, value) in enumerate(zip(self._slots[-1], slot, strict=True)):
                field.setText(value)
                field.textChanged.connect(self._typed)
                self._grid.addWidget(field, line, place)
                QWidget.setTabOrder(last, last := field)
            drop = button("✕", partial(self._drop_slot, line - 1), "link", f"Remove slot {line}")
            self._grid.addWidget(drop, line, len(_SLOT_HEADS))
        self._typed()

    def _drop_slot(self, place: int) -> None:
        self._show_slots([slot for each, slot in enumerate(self._typed_slots()) if each != place])

    def _show_phrasing(self) -> None:
        typed = self._phrasings[self._language]
        self._text.setPlainText(typed.text)
        self._question.setText(typed.question)
        self._words.setPlainText(typed.words)
        self._details.setPlainText(typed.details)
        self._languages.offer([(code, languages.title(code)) for code in self._phrasings], self._language)
        self._remove.setVisible(len(self._phrasings) > 1)

    def _read(self) -> TypedTemplate:
        self._phrasings[self._language] = TypedPhrasing(
            self._text.toPlainText(),
            self._question.text(),
            self._words.toPlainText(),
            self._details.toPlainText(),
        )
        fields = (self._title, self._context, self._conditions, self._answer)
        title, context, conditions, answer = (field.text() for field in fields)
        return TypedTemplate(title, context, conditions, answer, self._typed_slots(), dict(self._phrasings))

    def _switch(self, language: str) -> None:
        self._read()
        # A new language starts from the text in view, so that its slots are not forgotten.
        self._phrasings.setdefault(language, self._phrasings[self._language])
        self._language = language
        self._show_phrasing()

    def _fill_languages(self, menu: QMenu) -> None:
        for code in sorted(set(languages.known()) - set(self._phrasings), key=languages.title):
            add_item(menu, languages.title(code), partial(self._switch, code))

    def _remove_language(self) -> None:
        del self._phrasings[self._language]
        self._language = next(iter(self._phrasings))
        self._show_phrasing()

    def _typed(self, *_: object) -> None:
        self._pause.start()

    def _draw_again(self) -> None:
        self._seed += 1
        self._preview()

    def _preview(self) -> None:
        typed, language, seed = self._read(), self._language, self._seed
        self._job_runner.start(
            lambda *_: examples(typed.parsed(self._template), language, seed), self._show_items, self._failed
        )

    def _show_items(self, found: list[tuple[str, str]]) -> None:
        self._problem.say("note", "")
        clear(self._shown)
        for text, answer in found:
            self._shown.addWidget(label(text))
            self._shown.addWidget(label(answer, "strong"))

    def _failed(self, error: Exception) -> None:
        clear(self._shown)
        self._problem.say("caution", unexpected_errors.message_for(error))

    def _save(self) -> None:
        template = self._read().parsed(self._template)
        texts = [(each.text, each.question) for each in template.phrasings.values()]
        if len(set(texts)) < len(texts):
            raise InputError(messages.untranslated_text())
        examples(template, self._language, 0, 1)
        self._keep(template)
