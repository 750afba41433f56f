"""A page or tab that is built when it is first wanted, so that opening a study does not stall the window."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.domain.cached import cached_property
from workbench.ui.widgets.basics import column

W = TypeVar("W", bound=QWidget)


class NextTurn(QTimer):
    """Does something once the window has painted and answered the user, so that two waits do not add up."""

    def __init__(self, parent: QWidget, action: Callable[[], object]) -> None:
        super().__init__(parent, singleShot=True, interval=5)
        self.timeout.connect(action)


class LazyPage(QWidget, Generic[W]):
    def __init__(self, build: Callable[[], W]) -> None:
        super().__init__()
        self._build, self._box = build, column()
        self.setLayout(self._box)
        self._turn = NextTurn(self, lambda: self.held.show())

    @cached_property
    def held(self) -> W:
        self._box.addWidget(built := self._build())
        return built

    def showEvent(self, event: QShowEvent) -> None:
        self._turn.start()
