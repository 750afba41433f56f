"""Adding models to a study and checking them. Each `with_` function returns new settings."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from workbench.domain.cases import Cases
from workbench.domain.column_type import LABELLED
from workbench.domain.errors import InputError
from workbench.domain.input_doubt import question_key
from workbench.domain.labels import label_text
from workbench.domain.language.prompts import CONVERSATION
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.run import BASELINE
from workbench.domain.setup import ModelFacts, ModelSpec, Setup
from workbench.domain.table import endings_column
from workbench.domain.wording import without_folder
from workbench.engine.host.protocol import ModelFailed, NoModel, ReadsOutcome, StopSignal
from workbench.engine.models.opener import ModelOpener, Unreachable
from workbench.engine.models.trial import try_model
from workbench.engine.run import plan
from workbench.results.credit.challengers import same_rate_cut
from workbench.results.credit.messages import no_rate_to_match
from workbench.results.performance.decisions import deciders
from workbench.sdk import Loader, ModelError, Scorer, Setting
from workbench.sdk.access import is_local, origin_of
from workbench.sdk.address_secrets import without_plain_words, without_secrets
from workbench.sdk.errors import as_message
from workbench.tasks import task_for
from workbench.tasks.scored import ALL, UnmatchedLabels, Unscorable
from workbench.workspace import effective_setup
from workbench.workspace.models import messages
from workbench.workspace.models.chatbots import CHATBOT
from workbench.workspace.models.servers import GREETING
from workbench.workspace.number_input import parse_number
from workbench.workspace.study import Study

CHAT_SERVER = "chat-server"
SERVED = (CHAT_SERVER, CHATBOT)


def _name_of(source: str) -> str:
    if "://" in source:
        # Reports print a name, and any part of a path may be a secret.
        return urlsplit(source).netloc or "Server"
    path = Path(source).parent if Path(source).name == "MLmodel" else Path(source)
    return Path(path.name.removesuffix(".gz")).stem if path.is_file() else path.name


def from_source(study: Study, source: str, name: str | None = None) -> ModelSpec:
    """A model from a file, folder, hub name or address. Nothing in it is run."""
    loader = study.registry.loader_for(source)
    if "://" in source:
        if "@" in urlsplit(source).netloc:
            raise InputError(messages.password_in_address())
        source = without_plain_words(without_secrets(source))
    elif Path(source).exists():
        source = str(Path(source).absolute())
        study.trust.allow_host(source, remember=True)
    if loader.source_kind == "file" and not Path(source).exists():
        raise InputError(messages.file_not_found(source))
    try:
        return study.opener.located(
            ModelSpec(name=name or _name_of(source), loader=loader.name, source=source)
        )
    except Unreachable as error:
        raise InputError(error.message) from error


def from_server(study: Study, address: str, model: str, **settings: Any) -> ModelSpec:
    """A language model on an OpenAI-compatible server. Nothing is sent."""
    try:
        origin_of(address)
    except ModelError as error:
        raise InputError(error.message) from error
    if not model.strip():
        raise InputError(messages.no_server_model())
    return ModelSpec(
        name=without_folder(model.strip()),
        loader=CHAT_SERVER,
        source=without_secrets(address),
        settings=settings | {"model": model.strip()},
    )


def from_columns(study: Study, setup: Setup, loader_name: str, settings: Mapping[str, Any]) -> ModelSpec:
    """A model that is only answers saved in columns, named after the first."""
    loader = study.registry.get(Loader, loader_name)
    columns = columns_of(loader, settings)
    if not columns:
        raise InputError(messages.no_answer_column())
    for name in columns:
        if setup.column(name).role == "outcome":
            raise InputError(messages.outcome_as_answers(name))
    several = isinstance(settings.get(loader.settings[0].name), list | tuple)
    given = {
        key: list(value) if isinstance(value, tuple) else value for key, value in settings.items() if value
    }
    if "predictions" in given and any(each.name == endings_column(columns[0]) for each in setup.columns):
        given.setdefault("statuses", endings_column(columns[0]))
    return ModelSpec(
        name="probabilities" if several else columns[0], loader=loader_name, settings=given, saved=True
    )


def columns_of(loader: Loader, settings: Mapping[str, Any]) -> list[str]:
    """The columns that a loader's settings name."""
    values = (settings.get(each.name) for each in loader.settings if each.kind in ("column", "columns"))
    return [name for value in values if value for name in ([value] if isinstance(value, str) else value)]


def _check_name(setup: Setup, name: str) -> None:
    if not name.strip() or name.startswith(BASELINE):
        raise InputError(messages.bad_name(name))
    if any(spec.name == name for spec in setup.models):
        raise InputError(messages.name_taken(name))


def free_name(setup: Setup, name: str) -> str:
    """The name, with a number added if a model has it already."""
    taken = {spec.name for spec in setup.models}
    return next(
        each for n in range(1, len(taken) + 2) if (each := f"{name} ({n})" if n > 1 else name) not in taken
    )


def _outcome_codes(study: Study, setup: Setup) -> dict[str, str]:
    """Where the outcomes are named by value labels, models mostly answer in the codes behind them."""
    if not (setup.cases and setup.outcome and setup.has_classes):
        return {}
    if setup.cases.types.get(setup.outcome) != LABELLED:
        return {}
    cells = study.cells(setup.cases)
    codes, labels = cells.read[setup.outcome].dropna().drop_duplicates(), cells.text(setup.outcome)
    return {label_text(code): labels[row] for row, code in codes.sort_values().items()}


def with_model(study: Study, setup: Setup, spec: ModelSpec) -> Setup:
    """Adds a model, with the first free colour. Its saved columns take the role of answers."""
    _check_name(setup, spec.name)
    for name in columns_of(study.registry.get(Loader, spec.loader), spec.settings) if spec.saved else ():
        setup = setup.with_column(name, role="answers")
    if spec.loader not in ("saved-scores", "formula") or "decisions" in spec.settings:
        spec = spec.but(label_map=_outcome_codes(study, setup) | spec.label_map)
    taken = {setup.look_of(each.name) for each in setup.models}
    return setup.but(models=(*setup.models, spec.but(look=min(set(range(len(taken) + 1)) - taken))))


def with_cut_off(study: Study, spec: ModelSpec, cut: float | None) -> ModelSpec:
    """One typed after the results may have been read off them, unless the model was first run with it."""
    runs = (effective_setup.renamed(run, study.setup) for run in study.runs)
    on_these = (run.setup for run in runs if (run.sampled_from or run.setup.cases) == study.setup.cases)
    seen = (each for setup in on_these for each in setup.models if plan.identity(each) == plan.identity(spec))
    first = next(seen, None)
    tuned = cut is not None and first is not None and (first.tuned or cut != first.threshold)
    return spec.but(threshold=cut, tuned=tuned)


def cut_at_same_rate(study: Study, names: Sequence[str]) -> None:
    """After a run, gives each of these models the cut-off that matches the rate of the one in use."""
    for name in names:
        spec, evaluation = study.setup.model(name), study.evaluation()
        if evaluation.withheld(None, [who.name for who in evaluation.models]):
            continue
        own = (each for each in deciders(evaluation.supplied, ALL) if each.who.name == name)
        if (cut := next((same_rate_cut(evaluation.supplied, each) for each in own), None)) is None:
            raise InputError(no_rate_to_match(name))
        study.change(study.setup.with_model(name, spec.but(threshold=cut, tuned=False)))


def without_model(setup: Setup, name: str) -> Setup:
    """Removes a model. The others keep their colours."""
    return setup.not_vouching_for(name).but(models=tuple(spec for spec in setup.models if spec.name != name))


def with_name(setup: Setup, old: str, new: str) -> Setup:
    """Renames a model, also in the review and the audit."""
    _check_name(without_model(setup, old), new)
    series = {new if name == old else name: step for name, step in setup.audit.series.items()}
    setup = setup.but(review=setup.review.renamed(old, new), audit=setup.audit.but(series=series))
    answers = {_for_model(key, old, new): value for key, value in setup.assumptions.items()}
    return setup.but(assumptions=setup.assumptions | answers).with_model(old, setup.model(old).but(name=new))


def _for_model(key: str, old: str, new: str) -> str:
    """The key as it was stays too, since a column may have had the model's name."""
    return question_key(key.removesuffix(f":{old}"), new) if key.endswith(f":{old}") else key


def parse_setting(study: Study, spec: ModelSpec, name: str, text: str) -> Any:
    settings = {each.name: each for each in study.registry.get(Loader, spec.loader).settings}
    if name not in settings:
        raise InputError(messages.unknown_setting(spec.name, name, list(settings)))
    return setting_value(settings[name], text)


def setting_value(setting: Setting, text: str) -> Any:
    """Typed text as a value of that plugin setting, within its limits."""
    if setting.kind == "switch":
        return text.casefold() in ("1", "true", "yes", "on")
    if setting.kind == "columns":
        return [part.strip() for part in text.split(",")]
    if setting.kind == "choice" and text not in setting.choices:
        raise InputError(messages.not_a_choice(setting.title, setting.choices, text))
    if setting.kind not in ("number", "whole"):
        return text
    number = parse_number(text, setting.title)
    if setting.minimum is not None and number < setting.minimum:
        raise InputError(messages.below_minimum(setting.title, setting.minimum))
    if setting.maximum is not None and number > setting.maximum:
        raise InputError(messages.above_maximum(setting.title, setting.maximum))
    return round(number) if setting.kind == "whole" else number


@dataclass(frozen=True)
class Check:
    """What a trial on a few cases showed. At most one of `risk` and `problem` is set."""

    spec: ModelSpec
    facts: ModelFacts | None = None
    risk: Message = NO_MESSAGE
    problem: Message = NO_MESSAGE
    missing: bool = False
    unusable: bool = False
    """It could not even be opened: the file is no model that this program can use."""
    reads_outcome: bool = False
    unmatched: tuple[str, ...] = ()
    notes: tuple[Message, ...] = ()
    seconds_per_case: float | None = None
    sample: Message = NO_MESSAGE
    """One reply of a language model, for the user to see."""


def _greeting(cases: Cases) -> Cases:
    return Cases(cases.frame.head(1).assign(**{CONVERSATION: GREETING.to_json()}), cases.setup)


def check_model(
    study: Study,
    setup: Setup,
    spec: ModelSpec,
    opener: ModelOpener,
    stop: StopSignal,
    *,
    with_notes: bool = True,
) -> Check:
    """Tries a model on a few cases. One that the user has yet to trust is not opened."""
    cases = study.cases(setup)
    try:
        spec = opener.located(spec)
        if risk := opener.risk(spec):
            return Check(spec, risk=as_message(risk))
        task = task_for(cases, study.registry.ready(Scorer))
        # An address stays allowed from one study to the next, so cases leave only after a run's notice.
        elsewhere = spec.loader in SERVED and not is_local(spec.source.partition("?")[0])
        trial = try_model(opener, spec, _greeting(cases) if elsewhere else cases, task.numeric, stop)
    except (ModelFailed, ModelError, InputError) as error:
        return Check(
            spec,
            problem=error.message,
            missing=isinstance(error, Unreachable),
            unusable=isinstance(error, NoModel),
            reads_outcome=isinstance(error, ReadsOutcome),
        )
    if trial.facts.generates or setup.asking.run_code:
        # Two replies say little, except that it replies.
        first = next(iter(trial.answers.replies or ()), None)
        said = messages.replied(first.text, elsewhere) if first and first.text.strip() else NO_MESSAGE
        pace = None if elsewhere else trial.seconds_per_case
        return Check(spec, trial.facts, notes=trial.facts.notes, seconds_per_case=pace, sample=said)
    try:
        scored = task.score(spec, trial.answers, trial.rows)
    except Unscorable as error:
        unmatched = error.labels if isinstance(error, UnmatchedLabels) else ()
        return Check(spec, trial.facts, problem=error.message, unmatched=unmatched)
    if not scored.answered.any():
        cut = 0 if scored.status is None else int((scored.status == "cut off").sum())
        return Check(spec, trial.facts, problem=messages.no_usable_answer(cut))
    if not with_notes:
        return Check(spec, trial.facts)
    notes = [*trial.facts.notes, *scored.notes]
    if failed := int((~scored.answered).sum()):
        notes.append(messages.some_unanswered(failed, len(trial.rows), trial.answers.commonest_error))
    if scored.answer is None and not task.language:
        notes.append(messages.needs_cut_off(scored.lacks["answer"]))
    if "auc" in task.metrics and task.metrics["auc"].estimate(scored, slice(None)).below(0.5):
        notes.append(messages.worse_than_chance())
    return Check(spec, trial.facts, notes=tuple(notes), seconds_per_case=trial.seconds_per_case)


def with_current_files(study: Study, setup: Setup) -> Setup:
    """With each model file as it now is, so that one replaced under its old name outdates the results."""
    for spec in setup.models:
        with contextlib.suppress(Unreachable):
            setup = setup.with_model(spec.name, study.opener.located(spec))
    return setup


def with_settings(study: Study, setup: Setup, name: str, settings: Mapping[str, Any]) -> Setup:
    """Replaces a model's plugin settings."""
    spec = setup.model(name).but(settings=dict(settings))
    if spec.saved:
        from_columns(study, setup, spec.loader, settings)
        for column in columns_of(study.registry.get(Loader, spec.loader), settings):
            setup = setup.with_column(column, role="answers")
    return setup.with_model(name, spec)
