"""The columns of a study that the language scenarios can use."""

from workbench.domain.setup import Setup

PARTS = {
    "languages": {"language": ("language", "lang", "locale"), "pair": ("pair", "item", "idx", "item_id")},
    "memorisation": {
        "working": ("working", "formula", "equation"),
        "twin": ("twin", "twin_question"),
        "twin_answer": ("twin_answer",),
    },
}
"""The columns that each kind can use, with the names by which they are guessed."""


def guessed_columns(setup: Setup, kind: str) -> dict[str, str]:
    """The column for each part of that kind of scenario, guessed from the names."""
    names = {column.name.casefold().replace(" ", "_"): column.name for column in setup.columns}
    found = {
        part: next((names[hint] for hint in hints if hint in names), None)
        for part, hints in PARTS.get(kind, {}).items()
    }
    if kind == "languages":
        found["pair"] = found["language"] and found["pair"]
    return {part: name for part, name in found.items() if name and name != setup.outcome}


def language_columns(setup: Setup) -> dict[str, str]:
    """As the user chose them, in the run or not; or else by their names."""
    own = next((each.columns for each in setup.probes if each.kind == "languages"), None)
    names = {column.name for column in setup.columns}
    found = guessed_columns(setup, "languages") if own is None else own
    return {part: name for part, name in found.items() if name in names}
