"""Simulated test sets whose true figures are known."""

from functools import cache

import numpy as np
from scipy.signal import lfilter
from scipy.special import expit, logit, ndtr, ndtri

from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.domain.estimate import Estimate

SHARED = {"units": 0.6, "sites": 0.1}
SITES = 8
SERIAL = 0.7


def holds(found: Estimate, truth: float) -> bool | None:
    return None if found.low is None else not (found.above(truth + 1e-9) or found.below(truth - 1e-9))


class World:
    """Noise for one study. Each row's noise is standard normal under every design, so truths carry over.

    "units": each case is a person with one to four rows, whose noise correlates by 0.6.
    "sites": the cases come from eight sites, within which noise correlates by 0.1.
    "time": the cases are in time order, and each one's noise correlates with the last by 0.7.
    "weights": each case has a log-normal weight, which leaves about 60% of the effective size.
    """

    def __init__(self, random: np.random.Generator, cases: int, kind: str = "plain") -> None:
        self.random, self.cases, self.design = random, cases, PLAIN
        self.owner = np.arange(cases)
        if kind == "units":
            self.owner = np.repeat(self.owner, random.integers(1, 5, cases))
            self.design = Design(units=self.owner)
        elif kind == "sites":
            self.design = Design(units=random.integers(SITES, size=cases))
        elif kind == "time":
            self.design = Design(times=self.owner)
        elif kind == "weights":
            self.design = Design(weights=random.lognormal(0, 0.7, cases))
        self.rows, self.shared = len(self.owner), SHARED.get(kind, 0)

    def normal(self) -> np.ndarray:
        own = self.random.standard_normal(self.rows)
        if self.design.times is not None:
            own[1:] *= (1 - SERIAL**2) ** 0.5
            return lfilter([1], [1, -SERIAL], own)
        if self.design.units is None:
            return own
        common = self.random.standard_normal(self.cases)[self.design.units]
        return self.shared**0.5 * common + (1 - self.shared) ** 0.5 * own

    def pair(self, correlation: float = 0.7) -> tuple[np.ndarray, np.ndarray]:
        first = self.normal()
        return first, correlation * first + (1 - correlation**2) ** 0.5 * self.normal()

    def happens(self, chance: np.ndarray | float) -> np.ndarray:
        return self.normal() < ndtri(chance)

    def pick(self, parts: np.ndarray) -> np.ndarray:
        """A code for each case, shared by its rows."""
        return self.random.choice(len(parts), self.cases, p=parts / parts.sum())[self.owner]

    def forecasts(self, centre: float, spread: float, boldness: float = 1) -> tuple[np.ndarray, np.ndarray]:
        """Stated chances and outcomes. A boldness of 1 is perfect calibration."""
        odds = logit(centre) + spread * self.normal()
        return expit(boldness * odds), self.happens(expit(odds))

    def scores(self, prevalence: float, first: float, second: float) -> tuple[np.ndarray, ...]:
        """Outcomes, and the scores of two models with these AUCs."""
        positive = self.happens(prevalence)
        noises = zip(self.pair(), (first, second), strict=True)
        return positive, *(noise + positive * 2**0.5 * ndtri(area) for noise, area in noises)

    def answers(self, classes: int, skew: float, first: float, second: float) -> tuple[np.ndarray, ...]:
        """True classes, and the answers of two models that are right this often in every class."""
        truth = self.pick(frequencies(classes, skew))
        noises = zip(self.pair(), (first, second), strict=True)
        return truth, *(
            np.where(
                ndtr(noise) < right, truth, (truth + self.random.integers(1, classes, self.rows)) % classes
            )
            for noise, right in noises
        )


def frequencies(classes: int, skew: float) -> np.ndarray:
    """Class frequencies that fall evenly, on a log scale, until the last is `skew` times rarer."""
    parts = np.geomspace(1, 1 / skew, classes)
    return parts / parts.sum()


@cache
def count_truth(metric: str, classes: int, skew: float, right: float) -> float:
    """The true figure for `World.answers`: of class 1 if there are two, and otherwise the macro average."""
    parts = frequencies(classes, skew)
    hits = parts * right
    called = hits + (1 - parts) * (1 - right) / (classes - 1)
    scores = {"f1": 2 * hits / (parts + called), "precision": hits / called}.get(metric, hits / parts)
    return float(scores[1] if classes == 2 else scores.mean())


@cache
def forecast_truth(figure: str, centre: float, spread: float, boldness: float = 1) -> float:
    """The true Brier score, log loss or ECE for `World.forecasts`, by quadrature."""
    odds = logit(centre) + spread * ndtri((np.arange(200_000) + 0.5) / 200_000)
    real, stated = expit(odds), expit(boldness * odds)
    if figure == "brier":
        return float(np.mean(real * (1 - stated) ** 2 + (1 - real) * stated**2))
    if figure == "log_loss":
        return float(-np.mean(real * np.log(stated) + (1 - real) * np.log1p(-stated)))
    return float(np.abs(np.bincount(np.ceil(stated * 10).astype(int), real - stated)).sum() / len(real))
