"""Going back to an earlier selection, and keeping one under a name."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from workbench.domain.errors import InputError
from workbench.domain.review_settings import SavedSlice
from workbench.domain.selection import Selection
from workbench.domain.setup import Setup
from workbench.domain.wording import shortened
from workbench.results.evaluation import Evaluation
from workbench.results.selected_rows import applicable
from workbench.ui import messages
from workbench.ui.session import Session
from workbench.ui.widgets.basics import add_item, text_field
from workbench.ui.widgets.forms import Dialog

_MOST_STEPS = 100


class SelectionHistory(QObject):
    """The selections so far. Every tab of a study shares one."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._steps = session, [session.study.selection]
        self._ground = self._meaning()
        session.selected.connect(self._note)

    @classmethod
    def of(cls, session: Session) -> "SelectionHistory":
        return session.findChild(cls) or cls(session)

    def _meaning(self) -> object:
        """Where this changes, picked rows and bins of chances stand for other cases."""
        study = self._session.study
        return study.runs and study.runs[-1].setup.cases, study.setup.outcome, study.setup.positive

    def _keep_current(self) -> None:
        if self._ground != (ground := self._meaning()):
            self._ground, self._steps = ground, [self._session.study.selection]

    def _note(self) -> None:
        self._keep_current()
        if self._session.study.selection != self._steps[-1]:
            self._steps = [*self._steps, self._session.study.selection][-_MOST_STEPS:]

    @property
    def can_undo(self) -> bool:
        self._keep_current()
        return len(self._steps) > 1

    def undo(self) -> None:
        if self.can_undo:
            self._steps.pop()
            self._session.select(self._steps[-1])


def _without(name: str, setup: Setup) -> Setup:
    return setup.with_review(slices=tuple(each for each in setup.review.slices if each.name != name))


def _save(parent: QWidget, session: Session, selection: Selection) -> None:
    field = text_field("Name of the slice")
    field.setText(shortened(words := selection.describe(session.setup.naming), 60))

    def apply() -> None:
        if not (name := field.text().strip()):
            raise InputError(messages.unnamed_slice())
        if any(each.name == name for each in session.setup.review.slices):
            raise InputError(messages.slice_name_taken(name))
        saved = SavedSlice(name=name, selection=selection)
        session.edit(lambda setup: setup.with_review(slices=(*setup.review.slices, saved)))

    intro = f"Cases where {words}. The report gives each model’s figure on every saved slice."
    Dialog(parent, "Save this slice", intro, field, apply=apply).open()


def fill_menu(
    parent: QWidget, session: Session, evaluation: Evaluation, selection: Selection, menu: QMenu
) -> None:
    def show(saved: SavedSlice) -> None:
        if applicable(saved.selection, evaluation) == saved.selection:
            session.select(saved.selection)
        else:
            session.tell("caution", messages.slice_out_of_date(saved.name))

    slices = session.setup.review.slices
    for each in slices:
        add_item(menu, each.name, partial(show, each))
    menu.addSeparator()
    # Rows picked one by one would be other cases in another table.
    if selection.clauses and selection.clause("cases") is None:
        add_item(menu, "Save this slice…", partial(_save, parent, session, selection))
    elif not slices:
        menu.addAction("Add a filter first, then save it here").setEnabled(False)
    if slices:
        forget = menu.addMenu("Delete")
        for each in slices:
            add_item(forget, each.name, partial(session.edit, partial(_without, each.name)))
