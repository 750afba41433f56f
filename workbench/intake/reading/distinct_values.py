"""A column held as its distinct texts."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from workbench.domain.cached import cached_property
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

    def examples(self, which: np.ndarray) -> tuple[list[int], list[str]]:
        """The rows where the first few of them stand, and their texts."""
        places = np.flatnonzero(which)[:3]
        rows = [int(self.row_numbers[(self.codes == place).argmax()]) for place in places]
        return rows, self.distinct.take(places).to_pylist()
