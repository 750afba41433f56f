"""What is said of figures for the time to an event."""

from workbench.domain.message import problem
from workbench.domain.wording import counted


@problem
def not_followed_long_enough(horizon: str, reached: int, cases: int) -> str:
    return f"Not followed long enough: {reached:,} of {counted(cases, 'case')} reached {horizon}."


@problem
def band_not_followed(horizon: str, reached: int, cases: int) -> str:
    return (
        f"Who is lost goes with the risk: of {counted(cases, 'case')} at a similar risk, "
        f"{reached:,} reached {horizon}."
    )
