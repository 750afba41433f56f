"""Do predicted numbers run high or low, and do their stated ranges hold the truth?"""

from collections.abc import Iterator

from workbench.analysis.intervals.sample_size import widened
from workbench.domain.estimate import Estimate
from workbench.domain.finding import Finding, worded
from workbench.domain.number_format import shown, shown_estimate
from workbench.domain.selection import Selection
from workbench.results.evaluation import Evaluation, ModelEntry

_SLIGHT = 0.25
"""With enough cases any lean is beyond chance. One under this share of the average error is only noted."""
_LEAST_PROMISED = 0.8
"""A range does not say how sure it is meant to be, but few promise less than this."""


def _lean(model: ModelEntry, error: Estimate, mae: float, looks: int) -> Finding:
    sure = widened(error, looks)
    if not (sure.above(0) or sure.below(0)):
        text = (
            f"{model.title} does not clearly run high or low: predicted minus true is "
            f"{shown_estimate(error, 'amount')} on average."
        )
        return worded("bias", "note" if error.above(0) or error.below(0) else "good", text, model.name)
    size, side = (error, "high") if error.above(0) else (error.negated(), "low")
    slight = (size.value or 0) < _SLIGHT * mae
    text = (
        f"{model.title} predicts {'slightly ' * slight}too {side}, by {shown_estimate(size, 'amount')} on "
        f"average. Its average error is {shown(mae, 'amount')}."
    )
    if slight:
        return worded("bias", "note", text, model.name)
    advice = "Check whether these cases differ from those it was trained on, and have its level corrected."
    return worded("bias", "caution", text, model.name, Selection(), measure="mean_error", advice=advice)


def _ranges(model: ModelEntry, held: Estimate, cases: int, looks: int) -> Finding:
    share = shown_estimate(held, "share")
    among = "cases" if held.n == cases else f"the {held.n:,} cases that have one, out of {cases:,}"
    text = f"The ranges that {model.title} states hold the true number in {share} of {among}"
    if not widened(held, looks).below(_LEAST_PROMISED):
        return worded("bias", "note", f"{text}. Set that against what they promise.", model.name)
    return worded(
        "bias",
        "caution",
        f"{text}, where such ranges usually promise 80% to 95%.",
        model.name,
        advice="Ask what share they are meant to hold, and do not rely on them until they do.",
    )


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    scored_set, metrics, looks = evaluation.supplied, evaluation.task.metrics, len(evaluation.models)
    for model in evaluation.models if evaluation.task.numeric else ():
        error, mae, held = (
            scored_set.estimate(model.name, metrics[name])
            for name in ("mean_error", "mae", "interval_coverage")
        )
        if error.low is not None:
            yield _lean(model, error, mae.value or 0, looks)
        if held.defined:
            yield _ranges(model, held, int(evaluation.task.known.sum()), looks)
