"""Measurements that were recorded only as beyond a limit: <5, >230 or 90+."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from workbench.domain.message import Message
from workbench.intake.reading.distinct_values import DistinctValues
from workbench.intake.reading.grid import matching
from workbench.intake.reading.messages import values as value_notes
from workbench.intake.reading.numerals import NumberTexts

_SIGN = r"^(?:[<>]=?|[≤≥]|(?i:over|under|above|below|more than|less than)) ?|\+$"
_FEWEST_NUMBERS = 20
"""With no more distinct numbers than this, "3+" may be the name of a class."""


def at_limits(column: DistinctValues) -> tuple[DistinctValues, list[Message]]:
    """With each such value as its limit. As blanks, they would drop just the most extreme cases."""
    signed = matching(column.distinct, _SIGN)
    if not signed.any() or (~signed).sum() <= _FEWEST_NUMBERS:
        return column, []
    bare = pc.replace_substring_regex(column.distinct, _SIGN, "")
    is_number = NumberTexts.of(bare).is_number
    censored = signed & is_number
    if not censored.any() or (is_number & ~signed).sum() <= _FEWEST_NUMBERS:
        return column, []
    told = value_notes.read_at_limit(column.name, column.count(censored), *column.examples(censored))
    return replace(column, distinct=pc.if_else(pa.array(censored), bare, column.distinct)), [told]
