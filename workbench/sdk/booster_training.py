"""What a booster's trees show about its training, which its file does not record."""

import json
import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

OFFSET = "(offset)"
"""A further column of a batch: each case's `base_margin` or `init_score`."""

_USUAL_CODES = (-99.0, -999.0, -9999.0, -99999.0, 9999.0, 99999.0)
_STARTS_AT_AVERAGE = ("binary", "multiclass", "regression", "poisson", "gamma", "tweedie", "cross_entropy")


@dataclass(frozen=True)
class Unrecorded:
    """What a booster's file does not say about its training, but its trees suggest."""

    missing_codes: tuple[float, ...] = ()
    """Numbers in the cases that may have meant "missing". A sparse matrix makes 0 one."""
    had_offset: bool | None = False
    """Whether its trees suggest that each case started from its own value. None where they cannot show it."""
    takes_offset: bool = False
    training_rows: int = 0
    """Of scikit-learn's trees, which count them."""
    holds_training_rows: bool = False
    """Whether those rows seem to be among the cases."""


def _xgboost_parts(booster: Any) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    learner = json.loads(booster.save_raw("json"))["learner"]
    trees = learner["gradient_booster"]
    return learner, trees.get("gbtree", trees)["model"].get("trees", [])


def xgboost_missing_codes(booster: Any, table: np.ndarray) -> tuple[float, ...]:
    """The numbers in the table that may have meant "missing" in training."""
    codes = tuple(code for code in _USUAL_CODES if code in (*np.fmin.reduce(table), *np.fmax.reduce(table)))
    # Only a DataFrame gives its columns' types.
    if booster.feature_types or not (table == 0).any() or _saw_zeros(_xgboost_parts(booster)[1], table):
        return codes
    return 0.0, *codes


def _saw_zeros(trees: list[dict[str, Any]], table: np.ndarray) -> bool:
    keys = ("left_children", "split_indices", "split_conditions", "default_left")
    child, column, cut, blanks_left = (np.array([v for tree in trees for v in tree[key]]) for key in keys)
    if not len(child):
        return False
    filled = np.nan_to_num(table)
    telling = (child >= 0) & (table == 0).any(axis=0)[column]
    # Blanks go left, or stand alone on the right, only where training had some.
    had_blanks = (blanks_left == 1) | (cut > filled.max(axis=0)[column])
    counts = ((filled >= 0) & (filled % 1 == 0)).all(axis=0)[column]
    # Only zeros can have gone left at such a split.
    if (telling & counts & (cut > 0) & (cut <= 1) & (blanks_left == 0)).any():
        return True
    return bool(telling.sum() >= 10 and not had_blanks[telling].any())


def xgboost_had_offset(booster: Any) -> bool | None:
    """Without one, all cases enter the first tree with the same hessian, and their gradients add up to 0."""
    learner, trees = _xgboost_parts(booster)
    if not trees or "sum_hessian" not in trees[0]:
        return None
    tree, settings, objective = trees[0], learner["learner_model_param"], learner["objective"]
    hessians, root = np.array(tree["sum_hessian"], dtype=float), tree["base_weights"][0]
    each = _first_hessian(objective, np.atleast_1d(json.loads(settings["base_score"])))
    if each and np.allclose(hessians / each, np.round(hessians / each), rtol=2e-6, atol=2e-3):
        return False
    if settings.get("boost_from_average") != "1" or abs(root) < 1e-6:
        return None  # Sample weights leave the same trace.
    if each and float(objective.get("reg_loss_param", {}).get("scale_pos_weight", 1)) == 1:
        return True
    # Sampling the rows also leaves some gradient, but less than a split on noise would gain.
    gains = np.array(tree["loss_changes"])[np.array(tree["left_children"]) >= 0]
    if len(gains) and root**2 * hessians[0] > 2 * np.median(gains) + 9 * gains.sum() / hessians[0]:
        return True
    return None


def _first_hessian(objective: dict[str, Any], start: np.ndarray) -> float | None:
    """Where it depends on the starting value, and on nothing else."""
    name = objective["name"]
    if name in ("binary:logistic", "reg:logistic"):
        return float(start[0] * (1 - start[0]))
    if name == "count:poisson":
        return float(start[0]) * math.exp(float(objective["poisson_regression_param"]["max_delta_step"]))
    if name.startswith("multi:"):
        odds = np.exp(np.resize(start, int(objective["softmax_multiclass_param"]["num_class"])))
        return float(2 * odds[0] / odds.sum() * (1 - odds[0] / odds.sum()))
    return None


def lightgbm_had_offset(text: str, objective: str) -> bool | None:
    """Without one, LightGBM adds the average to the first tree, and then marks that tree as not shrunk."""

    def numbers(name: str) -> np.ndarray:
        found = re.search(rf"^\[?{name}(?:=|: )([-+\d.e ]*)", text, re.MULTILINE)
        return np.array(found[1].split() if found else [], dtype=float)

    weights, counts = numbers("leaf_weight"), numbers("leaf_count")
    if len(weights) < 2 or len(weights) != len(counts) or not counts.all():
        return None
    if objective in ("binary", "multiclass", "poisson") and np.allclose(
        weights / counts, weights[0] / counts[0]
    ):
        return False
    plain = re.search(r"^\[boosting: (gbdt|goss)\]", text, re.MULTILINE) and objective in _STARTS_AT_AVERAGE
    if not (plain and numbers("boost_from_average").any()) or (numbers("learning_rate") == 1).any():
        return None
    if (numbers("shrinkage") == 1).all():
        return False
    # An average of exactly 0 is not added either.
    return None if abs(numbers("internal_value")[0]) < 1e-12 else True


def catboost_had_offset(trees: Any, loss: str) -> bool | None:
    """Without one, CatBoost starts from the average where the loss allows it, and otherwise from 0."""
    settings, recorded = trees.get_all_params(), dict(trees.get_metadata())
    if settings.get("boost_from_average"):
        return False
    if loss in ("RMSE", "MAE", "MAPE", "Quantile"):
        given = json.loads(recorded.get("params", "{}")).get("flat_params")
        return True if given and "boost_from_average" not in given else None
    history = json.loads(recorded.get("training", "{}")).get("metrics", {}).get("learn_metrics_history")
    if not history or (first := history[0].get(loss)) is None:
        return None
    leaves = trees.get_tree_leaf_counts()[0]
    # The loss that was recorded after the first tree must be within that tree's reach of the loss at 0.
    if loss == "MultiClass":
        steps = trees.get_leaf_values()[: leaves * len(trees.classes_)].reshape(leaves, -1)
        least = (np.logaddexp.reduce(steps, axis=1) - steps.max(axis=1)).min()
        return None if least - 0.005 <= first <= math.log(steps.shape[1]) + 0.005 else True
    if loss not in ("Logloss", "CrossEntropy", "Poisson"):
        return None
    steps, weights = trees.get_leaf_values()[:leaves], trees.get_leaf_weights()[:leaves]
    if not weights.any():
        return None
    if loss != "Poisson":
        least, most = _log_loss_from_even_odds(np.abs(steps[weights > 0]), weights[weights > 0], settings)
    elif np.abs(steps).max() < 5:
        # A leaf steps towards the log of its average count. Large counts are beyond one tree's steps.
        counts = np.exp(np.minimum(steps / settings["learning_rate"], 50))
        least = np.average(np.exp(steps) - 3 * counts * np.maximum(steps, 0), weights=weights) - 0.02
        least = least if counts.max() < 5 else -np.inf
        most = np.average(np.exp(np.abs(steps)), weights=weights) + 0.02
    else:
        return None
    return None if least <= first <= most else True


def _log_loss_from_even_odds(steps: np.ndarray, weights: np.ndarray, settings: dict[str, Any]) -> list[float]:
    """The least and the most after one tree. A leaf's step bounds the share of its commoner class."""
    full = steps / settings["learning_rate"]
    curvature = 0.25 if settings.get("leaf_estimation_method") == "Newton" else 1
    # The penalty is scaled by the average weight of a case, which is not recorded.
    penalty = settings.get("l2_leaf_reg", 3) * max(1, weights.min(), *settings.get("class_weights", ()))
    shares = np.minimum(0.5 + (curvature + penalty / weights) * full, 1), 1 / (1 + np.exp(-full))
    least, most = (np.average(np.logaddexp(0, steps) - share * steps, weights=weights) for share in shares)
    slack = 0.003 + 0.15 * abs(math.log(2) - least)
    return [least - slack, most + slack]
