"""Four cards in two rows, any of which can be enlarged to fill the page."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.ui.widgets.basics import button
from workbench.ui.widgets.cards import Card

_GAP = 10
_LEAST_HEIGHT = 420
_UPPER_SHARE = 0.54


class CardGrid(QWidget):
    """Placed by hand, so that a caption that grows never moves a chart from under the pointer."""

    enlarged = Signal(int)
    """Which card fills the page, or -1."""

    def __init__(self, cards: Sequence[Card]) -> None:
        super().__init__()
        self._cards, self._enlarged = cards, -1
        self._absent: set[int] = set()
        self.setMinimumSize(760, _LEAST_HEIGHT)
        self.buttons = [button("More", partial(self._toggle, place), "link") for place in range(len(cards))]
        for card, toggle in zip(cards, self.buttons, strict=True):
            card.setParent(self)
            card.top.addWidget(toggle)

    def make_room(self, height: int) -> None:
        """For a table under the enlarged chart."""
        self.setMinimumHeight(max(_LEAST_HEIGHT, height + 340))

    def leave_out(self, places: set[int]) -> None:
        """Cards that do not apply to the study give their room to the others."""
        if places != self._absent:
            self._absent = places
            if self._enlarged in places:
                self._toggle(self._enlarged)
            self._arrange()

    def _toggle(self, place: int) -> None:
        self._enlarged = -1 if self._enlarged == place else place
        self.buttons[place].setText("More" if self._enlarged < 0 else "Show all")
        self.enlarged.emit(self._enlarged)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        shown = [place for place in range(len(self._cards)) if place not in self._absent]
        shown = [self._enlarged] if self._enlarged >= 0 else shown
        rows = [each for each in (shown[:2], shown[2:]) if each]
        upper = int((self.height() - _GAP) * _UPPER_SHARE) if rows[1:] else self.height()
        for place, card in enumerate(self._cards):
            card.setVisible(place in shown)
        for lower, places in enumerate(rows):
            width = (self.width() + _GAP) // len(places) - _GAP
            height = self.height() - _GAP - upper if lower else upper
            for right, place in enumerate(places):
                self._cards[place].setGeometry(right * (width + _GAP), lower * (upper + _GAP), width, height)
