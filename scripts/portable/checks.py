"""What a copy of the portable application must be able to do on a computer with no Python."""

import csv
import json
import math
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from launching import Problem, tell
from portable import layout, screen

T = TypeVar("T")
_HERE = Path(__file__).parent
# All else is dropped, so that nothing leads to a Python or its libraries.
_KEPT = ("SYSTEMROOT", "WINDIR", "TEMP", "TMP", "TMPDIR", "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA")


@dataclass(frozen=True)
class Trial:
    application: Path
    folder: Path
    """Where the programs are started, and what they have for a home."""

    def variables(self) -> dict[str, str]:
        kept = {name: os.environ[name] for name in _KEPT if name in os.environ}
        return kept | {"PATH": str(self.folder / "nothing"), "WORKBENCH_HOME": str(self.folder)}

    def run(self, *arguments: str, program: str = layout.CONSOLE, status: int = 0) -> str:
        ended = subprocess.run(
            [layout.program(self.application, program), *arguments],
            cwd=self.folder,
            env=self.variables(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=600,
        )
        said = ended.stderr.decode(errors="replace")
        expect(ended.returncode == status, f"It ended with status {ended.returncode}.\n{said}")
        return said

    def evaluate(self, *models: str, program: str = layout.CONSOLE, status: int = 0) -> str:
        options = ["--outcome", "outcome", "--trust", "--no-baselines", "--results", "results.csv"]
        options += [f"--model={model}" for model in models]
        return self.run("evaluate", "cases.csv", *options, program=program, status=status)

    def expect_brier(self, expected: dict[str, float]) -> None:
        with (self.folder / "results.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = [row for row in csv.DictReader(file) if not (row["versus"] or row["group_by"])]
        found = {row["model"]: float(row["value"] or "nan") for row in rows if row["metric"] == "brier"}
        for name, score in expected.items():
            close = math.isclose(found.get(name, math.nan), score, abs_tol=1e-5)
            expect(close, f"The Brier score of {name} is {found.get(name)}, and should be {score}.")


def expect(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Problem(otherwise)


def run_all(checks: Sequence[Callable[[T], None]], trial: T) -> None:
    failed = 0
    for check in checks:
        title, started = check.__name__.replace("_", " "), time.monotonic()
        try:
            check(trial)
        except (Problem, OSError, subprocess.TimeoutExpired) as problem:
            failed += 1
            tell(f"FAILED  {title}: {problem}")
        else:
            tell(f"ok      {title} ({time.monotonic() - started:.0f} s)")
    if failed:
        raise Problem(f"{failed} of {len(checks)} checks failed.")


def the_sample_gives_a_pdf(trial: Trial) -> None:
    trial.run("demo", "--report", "sample.pdf", "--study", "sample.study", "--results", "sample.xlsx")
    report = (trial.folder / "sample.pdf").read_bytes()
    expect(report.startswith(b"%PDF") and len(report) > 20_000, "The report is no whole PDF.")


def its_report_verifies(trial: Trial) -> None:
    trial.run("verify", "sample.pdf", "sample.study")


def the_language_sample_gives_a_pdf(trial: Trial) -> None:
    trial.run("demo", "language", "--report", "language.pdf")


def a_sample_on_shipped_data_runs(trial: Trial) -> None:
    trial.run("demo", "diabetes")


def every_kind_of_model_answers_as_in_its_own_library(trial: Trial) -> None:
    expected = json.loads((trial.folder / "expected.json").read_text(encoding="utf-8"))
    trial.evaluate(*(next(trial.folder.glob(f"{name}.*")).name for name in expected))
    trial.expect_brier(expected)


def a_users_plugin_runs_in_a_worker_of_the_windowed_program(trial: Trial) -> None:
    (trial.folder / "plugins").mkdir(exist_ok=True)
    shutil.copy(_HERE / "witness_plugin.py", trial.folder / "plugins")
    (trial.folder / "half.witness").write_text("A model.", encoding="utf-8")
    trial.evaluate("half.witness", program=layout.WINDOWED)
    trial.expect_brier({"half": 0.25})
    seen = json.loads((trial.folder / "seen.json").read_text(encoding="utf-8"))
    expect(seen["arguments"] == ["_worker"], "The model did not run in a worker.")
    expect(Path(seen["program"]).stem == layout.WINDOWED, f"The worker was {seen['program']}.")
    outside = [path for path in seen["search_path"] if trial.application not in Path(path).resolve().parents]
    expect(not outside, f"Modules are looked for outside the application: {outside}.")


def a_torch_model_is_sent_to_the_python_install(trial: Trial) -> None:
    (trial.folder / "network").mkdir(exist_ok=True)
    (trial.folder / "network" / "config.json").write_text('{"model_type": "bert"}', encoding="utf-8")
    said = trial.evaluate("network", status=2)
    expect("Use the Python install" in said, f"It said: {said}")


def _opens(trial: Trial, title: str, *arguments: str) -> None:
    command = [str(layout.program(trial.application, layout.WINDOWED)), *arguments]
    log = trial.folder / "window.log"
    with screen.display() as display, log.open("wb") as output:
        variables = trial.variables() | display
        window = subprocess.Popen(command, cwd=trial.folder, env=variables, stdout=output, stderr=output)
        try:
            deadline, shown = time.monotonic() + 90, False
            while not shown and window.poll() is None and time.monotonic() < deadline:
                time.sleep(0.5)
                shown = screen.shows_window(window.pid, title, display)
            time.sleep(8)  # Much is imported only once the window is up.
            stayed = window.poll() is None
        finally:
            window.kill()
            window.wait()
    said = log.read_text(encoding="utf-8", errors="replace")
    expect(shown and stayed and "Traceback" not in said, f"The window did not open cleanly.\n{said}")
    # The window survives its own faults, a missing module among them, and only logs them.
    if (faults := trial.folder / "cache" / "errors.log").exists():
        raise Problem(f"The window logged a fault.\n{faults.read_text(encoding='utf-8')}")


def the_window_opens(trial: Trial) -> None:
    _opens(trial, layout.NAME)


def the_window_opens_the_samples_study(trial: Trial) -> None:
    _opens(trial, "Lending", "sample.study")


ALL = (
    the_sample_gives_a_pdf,
    its_report_verifies,
    the_language_sample_gives_a_pdf,
    a_sample_on_shipped_data_runs,
    every_kind_of_model_answers_as_in_its_own_library,
    a_users_plugin_runs_in_a_worker_of_the_windowed_program,
    a_torch_model_is_sent_to_the_python_install,
    the_window_opens,
    the_window_opens_the_samples_study,
)
