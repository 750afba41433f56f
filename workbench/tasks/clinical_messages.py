"""Why there is no net benefit to give."""

from workbench.domain.message import note


@note
def no_chance_cut_off() -> str:
    return "Net benefit needs a cut-off that is a chance between 0 and 1. Set one for this model."


@note
def cut_offs_differ() -> str:
    return "Their cut-offs differ, so each weighs a false alert differently. Give both the same cut-off."
