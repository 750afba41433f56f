"""What an audit of the evaluation itself found, as far as it belongs on page one."""

from collections.abc import Iterator

from workbench.domain.finding import Finding
from workbench.findings.messages import audit as messages
from workbench.results.audit import item_flags
from workbench.results.audit.audited_items import AuditedItems
from workbench.results.audit.benchrisk import RiskReview
from workbench.results.audit.items import ItemAudit, audit_of
from workbench.results.audit.parallel_versions import parallels
from workbench.results.evaluation import Evaluation

TOPIC = "audit"
_HALF = 50
_MOST_SEARCHED = 200_000
"""Beyond this, looking for copies would hold up every verdict. The audit's own page still looks."""


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    subject, audit = AuditedItems.of(evaluation), evaluation.setup.audit
    yield from evaluation.memo("faulty items", lambda: list(about_items(subject)))
    if "welfare" in audit.sources:
        # Suggested weights are for a future test, so they raise no concern about this one.
        moved = ranking(audit_of(evaluation), only="Welfare weights")
        yield from (finding for finding in moved if finding.is_concern)
    if audit.answers and (review := RiskReview(evaluation.setup)).answered:
        yield risk(review)


def about_items(subject: AuditedItems) -> Iterator[Finding]:
    """Faults in the cases themselves."""
    yield from _versions(subject)
    has_text = any(column.kind == "text" and column.role == "input" for column in subject.setup.columns)
    if has_text and len(subject.cases) <= _MOST_SEARCHED:
        torn = (flag for flag in item_flags.duplicates(subject) if flag.level == "problem")
        yield from (Finding(TOPIC, flag.message.with_severity("caution"), page="audit") for flag in torn)


def _versions(subject: AuditedItems) -> Iterator[Finding]:
    found = parallels(subject)
    if found and not found.problem and (faults := [each for each in found.differences if len(each.items)]):
        worst = faults[0]
        others = list(dict.fromkeys(each.version for each in faults if each.version != worst.version))
        message = messages.versions_disagree(
            worst.version, found.reference.name, worst.column, len(worst.items), worst.compared, others
        )
        yield Finding(TOPIC, message, page="audit")


def risk(review: RiskReview) -> Finding:
    """The test's BenchRisk scores, with the weakest."""
    lowest, asked = review.scores[review.weakest], len(review.catalogue.queries)
    message = messages.safeguards(review.mean, review.weakest, lowest, len(review.answered), asked)
    # A score that is low for want of answers says nothing against the test.
    weak = lowest < _HALF and review.first_answered == len(review.first)
    return Finding(TOPIC, message.with_severity("caution" if weak else "note"), page="audit")


def ranking(audit: ItemAudit, only: str | None = None) -> Iterator[Finding]:
    """Whether the order of the models depends on the weights."""
    if not audit.weightings or len(audit.weightings[0].places) < 2:
        return
    equal, *others = audit.weightings
    for each in others:
        if only not in (None, each.title) or len(each.places) < 2:
            continue
        before, after = ([who.title for who in w.leaders] for w in (equal, each))
        if each.places == equal.places:
            yield Finding(TOPIC, messages.same_order(each.title))
        elif set(each.leaders) & set(equal.leaders):
            yield Finding(TOPIC, messages.order_changes(each.title, after))
        else:
            message = messages.leader_changes(each.title, after, before, each.clear_lead)
            yield Finding(TOPIC, message if each.clear_lead else message.with_severity("note"), page="audit")
