"""Properties that hold for any input, however small or odd."""

import dataclasses
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.analysis.calibration import reliability
from workbench.analysis.intervals import confusion_metrics, group_comparisons, means, proportions, roc_auc
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.domain.estimate import Estimate

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def everything(table, design):
    truth, first, second, group = (table[:, column].astype(np.int8) for column in range(4))
    x, y = table[:, 4], table[:, 5]
    chance, yes = np.clip(x, 0, 1), truth == 1
    found = {
        "share": proportions.share(yes, design),
        "shares_by": proportions.shares_by(yes, group, 4, design),
        "paired_shares": proportions.paired_shares(first == truth, second == truth, design),
        "mean": means.mean(x, design),
        "bounded mean": means.mean(chance, design, bounds=(0, 1)),
        "means_by": means.means_by(x, group, 4, design),
        "paired_means": means.paired_means(x, y, design),
        "root_mean": means.root_mean(x * x, design),
        "paired_root_means": means.paired_root_means(x * x, y * y, design),
        "r_squared": means.r_squared(x, y, design),
        "auc": roc_auc.auc(roc_auc.ranks(x), yes, design),
        "paired_auc": roc_auc.paired_auc(roc_auc.ranks(x), roc_auc.ranks(y), yes, design),
        "reliability": reliability.reliability(x, yes, reliability.bin_codes(x), 10, design),
        "ece": reliability.ece(chance, yes, design),
        "check": reliability.check_calibration(chance, yes, design),
        "brier": reliability.decompose_brier(chance, yes, design),
        "compare_shares": group_comparisons.compare_shares(yes, group, 4, design),
        "compare_means": group_comparisons.compare_means(x, group, 4, design),
        "compare bounded means": group_comparisons.compare_means(chance, group, 4, design, bounds=(0, 1)),
    }
    for metric in confusion_metrics.METRICS:
        for positive in (1, None):
            found[metric, positive] = confusion_metrics.from_counts(
                metric, truth, first, design, positive=positive
            )
            found[metric, positive, "paired"] = confusion_metrics.paired_from_counts(
                metric, truth, first, second, design, positive=positive
            )
    return [(name, leaf) for name, result in found.items() for leaf in leaves(result)]


def leaves(result):
    if isinstance(result, list):
        return [leaf for item in result for leaf in leaves(item)]
    if isinstance(result, reliability.Bin):  # Its weight is a total, which grows with the weights.
        result = dataclasses.replace(result, weight=0)
    if dataclasses.is_dataclass(result) and not isinstance(result, Estimate):
        return leaves([getattr(result, field.name) for field in dataclasses.fields(result)])
    return [result]


def assert_same(left, right):
    for (name, one), (_, other) in zip(left, right, strict=True):
        if isinstance(one, Estimate):
            one, other = ((e.value, e.low, e.high, e.p) for e in (one, other))
        np.testing.assert_allclose(
            np.array(one, float), np.array(other, float), 1e-6, 1e-7, err_msg=str(name)
        )


def sample(seed, n):
    random = np.random.default_rng(seed)
    truth = random.integers(3, size=n)
    first, second = (np.where(random.random(n) < 0.7, truth, random.integers(-1, 4, n)) for _ in range(2))
    x = random.random(n).round(2)
    return np.column_stack([truth, first, second, random.integers(4, size=n), x, x + random.normal(size=n)])


numbers = st.sampled_from([0.0, 1.0, 0.1, 0.3, 0.5, -2.0, 1e-9, 1e12])
answers = st.integers(-1, 3)
weights = st.sampled_from([0.0, 0.1, 1.0, 1.0, 1000.0])
units = st.sampled_from([0, 1, 2, 7, 10**12])
row = st.tuples(st.integers(0, 2), answers, answers, st.integers(0, 3), numbers, numbers, weights, units)


@settings(max_examples=120)
@given(st.lists(row, max_size=12), st.booleans(), st.booleans())
@pytest.mark.slow
def test_every_figure_is_sound_or_undefined_with_a_reason(rows, weighted, clustered):
    table = np.array(rows, float).reshape(-1, 8)
    design = Design(table[:, 6] if weighted else None, table[:, 7].astype(np.int64) if clustered else None)
    for name, found in everything(table, design):
        if not isinstance(found, Estimate):
            assert type(found) in (type(None), bool, int, tuple) or math.isfinite(found), name
            continue
        assert type(found.n) is int, name
        for number in (found.value, found.low, found.high, found.p):
            assert number is None or (type(number) is float and math.isfinite(number)), name
        if found.low is None:
            assert found.high is None and found.note.kind, name
            continue
        assert found.low <= found.value <= found.high, name
        if found.p is not None:
            assert 0 <= found.p <= 1, name
            assert (found.p < 0.05) == (found.above(0) or found.below(0)), name


@pytest.mark.parametrize("n", [7, 60, 900])
@pytest.mark.parametrize("plain", [True, False])
def test_row_order_does_not_matter(n, plain):
    table, random = sample(1, n), np.random.default_rng(2)
    design = PLAIN if plain else Design(random.integers(1, 4, n) / 10, random.integers(n // 2, size=n))
    order = random.permutation(n)
    assert_same(everything(table, design), everything(table[order], design.take(order)))


@pytest.mark.parametrize("n", [7, 60, 900])
def test_copies_and_equal_weights_add_no_evidence(n):
    table = sample(3, n)
    original = everything(table, PLAIN)
    assert_same(original, everything(table, Design(weights=np.full(n, 40.0))))
    copies = np.tile(np.arange(n), 3)
    assert_same(original, everything(table[copies], Design(units=copies * 1000)))
