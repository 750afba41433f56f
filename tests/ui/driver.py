"""Clicks and keys, aimed at what a user can see."""

from contextlib import contextmanager

from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLabel, QLineEdit, QWidget

from tests.messages import of_kind
from workbench.ui.page import Live
from workbench.ui.widgets.basics import Choice, Label
from workbench.ui.widgets.lazy_page import NextTurn
from workbench.ui.window import Window

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def pause(milliseconds=10):
    """Unlike QTest.qWait, this lets Python's other threads run."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


class User:
    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.start()

    def start(self):
        self.window = Window()
        self.window.resize(1280, 720)
        self.window.show()
        self.window.activateWindow()
        pause()

    def quit(self):
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def view(self):
        return self.window.view

    @property
    def study(self):
        return self.view.session.study

    @property
    def front(self):
        dialogs = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        return dialogs[-1] if dialogs else self.window

    def until(self, condition, seconds=180):
        for _ in range(seconds * 100):
            if condition():
                return
            pause()
        raise AssertionError(f"Gave up waiting. On screen: {self.text()}")

    def wait(self):
        def idle():
            working = self.view and (
                self.view.session.busy or any(p.pending for p in self.view.findChildren(Live))
            )
            building = any(each.isActive() for each in self.window.findChildren(NextTurn))
            return not (self.window.opener.busy or working or building)

        pause(1)
        self.until(idle)
        pause(1)
        self.until(idle)

    def all(self, kind, within=None):
        return [each for each in (within or self.front).findChildren(kind) if each.isVisible()]

    def find(self, name, kind=QWidget, within=None):
        found = [each for each in self.all(kind, within) if each.accessibleName().startswith(name)]
        assert found, f"No {name!r} on screen: {self.text()}"
        return found[0]

    def text(self, within=None):
        return " ".join(label.text() for label in self.all(QLabel, within))

    def messages(self, within=None):
        return [label.message for label in self.all(Label, within) if label.message]

    def sees(self, kind, within=None, **fields):
        """Whether a message of that kind, with those fields, is on screen."""
        found = of_kind(self.messages(within), kind)
        return any({name: each.fields[name] for name in fields} == fields for each in found)

    def click(self, text, within=None, *, wait=True):
        def shows(button):
            return text in (button.text(), button.accessibleName()) and button.isEnabled()

        found = [button for button in self.all(QAbstractButton, within) if shows(button)]
        assert found, (
            f"No button {text!r} among {[each.text() for each in self.all(QAbstractButton, within)]}"
        )
        QTest.mouseClick(found[0], LEFT, pos=QPoint(8, found[0].height() // 2))
        if wait:
            self.wait()

    def ok(self):
        self.click("OK")

    def press(self, key, modifiers=NO_KEYS, on=None):
        if not QApplication.activePopupWidget():
            # With no window manager, nothing else hands the focus back after a menu or dialog.
            self.front.activateWindow()
            pause()
        QTest.keyClick(on or self.window, key, modifiers)
        self.wait()

    def type(self, name, text, within=None):
        field = self.find(name, QLineEdit, within)
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
        if self.front is self.window:
            self.press(Qt.Key.Key_Return, on=field)

    def choose(self, name, text, within=None):
        self._pick(self.find(name, Choice, within), text)

    def _pick(self, choice, text):
        place = choice.findText(text, Qt.MatchFlag.MatchStartsWith | Qt.MatchFlag.MatchCaseSensitive)
        assert place >= 0, [choice.itemText(each) for each in range(choice.count())]
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(place, 0))
        self.press(Qt.Key.Key_Return, on=choice.view())

    def menu(self, button, *path):
        menu = self.find(button, QAbstractButton).menu()
        menu.aboutToShow.emit()
        for text in path:
            action = next(each for each in menu.actions() if each.text().startswith(text))
            menu = action.menu()
        action.trigger()
        self.wait()

    def column_cell(self, column, place, pick=None):
        self.tab("Columns", self.view.cases.tabs)
        table = self.view.cases.columns
        index = table.model().index([each.name for each in table.model().columns].index(column), place)
        table.scrollTo(index)
        rect = table.visualRect(index)
        QTest.mouseClick(table.viewport(), LEFT, pos=QPoint(rect.left() + 14, rect.center().y()))
        if pick:
            self._pick(table.indexWidget(index), pick)
        self.wait()
        return table.indexWidget(index)

    def tab(self, title, bar=None):
        bar = bar or self.view.results.tabs.tabBar()
        place = next(each for each in range(bar.count()) if bar.tabText(each) == title)
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(place).center())
        self.wait()

    def click_row(self, plot, label, modifiers=NO_KEYS):
        place = next(place for place, row in enumerate(plot.chart.rows) if row.label.startswith(label))
        plot.scroller.setValue(int(plot.scroller.value() + plot.row_rect(place).top()))
        QTest.mouseClick(plot.viewport(), LEFT, modifiers, plot.row_rect(place).center().toPoint())
        self.wait()

    def drag(self, plot, start, end):
        first, last = (QPoint(int(plot.x_at(plot.chart.x, value)), 40) for value in (start, end))
        QTest.mousePress(plot.viewport(), LEFT, pos=first)
        QTest.mouseMove(plot.viewport(), last)
        QTest.mouseRelease(plot.viewport(), LEFT, pos=last)
        self.wait()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        copy = Qt.DropAction.CopyAction
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(500, 300), copy, data, LEFT, NO_KEYS))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(500, 300), copy, data, LEFT, NO_KEYS))
        self.wait()

    @contextmanager
    def naming(self, path):
        """Types a name into the file dialog that opens next."""

        def answer():
            if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
                timer.stop()
                field = dialog.findChild(QLineEdit, "fileNameEdit")
                field.setText(str(path))
                QTest.keyClick(field, Qt.Key.Key_Return)

        timer = QTimer(interval=20)
        timer.timeout.connect(answer)
        timer.start()
        try:
            yield
            assert not timer.isActive(), "No file dialog opened"
        finally:  # Or it would answer the dialogs of later tests.
            timer.stop()
