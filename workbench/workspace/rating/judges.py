"""Adding automatic judges to a study, and having them score its answers."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.domain import answers as answer_columns
from workbench.domain.answers import Answers
from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.rating.judges import REASON, Judge, JudgeInput, JudgeKind, Judges, mark_of
from workbench.domain.rating.panel import Panel
from workbench.domain.rating.rubric import Rubric
from workbench.domain.setup import Column, ModelSpec, Setup
from workbench.domain.wording import without_folder
from workbench.engine.host.protocol import ModelFailed, StopSignal
from workbench.engine.models.opener import ModelOpener
from workbench.intake.messages.ratings import some
from workbench.panel import judge_prompts
from workbench.panel.case_sampling import new_id
from workbench.panel.rubrics import templates
from workbench.results.judges import scores as judge_scores
from workbench.results.judges.scores import JudgeResults
from workbench.workspace.messages import cap_without_prices
from workbench.workspace.rating import messages
from workbench.workspace.rating.judging import Score, Scorer, language_scorer, scored_batches
from workbench.workspace.rating.packets import showable, shown_columns
from workbench.workspace.study import Study

SCORING_MODEL = "scoring-model"


def blank(kind: JudgeKind) -> Judge:
    """A new judge of that kind, for its form to fill in."""
    return Judge(id=new_id(random.SystemRandom()), name="", kind=kind)


def rubrics(study: Study, kind: JudgeKind) -> list[Rubric]:
    """Whose questions a judge can take up. Only a language model needs one before there is a panel."""
    if study.ratings and study.ratings.panel.rubric.measured:
        return [study.ratings.panel.rubric]
    return [each.rubric for each in templates().values()] if kind == "language" else []


def readable(study: Study) -> tuple[list[str], list[str]]:
    """The columns that a judge could read, and those of them that raters see, or would."""
    seen = shown_columns(study, study.ratings.panel if study.ratings else Panel(id="", title=""))
    names = [each.name for each in showable(study, study.setup) if each.kind != "image"]
    return names, [each.name for each in seen if each.name in names]


def scoring_model(source: str) -> ModelSpec:
    """From a folder or a name on the hub. Nothing is opened or downloaded."""
    source = source.strip().removeprefix("https://huggingface.co/").rstrip("/")
    if source and Path(source).is_dir():
        source = str(Path(source).absolute())
    elif source.count("/") != 1 or not all(source.split("/")):
        raise InputError(messages.bad_scoring_model())
    return ModelSpec(name=Path(source).name, loader=SCORING_MODEL, source=source)


def language_model(study: Study, source: str) -> ModelSpec:
    """From a file, a folder or a name on the hub. It is not hashed until it is about to be used."""
    loader, path = study.registry.loader_for(source), Path(source)
    source = str(path.absolute()) if path.exists() else source
    return ModelSpec(name=path.stem if path.is_file() else path.name, loader=loader.name, source=source)


def as_judge(spec: ModelSpec) -> ModelSpec:
    """One of the study's models, without the prompt and whatever else belongs to its part under review."""
    settings = {name: value for name, value in spec.settings.items() if name not in ("system", "max_tokens")}
    name = without_folder(str(settings.get("model") or spec.name))
    return ModelSpec(name=name, loader=spec.loader, source=spec.source, settings=settings, prices=spec.prices)


def _check_columns(study: Study, judge: Judge) -> None:
    if len(judge.columns) < 1 + judge.side_by_side:
        raise InputError(messages.too_few_score_columns(1 + judge.side_by_side))
    if len(set(judge.columns.values())) < len(judge.columns):
        raise InputError(messages.score_column_shared())
    question = judge.question if judge.same_scale and not judge.side_by_side else None
    for name in judge.columns.values():
        values = study.cases().frame[study.setup.column(name).name]
        numbers = judge_scores.column_scores(values, question)
        if np.isnan(numbers).all():
            held = some(list(values.dropna().unique()[:4])) or "nothing"
            raise InputError(messages.no_scores(name, held))
        low, high = question.bounds if question else (-np.inf, np.inf)
        if len(outside := np.unique(numbers[(numbers < low) | (numbers > high)])):
            raise InputError(messages.scores_off_scale(name, some(list(outside[:4])), low, high))


def _identity(spec: ModelSpec) -> object:
    return spec.loader, spec.source, spec.settings.get("model")


def save(study: Study, judge: Judge) -> None:
    """A judge that is asked anything else than before starts afresh."""
    judge = judge.but(name=" ".join(judge.name.split()) or (judge.spec.name if judge.spec else ""))
    if not judge.name:
        raise InputError(messages.unnamed_judge())
    if judge.kind == "columns":
        _check_columns(study, judge)
    elif judge.kind == "language" and judge.question is None:
        raise InputError(messages.judge_needs_question())
    if judge.spec and judge.spec.prices.cap is not None and not judge.spec.prices.given:
        raise InputError(cap_without_prices())
    if judge.same_scale and judge.question is None:
        raise InputError(messages.scale_needs_question())
    if judge.side_by_side and len(study.setup.models) < 2:
        raise InputError(messages.side_by_side_needs_two())

    if judge.spec:
        # A model of the study that also judges is plainly judging itself.
        same = (spec.name for spec in study.setup.models if _identity(spec) == _identity(judge.spec))
        judge = judge.but(own=tuple(dict.fromkeys((*judge.own, *same))))

    judge = judge.but(marks={spec.name: mark_of(spec) for spec in study.setup.models})

    def asking(each: Judge) -> object:
        wording = (each.question, each.guidance) if each.kind == "language" else None
        return each.spec and (each.spec.loader, each.spec.source, each.spec.settings), each.shown, wording

    with study.panel_lock:
        known = study.judges.judges
        if any(each.name.casefold() == judge.name.casefold() and each.id != judge.id for each in known):
            raise InputError(messages.judge_name_taken(judge.name))
        old = next((each for each in known if each.id == judge.id), None)
        if old and asking(old) == asking(judge):
            spec = old.spec and judge.spec and old.spec.but(prices=judge.spec.prices)
            judge = judge.but(stored=old.stored, spec=spec)
        elif old:
            judge = judge.but(id=blank(judge.kind).id, stored=0)
        now = [judge if each is old else each for each in known] if old else [*known, judge]
        study.keep_judges(Judges(judges=tuple(now)))
        if old and old.id != judge.id:
            study.file.discard(old.key)


def remove(study: Study, judge: Judge) -> None:
    """Removes a judge, and its stored scores."""
    with study.panel_lock:
        study.keep_judges(Judges(judges=tuple(each for each in study.judges.judges if each.id != judge.id)))
        study.file.discard(judge.key)


def _judged(study: Study, judge: Judge) -> JudgeResults:
    if found := [each for each in judge_scores.judges_of(study.evaluation()) if each.judge.id == judge.id]:
        return found[0]
    raise InputError(messages.judge_changed(judge.name))


@dataclass(frozen=True)
class Job:
    """What scoring would do, for the user to agree to."""

    judge: Judge
    spec: ModelSpec
    requests: list[JudgeInput]
    risk: Message | None
    remote: bool

    def describe(self) -> Message:
        calls = messages.judge_calls(self.judge.name, len(self.requests), len(self.requests[0].answers) == 2)
        address = self.spec.shown_source if self.remote else None
        reads = messages.judge_reads(self.judge.shown, address, self.spec.prices.cap)
        return joined(calls, reads, self.risk or NO_MESSAGE)


def planned(study: Study, judge: Judge) -> Job:
    """Nothing is opened or sent."""
    judged = _judged(study, judge)
    judge, waiting = judged.judge, judged.progress[0]
    if not waiting or judge.spec is None:
        raise InputError(messages.nothing_to_score(judge.name))
    try:
        spec = study.opener.located(judge.spec)
    except ModelFailed as error:
        raise InputError(messages.judge_unusable(judge.name, error.message)) from error
    if judge.stored and spec.fingerprint != judge.spec.fingerprint:
        raise InputError(messages.judge_files_changed(judge.name))
    return Job(judge, spec, waiting, study.opener.risk(spec), study.opener.is_remote(spec))


def _scoring_model(opener: ModelOpener, job: Job, stop: StopSignal) -> Scorer:
    names = ["prompt", "answer"]
    setup = Setup(columns=tuple(Column(name=name, kind="text") for name in names))
    ready = opener.open(job.spec, Cases(pd.DataFrame(columns=names), setup), True, stop)

    def score(batch: Sequence[JudgeInput]) -> list[Score]:
        pairs = [(judge_prompts.case_text(each.fields), each.answers[0]) for each in batch]
        numbers = Answers(ready.answer(pd.DataFrame(pairs, columns=names), stop)).numbers(
            answer_columns.NUMBER
        )
        numbers = np.full(len(batch), np.nan) if numbers is None else numbers
        return [
            (float(each), NO_MESSAGE if np.isfinite(each) else messages.no_score(), "") for each in numbers
        ]

    return score


def _keep(study: Study, job: Job, table: pa.Table) -> None:
    with study.panel_lock:
        known = study.judges.judges
        if not any(each.id == job.judge.id for each in known):
            raise InputError(messages.judge_changed(job.judge.name))
        start = study.file.rows_stored(job.judge.key)
        study.file.append(job.judge.key, start, table)
        changes = {"stored": start + len(table), "spec": job.spec}
        now = (each.but(**changes) if each.id == job.judge.id else each for each in known)
        study.keep_judges(Judges(judges=tuple(now)))


def score(
    study: Study,
    opener: ModelOpener,
    job: Job,
    stop: StopSignal,
    report: Callable[[float], None] = lambda _: None,
) -> None:
    """Each batch is saved as it comes, so stopping loses little. The opener refuses what is not trusted."""
    try:
        if job.judge.kind == "language":
            scorer = language_scorer(
                opener.chat(job.spec, stop), stop, job.judge.question, job.judge.guidance
            )
        else:
            scorer = _scoring_model(opener, job, stop)
        done = 0
        for table in scored_batches(scorer, job.spec, job.requests, stop):
            _keep(study, job, table.drop_columns(REASON))
            done += len(table)
            report(done / len(job.requests))
    except ModelFailed as error:
        raise InputError(messages.judge_stopped(job.judge.name, error.message)) from error
