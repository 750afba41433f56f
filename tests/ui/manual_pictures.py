"""Renews the manual's pictures from the lending sample: xvfb-run -a python -m tests.ui.manual_pictures"""

import os
import tempfile

from PIL import Image
from PySide6.QtWidgets import QApplication

from tests.ui.driver import User, pause
from workbench import paths
from workbench.ui import theme
from workbench.ui.application import collect_on_this_thread


def take(user, name):
    user.wait()
    pause(500)  # Cards settle a turn or two after their figures come.
    path = paths.bundled("docs") / "pictures" / f"{name}.png"
    user.window.grab().save(str(path))
    Image.open(path).convert("RGB").save(path, optimize=True)


def take_all(user):
    user.window.resize(1366, 768)
    user.window.open_sample("lending")
    user.until(lambda: user.view and user.study.run)
    take(user, "verdict")
    for page in ("cases", "scenarios", "criteria", "report"):
        user.view.go(page)
        take(user, page)
    user.view.go("results")
    user.tab("Decisions")
    take(user, "decisions")
    user.tab("Explore")
    user.click_row(user.view.results.explore.fairness.plot, "Female")
    take(user, "explore")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORKBENCH_HOME"] = home
        application = QApplication([])
        collect_on_this_thread(application)
        theme.apply("light")
        user = User(None)
        take_all(user)
        user.quit()
