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

from workbench.domain.cells import Cells
from workbench.domain.errors import InputError
from workbench.domain.table import Table
from workbench.intake.messages import joins as messages
from workbench.intake.messages.files import about_file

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
            raise InputError(messages.no_id_column(table.name, name, list(table.frame.columns)))
    keys, their_keys, ignored = _keys(cases, other, cases_id, other_id)
    places = _places(keys, their_keys)
    found = places >= 0
    ids, their_ids = _ids(cases, cases_id), _ids(other, other_id)
    if not found.any():
        raise InputError(
            messages.no_id_matches(
                other.name, other_id, _examples(their_ids), cases.name, cases_id, _examples(ids)
            )
        )
    added = other.frame.drop(columns=other_id)
    wanted = _places(their_keys, keys) >= 0
    repeated = their_keys.notna() & their_keys.duplicated(keep=False)
    _refuse_conflicts(added[repeated], their_keys[repeated], their_ids, other.name)
    notes = [messages.file_joined(other.name, cases_id, int(found.sum()), len(ids))]
    if ignored:
        notes.append(messages.ids_loosened(ignored))
    for kind, table, which in (
        (messages.unmatched_cases, other, ids[~found]),
        (messages.unmatched_rows, other, their_ids[~wanted]),
        (messages.repeated_row_ids, other, their_ids[repeated].drop_duplicates()),
        (messages.repeated_case_ids, cases, ids[keys.notna() & keys.duplicated()].drop_duplicates()),
    ):
        if len(which):
            notes.append(kind(table.name, len(which), _examples(which)))
    names = _new_names(list(added.columns), list(cases.frame.columns), other.name)
    if renamed := [new for old, new in names.items() if old != new]:
        notes.append(messages.joined_columns_renamed(other.name, renamed))
    notes += [about_file(other.name, note) for note in other.notes]
    taken = pd.DataFrame(
        {new: _taken(added[old], places) for old, new in names.items()}, index=cases.frame.index
    )
    return replace(
        cases,
        frame=pd.concat([cases.frame, taken], axis=1),
        kinds={**cases.kinds, **{new: other.kinds[old] for old, new in names.items()}},
        written={
            **cases.written,
            **{names[n]: _taken(each, places) for n, each in other.written.items() if n in names},
        },
        notes=(*cases.notes, *notes),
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
        raise InputError(messages.conflicting_rows(file_name, _examples(ids[conflicts])))


def _keys(
    cases: Table, other: Table, cases_id: str, other_id: str
) -> tuple[pd.Series, pd.Series, list[messages.Ignored]]:
    """Comparable ids, and what had to be ignored in them. Loosening never makes two ids into one."""
    pair = _spelled(_ids(cases, cases_id)), _spelled(_ids(other, other_id))
    ways: list[tuple[Callable[[pd.Series], pd.Series], messages.Ignored]] = [
        (lambda ids: ids.str.replace(r"^0+(\d+)$", r"\1", regex=True), "zeros"),
        (lambda ids: ids.str.replace(r"^(\d+\.\d*[1-9])0+$", r"\1", regex=True), "zeros"),
        (lambda ids: ids.str.lower(), "case"),
    ]
    if "image" in (cases.kinds[cases_id], other.kinds[other_id]):
        ways += [(partial(_path_end, kept=kept), "folders") for kept in ("[^/]*/[^/]*", "[^/]*")]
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
    return *pair, list(dict.fromkeys(ignored))


def _ids(table: Table, name: str) -> pd.Series:
    return Cells.of(table).column(name, "name")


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


def _examples(ids: pd.Series) -> messages.Ids:
    return [None if pd.isna(text) else text for text in _spelled(ids.drop_duplicates().head(4))]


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
