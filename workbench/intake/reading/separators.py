"""Working out what separates the cells of a text file."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from workbench.domain.cached import cached_property
from workbench.domain.errors import Question
from workbench.intake.reading.limits import Unreadable
from workbench.intake.reading.messages import questions, refusals
from workbench.intake.reading.numerals import looks_like_number
from workbench.intake.reading.splitting import NOTHING, SPACES, Splitter

# Rarest in ordinary text first, which settles ties.
_USUAL = {"\t": "Tabs", ";": "Semicolons", "|": "Vertical bars", ",": "Commas"}
_SPELLED = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": SPACES, "none": NOTHING}
_SAMPLE_ROWS = 300


@dataclass(frozen=True)
class SeparatorTrial:
    """How the start of a file comes apart at one separator."""

    separator: str
    rows: list[list[str]]

    @cached_property
    def width(self) -> int:
        counts = Counter(len(row) for row in self.rows if len(row) > 1)
        return max(counts, key=lambda width: (counts[width], width), default=1)

    @cached_property
    def evenness(self) -> float:
        """The share of rows with the usual number of cells. Ragged rows count for half."""
        width = self.width
        return sum(1 if len(row) == width else 0.5 for row in self.rows if len(row) > 1) / len(self.rows)

    @cached_property
    def numbers(self) -> float:
        cells = [cell.strip() for row in self.rows[-20:] for cell in row[:50]]
        return sum(map(looks_like_number, cells)) / len(cells)


def choose(data: bytes, start: int, given: str | None) -> SeparatorTrial:
    if given:
        separator = _SPELLED.get(given.lower(), given)
        if set(separator) & set('"\r\n'):
            raise Unreadable(refusals.bad_separator(given))
        return _trial(data, start, separator)
    whole = _trial(data, start, NOTHING)
    if not whole.rows:
        raise Unreadable(refusals.empty())
    lines = [row[0].strip() for row in whole.rows]
    if len(lines) > 1 and not set(lines[0]) & set(_USUAL) and all(map(looks_like_number, lines[1:])):
        return whole  # One column of numbers, whose commas are decimal marks.
    trials = [trial for separator in _USUAL if (trial := _trial(data, start, separator)).width > 1]
    best = max(trials, key=lambda trial: round(trial.evenness + trial.numbers / 4, 6), default=None)
    if best and _is_plain(best):
        return best
    spaced = _trial(data, start, SPACES)
    if (
        len(spaced.rows) > 1
        and spaced.evenness > 0.95
        and spaced.numbers > 0.1
        and not _is_one_column(spaced)
    ):
        return spaced
    if best and _may_be_table(best):
        raise Question(
            questions.which_separator(),
            "separator",
            [(trial.separator.replace("\t", "tab"), _USUAL[trial.separator]) for trial in trials]
            + [("none", "Nothing: each line is one value")],
        )
    return whole


def _trial(data: bytes, start: int, separator: str) -> SeparatorTrial:
    rows = Splitter(data, separator).rows(start, min(len(data), start + (1 << 20)))
    filled = (row for row in rows if len(row) > 1 or row[0].strip())
    return SeparatorTrial(separator, list(islice(filled, _SAMPLE_ROWS)))


def _is_plain(trial: SeparatorTrial) -> bool:
    split = [place for place, row in enumerate(trial.rows) if len(row) > 1]
    # Titles above the table and remarks below it do not count against it.
    table = SeparatorTrial(trial.separator, trial.rows[split[0] : split[-1] + 1])
    if split[0] > 0 and len(table.rows) < 2:
        return False
    if len(table.rows) < len(trial.rows) / 3:
        return len(table.rows) > 2 and table.evenness == 1 and table.numbers > 0
    if _is_prose(trial):
        return table.evenness == 1 and (len(table.rows) == len(trial.rows) or table.width * len(split) > 12)
    return table.evenness > 0.6 if split[0] == 0 else table.evenness > 0.8


def _may_be_table(trial: SeparatorTrial) -> bool:
    if _is_prose(trial):
        return len(trial.rows[0]) > 1 and trial.evenness > 0.6
    return len(trial.rows[0]) > 1 or trial.evenness > 0.5


def is_wrapped(trial: SeparatorTrial) -> bool:
    """Whether each line is a whole row in quotation marks, as when a spreadsheet missed the separator."""
    if trial.separator != NOTHING or len(trial.rows) < 2:
        return False
    lines = "\n".join(row[0] for row in trial.rows).encode()
    inner = (_trial(lines, 0, separator) for separator in _USUAL)
    return any(
        each.width > 1
        and each.evenness == 1
        and not _is_prose(each)
        and not looks_like_number(each.rows[0][0])
        for each in inner
        if each.rows
    )


def _is_prose(trial: SeparatorTrial) -> bool:
    """Commas followed by a space, and no numbers between them, are punctuation."""
    later = [cell for row in trial.rows for cell in row[1:]]
    return (
        trial.separator == ","
        and trial.numbers < 0.05
        and all(re.match(r' [^"]|\d{3}', cell) for cell in later)
    )


def _is_one_column(spaced: SeparatorTrial) -> bool:
    """A single name above values such as "Room 12" or "5 Jan 2024"."""
    return len(spaced.rows[0]) == 1 and spaced.width <= 3
