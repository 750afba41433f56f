"""Dialogs built from settings that are declared as data."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from workbench.domain.errors import InputError
from workbench.sdk import Setting
from workbench.ui.widgets.basics import Choice, Item, column, label, tip
from workbench.ui.widgets.cards import Notice
from workbench.ui.widgets.checklist import Checklist
from workbench.workspace.models.edit_models import setting_value


class Form(QWidget):
    def __init__(self, columns: Sequence[str] = ()) -> None:
        super().__init__()
        self._columns = columns
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._readers: dict[str, Callable[[], Any]] = {}

    def ask_for(
        self,
        settings: Sequence[Setting],
        values: Mapping[str, Any] | None = None,
        after: QWidget | None = None,
    ) -> "Form":
        """`after` is the widget that Tab comes from, where the form is refilled in an open dialog."""
        while self._rows.rowCount():
            self._rows.removeRow(0)
        self._readers, last = {}, after
        for setting in settings:
            field, self._readers[setting.name] = self._field(
                setting, (values or {}).get(setting.name, setting.default)
            )
            field.setAccessibleName(setting.title)
            field.setToolTip(tip(setting.help))
            self._rows.addRow(label(setting.title, wrap=False), field)
            if last is not None and last.window() is field.window():
                QWidget.setTabOrder(last, field)
                last = field
            if setting.help:
                self._rows.addRow("", label(setting.help, "quiet"))
        return self

    def _field(self, setting: Setting, value: Any) -> tuple[QWidget, Callable[[], Any]]:
        if setting.kind == "switch":
            box = QCheckBox()
            box.setChecked(bool(value))
            return box, box.isChecked
        if setting.kind == "paragraph":
            area = QPlainTextEdit(tabChangesFocus=True)
            area.setPlainText(str(value or ""))
            area.setFixedHeight(70)
            return area, lambda: area.toPlainText().strip() or None
        if setting.kind == "columns":
            ticks = Checklist(setting.title)
            ticks.offer(self._columns, value or ())
            return ticks, lambda: ticks.ticked or None
        if setting.kind in ("choice", "column"):
            choice = Choice(setting.title, width=24)
            names = setting.choices if setting.kind == "choice" else self._columns
            unset = [] if setting.default in names else [(None, "Not set")]
            choice.offer([*unset, *((name, name) for name in names)], value)
            return choice, lambda: choice.value
        text = QLineEdit("" if value is None else str(value))
        return text, lambda: setting_value(setting, text.text()) if text.text().strip() else None

    def values(self) -> dict[str, Any]:
        """Raises InputError. A field left empty is left out."""
        return {name: value for name, read in self._readers.items() if (value := read()) is not None}


class Dialog(QDialog):
    """`apply` runs on OK. If it raises InputError the dialog stays, with the message and what was typed."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        intro: str,
        *content: Item,
        apply: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(540)
        self._apply, self.notice = apply, Notice()
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel if apply else kinds.Close)
        buttons.accepted.connect(self._try)
        buttons.rejected.connect(self.reject)
        box = column(label(title, "title"), label(intro, "quiet"), *content, self.notice, buttons, spacing=10)
        box.setContentsMargins(18, 16, 18, 14)
        self.setLayout(box)

    def _try(self) -> None:
        try:
            assert self._apply
            self._apply()
        except InputError as error:
            self.notice.say("problem", error.message)
        else:
            self.accept()
