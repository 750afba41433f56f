"""What a report remarks, and what is said when it is typeset, or a rater's workbook is read back."""

from collections.abc import Sequence

from workbench.domain.message import Message, Private, caution, note, problem
from workbench.domain.wording import listed, quoted, shortened


@note
def not_found_again(topic: str, model: str | None) -> str:
    whose = f" of {model}" * bool(model)
    return f"An earlier finding on {topic.replace('-', ' ')}{whose}. This run does not show it."


@caution
def no_fair_test() -> str:
    return "Picked by hand or by a model’s own answers, so its figures are no fair test."


@note
def for_example(names: Private[Sequence[str]]) -> str:
    return f"For example: {'; '.join(names)}." if names else ""


@caution
def missing_font(characters: Private[Sequence[str]]) -> str:
    examples = f", such as {listed(map(quoted, characters), most=3)}" if characters else ""
    return (
        f"No font on this computer has some of the report's characters{examples}. They appear as boxes, "
        "and the file is a plain PDF rather than PDF/A. Install a font for that script, such as Noto, "
        "and export again."
    )


@problem
def unreadable_workbook(file: str, reason: Private[str]) -> str:
    return f"{quoted(file)} cannot be read{f': {reason.lower()}' if reason else ''}."


@problem
def cannot_merge(file: str, reason: Message) -> str:
    """The kinds below are its reasons, so they start in mid-sentence."""
    return f"{quoted(file)} cannot be merged: {reason}"


@problem
def foreign_workbook() -> str:
    return "it is not a workbook that was exported for a rater. For other spreadsheets, import the ratings."


@problem
def damaged_workbook() -> str:
    return "it is damaged, locked with a password, or not a workbook."


@problem
def newer_workbook() -> str:
    return "it was exported by a newer version of this program. Update the program."


@problem
def missing_heading(heading: str) -> str:
    return f"the column {quoted(heading)} was removed or renamed. Put its heading back."


@problem
def changed_code(row: int) -> str:
    return f"row {row} has a rating, but its code was changed or removed."


@problem
def parted_from_code(row: int) -> str:
    return (
        f"row {row} shows another item than its code stands for, as when only some columns are sorted. "
        "Ratings would go to the wrong answers. Undo the sort, or send the rater a new workbook."
    )


def _cell(row: int, heading: str, text: str | None) -> str:
    return f"row {row} has {quoted(text and shortened(text, 40))} under {quoted(shortened(heading, 60))}"


@problem
def not_a_choice(row: int, heading: str, text: Private[str], choices: Sequence[str]) -> str:
    return f"{_cell(row, heading, text)}. Change it to {listed(map(quoted, choices), last='or')}."


@problem
def not_asked(row: int, heading: str, text: Private[str]) -> str:
    return f"{_cell(row, heading, text)}, which is not asked of that item. Empty the cell."


@problem
def rated_twice(row: int, heading: str, text: Private[str]) -> str:
    return f"{_cell(row, heading, text)}, but a row above rates the same item differently. Keep one."
