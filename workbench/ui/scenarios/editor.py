"""A scenario as a stack of steps."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton

from workbench.domain.cases import Cases
from workbench.domain.setup import Scenario, Step
from workbench.domain.wording import counted, quoted
from workbench.registry import Registry
from workbench.scenarios.steps import StepPlugin, fitting_columns, step_plugins
from workbench.sdk import Search, Shift
from workbench.ui.scenarios.step import StepEditor
from workbench.ui.widgets.basics import add_item, clear, column, menu_button, row, scrolling
from workbench.ui.widgets.cards import Card

_FAMILIES = ("Numbers and categories", "Text", "Images", "The mix of cases", "Attacks")


def _family(plugin: StepPlugin) -> str:
    if isinstance(plugin, Shift | Search):
        return _FAMILIES[3 if isinstance(plugin, Shift) else 4]
    return _FAMILIES[2 if "image" in plugin.kinds else 1 if plugin.kinds == ("text",) else 0]


class Editor(Card):
    moved = Signal()
    changed = Signal(object)
    """The scenario's new steps."""

    def __init__(self, registry: Registry, more: QPushButton) -> None:
        self.included = QCheckBox("In the run")
        super().__init__("", " ", self.included, more)
        self._plugins, self._shape = step_plugins(registry), list[object]()
        self._cases: Cases | None = None
        self.editors: list[StepEditor] = []
        self._list, self._add = column(spacing=10), menu_button("+ Add step", self._fill_steps)
        self.body.addWidget(scrolling(column(self._list, row(self._add, None), None, spacing=12)), 1)
        self.setFixedWidth(370)

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(editor.step for editor in self.editors)

    def show_scenario(self, scenario: Scenario, cases: Cases, included: bool) -> None:
        self._cases = cases
        self.included.setChecked(included)
        self._add.setVisible(scenario.cases is None)
        about = "Steps apply from the top. Click a column to leave it alone."
        if other := scenario.cases:
            about = (
                f"The {counted(other.rows, 'case')} of {quoted(other.name)}, "
                "compared with yours as a separate sample."
            )
        self.say(scenario.title, about)
        shape: list[object] = [
            scenario.name,
            cases.setup.columns,
            [(step.plugin, step.columns is None) for step in scenario.steps],
        ]
        if shape != self._shape:
            self._shape, self.editors, last = shape, [], len(scenario.steps) - 1
            clear(self._list)
            for place, step in enumerate(scenario.steps):
                editor = StepEditor(step, self._plugins.get(step.plugin), cases, place == 0, place == last)
                editor.moved.connect(self.moved)
                editor.settled.connect(lambda: self.changed.emit(self.steps))
                editor.removed.connect(partial(self._move, place, None))
                editor.reordered.connect(partial(self._move, place))
                self.editors.append(editor)
                self._list.addWidget(editor)
        for editor, step in zip(self.editors, scenario.steps, strict=True):
            editor.show_step(step)

    def _move(self, place: int, by: int | None) -> None:
        steps = list(self.steps)
        step = steps.pop(place)
        if by is not None:
            steps.insert(place + by, step)
        self.changed.emit(tuple(steps))

    def _fill_steps(self, menu: QMenu) -> None:
        assert self._cases
        setup = self._cases.setup

        def fits(plugin: StepPlugin) -> bool:
            return (
                setup.traits.takes_plugin(plugin.tasks)
                if isinstance(plugin, Shift)
                else bool(fitting_columns(setup, plugin))
            )

        for family in _FAMILIES:
            plugins = [each for each in self._plugins.values() if _family(each) == family and fits(each)]
            submenu = menu.addMenu(family)
            submenu.setEnabled(bool(plugins))
            for plugin in sorted(plugins, key=lambda each: each.title):
                steps = (*self.steps, Step(plugin=plugin.name, amount=plugin.default))
                add_item(submenu, plugin.title, partial(self.changed.emit, steps))
