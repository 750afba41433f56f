"""Whether predicted numbers run high or low, and whether their stated ranges hold the truth."""

from workbench.domain.estimate import Estimate
from workbench.domain.message import caution, good, note
from workbench.domain.number_format import shown, shown_estimate
from workbench.findings.messages.phrases import share, size


@good
def no_clear_bias(model: str, error: Estimate) -> str:
    return (
        f"{model} does not clearly run high or low: predicted minus true is "
        f"{shown_estimate(error, 'amount')} on average."
    )


@caution
def biased(model: str, error: Estimate, mae: float, slight: bool) -> str:
    return (
        f"{model} predicts {'slightly ' * slight}too {'high' if error.above(0) else 'low'}, by "
        f"{shown_estimate(size(error), 'amount')} on average. Its average error is {shown(mae, 'amount')}."
    )


@note
def correct_its_level() -> str:
    return "Check whether these cases differ from those it was trained on, and have its level corrected."


def _hold(model: str, coverage: Estimate, cases: int) -> str:
    among = "cases" if coverage.n == cases else f"the {coverage.n:,} cases that have one, out of {cases:,}"
    return f"The ranges that {model} states hold the true number in {share(coverage)} of {among}"


@note
def range_coverage(model: str, coverage: Estimate, cases: int) -> str:
    return f"{_hold(model, coverage, cases)}. Set that against what they promise."


@caution
def ranges_too_narrow(model: str, coverage: Estimate, cases: int) -> str:
    return f"{_hold(model, coverage, cases)}, where such ranges usually promise 80% to 95%."


@note
def ask_what_ranges_promise() -> str:
    return "Ask what share they are meant to hold, and do not rely on them until they do."
