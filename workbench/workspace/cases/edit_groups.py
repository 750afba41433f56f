"""What a group column is for, which of its groups is the reference, and which are set aside."""

from dataclasses import dataclass

from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.setup import SetAside, Setup
from workbench.results.groups.membership import FEWEST_IN_REFERENCE, TINY_SHARE, blanks, set_aside, tiny
from workbench.results.groups.messages import not_protected
from workbench.workspace.cases import group_messages as messages
from workbench.workspace.study import Study


@dataclass(frozen=True)
class GroupEntry:
    """One group, and what can be done with it."""

    name: str
    cases: int
    can_be_reference: bool
    can_be_set_aside: bool
    reason: str
    """Why it is set aside, if it is."""


def group_entries(cases: Cases, name: str) -> list[GroupEntry]:
    """Each group of a column, with its size and whether it can be the reference or is set aside."""
    labels, blank = cases.groups(name), blanks(cases, name)
    reasons, small = set_aside(cases, name), tiny(cases, name)
    return [
        GroupEntry(
            group,
            count,
            count >= FEWEST_IN_REFERENCE and not blank[code] and code not in reasons,
            bool(small[code]),
            reasons.get(code, ""),
        )
        for code, (group, count) in enumerate(zip(labels.names, labels.counts.tolist(), strict=True))
    ]


def _entry(study: Study, setup: Setup, name: str, group: str) -> GroupEntry:
    cases = study.cases(setup)
    if (code := cases.groups(name).find(group)) is None:
        raise InputError(messages.unknown_group(name, group, cases.groups(name).names))
    return group_entries(cases, name)[code]


def with_reference(study: Study, setup: Setup, name: str, group: str | None) -> Setup:
    """None leaves it to the best-treated group."""
    if group is None:
        return setup.with_column(name, reference=None)
    if name not in setup.protected:
        raise InputError(not_protected(name))
    if not (entry := _entry(study, setup, name, group)).can_be_reference:
        raise InputError(messages.cannot_be_reference(name, FEWEST_IN_REFERENCE))
    return setup.with_column(name, reference=entry.name)


def with_set_aside(study: Study, setup: Setup, name: str, group: str, reason: str) -> Setup:
    entry, column = _entry(study, setup, name, group), setup.column(name)
    if not entry.can_be_set_aside:
        raise InputError(messages.too_large_to_set_aside(entry.cases, FEWEST_IN_REFERENCE, TINY_SHARE))
    if not reason.strip():
        raise InputError(messages.reason_needed())
    if entry.name == column.reference:
        raise InputError(messages.cannot_be_reference(name, FEWEST_IN_REFERENCE))
    others = (each for each in column.set_aside if each.group != entry.name)
    return setup.with_column(name, set_aside=(*others, SetAside(group=entry.name, reason=reason.strip())))


def with_comparison(
    study: Study, setup: Setup, name: str, breakdown: bool, reference: str | None, reasons: dict[str, str]
) -> Setup:
    """Replaces all that is said of how a column's groups are compared."""
    setup = setup.with_column(name, breakdown=breakdown, reference=None, set_aside=())
    for group, reason in reasons.items():
        setup = with_set_aside(study, setup, name, group, reason)
    return with_reference(study, setup, name, None if breakdown else reference)
