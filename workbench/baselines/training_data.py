"""What baselines are fitted on, as a value that can be sent to a worker."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analysis.intervals.intraclass import intraclass_correlation
from workbench.baselines import messages
from workbench.baselines.censoring import at_horizon
from workbench.domain.cached import cached_property
from workbench.domain.cases import Cases, as_floats, encode
from workbench.domain.errors import InputError
from workbench.domain.labels import label_key
from workbench.domain.sampling_weights import read_weights
from workbench.domain.table import Kind
from workbench.intake.duplicate_rows import folds
from workbench.sdk import Draws

FOLDS = 5
MOST_CASES = 100_000
_SEEN = 0.9
_TELLING = 2
"""The intraclass correlation times a unit's rows. Below it, their average is mostly noise."""


@dataclass(frozen=True, eq=False)
class TrainingData:
    """The fit for fold k uses the rows of `inputs` whose `fold` is not k, and scores the cases in fold k."""

    inputs: pd.DataFrame
    kinds: dict[str, Kind]
    outcomes: np.ndarray
    """Codes of `classes`, or numbers where there are none."""
    classes: tuple[str, ...]
    fold: np.ndarray
    case_folds: np.ndarray
    case_keys: np.ndarray
    seed: int
    how: str
    weights: np.ndarray | None = None
    """Of the rows of `inputs`, with a mean of 1, so that their scale does not change a fit's penalty."""

    def weights_of(self, rows: np.ndarray) -> np.ndarray | None:
        return None if self.weights is None else self.weights[rows]

    # A negative row is a case from another file. No fit has seen it, so any fold may score it.
    def folds_of(self, rows: np.ndarray) -> np.ndarray:
        return self.case_folds[rows % len(self.case_folds)]

    def keys_of(self, rows: np.ndarray) -> np.ndarray:
        return np.where(rows < 0, rows.astype(np.uint64), self.case_keys[np.maximum(rows, 0)])

    @cached_property
    def fittable(self) -> bool:
        return all((self.fold != fold).any() for fold in np.unique(self.case_folds))


def gather(cases: Cases, training: pd.DataFrame | None, numeric: bool) -> TrainingData:
    """What to fit the baselines on: the training file, or else the cases themselves."""
    setup = cases.setup
    names = list(setup.named("input"))
    source = cases.frame if training is None else training
    if missing := [name for name in (setup.outcome, *names) if name not in source.columns]:
        raise InputError(messages.training_lacks_columns(missing))
    classes: tuple[str, ...] = ()
    weights = sampled = read_weights(source, setup)
    if numeric:
        outcomes = as_floats(source[setup.outcome])
        known = ~np.isnan(outcomes)
    else:
        labels = cases.classes if training is None else encode(training[setup.outcome], label_key)
        if setup.traits.censored:
            labels, weights = at_horizon(source, setup, labels, sampled)
        outcomes, classes, known = labels.codes, labels.names, labels.codes >= 0
    if training is None:
        case_folds = fold = folds(cases, names, _strata(outcomes, known, numeric), FOLDS)
        keys, how = (
            cases.keys,
            "Fitted on four fifths of the cases at a time, and scored on the remaining fifth.",
        )
    else:
        case_folds, fold = np.zeros(len(cases), dtype=np.int8), np.full(len(training), -1, dtype=np.int8)
        keys, how = np.arange(len(training)), "Fitted on the training file."
    known = known if weights is None else known & (weights > 0)
    how += " Each case counts by its sampling weight." * (sampled is not None)
    how += " Cases that were followed also stand for those censored (IPCW)." * setup.traits.censored
    rows = np.flatnonzero(known)
    if len(rows) > MOST_CASES:
        rows = np.sort(
            rows[np.argpartition(Draws(keys[rows], f"fit {setup.seed}").uniform(), MOST_CASES)[:MOST_CASES]]
        )
        how += f" A random {MOST_CASES:,} cases were used for fitting."
    kinds = {name: setup.column(name).kind for name in names}
    if training is not None and (unit := _known_unit(cases, training.iloc[rows], outcomes[rows], numeric)):
        kinds[unit] = "category"
    inputs = source[list(kinds)].iloc[rows].reset_index(drop=True)
    if weights is not None:
        weights = weights[rows] / weights[rows].mean() if len(rows) else None
    return TrainingData(
        inputs, kinds, outcomes[rows], classes, fold[rows], case_folds, cases.keys, setup.seed, how, weights
    )


def _known_unit(cases: Cases, training: pd.DataFrame, outcomes: np.ndarray, numeric: bool) -> str | None:
    """The unit is an input where the same sites come again and differ, or each one's average would win."""
    name = cases.setup.only("unit")
    if not name or name not in training.columns or name not in cases.frame or training.empty:
        return None
    if cases.frame[name].isin(training[name].dropna().unique()).mean() < _SEEN:
        return None
    codes, sites = pd.factorize(training[name], use_na_sentinel=False)
    values = outcomes if numeric else (outcomes == np.bincount(outcomes).argmax()).astype(float)
    return name if intraclass_correlation(values, codes) * len(codes) > _TELLING * len(sites) else None


def _strata(outcomes: np.ndarray, known: np.ndarray, numeric: bool) -> np.ndarray:
    if not numeric:
        return outcomes
    cuts = np.quantile(outcomes[known], [0.2, 0.4, 0.6, 0.8])
    return np.where(known, np.searchsorted(cuts, outcomes), -1)
