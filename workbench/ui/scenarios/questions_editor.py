"""The ways in which the user's own questions are stressed: a tick for each."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox

from workbench.domain.language_scenario import MOST_ITEMS, LanguageScenario
from workbench.domain.wording import quoted
from workbench.scenarios.language import languages, own_questions
from workbench.scenarios.language.own_questions import JUDGE, TRANSLATED, TRANSLATION, WAYS
from workbench.ui.scenarios.draft_review import may_write
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, column, label, row, scrolling, tip
from workbench.ui.widgets.cards import Card
from workbench.workspace.scenarios import stress_questions

_COUNTS = (20, 50, 100, 200, 500, 1_000, MOST_ITEMS)


class QuestionsEditor(Card):
    def __init__(self, session: Session) -> None:
        self.included = QCheckBox("In the run")
        super().__init__("Your questions", "Does it cope when real users ask them?", self.included)
        self._session, form = session, column(spacing=7)
        self.boxes = {name: QCheckBox(title) for name, (title, _) in WAYS.items()}
        self._needs = {name: label(role="quiet", wrap=False) for name in WAYS}
        for name, box in self.boxes.items():
            box.setToolTip(tip(f"Your questions {WAYS[name][1]}."))
            box.clicked.connect(partial(self._tick, name))
            form.addLayout(row(box, None, self._needs[name]))
        self._writer = Choice("Model that writes", self._set_writer, width=18)
        self._into = Choice("Translated into", self._set_language, width=18)
        self._count = Choice("Questions, at most", lambda n: self._each(lambda p: p.but(items=n)), width=18)
        for choice in (self._writer, self._into, self._count):
            form.addLayout(row(label(choice.accessibleName()), choice, grow=0))
        self.body.addWidget(scrolling(column(form, None)), 1)
        self.included.clicked.connect(lambda on: self._each(lambda probe: self._ticked(probe, on)))
        self.setFixedWidth(370)

    def _each(self, change: Callable[[LanguageScenario], LanguageScenario]) -> None:
        self._session.edit(lambda s: stress_questions.with_ways(s, map(change, stress_questions.ways(s))))

    def _ticked(self, probe: LanguageScenario, on: bool) -> LanguageScenario:
        return probe.but(included=on and not stress_questions.lacks(self._session.setup, probe))

    def _tick(self, name: str, *_: object) -> None:
        on = self.boxes[name].isChecked()
        self._each(lambda probe: self._ticked(probe, on) if probe.name == name else probe)

    def _set_writer(self, name: str) -> None:
        def change(probe: LanguageScenario) -> LanguageScenario:
            if not own_questions.model_written(probe):
                return probe
            waited = bool(stress_questions.lacks(self._session.setup, probe))
            return self._ticked(probe.but(writer=name), probe.included or waited)

        self._each(change)

    def _set_language(self, chosen: tuple[str, ...] | str) -> None:
        """Languages for a model to write in, or the column that holds translations."""
        given = {"columns": {TRANSLATION: chosen}} if isinstance(chosen, str) else {"languages": chosen}

        def change(probe: LanguageScenario) -> LanguageScenario:
            return (
                self._ticked(probe.but(**{"columns": {}} | given), True)
                if probe.name == TRANSLATED
                else probe
            )

        self._each(change)

    def refresh(self) -> None:
        setup = self._session.setup
        ways = {each.name: each for each in stress_questions.ways(setup)}
        self.included.setChecked(any(each.included for each in ways.values()))
        for name, probe in ways.items():
            lacking = stress_questions.lacks(setup, probe)
            self.boxes[name].setChecked(probe.included)
            self.boxes[name].setEnabled(probe.included or not lacking)
            written = "model-written" * own_questions.model_written(probe)
            self._needs[name].setText(f"needs {lacking}" if lacking else written)
        writers = [(JUDGE, "The judge")] * bool(setup.judge)
        writers += [(spec.name, spec.name) for spec in setup.models if may_write(self._session, spec)]
        writer, translated = ways[own_questions.REWORDED].writer, ways[TRANSLATED]
        chosen = writer in dict(writers)
        self._writer.offer([*[("", "Choose…")] * (not chosen), *writers], writer if chosen else "")
        sets = dict.fromkeys(
            (translated.languages, *((c,) for c in sorted(languages.known(), key=languages.title)))
        )
        texts = (c.name for c in setup.columns if c.kind == "text" and c.name != setup.outcome)
        self._into.offer(
            [
                *((codes, ", ".join(map(languages.title, codes))) for codes in sets),
                *((name, f"As in the column {quoted(name)}") for name in texts),
            ],
            translated.columns.get(TRANSLATION, translated.languages),
        )
        self._count.offer(((n, f"{n:,}") for n in sorted({*_COUNTS, translated.items})), translated.items)
