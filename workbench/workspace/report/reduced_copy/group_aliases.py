"""Stand-ins for the names of groups of under five people. The groups stay apart, so no figure moves."""

from collections.abc import Iterable

import pandas as pd

from workbench.domain.cases import Cases, people
from workbench.domain.frames import assigned
from workbench.domain.labels import label_text
from workbench.domain.score_mix import ScoreMix
from workbench.domain.setup import Column
from workbench.domain.small_groups import stand_in, stand_ins
from workbench.results.groups.membership import blanks
from workbench.workspace.report.reduced_copy.contents import Contents


def _only_groups(contents: Contents, name: str) -> bool:
    """A rule or a prompt needs the column's values as they are."""
    return not contents.setup.column(name).bands and {
        use for each, use in contents.needs() if each == name
    } == {"groups"}


class GroupAliases:
    """A group keeps its name where any of the tables has enough of it, or a criterion or slice names it."""

    def __init__(self, contents: Contents, frames: Iterable[pd.DataFrame]) -> None:
        review = contents.setup.review
        selections = [each.selection for each in review.slices] + [
            pin.selection for pin in review.layout.pins
        ]
        typed = {
            *(each.group for each in review.criteria),
            *(
                name
                for each in selections
                for clause in each.clauses
                for name in getattr(clause, "groups", ())
            ),
        }
        tables = [Cases(frame, contents.setup) for frame in frames]
        self._groups = contents.setup.groups
        self._names: dict[str, dict[str, str]] = {}
        for column in (name for name in contents.whole if _only_groups(contents, name)):
            small, public = dict[str, str](), set(typed)
            for cases in (each for each in tables if column in each.frame.columns):
                labels = cases.groups(column)
                rare = stand_ins(labels, people(cases, [column]))
                small |= rare
                unknown = blanks(cases, column)
                public |= {
                    name for code, name in enumerate(labels.names) if unknown[code] or name not in rare
                }
            if hidden := [name for name in small if name not in public]:
                self._names[column] = {name: stand_in(n) for n, name in enumerate(hidden, start=1)}

    def of(self, column: str, group: str) -> str:
        return self._names.get(column, {}).get(group, group)

    def in_cases(self, frame: pd.DataFrame) -> pd.DataFrame:
        def renamed(name: str) -> pd.Series:
            values = frame[name].astype(object)
            return values.map(lambda each: self.of(name, label_text(each)), na_action="ignore").astype("str")

        return assigned(frame, {name: renamed(name) for name in self._names if name in frame.columns})

    def in_mix(self, mix: ScoreMix) -> ScoreMix:
        """Without the reference's groups whose names the copy does not hold."""
        shown = (each for each in mix.groups if each.column in self._groups)
        return mix.but(groups=tuple(each for each in shown if self.of(each.column, each.group) == each.group))

    def in_column(self, column: Column) -> Column:
        if column.name not in self._names:
            return column
        aside = tuple(each.but(group=self.of(column.name, each.group)) for each in column.set_aside)
        reference = column.reference and self.of(column.name, column.reference)
        return column.but(kind="category", set_aside=aside, reference=reference)
