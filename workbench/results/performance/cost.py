"""What each model costs to run, as figures."""

from functools import partial

from workbench.analysis.intervals.quantiles import quantile
from workbench.domain.cost import Cost
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, Message
from workbench.results.answers import reply_costs
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.performance import messages
from workbench.results.tables import Cell, Grid, cell
from workbench.tasks.glossary import term

MEASURES = (
    *("latency_ms", "latency_p95_ms", "batch_latency_ms", "batch_latency_p95_ms", "throughput_per_s"),
    *("load_s", "peak_memory_mb", "file_size_mb", "energy_j_per_1000"),
)
ALL_MEASURES = (*MEASURES, *reply_costs.MEASURES)
SPEEDS = ("throughput_per_s", "tokens_per_s")
"""Of these, more is better."""


def _once(value: float | None, note: Message = NO_MESSAGE) -> Estimate:
    if value is None:
        return Estimate.undefined(messages.cost_unknown())
    return Estimate(value, n=1, note=note)


def cost_figures(cost: Cost) -> dict[str, Estimate]:
    if cost.problem:
        return dict.fromkeys(MEASURES, Estimate.undefined(cost.problem))
    batch = quantile(cost.batch_ms, 0.5)
    rate, slowest, fastest = (1_000 / ms if ms else None for ms in (batch.value, batch.high, batch.low))
    joules = None if cost.joules_per_case is None else 1_000 * cost.joules_per_case
    found = (
        quantile(cost.single_ms, 0.5),
        quantile(cost.single_ms, 0.95),
        batch,
        quantile(cost.batch_ms, 0.95),
        Estimate(rate, slowest, fastest, batch.n, note=batch.note),
        _once(cost.load_s),
        _once(cost.peak_memory_mb),
        _once(cost.file_mb),
        _once(joules, messages.energy_measured() if cost.energy_measured else messages.energy_estimated()),
    )
    return dict(zip(MEASURES, found, strict=True))


def costs_of(evaluation: Evaluation, name: str) -> dict[str, Estimate]:
    """Empty where the model was not timed."""
    if (cost := evaluation.run.costs.get(name)) is None:
        return {}
    found = evaluation.memo(
        f"costs of {name}", lambda: cost_figures(cost) | reply_costs.reply_costs(evaluation, name)
    )
    return {
        measure: evaluation.supplied.figure(measure, [], partial(found.__getitem__, measure))
        for measure in found
    }


def costed(evaluation: Evaluation) -> dict[ModelEntry, dict[str, Estimate]]:
    """The cost figures of each model that has any."""
    return {who: found for who in evaluation.models if (found := costs_of(evaluation, who.name))}


def measured(evaluation: Evaluation) -> list[str]:
    """Those that some model has."""
    figures = costed(evaluation).values()
    found = [name for name in ALL_MEASURES if any(name in each and each[name].defined for each in figures)]
    return found or list(MEASURES[:1])


def cost_grid(evaluation: Evaluation, models: list[ModelEntry]) -> Grid:
    """What each model costs to run."""
    figures, costs, lines = costed(evaluation), evaluation.run.costs, []
    for name in measured(evaluation):
        words = term(name)
        estimated = name == "energy_j_per_1000" and not all(costs[who.name].energy_measured for who in models)
        title = Cell(words.title + ", estimated" * estimated, words.term, tip=words.explanation)
        cells = (cell(figures[who][name], "amount") for who in models)
        lines.append((title, *(Cell(each.text, each.detail, each.note) for each in cells)))
    return Grid(("Cost", *(who.title for who in models)), tuple(lines))


def conditions(evaluation: Evaluation) -> str:
    """How the costs were measured, for a caption."""
    known = [cost for cost in evaluation.run.costs.values() if not cost.problem]
    timed = [cost for cost in known if cost.machine]
    replied = (
        "A language model’s times are those of the run’s own replies, with any waiting behind other requests."
    )
    if not timed:
        return replied * bool(known)
    sizes = " or ".join(dict.fromkeys(f"{cost.batch_size:,}" for cost in timed))
    return (
        f"Timed one model at a time, after warming up, on {timed[0].machine}, in batches of {sizes}. "
        "Figures vary from run to run, and will differ on other hardware." + f" {replied}" * (timed != known)
    )
