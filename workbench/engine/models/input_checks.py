"""Cautions where the cases as supplied reach a model in a form that it may not understand."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from workbench.domain.cases import Cases
from workbench.domain.labels import label_key, label_text
from workbench.domain.setup import FOR_EXAMPLE
from workbench.domain.wording import counted, listed, quoted, shortened
from workbench.engine.host.protocol import LoadedInfo
from workbench.engine.models.category_spellings import Tidied, blank_for
from workbench.engine.models.input_columns import ModelInputs, tidied
from workbench.intake.images import lost_in_8_bits
from workbench.sdk.categories import BLANK_WORDS, match_categories

_MATERIAL = 0.05
"""A sound model meets a few categories that were too rare to be in its training."""
_FEW_VALUES = 20
_AS_WRITTEN = (
    "To test it on the values as written, ask its team for its answers to this file, saved in a table."
)


def cautions(opened: LoadedInfo, feed: ModelInputs, cases: Cases, unanswered: bool) -> Iterator[str]:
    if opened.takes == "image":
        yield from _about_images(opened, cases, feed.columns[0])
    if opened.takes != "table":
        return
    for column, name in zip(feed.columns, feed.names, strict=True):
        if name in feed.known:
            yield from _unknown(cases, column, feed.column(cases.frame, column, name), feed.known[name])
            yield from _confused(cases, column, feed, name)
    if changes := changed_by_reading(opened, feed, cases, unanswered):
        yield changes


def _examples(values: Sequence[object]) -> str:
    return listed((quoted(shortened(label_text(value), 30)) for value in values), most=4)


def _unknown(cases: Cases, column: str, values: pd.Series, known: Sequence[object]) -> Iterator[str]:
    counts = values.value_counts()
    given = match_categories(pd.Series(counts.index, dtype=object), known)
    strange = counts[~(given.isna() | given.isin(known)).to_numpy()]
    if not len(strange) or (share := strange.sum() / counts.sum()) < _MATERIAL:
        return
    filled = "cases" if counts.sum() == len(values) else "cases that have one"
    text = (
        f"It does not know the value of {quoted(column)} in {strange.sum():,} of {counts.sum():,} {filled} "
        f"({share:.0%}), so its figures may be too poor. Ask its team whether that column is written as it "
        "was in training."
    )
    about = cases.setup.column(column)
    # Names, ids and other values that few cases share would point to single cases.
    common = strange.index[strange >= min(5, len(values) / _FEW_VALUES)].tolist()
    if common and about.kind != "text" and about.role not in ("id", "unit"):
        names = [value for value in known if not pd.isna(value) and value != ""]
        text += f"{FOR_EXAMPLE}{_examples(common)}, but knows {_examples(names)}."
    yield text


def _confused(cases: Cases, column: str, feed: ModelInputs, name: str) -> Iterator[str]:
    """Values that the model tells apart, and that reading the file made the same."""
    done, known, values = tidied(cases, column), feed.known[name], cases.frame[column]
    words, alike = done.known_blanks(known), ""
    # Where the word is the model's only form of a blank, nothing is lost by mixing the two.
    if words and (len(words) > 1 or (values.isna().sum() > done.blanks and blank_for(known) != words[0])):
        alike = listed([*(quoted(word.strip()) for word in words), "blanks"])
    elif done.merged:
        keys = Counter(map(label_key, known))
        if any(keys[label_key(value)] > 1 for value in values.dropna().unique()):
            alike = "different spellings of a label"
    if alike:
        yield (
            f"It tells apart {alike} in {quoted(column)}, but this program read them as the same, so its "
            f"figures may be wrong. {_AS_WRITTEN}"
        )


def changed_by_reading(opened: LoadedInfo, feed: ModelInputs, cases: Cases, unanswered: bool) -> str:
    """For the columns where nothing shows which form the model expects."""
    changes = []
    for column, name in zip(feed.columns, feed.names, strict=True):
        done = tidied(cases, column)
        if opened.takes != "table" or name in feed.known or done == Tidied():
            continue
        values = cases.frame[column]
        if not opened.own_code and values.dtype.kind in "iufb":
            continue
        # Among quantities a blank and a plain number are what any model expects.
        words = cases.setup.column(column).kind == "category"
        if not (words or unanswered or values.nunique() <= _FEW_VALUES):
            continue
        # The usual tools read these as blanks too.
        marks = [mark for mark in done.blanked if unanswered or mark not in BLANK_WORDS]
        if marks:
            cells = counted(done.blanks, "cell")
            changes.append(
                f"made blanks of {listed(map(quoted, done.blanked))} in {quoted(column)} ({cells})"
            )
        if done.merged:
            changes.append(f"merged spellings in {quoted(column)}")
        if done.rewritten:
            changes.append(f"rewrote the values of {quoted(column)}")
    if not changes:
        return ""
    effect = "unanswered cases are no fault of its own, and " * unanswered + "its figures are wrong"
    return (
        f"It was not given the cases as they stand in the file: this program {listed(changes)}. "
        f"If it expects them as written, {effect}. {_AS_WRITTEN}"
    )


def _about_images(opened: LoadedInfo, cases: Cases, column: str) -> Iterator[str]:
    # A function or a server is given the files themselves, until a scenario changes them.
    if opened.own_code and not cases.setup.scenarios:
        return
    paths = cases.frame[column].dropna()
    if cause := lost_in_8_bits(paths.iloc[spaced(len(paths), 40)].tolist()):
        when = "Under scenarios that change images, it" if opened.own_code else "It"
        yield (
            f"{when} is given the images in 8 bits, and {cause}, whatever the thumbnails show. Its figures "
            "may be far too poor. Ask its team for the images as 8-bit files, scaled as in training."
        )


def spaced(count: int, most: int) -> np.ndarray:
    """Places from all through the cases."""
    return np.linspace(0, count - 1, min(count, most)).astype(int)
