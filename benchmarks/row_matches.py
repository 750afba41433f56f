"""How often copies and trained-on cases are found, asked about or missed, in tables with and without any.

Each table is a random choice of columns and rows from synthetic people, whose columns go together as real
ones do. A third of its rows are then copied, or planted in the training file, shuffled or in order.

    python -m benchmarks.row_matches
"""

from collections import Counter

import numpy as np
import pandas as pd

from workbench.domain.cases import Cases
from workbench.domain.row_matches import Matched, RowMatches
from workbench.domain.setup import Setup
from workbench.intake.column_guesses import guess_columns
from workbench.intake.reading import from_frame
from workbench.intake.row_matches import find_matches

TABLES = 300


def people(count: int, random: np.random.Generator) -> pd.DataFrame:
    age, school = random.integers(18, 80, count), random.binomial(12, 0.6, count)
    married = random.random(count) < age / 90
    income = np.exp(random.normal(9 + school / 8, 0.5)).round(-2)
    columns = {
        "age": age,
        "age_band": age // 15,
        "school": school,
        "degree": school > 8,
        "married": married,
        "children": random.poisson(0.3 + 1.5 * married),
        "income": income,
        "loan": np.where(random.random(count) < 0.7, 0, (income * random.random(count)).round(-3)),
        "hours": np.where(random.random(count) < 0.6, 40, random.integers(5, 60, count)),
        "region": random.choice(list("ABCDE"), count, p=[0.6, 0.2, 0.1, 0.05, 0.05]),
        "weight": random.normal(75, 12, count).round(1),
    }
    return pd.DataFrame(columns).assign(y=(random.normal(school / 3 + married, 1) > 3.5).astype(int))


def matches(cases: pd.DataFrame, training: pd.DataFrame | None = None) -> RowMatches:
    table = from_frame(cases.reset_index(drop=True), "cases")
    setup = Setup(columns=guess_columns(table)).with_column("y", role="outcome")
    other = None if training is None else from_frame(training.reset_index(drop=True), "training").frame
    return find_matches(Cases(table.frame, setup), other)


def done(found: Matched, size: int) -> str:
    if found.by_chance is not None:
        return "asked"
    return "left out" if found.count > 0.01 * size else "left alone"


def main() -> None:
    random, tally = np.random.default_rng(0), Counter[tuple[str, str, str]]()
    for _ in range(TABLES):
        size = int(random.choice([300, 1_500, 5_000]))
        both = people(2 * size, random)
        both = both[[*random.choice(both.columns[:-1], random.integers(1, 12), replace=False), "y"]]
        cases, training, alike = both[:size], both[size:], both[:size].duplicated().mean()
        grain = "coarse" if alike > 0.2 else "middling" if alike > 0.03 else "fine"
        clean, some = matches(cases, training), cases.sample(size // 3, random_state=0)
        for planted, found in (
            ("no copies", clean.copies),
            ("no leak", clean.trained_on),
            ("copies", matches(pd.concat([cases, some])).copies),
            ("leak", matches(cases, pd.concat([training, some])).trained_on),
            ("copies, in order", matches(pd.concat([cases, cases[: size // 3]])).copies),
            ("leak, in order", matches(cases, pd.concat([training, cases[: size // 3]])).trained_on),
        ):
            tally[planted, grain, done(found, size)] += 1
    print(pd.Series(tally).unstack(fill_value=0))


if __name__ == "__main__":
    main()
