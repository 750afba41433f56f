from hypothesis import given
from hypothesis import strategies as st

from workbench.charts import model_styles
from workbench.charts.chart_types import axis_over
from workbench.results.evaluation import ModelEntry


@given(
    st.lists(st.floats(-1e12, 1e12), min_size=1, max_size=6), st.sampled_from(["share", "index", "amount"])
)
def test_an_axis_encloses_its_values_and_each_label_says_where_it_stands(values, unit):
    axis = axis_over(values, unit)
    slack = (axis.high - axis.low) * 1e-6
    assert axis.low - slack <= min(values) and max(values) <= axis.high + slack
    assert 2 <= len(axis.ticks) <= 8
    for value, label in axis.ticks:
        read = float(label.replace(",", "").replace("−", "-").removesuffix("%")) / (
            100 if unit == "share" else 1
        )
        assert abs(read - value) <= slack + abs(value) * 1e-12


def test_a_perfect_share_does_not_push_the_axis_past_100_percent():
    assert axis_over([1.0, 1.0], "share").ticks[-1][1] == "100.0%"


def test_eight_models_differ_in_both_colour_and_marker():
    models = [ModelEntry(str(place), str(place), place, False) for place in range(8)]
    assert len({model_styles.marker(who) for who in models}) == 8
    assert all(len({model_styles.colour(who, dark) for who in models}) == 8 for dark in (False, True))
