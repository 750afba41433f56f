"""Finding where the table starts, and whether its first row names the columns."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from workbench.domain.errors import Question
from workbench.domain.labels import BLANKS
from workbench.intake.reading.dates import looks_like_date
from workbench.intake.reading.messages import questions
from workbench.intake.reading.messages.quoting import row_shown
from workbench.intake.reading.numerals import looks_like_number

SAMPLE_ROWS = 200
_MOST_TITLE_ROWS = 60
_SENTENCE = re.compile(r" \S+ \S+[.!?]$|[。？]$")
_USUAL_NAME = re.compile(
    r"(?i)(\w+[ _])?(id|text|label|class|category|question|answer|prompt|message|sentence|comment|review|"
    r"description|subject|title|body|content|input|output|name|file|path|image|outcome|prediction|truth)s?"
)
_TYPE_NAME = re.compile(
    r"(?i)[<(\[]?(u?int(eger)?|(big|small|tiny)int|long|float|double|dbl|real|decimal|num(eric|ber)?|continuous|"
    r"discrete|nominal|ordinal|binary|categor(y|ical)|factor|fctr?|enum|bool(ean)?|logical|lgl|bit|str(ing)?|text|"
    r"texte|texto|testo|tekst|zeichen(kette)?|chaîne|cadena|"
    r"n?(var)?char(acter)?|chr|object|utf8|date(time)?|time(stamp)?|dttm)\d*(\([\d, ]+\)|\[.*\])?[>)\]]?"
)
_COLUMN_FLAG = re.compile(r'(?i)class|meta|ignore|weight|[cdstmi]|\{"ImportId".*')

Row = list[str]


def type_of(cell: str) -> str | None:
    if looks_like_number(cell):
        return "number"
    if cell.lower() in ("true", "false"):
        return "truth"
    return "date" if looks_like_date(cell) else None


def is_value(cell: str) -> bool:
    """Whether a cell is plainly data rather than a name."""
    return type_of(cell) is not None


def is_word(cell: str) -> bool:
    return cell.lower() not in BLANKS and not is_value(cell)


def filled(row: Row) -> int:
    return len(row) - row.count("")


class Sample:
    """The first rows of a grid, and which columns hold numbers, dates or true/false further down."""

    def __init__(self, rows: list[Row], top: int) -> None:
        self.rows, self.top = rows, top
        present = [row for row in rows if any(row)]
        widest = max(map(filled, present))
        # The median is taken among the fuller rows, or many titles would outvote a short table.
        self.span = median(filled(row) for row in present if filled(row) > min(widest - 1, 1))
        body = [row for row in present if filled(row) * 2 > self.span]
        self.typed: dict[int, str] = {}
        for place, column in enumerate(zip(*(body[max(1, len(body) // 4) :][-40:]), strict=True)):
            types = Counter(type_of(cell) for cell in column if cell.lower() not in BLANKS)
            for usual, count in types.most_common(1):
                if usual and count >= 0.6 * types.total():
                    self.typed[place] = usual

    def words(self, row: Row) -> int:
        """How many cells do not fit their typed column. "True" above numbers is a name like any other."""
        return sum(row[place].lower() not in BLANKS for place in self.typed) - self.values(row)

    def values(self, row: Row) -> int:
        return sum(type_of(row[place]) == usual for place, usual in self.typed.items())

    def is_remark(self, row: Row) -> bool:
        """Whether a row is too bare, or too plainly a comment, to belong to the table."""
        if filled(row) == 1 and len(row) == 2 and row[1]:
            return False  # A header that leaves the row numbers unnamed.
        first = next(cell for cell in row if cell)
        if first.startswith("```") or (
            first.endswith(":") and filled(row) <= 2 and not all(map(is_word, row))
        ):
            return True
        if first.startswith("#") and filled(row) < self.span:
            return True
        return (
            filled(row) * 2 <= self.span and is_word(first) and (self.words(row) > 0 or not self.values(row))
        )


def find_start(sample: Sample, header: bool | None) -> int:
    """The place of the header, or of the first case where there is none."""
    rows = sample.rows
    places = [place for place, row in enumerate(rows) if any(row)]
    plain = [place for place in places[:_MOST_TITLE_ROWS] if not sample.is_remark(rows[place])]
    if header is not False and (found := _find_names(sample, plain)) is not None:
        return found
    first = plain[0] if plain else 0
    # With no header further down, a bare row may be a header with few names, or a case with many blanks.
    while first and sample.values(rows[first]) and filled(above := rows[first - 1]) > 1:
        if above[0].startswith("#") or above[0].endswith(":") or _counting(rows[first], sample.typed):
            break
        first -= 1
    return first


def _find_names(sample: Sample, places: list[int]) -> int | None:
    """The row that has words above the columns of numbers."""
    rows = sample.rows
    best, most_names, cases = None, 0, 0
    for place in places[:-1]:
        row = rows[place]
        after_gap = place > 0 and not any(rows[place - 1])
        if sample.values(row):
            cases += 1
            if cases > 5:
                break
        elif sample.words(row) and (after_gap or not cases):
            if best is not None and (
                row == rows[best]
                or _are_units_or_types(row)
                or (most_names >= sample.span and is_units(sample, row))
            ):
                continue
            # Group names above the header repeat or leave gaps, so the header has the most distinct names.
            names = len(set(row) - {""})
            if best is not None and after_gap and names == most_names:
                raise _which_row(sample, [best, place])
            if names > most_names:
                best, most_names, cases = place, names, 0
    return best


def _which_row(sample: Sample, places: list[int]) -> Question:
    return Question(
        questions.which_header_row(),
        "skip_rows",
        [
            (str(sample.top + place), f"Row {sample.top + place + 1}: {row_shown(sample.rows[place])}")
            for place in places
        ],
    )


def is_units(sample: Sample, row: Row) -> bool:
    """Whether the row under the header gives units, such as "kg" and "(years)"."""
    if sample.values(row) or not sample.words(row):
        return bool(sample.typed) and set(row) == {"", "-"}  # Dashes stand for "no unit".
    others = [cell for place, cell in enumerate(row) if place not in sample.typed]
    if not others and sample.words(row) < 2:
        return bool(re.fullmatch(r"[(\[].*[)\]]", row[min(sample.typed)]))
    return all(re.fullmatch(r"|-|[(\[].*[)\]]|units?|text|string", cell, re.IGNORECASE) for cell in others)


def describes_columns(sample: Sample, row: Row, below: list[Row]) -> bool:
    """Whether a row under the header holds units, types or longer names, and so is not a case."""
    if is_units(sample, row):
        return True
    own = [cell for place, cell in enumerate(row) if cell and all(cell != each[place] for each in below)]
    if sample.values(row) or not own:
        return False
    if all(_TYPE_NAME.fullmatch(cell) or _COLUMN_FLAG.fullmatch(cell) for cell in row if cell):
        return sample.words(row) > 0 or (
            len(own) == filled(row) and max(map(len, own)) > 2 and len(below) > 5
        )
    # A case with "pending" for its numbers would share its labels with other cases.
    return sample.words(row) == len(sample.typed) > 1 and len(own) == filled(row) and len(below) > 5


def two_rows(sample: Sample, start: int) -> tuple[int, Row] | None:
    """Where a header of two rows begins, and its names, as "Model A" above "Label" and "Score" gives."""
    for top in (start - 1, start):
        if top < 0 or top + 2 >= len(sample.rows):
            continue
        upper, lower = sample.rows[top : top + 2]
        if sample.values(lower) or not sample.words(lower) or not any(upper):
            continue
        if top == start and (sample.values(upper) or _are_units_or_types(lower)):
            continue
        used = [place for place, pair in enumerate(zip(upper, lower, strict=True)) if any(pair)]
        # A row that names every column by itself is the header, as programs that read the file take it.
        if any(len({row[place] for place in used} - {""}) == len(used) for row in (upper, lower)):
            continue
        names, group = [], ""
        for above, below in zip(upper, lower, strict=True):
            group = above or (group if below else "")
            names.append(below if group in ("", below) else f"{group} {below}".strip())
            group = "" if above and below in ("", above) else group
        if len({names[place] for place in used}) == len(used) and filled(upper) > 1:
            return top, names
    return None


def _are_units_or_types(row: Row) -> bool:
    return all(re.fullmatch(r"|-|[(\[].*[)\]]", cell) or _TYPE_NAME.fullmatch(cell) for cell in row)


def has_header(sample: Sample, start: int) -> bool:
    first = sample.rows[start]
    below = [row for row in sample.rows[start + 1 :] if any(row) and row != first]
    if not below:
        return not any(map(is_value, first))
    columns = list(zip(*below, strict=True))
    if not first[0] and all(first[1:]) and columns[0] == tuple(map(str, range(len(below)))):
        return True  # pandas leaves its row numbers unnamed.
    wordy = [place for place in range(len(first)) if place not in sample.typed and first[place]]
    recurs = [place for place in wordy if first[place] in columns[place]]
    # A value found nowhere else in a column of a few labels is more likely its name.
    stands_out = [
        place for place in wordy if place not in recurs and len(set(columns[place])) * 4 <= len(below)
    ]
    words, values = sample.words(first), sample.values(first)
    has_sentence = any(_SENTENCE.search(first[place]) for place in wordy)
    if words and not values and (words > 1 or not (recurs or has_sentence)):
        return True
    if values:
        numbered = _is_numbering(first, columns, sample.typed)
        if not recurs and (numbered or words >= values):
            return True
        is_case = not stands_out or (bool(recurs) and values > 1)
        if is_case and not (words or numbered or _may_be_years(first, sample.typed)):
            return False
    elif not words:
        is_short = not has_sentence and all(len(cell) <= 40 for cell in first)
        if not recurs and (is_short or len(stands_out) > 1):
            return True
        if recurs and (found := _despite_recurring(first, columns, wordy, recurs)) is not None:
            return found
    raise Question(
        questions.header_or_case(first),
        "header",
        [("yes", "Column names"), ("no", "The first case")],
    )


def _like_a_case(cell: str, column: tuple[str, ...]) -> bool:
    """Whether it has the marks of the cells below it, and those are not the marks of a name."""

    def shape(text: str) -> str:
        return re.sub(r"\d+", "0", text)

    if shape(cell) != cell and 2 * sum(shape(each) == shape(cell) for each in column) > len(column):
        return True
    if cell.endswith(("?", "？")):  # A survey's columns are named by questions.
        return 2 * sum(each.endswith(cell[-1]) for each in column) > len(column)
    return bool(_SENTENCE.search(cell)) or len(cell) > 40


def _despite_recurring(
    first: Row, columns: list[tuple[str, ...]], wordy: list[int], recurs: list[int]
) -> bool | None:
    """Whether an all-word row is the header; None to ask. A column "urgent" may well hold "urgent"."""
    others = [place for place in wordy if place not in recurs]
    names = [place for place in others if _USUAL_NAME.fullmatch(first[place])]
    like_cases = any(_like_a_case(first[place], columns[place]) for place in others)
    if names:
        # "Bad review" could be a case, but hardly "text".
        return True if not like_cases and any(" " not in first[place] for place in names) else None
    if like_cases:
        return False
    if others:
        return None
    # A name recurs in a yes/no column of its own, not in its neighbours or among many labels.
    shared = any(first[place] in columns[other] for place in recurs for other in recurs if other != place)
    return False if shared or sum(len(set(columns[place]) - {""}) > 2 for place in recurs) > 1 else None


def _counting(first: Row, typed: dict[int, str]) -> list[int]:
    """The places of the row's numbers if they count up in ones, as classes and years do."""
    places = [place for place in typed if is_value(first[place])]
    if len(places) < 2 or not all(re.fullmatch("[0-9]{1,4}", first[place]) for place in places):
        return []
    return places if all(int(first[b]) - int(first[a]) == 1 for a, b in pairwise(places)) else []


def _is_numbering(first: Row, columns: list[tuple[str, ...]], typed: dict[int, str]) -> bool:
    places = _counting(first, typed)
    if not places:
        return False
    if len(places) < len(typed) or (len(places) == len(first) > 3 and first[0] == "0"):
        return True
    cells = [cell for place in places for cell in columns[place] if cell]
    if _may_be_years(first, typed):
        return not any(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)
    return sum(not cell.lstrip("-").isdigit() for cell in cells) > len(cells) / 2


def _may_be_years(first: Row, typed: dict[int, str]) -> bool:
    places = _counting(first, typed)
    return bool(places) and 1900 < int(first[places[0]]) < 2100
