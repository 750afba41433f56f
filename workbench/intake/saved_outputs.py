"""Telling from their values which saved columns are outputs of one model.

H2O writes a label beside the chance that was cut to give it. PyCaret writes a label beside the confidence in
that label, which is high for a sure "no" as well.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from math import lgamma, log, sqrt

import numpy as np
import pandas as pd

from workbench.domain import assumptions
from workbench.domain.cases import Cases, as_floats, encode
from workbench.domain.labels import Labels, label_key
from workbench.domain.setup import ModelSpec
from workbench.intake.column_guesses import looks_like_answers, words

_LABEL_WORDS = {"predict", "decision", "decided", "label", "class", "verdict"}
_CONFIDENCE_WORDS = {"confidence", "conf", "certainty"}
_PYCARET = {("prediction_label", "prediction_score"), ("label", "score")}
_H2O = {("predict", "p1"), ("predict", "p0")}
_BY_LUCK = 1e-4
_MOST_TIED = 0.02
"""Saved scores are rounded, so a few at the cut-off itself may fall on either side."""
_CLEAR = 2.5
"""In standard errors."""
_MOST_ROWS, _FEWEST_STEPS = 50_000, 4


@dataclass(frozen=True)
class Pairing:
    """A column of labels that belongs with a column of numbers."""

    labels: str
    confidence: bool = False
    """The numbers are confidence in the labels. Otherwise the labels were cut from them."""
    sure: bool = True
    meanings: tuple[tuple[str, str], ...] = ()
    """Where the labels are other words than the outcomes, the outcome that each stands for."""


def confidence_key(scores: str) -> str:
    return assumptions.key("in-label", scores)


def _is_named_as_labels(cases: Cases, name: str) -> bool:
    role = cases.setup.column(name).role
    return role == "answers" or looks_like_answers(name) or bool(words(name) & _LABEL_WORDS)


def free_columns(cases: Cases) -> list[str]:
    """Those that may be a model's output: the user has given them no other part."""
    setup = cases.setup
    return [
        each.name
        for each in setup.columns
        if each.kind in ("category", "number")
        and not each.group
        and (each.role == "answers" or (each.role in ("input", "withheld") and not each.chosen))
    ]


def _rows(cases: Cases) -> slice:
    """Spread over the file, which may be sorted by score."""
    return slice(None, None, max(len(cases) // _MOST_ROWS, 1))


def _labels(cases: Cases, name: str, most: int) -> Labels | None:
    values = cases.frame[name].iloc[_rows(cases)]
    labels = encode(values, label_key) if values.head(500).nunique() <= 4 * most else None
    return labels if labels and 1 <= len(labels.names) <= most else None


def _numbers(cases: Cases, name: str) -> np.ndarray:
    """Without the far values, such as 9999, that the user has yet to be asked about."""
    numbers = as_floats(cases.frame[name].iloc[_rows(cases)])
    for full in (1, 100):
        inside = (numbers >= 0) & (numbers <= full)
        if inside.any() and len(np.unique(numbers[~inside & ~np.isnan(numbers)])) <= 2 < inside.sum():
            return np.where(inside, numbers / full, np.nan)
    return numbers


def _is_cut(scores: np.ndarray, yes: np.ndarray) -> bool:
    """Whether one cut-off gives every label."""
    if yes.all() or not yes.any() or scores[~yes].max() > (cut := scores[yes].min()):
        return False
    return bool(min((scores[~yes] == cut).sum(), (scores[yes] == cut).sum()) <= _MOST_TIED * len(scores))


def _jumps(scores: np.ndarray, yes: np.ndarray) -> bool:
    """Whether the scores leap between the labels, as where those are the model's strongest input."""
    steps = np.diff(np.unique(scores))
    return len(steps) < _FEWEST_STEPS or bool(scores[yes].min() - scores[~yes].max() >= steps.max())


def _may_be_confidence(values: np.ndarray, yes: np.ndarray) -> bool:
    """With a rare outcome, every label may be "no"."""
    return _is_cut(np.where(yes, values, 1 - values), yes) if yes.any() else bool(values.min() >= 0.5)


def _beyond_luck(yes: np.ndarray) -> bool:
    """Whether so many cases could hardly fall into order by chance."""
    size, count = len(yes), int(yes.sum())
    return lgamma(size + 1) - lgamma(count + 1) - lgamma(size - count + 1) > -log(_BY_LUCK)


def rises_with(first: np.ndarray, second: np.ndarray) -> float:
    """Their rank correlation, in standard errors."""
    pairs = pd.DataFrame({"first": first, "second": second}, dtype=float).dropna().rank()
    if pairs.nunique().min() < 2:
        return 0.0
    return float(pairs["first"].corr(pairs["second"])) * sqrt(len(pairs) - 1)


def _pairings(
    cases: Cases, scores: str, among: Sequence[str], given: Collection[str], low_means_yes: bool
) -> Iterator[tuple[float, Pairing]]:
    """Each with the strength of its evidence."""
    classes, numbers = cases.classes, _numbers(cases, scores)
    positive = classes.find(cases.setup.positive)
    if positive is None or len(np.unique(numbers[~np.isnan(numbers)])) <= 2:
        return
    truth = classes.codes[_rows(cases)]
    happened = np.where(truth < 0, np.nan, truth == positive)
    fractions = not ((numbers < 0) | (numbers > 1)).any()
    chances = fractions and np.nanmax(as_floats(cases.frame[scores])) <= 1
    for name in (each for each in among if each != scores):
        if (labels := _labels(cases, name, 2)) is None:
            continue
        named = name in given or _is_named_as_labels(cases, name)
        rows = (labels.codes >= 0) & ~np.isnan(numbers)
        codes, values, pair = labels.codes[rows], numbers[rows], (name.casefold(), scores.casefold())
        ranks = -values if low_means_yes else values
        meant = [classes.find(each) for each in labels.names]
        if meant == [None, None] and named and len(classes.names) == 2:
            outcomes = classes.names[positive], classes.names[1 - positive]
            for code in (code for code in (0, 1) if _is_cut(ranks, codes == code) and _beyond_luck(codes)):
                said = labels.names[code], labels.names[1 - code]
                yield np.inf, Pairing(name, meanings=tuple(zip(said, outcomes, strict=True)))
        if None in meant or not rows.any():
            continue
        yes = np.array(meant)[codes] == positive
        if _is_cut(ranks, yes):
            # Otherwise it may be an input and its band, such as an age and "over 65".
            if (named or (chances and not _jumps(ranks, yes))) and (pair in _H2O or _beyond_luck(yes)):
                yield np.inf, Pairing(name)
        elif fractions and not _is_cut(-ranks, yes) and _may_be_confidence(values, yes):
            # A confidence goes with "yes" where the label is "yes", and with "no" where it is "no".
            up, down = (
                way * rises_with(values[side], happened[rows][side]) for way, side in ((1, yes), (-1, ~yes))
            )
            by_name = pair in _PYCARET or (named and bool(words(scores) & _CONFIDENCE_WORDS))
            sure = by_name or min(up, down) > _CLEAR
            if sure or (named and min(up, down) > -_CLEAR):
                yield up + down, Pairing(name, confidence=True, sure=sure)


def _name_parts(name: str) -> set[str]:
    return words(name) | set(re.findall(r"\d+", name))


def labels_beside(
    cases: Cases,
    scores: str,
    among: Sequence[str],
    *,
    given: Collection[str] = (),
    low_means_yes: bool = False,
) -> Pairing | None:
    """For a yes/no outcome. `given` are the columns that the user has called a model's labels."""
    if not (cases.setup.has_classes and cases.setup.traits.positive_class):
        return None
    found = list(_pairings(cases, scores, among, given, low_means_yes))

    def merit(each: tuple[float, Pairing]) -> tuple[bool, bool, int, float]:
        strength, pairing = each
        shared = len(_name_parts(pairing.labels) & _name_parts(scores))
        return not pairing.confidence, pairing.labels in given, shared, strength

    return max(found, key=merit)[1] if found else None


def labels_beside_chances(cases: Cases, columns: Sequence[str], among: Sequence[str]) -> str | None:
    """The column of labels that were chosen by these chances, of which there is one for each class."""
    among = [name for name in among if name not in columns]
    if len(columns) == 2:
        found = (labels_beside(cases, name, among) for name in columns)
        return next((each.labels for each in found if each and not (each.confidence or each.meanings)), None)
    chances = np.column_stack([as_floats(cases.frame[name].iloc[_rows(cases)]) for name in columns])
    for name in (each for each in among if _is_named_as_labels(cases, each)):
        if (labels := _labels(cases, name, len(columns))) and len(labels.names) > 1:
            rows = (labels.codes >= 0) & ~np.isnan(chances).any(axis=1)
            highest = chances[rows] == chances[rows].max(axis=1, keepdims=True)
            # Each label has one column that is the highest wherever that label is given.
            own = [highest[labels.codes[rows] == code].all(axis=0) for code in range(len(labels.names))]
            if rows.sum() >= 20 and all(each.any() for each in own) and np.any(own, axis=0).sum() >= len(own):
                return name
    return None


def confidence_beside(cases: Cases, labels: str, among: Sequence[str]) -> str | None:
    """With many classes: a column of saved chances, none below an even share, that foretells right labels."""
    classes = cases.classes
    if (said := _labels(cases, labels, len(classes.names))) is None:
        return None
    codes = np.array([*(-2 if (code := classes.find(each)) is None else code for each in said.names), -2])
    right = codes[said.codes] == classes.codes[_rows(cases)]
    found = {}
    for name in (each for each in among if each != labels):
        values = _numbers(cases, name)
        if not ((values < 1 / len(classes.names) - 0.01) | (values > 1)).any() and (values % 1 > 0).any():
            known = (labels.casefold(), name.casefold()) in _PYCARET
            found[name] = np.inf if known else rises_with(values, right)
    best = max(found, key=found.__getitem__, default=None)
    return best if best and found[best] > _CLEAR else None


def as_confidence(spec: ModelSpec, labels: str) -> ModelSpec:
    """A model of saved scores, with those read as its confidence in these labels."""
    settings = {"predictions": labels, "confidence": spec.settings["scores"]}
    return spec.but(loader="saved-predictions", settings=settings, reversed=False, facts=None)
