"""The question of how far ahead forecasts are made."""

from workbench.domain.message import note
from workbench.domain.number_format import Unit, shown


@note
def is_last_value_known() -> str:
    return "When each forecast is made, is the outcome before it already known?"


@note
def outcomes_form_series(last: bool) -> str:
    return (
        f"The outcomes run in time, and repeating {'the last' if last else 'last season’s'} is hard to beat."
    )


@note
def must_beat_repeating(measure: str, figure: float | None, unit: Unit) -> str:
    reached = "" if figure is None else f", whose {measure} is {shown(figure, unit)}"
    return f"The models must beat repeating it{reached}."


@note
def forecasts_look_further() -> str:
    return "The forecasts look further ahead, so no simple method is given these cases’ earlier outcomes."


@note
def repeating_misses_by(mae: float) -> str:
    return f"Just repeating it misses by {shown(mae, 'amount')} on average (MAE)."
