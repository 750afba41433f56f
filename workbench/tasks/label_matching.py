"""Matching the labels that a model gives to the outcomes in the cases."""

from collections.abc import Mapping, Sequence

import numpy as np

from workbench.domain.labels import label_key, telling_apart
from workbench.tasks import messages
from workbench.tasks.scored import UnmatchedLabels

NO_OUTCOME = ""
"""In a label map: the user has said that this label is none of the outcomes."""


def match(labels: Sequence[str], classes: Sequence[str], label_map: Mapping[str, str]) -> np.ndarray:
    """The outcome's code for each label, or -1."""
    key = telling_apart(labels, classes, label_map)
    codes = {key(name): code for code, name in enumerate(classes)}
    meanings = {key(label): meaning for label, meaning in label_map.items()}
    return np.array([codes.get(key(meanings.get(key(label), label)), -1) for label in labels], dtype=np.int32)


def meant_for_another(labels: Sequence[str], classes: Sequence[str], label_map: Mapping[str, str]) -> bool:
    """One map may be given for all models. With 0=1 and 1=2, it would ruin one that answers 1 and 2."""
    own, mapped = set(map(label_key, labels)), set(map(label_key, label_map))
    return own == set(map(label_key, classes)) and bool(mapped & own) and bool(mapped - own)


def _shifted(labels: Sequence[str], classes: Sequence[str]) -> bool:
    """Classes counted from 0 against outcomes counted from 1 mostly match by name, and all wrongly."""
    keys = [{label_key(name) for name in names} for names in (labels, classes)]
    counted = [{str(number + start) for number in range(len(classes))} for start in (0, 1)]
    return keys in (counted, counted[::-1])


def check_match(
    given: Mapping[str, int],
    classes: Sequence[str],
    class_counts: np.ndarray,
    label_map: Mapping[str, str],
) -> None:
    """Ask where labels that fit no outcome stand beside outcomes that no label fits.

    `given` counts how often the model gave each of its labels. With many classes, a rare label and a
    rare outcome may simply be different things, so only common ones raise the question.
    """
    labels = list(given)
    codes = match(labels, classes, label_map)
    mapped = set(map(label_key, label_map))
    shifted = _shifted(labels, classes) or _shifted(labels, list(label_map))  # Or a labelled outcome's codes.
    # Where the counting is shifted, even a label that matches by name is in doubt.
    doubtful = (label for label, code in zip(labels, codes, strict=True) if code < 0 or shifted)
    strays = [label for label in doubtful if label_key(label) not in mapped]
    unclaimed = np.setdiff1d(np.arange(len(classes)), codes)
    if not strays or not len(unclaimed):
        return
    if len(classes) > 2 and (codes >= 0).any() and not shifted:
        stray_share = sum(given[label] for label in strays) / max(sum(given.values()), 1)
        unclaimed_share = class_counts[unclaimed].sum() / class_counts.sum()
        common = 0.25 / len(classes)
        if min(stray_share, unclaimed_share) < common:
            return
    raise UnmatchedLabels(messages.labels_unmatched(labels, classes), tuple(strays))
