"""Notes on figures from ratings, and on the cases that they leave out."""

from collections.abc import Sequence

from workbench.domain.message import Message, caution, note
from workbench.domain.number_format import shown
from workbench.domain.wording import counted, listed, quoted

_MISSING = {
    "silent": "{who} did not answer",
    "skipped": "raters skipped",
    "unrated": "have no rating that counts",
    "changed": "{who} now answers otherwise",
    "unjudged": "have no answer, or no score from the judge",
}


@note
def model_not_rated() -> str:
    return "No answer of this model has been rated. Only answers to the cases as supplied are."


@note
def no_random_answer_rated() -> str:
    return "No answer drawn at random has been rated here."


@note
def sealed() -> str:
    return "Ratings by model are hidden until the panel is closed."


@note
def none_rated() -> str:
    return "None has been rated."


@note
def no_check_item_rated() -> str:
    return "No check item has been rated."


@note
def no_case_rated_for_both() -> str:
    return "No case has ratings of both models’ answers."


@caution
def different_raters() -> str:
    return "No rater saw both models’ answers, so a difference could be one between raters."


@note
def pair_not_compared() -> str:
    return "These two have not been compared."


@note
def groups_count_equally() -> str:
    return "Counts each group equally, as drawn, rather than by its size."


@note
def strata_not_weighted() -> str:
    return "Groups were rated in equal numbers, and cannot be weighted back to their sizes here."


@caution
def cases_changed() -> str:
    return "Too many of the rated cases are no longer in the study."


@caution
def answers_changed(changed: int, rated: int) -> str:
    return f"It now gives another answer to {changed:,} of the {counted(rated, 'case')} sent for rating."


@caution
def agree_on_usual_answer(exact: float) -> str:
    return (
        f"Two raters give the same answer {shown(exact, 'share')} of the time, but mostly the usual one. "
        "They have not been shown to agree on which answers are the exceptions."
    )


@caution
def unanswered_left_out(count: int) -> str:
    return f"Leaves out {counted(count, 'drawn case')} that it did not answer."


@caution
def skipped_left_out(count: int) -> str:
    return f"Leaves out {counted(count, 'case')} that raters skipped."


@caution
def unrated_left_out(count: int) -> str:
    return f"Leaves out {counted(count, 'drawn case')} with no rating that counts."


@caution
def groups_left_out(count: int) -> str:
    return f"Leaves out {counted(count, 'group')} with no rating yet."


@note
def asked_again() -> str:
    return "Of the replies as they were rated. It has since been asked again, and words them differently."


@caution
def changed_left_out(count: int) -> str:
    return f"Leaves out {counted(count, 'case')} answered otherwise since."


@caution
def drawn_cases_missing(
    lost: int, drawn: int, reasons: Sequence[str], group: str | None, rival: str | None
) -> str:
    """This and the next three follow the words "leaves out"."""
    where = "" if group is None else f" of {quoted(group)}"
    why = " or ".join(_MISSING[each].format(who=rival or "the model") for each in reasons)
    return f"{lost:,} of the {drawn:,} drawn cases{where}, which {why}"


@caution
def cases_added_since(added: int, cases: int, group: str | None) -> str:
    where = "" if group is None else f" of {quoted(group)}"
    return (
        f"{added:,} of the {cases:,} cases{where}, which were added after the draw (draw more, under Rating)"
    )


@caution
def whole_groups_missing(groups: Sequence[str], cases: Message) -> str:
    whole = f"all of {listed(map(quoted, groups))}"
    return f"{cases}, and so {whole}" if cases else whole


@caution
def weighty_cases_missing(share: float, cases: Message) -> str:
    return f"{cases}, and which stand for {share:.1%} of the cases since groups were drawn equally"


@caution
def figure_leaves_out(missing: Message) -> str:
    return f"The figure leaves out {missing}."


@caution
def unrated_could_decide(count: int) -> str:
    return f"It depends on {counted(count, 'drawn case')} whose present answer has no rating."
