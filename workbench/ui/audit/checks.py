"""Items that are flagged, and the dialog that names the versions of parallel items."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from workbench.domain.audit import Parallel
from workbench.domain.errors import InputError
from workbench.domain.setup import Setup
from workbench.domain.wording import counted, listed
from workbench.intake.reading import read_table
from workbench.results.audit import item_flags, parallel_versions
from workbench.results.audit.item_flags import Flag
from workbench.results.audit.items import ItemAudit
from workbench.results.audit.parallel_versions import Parallels
from workbench.ui import messages
from workbench.ui.audit.base_tab import ItemTab
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import Choice, button, clear, column, label, row, scrolling
from workbench.ui.widgets.cards import Card, finding_row
from workbench.ui.widgets.checklist import Checklist
from workbench.ui.widgets.forms import Dialog
from workbench.workspace import unexpected_errors
from workbench.workspace.audit import items
from workbench.workspace.audit.benchrisk_answers import with_audit


class ChecksTab(ItemTab):
    shown = Signal()
    """Some flagged items have been selected."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._found: Parallels | None = None
        self._list = column(spacing=10)
        page = column(self._list, None)
        page.setContentsMargins(0, 10, 0, 0)
        self.setLayout(column(scrolling(page)))

    def refresh(self) -> None:
        def work(audit: ItemAudit) -> tuple[dict[str, list[Flag]], Parallels | None]:
            found = parallel_versions.parallels(audit.subject)
            return item_flags.checks(audit.subject, found), found

        self.audit(work, lambda found: self._show(*found))

    def _show(self, checks: dict[str, list[Flag]], found: Parallels | None) -> None:
        self._found = found
        clear(self._list)
        for title, raised in checks.items():
            card = self._versions_card(found) if title == item_flags.PARALLEL_TITLE else Card(title)
            for flag in raised:
                link = ("Show items", partial(self._open, flag)) if len(flag.rows) else None
                card.body.addWidget(
                    finding_row(flag.level, flag.message, link, "No issue" * (flag.level == "good"))
                )
            self._list.addWidget(card)

    def _versions_card(self, found: Parallels | None) -> Card:
        tools = [button("Change…" if found else "Name the versions…", self._ask)]
        if self.session.setup.audit.parallel:
            tools.append(button("Clear", partial(self.session.edit, partial(with_audit, parallel=None))))
        about = "Translations of one item must have the same right answer, and ask the same kind of question."
        return Card(item_flags.PARALLEL_TITLE, f"{about} {found.described if found else ''}", *tools)

    def _open(self, flag: Flag) -> None:
        self.pick(flag.rows, flag.about)
        self.shown.emit()

    def _ask(self) -> None:
        session, found = self.session, self._found
        how, names = found and found.how, [each.name for each in session.setup.columns]
        item, version = (
            Choice("Column that names the item", width=20),
            Choice("Column that names the version", width=20),
        )
        item.offer(
            ((name, name) for name in names),
            how.item if how else parallel_versions.likely_item(session.setup, names),
        )
        version.offer(
            [(None, "None: the cases are one version"), *((n, n) for n in names)], how and how.version
        )
        reference, same = (
            Choice("Version to compare with", width=20),
            Checklist("Columns that must be the same"),
        )
        known = [(each.name, each.name) for each in found.versions] if found else []
        reference.offer([(None, "English, or else the first"), *known], how and how.reference)
        same.offer(names, (how and how.columns) or ())
        same.list.setMinimumHeight(110)
        kept, added = how.files if how else (), list[Path]()
        chosen = label(listed(each.name for each in kept) or "None", "quiet")

        def add_files() -> None:
            added.extend(
                path
                for path in files.several_to_open(dialog, "Other versions", files.TABLES)
                if path not in added
            )
            every = [*(each.name for each in kept), *(path.name for path in added)]
            chosen.setText(f"{counted(len(every), 'file')}: {listed(every)}" if every else "None")

        def apply() -> None:
            if not (version.value or kept or added):
                raise InputError(messages.no_versions())
            given = {"item": item.value, "version": version.value, "reference": reference.value}
            asked = Parallel.model_validate({**given, "files": kept, "columns": tuple(same.ticked) or None})

            def edit(setup: Setup) -> Setup:
                return items.with_versions(session.study, setup, asked, [read_table(path) for path in added])

            session.edit_later(
                edit, lambda error: session.tell("problem", unexpected_errors.message_for(error))
            )

        dialog = Dialog(
            self,
            "Which items are versions of each other?",
            "The versions may be rows of the cases, told apart by a column such as the language, or "
            "further files.",
            row(label("The same item has the same", wrap=False), item, grow=1),
            row(label("Its version is named by", wrap=False), version, grow=1),
            row(button("Add files…", add_files), chosen, grow=1),
            row(label("Compare each with", wrap=False), reference, grow=1),
            label(
                "Columns that must be the same in each version. With none ticked, the outcome and every "
                "untranslated column of a few labels are compared.",
                "quiet",
            ),
            same,
            apply=apply,
        )
        dialog.open()
