"""A held function is spared only work whose result would be the same."""

import numpy as np

from workbench.analysis.intervals.holding import held, holding
from workbench.analysis.intervals.sampling_design import Design


def counting():
    calls = []

    @held
    def total(values, design):
        calls.append(1)
        return design.weigh(values).sum()

    return total, calls


def test_equal_arrays_are_worked_on_once_and_only_while_holding():
    (total, calls), values = counting(), np.arange(200.0)
    with holding():
        assert total(values, Design()) == total(values.copy(), Design()) == 19_900
    assert len(calls) == 1
    total(values, Design())
    assert len(calls) == 2


def test_a_late_difference_or_other_weights_give_their_own_result():
    (total, _), values = counting(), np.ones(200)
    with holding():
        given = (values, Design()), (np.append(values[1:], 2), Design()), (values, Design(values * 3))
        assert [total(*each) for each in given] == [200, 201, 600]
