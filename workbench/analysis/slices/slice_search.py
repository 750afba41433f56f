"""Searching for slices of up to three conditions in which a value per case is unusually high.

A beam search over binned columns, in the manner of subgroup discovery. What it returns are candidates:
the search flatters them, so they mean nothing until other cases confirm them (see `confirming`).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import floor, inf, log10

import numpy as np

MOST_CONDITIONS = 3
LARGEST_SHARE = 0.6
"""A slice of more cases than this is no spot. It is above a half so that either sex can be one."""
LARGEST_SIMPLIFIED = 0.8
"""It may grow to this by shedding conditions that do not matter."""

_SLOTS = 32
_BLANK, _RARE = _SLOTS - 1, _SLOTS - 2
_BANDS = 20
_MOST_CATEGORIES = 3
_BEAM = 5
_DEEP_COLUMNS = 30
_LEAST_SCORE = 3.0
# A condition must earn its place, since a simpler slice is easier to act on and less often luck.
_PRICE_OF_CONDITION, _PRICE_OF_PART, _SHARE_FOR_CONDITION = 0.5, 0.2, 0.03
_LEAST_SCORE_OF_PART = 3.0
_FIRST, _LAST = np.triu_indices(_RARE)


@dataclass(frozen=True, eq=False)
class Feature:
    """`values` are numbers with NaN for blanks if it is `ordered`, and otherwise category codes from 0."""

    name: str
    values: np.ndarray
    ordered: bool


@dataclass(frozen=True)
class Condition:
    """One of `categories`; or blank; or from `low` up to, but not including, `high`."""

    feature: str
    low: float = -inf
    high: float = inf
    categories: tuple[int, ...] = ()
    blank: bool = False

    def holds(self, values: np.ndarray) -> np.ndarray:
        if self.categories:
            return np.isin(values, self.categories)
        return np.isnan(values) if self.blank else (values >= self.low) & (values < self.high)


Slice = tuple[Condition, ...]
_Path = tuple[tuple[int, tuple[int, ...]], ...]
"""A slice while it is searched for: each condition as a feature's place and the slots that it allows."""


def _cuts(values: np.ndarray) -> np.ndarray:
    """Round numbers near the quantiles, or every value where there are few."""
    distinct = np.unique(values)
    if len(distinct) <= _RARE:
        return distinct[1:]
    shares = (0.01, 0.025, *np.arange(1, _BANDS) / _BANDS, 0.975, 0.99)
    edges = np.unique([distinct[0], *np.quantile(values, shares, method="higher"), distinct[-1]])
    gaps = np.minimum(edges[1:-1] - edges[:-2], edges[2:] - edges[1:-1]).clip(1e-300, 1e300)
    rounded = [round(float(e), -floor(log10(gap / 2))) for e, gap in zip(edges[1:-1], gaps, strict=True)]
    # A pile at either end, such as the zeros of an amount, is a band of its own.
    piles = [distinct[1]] if (values == distinct[0]).mean() > 0.01 else []
    piles += [distinct[-1]] if (values == distinct[-1]).mean() > 0.01 else []
    return np.unique([*rounded, *piles])


class SliceSearch:
    """Bins the features once, for any number of searches on the same cases."""

    def __init__(self, features: Sequence[Feature], fewest: int) -> None:
        self._features, self._fewest = features, fewest
        self._ordered = np.array([each.ordered for each in features])
        self._meanings: list[np.ndarray] = []
        self._slots = np.column_stack([self._bin(each) for each in features])

    def _bin(self, feature: Feature) -> np.ndarray:
        values = feature.values
        if feature.ordered:
            blank = np.isnan(values)
            self._meanings.append(cuts := _cuts(values[~blank]))
            return np.where(blank, _BLANK, np.searchsorted(cuts, values, side="right")).astype(np.uint8)
        counts = np.bincount(values)
        self._meanings.append(common := np.argsort(-counts, kind="stable")[:_RARE])
        slot = np.full(len(counts), _RARE, dtype=np.uint8)
        slot[common] = np.arange(len(common))
        return slot[values]

    def search(self, values: np.ndarray, most: int) -> list[Slice]:
        """The best slice, then the best among the cases outside it, and so on."""
        rows, found = np.arange(len(values)), list[Slice]()
        while len(found) < most and len(rows) >= 2 * self._fewest and (spread := values[rows].std()) > 0:
            standard = (values[rows] - values[rows].mean()) / spread
            beam = _Beam(self._slots[rows], self._ordered, standard, self._fewest)
            if not (path := beam.best()):
                break
            found.append(tuple(self._condition(*step) for step in path))
            rows = rows[~beam.inside(path)]
        return found

    def _condition(self, place: int, slots: tuple[int, ...]) -> Condition:
        name, meaning = self._features[place].name, self._meanings[place]
        if not self._ordered[place]:
            return Condition(name, categories=tuple(sorted(meaning[list(slots)].tolist())))
        if slots == (_BLANK,):
            return Condition(name, blank=True)
        edges = [-inf, *meaning.tolist(), *[inf] * _SLOTS]
        return Condition(name, edges[slots[0]], edges[slots[-1] + 1])


class _Beam:
    """A slice scores the number of standard errors by which its mean exceeds that of the other cases."""

    def __init__(self, slots: np.ndarray, ordered: np.ndarray, values: np.ndarray, fewest: int) -> None:
        self._slots, self._ordered, self._values, self._fewest = slots, ordered, values, fewest
        self._columns = np.arange(slots.shape[1])

    def inside(self, path: _Path) -> np.ndarray:
        inside = np.ones(len(self._values), dtype=bool)
        for place, slots in path:
            allowed = np.zeros(_SLOTS, dtype=bool)
            allowed[list(slots)] = True
            inside &= allowed.take(self._slots[:, place])
        return inside

    def best(self) -> _Path:
        singles = sorted(self._extensions(()), reverse=True)
        self._columns = np.array([path[0][0] for _, path in singles[:_DEEP_COLUMNS]], dtype=int)
        level, best = singles, (_LEAST_SCORE, _Path())
        for depth in range(1, MOST_CONDITIONS + 1):
            if not level:
                break
            beam = [self._polished(*level[0]), *level[1:_BEAM]]
            if beam[0][0] > best[0] * (1 + _SHARE_FOR_CONDITION) + _PRICE_OF_CONDITION * bool(best[1]):
                best = beam[0]
            if depth < MOST_CONDITIONS:
                longer = sorted(each for _, path in beam for each in self._extensions(path))
                by_columns = {frozenset(place for place, _ in path): (score, path) for score, path in longer}
                level = sorted(by_columns.values(), reverse=True)
        return self._simplified(best[1])

    def _simplified(self, path: _Path) -> _Path:
        """Without any condition, end of a range or category that does not clearly matter.

        A search always finds some further condition that helps a little by luck, and a reader would take
        "and age is under 61" for a finding about age.
        """
        inside = self.inside(path)
        tried = [(self._matters(inside, self.inside(each)), each) for each in self._simpler(path) if each]
        least, simpler = min(tried, default=(inf, path))
        return self._simplified(simpler) if least < _LEAST_SCORE_OF_PART else path

    def _simpler(self, path: _Path) -> Iterator[_Path]:
        for step, (place, slots) in enumerate(path):
            before, after, others = path[:step], path[step + 1 :], list[tuple[int, ...]]()
            yield (*before, *after)
            if not self._ordered[place]:
                others = [slots[:-1]] if len(slots) > 1 else []
            elif slots[0] > 0 and slots[-1] < _RARE - 1:
                others = [tuple(range(slots[-1] + 1)), tuple(range(slots[0], _RARE))]
            yield from ((*before, (place, each), *after) for each in others)

    def _matters(self, inside: np.ndarray, simpler: np.ndarray) -> float:
        """In standard errors: how much better the cases are that it lets in, or worse those it leaves out."""
        if not self._fewest <= simpler.sum() <= LARGEST_SIMPLIFIED * len(simpler):
            return inf
        moved = self._values[inside != simpler]
        if not len(moved):
            return -inf
        if simpler.sum() < inside.sum():
            return float(moved.sum() / np.sqrt(len(moved)))
        kept = self._values[inside]
        error = self._values[simpler].std() * np.sqrt(1 / len(kept) + 1 / len(moved))
        return float((kept.mean() - moved.mean()) / error) if error else -inf

    def _polished(self, score: float, path: _Path) -> tuple[float, _Path]:
        """Each condition chosen again given the others, since the first was chosen without them."""
        for _ in range(len(path) if len(path) > 1 else 0):
            better = max(self._extensions(path[1:]), default=(-inf, path))
            score, path = better if better[0] > score else (score, (*path[1:], path[0]))
        return score, path

    def _score(self, counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
        size = len(self._values)
        allowed = (counts >= self._fewest) & (counts <= LARGEST_SHARE * size)
        return np.where(allowed, totals / np.sqrt(np.maximum(counts * (1 - counts / size), 1e-9)), -inf)

    def _extensions(self, path: _Path) -> Iterator[tuple[float, _Path]]:
        """The best further condition on each column that the path does not use."""
        columns = sorted({*self._columns.tolist()} - {place for place, _ in path})
        if not columns:
            return
        rows = np.flatnonzero(self.inside(path))
        values, slots = self._values[rows], self._slots.take(rows, axis=0)
        counts, totals = np.empty((2, len(columns), _SLOTS))
        for line, place in enumerate(columns):
            own = slots[:, place].astype(np.intp)
            counts[line], totals[line] = np.bincount(own, None, _SLOTS), np.bincount(own, values, _SLOTS)
        ranges = self._best_ranges(counts, totals)
        for place, count, total, in_range in zip(columns, counts, totals, ranges, strict=True):
            score, allowed = in_range if self._ordered[place] else self._best_set(count, total)
            if score > -inf:
                yield score, (*path, (place, allowed))

    def _best_ranges(self, counts: np.ndarray, totals: np.ndarray) -> Iterator[tuple[float, tuple[int, ...]]]:
        """For each line of the tables, which is a column of the cases."""
        below, running = np.zeros((2, len(counts), _RARE + 1))
        below[:, 1:], running[:, 1:] = counts[:, :_RARE].cumsum(axis=1), totals[:, :_RARE].cumsum(axis=1)
        before, through = below[:, _FIRST], below[:, _LAST + 1]
        scores = self._score(through - before, running[:, _LAST + 1] - running[:, _FIRST])
        open_low, open_high = before == 0, through == below[:, -1:]
        scores -= _PRICE_OF_PART * ~(open_low | open_high)
        blanks = self._score(counts[:, _BLANK], totals[:, _BLANK]).tolist()
        for line, best in enumerate(scores.argmax(axis=1).tolist()):
            first = 0 if open_low[line, best] else _FIRST[best]
            last = _RARE - 1 if open_high[line, best] else _LAST[best]
            if blanks[line] > (score := float(scores[line, best])):
                yield blanks[line], (_BLANK,)
            else:
                yield score, tuple(range(first, last + 1))

    def _best_set(self, counts: np.ndarray, totals: np.ndarray) -> tuple[float, tuple[int, ...]]:
        counts, totals = counts[:_RARE], totals[:_RARE]
        worst = np.argsort(-totals / np.sqrt(np.maximum(counts, 1)), kind="stable")[:_MOST_CATEGORIES]
        worst = worst[counts[worst] > 0]
        if not len(worst):
            return -inf, ()
        scores = self._score(counts[worst].cumsum(), totals[worst].cumsum())
        scores -= _PRICE_OF_PART * np.arange(len(worst))
        return float(scores.max()), tuple(worst[: scores.argmax() + 1].tolist())
