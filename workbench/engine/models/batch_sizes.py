"""How many cases a model is given at a time."""

from collections.abc import Iterator

_FIRST_BATCH = 200
_USUAL_BATCH = 20_000


def batches(size: int, start: int, most: int | None, *, timed: bool = False) -> Iterator[tuple[int, int]]:
    """Small at first, unless the model has been timed. Sizes never depend on the clock, so runs repeat."""
    most = most or max(_USUAL_BATCH, size // 20)
    while start < size:
        end = min(size, start + (most if timed else min(most, max(_FIRST_BATCH, 4 * start))))
        yield start, end
        start = end
