"""Questions about what a model should be given. "It" is the model, which is named beside them."""

from collections.abc import Sequence

from workbench.domain.labels import label_text
from workbench.domain.message import Message, note
from workbench.domain.number_format import Unit, shown
from workbench.domain.wording import amount, listed, quoted

_MEASURES = {"auc": "AUC", "rmse": "RMSE", "accuracy": "accuracy"}


@note
def gives_figure(measure: str, value: float, unit: Unit, sample: int | None) -> str:
    return f"{_MEASURES[measure]} {shown(value, unit)}{f' on {sample:,} of the cases' if sample else ''}"


@note
def which_order() -> str:
    return "In which order does it take its columns?"


@note
def order_unknown(
    columns: Sequence[str], reason: Message, flags: str = "Or use --columns or, in Python, columns=."
) -> str:
    return (
        f"It does not name them, and {reason}. The file has {listed(columns, most=12)}. Ask its team, "
        "and give any other order with Columns on the Models page."
    )


@note
def order_untested() -> str:
    return "their order cannot be checked here"


@note
def order_not_shown() -> str:
    return "it does no better with the file’s order than with a random one"


@note
def other_order_fits(exchanged: Sequence[str]) -> str:
    how = f"with {listed(map(quoted, exchanged))} exchanged" if exchanged else "in another order"
    return f"it does better {how}"


@note
def number_meant_missing(codes: Sequence[float]) -> str:
    return f"Did {listed(map(label_text, codes), last='or')} mean “missing” in its training?"


@note
def missing_unrecorded(zero: bool) -> str:
    return (
        "XGBoost takes every zero of a sparse matrix as missing. " * zero
        + "Its file does not say, so ask its team."
    )


@note
def which_offset() -> str:
    return "Was it trained to start from each case’s own value, such as an exposure or an earlier score?"


@note
def offset_unrecorded(trees_show: bool) -> str:
    sign = "Its trees suggest so" if trees_show else "It does much better with one"
    return (
        f"{sign}, but its file does not hold that value (base_margin, init_score or baseline). "
        "Ask its team. If the cases lack it, ask for it, or for the model’s saved answers."
    )


@note
def which_white() -> str:
    return "Which pixel value was white in its training?"


@note
def range_partly_used(brightest: float) -> str:
    return f"The images have more than 8 bits, and those checked reach {amount(brightest)}. Ask its team."


@note
def written_as_in_training(column: str) -> str:
    return f"Is {quoted(column)} written as it was in its training?"


@note
def if_respelt(unknown: Message) -> str:
    return f"{unknown} If they are other names for what it knows, correct the file."


@note
def leaves_hold_training_rows() -> str:
    return "The counts in its trees show that it was trained on these cases. Add its training file."


@note
def are_later_rows_known() -> str:
    return "In use, will it be given the later rows too, when it answers a case? If not, correct the model."


@note
def reads_later_rows() -> str:
    return "Its answers change when the later rows are cut off, and are clearly worse in another order."
