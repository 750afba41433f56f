"""A whole study described at once, as the command line, the Python API and the samples do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, cast

import pandas as pd
from pandas.api.types import is_numeric_dtype

from workbench.domain import follow_up_messages
from workbench.domain.assumptions import NO
from workbench.domain.cases import Cases, as_floats
from workbench.domain.errors import InputError
from workbench.domain.exposure import with_exposure
from workbench.domain.labels import label_key
from workbench.domain.language.prompts import PROMPT_NAME
from workbench.domain.review_template import ReviewTemplate
from workbench.domain.setup import SWEEP, ModelSpec, OwnPrompt, Prices, Role, Setup
from workbench.domain.table import Table
from workbench.domain.task_traits import (
    BINARY,
    CHOICE,
    HORIZON,
    MULTICLASS,
    REGRESSION,
    SURVIVAL,
    TASK_TRAITS,
    TEXT_ANSWER,
    TaskTraits,
    traits_of,
)
from workbench.engine.host.model_host import IN_MEMORY
from workbench.intake import column_guesses
from workbench.intake.prompt_guesses import task_from_replies, written_task
from workbench.results.questions import ordered_classes
from workbench.scenarios import templates
from workbench.tasks.label_matching import NO_OUTCOME
from workbench.workspace.answers import marking_judge
from workbench.workspace.cases import edit_cases, edit_groups, edit_prompt
from workbench.workspace.cases.edit_assumptions import task_or_question
from workbench.workspace.cases.edit_naming import with_naming
from workbench.workspace.cases.other_classes import other_classes
from workbench.workspace.cases.screening import screened
from workbench.workspace.criteria import edit_criteria
from workbench.workspace.models import chatbots, edit_models, model_prompts, rules_of_thumb, saved_outputs
from workbench.workspace.scenarios import edit_language_scenarios, edit_scenarios
from workbench.workspace.scenarios.messages import strength_out_of_range
from workbench.workspace.start import messages, review_templates
from workbench.workspace.study import Study


@dataclass(frozen=True, kw_only=True)
class Request:
    """What to set up. The fields follow the options of `workbench evaluate`."""

    template: ReviewTemplate | None = None
    """The set-up to start from. Whatever else is given adds to it, or overrules it."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    outcome: str | None = None
    task: str | None = None
    task_settings: Mapping[str, str] = field(default_factory=dict)
    positive: str | None = None
    favourable: str | None = None
    names: Mapping[str, str] = field(default_factory=dict)
    decision_names: Mapping[str, str] = field(default_factory=dict)
    """These two give the user's words, by the outcome's value."""
    case_name: str = ""
    assumptions: Mapping[str, str] = field(default_factory=dict)
    """Answers to open questions, by their keys."""
    main_measure: str | None = None
    id: str | None = None
    unit: str | None = None
    weight: str | None = None
    follow_up: str | None = None
    exposure: str | None = None
    loss_share: float = 1.0
    cut_off_table: Literal["credit", "clinical"] | None = None
    current: str | None = None
    input: str | None = None
    groups: Sequence[str] = ()
    breakdowns: Sequence[str] = ()
    reference_groups: Mapping[str, str] = field(default_factory=dict)
    set_aside: Sequence[tuple[str, str, str]] = ()
    """Each a column, one of its groups, and the reason."""
    bands: Mapping[str, Sequence[float]] = field(default_factory=dict)
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()
    sources: Sequence[tuple[str | None, Any]] = ()
    """Each a name, or None for the usual one, and a file, address or fitted model."""
    servers: Sequence[tuple[str, str]] = ()
    """Each an address, and the name of a language model there."""
    chatbots: Sequence[tuple[str, str]] = ()
    """Each a name, and an example request."""
    duplicates: Sequence[tuple[str, str]] = ()
    """Each a model, and the name of its twin."""
    own_prompts: Mapping[str, str] = field(default_factory=dict)
    asking: Mapping[str, Any] = field(default_factory=dict)
    """Fields of `PromptSettings`."""
    judge: Any = None
    """An address and the name of a model there, or a language model itself."""
    judge_asks: Sequence[str] = ()
    prices: Mapping[str, Prices] = field(default_factory=dict)
    scores: Sequence[str] = ()
    decisions: Mapping[str, str] = field(default_factory=dict)
    chances: Mapping[str, str] = field(default_factory=dict)
    grades: Mapping[str, str] = field(default_factory=dict)
    """These three give further columns of a model, by its column of scores."""
    thresholds: Sequence[float] = ()
    reversed: Sequence[str] = ()
    predictions: Sequence[str] = ()
    confidence: Sequence[str] = ()
    ranges: Sequence[Sequence[str]] = ()
    probabilities: Sequence[Sequence[str]] = ()
    matches: Mapping[str, str] = field(default_factory=dict)
    settings: Sequence[tuple[str, str, str]] = ()
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    joined: Sequence[Table] = ()
    training: Table | None = None
    baselines: bool = True
    scenarios: Sequence[tuple[str, float | None]] = ()
    parts: Mapping[str, str] = field(default_factory=dict)
    other_cases: Sequence[Table] = ()
    require: Sequence[str] = ()
    rated: bool = False
    """Ratings will be imported after the run."""
    rules: Sequence[str] = ()
    seed: int | None = 0
    """None is 0, except that fresh items are then new each time."""
    title: str | None = None
    question: str = ""
    origin: str = ""
    synthetic: bool = False


def _from_template(
    study: Study, table: Table, request: Request, template: ReviewTemplate
) -> tuple[Setup, Request]:
    """Its set-up on these cases, and the request with the template's word wherever it has none."""
    given = template.setup
    again = (*request.scores, *request.predictions, *(name for name, _ in request.scenarios))
    given = given.but(
        assumptions=given.assumptions | dict(request.assumptions),
        seed=given.seed if request.seed is None else request.seed,
        models=tuple(each for each in given.models if each.name not in again),
        scenarios=tuple(each for each in given.scenarios if each.name not in again),
    )
    setup = review_templates.applied(study, template.but(setup=given), table, request.joined, request.renamed)
    naming, review, same = setup.naming, setup.review, request.outcome in (None, setup.outcome)
    return setup, replace(
        request,
        joined=(),
        outcome=request.outcome or setup.outcome,
        names={**(naming.outcomes if same else {}), **request.names},
        decision_names={**(naming.decisions if same else {}), **request.decision_names},
        case_name=request.case_name or (naming.case and f"{naming.case}/{naming.cases}"),
        main_measure=request.main_measure or setup.main_measure,
        exposure=request.exposure or review.exposure,
        loss_share=review.loss_share if request.loss_share == 1 else request.loss_share,
        cut_off_table=request.cut_off_table or review.cut_off_table,
        baselines=request.baselines and setup.baselines,
        question=request.question or setup.question,
    )


def fill(study: Study, table: Table, request: Request) -> None:
    """Set up an empty study. Only the task and the columns' kinds are guessed."""
    if request.template:
        setup, request = _from_template(study, table, request, request.template)
    else:
        blank = Setup(seed=request.seed or 0, assumptions=dict(request.assumptions))
        setup = edit_cases.with_table(study, blank, table)
    if table.logged or (table.conversations and not request.outcome and setup.traits.language):
        request = replace(
            request,
            outcome=request.outcome or setup.outcome,
            task=request.task or setup.task,
            input=request.input or setup.main_input,
        )
        setup = setup.but(models=()) if request.predictions else setup
    if request.id:
        setup = setup.with_column(request.id, role="id", chosen=True)
    for other in request.joined:
        setup = edit_cases.with_joined(study, setup, other)
    names = tuple(column.name for column in setup.columns)
    required = [edit_criteria.parse_requirement(text, names) for text in request.require]
    given_scenarios = {name for name, _ in request.scenarios} | {
        Path(each.name).stem for each in request.other_cases
    }
    if both := [name for name in request.breakdowns if name in request.groups]:
        raise InputError(messages.protected_and_breakdown(both[0]))
    request = replace(
        request,
        groups=[
            *request.groups,
            *(each.column for each in required if each.column not in (None, request.outcome)),
        ],
        scenarios=[
            *request.scenarios,
            *(
                (name, None)
                for name in edit_criteria.scenarios_named(required)
                if name not in given_scenarios and not (setup.scenario(name) or setup.probe(name))
            ),
        ],
    )
    setup = _with_columns(study, _with_outcome(study, setup, request), request)
    by_judge = request.asking.get("scorer") == marking_judge.SCORER
    setup = edit_prompt.with_prompt(
        study, setup, **dict(request.asking) | ({"scorer": None} if by_judge else {})
    )
    task = task_or_question(study.cases(setup))
    setup = with_naming(setup, task.classes, request.names, request.decision_names, request.case_name)
    if request.main_measure not in (None, *task.main_choices):
        raise InputError(messages.unknown_main_measure(request.main_measure, task.main_choices))
    for label, meaning in request.matches.items():
        if meaning != NO_OUTCOME and label_key(meaning) not in map(label_key, task.classes):
            raise InputError(messages.unknown_meaning(label, meaning, task.classes))
    frame = study.cases(setup).frame
    outputs = (*request.decisions.items(), *request.chances.items(), *request.grades.items())
    if stray := [each for each in outputs if each[0] not in request.scores]:
        raise InputError(messages.output_without_scores(*stray[0]))
    for name in (*request.scores, *request.predictions, *request.confidence, *(name for _, name in outputs)):
        if frame[setup.column(name).name].isna().all():
            raise InputError(messages.empty_answers(name))
    specs = [spec.but(label_map=dict(request.matches)) for spec in _models(study, setup, request)]
    for spec in saved_outputs.as_models(study.cases(setup), specs):
        setup = edit_models.with_model(study, setup, spec)
    _check_told_apart(frame, setup, request)
    judge = marking_judge.requested(study, request.judge, request.judge_asks, everything=by_judge)
    for name, copy in request.duplicates:
        setup = model_prompts.with_duplicate(study, setup, name, copy)
    for name, text in request.own_prompts.items():
        setup = model_prompts.with_prompt(study, setup, name, OwnPrompt(template=text))
    for name, setting, text in request.settings:
        if judge and name == marking_judge.SCORER:
            own = {setting: edit_models.parse_setting(study, judge.spec, setting, text)}
            judge = judge.but(spec=judge.spec.but(settings=judge.spec.settings | own))
            continue
        spec = setup.model(name)
        setup = setup.with_model(
            name,
            spec.but(
                settings=spec.settings | {setting: edit_models.parse_setting(study, spec, setting, text)}
            ),
        )
    setup = setup.but(models=tuple(map(chatbots.with_likely_fields, setup.models)))
    for name, prices in request.prices.items():
        if judge and name == marking_judge.SCORER:
            judge = judge.but(spec=judge.spec.but(prices=prices))
        else:
            setup = edit_prompt.with_prices(setup, name, prices)
    for name, given in request.columns.items():
        setup = setup.with_model(
            name, setup.model(name).but(columns=tuple(setup.column(each).name for each in given))
        )
    setup = with_exposure(frame, setup, request.exposure, request.loss_share).with_review(
        cut_off_table=request.cut_off_table
    )
    if request.current:
        setup = edit_criteria.with_current(setup, setup.model(request.current).name)
    if request.training:
        setup = edit_cases.with_training(
            study, screened(study, setup).but(other_classes=setup.other_classes), request.training
        )
    setup = setup.but(
        baselines=request.baselines,
        main_measure=request.main_measure,
        title=request.title or setup.title,
        question=request.question,
        origin=request.origin,
        synthetic=request.synthetic,
    )
    setup = _with_scenarios(study, screened(study, setup).but(judge=judge), request)
    if request.seed is not None:
        setup = setup.but(probes=tuple(each.but(first_draw=0) for each in setup.probes))
    setup = marking_judge.with_judge(study, setup, judge)
    for text in request.rules:
        setup = rules_of_thumb.with_rule(study, setup, text)
    if request.template:
        setup = review_templates.with_models_read_alike(request.template, setup)
    study.change(edit_criteria.with_required(study, setup, required, rated=request.rated))
    if request.template and not request.rated:
        review_templates.draft_panel(study, request.template)


def _check_told_apart(frame: pd.DataFrame, setup: Setup, request: Request) -> None:
    """A name that two files have means the first one's column, though the second is there to give answers."""
    used = {name for spec in setup.models if spec.saved for name in saved_outputs.columns_in(spec.settings)}
    for name, ours in (pair for each in setup.joins for pair in each.columns.items()):
        if name in used and ours not in {*used, *request.ignore}:
            both = frame[[name, ours]].dropna()
            if (both[name].to_numpy(dtype=object) != both[ours].to_numpy(dtype=object)).any():
                raise InputError(messages.in_two_files(name, ours))


def _likely_task(cases: Cases, request: Request) -> TaskTraits:
    """The guess from the outcomes, corrected by the kind of answers that are given."""
    frame, task = cases.cells.read, cases.setup.traits
    if request.follow_up or request.task_settings.get(HORIZON.name):
        return SURVIVAL
    if request.positive is not None or (request.scores and not task.numeric):
        return BINARY
    if request.asking.get("options"):
        return CHOICE
    if task.language:
        return task
    if request.asking.get("scorer") or request.asking.get("pattern"):
        return written_task(frame[request.outcome])
    if task.positive_class and not request.thresholds:
        named = len(cases.classes.names) + len(cases.setup.other_classes)
        task = MULTICLASS if max([named, *map(len, request.probabilities)]) > 2 else task
    replies = [frame[name] for name in request.predictions if name in frame.columns]
    prompted = bool(request.input) or any(
        c.role == "input" and (c.kind == "text" or (c.kind == "category" and PROMPT_NAME.search(c.name)))
        for c in cases.setup.columns
    )
    if written := task_from_replies(
        frame[request.outcome], replies, prompted and bool(request.servers or request.chatbots)
    ):
        return written
    if request.judge and not request.scenarios:
        return TEXT_ANSWER
    if request.confidence or request.probabilities:
        return MULTICLASS if task.numeric else task
    # Ratings from 1 to 5 look like classes, until a model predicts 3.7.
    given = [as_floats(frame[name]) for name in request.predictions if name in frame.columns]
    quantities = request.ranges or any((values % 1 > 0).any() for values in given)
    graded = task.classes and not task.positive_class and is_numeric_dtype(frame[request.outcome])
    graded = graded and not cases.cells.are_codes(str(request.outcome))
    return REGRESSION if graded and quantities else task


def _with_outcome(study: Study, setup: Setup, request: Request) -> Setup:
    if request.template and request.outcome == setup.outcome and request.task in (None, setup.task):
        for name, text in request.task_settings.items():
            setup = setup.with_task_setting(name, text) if text else setup
        setup = edit_cases.with_positive(setup, request.positive) if request.positive else setup
        return setup.but(favourable=request.favourable or setup.favourable)
    if request.outcome is None and request.task and traits_of(request.task).outcome_optional:
        return edit_cases.without_outcome(study, setup)
    if request.outcome is None:
        raise InputError(messages.no_outcome([column.name for column in setup.columns]))
    for name in {*request.predictions} & {*setup.named("input")}:  # Or A and B would be taken for options.
        setup = setup.with_column(name, role="answers")
    setup = edit_cases.with_outcome(study, setup, request.outcome)
    training = request.training.frame if request.training else None
    setup = setup.but(other_classes=other_classes(study, setup, training, request.probabilities))
    task = request.task or _likely_task(study.cases(setup), request).name
    traits = traits_of(task)
    if task not in (known := list(TASK_TRAITS)):
        raise InputError(messages.unknown_task(task, known))
    if request.follow_up and not traits.censored:
        raise InputError(follow_up_messages.follow_up_unsuited(task))
    if not traits.positive_class and request.positive is not None:
        raise InputError(messages.positive_unsuited())
    if not traits.classes and request.favourable is not None:
        raise InputError(messages.favourable_unsuited())
    if traits.numeric and (request.confidence or request.probabilities):
        raise InputError(messages.confidence_unsuited())
    if not traits.numeric and request.ranges:
        raise InputError(messages.range_unsuited())
    positive = request.positive
    # Under such a name, 1 more often means that there was no event.
    unclear = traits.censored and any(
        each in request.outcome.casefold() for each in ("cens", "cnsr", "alive")
    )
    if positive is None and traits.positive_class and not unclear:
        positive = column_guesses.plain_positive(study.cases(setup).classes)
    setup = edit_cases.with_task(study, setup, task)
    for name, text in request.task_settings.items():
        setup = setup.with_task_setting(name, text)
    setup = setup.but(task=task, positive=positive, favourable=request.favourable)
    if request.task and ordered_classes.unused_order(study.cases(setup)):  # Naming the task answers that.
        return setup.assuming(ordered_classes.order_key(request.outcome), NO)
    return setup


def _with_columns(study: Study, setup: Setup, request: Request) -> Setup:
    roles = [
        (request.id, "id"),
        (request.unit, "unit"),
        (request.weight, "weight"),
        (request.follow_up, "follow_up"),
        *((name, "input") for name in (request.input, *request.keep)),
    ]
    others = (*(name for name, role in roles if role != "follow_up"), *request.ignore, *request.scores)
    if request.follow_up and request.follow_up in (*others, *request.groups, *request.breakdowns):
        raise InputError(follow_up_messages.follow_up_has_role(request.follow_up))
    if request.weight and request.weight in (
        request.id,
        request.unit,
        request.input,
        *request.keep,
        *request.ignore,
        *request.scores,
        *request.predictions,
        *request.confidence,
    ):
        raise InputError(messages.weight_has_role(request.weight))
    for name, role in (*roles, *((name, "ignored") for name in request.ignore)):
        if name is not None and name == request.outcome:
            raise InputError(messages.outcome_has_role(name))
        if name is not None:
            setup = edit_cases.with_role(study, setup, name, cast(Role, role))
    implied = (*request.bands, *request.reference_groups, *(name for name, _, _ in request.set_aside))
    for name in dict.fromkeys((*request.groups, *request.breakdowns, *implied)):
        cuts = tuple(request.bands[name]) if name in request.bands else None
        setup = edit_cases.with_group(study, setup, name, True, cuts)
        setup = setup.with_column(name, breakdown=name in request.breakdowns)
    for name, group, reason in request.set_aside:
        setup = edit_groups.with_set_aside(study, setup, name, group, reason)
    for name, group in request.reference_groups.items():
        setup = edit_groups.with_reference(study, setup, name, group)
    return setup.but(main_input=request.input or setup.main_input)


def _each(values: Sequence[Any], count: int, what: str) -> list[Any]:
    if values and len(values) != count:
        raise InputError(messages.once_per_prediction(what, len(values), count))
    return list(values) or [None] * count


def _models(study: Study, setup: Setup, request: Request) -> list[ModelSpec]:
    files: list[ModelSpec] = []
    for name, source in request.sources:
        if isinstance(source, str):
            spec = edit_models.from_source(study, source, name)
            if "://" in source and not name:  # One host may serve several models.
                spec = spec.but(name=edit_models.free_name(setup.but(models=tuple(files)), spec.name))
            files.append(spec)
        else:
            study.in_memory[str(name)] = source
            files.append(ModelSpec(name=str(name), loader=IN_MEMORY))
    files += [edit_models.from_server(study, address, model) for address, model in request.servers]
    files += [chatbots.from_text(text, name) for name, text in request.chatbots]
    further = {"decisions": request.decisions, "chances": request.chances, "grades": request.grades}
    outputs = (
        {"scores": name} | {part: columns.get(name) for part, columns in further.items()}
        for name in request.scores
    )
    scores = [edit_models.from_columns(study, setup, "saved-scores", each) for each in outputs]
    if unknown := [
        name for name in request.reversed if name not in (*request.scores, *(each.name for each in files))
    ]:
        raise InputError(messages.reversed_not_scored(unknown[0]))
    files, scores = (
        [spec.but(reversed=spec.name in request.reversed) for spec in each] for each in (files, scores)
    )
    count = len(request.predictions)
    confidences = _each(request.confidence, count, "a confidence column")
    ranges = _each(request.ranges, count, "a range")
    saved = []
    for name, confidence, ends in zip(request.predictions, confidences, ranges, strict=True):
        settings = {
            "predictions": name,
            "confidence": confidence,
            **dict(zip(("low", "high"), ends or (), strict=False)),
        }
        saved.append(edit_models.from_columns(study, setup, "saved-predictions", settings))
    for columns in request.probabilities:
        spec = edit_models.from_columns(study, setup, "saved-probabilities", {"probabilities": list(columns)})
        saved.append(spec.but(name=edit_models.free_name(setup.but(models=tuple(saved)), spec.name)))
    if scores:
        return [*files, *_with_thresholds(scores, setup, request), *saved]
    return [*_with_thresholds(files, setup, request), *saved]


def _with_thresholds(specs: list[ModelSpec], setup: Setup, request: Request) -> list[ModelSpec]:
    cuts = list(request.thresholds)
    if not cuts:
        return specs
    if not setup.traits.positive_class or not specs:
        raise InputError(messages.threshold_unsuited())
    if len(cuts) not in (1, len(specs)):
        raise InputError(messages.threshold_count(len(cuts), len(specs)))
    if not all(abs(cut) < float("inf") for cut in cuts):
        raise InputError(messages.threshold_not_finite())
    return [spec.but(threshold=cuts[place % len(cuts)]) for place, spec in enumerate(specs)]


def _with_scenarios(study: Study, setup: Setup, request: Request) -> Setup:
    setup, stresses, parts_left = edit_language_scenarios.with_requested(
        study, setup, request.scenarios, request.parts
    )
    request = replace(request, scenarios=stresses, parts=parts_left)
    strengths: dict[str, set[float]] = {}
    for name, strength in request.scenarios:
        if strength is not None and not 0 <= strength <= 1:
            raise InputError(strength_out_of_range(name, strength))
        strengths.setdefault(name, set()).update(SWEEP if strength is None else (strength,))
    chosen = {name: templates.template(name) for name in strengths}
    known = [part.name for each in chosen.values() for part in each.parts]
    if unknown := [part for part in request.parts if part not in known]:
        raise InputError(messages.unknown_part(unknown[0], known))
    given = {part: setup.column(column).name for part, column in request.parts.items()}
    for name, template in chosen.items():
        for part in template.parts:
            if given.get(part.name) not in (None, *templates.candidates(part, setup)):
                raise InputError(messages.part_unsuited(part.name, part.kinds))
        scenario = edit_scenarios.fitted(
            study, setup, template, templates.guess_parts(template, setup) | given
        )
        if not scenario.steps:
            parts = [part.name for part in template.parts]
            raise InputError(messages.parts_needed(template.title, parts))
        scenario = edit_scenarios.freely_named(scenario, {each.name for each in setup.scenarios})
        setup = edit_scenarios.with_scenario(setup, scenario.but(strengths=tuple(sorted(strengths[name]))))
    for table in request.other_cases:
        setup = edit_scenarios.with_scenario(setup, edit_scenarios.other_cases(study, setup, table))
    return setup
