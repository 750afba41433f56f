"""The dialog for one model's own prompt, with the first case as that model will be asked it."""

from dataclasses import replace

from PySide6.QtWidgets import QMenu, QPlainTextEdit, QWidget

from workbench.domain.errors import InputError
from workbench.domain.language import own_prompt, prompts
from workbench.domain.setup import OwnPrompt, Setup
from workbench.ui.session import Session
from workbench.ui.widgets.basics import add_item, column, label, menu_button, named, row, text_field
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.models import model_prompts

_PLAIN = f"{{{own_prompt.QUESTION}}}"


class OwnPromptDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, name: str) -> None:
        self._session, self._name, spec = session, name, session.setup.model(name)
        self._has_system = model_prompts.takes_system(session.study, spec)
        self.system, self.template, self.shown = (
            named(QPlainTextEdit(tabChangesFocus=True), title)
            for title in ("System prompt", "Message", "The first case, as asked")
        )
        self.system.setPlainText(str(spec.settings.get("system") or ""))
        self.system.setPlaceholderText("You are a support agent. Answer from the article only.")
        self.template.setPlainText(spec.prompt.template or _PLAIN)
        self.shown.setReadOnly(True)
        self.instruction = text_field("How to answer", "As for the other models")
        self.instruction.setText(spec.prompt.instruction or "")
        left = column(
            *(label("System prompt"), self.system) * self._has_system,
            row(label("Message"), None, menu_button("Insert ▾", self._fill, "link")),
            self.template,
            label("How to answer"),
            self.instruction,
            spacing=6,
        )
        right = column(label("The first case, as this model will be asked it"), self.shown, spacing=6, grow=1)
        intro = f"For this model only. {_PLAIN} stands for each case’s question."
        super().__init__(
            parent,
            f"Prompt of {name}",
            intro,
            row(left, right, spacing=16),
            apply=self._keep,
        )
        self.setMinimumWidth(900)
        for field in (self.system, self.template, self.instruction):
            field.textChanged.connect(self._preview)
        self._preview()

    def _fill(self, menu: QMenu) -> None:
        setup = self._session.setup
        parts = [own_prompt.QUESTION, *[own_prompt.DOCUMENT] * bool(setup.asking.documents)]
        read = prompts.columns_read(self._session.study.cases())
        for name in (*parts, *(each for each in setup.named("input") if each not in (*read, *parts))):
            add_item(menu, name, lambda name=name: self.template.insertPlainText(f"{{{name}}}"))  # type: ignore[misc]

    def _changed(self) -> Setup:
        template = self.template.toPlainText().strip()
        prompt = OwnPrompt(
            template="" if template == _PLAIN else template,
            instruction=self.instruction.text().strip() or None,
        )
        system = self.system.toPlainText().strip() if self._has_system else None
        return model_prompts.with_prompt(self._session.study, self._session.setup, self._name, prompt, system)

    def _preview(self) -> None:
        try:
            spec, cases = self._changed().model(self._name), self._session.study.cases()
            first = cases.frame.head(1)
            (asked,) = own_prompt.applied(spec.prompt, cases, first, prompts.conversations(cases, first))
            system = "\n\n".join(filter(None, (spec.settings.get("system"), asked.system)))
            self.shown.setPlainText(replace(asked, system=system).transcript()[:20_000])
        except InputError as error:
            self.shown.setPlainText(error.message.full)

    def _keep(self) -> None:
        changed = self._changed()
        self._session.edit(lambda _: changed)
