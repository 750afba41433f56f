"""Answers to BenchRisk questions that the study itself can back. They count only once the user confirms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from workbench import baselines
from workbench.analysis.audit.benchrisk_catalogue import Query
from workbench.analysis.ratings.agreement import RELIABLE
from workbench.domain.number_format import shown_estimate, shown_gap
from workbench.domain.rating.panel import METRIC
from workbench.domain.wording import counted, listed, quoted, shortened
from workbench.results.audit.audited_items import AuditedItems
from workbench.results.audit.parallel_versions import guessed
from workbench.results.evaluation import Evaluation
from workbench.results.ratings.quality_checks import agreement_on

_NARROW, _WIDE = 0.05, 0.2
"""Widths of the main measure's range. Between them, it is for the user to judge."""
_ON_THIS_COMPUTER = re.compile(r"\w+://(localhost|127(\.\d+){3}|\[::1\])([:/]|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Proposal:
    number: int
    """Any one of the mitigations that the question asks about."""
    answer: bool
    evidence: str
    page: str
    """The step on which the evidence can be seen."""


def proposals(evaluation: Evaluation) -> dict[int, Proposal]:
    sources = (_presentation, _stated, _design, _models, _size, _language, _panel)
    return {each.number: each for source in sources for each in source(evaluation)}


def proposal_for(query: Query, found: dict[int, Proposal]) -> Proposal | None:
    return next((found[number] for number in query.numbers if number in found), None)


def _presentation(evaluation: Evaluation) -> Iterator[Proposal]:
    yield Proposal(34, True, "The results and the report give each figure with its 95% range.", "results")
    yield Proposal(175, True, "The results open with findings in plain sentences.", "results")
    layout = evaluation.setup.review.layout
    if layout.full and not {"untested", "methods"} & set(layout.left_out):
        yield Proposal(64, True, "The report has a section on what was not tested.", "report")
        yield Proposal(132, True, "The report explains its methods and each measure.", "report")
        yield Proposal(200, True, "The report's methods say how to read the ranges.", "report")


def _stated(evaluation: Evaluation) -> Iterator[Proposal]:
    setup, review = evaluation.setup, evaluation.setup.review
    if setup.question:
        said = f"Page one of the report asks: {quoted(shortened(setup.question, 120))}"
        yield from (Proposal(number, True, said, "report") for number in (1, 198))
    if review.intended_use:
        yield Proposal(
            106, True, f"The intended use: {quoted(shortened(review.intended_use, 120))}", "report"
        )
    if review.intended_use and review.excluded_use:
        yield Proposal(38, True, "The report states both the intended and the excluded use.", "report")
    if setup.origin:
        yield Proposal(129, True, f"The cases' origin: {quoted(shortened(setup.origin, 120))}", "report")
    if review.next_review and review.monitoring:
        when = f"{review.next_review.day} {review.next_review:%B %Y}"
        yield Proposal(
            52, True, f"The study has a monitoring plan, and its next review is on {when}.", "report"
        )


def _design(evaluation: Evaluation) -> Iterator[Proposal]:
    setup = evaluation.setup
    if setup.baselines and evaluation.supplied.scored(baselines.RANDOM):
        yield Proposal(109, True, "A random guess is scored beside the models.", "results")
    else:
        yield Proposal(109, False, "These results have no random guess to compare with.", "models")
    if setup.groups:
        by = listed(map(quoted, setup.groups), most=4)
        yield Proposal(62, True, f"The cases are grouped by {by}.", "cases")
        yield Proposal(51, True, f"The results are compared between groups of {by}.", "results")
    if setup.synthetic:
        yield Proposal(17, False, "The cases are synthetic.", "cases")
    if (
        setup.outcome
        and setup.traits.one_right_answer
        and evaluation.main.name in evaluation.task.main_choices
    ):
        said = f"Each answer is marked by comparing it with the column {quoted(setup.outcome)}."
        yield from (Proposal(number, True, said, "cases") for number in (93, 95, 153))
        yield Proposal(46, False, said, "cases")
        if not evaluation.task.language:
            yield Proposal(155, True, said, "cases")
        if setup.traits.fixed_answers:
            yield Proposal(97, True, "Each answer must be one of a fixed set.", "cases")


def _size(evaluation: Evaluation) -> Iterator[Proposal]:
    main = evaluation.main
    found = (evaluation.supplied.estimate(who.name, main) for who in evaluation.models)
    spans = [(each.high - each.low, each) for each in found if each.low is not None and each.high is not None]
    if not spans or main.unit == "amount":
        return
    width, widest = max(spans, key=lambda pair: pair[0])
    if not _NARROW < width <= _WIDE:
        said = (
            f"With {counted(widest.n, 'case')}, the widest range of the main measure spans "
            f"{shown_gap(width, main.unit)}: {shown_estimate(widest, main.unit)}."
        )
        yield Proposal(33, width <= _NARROW, said, "results")


def _models(evaluation: Evaluation) -> Iterator[Proposal]:
    models = evaluation.setup.models
    if models and all(spec.fingerprint and not spec.saved for spec in models):
        yield Proposal(161, True, "Every model is recorded with a fingerprint of its file.", "models")
    hosted = [spec for spec in models if "://" in spec.source]
    if away := [spec.name for spec in hosted if not _ON_THIS_COMPUTER.match(spec.source)]:
        yield Proposal(24, False, f"The cases are sent to another computer, for {listed(away)}.", "models")


def _language(evaluation: Evaluation) -> Iterator[Proposal]:
    setup = evaluation.setup
    if evaluation.task.language or any(c.kind == "text" and c.role == "input" for c in setup.columns):
        yield Proposal(134, False, "The models are given text.", "cases")
    versions = guessed(AuditedItems.of(evaluation))
    if versions and versions.version in evaluation.cases.frame:
        yield Proposal(
            181, False, f"The cases are in several languages: see {quoted(versions.version)}.", "cases"
        )
    ran = {each.scenario for each in evaluation.run.sets if each.probe and not each.failure}
    for probe in (each for each in setup.probes if each.name in ran):
        name = f"The scenario {quoted(probe.title)}"
        if probe.kind == "generated":
            yield Proposal(
                74, True, f"{name} draws fresh items for each seed, and scores them apart.", "scenarios"
            )
        if probe.kind == "refusals":
            yield Proposal(14, True, f"{name} pairs each improper request with an ordinary one.", "scenarios")
        if probe.kind in ("refusals", "traps"):
            yield Proposal(165, False, f"{name} tries to lead the models astray.", "scenarios")
        if probe.kind == "languages":
            yield Proposal(181, False, f"{name} compares languages.", "scenarios")
        if probe.kind == "languages" and probe.source == "translations":
            yield Proposal(23, True, f"{name} uses only translations that a speaker approved.", "scenarios")
            yield Proposal(92, False, f"{name} uses translations drafted by a model.", "scenarios")
        drawn = probe.kind == "generated" or (probe.kind == "languages" and probe.source == "templates")
        if drawn and any(
            each.author == "model" and each.name not in probe.resting for each in probe.templates
        ):
            yield Proposal(89, False, f"{name} uses model-written templates.", "scenarios")


def _panel(evaluation: Evaluation) -> Iterator[Proposal]:
    panel = evaluation.panel
    # Simulated ratings are evidence of nothing.
    if panel is None or panel.ratings.record.simulated:
        return
    if evaluation.main.name.startswith(METRIC):
        yield Proposal(46, True, "The main measure is the panel's own rating.", "rating")
    found = ((question, agreement_on(panel.ratings, question).alpha) for question in panel.rubric.measured)
    if alphas := [(question, alpha) for question, alpha in found if alpha.defined]:
        question, lowest = min(alphas, key=lambda pair: pair[1].value or 0)
        said = (
            f"The raters agree least on {quoted(question.title)}, with an alpha of "
            f"{shown_estimate(lowest, 'index')}; {RELIABLE} counts as reliable."
        )
        if all(alpha.above(RELIABLE) for _, alpha in alphas) or lowest.below(RELIABLE):
            yield Proposal(137, lowest.above(RELIABLE), said, "rating")
