"""A column held as its distinct texts."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from workbench.domain.cached import cached_property
from workbench.domain.wording import listed
from workbench.intake.reading.grid import shown
from workbench.intake.reading.numerals import is_blank


@dataclass(frozen=True)
class DistinctValues:
    """Each distinct text is worked on only once. The masks called `which` pick among `distinct`."""

    name: str
    distinct: pa.Array
    codes: np.ndarray
    row_numbers: np.ndarray

    @cached_property
    def blank(self) -> np.ndarray:
        return is_blank(self.distinct)

    def count(self, which: np.ndarray) -> int:
        return int(which[self.codes].sum())

    def first(self, which: np.ndarray) -> str:
        return str(self.distinct[int(which.argmax())].as_py())

    def examples(self, which: np.ndarray, most: int = 3) -> str:
        places = np.flatnonzero(which)[:most]
        rows = (self.row_numbers[(self.codes == place).argmax()] for place in places)
        return listed(
            f"{shown(self.distinct[place].as_py())} in row {row:,}"
            for place, row in zip(places, rows, strict=True)
        )
