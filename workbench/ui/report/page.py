"""What the reviewer adds to the report, beside its pages as they will print."""

import io

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QLabel, QMenu

from workbench.report.outline import SINGLE_CASES
from workbench.ui.page import Page
from workbench.ui.report.exports import Exports
from workbench.ui.report.layout import LayoutCard
from workbench.ui.report.responses import ResponsesCard
from workbench.ui.report.reviewer_text import ReviewerText
from workbench.ui.session import Session
from workbench.ui.widgets.basics import (
    add_item,
    button,
    column,
    label,
    menu_button,
    named,
    row,
    scrolling,
)
from workbench.workspace.report import exporting

_PAGE_WIDTH = 640
_WIDEST_INCHES = 8.5
_Pixels = tuple[bytes, int, int]


def _decoded(page: bytes) -> _Pixels:
    """Not by Qt, whose image readers share a lock with the window's thread."""
    from PIL import Image

    with Image.open(io.BytesIO(page)) as image:
        return image.convert("RGB").tobytes(), image.width, image.height


class ReportPage(Page):
    def __init__(self, session: Session, exports: Exports) -> None:
        super().__init__(session, "Report")
        self._job_runner, self._exports = session.job_runner(), exports
        session.selected.connect(self.invalidate)
        self._buttons = (
            menu_button("Other exports ▾", self._fill),
            button("Export report", exports.report, "primary"),
        )
        self.add_tools(*self._buttons)
        self._words, self._layout, self.status = (
            ReviewerText(session),
            LayoutCard(session),
            label(role="quiet"),
        )
        self._responses, self._listing = ResponsesCard(session), session.job_runner()
        side = scrolling(column(*self._words.cards, self._responses, self._layout, None, spacing=10))
        side.setFixedWidth(370)
        self.pages = column(spacing=12)
        self._labels: list[QLabel] = []
        preview = column(self.status, scrolling(column(self.pages, None)), grow=1)
        self.body.addLayout(row(side, preview, spacing=10, grow=1), 1)

    def _fill(self, menu: QMenu) -> None:
        add_item(menu, "The report for Word, to edit…", self._exports.word)
        add_item(menu, "All figures, for Excel…", self._exports.results)
        add_item(menu, "A reduced copy of the study, for mailing…", self._exports.copy)

    def refresh(self) -> None:
        study, scale = self.session.study, self.devicePixelRatioF()
        self._words.show_setup(study.setup)
        self._layout.show_setup(study.setup)
        for each in self._buttons:
            each.setEnabled(study.run is not None)
        self._responses.setVisible(study.run is not None)
        if study.run is None:
            self.status.setText("There is nothing to report yet. Go to Results and press Run.")
            return
        self.status.setText("Laying out the pages…")
        self._listing.start(lambda *_: exporting.findings_log(study), self._responses.show_log)

        def work(*_: object) -> list[_Pixels]:
            return list(map(_decoded, exporting.report_pages(study, _PAGE_WIDTH * scale / _WIDEST_INCHES)))

        self._job_runner.start(work, lambda images: self._show(images, scale))

    def _show(self, images: list[_Pixels], scale: float) -> None:
        # Pages are reused, so that the reader's place is kept while they edit.
        while len(self._labels) > len(images):
            self.pages.removeWidget(spare := self._labels.pop())
            spare.deleteLater()
        for place, (pixels, width, height) in enumerate(images):
            if place == len(self._labels):
                self._labels.append(named(QLabel(), f"Page {place + 1}"))
                self.pages.addWidget(self._labels[-1], alignment=Qt.AlignmentFlag.AlignHCenter)
            image = QImage(pixels, width, height, 3 * width, QImage.Format.Format_RGB888)
            image.setDevicePixelRatio(scale)
            self._labels[place].setPixmap(QPixmap.fromImage(image))
        selection, layout = self.session.study.selection, self.session.setup.review.layout
        listed = (
            "lists single cases"
            if layout.full and SINGLE_CASES in layout.appendices
            else "lists no individual case"
        )
        closer = ""
        if layout.full and "chosen" not in layout.left_out and (selection.clauses or selection.under):
            closer = (
                " It takes a closer look at your selection: "
                f"{selection.describe(self.session.setup.naming)}"
                f"{', under a scenario' * bool(selection.under)}."
            )
        self.status.setText(f"The report has {len(images)} pages, and {listed}.{closer}")
