import numpy as np
import pytest
from scipy import optimize, stats

from workbench.analysis.audit import item_statistics
from workbench.analysis.audit.item_statistics import Figures
from workbench.analysis.audit.pareto import dominated_by


def by_definition(values):
    return [int(((values >= each).all(axis=1) & (values > each).any(axis=1)).sum()) for each in values]


@pytest.mark.parametrize(
    ("size", "axes", "levels"),
    [(1, 2, 5), (40, 1, 4), (65, 2, 3), (1_025, 3, 1), (1_500, 3, 6), (2_100, 2, 10**6), (1_100, 9, 2)],
)
def test_dominance_is_counted_as_it_is_defined_with_ties_and_any_number_of_axes(size, axes, levels):
    values = np.random.default_rng(size).integers(levels, size=(size, axes)) - 1.0
    assert dominated_by(values).tolist() == by_definition(values)


def test_twenty_thousand_items_on_twelve_axes_are_counted():
    values = np.random.default_rng(0).normal(size=(20_000, 12))
    found = dominated_by(values)
    assert [found[row] for row in range(50)] == [
        (values > values[row]).all(axis=1).sum() for row in range(50)
    ]


def test_slopes_are_those_of_least_squares_and_a_level_line_is_exactly_level():
    steps = np.array([1.0, 1, 2, 4, 7])
    scores = np.vstack([np.random.default_rng(0).random((20, 5)), np.full(5, 0.1)])
    found = item_statistics.slopes(scores, steps).value
    assert found[:-1] == pytest.approx([stats.linregress(steps, each).slope for each in scores[:-1]])
    assert found[-1] == 0


def test_two_models_give_slopes_but_cannot_rule_out_any_rank():
    ranks = item_statistics.ranks(
        item_statistics.slopes(np.array([[0.0, 1], [1, 1], [1, 0]]), np.array([1.0, 2]))
    )
    assert (ranks.value.tolist(), set(ranks.low), set(ranks.high)) == ([1, 2, 3], {1}, {3})


def test_variance_is_pooled_within_steps_so_that_progress_is_not_noise():
    early, late = np.array([[0.1, 0.3], [0.2, 0.2]]), np.array([[0.7, 0.8, 0.9], [0.9, 0.9, 0.9]])
    assert item_statistics.variances([early, late]).value == pytest.approx([(0.02 + 2 * 0.01) / 3, 0])


def test_three_equal_answers_do_not_prove_that_an_item_is_steady():
    found = item_statistics.variances([np.array([[1.0, 1, 1], [1, 0, 1]])])
    assert found.value[0] == 0 and 0.2 < found.high[0] <= 0.25


def test_exact_figures_are_ranked_with_ties_and_blanks():
    ranks = item_statistics.ranks(Figures.exact(np.array([5, 9, 5, np.nan, 1])))
    np.testing.assert_equal(ranks.value, [2, 1, 2, np.nan, 4])
    np.testing.assert_equal((ranks.low, ranks.high), ([2, 1, 2, np.nan, 4], [3, 1, 3, np.nan, 4]))


@pytest.mark.parametrize("right_or_wrong", [False, True])
@pytest.mark.parametrize("seeds", [2, 10])
def test_the_range_of_a_rank_covers_the_true_rank(right_or_wrong, seeds):
    random, size, steps = np.random.default_rng(1), 2_000, np.repeat([0.0, 1, 2, 3], seeds)
    slope, noise = random.uniform(0, 0.25, size), random.uniform(0.01, 0.2, size)
    level = random.uniform(0, 0.25, (size, 1)) + np.outer(slope, steps)
    if right_or_wrong:
        scores, variance = (random.random(level.shape) < level) * 1.0, (level * (1 - level)).mean(axis=1)
    else:
        scores, variance = random.normal(level, noise[:, None]), noise**2
    for found, truth in (
        (item_statistics.slopes(scores, steps), slope),
        (item_statistics.variances(np.split(scores, 4, 1)), variance),
    ):
        ranks, true_ranks = item_statistics.ranks(found), stats.rankdata(-truth)
        assert ((ranks.low <= true_ranks) & (true_ranks <= ranks.high)).mean() >= 0.95
    if seeds == 10 and not right_or_wrong:
        ranks = item_statistics.ranks(item_statistics.slopes(scores, steps))
        assert (ranks.high - ranks.low).mean() < 0.6 * size


def exact(*columns):
    return [Figures.exact(np.array(each, dtype=float)) for each in columns]


def test_suggested_weights_follow_the_formula_after_scaling():
    # m becomes 0, 1, 2 and s² becomes 1, 0.5, 1.5.
    found = item_statistics.suggest(*exact([1, 2, 3], [-4, 0.1, 0.2], [0.02, 0.01, 0.03]), aversion=2)
    assert found.weights.value == pytest.approx([0, 2 * 1 / (1 + 1), 3 * 2 / (2 + 3)])
    assert found.loss(found.weights.value * 7) == pytest.approx(0)

    def loss(scale):
        return np.array([2, 2, 5]) @ (scale - found.weights.value) ** 2 / 2

    assert found.loss(np.ones(3)) == pytest.approx(optimize.minimize_scalar(loss).fun / loss(0))


def test_weights_are_undefined_where_nothing_improves_and_are_welfare_where_nothing_is_noisy():
    assert item_statistics.suggest(*exact([1, 1], [0, -1], [1, 2]), aversion=1) is None
    found = item_statistics.suggest(*exact([2, 3, 4], [1, 5, np.nan], [0, 0, 0]), aversion=1)
    np.testing.assert_equal(found.weights.value, [2, 3, np.nan])
