"""A panel under way: how far each rater has got, and the ways to get items to them."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QProgressBar

from workbench.domain.rating.panel import Draw, PanelRecord, Rater
from workbench.domain.wording import listed
from workbench.panel.owing import owed_by
from workbench.ui.page import Live
from workbench.ui.rating import rater_dialogs
from workbench.ui.rating.sending import PacketExchange
from workbench.ui.rating.setup import line, question_words
from workbench.ui.rating.stages import PilotCard, StageCard
from workbench.ui.session import Session
from workbench.ui.widgets.basics import button, clear, column, label, named, row, scrolling
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.rating import edit_panel, packets

_MOST_RATERS = 100


class ProgressTab(Live):
    sat_down = Signal(object)
    """A RatingSession, for the window to show."""

    def __init__(self, session: Session, post: PacketExchange) -> None:
        super().__init__(session)
        self._post, self._job_runner = post, session.job_runner(must_finish=True)
        self._grid, self._rubric, self._rounds = QGridLayout(), column(spacing=2), column(spacing=2)
        self._grid.setHorizontalSpacing(12)
        self._grid.setColumnStretch(0, 1)
        self._add_rater = button("Add a rater", lambda: rater_dialogs.edit_rater(session, self), "link")
        self._add_cases = button("Add more cases", self._ask_for_cases, "link")
        self.stage, self.pilot = StageCard(session), PilotCard(session)
        raters, asked = (
            Card("Who still owes what?", "", self._add_rater),
            Card("What are they asked?"),
        )
        cases = Card("Which answers?", "", self._add_cases)
        for card, content in ((raters, self._grid), (asked, self._rubric), (cases, self._rounds)):
            card.body.addLayout(content)
            card.body.addStretch(1)
        self._asked = asked
        sides = row(asked, cases, spacing=10)
        for place in range(2):
            sides.setStretch(place, 1)
        self.setLayout(column(scrolling(column(self.stage, self.pilot, raters, sides, None, spacing=10))))

    def _sit(self, rater: Rater) -> None:
        study = self.session.study
        self._job_runner.start(lambda *_: packets.sit(study, rater.id), self.sat_down.emit)

    def _ask_for_cases(self) -> None:
        fields, study = rater_dialogs.DrawFields(), self.session.study
        fields.show_draw(Draw(cases=20), self.session)

        def apply() -> None:
            draw = fields.draw()
            self._job_runner.start(lambda *_: edit_panel.add_cases(study, draw), added)

        def added(_: Any) -> None:
            self.session.changed.emit()
            added = edit_panel.current(study).panel.rounds[-1]
            text = f"Added {added.full}. Raters who work elsewhere need a new file."
            self.session.tell("good", text)

        intro = (
            "Cases drawn at random give the main figures. A selection that you name gets figures and "
            "criteria of its own. "
            "Decide how many beforehand: adding cases until a criterion is met overstates the evidence."
        )
        Dialog(self, "Add more cases", intro, fields, apply=apply).open()

    def _show_rater(self, record: PanelRecord, place: int, rater: Rater) -> None:
        done, wanted = record.done_by(rater), len(rater.queue)
        bar = named(
            QProgressBar(textVisible=False, maximum=max(wanted, 1), value=done), f"Progress of {rater.name}"
        )
        bar.setFixedWidth(180)
        owed = owed_by(record, rater)
        heard = f"last rated on {owed.last_heard.astimezone():%d %b}" if owed and owed.last_heard else ""
        state = f"Left out: {rater.left_out}" if rater.left_out else "Removed" * rater.removed
        detail = " · ".join(filter(None, (state, rater_dialogs.about(rater), owed.describe(), heard)))
        cells = [line(rater.name, detail), bar, label(f"{done:,} of {wanted:,}", "quiet", wrap=False)]
        for at, widget in enumerate(cells):
            self._grid.addWidget(widget, place, at)
        given, real, name = (self.session, self, rater), not (record.simulated or rater.removed), rater.name
        actions = (
            (real and wanted, "Rate here", partial(self._sit, rater), f"Rate here as {name}"),
            (real and wanted, "Send…", partial(self._post.send, rater.id), f"Send items to {name}"),
            (real and owed, "Remind…", partial(rater_dialogs.remind, *given), f"Remind {name}"),
            (True, "Change", partial(rater_dialogs.edit_rater, *given), f"Change {name}"),
            (real, "Remove", partial(rater_dialogs.remove_rater, *given), f"Remove {name}"),
        )
        for at, (offered, text, action, title) in enumerate(actions):
            if offered:
                self._grid.addWidget(button(text, action, "link" * bool(at), title), place, len(cells) + at)

    def refresh(self) -> None:
        record = self.session.study.ratings
        if record is None or not (now := record.panel).started or not now.setup:
            return
        for box in (self._grid, self._rubric, self._rounds):
            clear(box)
        piloting = now.stage == "pilot"
        self._add_rater.setVisible(not record.simulated)
        self._add_cases.setVisible(not (record.simulated or piloting))
        self._asked.setVisible(not piloting)
        for card, shown in ((self.stage, not record.simulated), (self.pilot, piloting)):
            card.setVisible(shown)
            if shown:
                card.show_record(record)
        for place, rater in enumerate(now.raters[:_MOST_RATERS]):
            self._show_rater(record, place, rater)
        if len(now.raters) > _MOST_RATERS:
            self._grid.addWidget(
                label(f"And {len(now.raters) - _MOST_RATERS:,} more.", "quiet"), _MOST_RATERS, 0
            )
        for question in now.rubric.questions:
            self._rubric.addWidget(line(question.wording, question_words(question)))
        models = dict.fromkeys(m for item in now.items for answer in item.answers for m in answer.models if m)
        seen = listed(each.name for each in packets.shown_columns(self.session.study, now))
        for title, detail in (
            *((each.full, "") for each in now.rounds),
            (f"Answers of {listed(models)}", f"Started on {now.started.day} {now.started:%B %Y}."),
            (f"Raters see {seen or 'nothing of the case'}", ""),
        ):
            self._rounds.addWidget(line(title, detail))
