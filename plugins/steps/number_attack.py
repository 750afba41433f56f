"""Looking for the smallest change to a case's numbers that makes a model wrong."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.sdk import ColumnProfile, Draws, Found, Search, Setting, Target

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS = 50_000
_HALVINGS = 10
_RUNGS = 16  # A multiple of four, so that the strengths of a sweep are among the radii tried.


class SmallChanges(Search):
    name = "small-changes"
    title = "Small changes to numbers"
    explanation = "Looks for the smallest valid change to a case's numbers that makes the model wrong."
    settings = (
        Setting(
            name="method",
            title="How to search",
            kind="choice",
            default="automatic",
            choices=("automatic", "PGD", "FGSM", "queries"),
            help="PGD follows the model's slope in many steps and FGSM in one. Queries only try changes, "
            "and work with any model. Automatic takes PGD where the model has a slope.",
        ),
        Setting(
            name="budget",
            title="Most tries per case",
            kind="whole",
            default=200,
            minimum=10,
            maximum=10_000,
            help="More tries find more, and take longer.",
        ),
    )

    def search(
        self,
        target: Target,
        cases: pd.DataFrame,
        profiles: Sequence[ColumnProfile],
        amount: float,
        settings: Mapping[str, Any],
        draws: Draws,
    ) -> Found:
        method, budget = settings.get("method", "automatic"), int(settings.get("budget", 200))
        attack = _Attack(target, cases, profiles, amount, budget, draws)
        everyone = np.arange(len(cases))
        rows = everyone[attack.free.any(axis=1)]
        slopes = None if method == "queries" else attack.slopes(rows, attack.start[rows])
        sloped, how = np.zeros(len(rows), dtype=bool), f"up to {budget:,} queries per case"
        if slopes is not None:
            # A slope that is flat or partly unknown would make a model look safer than it is.
            slopes = np.where(attack.free[rows], slopes, 0)
            sloped = np.isfinite(slopes).all(axis=1) & slopes.any(axis=1)
            attack.narrow(rows[sloped], attack.fgsm if method == "FGSM" else attack.pgd)
        attack.narrow(rows[~sloped], attack.queries)
        if sloped.any():
            name = "FGSM" if method == "FGSM" else "PGD"
            how = name if sloped.all() else f"{name}, or {how} where the slope is flat or unknown"
        elif method in ("PGD", "FGSM") and len(rows):
            how += f" ({method} needs a slope, which this model does not give)"
        return Found(cases=attack.frame(everyone, attack.best), sizes=attack.sizes, method=how)

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        reach = {p.name: _down(np.array(amount * p.spread), p.decimals) for p in profiles}
        examples = [f"{float(f'{far:.3g}'):,.10g} in {name}" for name, far in reach.items() if far][:3]
        if not examples:
            return "Too little to change any of these numbers"
        return f"Up to {', '.join(examples)} ({amount:.0%} of each column’s spread)"


def _down(numbers: np.ndarray, decimals: int | None) -> np.ndarray:
    # The tolerance forgives the last binary digits, as in 0.29 * 100.
    return numbers if decimals is None else np.floor(numbers * 10**decimals + 1e-9) / 10**decimals


class _Attack:
    """All cases move in step, to share calls to the model. Each has its own budget and its own luck."""

    def __init__(
        self,
        target: Target,
        cases: pd.DataFrame,
        profiles: Sequence[ColumnProfile],
        amount: float,
        budget: int,
        draws: Draws,
    ) -> None:
        self.target, self.cases, self.profiles, self.amount = target, cases, profiles, amount
        count, self.width = cases.shape
        numbers = cases.to_numpy(dtype=float, na_value=np.nan)
        self.spread = np.array([profile.spread for profile in profiles])
        self.free = np.isfinite(numbers) & (self.spread > 0)
        self.start = np.where(self.free, numbers, 0.0)
        low, high = self.box(np.arange(count), np.full(count, amount))
        self.free &= low < high
        self.luck = [np.random.default_rng(int(seed * 2**52)) for seed in draws.uniform()]
        # Some queries are kept back for making a change smaller once it is found.
        self.left, self.reserve = np.full(count, budget), min(budget // 5, _HALVINGS + self.width)
        self.best, self.sizes = self.start.copy(), np.full(count, np.inf)
        # The most promising version within the present radius.
        self.lead, self.firmness, self.hit = self.start.copy(), np.full(count, np.inf), np.zeros(count, bool)
        self.graded = np.zeros(count, dtype=bool)

    def box(self, rows: np.ndarray, radius: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        reach = radius[:, None] * self.spread
        return self.valid(rows, self.start[rows] - reach), self.valid(rows, self.start[rows] + reach)

    def valid(self, rows: np.ndarray, points: np.ndarray) -> np.ndarray:
        """The valid numbers nearest to `points` on the way back to the case, so never further from it."""
        start, points = self.start[rows], points.copy()
        for column, profile in enumerate(self.profiles):
            sign = np.sign(points[..., column] - start[:, column])
            decimals = 0 if self.cases.dtypes.iloc[column].kind in "iub" else profile.decimals
            inside = np.clip(points[..., column], profile.minimum, profile.maximum)
            new = sign * _down(sign * inside, decimals) + 0.0
            # An earlier step may have left the case itself outside the range.
            good = (sign * (new - start[:, column]) > 0) & (sign * (inside - points[..., column]) <= 0)
            points[..., column] = np.where(good & self.free[rows, column], new, start[:, column])
        return points

    def frame(self, rows: np.ndarray, points: np.ndarray) -> pd.DataFrame:
        import pandas as pd

        frame = self.cases.iloc[rows].copy()
        for column, name in enumerate(frame.columns):
            values, moved = frame[name].array.copy(), points[:, column] != self.start[rows, column]
            values[moved] = pd.Series(points[moved, column]).astype(frame[name].dtype).array
            frame[name] = values
        return frame

    def slopes(self, rows: np.ndarray, points: np.ndarray) -> np.ndarray | None:
        found = self.target.gradient(self.frame(rows, points)) if len(rows) else None
        return None if found is None else found[self.cases.columns].to_numpy(dtype=float, na_value=np.nan)

    def ask(self, rows: np.ndarray, points: np.ndarray, keep: int) -> tuple[np.ndarray, np.ndarray]:
        """Tries `points` (tries × cases × columns) while a case has over `keep` queries left."""
        fooled, firmness = np.zeros(points.shape[:2], dtype=bool), np.full(points.shape[:2], np.inf)
        known = (points == self.lead[rows]).all(axis=2) & np.isfinite(self.firmness[rows])
        wanted = ~known & (np.cumsum(~known, axis=0) <= self.left[rows] - keep)
        self.left[rows] -= wanted.sum(axis=0)
        tries, places = np.nonzero(wanted)
        for first in range(0, len(tries), _MOST_ROWS):
            part = tries[first : first + _MOST_ROWS], places[first : first + _MOST_ROWS]
            fooled[part], firmness[part] = self.target.ask(self.frame(rows[part[1]], points[part]))
        fooled, firmness = (
            np.where(known, self.hit[rows], fooled),
            np.where(known, self.firmness[rows], firmness),
        )
        for point, hit, firm in zip(points, fooled, firmness, strict=True):
            size = (np.abs(point - self.start[rows]) / np.where(self.spread, self.spread, 1)).max(axis=1)
            size, hit = np.minimum(size, self.amount), hit & (size > 0)
            smaller = hit & (size <= self.sizes[rows])
            self.best[rows[smaller]], self.sizes[rows[smaller]] = point[smaller], size[smaller]
            self.graded[rows] |= np.isfinite([firm, self.firmness[rows]]).all(0) & (
                firm != self.firmness[rows]
            )
            # Ties move the lead too, which lets it cross the plateaus of a tree model.
            ahead = np.where(hit == self.hit[rows], np.isfinite(firm) & (firm <= self.firmness[rows]), hit)
            at = rows[ahead]
            self.lead[at], self.firmness[at], self.hit[at] = point[ahead], firm[ahead], hit[ahead]
        return fooled, firmness

    def random(self, rows: np.ndarray, *shape: int) -> np.ndarray:
        return np.stack([self.luck[row].random((*shape, self.width)) for row in rows], axis=-2)

    def narrow(self, rows: np.ndarray, hunt: Callable[[np.ndarray, np.ndarray, np.ndarray], None]) -> None:
        """Hunts at the full radius, then just below each success until that fails."""
        everyone, radius, rung = rows, np.full(len(rows), self.amount), self.amount / _RUNGS
        while len(rows):
            low, high = self.box(rows, radius)
            self.lead[rows] = np.clip(self.lead[rows], low, high)
            self.firmness[rows], self.hit[rows] = np.inf, False
            hunt(rows, low, high)
            rows, radius = rows[self.hit[rows]], radius[self.hit[rows]]
            self.shrink(rows, radius)
            radius = (np.ceil(np.minimum(self.sizes[rows], radius) / rung - 1e-6) - 1) * rung
            again = (radius > 0) & (self.left[rows] > self.reserve)
            rows, radius = rows[again], radius[again]
        self.prune(everyone[np.isfinite(self.sizes[everyone])])

    def shrink(self, rows: np.ndarray, radius: np.ndarray) -> None:
        fails, works = np.zeros(len(rows)), radius
        for _ in range(_HALVINGS):
            middle = (fails + works) / 2
            point = np.clip(self.lead[rows], *self.box(rows, middle))
            (hit,), (firmness,) = self.ask(rows, point[None], min(self.width, self.reserve // 2))
            self.lead[rows[hit]], self.firmness[rows[hit]] = point[hit], firmness[hit]
            fails, works = np.where(hit, fails, middle), np.where(hit, middle, works)

    def prune(self, rows: np.ndarray) -> None:
        """Puts back the columns that are not needed: in a wide table, several at a time first."""
        for block in sorted({self.width // 6, self.width // 24, 1} - {0}, reverse=True):
            for first in range(0, self.width, block):
                point = self.best[rows]
                point[:, first : first + block] = self.start[rows, first : first + block]
                new = (point != self.best[rows]).any(axis=1) & (point != self.start[rows]).any(axis=1)
                self.ask(rows[new], point[None, new], 0)

    def downhill(self, rows: np.ndarray, points: np.ndarray) -> np.ndarray:
        slopes = self.slopes(rows, points)
        return np.zeros_like(points) if slopes is None else -np.sign(np.nan_to_num(slopes))

    def fgsm(self, rows: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
        way = self.downhill(rows, self.start[rows])
        self.ask(rows, np.select([way < 0, way > 0], [low, high], self.start[rows])[None], self.reserve)

    def pgd(self, rows: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
        self.fgsm(rows, low, high)
        for restart in range(4):
            going = ~self.hit[rows] & (self.left[rows] > self.reserve)
            rows, low, high = rows[going], low[going], high[going]
            if not len(rows):
                return
            # Another class may be easier to reach than the nearest, and shows only from a far corner.
            place = np.where(self.random(rows) < 0.5, low, high) if restart else self.lead[rows]
            point, moving = place.copy(), np.arange(len(rows))
            for step in (0.5, 0.5, 0.3, 0.3, 0.2, 0.1, 0.1, 0.05):
                at, bottom, top = rows[moving], low[moving], high[moving]
                # `place` is not rounded, or small steps would never move a whole number.
                new = np.clip(
                    place[moving] + step * (top - bottom) * self.downhill(at, point[moving]), bottom, top
                )
                moved, place[moving], point[moving] = (
                    (new != place[moving]).any(axis=1),
                    new,
                    self.valid(at, new),
                )
                self.ask(at, point[None, moving], self.reserve)
                moving = moving[moved & ~self.hit[at]]
                if not len(moving):
                    break

    def probe(self, rows: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
        """Tries both ends of each column alone, then the best of each together: exact for a linear model."""
        base = self.lead[rows]
        together, (here,) = base.copy(), self.ask(rows, base[None], self.reserve)[1]
        for column in range(self.width):
            ends = np.stack([low[:, column], high[:, column]])
            firmness = np.full(ends.shape, np.inf)
            for side, end in enumerate(ends):
                new = end != base[:, column]
                point = base[new]
                point[:, column] = end[new]
                firmness[side, new] = self.ask(rows[new], point[None], self.reserve)[1][0]
            better = firmness.min(axis=0) < here
            together[better, column] = np.choose(firmness.argmin(axis=0), ends)[better]
        self.ask(rows, together[None], self.reserve)

    def queries(self, rows: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
        free = low < high
        worth = self.graded[rows] | np.isinf(self.sizes[rows])
        worth &= 2 * free.sum(axis=1) + 2 <= self.left[rows] - self.reserve
        self.probe(rows[worth], low[worth], high[worth])
        upper = self.lead[rows] > self.start[rows]
        for turn in itertools.count():
            # Bounded by turns too, since a try that repeats the lead costs nothing.
            going = ~self.hit[rows] & (self.left[rows] > self.reserve) & free.any(axis=1)
            going &= turn < 20 + 4 * self.left[rows]
            rows, low, high, free, upper = rows[going], low[going], high[going], free[going], upper[going]
            if not len(rows):
                return
            pick, rate, where, side = self.random(rows, 4, 4)
            corner = np.where(side < 0.5, low, high)
            inside = low + side * (high - low)
            # A tree may be wrong only in a narrow band close to the case, which even draws would miss.
            inside = np.where(where > 0.7, (3 * self.start[rows] + inside) / 4, inside)
            fresh = np.where(where < 0.3, corner, self.valid(rows, inside))
            # Mostly a column or two of the lead are redrawn, and now and then nearly all.
            pick, count = np.where(free, pick, 2), free.sum(axis=1, keepdims=True)
            redrawn = (pick < rate[..., :1] ** 3) | (pick == pick.min(axis=2, keepdims=True))
            points = np.where(redrawn, fresh, self.lead[rows])
            # With nothing to climb, corners are the best guess. Few enough are each tried once.
            numbers = 3 * turn + np.arange(3)[:, None, None]
            flipped = (numbers >> np.clip(free.cumsum(axis=1) - 1, 0, 8)) & 1
            counted = np.where(upper ^ (flipped == 1), high, low)
            blind = np.where(
                count > 8, corner[:3], np.where(numbers >> np.minimum(count, 8), fresh[:3], counted)
            )
            points[:3] = np.where(self.graded[rows, None], points[:3], blind)
            self.ask(rows, points, self.reserve)
