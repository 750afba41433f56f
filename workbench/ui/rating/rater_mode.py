"""The rater's place in the main window. While a rater's view is in it, the study is out of sight."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QStackedWidget

from workbench.ui.jobs import JobRunner
from workbench.workspace import preferences

if TYPE_CHECKING:  # Too slow to import before the welcome page shows.
    from workbench.domain.rating.packet import Packet
    from workbench.panel.rating_session import RatingSession
    from workbench.ui.rating.rater_view import RaterView

PACKET = ".packet"


class RaterMode(QObject):
    entered = Signal()
    left = Signal()

    def __init__(self, stack: QStackedWidget, opener: JobRunner, close_study: Callable[[], None]) -> None:
        super().__init__(stack)
        self._stack, self._opener, self._close_study = stack, opener, close_study
        self.rater_view: RaterView | None = None

    def open_packet(self, path: Path) -> None:
        def read(*_: object) -> Packet:
            from workbench.storage.packets import read_packet

            return read_packet(path)

        def show(packet: Packet) -> None:
            from workbench.ui.rating.packet_file import packet_view

            self._close_study()
            self._show(packet_view(packet, path, self.leave, self.open_packet))
            preferences.remember_study(path.absolute())

        if self.rater_view:
            self.rater_view.keep_typing()
        self._opener.start(read, show)

    def rate(self, rating_session: RatingSession) -> None:
        """In the open study."""
        from workbench.ui.rating.rater_view import RaterView

        self._show(
            RaterView(rating_session, [("Stop for now", self.leave)], "Your ratings are saved in the study.")
        )

    def _show(self, rater_view: RaterView) -> None:
        self.leave()
        self.rater_view = rater_view
        self._stack.addWidget(rater_view)
        self._stack.setCurrentWidget(rater_view)
        self.entered.emit()

    def leave(self) -> None:
        if self.rater_view is None:
            return
        rater_view, self.rater_view = self.rater_view, None
        rater_view.keep_typing()
        self._stack.removeWidget(rater_view)
        rater_view.hide()
        rater_view.deleteLater()
        self.left.emit()
