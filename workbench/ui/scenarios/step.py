"""One step of a scenario: its slider, its settings, and the columns and cases that it touches."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.selection import InGroups
from workbench.domain.setup import Step
from workbench.domain.wording import counted, shortened
from workbench.scenarios.steps import StepPlugin, fitting_columns, touched_columns
from workbench.sdk import Setting, Shift
from workbench.ui import messages
from workbench.ui.widgets.basics import (
    Choice,
    button,
    column,
    frame,
    label,
    literal,
    restyle,
    row,
    tip,
)
from workbench.ui.widgets.checklist import Checklist
from workbench.ui.widgets.flow import Flow
from workbench.ui.widgets.forms import Dialog, Form
from workbench.ui.widgets.slider import Slider
from workbench.workspace.scenarios.previews import StepView

_NOTCHES = 100
_MOST_CHIPS = 10


class StepEditor(QWidget):
    moved = Signal()
    """While the slider is held: worth a preview, but not yet a change to the study."""
    settled = Signal()
    removed = Signal()
    reordered = Signal(int)

    def __init__(self, step: Step, plugin: StepPlugin | None, cases: Cases, first: bool, last: bool) -> None:
        super().__init__()
        self.step, self._plugin, self._cases = step, plugin, cases
        self._columns = fitting_columns(cases.setup, plugin)
        title = plugin.title if plugin else step.plugin
        heading = label(title, "strong")
        heading.setToolTip(tip(plugin.explanation if plugin else ""))
        most = plugin.maximum if plugin else 1
        # A share of 5% must be a notch of its own, also where the slider ends at 99%.
        self.slider = Slider(title, most, 0.01 if 0.9 < most <= 1.5 else most / _NOTCHES)
        self.slider.setEnabled(bool(self._columns) or isinstance(plugin, Shift))
        self.slider.moved.connect(partial(self._slid, held=True))
        self.slider.settled.connect(partial(self._slid, held=False))
        self.setting = label(role="quiet")
        declared: Sequence[Setting] = getattr(plugin, "settings", ())
        self._choices = {
            each: Choice(each.title, partial(self._set, each), width=6)
            for each in declared
            if isinstance(plugin, Shift) and each.kind in ("choice", "column", "label")
        }
        for each, choice in self._choices.items():
            choice.setProperty("role", "small")
            choice.setToolTip(tip(each.title))
        self._others = [each for each in declared if each not in self._choices]
        tools = [
            button(sign, partial(self.reordered.emit, by), "link", f"Move {title} {way}")
            for sign, by, way, end in (("↑", -1, "up", first), ("↓", 1, "down", last))
            if not end
        ]
        top = row(
            heading,
            *tools,
            button("✕", self.removed.emit, "link", f"Remove the step {title}"),
            spacing=0,
            grow=0,
        )
        self.setLayout(
            column(
                frame("rule"),
                top,
                row(*self._choices.values(), spacing=5),
                self.slider,
                self.setting,
                self._chip_row(),
                spacing=5,
            )
        )
        self.show_step(step)

    def _chip_row(self) -> Flow:
        few = self._columns if len(self._columns) <= _MOST_CHIPS and self.step.columns is None else []
        self._chips = {name: button(shortened(name, 28), partial(self._toggle, name), "chip") for name in few}
        self._many = button("", self._choose_columns, "chip", "Choose the columns that this step changes")
        self._among = button("", self._choose_groups, "link", "Choose the cases that this step applies to")
        options = [button("Options…", self._edit_options, "link")] if self._others else []
        shown = [*(self._chips.values() if few or not self._columns else [self._many]), self._among, *options]
        self._flow = Flow()
        self._flow.set_items(shown)
        return self._flow

    def _touched(self) -> list[str]:
        return touched_columns(self._cases.setup, self.step, self._plugin)

    def show_step(self, step: Step) -> None:
        if self.slider.track.isSliderDown():
            return
        self.step = step
        self.slider.show_value(step.amount)
        touched = self._touched()
        for name, chip in self._chips.items():
            restyle(chip, "off", name not in touched)
            hint = "Click to leave it alone." if name in touched else "Left alone. Click to change it too."
            chip.setToolTip(tip(f"{name}\n{hint}"))
            chip.setAccessibleDescription(hint)
        some = (
            ", ".join(touched)
            if 0 < len(touched) <= 3
            else f"{len(touched)} of {counted(len(self._columns), 'column')}"
        )
        self._many.setText(literal(some, 40) + " ▾")
        self._among.setText(
            literal(f"Only where {step.among.describe()}", 44) if step.among else "For all cases ▾"
        )
        self._flow.arrange()

    def show_view(self, view: StepView) -> None:
        self.setting.setText(view.words)
        setup = self._cases.setup
        for each, choice in self._choices.items():
            usable = (
                c for c in setup.columns if c.role not in ("id", "weight", "follow_up", "answers", "outcome")
            )
            columns = [c.name for c in usable if c.kind in each.kinds or not each.kinds]
            names = {"choice": each.choices, "label": view.labels}.get(each.kind, columns)
            current = view.settings.get(each.name)
            unset = [] if current in names else [(None, "Any column" if each.kind == "column" else "Choose…")]
            choice.offer([*unset, *((name, name) for name in names)], current)

    def _change(self, **changes: Any) -> None:
        self.step = self.step.but(**changes)
        self.settled.emit()

    def _slid(self, *, held: bool) -> None:
        self.step = self.step.but(amount=self.slider.value)
        (self.moved if held else self.settled).emit()

    def _set(self, setting: Setting, value: Any) -> None:
        # A value of the old column means nothing in the new one.
        stale = {each.name for each in self._choices if each.kind == "label" and setting.kind == "column"}
        shown = {each.name: choice.value for each, choice in self._choices.items() if each.name not in stale}
        others = {each.name: self.step.settings.get(each.name) for each in self._others}
        self._change(
            settings={
                key: found
                for key, found in (shown | others | {setting.name: value}).items()
                if found is not None
            }
        )

    def _touch(self, names: Sequence[str]) -> None:
        if self.step.columns is None:
            self._change(locked=tuple(name for name in self._columns if name not in names))
        else:
            self._change(columns=tuple(names), locked=())

    def _toggle(self, name: str) -> None:
        self._touch([each for each in self._columns if (each in self._touched()) != (each == name)])

    def _choose_columns(self) -> None:
        ticks = Checklist("Columns")
        ticks.offer(self._columns, self._touched())
        intro = "This step changes the ticked columns and leaves the others alone."
        Dialog(self, "Columns", intro, ticks, apply=lambda: self._touch(ticks.ticked)).open()

    def _choose_groups(self) -> None:
        setup, ticks, among = self._cases.setup, Checklist("Groups"), self.step.among

        def show(name: Any) -> None:
            ticked = among.groups if among and among.column == name else ()
            ticks.offer(self._cases.groups(name).names if name else (), ticked)

        def apply() -> None:
            if which.value and not ticks.ticked:
                raise InputError(messages.no_group_ticked())
            self._change(
                among=InGroups(column=str(which.value), groups=tuple(ticks.ticked)) if which.value else None
            )

        which = Choice("Group column", show)
        which.offer(
            [(None, "All cases"), *((name, f"Only some groups of {name}") for name in setup.groups)],
            among and among.column,
        )
        show(which.value)
        intro = (
            "Errors often fall on some people more than others. Group columns are ticked on the Cases page."
        )
        Dialog(self, "Which cases does this step apply to?", intro, which, ticks, apply=apply).open()

    def _edit_options(self) -> None:
        assert self._plugin
        form = Form([each.name for each in self._cases.setup.columns]).ask_for(
            self._others, self.step.settings
        )
        Dialog(
            self,
            self._plugin.title,
            self._plugin.explanation,
            form,
            apply=lambda: self._change(settings=self.step.settings | form.values()),
        ).open()
