"""What a reduced copy holds, what it warns of, and why none could be made."""

from collections.abc import Sequence
from typing import Literal

from workbench.domain.message import Message, caution, note, problem
from workbench.domain.wording import counted, listed, quoted

WITHHELD = "The details are left out of this copy."
"""Takes the place of words that a person or a model wrote."""

Use = Literal[
    "outcome",
    "weight",
    "follow_up",
    "exposure",
    "grades",
    "groups",
    "prompt",
    "language",
    "rule",
    "scores",
    "logged",
    "judged",
    "banded",
    "coded",
    "chosen",
]
_USES: dict[Use, str] = {
    "outcome": "the true outcome",
    "weight": "the sampling weights",
    "follow_up": "how long each case was followed",
    "exposure": "the amounts at stake",
    "grades": "a model's grades",
    "groups": "the groups",
    "prompt": "what the models were asked, without which replies cannot be marked",
    "language": "the language",
    "rule": "read by a typed rule",
    "scores": "a judge's scores",
    "logged": "a log's own scores",
    "judged": "read by a judge, whose scores are tied to it",
    "banded": "as bands only",
    "coded": "with each value replaced by a number",
    "chosen": "chosen by you, in full",
}


@note
def holds_columns(names: Sequence[str], use: Use) -> str:
    return f"{listed(map(quoted, names), most=1_000)}: {_USES[use]}."


@note
def holds_order(dated: bool) -> str:
    what = "Each case's place in time, without its date" if dated else "Which rows the file keeps together"
    return f"{what}, since the ranges allow for cases that are close in time."


@note
def holds_earlier_outcomes() -> str:
    return "Each case's earlier outcome in its series, which a simple method repeats."


@note
def holds_other_cases(files: Sequence[str]) -> str:
    return f"The same columns of {listed(files)}."


@note
def holds_answers(cases: int, replies: bool) -> str:
    said = "full reply, with any passages that it retrieved," if replies else "answer and score"
    return f"Each model's {said} for each of the {counted(cases, 'case')} in the latest run, in their order."


@note
def holds_changes() -> str:
    return (
        "Which cases each scenario changed or weighted. Where it singles out some cases, that can give away "
        "the column by which it does."
    )


@note
def holds_requests() -> str:
    return "Every request and reply of the language scenarios, some of which quote the cases."


@note
def holds_ratings() -> str:
    return "The rubric, the rated answers and each rating, with raters as Rater 1, Rater 2 and so on."


@note
def holds_names() -> str:
    return (
        "The names of models, servers and columns, the scenarios' descriptions, and what you wrote "
        "for the criteria, audit and report."
    )


@note
def left_out(columns: Sequence[str]) -> str:
    dropped = f"{counted(len(columns), 'column')} ({listed(columns, most=8)}); " * bool(columns)
    return (
        f"{dropped}earlier runs, training rows, images, the values that attacks found, error messages and "
        "file paths; the models and their settings; raters' names and comments; tables imported for the "
        "audit."
    )


@caution
def about_dropped_column(about: Message, was_input: bool) -> str:
    return f"{about} In the full study, it {'was' if was_input else 'was not'} used as an input."


@caution
def taken_on_word(columns: Sequence[str]) -> str:
    about = listed(map(quoted, columns))
    return f"In the full study, a doubt about {about} was settled on the reviewer’s word. {WITHHELD}"


@caution
def found_in_full_study(topic: Literal["weak spot", "drift", "history"], model: str | None) -> str:
    what = {
        "weak spot": "a weak spot",
        "drift": "a change over time",
        "history": "a change since an earlier run",
    }
    return f"The full study found {what[topic]}{f' for {model}' if model else ''}. {WITHHELD}"


@problem
def images_chosen(column: str) -> str:
    return f"{quoted(column)} holds images, which a reduced copy never includes."


@problem
def out_of_date() -> str:
    return "A reduced copy needs results that are up to date. Run all the cases first."


@problem
def other_cases_rated() -> str:
    return (
        "The panel rated other cases than the study now has, so its ratings cannot be reduced with them. "
        "Begin a new panel under Rating, or send the report instead."
    )


@problem
def is_the_study(name: str) -> str:
    return f"{quoted(name)} is the study itself. Choose another name."


@problem
def no_verdict(cause: Message) -> str:
    return f"No copy was saved, because it could not give a verdict. {cause} Include that column."


@problem
def figures_differ(metric: str | None = None, model: str | None = None) -> str:
    which = f"{quoted(metric)} for {quoted(model)}" if metric else "their order"
    return (
        f"No copy was saved, because it would not give the same figures as the study: {which} would differ. "
        "Include more columns, or send the whole study."
    )


@note
def answers_rated(drawn: int, picked: int) -> str:
    return f"Answers drawn at random: {drawn:,}" + f"; picked on purpose: {picked:,}" * bool(picked)


@problem
def questions_open(asked: Message) -> str:
    return f"A copy would lack what is needed to settle this, so settle it first. {asked}"
