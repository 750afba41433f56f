"""Exporting in the background, from any page."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from workbench.domain.message import Message, joined
from workbench.domain.wording import quoted
from workbench.ui import messages
from workbench.ui.report.reduced_copy import ask_for_copy
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.workspace.report import exporting


class Exports:
    def __init__(self, session: Session, parent: QWidget) -> None:
        self._session, self._study, self._parent = session, session.study, parent
        self._reports, self._tables = (session.job_runner(must_finish=True) for _ in range(2))

    def report(self) -> None:
        self._save_report({".pdf": "PDF"})

    def word(self) -> None:
        self._save_report({".docx": "Word document"})

    def _save_report(self, kinds: dict[str, str]) -> None:
        if path := files.to_save(self._parent, "Export report", self._session.setup.title, kinds):
            self._session.tell("note", f"Writing {quoted(path.name)}…")
            self._reports.start(
                lambda *_: exporting.save_report(self._study, path), lambda found: self._saved(path, found)
            )

    def results(self) -> None:
        self._table("Export all figures", exporting.save_results)

    def answers(self) -> None:
        self._table("Export all answers", exporting.save_answers)

    def _table(self, title: str, save: Callable[..., None]) -> None:
        kinds = {".xlsx": "Excel workbook", ".csv": "CSV"}
        if path := files.to_save(self._parent, title, self._session.setup.title, kinds):
            self._session.tell("note", f"Writing {quoted(path.name)}…", ("Cancel", self._tables.cancel))
            self._tables.start(
                lambda stop, _: save(self._study, path, stop.check), lambda _: self._saved(path)
            )

    def copy(self) -> None:
        ask_for_copy(self._parent, self._session)

    def _saved(self, path: Path, warnings: tuple[Message, ...] = ()) -> None:
        warnings += (messages.marked_out_of_date(),) * self._study.out_of_date
        text = joined(messages.saved(path), *warnings)
        self._session.tell(
            "caution" if warnings else "good",
            text,
            ("Open", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path))),
        )
