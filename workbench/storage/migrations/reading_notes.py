"""Format 1 stored its notes on reading a file as sentences. Those that the program acts on get kinds."""

import re

from workbench.domain.message import Message
from workbench.intake.messages.files import about_file
from workbench.intake.reading.messages import values
from workbench.storage.messages import legacy_private_text

_IN = "In “(?P<column>.*)”, "
_BLANK = _IN + r"(?P<marks>“.*”) was read as blank(?P<form>, in | \()(?P<count>[\d,]+)"
_NUMBERS = _IN + "values such as “(?P<cell>.*)” were read as "
_STRAYS = r"“(?P<column>.*)” is mostly numbers, but was read as words because of (?P<count>[\d,]+)"


def _count(digits: str) -> int:
    return int(digits.replace(",", ""))


def _recognised(text: str) -> Message | None:
    """With its public fields. The cells that it quotes stay in its old wording alone."""
    if found := re.match(_BLANK, text, re.DOTALL):
        marks = re.findall("“(.*?)”", found["marks"])
        return values.read_as_blank(found["column"], marks, _count(found["count"]), found["form"] == ", in ")
    if found := re.match(_IN + "different spellings of a label were merged", text, re.DOTALL):
        return values.spellings_merged(found["column"], None)
    if found := re.match(_IN + "dates such as “", text, re.DOTALL):
        return values.dates_rewritten(found["column"], None, None)
    if found := re.match(_NUMBERS, text, re.DOTALL):
        signs = bool(re.search(r"[^\d\s.,'’()+−-]", found["cell"]))
        return values.numbers_rewritten(found["column"], signs, None, None)
    if found := re.match(_STRAYS, text, re.DOTALL):
        rows = list(map(_count, re.findall(r"” in row (\d+(?:,\d{3})*)", text)))
        return values.mostly_numbers(found["column"], _count(found["count"]), len(rows), rows, None)
    return None


def reading_note(text: str) -> Message:
    """A joined file's notes begin with its name."""
    file, _, rest = text.partition(": ")
    if (note := _recognised(text)) is None and (inner := _recognised(rest)):
        note = about_file(file, inner)
    if note is None:
        return legacy_private_text(text)
    return Message(str(note), text, note.kind, note.severity, note.fields)
