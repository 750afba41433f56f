"""Whether the bands that the program chose hide a few people, such as the oldest, who fare badly."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from workbench.domain.cases import as_floats
from workbench.domain.labels import label_text
from workbench.domain.open_question import Choice, OpenQuestion, Withheld, flag
from workbench.domain.setup import Setup
from workbench.intake.column_guesses import guess_bands
from workbench.results.criteria.verdicts import check_criterion
from workbench.results.evaluation import Evaluation
from workbench.results.groups import messages
from workbench.results.groups.membership import BLANKS, FEWEST_IN_REFERENCE
from workbench.results.performance.impact_ratio import IMPACT
from workbench.results.questions.what_if import met_in_groups, under

_ENDS, _MOST_CODES, _FEWEST_OF_A_CODE = (0.1, 0.05, 0.02), 100, 10


def _finer(numbers: np.ndarray, cuts: tuple[float, ...]) -> Iterator[tuple[float, ...]]:
    """The same bands, with ever fewer cases split off at both ends. Then none, as codes need."""
    for share in _ENDS:
        low, high = (float(f"{each:.2g}") for each in np.nanquantile(numbers, [share, 1 - share]))
        below = (low,) if low < cuts[0] and (numbers < low).sum() >= FEWEST_IN_REFERENCE else ()
        above = (high,) if high > cuts[-1] and (numbers >= high).sum() >= FEWEST_IN_REFERENCE else ()
        if below or above:
            yield *below, *cuts, *above
    distinct = pd.unique(numbers[~np.isnan(numbers)])
    if len(distinct) <= _MOST_CODES and not (distinct % 1).any():
        yield ()


def _plainly_codes(numbers: np.ndarray) -> bool:
    """Whole numbers that are each common, though most of the steps between them never occur."""
    distinct, counts = np.unique(numbers[~np.isnan(numbers)].astype(np.int64), return_counts=True)
    steps = np.ptp(distinct) / np.gcd.reduce(np.diff(distinct))
    return bool(counts.min() >= _FEWEST_OF_A_CODE and len(distinct) < steps / 2)


def _banded(setup: Setup, *, column: str, cuts: tuple[float, ...]) -> Setup:
    return setup.with_column(column, bands=cuts)


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """Asked only where a criterion that is met would then fail or, for plain codes, be undecided."""
    setup = evaluation.setup
    for name in setup.groups:
        cuts, values = setup.column(name).bands, evaluation.cases.frame[name]
        if not (cuts and (met := list(met_in_groups(evaluation, name))) and cuts == guess_bands(values)):
            continue
        for finer in dict.fromkeys(_finer(as_floats(values), cuts)):
            change = partial(_banded, column=name, cuts=finer)
            trial = under(evaluation, change(setup))
            codes = not finer and _plainly_codes(as_floats(values))
            verdicts = ((who, check_criterion(trial, who, each.criterion).verdict) for who, each in met)
            if failing := [who for who, now in verdicts if now == "not met" or (codes and now != "met")]:
                typed = flag("bands", f"{name}={','.join(map(label_text, finer))}")
                yield OpenQuestion(
                    f"bands:{name}",
                    messages.split_the_ends(name) if finer else messages.compare_each_value(name),
                    (
                        Choice("split", "Compare them too", flag=typed, change=change),
                        Choice("keep", "Keep the wide bands"),
                    ),
                    Withheld(measures=(IMPACT, BLANKS), columns=(name,)),
                    messages.fails_in_finer_bands(failing[0], ", ".join(map(label_text, finer))),
                )
                break
