"""Choosing what raters see, with a preview; sending packets out; and taking them back."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from workbench.domain.message import Message, joined
from workbench.domain.rating.packet import Packet
from workbench.domain.rating.panel import PanelRecord
from workbench.domain.wording import counted
from workbench.panel import blinding
from workbench.ui.rating.item_view import ItemView
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import Choice, button, column, holding, label, named, row
from workbench.ui.widgets.cards import Notice
from workbench.ui.widgets.checklist import Checklist
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.rating import edit_panel, packets

_FITS_A_NOTICE = 400
RETURNED = "Ratings sent back (*.packet *.json *.xlsx);;All files (*)"


class Preview(QWidget):
    """The columns to tick, beside a real packet made from them."""

    def __init__(self, session: Session, record: PanelRecord) -> None:
        super().__init__()
        self._study, self._record, self._job_runner = session.study, record, session.job_runner()
        self._packet: Packet | None = None
        self._place, setup = 0, record.panel.setup
        assert setup
        self.ticks, self.view, self.cautions = Checklist("Columns that raters see"), ItemView(13), Notice()
        shown = [each.name for each in packets.shown_columns(session.study, record.panel)]
        self.ticks.offer([each.name for each in packets.showable(session.study, setup)], shown)
        self.ticks.list.itemChanged.connect(self._rebuild)
        self.ticks.setFixedWidth(250)
        self.view.setMinimumSize(620, 380)
        self._where = label(role="quiet")
        turn = row(
            self._where,
            button("← Earlier", lambda: self._turn(-1), "link"),
            button("Later →", lambda: self._turn(1), "link"),
            grow=0,
        )
        self.setLayout(
            column(
                row(self.ticks, column(turn, self.view, spacing=4, grow=1), spacing=14, grow=1),
                self.cautions,
                grow=0,
            )
        )
        self.destroyed.connect(self._job_runner.close)
        self._rebuild()

    def _rebuild(self) -> None:
        study, record, names = self._study, self._record, self.ticks.ticked

        def build(*_: object) -> tuple[Packet, list[Message]]:
            fields = packets.Fields(study, record.panel, names)
            rater = max(record.panel.raters, key=lambda each: len(each.queue))
            return blinding.packet_for(record, rater, fields.of), packets.cautions(record, fields)

        def show(found: tuple[Packet, list[Message]]) -> None:
            self._packet = found[0]
            self.cautions.say("caution", joined(*found[1]))
            self._turn(0)

        self._job_runner.start(build, show)

    def _turn(self, by: int) -> None:
        if self._packet and (items := self._packet.items):
            self._place = (self._place + by) % len(items)
            self._where.setText(f"What a rater sees: item {self._place + 1:,} of {len(items):,}")
            self.view.show_item(items[self._place].fields, items[self._place].answers)


def choose_columns(
    session: Session, parent: QWidget, record: PanelRecord, save: Callable[[tuple[str, ...]], None]
) -> None:
    preview = Preview(session, record)
    intro = "Raters see only the columns that you tick. Ids and the models’ names are never shown."
    Dialog(
        parent, "What will raters see?", intro, preview, apply=lambda: save(tuple(preview.ticks.ticked))
    ).open()


class PacketExchange:
    """Packets going out and coming back."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        self._session, self._parent = session, parent
        self._out, self._in = (session.job_runner(must_finish=True) for _ in range(2))

    def send(self, rater: str | None = None) -> None:
        record = edit_panel.current(self._session.study)
        preview, form, whom = (
            Preview(self._session, record),
            Choice("Form", width=38),
            Choice("For", width=18),
        )
        form.offer(packets.FORMS.items())
        raters = [each for each in record.panel.raters if each.queue and each.active]
        whom.offer(
            [(None, "Every rater"), *((each.id, each.name) for each in record.panel.raters if each.queue)],
            rater,
        )

        def apply() -> None:
            ids = [str(whom.value)] if whom.value else [each.id for each in raters]
            if folder := files.folder(dialog, "Choose a folder for the raters’ files"):
                self._write(folder, str(form.value), ids, preview.ticks.ticked)

        intro = (
            "Each rater gets a file of their own, made afresh from the columns that you tick. "
            "It holds no model names, ids, check answers or other raters’ work. It is not encrypted."
        )
        top = holding(row(label("For", wrap=False), whom, label("as", wrap=False), form, None))
        dialog = Dialog(self._parent, "Send items to raters", intro, top, preview, apply=apply)
        dialog.open()

    def _write(self, folder: Path, suffix: str, raters: list[str], columns: list[str]) -> None:
        session = self._session

        def done(written: list[Path]) -> None:
            session.changed.emit()
            session.tell(
                "good",
                f"Saved {counted(len(written), 'file')} in {folder}. Send each rater only their own.",
                ("Open the folder", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(folder))),
            )

        session.tell("note", "Writing the raters’ files…")
        self._out.start(lambda *_: packets.export(session.study, folder, suffix, raters, columns), done)

    def choose_returned(self) -> None:
        if paths := files.several_to_open(self._parent, "Choose the files that raters sent back", RETURNED):
            self.merge(paths)

    def _read(self, said: str) -> None:
        text = named(QPlainTextEdit(readOnly=True, plainText=said), "What was merged")
        dialog = Dialog(self._parent, "What was merged", "", text)
        dialog.resize(760, 420)
        dialog.open()

    def merge(self, paths: Sequence[Path]) -> None:
        session = self._session

        def done(outcome: packets.Outcome) -> None:
            session.changed.emit()
            said = joined(*outcome.refused, *(each.describe() for each in outcome.merged))
            whole = said.severity not in ("caution", "problem")
            more = [("Read it all", partial(self._read, said.full))] * (len(said.full) > _FITS_A_NOTICE)
            session.tell("good" if whole else "caution" if outcome.merged else "problem", said, *more)

        self._in.start(lambda *_: packets.merge_all(session.study, paths), done)
