"""Answering the program's findings, and adding the reviewer's own."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from workbench.charts.mark_labels import advice, tag
from workbench.domain.finding import Finding
from workbench.domain.response import Response
from workbench.report.responses import Logged
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Item, button, column, label, named, refill, row, text_field
from workbench.ui.widgets.cards import Card, finding_row
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.report import edit_report


def _box(name: str, text: str) -> QPlainTextEdit:
    box = named(QPlainTextEdit(tabChangesFocus=True), name)
    box.setPlainText(text)
    box.setFixedHeight(62)
    return box


def _field(widget: QWidget) -> Item:
    return column(label(widget.accessibleName(), "quiet"), widget, spacing=3)


def ask_for_response(
    parent: QWidget, session: Session, finding: Finding | None = None, old: Response | None = None
) -> None:
    """With neither a finding nor an earlier response, it asks for a new finding of the reviewer's."""
    said = old or edit_report.response_to(session.setup, finding)
    own = finding is None and (old is None or bool(old.finding))
    found, text = _box("Your finding", said.finding), _box("Response", said.text)
    owner, due = text_field("Owner"), text_field("By", "Year-month-day")
    owner.setText(said.owner)
    due.setText(str(said.due or ""))
    closed = QCheckBox("Closed: it need not be carried into the next review")
    closed.setChecked(said.closed)

    def apply() -> None:
        new = said.but(
            finding=edit_report.own_finding(found.toPlainText()) if own else "",
            text=text.toPlainText().strip(),
            owner=owner.text().strip(),
            due=edit_report.parse_day(due.text()),
            closed=closed.isChecked(),
        )
        session.edit(lambda setup: edit_report.with_response(setup, new))

    if finding:
        what: Item = finding_row(finding.severity, finding.message, None, tag(finding), advice(finding))
    else:
        what = _field(found) if own else label(Logged(None, said).text)
    fields = what, _field(text), row(_field(owner), _field(due)), closed
    Dialog(
        parent, "Finding and response", "A response is printed in the report.", *fields, apply=apply
    ).open()


class ResponsesCard(Card):
    def __init__(self, session: Session) -> None:
        self._session = session
        super().__init__("Findings", "", button("Add a finding…", self._add, "link"))
        self._list = column()
        self.body.addLayout(self._list)

    def _add(self) -> None:
        ask_for_response(self, self._session)

    def show_log(self, log: list[Logged]) -> None:
        refill(self._list, map(self._line, log), spacing=6)

    def _line(self, each: Logged) -> Item:
        session, said = self._session, each.response
        edit = partial(ask_for_response, self, session, each.finding, said)
        links = [button("Edit…" if said else "Respond…", edit, "link")]
        if said and said.finding:
            remove = partial(edit_report.without_response, key=said.key)
            links.append(button("Remove", partial(session.edit, remove), "link"))
        status = ", ".join(filter(None, (each.status, said.owner if said else "")))
        return column(
            label(each.text, most=130), row(label(status, "quiet"), *links, spacing=0, grow=0), spacing=0
        )
