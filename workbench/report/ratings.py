"""The report's section on the rating panel."""

from collections.abc import Iterator

from workbench.charts import ratings as charts
from workbench.domain.wording import counted, listed, shortened
from workbench.findings import ratings as findings
from workbench.panel import blinding
from workbench.report import blocks
from workbench.report.blocks import Block
from workbench.results.evaluation import Evaluation
from workbench.results.ratings import quality_checks
from workbench.results.ratings import tables as rating_tables
from workbench.results.ratings.panel_results import PanelResults
from workbench.results.tables import Grid
from workbench.tasks.glossary import term

_MODELS_PER_TABLE = 4
_MOST_RATERS = 30
_MOST_PAIRS = 28
_METHOD = (
    "Each case counts once, with the average of its ratings. The ranges allow for the draw of cases; they "
    "describe these raters, and other experts might judge otherwise. Models are compared on the same cases, "
    "allowing for each rater’s harshness."
)


_WITHOUT_TEXTS = (
    "The cases, the answers and the raters’ comments are left out, since they may hold personal data. To "
    "include them, tick “Single cases” on the Report page. The study shows each under Rating, Items, by the "
    "same number."
)


def _how(panel: PanelResults, individual: bool) -> Iterator[Block]:
    record, frozen = panel.ratings.record, panel.ratings.panel
    assert frozen.started
    raters = [
        rater.name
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
    checks = sum(item.drawn == "check" for item in frozen.items)
    weighted = " Overall figures are weighted back to the groups’ true sizes." * bool(frozen.strata)
    yield blocks.facts(
        [
            ("Raters", listed(raters, most=_MOST_RATERS)),
            ("Cases", f"{'; '.join(each.full if individual else each for each in frozen.rounds)}.{weighted}"),
            ("Frozen", f"The rubric and the answers, on {frozen.started.day} {frozen.started:%B %Y}."),
            ("Blinding", "" if record.simulated else blind),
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
    if not individual:
        if (grid := rating_tables.critical_grid(panel)).rows:
            yield blocks.paragraph(_WITHOUT_TEXTS, "before")
            yield blocks.table(grid, (0.4, 1.5, 1.5, 1.2))
        return
    setup = ratings.cases.setup
    texts = [name for name in setup.named("input") if setup.column(name).kind == "text"]
    prompt = setup.main_input if setup.main_input in texts else next(iter(texts), None)
    for number, each in enumerate(quality_checks.critical_answers(ratings), start=1):
        item, picked = each.item, ", not drawn at random" * (each.item.drawn != "random")
        said = "\n".join(shortened(words, 400) for words in rating_tables.noted_words(ratings, each))
        name = shortened(rating_tables.case_name(ratings, item), 40)
        yield blocks.paragraph(
            f"{number:,}. {name}: {rating_tables.models_of(panel, item)}{picked}", "before"
        )
        yield blocks.facts(
            [
                ("Case", shortened(str(ratings.cases.frame[prompt].iat[item.row]), 300) if prompt else ""),
                ("Answer", shortened(item.answers[0].text, 700)),
                (shortened(listed(question.title for question in each.questions), 40), said),
            ]
        )


def _limited(grid: Grid, most: int, noun: str) -> Iterator[Block]:
    yield blocks.table(Grid(grid.header, grid.rows[:most]))
    if len(grid.rows) > most:
        yield blocks.paragraph(f"The study holds {counted(len(grid.rows) - most, f'more {noun}')}.", "quiet")


def section(evaluation: Evaluation, *, individual: bool) -> Iterator[Block]:
    """`individual` says whether single cases may be named and quoted."""
    panel = evaluation.panel
    if panel is None or not any(rating.answers for rating in panel.ratings.record.current.values()):
        return
    ratings = panel.ratings
    yield blocks.heading(charts.TITLE)
    if ratings.record.simulated:
        yield blocks.paragraph(
            "Simulated ratings. A program made them up for this sample; no person gave them.", "banner"
        )
    yield blocks.paragraph(findings.headline(panel))
    yield blocks.findings(findings.standing(panel))
    yield from _how(panel, individual)
    batches = [
        ratings.models[at : at + _MODELS_PER_TABLE] for at in range(0, len(ratings.models), _MODELS_PER_TABLE)
    ]
    for models in batches:
        yield blocks.table(rating_tables.overview_grid(panel, models))
    for models in batches:
        if (picked := rating_tables.overview_grid(panel, models, "picked")).rows:
            yield blocks.paragraph(
                "Cases that were picked, rather than drawn at random. They are not typical:", "before"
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
    yield blocks.paragraph(f"How each rater worked. {rating_tables.ON_RATERS}", "before")
    yield from _limited(rating_tables.raters_grid(ratings), _MOST_RATERS, "rater")
    if (score := rating_tables.score_grid(panel)).rows:
        yield blocks.heading("Does the automatic score agree with the raters?", 2)
        yield blocks.paragraph(term("score_against_raters").explanation, "before")
        yield blocks.table(score)
