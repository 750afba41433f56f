"""Why O:E, or the calibration intercept or slope, is undefined."""

from workbench.domain.message import note


@note
def nothing_expected() -> str:
    return "No case is given any chance."


@note
def needs_both_outcomes() -> str:
    return "It needs cases of both outcomes."


@note
def one_chance() -> str:
    return "Every case is given the same chance."


@note
def outcomes_separated() -> str:
    return "The chances separate the outcomes perfectly, so no slope fits best."


@note
def no_fit() -> str:
    return "The chances lie too near 0 and 1 for it to be estimated."
