"""The options of `evaluate`, as a study."""

from argparse import Namespace
from pathlib import Path

import pandas as pd
from pandas.api.types import is_integer_dtype

from workbench.cli import messages
from workbench.cli.read_ahead import read_cases, reading_from
from workbench.cli.terminal import tell
from workbench.domain import assumptions
from workbench.domain.errors import InputError, Question
from workbench.domain.labels import label_key
from workbench.domain.language.prompts import columns_read
from workbench.domain.setup import Prices
from workbench.domain.table import ReadOptions, Table
from workbench.domain.task_traits import task_settings
from workbench.intake.reading import read_table
from workbench.results.ahead import FEWEST_CASES
from workbench.workspace.cases import next_file
from workbench.workspace.cases.edit_assumptions import check_percent_names
from workbench.workspace.cases.edit_cases import parse_bands
from workbench.workspace.models.messages import file_not_found
from workbench.workspace.number_input import parse_number
from workbench.workspace.rating.import_file import Said
from workbench.workspace.start import review_templates, template_messages
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

_NAMED_ALIKE = (
    *("outcome", "task", "positive", "favourable", "main_measure", "id", "unit", "input", "ignore", "keep"),
    *("scores", "reversed", "predictions", "confidence", "seed", "title", "require", "weight", "follow_up"),
    *("exposure", "loss_share", "current", "cut_off_table"),
)


def _pair(text: str, flag: str, form: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(messages.bad_form(flag, form, text))
    return name, value


def _named(text: str, flag: str) -> tuple[str, str]:
    """The value may hold an equals sign of its own, as in <=50K."""
    value, _, words = text.rpartition("=")
    if not (value and words.strip()):
        raise InputError(messages.bad_form(flag, "VALUE=WORDS", text))
    return value, words


def _match(text: str, outcomes: pd.Series | None) -> tuple[str, str]:
    """Either side may hold an equals sign of its own, as in <=50K."""
    known = set() if outcomes is None else set(map(label_key, outcomes.unique()))
    splits = ((text[:place], text[place + 1 :]) for place, sign in enumerate(text) if sign == "=")
    fitting = next((split for split in splits if label_key(split[1]) in known), None)
    return fitting or _pair(text, "--match", "LABEL=OUTCOME")


def _output(text: str, flag: str, scores: list[str]) -> tuple[str, str]:
    """A column's name may hold an equals sign of its own, as in P(y=1)."""
    known = next((name for name in scores if text.startswith(f"{name}=")), None)
    return (known, text[len(known) + 1 :]) if known else _pair(text, flag, "SCORES=COLUMN")


def _scenario(text: str) -> tuple[str, float | None]:
    name, equals, strength = text.partition("=")
    return name, parse_number(strength, "A scenario's strength") if equals else None


def _setting(text: str) -> tuple[str, str, str]:
    target, value = _pair(text, "--setting", "MODEL.NAME=VALUE")
    model, _, name = target.rpartition(".")
    return model, name, value


def _server(text: str) -> tuple[str, str]:
    address, _, model = text.rpartition("=")  # An Azure address has an equals sign of its own.
    if not address or address.endswith("api-version"):
        raise InputError(messages.bad_server())
    return address, model


def _chatbot(text: str) -> tuple[str, str]:
    name, file = _pair(text, "--chatbot", "NAME=FILE")
    try:
        return name, Path(file).read_text("utf-8-sig", errors="replace")
    except OSError:
        raise InputError(file_not_found(file)) from None


def _prices(text: str) -> tuple[str, Prices]:
    name, figures = _pair(text, "--price", "MODEL=IN,OUT[,CAP]")
    numbers = [parse_number(each, "A price") for each in figures.split(",")]
    if len(numbers) not in (2, 3) or min(numbers) < 0:
        raise InputError(messages.bad_form("--price", "MODEL=IN,OUT[,CAP]", text))
    return name, Prices(**dict(zip(("input", "output", "cap"), numbers, strict=False)))


def _prompt_settings(options: Namespace) -> dict[str, object]:
    given = {name: getattr(options, name) for name in ("turns", "instruction", "scorer", "first_option")} | {
        "options": tuple(options.option) or None,
        "documents": tuple(options.document) or None,
        "template": options.prompt,
        "pattern": options.pattern,
        "confidence": options.confidence_from,
    }
    return {name: value for name, value in given.items() if value is not None}


def _tell_what_is_shown(study: Study) -> None:
    shown = columns_read(study.cases())
    if others := [name for name in study.setup.named("input") if name not in shown]:
        tell(messages.columns_not_shown(shown, others), "note")


def _tell_what_was_paired(study: Study, request: Request) -> None:
    for spec in (each for each in study.setup.models if each.saved):
        settings = spec.settings
        if request.template and spec.name not in (*request.scores, *request.predictions):
            continue
        if "decisions" in settings and spec.name not in request.decisions:
            tell(messages.read_as_decisions(settings["decisions"], spec.name), "note")
        elif settings.get("confidence") in request.scores:
            tell(messages.read_as_confidence(settings["confidence"], settings["predictions"]), "note")


_FOR_ALL_FILES = ("decimal", "date_order", "year", "hidden_rows", "total_rows")


def read_other(path: Path, options: ReadOptions, header: bool | None = None) -> Table:
    """The layout of the cases' file says nothing about that of the others; how it spells values may."""
    try:
        return read_table(
            path, ReadOptions(header=header, **{name: getattr(options, name) for name in _FOR_ALL_FILES})
        )
    except Question as question:
        if question.option in _FOR_ALL_FILES:
            raise
        raise InputError(messages.second_file_unclear(question.message)) from None


def assumptions_in(options: Namespace, outcome: str | None) -> dict[str, str]:
    """The answers to open questions. A key may hold a column's name, and so an equals sign."""
    given = {}
    for text in options.assume:
        key, _, value = text.rpartition("=")
        if not key:
            raise InputError(messages.bad_form("--assume", "KEY=VALUE", text))
        given[key] = value
    return given | assumptions.given(outcome, options.missing, options.blank_outcome, options.percent)


def ratings_from(options: Namespace) -> tuple[Table, str | None, Said, Said] | None:
    """The arguments of `import_file`, read before the run so that a mistake in them costs none."""
    if getattr(options, "ratings", None) is None:
        return None
    good, critical = (
        [_pair(text, f"--ratings-{name}", "QUESTION=ANSWER") for text in getattr(options, f"ratings_{name}")]
        for name in ("good", "critical")
    )
    return read_table(options.ratings, ReadOptions(header=True)), options.ratings_drawn, good, critical


def renamed_in(options: Namespace) -> dict[str, str]:
    return dict(_pair(text, "--renamed", "OLD=NEW") for text in options.renamed)


def fill_from(study: Study, options: Namespace) -> None:
    if (options.seed or 0) < 0 or (options.skip_rows or 0) < 0:
        raise InputError(messages.negative_count())
    reading = reading_from(options)
    template = review_templates.read_template(options.template) if options.template else None
    if template:
        table = next_file.read_next(template.setup, options.cases, reading, template.reading)
    else:
        table = read_cases(options)
    if len(table.frame) >= FEWEST_CASES and not options.no_baselines:
        study.opener.worker.start()  # It gets ready while the cases are screened.
    outcome = options.outcome or (template.setup.outcome if template else None)
    outcomes = table.frame.get(outcome)
    bands = dict(_pair(text, "--bands", "COLUMN=30,45,60") for text in options.bands)
    request = Request(
        **{name: getattr(options, name) for name in _NAMED_ALIKE},
        task_settings={name: getattr(options, name) for name in task_settings()},
        template=template,
        renamed=renamed_in(options),
        assumptions=assumptions_in(options, outcome),
        names=dict(_named(text, "--name") for text in options.name),
        decision_names=dict(_named(text, "--decision-name") for text in options.decision_name),
        case_name=options.case_name,
        groups=options.group,
        breakdowns=options.breakdown,
        reference_groups=dict(
            _pair(text, "--reference-group", "COLUMN=VALUE") for text in options.reference_group
        ),
        set_aside=[(*_pair(text, "--set-aside", "COLUMN=VALUE"), why) for text, why in options.set_aside],
        rules=options.rule,
        bands={name: parse_bands(cuts) for name, cuts in bands.items()},
        sources=[(None, source) for source in options.model],
        servers=[_server(text) for text in options.server],
        chatbots=[_chatbot(text) for text in options.chatbot],
        duplicates=[_pair(text, "--duplicate", "MODEL=NAME") for text in options.duplicate],
        own_prompts=dict(_pair(text, "--model-prompt", "MODEL=TEXT") for text in options.model_prompt),
        asking=_prompt_settings(options),
        judge=options.judge,
        judge_asks=options.judge_asks,
        prices=dict(map(_prices, options.price)),
        thresholds=options.threshold,
        decisions=dict(_output(text, "--decisions", options.scores) for text in options.decisions),
        chances=dict(_output(text, "--chances", options.scores) for text in options.chances),
        grades=dict(_output(text, "--grades", options.scores) for text in options.grades),
        ranges=options.range,
        probabilities=[text.split(",") for text in options.probabilities],
        matches=dict(_match(text, outcomes) for text in options.match),
        settings=[_setting(text) for text in options.setting],
        joined=[read_other(path, reading) for path in options.join],
        training=read_other(options.train, reading, reading.header) if options.train else None,
        baselines=not options.no_baselines,
        rated=options.ratings is not None,
        scenarios=[_scenario(text) for text in options.scenario],
        columns={
            name: text.split(",")
            for name, text in (_pair(each, "--columns", "MODEL=A,B,C") for each in options.columns)
        },
        parts=dict(_pair(text, "--part", "PART=COLUMN") for text in options.part),
        other_cases=[read_other(path, reading, reading.header) for path in options.other_cases],
    )
    fill(study, table, request)
    if template and (absent := review_templates.models_not_given(template, study.setup)):
        tell(template_messages.models_not_given(absent), "warning")
    _tell_what_was_paired(study, request)
    check_percent_names(study.setup, options.percent)
    if any(map(study.opener.generates, study.setup.models)) and not options.prompt:
        _tell_what_is_shown(study)
    task = study.setup.traits
    if options.task is None and not template and outcomes is not None and is_integer_dtype(outcomes):
        if task.numeric:
            tell(messages.read_as_quantity(options.outcome), "note")
        elif task.classes and not task.positive_class and not (options.confidence or options.probabilities):
            tell(messages.read_as_classes(options.outcome), "note")
