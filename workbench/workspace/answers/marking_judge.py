"""Choosing the judge that marks written answers, and asking it as the last part of a run."""

import time
from collections.abc import Callable, Sequence
from functools import partial

import pyarrow as pa

from workbench.domain.errors import InputError
from workbench.domain.frozen import content_key
from workbench.domain.language.prompts import conversations
from workbench.domain.message import NO_MESSAGE
from workbench.domain.rating.judges import JudgeInput
from workbench.domain.run import JudgeRecord, Run
from workbench.domain.setup import JudgeAsk, MarkingJudge, ModelSpec, Setup
from workbench.engine.host.model_host import IN_MEMORY
from workbench.engine.host.protocol import ModelFailed, StopSignal
from workbench.engine.run.progress import Progress
from workbench.results.evaluation import Evaluation
from workbench.results.marks import judge_marks
from workbench.sdk import Scorer
from workbench.tasks.scored import Scored
from workbench.workspace.answers import messages
from workbench.workspace.messages import cap_without_prices
from workbench.workspace.models import edit_models
from workbench.workspace.rating import judging
from workbench.workspace.study import Study

SCORER = "judge"
"""As the name of a marking rule, it has the judge mark every answer. As a model's, it means the judge."""
_OWN_MODEL = "passed from Python"
_DOING, _SAVE_SECONDS = "The judge is marking the answers", 2.0
_NAMED: tuple[JudgeAsk, ...] = ("correct", "grounded", "refused")


def _spec(study: Study, source: object) -> ModelSpec:
    if hasattr(source, "generate"):
        study.in_memory[_OWN_MODEL] = source
        return ModelSpec(name=_OWN_MODEL, loader=IN_MEMORY)
    address, _, model = str(source).rpartition("=")  # An Azure address has an equals sign of its own.
    if "://" not in address or address.endswith("api-version"):
        raise InputError(messages.bad_judge())
    return edit_models.from_server(study, address, model)


def requested(study: Study, source: object, asks: Sequence[str], *, everything: bool) -> MarkingJudge | None:
    """From a command or from Python. Each of `asks` is the name of a usual question, or the user's own."""
    if source is None:
        if asks or everything:
            raise InputError(messages.no_judge())
        return None
    spec = _spec(study, source)
    kinds: list[JudgeAsk] = []
    own = []
    for text in map(str.strip, asks):
        kinds.append(next((name for name in _NAMED if name == text.casefold()), "own"))
        if kinds[-1] == "own":
            if len(text.split()) < 2 and not text.endswith(("?", "？")):  # A slip for one of the names.
                raise InputError(messages.unknown_question(text, _NAMED))
            own.append(text)
    if len(own) > 1:
        raise InputError(messages.one_own_question())
    given = tuple(dict.fromkeys(kinds)) or ("correct",)
    return MarkingJudge(spec=spec, asks=given, question="".join(own), everything=everything)


def has_documents(study: Study, setup: Setup) -> bool:
    """Given with the cases, or retrieved by a model."""
    if any(spec.settings.get("passages") or spec.loader == IN_MEMORY for spec in setup.models):
        return True
    cases = study.cases(setup)
    return any(each.documents for each in conversations(cases, cases.frame.head(200)))


def with_judge(study: Study, setup: Setup, judge: MarkingJudge | None) -> Setup:
    """Nothing is opened or sent."""
    if judge is None:
        return setup.but(judge=None)
    if not (setup.traits.language or setup.probes):
        raise InputError(messages.judge_needs_written_answers())
    if "own" in judge.asks and not judge.question.strip():
        raise InputError(messages.own_question_missing())
    if "grounded" in judge.asks and not has_documents(study, setup):
        raise InputError(messages.no_documents())
    if judge.spec.prices.cap is not None and not judge.spec.prices.given:
        raise InputError(cap_without_prices())
    return setup.but(judge=judge)


def _requests(study: Study, run: Run, judge: MarkingJudge, stop: StopSignal) -> dict[str, JudgeInput]:
    setup = run.setup.but(judge=None).with_review(answers=())
    given = study.file.read, study.registry.ready(Scorer), partial(study.frame, setup=setup)
    evaluation, found = Evaluation(study.cases(setup), run, *given), dict[str, JudgeInput]()
    for case_set in run.sets:
        scored_set = evaluation.scored_set(case_set)
        for who in evaluation.models:
            stop.check()
            if isinstance(scored := scored_set.ungated(who.name), Scored):
                wanted = judge_marks.requests(judge, scored_set.evaluation.task, case_set, scored)
                found |= {each.asked.digest: each.asked for each in wanted}
    return found


def _ask(
    study: Study,
    spec: ModelSpec,
    key: str,
    waiting: Sequence[JudgeInput],
    stop: StopSignal,
    report: Callable[[Progress], None],
) -> None:
    """Verdicts are stored every few seconds, and whatever ends the asking."""
    report(Progress(_DOING, 0))
    scorer, unsaved = judging.language_scorer(study.opener.chat(spec, stop), stop), list[pa.Table]()
    done, started = 0, time.monotonic()
    saved = started

    def save() -> None:
        if unsaved:
            study.file.append(key, study.file.rows_stored(key), pa.concat_tables(unsaved))
            unsaved.clear()

    try:
        for table in judging.scored_batches(scorer, spec, waiting, stop):
            unsaved.append(table)
            done, now = done + len(table), time.monotonic()
            if now - saved > _SAVE_SECONDS:
                save()
                saved = now
                report(Progress(_DOING, done / len(waiting), (now - started) * (len(waiting) / done - 1)))
    finally:
        save()


def judged(study: Study, run: Run, stop: StopSignal, report: Callable[[Progress], None]) -> Run:
    """The run, once its judge has been asked all that it has not yet answered. A failure costs no answer."""
    if (judge := run.setup.judge) is None:
        return run
    file, spec, failure = study.file, judge.spec, NO_MESSAGE
    try:
        spec = study.opener.located(spec)
    except ModelFailed as error:  # What it said in an earlier run still stands.
        earlier = study.runs[-1] if study.runs and study.runs[-1].setup.judge == judge else None
        return run.but(judged=(earlier.judged if earlier else JudgeRecord()).but(failure=error.message))
    key = f"judge:{content_key(spec.loader, spec.fingerprint or spec.source, spec.settings)}"
    known = judge_marks.verdicts_in(file.read(key)) if file.rows_stored(key) else {}
    wanted = _requests(study, run, judge, stop)
    # What failed before comes last, so that it cannot keep the rest from ever being asked.
    waiting = [asked for name, asked in wanted.items() if name not in known]
    waiting += [asked for name, asked in wanted.items() if name in known and known[name].failed]
    try:
        if waiting:
            _ask(study, spec, key, waiting, stop, report)
    except ModelFailed as error:
        failure = error.message
    return run.but(judged=JudgeRecord(key=key, rows=file.rows_stored(key), failure=failure))
