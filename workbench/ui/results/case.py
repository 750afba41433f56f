"""One case, whose values can be edited to see each model's answer change."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFormLayout, QPlainTextEdit, QWidget

from workbench.domain.labels import BLANK
from workbench.domain.wording import quoted, shortened
from workbench.results.evaluation import Evaluation
from workbench.results.tables import Grid
from workbench.ui.jobs import JobRunner
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, button, label, named, row, scrolling, text_field
from workbench.ui.widgets.forms import Dialog
from workbench.ui.widgets.tables import Table
from workbench.workspace import unexpected_errors
from workbench.workspace.results import what_if
from workbench.workspace.results.case_table import value_text

_PAUSE_MS = 250


class CaseDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        job_runner: JobRunner,
        evaluation: Evaluation,
        place: int,
        fields: list[what_if.Field],
        key: str,
    ) -> None:
        self._session, self._job_runner, self._evaluation, self._row = session, job_runner, evaluation, place
        self._edits: dict[str, str] = {}
        self.answers, form, setup = Table("Each model’s answer"), QFormLayout(), evaluation.setup
        form.setContentsMargins(0, 0, 8, 0)
        for field in fields:
            form.addRow(label(shortened(field.column.name, 36), wrap=False), self._editor(field))
        servers = any(
            session.opener.is_remote(spec) or session.opener.generates(spec) for spec in setup.models
        )
        tools = (
            [row(button("Ask the slower models too", partial(self._ask, remote=True)), None)]
            if servers
            else []
        )
        truth = ""
        if setup.outcome:
            outcome = value_text(evaluation.cases.frame[setup.outcome].iat[place])
            known = f"The true outcome is {quoted(shortened(setup.naming.outcome(outcome), 80))}. "
            truth = "Its true outcome is not recorded. " if outcome == BLANK else known
        how = (
            "These are its values as supplied. Change one to see each model’s answer change. The study is "
            f"not altered. {key}"
        )
        if all(spec.saved for spec in setup.models):
            how = f"These are its values as supplied. Saved answers cannot react to a change. {key}"
        intro = truth + (how if fields else "It has no input that can be edited here.")
        title = f"Case no. {place + 1:,}" + " of the quick check’s sample" * bool(evaluation.run.sampled_from)
        super().__init__(parent, title, intro, self.answers, *tools, scrolling(form))
        self.resize(760, min(260 + 27 * len(setup.models) + 40 * len(fields), 640))
        self._typing = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._typing.timeout.connect(self._ask)
        self.finished.connect(lambda _: self._let_go())
        self._open = True
        self._ask()

    def _let_go(self) -> None:
        self._open = False
        self._typing.stop()

    def _editor(self, field: what_if.Field) -> QWidget:
        name, changed = field.column.name, partial(self._change, field)
        if field.choices:
            choice = Choice(name, changed)
            choice.offer([*((each, each) for each in field.choices), ("", BLANK)], field.text)
            return choice
        if field.column.kind == "text":
            box = named(QPlainTextEdit(tabChangesFocus=True), name)
            box.setPlainText(field.text)
            box.textChanged.connect(lambda: changed(box.toPlainText()))
            return box
        line = text_field(name, BLANK)
        line.setText(field.text)
        line.textEdited.connect(changed)
        return line

    def _change(self, field: what_if.Field, text: str) -> None:
        self._edits[field.column.name] = text
        if text == field.text:
            del self._edits[field.column.name]
        self._blank("Asking…")
        self._typing.start()

    def _blank(self, text: str) -> None:
        """An answer to earlier values must not stand beside the new ones."""
        cells, old = self.answers.cells, self.answers.cells.cell
        texts = [(old(line, 0)[0], old(line, 1)[0], text) for line in range(cells.lines)]
        cells.load(cells.header, cells.lines, lambda line, column: (texts[line][column], False))

    def _ask(self, *, remote: bool = False) -> None:
        evaluation, place, edits, opener = (
            self._evaluation,
            self._row,
            dict(self._edits),
            self._session.opener,
        )
        self._job_runner.start(
            lambda stop, _: what_if.answers_to(evaluation, place, edits, opener, stop, remote=remote),
            self._show,
            self._fail,
            interrupt=False,
        )

    def _show(self, grid: Grid) -> None:
        if self._open and not self._typing.isActive():
            self.notice.hide()
            self.answers.show_grid(grid)

    def _fail(self, error: Exception) -> None:
        if self._open:
            self._blank("")
            self.notice.say("problem", unexpected_errors.message_for(error))
