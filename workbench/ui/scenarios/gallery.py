"""The scenarios on offer, and the ways to get more."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from workbench.domain.errors import InputError
from workbench.domain.language_scenario import LanguageScenario
from workbench.domain.setup import Scenario, Setup
from workbench.domain.table import Table
from workbench.domain.wording import shortened
from workbench.scenarios import templates
from workbench.scenarios.language import template_files
from workbench.scenarios.language.descriptions import OFFERED
from workbench.scenarios.language.own_questions import ALL_WAYS
from workbench.scenarios.templates import Template
from workbench.sdk import Setting
from workbench.ui import messages
from workbench.ui.cases.sources import read_into
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import add_item, clear, column, row, scrolling
from workbench.ui.widgets.cards import Tile
from workbench.ui.widgets.forms import Dialog, Form
from workbench.workspace.scenarios import edit_language_scenarios, edit_scenarios

_ON_TILES = 5


def _tile_of(probe: LanguageScenario) -> str:
    return ALL_WAYS if probe.kind == "questions" else probe.name


class Gallery(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._study, self._job_runner = session, session.study, session.job_runner()
        # The tile that suits the cases best comes first.
        kinds = {column.kind for column in session.setup.columns if column.role == "input"}
        first = "poor-images" if "image" in kinds else ""
        self._templates = sorted(templates.templates(), key=lambda each: each.name != first)
        self._untouched = {
            each.name: templates.as_scenario(each, {}, self._study.registry)
            for each in self._templates[:_ON_TILES]
        }
        self.name = ""
        self._fitted_to: object = None
        self._tiles: dict[str, Tile] = {}
        self._row = row(spacing=8)
        self._area = scrolling(self._row)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self._area))

    @property
    def scenario(self) -> Scenario:
        return self._offered().get(self.name) or next(iter(self._untouched.values()))

    @property
    def probe(self) -> LanguageScenario | None:
        """The chosen one, if it is a scenario for language models."""
        chosen = self.name in self._probe_names() and self.name not in self._offered()
        return edit_language_scenarios.offered(self._session.setup, self.name) if chosen else None

    @property
    def _for_language(self) -> bool:
        return self._session.setup.traits.language

    def _offered(self) -> dict[str, Scenario]:
        own = {each.name: each for each in (*self._session.setup.scenarios, *self._session.setup.resting)}
        return ({} if self._for_language else self._untouched) | dict(sorted(own.items()))

    def _probe_names(self) -> list[str]:
        setup = self._session.setup
        own = {self.name, *map(_tile_of, setup.probes)}
        return [name for name in OFFERED if self._for_language or name in own]

    def _on_tiles(self) -> dict[str, tuple[str, str]]:
        """Each one's title and summary."""
        stresses = {name: (each.title, each.summary) for name, each in self._offered().items()}
        asked = {name: OFFERED[name][1:] for name in self._probe_names()}
        return asked | stresses if self._for_language else stresses | asked

    def choose(self, name: str) -> None:
        self.name = name
        self.changed.emit()

    def refresh(self) -> None:
        setup = self._session.setup
        offered, narrow = self._on_tiles(), self._for_language
        running = [
            *(_tile_of(each) for each in setup.probes if each.included),
            *(s.name for s in setup.scenarios),
        ]
        self.name = next(name for name in (self.name, *running, *offered) if name in offered)
        if [(name, title) for name, (title, _) in offered.items()] != [
            (n, t.accessibleName()) for n, t in self._tiles.items()
        ]:
            clear(self._row)
            self._tiles = {
                name: Tile(shortened(title, 20 if narrow else 24), "", partial(self.choose, name))
                for name, (title, _) in offered.items()
            }
            for name, tile in self._tiles.items():
                tile.setAccessibleName(offered[name][0])
                tile.setCheckable(True)
                tile.setMinimumWidth(168 if narrow else 198)
                tile.setFixedHeight(56)
                self._row.addWidget(tile, 1, Qt.AlignmentFlag.AlignTop)
                tile.show()
            self.setFixedHeight(56 if len(offered) <= _ON_TILES + narrow else 68)
            self._area.widget().adjustSize()  # type: ignore[union-attr]
        for name, tile in self._tiles.items():
            tile.setChecked(name == self.name)
            tile.set_detail(
                "✓ In the run" if name in running else shortened(offered[name][1], 23 if narrow else 29)
            )
        self._area.ensureWidgetVisible(self._tiles[self.name], 0, 0)
        self._fit_untouched(setup)

    def _fit_untouched(self, setup: Setup) -> None:
        if self._for_language or self._fitted_to == (setup.columns, setup.task, setup.positive):
            return
        self._fitted_to = setup.columns, setup.task, setup.positive

        def done(found: list[Scenario]) -> None:
            self._untouched |= {each.name: each for each in found}
            self.changed.emit()

        self._job_runner.start(
            lambda *_: [
                edit_scenarios.fitted(self._study, setup, each, {}) for each in self._templates[:_ON_TILES]
            ],
            done,
        )

    def fill_menu(self, menu: QMenu) -> None:
        for each in self._templates[0 if self._for_language else _ON_TILES :]:
            if not each.field:
                add_item(menu, f"{each.title}: {each.summary.lower()}", partial(self._ask_for_parts, each))
        fields = menu.addMenu("For a field of work")
        for each in self._templates:
            if each.field:
                add_item(fields, f"{each.title}: {each.summary.lower()}…", partial(self._ask_for_parts, each))
        if not self._for_language:
            language = menu.addMenu("For language models")
            for name, (_, title, summary) in OFFERED.items():
                add_item(language, f"{title}: {summary.lower()}", partial(self.choose, name))
        menu.addSeparator()
        add_item(menu, "Real cases from another file…", self._choose_other_cases)
        add_item(menu, "From a template file…", self._choose_template)
        add_item(
            menu, "Empty scenario", partial(self._add, Template(name="my-scenario", title="My scenario"), {})
        )

    def _choose_template(self) -> None:
        if path := files.to_open(
            self, "Open a scenario template", f"Scenario templates (*{templates.SUFFIX})"
        ):
            self.open_template(path)

    def open_template(self, path: Path) -> None:
        try:
            if path.suffix.lower() == template_files.SUFFIX:
                self._add_items(path)
            else:
                self._ask_for_parts(templates.read_template(path))
        except InputError as error:
            self._session.failed.emit(error)

    def _add_items(self, path: Path) -> None:
        """They wait in the list of templates: whether the scenario runs is left to the user."""
        fresh = edit_language_scenarios.offered(self._session.setup, "generated-tests")
        fresh = edit_language_scenarios.with_templates(fresh, template_files.read_file(path))
        self._session.edit(lambda setup: edit_language_scenarios.with_language_scenario(setup, fresh))
        self.choose(fresh.name)

    def _ask_for_parts(self, template: Template) -> None:
        setup = self._session.setup
        if not template.parts:
            self._add(template, {})
            return
        settings = [
            Setting(
                name=part.name,
                title=shortened(part.title, 60),
                kind="choice",
                choices=tuple(templates.candidates(part, setup)),
            )
            for part in template.parts
        ]
        form = Form().ask_for(settings, templates.guess_parts(template, setup))

        def apply() -> None:
            if not templates.as_scenario(template, form.values(), self._study.registry).steps:
                raise InputError(messages.no_part_chosen())
            self._add(template, form.values())

        intro = "Which of your columns plays each part? Steps for a part that is not set are left out."
        Dialog(self, template.title, intro, form, apply=apply).open()

    def _show_newest(self) -> None:
        self.choose(self._session.setup.scenarios[-1].name)

    def _add(self, template: Template, parts: Mapping[str, str]) -> None:
        def edit(setup: Setup) -> Setup:
            scenario = edit_scenarios.fitted(self._study, setup, template, parts)
            return edit_scenarios.with_scenario(
                setup, edit_scenarios.freely_named(scenario, edit_scenarios.names_taken(setup))
            )

        self._session.edit_later(edit, then=self._show_newest)

    def _choose_other_cases(self) -> None:
        if path := files.to_open(self, "Choose a file of real cases with the same columns", files.TABLES):
            self.add_other_cases(path)

    def add_other_cases(self, path: Path) -> None:
        def use(setup: Setup, table: Table) -> Setup:
            return edit_scenarios.with_scenario(setup, edit_scenarios.other_cases(self._study, setup, table))

        read_into(self._session, path, use, then=self._show_newest)
