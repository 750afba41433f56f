"""The dialog that makes a model of any chatbot: paste a request, send it, and click the reply."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QPlainTextEdit, QTreeWidget, QTreeWidgetItem, QWidget

from workbench.domain.errors import InputError
from workbench.domain.setup import ModelSpec, Setup
from workbench.domain.wording import shortened
from workbench.intake.example_request import Example, read_example
from workbench.sdk import chatbot_messages, response_fields
from workbench.sdk.address_secrets import remember_secrets
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, button, label, named, row, text_field
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.models import chatbots, edit_models

_EXAMPLE = "curl https://bot.example/ask -H 'Authorization: Bearer …' -d '{\"question\": \"Hello\"}'"
_INTRO = (
    "Paste an example request from its team: a curl command, or JSON. "
    "Keys in it go to this computer’s keyring, never into the study."
)
_PARTS = ("Reply", "Passages")


class ChatbotDialog(Dialog):
    """Adds a chatbot, or with `spec` replaces that one's request."""

    def __init__(self, session: Session, parent: QWidget, spec: ModelSpec | None = None) -> None:
        self.request = named(
            QPlainTextEdit(placeholderText=_EXAMPLE, tabChangesFocus=True), "Example request"
        )
        self.request.setFixedHeight(120)
        self.address = text_field("Address", "Its address, such as https://bot.example/ask")
        self.place = Choice("The question goes in", lambda _: self._forget(), width=40)
        self._send = button("Send a test", self._test)
        self.fields = named(QTreeWidget(), "Response")
        self.fields.setHeaderLabels([*_PARTS, "Field", "It holds"])
        self.fields.setRootIsDecorated(False)
        self.fields.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.fields.setMinimumHeight(200)
        self.fields.itemClicked.connect(self._clicked)
        super().__init__(
            parent,
            "Your own chatbot",
            _INTRO,
            self.request,
            self.address,
            row(label("The question goes in", wrap=False), self.place, self._send, grow=1),
            label("Click its reply, and tick any passages that it retrieved."),
            self.fields,
            apply=self._add,
        )
        self.setMinimumWidth(820)
        self._session, self._old, self._job_runner = session, spec, session.job_runner()
        self._tested: ModelSpec | None = None
        self._found: list[str] = []
        self._chosen: list[str | None] = [None, None]
        self.finished.connect(self._job_runner.close)
        self.request.textChanged.connect(self._read)
        self.address.textChanged.connect(self._read)
        self._read()

    def _example(self) -> Example:
        return read_example(self.request.toPlainText(), self.address.text())

    def _read(self) -> None:
        self._forget()
        self.address.setVisible(self.request.toPlainText().lstrip().startswith(("{", "[")))
        try:
            places = chatbots.places(self._example())
        except InputError:  # It may be half typed. Sending says what is wrong.
            places = {}
        offered = [(field, f"{field}: {shortened(text, 60)}") for field, text in places.items()]
        self.place.offer(offered, next(iter(places), None))

    def _forget(self) -> None:
        self._job_runner.cancel()
        self._tested, self._found = None, []
        self.fields.clear()
        self.notice.hide()

    def _test(self) -> None:
        def failed(error: Exception) -> None:
            if isinstance(error, InputError):
                self.notice.say("problem", error.message)
            else:
                self._session.failed.emit(error)

        self._forget()
        try:
            example, place = self._example(), str(self.place.value)
            spec, question = chatbots.from_example(example, place), chatbots.places(example).get(place, "")
        except InputError as error:
            failed(error)
            return
        self.notice.say("note", "Asking the chatbot…")
        self._job_runner.start(
            lambda *_: chatbots.response_to(spec, question), lambda found: self._show(spec, found), failed
        )

    def _show(self, spec: ModelSpec, found: dict[str, list[str]]) -> None:
        self.notice.hide()
        self._tested, self._found = spec, list(found)
        self._chosen = [response_fields.likely_reply(found), response_fields.likely_passages(found)]
        for field, texts in found.items():
            held = shortened(" ".join(" ".join(texts).split()), 80)
            QTreeWidgetItem(self.fields, ["", "", field or "(all of it)", held])
        self._tick()

    def _tick(self) -> None:
        for place, field in enumerate(self._found):
            item = self.fields.topLevelItem(place)
            assert item
            for part, chosen in enumerate(self._chosen):
                item.setCheckState(
                    part, Qt.CheckState.Checked if field == chosen else Qt.CheckState.Unchecked
                )

    def _clicked(self, item: QTreeWidgetItem, column: int) -> None:
        field = self._found[self.fields.indexOfTopLevelItem(item)]
        if column == 1:
            self._chosen[1] = None if self._chosen[1] == field else field
        else:
            self._chosen[0] = field
        self._tick()

    def _add(self) -> None:
        session, old = self._session, self._old
        if self._tested is None:
            raise InputError(chatbot_messages.not_tested())
        spec = chatbots.with_fields(self._tested, *self._chosen)

        def edit(setup: Setup) -> Setup:
            if old is None:
                name = edit_models.free_name(setup, spec.name)
                return edit_models.with_model(session.study, setup, spec.but(name=name))
            now = setup.model(old.name)
            return setup.with_model(
                old.name, now.but(source=spec.source, settings=now.settings | spec.settings)
            )

        session.edit(edit)
        if not remember_secrets(spec.source):
            session.tell("caution", chatbot_messages.secrets_not_kept())
