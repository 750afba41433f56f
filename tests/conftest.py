import gc
import importlib.metadata
import io
import os
import shlex
import sys
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import settings

from workbench.domain.cached import cached_property
from workbench.domain.message import Message, with_flags

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# While tests are collected, so that neither the next run nor a child process compiles the sources again.
_NO_BYTECODE, sys.dont_write_bytecode = sys.dont_write_bytecode, False
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """The libraries and the collected tests stay for good, so no collection need walk through them."""
    sys.dont_write_bytecode = _NO_BYTECODE
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def entry_points_read_once():
    """Every study looks for plugins among all the installed packages, which change only with the path."""
    read = importlib.metadata.entry_points
    known = cache(lambda _, **asked: read(**asked))
    with mock.patch.object(
        importlib.metadata, "entry_points", lambda **asked: known(tuple(sys.path), **asked)
    ):
        yield


@pytest.fixture(scope="session", autouse=True)
def home_of_shared_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORKBENCH_HOME", str(tmp_path_factory.mktemp("home")))
        yield tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def home(home_of_shared_fixtures, monkeypatch):
    """No test reads or writes the real user's settings."""
    folder = Path(tempfile.mkdtemp(dir=home_of_shared_fixtures))  # Numbering them would list them all.
    monkeypatch.setenv("WORKBENCH_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the reference data in ../shared/data is absent")
    return folder


class Figures:
    """A results table, looked up by metric. Anything not named means all cases, as supplied."""

    def __init__(self, table):
        self.table = table

    def __call__(self, metric, model=None, **where):
        where = {"versus": "", "group": "", "scenario": "as-supplied", "metric": metric} | where
        rows = self.table[self.table.model == (model or self.table.model[0])]
        for column, value in where.items():
            rows = rows[rows[column] == value]
        assert len(rows) == 1, f"{len(rows)} rows for {where}"
        return next(rows.itertuples())


@dataclass
class Ran:
    status: int
    out: str
    err: str
    messages: list[Message]

    @cached_property
    def figure(self):
        import pandas as pd

        numbers = dict.fromkeys(("strength", "value", "low", "high", "p", "n"), float)
        words = dict.fromkeys(("model", "versus", "group_by", "group", "verdict", "note"), str)
        assert self.out, self.err
        table = pd.read_csv(
            io.StringIO(self.out),
            dtype=numbers | words,
            keep_default_na=False,
            na_values={name: [""] for name in numbers},
        )
        return Figures(table)

    @property
    def said(self):
        """The summary, without its line breaks."""
        return " ".join(self.out.split())


@pytest.fixture(scope="session")
def command():
    """Runs `workbench` with a line of arguments, in a folder."""
    from workbench.cli import main, terminal

    def command(line, folder):
        out, err = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO()
        with (
            chdir(folder),
            redirect_stdout(out),
            redirect_stderr(err),
            mock.patch.object(terminal, "with_flags", wraps=with_flags) as shown,
        ):
            status = main(shlex.split(line))
        out.seek(0)
        told = (call.args[0] for call in shown.call_args_list)
        return Ran(
            status, out.read(), err.getvalue(), [each for each in told if isinstance(each, Message) and each]
        )

    return command


@pytest.fixture
def saved(command, tmp_path):
    """Evaluates columns of saved answers against the column `y`, without baselines."""

    def saved(columns, options, outputs="--no-baselines --results -"):
        import pandas as pd

        pd.DataFrame(columns).to_csv(tmp_path / "cases.csv", index=False)
        return command(f"evaluate cases.csv --outcome y {options} {outputs}", tmp_path)

    return saved


@pytest.fixture(scope="session")
def figures():
    return Figures


@pytest.fixture(scope="session")
def pdf_text():
    def pdf_text(path):
        from pypdf import PdfReader

        return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())

    return pdf_text


def pytest_sessionfinish(session):
    """With WORKBENCH_NO_SKIPS set, a skipped test fails the run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("WORKBENCH_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
