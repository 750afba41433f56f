"""Questions about rows that may not be separate cases of one model."""

from workbench.domain.message import caution, note
from workbench.domain.wording import quoted


@caution
def is_the_unit(column: str) -> str:
    return f"Are rows with the same {quoted(column)} one person, site or case?"


@caution
def is_its_start_the_unit(column: str) -> str:
    return (
        f"Are rows whose {quoted(column)} starts with the same number one person, site or case? "
        "If so, give that number a column, and make it the unit."
    )


@caution
def are_both_the_unit(column: str, other: str) -> str:
    return (
        f"Are rows with the same {quoted(column)} and {quoted(other)} one person, site or case? "
        "If so, join the two in one column, and make it the unit."
    )


@caution
def is_the_time(column: str) -> str:
    return f"Is {quoted(column)} the order of the cases in time? If so, sort the file by it."


@note
def neighbours_err_alike() -> str:
    return "Rows that are close in it err alike. A verdict rests on their being separate evidence."


@note
def errors_cluster(rows: int, values: int, companion: str | None) -> str:
    together = f", which repeat together with {quoted(companion)}" if companion else ""
    return f"The {rows:,} rows have {values:,} values of it{together}, and rows that share one err alike."


@note
def ranges_widen(times: float) -> str:
    return f"A range becomes {times:.1f} times as wide, which changes a verdict."


@note
def rows_stand_alone() -> str:
    return "Each row is separate evidence, and the results hold only for these same values."


@caution
def does_every_row_count(column: str) -> str:
    return f"Should a {quoted(column)} with more rows count for more? If not, keep one row for each."


@caution
def are_they_separate(column: str) -> str:
    return f"Are rows that repeat a value of {quoted(column)} separate cases? If not, keep one row for each."


@caution
def are_they_real(column: str, label: str) -> str:
    return (
        f"Are the rows where {quoted(column)} is {quoted(label) if label else 'blank'} real cases, "
        "new to the models? If not, leave them out of the file."
    )


@caution
def are_the_last_real(rows: int, outcome: str) -> str:
    return (
        f"Are the last {rows:,} rows, all {quoted(outcome)}, real cases? If they were made up to balance "
        "the outcomes, leave them out of the file."
    )


@note
def seem_made_up(marked: int, rows: int) -> str:
    return f"It seems to mark {marked:,} of the {rows:,} rows as no real evidence. A verdict rests on them."


@note
def far_better_on(model: str, rows: int) -> str:
    return f"A verdict rests on these {rows:,}. They look like the others, yet {model} does far better."


@note
def rows_only_repeat(rows: int, units: int) -> str:
    return (
        f"The {rows:,} rows repeat the outcomes and answers of {units:,}, some more often than others, "
        "as after a join. A verdict rests on the repeats."
    )


@caution
def are_models_stacked(column: str) -> str:
    return f"Does {quoted(column)} name different models? If so, give each its own column of answers."


@note
def same_cases_for_each(values: int) -> str:
    return f"The same cases come once for each of its {values} values, so figures would mix their answers."


@note
def answers_are_pooled() -> str:
    return "All the rows are scored together."


@note
def is_it_for_new_units(column: str) -> str:
    return f"Will the models be used on new values of {quoted(column)}, or on those they were trained on?"


@note
def units_in_training(count: int, total: int) -> str:
    return f"{count:,} of {total:,} cases share theirs with the training file, which can flatter a model."


@note
def none_would_be_left() -> str:
    return "No case would be left: supply cases of others."


@note
def holds_for_seen_units(cases: int) -> str:
    return f"All {cases:,} cases count, and the results do not hold for new ones."


@caution
def are_translations(column: str) -> str:
    return f"Are rows with the same {quoted(column)} translations of one item?"


@note
def are_rewordings(column: str) -> str:
    return f"Are rows with the same {quoted(column)} one question, put in other words?"


@note
def ranges_count_items(items: int) -> str:
    return f"The ranges then rest on at most {items:,} items."
