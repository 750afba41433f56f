"""The report's section on the audit of the evaluation itself."""

from collections.abc import Iterator

from workbench.analysis.audit.benchrisk_catalogue import AREAS
from workbench.charts import audit as charts
from workbench.domain.finding import Finding, with_details
from workbench.domain.wording import counted
from workbench.findings import audit as sentences
from workbench.report import blocks, messages
from workbench.report.blocks import Block
from workbench.results.audit import benchrisk, item_flags, item_tables
from workbench.results.audit.benchrisk import RiskReview
from workbench.results.audit.benchrisk_evidence import proposal_for, proposals
from workbench.results.audit.items import ItemAudit, audit_of
from workbench.results.audit.parallel_versions import parallels
from workbench.results.evaluation import Evaluation
from workbench.results.tables import Cell, Grid
from workbench.tasks.glossary import term

TITLE = "Can this test itself be trusted?"
_RISKS_PER_AREA = 4
_ITEMS_LISTED = 8


def section(evaluation: Evaluation, *, individual: bool = False) -> Iterator[Block]:
    """`individual` allows single items to be named and quoted."""
    audit = audit_of(evaluation)
    checks = list(_checks(audit, individual))
    found = [each for block in checks if block["kind"] == "findings" for each in block["items"]]
    if not any(each["level"] in ("caution", "problem") for each in found):
        checks = blocks.details(*checks)
    parts = [*_authors(evaluation), *checks, *_items(audit, individual)]
    if any("detail" not in each for each in parts):
        yield blocks.heading(TITLE)
    yield from parts


def _authors(evaluation: Evaluation) -> Iterator[Block]:
    yield from _risk(evaluation)
    if own := evaluation.setup.audit.own_modes:
        yield blocks.heading("Risks added by the study's authors", 2)
        yield blocks.paragraph(
            f"These score {benchrisk.points(benchrisk.own_score(own))} of 100, by the same formula "
            "but apart from the "
            "catalogue. The authors set their severities and safeguards.",
            "before",
        )
        yield blocks.table(benchrisk.own_grid(own))


def _risk(evaluation: Evaluation) -> Iterator[Block]:
    review = RiskReview(evaluation.setup)
    if not review.answered:
        return
    yield blocks.heading("How well is the test guarded against misleading its readers?", 2)
    yield blocks.findings([sentences.risk(review)])
    yield blocks.paragraph(
        "The study's authors answered yes or no to questions about its safeguards. Each score is the "
        "share of "
        "one kind of risk that those safeguards remove, by a fixed formula; it is not a measurement, "
        "and has no "
        f"range. {review.progress} {review.scope}"
    )
    yield blocks.table(benchrisk.scores_grid(review))
    if review.chatbot:
        yield blocks.paragraph(benchrisk.standing(review), "quiet")
    if steps := review.next_steps():
        yield blocks.heading(benchrisk.NEXT_TITLE, 2)
        yield blocks.paragraph(benchrisk.NEXT_MEANS, "before")
        yield blocks.bullets(
            f"{benchrisk.gain_text(gain)}: {query.text} "
            f"({'Not answered' if review.answer(query) is None else 'No'}.)"
            for query, gain in steps
        )
    yield blocks.heading(benchrisk.OPEN_TITLE, 2)
    yield blocks.paragraph(f"{benchrisk.OPEN_MEANS} The largest come first. {benchrisk.OUR_AREAS}", "before")
    for area in AREAS:
        found = review.open_risks(area)
        more = [f"And {len(found) - _RISKS_PER_AREA} more."] * (len(found) > _RISKS_PER_AREA)
        lead = " It could be that:" * bool(found)
        yield blocks.paragraph(f"{area.title()}: {review.area_summary(area)}{lead}", "before")
        yield blocks.bullets([*(mode.description for mode in found[:_RISKS_PER_AREA]), *more])
    yield from _claims(evaluation, review)
    yield blocks.paragraph(benchrisk.CREDIT, "quiet")


def _claims(evaluation: Evaluation, review: RiskReview) -> Iterator[Block]:
    """What the scores rest on, so that a reader can challenge it."""
    found, rows = proposals(evaluation), []
    for query in review.answered:
        if review.adopted & set(query.numbers):
            proposal = proposal_for(query, found)
            backing = "The authors' word." if proposal is None else proposal.evidence
            if proposal and not proposal.answer:
                backing = f"The study suggests otherwise. {backing}"
            rows.append((Cell(query.text, "" if review.answer(query) else "Yes in part"), Cell(backing)))
    if rows:
        yield blocks.heading("Which safeguards are claimed?", 2)
        yield blocks.table(Grid(("Answered yes", "On what evidence"), tuple(rows)))


def _checks(audit: ItemAudit, individual: bool) -> Iterator[Block]:
    def told(flag: item_flags.Flag) -> Finding:
        names = flag.names or [audit.subject.name(row, 50) for row in flag.rows[:_ITEMS_LISTED]]
        if not (individual and names) or flag.level == "note":
            return Finding(sentences.TOPIC, flag.message)
        return Finding(sentences.TOPIC, with_details(flag.message, messages.for_example(names[:5])))

    versions = parallels(audit.subject)
    for title, raised in item_flags.checks(audit.subject, versions).items():
        # A study with no versions of its items has nothing to say about them.
        if versions or title != item_flags.PARALLEL_TITLE:
            yield blocks.heading(title, 2)
            if versions and title == item_flags.PARALLEL_TITLE and versions.described:
                yield blocks.paragraph(versions.described, "before")
            yield blocks.findings(map(told, raised))


def _items(audit: ItemAudit, individual: bool) -> Iterator[Block]:
    if not audit.present:
        return
    yield blocks.heading("Which items are worth most?", 2)
    yield blocks.paragraph(
        "Each case is an item of the test, judged on three axes (Haupt and others, 2026).", "before"
    )
    yield blocks.facts(
        (name.title(), f"{term(name).title}. {'' if axis.figures else 'Missing. '}{axis.about}")
        for name, axis in audit.axes.items()
    )
    yield blocks.paragraph(f"{audit.frontier_summary} {audit.doubt}")
    if not audit.no_frontier:
        up, across = (each.name for each in audit.present[:2])
        yield blocks.lines(charts.on_paper(charts.frontier_chart(audit, across, up)))
    if individual:
        lines, count = item_tables.ItemLines(audit), min(_ITEMS_LISTED, audit.size)
        yield blocks.paragraph(f"The {counted(count, 'item')} worth most. {item_tables.RANKS}", "before")
        yield blocks.table(lines.grid(audit.order[:count]))
    if audit.weightings:
        yield blocks.heading(charts.WEIGHTS_TITLE, 2)
        yield blocks.findings(sentences.ranking(audit))
        yield blocks.paragraph(charts.weights_chart(audit).subtitle, "before")
        yield blocks.table(item_tables.weights_grid(audit))
        yield blocks.paragraph(" ".join(item_tables.weights_notes(audit)), "quiet")
