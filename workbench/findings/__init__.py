"""What the figures show. These modules decide what is to be said, and `messages` words it."""

from dataclasses import dataclass, replace

from workbench.domain.finding import Finding
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.naming import Rewording
from workbench.domain.open_question import question_in
from workbench.domain.selection import InGroups
from workbench.findings import (
    audit,
    calibration,
    comparison,
    credit,
    drift,
    fairness,
    judges,
    kept_replies,
    language_scenarios,
    limitations,
    marks,
    missed_outcomes,
    quick_check,
    ratings,
    regression_bias,
    replies,
    robustness,
    sampling_weights,
    survival,
    verdict,
    weak_spots,
)
from workbench.findings.advice import advised
from workbench.findings.failed_criteria import reconciled
from workbench.results.case_words import rewording
from workbench.results.criteria.verdicts import check_criteria
from workbench.results.evaluation import Evaluation

_URGENCY = {"problem": 0, "caution": 1, "note": 2, "good": 3}
_FIRST = (
    "failure",
    "answers",
    "history",
    "ratings",
    "judges",
    "outcomes",
    "fairness",
    "calibration",
    "grades",
    "bias",
    "robustness",
    "language",
    "weak-spot",
    "time",
    "stability",
)
"""Among findings of one severity: what makes the figures unsafe, then harm to people, then the rest."""
_TOPICS = (
    *(
        replies,
        kept_replies,
        marks,
        missed_outcomes,
        calibration,
        survival,
        regression_bias,
        fairness,
        robustness,
    ),
    *(language_scenarios, weak_spots, drift, credit, ratings, judges, audit),
)
_APART = ("baselines", "depth", "criteria", "breaking", "untested")


@dataclass(frozen=True)
class Summary:
    """A study's verdict in a sentence, and all its findings."""

    headline: Message
    detail: Message
    findings: tuple[Finding, ...]
    caveats: Message = NO_MESSAGE
    """The part of `detail` without which the headline would mislead."""

    def about(self, *topics: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.topic in topics]

    @property
    def concerns(self) -> list[Finding]:
        """What a reviewer should look into, the most serious first."""
        serious = (f for f in self.findings if f.is_concern and f.topic not in _APART)
        return sorted(serious, key=lambda f: (_URGENCY[f.severity], (*_FIRST, f.topic).index(f.topic)))

    def risks(self, *, has_criteria: bool) -> list[Finding]:
        """With criteria, those are the verdict, so failing to beat a simple method joins the concerns."""
        behind = (f for f in self.about("baselines") if has_criteria and f.is_concern)
        return sorted([*self.concerns, *behind], key=lambda f: (not f.fails_criterion, _URGENCY[f.severity]))


def _waits(evaluation: Evaluation, finding: Finding) -> bool:
    """Whether it speaks of a measure or of groups that an open question withholds."""
    clauses = finding.selection.clauses if finding.selection else ()
    columns = [clause.column for clause in clauses if isinstance(clause, InGroups)]
    models = [finding.model] if finding.model else [who.name for who in evaluation.models]
    return bool((finding.measure or columns) and evaluation.withheld(finding.measure, models, columns))


def _verdict_waits(evaluation: Evaluation) -> bool:
    """Whether an open question withholds a criterion or the main measure, and not only a side matter."""
    main = (evaluation.supplied.estimate(who.name, evaluation.main) for who in evaluation.model_entries)
    checked = (each for found in check_criteria(evaluation).values() for each in found)
    return bool(evaluation.withholding) and (
        evaluation.all_withheld
        or any(question_in(each.note) for each in main)
        or any(each.waits_for for each in checked)
    )


def caveats(evaluation: Evaluation, asked: tuple[Message, ...] = ()) -> tuple[Message, ...]:
    """What no headline may be shown without. `asked` speaks of open questions."""
    return (
        language_scenarios.caveat(evaluation),
        survival.caveat(evaluation),
        ratings.caveat(evaluation),
        *fairness.caveats(evaluation),
        *asked,
        sampling_weights.caveat(evaluation.task),
    )


def _summary(evaluation: Evaluation) -> Summary:
    against_baselines = list(comparison.against_baselines(evaluation))
    findings = (
        *verdict.cautions(evaluation),
        *limitations.failures(evaluation),
        *against_baselines,
        *limitations.about_answers(evaluation),
        *(finding for topic in _TOPICS for finding in topic.findings(evaluation)),
        *limitations.about_cases(evaluation.task),
        *survival.not_tested(evaluation),
        *limitations.not_tested(evaluation),
    )
    findings += tuple(quick_check.open_questions(evaluation, findings))
    findings = tuple(each for each in findings if not _waits(evaluation, each))
    asked = verdict.open_questions(evaluation)
    asked_first = _verdict_waits(evaluation)
    beside = caveats(evaluation, asked * (not asked_first))
    sentences = (
        *asked * asked_first,
        verdict.headline(evaluation),
        *(
            [
                ratings.headline(evaluation.panel, critical=False)
                if evaluation.panel
                else judges.headline(evaluation)
            ]
            if evaluation.unmarked
            else [comparison.headline(evaluation, against_baselines), comparison.best_model(evaluation)]
        ),
        *beside,
    )
    headline, *detail = filter(None, sentences)
    advice = (advised(evaluation, each) for each in findings)
    return Summary(headline, joined(*detail), tuple(reconciled(evaluation, advice)), joined(*beside))


def _in_own_words(summary: Summary, words: Rewording) -> Summary:
    told = words.message
    findings = (
        replace(each, message=told(each.message), cause=told(each.cause), advice=told(each.advice))
        for each in summary.findings
    )
    return replace(
        summary, headline=told(summary.headline), detail=told(summary.detail), findings=tuple(findings)
    )


def summarise(evaluation: Evaluation) -> Summary:
    """Worked out once for each evaluation."""
    return evaluation.memo("summary", lambda: _in_own_words(_summary(evaluation), rewording(evaluation.task)))
