"""Finding the copies among the cases, and the cases that stand in the training file."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.domain.cases import Cases, as_floats
from workbench.domain.frames import assigned
from workbench.domain.language import prompts
from workbench.domain.row_matches import Matched, RowMatches, RowSet
from workbench.intake import chance_matches
from workbench.intake.chance_matches import Reading
from workbench.intake.column_guesses import words
from workbench.intake.counted_rows import are_repeated
from workbench.intake.duplicate_rows import by_content
from workbench.intake.row_codes import any_equal, column_codes, combined, first_rows
from workbench.intake.split_marks import marked_as_training
from workbench.intake.unit_guess import behaves_as_one, names_a_person

_NUMBERING = {"id", "no", "nr", "num", "number", "ref", "key", "row", "record", "case", "mrn", "serial"}
_FEWEST_DISTINCT = 20
_SENTENCE = 20
"""Characters. Different people may well write the same shorter text."""
_PLEASANTRIES = (
    r"(?i)^\s*(?:(?:hi|hello|hey|good (?:morning|afternoon|evening)|please)(?: there)?[,.!]?\s+)+"
    r"|(?:[\s,]+(?:(?:many )?thanks|thank you|please|cheers)[.!]*)+\s*$"
)
_FEW, _SOME = 0.01, 0.05
_MOST_OVER = 4
_FEWEST_PEOPLE = 30
_OFTEN, _MOST_STOCK_ROWS = 10, 10


@dataclass(frozen=True, eq=False)
class PossibleLeak:
    """Up to `share` of the cases may be copies of training rows, for all that their values show."""

    share: float
    training: pd.DataFrame
    columns: list[np.ndarray]
    cells: np.ndarray
    """A code for each row's inputs, as `columns` has for each input: the cases, then the training rows."""


def possible_leak(cases: Cases, training: pd.DataFrame) -> PossibleLeak | None:
    """None where no rows are equal, or ids tell the two files apart."""
    setup, tables, size = cases.setup, [cases.frame, training], len(cases)
    inputs = [name for name in _inputs(cases) if name in training.columns]
    if not inputs or setup.outcome not in training.columns or not any_equal(tables, inputs):
        return None
    if (name := setup.only("id")) in training.columns and not cases.frame[name].isin(training[name]).any():
        return None
    *columns, outcome = (column_codes([each[name] for each in tables]) for name in (*inputs, setup.outcome))
    cells = combined(columns)
    rows = combined([cells, outcome])
    return PossibleLeak(chance_matches.most_copied(rows[:size], rows[size:]), training, columns, cells)


def find_matches(cases: Cases, training: pd.DataFrame | None) -> RowMatches:
    inputs = _inputs(cases)
    trained_on = Matched() if training is None else _trained_on(cases, inputs, training)
    if len(marked := marked_as_training(cases)):  # What is plain must not wait for an answer.
        trained_on = Matched(left_out=RowSet.of(np.union1d(marked, trained_on.given(None).left_out.rows)))
    counted = are_repeated(cases.setup)
    copies = Matched() if counted else _copies(cases, inputs)
    if cases.units is None and not counted and copies.count <= _FEW * len(cases):
        copies = _copies_but_for_dates(cases, inputs) or copies
    if cases.setup.traits.language and copies.by_chance is None and not counted:
        copies = _with_reruns(cases, copies)
    unit, rows = ("", np.zeros(0, dtype=int)) if training is None else _same_units(cases, training)
    same_units = Matched(left_out=RowSet.of(rows))
    return RowMatches(copies=copies, trained_on=trained_on, same_units=same_units, unit=unit)


def _with_reruns(cases: Cases, copies: Matched) -> Matched:
    """A column that the model is not shown, such as the number of a run, makes no new question."""
    shown = [name for name in prompts.columns_read(cases) if name in cases.frame]
    if not shown or set(_inputs(cases)) <= set(shown) or not any_equal([cases.frame], shown):
        return copies
    rows = np.setdiff1d(np.flatnonzero(_described(cases, shown)), copies.left_out.rows)
    names = (*shown, *cases.setup.named("outcome"))
    asked = combined([column_codes([cases.frame[name]])[rows] for name in names])
    first = np.arange(len(cases))
    first[copies.repeats.rows] = copies.repeated.rows
    again = _place_among(asked) > 0
    first[rows[again]] = first[rows[first_rows(asked)[asked[again]]]]
    while (first[first] != first).any():
        first = first[first]
    repeats = np.flatnonzero(first != np.arange(len(cases)))
    if again.sum() <= _FEW * len(cases):
        return copies
    return copies.but(repeats=RowSet.of(repeats), repeated=RowSet.of(first[repeats]))


def repeat_weights(cases: Cases) -> np.ndarray | None:
    """A question counts once, however often it was put. None where all were put equally often."""
    if cases.units is None or not cases.setup.traits.language:
        return None
    if not (shown := [name for name in prompts.columns_read(cases) if name in cases.frame]):
        return None
    asked = combined([cases.units, *(column_codes([cases.frame[name]]) for name in shown)])
    counted = np.ones(len(cases), dtype=bool) if cases.counted is None else cases.counted
    times = np.bincount(asked, counted).clip(1)[asked]
    return 1 / times if counted.any() and np.ptp(times[counted]) else None


def _same_units(cases: Cases, training: pd.DataFrame) -> tuple[str, np.ndarray]:
    """The column that names a person in both files, and the rows of those who are in both.

    A few sites are part of the setting, so they count only where the cases hold other sites as well.
    """
    setup, size = cases.setup, len(cases)
    names = (*setup.named("id", "ignored", "input"), *setup.named("unit"))
    for name in (each for each in names if each in training.columns):
        parts, is_unit = [cases.frame[name], training[name]], name == setup.only("unit")
        unnamed = setup.outcome in training.columns and setup.column(name).kind != "date"
        if not (
            is_unit
            or names_a_person(name, parts)
            or (unnamed and behaves_as_one(parts[1], training[setup.outcome]))
        ):
            continue
        codes = column_codes(parts)
        seen = np.isin(codes[:size], codes[size:]) & parts[0].notna().to_numpy()
        if seen.any() and not (seen.mean() > 1 - _FEW and parts[0].nunique() < _FEWEST_PEOPLE):
            return name, np.flatnonzero(seen)
    return "", np.zeros(0, dtype=int)


def _copies_but_for_dates(cases: Cases, inputs: list[str]) -> Matched | None:
    """Only the user knows whether a date is that of the case, or of loading it once more."""
    undated = [name for name in inputs if cases.setup.column(name).kind != "date"]
    found = _copies(cases, undated) if 0 < len(undated) < len(inputs) else Matched()
    return found.but(by_chance=0) if found.by_chance is None and found.count > _SOME * len(cases) else None


def _numbers_rows(name: str, values: pd.Series) -> bool:
    """An id that nobody has called one, which would hide every copy."""
    if not pd.api.types.is_integer_dtype(values) or len(values) < _FEWEST_DISTINCT or not values.is_unique:
        return False
    return bool(words(name) & _NUMBERING) or int(values.max()) - int(values.min()) < 2 * len(values)


def _inputs(cases: Cases) -> list[str]:
    setup = cases.setup
    named = dict.fromkeys((*setup.named("input", "withheld", "context"), *setup.groups))
    described = [name for name in named if setup.column(name).role not in ("answers", "id", "unit")]
    kept = [name for name in described if not _numbers_rows(name, cases.frame[name])]
    return kept if set(kept) - set(setup.groups) else described


def _worded(cases: Cases, inputs: list[str], rows: np.ndarray) -> Reading | None:
    """Equal images, prompts and sentences are never put down to chance. None where the rows have none."""
    setup, found = cases.setup, None
    for name in inputs:
        kind, values = setup.column(name).kind, cases.frame[name]
        if kind == "image" and values.iloc[rows].notna().mean() > 0.5:
            return "real"
        # Texts that are repeated often enough are read as categories.
        alone = set(inputs) - set(setup.groups) == {name} and values.nunique() >= _FEWEST_DISTINCT
        if kind == "text" or (kind == "category" and (alone or setup.traits.language)):
            length = values.iloc[rows].astype("str").str.len().fillna(0).median()
            if length >= _SENTENCE or (length and setup.traits.language and (alone or kind == "text")):
                return "real"
            if length and kind == "text":
                found = "unsure"
    return "unsure" if found else None


def _described(cases: Cases, inputs: list[str]) -> np.ndarray:
    """Off for rows that hold only blanks and zeros, which many different cases do."""
    found = np.zeros(len(cases), dtype=bool)
    for name in inputs:
        values = cases.frame[name]
        found |= (values.notna() & (values != 0)).to_numpy(dtype=bool, na_value=False)
    return found


def _varies(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """For each row, whether the rows with its code differ in `values`."""
    return np.bincount(codes, values != values[first_rows(codes)][codes])[codes] > 0


def _outcome_is_free(asked: np.ndarray, outcome: np.ndarray) -> bool:
    """Whether equal inputs come with any outcome, as in the many sales of one product.

    It goes by the less common outcomes, since rows agree on the commonest by nature.
    """
    telling = (np.bincount(asked)[asked] > 1) & (outcome != np.bincount(outcome).argmax())
    return bool(telling.sum() >= 3 and _varies(outcome, asked)[telling].mean() > 0.5)


def _place_among(codes: np.ndarray) -> np.ndarray:
    return pd.Series(codes).groupby(codes).cumcount().to_numpy()


def _repeats(codes: np.ndarray) -> int:
    return len(codes) - int(np.count_nonzero(np.bincount(codes)))


def _with_twin(codes: np.ndarray) -> int:
    return int((np.bincount(codes)[codes] > 1).sum())


def _copies_within(
    units: np.ndarray, inputs: list[np.ndarray], outcome: list[np.ndarray], answers: list[np.ndarray]
) -> np.ndarray:
    """A unit's rows count together anyway, so a copy that stays does little harm, and a case lost does much.

    Chance is the most that shuffling gives: of the columns within each unit, where one person's visits may
    well be alike; or of the units alone, which keeps the ties between columns. Answers follow from the
    inputs, so shuffling them too would make chance look rarer than it is.
    """
    units, columns = combined([units]), [*inputs, *outcome]
    again = _place_among(combined([units, *columns, *answers])) > 0
    if not again.any() or again.sum() >= 0.98 * _repeats(units):  # The rows of a unit never differ.
        return again
    usual = max(
        _repeats(combined([units, chance_matches.all_shuffled(columns, units)])),
        _repeats(combined([chance_matches.shuffled(units, 0), *columns])),
    )
    free = bool(outcome) and _outcome_is_free(combined([units, *inputs]), outcome[0])
    return again & (usual <= again.sum() / 4 and not free)


def _without_pleasantries(values: pd.Series) -> pd.Series:
    """A greeting or a word of thanks makes no new case of a sentence."""
    codes, distinct = pd.factorize(values)
    whole = pd.Series(distinct.astype("str"))
    bare = whole[whole.str.contains(_PLEASANTRIES)].str.replace(_PLEASANTRIES, "", regex=True)
    if (bare := bare[bare.str.len() >= _SENTENCE]).empty:
        return values
    whole[bare.index] = bare
    return pd.Series(whole.array.take(codes, allow_fill=True), values.index)


def _copies(cases: Cases, inputs: list[str]) -> Matched:
    setup, frame = cases.setup, by_content(cases.frame, cases.setup)
    texts = (name for name in inputs if setup.column(name).kind in ("text", "category"))
    frame = assigned(frame, {name: _without_pleasantries(frame[name]) for name in texts})
    outcome, answers = list(setup.named("outcome")), list(setup.named("answers"))
    if not (inputs or answers) or not any_equal([frame], inputs or answers):
        return Matched()
    codes = {name: column_codes([frame[name]]) for name in (*inputs, *outcome, *answers)}
    dropped, open_rows = np.zeros(len(cases), dtype=bool), np.ones(len(cases), dtype=bool)
    if inputs:
        open_rows = _described(cases, inputs)
    if cases.units is not None:
        if inputs:
            own, true, said = ([codes[name] for name in names] for names in (inputs, outcome, answers))
            dropped = _copies_within(cases.units, own, true, said) & open_rows
        # The other repeats within a unit count as one already.
        open_rows &= _place_among(combined([cases.units, *(codes[name] for name in inputs or codes)])) == 0
    rows = np.flatnonzero(open_rows)
    found = _copies_among(cases, rows, inputs, {name: each[rows] for name, each in codes.items()})
    if found.by_chance is not None and dropped.any():
        found = Matched()  # What is plain must not wait for an answer.
    dropped[found.left_out.rows] = True
    return found.but(left_out=RowSet.of(np.flatnonzero(dropped)))


def _copies_among(cases: Cases, rows: np.ndarray, inputs: list[str], codes: dict[str, np.ndarray]) -> Matched:
    if len(rows) < 2:
        return Matched()
    setup, whole = cases.setup, combined(list(codes.values()))
    times, outcome = np.bincount(whole), codes.get(setup.outcome or "", np.zeros(len(rows), dtype=np.int64))
    numbers = [
        as_floats(cases.frame[name])[rows]
        for name in codes
        if name != setup.outcome and pd.api.types.is_float_dtype(cases.frame[name])
    ]
    # With labels alone, rows agree by nature and nothing can be told from it.
    if not inputs and not numbers:
        return Matched()
    if (each := chance_matches.times_over(times)) > 1:
        # The whole table over again. What still matches after that is a matter of its own.
        again = _place_among(whole) >= times[whole] // each
        rest = _copies_among(cases, rows[~again], inputs, {name: c[~again] for name, c in codes.items()})
        rest = rest.given(None)
        left_out = RowSet.of(np.union1d(rows[again], rest.left_out.rows))
        return rest.but(left_out=left_out, by_chance=None if inputs else 0)
    verdict: Reading = "chance"
    by_chance, worded, asked = 0.0, None, whole
    if inputs:
        asked = combined([codes[name] for name in inputs])
        if not (tied := np.bincount(asked)[asked] > 1).any():
            return Matched()
        if (worded := _worded(cases, inputs, rows[tied])) == "real":
            verdict = "real"
        else:
            verdict, by_chance = _reading_of_copies([*(codes[name] for name in inputs), outcome])
    free, share = _outcome_is_free(asked, outcome), _repeats(whole) / len(cases)
    if verdict == "real" and worded != "real":
        short_texts = worded == "unsure" and len(inputs) == 1 and share > _SOME
        verdict = "chance" if free else "unsure" if short_texts else verdict
    if verdict == "real" and worded != "real" and _has_stock_rows(cases, rows, whole):
        return Matched(left_out=RowSet.of(rows[_place_among(whole) > 0]), by_chance=0)
    if verdict == "chance" and share > _FEW and _too_regular(times, numbers, outcome):
        verdict, by_chance = "unsure", 0.0
    if verdict == "chance":
        pasted = rows[chance_matches.in_step(whole)] if inputs else rows[:0]
        return (
            Matched(left_out=RowSet.of(pasted), by_chance=0) if len(pasted) > _FEW * len(cases) else Matched()
        )
    if verdict == "unsure" and inputs and share <= _FEW:
        # Only the answers differ, as when one borrower is scored every month.
        same = combined([asked, outcome])
        again = _place_among(same) > 0
        repeats, repeated = RowSet.of(rows[again]), RowSet.of(rows[first_rows(same)[same[again]]])
        return Matched(repeats=repeats, repeated=repeated, by_chance=round(by_chance))
    if verdict == "unsure":
        return Matched(left_out=RowSet.of(rows[_place_among(whole) > 0]), by_chance=round(by_chance))
    again, varied = _place_among(asked) > 0, _varies(whole, asked) | (free and worded == "real")
    # The same values with another outcome describe different cases. The same words are one question.
    linked = again & varied & (worded == "real" or ~_varies(outcome, asked))
    linked &= linked.sum() > _FEW * len(cases)
    return Matched(
        left_out=RowSet.of(rows[again & ~varied]),
        repeats=RowSet.of(rows[linked]),
        repeated=RowSet.of(rows[first_rows(asked)[asked[linked]]]),
    )


def _has_stock_rows(cases: Cases, rows: np.ndarray, codes: np.ndarray) -> bool:
    """Whether a few rows come very often, as a standard order or a form's defaults do.

    No shuffle makes those, yet each may be a real case, unless they share an id as well.
    """
    times = np.bincount(codes)
    if not 0 < np.count_nonzero(times >= _OFTEN) <= _MOST_STOCK_ROWS:
        return False
    name, stock = cases.setup.only("id"), rows[times[codes] >= _OFTEN]
    return name not in cases.frame or 2 * cases.frame[name].iloc[stock].nunique() > len(stock)


def _too_regular(times: np.ndarray, numbers: list[np.ndarray], outcome: np.ndarray) -> bool:
    """Signs of copying that show even where chance makes many matches."""
    return chance_matches.heaped(times) or any(chance_matches.ties_agree(n, outcome) for n in numbers[:3])


def _reading_of_copies(columns: list[np.ndarray]) -> tuple[Reading, float]:
    """With the number of repeats that chance would give."""
    codes = combined(columns)
    size, found, first = len(codes), _repeats(codes), first_rows(codes)
    if not found:
        return "chance", 0.0
    plain = _repeats(chance_matches.all_shuffled(columns))
    twins = chance_matches.among_distinct([column[first] for column in columns], _with_twin)
    # A row that has a twin by chance stands for all the rows that equal it.
    by_chance = twins / len(first) * size / 2
    return chance_matches.reading(found, by_chance, size, plain), max(by_chance, plain)


def _trained_on(cases: Cases, inputs: list[str], training: pd.DataFrame) -> Matched:
    setup, size = cases.setup, len(cases)
    inputs = [name for name in inputs if name in training.columns]
    names = [*inputs, *(name for name in setup.named("outcome") if name in training.columns)]
    tables = [by_content(table, setup) for table in (cases.frame, training)]
    if not inputs or not any_equal(tables, names):
        return Matched()
    columns = [column_codes([table[name] for table in tables]) for name in names]
    codes = combined(columns)
    ours, theirs = codes[:size], codes[size:]
    in_training = np.bincount(theirs, minlength=codes.max() + 1)
    seen = np.flatnonzero((in_training[ours] > 0) & _described(cases, inputs))
    if not len(seen):
        return Matched()
    found = Matched(left_out=RowSet.of(seen))
    if _worded(cases, inputs, seen) == "real":
        return found

    def in_both(mixed: np.ndarray) -> int:
        return int((np.bincount(mixed[size:], minlength=mixed.max() + 1)[mixed[:size]] > 0).sum())

    first = first_rows(codes)
    twins = chance_matches.among_distinct([column[first] for column in columns], _with_twin)
    by_chance = twins / len(first) * np.count_nonzero(in_training) / len(first) * size
    plain = in_both(chance_matches.all_shuffled(columns))
    free = len(names) > len(inputs) and _outcome_is_free(combined(columns[:-1]), columns[-1])
    if not free and chance_matches.reading(len(seen), by_chance, size, plain) == "real":
        return found.but(by_chance=0) if _has_stock_rows(cases, seen, ours[seen]) else found
    if (named := _same_ids(cases, training, codes)).count:
        return named
    # A new case finds a twin in the training file as often as that file's own rows do, however the
    # columns go together. Only copies within that file would raise the figure.
    usual = min(
        _with_twin(theirs) / len(theirs), 1 if free or plain > size / 2 else _MOST_OVER * by_chance / size
    )
    error = np.sqrt(max(usual * (1 - usual), 1 / size) * (1 / size + 2 / len(theirs)))
    if len(seen) / size - usual > max(4 * error, _FEW):
        return found.but(by_chance=round(usual * size))
    if len(in_step := chance_matches.in_step(ours, theirs)) > _FEW * size:
        return Matched(left_out=RowSet.of(in_step), by_chance=0)
    return found.but(by_chance=0) if chance_matches.too_alike(ours, theirs) else Matched()


def _same_ids(cases: Cases, training: pd.DataFrame, codes: np.ndarray) -> Matched:
    """The rows that also have the same id in both files. Sorted files that each count from 1 could too."""
    size, name = len(cases), cases.setup.only("id")
    if name not in training.columns or not cases.frame[name].is_unique:
        return Matched()
    ids = column_codes([cases.frame[name], training[name]])
    shared, whole = np.isin(ids[:size], ids[size:]), combined([ids, codes])
    same = np.isin(whole[:size], whole[size:])
    by_chance = float(((np.bincount(codes) / len(codes)) ** 2).sum()) ** shared.sum()
    if same.sum() < 0.9 * shared.sum() or by_chance > 1e-9:
        return Matched()
    return Matched(left_out=RowSet.of(np.flatnonzero(same)), by_chance=0 if ids[0] == ids[size] else None)
