"""The question about a column that looks like sampling weights."""

from workbench.domain.message import caution, note
from workbench.domain.number_format import shown
from workbench.domain.wording import quoted, shortened


@caution
def is_a_weight(column: str) -> str:
    return f"Does {quoted(column)} say how many cases each row stands for?"


@caution
def is_a_chance_of_being_drawn(column: str) -> str:
    return (
        f"Is {quoted(column)} each case’s chance of being in the sample? If so, add a column of 1 divided "
        "by it, and give that as the weight."
    )


@note
def would_move_share(outcome: str, plain: float, weighted: float) -> str:
    return (
        f"It looks like a sampling weight: {quoted(shortened(outcome, 30))} is {shown(plain, 'share')} of "
        f"the rows, and {shown(weighted, 'share')} once they are weighted."
    )


@note
def named_like_weights() -> str:
    return "By its name and values it looks like a sampling weight."


@note
def named_like_counts() -> str:
    return "By its name it may count cases, and a verdict would then change."


@note
def shaped_like_weights() -> str:
    return "Its values are like counts or sampling weights, and a verdict would then change."


@note
def describe_the_population() -> str:
    return "Every figure describes the population that was sampled."


@note
def each_row_counts_once() -> str:
    return "Every row counts once."


@note
def each_is_a_case(cases: int) -> str:
    return f"Each row is repeated that often, and the figures rest on {cases:,} cases."


@note
def cannot_weight() -> str:
    return "Written answers cannot be weighted. To describe the population, use a plain random sample."


@note
def describe_the_sample() -> str:
    return "The figures describe these rows, and not the population."
