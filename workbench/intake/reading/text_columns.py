"""Columns of words: labels, free text, or the paths of images."""

import os
import re
import unicodedata
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.domain.labels import case_matters
from workbench.domain.message import Message
from workbench.domain.table import Kind
from workbench.intake.images import IMAGE_SUFFIXES
from workbench.intake.reading.grid import lengths_of, matching, text_array, unmarked
from workbench.intake.reading.messages import values as value_notes

_IMAGE = "(?i)^[^\n]*(" + "|".join(map(re.escape, IMAGE_SUFFIXES)) + ")$"
_ID_NAME = re.compile(r"(?i:(^|[^a-z])(id|uuid|guid|key|hash|token)$)|[a-z](Id|ID)$")
_INITIALS = (
    {"y": "yes", "n": "no"},
    {"t": "true", "f": "false"},
    {"m": "male", "f": "female"},
    {"pos": "positive", "neg": "negative"},
)
_UNUSUAL = "[\\p{M}\u1100-\u11ff\xa0\u202f\r]"


def even_sample(texts: pa.Array, count: int = 200) -> pa.Array:
    """A sample from all through the values."""
    return texts if len(texts) <= count else texts.take(np.linspace(0, len(texts) - 1, count).astype(int))


def as_text(texts: pa.Array) -> pd.Series:
    return pd.Series(pd.array(texts, dtype="str"))


def as_category(distinct: pa.Array, codes: np.ndarray) -> pd.Series:
    return pd.Series(as_text(distinct).astype("category").array.take(codes))


def kind_of_words(distinct: pa.Array, count: int) -> Kind:
    """Labels repeat and are short; anything else is text. `count` is the number of filled cells."""
    texts = even_sample(distinct).drop_null().to_pylist()
    if not texts:
        return "category"
    # Scripts written without spaces have a word in about every second letter.
    words = np.mean(
        [len(text.split()) + len(re.findall("[\u0e00-\u0e7f\u3040-\u9fff]", text)) / 2 for text in texts]
    )
    share, many = len(distinct) / max(count, 1), len(distinct) > 20
    if words >= 3.5:
        is_text = share > 0.5 or (many and words >= 6) or words >= 15 or len(distinct) > 1000
    else:
        is_text = many and share > (0.8 if len(distinct) <= 200 else 0.5)
    return "text" if is_text else "category"


def image_paths(name: str, distinct: pa.Array, folder: Path, notes: list[Message]) -> pa.Array | None:
    """Absolute paths if the values name image files that are there, otherwise None."""
    sample = even_sample(distinct).drop_null()
    if not len(sample) or (matching(sample, _IMAGE) & ~matching(sample, "://")).mean() < 0.9:
        return None

    def absolute(text: str) -> str:
        return os.path.normpath(folder / text.replace("\\", "/"))

    # os.path.isfile, unlike Path.is_file, never raises on a name that is too long or forbidden.
    lost = [text for text in sample.to_pylist() if not os.path.isfile(absolute(text))]  # noqa: PTH113
    if len(lost) == len(sample):
        notes.append(value_notes.no_images_found(name, lost[0], folder))
        return None
    if lost:
        notes.append(value_notes.some_images_missing(name, lost[0]))
    return text_array([text and absolute(text) for text in distinct.to_pylist()])


def read_words(
    name: str, distinct: pa.Array, codes: np.ndarray, folder: Path, notes: list[Message]
) -> tuple[pd.Series, Kind]:
    empty = lengths_of(distinct) == 0
    if empty.any():
        distinct = pc.if_else(pa.array(empty), None, distinct)
    if (paths := image_paths(name, distinct, folder, notes)) is not None:
        return as_text(paths.take(codes)), "image"
    distinct = _normalised(unmarked(distinct))
    counts = np.bincount(codes, minlength=len(distinct))
    if (
        kind_of_words(
            pc.unique(distinct).drop_null() if len(distinct) < 5000 else distinct, counts[~empty].sum()
        )
        == "text"
    ):
        return as_text(distinct.take(codes)), "text"
    if (unknown := pc.equal(distinct, "?").fill_null(False)).true_count:
        # Unlike NA or None, it is never anything's name.
        count = counts[np.asarray(unknown)].sum()
        notes.append(value_notes.read_as_blank(name, ["?"], int(count), among_words=True))
        distinct = pc.if_else(unknown, None, distinct)
    if not _ID_NAME.search(name):
        distinct = text_array(_merged(name, distinct.to_pylist(), counts, notes))
    return as_category(distinct, codes), "category"


def _normalised(distinct: pa.Array) -> pa.Array:
    """One spelling for text that looks the same: composed accents, ordinary spaces and line ends."""
    unusual = pc.match_substring_regex(distinct, _UNUSUAL).fill_null(False)
    if not unusual.true_count:
        return distinct
    texts = distinct.filter(unusual).to_pylist()
    plain = [
        re.sub("[\xa0\u202f]", " ", re.sub("\r\n?", "\n", unicodedata.normalize("NFC", text)))
        for text in texts
    ]
    return pc.replace_with_mask(distinct, unusual, text_array(plain))


def _join_initials(groups: dict[str, dict[str, int]]) -> None:
    """Y is Yes and F is Female, unless other short labels show that the letters are codes of their own."""
    for words in _INITIALS:
        others = groups.keys() - words.keys() - set(words.values())
        if len(others) <= 3 and all(len(key) > 1 or key in "ux-" for key in others):
            for initial, word in words.items():
                if initial in groups and word in groups:
                    # With no count of its own, so that the word is what the label is called.
                    groups[word] |= dict.fromkeys(groups.pop(initial), 0)


def _merged(
    name: str, labels: list[str | None], counts: np.ndarray, notes: list[Message]
) -> list[str | None]:
    groups: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for label, count in zip(labels, counts.tolist(), strict=True):
        if label:
            key = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
            group = groups[key.removesuffix(".") if key[-2:-1].isalpha() else key]
            group[label] = group.get(label, 0) + count
    _join_initials(groups)
    changes: dict[str, str] = {}
    apart = []
    for key, group in groups.items():
        if len(group) < 2:
            continue
        if case_matters(key, group, len(groups)):
            apart.append(list(group))
        else:
            # Ties go by spelling, so that the order of the rows makes no difference.
            commonest = min(group, key=lambda label: (-group[label], len(label), label.isupper(), label))
            changes |= {label: commonest for label in group if label != commonest}
    if changes:
        notes.append(value_notes.spellings_merged(name, list(changes.items())))
    if apart:
        notes.append(value_notes.codes_kept_apart(name, apart[0]))
    return [label and changes.get(label, label) for label in labels]
