"""Columns of any kind as a matrix of numbers. Nothing here looks at the outcomes."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from workbench.domain.cases import as_floats, encode
from workbench.domain.labels import label_key, label_text
from workbench.domain.table import Kind
from workbench.domain.wording import amount, quoted
from workbench.intake.column_guesses import words
from workbench.intake.reading.columns import as_numbers
from workbench.intake.reading.dates import DateTexts, looks_like_date
from workbench.intake.sentinels import codes_among

_FIRST_CATEGORIES, _MOST_CATEGORIES, _FEWEST_IN_CATEGORY = 100, 1_000, 5
"""Past the first, only those with enough cases to learn from."""
_MOST_WORDS = 10_000
_CODES = {"code", "cd", "id", "type", "category", "zip", "zipcode", "postcode", "drg", "mcc", "sic", "naics"}
_CODES |= {"branch", "store", "site", "region", "district", "ward", "department", "dept", "queue", "channel"}
_CODES |= {"area", "product", "segment", "agent", "team", "country", "state", "county", "city", "occupation"}
_CODES |= {"industry", "sector", "reason", "purpose", "plan", "hospital", "clinic", "school", "diagnosis"}
_AMOUNTS = {"count", "n", "total", "size", "days", "age", "length", "visits", "per"}
_FIGURE = re.compile(r"((?<![\w.])-)?\d+([.,'\s]\d{3}\b)*([.,]\d+)?([eE][+-]\d\d)?")
_LETTERED = re.compile(r"[^\W\d]+[-_]?…")
"""The form of a code such as S140."""
_FEWEST_AMOUNTS, _MOST_FORMS, _LONGEST_FORM, _COMMON = 12, 8, 16, 10
_FAR = 5
"""Times the width of the middle 90% of the values."""
_CLOCK = re.compile(r"(?:(\d+) days?,? )?(\d+):(\d\d)(?::(\d\d)(?:\.\d+)?)?")
_IMAGE_SIDE = 8
_DENSE_UP_TO = 3
"""Features to a column. Up to here a plain matrix takes less memory and time than a sparse one."""
# Scripts written without spaces are counted character by character.
_WORD = (
    r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]"
    r"|[^\s!-/:-@\[-`{-~\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff]+(?:'[a-z]+)?"
)

Wording = Callable[[float, bool], str]
"""Words for a split of one feature at a value: for the side above it, or the side at or below."""


@dataclass(frozen=True)
class _Part:
    apply: Callable[[pd.Series], Any]
    wordings: list[Wording]


def _either(yes: str, no: str) -> Wording:
    return lambda _, above: yes if above else no


def _scaled(
    name: str, numbers: Callable[[pd.Series], np.ndarray], values: pd.Series, show: Callable
) -> _Part:
    found = numbers(values)
    # A -999 would flatten every other value. As a feature of its own it loses nothing, whatever it means.
    codes, blanks = codes_among(found, zero_too=True), int(np.isnan(found).any())
    plain = found[~np.isnan(found) & ~np.isin(found, codes)]
    middle, spread = (np.median(plain), plain.std() or 1.0) if len(plain) else (0.0, 1.0)
    # So would a few slips of the decimal point. The bulk then gets a feature too, in which they are ordinary.
    reach = _FAR * np.ptp(np.quantile(plain, [0.05, 0.95])) if len(plain) else 0.0
    bulk = plain[np.abs(plain - middle) <= reach].std() if len(plain) else 0.0
    strays = int(0 < 2 * bulk < spread)

    def apply(values: pd.Series) -> np.ndarray:
        given = numbers(values)
        if not np.isfinite(scaled := (given - middle) / spread).all():
            scaled = np.nan_to_num(scaled)
        scaled[np.isin(given, codes)] = 0.0
        near = [np.where(np.abs(scaled) * spread <= reach, scaled * spread / bulk, 0.0)] if strays else []
        return np.column_stack([scaled, *near, *[np.isnan(given)] * blanks, *(given == c for c in codes)])

    def wording(cut: float, above: bool) -> str:
        return f"{name} is {'above' if above else 'at most'} {show(cut * spread + middle)}"

    near = [lambda cut, above: wording(cut * bulk / spread, above)] * strays
    coded = (_either(f"{name} is {show(code)}", f"{name} is not {show(code)}") for code in codes)
    return _Part(
        apply, [wording, *near, *[_either(f"{name} is blank", f"{name} is filled in")] * blanks, *coded]
    )


def _days(values: pd.Series) -> np.ndarray:
    dates = pd.to_datetime(values.astype("str"), errors="coerce", format="ISO8601", utc=True)
    return ((dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)).to_numpy(dtype=float, na_value=np.nan)


def _packed_days(values: pd.Series) -> np.ndarray:
    """Of dates that are written as numbers, such as 20240131."""
    codes, distinct = pd.factorize(values)
    texts = pd.Series([label_text(each) for each in distinct], dtype="str")
    return np.append(_days(texts.where(texts.str.len() == 8)), np.nan)[codes]


def _date(days: float) -> str:
    return str(np.datetime64(int(days), "D"))


def _categories(name: str, values: pd.Series, fewest: int = 0) -> _Part:
    labels = encode(values)
    commonest = np.argsort(-labels.counts, kind="stable")[:_MOST_CATEGORIES]
    needed = np.where(np.arange(len(commonest)) < _FIRST_CATEGORIES, fewest, max(fewest, _FEWEST_IN_CATEGORY))
    kept = [labels.names[code] for code in commonest[labels.counts[commonest] >= needed]]
    # The training file may spell a label in other letters.
    places = {text: place for spelt in (label_key, str) for place, text in enumerate(map(spelt, kept))}

    def apply(values: pd.Series) -> Any:
        given = encode(values)
        own = (places.get(label, places.get(label_key(label), -1)) for label in given.names)
        place = np.array([*own, len(kept)])[given.codes]
        rows = np.flatnonzero(place >= 0)
        return sparse.csr_matrix(
            (np.ones(len(rows)), (rows, place[rows])), shape=(len(values), len(kept) + 1)
        )

    wordings = [_either(f"{name} is {quoted(label)}", f"{name} is not {quoted(label)}") for label in kept]
    return _Part(apply, [*wordings, _either(f"{name} is blank", f"{name} is filled in")])


def _words(name: str, values: pd.Series) -> _Part:
    from sklearn.feature_extraction.text import CountVectorizer

    def texts(values: pd.Series) -> list[str]:
        return values.astype("str").fillna("").tolist()

    counter = CountVectorizer(token_pattern=_WORD, max_features=_MOST_WORDS, dtype=float)
    try:
        counter.fit(texts(values))
    except ValueError:  # No word at all.
        return _categories(name, values)
    wordings = [
        _either(f"{name} has the word {quoted(word)}", f"{name} lacks the word {quoted(word)}")
        for word in counter.get_feature_names_out()
    ]
    return _Part(lambda values: counter.transform(texts(values)).log1p(), wordings)


def _pixels(name: str) -> _Part:
    from PIL import Image

    def small(path: object) -> np.ndarray:
        try:
            with Image.open(str(path)) as image:
                image.draft("RGB", (64, 64))
                return (
                    np.asarray(image.convert("RGB").resize((_IMAGE_SIDE,) * 2), dtype=float).ravel() / 128 - 1
                )
        except (OSError, ValueError, Image.DecompressionBombError):
            return np.zeros(3 * _IMAGE_SIDE**2)

    spots = [
        f"the {colour} at row {row + 1}, column {column + 1} of {name}"
        for row in range(_IMAGE_SIDE)
        for column in range(_IMAGE_SIDE)
        for colour in ("red", "green", "blue")
    ]
    wordings = [_either(f"{spot} is strong", f"{spot} is weak") for spot in spots]
    return _Part(lambda paths: np.array([small(path) for path in paths]), wordings)


def _together(*parts: _Part) -> _Part:
    return _Part(
        lambda values: sparse.hstack([sparse.csr_matrix(part.apply(values)) for part in parts]),
        [wording for part in parts for wording in part.wordings],
    )


def _numbered(name: str, values: pd.Series) -> _Part:
    """Branch 140 is not more than branch 120. The size is kept too, since near codes are often alike."""
    return _together(_scaled(name, as_floats, values, amount), _categories(name, values, _FEWEST_IN_CATEGORY))


def _figures(values: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """The first number in each text, and the form around it, such as "€…" or "… months"."""
    codes, distinct = pd.factorize(values)
    texts = [*map(str, distinct), ""]
    figures = pd.Series([found[0] if (found := _FIGURE.search(text)) else "" for text in texts], dtype="str")
    forms = pd.Categorical([_FIGURE.sub("…", text) for text in texts])
    return as_numbers(figures)[0].to_numpy()[codes], pd.Series(forms[codes])


def _minutes(values: pd.Series) -> np.ndarray:
    """Of times such as 08:30 or 2 days 01:15:00."""
    codes, distinct = pd.factorize(values)
    found = (_CLOCK.fullmatch(str(text)) for text in distinct)
    minutes = (
        np.dot(list(map(float, each.groups("0"))), [1440, 60, 1, 1 / 60]) if each else np.nan
        for each in found
    )
    return np.array([*minutes, np.nan])[codes]


def _times(name: str, values: pd.Series) -> _Part | None:
    """Durations and dates that stayed words, for their strays or since they came from Python."""
    sample = pd.Series(values.iloc[:: len(values) // 200 + 1].dropna().unique()).astype("str")
    if len(sample) < _FEWEST_AMOUNTS:
        return None
    if np.isfinite(_minutes(sample)).mean() > 0.5:
        return _scaled(f"{name} in minutes", _minutes, values, amount)
    if sample.map(looks_like_date).mean() <= 0.5:
        return None
    month_first = DateTexts(pa.array(sample.tolist(), pa.large_string())).orders == {"mdy"}

    def days(values: pd.Series) -> np.ndarray:
        codes, distinct = pd.factorize(values)
        dated = DateTexts(pa.array(list(map(str, distinct)), pa.large_string()))
        return np.append(_days(dated.iso("mdy" if month_first else "dmy").to_pandas()), np.nan)[codes]

    return _scaled(name, days, values, _date)


def _amounts(name: str, values: pd.Series) -> _Part | None:
    """Numbers that were read as words, for their units, mixed currencies or strays such as "unknown"."""
    sample = values.iloc[:: len(values) // 2_000 + 1].dropna()
    numbers, forms = _figures(sample)
    kinds = pd.Series(numbers).groupby(forms, observed=True).nunique().nlargest(_MOST_FORMS)
    own = [form for form, count in kinds.items() if count >= _FEWEST_AMOUNTS and len(form) <= _LONGEST_FORM]
    if not own or forms.isin(own).mean() < 1 / 3:
        return None

    def of_form(form: str | None) -> _Part:
        def read(values: pd.Series) -> np.ndarray:
            numbers, forms = _figures(values)
            return np.where(forms == form, numbers, np.nan) if form else numbers

        return _scaled(f"{name} ({form})" if form else name, read, values, amount)

    # A euro is no yen, so each form has a scale of its own.
    sizes = map(of_form, own if len(own) > 1 else [None])
    coded = all(map(_LETTERED.fullmatch, own)) and values.nunique() <= values.count() / _FEWEST_IN_CATEGORY
    return _together(*sizes, _categories(name, values, 0 if coded else _COMMON))


def _are_codes(name: str, values: pd.Series) -> bool:
    named = words(name)
    if not named & _CODES or named & _AMOUNTS:
        return False
    return 2 < values.nunique() <= values.count() / 5 and not (np.nan_to_num(as_floats(values)) % 1).any()


def _dated(name: str, days: Callable[[pd.Series], np.ndarray], values: pd.Series, trends: bool) -> _Part:
    known = days(values)
    if trends or not len(known := known[~np.isnan(known)]):
        return _scaled(name, days, values, _date)
    first, last = known.min(), known.max()
    return _scaled(name, lambda given: days(given).clip(first, last), values, _date)


def _part(name: str, kind: Kind, values: pd.Series, trends: bool) -> _Part:
    match kind:
        case "number" if _are_codes(name, values):
            return _numbered(name, values)
        case "number" if len(some := values.iloc[:200].dropna()) and np.isfinite(_packed_days(some)).all():
            return _dated(name, _packed_days, values, trends)
        case "number":
            return _scaled(name, as_floats, values, amount)
        case "date":
            return _dated(name, _days, values, trends)
        case "text" | "category" if found := _times(name, values):
            return _together(found, _categories(name, values, _COMMON))
        case "text" | "category" if found := _amounts(name, values):
            return found
        case "text":
            return _words(name, values)
        case "image":
            return _pixels(name)
    return _categories(name, values)


class Features:
    def __init__(self, inputs: pd.DataFrame, kinds: Mapping[str, Kind], trends: bool = True) -> None:
        """Without `trends`, a later date is read as the last of these, so that no drift is carried on."""
        self._parts = {name: _part(name, kind, inputs[name], trends) for name, kind in kinds.items()}
        self.wordings = [wording for part in self._parts.values() for wording in part.wordings]

    def matrix(self, frame: pd.DataFrame) -> Any:
        blocks = [part.apply(frame[name]) for name, part in self._parts.items()]
        if not any(map(sparse.issparse, blocks)) or len(self.wordings) <= _DENSE_UP_TO * len(blocks):
            return np.hstack([block.toarray() if sparse.issparse(block) else block for block in blocks])
        return sparse.hstack([sparse.csr_matrix(block) for block in blocks], format="csr")
