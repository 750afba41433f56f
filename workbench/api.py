"""Evaluating from Python. Import these names from `workbench`."""

import os
import tempfile
import warnings
import weakref
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import fields, replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Literal, cast

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like
from pydantic import TypeAdapter

from workbench import api_messages as messages
from workbench.domain import assumptions
from workbench.domain.cached import cached_property
from workbench.domain.errors import InputError, Question
from workbench.domain.labels import label_text
from workbench.domain.level_order import order_text
from workbench.domain.message import in_full, with_flags
from workbench.domain.open_question import OpenQuestion
from workbench.domain.review_settings import TIME_LIMIT
from workbench.domain.review_template import ReviewTemplate
from workbench.domain.table import ReadOptions, Table
from workbench.domain.task_traits import HORIZON, ORDER
from workbench.findings import limitations
from workbench.intake.column_guesses import guess_columns
from workbench.intake.reading import read_table
from workbench.intake.reading.frames import cases_from_frame, index_columns
from workbench.report.outline import TABLES
from workbench.results.answers.answer_sheet import answers_table
from workbench.results.results_table import results_table
from workbench.results.set_scoring import NoResult
from workbench.workspace import running
from workbench.workspace.cases.assumed_keys import check_after_run, check_assumed
from workbench.workspace.cases.edit_assumptions import check_percent_names
from workbench.workspace.cases.next_file import read_next
from workbench.workspace.criteria.edit_criteria import needs_costs
from workbench.workspace.messages import is_overwrite_refusal
from workbench.workspace.models.edit_models import cut_at_same_rate
from workbench.workspace.rating.import_file import import_file
from workbench.workspace.report import exporting
from workbench.workspace.start import review_templates, template_messages
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

__all__ = ["InputError", "Review", "evaluate"]

_Path = str | os.PathLike[str]


class Review:
    """A finished evaluation, as returned by `evaluate`."""

    def __init__(self, study: Study, folder: tempfile.TemporaryDirectory[str]) -> None:
        self._study = study
        weakref.finalize(self, _discard, study, folder)

    @cached_property
    def results(self) -> pd.DataFrame:
        """One row per figure, with the columns of the command line's results table."""
        return results_table(self._study.evaluation())

    @property
    def questions(self) -> tuple[OpenQuestion, ...]:
        """What must be answered before the figures that depend on it are given."""
        return self._study.evaluation().questions

    @cached_property
    def answers(self) -> pd.DataFrame:
        """One row per model, scenario and case, with the reply, its mark, who gave it and why."""
        return answers_table(self._study.evaluation())

    def save_answers(self, path: _Path) -> None:
        """Write `answers` as CSV or Excel."""
        exporting.save_answers(self._study, Path(path))

    def save_report(self, path: _Path, *, full_tables: bool = False) -> None:
        """Write the PDF or, for a name that ends in .docx, a Word file."""
        layout = {"appendices": (*self._study.setup.review.layout.appendices, *[TABLES] * full_tables)}
        for warning in exporting.save_report(self._study, Path(path), layout):
            warnings.warn(in_full(warning), stacklevel=2)

    def save_template(self, path: _Path) -> None:
        """Write the set-up as a `.review` file, which holds no cases."""
        review_templates.save_template(self._study, Path(path))

    def save_study(self, path: _Path, *, overwrite: bool = False) -> None:
        """Write a study that holds the cases and the answers, and opens without the models.

        One that is there, and holds ratings or other work that would be lost, needs `overwrite`.
        """
        try:
            exporting.save_copy(self._study, Path(path), overwrite=overwrite)
        except InputError as error:
            if is_overwrite_refusal(error.message):
                raise InputError(messages.not_replaced(error.message)) from None
            raise


def _discard(study: Study, folder: tempfile.TemporaryDirectory[str]) -> None:
    study.close()
    folder.cleanup()


def _table(
    source: pd.DataFrame | _Path,
    name: str,
    reading: Mapping[str, Any] | None,
    template: ReviewTemplate | None = None,
) -> Table:
    if not isinstance(source, pd.DataFrame | str | os.PathLike):
        raise InputError(messages.not_a_table(name))
    names = [each.name for each in fields(ReadOptions)]
    try:
        options = TypeAdapter(ReadOptions).validate_python(ReadOptions(**(reading or {})).__dict__)
    except (TypeError, ValueError):
        raise _wrong("reading", f"a dict of options for reading files: {', '.join(names)}") from None
    try:
        if isinstance(source, pd.DataFrame):
            return cases_from_frame(source, name, options)
        if template:
            return read_next(template.setup, Path(source), options, template.reading)
        return read_table(Path(source), options)
    except Question as question:
        answers = tuple(value for value, _ in question.choices)
        raise Question(
            messages.reading_needed(question.message, question.option, answers),
            question.option,
            question.choices,
        ) from None


def _index_is_no_input(request: Request, cases: pd.DataFrame | _Path, table: Table) -> Request:
    """The index may name people, days or splits. But no model was given it, unless the request says so."""
    names = set(index_columns(cases)) & set(table.kinds) if isinstance(cases, pd.DataFrame) else set()
    names -= {request.outcome, request.id, request.unit, request.weight, request.follow_up, request.input}
    names -= {*request.keep, *request.scores, *request.predictions}
    guesses = guess_columns(replace(table, frame=table.frame[sorted(names)])) if names else ()
    return replace(request, ignore=[*request.ignore, *(c.name for c in guesses if c.role == "input")])


def _wrong(argument: str, wanted: str) -> InputError:
    return InputError(messages.wrong_argument(argument, wanted))


def _name(value: object, argument: str) -> str | None:
    """A DataFrame's columns may be numbered."""
    if value is not None and not isinstance(value, str | Integral):
        raise _wrong(argument, "one name")
    return None if value is None else str(value)


def _several(names: object, argument: str) -> list[str]:
    several = isinstance(names, Iterable) and not isinstance(names, str | bytes | pd.DataFrame)
    given = list(names) if several and isinstance(names, Iterable) else [names]
    if not all(isinstance(name, str | Integral) for name in given):
        raise _wrong(argument, "a name or a list of names, or be left out")
    return list(map(str, given))


def _label(value: object, argument: str) -> str | None:
    if is_list_like(value):
        raise _wrong(argument, "one of the outcomes")
    return None if value is None else label_text(value)


def _thresholds(threshold: object) -> list[float]:
    try:
        return [] if threshold is None else np.asarray(threshold, dtype=float).ravel().tolist()
    except (TypeError, ValueError):
        raise _wrong("threshold", "a number, or a list with one for each score") from None


def _outputs(given: object, argument: str) -> dict[str, str]:
    if given is not None and not isinstance(given, Mapping):
        raise _wrong(argument, "a dict of columns of scores, each with a further column of the same model")
    return {str(scores): str(_name(name, argument)) for scores, name in (given or {}).items()}


def _words(given: object, argument: str) -> dict[str, str]:
    if given is not None and not isinstance(given, Mapping):
        raise _wrong(argument, "a dict of the outcome's values, each with your words for it")
    return {label_text(value): str(words) for value, words in (given or {}).items()}


def _order(levels: object) -> str:
    if isinstance(levels, str):
        return levels
    if not isinstance(levels, Iterable) or isinstance(levels, Set):
        raise _wrong("order", "a list of the levels, lowest first")
    return order_text(list(map(label_text, levels)))


def _set_aside(given: object) -> list[tuple[str, str, str]]:
    if not isinstance(given, Mapping) or not all(isinstance(each, Mapping) for each in given.values()):
        raise _wrong("set_aside", "a dict of columns, each with a dict of groups and reasons")
    return [
        (str(name), label_text(group), str(why or ""))
        for name, each in given.items()
        for group, why in each.items()
    ]


def _answers(given: object, argument: str) -> list[tuple[str, str]]:
    if given is not None and not isinstance(given, Mapping):
        raise _wrong(argument, "a dict of questions and their answers")
    each = ((str(title), said if is_list_like(said) else [said]) for title, said in (given or {}).items())
    return [(title, label_text(answer)) for title, answers in each for answer in answers]


def evaluate(
    cases: pd.DataFrame | _Path,
    *,
    outcome: str | None = None,
    template: _Path | None = None,
    renamed: Mapping[str, str] | None = None,
    models: Mapping[str, Any] | None = None,
    scores: str | Sequence[str] = (),
    predictions: str | Sequence[str] = (),
    confidence: str | Sequence[str] = (),
    decisions: Mapping[str, str] | None = None,
    chances: Mapping[str, str] | None = None,
    grades: Mapping[str, str] | None = None,
    current: str | None = None,
    same_rate: str | Sequence[str] = (),
    threshold: float | Sequence[float] | None = None,
    reversed: str | Sequence[str] = (),
    task: str | None = None,
    order: str | Sequence[object] = (),
    follow_up: str | None = None,
    horizon: float | str | None = None,
    positive: object = None,
    favourable: object = None,
    names: Mapping[Any, str] | None = None,
    decision_names: Mapping[Any, str] | None = None,
    case_name: str | None = None,
    labels: Mapping[object, object] | None = None,
    missing: object = (),
    blank_outcome: object = None,
    percent: str | Sequence[str] = (),
    assume: Mapping[str, object] | None = None,
    columns: Mapping[str, Sequence[str]] | None = None,
    groups: str | Sequence[str] = (),
    breakdowns: str | Sequence[str] = (),
    reference_groups: Mapping[str, object] | None = None,
    set_aside: Mapping[str, Mapping[object, str]] | None = None,
    ignore: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    id: str | None = None,
    unit: str | None = None,
    weight: str | None = None,
    exposure: str | None = None,
    loss_share: float = 1.0,
    cut_off_table: Literal["credit", "clinical"] | None = None,
    input: str | None = None,
    document: str | Sequence[str] = (),
    scorer: str | None = None,
    pattern: str | None = None,
    judge: Any = None,
    judge_asks: str | Sequence[str] = (),
    train: pd.DataFrame | _Path | None = None,
    ratings: pd.DataFrame | _Path | None = None,
    ratings_drawn: str | None = None,
    ratings_good: Mapping[str, object] | None = None,
    ratings_critical: Mapping[str, object] | None = None,
    reading: Mapping[str, Any] | None = None,
    baselines: bool = True,
    main_measure: str | None = None,
    scenarios: str | Sequence[str] = (),
    require: str | Sequence[str] = (),
    time_limit: float = TIME_LIMIT,
    seed: int | None = None,
    title: str | None = None,
) -> Review:
    """Evaluate fitted models, given by name, and answers saved in columns.

    A model is a scikit-learn style estimator, or a `Model` or `LanguageModel` of the SDK, and runs here.
    `labels` says which outcome each of a model's labels means, where the names differ. The other arguments
    match the options of `workbench evaluate`. Bad input raises InputError. A model that fails costs only
    its own results, and gives a warning.
    """
    models = {} if models is None else models
    if not isinstance(models, Mapping) or not all(
        hasattr(model, "predict") or hasattr(model, "generate") for model in models.values()
    ):
        raise InputError(messages.not_models())
    if not isinstance(seed, Integral | None):
        raise _wrong("seed", "a whole number")
    if seed is not None and seed < 0:
        raise InputError(messages.negative_seed())
    if labels is not None and not isinstance(labels, Mapping):
        raise _wrong("labels", "a dict of a model's labels and the outcomes that they mean")
    if columns is not None and not isinstance(columns, Mapping):
        raise _wrong("columns", "a dict of models' names and their columns, in order")
    if assume is not None and not isinstance(assume, Mapping):
        raise _wrong("assume", "a dict of questions' keys and their answers")
    if reference_groups is not None and not isinstance(reference_groups, Mapping):
        raise _wrong("reference_groups", "a dict of columns and the group to compare with in each")
    if not isinstance(baselines, Integral | np.bool_):
        raise _wrong("baselines", "True or False")
    if not isinstance(time_limit, Real):
        raise _wrong("time_limit", "a number of seconds")
    if not isinstance(loss_share, Real):
        raise _wrong("loss_share", "a number")
    if cut_off_table not in (None, "credit", "clinical"):
        raise _wrong("cut_off_table", "“credit” or “clinical”")
    if not isinstance(template, str | os.PathLike | None):
        raise _wrong("template", "the path of a .review file")
    if not isinstance(renamed, Mapping | None):
        raise _wrong("renamed", "a dict of the template's columns, each with its name now")
    start = None if template is None else review_templates.read_template(Path(template))
    if not isinstance(title, str | None):
        raise _wrong("title", "text")
    assumed = {str(key): label_text(value) for key, value in (assume or {}).items()}
    answers = assumptions.given(
        _name(outcome, "outcome") or (start.setup.outcome if start else None),
        map(label_text, cast(Iterable[object], missing) if is_list_like(missing) else [missing]),
        _label(blank_outcome, "blank_outcome"),
        _several(percent, "percent"),
    )
    asking = {"scorer": _name(scorer, "scorer"), "documents": tuple(_several(document, "document"))}
    asking["pattern"] = _name(pattern, "pattern")
    request = Request(
        outcome=_name(outcome, "outcome"),
        input=_name(input, "input"),
        sources=list(models.items()),
        asking={name: value for name, value in asking.items() if value},
        judge=judge,
        judge_asks=_several(judge_asks, "judge_asks"),
        scores=_several(scores, "scores"),
        predictions=_several(predictions, "predictions"),
        decisions=_outputs(decisions, "decisions"),
        chances=_outputs(chances, "chances"),
        grades=_outputs(grades, "grades"),
        current=_name(current, "current"),
        thresholds=_thresholds(threshold),
        reversed=_several(reversed, "reversed"),
        confidence=_several(confidence, "confidence"),
        task=_name(task, "task"),
        task_settings={
            ORDER.name: _order(order),
            HORIZON.name: "" if horizon is None else label_text(horizon),
        },
        follow_up=_name(follow_up, "follow_up"),
        positive=_label(positive, "positive"),
        favourable=_label(favourable, "favourable"),
        names=_words(names, "names"),
        decision_names=_words(decision_names, "decision_names"),
        case_name=_name(case_name, "case_name") or "",
        matches={label_text(label): label_text(meaning) for label, meaning in (labels or {}).items()},
        columns={name: _several(given, "columns") for name, given in (columns or {}).items()},
        assumptions=assumed | answers,
        groups=_several(groups, "groups"),
        breakdowns=_several(breakdowns, "breakdowns"),
        reference_groups={str(name): label_text(group) for name, group in (reference_groups or {}).items()},
        set_aside=_set_aside({} if set_aside is None else set_aside),
        ignore=_several(ignore, "ignore"),
        keep=_several(keep, "keep"),
        id=_name(id, "id"),
        unit=_name(unit, "unit"),
        weight=_name(weight, "weight"),
        exposure=_name(exposure, "exposure"),
        loss_share=float(loss_share),
        cut_off_table=cut_off_table,
        main_measure=_name(main_measure, "main_measure"),
        training=None if train is None else _table(train, "training table", reading),
        baselines=bool(baselines),
        scenarios=[(name, None) for name in _several(scenarios, "scenarios")],
        require=_several(require, "require"),
        rated=ratings is not None,
        seed=None if seed is None else int(seed),
        title=title,
        template=start,
        renamed={str(old): str(new) for old, new in (renamed or {}).items()},
    )
    ratings = ratings.reset_index(drop=True) if isinstance(ratings, pd.DataFrame) else ratings
    rated = None if ratings is None else _table(ratings, "table of ratings", None)
    said = _answers(ratings_good, "ratings_good"), _answers(ratings_critical, "ratings_critical")
    folder = tempfile.TemporaryDirectory(prefix="workbench-")
    study = Study.create(Path(folder.name) / "review.study")
    review = Review(study, folder)
    try:
        table = _table(cases, "table of cases", reading, start)
        fill(study, table, _index_is_no_input(request, cases, table))
        del table  # The study holds what it needs.
        check_percent_names(study.setup, _several(percent, "percent"))
        check_assumed(study.setup, assumed)
        study.change(running.with_time_limit(study.setup, float(time_limit)))
        running.run_now(study, cost=needs_costs(study.setup))
        cut_at_same_rate(study, _several(same_rate, "same_rate"))
        check_after_run(study, assumed)
        for told in import_file(study, rated, _name(ratings_drawn, "ratings_drawn"), *said) if rated else ():
            if told.severity in ("caution", "problem"):
                warnings.warn(in_full(told), stacklevel=2)
    except Question as question:
        if question.option != "positive":
            raise
        raise InputError(messages.positive_needed(question.message)) from None
    finally:
        study.opener.close()
    if start and (absent := review_templates.models_not_given(start, study.setup)):
        warnings.warn(in_full(template_messages.models_not_given(absent)), stacklevel=2)
    _report(study)
    return review


def _report(study: Study) -> None:
    evaluation = study.evaluation()
    for model in evaluation.models:
        if isinstance(result := evaluation.supplied.result(model.name), NoResult) and result.unmatched:
            raise InputError(messages.unmatched_labels(model.name, result.reason))
    findings = (*limitations.about_cases(evaluation.task), *limitations.about_answers(evaluation))
    failures = map(messages.failed, limitations.breakdowns(evaluation))
    cautions = (finding.message for finding in findings if finding.severity != "note")
    tidied = (finding.message for finding in limitations.about_reading(evaluation.task))
    asked = (question.in_full for question in evaluation.withholding)
    for message in (*asked, *failures, *cautions, *tidied):
        warnings.warn(with_flags(message), stacklevel=3)
