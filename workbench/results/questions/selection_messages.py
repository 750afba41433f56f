"""Questions about which cases the file holds, and when their answers were made."""

from workbench.domain.message import Message, caution, note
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
    return f"Does {quoted(column)} name different models? If so, keep the rows of the one to be used."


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


@note
def rows_dated(column: str, first: str, last: str) -> str:
    return f"the cases whose {quoted(column)} is from {first} to {last}"


@note
def rows_numbered(first: int, last: int) -> str:
    return f"about cases {first:,} to {last:,} of the file"


@note
def rows_in_series(column: str) -> str:
    return f"the cases of each series of {quoted(column)}, by its first letters"


@note
def rows_with(column: str, label: str) -> str:
    return f"the cases where {quoted(column)} is {quoted(label) if label else 'blank'}"


@caution
def is_batch_like_the_rest(where: Message) -> str:
    return (
        f"Look at {where}. Are they real, new to the models, and answered in the same way as the rest? "
        "If not, correct them or leave them out."
    )


@note
def leads_only_there(model: str, rival: str, cases: int) -> str:
    return f"{model} leads only by {cases:,} such cases. On all the others, {rival} is clearly better."


@caution
def should_they_foresee_ceiling(column: str) -> str:
    return (
        f"Should the models allow for the outcome’s stopping at {quoted(column)}? "
        "If not, lower each prediction that is above it to that number."
    )


@note
def stops_at_ceiling(cases: int) -> str:
    return f"The outcome equals it in {cases:,} cases and is never above. Which model leads depends on that."


@note
def excess_is_error() -> str:
    return "A prediction above it counts as too high."


@note
def open_ones_fall_short(cases: int) -> str:
    return f"For the same predictions, the {cases:,} open ones have lower outcomes. A verdict rests on them."


@caution
def were_outcomes_left_alone(model: str) -> str:
    return (
        f"Did the cases that {model} flagged run their course like the others? If they were treated or "
        "declined because of it, supply cases on which nobody acted."
    )


@note
def events_fall_at_cut_off() -> str:
    return "Events suddenly become rarer past a cut-off on its scores, where they should be commoner."


@caution
def do_earlier_events_count(column: str, start: str) -> str:
    return (
        f"Were the events whose {quoted(column)} is before {quoted(start)} unknown at the prediction? "
        "If not, leave them out."
    )


@caution
def are_lead_times_as_in_use(near: str, far: str) -> str:
    return (
        f"Will {quoted(near)} be shorter than {quoted(far)} in real use too? "
        "If not, supply forecasts that were made equally far ahead."
    )


@note
def leader_looks_less_far(model: str) -> str:
    return f"{model} leads, but seems to look less far ahead, which is easier."
