"""The rater's place in the main window. While a desk is in it, the study is out of sight."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QStackedWidget

from workbench.workspace import preferences

if TYPE_CHECKING:
    from workbench.domain.rating.packet import Packet
    from workbench.panel.rating_session import RatingSession
    from workbench.ui.rating.rater_view import RaterView
    from workbench.ui.window import Window

PACKET = ".packet"


class RaterMode:
    def __init__(self, window: Window, stack: QStackedWidget) -> None:
        self._window, self._stack = window, stack
        self.rater_view: RaterView | None = None

    def open_packet(self, path: Path) -> None:
        def read(*_: object) -> Packet:
            from workbench.storage.packets import read_packet

            return read_packet(path)

        def show(packet: Packet) -> None:
            from workbench.ui.rating.packet_file import packet_view

            self._window.close_study()
            self._show(packet_view(packet, path, self.leave, self.open_packet))
            preferences.remember_study(path.absolute())

        if self.rater_view:
            self.rater_view.keep_typing()
        self._window.opener.start(read, show, self._window.show_error)

    def rate(self, rating_session: RatingSession) -> None:
        """In the open study, whose pages and menus name the models."""
        from workbench.ui.rating.rater_view import RaterView

        self._show(
            RaterView(rating_session, [("Stop for now", self.leave)], "Your ratings are saved in the study.")
        )
        self._window.menuBar().setEnabled(False)

    def _show(self, rater_view: RaterView) -> None:
        self.leave()
        self._window.notice.hide()
        self.rater_view = rater_view
        self._stack.addWidget(rater_view)
        self._stack.setCurrentWidget(rater_view)
        self._window.show_title()

    def leave(self) -> None:
        if self.rater_view is None:
            return
        window, rater_view, self.rater_view = self._window, self.rater_view, None
        rater_view.keep_typing()
        self._stack.removeWidget(rater_view)
        rater_view.hide()
        rater_view.deleteLater()
        window.menuBar().setEnabled(True)
        self._stack.setCurrentWidget(window.view or window.welcome)
        if window.view:
            window.view.session.changed.emit()
        window.show_title()
        window.tell_held_news()
