"""Why a judge could not be checked or used."""

from workbench.domain.message import caution, note
from workbench.domain.wording import counted, quoted


@note
def not_judged() -> str:
    return "The judge has scored no answer of this model. It scores only the cases as supplied."


@note
def nothing_scored() -> str:
    return "The judge has scored no answer of this model."


@caution
def unscored_left_out(count: int) -> str:
    return f"Leaves out {counted(count, 'answer')} that the judge gave no score."


@caution
def kinder_than_people(cases: int) -> str:
    return (
        f"On {counted(cases, 'case')} that people rated too, the judge is clearly kinder than they are, "
        "by enough to decide this. Set the criterion on people’s ratings, helped by the judge."
    )


@note
def none_rated_twice() -> str:
    return "None of these answers was rated by two people."


@caution
def missed_at_least(missed: int, critical: int, first_option: str) -> str:
    return (
        f"It missed at least {missed:,} of {critical:,}. Its scores record only whether it chose "
        f"{quoted(first_option)}."
    )


@note
def not_written_replies() -> str:
    return "The answers are labels or numbers, not written replies."


@note
def lengths_alike() -> str:
    return "The rated answers are all of about the same length."


@note
def no_own_model() -> str:
    return "No model is marked as the judge’s own or as of its family."


@note
def pair_in_one_group() -> str:
    return "Both answers of a pair are in the same group."


@note
def rated_answers_unscored() -> str:
    return "The judge has yet to score some answers that people rated."


@note
def drawn_by_group() -> str:
    return "People’s cases were drawn by group, so the judge must score every case before it can be used."
