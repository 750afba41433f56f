"""What scikit-learn's trees record of their training rows: how many fell in each leaf."""

import warnings
from typing import Any

import numpy as np

_KINDS = ("DecisionTree", "ExtraTree", "RandomForest", "GradientBoosting")
_TREES = 5
_BY_CHANCE = 1e-5


def trees_of(estimator: Any) -> list[Any]:
    """A few of them; none for any other kind of model."""
    if not (
        type(estimator).__module__.startswith("sklearn.") and type(estimator).__name__.startswith(_KINDS)
    ):
        return []
    members = getattr(estimator, "estimators_", [estimator])
    return list(members.ravel()[:_TREES] if isinstance(members, np.ndarray) else members[:_TREES])


def training_rows(trees: list[Any]) -> int:
    """The fewest that there can have been, since a tree may draw only some."""
    return max((int(each.tree_.n_node_samples[0]) for each in trees), default=0)


def hold_training_rows(trees: list[Any], table: Any) -> bool:
    """Whether every leaf gets as many of these rows as it was trained on, which new rows would not bring."""
    from scipy.special import nbdtrc

    least = 1.0
    for tree in trees:
        leaves = tree.tree_.children_left < 0
        with warnings.catch_warnings(action="ignore"):
            found = np.bincount(tree.apply(table), minlength=len(leaves))[leaves]
        trained = tree.tree_.n_node_samples[leaves]
        if (found < trained).any():
            return False
        # A leaf's share is known only from its count, so its count of new rows is negative binomial.
        filled = nbdtrc(trained - 1, trained, trained.sum() / (trained.sum() + found.sum()))
        least = min(least, float(filled.prod()))
    return least < _BY_CHANCE
