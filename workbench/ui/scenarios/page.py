"""Building the conditions of real use, and seeing at once what they do."""

from collections.abc import Callable
from typing import Any

from workbench.charts import stress
from workbench.charts.chart_types import LineChart
from workbench.charts.messages import stress_not_run
from workbench.domain.message import in_full
from workbench.domain.setup import Step
from workbench.domain.wording import listed
from workbench.engine.host.protocol import StopSignal
from workbench.engine.run.progress import Progress
from workbench.scenarios.steps import active_steps
from workbench.sdk import Search
from workbench.ui import messages
from workbench.ui.models.checks import Checks
from workbench.ui.page import Page
from workbench.ui.plots.card import ChartCard
from workbench.ui.plots.lines import LinePlot
from workbench.ui.scenarios.actions import Actions
from workbench.ui.scenarios.editor import Editor
from workbench.ui.scenarios.gallery import Gallery
from workbench.ui.scenarios.language_panel import LanguageScenarioPanel
from workbench.ui.scenarios.preview import PreviewTable
from workbench.ui.session import Session
from workbench.ui.widgets.basics import button, column, holding, label, menu_button, row
from workbench.ui.widgets.cards import Card
from workbench.workspace import running, unexpected_errors
from workbench.workspace.scenarios.edit_scenarios import with_resting, with_scenario
from workbench.workspace.scenarios.previews import Preview, Previewer


class ScenariosPage(Page):
    def __init__(self, session: Session, checks: Checks) -> None:
        super().__init__(session, "Scenarios")
        self._checks, self._previewer = checks, Previewer(session.study, session.opener)
        self._previews, self._curves = session.job_runner(), session.job_runner()
        self._asked, self._unasked = False, ""
        self.gallery = Gallery(session)
        self._actions = Actions(session, self.gallery)
        self.expected = label(role="quiet", wrap=False)
        self._quick = button("Quick check", lambda: session.run(quick=True))
        self._quick.setToolTip(
            f"Runs a sample of {running.QUICK_CASES:,} cases, and says what needs the full run."
        )
        self.add_tools(
            self.expected,
            menu_button("More scenarios ▾", self.gallery.fill_menu),
            self._quick,
            self.run_button(""),
            self.next_button("Criteria"),
        )
        self.editor = Editor(session.study.registry, menu_button("More ▾", self._actions.fill_menu, "link"))
        self._ask = button("Ask the models now", self._ask_now, "link")
        self.preview_card, self.preview = Card("Preview", " ", self._ask), PreviewTable()
        self.preview_card.body.addWidget(self.preview, 1)
        self.curve = ChartCard(LinePlot())
        right = column(self.preview_card, self.curve, spacing=10)
        right.setStretch(0, 1)
        right.setStretch(1, 1)
        self.body.addWidget(self.gallery)
        self._stress_panel = holding(row(self.editor, right, spacing=10, grow=1))
        self.body.addWidget(self._stress_panel, 1)
        self.probe_panel: LanguageScenarioPanel | None = None
        checks.updated.connect(self.invalidate)
        self.gallery.changed.connect(self.invalidate)
        self.editor.included.clicked.connect(self._include)
        self.editor.moved.connect(self._request_preview)
        self.editor.changed.connect(self._set_steps)
        session.progressed.connect(lambda progress: self._quick.setEnabled(progress is None))

    def _include(self, on: bool) -> None:
        scenario = self.gallery.scenario
        self.session.edit(
            lambda setup: with_scenario(setup, scenario) if on else with_resting(setup, scenario)
        )

    def _set_steps(self, steps: tuple[Step, ...]) -> None:
        self.session.edit(lambda setup: with_scenario(setup, self.gallery.scenario.but(steps=tuple(steps))))

    def refresh(self) -> None:
        setup, study = self.session.setup, self.session.study
        self._checks.catch_up()
        self.gallery.refresh()
        self._quick.setVisible(bool(setup.cases and setup.cases.rows > running.QUICK_CASES))
        checks = {spec.name: self._checks.of(spec) for spec in setup.models}
        paces = {
            name: check.seconds_per_case or 0.0 for name, check in checks.items() if check and not check.risk
        }
        left = Progress("", 0, running.expected_seconds(study, setup, paces)).time_left()
        self.expected.setText(f"A run takes {left.removesuffix(' left')}" if left else "")
        probe = self.gallery.probe
        self._stress_panel.setVisible(probe is None)
        if probe and self.probe_panel is None:
            self.probe_panel = LanguageScenarioPanel(self.session)
            self.body.addWidget(self.probe_panel, 1)
        if self.probe_panel:
            self.probe_panel.setVisible(probe is not None)
        if probe and self.probe_panel:
            self.probe_panel.show_probe(probe)
            return
        self.editor.show_scenario(
            self.gallery.scenario, study.cases(), setup.scenario(self.gallery.name) is not None
        )
        self._request_preview()
        self._request_curve()

    def _ask_now(self) -> None:
        self._request_preview(asked=True)

    def _request_preview(self, *, asked: bool = False) -> None:
        setup, draft = self.session.setup, self.gallery.scenario.but(steps=self.editor.steps)
        checks = [(spec, self._checks.of(spec)) for spec in setup.models if not spec.saved]
        ready = [c.spec.but(name=spec.name) for spec, c in checks if c and not (c.risk or c.problem)]
        # No server or language model is asked, nor a model attacked, at every twitch of a slider.
        opener = self.session.opener
        local = [spec for spec in ready if not (opener.is_remote(spec) or opener.generates(spec))]
        attacks = any(
            isinstance(each.plugin, Search)
            for each in active_steps(setup, self.session.study.registry, draft)
        )
        waiting = [spec.name for spec, check in checks if check and (check.risk or check.problem)]
        self._unasked = f" Not asked: {listed(waiting)}. See the Models page." if waiting else ""
        self._ask.setVisible(bool(ready) and (attacks or local != ready))

        def work(stop: StopSignal, report: Callable[[Any], None]) -> None:
            for preview in self._previewer.previews(setup, draft, ready if asked else local, asked, stop):
                report(preview)

        def failed(error: Exception) -> None:
            self._show_preview(Preview((), unexpected_errors.message_for(error)))

        slow, self._asked = self._asked and self._previews.busy, asked
        self._previews.start(work, lambda _: None, failed, self._show_preview, interrupt=slow)

    def _show_preview(self, preview: Preview) -> None:
        changed = any(new is not None for cells in preview.rows for _, new in cells)
        saved = changed and any(spec.saved for spec in self.session.setup.models)
        tail = " Saved answers cannot react: under More, export the cases for a vendor to score." * saved
        self.preview_card.say("Preview", in_full(preview.summary) + tail + self._unasked)
        self.preview.show_preview(preview)
        for editor, view in zip(self.editor.editors, preview.steps, strict=False):
            editor.show_view(view)

    def _request_curve(self) -> None:
        study, name = self.session.study, self.gallery.name
        if study.run is None or study.setup.scenario(name) is None:
            self._curves.cancel()

            empty = stress_not_run() if study.setup.scenario(name) else messages.scenario_not_in_run()
            self.curve.show_chart(LineChart(title=stress.TITLE, empty=empty))
            return

        def show(chart: LineChart) -> None:
            self.curve.show_chart(chart)
            if study.out_of_date and not chart.empty:
                self.curve.say(f"{chart.title} (out of date: press Run)", chart.subtitle)

        self._curves.start(
            lambda *_: stress.stress_chart(study.evaluation(), name),
            show,
            lambda error: show(LineChart(title=stress.TITLE, empty=unexpected_errors.message_for(error))),
        )
