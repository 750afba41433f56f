"""What a large study's first run can say while its baselines are still being fitted."""

from dataclasses import dataclass
from functools import partial

from workbench.charts import catalogue
from workbench.charts.chart_types import Chart
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.naming import Rewording
from workbench.domain.selection import Selection
from workbench.domain.setup import Setup
from workbench.engine.host.protocol import StopSignal
from workbench.engine.run.runner import needs_worker
from workbench.findings import caveats, comparison, verdict
from workbench.report.overview.scoreboard import Scoreboard, scoreboard
from workbench.results.case_words import rewording
from workbench.results.evaluation import Evaluation
from workbench.results.questions import find_questions, what_if
from workbench.results.questions.ordered_classes import unused_order
from workbench.results.questions.seen_outcomes import is_suspect
from workbench.results.selected_rows import Selected
from workbench.sdk import Scorer
from workbench.workspace import messages, running
from workbench.workspace.study import Study

FEWEST_CASES = 50_000
"""With fewer, the whole verdict is soon there."""


@dataclass(frozen=True)
class FirstVerdict:
    """It is never stored or exported. `setup` is what it holds for."""

    setup: Setup
    headline: Message
    lead: Message
    waiting: Message
    board: Scoreboard
    comparison: Chart | None
    words: Rewording


def _waits_only_for_baselines(study: Study, setup: Setup) -> bool:
    large = setup.cases is not None and setup.cases.rows >= FEWEST_CASES
    saved = bool(setup.models) and all(spec.saved for spec in setup.models)
    return large and saved and needs_worker(setup) and not (study.runs or study.judges.judges)


def _may_yet_be_asked(ungated: Evaluation) -> bool:
    """Some doubts are raised only if they change a conclusion, and the baselines will add conclusions."""
    return (
        what_if.consulted(ungated)
        or bool(not ungated.setup.main_measure and unused_order(ungated.cases))
        or any(is_suspect(ungated, who) for who in ungated.models)
    )


def first_verdict(study: Study, setup: Setup, stop: StopSignal) -> FirstVerdict | None:
    """The criteria that need no baseline. None where those might yet be withheld, or a model has failed.

    The answers are stored as those of any run are, so the whole run goes on from them.
    """
    if not _waits_only_for_baselines(study, setup):
        return None
    ready = tuple(each for each in setup.review.standing if each.form != "baselines")
    without = setup.but(baselines=False).with_review(criteria=ready, rules=())
    run = running.execute(study, without, stop, lambda _: None)
    given = study.file.read, study.registry.ready(Scorer), partial(study.frame, setup=without)
    ungated = Evaluation(study.cases(run.setup), run, *given)
    questions = find_questions(ungated)
    if _may_yet_be_asked(ungated):
        return None
    evaluation = Evaluation(ungated.cases, run, *given, task=ungated.task, finder=lambda _: questions)
    evaluation.supplied.share_scoring(ungated.supplied)
    if evaluation.all_withheld or evaluation.failed_models():
        return None
    stop.check()
    undecided = len(setup.review.standing) - len(ready)
    # Each claim counts the criteria, and so would be wrong without some of them.
    claims = [] if undecided else verdict.claims(evaluation)
    board, words = scoreboard(evaluation, verdict.lines(evaluation)), rewording(evaluation.task)
    best = NO_MESSAGE if board.strips else comparison.best_model(evaluation)
    return FirstVerdict(
        setup,
        words.message(claims[0] if claims else messages.verdict_waits_for_baselines()),
        words.message(joined(best, *caveats(evaluation, verdict.open_questions(evaluation)))),
        messages.baselines_to_follow(undecided),
        board,
        None if board.strips else catalogue.draw(Selected(evaluation.supplied, Selection()), "comparison"),
        words,
    )
