"""The corrections of method that make a figure differ from what an earlier report printed.

An earlier method is never kept, so `verify` cannot check what an entry covers: it lists those figures, with
the reason. Make each entry as narrow as is true. A report records how many entries there were when it was
exported, so a new one goes at the end and none is ever removed. For example:

    MethodChange(
        why="Ranges now allow for cases that belong to one person or site.",
        touches=INTERVAL,
        studies=lambda evaluation: evaluation.cases.units is not None,
        figures=lambda figure, evaluation: figure.metric == "roc_auc",
    ),
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from workbench import baselines
from workbench.domain.answers import CONFIDENCE, Answers
from workbench.domain.baseline_names import REPEATING
from workbench.domain.labels import BLANK, label_key
from workbench.domain.message import Kind
from workbench.domain.rating.panel import METRIC
from workbench.results.absent_classes import absent_classes
from workbench.results.criteria import messages as guards
from workbench.results.criteria.verdicts import check_criteria
from workbench.results.evaluation import Evaluation
from workbench.results.groups.membership import FEWEST_IN_REFERENCE, blanks
from workbench.results.performance.impact_ratio import impact
from workbench.results.performance.messages import (
    rests_on_few_errors,
    rests_on_few_outcomes,
    rests_on_long_tail,
)
from workbench.results.ratings.messages import unrated_could_decide
from workbench.tasks.clinical_metrics import CLINICAL
from workbench.tasks.risk_metrics import INTERCEPT, OBSERVED_EXPECTED, SLOPE
from workbench.tasks.scored import ALL, Scored
from workbench.tasks.serial_errors import paired_design

VALUE = frozenset({"value"})
COUNT = frozenset({"n"})
INTERVAL = frozenset({"low", "high", "p"})
VERDICT = frozenset({"verdict"})
"""For a new rule of deciding. A verdict that only follows a corrected number needs no mention."""
ROW = frozenset({"row"})
"""The figure is now given, or is no longer given."""


class Figure(NamedTuple):
    """A row of the results table, by the columns that name it."""

    model: str
    versus: str
    scenario: str
    strength: float
    group_by: str
    group: str
    metric: str


@dataclass(frozen=True, kw_only=True)
class MethodChange:
    why: str
    """A sentence for the reader of the report."""
    touches: frozenset[str]
    """Empty for a conclusion that is in no row of the results table. It is then always told."""
    studies: Callable[[Evaluation], bool] = lambda evaluation: True
    figures: Callable[[Figure, Evaluation], bool] = lambda figure, evaluation: True


def _counts_labels_otherwise(evaluation: Evaluation) -> bool:
    cases, setup = evaluation.cases, evaluation.setup
    classes = cases.classes.names if setup.has_classes else ()
    plain = (name for name in setup.groups if not setup.column(name).bands)
    return len(set(map(label_key, classes))) < len(classes) or any(
        len(set(cases.groups(name).names) - {BLANK}) < cases.frame[name].nunique() for name in plain
    )


def _has_minor_group(figure: Figure, evaluation: Evaluation) -> bool:
    scored_set = evaluation.scored_set_under((figure.scenario, figure.strength))
    rates = impact(scored_set, figure.model, figure.group_by).rates
    return any(0 < each.n < FEWEST_IN_REFERENCE for each in rates) or bool(
        blanks(evaluation.cases, figure.group_by).any()
    )


def _waits(figure: Figure, evaluation: Evaluation) -> bool:
    models = [name for name in (figure.model, figure.versus) if name]
    return bool(evaluation.withheld(figure.metric, models, [figure.group_by]))


_DECISIONS = ("selection_rate", "favourable_rate", "impact_ratio")

_REFITTED, _BY_SCORES = ("f1", "balanced_accuracy"), ("auc", "gini", "ks", "log_loss")


def _in_time(figure: Figure, evaluation: Evaluation) -> bool:
    scored_set = evaluation.scored_set_under((figure.scenario, figure.strength))
    own = scored_set.for_measure(figure.model, figure.metric)
    # A figure under a scenario may be a change from the cases as supplied.
    other = (scored_set if figure.versus else scored_set.clean).for_measure(
        figure.versus or figure.model, figure.metric
    )
    if not isinstance(own, Scored):
        return False
    if isinstance(other, Scored) and len(other.truth) == len(own.truth):
        return paired_design(own, other).times is not None
    return own.design.times is not None


def _confidence_often_low(evaluation: Evaluation, model: str) -> bool:
    entry = evaluation.run.entry(model, evaluation.run.sets[0])
    if not (entry and entry.answers and evaluation.task.traits.positive_class):
        return False
    confidence = Answers(evaluation.read(entry.answers)).numbers(CONFIDENCE)
    return confidence is not None and bool((confidence < 0.5).mean() > 0.1)


def _guarded(figure: Figure, evaluation: Evaluation, *reasons: Kind[...]) -> bool:
    """Whether one of these now keeps a criterion on that model and measure from being met."""
    return any(
        look.why.has(*reasons)
        for who, results in check_criteria(evaluation).items()
        for result in results
        if who.name == figure.model and result.measure and result.measure.name == figure.metric
        for look in result.looks
    )


METHOD_CHANGES: list[MethodChange] = [
    MethodChange(
        why="Rates of decisions now count every case with a decision, whether or not it has an outcome.",
        touches=VALUE | COUNT | INTERVAL,
        studies=lambda evaluation: not evaluation.task.known.all(),
        figures=lambda figure, evaluation: figure.metric in _DECISIONS,
    ),
    MethodChange(
        why="The decision that benefits the person is no longer assumed.",
        touches=VALUE | COUNT | INTERVAL,
        studies=lambda evaluation: evaluation.task.favourable is None,
        figures=lambda figure, evaluation: figure.metric in ("favourable_rate", "impact_ratio"),
    ),
    MethodChange(
        why="An impact ratio’s lower limit is no longer widened for the number of groups.",
        touches=INTERVAL,
        figures=lambda figure, evaluation: (
            figure.metric == "impact_ratio" and len(evaluation.cases.groups(figure.group_by).names) > 2
        ),
    ),
    MethodChange(
        why="Blanks are no longer compared as a group, and a group of under 30 is never the reference.",
        touches=VALUE | COUNT | INTERVAL,
        figures=lambda figure, evaluation: (
            figure.metric == "impact_ratio" and _has_minor_group(figure, evaluation)
        ),
    ),
    MethodChange(
        why="Blanks are no longer held to criteria as a group.",
        touches=VERDICT,
        figures=lambda figure, evaluation: bool(
            figure.group_by and blanks(evaluation.cases, figure.group_by).any()
        ),
    ),
    MethodChange(
        why="Figures that describe only those who were selected no longer settle a criterion.",
        touches=VERDICT,
        studies=lambda evaluation: evaluation.selective_labels is not None,
    ),
    MethodChange(
        why="Two AUCs are now compared by DeLong’s test as published.",
        touches=INTERVAL,
        figures=lambda figure, evaluation: figure.metric in ("auc", "gini") and bool(figure.versus),
    ),
    MethodChange(
        why="With a person or site column, AUC now has the range of a jackknife that deletes each in turn.",
        touches=INTERVAL,
        studies=lambda evaluation: evaluation.cases.units is not None,
        figures=lambda figure, evaluation: "auc" in figure.metric or "gini" in figure.metric,
    ),
    MethodChange(
        why="Ranges now allow for errors that go together in time.",
        touches=INTERVAL,
        figures=_in_time,
    ),
    MethodChange(
        why="Ranges of RMSE and R² now allow for errors larger than any in the sample.",
        touches=INTERVAL,
        figures=lambda figure, evaluation: figure.metric in ("rmse", "r2"),
    ),
    MethodChange(
        why="A judge’s score no longer meets a limit by being kinder than the panel.",
        touches=VERDICT,
        studies=lambda evaluation: evaluation.panel is not None,
        figures=lambda figure, evaluation: figure.metric.startswith("judge:"),
    ),
    MethodChange(
        why="The simple methods’ bare answers need no longer match the pattern of the models’ replies.",
        touches=VALUE | COUNT | INTERVAL | VERDICT,
        studies=lambda evaluation: evaluation.setup.asking.scorer == "pattern",
        figures=lambda figure, evaluation: "baseline:" in f"{figure.model} {figure.versus}",
    ),
    MethodChange(
        why="Ranges of ratings now take the raters as a sample too.",
        touches=INTERVAL,
        studies=lambda evaluation: evaluation.panel is not None,
        figures=lambda figure, evaluation: any(figure.metric == each.name for each in evaluation.extras),
    ),
    MethodChange(
        why="On each measure, a simple method now decides in the way that suits that measure.",
        touches=VALUE | COUNT | INTERVAL,
        studies=lambda evaluation: evaluation.setup.has_classes,
        figures=lambda figure, evaluation: (
            bool({figure.model, figure.versus} & set(baselines.FITTED))
            and (
                figure.metric in _REFITTED
                or (evaluation.main.name in _REFITTED and figure.metric not in _BY_SCORES)
            )
        ),
    ),
    MethodChange(
        why="The main measure of a skewed outcome is now RMSE, unless you chose another.",
        touches=VERDICT | ROW,
        studies=lambda evaluation: evaluation.main.name == "rmse" and not evaluation.setup.main_measure,
    ),
    MethodChange(
        why="Yes/no outcomes now have O:E, and the calibration intercept and slope.",
        touches=ROW,
        figures=lambda figure, evaluation: figure.metric in (OBSERVED_EXPECTED, INTERCEPT, SLOPE),
    ),
    MethodChange(
        why="A limit on ECE above the outcome’s frequency is not met where O:E or the slope is clearly off.",
        touches=VERDICT,
        figures=lambda figure, evaluation: figure.metric == "ece" and SLOPE in evaluation.task.metrics,
    ),
    MethodChange(
        why="A count of marks now has one upper bound, under whichever measure it is given.",
        touches=INTERVAL,
        studies=lambda evaluation: evaluation.panel is not None,
        figures=lambda figure, evaluation: figure.metric.startswith(METRIC),
    ),
    MethodChange(
        why="Ratings now go on counting when cases are added, or a few are removed.",
        touches=VALUE | COUNT | INTERVAL | VERDICT | ROW,
        studies=lambda evaluation: bool(
            (panel := evaluation.panel) and panel.ratings.cases.setup.cases != evaluation.setup.cases
        ),
        figures=lambda figure, evaluation: figure.metric.startswith(METRIC),
    ),
    MethodChange(
        why="An imported case now counts only for the models that it was rated for.",
        touches=VERDICT,
        studies=lambda evaluation: bool(
            (panel := evaluation.panel) and any(r.source == "import" for r in panel.ratings.record.history)
        ),
        figures=lambda figure, evaluation: figure.metric.startswith(METRIC),
    ),
    MethodChange(
        why="Ratings now keep their figures when a model is asked again, or the cases are replaced.",
        touches=VALUE | COUNT | INTERVAL | ROW,
        studies=lambda evaluation: bool(
            (panel := evaluation.panel) and any(panel.outdated(m) or panel.reworded(m) for m in panel.names)
        ),
        figures=lambda figure, evaluation: figure.metric.startswith(METRIC),
    ),
    MethodChange(
        why="A confidence that is plainly the chance of one outcome is now read as that.",
        touches=VALUE | INTERVAL | VERDICT,
        figures=lambda figure, evaluation: any(
            _confidence_often_low(evaluation, name) for name in (figure.model, figure.versus)
        ),
    ),
    MethodChange(
        why="Figures that depend on an open question are now withheld until it is answered.",
        touches=VALUE | COUNT | INTERVAL | VERDICT | ROW,
        studies=lambda evaluation: bool(evaluation.questions),
        figures=_waits,
    ),
    MethodChange(
        why="Copies of a case now count once, and cases in the training file are left out.",
        touches=VALUE | COUNT | INTERVAL | VERDICT | ROW,
        studies=lambda evaluation: any(
            each.copies.count or each.trained_on.count for each in evaluation.all_matches.values()
        ),
    ),
    MethodChange(
        why="With only one outcome, nothing is compared with the simple methods.",
        touches=ROW | VERDICT,
        studies=lambda evaluation: evaluation.task.one_outcome,
    ),
    MethodChange(
        why="A criterion on each class is no longer met while a class has no case.",
        touches=ROW,
        figures=lambda figure, evaluation: figure.group in absent_classes(evaluation.supplied),
    ),
    MethodChange(
        why="Comparisons with the simple methods wait for whether a column is known beforehand.",
        touches=VALUE | COUNT | INTERVAL,
        studies=lambda evaluation: any(each.withholds.baselines for each in evaluation.questions),
        figures=lambda figure, evaluation: bool(evaluation.withheld(None, [figure.model, figure.versus])),
    ),
    MethodChange(
        why="Codes such as 01 and 1, or Aa and aa, are now two outcomes, and F and f one group.",
        touches=VALUE | COUNT | INTERVAL | ROW,
        studies=_counts_labels_otherwise,
    ),
    MethodChange(
        why="Yes/no outcomes now have specificity, NPV, average precision and net benefit.",
        touches=ROW,
        figures=lambda figure, evaluation: figure.metric in CLINICAL,
    ),
    MethodChange(
        why="Forecasts are now also compared with repeating an earlier outcome.",
        touches=ROW,
        figures=lambda figure, evaluation: bool({figure.model, figure.versus} & set(REPEATING)),
    ),
    MethodChange(
        why="A lead over the linear model that its own fitting could explain no longer counts.",
        touches=INTERVAL,
        figures=lambda figure, evaluation: figure.versus == baselines.LINEAR,
    ),
    MethodChange(
        why="An RMSE that rests on a few large errors now meets only a limit far above it.",
        touches=VERDICT,
        figures=lambda figure, evaluation: figure.metric == "rmse",
    ),
    MethodChange(
        why="A file that repeats the cases, or a change that leaves its column's twin, meets no criterion.",
        touches=VERDICT,
        figures=lambda figure, evaluation: bool(
            (scenario := evaluation.setup.scenario(figure.scenario))
            and (scenario.cases or scenario.counterfactual)
        ),
    ),
    MethodChange(
        why="Gini and KS are now given by group, and compared between models.",
        touches=ROW,
        figures=lambda figure, evaluation: (
            figure.metric in ("gini", "ks") and bool(figure.versus or figure.group_by)
        ),
    ),
    MethodChange(
        why="Replies are now marked by other rules, and ranges allow for the marks that these leave unsure.",
        touches=VALUE | COUNT | INTERVAL | ROW,
        studies=lambda evaluation: (
            evaluation.task.language
            or bool(evaluation.setup.probes)
            or any(each.generates for each in evaluation.run.facts.values())
        ),
    ),
    MethodChange(
        why="A limit on errors must now also hold for large ones that the sample may lack.",
        touches=VERDICT,
        figures=lambda figure, evaluation: _guarded(
            figure, evaluation, rests_on_few_errors, rests_on_long_tail
        ),
    ),
    MethodChange(
        why="A criterion must now also hold once unevenly missing outcomes are allowed for.",
        touches=VERDICT,
        studies=lambda evaluation: not evaluation.task.known.all(),
        figures=lambda figure, evaluation: _guarded(figure, evaluation, guards.rests_on_who_has_outcomes),
    ),
    MethodChange(
        why="A criterion is no longer met by leaving cases unanswered.",
        touches=VERDICT,
        figures=lambda figure, evaluation: _guarded(
            figure, evaluation, guards.skips_hard_cases, guards.replies_lost
        ),
    ),
    MethodChange(
        why="A criterion now allows for a cut-off that was picked on the same cases.",
        touches=VERDICT,
        figures=lambda figure, evaluation: _guarded(figure, evaluation, guards.rests_on_tuned_cut_off),
    ),
    MethodChange(
        why="A model that reads what will not be known in use now meets no criterion.",
        touches=VERDICT,
        figures=lambda figure, evaluation: _guarded(figure, evaluation, guards.reads_what_comes_later),
    ),
    MethodChange(
        why="A limit on R² is no longer met thanks only to a few outcomes far from all the others.",
        touches=VERDICT,
        figures=lambda figure, evaluation: _guarded(figure, evaluation, rests_on_few_outcomes),
    ),
    MethodChange(
        why="A lead now allows for unevenly missing outcomes, and for a cut-off picked on the same cases.",
        touches=frozenset(),
        studies=lambda evaluation: (
            not evaluation.task.known.all() or any(each.tuned for each in evaluation.setup.models)
        ),
    ),
    MethodChange(
        why="The simple methods now tell up to 1,000 labels of a column apart, in place of 100.",
        touches=VALUE | INTERVAL,
        studies=lambda evaluation: any(
            each.kind == "category" and evaluation.cases.frame[each.name].nunique() > 100
            for each in evaluation.setup.columns
            if each.role == "input" and each.name in evaluation.cases.frame
        ),
        figures=lambda figure, evaluation: bool({figure.model, figure.versus} & set(baselines.FITTED)),
    ),
    MethodChange(
        why="A quick check that lacks a group or class no longer meets a criterion on each of them.",
        touches=VERDICT,
        studies=lambda evaluation: evaluation.run.sampled_from is not None,
        figures=lambda figure, evaluation: _guarded(figure, evaluation, guards.sample_lacks_some),
    ),
    MethodChange(
        why="A criterion on ratings is no longer met where the few unrated cases could break it.",
        touches=VERDICT,
        figures=lambda figure, evaluation: _guarded(figure, evaluation, unrated_could_decide),
    ),
    MethodChange(
        why="An answer that a rater flagged, without saying if it is critical, now waits to be settled.",
        touches=VALUE | COUNT | INTERVAL | VERDICT,
        studies=lambda evaluation: bool(
            (panel := evaluation.panel) and any(each.flagged for each in panel.ratings.record.history)
        ),
        figures=lambda figure, evaluation: figure.metric.startswith(METRIC),
    ),
    MethodChange(
        why="A limit that no model could break is no longer met.",
        touches=VERDICT,
        figures=lambda figure, evaluation: _guarded(
            figure, evaluation, guards.limit_is_everything, guards.limit_in_another_unit
        ),
    ),
    MethodChange(
        why="A question now counts once, however often it was put or rated.",
        touches=VALUE | COUNT | INTERVAL,
        studies=lambda evaluation: bool(
            (evaluation.task.language and evaluation.task.design(ALL).weights is not None)
            or (evaluation.panel and evaluation.panel.ratings.cases.matches.copies.count)
        ),
        figures=lambda figure, evaluation: evaluation.task.language or figure.metric.startswith(METRIC),
    ),
]
