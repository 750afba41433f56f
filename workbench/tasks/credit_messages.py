"""Why a lender's measure has no figure."""

from workbench.domain.message import note


@note
def no_exposure(flags: str = "Or give --exposure.") -> str:
    return "It needs the amount at stake. Choose “Exposure…” on the Decisions tab."


@note
def nothing_lent() -> str:
    return "It approves no amount here whose outcome is known."
