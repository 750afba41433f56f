"""Dialogs and controls that serve a panel both before and after it starts."""

import re
from collections.abc import Callable

from PySide6.QtWidgets import QApplication, QWidget

from workbench.domain.errors import InputError
from workbench.domain.rating.panel import Draw, Rater
from workbench.domain.wording import counted, listed
from workbench.panel.owing import reminder
from workbench.ui import messages
from workbench.ui.rating.rubric_dialogs import filled, form, paragraph_field
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, button, column, label, row, text_field
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.rating import edit_panel

MOST_CASES = 5_000


def about(rater: Rater) -> str:
    return " · ".join(filter(None, (rater.qualification, listed(rater.languages))))


def edit_rater(session: Session, parent: QWidget, old: Rater | None = None) -> None:
    now = edit_panel.current(session.study).panel
    rater = old or edit_panel.new_rater(f"Rater {len(now.raters) + 1}")
    name = filled("Name", rater.name)
    qualification = filled("Qualification", rater.qualification, "Such as: family doctor, 12 years")
    languages = filled("Languages", ", ".join(rater.languages), "Such as: English, Swahili")
    fields = form(("Name", name), ("Qualification", qualification), ("Languages", languages))
    work, reason = (
        Choice("Their items", width=30),
        filled("Leave out because", rater.left_out, "Empty: they count"),
    )
    if now.started and old:
        fields.addRow(label("Leave out because", wrap=False), reason)
    elif now.started:
        work.offer([(None, "Every item"), *((r.id, f"What {r.name} has not finished") for r in now.raters)])
        fields.addRow(label("Their items", wrap=False), work)

    def apply() -> None:
        changed = rater.but(
            name=name.text(),
            qualification=qualification.text().strip(),
            languages=tuple(filter(None, map(str.strip, re.split(r"[,;、،]", languages.text())))),
            left_out=reason.text().strip(),
        )
        edit_panel.save_rater(session.study, changed, str(work.value) if work.value else None)
        session.changed.emit()

    intro = "The report names each rater and their qualification."
    intro += " If you leave their ratings out, it gives your reason." * bool(now.started and old)
    Dialog(parent, "Change a rater" if old else "Add a rater", intro, fields, apply=apply).open()


def remove_rater(session: Session, parent: QWidget, rater: Rater) -> None:
    def apply() -> None:
        moved = edit_panel.remove_rater(session.study, rater.id)
        session.changed.emit()
        if moved:
            session.tell(
                "note",
                f"{counted(moved, 'item')} went to other raters, who need a new file if they work elsewhere.",
            )

    intro = (
        "What they have rated stays and counts. What they have not goes to raters who do not have it yet. "
        "To keep their ratings out of the figures, choose Change instead."
    )
    Dialog(parent, f"Remove {rater.name} from the panel?", intro, apply=apply).open()


def remind(session: Session, parent: QWidget, rater: Rater) -> None:
    text = paragraph_field("Reminder", reminder(edit_panel.current(session.study), rater), 230)
    copy = button("Copy", lambda: QApplication.clipboard().setText(text.toPlainText()), "primary")
    intro = "A draft to paste into your own mail. The program sends nothing."
    Dialog(parent, f"Remind {rater.name}", intro, text, row(None, copy)).open()


class DrawFields(QWidget):
    """How many cases, and how they are picked."""

    def __init__(self, changed: Callable[[], object] = lambda: None) -> None:
        super().__init__()
        self.count = text_field("Number of cases")
        self.count.setFixedWidth(64)
        self.count.editingFinished.connect(changed)
        self._how = Choice("How cases are picked", lambda _: self._picked(changed), width=24)
        self._stratum = text_field("Name of the stratum", "Name them, such as High risk")
        self._stratum.editingFinished.connect(changed)
        self.setLayout(column(row(self.count, label("cases", wrap=False), self._how, grow=2), self._stratum))

    @property
    def _selected(self) -> bool:
        return self._how.value == ("selection", None)

    def _picked(self, changed: Callable[[], object]) -> None:
        self._stratum.setVisible(self._selected)
        changed()

    def show_draw(self, draw: Draw, session: Session) -> None:
        if not self.count.hasFocus():
            self.count.setText(str(draw.cases))
        ways = [
            (("random", None), "drawn at random"),
            *((("groups", name), f"at random, equal numbers by {name}") for name in session.setup.groups),
            (("disagreement", None), "where the models disagree"),
            (("selection", None), f"from the selection: {session.study.selection.describe()}"),
        ]
        self._how.offer(ways, (draw.how, draw.column))
        self._stratum.setVisible(self._selected)
        if not self._stratum.hasFocus():
            self._stratum.setText(draw.stratum)

    def draw(self) -> Draw:
        text = self.count.text().strip().replace(",", "")
        if not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= MOST_CASES):
            raise InputError(messages.bad_case_count(self.count.text(), MOST_CASES))
        way = self._how.value
        assert isinstance(way, tuple)
        name = " ".join(self._stratum.text().split()) if self._selected else ""
        return Draw(how=way[0], column=way[1], cases=int(text), stratum=name)
