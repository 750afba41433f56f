"""Shifts that set how common one group or one outcome is."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.sdk import Population, Setting, Shift, StepError, task_names

from . import messages

if TYPE_CHECKING:
    import pandas as pd

_BLANK = "(blank)"
_FEWEST_PEOPLE, _ENOUGH = 5, 30
_BAD = re.compile(
    r"\b(bad|default|delinq|charged?\W?off|writ\w+\W?off|arrears|fraud|unpaid|loss|"
    r"schlecht|défaut|defaut|impay|mauvais|impag|moros|inadimpl|insolv|wanbetal)|ausfall|ausgefallen|дефолт|违约"
)
_GOOD = re.compile(r"\b(good|(re)?paid|performing|creditworthy|approved|gut|getilgt|rembours|pagad)")
_NOT = re.compile(r"\b(no|not|non|never|nicht|keine?|sin|sans|sem)\b")
_YES_OR_NO = dict.fromkeys(("1", "yes", "y", "true", "ja", "oui", "sí", "si", "sim"), 1) | dict.fromkeys(
    ("0", "no", "n", "false", "nein", "non", "não"), -1
)


def _percent(share: float) -> str:
    return f"{share:.1%}" if share > 0.99 else f"{float(f'{share * 100:.2g}'):g}%"


def _counts(labels: pd.Series) -> dict[str, int]:
    return {str(label): int(count) for label, count in labels.value_counts(sort=False).items() if count}


def _totals(population: Population, labels: pd.Series) -> dict[str, float]:
    """As `_counts`, by weight."""
    codes, names = labels.factorize()
    totals = np.bincount(codes + 1, population.counts, len(names) + 1)[1:]
    return dict(zip(map(str, names), totals.tolist(), strict=True))


def _rarest(counts: Mapping[str, int], totals: Mapping[str, float]) -> str:
    return min(counts, key=lambda label: (label == _BLANK, totals[label], label))


def _movable(counts: Mapping[str, int]) -> dict[str, int]:
    """Weighting under five people up, or all the others down, would show a report's reader their answers."""
    total = sum(counts.values())
    return {label: n for label, n in counts.items() if min(n, total - n) >= _FEWEST_PEOPLE}


def _found(value: object, counts: Mapping[str, int], column: str) -> str:
    """A template may spell a label in other capitals, or give it as a number."""
    if str(value) in counts:
        return str(value)
    for label in counts:
        if label.casefold() == str(value).casefold():
            return label
    raise StepError(messages.no_such_value(str(value), column))


class _Share(Shift):
    maximum = 0.99

    def labels(self, population: Population, settings: Mapping[str, Any]) -> pd.Series:
        """Cases without a label keep their weight, and are left out of the shares."""
        raise NotImplementedError

    def weights(self, population: Population, settings: Mapping[str, Any], amount: float) -> np.ndarray:
        labels = self.labels(population, settings)
        known, chosen = labels.notna().to_numpy(), (labels == settings["value"]).to_numpy()
        if not 0 < (share := population.counts[chosen].sum() / population.counts[known].sum()) < 1:
            raise StepError(messages.no_weight_to_move())
        return np.select([chosen, known], [amount / share, (1 - amount) / (1 - share)], 1.0)

    def describe(self, population: Population, settings: Mapping[str, Any], amount: float) -> str:
        counts, value = _totals(population, self.labels(population, settings)), settings["value"]
        share = counts[value] / sum(counts.values())
        return f"“{value}” goes from {_percent(share)} to {_percent(amount)} of cases"


class GroupMix(_Share):
    name = "group-mix"
    target = True
    title = "A different mix of groups"
    explanation = "One group makes up more or less of the cases, and the others keep their proportions."
    settings = (
        Setting(name="column", title="Column", kind="column", kinds=("category", "number")),
        Setting(name="value", title="Group", kind="label"),
    )
    default = 0.6

    def labels(self, population: Population, settings: Mapping[str, Any]) -> pd.Series:
        return population.labels(settings["column"])

    def complete(self, population: Population, settings: Mapping[str, Any]) -> dict[str, Any]:
        column, value = settings.get("column"), settings.get("value")
        if column is None:
            column = self._guess(population, value)
        counts = _counts(population.labels(column))
        if len(counts) < 2:
            raise StepError(messages.one_group(column))
        movable = _movable(counts)
        if not movable or (value is not None and _found(value, counts, column) not in movable):
            raise StepError(messages.group_too_small(column))
        if value is None:
            # A handful of cases cannot stand for most of a population.
            large = {label: n for label, n in movable.items() if n >= _ENOUGH and label != _BLANK}
            value = _rarest(
                large if len(large) > 1 else movable, _totals(population, population.labels(column))
            )
        return {"column": column, "value": _found(value, counts, column)}

    def _guess(self, population: Population, value: object) -> str:
        groups = sorted(population.groups, key=lambda name: population.kinds.get(name) != "category")
        for name in [*groups, *(n for n in population.inputs if population.kinds.get(n) == "category")]:
            counts = _counts(population.labels(name))
            if _movable(counts) if value is None else str(value).casefold() in map(str.casefold, counts):
                return name
        if value is not None:
            raise StepError(messages.no_such_group(str(value)))
        raise StepError(messages.no_group_column())


class BaseRate(_Share):
    name = "base-rate"
    target = True
    title = "A different base rate"
    explanation = "One outcome becomes more or less common, as when a test moves from a clinic to the public."
    # Weighting by how follow-up ended would change who seems to be censored.
    tasks: tuple[str, ...] = task_names(lambda task: task.classes and not task.censored)
    settings = (Setting(name="value", title="Outcome", kind="label"),)
    default = 0.05

    def labels(self, population: Population, settings: Mapping[str, Any]) -> pd.Series:
        labels = population.labels(population.outcome)
        return labels.mask(labels == _BLANK)

    def complete(self, population: Population, settings: Mapping[str, Any]) -> dict[str, Any]:
        counts = _counts(self.labels(population, settings))
        if len(counts) < 2:
            raise StepError(messages.one_outcome())
        if (value := settings.get("value")) is None:
            totals = _totals(population, self.labels(population, settings))
            value = population.positive if population.positive in counts else _rarest(counts, totals)
        return {"value": _found(value, counts, population.outcome)}


def _badness(name: str) -> int:
    """1 for words of a bad outcome, -1 for those of a good one, and otherwise 0."""
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    return (bool(_BAD.search(words)) - bool(_GOOD.search(words))) * (-1 if _NOT.search(words) else 1)


def bad_outcome(population: Population) -> str:
    """The one that is not favourable; failing that, the one that is named so; failing that, the rarer."""
    counts = _totals(population, population.labels(population.outcome))
    counts.pop(_BLANK, None)
    if len(counts) != 2:
        raise StepError(messages.one_outcome() if len(counts) < 2 else messages.not_two_outcomes())

    def rank(label: str) -> tuple[bool, int, float, str]:
        named = _badness(label) or _badness(population.outcome) * _YES_OR_NO.get(label.casefold(), 0)
        return label == population.favourable, -named, counts[label], label

    return min(counts, key=rank)


class WorseOutcomes(BaseRate):
    name = "worse-outcomes"
    target = False
    title = "More bad outcomes"
    explanation = (
        "The bad outcome becomes more common, whatever its share today, as defaults do in a downturn."
    )
    tasks = task_names(lambda task: task.positive_class and not task.censored)
    settings = (Setting(name="value", title="The bad outcome", kind="label"),)
    maximum = 4.0
    default = 0.5

    def complete(self, population: Population, settings: Mapping[str, Any]) -> dict[str, Any]:
        value = settings.get("value")
        return super().complete(population, {"value": bad_outcome(population) if value is None else value})

    def _share(self, population: Population, settings: Mapping[str, Any], amount: float) -> float:
        """The amount is the rise in its odds."""
        counts = _totals(population, self.labels(population, settings))
        bad = counts[settings["value"]]
        return bad * (1 + amount) / (sum(counts.values()) + bad * amount)

    def weights(self, population: Population, settings: Mapping[str, Any], amount: float) -> np.ndarray:
        return super().weights(population, settings, self._share(population, settings, amount))

    def describe(self, population: Population, settings: Mapping[str, Any], amount: float) -> str:
        return super().describe(population, settings, self._share(population, settings, amount))
