"""Typing or pasting a model that exists only on paper."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from workbench.domain.setup import ModelSpec
from workbench.domain.wording import listed
from workbench.ui.session import Session
from workbench.ui.widgets.basics import label, text_field
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.models import typed_formulas

_INTRO = "Type a formula, or paste a table of coefficients or points with its headings."
_EXAMPLE = """log odds = -4.2 + 0.05 × age + 0.7 × (smoker = yes)

or

Variable\tValue\tPoints
age\t<65\t0
age\t65+\t2
smoker\tyes\t1"""


def ask_for_formula(session: Session, parent: QWidget, spec: ModelSpec | None = None) -> None:
    """With `spec`, that model's formula is changed."""
    name, text = text_field("Name", "Name of the model"), QPlainTextEdit()
    text.setAccessibleName("Formula or table")
    text.setTabChangesFocus(True)
    text.setPlaceholderText(_EXAMPLE)
    if spec:
        name.setText(spec.name)
        name.setEnabled(False)
        text.setPlainText(typed_formulas.text_of(session.study, spec) or "")
    columns = label(f"Your columns: {listed(session.setup.named('input', 'withheld'), most=30)}.", "quiet")

    def apply() -> None:
        title, typed = name.text().strip() or "Formula", text.toPlainText()
        setup = typed_formulas.with_formula(session.study, session.setup, title, typed, replacing=bool(spec))
        session.edit(lambda _: setup)

    dialog = Dialog(parent, "Formula or scorecard", _INTRO, name, text, columns, apply=apply)
    dialog.resize(640, 500)
    dialog.open()
