"""Why a group is not compared, and whom a figure describes."""

from collections.abc import Sequence

from workbench.domain.estimate import Estimate
from workbench.domain.message import Private, caution, note
from workbench.domain.number_format import shown
from workbench.domain.wording import counted, listed, quoted


@note
def group_not_known() -> str:
    return "Their group is not recorded, so they are not compared."


@note
def set_aside(reason: str) -> str:
    return f"Set aside by the reviewer: {quoted(reason)}"


@note
def no_reference(named: str | None, fewest: int) -> str:
    if named is None:
        return f"No group has the {fewest} cases that a reference needs."
    return f"The reference group, {quoted(named)}, has fewer than {fewest} cases here."


@note
def not_protected(column: str) -> str:
    return f"{quoted(column)} is a breakdown, so it is not checked for equal treatment."


@caution
def which_decision_benefits(outcome: str) -> str:
    return f"Which decision on {quoted(outcome)} benefits the person?"


@note
def lowest_ratio_would_be(ratio: Estimate, column: str) -> str:
    return f"The lowest impact ratio is then {shown(ratio.value or 0, 'index')}, by {column}."


@caution
def compare_the_blanks(column: str) -> str:
    return f"Should the cases with no recorded {column} be compared as a group?"


@note
def blanks_weigh_more(share: float) -> str:
    return f"By weight they are {shown(share, 'share')}."


@note
def many_blanks(column: str, blank: int | None, cases: int) -> str:
    if blank is None:
        return f"{quoted(column)} is not recorded for some of the cases."
    share = shown(blank / cases, "share")
    return f"{quoted(column)} is not recorded for {blank:,} of {counted(cases, 'case')}, {share}."


@note
def blanks_seldom_favoured(own: float, rest: float) -> str:
    return f"Of those, {own:.0%} get the favourable decision, against {rest:.0%} of the rest."


@caution
def split_the_ends(column: str) -> str:
    return f"Should those with the lowest or highest {column} be compared as groups of their own?"


@note
def fails_in_finer_bands(model: str, cuts: str) -> str:
    where = f"fails it in bands that start at {cuts}" if cuts else "not for each value"
    return f"{model} meets a criterion in the wide bands, but {where}."


@caution
def compare_each_value(column: str) -> str:
    return f"Should each value of {column} be a group of its own, as it must where the numbers are codes?"


@caution
def may_groups_be_absent(column: str) -> str:
    return f"May a criterion on each {column} leave out those that have no case here? If not, add such cases."


@note
def groups_have_no_case(column: str, groups: Private[Sequence[str]]) -> str:
    named = f": {listed(map(quoted, groups))}" if groups else ""
    return f"Some values of {column} are only in training rows, an earlier review or another file{named}."


@note
def blanks_left_out(rest: int | None) -> str:
    return f"Comparisons and criteria by group cover the other {counted(rest, 'case') if rest else 'cases'}."


@note
def blanks_compared() -> str:
    return "They must meet the criteria too, but are never the reference."


@note
def rests_on_small_group() -> str:
    return "It turns on a group too small to show in a report. The study has the details."
