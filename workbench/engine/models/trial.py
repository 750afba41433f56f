"""Trying a model on a small sample: when it is added, and while a slider moves."""

import time
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.domain.answers import Answers
from workbench.domain.cases import Cases
from workbench.domain.setup import ModelFacts, ModelSpec
from workbench.engine.host.protocol import StopSignal
from workbench.engine.models.opener import ModelOpener, OpenModel
from workbench.scenarios.case_sets import sample_rows

SAMPLE = 300
PROMPTS = 2
"""For a language model, whose every reply takes time and may cost money."""


@dataclass(frozen=True, eq=False)
class Trial:
    spec: ModelSpec
    facts: ModelFacts
    rows: np.ndarray
    answers: Answers
    seconds_per_case: float


def ask(ready: OpenModel, frame: pd.DataFrame, stop: StopSignal) -> Answers:
    """The model's answers to these cases, in its usual batches, with nothing stored."""
    parts = ready.batches(len(frame))
    return Answers.joined([ready.answer(frame.iloc[start:end], stop) for start, end in parts])


def try_model(opener: ModelOpener, spec: ModelSpec, cases: Cases, numeric: bool, stop: StopSignal) -> Trial:
    """Raises ModelFailed. Saved answers are read whole, since their range decides how they are treated."""
    spec = opener.located(spec)
    ready = opener.open(spec, cases, numeric, stop)
    rows = sample_rows(
        cases, len(cases) if spec.saved else min(SAMPLE, 2 * (ready.opened.batch_size or SAMPLE))
    )
    if ready.chat:
        rows = sample_rows(cases, PROMPTS)
    began = time.perf_counter()
    answers = ask(ready, cases.frame.iloc[rows], stop)
    pace = (time.perf_counter() - began) / len(rows)
    if answers.only_errors:
        raise ready.no_answers(answers)
    facts = ready.facts(answers, cases.setup.named("withheld"), stop, cases.setup.traits.language)
    return Trial(spec, facts, rows, answers, pace)
