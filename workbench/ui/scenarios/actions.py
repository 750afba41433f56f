"""What can be done with a scenario as a whole."""

from functools import partial

from PySide6.QtWidgets import QMenu

from workbench.domain.errors import InputError
from workbench.domain.setup import ModelSpec, Setup
from workbench.domain.table import Table
from workbench.domain.wording import counted, listed, quoted
from workbench.scenarios.templates import SUFFIX
from workbench.ui import messages
from workbench.ui.cases.sources import read_into
from workbench.ui.scenarios.gallery import Gallery
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import add_item, label, text_field
from workbench.ui.widgets.checklist import Checklist
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.models import vendor_exchange
from workbench.workspace.scenarios import edit_scenarios


class Actions:
    def __init__(self, session: Session, gallery: Gallery) -> None:
        self._session, self._study, self._gallery, self._job_runner = (
            session,
            session.study,
            gallery,
            session.job_runner(must_finish=True),
        )

    def fill_menu(self, menu: QMenu) -> None:
        setup = self._session.setup
        add_item(menu, "Rename…", self._rename)
        if (name := self._gallery.name) in edit_scenarios.names_taken(setup):
            add_item(
                menu,
                "Discard my settings for it",
                partial(self._session.edit, lambda s: edit_scenarios.without_scenario(s, name)),
            )
        if self._gallery.scenario.cases:
            return
        add_item(menu, "Save as a template…", self._save_template)
        add_item(
            menu,
            f"Draw fresh cases (the seed is {setup.seed})",
            partial(self._session.edit, lambda s: s.but(seed=s.seed + 1)),
        )
        if saved := [spec for spec in setup.models if spec.saved]:
            menu.addSeparator()
            add_item(menu, "Export stressed cases for a vendor to score…", self._export)
            for spec in saved:
                add_item(menu, f"Import the scores of {quoted(spec.name)}…", partial(self._import, spec))

    def _rename(self) -> None:
        field, scenario = text_field("Name"), self._gallery.scenario
        field.setText(scenario.title)

        def apply() -> None:
            if not (title := field.text().strip()):
                raise InputError(messages.unnamed_scenario())
            self._session.edit(lambda setup: edit_scenarios.with_scenario(setup, scenario.but(title=title)))

        Dialog(
            self._gallery, "Rename the scenario", "The name is printed in the report.", field, apply=apply
        ).open()

    def _save_template(self) -> None:
        scenario = self._gallery.scenario
        if path := files.to_save(
            self._gallery, "Save as a template", scenario.title, {SUFFIX: "Scenario template"}
        ):
            told = f"Saved {path}. It holds the steps, and names of columns and groups, but no cases."
            self._job_runner.start(
                lambda *_: edit_scenarios.save_template(self._study, scenario, path),
                lambda _: self._session.tell("good", told),
            )

    def _export(self) -> None:
        setup, extra = self._session.setup, Checklist("Further columns to send")
        inputs = [name for name in vendor_exchange.sendable(setup) if setup.column(name).role == "input"]
        others = [name for name in vendor_exchange.sendable(setup) if name not in inputs]
        extra.offer(others)
        dialog = Dialog(
            self._gallery,
            "Send stressed cases to a vendor",
            "The file leaves out the outcome, the ids and all saved answers. To keep an input from the "
            "vendor, set it to “Not used” on the Cases page.",
            label(f"It will hold these inputs: {listed(map(quoted, inputs), most=40)}."),
            *(
                [label("Tick any other column that the vendor’s model needs", "strong"), extra]
                if others
                else []
            ),
            apply=lambda: None,
        )
        dialog.accepted.connect(lambda: self._send(extra.ticked))
        dialog.resize(dialog.minimumWidth(), dialog.heightForWidth(dialog.minimumWidth()))
        dialog.open()

    def _send(self, also: list[str]) -> None:
        scenario = self._gallery.scenario
        if not (
            path := files.to_save(self._gallery, "Export stressed cases", scenario.title, {".csv": "CSV"})
        ):
            return
        self._session.edit(lambda setup: edit_scenarios.with_scenario(setup, scenario))
        setup = self._session.setup

        def done(count: int) -> None:
            ask = (
                f"Ask for one answer per row, beside the column {vendor_exchange.ID}, "
                "and leave the sliders as they are."
            )
            self._session.tell(
                "good", f"Saved {counted(count, 'stressed case')} in {path}, without outcomes. {ask}"
            )

        self._job_runner.start(
            lambda *_: vendor_exchange.export_cases(self._study, setup, scenario, path, also), done
        )

    def _import(self, spec: ModelSpec) -> None:
        said: list[str] = []

        def use(setup: Setup, table: Table) -> Setup:
            setup, sentence = vendor_exchange.with_returned(self._study, setup, setup.model(spec.name), table)
            said.append(sentence)
            return setup

        if path := files.to_open(self._gallery, "Choose the vendor’s scores", files.TABLES):
            read_into(
                self._session,
                path,
                use,
                then=lambda: self._session.tell("good", said[-1], ("Run", self._session.run)),
            )
