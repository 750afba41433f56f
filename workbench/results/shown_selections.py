"""Which of the reviewer's selections a report can show, without giving a figure on under five people."""

from collections import defaultdict
from itertools import combinations

import numpy as np

from workbench.domain.small_groups import people_behind, singles_out, too_few
from workbench.results.selected_rows import Selected


class ShownSelections:
    """One for each report. A selection is held against the groups, and against those shown before it."""

    def __init__(self) -> None:
        self._shown: dict[str, list[np.ndarray]] = defaultdict(list)

    def admit(self, selected: Selected, *, by_group: bool = False) -> bool:
        """`by_group`: its figures are split by group."""
        scored_set = selected.scored_set
        setup, shown = scored_set.evaluation.setup, self._shown[scored_set.case_set.key]
        if not (selected.selection.clauses and scored_set.count):
            return True
        chosen = np.zeros(scored_set.size, dtype=bool)
        chosen[selected.rows()] = True
        counted = slice(None) if scored_set.counted is None else scored_set.counted
        units = scored_set.evaluation.cases.units
        units = None if units is None else units[scored_set.rows]
        chosen, people = chosen[counted], people_behind(units, scored_set.size)[counted]
        groups = [scored_set.groups(name).codes[counted] for name in setup.groups]
        # Of crossed groups, the small cells are known only together.
        crossed = [
            np.where(too_few(each, units)[each.codes], 0, each.codes + 1)[counted]
            for each in map(scored_set.groups, combinations(setup.groups, 2))
        ]
        cells = (
            chosen & (codes == code) for codes in groups if by_group for code in np.unique(codes[chosen])
        )
        added: list[np.ndarray] = []
        for each in (chosen, *cells):
            if singles_out(each, [*groups, *crossed, *shown, *added], people):
                return False
            added.append(each)
        shown += added
        return True
