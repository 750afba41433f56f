"""The report as a Word file that a committee can edit, from the same blocks as the PDF."""

import base64
import io
from collections.abc import Iterator, Sequence
from typing import Any

import docx
from docx.document import Document
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Inches, Mm, Pt, RGBColor
from docx.table import Table
from docx.text.paragraph import Paragraph

from workbench.report import pdf
from workbench.report.blocks import Block

NOT_VERIFIABLE = "This copy can be edited, so only the PDF of this report can be verified against the study."
_PAPERS = {"a4": (Mm(210), Mm(297)), "us-letter": (Inches(8.5), Inches(11))}
_MARGIN, _WIDTH, _GAP = Cm(2.1), 476, 16
_CHARTS = ("dots", "heat", "lines", "scoreboard")
_COLOURS = {"good": "146C43", "problem": "B3261E", "caution": "7A5600", "note": "5C6575"}
_STYLES = {"quiet": "Caption", "before": "Caption", "lead": "Heading 2", "subtitle": "Heading 3"}
_Piece = tuple[str, str]
"""Some text, and "plain", "strong", "small" or a severity."""


def _charts(blocks: list[Block]) -> Iterator[Block]:
    """In the order in which they are placed."""
    for block in blocks:
        if block["kind"] in _CHARTS:
            yield block | {"small": False, "width": _WIDTH}
        elif block["kind"] == "concerns":
            width = _WIDTH / len(block["items"]) - _GAP
            yield from (e["chart"] | {"small": True, "width": width} for e in block["items"] if e["chart"])


def _write(paragraph: Paragraph, *pieces: _Piece, between: str = "\n") -> None:
    for place, (text, style) in enumerate(each for each in pieces if each[0]):
        run = paragraph.add_run(between * bool(place) + text)
        run.bold = style not in ("plain", "small") or None
        if style == "small":
            run.font.size = Pt(8)
        if colour := _COLOURS.get("note" if style == "small" else style):
            run.font.color.rgb = RGBColor.from_string(colour)


class _Writer:
    def __init__(self, file: Document, blocks: list[Block]) -> None:
        self._file = file
        charts = list(_charts(blocks))
        self._pictures = zip(charts, pdf.chart_pictures(charts), strict=True)

    def _picture(self, paragraph: Paragraph) -> None:
        chart, data = next(self._pictures)
        shape = paragraph.add_run().add_picture(io.BytesIO(data), width=Pt(chart["width"]))
        shape._inline.docPr.set("descr", chart["alt"])

    def _table(
        self, rows: Sequence[Sequence[Sequence[_Piece]]], widths: Sequence[float], header: Sequence[str] = ()
    ) -> Table:
        table = self._file.add_table(0, len(widths), "Table Grid" if header else None)
        table.autofit = False
        for column, share in zip(table.columns, widths, strict=True):
            column.width = Pt(_WIDTH * share / sum(widths))
        for cells in [[[(title, "strong")] for title in header]] * bool(header) + [*map(list, rows)]:
            for cell, pieces in zip(table.add_row().cells, cells, strict=True):
                _write(cell.paragraphs[0], *pieces)
        for row in table.rows:
            row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
        if header:  # It repeats on each page, and screen readers announce it.
            table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        self._file.add_paragraph()
        return table

    def _concerns(self, items: list[Block]) -> None:
        rows = [
            [[(each[part], style)] for each in items]
            for part, style in (("title", "strong"), ("text", "plain"), ("step", "plain"))
        ]
        for cell, each in zip(self._table(rows, [1] * len(items)).rows[1].cells, items, strict=True):
            if each["chart"]:
                self._picture(cell.paragraphs[0])

    def _figures(self, block: Block) -> None:
        def pieces(cell: Block) -> list[_Piece]:
            marked = cell["text"] + f" [{cell['note']}]" * bool(cell["note"])
            return [(marked, "plain"), (cell["detail"], "small"), (cell["after"], "plain")]

        self._table([list(map(pieces, row)) for row in block["items"]], block["widths"], block["header"])
        for number, note in enumerate(block["notes"], start=1):
            self._file.add_paragraph(f"[{number}] {note}", "Caption")

    def _rulings(self, block: Block) -> None:
        rows = [
            [
                [(row["text"], "plain"), (row["history"], "small")],
                *(
                    [(c["word"], c["level"]), (c["figure"], "plain"), (c["remark"], "small")]
                    for c in row["cells"]
                ),
            ]
            for row in block["items"]
        ]
        self._table(rows, [1.4, *[1] * len(block["header"])], ["Criterion", *block["header"]])

    def add(self, block: Block) -> None:
        file, items = self._file, block.get("items", ())
        match block["kind"]:
            case "heading":
                file.add_heading(block["text"], block["level"])
            case "paragraph" if block["style"] == "banner":
                _write(file.add_paragraph(), (block["text"], "caution"))
            case "paragraph":
                file.add_paragraph(block["text"], _STYLES.get(block["style"]))
            case "bullets":
                for each in items:
                    file.add_paragraph(each, "List Bullet")
            case "facts":
                self._table([[[(name, "strong")], [(value, "plain")]] for name, value in items], (1, 3))
            case "findings":
                for each in items:
                    said = (
                        (f"{each['word']}.", each["level"]),
                        (each["text"], "plain"),
                        (each["advice"], "small"),
                    )
                    _write(file.add_paragraph(), *said, between=" ")
            case "table":
                self._figures(block)
            case "rulings":
                self._rulings(block)
            case "concerns":
                self._concerns(items)
            case "signatures":
                self._table(
                    [[[(name, "strong")], [(said, "plain")]] for name, said in block["lines"]], (1, 3)
                )
                self._table([[[("\n", "plain")]] * len(block["signed"])] * 2, (2, 2, 1), block["signed"])
            case "break" | "appendices":
                file.add_page_break()
            case "contents":  # Word lists the headings itself, and keeps up with edits.
                pass
            case kind:
                assert kind in _CHARTS
                self._picture(file.add_paragraph())


def _blank(document: Block) -> Document:
    file: Any = docx.Document()
    page = file.sections[0]
    page.page_width, page.page_height = _PAPERS[document["paper"]]
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    page.footer.paragraphs[0].text = NOT_VERIFIABLE
    number = page.footer.add_paragraph("Page ", "Footer")
    number._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    for name, size in (("Normal", 9.5), ("Caption", 8), ("Footer", 8), ("Title", 20)):
        file.styles[name].font.name, file.styles[name].font.size = "Calibri", Pt(size)
        file.styles[name].paragraph_format.space_after = Pt(4)
        file.styles[name].paragraph_format.line_spacing = 1
    file.styles["Caption"].font.bold = False
    file.styles["Caption"].font.color.rgb = RGBColor.from_string(_COLOURS["note"])
    about = file.core_properties
    about.title, about.author, about.comments, about.last_modified_by = document["title"][:255], "", "", ""
    return file


def as_word(document: Block) -> bytes:
    """Charts are pictures with a description; all else is Word's own headings, lists and tables."""
    document = pdf.printable(document)
    file = _blank(document)
    if document["logo"]:
        file.add_picture(io.BytesIO(base64.b64decode(document["logo"])), height=Pt(36))
    file.add_heading(document["title"], 0)
    file.add_paragraph(f"{document['kind']}. {document['byline']}", "Caption")
    blocks = [*document["first"], {"kind": "break"}, *document["blocks"]]
    writer = _Writer(file, blocks)
    for block in blocks:
        writer.add(block)
    data = io.BytesIO()
    file.save(data)
    return data.getvalue()
