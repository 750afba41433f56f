"""How much the attacks find, against the exact worst case and against random search.

python benchmarks/attacks.py ADULT_FOLDER [--sentences FILE]

The folder holds train.csv and test.csv of UCI Adult. The file holds a sentence, a tab and a label per line.
"""

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from plugins.steps.number_attack import SmallChanges
from plugins.steps.word_attack import WordChanges
from workbench.sdk import ColumnProfile, Draws, Found, Search, wrap_estimator

NUMBERS = ["age", "fnlwgt", "education_num", "capital_gain", "capital_loss", "hours_per_week"]


class Victim:
    """A classifier as a `Target`, on the cases that it gets right. It counts the queries for each."""

    def __init__(
        self, estimator: Any, cases: pd.DataFrame, truth: pd.Series, labels_only: bool = False
    ) -> None:
        self.estimator, self.labels_only = estimator, labels_only
        self.model: Any = wrap_estimator(estimator)
        self.cases, self.truth = cases[self.model.predict(cases).labels == truth], truth
        self.queries: Counter[int] = Counter()

    def whole(self, versions: pd.DataFrame) -> pd.DataFrame:
        return self.cases.loc[versions.index].assign(**{name: versions[name].array for name in versions})

    def ask(self, versions: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        self.queries.update(versions.index.tolist())
        answers, truth = self.model.predict(self.whole(versions)), self.truth[versions.index].to_numpy()
        chance = answers.probabilities[truth[:, None] == np.array(answers.classes)]
        return answers.labels != truth, np.zeros(len(truth)) if self.labels_only else chance

    def gradient(self, versions: pd.DataFrame) -> pd.DataFrame | None:
        truth = self.truth[versions.index].astype(str).tolist()
        slopes = None if self.labels_only else self.model.gradient(self.whole(versions), truth)
        return None if slopes is None else slopes[versions.columns]

    def attack(self, search: Search, profiles: list[ColumnProfile], amount: float, **settings: Any) -> Found:
        self.queries.clear()
        cases = self.cases[[profile.name for profile in profiles]]
        return search.search(self, cases, profiles, amount, settings, Draws(cases.index.to_numpy(), "seed"))


def fitted(last: Any, cases: pd.DataFrame, truth: Any) -> Any:
    numbers, words = list(cases.select_dtypes("number")), list(cases.select_dtypes(exclude="number"))
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer((StandardScaler(), numbers), (encoder, words))
    return make_pipeline(columns, last).fit(cases, truth)


def limits(cases: pd.DataFrame, profiles: list[ColumnProfile], amount: float) -> tuple[Any, Any]:
    """For columns of whole numbers."""
    numbers = cases[[p.name for p in profiles]].to_numpy()
    reach = np.floor([amount * p.spread for p in profiles])
    low = np.maximum(numbers - reach, [p.minimum for p in profiles])
    return low.astype(int), np.minimum(numbers + reach, [p.maximum for p in profiles]).astype(int)


def worst_case(victim: Victim, profiles: list[ColumnProfile], amount: float) -> np.ndarray:
    """Which cases can be flipped. A linear model is at its worst in a corner, so this tries them all."""
    low, high = limits(victim.cases, profiles, amount)
    names, flipped = [p.name for p in profiles], np.zeros(len(low), dtype=bool)
    for corner in range(2 ** len(names)):
        numbers = np.where(corner >> np.arange(len(names)) & 1, high, low)
        flipped |= victim.ask(pd.DataFrame(numbers, victim.cases.index, names))[0]
    return flipped


def random_search(
    victim: Victim, profiles: list[ColumnProfile], amount: float, budget: int, corners: bool
) -> np.ndarray:
    random, names = np.random.default_rng(0), [p.name for p in profiles]
    low, high = (np.tile(end, (budget, 1)) for end in limits(victim.cases, profiles, amount))
    numbers = (
        np.where(random.random(low.shape) < 0.5, low, high) if corners else random.integers(low, high + 1)
    )
    versions = pd.DataFrame(numbers, np.tile(victim.cases.index, budget), names)
    parts = [victim.ask(versions[first : first + 50_000])[0] for first in range(0, len(versions), 50_000)]
    return np.asarray(np.concatenate(parts).reshape(budget, -1).any(axis=0))


def tables(folder: Path) -> None:
    train, test = (pd.read_csv(folder / name).fillna("?") for name in ("train.csv", "test.csv"))
    profiles = [ColumnProfile.of(test[name], "number") for name in NUMBERS]
    test, amounts = test.sample(2000, random_state=0), (0.0625, 0.125, 0.25)
    models = {
        "Logistic regression": LogisticRegression(max_iter=1000),
        "MLP": MLPClassifier((32, 16), early_stopping=True, random_state=0),
        "Boosted trees": HistGradientBoostingClassifier(random_state=0),
    }
    print(f"Right answers flipped within {amounts} standard deviations; each search runs once, at the last")
    for name, last in models.items():
        estimator = fitted(last, train.drop(columns="income"), train.income)
        victim = Victim(estimator, test.drop(columns="income"), test.income)
        print(f"{name}: {len(victim.cases)} right")
        if name == "Logistic regression":
            print("  exact", [int(worst_case(victim, profiles, amount).sum()) for amount in amounts])
        for method in (
            ("queries", "labels") if name == "Boosted trees" else ("PGD", "FGSM", "queries", "labels")
        ):
            victim.labels_only = method == "labels"
            found = victim.attack(SmallChanges(), profiles, 0.25, method=method.replace("labels", "queries"))
            print(f"  {method}", [int((found.sizes <= amount).sum()) for amount in amounts], flush=True)
        for kind in ("points", "corners"):
            flipped = [random_search(victim, profiles, amount, 200, kind == "corners") for amount in amounts]
            print(f"  random {kind}, run at each radius", [int(each.sum()) for each in flipped], flush=True)


def sentences(path: Path) -> None:
    lines = pd.read_csv(path, sep="\t", names=["text", "label"], quoting=3).sample(frac=1, random_state=0)
    train, test = lines[: len(lines) * 7 // 10], lines[len(lines) * 7 // 10 :]
    estimator = make_pipeline(TfidfVectorizer(), LogisticRegression(C=10)).fit(train.text, train.label)
    for labels_only in (False, True):
        victim = Victim(estimator, test[["text"]], test.label, labels_only)
        found = victim.attack(WordChanges(), [ColumnProfile.of(test.text, "text")], 0.15)
        flipped = np.isfinite(found.sizes).sum()
        print(
            f"Words, {'labels' if labels_only else 'probabilities'}: {flipped} of {len(victim.cases)} flipped"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adult", type=Path)
    parser.add_argument("--sentences", type=Path)
    arguments = parser.parse_args()
    if arguments.sentences:
        sentences(arguments.sentences)
    tables(arguments.adult)
