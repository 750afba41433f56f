"""What the workbook reader does not tell, taken from the archive: each sheet's extent and hidden rows."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from zipfile import ZipFile

from workbench.domain.message import Message
from workbench.intake.reading import limits
from workbench.intake.reading.limits import Unreadable
from workbench.intake.reading.messages import refusals, structure

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>(?!</)')
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="(\d+)"')
# The reader gives these cells as empty ones.
_UNSEEN = {
    re.compile(rb' t="e"'): structure.workbook_errors,
    re.compile(rb"</f>(<v ?/>|<v></v>)?</c>"): structure.unsaved_formulas,
}
_OPEN_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)((?:\s[^>]*)?)>")
_BINARY_EXTENT = b"\x94\x01\x10"


@dataclass(frozen=True)
class SheetFacts:
    hidden: list[int] = field(default_factory=list)
    """Rows that are hidden or filtered out, counted from 0."""
    notes: list[Message] = field(default_factory=list)


def survey(archive: ZipFile) -> dict[str, SheetFacts]:
    """By sheet. Refuses one that is too large: the reader sets memory aside up to the furthest cell."""
    limits.check_size(sum(member.file_size for member in archive.infolist()))
    names = archive.namelist()
    if "content.xml" in names:
        return _open_document(archive)
    if not any(name.lower().startswith("xl/") for name in names):
        raise Unreadable(refusals.zip_archive())
    for name in (each for each in names if re.fullmatch(r"xl/worksheets/[^/]+\.bin", each)):
        with archive.open(name) as stream:
            extent = stream.read(1024).partition(_BINARY_EXTENT)[2][:16]
        if len(extent) == 16:
            _, rows, _, columns = struct.unpack("<4I", extent)
            limits.check_sheet(rows + 1, columns + 1)
    titles = _titles(archive)
    sheets = (each for each in names if re.fullmatch(r"xl/worksheets/[^/]+\.xml", each))
    return {titles.get(name.rpartition("/")[2], name): _sheet(archive, name) for name in sheets}


def _attribute(tag: bytes, name: str) -> str:
    found = re.search(rb'[\s:]%b="([^"]*)"' % name.encode(), tag)
    return unescape(found[1].decode()) if found else ""


def _titles(archive: ZipFile) -> dict[str, str]:
    """Each sheet's name, by that of its file."""

    def tags(member: str, tag: bytes) -> list[bytes]:
        text = archive.read(member) if member in archive.namelist() else b""
        return re.findall(rb'<(?:\w+:)?%b\s(?:"[^"]*"|[^">])*>' % tag, text)

    links = tags("xl/_rels/workbook.xml.rels", b"Relationship")
    files = {_attribute(each, "Id"): _attribute(each, "Target").rpartition("/")[2] for each in links}
    sheets = tags("xl/workbook.xml", b"sheet")
    return {files.get(_attribute(each, "id"), ""): _attribute(each, "name") for each in sheets}


def _pieces(archive: ZipFile, name: str) -> Iterator[bytes]:
    """The member's text, cut between rows."""
    with archive.open(name) as stream:
        rest = b""
        while piece := stream.read(1 << 20):
            text = rest + piece
            end = text.rfind(b"row>") + 4 if b"row>" in text else text.rfind(b"<")
            yield text[:end]
            rest = text[end:]
        yield rest


def _check_extent(text: bytes, columns: int) -> int:
    """The furthest column so far."""
    if cells := _FILLED_CELL.findall(text):
        letters = max({cell[0] for cell in cells}, key=lambda letters: (len(letters), letters))
        columns = max(columns, sum((code - 64) * 26**place for place, code in enumerate(letters[::-1])))
        limits.check_sheet(int(cells[-1][1]), columns)
    return columns


def _sheet(archive: ZipFile, name: str) -> SheetFacts:
    facts, columns = SheetFacts(), 0
    if archive.getinfo(name).file_size > 10 * limits.MOST_SHEET_CELLS:
        # It may be full of cells, which the ends of its pieces show in a fraction of the time.
        for piece in _pieces(archive, name):
            columns = _check_extent(piece[-4096:], columns)
    for piece in _pieces(archive, name):
        columns = _check_extent(piece, columns)
        facts.notes.extend(note() for sign, note in _UNSEEN.items() if sign.search(piece))
        if b"hidden=" in piece:
            facts.hidden.extend(int(row) - 1 for row in _HIDDEN_ROW.findall(piece))
    return facts


def _open_document(archive: ZipFile) -> dict[str, SheetFacts]:
    """Here one tag may stand for many equal rows or cells."""
    found: dict[str, SheetFacts] = {}
    facts, rows, column, widest, hidden = SheetFacts(), range(0), 0, 0, False
    for piece in _pieces(archive, "content.xml"):
        for tag, about in _OPEN_TAG.findall(piece):
            repeats = re.search(rb'-repeated="(\d+)"', about) if b"-repeated" in about else None
            count = int(repeats[1]) if repeats else 1
            if tag == b"table":
                facts, rows, widest = found.setdefault(_attribute(about, "name"), SheetFacts()), range(0), 0
            elif tag == b"table-row":
                rows, column = range(rows.stop, rows.stop + count), 0
                hidden = b'"collapse"' in about or b'"filter"' in about
            else:
                column += count
                if b"value-type" in about:
                    limits.check_sheet(rows.stop, widest := max(widest, column))
                    facts.hidden.extend(rows if hidden else ())
                    hidden = False
    return found
