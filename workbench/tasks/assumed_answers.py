"""The answers of a model that was run, under the assumptions that its saved answers would be read by."""

import pyarrow as pa

from workbench.domain.answers import LABEL, NUMBER, SCORE, Answers
from workbench.domain.assumptions import TAGS, Reading, holds, missing_codes
from workbench.domain.setup import ModelSpec, Setup


def assumed(answers: Answers, spec: ModelSpec, setup: Setup) -> Answers:
    """A model's answers, read as the user's answers to open questions say."""
    if spec.saved or not setup.assumptions:
        return answers
    table, codes = answers.table, missing_codes(setup, spec.name)
    labels = Reading(codes, tags=holds(setup, TAGS, str(setup.outcome)))
    for name, reading in {NUMBER: Reading(codes), SCORE: Reading(codes), LABEL: labels}.items():
        if reading and name in table.column_names:
            values = table[name].to_pandas()
            read = pa.array(reading.apply(values, values.copy)).cast(table[name].type)
            table = table.set_column(table.column_names.index(name), name, read)
    return Answers(table)
