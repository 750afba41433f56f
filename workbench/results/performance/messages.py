"""Notes on figures of cost, calibration, groups and time."""

from workbench.domain.message import caution, note
from workbench.domain.wording import quoted


@note
def not_timed() -> str:
    return "Running costs have not been measured. Press “Measure now” on the Cost tab, or add --cost."


@note
def no_language_model() -> str:
    return "It is no language model."


@note
def cost_unknown() -> str:
    return "This cannot be known from here for such a model."


@note
def energy_estimated() -> str:
    return (
        "An estimate from processor time, at 10 watts per core: this computer has no energy counter that "
        "can be read."
    )


@note
def energy_measured() -> str:
    return "Measured by the processor's own counter, which includes whatever else the computer was doing."


@note
def too_few_to_recalibrate() -> str:
    return "There are too few cases to try it."


@caution
def favourable_assumed(decision: str) -> str:
    return f"Takes {quoted(decision)} to be favourable."


@note
def no_scores() -> str:
    return "It has no scores here."


@note
def reference_period() -> str:
    return "Later periods are compared with the first that has enough cases."
