"""The study's models, and those that were found among the columns, a line each."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from workbench.domain.assumptions import full_score
from workbench.domain.labels import label_text
from workbench.domain.setup import ModelSpec, Setup
from workbench.domain.wording import listed, shortened
from workbench.results.evaluation import ModelEntry
from workbench.ui.models.adding import Adding
from workbench.ui.plots.card import Key
from workbench.ui.session import Session
from workbench.ui.widgets.basics import add_item, clear, column, label, literal, menu_button, named, row
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.flow import Flow
from workbench.ui.widgets.sentence import Pick, Sentence, Word
from workbench.workspace.criteria.edit_criteria import with_current
from workbench.workspace.models import edit_models, found_models
from workbench.workspace.models.saved_outputs import Offer, columns_in
from workbench.workspace.number_input import parse_number

_MOST_OFFERS = 12


def _tick(name: str, spoken: str, on: bool) -> QCheckBox:
    box = named(QCheckBox(literal(name, 24)), spoken)
    box.setChecked(on)
    return box


class _ModelLine(QWidget):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session, self.name = session, name
        tested = _tick(name, f"Test {name}", True)
        tested.setFixedWidth(176)
        tested.clicked.connect(lambda: session.edit(lambda s: edit_models.without_model(s, name)))
        self._outputs = {
            part: Pick(f"{part.title()} of {name}", partial(self._set_output, part))
            for part in ("chances", "grades")
        }
        self._cut = Word(f"Cut-off of {name}", self._set_cut)
        self._low = Pick(
            f"Direction of {name}",
            lambda low: session.edit(lambda s: s.with_model(name, s.model(name).but(reversed=low))),
        )
        self._current = _tick("In use today", f"{name} is in use today", False)
        self._current.clicked.connect(
            lambda on: session.edit(lambda s: with_current(s, name if on else None))
        )
        self._line = Sentence()
        key = Key(ModelEntry(name, name, session.setup.look_of(name), False), named=False)
        self.setLayout(row(key, tested, self._line, self._current, grow=2))

    def show_model(self, setup: Setup, frame: pd.DataFrame, spec: ModelSpec) -> None:
        parts: list[str | QWidget] = []
        scores = spec.settings.get("scores") if spec.saved else None
        span = spec.facts.score_range if spec.facts else None
        if scores in frame.columns and pd.api.types.is_numeric_dtype(frame[scores]):
            span = frame[scores].min(), frame[scores].max()
        full = full_score(setup, spec)
        points = not (span and 0 <= span[0] <= span[1] <= full)
        if scores and setup.traits.positive_class:
            wanted = {"chances": points, "grades": setup.review.kind == "credit"}
            for part, pick in self._outputs.items():
                own = spec.settings.get(part)
                free = (
                    (each.name, each.name)
                    for each in setup.columns
                    if each.role != "outcome"
                    and each.name != scores
                    and (part == "grades" or each.kind == "number")
                )
                if own or wanted[part]:
                    parts += [part[:-1], pick.of([(None, "none"), *free], own)]
        elif spec.saved:
            parts.append(shortened(f"Saved in {listed(map(str, columns_in(spec.settings)), most=3)}", 70))
        else:
            parts.append(shortened(spec.shown_source, 50))
        if setup.traits.positive_class and (scores or (spec.facts and spec.facts.has_scores)):
            # A model with no range of scores gives a chance for each class, and so needs no cut-off.
            decides = "decisions" in spec.settings or not (scores or span)
            usual = "its own" if decides else "cut-off" if points else f"{full / 2:g}"
            meant = shortened(setup.naming.decision(spec.score_of or setup.positive or ""), 20)
            parts += [
                f"{meant} at" if setup.naming.decisions else f"says {meant} at",
                self._cut.of("" if spec.threshold is None else label_text(spec.threshold), usual),
                self._low.of([(False, "or more"), (True, "or less")], spec.reversed),
            ]
        self._line.say(*parts)
        self._current.setChecked(spec.current)

    def _set_output(self, part: str, name: str | None) -> None:
        self._session.edit_later(
            lambda s: found_models.with_output(self._session.study, s, self.name, part, name)
        )

    def _set_cut(self, text: str) -> None:
        def edit(setup: Setup) -> Setup:
            cut = parse_number(text, "A cut-off") if text else None
            return setup.with_model(self.name, edit_models.with_cut_off(study, setup.model(self.name), cut))

        study = self._session.study
        self._session.edit(edit)


class FoundModels(Card):
    def __init__(self, session: Session) -> None:
        add = menu_button("+ Add a model or a file of scores", self._fill, "link")
        super().__init__("Models", "", add)
        self._session, self._adding = session, Adding(session, self)
        self._lines: list[_ModelLine] = []
        self._list, self._offers = column(spacing=4), Flow()
        self.body.addLayout(column(self._list, self._offers, spacing=4))

    def _fill(self, menu: QMenu) -> None:
        add_item(menu, "A model file…", self._adding.choose_files)
        add_item(menu, "A file of scores…", self._adding.choose_second_file)
        add_item(menu, "Columns of these cases…", self._adding.ask_for_columns)
        add_item(menu, "A language model, a chatbot or a server", lambda: self._session.went.emit("models"))

    def show_models(self, setup: Setup, frame: pd.DataFrame, offers: Sequence[Offer]) -> None:
        if [line.name for line in self._lines] != [spec.name for spec in setup.models]:
            clear(self._list)
            self._lines = [_ModelLine(self._session, spec.name) for spec in setup.models]
            for line in self._lines:
                self._list.addWidget(line)
        for line, spec in zip(self._lines, setup.models, strict=True):
            line.show_model(setup, frame, spec)
        found = [self._offer(*each) for each in offers[:_MOST_OFFERS]]
        none = "None yet. Drop a model file, or a file of scores, on this window."
        intro = "These columns look like a model’s answers. Tick those to test:" if found else none
        self._offers.set_items([label(intro, "quiet", wrap=False), *found])
        self._offers.setVisible(bool(found or not setup.models))

    def _offer(self, name: str, loader: str, settings: dict[str, object]) -> QCheckBox:
        box, session = _tick(name, f"Test {name}", False), self._session

        def take() -> None:
            box.setEnabled(False)
            session.edit_later(lambda s: found_models.with_found(session.study, s, loader, settings))

        box.clicked.connect(take)
        return box
