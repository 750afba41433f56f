"""How the Answers tab slows from 1,000 answers to 100,000, all marked by a judge. The data are synthetic.

Run with `python -m benchmarks.answers_tab`. It fails if a step on the window's thread slows threefold.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workbench.intake.reading import from_frame
from workbench.sdk import Conversation, ModelInfo, Reply
from workbench.ui import theme
from workbench.ui.report.exports import Exports
from workbench.ui.results.answers.tab import AnswersTab
from workbench.ui.session import Session
from workbench.workspace import running
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

MOST_SLOWER = 3
AT_ONCE = ("next case", "filter", "mark shown")


class Judge:
    info = ModelInfo(takes="conversation")

    def generate(self, conversations: Sequence[Conversation]) -> list[Reply]:
        return [
            Reply(f"So it seems.\nRating: {'No' if '7 days' in c.text else 'Yes'}") for c in conversations
        ]


def timings(folder: Path, cases: int) -> dict[str, float]:
    sentences = {"question": "When does parcel {} come?", "y": "It should be with you after about {}0 days."}
    sentences |= {"One": "Please expect it in {} days.", "Two": "It takes about {}1 days."}
    frame = pd.DataFrame({name: list(map(text.format, range(cases))) for name, text in sentences.items()})
    study = Study.create(folder / f"{cases}.study")
    request = Request(outcome="y", task="text-answer", predictions=["One", "Two"], judge=Judge())
    fill(study, from_frame(frame, "cases"), request)
    running.run_now(study)
    application = QApplication.instance()
    assert application
    session = Session(study, application)
    tab = AnswersTab(session, Exports(session, None))  # type: ignore[arg-type]
    tab.resize(1080, 620)

    def settle() -> None:
        while tab.pending or session.busy:
            application.processEvents()
            time.sleep(0.002)

    def timed(step: Callable[[], object], *, wait: bool, times: int = 1) -> float:
        found = []
        for _ in range(times):
            start = time.perf_counter()
            step()
            if wait:
                settle()
            tab.repaint()
            found.append(time.perf_counter() - start)
            settle()
        return min(found)

    found = {
        "open": timed(tab.show, wait=True),
        "next case": timed(lambda: QTest.keyClick(tab.cases, Qt.Key.Key_Down), wait=False, times=5),
        "filter": timed(lambda: tab.filters.choose("Any wrong"), wait=False, times=5),
        "mark shown": timed(lambda: QTest.keyClick(tab.cases, Qt.Key.Key_R), wait=False, times=3),
        "mark counted": timed(lambda: QTest.keyClick(tab.cases, Qt.Key.Key_W), wait=True),
        "search": timed(lambda: tab.search.setText("parcel 12"), wait=True),
    }
    tab.close()
    session.close()
    return found


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _application = QApplication([])
    theme.apply("light")
    with tempfile.TemporaryDirectory() as made:
        few, many = (timings(Path(made), cases) for cases in (500, 50_000))
    for step in few:
        print(f"{step:14}{few[step]:8.3f} s{many[step]:8.3f} s{many[step] / few[step]:7.1f} times")
    sys.exit(any(many[step] > MOST_SLOWER * few[step] for step in AT_ONCE))
