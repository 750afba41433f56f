"""Reading a rater's workbook back."""

import base64
import io
import json
import re
import zipfile
import zlib
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from workbench.domain.errors import InputError
from workbench.domain.labels import label_key, label_text
from workbench.domain.message import Message
from workbench.domain.rating.history import Standing, as_fields, differing, replaced
from workbench.domain.rating.packet import FLAGGED, SKIPPED, Entry, Returned
from workbench.domain.rating.rubric import SIDE_LETTERS, YES, RubricQuestion
from workbench.report import messages
from workbench.report.packet_sheet import (
    ANSWER,
    CASE,
    CODE,
    KEY,
    LISTS,
    MARK,
    MARKS,
    PAIR,
    RATINGS,
    SheetKey,
    choice,
    fingerprint,
)


def is_packet_sheet(path: Path) -> bool:
    """By its hidden sheets' names alone, which is quick however large the file is."""
    try:
        with zipfile.ZipFile(path) as archive, archive.open("xl/workbook.xml") as part:
            names = part.read(100_000)
    except (OSError, zipfile.BadZipFile, zlib.error, KeyError, RuntimeError):
        return False
    return all(f'name="{name}"'.encode() in names for name in (KEY, LISTS))


class ReturnedSheet(NamedTuple):
    """`returned` holds only what the rater changed, so that an old sheet never undoes work done since."""

    returned: Returned
    rows: list[Entry]
    """Every item, as the workbook has it."""
    faults: list[Message]
    """The cells that could not be read, which count as left alone."""


def read_sheet(path: Path) -> ReturnedSheet:
    """Raises InputError only where none of it can be read."""
    faults: list[Message] = []
    try:
        data = path.read_bytes()
        sheets = _sheets(data)
        key = _key(sheets.get(KEY, []))
        # A rater's clock may be behind the organiser's.
        at = max(_saved(data, path), key.made + timedelta(seconds=1))
        filled = _filled(key, sheets, faults)
    except OSError as error:
        raise InputError(messages.unreadable_workbook(path.name, error.strerror)) from error
    except InputError as error:
        raise InputError(messages.cannot_merge(path.name, error.message)) from error
    rows = [_entry(key, item, cells, at, faults) for item, cells in filled.items()]
    entries = tuple(row for row in rows if row.replaces)
    who = key.model_dump(include={"panel", "title", "rater", "rater_name"})
    return ReturnedSheet(Returned(**who, entries=entries), rows, faults)


def _sheets(data: bytes) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if KEY not in book.sheet_names:
            raise InputError(messages.foreign_workbook())
        cells = {
            name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names
        }
    except CalamineError as error:
        raise InputError(messages.damaged_workbook()) from error
    return {
        name: [[label_text(cell).strip() for cell in row] for row in rows] for name, rows in cells.items()
    }


def _key(rows: list[list[str]]) -> SheetKey:
    try:
        found = json.loads(base64.b64decode("".join(row[0] for row in rows)))
        if found["format"] == "evaluation-workbench-sheet" and found["version"] not in (1, 2):
            raise InputError(messages.newer_workbook())
        return SheetKey.model_validate(found)
    except (ValidationError, ValueError, LookupError, TypeError) as error:
        raise InputError(messages.foreign_workbook()) from error


def _saved(data: bytes, path: Path) -> datetime:
    """By the workbook's own record, since mailing a file changes its date."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open("docProps/core.xml") as part:
            times = re.findall(rb"<\w+:modified[^>]*>([^<]+)<", part.read(100_000))
        time = datetime.fromisoformat(times[0].decode())
        return time if time.tzinfo else time.replace(tzinfo=UTC)
    except (zipfile.BadZipFile, LookupError, ValueError):
        return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def _filled(
    key: SheetKey, sheets: dict[str, list[list[str]]], faults: list[Message]
) -> dict[str, list[tuple[int, str, str]]]:
    """By item: the row, heading and text of each cell to fill in. Rows and columns may have been moved."""
    wanted = [*key.headings.values(), MARK]
    rows = sheets.get(RATINGS) or next((each for each in sheets.values() if each and CODE in each[0]), [])
    top = next((number for number, row in enumerate(rows) if CODE in row), None)
    if top is None:
        raise InputError(messages.missing_heading(CODE))
    places = {name: rows[top].index(name) for name in (CODE, *wanted) if name in rows[top]}
    faults += [messages.missing_heading(name) for name in wanted if name not in places]
    filled: dict[str, list[tuple[int, str, str]]] = {}
    texts = [rows[top].index(name) for name in (CASE, ANSWER, *PAIR) if name in rows[top]]
    known = {each for own in key.shown.values() for each in own}
    for number, row in enumerate(rows[top + 1 :], top + 2):
        own, shown = key.shown.get(row[places[CODE]]), fingerprint(row[place] for place in texts)
        if own and shown in known and shown not in own:
            raise InputError(messages.parted_from_code(number))
        cells = [(number, name, row[places[name]]) for name in wanted if name in places]
        if row[places[CODE]] in key.sides:
            filled.setdefault(row[places[CODE]], []).extend(cells)
        elif any(text for _, _, text in cells):
            faults.append(messages.changed_code(number))
    return filled


def _entry(
    key: SheetKey, item: str, cells: list[tuple[int, str, str]], at: datetime, faults: list[Message]
) -> Entry:
    asked = {key.headings.get(question.key): question for question in key.rubric.asked(key.sides[item])}
    parts: dict[str, str] = {}
    unread: set[str] = set()
    reasons: list[str] = []
    unclear: list[str] = []
    for row, heading, text in cells:
        question = asked.get(heading)
        if question and (answer := _critical_opening(question, text)):
            reasons.append(text)
            text = answer
        own = (SKIPPED, FLAGGED) if heading == MARK else (question.key,) if question else ()
        parts = dict.fromkeys(own, "") | parts
        if text and (fault := _read_cell(question, row, heading, text, parts)):
            faults.append(fault)
            unread.update(own)
            if question and any(option.critical for option in question.options):
                unclear.append(text)
    sent = key.entries.get(item)
    had = sent.parts if sent else {}
    if unclear:  # The words may tell of harm, so the item waits to be settled.
        parts[FLAGGED], reasons = YES, reasons + unclear
    if reasons and (comment := key.rubric.reason) and comment.key in parts:
        parts[comment.key] = "\n".join((*reasons, parts[comment.key])).strip()
    # A spreadsheet changes the spaces and line ends of a text that nobody touched.
    changes = {p: v for p, v in parts.items() if p not in unread and v.split() != had.get(p, "").split()}
    entry = Entry(item=item, at=at, **as_fields(had | changes))
    seen = Standing(sent, key.rivals.get(item, {})) if sent else None
    return entry.but(replaces=replaced(seen, differing(sent, entry)))


def _read_cell(
    question: RubricQuestion | None, row: int, heading: str, text: str, parts: dict[str, str]
) -> Message | None:
    """Puts what it says among the parts, or gives its fault."""
    if heading == MARK:
        if text.capitalize() not in MARKS:
            return messages.not_a_choice(row, heading, text, tuple(MARKS))
        marks = zip((SKIPPED, FLAGGED), MARKS[text.capitalize()], strict=True)
        parts.update({name: YES for name, marked in marks if marked})
    elif question is None:
        return messages.not_asked(row, heading, text)
    elif question.typed:
        parts[question.key] = f"{parts[question.key]}\n{text}".strip()
    elif (value := _value(question, text)) is None:
        return messages.not_a_choice(row, heading, text, [choice(question, o) for o in question.options])
    elif parts[question.key] not in ("", value):
        return messages.rated_twice(row, heading, text)
    else:
        parts[question.key] = value
    return None


def _critical_opening(question: RubricQuestion, text: str) -> str | None:
    """The "Yes" of "Yes - wrong dose". Left unread, it would leave only the raters who saw no harm."""
    if question.typed or _value(question, text) is not None:
        return None
    opening = re.split(r"[!.,:;]+(?:\s|$)|\s*[(\n–—]|\s-|-\s", text)[0]
    value = _value(question, opening)
    return opening if value is not None and question.is_critical(value) else None


def _value(question: RubricQuestion, text: str) -> str | None:
    """Pasting gets past a drop-down, so an option's number or label alone will do too."""
    for same in (str.strip, label_key):
        for spelling in (
            lambda each: choice(question, each),
            lambda each: each.value,
            lambda each: each.title,
            lambda each: SIDE_LETTERS.get(each.value, each.value),
            lambda each: each.value[:1] if question.kind == "yes-no" else each.value,
        ):
            found = [each.value for each in question.options if same(spelling(each)) == same(text)]
            if len(found) == 1:
                return found[0]
    return None
