"""A rater's packet as an Excel workbook with drop-downs, for where mail blocks the other forms."""

import base64
import hashlib
import io
import textwrap
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import AwareDatetime, Field

from workbench.domain.frozen import Frozen
from workbench.domain.rating.history import by_item
from workbench.domain.rating.packet import Entry, Packet, PacketItem, Shown
from workbench.domain.rating.rubric import Option, Rubric, RubricQuestion
from workbench.domain.wording import listed, quoted
from workbench.panel.markup import direction

RATINGS, KEY, LISTS = "Ratings", "Key", "Lists"
CODE, CASE, MARK = "Code", "The case", "Skip or flag"
ANSWER, PAIR = "Answer", ("Answer A", "Answer B")
MARKS = {"Skip": (True, False), "Flag": (False, True), "Skip and flag": (True, True)}
# Excel shows no more of a row than 409 points, so a longer text goes on in the rows below.
_LINES, _LINE_POINTS, _WIDE, _PICTURE_PIXELS, _CELL = 24, 15, 52, 240, 30_000
_HOW = (
    f"Rate each row of the sheet “{RATINGS}” by choosing from the lists in its yellow cells.",
    "A long item goes on in the rows below it, and says “more below”. Rate it once, in its first row.",
    "A cell turns red while it waits for you: a question left open, or the reason for a critical answer.",
    "When you finish or take a break, save this workbook as .xlsx. Send it back to the organiser.",
    "If you change anything after sending it, send it again.",
)


class SheetKey(Frozen):
    """What a hidden sheet says of the workbook, so that it can be read back with nothing else."""

    format: Literal["evaluation-workbench-sheet"] = "evaluation-workbench-sheet"
    version: Literal[1, 2] = 2
    panel: str
    title: str
    rater: str
    rater_name: str
    made: AwareDatetime
    rubric: Rubric
    headings: dict[str, str]
    """Each question's column, by its key."""
    sides: dict[str, int]
    """How many answers each item has."""
    entries: dict[str, Entry]
    """What was filled in already."""
    rivals: dict[str, dict[str, tuple[str, ...]]] = Field(default_factory=dict)
    """By item, as in `Standing`."""
    shown: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """By item: the `fingerprint` of each of its rows."""


def fingerprint(texts: Iterable[str]) -> str:
    """Of a row's case and answers. Letters and digits only, since spreadsheets change the rest."""
    letters = "|".join("".join(filter(str.isalnum, text)) for text in texts)
    return hashlib.sha256(letters.encode()).hexdigest()[:12]


def choice(question: RubricQuestion, option: Option) -> str:
    """An option as the drop-down lists it."""
    numbered = question.kind == "scale" or [each.title for each in question.options].count(option.title) > 1
    return f"{option.value} – {option.label}" if numbered and option.label else option.title


def as_sheet(packet: Packet) -> bytes:
    """The packet as an Excel workbook for a rater to fill in."""
    import xlsxwriter

    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        _briefing(book, packet)
        ratings = _Ratings(book, packet)
        headings, entries = ratings.write(), ratings.entries
        key = SheetKey(
            **{name: getattr(packet, name) for name in ("panel", "title", "rater", "rater_name", "rubric")},
            made=max([datetime.now(UTC), *(entry.at for entry in entries.values())]),
            headings=headings,
            sides={item.id: len(item.answers) for item in packet.items},
            entries=entries,
            rivals={item: each.rivals for item, each in ratings.standings.items() if each.rivals},
            shown=ratings.shown,
        )
        # Encoded, since spreadsheets trim and escape the text of a cell.
        text = base64.b64encode(key.model_dump_json().encode()).decode()
        sheet = book.add_worksheet(KEY)
        for row, start in enumerate(range(0, len(text), _CELL)):
            sheet.write_string(row, 0, text[start : start + _CELL])
        sheet.very_hidden()
    return data.getvalue()


def _briefing(book: Any, packet: Packet) -> None:
    sheet = book.add_worksheet("Read first")
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 2 * _WIDE)
    lines = [(packet.title, True), (packet.rater_name, False), ("", False)]
    lines += [(line, False) for line in (*_HOW, "", packet.rubric.guidance)]
    for question in packet.rubric.questions:
        lines += [("", False), (question.title, True)]
        lines += [(text, False) for text in (question.text, question.guidance) if text]
        lines += [
            (f"• {choice(question, each)}{': ' if each.description else ''}{each.description}", False)
            for each in question.options
        ]
    pieces = [(piece, bold) for text, bold in lines for piece in _pieces(text, 2 * _WIDE)]
    for row, ((text, height), bold) in enumerate(pieces):
        sheet.write_string(row, 0, text, book.add_format({**_look(text), "bold": bold}))
        sheet.set_row(row, height * _LINE_POINTS + 2)


def _look(text: str) -> dict[str, Any]:
    leftward = {"reading_order": 2, "align": "right"} if direction(text) == "rtl" else {}
    return {"text_wrap": True, "valign": "top", "num_format": "@", **leftward}


def _pieces(text: str, width: int) -> list[tuple[str, int]]:
    """The text in parts that each fit a row, with the number of lines that each takes."""
    # Chinese and Japanese letters are twice as wide.
    width = width // 2 if sum(letter >= "\u2e80" for letter in text[:400]) > len(text[:400]) / 4 else width
    wrapper = textwrap.TextWrapper(width, expand_tabs=False, replace_whitespace=False, drop_whitespace=False)
    lines = [part for line in text.splitlines(keepends=True) for part in wrapper.wrap(line)] or [""]
    parts = [lines[start : start + _LINES] for start in range(0, len(lines), _LINES)]
    return [("".join(part), len(part)) for part in parts]


def _field_text(field: Shown) -> str:
    return "\n\n".join(f"{turn.speaker}: {turn.text}" for turn in field.turns) or field.text


class _Ratings:
    def __init__(self, book: Any, packet: Packet) -> None:
        self.book, self.packet, self.sheet = book, packet, book.add_worksheet(RATINGS)
        self.standings = by_item(packet.entries, packet.rubric)
        # A question with two answers is left empty, for the rater to choose.
        self.entries = {
            item: each.entry.but(
                answers={
                    k: v for k, v in each.entry.answers.items() if k not in each.conflicts(packet.rubric)
                }
            )
            for item, each in self.standings.items()
        }
        self.waiting = book.add_format({"bg_color": "#F6B8B2"})
        sides = {len(item.answers) for item in packet.items}
        self.questions = [
            q for q in packet.rubric.questions if any(q in packet.rubric.asked(n) for n in sides)
        ]
        self.pictures = list(
            dict.fromkeys(f.name for item in packet.items for f in item.fields if f.kind == "image")
        )
        self.answers = [ANSWER] if sides == {1} else list(PAIR)
        self.shown: dict[str, tuple[str, ...]] = {}
        self.first_question = 2 + len(self.pictures) + len(self.answers)
        self.formats: dict[tuple[Any, ...], Any] = {}
        self.lists = self._write_lists()

    def _format(self, text: str = "", **look: Any) -> Any:
        look = {**_look(text), "border": 1, "border_color": "#C3C9D3", **look}
        if (key := tuple(look.items())) not in self.formats:
            self.formats[key] = self.book.add_format(look)
        return self.formats[key]

    def _write_lists(self) -> list[str | None]:
        """In cells, since a list written into a drop-down is short and cannot hold commas."""
        from xlsxwriter.utility import xl_range_abs

        sheet, ranges = self.book.add_worksheet(LISTS), []
        sheet.hide()
        lists = [[choice(question, each) for each in question.options] for question in self.questions]
        for column, choices in enumerate([*lists, list(MARKS)]):
            for row, text in enumerate(choices):
                sheet.write_string(row, column, text)
            ranges.append(
                f"={LISTS}!{xl_range_abs(0, column, len(choices) - 1, column)}" if choices else None
            )
        return ranges

    def write(self) -> dict[str, str]:
        names, headings = (
            [CODE, CASE, *(f"Picture: {name}" for name in self.pictures), *self.answers],
            {},
        )
        for question in self.questions:
            heading = " ".join(question.wording.split())[:200]
            while heading in (*names, MARK, ""):
                heading += "*"
            names.append(heading)
            headings[question.key] = heading
        widths = [12, _WIDE, *[36] * len(self.pictures), *[_WIDE] * len(self.answers)]
        widths += [*(32 if question.typed else 20 for question in self.questions), 13]
        for column, (name, width) in enumerate(zip([*names, MARK], widths, strict=True)):
            self.sheet.set_column(column, column, width)
            self.sheet.write_string(0, column, name, self._format(name, bold=True, bg_color="#E4EFFB"))
        self.sheet.set_row(0, _LINE_POINTS * max(_pieces(name, 18)[0][1] for name in names) + 4)
        self.sheet.freeze_panes(1, 0)
        row = 1
        for item in self.packet.items:
            row += self._item(item, row)
        # With no password: it only stops a slip from parting ratings from their codes.
        self.sheet.protect("", {"format_columns": True, "format_rows": True})
        return headings

    def _item(self, item: PacketItem, row: int) -> int:
        case = "".join(
            f"{field.name}: {field.text}\n"
            if field.kind == "value"
            else f"{field.name}:\n{_field_text(field)}\n\n"
            for field in item.fields
            if field.kind != "image"
        )
        texts = [case.rstrip(), *[""] * len(self.pictures), *item.answers, ""][: self.first_question - 1]
        columns = [_pieces(text, _WIDE) for text in texts]
        rows = max(map(len, columns))
        for extra in range(rows):
            parts = [pieces[extra] if extra < len(pieces) else ("", 1) for pieces in columns]
            words = (text for text, _ in (parts[0], *parts[-len(self.answers) :]))
            self.shown[item.id] = (*self.shown.get(item.id, ()), fingerprint(words))
            least = _PICTURE_PIXELS * 0.75 if self.pictures and not extra else 0
            self.sheet.set_row(row + extra, max(max(lines for _, lines in parts) * _LINE_POINTS + 20, least))
            # Said by the cell's format, so that the code itself stays as it is.
            more = {"num_format": '@" ↓ more below"', "bold": True, "font_color": "#0B66AD"}
            look = {"font_color": "#5C6575", "font_size": 8} | (more if extra < rows - 1 else {})
            self.sheet.write_string(row + extra, 0, item.id, self._format("", **look))
            for column, (text, _) in enumerate(parts, 1):
                self.sheet.write_string(row + extra, column, text, self._format(text, num_format="General"))
            for column in range(self.first_question, self.first_question + len(self.lists)):
                self.sheet.write_blank(row + extra, column, None, self._format(bg_color="#DFE3E9"))
        for field in item.fields:
            if field.kind == "image" and field.image:
                self._picture(field, row)
        self._questions(item, row)
        self._reminders(item, row)
        return rows

    def _picture(self, field: Shown, row: int) -> None:
        from PIL import Image

        data = base64.b64decode(field.image)
        scale = (_PICTURE_PIXELS - 4) / max(Image.open(io.BytesIO(data)).size)
        options = {
            "image_data": io.BytesIO(data),
            "x_scale": scale,
            "y_scale": scale,
            "description": field.name,
        }
        self.sheet.insert_image(row, 2 + self.pictures.index(field.name), "picture", options)

    def _questions(self, item: PacketItem, row: int) -> None:
        entry, asked = self.entries.get(item.id), self.packet.rubric.asked(len(item.answers))
        filled: list[str | None] = []
        for question in self.questions:
            value = entry.answers.get(question.key, "") if entry else ""
            option = question.option(value)
            filled.append(None if question not in asked else choice(question, option) if option else value)
        marks = (entry.skipped, entry.flagged) if entry else None
        filled.append(next((name for name, meant in MARKS.items() if meant == marks), ""))
        look = self._format(bg_color="#FDF0CE", locked=False)
        for column, (text, source) in enumerate(zip(filled, self.lists, strict=True), self.first_question):
            if text:
                self.sheet.write_string(row, column, text[:_CELL], look)
            elif text is not None:
                self.sheet.write_blank(row, column, None, look)
            if source and text is not None:
                rule = {"validate": "list", "source": source, "error_message": "Choose from the list."}
                self.sheet.data_validation(row, column, row, column, rule)

    def _reminders(self, item: PacketItem, row: int) -> None:
        """Reddens what an item still waits for: a choice between two answers, the rest of it, or a reason."""
        from xlsxwriter.utility import xl_rowcol_to_cell

        rubric, standing = self.packet.rubric, self.standings.get(item.id)
        conflicts = standing.conflicts(rubric) if standing else {}
        asked = rubric.asked(len(item.answers))
        cells = {
            question.key: xl_rowcol_to_cell(row, column)
            for column, question in enumerate(self.questions, self.first_question)
        }
        begun = "&".join(cells[question.key] for question in asked if not question.typed) + '<>""'
        critical = ",".join(
            '{}="{}"'.format(cells[q.key], choice(q, option).replace('"', '""'))
            for q in asked
            for option in q.options
            if option.critical
        )
        for question in asked:
            cell, when = cells[question.key], "" if question.typed else begun
            if question.key in conflicts:
                given = listed(quoted(question.words_for(value)) for value in conflicts[question.key])
                self.sheet.write_comment(cell, f"In different copies you answered {given}. Choose one.")
                when = "TRUE"
            elif question == rubric.reason and critical:
                when = f"OR({critical})"
                hint = {"validate": "any", "input_message": "If you gave a critical answer, say why."}
                self.sheet.data_validation(cell, hint)
            if when:
                rule = {"type": "formula", "criteria": f'=AND({cell}="",{when})', "format": self.waiting}
                self.sheet.conditional_format(cell, rule)
