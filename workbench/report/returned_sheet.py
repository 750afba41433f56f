"""Reading a rater's workbook back."""

import base64
import io
import json
import re
import zipfile
import zlib
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pydantic import ValidationError

from workbench.domain.errors import InputError
from workbench.domain.labels import label_key, label_text
from workbench.domain.rating.packet import Entry, Returned
from workbench.domain.rating.rubric import SIDE_LETTERS, RubricQuestion
from workbench.report import messages
from workbench.report.packet_sheet import CODE, KEY, LISTS, MARK, MARKS, RATINGS, SheetKey, choice


def is_packet_sheet(path: Path) -> bool:
    """By its hidden sheets' names alone, which is quick however large the file is."""
    try:
        with zipfile.ZipFile(path) as archive, archive.open("xl/workbook.xml") as part:
            names = part.read(100_000)
    except (OSError, zipfile.BadZipFile, zlib.error, KeyError, RuntimeError):
        return False
    return all(f'name="{name}"'.encode() in names for name in (KEY, LISTS))


class ReturnedSheet(Returned):
    untouched: tuple[Entry, ...]
    """The items that are as they were sent out."""


def read_sheet(path: Path) -> ReturnedSheet:
    """Only items that the rater changed, so that an old sheet never undoes work done elsewhere since."""
    try:
        data = path.read_bytes()
        sheets = _sheets(data)
        key = _key(sheets.get(KEY, []))
        # A rater's clock may be behind the organiser's.
        at = max(_saved(data, path), key.made + timedelta(seconds=1))
        entries = [_entry(key, item, cells, at) for item, cells in _filled(key, sheets).items()]
    except OSError as error:
        raise InputError(messages.unreadable_workbook(path.name, error.strerror)) from error
    except InputError as error:
        raise InputError(messages.cannot_merge(path.name, error.message)) from error
    changed = {e.item: e for e in entries if _content(e) != _content(key.entries.get(e.item))}
    return ReturnedSheet(
        panel=key.panel,
        title=key.title,
        rater=key.rater,
        rater_name=key.rater_name,
        entries=tuple(changed.values()),
        untouched=tuple(entry for entry in entries if entry.item not in changed),
    )


def _content(entry: Entry | None) -> tuple[dict[str, list[str]], bool, bool]:
    if entry is None:
        return {}, False, False
    return {key: text.split() for key, text in entry.answers.items()}, entry.skipped, entry.flagged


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
        if found["format"] == "evaluation-workbench-sheet" and found["version"] != 1:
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


def _filled(key: SheetKey, sheets: dict[str, list[list[str]]]) -> dict[str, list[tuple[int, str, str]]]:
    """By item: the row, heading and text of each cell filled in. Rows and columns may have been moved."""
    wanted = [*key.headings.values(), MARK]
    rows = sheets.get(RATINGS) or next((each for each in sheets.values() if each and CODE in each[0]), [])
    top = next((number for number, row in enumerate(rows) if CODE in row), None)
    if missing := [name for name in (CODE, *wanted) if top is None or name not in rows[top]]:
        raise InputError(messages.missing_heading(missing[0]))
    assert top is not None
    places = {name: rows[top].index(name) for name in (CODE, *wanted)}
    filled: dict[str, list[tuple[int, str, str]]] = {}
    for number, row in enumerate(rows[top + 1 :], top + 2):
        cells = [(number, name, row[places[name]]) for name in wanted if row[places[name]]]
        if row[places[CODE]] in key.sides:
            filled.setdefault(row[places[CODE]], []).extend(cells)
        elif cells:
            raise InputError(messages.changed_code(number))
    return filled


def _entry(key: SheetKey, item: str, cells: list[tuple[int, str, str]], at: datetime) -> Entry:
    asked = {key.headings.get(question.key): question for question in key.rubric.asked(key.sides[item])}
    answers: dict[str, str] = {}
    skipped = flagged = False
    for row, heading, text in cells:
        if heading == MARK:
            if text.capitalize() not in MARKS:
                raise InputError(messages.not_a_choice(row, heading, text, tuple(MARKS)))
            skipped, flagged = MARKS[text.capitalize()]
        elif (question := asked.get(heading)) is None:
            raise InputError(messages.not_asked(row, heading, text))
        elif question.typed:
            answers[question.key] = f"{answers.get(question.key, '')}\n{text}".strip()
        elif (value := _value(question, text)) is None:
            choices = [choice(question, each) for each in question.options]
            raise InputError(messages.not_a_choice(row, heading, text, choices))
        elif answers.setdefault(question.key, value) != value:
            raise InputError(messages.rated_twice(row, heading, text))
    return Entry(item=item, at=at, answers=answers, skipped=skipped, flagged=flagged)


def _value(question: RubricQuestion, text: str) -> str | None:
    """Pasting gets past a drop-down, so an option's number or label alone will do too."""
    for same in (str.strip, label_key):
        for spelling in (
            lambda each: choice(question, each),
            lambda each: each.value,
            lambda each: each.title,
            lambda each: SIDE_LETTERS.get(each.value, each.value),
        ):
            found = [each.value for each in question.options if same(spelling(each)) == same(text)]
            if len(found) == 1:
                return found[0]
    return None
