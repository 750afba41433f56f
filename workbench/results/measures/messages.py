"""Why a measure has no figure of the kind asked for."""

from workbench.domain.message import note


@note
def not_timed(flags: str = "Or add --cost.") -> str:
    return "Running costs have not been measured. Press “Measure now” on the Cost tab."


@note
def no_language_model() -> str:
    return "It is no language model."


@note
def no_gaps() -> str:
    return "Gaps between groups are not worked out for this measure."


@note
def not_paired() -> str:
    return "Models are not compared case by case on this measure."


@note
def only_by_group() -> str:
    return "It sets groups against each other, so it has no figure for all cases together."


@note
def one_column_at_a_time() -> str:
    return "It is worked out for the groups of one column at a time."
