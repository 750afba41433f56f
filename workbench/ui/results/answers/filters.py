"""Which cases the Answers tab lists: by their marks, by a column, and by their words."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu, QWidget

from workbench.domain.wording import shortened
from workbench.results.answers.answer_sheet import AnswerSheet
from workbench.ui.widgets.basics import add_item, button, menu_button
from workbench.ui.widgets.flow import Flow

Test = Callable[[AnswerSheet], np.ndarray]
_QUICK = ("All", "Any wrong", "Models differ", "Unsure")
_MOST_VALUES = 40


def _by_marks(title: str, sheet: AnswerSheet) -> np.ndarray:
    return sheet.filters.get(title, sheet.filters["All"])


def _in_group(column: str, group: str, sheet: AnswerSheet) -> np.ndarray:
    labels = sheet.scored_set.groups(column)
    return labels.codes == (labels.names.index(group) if group in labels.names else -1)


class AnswerFilters(Flow):
    def __init__(self, changed: Callable[[], None]) -> None:
        super().__init__()
        self._changed, self._quick = changed, "All"
        self._added: dict[str, Test] = {}
        self._sheet: AnswerSheet | None = None

    def start_from(self, added: dict[str, Test], quick: str = "All") -> None:
        self._added, self._quick = added, quick

    def rows(self, sheet: AnswerSheet, matching: np.ndarray | None) -> np.ndarray:
        """The cases that pass. The buttons' counts are of those that pass the other filters."""
        self._sheet, among = sheet, sheet.filters["All"] if matching is None else matching
        for test in self._added.values():
            among = among & test(sheet)
        items: list[QWidget] = []
        for title in _QUICK:
            if title != "Models differ" or len(sheet.models) > 1:
                count = int((among & sheet.filters[title]).sum())
                made = button(f"{title} {count:,}", partial(self.choose, title), "toggle")
                made.setAccessibleName(title)
                made.setCheckable(True)
                made.setChecked(title == self._quick)
                items.append(made)
        for title in self._added:
            drop = partial(self._add, title, None)
            items.append(button(f"{shortened(title, 40)}  ✕", drop, "chip", f"Remove the filter: {title}"))
        self.set_items([*items, menu_button("+ Add filter", self._fill, "link")])
        return np.flatnonzero(among & sheet.filters[self._quick])

    def choose(self, title: str) -> None:
        self._quick = title
        self._changed()

    def _add(self, title: str, test: Test | None) -> None:
        if test:
            self._added[title] = test
        else:
            del self._added[title]
        self._changed()

    def _fill(self, menu: QMenu) -> None:
        sheet = self._sheet
        assert sheet
        for title, mask in sheet.filters.items():
            if title not in _QUICK and mask.any():
                add_item(
                    menu, f"{title} ({mask.sum():,})", partial(self._add, title, partial(_by_marks, title))
                )
        menu.addSeparator()
        for column in sheet.task.setup.columns:
            if not (column.group or (column.kind == "category" and column.role != "answers")):
                continue
            names = sheet.scored_set.groups(column.name).names
            if 1 < len(names) <= _MOST_VALUES:
                values = menu.addMenu(shortened(column.name, 40).replace("&", "&&"))
                for name in names:
                    test = partial(_in_group, column.name, name)
                    add_item(values, name, partial(self._add, f"{column.name}: {name}", test))
