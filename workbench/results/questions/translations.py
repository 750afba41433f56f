"""Whether rows that share an item's id are its translations, which are not separate evidence."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from workbench.domain.assumptions import NO, key
from workbench.domain.cases import TRANSLATIONS, Cases
from workbench.domain.open_question import Choice, OpenQuestion
from workbench.results.questions import row_messages as messages
from workbench.scenarios.language.usable_columns import language_columns


def in_cases(cases: Cases) -> Iterator[OpenQuestion]:
    """Where the scenario is not in the run, or the user's own unit cuts across the items."""
    name = language_columns(cases.setup).get("pair")
    if name is None or name in cases.unit_columns or name not in cases.frame.columns:
        return
    units = np.arange(len(cases)) if cases.units is None else cases.units
    if (pd.Series(units).groupby(cases.frame[name].to_numpy()).nunique() > 1).any():
        yield OpenQuestion(
            key(TRANSLATIONS, name),
            messages.are_translations(name),
            (
                Choice("yes", "One item", messages.ranges_count_items(int(cases.frame[name].nunique()))),
                Choice(NO, "Separate cases", messages.rows_stand_alone()),
            ),
        )
