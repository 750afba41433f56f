"""The dialog that says how a case is put to a language model, with the first case as it will be asked."""

from typing import Any

from PySide6.QtWidgets import QFormLayout, QMenu, QPlainTextEdit, QWidget

from workbench.domain.errors import InputError
from workbench.domain.language import prompts
from workbench.domain.language.logged_scores import score_columns
from workbench.domain.setup import Setup
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, add_item, column, label, menu_button, named, row, text_field
from workbench.ui.widgets.checklist import Checklist
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.cases import edit_prompt

_CONFIDENCE = {
    "log-probabilities": "Its log-probabilities, where it gives them",
    "agreement": "Agreement of five more replies (six times the calls)",
    "stated": "A figure that it is asked to state",
    "none": "Do not ask",
}
_FIRST = {None: "Tell from the outcomes", 0: "0", 1: "1"}


class PromptDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        self._session, setup = session, session.setup
        given, cases = setup.asking, session.study.cases()
        names = [each.name for each in setup.columns if each.role not in ("outcome", "answers")]
        self._usual = prompts.usual_template(cases)
        self.template = named(QPlainTextEdit(given.template or self._usual, tabChangesFocus=True), "Prompt")
        self.template.setFixedHeight(76)
        self.instruction = text_field("How to answer", "The usual line for this kind of task")
        self.instruction.setText(given.instruction or "")
        self.shown = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "The first case, as asked")
        self._choices: dict[str, Choice] = {}
        self._ticks: dict[str, Checklist] = {}
        self._rows, lists = QFormLayout(), row(spacing=10)

        def fill(menu: QMenu) -> None:
            for name in names:
                add_item(menu, name, lambda name=name: self.template.insertPlainText(f"{{{name}}}"))  # type: ignore[misc]

        self._rows.addRow(label("How to answer", wrap=False), self.instruction)
        for part, title in (
            ("turns", "Earlier turns"),
            ("system", "Each case’s system prompt"),
            ("tools", "Tools"),
        ):
            self._offer(part, title, {None: "None"} | {name: name for name in names})
        self._offer("confidence", "Confidence from", dict(_CONFIDENCE.items()))
        self.pattern = text_field("Pattern", "Answer: (.+)")
        self.pattern.setText(given.pattern)
        if rules := edit_prompt.rules_on_offer(session.study, setup):
            usual: dict[Any, str] = {
                None: "The log’s own scores"
                if score_columns(cases.frame.columns)
                else "The usual rule for such answers"
            }
            self._offer("scorer", "What counts as right", usual | {each.name: each.title for each in rules})
            self._rows.addRow(label("Pattern (regular expression)", wrap=False), self.pattern)
        if setup.traits.options:
            self._offer("first_option", "Number of the first option", _FIRST)
        parts = {"options": "Options"} if setup.traits.options else {}
        for part, title in (parts | {"documents": "Reference documents"}).items():
            ticks = self._ticks[part] = Checklist(title)
            ticks.offer(list(dict.fromkeys((*getattr(given, part), *names))), getattr(given, part))
            ticks.list.setFixedHeight(100)
            ticks.list.itemChanged.connect(self._preview)
            lists.addLayout(column(label(title), ticks, spacing=3))
        top = row(label("Prompt"), None, menu_button("Insert a column ▾", fill, "link"))
        left = column(top, self.template, self._rows, lists, None, spacing=6)
        right = column(label("The first case, as a model will be asked it"), self.shown, spacing=6, grow=1)
        both = row(left, right, spacing=16)
        both.setStretch(0, 3)
        both.setStretch(1, 2)
        intro = "For every model, judge and rater. A name in braces stands for that column’s value."
        super().__init__(parent, "How is a language model asked?", intro, both, apply=self._keep)
        self.setMinimumWidth(980)
        self.template.textChanged.connect(self._preview)
        self.instruction.textChanged.connect(self._preview)
        self._preview()

    def _offer(self, part: str, title: str, choices: dict[Any, str]) -> None:
        choice = self._choices[part] = Choice(title, lambda _: self._preview(), width=24)
        choice.offer(choices.items(), getattr(self._session.setup.asking, part))
        self._rows.addRow(label(title, wrap=False), choice)

    @property
    def _by_pattern(self) -> bool:
        return "scorer" in self._choices and self._choices["scorer"].value == "pattern"

    def _changes(self) -> dict[str, Any]:
        template = self.template.toPlainText().strip()
        kept = self._session.setup.asking.instruction == "" and not self.instruction.isModified()
        return {
            "template": "" if template == self._usual else template,
            "instruction": self.instruction.text().strip() or ("" if kept else None),
            "pattern": self.pattern.text() if self._by_pattern else "",
            **{part: choice.value for part, choice in self._choices.items()},
            **{part: tuple(ticks.ticked) for part, ticks in self._ticks.items()},
        }

    def _changed(self) -> Setup:
        return edit_prompt.with_prompt(self._session.study, self._session.setup, **self._changes())

    def _preview(self) -> None:
        if "scorer" in self._choices:
            self._rows.setRowVisible(self.pattern, self._by_pattern)
        try:
            cases = self._session.study.cases(self._changed())
            self.shown.setPlainText(
                prompts.conversations(cases, cases.frame.head(1))[0].transcript()[:20_000]
            )
        except InputError as error:
            self.shown.setPlainText(error.message.full)

    def _keep(self) -> None:
        self._changed()
        changes = self._changes()
        self._session.edit_later(lambda setup: edit_prompt.with_prompt(self._session.study, setup, **changes))
