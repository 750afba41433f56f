"""Which of the reviewer's selections a report can show, without giving a figure on under five people."""

from collections import defaultdict

import numpy as np

from workbench.domain.small_groups import FEWEST_PEOPLE, singles_out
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
        chosen, groups = chosen[counted], [scored_set.groups(name).codes[counted] for name in setup.groups]
        sizes = (np.bincount(2 * codes + chosen) for codes in groups if by_group)
        if singles_out(chosen, shown, groups) or any(each[each > 0].min() < FEWEST_PEOPLE for each in sizes):
            return False
        shown.append(chosen)
        return True
