"""The report's section on the rating panel."""

from collections.abc import Iterator
from itertools import pairwise, product

from workbench.charts import ratings as charts
from workbench.domain.rating.panel import Panel, PanelRecord
from workbench.domain.wording import counted, day, listed, quoted, shortened
from workbench.findings import ratings as findings
from workbench.panel import blinding
from workbench.report import blocks
from workbench.report.blocks import Block
from workbench.results.evaluation import Evaluation
from workbench.results.messages import too_few_people
from workbench.results.ratings import item_words, quality_checks, stages
from workbench.results.ratings import tables as rating_tables
from workbench.results.ratings.panel_results import PanelResults
from workbench.results.tables import Grid
from workbench.tasks.glossary import term

_MODELS_PER_TABLE = 4
_MOST_RATERS = 30
_MOST_PAIRS = 28
_LONGEST = 2_500
_IN_APPENDIX = "The appendix of single cases gives each with its text and the raters’ reasons."
_METHOD = (
    "Each case counts once, with the average of its ratings. The ranges allow for the draw of cases, and "
    "take the raters as a sample of such experts. Models are compared on the same cases, allowing for each "
    "rater’s harshness."
)


_WITHOUT_TEXTS = (
    "The cases, the answers and the raters’ comments are left out, since they may hold personal data. To "
    "include them, tick “Single cases” on the Report page. The study shows each under Rating, Items, by the "
    "same number."
)


def _stage(panel: Panel) -> str:
    if panel.closed:
        return f"Closed on {day(panel.closed)}."
    return {"pilot": "In its pilot", "settle": "Being settled"}.get(
        panel.stage, "Rating"
    ) + "; not yet closed."


def _organiser(record: PanelRecord) -> str:
    panel = record.panel
    if not panel.began_blind:
        return "The organiser could see each item’s model throughout."
    if (shown := panel.unblinded) is None:
        return "The organiser sees no item’s model, and no ratings by model."
    when = "the panel was first closed" if shown.how == "closed" else "choosing to unblind"
    return f"The organiser saw no item’s model, and no ratings by model, until {when}, on {day(shown.at)}."


def _pilot(panel: PanelResults) -> str:
    frozen, (version, readings) = panel.ratings.panel, stages.pilot_readings(panel.ratings.record)
    said = []
    if compared := [each for each in readings if each.apart]:
        apart = (
            f"{quoted(each.question.title)} in {len(each.apart)} of {each.compared} items"
            for each in compared
        )
        said.append(f"Under version {version} of the rubric, raters were far apart on {listed(apart)}.")
    for number, (old, new) in enumerate(pairwise((*frozen.earlier_rubrics, frozen.rubric)), 2):
        changed = [q.title for q in new.questions if q not in old.questions]
        changed += [q.title for q in old.questions if not new.question(q.key)]
        parts = [*map(quoted, changed), *["the guidance"] * (old.guidance != new.guidance)]
        said.append(f"Version {number} amended {listed(parts) or 'the order of the questions'}.")
    return " ".join(said)


def _how(panel: PanelResults, individual: bool) -> Iterator[Block]:
    record, frozen = panel.ratings.record, panel.ratings.panel
    assert frozen.started
    raters = [
        rater.name
        + ", who left the panel" * rater.removed
        + (
            f" ({about})"
            if (about := "; ".join(filter(None, (rater.qualification, listed(rater.languages)))))
            else ""
        )
        for rater in frozen.raters
    ]
    sources = {rating.source for rating in record.current.values()}
    blind = "Raters saw no model’s name. Each had an order of their own, and sides were shuffled."
    if "import" in sources:
        blind = "Unknown for the ratings that were imported from a spreadsheet."
    if named := blinding.giveaways(frozen.items):
        blind += f" {counted(len(named), 'answer')} seemed to name the model that gave it."
    settled = sum(rating.source == "settled" and bool(rating.answers) for rating in record.current.values())
    empty = sum(
        not answer.text
        for item in frozen.items
        if item.is_real
        for answer in item.answers[:1]
        if len(item.answers) == 1
    )
    checks = sum(item.drawn == "check" for item in frozen.items)
    small = [name for name, part in panel.ratings.named.items() if part.withheld()]
    rounds = [
        f"{name}: under five people"
        if (name := each.fields.get("name")) in small
        else (each.full if individual else each)
        for each in frozen.rounds
    ]
    weighted = " Overall figures are weighted back to the groups’ true sizes." * bool(frozen.strata)
    yield blocks.facts(
        [
            ("Stage", "" if record.simulated else _stage(frozen)),
            ("Raters", listed(raters, most=_MOST_RATERS)),
            ("Cases", f"{'; '.join(rounds)}.{weighted}"),
            ("Started", f"{frozen.started.day} {frozen.started:%B %Y}"),
            ("Pilot", _pilot(panel)),
            ("Blinding", "" if record.simulated else f"{blind} {_organiser(record)}"),
            ("Empty replies", f"{counted(empty, 'item')}, rated as no answer." * bool(empty)),
            ("Raters saw", listed(frozen.seen, most=20)),
            ("Check items", f"{checks:,}" if checks else ""),
            (
                "Settled",
                f"{counted(settled, 'item')}, by the organiser, in place of the raters’ average."
                * bool(settled),
            ),
        ]
    )


def _critical(panel: PanelResults, individual: bool) -> Iterator[Block]:
    ratings = panel.ratings
    if not ratings.critical_questions:
        return
    yield blocks.heading("Critical answers", 2)
    yield blocks.findings(findings.critical(panel))
    yield from _critical_items(panel, individual)


def _critical_items(panel: PanelResults, individual: bool) -> Iterator[Block]:
    if (grid := rating_tables.critical_grid(panel)).rows:
        yield blocks.paragraph(_IN_APPENDIX if individual else _WITHOUT_TEXTS, "before")
        yield blocks.table(grid, (0.4, 1.5, 1.5, 1.2))


def critical_texts(evaluation: Evaluation) -> Iterator[Block]:
    """For the appendix of single cases: each answer that was marked as critical, whole, with the reasons."""
    if (panel := evaluation.panel and evaluation.panel.whole) is None:
        return
    ratings, setup = panel.ratings, panel.ratings.cases.setup
    if marked := quality_checks.critical_answers(ratings, overruled=True):
        yield blocks.heading("Answers marked as critical", 2)
    names = [name for name in ratings.panel.seen or setup.named("input") if name in ratings.cases.frame]
    columns = [column for name in names if (column := setup.column(name)).kind != "image"]
    for each in marked:
        item = each.item
        about = (
            item_words.models_of(panel, item),
            shortened(item_words.case_name(ratings, item), 40),
            item_words.origin_of(ratings, item),
        )
        yield blocks.paragraph(
            " · ".join(filter(None, (f"Item {ratings.record.number(item):,}", *about))), "before"
        )
        case = (
            "\n".join(f"{turn.speaker}: {turn.text}" for turn in field.turns)
            or f"{field.name}: " * (len(columns) > 1) + field.text
            for field in blinding.case_fields(ratings.cases, item.row, columns, lambda _: None)
        )
        yield blocks.facts(
            [
                ("Case", shortened("\n".join(case), _LONGEST)),
                ("Answer", shortened(item.answers[0].shown, _LONGEST)),
                *(("Rating", shortened(words, _LONGEST)) for words in item_words.noted_words(ratings, each)),
            ]
        )


def _limited(grid: Grid, most: int, noun: str) -> Iterator[Block]:
    yield blocks.table(Grid(grid.header, grid.rows[:most]))
    if len(grid.rows) > most:
        yield blocks.paragraph(f"The study holds {counted(len(grid.rows) - most, f'more {noun}')}.", "quiet")


def section(evaluation: Evaluation, *, individual: bool) -> Iterator[Block]:
    """`individual` says whether single cases may be named and quoted."""
    panel = evaluation.panel
    if panel is None or not panel.whole.ratings.record.rated:
        return
    ratings = panel.ratings
    yield blocks.heading(charts.TITLE)
    if ratings.record.simulated:
        yield blocks.paragraph(
            "Simulated ratings. A program made them up for this sample; no person gave them.", "banner"
        )
    yield blocks.paragraph(findings.headline(panel))
    if panel.sealed:
        yield from _how(panel.whole, individual)
        yield from _critical_items(panel.whole, individual)
        return
    yield blocks.findings(findings.standing(panel))
    if (moved := rating_tables.changes_grid(panel)).rows:
        yield blocks.table(moved)
    yield from _how(panel, individual)
    if ratings.panel.stage == "pilot":
        yield from _critical(panel, individual)
        return
    batches = [
        ratings.models[at : at + _MODELS_PER_TABLE] for at in range(0, len(ratings.models), _MODELS_PER_TABLE)
    ]
    for models in batches:
        yield blocks.table(rating_tables.overview_grid(panel, models))
    strata = {name: part for name, part in panel.named.items() if not part.ratings.withheld()}
    for name in (name for name in panel.named if name not in strata):
        yield blocks.paragraph(f"The stratum {quoted(name)} is too small to show. {too_few_people()}")
    for (name, part), models in product(strata.items(), batches):
        yield blocks.paragraph(
            f"The stratum {quoted(name)}, whose figures speak only for such cases:", "before"
        )
        yield blocks.table(rating_tables.overview_grid(part, models))
    for models in batches if ratings.has_other_picked else ():
        if (picked := rating_tables.overview_grid(panel, models, "picked")).rows:
            yield blocks.paragraph(
                "All the cases that were picked, rather than drawn at random. They are not typical:", "before"
            )
            yield blocks.table(picked)
    yield blocks.paragraph(_METHOD, "quiet")
    yield blocks.findings(findings.between_groups(panel))
    yield from _critical(panel, individual)
    for question in panel.rubric.measured:
        yield blocks.heading(question.title, 2)
        yield blocks.paragraph(f"Raters were asked: {question.wording} {question.guidance}".strip(), "before")
        yield blocks.paragraph(
            findings.verdict_on(panel, question.key) or "No answer drawn at random was rated."
        )
        ranked = question.kind == "preference" and len(ratings.models) > 2
        yield blocks.dots((charts.ranking_chart if ranked else charts.ratings_chart)(panel, question.key))
        yield from _limited(rating_tables.differences_grid(panel, question.key), _MOST_PAIRS, "pair")
        yield blocks.paragraph("How often each rating was given, on the cases drawn at random:", "before")
        for models in batches:
            yield blocks.table(rating_tables.spread_grid(panel, question, models))
        for column in (
            charts.group_columns(panel, evaluation.setup)[:3] if question is panel.rubric.measured[0] else ()
        ):
            yield blocks.paragraph(f"By {column}:", "before")
            yield blocks.dots(charts.groups_chart(panel, question.key, evaluation.setup, column))
    yield blocks.heading("Can the ratings be relied on?", 2)
    yield blocks.findings(findings.reliability(panel))
    yield blocks.paragraph(f"{term('rater_agreement').full}: {term('rater_agreement').explanation}", "before")
    yield blocks.table(rating_tables.agreement_grid(ratings))
    if (marks := rating_tables.marks_grid(ratings)).rows:
        yield blocks.paragraph(rating_tables.ON_MARKS, "before")
        yield blocks.table(marks)
    yield blocks.paragraph(f"How each rater worked. {rating_tables.ON_RATERS}", "before")
    yield from _limited(rating_tables.raters_grid(ratings), _MOST_RATERS, "rater")
    if (score := rating_tables.score_grid(panel)).rows:
        yield blocks.heading("Does the automatic score agree with the raters?", 2)
        yield blocks.paragraph(term("score_against_raters").explanation, "before")
        yield blocks.table(score)
