"""The menu bar and its shortcuts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from workbench.domain.wording import duration
from workbench.ui import theme
from workbench.ui.steps import STEPS
from workbench.ui.widgets.basics import Action, add_item, finish_typing
from workbench.workspace import preferences

if TYPE_CHECKING:  # Too slow to import before the welcome page shows.
    from workbench.ui.study_view import StudyView

Keys = QKeySequence.StandardKey
_TIME_LIMITS = (30, 120, 600, 3_600, 86_400)


@dataclass(frozen=True)
class Commands:
    """What the menus ask of the window."""

    choose_table: Action
    choose_folder: Action
    choose_study: Action
    open_study: Callable[[Path], None]
    next_review: Action
    save_as: Action
    close_study: Action


class Menus:
    def __init__(self, window: QMainWindow, commands: Commands) -> None:
        self._window, self._commands = window, commands
        self._view: StudyView | None = None
        self._conditions: dict[QAction, Callable[[StudyView], object]] = {}
        bar = window.menuBar()
        self._file_menu(bar.addMenu("&File"))
        edit = bar.addMenu("&Edit")
        self._on_study(
            edit, "&Undo", Keys.Undo, lambda v: v.session.undo(), lambda v: v.session.study.can_undo
        )
        self._on_study(
            edit, "&Redo", Keys.Redo, lambda v: v.session.redo(), lambda v: v.session.study.can_redo
        )
        study = bar.addMenu("&Study")
        self._on_study(study, "&Run", "Ctrl+R", lambda view: view.session.run())
        self._on_study(study, "&Quick check", "Ctrl+Shift+R", lambda view: view.session.run(quick=True))
        self._on_study(study, "&Ask again", "Ctrl+Alt+R", lambda view: view.session.ask_again())
        self._on_study(study, "&Cancel the run", "Ctrl+.", lambda view: view.session.cancel_run())
        study.addSeparator()
        self._workers_menu(study.addMenu("&Processor cores for a run"))
        limits = study.addMenu("&Stop a model that hangs after")
        limits.aboutToShow.connect(partial(self._fill_time_limits, limits))
        self._conditions[limits.menuAction()] = lambda _: True
        self._view_menu(bar.addMenu("&View"))
        help_menu = bar.addMenu("&Help")
        self._add(help_menu, "&Manual", "F1", partial(self._manual, "index.md"))
        self._add(help_menu, "A &first review", None, partial(self._manual, "credit.md"))
        self._add(help_menu, "For &raters", None, partial(self._manual, "raters.md"))
        self._add(help_menu, "&Terms explained", None, lambda: _dialogs().show_terms(window))
        self._add(help_menu, "&Licences", None, partial(self._manual, "licences.md"))
        self._add(help_menu, "&About", None, lambda: _dialogs().show_about(window))
        self.apply_to(None)

    def _file_menu(self, menu: QMenu) -> None:
        commands = self._commands
        self._add(menu, "&New study from a table…", Keys.New, commands.choose_table)
        self._add(menu, "New study from a folder of &images…", None, commands.choose_folder)
        self._add(menu, "&Open study or packet…", Keys.Open, commands.choose_study)
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._fill_recent, recent))
        menu.addSeparator()
        self._on_study(
            menu, "Ne&xt review…", None, lambda _: commands.next_review(), lambda v: v.session.study.run
        )
        self._on_study(menu, "Save as a &template…", None, lambda v: v.cases.sources.save_template())
        self._on_study(menu, "Save study &as…", "Ctrl+Shift+S", lambda _: commands.save_as())
        self._on_study(menu, "Where is it &saved?", Keys.Save, self._say_where)
        self._on_study(
            menu, "&Export report…", "Ctrl+P", lambda v: v.exports.report(), lambda v: v.session.study.run
        )
        self._on_study(
            menu, "Export all &figures…", None, lambda v: v.exports.results(), lambda v: v.session.study.run
        )
        self._on_study(
            menu,
            "Export a copy for &mailing…",
            None,
            lambda v: v.exports.copy(),
            lambda v: v.session.study.run,
        )
        menu.addSeparator()
        self._add(menu, "&Plugins…", None, self.show_plugins)
        self._on_study(menu, "&Close study", "Ctrl+W", lambda _: commands.close_study())
        self._add(menu, "&Quit", "Ctrl+Q", self._window.close)

    def _workers_menu(self, menu: QMenu) -> None:
        group, chosen = QActionGroup(menu), preferences.workers()
        for count in preferences.worker_choices():
            text = "1 (least memory)" if count == 1 else f"{count} ({count} copies of each model in memory)"
            action = self._add(menu, text, None, partial(preferences.put, "workers", count))
            action.setCheckable(True)
            action.setChecked(count == chosen)
            group.addAction(action)

    def _fill_time_limits(self, menu: QMenu) -> None:
        from workbench.workspace.running import with_time_limit

        menu.clear()
        if not self._view:
            return
        session = self._view.session
        chosen = session.setup.review.time_limit
        for seconds in sorted({*_TIME_LIMITS, chosen}):
            edit = partial(with_time_limit, seconds=seconds)
            action = self._add(menu, duration(seconds), None, partial(session.edit, edit))
            action.setCheckable(True)
            action.setChecked(seconds == chosen)

    def _view_menu(self, menu: QMenu) -> None:
        for number, name in enumerate(STEPS, start=1):
            self._on_study(
                menu, name.title(), f"Ctrl+{number}", partial(lambda name, view: view.go(name), name)
            )
        menu.addSeparator()
        themes, group = menu.addMenu("&Theme"), QActionGroup(menu)
        for choice, wording in theme.CHOICES.items():
            action = self._add(themes, wording, None, partial(self._choose_theme, choice))
            action.setCheckable(True)
            action.setChecked(choice == preferences.get("theme", "system"))
            group.addAction(action)

    def _add(self, menu: QMenu, text: str, keys: Keys | str | None, act: Action) -> QAction:
        def triggered() -> None:
            finish_typing(self._window)
            act()

        action = menu.addAction(text)
        if keys is not None:
            action.setShortcut(QKeySequence(keys))
        action.triggered.connect(triggered)
        return action

    def _on_study(
        self,
        menu: QMenu,
        text: str,
        keys: Keys | str | None,
        act: Callable[[StudyView], object],
        when: Callable[[StudyView], object] = lambda _: True,
    ) -> None:
        self._conditions[self._add(menu, text, keys, lambda: self._view and act(self._view))] = when

    def apply_to(self, view: StudyView | None) -> None:
        """Enables what can now be done to the open study."""
        self._view = view
        for action, when in self._conditions.items():
            action.setEnabled(bool(self._view and when(self._view)))

    def _fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in preferences.recent_studies():
            add_item(menu, path.name, partial(self._commands.open_study, path))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def _say_where(self, view: StudyView) -> None:
        text = f"Every change is saved at once, in {view.session.study.file.path}"
        view.session.tell("good", text, ("Save elsewhere…", self._commands.save_as))

    def _choose_theme(self, choice: str) -> None:
        preferences.put("theme", choice)
        theme.apply(choice)

    def _manual(self, page: str) -> None:
        from workbench.ui.manual import Manual

        Manual(self._window, page).show()

    def show_plugins(self) -> None:
        _dialogs().show_plugins(self._window, self._view and self._view.session.study.registry)


def _dialogs() -> ModuleType:
    """Imported on first use, like the manual, so that the welcome page shows at once."""
    from workbench.ui import dialogs

    return dialogs
