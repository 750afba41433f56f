"""A column such as "split", by which the file itself says which rows the models were trained on."""

import re

import numpy as np
import pandas as pd

from workbench.domain.cases import Cases
from workbench.domain.labels import label_key
from workbench.intake.column_guesses import may_mark_rows, words

_TRAINING = {"train", "training", "trn", "dev", "development", "build", "insample", "derivation"}
_TRAINING |= {"fit", "fitting", "estimation", "learning", "modelling", "modeling"}
_FRESH = {"test", "testing", "tst", "val", "valid", "validate", "validation", "eval", "evaluation"}
_FRESH |= {"holdout", "heldout", "oot", "oos", "outoftime", "outofsample"}
_OTHER = {"calibration", "cal", "tune", "tuning"}
_SPLITS = {"split", "sample", "set", "partition", "dataset", "cohort"}
_SET = {"1", "y", "yes"}
_FLAG = {"is", "in", "for", "was", "used", "flag", "ind", "indicator", "set", "row", "sample", "data"}


def _part(label: object) -> str:
    return re.sub(
        r"(set|data|(?<!in)(?<!of)sample|cohort)$", "", re.sub(r"[\W\d_]", "", str(label).casefold())
    )


def _training_labels(name: str, labels: list[object]) -> list[object]:
    named = words(name)
    # Alone, "training" may be a course that the person took.
    if named & _FLAG and set(map(label_key, labels)) in ({"0", "1"}, {"n", "y"}, {"no", "yes"}):
        if named - _FLAG == {"train"} or (named - _FLAG == {"training"} and named & {*_SPLITS, "used"}):
            return [each for each in labels if label_key(each) in _SET]
        if named - _FLAG == {"holdout"} or (named - _FLAG == {"test"} and named & _SPLITS):
            return [each for each in labels if label_key(each) not in _SET]
    parts = set(map(_part, labels))
    if named & {"split", "partition"} and "train" in parts:  # Whatever the other rows are called.
        return [each for each in labels if _part(each) == "train"]
    if not parts & _FRESH or parts - _TRAINING - _FRESH - _OTHER:
        return []
    # Beside "train", "dev" is held out. Without it, "dev" and "test" may be a support team's servers.
    training = parts & {"train", "training", "trn"} or (
        _TRAINING if named & _SPLITS else {"insample", "derivation"}
    )
    return [each for each in labels if _part(each) in training]


def marked_as_training(cases: Cases) -> np.ndarray:
    """Those rows. A column that the user has made an input says nothing, nor does a benchmark's own split."""
    marked = np.zeros(len(cases), dtype=bool)
    for column in () if cases.setup.traits.language else may_mark_rows(cases.setup):
        values: pd.Series = cases.frame[column.name]
        if len(labels := list(values.dropna().unique())) <= 8:
            own = values.isin(_training_labels(column.name, labels)).to_numpy(dtype=bool)
            marked |= own & ~own.all()  # A whole file may be a public data set's "train" part.
    return np.flatnonzero(marked)
