"""Questions about which cases the file holds, and when their answers were made."""

from workbench.domain.message import caution, note
from workbench.domain.wording import quoted


@caution
def were_cases_chosen_by_score(model: str) -> str:
    return f"{model}: does the file hold cases whatever their score? If some were left out, add them."


@note
def scores_end_at_cut_off() -> str:
    return "Its scores stop short at the cut-off, so its mistakes on the other side would not show."


@note
def no_scores_between(low: float, high: float) -> str:
    return f"Scores are common up to {low:.3g} and from {high:.3g}, yet none lies between."


@caution
def is_the_share_real(outcome: str) -> str:
    return f"Is {quoted(outcome)} as common in real use as here? If not, give the cases sampling weights."


@note
def matched_in_sets(column: str, size: int) -> str:
    return f"It is one of the {size} cases of every {quoted(column)}, as where controls are matched."


@note
def share_is_round(size: int, stated: float) -> str:
    return f"It is exactly 1 case in {size}, while the stated chances average {stated:.1%}."


@caution
def were_they_checked(column: str, label: str) -> str:
    return (
        f"Was the outcome checked where {quoted(column)} is {quoted(label) if label else 'blank'}? "
        "If not, leave those outcomes blank."
    )


@note
def none_where_unflagged(cases: int, outcome: str) -> str:
    return f"None of those {cases:,} is {quoted(outcome)}, and all with a high score are among the others."


@caution
def was_it_known_by_then(made: str, other: str) -> str:
    return (
        f"Where {quoted(made)} is after {quoted(other)}, were the answers made without knowing what "
        "happened? If not, give the earlier answers."
    )


@caution
def are_versions_one_model(column: str) -> str:
    return f"Is one model judged, whatever the {quoted(column)}? If not, keep the rows of the one to be used."


@note
def last_version_does_worse(label: str) -> str:
    return f"A verdict does not hold on the rows of {quoted(label)} alone."


@caution
def were_they_at_risk(column: str) -> str:
    return f"Did the events whose {quoted(column)} is 0 come after the prediction? If not, leave them out."


@note
def verdict_rests_on(cases: int) -> str:
    return f"A verdict rests on these {cases:,} cases."


@caution
def could_event_follow(column: str, label: str) -> str:
    return (
        f"Could the event still come where {quoted(column)} is {quoted(label)}? "
        "If not, give those cases a follow-up as long as the horizon."
    )


@note
def taken_as_still_at_risk(cases: int) -> str:
    return f"These {cases:,} ended early and are taken as still at risk, which raises the observed risks."
