"""The dialog for how each group column is compared."""

from PySide6.QtWidgets import QFormLayout, QWidget

from workbench.domain.setup import Column, Setup
from workbench.domain.wording import counted, quoted, shortened
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, column, label, scrolling, text_field
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.cases.edit_groups import GroupEntry, with_comparison

_USES = ((False, "Protected: check for equal treatment"), (True, "Breakdown: only split the figures"))


class _ColumnCard(Card):
    def __init__(self, settings: Column, entries: list[GroupEntry]) -> None:
        name = shortened(settings.name, 60)
        super().__init__(name)
        self.use = Choice(f"Use of {name}", lambda _: self._refresh(), width=30)
        self.use.offer(_USES, settings.breakdown)
        self.reference = Choice(f"Reference group of {name}", width=30)
        large = [each.name for each in entries if each.can_be_reference]
        self.reference.offer(
            [(None, "The best-treated group"), *((each, each) for each in large)],
            settings.reference if settings.reference in large else None,
        )
        form = QFormLayout()
        form.addRow(label("Use", wrap=False), self.use)
        form.addRow(label("Compare with", wrap=False), self.reference)
        self.reasons = {}
        for each in (each for each in entries if each.can_be_set_aside):
            line = text_field(f"Reason to set {each.name} aside in {name}", "Your reason, for the report")
            line.setText(each.reason)
            group = f"{quoted(shortened(each.name, 24))} ({counted(each.cases, 'case')})"
            form.addRow(label(f"Set {group} aside", wrap=False), line)
            self.reasons[each.name] = line
        self.body.addLayout(form)
        self._refresh()

    def _refresh(self) -> None:
        self.reference.setEnabled(not self.use.value)

    def chosen(self) -> tuple[bool, str | None, dict[str, str]]:
        reference = None if self.reference.value is None else str(self.reference.value)
        reasons = {group: line.text() for group, line in self.reasons.items() if line.text().strip()}
        return bool(self.use.value), reference, reasons


class GroupsDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, entries: dict[str, list[GroupEntry]]) -> None:
        self._session = session
        self.cards = {name: _ColumnCard(session.setup.column(name), each) for name, each in entries.items()}
        area = scrolling(column(*self.cards.values(), None, spacing=10))
        area.setMinimumHeight(min(60 + 150 * len(entries), 420))
        intro = "Sex, age and the like are protected. A product or a site is a breakdown."
        super().__init__(parent, "How are groups compared?", intro, area, apply=self._save)

    def _save(self) -> None:
        chosen, study = {name: card.chosen() for name, card in self.cards.items()}, self._session.study

        def edit(setup: Setup) -> Setup:
            for name, each in chosen.items():
                setup = with_comparison(study, setup, name, *each)
            return setup

        self._session.edit_later(edit)
