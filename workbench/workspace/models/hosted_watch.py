"""Asking hosted models a fixed set of probes, to notice one that has changed behind its name."""

import tomllib
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa

from workbench import paths
from workbench.domain import answers as columns
from workbench.domain.answers import Answers
from workbench.domain.errors import InputError
from workbench.domain.frozen import content_key
from workbench.domain.hosted_watch import Said, Watch, WatchCheck
from workbench.domain.language.conversation import Conversation
from workbench.domain.message import Message
from workbench.domain.setup import ModelSpec, Setup
from workbench.engine.host.protocol import ModelFailed, StopSignal
from workbench.engine.models.opener import ModelOpener
from workbench.engine.models.trial import ask
from workbench.tasks import task_for
from workbench.workspace.models import messages
from workbench.workspace.study import Study

PROBES = 30
_NUMBERS = (columns.SCORE, columns.PROBABILITY_OF, columns.NUMBER, columns.CONFIDENCE)


def hosted(study: Study, setup: Setup) -> list[ModelSpec]:
    """The models that answer from an address, and so could change unseen."""
    return [spec for spec in setup.models if study.opener.is_remote(spec)]


def watch_of(study: Study) -> Watch:
    return study.file.setting("watch", Watch)


def _said(answers: Answers) -> list[Said]:
    table = answers.table
    names = sorted(
        f.name for f in table.schema if f.name.startswith(_NUMBERS) and pa.types.is_floating(f.type)
    )
    if names:
        rows = np.column_stack([table[name].to_numpy() for name in names])
        return [tuple(row.tolist()) if np.isfinite(row).all() else None for row in rows]
    return table[columns.LABEL].to_pylist() if columns.LABEL in table.column_names else [None] * len(table)


def _checked(
    study: Study, setup: Setup, spec: ModelSpec, watch: Watch, opener: ModelOpener, stop: StopSignal
) -> WatchCheck:
    probes: object
    if opener.generates(spec):
        prompts = probes = tomllib.loads(paths.resource("watch.toml").read_text(encoding="utf-8"))["prompts"]
        chat, asked = opener.chat(spec, stop), [Conversation(prompt=prompt) for prompt in prompts]
        rounds: list[list[Said]] = [
            [None if reply.status == "failed" else reply.text[:2_000] for reply in chat.generate(asked, stop)]
            for _ in range(2)
        ]
    else:
        assert watch.cases
        cases, frame = study.cases(setup), study.frame(watch.cases)
        ready = opener.open(opener.located(spec), cases, task_for(cases).numeric, stop)
        if not set(ready.feed.columns) <= set(frame.columns):
            raise ModelFailed(messages.probes_lack_columns())
        sample = frame.iloc[np.unique(np.linspace(0, len(frame) - 1, PROBES).astype(int))]
        probes, rounds = (
            (watch.cases.fingerprint, ready.feed.columns),
            [_said(ask(ready, sample, stop)) for _ in range(2)],
        )
    answers = tuple(zip(*rounds, strict=True))
    if all(None in pair for pair in answers):
        raise ModelFailed(messages.no_probe_answered())
    key = content_key(spec.loader, spec.source, spec.settings, probes)
    return WatchCheck(model=spec.name, asked=key, when=datetime.now(UTC), answers=answers)


def check_hosted_models(study: Study, setup: Setup, opener: ModelOpener, stop: StopSignal) -> list[Message]:
    """Ask every hosted model, and keep what it says. Returns why any could not be asked."""
    if not study.runs:
        raise InputError(messages.probes_need_run())
    problems = []
    for spec in hosted(study, setup):
        watch = watch_of(study)
        # A run's cases stay in the study for good.
        watch = watch.but(cases=watch.cases or study.runs[-1].setup.cases)
        try:
            found = _checked(study, setup, spec, watch, opener, stop)
        except ModelFailed as error:
            problems.append(messages.probes_not_asked(spec.name, error.message))
        else:
            study.file.save(watch=watch.but(soundings=(*watch.soundings, found)))
    return problems
