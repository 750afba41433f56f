"""Recognising totals and remarks below a table."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.intake.reading.grid import Grid, text_array
from workbench.intake.reading.header import Row, Sample, filled, is_value, is_word
from workbench.intake.reading.numerals import looks_like_number, read_loosely

_MOST_ROWS = 20
SUMS = "totals?|totale|totaal|sum|summe|suma|somme|gesamt(summe|ergebnis)?|итого|всего|合计|总计|合計|합계"
_MEANS = "average|avg|mean|overall|mittelwert|durchschnitt|moyenne|promedio|gemiddelde|среднее|平均值?|평균"
TOTAL = re.compile(rf"((grand|sub) ?)?({SUMS}|{_MEANS}|all)( général| general)?( \(.*\))? ?:?", re.IGNORECASE)
_REMARK = re.compile(
    r"©|\(?\d+ (rows?|records?)\b|(sources?|notes?|quelle|total \w+) ?:|"
    r"(generated|exported|printed) (on|by|at|from)\b|end of (report|file|data)",
    re.IGNORECASE,
)


def find_footer(grid: Grid, sample: Sample, places: np.ndarray) -> int:
    """How many of the last rows at `places` are not cases."""
    tail = [int(place) for place in places[1:][-_MOST_ROWS:]]
    rows = [grid.rows(place, place + 1)[0] for place in tail]
    gaps = [index for index, place in enumerate(tail) if place - places[index - len(tail) - 1] > 1]
    # One gap sets remarks apart; many are just the file's spacing.
    apart = gaps[-1] if 0 < len(gaps) <= 2 else len(tail)
    count = 0
    for index in reversed(range(len(tail))):
        above = places[: len(places) - count - 1]
        if not (
            _is_remark(rows[index], sample, index >= apart)
            or _is_total(rows[index], grid, sample, above)
            or (tail[index] in grid.unsaved and any(map(TOTAL.fullmatch, rows[index])))
        ):
            break
        count += 1
    # So many bare rows are cases with blanks.
    return 0 if count == _MOST_ROWS else count


def _is_remark(row: Row, sample: Sample, set_apart: bool) -> bool:
    if row[0] == "```" and filled(row) == 1:
        return True
    if not row[0] or filled(row) > max(1, sample.span / 2) or sample.span < 2 or not is_word(row[0]):
        return False
    if _REMARK.match(row[0]) or (sample.typed and row[0].startswith(("# ", "*"))):
        return True
    return " " in row[0] and not sample.values(row) and (set_apart or 0 in sample.typed)


def _is_total(row: Row, grid: Grid, sample: Sample, above: np.ndarray) -> bool:
    words = [place for place, cell in enumerate(row) if is_word(cell)]
    numbers = [place for place in sample.typed if looks_like_number(row[place])]
    if not numbers or len(words) > 1 or (words and not TOTAL.fullmatch(row[words[0]])):
        return False
    cases = [sampled for sampled in sample.rows if sampled != row and sample.values(sampled)][:-1]
    left_blank = any(not cell and all(case[place] for case in cases) for place, cell in enumerate(row))
    if not words:
        return left_blank and all(_sums_up(row[place], grid.columns[place], above, 3) for place in numbers)
    label = row[words[0]]
    if pc.any(pc.equal(grid.columns[words[0]].take(above), label)).as_py():
        return False  # A label that cases have too.
    if words[0] in sample.typed or (left_blank and not any(map(is_value, row[: words[0]]))):
        return True
    mean = bool(re.match(_MEANS, label.lower()))
    return any(_sums_up(row[place], grid.columns[place], above, 2, mean=mean) for place in numbers)


def _sums_up(
    cell: str, column: pa.ChunkedArray, above: np.ndarray, least: int, *, mean: bool = False
) -> bool:
    """Whether the cell is the sum, or the mean, of at least `least` numbers above it."""
    numbers = read_loosely(pa.chunked_array([*column.take(above).chunks, text_array([cell])]))
    terms = numbers[:-1][np.isfinite(numbers[:-1])]
    if np.count_nonzero(terms) < least:
        return False
    return bool(np.isclose(terms.mean() if mean else terms.sum(), numbers[-1], rtol=1e-6, atol=0.006))
