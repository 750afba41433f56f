"""Whether a column that the simple methods lack, being ignored or named like answers, is an input."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from workbench.domain.assumptions import NO, YES, key
from workbench.domain.cases import as_floats, encode
from workbench.domain.criterion import Criterion
from workbench.domain.labels import label_key
from workbench.domain.open_question import Choice, OpenQuestion, Withheld, flag
from workbench.domain.setup import Setup
from workbench.intake.column_guesses import looks_like_answers, unclaimed_answers, words
from workbench.results.evaluation import Evaluation
from workbench.results.give_aways import reads
from workbench.results.questions import value_messages as messages
from workbench.results.questions.what_if import favoured, in_favour

_EVERYDAY = {"confidence", "probability", "prob"}
_OF_A_MODEL = {"y", "hat", "model", "score", "label", "class", "value", "of", "raw", "max", "top", "positive"}
_MODELS = {
    "xgb",
    "xgboost",
    "lgbm",
    "gbm",
    "rf",
    "lr",
    "nn",
    "vendor",
    "champion",
    "challenger",
    "old",
    "new",
}


def _plainly_answers(evaluation: Evaluation, name: str) -> bool:
    """As `predicted_label` is, and `vendor_pred` if it holds chances. Not `customer_confidence`."""
    setup, cases, task = evaluation.setup, evaluation.cases, evaluation.task
    own = {word for word in words(name) if looks_like_answers(word)}
    study = " ".join((setup.outcome or "", *task.classes, *(each.name for each in setup.models)))
    if words(name) <= _EVERYDAY:  # It may go with saved labels.
        return any("predictions" in each.settings for each in setup.models)
    if words(name) <= own | _OF_A_MODEL | _MODELS | words(study):
        return True
    if own <= _EVERYDAY:
        return False
    numbers = as_floats(cases.frame[name])
    if task.numeric:
        rows = task.known & np.isfinite(numbers)
        truth = task.truth[rows]
        return bool(rows.any() and np.abs(numbers[rows] - truth).mean() < np.abs(truth - truth.mean()).mean())
    if np.isfinite(numbers).any() and not (np.abs(numbers - 0.5) > 0.5).any():
        return True
    labels = encode(cases.frame[name].head(1_000), label_key).names
    return "logit" in own or all(cases.classes.find(each) is not None for each in labels)


def as_input(name: str, setup: Setup) -> Setup:
    return setup.with_column(name, role="input", chosen=True)


def _use_it(name: str, label: str) -> Choice:
    return Choice(YES, label, messages.used_as_input(), flag("keep", name), partial(as_input, name))


def _ignored(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """A model that names its columns is given an ignored one too, and may lead by that alone."""
    setup = evaluation.setup
    run = [who.name for who in evaluation.models if not setup.model(who.name).saved]
    for name in setup.named("ignored") if evaluation.baselines else ():
        if any(reads(evaluation, who, name) and who in _leaders(evaluation) for who in run):
            yield OpenQuestion(
                key("input", name),
                messages.should_baselines_get(name),
                (_use_it(name, "Yes, stop ignoring it"), Choice(NO, "No", messages.baselines_stand())),
                Withheld(baselines=True),
                messages.read_but_ignored(),
            )


def _met(evaluation: Evaluation) -> list[tuple[str, Criterion]]:
    favours, standing = in_favour(evaluation), evaluation.setup.review.standing
    return [(who, standing[at]) for kind, who, at in favours if kind == "criterion" and isinstance(at, int)]


def _leaders(evaluation: Evaluation) -> set[str]:
    """The models that beat the simple methods, on the main measure or a criterion's."""
    by_criterion = (who for who, criterion in _met(evaluation) if criterion.form == "baselines")
    return {*favoured(evaluation, "baselines"), *by_criterion}


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """Only where a model gains: the simple methods go without the column, and scenarios leave it alone."""
    setup = evaluation.setup
    yield from () if setup.traits.language else _ignored(evaluation)
    names = [each for each in unclaimed_answers(setup) if each in evaluation.cases.frame.columns]
    if not names or setup.traits.language:
        return
    if not evaluation.baselines and all(spec.saved for spec in setup.models):
        return
    leaders, stressed = _leaders(evaluation), {who for who, criterion in _met(evaluation) if criterion.under}
    for name in names:
        run = (who for who in leaders | stressed if not setup.model(who).saved)
        readers = {who for who in run if reads(evaluation, who, name)}
        if readers or (leaders and not _plainly_answers(evaluation, name)):
            yield OpenQuestion(
                key("input", name),
                messages.is_it_an_input(name),
                (_use_it(name, "An input"), Choice(NO, "A model’s answers", messages.baselines_stand())),
                Withheld(sorted(readers & stressed), baselines=True),
                messages.set_aside_by_name(),
            )
