"""A small synthetic study for each registered task, made from the task's traits alone."""

import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.domain.task_traits import TASK_TRAITS

CASES = 120


def cases_for(traits):
    """The outcome is `y`, and classes are A, B and C. The model `good` errs less often than `poor`."""
    random = np.random.default_rng(0)
    size = random.uniform(0, 3, CASES)
    signal = np.clip(size + random.normal(0, 0.4, CASES), 0, 2.99)
    frame = pd.DataFrame({"id": np.arange(CASES) + 500, "site": random.choice(["north", "south"], CASES)})

    def outcomes(values):
        if traits.positive_class:
            return np.where(values > 1.5, "A", "B")
        if traits.fixed_answers:
            return np.array(list("ABC"))[values.astype(int)]
        if traits.numeric or traits.asks_for_number:
            return (values * 10).round(1 if traits.numeric else 0)
        return np.array(["red", "green", "blue"])[values.astype(int)]

    def answers(errs):
        said = np.where(random.random(CASES) < errs, random.uniform(0, 2.99, CASES), signal)
        return (said / 3).round(3) if traits.positive_class else outcomes(said)

    if traits.language:
        frame["question"] = [f"What does entry number {each} of the register say?" for each in frame.id]
    else:
        frame["size"] = size.round(2)
        frame["seen"] = pd.date_range("2024-01-01", periods=CASES, freq="3D")
    if traits.censored:
        frame["years"] = np.where(signal > 1.5, 7.5 - 2.4 * signal, random.uniform(3, 12, CASES)).round(2)
    if traits.options:
        frame["options"] = '["red", "green", "blue"]'
    return frame.assign(y=outcomes(signal), good=answers(0.15), poor=answers(0.8))


def options_for(traits):
    """Each of the task's own settings is given its example."""
    answers = "--scores" if traits.positive_class else "--predictions"
    options = f"--task {traits.name} --outcome y --id id --group site {answers} good {answers} poor"
    options += " --positive A" * traits.positive_class + " --option options" * traits.options
    options += " --follow-up years" * traits.censored
    options += " --input question" if traits.language else " --scenario entry-errors=1"
    return " ".join([options, *(f"{each.flag} {shlex.quote(each.example)}" for each in traits.settings)])


@dataclass(frozen=True)
class Example:
    folder: Path
    ran: object

    @property
    def study(self):
        return self.folder / "example.study"


@cache
def example_of(name, command, base):
    """Run once, for the checks with and without the window."""
    folder, traits = base / f"example-{name}", TASK_TRAITS[name]
    folder.mkdir(exist_ok=True)
    cases_for(traits).to_csv(folder / "cases.csv", index=False)
    ran = command(f"evaluate cases.csv {options_for(traits)} --study example.study --results -", folder)
    assert ran.status == 0, ran.err
    return Example(folder, ran)
