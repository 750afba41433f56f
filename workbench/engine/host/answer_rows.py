"""A model's `Prediction`, checked, as rows of the answer table."""

import json
from collections.abc import Sequence
from typing import Any, get_args

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.domain import answers as columns
from workbench.domain.answers import error_cell
from workbench.domain.cases import as_floats, encode
from workbench.domain.labels import label_text
from workbench.domain.language.conversation import Status
from workbench.domain.message import Message
from workbench.domain.wording import shortened
from workbench.engine.host import messages
from workbench.sdk import ModelError, Prediction, Reply

# Saved probabilities are often rounded, and some tools drop the smallest.
_SUM_TOLERANCE = 0.05


def _series(values: Any, size: int, what: str) -> pd.Series:
    if not isinstance(values, pd.Series | pd.Categorical):
        values = np.asarray(values, dtype=object if isinstance(values, list | tuple) else None)
        values = values[:, 0] if values.ndim == 2 and values.shape[1] == 1 else values
    if values.ndim != 1 or len(values) != size:
        raise ModelError(messages.wrong_shape(values.shape, what, size))
    return pd.Series(values).reset_index(drop=True)


def _numbers(values: Any, size: int, what: str) -> np.ndarray:
    series = _series(values, size, what)
    numbers = as_floats(series)
    if np.isnan(numbers).all() and (words := [v for v in series.head(50) if isinstance(v, str)]):
        raise ModelError(messages.words_for_numbers(words[0], what))
    return numbers


def _labels(values: Any, size: int) -> pa.Array:
    try:
        labels = encode(_series(values, size, "labels"))
    except TypeError:
        raise ModelError(messages.nested_labels()) from None
    codes = pa.array(labels.codes, mask=labels.codes < 0)
    return pa.DictionaryArray.from_arrays(codes, pa.array(labels.names, pa.string()))


def _statuses(values: Any, size: int) -> pa.Array:
    given = [None if pd.isna(each) else str(each) for each in _series(values, size, "statuses")]
    if odd := next((each for each in given if each and each not in get_args(Status)), None):
        raise ModelError(messages.unknown_status(shortened(odd, 40), get_args(Status)))
    return pa.array(given, pa.string())


def _probabilities(prediction: Prediction, classes: list[str], size: int) -> dict[str, np.ndarray]:
    matrix = np.array(prediction.probabilities, dtype=float)
    if matrix.shape != (size, len(classes)) or len(set(classes)) != len(classes):
        raise ModelError(messages.probabilities_misshapen())
    sums = np.einsum("ij->i", matrix)
    if (unanswered := ~np.isfinite(sums)).any():
        matrix[unanswered] = sums[unanswered] = np.nan
    if (matrix < -1e-6).any() or (matrix > 1 + 1e-6).any():
        raise ModelError(messages.probabilities_out_of_range())
    if (off := np.abs(sums - 1) > _SUM_TOLERANCE).any():
        raise ModelError(messages.probabilities_do_not_add_up(float(sums[off][0])))
    return {
        columns.PROBABILITY_OF + name: np.clip(matrix[:, place], 0, 1) for place, name in enumerate(classes)
    }


def tabulate(prediction: Prediction, known_classes: tuple[str, ...], size: int, numeric: bool) -> pa.Table:
    if not isinstance(prediction, Prediction):
        raise ModelError(messages.no_prediction())
    classes = list(known_classes if prediction.classes is None else map(label_text, prediction.classes))
    found: dict[str, Any] = {}
    if numeric and prediction.probabilities is not None:
        raise ModelError(messages.classes_for_a_number())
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
        (columns.CHANCE, prediction.chances, "chances"),
        (columns.CONFIDENCE, prediction.confidence, "confidences"),
        (columns.NUMBER, prediction.numbers, "numbers"),
        (columns.MEDIAN, prediction.medians, "medians"),
        (columns.LOW, prediction.low, "low ends"),
        (columns.HIGH, prediction.high, "high ends"),
    ):
        if values is not None:
            found[name] = _numbers(values, size, what)
    if not found:
        raise ModelError(messages.empty_prediction())
    if prediction.statuses is not None:
        found[columns.STATUS] = _statuses(prediction.statuses, size)
    return pa.table(found)


def failures(cells: list[str]) -> pa.Table:
    """Rows for cases without an answer, each from `error_cell`."""
    return pa.table({columns.ERROR: pa.array(cells, pa.string()).dictionary_encode()})


def _storable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def _error(said: str) -> str:
    return error_cell((said if isinstance(said, Message) else shortened(said, 240)) or messages.case_failed())


def tabulate_replies(replies: Sequence[Reply], size: int) -> pa.Table:
    if len(replies) != size or not all(
        isinstance(r, Reply) and r.status in get_args(Status) for r in replies
    ):
        raise ModelError(messages.no_reply_for_each())
    errors = [_error(each.error) if each.status == "failed" else None for each in replies]
    if all(errors):
        return failures(list(map(str, errors)))
    statuses = ["empty" if r.status == "complete" and not r.text.strip() else r.status for r in replies]
    found = {
        columns.REPLY: pa.array([_storable(each.text) for each in replies], pa.string()),
        columns.STATUS: pa.array(statuses, pa.string()),
    }
    for name, values, kind in (
        (columns.TOKENS, [json.dumps(each.tokens) if each.tokens else None for each in replies], pa.string()),
        (columns.PASSAGES, [json.dumps(r.passages) if r.passages else None for r in replies], pa.string()),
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
