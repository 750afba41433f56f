"""Open questions about values: what is asked, what raised the doubt, and what each answer would do."""

from workbench.domain.message import Private, caution, note
from workbench.domain.number_format import shown
from workbench.domain.wording import amount, counted, quoted, shortened


@caution
def is_missing_code(code: str, column: str) -> str:
    return f"Is {quoted(code)} in {quoted(column)} a code for “missing”?"


@note
def appears(count: int) -> str:
    return f"It appears {'once' if count == 1 else counted(count, 'time')}."


@note
def piles_up(count: int) -> str:
    return f"{appears(count)} No value near it is nearly as common."


@note
def lies_apart(count: int, low: Private[float], high: Private[float]) -> str:
    rest = "well away" if low is None or high is None else f"between {amount(low)} and {amount(high)}"
    return f"{appears(count)} The other values lie {rest}."


@note
def average_is(mean: float) -> str:
    return f"The average is then {amount(mean)}."


@note
def cases_left_out(count: int) -> str:
    return f"{counted(count, 'case')} then {'has' if count == 1 else 'have'} no outcome."


@caution
def what_blank_means(column: str) -> str:
    return f"What does a blank in {quoted(column)} mean?"


@note
def never_named(blanks: int, cases: int, label: str) -> str:
    return f"It is blank for {blanks:,} of {counted(cases, 'case')}, and never says {quoted(label)}."


@note
def share_is(label: str, share: float) -> str:
    return f"{shown(share, 'share')} of the outcomes are then {quoted(label)}."


@caution
def are_chances(name: str) -> str:
    return f"Are the numbers of {quoted(name)} chances, from 0 to 100?"


@note
def runs_between(low: Private[float], high: Private[float]) -> str:
    if low is None or high is None:
        return "They lie in that range."
    return f"They run from {amount(low)} to {amount(high)}."


@note
def chances_average(mean: float) -> str:
    return f"They then average {shown(mean, 'share')}."


@note
def no_calibration() -> str:
    return "Calibration is then not tested."


@caution
def which_cut_off(model: str, cut: float) -> str:
    return f"{model} scores from 0 to 100. What chance is meant by its cut-off of {cut:g}?"


@note
def share_reaching(share: float) -> str:
    return f"{shown(share, 'share')} of the cases then reach it."


@caution
def are_percentages(column: str) -> str:
    return f"Are the plain numbers in {quoted(column)} percentages too?"


@note
def some_signed(signed: int, bare: int) -> str:
    return f"It has {counted(signed, 'value')} with a percent sign, and {bare:,} without."


@caution
def several_labels(column: str) -> str:
    return f"Can a case have several labels in {quoted(column)}?"


@note
def same_but_for_order(pair: Private[tuple[str, str]]) -> str:
    which = " and ".join(quoted(shortened(each, 40)) for each in pair) if pair else "Some values"
    return f"{which} hold the same labels, written differently."


@note
def agrees_in(column: str, share: float) -> str:
    return f"{quoted(column)} then matches it in {shown(share, 'share')} of the cases."


@caution
def is_it_alike_in_training(column: str) -> str:
    return f"Has {quoted(column)} the same codes and units in the training file? If not, correct either file."


@note
def values_differ_in_training() -> str:
    return "Its values there are unlike those of the cases, which would make the simple methods easy to beat."


@caution
def is_training_file_fair() -> str:
    return (
        "Is the training file a full and fair sample, neither balanced nor cut down, with its outcomes "
        "recorded as in the cases? If not, correct it or leave it out."
    )


@note
def better_without_training_file(model: str) -> str:
    return f"The simple methods do clearly better without it, and {model} is then not shown to beat them."


@note
def baselines_stand() -> str:
    return "The simple methods are compared as they were fitted."


@note
def zeros_are_ordinary(count: int, rate: float, beside: float) -> str:
    return (
        f"{appears(count)} The outcome follows in {rate:.0%} of those, "
        f"and in {beside:.0%} of the cases with the nearest scores."
    )


@caution
def should_baselines_get(column: str) -> str:
    return f"Should the simple methods be given {quoted(column)} too?"


@note
def read_but_ignored() -> str:
    return "It is ignored, yet a model that beats them reads it."


@caution
def is_it_in_the_limits_unit(column: str) -> str:
    return f"Is {quoted(column)} in the unit of the limit on error? If not, correct the file or the limit."


@note
def larger_elsewhere(times: float) -> str:
    return f"It is about {times:,.0f} times as large in the training file, the last review or another file."


@caution
def may_limits_stand_in(column: str) -> str:
    return f"May a value of {quoted(column)} such as “>100” count as 100? If not, supply the true numbers."


@note
def errors_are_unknown(cases: int) -> str:
    return f"For {cases:,} cases only a limit is known, so the true error may be larger."


@caution
def is_it_an_input(column: str) -> str:
    return f"Is {quoted(column)} an ordinary input, or a model’s answers?"


@note
def set_aside_by_name() -> str:
    return "Its name suggests answers, so the simple methods and scenarios have gone without it."


@note
def used_as_input() -> str:
    return "The simple methods and scenarios use it from the next run."


@caution
def is_always_right(column: str) -> str:
    return f"Will {quoted(column)} always be present and right when the model is used?"


@note
def read_but_not_stressed() -> str:
    return "A model reads it, but scenarios leave it alone, as it is not set as an input."


@note
def scenarios_stand() -> str:
    return "The figures under scenarios stand."


@caution
def are_still_percentages(column: str) -> str:
    return f"Is {quoted(column)} really in per cent, so that 0.5 means half of 1%?"


@caution
def is_on_one_scale(column: str) -> str:
    return f"Is all of {quoted(column)} on one scale? If both 0.4 and 40 mean 40%, correct the file."


@note
def fractions_are_ordinary(count: int, rate: float, beside: float) -> str:
    return f"The outcome follows in {rate:.0%} of {count:,} cases up to 1, and {beside:.0%} just above."
