"""The rows of a form that choose the language model which acts as a judge."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QWidget

from workbench.domain.errors import InputError
from workbench.domain.setup import ModelSpec, Prices
from workbench.ui import messages
from workbench.ui.models.server import ServerDialog
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, button, label, row, text_field
from workbench.workspace.models import edit_models, servers
from workbench.workspace.number_input import parse_number
from workbench.workspace.rating import judges

_PRICES = {
    "input": "Price per million tokens read",
    "output": "Price per million tokens written",
    "cap": "Spending cap",
}


class _JudgeServer(ServerDialog):
    """Hands the model over, instead of adding it to those under review."""

    def __init__(self, session: Session, parent: QWidget, chosen: Callable[[ModelSpec], None]) -> None:
        super().__init__(session, parent)
        self._chosen = chosen

    def _add(self) -> None:
        spec = edit_models.from_server(self._session.study, self.address.text(), self.model.currentText())
        servers.remember_access(
            spec.source, servers.typed_access(self.key.text(), self.headers.toPlainText())
        )
        self._chosen(spec)


class JudgeModel:
    """One of the study's own models, one on a server, or one on this computer."""

    def __init__(
        self, session: Session, dialog: QWidget, form: QFormLayout, own: ModelSpec | None, title: str
    ) -> None:
        self._study, self._form = session.study, form
        models = (spec for spec in session.setup.models if session.opener.generates(spec))
        self._known = [spec for spec in map(judges.as_judge, models) if spec != own]
        self._model = Choice(title, width=24)
        self._source = text_field("Where it is", "A folder or file, or owner/model on Hugging Face")
        self._prices = {name: text_field(words, "Optional") for name, words in _PRICES.items()}
        server = button("On a server…", lambda: _JudgeServer(session, dialog, self._offer).open())
        form.addRow(label(title, wrap=False), row(self._model, server, grow=0))
        for field in (self._source, *self._prices.values()):
            form.addRow(label(field.accessibleName(), wrap=False), field)
        self._model.currentIndexChanged.connect(lambda _: self._show())
        self._offer(own)

    def _offer(self, first: ModelSpec | None) -> None:
        offered = [(spec, spec.name) for spec in (first, *self._known) if spec]
        self._model.offer([*offered, (None, "One on this computer")], offered[0][0] if offered else None)
        self._show()

    def _show(self) -> None:
        spec = self._model.value
        self._form.setRowVisible(self._source, spec is None)
        given = spec.prices.model_dump(exclude_defaults=True) if isinstance(spec, ModelSpec) else {}
        for name, field in self._prices.items():
            field.setText(f"{given[name]:g}" if name in given else "")
            self._form.setRowVisible(
                field, isinstance(spec, ModelSpec) and self._study.opener.is_remote(spec)
            )

    def spec(self) -> ModelSpec:
        """Raises InputError."""
        if isinstance(chosen := self._model.value, ModelSpec):
            typed = {name: field.text().strip() for name, field in self._prices.items()}
            prices = {name: parse_number(text, _PRICES[name]) for name, text in typed.items() if text}
            if any(price < 0 for price in prices.values()):
                raise InputError(messages.negative_price())
            return chosen.but(prices=Prices(**prices))
        source = self._source.text().strip()
        if not source or "://" in source:
            raise InputError(messages.judge_source_missing())
        return judges.language_model(self._study, source)
