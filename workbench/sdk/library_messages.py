"""Why a statsmodels or CatBoost model cannot be used."""

from workbench.domain.message import problem

_ASK = "Ask the model's team for a Python file that calls it, or for a file of its saved predictions."


@problem
def not_fitted() -> str:
    return "This statsmodels file holds no fitted model. Ask the model's team to save the results of fit()."


@problem
def unknown_regression(kind: str) -> str:
    return f"This is a statsmodels {kind}, which this program cannot ask about single cases. {_ASK}"


@problem
def needs_offset() -> str:
    return f"It was fitted with an offset or exposure, and its file does not say from which column. {_ASK}"


@problem
def transformed_outcome(outcome: str) -> str:
    return f"It predicts “{outcome}”, not the outcome itself. {_ASK}"


@problem
def unknown_catboost(loss: str) -> str:
    return (
        f"This CatBoost model ({loss or 'of an unknown kind'}) does not give one class or number from "
        f"plain columns. {_ASK}"
    )
