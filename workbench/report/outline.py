"""Which sections the report has, and in what order."""

import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from workbench import paths
from workbench.domain.cached import cached_property
from workbench.domain.frozen import Frozen
from workbench.domain.review_settings import Layout
from workbench.domain.selection import Selection
from workbench.domain.wording import counted, day
from workbench.findings import Summary
from workbench.report import (
    answers,
    appendices,
    audit,
    blocks,
    credit,
    decisions,
    first_page,
    framing,
    history,
    judges,
    language_profile,
    methods,
    participants,
    ratings,
    responses,
    sections,
    stress,
    survival,
    weak_spots,
)
from workbench.report.blocks import Block
from workbench.report.overview import Overview, overview
from workbench.results.case_words import rewording
from workbench.results.evaluation import Evaluation
from workbench.results.participants.characteristics import characteristics
from workbench.results.weak_spots import confirmed_slices

SINGLE_CASES, TABLES = "cases", "tables"
_QUOTING = ("responses", "ratings", "judges", "audit")
"""Sections that may hold other people's sentences, which must stay as they were written."""


class Emphasis(Frozen):
    """How a kind of review shapes its report. Both lists name `SECTIONS`."""

    title: str = "Model evaluation"
    first: tuple[str, ...] = ()
    """What its readers look for, straight after the criteria and what was tested."""
    aside: tuple[str, ...] = ()
    """Kept for the full tables, unless they hold a concern."""


@dataclass(frozen=True)
class ReportContext:
    """All that the sections of a report are written from."""

    evaluation: Evaluation
    summary: Summary
    history: history.History
    selection: Selection
    out_of_date: bool
    layout: Layout

    @cached_property
    def emphasis(self) -> Emphasis:
        kinds = tomllib.loads(paths.resource("review_kinds.toml").read_text(encoding="utf-8"))
        return Emphasis(**kinds.get(self.evaluation.setup.review.kind, {}).get("report", {}))

    @cached_property
    def overview(self) -> Overview:
        return overview(self.evaluation, self.summary)

    @property
    def log(self) -> list[responses.Logged]:
        return responses.log(self.evaluation.setup.review, self.summary, self.overview)

    @property
    def individual(self) -> bool:
        """Whether single cases may be named and quoted."""
        return self.layout.full and SINGLE_CASES in self.layout.appendices

    @property
    def details(self) -> bool:
        """Whether the blocks for the appendix of full tables are wanted. Some are slow to make."""
        return TABLES in self.layout.appendices

    def reworded(self, part: Any) -> Any:
        words = rewording(self.evaluation.task)
        return blocks.reworded(part, words) if words else part


@dataclass(frozen=True)
class Section:
    """One with nothing to say yields no block."""

    title: str
    write: Callable[[ReportContext], Iterable[Block]]
    optional: bool = True


def _audit(m: ReportContext) -> Iterable[Block]:
    return audit.section(m.evaluation, individual=m.individual)


def _responses(m: ReportContext) -> Iterable[Block]:
    return responses.section(m.log)


def _calibration(m: ReportContext) -> Iterable[Block]:
    if m.evaluation.task.traits.censored:
        return survival.calibration(m.evaluation, m.summary)
    return sections.reliability(m.evaluation, m.summary, details=m.details)


def _decisions(m: ReportContext) -> Iterable[Block]:
    if m.evaluation.task.traits.censored:
        return survival.decisions(m.evaluation)
    return decisions.decisions(m.evaluation, details=m.details)


SECTIONS = {
    "purpose": Section("Intended use", lambda m: framing.purpose(m.evaluation)),
    "criteria": Section("Criteria", lambda m: framing.criteria(m.evaluation), optional=False),
    "responses": Section("Responses to findings", _responses, optional=False),
    "tested": Section(
        "Models and data",
        lambda m: (
            *sections.what_was_tested(m.evaluation, m.summary),
            *framing.answered_questions(m.evaluation),
            *participants.flow(m.evaluation),
        ),
        optional=False,
    ),
    "participants": Section("Who is in the data", lambda m: participants.section(m.evaluation)),
    "baselines": Section(
        "Simple methods and all measures", lambda m: sections.against_baselines(m.evaluation, m.summary)
    ),
    "marks": Section("Who marked the answers", lambda m: answers.section(m.evaluation), optional=False),
    "follow-up": Section("Follow-up and risk groups", lambda m: survival.follow_up(m.evaluation)),
    "calibration": Section("Calibration", _calibration),
    "back-test": Section("Ranking and back-test", lambda m: credit.back_test(m.evaluation, m.summary)),
    "classes": Section("Confusions between classes", lambda m: sections.classes(m.evaluation)),
    "fairness": Section("Groups", lambda m: sections.groups(m.evaluation, m.summary, details=m.details)),
    "decisions": Section("Decisions and cut-offs", _decisions),
    "weak-spots": Section("Weak spots", lambda m: weak_spots.section(m.evaluation)),
    "profile": Section("Language scenarios", lambda m: language_profile.section(m.evaluation)),
    "robustness": Section("Robustness", lambda m: stress.scenarios(m.evaluation)),
    "stability": Section("Stability", lambda m: credit.population(m.evaluation, m.summary)),
    "time": Section("Over time", lambda m: decisions.time(m.evaluation, m.summary)),
    "cost": Section("Running cost", lambda m: stress.costs(m.evaluation)),
    "ratings": Section("Ratings", lambda m: ratings.section(m.evaluation, individual=m.individual)),
    "judges": Section("Automatic judges", lambda m: judges.section(m.evaluation)),
    "chosen": Section(
        "Pinned charts, slices and selection", lambda m: decisions.chosen(m.evaluation, m.selection)
    ),
    "history": Section("History", lambda m: history.section(m.history)),
    "audit": Section("Audit of the test", _audit),
    "untested": Section("What was not tested", lambda m: framing.not_tested(m.summary), optional=False),
    "monitoring": Section("Monitoring plan", lambda m: framing.monitoring(m.evaluation)),
    "methods": Section("Methods and terms", lambda m: methods.section(m.evaluation)),
}
APPENDICES = {
    TABLES: "Full tables, and every finding and chart",
    "impact": "Impact ratios in full, with intersections",
    "frameworks": "Index to NIST AI RMF and EU AI Act topics",
    SINGLE_CASES: "Single cases, which may hold personal data",
}


def _second_page(m: ReportContext) -> list[Block]:
    evaluation = m.evaluation
    return [
        *first_page.long_conditions(evaluation.setup.review),
        framing.uses(evaluation.setup),
        framing.plan(evaluation.setup),
        *(first_page.comparison_chart(evaluation) if evaluation.setup.review.standing else ()),
        *_responses(m),
        *framing.answered_questions(evaluation),
        *framing.not_tested(m.summary),
    ]


def _with_evidence(
    m: ReportContext, parts: dict[str, list[Block]], extra: dict[str, list[Block]]
) -> dict[str, str]:
    """Each section's number and heading, except where it only says that nothing was stated or measured."""
    setup = m.evaluation.setup
    has = {
        "purpose": setup.question or setup.review.intended_use,
        "monitoring": setup.review.monitoring,
        "audit": setup.audit.answers,
        "fairness": any(block["kind"] == "dots" for block in parts.get("fairness", ())),
        "impact": any(block["kind"] == "table" for block in extra.get("impact", ())),
    }
    headings = (sum(block.get("level") == 1 for block in found) for found in parts.values())
    marks = (*list(accumulate(headings, initial=1))[:-1], *"ABC"[: len(extra)])
    marked = zip(marks, (parts | extra).items(), strict=True)
    return {key: f"{mark} {found[0]['text']}" for mark, (key, found) in marked if has.get(key, True)}


def _full_tables(written: dict[str, list[Block]]) -> Iterable[Block]:
    yield blocks.heading("Full tables")
    for key, found in written.items():
        if details := [each for each in found if "detail" in each]:
            yield blocks.heading(SECTIONS[key].title, 2)
            for each in details:
                yield blocks.paragraph(each["text"], "subtitle") if each["kind"] == "heading" else each


_OPENING = ("purpose", "criteria", "responses", "tested")


def _written(m: ReportContext, key: str) -> list[Block]:
    found = [each for each in SECTIONS[key].write(m) if not blocks.is_empty(each)]
    told = (item for each in found if each["kind"] == "findings" for item in each["items"])
    if key in m.emphasis.aside and not any(each["level"] in ("problem", "caution") for each in told):
        found = blocks.details(*found[1:])  # The appendix has its own heading.
    return found if key in _QUOTING else list(m.reworded(found))


def _body(m: ReportContext) -> list[Block]:
    layout = m.layout
    left_out = [key for key, each in SECTIONS.items() if each.optional and key in layout.left_out]
    order = dict.fromkeys((*_OPENING, *m.emphasis.first, *SECTIONS))
    written = {key: found for key in order if key not in left_out and (found := _written(m, key))}
    parts = {key: kept for key, found in written.items() if (kept := [b for b in found if "detail" not in b])}
    extra = {}
    if m.details:
        extra[TABLES] = list(_full_tables(written))
    if "impact" in layout.appendices:
        extra["impact"] = m.reworded(list(appendices.impact_ratios(m.evaluation)))
    if "frameworks" in layout.appendices:
        extra["frameworks"] = list(appendices.frameworks(_with_evidence(m, parts, extra)))
    if SINGLE_CASES in layout.appendices:
        extra[SINGLE_CASES] = list(appendices.single_cases(m.evaluation))
    omitted = (
        f"The reviewer left out these sections: {', '.join(SECTIONS[key].title.lower() for key in left_out)}."
    )
    return [
        *first_page.long_conditions(m.evaluation.setup.review),
        {"kind": "contents"},
        *[blocks.paragraph(omitted, "banner")] * bool(left_out),
        *(block for found in parts.values() for block in found),
        *[{"kind": "appendices"}] * bool(extra),
        *(block for found in extra.values() for block in found),
    ]


def slow_parts(evaluation: Evaluation, layout: Layout) -> list[Callable[[], object]]:
    """What the report will ask for late, for another thread to work out meanwhile."""
    shown = layout.full and "participants" not in layout.left_out
    return [*[lambda: characteristics(evaluation)] * shown, lambda: confirmed_slices.weak_spots(evaluation)]


def report(m: ReportContext) -> Block:
    """The whole report as plain data, ready for Typst."""
    evaluation, layout = m.evaluation, m.layout
    what = f"{counted(len(evaluation.models), 'model')} on {counted(evaluation.cases.count, 'case')}"
    document = {
        "title": evaluation.setup.title,
        "kind": f"{m.emphasis.title} {'report' if layout.full else 'summary'}",
        "byline": f"{m.reworded(what)}. Run on {day(evaluation.run.finished)}.",
        "paper": layout.paper,
        "logo": layout.logo,
        "first": m.reworded(list(first_page.first_page(evaluation, m.summary, m.overview, m.out_of_date))),
        "full": layout.full,
        "blocks": _body(m) if layout.full else m.reworded(_second_page(m)),
    }
    return blocks.revealed(document) if m.individual else document
