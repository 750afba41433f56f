"""Adding a second file's columns, such as saved predictions, to the cases by id."""

import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePath

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.domain.errors import InputError
from workbench.domain.message import untyped
from workbench.domain.table import Table
from workbench.domain.wording import counted, listed, quoted, shortened

_ID_NAME = re.compile(r"(?i:(^|[^a-z])(id|idx|uuid|guid|key)($|[^a-z]))|[a-z](Id|ID)$|^(?i:index|case|row)$")
_NUMBERING = re.compile(r"(?i)(^|[^a-z])(no|nr|number|code|ref)\.?$")
_SAMPLE = 200_000


def likely_ids(cases: Table, other: Table) -> tuple[str, str] | None:
    """The column of each table that identifies a case, or None where that would be a mere guess."""
    best, best_merit = None, (0, 0.0)
    theirs = list(_candidates(other))
    for ours in _candidates(cases):
        for their in theirs:
            same_name = _plain_name(ours) == _plain_name(their)
            named = bool(_ID_NAME.search(ours)) + bool(_ID_NAME.search(their))
            is_words = cases.kinds[ours] != "number" and other.kinds[their] != "number"
            # Prices, or any two columns that count from 1, would match too: numbers must be named as ids.
            if not (is_words or named == 2 or (same_name and _NUMBERING.search(ours))):
                continue
            keys, their_keys, _ = _keys(cases, other, ours, their)
            shared = _matched(keys.drop_duplicates(), their_keys)
            share = shared / max(1, min(keys.nunique(), their_keys.nunique()))
            merit = (1 + 2 * named + same_name, share)
            if share >= 0.5 and merit > best_merit:
                best, best_merit = (ours, their), merit
    return best


def _plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _candidates(table: Table) -> Iterator[str]:
    for name, values in table.frame.head(_SAMPLE).items():
        values = values.dropna()
        if values.empty or pd.api.types.is_bool_dtype(values):
            continue
        if pd.api.types.is_float_dtype(values) and (values % 1 != 0).any():
            continue
        distinct = values.nunique()
        if (_ID_NAME.search(name) and distinct >= len(values) / 2) or distinct == len(values) > 2:
            yield name


def join_by_id(cases: Table, other: Table, cases_id: str, other_id: str) -> Table:
    """The cases in their own order, with the other table's columns beside them."""
    for table, name in ((cases, cases_id), (other, other_id)):
        if name not in table.frame:
            columns = listed(map(quoted, table.frame.columns), last="or")
            raise InputError(f"{table.name} has no column {quoted(name)}. Choose {columns} as the id.")
    keys, their_keys, how = _keys(cases, other, cases_id, other_id)
    places = _places(keys, their_keys)
    found = places >= 0
    ids, their_ids = cases.frame[cases_id], other.frame[other_id]
    if not found.any():
        raise InputError(
            f"No id in {other.name} matches a case in {cases.name}: {quoted(other_id)} has "
            f"{_examples(their_ids)}, while {quoted(cases_id)} has {_examples(ids)}. "
            "Choose the columns that hold the same ids in both files."
        )
    added = other.frame.drop(columns=other_id)
    wanted = _places(their_keys, keys) >= 0
    repeated = their_keys.notna() & their_keys.duplicated(keep=False)
    _refuse_conflicts(added[repeated], their_keys[repeated], their_ids, other.name)
    matched = f"{found.sum():,} of {counted(len(ids), 'case')} matched"
    notes = [f"{other.name} was joined by {quoted(cases_id)}: {matched}.", *([how] if how else [])]
    for which, noun, before, after in (
        (ids[~found], "case", f"{other.name} has no row for", "so its columns are blank there"),
        (their_ids[~wanted], "row", f"{other.name} has", "left out for matching no case"),
        (
            their_ids[repeated].drop_duplicates(),
            "id",
            f"{other.name} repeats",
            "with the same values each time",
        ),
        (
            ids[keys.notna() & keys.duplicated()].drop_duplicates(),
            "id",
            f"{cases.name} repeats",
            "and cases with the same id were given the same values",
        ),
    ):
        if len(which):
            notes.append(f"{before} {counted(len(which), noun)} ({_examples(which)}), {after}.")
    names = _new_names(list(added.columns), list(cases.frame.columns), other.name)
    if renamed := [quoted(new) for old, new in names.items() if old != new]:
        notes.append(f"Columns of {other.name} whose names were taken are called {listed(renamed)}.")
    notes += [f"{other.name}: {note}" for note in other.notes]
    taken = pd.DataFrame(
        {new: _taken(added[old], places) for old, new in names.items()}, index=cases.frame.index
    )
    return replace(
        cases,
        frame=pd.concat([cases.frame, taken], axis=1),
        kinds={**cases.kinds, **{new: other.kinds[old] for old, new in names.items()}},
        notes=(*cases.notes, *map(untyped, notes)),
        file_hash=hashlib.sha256(
            f"{cases.file_hash} {other.file_hash} {cases_id} {other_id}".encode()
        ).hexdigest(),
    )


def _refuse_conflicts(rows: pd.DataFrame, keys: pd.Series, ids: pd.Series, file_name: str) -> None:
    # Row numbers that pandas wrote differ between copies of a row, and mean nothing.
    rows = rows.drop(columns="Unnamed: 0", errors="ignore")
    versions = rows.set_axis(range(rows.shape[1]), axis=1).assign(key=keys).drop_duplicates()
    conflicts = versions.index[versions["key"].duplicated()]
    if len(conflicts):
        raise InputError(
            f"{file_name} has rows with the same id but different values: {_examples(ids[conflicts])}. "
            "Keep one row for each id, or choose another column as the id."
        )


def _keys(cases: Table, other: Table, cases_id: str, other_id: str) -> tuple[pd.Series, pd.Series, str]:
    """Comparable ids, and a note if they had to be loosened. Loosening never makes two ids into one."""
    pair = _spelled(cases.frame[cases_id]), _spelled(other.frame[other_id])
    ways: list[tuple[Callable[[pd.Series], pd.Series], str]] = [
        (lambda ids: ids.str.replace(r"^0+(\d+)$", r"\1", regex=True), "their leading zeros"),
        (lambda ids: ids.str.lower(), "upper and lower case"),
    ]
    if "image" in (cases.kinds[cases_id], other.kinds[other_id]):
        ways += [(partial(_path_end, kept=kept), "the images' folders") for kept in ("[^/]*/[^/]*", "[^/]*")]
    matched, ignored = _matched(*pair), []
    for loosen, what in ways:
        if matched == pair[0].count():
            break
        loose = loosen(pair[0]), loosen(pair[1])
        now = _matched(*loose)
        if now > matched and all(
            new.nunique() == old.nunique() for new, old in zip(loose, pair, strict=True)
        ):
            pair, matched = loose, now
            ignored.append(what)
    return *pair, f"The ids were matched ignoring {listed(dict.fromkeys(ignored))}." if ignored else ""


def _matched(ours: pd.Series, theirs: pd.Series) -> int:
    return int((_places(ours, theirs) >= 0).sum())


def _places(keys: pd.Series, among: pd.Series) -> np.ndarray:
    """Where each key first appears, or -1. Blanks match nothing."""
    ours, theirs = (pa.array(each, pa.large_string()) for each in (keys, among))
    return np.asarray(pc.index_in(ours, theirs, skip_nulls=True).fill_null(-1))


def _path_end(paths: pd.Series, kept: str) -> pd.Series:
    return paths.str.replace("\\", "/").str.replace(f"^.*/({kept})$", r"\1", regex=True)


def _spelled(ids: pd.Series) -> pd.Series:
    if pd.api.types.is_integer_dtype(ids):
        return pd.Series(pd.array(pa.array(ids).cast(pa.large_string()), dtype="str"), ids.index)
    texts = ids.astype("str").str.strip().str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True)
    return texts.where(ids.notna() & (texts != ""))


def _examples(ids: pd.Series) -> str:
    shown = _spelled(ids.drop_duplicates().head(4))
    words = ["a blank id" if pd.isna(text) else quoted(shortened(text, 40)) for text in shown]
    return ", ".join(words[:3]) + " and others" if len(words) > 3 else listed(words)


def _new_names(names: list[str], taken: list[str], file_name: str) -> dict[str, str]:
    stem = PurePath(file_name.removesuffix(".gz")).stem
    result: dict[str, str] = {}
    for name in names:
        new = name
        while new in taken or new in result.values() or (new != name and new in names):
            new = f"{stem}.{new}"
        result[name] = new
    return result


def _taken(values: pd.Series, rows: np.ndarray) -> pd.Series:
    """The values at `rows`, blank at -1, in a type that can hold the blanks."""
    if (rows < 0).any():
        if values.dtype == bool:
            values = values.astype("boolean")
        elif pd.api.types.is_integer_dtype(values) and values.abs().max() >= 2**53:
            values = values.astype("str")
    return values.reindex(rows).reset_index(drop=True)
