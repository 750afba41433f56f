"""A scenario for language models: its settings, what it will ask, and what it last found."""

from PySide6.QtWidgets import QWidget

from workbench.charts.mark_labels import tag
from workbench.domain.finding import Finding
from workbench.domain.language_scenario import LanguageScenario
from workbench.domain.message import joined
from workbench.findings.language_scenarios import TOPIC, of_scenario
from workbench.ui import messages
from workbench.ui.scenarios.draft_review import may_write
from workbench.ui.scenarios.language_editor import LanguageScenarioEditor
from workbench.ui.scenarios.questions_editor import QuestionsEditor
from workbench.ui.session import Session
from workbench.ui.widgets.basics import clear, column, row, scrolling
from workbench.ui.widgets.cards import Card, finding_row
from workbench.ui.widgets.text_table import TextTable
from workbench.workspace import unexpected_errors
from workbench.workspace.scenarios import edit_language_scenarios

_ASKS, _FOUND = "What will be asked?", "What did it find?"


class LanguageScenarioPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._previews, self._results = session, session.job_runner(), session.job_runner()
        self.editor, self.requests = LanguageScenarioEditor(session), TextTable("Requests")
        self.questions = QuestionsEditor(session)
        self.preview_card, self.found_card, self._findings = Card(_ASKS), Card(_FOUND), column(spacing=0)
        self.preview_card.body.addWidget(self.requests, 1)
        self._area = scrolling(column(self._findings, None))
        self._area.setFixedHeight(125)
        self.found_card.body.addWidget(self._area)
        self.setLayout(
            row(
                self.editor,
                self.questions,
                column(self.preview_card, self.found_card, spacing=10, grow=0),
                spacing=10,
                grow=2,
            )
        )
        self.editor.moved.connect(self._preview)

    def show_probe(self, probe: LanguageScenario) -> None:
        own = probe.kind == "questions"
        self.editor.setVisible(not own)
        self.questions.setVisible(own)
        if own:
            self.questions.refresh()
        else:
            self.editor.show_probe(probe)
        self._preview(probe)
        study = self._session.study
        chosen = [each for each in study.setup.probes if each.included and each.kind == probe.kind]
        ran = {each.scenario for each in study.run.sets} if study.run else ()
        if not any(each.name in ran for each in chosen):
            self._results.cancel()
            absent = "This scenario is not in the run. Tick “In the run”, and then press Run."
            self._show_findings([], "Press Run to find out." if chosen else absent)
            return

        def work(*_: object) -> list[Finding]:
            evaluation = study.evaluation()
            asked = (evaluation.setup.probe(each.name) or each for each in chosen if each.name in ran)
            told = (found for each in asked for found in of_scenario(evaluation, each))
            # Beside the ticks it says already which questions are model-written.
            return [found for found in told if not own or found.topic == TOPIC]

        self._results.start(
            work,
            lambda found: self._show_findings(found, "Out of date: press Run." * study.out_of_date),
            lambda error: self._show_findings([], unexpected_errors.message_for(error)),
        )

    def _preview(self, probe: LanguageScenario) -> None:
        study, setup = self._session.study, self._session.setup
        writers = any(may_write(self._session, spec) for spec in setup.models)

        def show(found: edit_language_scenarios.Requests) -> None:
            needs = not writers and len(found.header) > 2
            self.preview_card.say(_ASKS, joined(found.summary, *[messages.add_language_model()] * needs))
            self.requests.show_passages(found.header, found.rows, (1.1, 4.4, 1.7))

        self._previews.start(
            lambda *_: (
                edit_language_scenarios.questions_preview(study, setup)
                if probe.kind == "questions"
                else edit_language_scenarios.preview(study.cases(setup), probe)
            ),
            show,
            lambda error: show(edit_language_scenarios.Requests(unexpected_errors.message_for(error))),
        )

    def _show_findings(self, found: list[Finding], remark: str) -> None:
        self.found_card.say(_FOUND, remark)
        self._area.setVisible(bool(found))
        clear(self._findings)
        for finding in sorted(
            found, key=lambda each: (each.severity != "problem", each.severity != "caution")
        ):
            self._findings.addWidget(finding_row(finding.severity, finding.message, None, tag(finding)))
