"""A list of names to tick, with a search and, where order matters, arrows."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from workbench.domain.wording import shortened
from workbench.ui.widgets.basics import button, column, named, row, text_field

_NAME = Qt.ItemDataRole.UserRole
_STATES = Qt.CheckState.Unchecked, Qt.CheckState.Checked


class Checklist(QWidget):
    def __init__(self, name: str, *, ordered: bool = False) -> None:
        super().__init__()
        self._search = text_field(f"Search in {name}", "Search")
        self._search.textChanged.connect(self._filter)
        tools = [
            button("All", lambda: self._tick_shown(True), "link"),
            button("None", lambda: self._tick_shown(False), "link"),
        ]
        if ordered:
            tools += [
                button("↑ Up", lambda: self._move(-1), "link"),
                button("↓ Down", lambda: self._move(1), "link"),
            ]
        self.list = named(QListWidget(), name)
        self.list.setMinimumHeight(220)
        self.setLayout(column(row(self._search, *tools, spacing=4, grow=0), self.list, spacing=5))
        self.setFocusProxy(self.list)

    def offer(
        self, names: Sequence[str], ticked: Sequence[str] = (), call: Callable[[str], str] = str
    ) -> None:
        self.list.clear()
        self._search.clear()
        for name in names:
            item = QListWidgetItem(shortened(call(name), 90), self.list)
            item.setData(_NAME, name)
            item.setCheckState(_STATES[name in ticked])

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(place) for place in range(self.list.count())]

    @property
    def ticked(self) -> list[str]:
        return [item.data(_NAME) for item in self._items() if item.checkState() == _STATES[True]]

    def _filter(self, text: str) -> None:
        for item in self._items():
            item.setHidden(text.casefold() not in f"{item.data(_NAME)} {item.text()}".casefold())

    def _tick_shown(self, on: bool) -> None:
        for item in self._items():
            if not item.isHidden():
                item.setCheckState(_STATES[on])

    def _move(self, by: int) -> None:
        place = self.list.currentRow()
        if place >= 0 and 0 <= place + by < self.list.count():
            self.list.insertItem(place + by, self.list.takeItem(place))
            self.list.setCurrentRow(place + by)
