import warnings

import pytest

import workbench


@pytest.fixture
def asked(figures):
    """One measure of a model named "m", and the open questions by their keys."""

    def asked(model, cases, measure="auc", **options):
        with warnings.catch_warnings(action="ignore"):
            found = workbench.evaluate(cases, outcome="y", models={"m": model}, baselines=False, **options)
        return figures(found.results)(measure, "m").value, {each.key: each for each in found.questions}

    return asked
