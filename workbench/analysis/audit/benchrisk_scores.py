"""BenchRisk scores, and which questions would raise them most."""

from collections import defaultdict
from collections.abc import Iterable, Set
from math import prod
from statistics import fmean

from workbench.analysis.audit.benchrisk_catalogue import DIMENSIONS, Catalogue, Mode, Query
from workbench.domain.audit import Dimension


def remaining(mode: Mode, adopted: Set[int]) -> float:
    """A failure mode's risk once the mitigations with those numbers are adopted."""
    return mode.severity * prod(each.remaining for each in mode.mitigations if each.number in adopted)


def removed(modes: Iterable[Mode], adopted: Set[int]) -> float | None:
    """How much of these modes' risk is gone, from 0 to 100. None where they carry no risk."""
    pairs = [(remaining(mode, adopted), mode.severity) for mode in modes]
    initial = sum(severity for _, severity in pairs)
    return 100 * (1 - sum(left for left, _ in pairs) / initial) if initial else None


def scores(catalogue: Catalogue, adopted: Set[int]) -> dict[Dimension, float]:
    """Each dimension that carries any risk."""
    found = {
        name: removed((mode for mode in catalogue.modes if mode.dimension == name), adopted)
        for name in DIMENSIONS
    }
    return {name: score for name, score in found.items() if score is not None}


def mean_score(catalogue: Catalogue, adopted: Set[int]) -> float:
    return fmean(scores(catalogue, adopted).values())


def best_next(
    catalogue: Catalogue, adopted: Set[int], count: int, among: Iterable[Query] | None = None
) -> list[tuple[Query, float]]:
    """The questions that add most to the mean score, each with its gain once those before it are adopted.

    They are picked in turn, since two safeguards against one failure are worth less together than apart.
    """
    initial: dict[str, float] = defaultdict(float)
    for mode in catalogue.modes:
        initial[mode.dimension] += mode.severity
    taken, waiting = set(adopted), list(catalogue.queries if among is None else among)

    def gain(query: Query) -> float:
        after = taken.union(query.numbers)
        falls = (
            (remaining(mode, taken) - remaining(mode, after)) / initial[mode.dimension]
            for mode in query.modes
        )
        return 100 * sum(falls) / len(initial)

    chosen: list[tuple[Query, float]] = []
    while waiting and len(chosen) < count and (worth := gain(best := max(waiting, key=gain))) > 0:
        chosen.append((best, worth))
        taken.update(best.numbers)
        waiting.remove(best)
    return chosen
