"""What the answers to an imported question mean: which is the good one, and which are critical."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLayout, QWidget

from workbench.domain.rating.rubric import RubricQuestion
from workbench.domain.wording import quoted, shortened
from workbench.ui.widgets.basics import Choice, column, label, literal, row
from workbench.ui.widgets.flow import Flow
from workbench.workspace.rating import import_plan

_DIRECTED = ("scale", "yes-no", "category")


class ImportedScales:
    """By the question's title, so that the choices outlast each new reading of the file."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._better: dict[str, int | None] = {}
        self.critical: dict[str, tuple[str, ...]] = {}

    @property
    def lower_is_better(self) -> tuple[str, ...]:
        return tuple(title for title, better in self._better.items() if better == -1)

    def undecided(self, question: RubricQuestion) -> bool:
        return question.kind in _DIRECTED and not self._better.get(question.title)

    def fields(self, question: RubricQuestion) -> QLayout:
        words = label(import_plan.described(question))
        if question.kind not in _DIRECTED:
            return row(words)
        first = "Yes" if question.kind == "yes-no" else quoted(shortened(question.values[0], 20))
        good, bad = ("High is good", "High is bad")
        if question.kind != "scale":
            good, bad = f"{first} is good", f"{first} is bad"
        name = shortened(question.title, 60)
        direction = Choice(f"{name}: good or bad", partial(self._turn, question), width=16)
        direction.offer(((None, "Good or bad?"), (1, good), (-1, bad)), self._better.get(question.title))
        if question.kind == "scale":
            return row(words, direction, self._threshold(question, name), grow=0)
        return column(row(words, direction, grow=0), self._ticks(question, name), spacing=0)

    def _threshold(self, question: RubricQuestion, name: str) -> QWidget:
        """A scale can have a hundred points, so they are taken from its bad end."""
        points, beyond = question.values[:: question.better], "less" if question.better > 0 else "more"
        offered = [
            (points[: at + 1], f"Critical: {point}" + f" or {beyond}" * bool(at))
            for at, point in enumerate(points[:-1])
        ]
        made = Choice(f"{name}: critical", partial(self._mark, question), width=18)
        made.offer([((), "No point is critical"), *offered], self.critical.get(question.title))
        made.setEnabled(not self.undecided(question))
        # Another scale has other points, and what counts must be what is shown.
        if self.critical.get(question.title) and not made.value:
            del self.critical[question.title]
            self._changed()
        return made

    def _ticks(self, question: RubricQuestion, name: str) -> QWidget:
        made, boxes = Flow(), []
        for option in question.options:
            boxes.append(box := QCheckBox(literal(f"{quoted(option.title)} is critical")))
            box.setAccessibleName(f"{name}: {option.title} is critical")
            box.setChecked(option.value in self.critical.get(question.title, ()))
            box.clicked.connect(partial(self._tick, question, option.value))
        made.set_items(boxes)
        return made

    def _turn(self, question: RubricQuestion, better: int | None) -> None:
        self._better[question.title] = better
        self._changed()

    def _mark(self, question: RubricQuestion, values: tuple[str, ...]) -> None:
        self.critical[question.title] = values
        self._changed()

    def _tick(self, question: RubricQuestion, value: str, *_: object) -> None:
        self._mark(question, tuple({*self.critical.get(question.title, ())} ^ {value}))
