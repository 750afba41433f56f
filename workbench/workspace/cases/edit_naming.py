"""Naming the outcomes, the decisions and the cases."""

from collections.abc import Mapping, Sequence

from workbench.domain.errors import InputError
from workbench.domain.labels import label_key
from workbench.domain.naming import Naming, one_and_several
from workbench.domain.setup import Setup
from workbench.workspace.cases import naming_messages as messages

_LONGEST = 40


def _short(words: str) -> str:
    if len(words := " ".join(words.split())) > _LONGEST:
        raise InputError(messages.name_too_long(words, _LONGEST))
    return words


def _by_class(typed: Mapping[str, str], classes: Sequence[str]) -> dict[str, str]:
    """Each under the file's own spelling. An empty name is none."""
    found = {}
    for value, words in typed.items():
        if not classes:
            raise InputError(messages.nothing_to_name())
        alike = [value] if value in classes else [c for c in classes if label_key(c) == label_key(value)]
        if not alike:
            raise InputError(messages.no_such_outcome(value, classes))
        found[alike[0]] = _short(words)
    return {value: words for value, words in found.items() if words}


def with_naming(
    setup: Setup, classes: Sequence[str], outcomes: Mapping[str, str], decisions: Mapping[str, str], case: str
) -> Setup:
    """Raises InputError."""
    one, several = map(_short, one_and_several(case))
    naming = Naming(
        column=setup.outcome,
        outcomes=_by_class(outcomes, classes),
        decisions=_by_class(decisions, classes),
        **({} if one == "case" else {"case": one, "cases": several}),
    )
    for call in (naming.outcome, naming.decision) if naming.outcomes or naming.decisions else ():
        names = list(map(call, classes))
        if twice := [name for place, name in enumerate(names) if name in names[:place]]:
            raise InputError(messages.one_name_for_two(twice[0]))
    return setup.with_review(naming=naming if naming != Naming(column=setup.outcome) else Naming())
