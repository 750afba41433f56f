"""The report's methods and terms: only those that this study uses."""

import tomllib
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement

from workbench import paths
from workbench.domain.wording import listed
from workbench.report import blocks
from workbench.report.blocks import Block
from workbench.results.credit.portfolio import has_back_test
from workbench.results.credit.stability import PSI
from workbench.results.evaluation import Evaluation
from workbench.results.performance.impact_ratio import IMPACT
from workbench.results.weak_spots.confirmed_slices import weak_spots
from workbench.tasks.glossary import Term
from workbench.tasks.serial_errors import paired_design


def section(evaluation: Evaluation) -> Iterator[Block]:
    task, setup, sets = evaluation.task, evaluation.setup, evaluation.run.sets
    shown = evaluation.models or evaluation.baselines
    scored = [each for who in shown if (each := evaluation.supplied.scored(who.name))]
    used = {name: m.words for name, m in task.metrics.items() if any(not m.lacking(s) for s in scored)}
    searched = not task.open_ended and weak_spots(evaluation).searched
    topics = {
        "all": True,
        "criteria": setup.review.standing,
        "baselines": evaluation.baselines,
        "censoring"
        if task.traits.censored
        else "numbers"
        if task.numeric
        else "classes": not task.open_ended,
        "ranking" if task.cases.units is None else "ranking_by_unit": "auc" in used
        and not task.traits.censored,
        "in_time": any(
            paired_design(*pair).times is not None for pair in combinations_with_replacement(scored, 2)
        ),
        "ratings": evaluation.panel,
        "checked_marks": any(each.checks is not None and each.checks["seen"].any() for each in scored),
        "counts": "f1" in used,
        "calibration": "ece" in used,
        "back_test": has_back_test(setup, evaluation.run),
        "stability": evaluation.run.references,
        "sampling_weights": task.weights is not None,
        "scenarios": setup.scenarios,
        "weights": any(each.weighted for each in sets),
        "other_cases": any(each.other and not each.probe for each in sets),
        "attacks": any(each.attacked for each in sets),
        "probes": any(each.probe for each in sets),
        "weak_spots": searched,
        "record": True,
    }
    yield blocks.heading("Methods and terms")
    texts = tomllib.loads(paths.resource("report", "methods.toml").read_text(encoding="utf-8"))
    yield blocks.bullets(text for topic, wanted in topics.items() if wanted for text in texts[topic]) | {
        "small": True
    }
    general = {
        "range": True,
        "baseline": evaluation.baselines,
        "p_value": True,
        "fingerprint": True,
        "slice": searched,
        "noise_floor": "ece" in used,
        "uncertainty": "ece" in used,
        PSI: evaluation.run.references,
        IMPACT: task.favourable and setup.protected,
    }
    terms = [*(task.words(name) for name, wanted in general.items() if wanted), *used.values()]
    decisive = {evaluation.main.name, *(each.metric for each in setup.review.standing)}
    first = [task.words("range"), *(words for name, words in used.items() if name in decisive)]

    def explained(some: Iterable[Term]) -> Block:
        return blocks.facts((term.full, term.explanation) for term in some) | {"small": True}

    yield explained(first)
    yield from blocks.details(explained(term for term in terms if term not in first))
    versions = (f"{name} {number}" for name, number in evaluation.run.versions.items())
    yield blocks.paragraph(f"Run with {listed(versions)}.", "quiet")
