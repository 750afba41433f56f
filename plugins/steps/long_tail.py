"""Shifts towards the cases that are seldom seen."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.sdk import Population, Setting, Shift, StepError, task_names

from . import messages

if TYPE_CHECKING:
    import pandas as pd

_WORD = re.compile(r"\w+")


def _percent(share: float) -> str:
    # A sum's last digits depend on the order of the rows, and must not decide which way 45.5% is rounded.
    return f"{float(f'{round(share * 100, 9):.2g}'):.10g}%"


def _sizes(values: pd.Series, counts: np.ndarray) -> np.ndarray:
    """How many cases share each case's value, by weight; 0 for a blank."""
    codes, _ = values.factorize()
    return np.append(np.bincount(codes[codes >= 0], counts[codes >= 0]), 0)[codes]


def _evened(sizes: np.ndarray, counts: np.ndarray, ceiling: float = np.inf) -> np.ndarray:
    """Weights with a mean of 1 that make all values equally common. Blanks keep their weight."""
    weights, known = np.ones(len(sizes)), sizes > 0
    if known.any():
        inverse = 1 / sizes[known]
        inverse = np.minimum(inverse / np.average(inverse, weights=counts[known]), ceiling)
        weights[known] = inverse / np.average(inverse, weights=counts[known])
    return weights


def _uneven(sizes: np.ndarray) -> bool:
    return bool(sizes.any() and sizes[sizes > 0].min() < sizes.max())


class RareClasses(Shift):
    name = "rare-classes"
    title = "Rare outcomes"
    explanation = "Rare outcomes count for more, until every outcome is equally common."
    tasks = task_names(lambda task: task.classes and not task.censored)
    default = 1.0

    def _labels(self, population: Population) -> pd.Series:
        labels = population.labels(population.outcome)
        return labels.mask(labels == "(blank)")

    def complete(self, population: Population, settings: Mapping[str, Any]) -> dict[str, Any]:
        if not _uneven(_sizes(self._labels(population), population.counts)):
            raise StepError(messages.no_rare_outcome())
        return {}

    def weights(self, population: Population, settings: Mapping[str, Any], amount: float) -> np.ndarray:
        return (
            1
            - amount
            + amount * _evened(_sizes(self._labels(population), population.counts), population.counts)
        )

    def describe(self, population: Population, settings: Mapping[str, Any], amount: float) -> str:
        import pandas as pd

        totals = pd.Series(population.counts).groupby(self._labels(population), observed=True).sum()
        shares = totals[totals > 0] / totals.sum()
        before, after = shares.min(), (1 - amount) * shares.min() + amount / len(shares)
        return f"“{shares.idxmin()}”, the rarest, goes from {_percent(before)} to {_percent(after)} of cases"


class RareCategories(Shift):
    name = "rare-categories"
    title = "Rare categories"
    explanation = "Cases with a seldom-seen choice, such as an unpopular product, count for more."
    settings = (
        Setting(
            name="column",
            title="Column",
            kind="column",
            kinds=("category",),
            help="Leave this empty to use every input column of categories.",
        ),
    )
    default = 0.7

    def _columns(self, population: Population, settings: Mapping[str, Any]) -> dict[str, np.ndarray]:
        chosen = settings.get("column")
        for names in (population.inputs, population.groups) if chosen is None else ([chosen],):
            sizes = {
                n: _sizes(population.cases[n], population.counts)
                for n in names
                if population.kinds.get(n) == "category"
            }
            if found := {name: each for name, each in sizes.items() if _uneven(each)}:
                return found
        if chosen is None:
            raise StepError(messages.no_uneven_column())
        if population.kinds.get(chosen) != "category":
            raise StepError(messages.wrong_kind_of_column(chosen, "categories"))
        raise StepError(messages.no_rare_category(chosen))

    def _weights(self, columns: dict[str, np.ndarray], counts: np.ndarray, amount: float) -> np.ndarray:
        # The ceiling keeps a category with one case from deciding the result.
        total = np.sum(
            [_evened(sizes, counts, max(5, len(sizes) / 200)) for sizes in columns.values()], axis=0
        )
        return 1 - amount + amount * total / len(columns)

    def complete(self, population: Population, settings: Mapping[str, Any]) -> dict[str, Any]:
        self._columns(population, settings)
        return {"column": settings.get("column")}

    def weights(self, population: Population, settings: Mapping[str, Any], amount: float) -> np.ndarray:
        return self._weights(self._columns(population, settings), population.counts, amount)

    def describe(self, population: Population, settings: Mapping[str, Any], amount: float) -> str:
        columns = self._columns(population, settings)
        counts = population.counts
        weights = counts * self._weights(columns, counts, amount)
        rare = {name: _evened(sizes, counts) > 1 + 1e-9 for name, sizes in columns.items()}
        name = max(rare, key=lambda name: round(weights @ rare[name] - counts @ rare[name], 6))
        before, after = (_percent(np.average(rare[name], weights=each)) for each in (counts, weights))
        rest = f" ({len(columns)} columns shift)" if len(columns) > 1 else ""
        return f"The rarer values of {name} go from {before} to {after} of cases{rest}"


def _number_surprise(numbers: np.ndarray) -> np.ndarray:
    known = np.isfinite(numbers)
    surprise = np.zeros(len(numbers))
    if known.any() and (distance := np.abs(numbers[known] - np.median(numbers[known]))).any():
        # Minus the log density of a long-tailed bell curve, so one wild column does not drown the others.
        surprise[known] = 2.5 * np.log1p((distance / (2.5 * distance.mean())) ** 2)
    if known.any() and not known.all():
        surprise += -np.log(np.where(known, known.mean(), 1 - known.mean()))
    return surprise


def _category_surprise(values: pd.Series, counts: np.ndarray) -> np.ndarray:
    codes = values.factorize()[0] + 1
    return -np.log(np.maximum(np.bincount(codes, counts), counts[counts > 0].min()) / counts.sum())[codes]


def _text_surprise(values: pd.Series) -> np.ndarray:
    texts = [text.casefold() if isinstance(text, str) else "" for text in values.tolist()]
    counts = Counter(word for text in texts for word in _WORD.findall(text))
    total = counts.total()
    rarity = {word: float(np.log(total / count)) for word, count in counts.items()}
    means = [sum(map(rarity.__getitem__, w)) / len(w) if (w := _WORD.findall(t)) else 0.0 for t in texts]
    return np.array(means) + _number_surprise(np.log1p([len(text) for text in texts]))


def _telling_columns(population: Population) -> list[str]:
    """Saved answers may come with no input columns, and then the groups serve."""
    for names in (population.inputs, population.groups):
        for kinds in (("number", "category"), ("text",)):
            found = [name for name in names if population.kinds.get(name) in kinds]
            columns = (population.cases[name] for name in found)
            if any(each.iloc[:1000].nunique() > 1 or each.nunique() > 1 for each in columns):
                return found
    raise StepError(messages.nothing_unusual())


class UnusualCases(Shift):
    name = "unusual-cases"
    title = "Unusual cases"
    explanation = (
        "The most typical cases are left out, which leaves extreme numbers and rare choices or words."
    )
    maximum = 0.95
    default = 0.8

    def complete(self, population: Population, settings: Mapping[str, Any]) -> dict[str, Any]:
        _telling_columns(population)
        return {}

    def weights(self, population: Population, settings: Mapping[str, Any], amount: float) -> np.ndarray:
        scores = np.zeros(len(population.cases))
        for name in _telling_columns(population):
            values, kind = population.cases[name], population.kinds[name]
            if kind == "number":
                scores += _number_surprise(values.to_numpy(dtype=float, na_value=np.nan))
            else:
                scores += (
                    _category_surprise(values, population.counts)
                    if kind == "category"
                    else _text_surprise(values)
                )
        counts, order = population.counts, np.argsort(scores)
        dropped = amount * counts.sum()
        edge = scores[order[np.searchsorted(counts[order].cumsum(), dropped, side="right")]]
        # Cases tied at the edge share what is left, so the order of the rows decides nothing.
        below, above = scores < edge - 1e-9, scores > edge + 1e-9
        tied = counts[~below & ~above].sum()
        return np.select([below, above], [0.0, 1.0], 1 - (dropped - counts[below].sum()) / tied)

    def describe(self, population: Population, settings: Mapping[str, Any], amount: float) -> str:
        return f"Only the most unusual {1 - amount:.0%} of cases"
