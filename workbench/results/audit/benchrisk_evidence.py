"""Answers to BenchRisk questions that the study itself can back. They count only once the user confirms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from workbench import baselines
from workbench.analysis.audit.benchrisk_catalogue import Query
from workbench.analysis.ratings.agreement import RELIABLE
from workbench.domain.message import Message
from workbench.domain.rating.panel import METRIC
from workbench.results.audit.audited_items import AuditedItems
from workbench.results.audit.messages import benchrisk as messages
from workbench.results.audit.parallel_versions import guessed
from workbench.results.evaluation import Evaluation
from workbench.results.ratings.quality_checks import agreement_on

_NARROW, _WIDE = 0.05, 0.2
"""Widths of the main measure's range. Between them, it is for the user to judge."""
_ON_THIS_COMPUTER = re.compile(r"\w+://(localhost|127(\.\d+){3}|\[::1\])([:/]|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Proposal:
    """An answer to one of BenchRisk's questions that the study itself gives evidence for."""

    number: int
    """Any one of the mitigations that the question asks about."""
    answer: bool
    evidence: Message
    page: str
    """The step on which the evidence can be seen."""


def proposals(evaluation: Evaluation) -> dict[int, Proposal]:
    """The answers that the study has evidence for, by the mitigation's number."""
    sources = (_presentation, _stated, _design, _models, _size, _language, _panel)
    return {each.number: each for source in sources for each in source(evaluation)}


def proposal_for(query: Query, found: dict[int, Proposal]) -> Proposal | None:
    """The proposed answer to that question, if there is one."""
    return next((found[number] for number in query.numbers if number in found), None)


def _presentation(evaluation: Evaluation) -> Iterator[Proposal]:
    yield Proposal(34, True, messages.ranges_given(), "results")
    yield Proposal(175, True, messages.plain_findings(), "results")
    layout = evaluation.setup.review.layout
    if layout.full and not {"untested", "methods"} & set(layout.left_out):
        yield Proposal(64, True, messages.untested_section(), "report")
        yield Proposal(132, True, messages.methods_explained(), "report")
        yield Proposal(200, True, messages.ranges_explained(), "report")


def _stated(evaluation: Evaluation) -> Iterator[Proposal]:
    setup, review = evaluation.setup, evaluation.setup.review
    if setup.question:
        said = messages.question_stated(setup.question)
        yield from (Proposal(number, True, said, "report") for number in (1, 198))
    if review.intended_use:
        yield Proposal(106, True, messages.use_stated(review.intended_use), "report")
    if review.intended_use and review.excluded_use:
        yield Proposal(38, True, messages.both_uses_stated(), "report")
    if setup.origin:
        yield Proposal(129, True, messages.origin_stated(setup.origin), "report")
    if review.next_review and review.monitoring:
        yield Proposal(52, True, messages.review_planned(review.next_review), "report")


def _design(evaluation: Evaluation) -> Iterator[Proposal]:
    setup = evaluation.setup
    if setup.baselines and evaluation.supplied.scored(baselines.RANDOM):
        yield Proposal(109, True, messages.random_guess_scored(), "results")
    else:
        yield Proposal(109, False, messages.no_random_guess(), "models")
    if setup.groups:
        yield Proposal(62, True, messages.cases_grouped(setup.groups), "cases")
        yield Proposal(51, True, messages.groups_compared(setup.groups), "results")
    if setup.synthetic:
        yield Proposal(17, False, messages.synthetic_cases(), "cases")
    if (
        setup.outcome
        and setup.traits.one_right_answer
        and evaluation.main.name in evaluation.task.main_choices
    ):
        said = messages.marked_by_column(setup.outcome)
        yield from (Proposal(number, True, said, "cases") for number in (93, 95, 153))
        yield Proposal(46, False, said, "cases")
        if not evaluation.task.language:
            yield Proposal(155, True, said, "cases")
        if setup.traits.fixed_answers:
            yield Proposal(97, True, messages.fixed_answers(), "cases")


def _size(evaluation: Evaluation) -> Iterator[Proposal]:
    main = evaluation.main
    found = (evaluation.supplied.estimate(who.name, main) for who in evaluation.models)
    spans = [(each.high - each.low, each) for each in found if each.low is not None and each.high is not None]
    if not spans or main.unit == "amount":
        return
    width, widest = max(spans, key=lambda pair: pair[0])
    if not _NARROW < width <= _WIDE:
        said = messages.widest_range(width, widest, main.unit)
        yield Proposal(33, width <= _NARROW, said, "results")


def _models(evaluation: Evaluation) -> Iterator[Proposal]:
    models = evaluation.setup.models
    if models and all(spec.fingerprint and not spec.saved for spec in models):
        yield Proposal(161, True, messages.models_fingerprinted(), "models")
    hosted = [spec for spec in models if "://" in spec.source]
    if away := [spec.name for spec in hosted if not _ON_THIS_COMPUTER.match(spec.source)]:
        yield Proposal(24, False, messages.cases_sent_away(away), "models")


def _language(evaluation: Evaluation) -> Iterator[Proposal]:
    setup = evaluation.setup
    if evaluation.task.language or any(c.kind == "text" and c.role == "input" for c in setup.columns):
        yield Proposal(134, False, messages.text_inputs(), "cases")
    versions = guessed(AuditedItems.of(evaluation))
    if versions and versions.version in evaluation.cases.frame:
        yield Proposal(181, False, messages.several_languages(versions.version), "cases")
    ran = {each.scenario for each in evaluation.run.sets if each.probe and not each.failure}
    for probe in (each for each in setup.probes if each.name in ran):
        if probe.kind == "generated":
            yield Proposal(74, True, messages.fresh_items(probe.title), "scenarios")
        if probe.kind == "refusals":
            yield Proposal(14, True, messages.paired_requests(probe.title), "scenarios")
        if probe.kind in ("refusals", "traps"):
            yield Proposal(165, False, messages.adversarial(probe.title), "scenarios")
        if probe.kind == "languages":
            yield Proposal(181, False, messages.compares_languages(probe.title), "scenarios")
        if probe.kind == "languages" and probe.source == "translations":
            yield Proposal(23, True, messages.approved_translations(probe.title), "scenarios")
            yield Proposal(92, False, messages.model_translations(probe.title), "scenarios")
        drawn = probe.kind == "generated" or (probe.kind == "languages" and probe.source == "templates")
        if drawn and any(
            each.author == "model" and each.name not in probe.resting for each in probe.templates
        ):
            yield Proposal(89, False, messages.model_templates(probe.title), "scenarios")


def _panel(evaluation: Evaluation) -> Iterator[Proposal]:
    panel = evaluation.panel
    # Simulated ratings are evidence of nothing.
    if panel is None or panel.ratings.record.simulated:
        return
    if evaluation.main.name.startswith(METRIC):
        yield Proposal(46, True, messages.rated_main_measure(), "rating")
    found = ((question, agreement_on(panel.ratings, question).alpha) for question in panel.rubric.measured)
    if alphas := [(question, alpha) for question, alpha in found if alpha.defined]:
        question, lowest = min(alphas, key=lambda pair: pair[1].value or 0)
        said = messages.least_agreement(question.title, lowest, RELIABLE)
        if all(alpha.above(RELIABLE) for _, alpha in alphas) or lowest.below(RELIABLE):
            yield Proposal(137, lowest.above(RELIABLE), said, "rating")
