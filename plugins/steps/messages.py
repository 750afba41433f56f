"""Why a step does not fit the cases."""

from workbench.sdk import problem


@problem
def no_such_value(value: str, column: str) -> str:
    return f"No case has “{value}” in “{column}”."


@problem
def one_group(column: str) -> str:
    return f"All cases are in the same group of “{column}”."


@problem
def group_too_small(column: str) -> str:
    return f"The group of “{column}”, and the rest, each need at least five cases for their share to change."


@problem
def no_such_group(value: str) -> str:
    return f"No column has a group “{value}”."


@problem
def no_group_column() -> str:
    return "These cases have no column that sorts them into groups."


@problem
def one_outcome() -> str:
    return "All cases have the same outcome, so its share cannot change."


@problem
def no_time_column() -> str:
    return "No column seems to say when each case arose. Choose one if there is."


@problem
def wrong_kind_of_column(column: str, wanted: str) -> str:
    return f"“{column}” is not a column of {wanted}."


@problem
def one_time(column: str) -> str:
    return f"No case is later than another in “{column}”."


@problem
def no_rare_outcome() -> str:
    return "No outcome is rarer than another."


@problem
def no_uneven_column() -> str:
    return "These cases have no column in which some categories are rarer than others."


@problem
def no_rare_category(column: str) -> str:
    return f"No category of “{column}” is rarer than another."


@problem
def nothing_unusual() -> str:
    return "These cases have no numbers, categories or text by which to tell the unusual ones."


@problem
def unknown_direction() -> str:
    return "Choose “higher”, “lower” or “riskier” as the direction."


@problem
def no_varying_numbers() -> str:
    return "These cases have no column of numbers that vary."


@problem
def constant_column(column: str) -> str:
    return f"The numbers in “{column}” never vary."


@problem
def not_two_outcomes() -> str:
    return "It needs an outcome with two values, of which one is bad."


@problem
def no_weight_to_move() -> str:
    return "The sampling weights leave no cases on one side, so the share cannot change."
