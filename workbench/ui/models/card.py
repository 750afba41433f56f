"""One model: what it is, whether it works, and how its answers are read."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QFormLayout, QFrame

from workbench.domain.assumptions import full_score
from workbench.domain.labels import label_key, label_text
from workbench.domain.message import joined
from workbench.domain.setup import ModelSpec, Setup
from workbench.domain.wording import amount, counted, listed, quoted, shortened
from workbench.results.evaluation import ModelEntry
from workbench.sdk import Loader
from workbench.tasks.label_matching import NO_OUTCOME
from workbench.ui import messages
from workbench.ui.models.adding import Adding
from workbench.ui.models.chatbot import ChatbotDialog
from workbench.ui.models.checks import Checks
from workbench.ui.models.formula import ask_for_formula
from workbench.ui.models.prompt import OwnPromptDialog
from workbench.ui.models.server import ServerDialog, ask_for_prices
from workbench.ui.plots.card import Key
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import (
    Action,
    Choice,
    button,
    clear,
    column,
    label,
    row,
    scrolling,
    text_field,
    tip,
)
from workbench.ui.widgets.cards import notice_in
from workbench.ui.widgets.checklist import Checklist
from workbench.ui.widgets.forms import Dialog, Form
from workbench.workspace.models import edit_models, model_prompts, typed_formulas
from workbench.workspace.models.chatbots import CHATBOT
from workbench.workspace.models.edit_models import Check
from workbench.workspace.number_input import parse_number

_MOST_NOTES = 4


class ModelCard(QFrame):
    """It lasts as long as its model keeps its name and place, so typing in it is never interrupted."""

    def __init__(self, session: Session, checks: Checks, adding: Adding, name: str, place: int) -> None:
        super().__init__()
        self._session, self._checks, self._adding, self.name = session, checks, adding, name
        self._check: Check | None = None
        self.setProperty("role", "card")
        self.setAccessibleName(name)
        self.title = text_field("Model’s name")
        self.title.setText(name)
        self.title.setToolTip("Click to rename")
        self.title.setProperty("role", "name")
        self.title.setCursorPosition(0)
        self.title.editingFinished.connect(self._rename)
        self._settings = button("Settings…", self._edit_settings, "link")
        self._labels = button("Match labels…", self._match_labels, "link")
        remove = button(
            "Remove", lambda: session.edit(lambda setup: edit_models.without_model(setup, name)), "link"
        )
        self.state, self._about, self._notices = (
            label(role="strong", wrap=False),
            label(role="quiet"),
            column(spacing=5),
        )
        self.cut_off = text_field("Cut-off")
        self.cut_off.setFixedWidth(84)
        self.cut_off.editingFinished.connect(self._set_cut_off)
        self.direction = Choice(
            "Direction of the score",
            lambda low: self._change(lambda spec: spec.but(reversed=low)),
            width=8,
        )
        self._means = label()
        self.meaning = Choice("Outcome that the score speaks of", self._set_meaning, width=10)
        words = label("Cut-off: a score of", wrap=False), label("means", wrap=False)
        self._scoring = [words[0], self.cut_off, self.direction, words[1], self.meaning, self._means]
        self._columns = button("Columns…", self._choose_columns, "link")
        self._prompt = button("Prompt…", self._edit_prompt, "link")
        self._formula = button("Formula…", lambda: ask_for_formula(session, self, self._spec), "link")
        self._twin = button("Duplicate", self._duplicate, "link")
        self._twin.setToolTip("Compare it with itself under another prompt")
        self._server = [
            button("Connection…", self._connect, "link"),
            button("Prices…", lambda: ask_for_prices(session, self, self._spec), "link"),
        ]
        top = row(
            Key(ModelEntry(name, name, place, False), named=False),
            self.title,
            self.state,
            self._columns,
            self._labels,
            self._formula,
            self._prompt,
            self._twin,
            *self._server,
            self._settings,
            remove,
            grow=1,
        )
        box = column(top, self._about, row(*self._scoring, grow=5), self._notices, spacing=5)
        box.setContentsMargins(13, 9, 13, 11)
        self.setLayout(box)

    @property
    def _spec(self) -> ModelSpec:
        return self._session.setup.model(self.name)

    def _change(self, change: Callable[[ModelSpec], ModelSpec]) -> None:
        self._session.edit(lambda setup: setup.with_model(self.name, change(setup.model(self.name))))

    def _rename(self) -> None:
        if self.title.isModified():
            self.title.setModified(False)
            self._session.edit(
                lambda setup: edit_models.with_name(setup, self.name, self.title.text().strip())
            )

    def _set_cut_off(self) -> None:
        if self.cut_off.isModified():
            self.cut_off.setModified(False)
            text = self.cut_off.text().strip()
            self._change(
                lambda spec: edit_models.with_cut_off(
                    self._session.study, spec, parse_number(text, "A cut-off") if text else None
                )
            )

    def _set_meaning(self, outcome: str) -> None:
        usual = label_key(outcome) == label_key(self._session.setup.positive)
        self._change(lambda spec: spec.but(score_of=None if usual else outcome))

    def _choose_columns(self) -> None:
        facts = (self._check and self._check.facts) or self._spec.facts
        chosen = self._spec.columns or (facts.inputs if facts else ())
        names = [each.name for each in self._session.setup.columns if each.role not in ("outcome", "answers")]
        ticks = Checklist("Columns", ordered=True)
        ticks.offer(list(dict.fromkeys((*(name for name in chosen if name in names), *names))), chosen)
        intro = (
            "Tick the columns that it was trained on, in the same order. "
            "A wrong order gives wrong figures, so ask its team."
        )
        Dialog(
            self,
            f"What is {self.name} given?",
            intro,
            ticks,
            apply=lambda: self._change(lambda spec: spec.but(columns=tuple(ticks.ticked) or None)),
        ).open()

    def _edit_prompt(self) -> None:
        OwnPromptDialog(self._session, self, self.name).open()

    def _duplicate(self) -> None:
        session, copy = self._session, edit_models.free_name(self._session.setup, self.name)
        session.edit(lambda setup: model_prompts.with_duplicate(session.study, setup, self.name, copy))
        if session.setup.models[-1].name == copy:
            # The cards are about to be made anew, so none of them can hold the dialog.
            OwnPromptDialog(session, self.window(), copy).open()

    def _connect(self) -> None:
        def reconnect() -> None:
            self._session.reconnect()
            self._checks.again(self._spec)

        kind = ChatbotDialog if self._spec.loader == CHATBOT else ServerDialog
        dialog = kind(self._session, self, self._spec)
        dialog.accepted.connect(reconnect)
        dialog.open()

    def _loader(self) -> Loader | None:
        return next(
            (each for each in self._session.study.registry.all(Loader) if each.name == self._spec.loader),
            None,
        )

    def refresh(self) -> None:
        setup, spec, loader = self._session.setup, self._spec, self._loader()
        check = self._check = self._checks.of(spec)
        facts = (check and check.facts) or spec.facts
        about = [
            shortened(facts.description, 240) if facts else loader.title if loader else "",
            shortened(spec.shown_source, 110),
        ]
        if facts and not spec.saved:
            about.append(f"Reads {counted(len(facts.inputs), 'column')}")
        about.append(check.sample.full if check else "")
        served = spec.loader in edit_models.SERVED
        for each in (self._prompt, self._twin):
            each.setVisible(served or bool(facts and facts.generates))
        self._formula.setVisible(typed_formulas.text_of(self._session.study, spec) is not None)
        self._server[0].setVisible(served)
        self._server[1].setVisible(spec.loader == edit_models.CHAT_SERVER)
        if spec.label_map:
            about.append(
                listed(
                    (
                        f"{quoted(a)} means {quoted(b) if b else 'no outcome'}"
                        for a, b in spec.label_map.items()
                    ),
                    most=3,
                )
            )
        self._about.setText(" · ".join(filter(None, about)))
        self._about.setToolTip(
            tip(f"{spec.source}\n{listed(facts.inputs, most=60) if facts else ''}".strip())
        )
        self._settings.setVisible(bool(loader and loader.settings))
        self._labels.setVisible(
            bool(facts and facts.labels) and setup.has_classes and not (facts and facts.generates)
        )
        for widget in self._scoring:
            widget.setVisible(bool(facts and facts.has_scores) and setup.traits.positive_class)
        span = facts.score_range if facts else None
        full = full_score(setup, spec)
        usual = f"{full / 2:g}" if span and 0 <= span[0] <= span[1] <= full else "not set"
        self.cut_off.setPlaceholderText("its own" if spec.saved and "decisions" in spec.settings else usual)
        if not self.cut_off.isModified():
            self.cut_off.setText("" if spec.threshold is None else label_text(spec.threshold))
        if not self.title.isModified() and self.title.text() != self.name:
            self.title.setText(self.name)
        self.direction.offer([(False, "or more"), (True, "or less")], spec.reversed)
        scores = "With no cut-off, the model decides by itself." * (spec.threshold is None)
        if span:
            scores = f"Its scores run from {amount(span[0])} to {amount(span[1])}."
        self._means.setText(scores)
        if facts and facts.has_scores and setup.traits.positive_class and setup.outcome:
            classes, meant = self._session.study.cases().classes, spec.score_of or setup.positive or ""
            names = dict.fromkeys(
                classes.names if classes.find(meant) is not None else (meant, *classes.names)
            )
            self.meaning.offer(
                ((name, setup.naming.decision(name)) for name in names),
                next(n for n in names if label_key(n) == label_key(meant)),
            )
        self._columns.setVisible(
            not spec.saved
            and bool(check and not check.risk)
            and not (facts and facts.names_inputs and not spec.columns)
        )
        self._show_check(check)

    def _show_check(self, check: Check | None) -> None:
        clear(self._notices)
        self.state.setText("✓ Ready" if check and not (check.risk or check.problem) else "")
        if check is None and not self._checks.is_trying(self._spec):
            notice_in(self._notices, "note", "Waiting for its turn to be tried…")
        elif check is None:
            notice_in(self._notices, "note", "Trying it on a few cases…", [("Stop", self._checks.give_up)])
        elif check.risk:
            text = joined(check.risk, messages.allow_if_trusted())
            notice_in(self._notices, "caution", text, [("Allow", lambda: self._session.allow(check.spec))])
        elif check.problem:
            notice_in(
                self._notices, "caution" if check.missing else "problem", check.problem, self._remedies(check)
            )
        for note in check.notes[:_MOST_NOTES] if check else ():
            notice_in(self._notices, "caution", note)

    def _remedies(self, check: Check) -> list[tuple[str, Action]]:
        if check.unmatched:
            return [("Match labels…", self._match_labels)]
        if check.reads_outcome:
            return [("Go to Cases", lambda: self._session.went.emit("cases"))]
        if check.missing and self._spec.loader not in edit_models.SERVED:
            return [("Find the file…", self._find_file)] if self._spec.source else []
        if self._spec.loader in edit_models.SERVED:
            return [("Try again", lambda: self._checks.again(self._spec)), ("Connection…", self._connect)]
        instead: list[tuple[str, Action]] = [("Use saved answers…", self._adding.choose_second_file)]
        if (loader := self._loader()) and loader.settings:
            instead.insert(0, ("Settings…", self._edit_settings))
        return (
            []
            if self._spec.saved
            else [("Try again", lambda: self._checks.again(self._spec)), *instead * check.unusable]
        )

    def _find_file(self) -> None:
        def moved(setup: Setup) -> Setup:
            found = edit_models.from_source(self._session.study, str(path))
            spec = setup.model(self.name).but(
                loader=found.loader, source=found.source, fingerprint=found.fingerprint
            )
            return setup.with_model(self.name, spec)

        if path := files.to_open(self, f"Find {self.name}", self._adding.file_kinds()):
            self._session.edit_later(moved)

    def _edit_settings(self) -> None:
        loader, study = self._loader(), self._session.study
        assert loader
        columns = [each.name for each in self._session.setup.columns if each.role != "outcome"]
        form = Form(columns).ask_for(loader.settings, self._spec.settings)

        def apply() -> None:
            values = form.values()
            self._session.edit_later(lambda setup: edit_models.with_settings(study, setup, self.name, values))

        Dialog(self, "Settings", f"{self.name}: {loader.explanation}", form, apply=apply).open()

    def _match_labels(self) -> None:
        spec = self._spec
        facts = (self._check and self._check.facts) or spec.facts
        if facts is None or self._session.setup.outcome is None:
            return
        classes = self._session.study.cases().classes.names
        by_key = {label_key(name): name for name in classes}
        offered: list[tuple[Any, str]] = [
            (None, "Choose…"),
            *((n, n) for n in classes),
            (NO_OUTCOME, "None of the outcomes"),
        ]
        rows, choices = QFormLayout(), {}
        for name in sorted(facts.labels, key=lambda name: label_key(name) in by_key)[:200]:
            choice = choices[name] = Choice(f"What {name} means", width=24)
            choice.offer(offered, spec.label_map.get(name, by_key.get(label_key(name))))
            rows.addRow(label(f"{quoted(shortened(name, 40))} means", wrap=False), choice)

        def apply() -> None:
            picked = {name: choice.value for name, choice in choices.items() if choice.value is not None}
            changed = {name: value for name, value in picked.items() if value != by_key.get(label_key(name))}
            self._change(lambda spec: spec.but(label_map=changed))

        intro = (
            "Say which true outcome each of the model’s answers stands for. If unsure, ask the model’s team."
        )
        Dialog(self, "Match labels", intro, scrolling(rows), apply=apply).open()
