"""Whether the training file, and the study's other tables, have the codes and units of the cases."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from workbench.domain.assumptions import YES, key
from workbench.domain.cases import Cases, as_floats
from workbench.domain.labels import label_key
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.open_question import Choice, OpenQuestion, Withheld
from workbench.domain.setup import Column
from workbench.results.criteria.obstacles import IN_OUTCOME_UNITS
from workbench.results.criteria.verdicts import check_criterion
from workbench.results.evaluation import Evaluation
from workbench.results.performance.model_ranking import clear
from workbench.results.questions import value_messages as messages
from workbench.results.questions.clusters import names_a_place
from workbench.results.questions.what_if import beats_baselines, favoured
from workbench.results.refitted_baselines import refitted, rows_to_refit
from workbench.tasks.scored import Scored

_MOST_LEVELS, _MOST_LOOKED_AT = 12, 2_000
_TIMES, _SURE, _FEWEST, _OTHER_UNIT = 2, 0.01, 20, 10
_MORE_BLANKS = 0.5


def apart(own: np.ndarray, other: np.ndarray) -> bool:
    """Whether two sets of numbers hardly overlap and differ in size too, as in other units."""
    sides = [each[np.isfinite(each) & (each != 0)] for each in (own, other)]
    if min(map(len, sides)) < _FEWEST:
        return False
    small, large = sorted((np.quantile(np.abs(each), [0.1, 0.5, 0.9]) for each in sides), key=lambda q: q[1])
    return bool(small[2] < large[0] and _TIMES * small[1] < large[1])


def _differs(column: Column, own: pd.Series, theirs: pd.Series) -> bool:
    if theirs.isna().mean() > own.isna().mean() + _MORE_BLANKS and own.nunique() >= 2:
        return True
    own, theirs = (each.iloc[:: len(each) // _MOST_LOOKED_AT + 1].dropna() for each in (own, theirs))
    if own.nunique() < 2 or theirs.empty:
        return own.nunique() >= 2 and len(own) >= _FEWEST
    if column.kind == "number":
        numbers = as_floats(theirs)
        return bool(np.isnan(numbers).mean() > 0.5) or apart(as_floats(own), numbers)
    if column.kind != "category" or own.nunique() > _MOST_LEVELS or names_a_place(column):
        return False
    known, counts = set(map(label_key, theirs.unique())), own.value_counts()
    # Periods and batches, such as 2024Q1, are new by nature.
    new = [label_key(each) not in known and not any(map(str.isdigit, str(each)[1:])) for each in counts.index]
    return bool(counts[new].sum() > 0.4 * len(own))


def _better_without_it(evaluation: Evaluation, winners: list[str]) -> Message:
    """Whether a winner's lead is only what the training file costs the simple methods, for whatever cause."""
    if (rows := rows_to_refit(evaluation)) is None:
        return NO_MESSAGE
    main, supplied = evaluation.main, evaluation.supplied
    found = (supplied.for_measure(who.name, main.name) for who in evaluation.baselines)
    rivals = [each for each in found if isinstance(each, Scored) and main.estimate(each, rows).defined]
    for again in refitted(evaluation, rows) if rivals else ():
        if any(clear(main.compare(each, again, rows), _SURE) != -main.better for each in rivals):
            continue
        for name in winners:
            if (own := supplied.scored(name)) and clear(main.compare(own, again, rows)) != main.better:
                return messages.better_without_training_file(name)
    return NO_MESSAGE


def _question(column: str, asked: Message, evidence: Message) -> OpenQuestion:
    choice = Choice(YES, "Yes, the cases really differ", messages.baselines_stand())
    return OpenQuestion(key("alike", column), asked, (choice,), Withheld(baselines=True), evidence)


def outcome_size(cases: Cases) -> float:
    """The average size of an outcome that is a number. 0 if there is none."""
    sizes = np.abs(as_floats(cases.frame[cases.setup.outcome])) if cases.setup.outcome in cases.frame else []
    return float(np.mean(known)) if len(known := np.extract(np.isfinite(sizes), sizes)) else 0.0


def _unit_of_limit(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """In a file that counts in thousands, a limit that was set for pounds is easily met."""
    setup, cases, run = evaluation.setup, evaluation.cases, evaluation.run
    limits = [c for c in setup.review.standing if c.form == "level" and not c.at_least and not c.under]
    if not (evaluation.task.numeric and setup.outcome and limits and (own := outcome_size(cases))):
        return
    tables = (each for each in (setup.training, run.setup.cases) if each and each != setup.cases)
    sizes = [outcome_size(cases.in_table(each, evaluation.tables(each))) for each in tables]
    if (times := max([run.earlier_size, *sizes]) / own) < _OTHER_UNIT:
        return
    for criterion, who in product(limits, evaluation.models):
        result = check_criterion(evaluation, who.name, criterion)
        if result.verdict != "met" or not result.measure or result.measure.name not in IN_OUTCOME_UNITS:
            continue
        if any(abs(look.estimate.high or 0) * times > criterion.limit for look in result.looks):
            yield OpenQuestion(
                key("units", setup.outcome),
                messages.is_it_in_the_limits_unit(setup.outcome),
                (Choice(YES, "Yes, the cases really differ"),),
                Withheld(measures=IN_OUTCOME_UNITS),
                messages.larger_elsewhere(times),
            )
            return


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """Only where a model beats the simple methods, or keeps to a limit on error."""
    setup, cases = evaluation.setup, evaluation.cases
    yield from _unit_of_limit(evaluation)
    if setup.training is None or setup.outcome is None or not evaluation.baselines:
        return
    training = cases.in_table(setup.training, evaluation.tables(setup.training)).frame
    names = setup.named("input", "outcome") if evaluation.task.numeric else setup.named("input")
    for name in (each for each in names if each in training.columns):
        if _differs(setup.column(name), cases.frame[name], training[name]):
            if favoured(evaluation, "baselines"):
                asked = messages.is_it_alike_in_training(name)
                yield _question(name, asked, messages.values_differ_in_training())
            return
    winners = [who.name for who in evaluation.models if beats_baselines(evaluation, who.name)]
    if winners and (evidence := _better_without_it(evaluation, winners)):
        yield _question(setup.outcome, messages.is_training_file_fair(), evidence)
