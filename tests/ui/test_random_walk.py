"""A seeded wander through the controls. The `user` fixture fails on any fault of the program's own."""

import random
import re

import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QAbstractButton, QDialog, QLineEdit, QListWidget, QSlider, QTabBar, QTableView

from tests.panel.panels import knowing, rate_all, started, triage_study
from tests.ui.driver import LEFT, QTest
from workbench.engine.host.protocol import ModelFailed
from workbench.engine.models.opener import ModelOpener
from workbench.engine.parallel import worker_pool
from workbench.intake.reading import from_frame
from workbench.ui.plots.canvas import Canvas
from workbench.ui.steps import STEPS
from workbench.ui.widgets.basics import Choice
from workbench.workspace import preferences
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

# These would leave the program, or start a child process at every turn.
AVOIDED = ("Open", "Compare every model", "Measure now")
# These lead to servers, downloads or the keyring.
OUTSIDE = re.compile("language model|server|address|hugging|download|fetch|connection|its models|judge", re.I)


def leaves(menu):
    menu.aboutToShow.emit()
    for action in menu.actions():
        if action.menu():
            yield from leaves(action.menu())
        elif action.isEnabled() and action.text() and not OUTSIDE.search(action.text()):
            yield action


def act(user, luck, within=None):
    kinds = (QAbstractButton, Choice, QLineEdit, QSlider, QTabBar, QTableView, QListWidget, Canvas)
    if not (widgets := [each for kind in kinds for each in user.all(kind, within) if each.isEnabled()]):
        return
    widget = luck.choice(widgets)
    spot = QPoint(luck.randrange(max(widget.width(), 1)), luck.randrange(max(widget.height(), 1)))
    if isinstance(widget, QAbstractButton):
        if menu := getattr(widget, "menu", lambda: None)():
            if actions := list(leaves(menu)):
                luck.choice(actions).trigger()
        elif not widget.text().startswith(AVOIDED) and not OUTSIDE.search(
            widget.text() + widget.accessibleName()
        ):
            widget.click()
    elif isinstance(widget, Choice) and widget.count():
        widget.setCurrentIndex(luck.randrange(widget.count()))
        widget.activated.emit(widget.currentIndex())
    elif isinstance(widget, QLineEdit):
        widget.selectAll()
        QTest.keyClicks(widget, luck.choice(["0.3", "600", "a <b>", " ", "30, 50", "-1"]))
        QTest.keyClick(widget, Qt.Key.Key_Return)
    elif isinstance(widget, QSlider):
        widget.setValue(luck.randint(0, widget.maximum()))
    elif isinstance(widget, QListWidget) and widget.count():
        widget.item(luck.randrange(widget.count())).setCheckState(Qt.CheckState.Checked)
    else:
        QTest.mouseClick(widget.viewport() if hasattr(widget, "viewport") else widget, LEFT, pos=spot)


def wander(user, seed, steps):
    luck = random.Random(seed)
    for step in range(steps):
        if not isinstance(user.front, QDialog) and step % 12 == 0:
            if luck.random() < 0.4:
                user.view.session.run()
            elif luck.random() < 0.3:
                user.view.session.undo()
            user.view.go(luck.choice([*STEPS, "scenarios", "results", "results"]))
        else:
            act(user, luck)
        user.wait()


def tour(user, seed, steps):
    """Some actions on every results tab and then on every step, so that none is left to chance."""
    luck, tabs = random.Random(seed), user.view.results.tabs
    user.view.session.run()
    user.wait()
    assert user.study.run
    places = [("results", tab) for tab in range(tabs.count()) if tabs.isTabVisible(tab)]
    for name, tab in (*places, *((name, None) for name in reversed(STEPS))):
        for _ in range(steps):
            if not isinstance(user.front, QDialog):
                user.view.go(name)
                if tab is not None:
                    tabs.setCurrentIndex(tab)
                user.wait()
            act(user, luck, None if isinstance(user.front, QDialog) else getattr(user.view, name))
            user.wait()
        while isinstance(user.front, QDialog):
            user.front.reject()
            user.wait()


@pytest.fixture(autouse=True)
def nothing_outside(monkeypatch):
    """No file is chosen, no other program opened and no server called."""
    for name in ("to_open", "to_save", "folder"):
        monkeypatch.setattr(f"workbench.ui.widgets.files.{name}", lambda *_: None)
    monkeypatch.setattr("workbench.ui.widgets.files.several_to_open", lambda *_: [])
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    opening = ModelOpener._open

    def only_local(opener, spec, *rest):
        if opener._kind(spec) in ("address", "name"):
            raise ModelFailed("This test calls no server.")
        return opening(opener, spec, *rest)

    def offline(*_, **__):
        raise OSError("This test calls no server.")

    monkeypatch.setattr(ModelOpener, "_open", only_local)
    monkeypatch.setattr("socket.getaddrinfo", offline)
    monkeypatch.setattr("socket.socket.connect", offline)


def assert_it_reopens(user):
    setup, ratings, path = user.study.setup, user.study.ratings, user.study.file.path
    user.quit()
    user.start()
    user.drop(path)
    assert user.study.setup == setup
    assert not ratings or user.study.ratings.history[: len(ratings.history)] == ratings.history


def with_scores(user, loans):
    user.drop(loans)
    user.click("Models")
    for text in ("Compare every model with four simple methods", "+ Add “prob_new”", "+ Add “credit_score”"):
        user.click(text)


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.slow
def test_no_order_of_actions_breaks_the_program_or_the_study(user, loans, seed):
    with_scores(user, loans)
    wander(user, seed, 120)
    assert_it_reopens(user)


@pytest.mark.slow
def test_nor_does_any_action_on_any_tab_of_a_yes_or_no_study(user, loans):
    with_scores(user, loans)
    tour(user, 2, 6)
    assert_it_reopens(user)


@pytest.mark.slow
def test_nor_in_a_study_with_many_classes_and_ratings(user, tmp_path):
    with triage_study(tmp_path / "triage.study") as study:
        started(study)
        rate_all(study, knowing(study, {"quality": "5"}, {"quality": "2"}))
    user.drop(tmp_path / "triage.study")
    tour(user, 3, 6)
    assert_it_reopens(user)


@pytest.mark.slow
def test_nor_in_a_study_of_a_language_model(user, tmp_path):
    (tmp_path / "Four.py").write_text("def reply(conversation):\n    return 'It is <b>4</b>.'\n")
    sums = {"question": [f"What is {n} plus {n}?" for n in range(1, 13)], "answer": range(2, 26, 2)}
    sources = [(None, str(tmp_path / "Four.py"))]
    request = Request(outcome="answer", task="number-answer", input="question", sources=sources)
    with Study.create(tmp_path / "sums.study") as study:
        fill(study, from_frame(pd.DataFrame(sums), "sums"), request)
        study.trust.allow(study.setup.models[0], remember=True)
    user.drop(tmp_path / "sums.study")
    tour(user, 4, 6)
    assert_it_reopens(user)


@pytest.mark.slow
def test_the_number_of_cores_is_kept_with_the_user_and_used_by_the_next_run(user, loans, monkeypatch):
    asked, local = [], worker_pool.local
    monkeypatch.setattr(
        worker_pool, "local", lambda own, count, warn: asked.append(count) or local(own, count, warn)
    )
    with_scores(user, loans)
    setup = user.study.setup
    next(
        each for each in user.window.findChildren(QAction) if each.text().startswith("2 (2 copies")
    ).trigger()
    assert preferences.workers() == 2 and user.study.setup == setup
    user.view.session.run()
    user.wait()
    assert asked == [2] and user.study.run
