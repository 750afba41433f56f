"""A million saved predictions in the real window, as ratios to bare pandas and NumPy in the same run.

python -m benchmarks.million [CASES]
"""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from unittest import mock

import numpy as np
import pandas as pd

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.measuring import MODELS, REGIONS, seconds, synthetic
from workbench.domain.criterion import Criterion
from workbench.domain.selection import InGroups, Selection
from workbench.ui import study_view, theme  # noqa: F401 (as for pandas, no import is timed)
from workbench.ui.application import collect_on_this_thread
from workbench.ui.results.first_verdict import FirstVerdictView
from workbench.ui.widgets import files
from workbench.ui.widgets.lazy_page import NextTurn
from workbench.ui.window import Window
from workbench.workspace.start import opening  # noqa: F401

CRITERIA = (
    Criterion(metric="auc", limit=0.7),
    Criterion(metric="recall", form="gap", limit=0.1, at_least=False),
)


def watched(start: Callable[[], object], done: Callable[[], object]) -> tuple[float, float]:
    """Seconds until done, and the longest that the window went without answering."""
    ticks, loop, timer = [time.perf_counter()], QEventLoop(), QTimer(interval=2)

    def tick() -> None:
        ticks.append(time.perf_counter())
        if len(ticks) > 3 and done():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    start()
    loop.exec()
    timer.stop()
    QApplication.processEvents()  # Whatever is still to be painted.
    ticks.append(time.perf_counter())
    return ticks[-1] - ticks[0], float(np.diff(ticks).max())


def copy_to_disk(source: Path, target: Path) -> None:
    with shutil.copyfile(source, target).open("r+b") as file:
        os.fsync(file.fileno())


def measure(window: Window, frame: pd.DataFrame, path: Path) -> None:
    def idle() -> bool:
        if window.opener.busy or (window.view and window.view.session.busy):
            return False
        return not any(each.isActive() for each in window.findChildren(NextTurn))

    def line(work: str, took: tuple[float, float], peer: str, peer_seconds: float) -> None:
        print(
            f"| {work} | {took[0]:.2f} s | {took[0] / peer_seconds:.1f} × {peer} | {took[1] * 1000:.0f} ms |"
        )

    reading = min(seconds(lambda: pd.read_csv(path)) for _ in range(2))
    print(f"`read_csv` takes {reading:.2f} s")
    print("| Work | Time | Against | Longest stall |\n|---|---|---|---|")
    opened = watched(lambda: window.open_table(path), idle)
    line("Read, guess, screen and store", opened, "`read_csv`", reading)
    view = window.view
    assert view
    session = view.session

    def tick_models() -> None:
        for name in MODELS:
            view.models.adding.add_saved("saved-scores", {"scores": name})
        session.edit_later(lambda setup: setup.but(favourable="0").with_review(criteria=CRITERIA))

    line("Tick three models and set criteria", watched(tick_models, idle), "`read_csv`", reading)
    first = watched(session.run, lambda: view.results.findChild(FirstVerdictView) or idle())
    line("Run, until the first verdict shows", first, "`read_csv`", reading)
    line("Read and run, together", (opened[0] + first[0], max(opened[1], first[1])), "`read_csv`", reading)
    line("Then the baselines and the whole verdict", watched(lambda: None, idle), "`read_csv`", reading)
    explore = view.results.explore
    watched(lambda: view.results.tabs.setCurrentWidget(explore.parentWidget()), idle)
    region, truth = frame.region.astype("category").cat.codes.to_numpy(), frame.label.to_numpy()
    bins = [(frame[name].to_numpy() * 10).astype(np.int8) for name in MODELS]

    def bare_pass() -> None:
        for codes in bins:
            mask = region == 1
            np.bincount(codes[mask], truth[mask]), np.bincount(codes[mask])
        window.repaint()

    bare = median(seconds(bare_pass) for _ in range(5))
    times = []
    for name in REGIONS * 2:
        chosen = Selection(clauses=(InGroups(column="region", groups=(name,)),))

        def shown(chosen: Selection = chosen) -> bool:
            return bool(explore.shown and explore.shown.selection == chosen and not view.session.busy)

        times.append(watched(lambda chosen=chosen: view.session.select(chosen), shown))
    took = median(t for t, _ in times), max(s for _, s in times)
    line("Select, until all four views have repainted", took, f"a bare pass and repaint, {bare:.3f} s", bare)
    view.session.select(Selection())
    watched(lambda: None, idle)
    with mock.patch.object(files, "to_save", return_value=path.with_name("report.pdf")):
        line("Export the report", watched(view.exports.report, idle), "`read_csv`", reading)
    saves, copies, original = [], [], session.study.file.path
    for number in range(3):
        copies.append(seconds(partial(copy_to_disk, original, path.with_name(f"plain {number}.study"))))
        with mock.patch.object(files, "to_save", return_value=path.with_name(f"copy {number}.study")):
            saves.append(watched(window.save_as, window.notice.isHidden))
        watched(lambda: None, idle)
    peer = f"copying its {original.stat().st_size / 1e6:.0f} MB to disk, {median(copies):.3f} s"
    line("Save a copy and go on there", sorted(saves)[1], peer, median(copies))


def main() -> None:
    application = QApplication([])
    collect_on_this_thread(application)
    theme.apply("light")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WORKBENCH_HOME"] = folder
        frame, path = (
            synthetic(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000),
            Path(folder) / "cases.csv",
        )
        frame.to_csv(path, index=False)
        window = Window()
        window.resize(1280, 720)
        window.show()
        measure(window, frame, path)
        window.close()


if __name__ == "__main__":
    main()
