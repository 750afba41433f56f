"""Versions of the same items, such as translations, held against each other where they must agree."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.domain.audit import Parallel
from workbench.domain.cached import cached_property
from workbench.domain.labels import label_key
from workbench.domain.message import NO_MESSAGE
from workbench.domain.setup import Setup
from workbench.domain.wording import listed, quoted
from workbench.results.audit import row_matching
from workbench.results.audit.audited_items import AuditedItems
from workbench.results.audit.messages import items as messages

_LANGUAGE = re.compile(r"(^|[\W_])(lang|language|locale)$", re.IGNORECASE)
_ENGLISH = re.compile(r"(^|[\W_])(en|eng|english)($|[\W_])", re.IGNORECASE)
_ITEM = re.compile(r"(^|[\W_])(id|idx|index|item|key)$", re.IGNORECASE)
_MOST_LABELS = 20
MOST_VERSIONS = 200


@dataclass(frozen=True, eq=False)
class Version:
    name: str
    frame: pd.DataFrame
    rows: np.ndarray
    """Where each of its items stands among the cases, or -1."""


@dataclass(frozen=True, eq=False)
class Difference:
    """One column of one version against the reference."""

    version: str
    column: str
    compared: int
    """The items that both have, with this column filled in."""
    items: np.ndarray
    rows: np.ndarray
    always: str
    """The one value that this version has throughout, if the reference varies."""


def likely_item(setup: Setup, names: list[str]) -> str | None:
    """Which of those columns probably says what item a row is a version of."""
    known = (name for name in (setup.only("id"), setup.only("unit")) if name in names)
    return next(known, None) or next((name for name in names if _ITEM.search(name)), None)


def guessed(subject: AuditedItems) -> Parallel | None:
    """Only a language is taken to mark versions: a person's visits share an id too, and may well differ."""
    frame = subject.cases.frame
    for probe in subject.setup.probes:
        if (
            probe.kind == "languages"
            and (pair := probe.columns.get("pair"))
            and probe.columns.get("language")
        ):
            return Parallel(item=pair, version=probe.columns["language"])
    version = next((name for name in frame.columns if _LANGUAGE.search(name)), None)
    if version is None or not 1 < frame[version].nunique() <= MOST_VERSIONS:
        return None
    repeated = [name for name in frame.columns if name != version and frame[name].dropna().duplicated().any()]
    item = likely_item(subject.setup, repeated)
    if item is None or frame[frame[item].notna()].duplicated([item, version]).any():
        return None
    return Parallel(item=item, version=version)


class Parallels:
    """`problem` says why nothing could be compared."""

    def __init__(self, subject: AuditedItems, how: Parallel) -> None:
        self._subject, self.how = subject, how
        absent = [
            name for name in (how.item, how.version) if name and name not in subject.cases.frame.columns
        ]
        self.versions = [] if absent else self._versions()
        self.problem = NO_MESSAGE
        if absent:
            self.problem = messages.no_such_column(absent[0])
        elif not 1 < len(self.versions) <= MOST_VERSIONS:
            self.problem = messages.version_count(len(self.versions), MOST_VERSIONS)
        elif not any(self._pairs.values()):
            self.problem = messages.no_shared_item(how.item)
        elif not self.differences:
            self.problem = messages.no_shared_column()

    def _versions(self) -> list[Version]:
        subject, how = self._subject, self.how
        frame, everything = subject.cases.frame, np.arange(len(subject.cases))
        assert subject.setup.cases
        found = [Version(subject.setup.cases.name, frame, everything)]
        if how.version:
            parts = frame.groupby(row_matching.texts(frame[how.version])).indices
            found = [Version(str(name), frame.iloc[rows], rows) for name, rows in parts.items()]
        for table in how.files:
            theirs = subject.frame_of(table)
            rows = row_matching.places(*(row_matching.keys(each, [how.item]) for each in (theirs, frame)))
            found.append(Version(table.name, theirs, rows))
        return found

    @cached_property
    def reference(self) -> Version:
        chosen = (each for each in self.versions if each.name == self.how.reference)
        english = (each for each in self.versions if _ENGLISH.search(each.name))
        first = min(self.versions, key=lambda each: each.rows[0]) if self.how.version else self.versions[0]
        return next(chosen, None) or next(english, first)

    @cached_property
    def _pairs(self) -> dict[Version, tuple[np.ndarray, np.ndarray] | None]:
        """For each other version, the places of the items that it shares, in it and in the reference."""
        known, found = row_matching.keys(self.reference.frame, [self.how.item]), {}
        for version in self.versions:
            if version is not self.reference:
                places = row_matching.places(row_matching.keys(version.frame, [self.how.item]), known)
                shared = np.flatnonzero(places >= 0)
                found[version] = (shared, places[shared]) if len(shared) else None
        return found

    @property
    def described(self) -> str:
        if self.problem:
            return ""
        columns = listed(map(quoted, dict.fromkeys(each.column for each in self.differences)))
        return (
            f"{len(self.versions)} versions, matched by {quoted(self.how.item)}, are held against "
            f"{quoted(self.reference.name)} on {columns}."
        )

    def unmatched(self) -> dict[str, int]:
        """How many items stand in only one of a version and the reference."""
        size = len(self.reference.frame)
        found = {
            version.name: len(version.frame) + size - (len(pair[0]) + len(set(pair[1])) if pair else 0)
            for version, pair in self._pairs.items()
        }
        return {name: count for name, count in found.items() if count}

    def _must_agree(self, column: str, ours: np.ndarray, theirs: np.ndarray) -> bool:
        if self.how.columns is not None:
            return column in self.how.columns
        role = next((each.role for each in self._subject.setup.columns if each.name == column), "ignored")
        labels = set(theirs)
        few = len(labels) <= min(_MOST_LABELS, len(theirs) / 2)
        # A translated column has words of its own, and is meant to differ.
        untranslated = np.mean([each in labels for each in ours]) >= (0.5 if role == "outcome" else 0.9)
        return role != "answers" and (few or role == "outcome") and bool(untranslated)

    @cached_property
    def differences(self) -> list[Difference]:
        """Every comparison made, those with no difference too, and the worst first."""
        found, reference = [], self.reference
        columns = [name for name in reference.frame.columns if name not in (self.how.item, self.how.version)]
        for column in columns:
            wanted = row_matching.texts(reference.frame[column], label_key)
            for version, pair in self._pairs.items():
                if pair is None or column not in version.frame.columns:
                    continue
                ours, theirs = row_matching.texts(version.frame[column], label_key)[pair[0]], wanted[pair[1]]
                filled = pd.notna(ours) & pd.notna(theirs)
                ours, theirs, places = ours[filled], theirs[filled], pair[0][filled]
                if filled.any() and self._must_agree(column, ours, theirs):
                    differing = places[ours != theirs]
                    stuck = len(set(ours)) == 1 < len(set(theirs))
                    always = str(row_matching.texts(version.frame[column])[places[0]]) if stuck else ""
                    items = row_matching.texts(version.frame[self.how.item])[differing]
                    rows = version.rows[differing]
                    found.append(Difference(version.name, column, len(ours), items, rows[rows >= 0], always))
        return sorted(found, key=lambda each: -len(each.items))


def parallels(subject: AuditedItems) -> Parallels | None:
    """The items' parallel versions, as the user set them up or as guessed. None where there are none."""
    # A reduced copy may have lost the very column that differs, and would then look sound.
    how = subject.setup.audit.parallel or (None if subject.setup.review.reduced_from else guessed(subject))
    return Parallels(subject, how) if how else None
