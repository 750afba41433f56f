"""A model's `Prediction`, checked, as rows of the answer table."""

import json
from collections.abc import Sequence
from typing import Any, get_args

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.domain import answers as columns
from workbench.domain.cases import as_floats, encode
from workbench.domain.labels import label_text
from workbench.domain.language.conversation import Status
from workbench.domain.wording import amount, listed, quoted, shortened
from workbench.sdk import ModelError, Prediction, Reply

# Saved probabilities are often rounded, and some tools drop the smallest.
_SUM_TOLERANCE = 0.05


def _series(values: Any, size: int, what: str) -> pd.Series:
    if not isinstance(values, pd.Series | pd.Categorical):
        values = np.asarray(values, dtype=object if isinstance(values, list | tuple) else None)
        values = values[:, 0] if values.ndim == 2 and values.shape[1] == 1 else values
    if values.ndim != 1 or len(values) != size:
        shape = " by ".join(f"{length:,}" for length in values.shape) or "1"
        raise ModelError(f"It gave {shape} {what} for {size:,} cases, instead of one for each.")
    return pd.Series(values).reset_index(drop=True)


def _numbers(values: Any, size: int, what: str) -> np.ndarray:
    series = _series(values, size, what)
    numbers = as_floats(series)
    if np.isnan(numbers).all() and (words := [v for v in series.head(50) if isinstance(v, str)]):
        raise ModelError(f"It gave words such as {quoted(words[0])} where {what} were expected.")
    return numbers


def _labels(values: Any, size: int) -> pa.Array:
    try:
        labels = encode(_series(values, size, "labels"))
    except TypeError:
        raise ModelError("It gave lists or records where one label per case was expected.") from None
    codes = pa.array(labels.codes, mask=labels.codes < 0)
    return pa.DictionaryArray.from_arrays(codes, pa.array(labels.names, pa.string()))


def _statuses(values: Any, size: int) -> pa.Array:
    given = [None if pd.isna(each) else str(each) for each in _series(values, size, "statuses")]
    if odd := next((each for each in given if each and each not in get_args(Status)), None):
        known = listed(map(quoted, get_args(Status)), most=5, last="or")
        raise ModelError(f"A reply can end as {known}, but not as {quoted(shortened(odd, 40))}.")
    return pa.array(given, pa.string())


def _probabilities(prediction: Prediction, classes: list[str], size: int) -> dict[str, np.ndarray]:
    matrix = np.array(prediction.probabilities, dtype=float)
    if matrix.shape != (size, len(classes)) or len(set(classes)) != len(classes):
        raise ModelError("Its probabilities do not come as one named column per class and one row per case.")
    matrix[~np.isfinite(matrix).all(axis=1)] = np.nan
    sums = matrix.sum(axis=1)
    if (matrix < -1e-6).any() or (matrix > 1 + 1e-6).any():
        raise ModelError("Some of its probabilities lie outside 0 to 1, so they are not probabilities.")
    if (off := np.abs(sums - 1) > _SUM_TOLERANCE).any():
        raise ModelError(
            f"Its probabilities for one case add up to {amount(sums[off][0])}, "
            "not 1. A class may have been left out."
        )
    return {
        columns.PROBABILITY_OF + name: np.clip(matrix[:, place], 0, 1) for place, name in enumerate(classes)
    }


def tabulate(prediction: Prediction, known_classes: tuple[str, ...], size: int, numeric: bool) -> pa.Table:
    if not isinstance(prediction, Prediction):
        raise ModelError("Its plugin did not return a Prediction. Tell the plugin's author.")
    classes = list(known_classes if prediction.classes is None else map(label_text, prediction.classes))
    found: dict[str, Any] = {}
    if numeric and prediction.probabilities is not None:
        raise ModelError("It chooses among classes, but this study's outcome is a number.")
    if prediction.labels is not None:
        if numeric:
            found[columns.NUMBER] = _numbers(prediction.labels, size, "numbers")
        else:
            found[columns.LABEL] = _labels(prediction.labels, size)
    if prediction.probabilities is not None:
        found |= _probabilities(prediction, classes, size)
    score = columns.SCORE_OF + classes[-1] if classes and not numeric else columns.SCORE
    for name, values, what in (
        (score, prediction.scores, "scores"),
        (columns.CONFIDENCE, prediction.confidence, "confidences"),
        (columns.NUMBER, prediction.numbers, "numbers"),
        (columns.LOW, prediction.low, "low ends"),
        (columns.HIGH, prediction.high, "high ends"),
    ):
        if values is not None:
            found[name] = _numbers(values, size, what)
    if not found:
        raise ModelError("It gave no labels, probabilities, scores or numbers.")
    if prediction.statuses is not None:
        found[columns.STATUS] = _statuses(prediction.statuses, size)
    return pa.table(found)


def failures(messages: list[str]) -> pa.Table:
    return pa.table({columns.ERROR: pa.array(messages, pa.string()).dictionary_encode()})


def _storable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def tabulate_replies(replies: Sequence[Reply], size: int) -> pa.Table:
    if len(replies) != size or not all(
        isinstance(r, Reply) and r.status in get_args(Status) for r in replies
    ):
        raise ModelError("Its plugin did not return one Reply for each case. Tell the plugin's author.")
    errors = [
        _storable(shortened(each.error, 240)) or "It failed." if each.status == "failed" else None
        for each in replies
    ]
    if all(errors):
        return failures(list(map(str, errors)))
    statuses = ["empty" if r.status == "complete" and not r.text.strip() else r.status for r in replies]
    found = {
        columns.REPLY: pa.array([_storable(each.text) for each in replies], pa.string()),
        columns.STATUS: pa.array(statuses, pa.string()),
    }
    for name, values, kind in (
        (columns.TOKENS, [json.dumps(each.tokens) if each.tokens else None for each in replies], pa.string()),
        (columns.INPUT_TOKENS, [each.input_tokens for each in replies], pa.int64()),
        (columns.OUTPUT_TOKENS, [each.output_tokens for each in replies], pa.int64()),
        (columns.SECONDS, [each.seconds for each in replies], pa.float64()),
        (columns.PROMPT_LOSS, [each.prompt_loss for each in replies], pa.float64()),
    ):
        if any(value is not None for value in values):
            found[name] = pa.array(values, kind)
    if any(errors):
        found[columns.ERROR] = pa.array(errors, pa.string()).dictionary_encode()
    return pa.table(found)
