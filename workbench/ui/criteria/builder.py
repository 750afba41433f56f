"""Building one criterion from menus, with the sentence shown as it grows."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from workbench.domain.criterion import MAIN, Criterion
from workbench.domain.errors import InputError
from workbench.findings.criterion_text import demand
from workbench.ui.widgets.basics import Choice, holding, label, row, text_field
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.criteria import menus
from workbench.workspace.criteria.menus import Menus


class CriterionDialog(Dialog):
    def __init__(
        self, parent: QWidget, offered: Menus, start: Criterion | None, keep: Callable[[Criterion], object]
    ) -> None:
        self._offered = offered
        names = ("Measure", "Must", "For which cases", "Under which conditions")
        self._measure, self._must, self._cases, self._under = (
            Choice(name, self._update, width=44) for name in names
        )
        self._limit, self._unit, self.sentence = text_field("Limit"), label(wrap=False), label(role="title")
        self._limit.setFixedWidth(110)
        self._limit.textChanged.connect(self._say)
        self._meaning, self._form = label(role="quiet"), QFormLayout()
        self._amount = holding(row(self._limit, self._unit, None))
        for title, field in (
            ("Measure", self._measure),
            ("", self._meaning),
            ("It must", self._must),
            ("Limit", self._amount),
            ("For", self._cases),
            ("Under", self._under),
        ):
            self._form.addRow(label(title, wrap=False), field)
        for each, height in ((self._meaning, 34), (self.sentence, 58)):
            each.setMinimumHeight(height)
        intro = "It is met only when the figure’s whole 95% range is on the right side of the limit."
        super().__init__(
            parent,
            "What must a model do?",
            intro,
            self._form,
            self.sentence,
            apply=lambda: keep(self._criterion()),
        )
        self._measure.offer(offered.measures(), start.metric if start else offered.usual)
        self._offer(*menus.choices_of(start) if start else (None, None, None))
        if start:
            self._limit.setText(offered.limit_as_typed(start))

    def _offer(self, must: Any, cases: Any, under: Any) -> None:
        offered, name = self._offered, str(self._measure.value)
        self._must.offer(offered.musts(name), must)
        must = str(self._must.value)
        self._cases.offer(offered.cases(name, must), cases)
        self._under.offer(offered.conditions(name), under)
        self._meaning.setText(
            "Whichever measure the Verdict tab is set to."
            if name == MAIN
            else offered.known[name].words.explanation
        )
        self._unit.setText(offered.unit(name, must))
        self._form.setRowVisible(self._amount, must != menus.BEAT_BASELINES and must != menus.BEAT_CURRENT)
        self._say()

    def _update(self, _: object) -> None:
        self._offer(self._must.value, self._cases.value, self._under.value)

    def _criterion(self) -> Criterion:
        chosen: list[Any] = [each.value for each in (self._measure, self._must, self._cases, self._under)]
        return self._offered.criterion(*chosen, typed=self._limit.text())

    def _say(self) -> None:
        try:
            self.sentence.setText(demand(self._criterion(), self._offered.task) + ".")
            self.notice.hide()
        except InputError:
            self.sentence.setText("")
