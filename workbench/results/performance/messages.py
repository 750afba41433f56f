"""Notes on figures of cost, calibration and time."""

from workbench.domain.message import note
from workbench.domain.wording import counted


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


@note
def no_scores() -> str:
    return "It has no scores here."


@note
def reference_period() -> str:
    return "Later periods are compared with the first that has enough cases."


@note
def rests_on_few_errors(count: int) -> str:
    return f"It rests on about {counted(count, 'large error')}, too few to tell how large others will be."


@note
def rests_on_long_tail() -> str:
    return "The errors have so long a tail that a few larger ones, not in this sample, could break the limit."


@note
def rests_on_few_outcomes(count: int) -> str:
    return f"It is met only thanks to {counted(count, 'case')} with an outcome far from all the others."
