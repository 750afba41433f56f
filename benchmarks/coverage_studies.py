"""Whole synthetic studies with known truth, run as a user's would be."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtr, ndtri

from workbench.engine.host.model_host import ModelHost
from workbench.intake.reading import from_frame
from workbench.registry import discover
from workbench.results.evaluation import Evaluation
from workbench.sdk import ModelInfo, Prediction
from workbench.workspace import running
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

Random = np.random.Generator
_registry = cache(discover)


@dataclass(frozen=True, eq=False)
class Plan:
    """Cases whose outcome is the column `y`, and the options to evaluate them with."""

    cases: pd.DataFrame
    options: dict[str, Any] = field(default_factory=dict)

    def but(self, **columns: Any) -> "Plan":
        return Plan(self.cases.assign(**columns), self.options)


class _Here(ModelHost):
    """In place of the child process, which takes longer to start than a study does to run."""

    def start(self) -> None:
        pass

    def keep_only(self, *_: object) -> None:
        pass

    def close(self) -> None:
        pass


@contextmanager
def evaluated(plan: Plan) -> Iterator[Evaluation]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Study.create(Path(folder) / "s.study", _registry()) as study,
    ):
        study.opener.worker = _Here(_registry)  # type: ignore[assignment]
        request = Request(**{"outcome": "y", "baselines": False} | plan.options)
        fill(study, from_frame(plan.cases, "cases"), request)
        running.run_now(study)
        yield study.evaluation()


def people(random: Random, size: int) -> pd.DataFrame:
    """Columns of several kinds, all independent of each other."""
    days = np.datetime64("2024-01-01") + random.integers(366, size=size)
    return pd.DataFrame(
        {
            "age": random.integers(20, 70, size),
            "sex": random.choice(["Female", "Male"], size),
            "region": random.choice(list("ABCDEF"), size, p=[0.35, 0.3, 0.15, 0.1, 0.07, 0.03]),
            "income": random.lognormal(10, 0.6, size).round(),
            "debt": random.normal(size=size).round(3),
            "years": np.where(random.random(size) < 0.1, np.nan, random.poisson(4, size)),
            "day": days.astype(str),
        }
    )


def in_planted_slice(cases: pd.DataFrame) -> np.ndarray:
    """Two conditions that 3% of people meet."""
    return ((cases.region == "C") & (cases.age >= 60)).to_numpy()


def faultless(random: Random, size: int) -> Plan:
    """Two equally good models with true chances. Cases with middling debt are hard for both.

    Each knows one thing that the table lacks. Groups and dates have no bearing on anything.
    """
    cases = people(random, size)
    first, second, luck = random.normal(size=(3, size))
    known = 2.5 * cases.debt + 0.8 * (np.log(cases.income) > 10.3) - 0.25
    scores = {
        name: ndtr((known + own) / 2**0.5).clip(1e-6, 1 - 1e-6) for name, own in (("a", first), ("b", second))
    }
    options = {"scores": ["a", "b"], "groups": ["sex", "region"], "baselines": True, "keep": ["debt"]}
    return Plan(cases.assign(y=(known + first + second + luck > 0) * 1, **scores), options)


def with_one_better(random: Random, size: int) -> Plan:
    plan = faultless(random, size)
    return plan.but(b=expit(logit(plan.cases.b) + random.normal(0, 2.5, size)))


def overconfident(random: Random, size: int) -> Plan:
    plan = faultless(random, size)
    return plan.but(a=expit(3 * logit(plan.cases.a)))


def _guessing_for(plan: Plan, random: Random, some: Any) -> Plan:
    """There, the first model gives the answers of other cases."""
    return plan.but(a=np.where(some, random.permutation(plan.cases.a), plan.cases.a))


def worse_for_a_group(random: Random, size: int) -> Plan:
    plan = faultless(random, size)
    return _guessing_for(plan, random, plan.cases.region == "B")


def worse_late_in_the_year(random: Random, size: int) -> Plan:
    plan = faultless(random, size)
    return _guessing_for(plan, random, plan.cases.day >= "2024-09")


def mislabelled(random: Random, size: int) -> Plan:
    plan = faultless(random, size)
    return plan.but(y=plan.cases.y ^ (random.random(size) < 0.05))


def _beside_a_simple_method(random: Random, size: int, worth: float) -> Plan:
    shown, hidden, luck = random.normal(size=(3, size))
    cases = pd.DataFrame({"x": shown, "a": ndtr(hidden), "y": (shown + worth * hidden + luck > 0) * 1})
    return Plan(cases, {"scores": ["a"], "baselines": True})


def as_good_as_a_simple_method(random: Random, size: int) -> Plan:
    return _beside_a_simple_method(random, size, 1)


def better_than_simple_methods(random: Random, size: int) -> Plan:
    return _beside_a_simple_method(random, size, 1.6)


def _wrong_at(cases: pd.DataFrame, random: Random, rate: Any) -> Plan:
    truth = random.integers(2, size=len(cases))
    answers = truth ^ (random.random(len(cases)) < rate)
    return Plan(cases.assign(y=truth, a=answers), {"predictions": ["a"], "groups": ["region"]})


def evenly_wrong(random: Random, size: int) -> Plan:
    """Wrong in 15% of cases, whatever they are like."""
    return _wrong_at(people(random, size), random, 0.15)


def evenly_wrong_in_copies(random: Random, size: int) -> Plan:
    """Each case stands four times, and nothing says so."""
    plan = evenly_wrong(random, size // 4)
    return Plan(pd.concat([plan.cases] * 4, ignore_index=True), plan.options)


def weak_in_a_slice(random: Random, size: int) -> Plan:
    cases = people(random, size)
    return _wrong_at(cases, random, np.where(in_planted_slice(cases), 0.45, 0.15))


def weak_in_a_region(random: Random, size: int) -> Plan:
    cases = people(random, size)
    return _wrong_at(cases, random, np.where(cases.region == "B", 0.3, 0.085))


def _finding_a_rare_outcome(random: Random, size: int, share: float) -> Plan:
    truth = random.choice(["common", "usual", "rare"], size, p=[0.5, 0.4, 0.1])
    right = random.random(size) < np.where(truth == "rare", share, 0.9)
    answers = np.where(right, truth, np.where(truth == "common", "usual", "common"))
    return Plan(people(random, size).assign(y=truth, a=answers), {"predictions": ["a"]})


def finding_a_quarter_of_an_outcome(random: Random, size: int) -> Plan:
    return _finding_a_rare_outcome(random, size, 0.25)


def missing_an_outcome(random: Random, size: int) -> Plan:
    return _finding_a_rare_outcome(random, size, 0.03)


def numbers(random: Random, size: int) -> Plan:
    """Two good predictions of an amount, whose errors have a long tail but do not depend on the case."""
    cases = people(random, size)
    signal = 100 + 20 * cases.debt
    models = {name: signal + random.normal(0, 2, size) for name in ("a", "b")}
    options = {"predictions": ["a", "b"], "task": "regression", "keep": ["debt"]}
    return Plan(cases.assign(y=signal + 6 * random.standard_t(3, size), **models), options)


def numbers_off_in_a_region(random: Random, size: int) -> Plan:
    plan = numbers(random, size)
    return plan.but(a=plan.cases.a + 15 * (plan.cases.region == "B"))


def numbers_too_high(random: Random, size: int) -> Plan:
    plan = numbers(random, size)
    return plan.but(a=plan.cases.a + 5)


def _with_ranges(random: Random, size: int, holding: float) -> Plan:
    cases, reach = people(random, size), 6 * ndtri((1 + holding) / 2)
    signal = 100 + 20 * cases.debt
    columns = {"a": signal, "low": signal - reach, "high": signal + reach}
    options = {"predictions": ["a"], "ranges": [("low", "high")], "task": "regression"}
    return Plan(cases.assign(y=signal + random.normal(0, 6, size), **columns), options)


def ranges_that_hold_four_in_five(random: Random, size: int) -> Plan:
    return _with_ranges(random, size, 0.8)


def narrow_ranges(random: Random, size: int) -> Plan:
    return _with_ranges(random, size, 0.6)


def numbers_with_slipped_points(random: Random, size: int) -> Plan:
    plan = numbers(random, size)
    return plan.but(y=plan.cases.y * np.where(random.random(size) < 0.02, 10, 1))


class _Jittery:
    """Reads a reference number, any change to which gives it other luck but no worse luck."""

    info = ModelInfo(inputs=("signal", "reference"))

    def __init__(self, brittle: bool) -> None:
        self._brittle = brittle

    def predict(self, cases: pd.DataFrame) -> Prediction:
        reference = cases.reference.fillna(0).to_numpy(float)
        luck = ndtri((pd.util.hash_array(reference) % 9_973 + 0.5) / 9_973)
        # Sound reference numbers are multiples of a thousand.
        trust = np.where(self._brittle & (reference % 1_000 != 0), 0, 1)
        return Prediction(scores=ndtr(trust * cases.signal + 0.5 * luck))


def _stressed(random: Random, size: int, brittle: bool) -> Plan:
    signal = random.normal(size=size)
    reference = 1_000 * random.integers(10**5, 10**6, size) + (not brittle) * random.integers(
        1_000, size=size
    )
    cases = pd.DataFrame(
        {"signal": signal, "reference": reference, "y": (signal > random.normal(size=size)) * 1}
    )
    options = {"sources": [("a", _Jittery(brittle))], "ignore": ["signal"], "keep": ["reference"]}
    return Plan(cases, options | {"scenarios": [("entry-errors", 1)]})


def unharmed_by_stress(random: Random, size: int) -> Plan:
    return _stressed(random, size, brittle=False)


def brittle(random: Random, size: int) -> Plan:
    return _stressed(random, size, brittle=True)
