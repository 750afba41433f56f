"""The simple methods that a model must beat."""

from workbench.domain.baseline_names import (
    CONSTANT,
    LAST,
    LINEAR,
    LONGEST,
    NAMES,
    OVERLAP,
    RANDOM,
    RULE,
    SEASON,
)

VERSION = 4
"""Raise it when a baseline's answers change, so that stored ones are not reused."""

FITTED = (RULE, LINEAR)
ALL = (*NAMES, LONGEST, OVERLAP)


def title(name: str, numeric: bool) -> str:
    """What a reader calls that baseline."""
    constant = "Always the average" if numeric else "Most common answer"
    return {
        RANDOM: "Random guess",
        CONSTANT: constant,
        RULE: "Simple rule",
        LINEAR: "Linear model",
        LAST: "Last value",
        SEASON: "Last season’s value",
        LONGEST: "Longest option",
        OVERLAP: "Word-overlap rule",
    }[name]
