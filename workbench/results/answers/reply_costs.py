"""What a language model's replies took: tokens, time and money."""

import numpy as np

from workbench.analysis.intervals import means
from workbench.analysis.intervals.quantiles import quantile
from workbench.domain.answers import REPLY, Answers
from workbench.domain.estimate import Estimate
from workbench.results.answers import messages
from workbench.results.evaluation import Evaluation

MEASURES = ("tokens_per_s", "price_per_1000")


def written(evaluation: Evaluation, name: str) -> Answers | None:
    """Its answers to the cases as supplied, if it wrote them during the run."""

    def read() -> Answers | None:
        entry = evaluation.run.entry(name, evaluation.supplied.case_set)
        facts = evaluation.run.facts.get(name)
        if not (entry and entry.answers and facts and facts.generates):
            return None
        answers = Answers(evaluation.read(entry.answers))
        return answers if REPLY in answers.table.column_names else None

    return evaluation.memo(f"replies of {name}", read)


def price_per_1000(evaluation: Evaluation, name: str) -> Estimate:
    """What 1,000 replies cost, from their token counts and the prices that the user gave."""
    prices, answers = evaluation.setup.model(name).prices, written(evaluation, name)
    if answers is None or not prices.given:
        return Estimate.undefined(messages.no_prices())
    replies = answers.replies or []
    costs = np.array(
        [
            np.nan
            if first.input_tokens is None or first.output_tokens is None
            else sum(prices.of(each.input_tokens or 0, each.output_tokens or 0) for each in (first, *others))
            for first, others in zip(replies, answers.repeats or [[]] * len(replies), strict=True)
        ]
    )
    if not len(rows := np.flatnonzero(~np.isnan(costs))):
        return Estimate.undefined(messages.no_token_counts())
    return means.mean(1_000 * costs[rows], evaluation.task.design(rows), bounds=(0, np.inf))


def reply_costs(evaluation: Evaluation, name: str) -> dict[str, Estimate]:
    """Empty unless the study has a language model."""
    if not any(facts.generates for facts in evaluation.run.facts.values()):
        return {}
    if written(evaluation, name) is None:
        return dict.fromkeys(MEASURES, Estimate.undefined(messages.wrote_no_replies()))
    rates = cost.tokens_per_s if (cost := evaluation.run.costs.get(name)) else ()
    speed = quantile(rates, 0.5) if rates else Estimate.undefined(messages.no_token_rate())
    return dict(zip(MEASURES, (speed, price_per_1000(evaluation, name)), strict=True))
