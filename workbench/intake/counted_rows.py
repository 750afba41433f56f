"""A cross table, whose rows each stand for a count of real cases (frequency weights)."""

from dataclasses import replace

import numpy as np

from workbench.domain.assumptions import key
from workbench.domain.cases import as_floats
from workbench.domain.errors import InputError
from workbench.domain.frames import assigned
from workbench.domain.setup import Setup
from workbench.domain.table import Table
from workbench.intake.reading import limits
from workbench.intake.reading.messages import refusals, structure

WEIGHT, COUNTS = "weight", "counts"
"""The topic of the question about such a column, and the answer that makes it counts."""


def count_column(setup: Setup, table: Table) -> str | None:
    return next((name for name in table.frame if setup.assumptions.get(key(WEIGHT, name)) == COUNTS), None)


def are_repeated(setup: Setup) -> bool:
    """Equal rows are then different cases."""
    return bool(setup.cases and any(note.has(structure.rows_repeated) for note in setup.cases.notes))


def one_row_each(table: Table, name: str | None) -> Table:
    """With a row for each case that the column counts, so that every method treats them as any others."""
    if name is None or ((counts := as_floats(table.frame[name])) == 1).all():
        return table
    if len(wrong := np.flatnonzero(~(counts >= 0) | (counts % 1 != 0))) or not counts.any():
        raise InputError(refusals.not_a_count(name, int(wrong[0]) + 1 if len(wrong) else 1))
    try:
        limits.check_shape(int(counts.sum()), table.frame.shape[1])
    except limits.Unreadable as error:
        raise InputError(refusals.unreadable(table.name, error.message)) from None
    # Shuffled, since a run of equal rows would pass for errors that go together in time.
    cases = table.rows(
        np.random.default_rng(0).permutation(np.arange(len(counts)).repeat(counts.astype(int)))
    )
    return replace(
        cases,
        frame=assigned(cases.frame, {name: 1}),
        written={other: texts for other, texts in cases.written.items() if other != name},
        notes=(*table.notes, structure.rows_repeated(name, len(counts), len(cases.frame))),
    )
