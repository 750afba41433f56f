"""The BenchRisk catalogue: the ways in which a test can mislead, and what lessens each."""

import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Any, get_args

from workbench import paths
from workbench.domain.audit import Area, Dimension
from workbench.domain.cached import cached_property

DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)
AREAS: tuple[Area, ...] = get_args(Area)


@dataclass(frozen=True)
class Mitigation:
    """One safeguard against a failure mode, as a question that the test's maker can answer."""

    number: int
    question: str
    remaining: float
    """The share of its mode's risk that is left once it is adopted."""
    circumstance: bool = False
    """It is a fact about the kind of test, such as having no text, and so makes no advice."""


@dataclass(frozen=True)
class Mode:
    """One of BenchRisk's failure modes: a way in which a benchmark can mislead."""

    number: int
    description: str
    dimension: Dimension
    area: Area
    severity: float
    mitigations: tuple[Mitigation, ...]
    chatbots_only: bool = False


@dataclass(frozen=True)
class Query:
    """One question to the user. A yes adopts all its mitigations, which may serve several modes."""

    text: str
    numbers: tuple[int, ...]
    modes: tuple[Mode, ...]
    circumstance: bool


@dataclass(frozen=True, eq=False)
class Catalogue:
    """The failure modes that apply to a test, with their mitigations."""

    modes: tuple[Mode, ...]

    @cached_property
    def numbers(self) -> frozenset[int]:
        return frozenset(each.number for mode in self.modes for each in mode.mitigations)

    @cached_property
    def queries(self) -> tuple[Query, ...]:
        asked: dict[str, dict[int, Mode]] = defaultdict(dict)
        for mode in self.modes:
            for each in mode.mitigations:
                asked[each.question][each.number] = mode
        given = {each.question for mode in self.modes for each in mode.mitigations if each.circumstance}
        return tuple(Query(text, tuple(by), tuple(by.values()), text in given) for text, by in asked.items())


def left_by(severity_reduction: float, likelihood_reduction: float) -> float:
    """The share of a risk that remains after both reductions."""
    return (1 - severity_reduction) * (1 - likelihood_reduction)


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(paths.resource("benchrisk", name).read_text(encoding="utf-8"))


@cache
def catalogue(chatbot: bool = True) -> Catalogue:
    """All of it for a chatbot; otherwise only the modes that can befall any model."""
    entries = _read("catalogue.toml")["mode"]
    given = {int(n): each for entry in entries.values() for n, each in entry.get("mitigation", {}).items()}

    def mitigation(number: int) -> Mitigation:
        each = given[number]
        asked, left = (
            given[each.get("asked_as", number)],
            left_by(each["severity"] / 100, each["likelihood"] / 100),
        )
        return Mitigation(number, asked["question"], left, asked.get("circumstance", False))

    def mode(number: str, entry: dict[str, Any]) -> Mode:
        mitigations = tuple(mitigation(int(each)) for each in entry.pop("mitigation", ()))
        return Mode(int(number), mitigations=mitigations, **entry)

    modes = (mode(number, entry) for number, entry in entries.items())
    return Catalogue(tuple(each for each in modes if chatbot or not each.chatbots_only))


@cache
def published() -> dict[str, frozenset[int]]:
    """What each public benchmark had adopted."""
    return {name: frozenset(numbers) for name, numbers in _read("published.toml").items()}
