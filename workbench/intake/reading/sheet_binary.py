"""Hidden rows and percentages in Excel's two binary formats."""

import io
import struct
from collections.abc import Iterator, Mapping
from zipfile import ZipFile

from workbench.intake.reading.sheet_facts import BUILT_IN_FORMATS, SheetFacts, percent_styles

# The numbers of the records in [MS-XLSB].
_ROW, _FORMAT, _STYLE, _SHEET, _CELL_STYLES = 0, 44, 47, 156, 617
_NUMBER_CELLS = (2, 5, 9)
_HIDDEN = 0x10


def of_xls(data: bytes, title: str) -> SheetFacts:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            on_demand=True,
            logfile=io.StringIO(),
            ignore_workbook_corruption=True,
        )
        sheet = book.sheet_by_name(title)
    except Exception as error:  # It has no one kind of error for damage.
        raise ValueError from error
    formats = (book.format_map.get(style.format_key) for style in book.xf_list)
    decimals = percent_styles([(each and each.format_str) or "" for each in formats])
    numbers = (
        (row, column)
        for row in range(sheet.nrows if decimals else 0)
        for column, kind in enumerate(sheet.row_types(row))
        if kind == xlrd.XL_CELL_NUMBER
    )
    return SheetFacts(
        hidden=[row for row, about in sheet.rowinfo_map.items() if about.hidden],
        percentages={
            at: decimals[style] for at in numbers if (style := sheet.cell_xf_index(*at)) in decimals
        },
    )


def _records(archive: ZipFile, name: str) -> Iterator[tuple[int, bytes]]:
    """Each begins with its kind and its size, in seven bits to a byte."""
    data, place = archive.read(name) if name in archive.namelist() else b"", 0

    def number() -> int:
        nonlocal place
        value = 0
        for shift in range(0, 28, 7):
            byte, place = data[place] if place < len(data) else 0, place + 1
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                break
        return value

    while place < len(data):
        kind, size = number(), number()
        place += size
        yield kind, data[place - size : place]


def _text(record: bytes, start: int) -> tuple[str, int]:
    """And where it ends."""
    end = start + 4 + 2 * struct.unpack_from("<I", record, start)[0]
    return record[start + 4 : end].decode("utf-16-le", "replace"), end


def _styles(archive: ZipFile) -> dict[int, int]:
    formats, styles = dict(BUILT_IN_FORMATS), list[str]()
    for kind, record in _records(archive, "xl/styles.bin"):
        if kind == _FORMAT:
            formats[struct.unpack_from("<H", record)[0]] = _text(record, 2)[0]
        elif kind == _CELL_STYLES:  # Those before it are named styles, which no cell points to.
            styles.clear()
        elif kind == _STYLE:
            styles.append(formats.get(struct.unpack_from("<H", record, 2)[0], ""))
    return percent_styles(styles)


def of_xlsb(archive: ZipFile, files: Mapping[str, str]) -> dict[str, SheetFacts]:
    """By sheet. `files` has each sheet's file, by the id of its link."""
    found, decimals = {}, _styles(archive)
    for sheet in (record for kind, record in _records(archive, "xl/workbook.bin") if kind == _SHEET):
        link, end = _text(sheet, 8)
        if link not in files:
            continue
        facts = found[_text(sheet, end)[0]] = SheetFacts()
        row = 0
        for kind, record in _records(archive, f"xl/worksheets/{files[link]}"):
            if kind == _ROW:
                row, flags = struct.unpack_from("<I7xB", record)
                facts.hidden.extend([row] if flags & _HIDDEN else ())
            elif decimals and kind in _NUMBER_CELLS:
                column, style = struct.unpack_from("<II", record)
                if (style := style & 0xFFFFFF) in decimals:
                    facts.percentages[row, column] = decimals[style]
    return found
