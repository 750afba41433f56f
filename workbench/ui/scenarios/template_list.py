"""The templates that items are drawn from: ticking, editing and sharing them."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QWidget

from workbench.domain.language_scenario import ItemTemplate, LanguageScenario
from workbench.domain.wording import listed, shortened
from workbench.scenarios.language import languages, template_files
from workbench.ui.jobs import JobRunner
from workbench.ui.scenarios.template_dialog import TemplateDialog
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import add_item, button, column, label, menu_button, named, row, tip
from workbench.workspace.scenarios import edit_language_scenarios
from workbench.workspace.scenarios.item_template_form import BLANK


class TemplateList(QWidget):
    def __init__(
        self, session: Session, job_runner: JobRunner, change: Callable[[LanguageScenario], None]
    ) -> None:
        super().__init__()
        self._session, self._job_runner, self._change = session, job_runner, change
        self._files, self._probe = (
            session.job_runner(must_finish=True),
            edit_language_scenarios.offered(session.setup, "generated-tests"),
        )
        self._shown: list[ItemTemplate] = []
        self.list = named(QListWidget(), "Templates")
        self.list.setMinimumHeight(110)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(self._ticked)
        self.list.itemDoubleClicked.connect(self._edit)
        tools = (
            button("Edit…", self._edit, "link"),
            button("New…", self._new, "link"),
            menu_button("File ▾", self._fill_menu, "link"),
        )
        self.setLayout(
            column(row(label("Templates", "strong"), *tools, spacing=2, grow=0), self.list, spacing=3)
        )

    def show_probe(self, probe: LanguageScenario) -> None:
        self._probe, shown = probe, list(probe.templates)
        self.list.blockSignals(True)
        if shown != self._shown:
            self._shown = shown
            self.list.clear()
            self.list.addItems([""] * len(shown))
            self.list.setCurrentRow(0)
        for place, each in enumerate(shown):
            item, lacks = self.list.item(place), [c for c in probe.languages if c not in each.phrasings]
            item.setText(shortened(f"{'(not translated) ' * bool(lacks)}{each.context}: {each.title}", 90))
            writer = " Model-written." * (each.author == "model")
            item.setToolTip(tip(f"{each.title}. In {listed(map(languages.title, each.phrasings))}.{writer}"))
            item.setCheckState(
                Qt.CheckState.Unchecked if each.name in probe.resting else Qt.CheckState.Checked
            )
        self.list.blockSignals(False)

    def _ticked(self, item: QListWidgetItem) -> None:
        name = self._shown[self.list.row(item)].name
        resting = set(self._probe.resting) - {name} | (
            {name} if item.checkState() == Qt.CheckState.Unchecked else set()
        )
        self._change(self._probe.but(resting=tuple(sorted(resting))))

    def _edit(self) -> None:
        if (place := self.list.currentRow()) < 0:
            return

        def keep(new: ItemTemplate) -> None:
            templates = self._probe.templates
            self._change(self._probe.but(templates=(*templates[:place], new, *templates[place + 1 :])))

        TemplateDialog(self, self._job_runner, self._shown[place], keep).open()

    def _new(self) -> None:
        TemplateDialog(self, self._job_runner, BLANK, lambda new: self._add((new,))).open()

    def _add(self, new: tuple[ItemTemplate, ...]) -> None:
        self._change(edit_language_scenarios.with_templates(self._probe, new))

    def _fill_menu(self, menu: QMenu) -> None:
        names = tuple(sorted(each.name for each in self._shown))
        add_item(menu, "Add templates from a file…", self._open)
        add_item(menu, "Save the ticked templates…", self._save)
        menu.addSeparator()
        add_item(menu, "Tick all", lambda: self._change(self._probe.but(resting=())))
        add_item(menu, "Tick none", lambda: self._change(self._probe.but(resting=names)))

    def _open(self) -> None:
        if path := files.to_open(self, "Open item templates", f"Item templates (*{template_files.SUFFIX})"):
            self._files.start(lambda *_: template_files.read_file(path), self._add)

    def _save(self) -> None:
        probe = self._probe
        if path := files.to_save(
            self, "Save item templates", "Templates", {template_files.SUFFIX: "Item templates"}
        ):
            self._files.start(
                lambda *_: edit_language_scenarios.save_templates(probe, path),
                lambda _: self._session.tell("good", f"Saved {path}."),
            )
