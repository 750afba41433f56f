"""How far a run is, and how long the rest will take."""

from collections.abc import Collection
from dataclasses import dataclass

_QUICK_SECONDS_PER_CASE = 5e-6


@dataclass(frozen=True)
class Progress:
    """One report from a running job, for a progress bar."""

    doing: str
    done: float
    """From 0 to 1."""
    seconds_left: float | None = None
    at_least: bool = False
    """A model that may be slow has not been timed yet."""

    def time_left(self) -> str:
        seconds = self.seconds_left
        if seconds is None or (self.at_least and seconds < 10):
            return ""
        if seconds < 55:
            span = f"{5 * (int(seconds) // 5 + 1)} seconds"
        elif seconds < 90:
            span = "a minute"
        else:
            span = f"{seconds / 60:.0f} minutes" if seconds < 5_400 else f"{seconds / 3_600:.1f} hours"
        return f"{'at least' if self.at_least else 'about'} {span} left"


class ProgressTracker:
    """Models differ in speed a thousandfold, so each has its own rate. `quick` ones are known to be fast."""

    def __init__(self, cases_to_answer: dict[str, int], quick: Collection[str] = ()) -> None:
        self._all, self._left, self._quick = dict(cases_to_answer), dict(cases_to_answer), quick
        self._first: dict[str, float] = {}
        self._later: dict[str, tuple[int, float]] = {}
        self._done = 0.0

    def left(self, model: str) -> int:
        return self._left[model]

    def count(self, model: str, cases: int, seconds: float | None = None) -> None:
        self._left[model] -= cases
        if seconds is None:
            return
        if model in self._first:
            timed, spent = self._later.get(model, (0, 0.0))
            self._later[model] = timed + cases, spent + seconds
        else:
            self._first[model] = seconds / cases

    def progress(self, doing: str) -> Progress:
        # A first batch is small and includes warming up, so it serves only until there is a second.
        rates = self._first | {model: spent / timed for model, (timed, spent) in self._later.items()}
        left, whole = (
            sum(cases * rates.get(model, _QUICK_SECONDS_PER_CASE) for model, cases in counts.items())
            for counts in (self._left, self._all)
        )
        untimed = [m for m, cases in self._left.items() if cases and m not in rates and m not in self._quick]
        done = 1 - left / whole if whole else 0.0
        if untimed:
            done = min(done, 1 - sum(self._left.values()) / sum(self._all.values()))
        self._done = max(self._done, done)
        return Progress(doing, self._done, left if rates else None, at_least=bool(untimed))
