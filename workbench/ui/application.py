"""Starting Qt."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from workbench.ui import theme
from workbench.ui.window import NAME, Window
from workbench.workspace import preferences


def collect_on_this_thread(application: QApplication) -> None:
    """Python's collector may start on any thread, and a Qt object destroyed on the wrong one crashes."""

    def collect() -> None:
        over = [count > limit for count, limit in zip(gc.get_count(), (700, 10, 100), strict=True)]
        if over[0]:
            gc.collect(2 if over[2] else int(over[1]))

    gc.disable()
    timer = QTimer(application, interval=500)
    timer.timeout.connect(collect)
    timer.start()


def launch(path: Path | None) -> int:
    """Opens the window, on that file if one is given, and returns the exit status once it closes."""
    application = QApplication(sys.argv[:1])
    application.setApplicationName(NAME)
    collect_on_this_thread(application)
    theme.apply(preferences.get("theme", "system"))
    application.styleHints().colorSchemeChanged.connect(
        lambda: theme.apply(preferences.get("theme", "system"))
    )
    window = Window()
    sys.excepthook = lambda _, error, __: window.show_error(error)
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: (window.close(), application.exit()))
    window.show()
    if path is not None:
        window.open_path(path)
    return application.exec()
