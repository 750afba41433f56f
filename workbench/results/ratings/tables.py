"""The panel's figures as tables of text."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.domain.estimate import Estimate
from workbench.domain.number_format import Unit, shown, shown_p
from workbench.domain.rating.panel import ORGANISER, Item
from workbench.domain.rating.rubric import RubricQuestion
from workbench.domain.wording import counted, listed
from workbench.results import tables
from workbench.results.ratings import quality_checks, stages
from workbench.results.ratings.figures import Ratings
from workbench.results.ratings.item_words import as_shown, case_name, models_of, origin_of, rating_words
from workbench.results.ratings.panel_results import PanelResults
from workbench.results.ratings.question_measures import points
from workbench.results.tables import Cell, Grid

ON_RATERS = (
    "“Above the panel” is a rater’s strongest habit, against the average of all who rated the same items. "
    "An answer that several models gave is rated once."
)
ON_MARKS = (
    "Positive agreement is the chance that a second rater gives the mark where one has. Negative agreement "
    "is the same for not giving it."
)
_KAPPAS = {"cohen_kappa": "Cohen’s", "fleiss_kappa": "Fleiss’", "weighted_kappa": "quadratic"}
_SOURCES = {
    "window": "In this study",
    "packet": "Sent back",
    "import": "Imported",
    "simulated": "Simulated",
    "settled": "Organiser",
}


def cell(found: Estimate, unit: Unit, *, gap: bool = False) -> Cell:
    plain = tables.cell(found, unit, gap=gap)
    if unit != "amount" or found.value is None or found.low is None or found.high is None:
        return plain
    return replace(plain, text=points(found.value), detail=f"{points(found.low)} to {points(found.high)}")


def _without_empty_columns(header: tuple[str, ...], lines: Sequence[tuple[Cell, ...]]) -> Grid:
    kept = [at for at in range(len(header)) if not at or any(line[at].text.strip("–") for line in lines)]
    return Grid(tuple(header[at] for at in kept), tuple(tuple(line[at] for at in kept) for line in lines))


def _with_count(estimate: Estimate, unit: Unit) -> Cell:
    return replace(cell(estimate, unit), after=counted(estimate.n, "case") if estimate.defined else "")


def overview_grid(panel: PanelResults, models: Sequence[str], drawn: str = "random") -> Grid:
    """Each model's figure on each question of the rubric."""
    ratings, lines = panel.ratings, []
    found = {key: [ratings.estimate(key, model, drawn=drawn) for model in models] for key in ratings.measures}
    sizes = {each.n for line in found.values() for each in line if each.defined}
    for key, measure in ratings.measures.items():
        if drawn == "random" or any(each.defined for each in found[key]):
            title = Cell(measure.words.title, measure.words.term, tip=measure.words.explanation)
            lines.append(
                (title, *((_with_count if len(sizes) > 1 else cell)(e, measure.unit) for e in found[key]))
            )
    corner = f"Question, on {counted(min(sizes), 'case')}" if len(sizes) == 1 else "Question"
    return Grid((corner, *(panel.names[model] for model in models)), tuple(lines))


def differences_grid(panel: PanelResults, key: str) -> Grid:
    """The differences between models on one question."""
    measure = panel.ratings.measures[key]
    lines = tuple(
        (
            Cell(panel.names[first]),
            Cell(panel.names[second]),
            cell(gap, measure.unit, gap=not measure.paired),
            Cell("" if gap.p is None else shown_p(gap.p).removeprefix("p ").removeprefix("= ")),
            Cell(f"{gap.n:,}"),
            Cell("Yes" if clear else "No"),
        )
        for first, second, gap, clear in panel.ratings.differences(key)
    )
    figure = "Win rate" if measure.paired else "Difference"
    return Grid(("Model", "Against", figure, "p", "Cases", "Beyond chance"), lines)


def spread_grid(panel: PanelResults, question: RubricQuestion, models: Sequence[str]) -> Grid:
    """How many ratings chose each option, on the cases drawn at random."""
    ratings, long = panel.ratings, panel.ratings.long(question.key)
    counts = np.zeros((len(question.options), len(models)), dtype=int)
    for place, code in zip(long.item, long.code, strict=True):
        item = ratings.items[place]
        for side, answer in enumerate(item.answers if item.drawn == "random" else ()):
            counts[2 - code if side else code] += [model in answer.models for model in models]
    titles = ["Preferred", "About the same", "Not preferred"]
    if question.kind != "preference":
        titles = [question.words_for(value) for value in question.values]
    lines = tuple(
        (Cell(title, "critical" * option.critical), *(Cell(f"{count:,}") for count in line))
        for title, option, line in zip(titles, question.options, counts, strict=True)
    )
    return Grid(("Ratings given", *(panel.names[model] for model in models)), lines)


def agreement_grid(ratings: Ratings) -> Grid:
    """How far the raters agree on each question, at its level of measurement."""
    lines = []
    for question in ratings.rubric.measured:
        found = quality_checks.agreement_on(ratings, question)
        name = next((name for name in _KAPPAS if name in found.others), None)
        lines.append(
            (
                Cell(question.title, f"{question.level} level"),
                cell(found.alpha, "index"),
                cell(found.others["icc"], "index") if "icc" in found.others else Cell("–"),
                replace(cell(found.others[name], "index"), after=_KAPPAS[name]) if name else Cell("–"),
                cell(found.exact, "share"),
                Cell(f"{found.alpha.n:,}"),
            )
        )
    return _without_empty_columns(
        ("Question", "Agreement (alpha)", "ICC(2,1)", "Kappa", "Same answer", "Items"), lines
    )


def marks_grid(ratings: Ratings) -> Grid:
    """Agreement on rare marks, which the share of equal answers flatters and alpha understates."""
    lines = []
    for question in ratings.rubric.measured:
        if (marks := quality_checks.agreement_on(ratings, question).marks) and marks[0].defined:
            mark = "a critical answer" if question in ratings.critical_questions else "the rarer answer"
            figures = (cell(each, "share") for each in marks)
            lines.append((Cell(question.title, f"{mark}; nominal level"), *figures, Cell(f"{marks[0].n:,}")))
    return Grid(("Question", "Positive agreement", "Negative agreement", "Items marked"), tuple(lines))


def raters_grid(ratings: Ratings) -> Grid:
    """How each rater worked, and how they differ from the panel."""
    lines = []
    for each in quality_checks.conduct(ratings):
        leaning = Cell("–", tip="They share too few items with other raters to be compared.")
        if each.leaning:
            question, offset = each.leaning
            leaning = replace(
                cell(offset, ratings.measures[question.key].unit, gap=True), after=question.title, tip=""
            )
        remarks = (
            f"Left out: {each.rater.left_out}" if each.rater.left_out else listed(each.remarks).capitalize()
        )
        lines.append(
            (
                Cell(each.rater.name),
                Cell(
                    f"{each.done:,} of {len(each.rater.queue):,}",
                    f"{each.skipped:,} skipped" * bool(each.skipped),
                ),
                Cell("–" if each.seconds is None else f"{each.seconds:.{int(each.seconds < 10)}f} s"),
                Cell(f"{each.passed} of {each.checks.n}" if each.checks.n else "–"),
                leaning,
                Cell(remarks),
            )
        )
    return _without_empty_columns(
        ("Rater", "Rated", "Usual time", "Checks passed", "Above the panel", "Remarks"), lines
    )


def score_grid(panel: PanelResults) -> Grid:
    """Against the first question that is about one answer."""
    lines = []
    for question in [each for each in panel.rubric.measured if each.kind != "preference"][:1]:
        for model in panel.ratings.models:
            if found := panel.against_score(question, model):
                differ, only_score, only_raters = found
                counts = Cell(f"{only_score:,}"), Cell(f"{only_raters:,}")
                lines.append(
                    (Cell(panel.names[model], question.title), _with_count(differ, "share"), *counts)
                )
    return Grid(
        ("Model", "They differ", "Scored right, rated poor", "Scored wrong, rated good"), tuple(lines)
    )


def critical_grid(panel: PanelResults) -> Grid:
    """Each answer that was marked as critical, with nothing of the case or of what anyone typed."""
    ratings, lines = panel.ratings, []
    standing = {each.item.id for each in quality_checks.critical_answers(ratings)}
    later = {item for item, _ in stages.changed_since(ratings.record)}
    for each in quality_checks.critical_answers(ratings, overruled=True):
        item, settled = each.item, ratings.record.current.get((each.item.id, ORGANISER))
        marks = {mark.rater for q in each.questions for mark in ratings.marks(item, q, overruled=True)}
        asked = sum(any(q.key in rating.answers for q in each.questions) for rating in each.ratings)
        apart = sum(rater.id in marks and bool(rater.left_out) for rater in ratings.panel.raters)
        remarks = ["settled as critical"] * (ORGANISER in marks) + [f"{apart} left out"] * bool(apart)
        if settled and settled.overruling and item.id not in standing:
            remarks.append(f"overruled by {settled.overruling.by}")
        remarks += ["changed after unblinding"] * (item.id in later)
        lines.append(
            (
                Cell(f"{ratings.record.number(item):,}"),
                Cell(models_of(panel, item) or "Hidden until closed", origin_of(ratings, item)),
                Cell(listed(question.title for question in each.questions)),
                Cell(f"{len(marks - {ORGANISER})} of {counted(asked, 'rater')}", "; ".join(remarks)),
            )
        )
    return Grid(("Item", "Model", "Question", "Marked by"), tuple(lines))


def changes_grid(panel: PanelResults) -> Grid:
    """Each figure that has moved since the models were known, beside what it was."""
    found, lines = stages.later_changes(panel.ratings), []
    for each in found.moved if found else ():
        unit = each.measure.unit if each.measure else None
        figures = (
            "–"
            if v is None
            else f"{v:,.0f}"
            if unit is None
            else points(v)
            if unit == "amount"
            else shown(v, unit)
            for v in (each.before, each.now)
        )
        title = each.measure.words.title if each.measure else "Number of critical answers"
        lines.append(tuple(map(Cell, (panel.names[each.model], title, *figures))))
    return Grid(("Model", "Figure", "When the models became known", "Now"), tuple(lines))


def history_grid(ratings: Ratings, item: Item) -> Grid:
    """Every change to an item's ratings, oldest first."""
    lines = []
    for each in sorted((r for r in ratings.record.history if r.item == item.id), key=lambda r: r.at):
        rater = ratings.panel.rater(each.rater)
        said = (
            rating_words(ratings, each, ratings.panel.rubric_of(item).questions)
            or f"{rater.name if rater else 'Settled'}: cleared"
        )
        lines.append(
            (Cell(f"{each.at.astimezone():%d %b %Y, %H:%M:%S}"), Cell(_SOURCES[each.source]), Cell(said))
        )
    return Grid(("When", "How", "Rating"), tuple(lines))


def every_rating(panel: PanelResults) -> pd.DataFrame:
    """A row for each answer to a question, as it now stands. A blind panel's has no model or case."""
    ratings, names = panel.ratings, {rater.id: rater.name for rater in panel.ratings.panel.raters}
    lines = []
    for (id, rater), rating in ratings.record.current.items():
        item = ratings.record.items[id]
        models = ["; ".join(panel.names.get(model, "") for model in answer.models) for answer in item.answers]
        models = [""] if ratings.panel.blind else models
        about = (id, case_name(ratings, item), *(*models, "")[:2], item.drawn, names.get(rater, "(settled)"))
        how = (
            "yes" * rating.flagged,
            "yes" * rating.skipped,
            rating.seconds,
            rating.at.isoformat(timespec="seconds"),
            rating.source,
            ratings.record.number(item),
            *((rating.overruling.by, rating.overruling.reason) if rating.overruling else ("", "")),
        )
        answers = as_shown(ratings, item, rating.answers)
        lines += [(*about, key, value, *how) for key, value in answers.items() or [("", "")]]
    columns = "item case model second_model drawn rater question rating flagged skipped seconds at source"
    table = pd.DataFrame(lines, columns=[*columns.split(), "number", "overruled_by", "reason"])
    return table.sort_values("number", kind="stable", ignore_index=True)
