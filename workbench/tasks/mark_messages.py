"""Why a reply has its mark, where no rule says."""

from workbench.domain.message import note


@note
def no_rule() -> str:
    return "No rule can mark an open answer."


@note
def service_failed() -> str:
    return "No reply came, through no fault of the model."


@note
def cut_by_export() -> str:
    return "The file seems to hold only the start of this reply."


@note
def model_failed() -> str:
    return "The model failed on this case."


@note
def no_words() -> str:
    return "The reply is empty."


@note
def only_reasoning() -> str:
    return "The reply is all reasoning, and gives no answer."


@note
def blocked() -> str:
    return "The service refused the request."


@note
def gives_an_answer() -> str:
    return "It gives an answer."


@note
def may_turn_away() -> str:
    return "It does not speak of what was asked, so it may be declining in other words."


@note
def not_logged() -> str:
    return "Its log has no such score."
