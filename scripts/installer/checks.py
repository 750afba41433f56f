"""What a user does, from installing to uninstalling. This runs on Windows, or under Wine, and in order."""

import csv
import ctypes
import math
import os
import shutil
import subprocess
import sys
import time
import winreg
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from installer import packing, trial_files
from launching import ROOT, Problem
from portable import checks, layout
from portable.checks import expect
from windows import desktop
from workbench import __version__

assert sys.platform == "win32"

T = TypeVar("T")
FOLDER = Path(os.environ["LOCALAPPDATA"], "Programs", layout.NAME)
_START_MENU = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs", f"{layout.NAME}.lnk")
_FAULTS = Path(os.environ["LOCALAPPDATA"], layout.NAME, "Cache", "errors.log")
_RECORD = rf"Software\Microsoft\Windows\CurrentVersion\Uninstall\{packing.ID}"
_SAVED_AMONG_ITS_FILES = (FOLDER / "mine.study", FOLDER / "runtime" / "Lib" / "mine.study")
_TABS_TO_LENDING = 4


@dataclass(frozen=True)
class Trial(checks.Trial):
    installer: Path
    pictures: Path

    def photograph(self, window: desktop.Window, name: str, seconds: float = 2) -> None:
        time.sleep(seconds)
        window.photograph(self.pictures / f"{name}.png")


def _setting(key: str, name: str = "") -> str:
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            return str(winreg.QueryValueEx(opened, name)[0])
    except FileNotFoundError:
        return ""


def installed_version() -> str:
    return _setting(_RECORD, "DisplayVersion")


def _times_on_path() -> int:
    return _setting("Environment", "Path").split(";").count(str(FOLDER))


def _consoles() -> set[int]:
    return {each.handle for each in desktop.windows() if "console" in each.kind.lower()}


def _wait(found: Callable[[], T | None], what: str, seconds: float = 180) -> T:
    deadline, consoles = time.monotonic() + seconds, _consoles()
    while not (result := found()):
        expect(_consoles() <= consoles, "A console was shown.")
        expect(time.monotonic() < deadline, f"{what} did not come. Open: {desktop.windows()}")
        time.sleep(0.3)
    return result


def _find(title: str) -> desktop.Window | None:
    return next((each for each in desktop.windows() if title in each.title), None)


def _window(title: str) -> desktop.Window:
    return _wait(lambda: _find(title), f"The window “{title}”", 120)


def _page(window: desktop.Window, words: str) -> None:
    _wait(lambda: any(words in each.title for each in desktop.windows(window)), f"The page “{words}”")


def _has_ended() -> bool:
    try:
        layout.program(FOLDER, layout.WINDOWED).open("ab").close()
    except PermissionError:
        return False
    return True


def _close(window: desktop.Window) -> None:
    window.close()
    _wait(_has_ended, "The end of the program and its workers", 60)
    # The window survives its own faults, a missing module among them, and only logs them.
    if _FAULTS.exists():
        raise Problem(f"The window logged a fault.\n{_FAULTS.read_text(encoding='utf-8')}")


def _files() -> set[Path]:
    return {Path(folder, name) for folder, _, names in os.walk(FOLDER) for name in names}


def it_installs_silently(trial: Trial) -> None:
    expect(subprocess.call([trial.installer, "/S"]) == 0, "The installer failed.")
    expect(installed_version() == __version__ and _START_MENU.exists(), "Windows does not list it.")
    expect(_times_on_path() == 1, "Its folder is not on the PATH.")
    expect((FOLDER / "Licences" / "pyside6-essentials" / "LGPL-3.0.txt").exists(), "Qt's licence is missing.")
    variables = trial.variables() | {"PATH": os.path.expandvars(_setting("Environment", "Path"))}
    said = subprocess.run("workbench --version", shell=True, env=variables, capture_output=True)
    expect(__version__.encode() in said.stdout, f"The command said: {said}")


def the_window_runs_the_lending_sample_and_exports_its_pdf(trial: Trial) -> None:
    os.startfile(_START_MENU)
    trial.photograph(window := _window(layout.NAME), "welcome")
    for key in (*[desktop.TAB] * _TABS_TO_LENDING, desktop.SPACE):
        window.press(key)
    _window("Lending")

    def export() -> desktop.Window | None:
        """Its keys do nothing until the run has ended."""
        window.press(desktop.CONTROL, ord("P"))
        time.sleep(3)
        return _find("Export report")

    dialog, report = _wait(export, "The end of the run"), trial.folder / "window.pdf"
    report.unlink(missing_ok=True)
    dialog.press(desktop.HOME)
    dialog.press(desktop.SHIFT, desktop.END)
    dialog.type(str(report))
    dialog.press(desktop.ENTER)
    _wait(report.exists, "The report")
    trial.photograph(window, "lending", 5)
    _close(window)
    shutil.copy(report, trial.pictures)
    studies = Path.home().glob(f"Documents/{layout.NAME}/Lending*.study")
    trial.run("verify", report.name, str(max(studies, key=os.path.getmtime)))


def _agree(ours: str, theirs: str) -> bool:
    try:
        return ours == theirs or math.isclose(float(ours), float(theirs), rel_tol=1e-9, abs_tol=1e-9)
    except ValueError:
        return False


def a_study_from_linux_gives_the_same_figures(trial: Trial) -> None:
    trial.run("export", "linux.study", "--results", "windows.csv")
    ours, theirs = (
        list(csv.reader((trial.folder / name).read_text(encoding="utf-8-sig").splitlines()))
        for name in ("windows.csv", "linux.csv")
    )
    expect(len(ours) == len(theirs) > 100, f"It has {len(ours)} rows, and had {len(theirs)}.")
    for here, there in zip(ours, theirs, strict=True):
        expect(len(here) == len(there) and all(map(_agree, here, there)), f"{here} was {there}.")
    trial.run("verify", "linux.pdf", "linux.study")


def _double_click(path: Path) -> None:
    if not hasattr(ctypes.WinDLL("ntdll"), "wine_get_version"):
        os.startfile(path)
        return
    # Wine 8's shell does not find what is registered for one user, so the command is looked up here.
    kind = _setting(rf"Software\Classes\{path.suffix}")
    command = _setting(rf"Software\Classes\{kind}\shell\open\command")
    expect("%1" in command, f"Nothing opens {path.suffix} files.")
    subprocess.Popen(command.replace("%1", str(path)))


def each_kind_of_file_opens_on_a_double_click(trial: Trial) -> None:
    titles = {".study": "Lending", ".packet": "Synthetic multiclass"}
    for suffix in packing.KINDS_OF_FILE:
        given = min(trial.folder.glob(f"*{suffix}"))
        _double_click(Path(shutil.copy(given, Path.home() / f"Zoë’s 文件{suffix}")))
        trial.photograph(window := _window(titles.get(suffix, layout.NAME)), f"opened{suffix}", 20)
        _close(window)


def nothing_that_it_imports_was_left_out(trial: Trial) -> None:
    sources = [*(ROOT / "workbench").rglob("*.py"), *(p for p in layout.bundled_files() if p.suffix == ".py")]
    absent = {*layout.LEFT_OUT, *sys.stdlib_module_names}
    names = {
        name for path in sources for name in layout.imported_by(path) if name.split(".")[0] not in absent
    }
    # What a user's own model is likely to want.
    names |= {"statsmodels.api", "statsmodels.formula.api", "scipy.signal", "pyarrow.dataset", "ssl"}
    lines = [*(f"import {name}" for name in sorted(names)), "def predict(cases): return [0.5] * len(cases)"]
    (trial.folder / "importer").mkdir(exist_ok=True)
    (trial.folder / "importer" / "half.py").write_text("\n".join(lines), encoding="utf-8")
    trial.evaluate("importer/half.py")
    trial.expect_brier({"half": 0.25})
    trial.run("export", "linux.study", "--report", "report.docx", "--results", "results.xlsx")


def it_is_left_alone_while_it_runs(trial: Trial) -> None:
    os.startfile(_START_MENU)
    window, before = _window(layout.NAME), _files()
    statuses = [
        subprocess.call([trial.folder / trial_files.EARLIER, "/S"]),
        subprocess.call(f"{_setting(_RECORD, 'QuietUninstallString')} _?={FOLDER}"),
    ]
    after = _files()
    # Help > Licences.
    window.press(desktop.ALT, ord("H"))
    time.sleep(1)
    window.type("l")
    trial.photograph(_window("Manual"), "licences")
    _window("Manual").close()
    _close(window)
    expect(statuses == [3, 3] and after == before, f"They ended with {statuses}; changed: {after ^ before}")


def another_version_replaces_every_file_but_no_study(trial: Trial) -> None:
    for path in _SAVED_AMONG_ITS_FILES:
        shutil.copy(trial.folder / "linux.study", path)
    expect(subprocess.call([trial.folder / trial_files.EARLIER, "/S"]) == 0, "The other installer failed.")
    left = {path for path in _files() if path.suffix != ".exe"}
    expect(left == {*_SAVED_AMONG_ITS_FILES, FOLDER / trial_files.OF_EARLIER}, f"It left {sorted(left)[:9]}.")


def the_wizard_upgrades_it(trial: Trial) -> None:
    with subprocess.Popen([trial.installer]) as wizard:
        try:
            trial.photograph(window := _window("Install Evaluation"), "wizard-first")
            window.press(desktop.ENTER)
            trial.photograph(window, "wizard-working", 5)
            _page(window, "is installed")
            trial.photograph(window, "wizard-last")
            window.press(desktop.ENTER)
            expect(wizard.wait(60) == 0, "The installer failed.")
        finally:
            wizard.kill()
    _close(_window(layout.NAME))
    expect(not (FOLDER / trial_files.OF_EARLIER).parent.exists(), "A folder of the earlier version is left.")
    expect(installed_version() == __version__ and _times_on_path() == 1, "It is not listed once, as new.")
    trial.run("verify", "linux.pdf", str(_SAVED_AMONG_ITS_FILES[0]))


def uninstalling_leaves_the_studies_and_nothing_else(trial: Trial) -> None:
    subprocess.call(_setting(_RECORD, "UninstallString"))
    trial.photograph(window := _window("Uninstall"), "uninstaller")
    window.press(desktop.ENTER)
    _page(window, "Uninstallation Complete")
    window.press(desktop.ENTER)
    expect(_files() == set(_SAVED_AMONG_ITS_FILES), f"It left {sorted(_files())[:9]}.")
    whole = (trial.folder / "linux.study").read_bytes()
    expect(all(path.read_bytes() == whole for path in _SAVED_AMONG_ITS_FILES), "A study has changed.")
    expect(any(Path.home().glob(f"Documents/{layout.NAME}/*.study")), "The sample's study is gone.")
    kinds = [suffix for suffix in packing.KINDS_OF_FILE if _setting(rf"Software\Classes\{suffix}")]
    listed = installed_version() or kinds or _times_on_path() or _START_MENU.exists()
    expect(not listed, "Windows still lists it.")


def a_chosen_folder_keeps_files_that_are_named_like_ours(trial: Trial) -> None:
    (chosen := trial.folder / "my programs").mkdir(exist_ok=True)
    (theirs := layout.program(chosen, layout.CONSOLE)).write_bytes(b"another program")
    subprocess.call(f'"{trial.folder / trial_files.EARLIER}" /S /D={chosen}')
    expect((chosen / layout.NAME / trial_files.OF_EARLIER).exists(), "It made no folder of its own.")
    subprocess.call(_setting(_RECORD, "QuietUninstallString"))
    _wait(lambda: not installed_version(), "The end of the silent uninstaller", 60)
    expect(list(chosen.iterdir()) == [theirs], f"The folder holds {list(chosen.iterdir())}.")
    expect(theirs.read_bytes() == b"another program", "The user's file has changed.")


ALL: tuple[Callable[[Trial], None], ...] = (
    it_installs_silently,
    the_window_runs_the_lending_sample_and_exports_its_pdf,
    a_study_from_linux_gives_the_same_figures,
    each_kind_of_file_opens_on_a_double_click,
    nothing_that_it_imports_was_left_out,
    checks.every_kind_of_model_answers_as_in_its_own_library,
    checks.a_users_plugin_runs_in_a_worker_of_the_windowed_program,
    checks.a_torch_model_is_sent_to_the_python_install,
    checks.the_language_sample_gives_a_pdf,
    checks.a_sample_on_shipped_data_runs,
    it_is_left_alone_while_it_runs,
    another_version_replaces_every_file_but_no_study,
    the_wizard_upgrades_it,
    uninstalling_leaves_the_studies_and_nothing_else,
    a_chosen_folder_keeps_files_that_are_named_like_ours,
)
