"""The dialog for the user's own words: for each of many outcomes, and for each decision."""

from collections.abc import Sequence

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from workbench.domain.wording import quoted, shortened
from workbench.ui.session import Session
from workbench.ui.widgets.basics import column, label, scrolling, text_field
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.cases.edit_naming import with_naming

_MOST_NAMED = 100


class NamingDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, classes: Sequence[str]) -> None:
        self._session, self._classes, naming = session, classes, session.setup.naming
        self._outcomes: dict[str, QLineEdit] = {}
        self._decisions: dict[str, QLineEdit] = {}
        grid = QGridLayout()
        for place, title in enumerate(
            ("In the file", "What happened", "What is done when a model predicts it")
        ):
            grid.addWidget(label(title, "quiet", wrap=False), 0, place)
        for line, name in enumerate(classes[:_MOST_NAMED], start=1):
            grid.addWidget(label(quoted(shortened(name, 24)), wrap=False), line, 0)
            kinds = (
                ("Outcome", self._outcomes, naming.outcomes),
                ("Decision", self._decisions, naming.decisions),
            )
            for place, (kind, fields, names) in enumerate(kinds):
                fields[name] = text_field(f"{kind} for {name}")
                fields[name].setText(names.get(name, ""))
                grid.addWidget(fields[name], line, place + 1)
        area = scrolling(column(grid, None))
        area.setMinimumHeight(min(50 + 40 * len(classes), 360))
        intro = "The results and the report use these words. They change no figure."
        super().__init__(parent, "What do you call them?", intro, area, apply=self._save)

    def _save(self) -> None:
        naming = self._session.setup.naming
        outcomes, decisions = (
            {name: fields[name].text() if name in fields else names.get(name, "") for name in self._classes}
            for fields, names in ((self._outcomes, naming.outcomes), (self._decisions, naming.decisions))
        )
        named = with_naming(
            self._session.setup, self._classes, outcomes, decisions, f"{naming.case}/{naming.cases}"
        )
        self._session.edit(lambda setup: setup.with_review(naming=named.review.naming))
