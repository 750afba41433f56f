"""Failure modes of the user's own: written here, shared as a file, and scored apart."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from workbench.analysis.audit.benchrisk_catalogue import AREAS, DIMENSIONS
from workbench.domain.audit import OwnMode, OwnSafeguard
from workbench.domain.errors import InputError
from workbench.domain.wording import counted
from workbench.results.audit.benchrisk import own_score, points
from workbench.tasks.glossary import term
from workbench.ui import messages
from workbench.ui.audit.answer_row import AnswerRow
from workbench.ui.page import Live
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import (
    Choice,
    button,
    clear,
    column,
    label,
    named,
    row,
    scrolling,
    text_field,
)
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.audit import benchrisk_answers

_TITLE = "What else could go wrong with this test?"
_SUFFIX = ".json"


def _percent(name: str, share: float, least: int = 0) -> QSpinBox:
    box = named(QSpinBox(suffix="%", minimum=least, maximum=100, singleStep=5), name)
    box.setValue(round(share * 100))
    box.setFixedWidth(84)
    return box


class _ModeForm(QWidget):
    def __init__(self, mode: OwnMode | None) -> None:
        super().__init__()
        self._description = text_field("What could go wrong", "Night-shift cases were never recorded")
        self._description.setText(mode.description if mode else "")
        self._dimension, self._area = (
            Choice("What it threatens", width=30),
            Choice("Where it arises", width=10),
        )
        self._dimension.offer(((name, term(name).full) for name in DIMENSIONS), mode and mode.dimension)
        self._area.offer(((name, name.title()) for name in AREAS), mode.area if mode else "process")
        self._severity = _percent("Severity", mode.severity if mode else 0.5, least=1)
        self._lines = column(spacing=5)
        self._safeguards: list[tuple[QLineEdit, QSpinBox, QSpinBox, bool | None]] = []
        kinds = row(
            label("Threatens", wrap=False), self._dimension, label("Arises in", wrap=False), self._area
        )
        kinds.addLayout(row(label("Severity", wrap=False), self._severity, None))
        guide = (
            "Write each safeguard as a question to which yes is the good answer. Then estimate how much less "
            "likely, and how much less severe, it makes the failure. Clear a question to remove it."
        )
        more = row(button("+ Another safeguard", partial(self._add, None), "link"), None)
        self._scroll = scrolling(column(self._lines, more, None))
        self._scroll.setMinimumHeight(150)
        self.setLayout(column(self._description, kinds, label(guide, "quiet"), self._scroll))
        for each in mode.safeguards if mode and mode.safeguards else (None,):
            self._add(each)

    def _add(self, given: OwnSafeguard | None) -> None:
        number = len(self._safeguards) + 1
        question = text_field(f"Safeguard {number}", "Were cases drawn from every shift?")
        question.setText(given.question if given else "")
        likelihood = _percent(
            f"Safeguard {number}, less likely by", given.likelihood_reduction if given else 0.5
        )
        severity = _percent(f"Safeguard {number}, less severe by", given.severity_reduction if given else 0)
        self._safeguards.append((question, likelihood, severity, given.adopted if given else None))
        words = (label(text, wrap=False) for text in ("Less likely by", "Less severe by"))
        self._lines.addLayout(row(question, next(words), likelihood, next(words), severity, grow=0))

    def mode(self) -> OwnMode:
        if not self._description.text().strip():
            raise InputError(messages.undescribed_risk())
        safeguards = (
            OwnSafeguard(
                question=question.text().strip(),
                likelihood_reduction=likelihood.value() / 100,
                severity_reduction=severity.value() / 100,
                adopted=adopted,
            )
            for question, likelihood, severity, adopted in self._safeguards
            if question.text().strip()
        )
        chosen = {
            "dimension": self._dimension.value,
            "area": self._area.value,
            "safeguards": tuple(safeguards),
        }
        return OwnMode.model_validate(
            {
                "description": self._description.text().strip(),
                "severity": self._severity.value() / 100,
                **chosen,
            }
        )


class OwnRisksTab(Live):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._files = session.job_runner(must_finish=True)
        self._share = button("Save to share…", self._save)
        self._card = Card(
            _TITLE, " ", button("Add a risk…", self._edit), button("Import…", self._import), self._share
        )
        self._list = column(spacing=10)
        self._shown: list[OwnMode] = []
        self._cards: list[tuple[Card, list[AnswerRow]]] = []
        page = column(self._card, self._list, None, spacing=10)
        page.setContentsMargins(0, 10, 0, 0)
        self.setLayout(column(scrolling(page)))

    def refresh(self) -> None:
        modes = self.session.setup.audit.own_modes
        self._share.setEnabled(bool(modes))
        score = (
            f"Score on your {counted(len(modes), 'risk')}: {points(own_score(modes))} of 100. "
            if modes
            else ""
        )
        self._card.say(
            _TITLE,
            f"{score}Add failure modes that the catalogue lacks. They are scored by the same formula, "
            "but apart, "
            "so that the five scores mean the same for everyone.",
        )
        # Answering must not rebuild the list, or the keyboard would lose its place.
        if (questions := list(map(benchrisk_answers.unanswered, modes))) != self._shown:
            self._shown = questions
            clear(self._list)
            self._cards = [self._card_for(place, mode) for place, mode in enumerate(modes)]
        for mode, (card, lines) in zip(modes, self._cards, strict=True):
            about = f"{mode.dimension.title()} · {mode.area} · severity {mode.severity:.0%}"
            card.say(mode.description, f"{about} · score {points(own_score((mode,)))} of 100")
            for safeguard, line in zip(mode.safeguards, lines, strict=True):
                line.show_answer(safeguard.adopted)

    def _card_for(self, place: int, mode: OwnMode) -> tuple[Card, list[AnswerRow]]:
        remove = partial(self.session.edit, partial(benchrisk_answers.with_own_mode, place=place, mode=None))
        card = Card(
            "", " ", button("Edit…", partial(self._edit, place), "link"), button("Remove", remove, "link")
        )
        lines = [
            AnswerRow(
                each.question,
                f"Makes it {each.likelihood_reduction:.0%} less likely and "
                f"{each.severity_reduction:.0%} less severe.",
                partial(self._answer, place, number),
            )
            for number, each in enumerate(mode.safeguards)
        ]
        for line in lines:
            card.body.addWidget(line)
        self._list.addWidget(card)
        return card, lines

    def _answer(self, place: int, safeguard: int, adopted: bool | None) -> None:
        self.session.edit(lambda setup: benchrisk_answers.with_own_answer(setup, place, safeguard, adopted))

    def _edit(self, place: int | None = None) -> None:
        modes = self.session.setup.audit.own_modes
        form = _ModeForm(None if place is None else modes[place])

        def apply() -> None:
            mode = form.mode()
            self.session.edit(
                partial(
                    benchrisk_answers.with_own_mode, place=len(modes) if place is None else place, mode=mode
                )
            )

        intro = "A severity of 100% means that, unguarded, it would make the results worthless."
        dialog = Dialog(self, "A risk of your own", intro, form, apply=apply)
        dialog.setMinimumWidth(780)
        dialog.open()

    def _save(self) -> None:
        if path := files.to_save(self, "Save risks", "Our failure modes", {_SUFFIX: "Failure modes"}):
            modes = self.session.setup.audit.own_modes
            self._files.start(
                lambda *_: benchrisk_answers.write_own_modes(path, modes),
                lambda _: self.session.tell("good", f"Saved {path.name}, without your answers."),
            )

    def _import(self) -> None:
        if path := files.to_open(self, "Import risks", f"Failure modes (*{_SUFFIX});;All files (*)"):
            self._files.start(
                lambda *_: benchrisk_answers.read_own_modes(path),
                lambda modes: self.session.edit(partial(benchrisk_answers.with_own_modes, modes=modes)),
            )
