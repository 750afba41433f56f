"""Asking the user for a file."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from workbench import paths
from workbench.workspace import preferences

_TABLE_PATTERNS = (
    "*.csv *.tsv *.txt *.gz *.xlsx *.xlsm *.xlsb *.xls *.ods *.parquet *.json *.jsonl *.ndjson "
    "*.sav *.zsav *.dta *.sas7bdat *.xpt"
)
TABLES = f"Tables ({_TABLE_PATTERNS});;All files (*)"
TEMPLATE = ".review"
FOR_A_REVIEW = f"Tables, templates and models (*);;Tables ({_TABLE_PATTERNS})"
STUDIES = "Studies (*.study)"


def looks_like_table(path: Path) -> bool:
    return f"*{path.suffix.lower()}" in _TABLE_PATTERNS.split()


def _start(name: str = "") -> str:
    return str(Path(preferences.get("folder", str(Path.home()))) / name)


def _remembered(name: str) -> Path | None:
    if name:
        preferences.put("folder", str(Path(name).parent))
    return paths.reachable(Path(name)) if name else None


def to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    return _remembered(QFileDialog.getOpenFileName(parent, title, _start(), kinds)[0])


def several_to_open(parent: QWidget, title: str, kinds: str) -> list[Path]:
    return [
        path
        for name in QFileDialog.getOpenFileNames(parent, title, _start(), kinds)[0]
        if (path := _remembered(name))
    ]


def folder(parent: QWidget, title: str) -> Path | None:
    return _remembered(QFileDialog.getExistingDirectory(parent, title, _start()))


def to_save(parent: QWidget, title: str, name: str, kinds: dict[str, str]) -> Path | None:
    """`kinds` maps each suffix to its wording. The chosen one is added to a name that has none."""
    filters = {f"{wording} (*{suffix})": suffix for suffix, wording in kinds.items()}
    plain = paths.file_stem(name)
    chosen, kind = QFileDialog.getSaveFileName(
        parent, title, _start(plain + next(iter(kinds))), ";;".join(filters)
    )
    path = _remembered(chosen)
    if path is None or path.suffix.lower() in kinds:
        return path
    path = path.with_name(path.name + filters.get(kind, next(iter(kinds))))
    question = "A file of that name is already there. Replace it?"
    if path.exists() and QMessageBox.question(parent, title, question) != QMessageBox.StandardButton.Yes:
        return None
    return path
