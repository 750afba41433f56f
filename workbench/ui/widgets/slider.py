"""A slider whose value can also be typed."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSlider, QToolTip, QWidget

from workbench.domain.errors import InputError
from workbench.domain.labels import label_text
from workbench.ui.widgets.basics import named, row, text_field, tip
from workbench.workspace.number_input import parse_within


class _Track(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a page must not change a setting that passes under the pointer."""
        event.ignore()


class Slider(QWidget):
    """From 0 to `maximum`. A typed value need not lie on a notch."""

    moved = Signal()
    """While it is held."""
    settled = Signal()

    def __init__(self, name: str, maximum: float, notch: float) -> None:
        super().__init__()
        self.value, self._maximum, self._notch = 0.0, maximum, notch
        self.track, self._field = (
            named(_Track(Qt.Orientation.Horizontal), name),
            text_field(f"Value of {name}"),
        )
        self.track.setMaximum(round(maximum / notch))
        self.track.setPageStep(min(10, max(self.track.maximum() // 5, 1)))
        self.track.valueChanged.connect(self._slid)
        self.track.sliderReleased.connect(self.settled)
        self._field.setProperty("role", "small")
        self._field.setFixedWidth(54)
        self._field.editingFinished.connect(self._typed)
        self.setLayout(row(self.track, self._field, grow=0))
        self.show_value(0)

    def show_value(self, value: float) -> None:
        self.value = value
        self.track.blockSignals(True)
        self.track.setValue(round(value / self._notch))
        self.track.blockSignals(False)
        if not self._field.isModified():
            self._field.setText(label_text(value))

    def _slid(self, notch: int) -> None:
        self._field.setModified(False)
        self.show_value(round(notch * self._notch, 10))
        (self.moved if self.track.isSliderDown() else self.settled).emit()

    def _typed(self) -> None:
        if not self._field.isModified():
            return
        self._field.setModified(False)
        try:
            self.show_value(parse_within(self._field.text(), self.track.accessibleName(), self._maximum))
        except InputError as error:
            self.show_value(self.value)
            QToolTip.showText(
                self._field.mapToGlobal(self._field.rect().bottomLeft()), tip(error.message), self
            )
        else:
            self.settled.emit()
