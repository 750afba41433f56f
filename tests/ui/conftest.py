import threading

import psutil
import pytest

from workbench.system_libraries import missing_libraries_message

MISSING = missing_libraries_message(real_window=False)


class _Skipped(pytest.File):
    def collect(self):
        pytest.skip(MISSING)


def pytest_pycollect_makemodule(module_path, parent):
    """These modules import Qt, which cannot even be imported without its system libraries."""
    return _Skipped.from_parent(parent, path=module_path) if MISSING else None


@pytest.fixture
def user(qtbot, monkeypatch):
    """Drives a window. The test fails on any fault of the program's own, or on a leaked thread or process."""
    from PySide6.QtCore import QCoreApplication, Qt

    from tests.ui.driver import User
    from workbench.domain.errors import InputError
    from workbench.ui import theme
    from workbench.workspace import unexpected_errors

    unexpected, explain = [], unexpected_errors.message_for

    def recorded(error):
        if not isinstance(error, InputError):
            unexpected.append(error)
        return explain(error)

    monkeypatch.setattr(unexpected_errors, "message_for", recorded)
    threads, children = set(threading.enumerate()), set(psutil.Process().children())
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)  # They cannot be typed in.
    theme.apply("light")
    driver = User(qtbot)
    yield driver
    driver.quit()
    if unexpected:
        raise unexpected[0]
    qtbot.waitUntil(lambda: set(threading.enumerate()) <= threads, timeout=20_000)
    assert set(psutil.Process().children()) <= children


@pytest.fixture(autouse=True)
def collect_on_this_thread():
    """As in the program: a Qt object must not be collected on a background thread."""
    import gc

    gc.disable()
    yield
    gc.enable()
    gc.collect(1)


@pytest.fixture
def loans(tmp_path):
    """A small synthetic table with two saved scores."""
    import numpy as np
    import pandas as pd

    random = np.random.default_rng(0)
    debt = random.uniform(0, 1, 400).round(2)
    frame = pd.DataFrame(
        {
            "id": np.arange(400) + 100,
            "sex": random.choice(["Female", "Male"], 400),
            "age": random.integers(20, 70, 400),
            "debt": debt,
            "prob_new": np.clip(debt + random.normal(0, 0.05, 400), 0, 1).round(3),
            "credit_score": (850 - 500 * debt + random.normal(0, 60, 400)).round().astype(int),
            "outcome": np.where(random.random(400) < debt, "default", "repaid"),
        }
    )
    frame.to_csv(tmp_path / "loans.csv", index=False)
    return tmp_path / "loans.csv"
