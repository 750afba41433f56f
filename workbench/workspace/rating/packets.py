"""What each rater is given, here or elsewhere, and taking their work back."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from workbench.domain.errors import InputError
from workbench.domain.language import prompts
from workbench.domain.message import Message
from workbench.domain.rating.packet import Entry, Packet, Shown
from workbench.domain.rating.panel import Panel, PanelRecord, Rater
from workbench.domain.setup import Column, Setup
from workbench.domain.wording import shortened
from workbench.panel import blinding, merging
from workbench.panel.rating_session import RatingSession
from workbench.paths import file_stem
from workbench.report import spreadsheet
from workbench.results.ratings import tables as rating_tables
from workbench.storage import packets, tables
from workbench.storage.writing import write_bytes
from workbench.workspace.rating import messages
from workbench.workspace.rating.edit_panel import current, frozen_cases
from workbench.workspace.study import Study

FORMS = {
    packets.SUFFIX: "Packet, for raters who have this program",
    ".html": "Web page, which works offline in any browser",
    ".xlsx": "Excel sheet, where mail blocks the others",
}
_PICTURE_PIXELS = 1_400


def showable(study: Study, setup: Setup) -> list[Column]:
    """Never what names a case or its person, nor the models' own columns, nor a judge's scores."""
    scores = {name for judge in study.judges.judges for name in judge.columns.values()}
    return [c for c in setup.columns if c.role not in ("id", "unit", "answers") and c.name not in scores]


def shown_columns(study: Study, panel: Panel, chosen: Sequence[str] | None = None) -> list[Column]:
    """Unless the organiser has chosen, what the models were given."""
    chosen, setup = panel.columns if chosen is None else chosen, panel.setup or study.setup
    if chosen is None and setup.traits.language:
        chosen = prompts.columns_read(study.cases(setup)) or None
    if chosen is None:
        chosen = setup.named("input", "context")
    return [column for column in showable(study, setup) if column.name in chosen]


class Fields:
    """What raters see of each case. It reads files, so it is not for the window's thread."""

    def __init__(self, study: Study, panel: Panel, columns: Sequence[str] | None = None) -> None:
        self._study, self._cases = study, frozen_cases(study, panel)
        self.columns = shown_columns(study, panel, columns)
        self.small_pictures = 0
        self.of = cache(self._of)
        self._stored = cache(self._images)

    def _images(self) -> dict[str, tuple[str, bytes]]:
        assert self._cases.setup.cases
        return tables.load_images(self._study.file, self._cases.setup.cases)

    def _picture(self, path: str) -> bytes | None:
        from workbench.intake.images import thumbnail

        if path not in self._stored():
            return None
        digest, small = self._stored()[path]
        try:
            # A study may have come by mail, so a path alone is no reason to put a file in a packet.
            same = Path(path).is_file() and hashlib.sha256(Path(path).read_bytes()).hexdigest() == digest
        except OSError:
            same = False
        self.small_pictures += not same
        return thumbnail(path, _PICTURE_PIXELS) if same else small

    def _of(self, row: int) -> tuple[Shown, ...]:
        return blinding.case_fields(self._cases, row, self.columns, self._picture)


def cautions(record: PanelRecord, fields: Fields) -> list[Message]:
    """What could tell raters more than they should know, or less than they need."""
    panel, said = record.panel, []
    if named := blinding.giveaways(panel.items):
        said.append(messages.answers_name_model(len(named), [words for _, _, words in named]))
    answers = [answer for item in panel.items if item.drawn != "check" for answer in item.answers]
    models, texts = {m for answer in answers for m in answer.models}, {answer.text for answer in answers}
    cases = [fields.of(row) for row in dict.fromkeys(item.row for item in panel.items)]
    for column in fields.columns:
        values = {each.text for case in cases for each in case if each.name == column.name}
        copies = len({text for text in values & texts if len(text) > 30}) > len(cases) / 2
        if column.role == "outcome":
            said.append(messages.outcome_shown(column.name))
        elif blinding.name_in(column.name, models) or values & models or copies:
            said.append(messages.column_names_model(column.name))
    words = " ".join(
        (panel.title, panel.rubric.guidance, *(q.text + " " + q.guidance for q in panel.rubric.questions))
    )
    if name := blinding.name_in(words, models):
        said.append(messages.guidance_names_model(name))
    if not fields.columns:
        said.append(messages.no_column_shown())
    if fields.small_pictures:
        said.append(messages.small_images(fields.small_pictures))
    return said


def _rater(record: PanelRecord, id: str) -> Rater:
    if (rater := record.panel.rater(id)) is None:
        raise InputError(messages.unknown_rater())
    return rater


def packet_of(study: Study, rater: str, columns: Sequence[str] | None = None) -> Packet:
    record = current(study)
    return blinding.packet_for(record, _rater(record, rater), Fields(study, record.panel, columns).of)


def _hand_out(study: Study, columns: Sequence[str] | None = None) -> PanelRecord:
    """Notes what is about to be shown, for the report. The choice of columns stands until the next."""
    with study.panel_lock:
        record = current(study)
        if record.simulated:
            raise InputError(messages.panel_simulated())
        panel = record.panel
        names = tuple(column.name for column in shown_columns(study, panel, columns))
        seen = tuple(dict.fromkeys((*panel.seen, *names)))
        changed = panel.but(columns=names, seen=seen, rubric=panel.rubric.with_reason())
        if (changed.columns, changed.seen, changed.rubric) != (panel.columns, panel.seen, panel.rubric):
            study.keep_ratings(panel=changed)
        return current(study)


def sit(study: Study, rater_id: str) -> RatingSession:
    """Rating in the study itself. It goes through a packet too, so the page has nothing to give away."""
    record = _hand_out(study)
    rater = _rater(record, rater_id)
    queue = {each.id: each for each in rater.queue}

    def save(entry: Entry) -> None:
        with study.panel_lock:
            if current(study).panel.id != record.panel.id:
                raise InputError(messages.panel_switched())
            study.keep_ratings(
                [blinding.unblinded(record.panel.rubric, rater, queue[entry.item], entry, "window")]
            )

    return RatingSession(packet_of(study, rater_id), save)


def _as_file(packet: Packet, suffix: str) -> bytes:
    if suffix == ".html":
        from workbench.report.packet_html import as_html

        return as_html(packet)
    if suffix == ".xlsx":
        from workbench.report.packet_sheet import as_sheet

        return as_sheet(packet)
    return packets.as_packet(packet)


def export(
    study: Study, folder: Path, suffix: str, raters: Sequence[str], columns: Sequence[str]
) -> list[Path]:
    """One file for each rater. None is replaced, since somebody may have rated in it."""
    record, written = _hand_out(study, columns), []
    fields = Fields(study, record.panel, columns)
    for rater in (_rater(record, id) for id in raters):
        title = f"{shortened(record.panel.title, 40)} - {shortened(rater.name, 40)}"
        stem = file_stem(title, len(title))
        names = (folder / f"{stem}{f' ({number})' * (number > 1)}{suffix}" for number in range(1, 10_000))
        written.append(next(name for name in names if not name.exists()))
        write_bytes(written[-1], _as_file(blinding.packet_for(record, rater, fields.of), suffix))
    return written


def merge(study: Study, path: Path) -> merging.Merged:
    rows: Sequence[Entry] = ()
    if path.suffix.lower() == ".xlsx":
        from workbench.report.returned_sheet import read_sheet

        returned, rows, faults = read_sheet(path)
    elif path.suffix.lower() in (".html", ".htm"):
        raise InputError(messages.page_not_ratings(path.name))
    else:
        returned, faults = packets.read_returned(path)
    with study.panel_lock:
        record = current(study)
        if returned.panel != record.panel.id and any(
            each.id == returned.panel for each in study.file.panels()
        ):
            raise InputError(messages.earlier_panel(path.name, returned.title))
        added, merged = merging.merged(record, returned, path.name, rows, faults)
        if added:
            study.keep_ratings(added)
        return merged


@dataclass(frozen=True)
class Outcome:
    """What each returned file added, and why any was refused."""

    merged: tuple[merging.Merged, ...]
    refused: tuple[Message, ...]


def merge_all(study: Study, paths: Sequence[Path]) -> Outcome:
    """One bad file does not keep the others out."""
    merged, refused = [], []
    for path in paths:
        try:
            merged.append(merge(study, path))
        except InputError as error:
            refused.append(error.message)
    return Outcome(tuple(merged), tuple(refused))


def save_ratings(study: Study, path: Path) -> None:
    """Every rating, unblinded, as a table."""
    if (panel := study.evaluation().panel) is None:
        raise InputError(messages.rating_not_started())
    write_bytes(path, spreadsheet.as_file(rating_tables.every_rating(panel.whole), path.suffix))
