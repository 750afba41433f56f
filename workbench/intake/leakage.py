"""Columns that alone give away the outcome, or that restate a model's saved score."""

import numpy as np
import pandas as pd

from workbench.domain.cases import Cases, as_floats
from workbench.intake.duplicate_rows import folds
from workbench.intake.reading.grid import in_parallel

LIMIT_BALANCED_ACCURACY = 0.95
LIMIT_R_SQUARED = 0.9
_FEWEST_CASES = 20
_FEWEST_PER_CLASS = 5
_MOST_CASES = 40_000
_FOLDS = 5
_MOST_FEATURES, _MOST_LEVELS = 100, 30


def find_leakage(cases: Cases, columns: list[str], *, numbers: bool) -> dict[str, float]:
    """Each such column, with the balanced accuracy (for `numbers`, the R²) that it reaches alone."""
    truth = as_floats(cases.frame[cases.setup.outcome]) if numbers else cases.classes.codes
    rows = _sample(truth, numbers)
    if len(rows) < _FEWEST_CASES or not columns:
        return {}
    sample, truth = Cases(cases.frame.iloc[rows].reset_index(drop=True), cases.setup), truth[rows]
    if not numbers:
        truth = pd.factorize(truth)[0]
    if truth.min() == truth.max():
        return {}
    fold = folds(sample, columns, np.zeros(len(rows), dtype=int) if numbers else truth, _FOLDS)
    reach = _r_squared if numbers else _balanced_accuracy
    limit = LIMIT_R_SQUARED if numbers else LIMIT_BALANCED_ACCURACY
    reached = in_parallel(
        lambda values: reach(values, truth, fold), [sample.frame[name] for name in columns], rows=len(rows)
    )
    return {name: value for name, value in zip(columns, reached, strict=True) if value >= limit}


def _sample(truth: np.ndarray, numbers: bool) -> np.ndarray:
    order = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(truth) if numbers else truth >= 0))
    if numbers or not len(order):
        return np.sort(order[:_MOST_CASES])
    # Capped per class, so that a rare outcome keeps all its cases. A class of a few proves nothing.
    counts = np.bincount(classes := truth[order])
    order = order[np.argsort(classes.astype(np.min_scalar_type(len(counts))), kind="stable")]
    room, parts = max(_MOST_CASES // len(counts), 20), np.split(order, counts.cumsum()[:-1])
    return np.sort(np.concatenate([own[: room * (len(own) >= _FEWEST_PER_CLASS)] for own in parts]))


def _codings(values: pd.Series) -> list[np.ndarray]:
    """Ways to read a column as cells of a look-up table. Blank is a cell, since it too can tell."""
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    codings = [codes] if len(distinct) <= 2_000 else []
    if pd.api.types.is_numeric_dtype(values) and len(distinct) > 10:
        share = pd.Series(as_floats(values)).rank(pct=True).fillna(-1).to_numpy()
        bins = max(len(values) ** 0.5, 4)
        codings += [pd.factorize(np.ceil(share * int(count)))[0] for count in (bins, bins * 3)]
    elif not codings:
        codings.append(values.isna().to_numpy().astype(int))
    return codings


def _balanced_accuracy(values: pd.Series, truth: np.ndarray, fold: np.ndarray) -> float:
    classes, counts = int(truth.max()) + 1, np.bincount(truth)
    best = _best_cut(values, truth) if classes == 2 and pd.api.types.is_numeric_dtype(values) else 0.0
    # A date of default tells by being there, though each of its values is too rare to learn.
    blanks = [values.isna().to_numpy().astype(int)] if values.hasnans else []
    for codes in (*_codings(values), *blanks):
        cells, keys = (int(codes.max()) + 1) * classes, codes * classes + truth
        whole, right = np.bincount(keys, minlength=cells), np.zeros(classes)
        for held in range(_FOLDS):
            test = np.bincount(keys.compress(fold == held), minlength=cells)
            guess = ((whole - test).reshape(-1, classes) / counts).argmax(axis=1)
            right += np.bincount(guess, test[np.arange(0, cells, classes) + guess], classes)
        best = max(best, float((right / counts).mean()))
    return best


def _best_cut(values: pd.Series, truth: np.ndarray) -> float:
    """Balanced accuracy of the best single cut, which bins would blur."""
    ranks = np.unique(np.nan_to_num(as_floats(values), nan=-np.inf), return_inverse=True)[1]
    below = [np.bincount(ranks, truth == code).cumsum() / (truth == code).sum() for code in (0, 1)]
    return float(0.5 + np.abs(below[0] - below[1]).max() / 2)


def _r_squared(values: pd.Series, truth: np.ndarray, fold: np.ndarray) -> float:
    best = 0.0
    if pd.api.types.is_numeric_dtype(values):
        numbers = as_floats(values)
        if not np.isnan(numbers).any() and numbers.std() > 0:
            best = float(np.corrcoef(numbers, truth)[0, 1] ** 2)
    for codes in _codings(values):
        cells = int(codes.max()) + 1
        guess = np.zeros(len(truth))
        for held in range(_FOLDS):
            test = fold == held
            count = np.bincount(codes[~test], minlength=cells)
            total = np.bincount(codes[~test], truth[~test], minlength=cells)
            guess[test] = np.where(count > 0, total / np.maximum(count, 1), truth.mean())[codes[test]]
        best = max(best, float(1 - ((truth - guess) ** 2).mean() / truth.var()))
    return best


def fitted_numbers(cases: Cases, column: str, truth: np.ndarray) -> np.ndarray:
    """A least-squares fit on that column and the inputs, in sample: it errs toward doing too well."""
    known, frame = ~np.isnan(truth), cases.frame
    cells = _codings(frame[column])[0]
    means = np.bincount(cells[known], truth[known], cells.max() + 1) / np.maximum(
        np.bincount(cells[known], minlength=cells.max() + 1), 1
    )
    # A table with a cell for nearly every case would only learn the outcomes by heart.
    features = [np.ones(len(truth)), *([means[cells]] if cells.max() < known.sum() / 10 else [])]
    for name in (column, *cases.setup.named("input")):
        if len(features) > min(_MOST_FEATURES, known.sum() / 10):
            break
        if pd.api.types.is_numeric_dtype(frame[name]):
            numbers = as_floats(frame[name])
            features.append(np.nan_to_num(numbers - pd.Series(numbers).mean()))
        elif (codes := pd.factorize(frame[name])[0]).max() < _MOST_LEVELS:
            features += [codes == code for code in range(codes.max() + 1)]
    rows = _sample(truth, numbers=True)
    weights = np.linalg.lstsq(np.column_stack([each[rows] for each in features]), truth[rows])[0]
    return np.asarray(sum(each * weight for each, weight in zip(features, weights, strict=True)))


def fitted_classes(values: pd.Series, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The commonest class among the cases with a like value, and its share of them."""
    codings, known = _codings(values), truth >= 0
    cells = codings[0] if len(codings) == 1 else codings[-2]
    table = np.zeros((cells.max() + 1, truth.max() + 1), dtype=np.int32)
    np.add.at(table, (cells[known], truth[known]), 1)
    return table.argmax(axis=1)[cells], (table.max(axis=1) / np.maximum(table.sum(axis=1), 1))[cells]


def restates(values: pd.Series, scores: pd.Series) -> bool:
    """Whether a column is just a score cut into ranges, as Low, Medium and High are of a decile."""
    codes, numbers = pd.factorize(values.head(_MOST_CASES))[0], as_floats(scores.head(_MOST_CASES))
    filled = (codes >= 0) & ~np.isnan(numbers)
    codes, numbers = pd.factorize(codes[filled])[0], numbers[filled]
    if len(codes) < _FEWEST_CASES or not 2 <= (count := codes.max() + 1) <= len(codes) / 5:
        return False
    lows, highs = np.full(count, np.inf), np.full(count, -np.inf)
    np.minimum.at(lows, codes, numbers)
    np.maximum.at(highs, codes, numbers)
    order = np.argsort(lows)
    return bool((lows[order][1:] > highs[order][:-1]).all())
