"""How many items a panel must rate. `spread` is the standard deviation of one rating."""

from math import ceil, sqrt

from scipy.special import stdtrit

from workbench.analysis.intervals.common import TAIL, Z


def _item_spread(spread: float, raters_per_item: int, agreement: float) -> float:
    # More raters average away only the part of the variation on which raters disagree.
    shared = min(max(agreement, 0.0), 1.0)
    return spread * sqrt(shared + (1 - shared) / max(raters_per_item, 1))


def margin_reached(items: int, spread: float, raters_per_item: int = 1, agreement: float = 0.5) -> float:
    """Half the width of the 95% interval that a model's mean rating can be expected to have."""
    if items < 2:
        return float("inf")
    reach = float(stdtrit(items - 1, 1 - TAIL))
    return reach * _item_spread(spread, raters_per_item, agreement) / sqrt(items)


def items_needed(margin: float, spread: float, raters_per_item: int = 1, agreement: float = 0.5) -> int:
    """The fewest items per model that reach the margin, which must be positive."""
    items = max(ceil((Z * _item_spread(spread, raters_per_item, agreement) / margin) ** 2), 2)
    while margin_reached(items, spread, raters_per_item, agreement) > margin:
        items += 1
    return items


def items_to_bound(rate: float) -> int:
    """How many items, none of them critical, bring Wilson's upper limit down to `rate`."""
    return max(ceil(Z * Z * (1 - rate) / rate), 1)
