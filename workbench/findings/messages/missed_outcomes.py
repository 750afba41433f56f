"""Outcomes that a model seldom finds."""

from collections.abc import Mapping

from workbench.domain.estimate import Estimate
from workbench.domain.message import caution, note
from workbench.domain.wording import counted, listed, quoted
from workbench.findings.messages.phrases import share

_MOST_NAMED = 3


def _found(recalls: Mapping[str, Estimate]) -> str:
    parts = [
        f"{share(recall)} of the {counted(recall.n, f'{quoted(outcome)} case')}"
        for outcome, recall in recalls.items()
    ]
    more = len(parts) - _MOST_NAMED
    rest = f" It also seldom finds {counted(more, 'other outcome')}." * (more > 0)
    return f"{listed(parts[:_MOST_NAMED])}.{rest}"


@caution
def seldom_finds(model: str, recalls: Mapping[str, Estimate]) -> str:
    return f"{model} finds only {_found(recalls)}"


@caution
def one_answer(model: str, answer: str, answers_all: bool, recalls: Mapping[str, Estimate]) -> str:
    when = "every time" if answers_all else "whenever it answers"
    return f"{model} answers {quoted(answer)} {when}, and so finds {_found(recalls)}"


@note
def cut_off_out_of_reach() -> str:
    return "A cut-off that few such cases reach"


@note
def try_another_cut_off() -> str:
    return "If those cases matter, try another cut-off on the Decisions tab."


@note
def retrain_with_more() -> str:
    return "See what it takes them for, in the confusion matrix, and have it retrained with more of them."
