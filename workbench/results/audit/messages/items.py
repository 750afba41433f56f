"""What the item audit finds, where its figures come from, and why some are missing."""

from collections.abc import Mapping, Sequence

from workbench.domain.message import Message, caution, good, note, problem
from workbench.domain.number_format import shown
from workbench.domain.wording import counted, listed, lowered, quoted

_AS_INVERSE = ", as 1 ÷ cost"


def _of(count: int, total: int) -> str:
    return f"{count:,} of {counted(total, 'item')} ({shown(count / total, 'share')})"


def _everyone(models: int) -> str:
    return "Both models" if models == 2 else f"All {models} models"


@note
def axis_unset(axis: str) -> str:
    return {
        "welfare": "Nobody has said yet how much each item matters.",
        "improvability": "It needs models on two or more steps of a series, or imported figures.",
        "variance": "It needs two seeds of a model, repeats in a scenario of wordings, or imported figures.",
    }[axis]


@note
def axis_needs_run() -> str:
    return "It needs the models' answers. Run the study first."


@note
def no_item_has_figure() -> str:
    return "No item has a figure."


@note
def items_without_figure(count: int) -> str:
    return f"No figure for {counted(count, 'item')}."


@problem
def negative_ratings() -> str:
    return "That question has ratings below 0, which welfare cannot be."


@problem
def negative_numbers(column: str, axis: str) -> str:
    return f"{quoted(column)} has numbers below 0, which {axis} cannot be."


@problem
def cost_has_no_inverse(column: str) -> str:
    return f"{quoted(column)} has a cost of 0 or less, which has no inverse."


@problem
def no_such_column(column: str) -> str:
    return f"The cases have no column {quoted(column)}."


@problem
def no_column_to_match(column: str, table: str) -> str:
    return f"The cases have no column {quoted(column)} by which to match {table}."


@problem
def matched_to_other_cases(table: str) -> str:
    return (
        f"{table} was matched by the order of its rows, to other cases than these. Run all the cases, or "
        "import it again."
    )


@note
def question_not_rated() -> str:
    return "The panel's ratings on that question are not among these results."


@note
def not_marked_singly() -> str:
    return (
        "These answers are not marked one by one: open answers have no key, and a bare score needs a cut-off."
    )


@note
def models_left_out(models: Sequence[str]) -> str:
    return f"Left out for having no results: {listed(models)}."


@note
def from_column(column: str, table: str | None, inverse: bool) -> str:
    where = f"{quoted(column)} in {table}" if table else f"the column {quoted(column)}"
    return f"From {where}{_AS_INVERSE * inverse}."


@note
def from_groups(column: str, factors: Mapping[str, float], others: bool, inverse: bool) -> str:
    moved = [f"{quoted(group)} × {factor:g}" for group, factor in factors.items()]
    rest = ["the rest × 1" if moved else "all × 1"] * others
    return f"Set by {quoted(column)}: {listed([*moved, *rest], most=30)}{_AS_INVERSE * inverse}."


@note
def from_panel(measure: str) -> str:
    return f"From the panel: {measure}."


@note
def from_series(score: str, steps: Sequence[Sequence[str]]) -> str:
    order = " → ".join(" and ".join(models) for models in steps)
    few = " Two models cannot show how sure a rank is." * (sum(map(len, steps)) < 3)
    return f"Gain per step in {score}, along {order}.{few}"


@note
def from_seeds(score: str, seeds: int, steps: int) -> str:
    return f"Variance in {score}, between {seeds} seeds on {counted(steps, 'step')}."


@note
def from_repeats(repeats: int, scenario: str) -> str:
    return f"Variance in being right, between {repeats} repeats of each request in {quoted(scenario)}."


@note
def frontier_needs_two_axes() -> str:
    return "Telling the best items from those that others outdo needs figures on two of the three axes."


@note
def no_complete_item() -> str:
    return "No item has a figure on every axis, so there is no frontier."


@note
def too_many_for_frontier(most: int) -> str:
    return f"The frontier is found for at most {most:,} items. Use a quick check, or fewer cases."


@note
def frontier(axes: Sequence[str], best: int, outdone: int, lacking: int) -> str:
    rest = f" Not compared, for lack of a figure: {lacking:,}." * bool(lacking)
    return (
        f"On {listed(axes)}, the frontier holds {counted(best, 'item')}; "
        f"{outdone:,} {'is' if outdone == 1 else 'are'} outdone by another (Pareto-inferior).{rest}"
    )


@caution
def ranks_uncertain(axes: Sequence[str]) -> str:
    return (
        f"Ranks on {listed(axes)} are very uncertain: the usual range spans half the items or more. Gather "
        "more evidence before dropping any one item."
    )


@note
def weights_need_axes(axes: Sequence[str]) -> str:
    return f"No weights can be suggested without {listed(axes)}."


@note
def nothing_improves() -> str:
    return "Suggested weights are undefined: no item that matters improves."


@note
def effective_items() -> str:
    return "“Worth in equal items” is the number of equally weighted items that would give as much evidence."


@note
def benefit_forgone(aversion: float) -> str:
    return (
        "“Benefit forgone” is how much of the good that the suggested weights would bring is lost, in "
        f"theory, if makers chase these weights instead. Aversion to noise is set to {aversion:g}."
    )


@note
def weightless_items(count: int) -> str:
    return f"Every column leaves out {counted(count, 'item')} with no weight."


@note
def welfare_taken_as_equal() -> str:
    return "Welfare is missing, so the suggested weights take every item to matter equally."


@caution
def rated_welfare_flatters() -> str:
    return (
        "Welfare comes from ratings. If they judge the answers rather than what is at stake, these weights"
        " flatter the models."
    )


@caution
def own_weights_flatter() -> str:
    return (
        "The suggested weights come from these models' own answers, so they flatter them, and most those "
        "late in the series. Use them to weight a future test, not to choose among these models."
    )


@note
def not_checked(reason: Message) -> str:
    return f"Not checked: {lowered(reason)}"


@note
def unanimity_needs_run() -> str:
    return "Run the study to find the items that every model gets right, or wrong."


@note
def needs_two_models() -> str:
    return "This needs two or more models whose answers are either right or wrong."


@note
def all_wrong(models: int, count: int, total: int) -> str:
    return (
        f"{_everyone(models)} get {_of(count, total)} wrong. They may simply be hard, but check that the "
        "recorded answer is right."
    )


@note
def all_right(models: int, count: int, total: int) -> str:
    return (
        f"{_everyone(models)} get {_of(count, total)} right. They do not help to tell these models' "
        "accuracy apart."
    )


@good
def none_always_wrong() -> str:
    return "No item is answered wrongly by every model."


@note
def reduced_copy() -> str:
    return "This is a reduced copy."


@note
def no_inputs() -> str:
    return "The cases have no input columns."


@note
def same_content(columns: Sequence[str], count: int, total: int) -> str:
    same = listed(map(quoted, columns))
    return f"{_of(count, total)} have the same {same} as another, though their other inputs differ."


@good
def no_duplicates() -> str:
    return "No two items are the same in every input."


@note
def same_few_inputs(count: int, total: int) -> str:
    return (
        f"{_of(count, total)} have the same inputs as another, as different cases can when described by a "
        "few columns."
    )


@caution
def duplicates(count: int, total: int) -> str:
    return (
        f"Copies of an earlier item, with the same inputs: {_of(count, total)}. Each adds to its item's "
        "weight."
    )


@problem
def conflicting_duplicates(count: int) -> str:
    return (
        f"{counted(count, 'item')} have the same inputs as another but a different right answer, so no "
        "model can get them all right."
    )


@note
def no_versions() -> str:
    return "No versions of the same items, such as translations, are named."


@problem
def version_count(count: int, most: int) -> str:
    return f"There must be from 2 to {most} versions, but there are {count:,}."


@problem
def no_shared_item(column: str) -> str:
    return f"No two versions have an item with the same {quoted(column)}."


@problem
def no_shared_column() -> str:
    return "The versions share no column that should be the same in each."


@problem
def version_differs(version: str, column: str, reference: str, count: int, total: int, always: str) -> str:
    """`always` is the one value that the whole version has, so it tells of no single case."""
    stuck = f" There it is always {quoted(always)}." if always else ""
    return (
        f"In {quoted(version)}, the column {quoted(column)} differs from {quoted(reference)} on "
        f"{_of(count, total)}.{stuck}"
    )


@caution
def unmatched_items(version: str, reference: str, count: int) -> str:
    return f"Found in only one of {quoted(version)} and {quoted(reference)}: {counted(count, 'item')}."


@good
def versions_agree(reference: str, versions: Sequence[str], columns: Sequence[str]) -> str:
    these, on = listed(map(quoted, versions)), listed(map(quoted, columns))
    return f"No difference from {quoted(reference)} in {these}, on {on}."
