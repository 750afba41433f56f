"""Do predicted numbers run high or low, and do their stated ranges hold the truth?"""

from collections.abc import Iterator

from workbench.analysis.intervals.sample_size import widened
from workbench.domain.estimate import Estimate
from workbench.domain.finding import Finding
from workbench.domain.selection import Selection
from workbench.findings.messages import regression_bias as messages
from workbench.results.evaluation import Evaluation, ModelEntry

_SLIGHT = 0.25
"""With enough cases any lean is beyond chance. One under this share of the average error is only noted."""
_LEAST_PROMISED = 0.8
"""A range does not say how sure it is meant to be, but few promise less than this."""


def _bias(model: ModelEntry, error: Estimate, mae: float, looks: int) -> Finding:
    sure = widened(error, looks)
    if not (sure.above(0) or sure.below(0)):
        message, borderline = messages.no_clear_bias(model.title, error), error.above(0) or error.below(0)
        return Finding("bias", message.with_severity("note") if borderline else message, model.name)
    slight = abs(error.value or 0) < _SLIGHT * mae
    message = messages.biased(model.title, error, mae, slight)
    if slight:
        return Finding("bias", message.with_severity("note"), model.name, measure="mean_error")
    advice = messages.correct_its_level()
    return Finding("bias", message, model.name, Selection(), measure="mean_error", advice=advice)


def _ranges(model: ModelEntry, held: Estimate, cases: int, looks: int) -> Finding:
    if not widened(held, looks).below(_LEAST_PROMISED):
        return Finding("bias", messages.range_coverage(model.title, held, cases), model.name)
    message = messages.ranges_too_narrow(model.title, held, cases)
    return Finding("bias", message, model.name, advice=messages.ask_what_ranges_promise())


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    scored_set, metrics, looks = evaluation.supplied, evaluation.task.metrics, len(evaluation.models)
    for model in evaluation.models if evaluation.task.numeric else ():
        if {"mean_error", "mae"} <= metrics.keys():
            error, mae = (scored_set.estimate(model.name, metrics[name]) for name in ("mean_error", "mae"))
            if error.low is not None:
                yield _bias(model, error, mae.value or 0, looks)
        if "interval_coverage" in metrics:
            held = scored_set.estimate(model.name, metrics["interval_coverage"])
            if held.defined:
                yield _ranges(model, held, int(evaluation.task.known.sum()), looks)
