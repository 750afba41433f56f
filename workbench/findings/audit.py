"""What an audit of the evaluation itself found, as far as it belongs on page one."""

from collections.abc import Iterator

from workbench.domain.finding import Finding, worded
from workbench.domain.wording import counted, listed, quoted
from workbench.results.audit import item_flags
from workbench.results.audit.audited_items import AuditedItems
from workbench.results.audit.benchrisk import RiskReview, points
from workbench.results.audit.items import ItemAudit, audit_of
from workbench.results.audit.parallel_versions import parallels
from workbench.results.evaluation import Evaluation
from workbench.tasks.glossary import term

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
        yield from (finding for finding in moved if finding.level == "caution")
    if audit.answers:
        yield risk(RiskReview(evaluation.setup))


def about_items(subject: AuditedItems) -> Iterator[Finding]:
    """Faults in the cases themselves."""
    yield from _versions(subject)
    has_text = any(column.kind == "text" and column.role == "input" for column in subject.setup.columns)
    if has_text and len(subject.cases) <= _MOST_SEARCHED:
        torn = (flag for flag in item_flags.duplicates(subject) if flag.level == "problem")
        yield from (worded(TOPIC, "caution", flag.message, page="audit") for flag in torn)


def _versions(subject: AuditedItems) -> Iterator[Finding]:
    found = parallels(subject)
    if found and not found.problem and (faults := [each for each in found.differences if len(each.items)]):
        worst = faults[0]
        others = list(dict.fromkeys(each.version for each in faults if each.version != worst.version))
        more = f" There are differences in {listed(map(quoted, others), most=4)} too." if others else ""
        yield worded(
            TOPIC,
            "problem",
            f"Versions of the same items disagree: in {quoted(worst.version)}, {quoted(worst.column)} "
            "differs "
            f"from {quoted(found.reference.name)} on {len(worst.items):,} of "
            f"{counted(worst.compared, 'item')}."
            f"{more} A gap between versions may be the test's fault rather than a model's.",
            page="audit",
        )


def risk(review: RiskReview) -> Finding:
    lowest, asked = review.scores[review.weakest], len(review.catalogue.queries)
    partly = f" Only {len(review.answered)} of {asked} questions are answered; the rest count as no."
    return worded(
        TOPIC,
        "caution" if lowest < _HALF else "note",
        f"By its authors' own answers, this test's safeguards score {points(review.mean)} of 100 on average "
        f"(BenchRisk). The weakest is {review.weakest} ({quoted(term(review.weakest).title.lower())}), "
        f"at {points(lowest)}." + partly * (len(review.answered) < asked),
        page="audit",
    )


def ranking(audit: ItemAudit, only: str | None = None) -> Iterator[Finding]:
    """Whether the order of the models depends on the weights."""
    if not audit.weightings or len(audit.weightings[0].places) < 2:
        return
    equal, *others = audit.weightings
    for each in others:
        if only not in (None, each.title) or len(each.places) < 2:
            continue
        under = f"Under {each.title.lower()}"
        before, after = (listed(who.title for who in w.leaders) for w in (equal, each))
        if each.places == equal.places:
            yield worded(
                TOPIC, "note", f"{under}, the models stand in the same order as under equal weights."
            )
        elif set(each.leaders) & set(equal.leaders):
            yield worded(TOPIC, "note", f"{under}, the order changes in part. First place: {after}.")
        else:
            sure = "beyond chance" if each.clear_lead else "small enough to be chance"
            yield worded(
                TOPIC,
                "caution" if each.clear_lead else "note",
                f"{under}, first place goes to {after} instead of {before}. The lead is {sure}.",
                page="audit",
            )
