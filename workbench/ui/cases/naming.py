"""The dialog for the user's own words: for each outcome, for each decision, and for a case."""

from collections.abc import Sequence

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from workbench.domain.naming import one_and_several
from workbench.domain.wording import quoted, shortened
from workbench.ui.session import Session
from workbench.ui.widgets.basics import column, label, row, scrolling, text_field
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.cases.edit_naming import with_naming

_MOST_NAMED = 100
_EXAMPLES = {True: ("such as defaulted", "such as declined"), False: ("such as repaid", "such as approved")}


class NamingDialog(Dialog):
    def __init__(
        self, session: Session, parent: QWidget, classes: Sequence[str], positive: str | None
    ) -> None:
        self._session, self._classes, naming = session, classes, session.setup.naming
        self._case = text_field("The cases are", "such as patients or applicants")
        regular = one_and_several(naming.cases) == (naming.case, naming.cases)
        self._case.setText(naming.cases if regular else f"{naming.case}/{naming.cases}")
        self._case.setToolTip("For an irregular plural, type both: mouse/mice.")
        self._outcomes: dict[str, QLineEdit] = {}
        self._decisions: dict[str, QLineEdit] = {}
        grid = QGridLayout()
        for place, title in enumerate(
            ("In the file", "What happened", "What is done when a model predicts it")
        ):
            grid.addWidget(label(title, "quiet", wrap=False), 0, place)
        for line, name in enumerate(classes[:_MOST_NAMED], start=1):
            examples = _EXAMPLES[name == positive] if len(classes) == 2 else ("", "")
            grid.addWidget(label(quoted(shortened(name, 24)), wrap=False), line, 0)
            kinds = (
                ("Outcome", self._outcomes, naming.outcomes),
                ("Decision", self._decisions, naming.decisions),
            )
            for place, (kind, fields, names) in enumerate(kinds):
                fields[name] = text_field(f"{kind} for {name}", examples[place])
                fields[name].setText(names.get(name, ""))
                grid.addWidget(fields[name], line, place + 1)
        area = scrolling(column(grid, None))
        area.setMinimumHeight(min(50 + 40 * len(classes), 360))
        noun = row(label("The cases are", wrap=False), self._case)
        intro = "The results and the report use these words. They change no figure."
        super().__init__(parent, "What do you call them?", intro, noun, area, apply=self._save)
        area.setHidden(not classes)

    def _save(self) -> None:
        naming = self._session.setup.naming
        outcomes, decisions = (
            {name: fields[name].text() if name in fields else names.get(name, "") for name in self._classes}
            for fields, names in ((self._outcomes, naming.outcomes), (self._decisions, naming.decisions))
        )
        named = with_naming(self._session.setup, self._classes, outcomes, decisions, self._case.text())
        self._session.edit(lambda setup: setup.with_review(naming=named.review.naming))
