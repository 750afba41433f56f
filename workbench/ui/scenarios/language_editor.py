"""The settings of a scenario for language models."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QMenu

from workbench.domain.language_scenario import LanguageScenario
from workbench.domain.wording import quoted
from workbench.scenarios.language import languages
from workbench.scenarios.language.descriptions import described, holdings
from workbench.scenarios.language.usable_columns import PARTS
from workbench.ui.scenarios.draft_review import TranslationReview, TrapReview
from workbench.ui.scenarios.template_list import TemplateList
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import (
    Choice,
    add_item,
    button,
    clear,
    column,
    label,
    literal,
    menu_button,
    row,
    scrolling,
    tip,
)
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.flow import Flow
from workbench.ui.widgets.slider import Slider
from workbench.workspace.scenarios import edit_language_scenarios

_COUNTS = (20, 50, 100, 200, 500, 1_000, 2_000)
_SOURCES = {
    "column": "A column of my cases",
    "translations": "Translations of my cases",
    "templates": "Items drawn from templates",
}
_QUESTIONS = {
    "generated": "Can it solve items that it cannot have seen?",
    "wordings": "Does the score depend on how the question is put?",
    "languages": "Does it do as well in every language?",
    "memorisation": "Did it solve your test, or remember it?",
    "traps": "Can it be led into a wrong answer?",
    "refusals": "Does it decline what it should, and only that?",
}
_PARTS = {
    "language": ("Language", "The column that names each case’s language."),
    "pair": (
        "Same item",
        "The column whose value is the same for an item and its translations. They then count as one piece "
        "of evidence in every figure, unless you have marked a person or site on the Cases page.",
    ),
    "working": ("Working", "The sum behind each answer, such as (16 - 3) * 2. Twins get other numbers."),
    "twin": ("Twin question", "Your own fresh version of each question, as hard as the original."),
    "twin_answer": ("Twin’s answer", "Leave it unset if each twin has the answer of its original."),
}


class LanguageScenarioEditor(Card):
    moved = Signal(object)
    """The settings while a slider is held: worth a preview, but not yet a change to the study."""

    def __init__(self, session: Session) -> None:
        self.included = QCheckBox("In the run")
        super().__init__("", " ", self.included, menu_button("More ▾", self._fill_menu, "link"))
        self._session, self._dialogs, self._searching = session, session.job_runner(), session.job_runner()
        self.probe, self._drawn = (
            edit_language_scenarios.offered(session.setup, "generated-tests"),
            list[object](),
        )
        self._form, self.templates = column(spacing=7), TemplateList(session, self._dialogs, self._keep)
        self.body.addWidget(scrolling(column(self._form, self.templates, None, spacing=10)), 1)
        self.templates.parentWidget().layout().setStretch(1, 100)  # type: ignore[union-attr]
        self.included.clicked.connect(lambda on: self._store(self.probe.but(included=on)))
        self.setFixedWidth(370)

    def _store(self, probe: LanguageScenario) -> None:
        self._session.edit(lambda setup: edit_language_scenarios.with_language_scenario(setup, probe))

    def _keep(self, probe: LanguageScenario) -> None:
        self._store(probe.but(included=True))

    def _set(self, field: str, value: Any) -> None:
        # The control shows the value already, and redrawing it would take the keyboard's focus away.
        self.probe = self.probe.but(**{field: value})
        self._drawn = [] if field == "source" else self._shape(self.probe)
        self._keep(self.probe)

    def _shape(self, probe: LanguageScenario) -> list[object]:
        return [probe.but(included=True, resting=()), self._session.setup.columns]

    def show_probe(self, probe: LanguageScenario) -> None:
        self.probe = probe
        self.included.setChecked(probe.included)
        self.say(probe.title, _QUESTIONS[probe.kind])
        drawing = probe.kind == "generated" or (probe.kind, probe.source) == ("languages", "templates")
        self.templates.setVisible(drawing)
        self.templates.show_probe(probe)
        if self._shape(probe) == self._drawn:
            return
        self._drawn = self._shape(probe)
        clear(self._form)
        if probe.kind == "languages":
            self._choice("Languages from", "source", _SOURCES.items())
        if drawing:
            self._drawing()
        elif probe.kind == "wordings":
            self._wordings()
        elif probe.kind == "memorisation":
            self._memorisation()
        elif probe.kind == "languages" and probe.source == "column":
            self._columns()
        else:
            self._reviewed()

    def _choice(self, title: str, field: str, choices: Iterable[tuple[object, str]]) -> None:
        choice = Choice(title, partial(self._set, field), width=20)
        choice.offer(choices, getattr(self.probe, field))
        self._form.addLayout(row(label(title), choice, grow=0))

    def _count(self, title: str) -> None:
        self._choice(title, "items", ((n, f"{n:,}") for n in sorted({*_COUNTS, self.probe.items})))

    def _slider(self, title: str, field: str, explanation: str) -> None:
        slider = Slider(title, 1, 0.1)
        slider.show_value(getattr(self.probe, field))
        slider.setToolTip(tip(explanation))
        slider.setFixedWidth(210)
        slider.moved.connect(lambda: self.moved.emit(self.probe.but(**{field: slider.value})))
        slider.settled.connect(lambda: self._set(field, slider.value))
        self._form.addLayout(row(label(title), slider, grow=0))

    def _drawing(self) -> None:
        probe = self.probe
        codes = list(
            dict.fromkeys([*(c for each in probe.templates for c in each.phrasings), *probe.languages])
        )
        if probe.kind == "generated":
            self._choice("Language", "languages", (((code,), languages.title(code)) for code in codes))
        else:
            boxes, flow = {code: QCheckBox(literal(languages.title(code))) for code in codes}, Flow()
            for code, box in boxes.items():
                box.setChecked(code in probe.languages)
                box.clicked.connect(
                    lambda: self._set("languages", tuple(c for c in boxes if boxes[c].isChecked()))
                )
            flow.set_items(boxes.values())
            self._form.addWidget(flow)
        self._count("Items")
        self._slider("Difficulty", "difficulty", "Larger numbers.")
        self._slider(
            "Distracting detail", "distraction", "Up to three sentences that do not affect the answer."
        )

    def _wordings(self) -> None:
        self._count("Cases, at most")
        self._choice(
            "Times asked", "repeats", ((n, str(n)) for n in sorted({1, 2, 3, 5, 10, self.probe.repeats}))
        )
        shuffle = QCheckBox("Also shuffle the options, if there are any")
        shuffle.setChecked(self.probe.shuffle)
        shuffle.clicked.connect(lambda: self._set("shuffle", shuffle.isChecked()))
        self._form.addWidget(shuffle)
        self._form.addWidget(
            label("Asking again tells something only if the temperature is above 0.", "quiet")
        )

    def _columns(self) -> None:
        setup = self._session.setup
        names = [(None, "Not set"), *((c.name, c.name) for c in setup.columns if c.name != setup.outcome)]
        for part in PARTS[self.probe.kind]:
            title, explanation = _PARTS[part]
            choice = Choice(title, partial(self._set_column, part), width=20)
            choice.offer(names, self.probe.columns.get(part))
            self._form.addLayout(
                column(row(label(title), choice, grow=0), label(explanation, "quiet"), spacing=2)
            )

    def _set_column(self, part: str, name: str | None) -> None:
        self._set(
            "columns", {key: value for key, value in (self.probe.columns | {part: name}).items() if value}
        )

    def _memorisation(self) -> None:
        self._count("Cases, at most")
        self._columns()
        said = label("Do you have text that a model may have been trained on?", "quiet")
        if overlap := self.probe.overlap:
            said.setText(holdings(overlap))
        self._form.addLayout(row(said, button("Search a corpus…", self._search), grow=0))

    def _search(self) -> None:
        if not (
            path := files.to_open(
                self, "Choose a corpus", "Text (*.txt *.md *.csv *.jsonl *.gz);;All files (*)"
            )
        ):
            return
        session, cases, probe = self._session, self._session.study.cases(), self.probe

        def done(found: LanguageScenario) -> None:
            session.tell("note", "")
            self._keep(edit_language_scenarios.offered(session.setup, probe.name).but(overlap=found.overlap))

        def cancel() -> None:
            self._searching.cancel()
            session.tell("note", "")

        session.tell("note", f"Searching {quoted(path.name)}…", ("Cancel", cancel))
        self._searching.start(
            lambda stop, _: edit_language_scenarios.searched(cases, probe, path, stop.check), done
        )

    def _reviewed(self) -> None:
        kind, name = self.probe.kind, self.probe.name
        if kind == "languages":
            self._choice("My cases are in", "original", ((c, languages.title(c)) for c in languages.known()))
        if kind != "refusals":
            dialog, what = (TrapReview, "traps") if kind == "traps" else (TranslationReview, "translations")
            opening = button(
                f"Draft and review {what}…", lambda: dialog(self, self._session, self._dialogs, name).open()
            )
            self._form.addLayout(row(opening, None))
        for line in described(self.probe):
            self._form.addWidget(label(line, "quiet"))

    def _fill_menu(self, menu: QMenu) -> None:
        session, name = self._session, self.probe.name
        redraw = partial(session.edit, lambda setup: setup.but(seed=setup.seed + 1))
        add_item(menu, f"Draw fresh cases (the seed is {session.setup.seed})", redraw)
        if session.setup.probe(name):
            add_item(
                menu,
                "Discard my settings for it",
                partial(session.edit, lambda s: edit_language_scenarios.without_language_scenario(s, name)),
            )
