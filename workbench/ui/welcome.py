"""The first page: bring a file, open a sample, or go back to a study."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.ui.widgets.basics import button, clear, column, frame, holding, label, row, scrolling, tip
from workbench.ui.widgets.cards import Tile
from workbench.workspace import preferences
from workbench.workspace.start import samples


class Welcome(QWidget):
    table_wanted = Signal()
    folder_wanted = Signal()
    questions_wanted = Signal()
    study_wanted = Signal()
    sample_chosen = Signal(str)
    study_chosen = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        lines = (
            label("Drop your files here", "headline"),
            label(
                "A table with a row per case and its true outcome, and any scores, models or template.",
                "quiet",
            ),
        )
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(
            None,
            button("Choose files…", self.table_wanted.emit, "primary"),
            button("Type questions…", self.questions_wanted.emit),
            button("Folder of images…", self.folder_wanted.emit),
            button("Open a study or packet…", self.study_wanted.emit),
            None,
        )
        drop = frame("drop", column(*lines, buttons, spacing=9))
        drop.setContentsMargins(20, 24, 20, 24)
        tiles = QGridLayout()
        tiles.setSpacing(10)
        for place, (name, sample) in enumerate(samples.catalogue().items()):
            tile = Tile(sample["request"]["title"], sample["summary"], partial(self.sample_chosen.emit, name))
            tiles.addWidget(tile, *divmod(place, 3))
            tiles.setColumnStretch(place % 3, 1)
        self._recent = QGridLayout()
        content = column(
            label("Evaluation Workbench", "hero"),
            label(
                "Find out whether a model is fit to deploy. "
                "Everything stays on this computer unless you add a server.",
                "lead",
            ),
            drop,
            label("Or try a sample", "title"),
            tiles,
            self._recent,
            spacing=13,
        )
        middle = holding(content)
        middle.setFixedWidth(860)
        page = column(None, row(None, middle, None), None)
        page.setContentsMargins(0, 16, 0, 16)
        self.setLayout(column(scrolling(page)))

    def showEvent(self, event: QShowEvent) -> None:
        clear(self._recent)
        recent = preferences.recent_studies()[:6]
        if recent:
            self._recent.addWidget(label("Recent studies", "title"), 0, 0, 1, 3)
        for place, path in enumerate(recent):
            link = button(path.stem[:38], partial(self.study_chosen.emit, path), "link")
            link.setToolTip(tip(str(path)))
            self._recent.addWidget(link, 1 + place // 3, place % 3, Qt.AlignmentFlag.AlignLeft)
        for place in range(3):
            self._recent.setColumnStretch(place, 1)
