"""What the workbook reader does not tell, taken from the archive: each sheet's extent and `SheetFacts`."""

import re
import struct
from collections.abc import Iterator
from html import unescape
from itertools import product
from zipfile import ZipFile

from workbench.intake.reading import limits, sheet_binary
from workbench.intake.reading.limits import Unreadable
from workbench.intake.reading.messages import refusals, structure
from workbench.intake.reading.sheet_facts import BUILT_IN_FORMATS, SheetFacts, percent_styles

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>(?!</)')
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="(\d+)"')
# A formula that gave "" has an empty result too, but is marked as text.
_FORMULA = re.compile(
    rb'<(?:\w+:)?c r="[A-Z]+(\d+)"([^>]*)><(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*</[^>]*>)'
    rb"(?:<(?:\w+:)?v>([^<]*))?"
)
_OPEN_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)((?:\s[^>]*)?)>")
_BINARY_EXTENT = b"\x94\x01\x10"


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
    if "xl/workbook.bin" in names:
        return sheet_binary.of_xlsb(archive, _files(archive, "bin"))
    book, files, styles = _member(archive, "xl/workbook.xml"), _files(archive, "xml"), _styles(archive)
    titles = {files.get(_attribute(each, "id")): _attribute(each, "name") for each in _tags(book, b"sheet")}
    unopened = b'fullCalcOnLoad="1"' in book
    sheets = (each for each in names if re.fullmatch(r"xl/worksheets/[^/]+\.xml", each))
    return {
        titles.get(name.rpartition("/")[2], name): _sheet(archive, name, styles, unopened) for name in sheets
    }


def _attribute(tag: bytes, name: str) -> str:
    found = re.search(rb'[\s:]%b="([^"]*)"' % name.encode(), tag)
    return unescape(found[1].decode()) if found else ""


def _member(archive: ZipFile, name: str) -> bytes:
    return archive.read(name) if name in archive.namelist() else b""


def _tags(text: bytes, tag: bytes) -> list[bytes]:
    return re.findall(rb'<(?:\w+:)?%b(?:\s(?:"[^"]*"|[^">])*|/)?>' % tag, text)


def _files(archive: ZipFile, form: str) -> dict[str, str]:
    """Each sheet's file, by the id of its link."""
    links = _tags(_member(archive, f"xl/_rels/workbook.{form}.rels"), b"Relationship")
    return {_attribute(each, "Id"): _attribute(each, "Target").rpartition("/")[2] for each in links}


def _styles(archive: ZipFile) -> dict[int, int]:
    before, _, rest = _member(archive, "xl/styles.xml").partition(b"cellXfs")
    formats = {str(number): code for number, code in BUILT_IN_FORMATS.items()}
    formats |= {
        _attribute(tag, "numFmtId"): _attribute(tag, "formatCode") for tag in _tags(before, b"numFmt")
    }
    styles = _tags(rest.partition(b"cellXfs")[0], b"xf")
    return percent_styles([formats.get(_attribute(each, "numFmtId"), "") for each in styles])


def _column(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters[::-1]))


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
        columns = max(columns, _column(letters))
        limits.check_sheet(int(cells[-1][1]), columns)
    return columns


def _sheet(archive: ZipFile, name: str, styles: dict[int, int], unopened: bool) -> SheetFacts:
    facts, columns, zeros, worked_out = SheetFacts(), 0, list[int](), False
    styled = re.compile(rb'c r="([A-Z]+)(\d+)"[^>]*? s="(%b)"' % "|".join(map(str, styles)).encode())
    if archive.getinfo(name).file_size > 10 * limits.MOST_SHEET_CELLS:
        # It may be full of cells, which the ends of its pieces show in a fraction of the time.
        for piece in _pieces(archive, name):
            columns = _check_extent(piece[-4096:], columns)
    for piece in _pieces(archive, name):
        columns = _check_extent(piece, columns)
        if b' t="e"' in piece:  # The reader gives these cells as empty ones.
            facts.notes.append(structure.workbook_errors())
        for row, about, result in _FORMULA.findall(piece) if b"f>" in piece else ():
            if result == b"0":
                zeros.append(int(row) - 1)
            elif result or b't="str"' in about:
                worked_out = True
            else:
                facts.unsaved.append(int(row) - 1)
        for letters, row, style in styled.findall(piece) if styles else ():
            facts.percentages[int(row) - 1, _column(letters) - 1] = styles[int(style)]
        if b"hidden=" in piece:
            facts.hidden.extend(int(row) - 1 for row in _HIDDEN_ROW.findall(piece))
    # Some libraries write 0 for every formula, and ask the spreadsheet program to work them out.
    facts.unsaved.extend(zeros if unopened and not worked_out else ())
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
                    if b'value-type="percentage"' in about:
                        facts.percentages.update(
                            dict.fromkeys(product(rows, range(column - count, column)), 0)
                        )
    return found
