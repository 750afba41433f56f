"""Typing a rule of thumb as a further baseline."""

from PySide6.QtWidgets import QWidget

from workbench.baselines.rule_of_thumb import reading
from workbench.ui.session import Session
from workbench.ui.widgets.basics import text_field
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.models import rules_of_thumb

_HOW = (
    "A model should beat what your staff could do by hand. Name a column, a test (over, under, at "
    "least, at most, "
    "between, is, is not, contains, is blank), the word “means”, and an outcome. Join tests with “and” "
    "or “or”."
)


def ask_for_rule(parent: QWidget, session: Session) -> None:
    field = text_field("Rule", "amount over 10,000 means refuse")

    def apply() -> None:
        rule = rules_of_thumb.understood(session.study, session.setup, field.text())
        session.edit(lambda setup: rules_of_thumb.with_rule(session.study, setup, rule.text))
        session.tell("good", f"The rule is now among the simple methods. {reading(rule)}")

    Dialog(parent, "Compare with a rule of your own", _HOW, field, apply=apply).open()
