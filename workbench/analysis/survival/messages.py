"""Why a figure at the horizon is undefined."""

from workbench.domain.message import note


@note
def no_events() -> str:
    return "None of these cases had the event by the horizon."


@note
def only_events() -> str:
    return "None of these cases is known to have reached the horizon without the event."


@note
def side_not_followed() -> str:
    return "On one side of the cut-off, no case was followed to the horizon."


@note
def none_on_that_side() -> str:
    return "No case lies on that side of the cut-off."
