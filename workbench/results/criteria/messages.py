"""Why a criterion cannot be checked, or cannot be met on these figures."""

from workbench.domain.message import caution, note
from workbench.domain.number_format import shown
from workbench.domain.wording import counted, quoted


@note
def no_such_measure() -> str:
    return "This study has no such measure."


@note
def is_current_model() -> str:
    return "This is the current model."


@note
def no_scenario_run() -> str:
    return "No scenario was run."


@note
def scenario_not_run() -> str:
    return "Its scenario was not part of this run."


@note
def scenario_lacks_measure() -> str:
    return "That scenario does not give this measure."


@note
def no_scenario_has_measure() -> str:
    return "No scenario of this run gives this measure."


@note
def no_such_column(column: str) -> str:
    return f"These cases have no column {quoted(column)}."


@note
def not_a_group_column(column: str) -> str:
    return f"{quoted(column)} is not ticked as a group on the Cases page."


@note
def no_group_column() -> str:
    return "No column is chosen as a protected group."


@note
def no_group_left(column: str) -> str:
    return f"Every case is blank or set aside in {quoted(column)}."


@note
def no_such_group(column: str, group: str) -> str:
    return f"No case has {quoted(group)} as its {column}."


@note
def no_current_model() -> str:
    return "No model is marked as the current one. Choose it on the Criteria page."


@note
def no_baseline_has_measure() -> str:
    return "No simple method has this measure, so there is nothing to beat."


@caution
def undefined_for_group(group: str) -> str:
    return f"It is undefined for {quoted(group)}."


@caution
def timings_vary() -> str:
    return "The timings vary too much to tell. Measure again on a quiet computer."


@caution
def leaves_out_unanswered(lost: int, used: int, group: str | None, rival: str | None, part: str) -> str:
    """`part` is what the measure needs of an answer, where one may come without it."""
    cases = counted(lost, "case") + ("" if group is None else f" of {quoted(group)}")
    who = rival or "the model"
    what = f"for which {who} gave no {part}" if part else f"that {who} did not answer"
    return f"The figure leaves out {cases} {what}, and rests on {used:,}."


@caution
def limit_cannot_fail(frequency: float, ratio: float | None, slope: float | None) -> str:
    """`ratio` and `slope` are given where they are clearly off."""
    figures = (f"{name} is {x:.2f}" for name, x in (("O:E", ratio), ("the slope", slope)) if x is not None)
    return (
        f"With an outcome as rare as {shown(frequency, 'share')}, even useless chances keep to this limit. "
        f"Here {' and '.join(figures)}, where 1 is ideal. Limit O:E and the slope to 0.8 to 1.25 instead."
    )


@caution
def sample_lacks_some(column: str) -> str:
    return f"The quick check has no case of some rare value of {quoted(column)}. It needs the full run."


@caution
def limit_in_another_unit(largest: float) -> str:
    return f"No outcome is beyond {largest:,.4g}, so any model keeps to this limit. Give it in their unit."


@caution
def limit_is_everything() -> str:
    return "Any model keeps to a limit of 100%. If one in a hundred is meant, give 1% or 0.01."


@caution
def class_not_tested(name: str) -> str:
    return f"No {quoted(name)} case was tested."


@caution
def one_outcome_has_no_baseline() -> str:
    return "Only one outcome occurs in these cases, so the simple methods say nothing."


@caution
def replies_lost(count: int) -> str:
    return f"The service gave no reply to {count:,} of the cases. Run again to ask for those."


@caution
def skips_hard_cases(count: int) -> str:
    return f"It is met only without the {count:,} unanswered cases, which are among the hardest."


@caution
def reads_what_comes_later(column: str) -> str:
    return f"The model reads {quoted(column)}, which will not be known when it is used."


@caution
def rests_on_unsure_marks() -> str:
    return "Some replies could not be marked for sure. Mark them under Answers, or add a judge."


@caution
def rests_on_missing_replies(count: int) -> str:
    return f"It depends on the replies that are missing ({count:,}). Have the model answer those cases."


@caution
def rests_on_who_has_outcomes(count: int, column: str) -> str:
    cause = quoted(column) if column else "the model’s answers"
    return (
        f"Which {count:,} cases lack an outcome goes with {cause}. "
        "Allowing for that, it is not shown to be met."
    )


@caution
def rests_on_tuned_cut_off() -> str:
    return "Its cut-off was picked on these cases. Allowing for that, it is not shown to be met."


@note
def holds_earlier_cases(share: float) -> str:
    return (
        f"{share:.0%} of these cases are also among those that they are set against, which hides any change. "
        "Supply the new cases alone."
    )


@note
def reads_a_twin(column: str, changed: str) -> str:
    return f"The model also reads {quoted(column)}, which follows from {quoted(changed)} and was not changed."
