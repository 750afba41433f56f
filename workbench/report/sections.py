"""What the report says, section by section."""

from collections.abc import Iterator

import numpy as np

from workbench import baselines
from workbench.baselines import rule_of_thumb
from workbench.baselines.messages import tree_leaf
from workbench.charts import (
    calibration,
    calibration_views,
    comparison,
    comparison_views,
    fairness,
    intersections,
    smooth_calibration,
)
from workbench.domain.assumptions import missing_codes
from workbench.domain.labels import label_text
from workbench.domain.language.prompts import columns_read
from workbench.domain.message import Message
from workbench.domain.number_format import shown
from workbench.domain.selection import Selection
from workbench.domain.setup import Column, ModelFacts, ModelSpec
from workbench.domain.small_groups import POOL
from workbench.domain.wording import counted, listed, quoted
from workbench.findings import Summary, sampling_weights
from workbench.report import blocks, first_page
from workbench.report.blocks import Block
from workbench.results.credit.portfolio import grade_column, is_credit
from workbench.results.evaluation import Evaluation, ModelEntry, ScoredSet
from workbench.results.measures import usable_measures
from workbench.results.measures.tables import gaps_grid, measures_grid
from workbench.results.performance.impact_ratio import IMPACT
from workbench.results.performance.tables import (
    calibration_grid,
    group_calibration_grid,
    pairs_grid,
)
from workbench.results.selected_rows import Selected, applicable
from workbench.results.tables import Cell, Grid
from workbench.tasks.scored import ALL, Rows

_MODELS_PER_TABLE = 4
_STANDARD = ("too_low", "too_high", "within_one_step", "auc", "recall", "specificity", "precision", "npv")
_MOST_MEASURES = 6
_CLASSES_SHOWN = 12
_MOST_HEAT_MAPS, _MOST_MATRICES = 8, 2
_MOST_GROUPS = 25


def in_fours(models: list[ModelEntry]) -> list[list[ModelEntry]]:
    return [models[start : start + _MODELS_PER_TABLE] for start in range(0, len(models), _MODELS_PER_TABLE)]


def _decides(spec: ModelSpec, scored_set: ScoredSet) -> str:
    scored, setup = scored_set.scored(spec.name), scored_set.evaluation.setup
    if scored is None or scored.score is None:
        return ""
    positive, side = (
        quoted(setup.naming.decision(spec.score_of or setup.positive)),
        "less" if spec.reversed else "more",
    )
    if spec.threshold is not None:
        return f"A score of {label_text(spec.threshold)} or {side} means {positive}."
    if scored.answer is None:
        return f"No cut-off. A {'low' if spec.reversed else 'high'} score points to {positive}."
    if column := spec.saved and spec.settings.get("decisions"):
        return f"As the model decided by itself, in the column {quoted(column)}."
    own = not spec.reversed and spec.loader != "saved-scores"
    return "As the model decides by itself." if own else f"A score of 0.5 or {side} means {positive}."


def _key(names: dict[str, str], form: str) -> str:
    return listed((form.format(quoted(words), quoted(value)) for value, words in names.items()), most=12)


def what_was_tested(evaluation: Evaluation, summary: Summary) -> Iterator[Block]:
    setup, task, run = evaluation.setup, evaluation.task, evaluation.run
    assert setup.cases
    outcome = (
        f"{quoted(setup.outcome)} ({task.traits.title.lower()})" if setup.outcome else "None is recorded."
    )
    if task.classes:
        counts = dict(zip(evaluation.cases.classes.names, evaluation.cases.classes.counts, strict=True))
        outcome += ". " + listed(
            (f"{quoted(setup.naming.outcome(name))} {counts.get(name, 0):,}" for name in task.classes),
            most=12,
        )
    weighting = sampling_weights.caveat(task)
    if task.classes and task.weights is not None:
        totals = np.bincount(task.truth + 1, task.weights, len(task.classes) + 1)[1:]
        pairs = zip(map(setup.naming.outcome, task.classes), totals, totals / totals.sum(), strict=True)
        each = (f"{quoted(name)} {total:,.0f} ({shown(share, 'share')})" for name, total, share in pairs)
        outcome += f" rows. Weighted: {listed(each, most=12)}"
    sampled = f", a stratified sample of its {run.sampled_from.rows:,}" if run.sampled_from else ""
    inputs = columns_read(evaluation.cases) if task.language else setup.named("input")
    names = [each.name for each in setup.columns] + [each.name for each in setup.models]
    missing = {code for name in names for code in missing_codes(setup, name)}
    yield blocks.heading("What was tested")
    yield blocks.heading("Cases", 2)
    yield blocks.facts(
        [
            ("Table", f"{counted(setup.cases.rows, 'row')}{sampled}"),
            ("Origin", setup.origin),
            ("File’s SHA-256", setup.cases.file_hash),
            ("Fingerprint", setup.review.reduced_from or setup.cases.fingerprint),
            ("Sampling weights", weighting),
            ("True outcome", outcome),
            ("Read as missing", listed(map(quoted, sorted(missing)), most=12)),
            ("Follow-up", setup.only("follow_up") or ""),
            *((each.title, setup.task_settings.get(each.name, "")) for each in setup.traits.settings),
            ("Outcome looked for", task.chance_of if setup.traits.positive_class else ""),
            ("In the file", _key(setup.naming.outcomes, "{} is written {}")),
            (
                "Decisions",
                _key(
                    {setup.naming.outcome(k): v for k, v in setup.naming.decisions.items()},
                    "{} where a model predicts {}",
                ),
            ),
            ("Inputs", listed(inputs, most=40) or "None"),
            (
                "Not used as inputs",
                listed(setup.named("id", "unit", "answers", "withheld", "ignored"), most=40),
            ),
            ("Protected groups", listed(map(_with_reference, map(setup.column, setup.protected)), most=20)),
            ("Breakdowns", listed((name for name in setup.groups if name not in setup.protected), most=20)),
            (
                "Training file",
                counted(setup.training.rows, "row") if setup.training else "",
            ),
            ("Seed", str(setup.seed)),
        ]
    )
    yield blocks.findings(summary.about("cases"))
    if setup.models:
        rows = tuple(_model(evaluation, spec) for spec in setup.models)
        yield blocks.heading("Models", 2)
        kept = 3 if any(row[2].text or row[2].detail for row in rows) else 2
        grid = Grid(("Model", "What it is", "How it decides")[:kept], tuple(row[:kept] for row in rows))
        yield blocks.table(grid, (1, 2.6, 1.7) if kept == 3 else (1, 4.3))
    yield blocks.findings(summary.about("failure", "answers"))


def _model(evaluation: Evaluation, spec: ModelSpec) -> tuple[Cell, ...]:
    facts = evaluation.run.facts.get(spec.name, ModelFacts())
    every = len(facts.inputs or ()) > 1 and set(facts.inputs or ()) == set(evaluation.setup.named("input"))
    inputs = "every input" if every else listed(facts.inputs or (), most=40)
    reads = f"Reads {inputs}" if facts.inputs and not spec.saved else ""
    what = ". ".join(filter(None, (facts.description.rstrip("."), spec.public_source, reads)))
    labels = (f"{quoted(a)} means {quoted(b) if b else 'no outcome'}" for a, b in spec.label_map.items())
    return (
        Cell(spec.name),
        Cell(what, f"Fingerprint {spec.fingerprint[:16]}" if spec.fingerprint else ""),
        Cell(_decides(spec, evaluation.supplied), listed(labels, most=12)),
    )


def _measures(scored_set: ScoredSet, shown_for: list[ModelEntry], rows: Rows = ALL) -> Iterator[Block]:
    working = [who for who in shown_for if scored_set.scored(who.name)]
    for start in range(0, len(working), _MODELS_PER_TABLE):
        yield blocks.table(measures_grid(scored_set, working[start : start + _MODELS_PER_TABLE], rows))


def _named(leaf: Message, evaluation: Evaluation) -> Message:
    """A line of the simple rule, which was worded during the run with the file's own labels."""
    for label in evaluation.task.classes if leaf.kind == tree_leaf.name else ():
        if (answer := leaf.fields["answer"]).startswith(quoted(label)):
            called = quoted(evaluation.setup.naming.decision(label))
            rest = answer.removeprefix(quoted(label))
            if (outcome := quoted(evaluation.setup.naming.outcome(label))) != called:
                rest = rest.replace(")", f" are {outcome})")
            return tree_leaf(leaf.fields["conditions"], called + rest)
    return leaf


def against_baselines(evaluation: Evaluation, summary: Summary) -> Iterator[Block]:
    scored_set = evaluation.supplied
    if evaluation.unmarked and not evaluation.extras:
        return
    yield blocks.heading(comparison.TITLE if evaluation.baselines else "How well does it do?")
    if evaluation.setup.review.standing and evaluation.models:  # Otherwise it is on the first page.
        yield from first_page.comparison_chart(evaluation)
    yield blocks.facts(
        (evaluation.title(name), f"The reviewer’s own. {rule_of_thumb.reading(rule)}")
        for name, rule in evaluation.rules.items()
    )
    yield from blocks.concerns(summary.about("baselines", "outcomes"))
    if working := [who for who in evaluation.models or evaluation.baselines if scored_set.scored(who.name)]:
        every = [each.name for each in usable_measures(scored_set, working)]
        lending = is_credit(evaluation.setup, evaluation.run)
        wanted = (
            evaluation.main.name,
            *_STANDARD,
            "interval_coverage",
            *["average_precision"] * (not lending),
            *evaluation.main_choices,
            *every,
        )
        first = list(dict.fromkeys(name for name in wanted if name in every))[:_MOST_MEASURES]
        yield blocks.by_model(measures_grid(scored_set, working), map(every.index, first))
    if evaluation.task.traits.censored and (pairs := pairs_grid(scored_set, baselines=False)).rows:
        yield blocks.paragraph("Each pair of models on the same cases, with 95% ranges.", "before")
        yield blocks.table(pairs)
    yield from blocks.details(*_all_measures(evaluation))


def _all_measures(evaluation: Evaluation) -> Iterator[Block]:
    scored_set = evaluation.supplied
    if (pairs := pairs_grid(scored_set)).rows:
        yield blocks.paragraph(
            "Each pair is compared on the same cases. Under each difference is its 95% range. A p below 0.05 "
            "means that chance is an unlikely explanation.",
            "before",
        )
        yield blocks.table(pairs)
    if evaluation.models:
        yield blocks.heading("All measures, with 95% ranges", 2)
        yield from _measures(scored_set, evaluation.models)
    if evaluation.baselines:
        yield blocks.heading("The simple methods", 2)
        known = {
            who: evaluation.run.facts.get(who.name) or evaluation.repeated.get(who.name)
            for who in evaluation.baselines
            if who.name not in evaluation.rules
        }
        why = {who: scored_set.estimate(who.name, evaluation.main).note for who in known}
        yield blocks.facts(
            (who.title, facts.description if facts else f"Not fitted. {why[who]}")
            for who, facts in known.items()
        )
        if (rule := evaluation.run.facts.get(baselines.RULE)) and rule.notes:
            yield blocks.paragraph(
                "The simple rule, when fitted on all the cases that it may learn from:", "before"
            )
            yield blocks.bullets(_named(line, evaluation) for line in rule.notes)
        if not evaluation.models:
            yield from _measures(scored_set, evaluation.baselines)


def reliability(evaluation: Evaluation, summary: Summary, *, details: bool) -> Iterator[Block]:
    everything, drawn = Selected(evaluation.supplied, Selection()), set[ModelEntry]()
    for who, bins in calibration.binned(evaluation.supplied).items():
        if who in drawn:
            continue
        chart = calibration_views.chart_of(everything, who.name, "")
        yield blocks.heading(chart.title, 2 if drawn else 1)
        yield blocks.lines(chart)
        yield blocks.paragraph(
            chart.explanation + " Upright lines are 95% ranges." * (not chart.bands), "quiet"
        )
        drawn |= {*chart.legend, *(smooth_calibration.stating(evaluation.supplied) if chart.bands else ())}
        if bins.scale == "chance":
            grid = calibration_grid(evaluation.supplied, evaluation.models)
            yield blocks.by_model(grid, range(min(len(grid.rows), _MOST_MEASURES if chart.bands else 3)))
            yield from blocks.concerns(summary.about("calibration"))
            grids = (calibration_grid(evaluation.supplied, some) for some in in_fours(evaluation.models))
            yield from blocks.details(*map(blocks.table, grids)) if details else ()
            # A validator of a rating system looks for it by segment.
            by_group, graded = (
                _calibration_by_group(evaluation),
                any(map(grade_column, evaluation.setup.models)),
            )
            yield from by_group if graded else blocks.details(*by_group) if details else ()
    if drawn:
        yield from blocks.concerns(summary.about("bias"))


def _calibration_by_group(evaluation: Evaluation) -> Iterator[Block]:
    for who in smooth_calibration.stating(evaluation.supplied):
        grids = (group_calibration_grid(evaluation.supplied, who, name) for name in evaluation.setup.groups)
        if not who.baseline and (shown := [each for each in grids if 0 < len(each.rows) <= _MOST_GROUPS]):
            yield blocks.heading(f"Calibration of {who.title} in each group", 2)
            yield from (blocks.table(each, (1.3, 0.7, 0.8, 0.8, 1.2, 1.3, 1.2)) for each in shown)


def _with_reference(column: Column) -> str:
    return column.name + (f" (against {quoted(column.reference)})" if column.reference else "")


def groups(evaluation: Evaluation, summary: Summary, *, details: bool) -> Iterator[Block]:
    if not evaluation.setup.groups:
        return
    offered, everything = fairness.group_measures(evaluation), Selected(evaluation.supplied, Selection())
    wanted = (*evaluation.task.gap_measures, evaluation.main.name, IMPACT)
    yield blocks.heading(fairness.TITLE)
    yield from blocks.concerns(summary.about("fairness"))
    if any(POOL in evaluation.cases.groups(name).names for name in evaluation.setup.groups):
        yield blocks.paragraph(
            f"Groups of under five people are shown together as {POOL}, with the next smallest where they "
            "would still be too few, or else counted with the largest group. "
            "Criteria hold for each of them separately.",
            "quiet",
        )
    if not (measures := list(dict.fromkeys(name for name in wanted if name in offered))):
        yield blocks.paragraph(
            f"Not assessed: the answers have no scores yet to compare by {listed(evaluation.setup.groups)}."
        )
        return
    troubled = (each.measure for each in summary.risks(has_criteria=True) if each.topic == "fairness")
    first = next((name for name in (*troubled, evaluation.main.name) if name in measures), measures[0])
    yield blocks.dots(fairness.fairness_chart(everything, first))
    if details:
        others = [name for name in measures if name != first]
        yield from blocks.details(*_groups_in_full(evaluation, others, first))


def _groups_in_full(evaluation: Evaluation, measures: list[str], first: str) -> Iterator[Block]:
    offered, everything = fairness.group_measures(evaluation), Selected(evaluation.supplied, Selection())
    for measure in measures:
        yield blocks.heading(offered[measure].title, 2)
        yield blocks.dots(fairness.fairness_chart(everything, measure))
    compared = [name for name in (*evaluation.task.gap_measures, IMPACT) if name in offered]
    models = [who for who in evaluation.models if evaluation.supplied.scored(who.name)]
    if compared and models:
        yield blocks.heading("The widest gaps", 2)
        yield blocks.paragraph(
            "The ranges allow for the data’s picking the extreme pair. Blanks are not compared.", "before"
        )
        for some in in_fours(models):
            yield blocks.table(gaps_grid(evaluation.supplied, some, compared))
    measure = evaluation.main.name if evaluation.main.name in offered else first
    crossed = [(pair, who) for pair in intersections.pairs(evaluation.setup) for who in models]
    for place, (pair, who) in enumerate(crossed[:_MOST_HEAT_MAPS]):
        if not place or pair != crossed[place - 1][0]:
            yield blocks.heading(f"By {pair[0]} and {pair[1]} together", 2)
        yield blocks.heat(intersections.intersection_chart(everything, who, measure, pair))
    if len(crossed) > _MOST_HEAT_MAPS:
        yield blocks.paragraph(f"The study has {len(crossed) - _MOST_HEAT_MAPS} more such maps.", "quiet")


def classes(evaluation: Evaluation) -> Iterator[Block]:
    if fairness.BY_CLASS in fairness.group_measures(evaluation):
        everything = Selected(evaluation.supplied, Selection())
        yield blocks.heading(fairness.CLASSES_TITLE)
        yield blocks.dots(fairness.classes_chart(everything, _CLASSES_SHOWN))
        for place, who in enumerate(comparison_views.deciding(evaluation.supplied)):
            title = blocks.heading(f"What {who.title} mistakes for what", 2)
            matrix = title, blocks.heat(comparison_views.confusion_chart(everything, who))
            yield from matrix if place < _MOST_MATRICES else blocks.details(*matrix)


def closer_look(evaluation: Evaluation, selection: Selection) -> Iterator[Block]:
    scored_set = evaluation.scored_set_under(selection.under)
    selection = applicable(selection, scored_set.evaluation)
    if not selection.clauses and scored_set is evaluation.supplied:
        return
    selected = Selected(scored_set, selection)
    where = (
        "as supplied"
        if scored_set is evaluation.supplied
        else f"under {quoted(evaluation.set_title(scored_set.case_set))}"
    )
    yield blocks.heading("The selected cases", 2)
    yield blocks.paragraph(
        f"{selected.count:,} of {counted(scored_set.size, 'case')}, {where}: "
        f"{selection.describe(evaluation.setup.naming)}."
    )
    if selection.is_biased:
        yield blocks.paragraph(
            "These cases were picked by hand or by a model’s own answers, so their figures are no fair test.",
            "banner",
        )
    if selected.count:
        yield from _measures(scored_set, evaluation.models or evaluation.baselines, selected.rows())
