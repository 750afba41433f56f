"""The dialogs for a language model on a server: its connection, and its prices."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from workbench.domain.errors import InputError
from workbench.domain.setup import ModelSpec, Prices, Setup
from workbench.sdk import Setting
from workbench.ui.session import Session
from workbench.ui.widgets.basics import button, label, named, row, text_field
from workbench.ui.widgets.forms import Dialog, Form
from workbench.workspace.cases import edit_prompt
from workbench.workspace.models import edit_models, servers

_INTRO = (
    "Ollama, llama.cpp, vLLM, LM Studio, or a hosted service that speaks OpenAI’s protocol. "
    "The system prompt and temperature are under the model’s Settings."
)
_KEPT = (
    "The key and headers stay in this computer’s keyring, for this address only. The study never holds them."
)


class ServerDialog(Dialog):
    """Adds a model, or with `spec` changes where that one is found."""

    def __init__(self, session: Session, parent: QWidget, spec: ModelSpec | None = None) -> None:
        self.address = text_field("Address", "http://127.0.0.1:11434")
        self.key = text_field("Key", "Leave empty if none is needed, or to keep the saved one")
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.headers = named(
            QPlainTextEdit(placeholderText="Name: value", tabChangesFocus=True), "Extra headers"
        )
        self.headers.setSizePolicy(self.address.sizePolicy())
        self.headers.setFixedHeight(48)
        self.model = named(QComboBox(editable=True), "Model")
        self.model.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.model.setCompleter(None)  # type: ignore[arg-type]
        rows = QFormLayout()
        for field in (self.address, self.key, self.headers):
            rows.addRow(label(field.accessibleName(), wrap=False), field)
        rows.addRow(
            label("Model", wrap=False), row(self.model, button("List its models", self._list), grow=0)
        )
        tools = row(
            button("Test connection", self._test), None, button("Forget the saved key", self._forget, "link")
        )
        super().__init__(
            parent, "Language model on a server", _INTRO, rows, label(_KEPT, "quiet"), tools, apply=self._add
        )
        self.setMinimumWidth(620)
        self._session, self._spec, self._job_runner = session, spec, session.job_runner()
        self.finished.connect(self._job_runner.close)
        if spec:
            self.address.setText(spec.source)
            self.model.setEditText(str(spec.settings.get("model", "")))

    def _say(self, level: str, text: str) -> None:
        self.notice.say(level, text)
        QTimer.singleShot(0, self, lambda: self.resize(self.width(), self.heightForWidth(self.width())))

    def _try_server(self, model: str) -> None:
        address, key, headers = self.address.text(), self.key.text(), self.headers.toPlainText()

        def done(found: tuple[list[str], str]) -> None:
            typed = self.model.currentText()
            self.model.clear()
            self.model.addItems(found[0])
            if typed:
                self.model.setEditText(typed)
            self._say("good", found[1])

        def failed(error: Exception) -> None:
            if isinstance(error, InputError):
                self._say("problem", error.message)
            else:
                self._session.failed.emit(error)

        self._say("note", "Asking the server…")
        self._job_runner.start(
            lambda *_: servers.try_connection(address, servers.typed_access(key, headers), model),
            done,
            failed,
        )

    def _list(self) -> None:
        self._try_server("")

    def _test(self) -> None:
        self._try_server(self.model.currentText().strip())

    def _forget(self) -> None:
        try:
            servers.forget_access(self.address.text())
        except InputError as error:
            self._say("problem", error.message)
        else:
            self._say("note", "The keyring now holds nothing for this address.")

    def _add(self) -> None:
        session, old = self._session, self._spec
        spec = edit_models.from_server(session.study, self.address.text(), self.model.currentText())
        servers.remember_access(
            spec.source, servers.typed_access(self.key.text(), self.headers.toPlainText())
        )

        def edit(setup: Setup) -> Setup:
            if old is None:
                return edit_models.with_model(
                    session.study, setup, spec.but(name=edit_models.free_name(setup, spec.name))
                )
            now = setup.model(old.name)
            return setup.with_model(
                old.name, now.but(source=spec.source, settings=now.settings | spec.settings)
            )

        session.edit(edit)


def ask_for_prices(session: Session, parent: QWidget, spec: ModelSpec) -> None:
    titles = {
        "input": "Per million tokens read",
        "output": "Per million tokens written",
        "cap": "Spending cap for one run",
    }
    form = Form().ask_for(
        [Setting(name=name, title=title, kind="number", minimum=0) for name, title in titles.items()],
        {name: f"{value:g}" for name, value in spec.prices.model_dump(exclude_defaults=True).items()},
    )

    def apply() -> None:
        changed = edit_prompt.with_prices(session.setup, spec.name, Prices(**form.values()))
        session.edit(lambda _: changed)

    intro = (
        "Copy the prices from the service’s own list, in any one currency. A run stops before it could pass "
        "the cap, and the next run goes on from there."
    )
    Dialog(parent, f"Prices of {spec.name}", intro, form, apply=apply).open()
