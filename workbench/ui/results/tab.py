"""What the tabs of the Results page have in common."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.domain.naming import Rewording
from workbench.engine.host.protocol import StopSignal
from workbench.results.case_words import rewording
from workbench.results.evaluation import Evaluation
from workbench.ui.page import Live
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Worded, label
from workbench.workspace import unexpected_errors

_PATIENCE_MS = 400


class Tab(Live):
    """Works its figures out on a thread. If that takes long or fails, the old ones are covered up."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._job_runner, self._reworded = session.job_runner(), False
        self.cover = label(role="cover")
        self.cover.setParent(self)
        self.cover.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.cover.hide()
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(lambda: self._cover("Working out the figures…"))

    def _cover(self, text: str) -> None:
        self._patience.stop()
        self.cover.setText(text)
        self.cover.setVisible(bool(text))
        self.cover.raise_()

    def _reword(self, words: Rewording) -> None:
        """Not in dialogs, which show cases' own text."""
        for each in self.findChildren(QWidget) if words or self._reworded else ():
            if isinstance(each, Worded) and each.window() is self.window():
                each.reword(words)
        self._reworded = bool(words)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.cover.setGeometry(self.rect())

    def compute(
        self, work: Callable[[Evaluation], Any], show: Callable[[Any], None], *, quietly: bool = False
    ) -> None:
        """`quietly` leaves what is shown uncovered meanwhile."""
        self.compute_in_stages(lambda evaluation: [work(evaluation)], show)
        if quietly and self.cover.isHidden():
            self._patience.stop()

    def compute_in_stages(
        self, work: Callable[[Evaluation], Iterable[Any]], show: Callable[[Any], None]
    ) -> None:
        study = self.session.study

        def run(stop: StopSignal, report: Callable[[Any], None]) -> None:
            evaluation = study.evaluation()
            for found in work(evaluation):
                report((found, rewording(evaluation.task)))
                stop.check()

        def shown(result: tuple[Any, Rewording]) -> None:
            self._cover("")
            show(result[0])
            self._reword(result[1])

        if study.run is not None:
            if not self._patience.isActive():
                self._patience.start()
            self._job_runner.start(
                run, lambda _: None, lambda error: self._cover(unexpected_errors.message_for(error)), shown
            )
