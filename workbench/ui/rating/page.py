"""The Rating step: choose a rubric, set the panel up, follow it, and read what it found."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QMenu, QStackedWidget, QTabWidget

from workbench.domain.errors import InputError
from workbench.domain.rating.panel import Item, Panel
from workbench.domain.rating.rubric import Rubric
from workbench.domain.wording import quoted
from workbench.panel import rubrics
from workbench.ui import messages
from workbench.ui.page import Page
from workbench.ui.rating.importing import import_ratings
from workbench.ui.rating.judges import JudgesTab
from workbench.ui.rating.progress import ProgressTab
from workbench.ui.rating.results import RatingsTab, ReliabilityTab
from workbench.ui.rating.review import ReviewTab
from workbench.ui.rating.sending import PacketExchange
from workbench.ui.rating.settling import SettleTab
from workbench.ui.rating.setup import SetupView
from workbench.ui.rating.stages import ask_to_unblind
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import add_item, button, label, menu_button, named, scrolling
from workbench.ui.widgets.cards import Notice, Tile
from workbench.workspace.rating import edit_panel, packets

_INTRO = (
    "Have experts judge the models’ answers, without knowing which model gave which. "
    "Choose the questions to start from; you can change them all."
)


class RatingPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Rating")
        self.post, self._saving = PacketExchange(session, self), session.job_runner(must_finish=True)
        self._choosing, self._shown = False, ""
        self._merge = button("Merge returned files…", self.post.choose_returned)
        self._send = button("Send to raters…", self.post.send, "primary")
        self.add_tools(menu_button("More ▾", self._offer_more), self._merge, self._send)
        self.setup, self.progress = SetupView(session), ProgressTab(session, self.post)
        self.progress.sat_down.connect(session.rating_began)
        self.results, self.review = RatingsTab(session), ReviewTab(session)
        self.reliability, self.judges = ReliabilityTab(session), JudgesTab(session)
        self.settling = SettleTab(session)
        self._gallery, self._stack, self.notice = scrolling(self._templates()), QStackedWidget(), Notice()
        self._stack.setContentsMargins(0, 10, 0, 0)
        for each in (self._gallery, self.setup, self.progress):
            self._stack.addWidget(each)
        self.tabs = named(QTabWidget(), "Views of the panel")
        for tab, title in (
            (self._stack, "Panel"),
            (self.settling, "Settle"),
            (self.results, "Ratings"),
            (self.review, "Items"),
            (self.reliability, "Reliability"),
            (self.judges, "Automatic judges"),
        ):
            self.tabs.addTab(tab, title)
        self.progress.stage.went_to_settle.connect(lambda: self.tabs.setCurrentWidget(self.settling))
        self.progress.pilot.went_to_items.connect(self._read_pilot)
        self.review.to_settle.connect(self._settle)
        self.body.setSpacing(6)
        self.body.addWidget(self.notice)
        self.body.addWidget(self.tabs, 1)

    def _templates(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(10)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(label(_INTRO, "lead"), 0, 0, 1, 3)
        offered = [(each.rubric.title, each.summary, each.rubric) for each in rubrics.templates().values()]
        offered.append(
            ("Your own questions", "Scales, yes or no, categories, side by side, and comments.", Rubric())
        )
        tiles = [Tile(title, summary, partial(self._draft, rubric)) for title, summary, rubric in offered]
        tiles.append(Tile("Ratings that you already have", "Import them from a spreadsheet.", self._import))
        for place, tile in enumerate(tiles):
            grid.addWidget(tile, 1 + place // 3, place % 3)
            grid.setColumnStretch(place % 3, 1)
        grid.setRowStretch(grid.rowCount(), 1)
        return grid

    def _read_pilot(self) -> None:
        self.review.show_pilot()
        self.tabs.setCurrentWidget(self.review)

    def _settle(self, item: Item) -> None:
        self.settling.open_item(item)
        self.tabs.setCurrentWidget(self.settling)

    def _import(self) -> None:
        self._choose(False)
        import_ratings(self.session, self)

    def _choose(self, choosing: bool) -> None:
        self._choosing = choosing
        self.session.changed.emit()

    def _draft(self, rubric: Rubric) -> None:
        study = self.session.study
        try:
            if study.ratings and not study.ratings.panel.started:
                edit_panel.change_draft(study, lambda draft: draft.but(rubric=rubric))
            else:
                edit_panel.draft(study, rubric)
        except InputError as error:
            self.session.failed.emit(error)
        self._choose(False)

    def _turn_to(self, earlier: Panel) -> None:
        try:
            edit_panel.turn_to(self.session.study, earlier)
        except InputError as error:
            self.session.failed.emit(error)
        self._choose(False)

    def _save_ratings(self) -> None:
        study, kinds = self.session.study, {".xlsx": "Excel workbook", ".csv": "CSV"}
        if path := files.to_save(self, "Export every rating", f"{study.setup.title} ratings", kinds):
            self._saving.start(
                lambda *_: packets.save_ratings(study, path),
                lambda _: self.session.tell("good", f"Saved {path}."),
            )

    def _offer_more(self, menu: QMenu) -> None:
        study = self.session.study
        now = study.ratings.panel if study.ratings else None
        add_item(menu, "Import ratings from a spreadsheet…", self._import)
        if now and now.started:
            add_item(menu, "Export every rating…", self._save_ratings)
        if now and now.blind:
            add_item(menu, "Unblind…", partial(ask_to_unblind, self.session, self))
        if now:
            add_item(
                menu,
                "Start a new panel…" if now.started else "Choose other questions…",
                partial(self._choose, True),
            )
        for each in study.file.panels():
            if now and each.id != now.id:
                add_item(menu, f"Go back to the panel {quoted(each.title)}", partial(self._turn_to, each))

    def refresh(self) -> None:
        record = self.session.study.ratings
        choosing = self._choosing or record is None
        running = bool(record and record.panel.started and not choosing)
        self._stack.setCurrentWidget(self._gallery if choosing else self.progress if running else self.setup)
        if not running and (self._choosing or self.tabs.currentWidget() is not self.judges):
            self.tabs.setCurrentWidget(self._stack)
        piloting = bool(record and record.panel.stage == "pilot")
        for tab in (self.settling, self.results, self.review, self.reliability):
            self.tabs.setTabVisible(self.tabs.indexOf(tab), running and (tab is self.review or not piloting))
        for each in (self._merge, self._send):
            each.setVisible(running and not (record and record.simulated))
        self._send.setEnabled(bool(record and any(rater.queue for rater in record.panel.raters)))
        if record and self._choosing:
            kept = messages.panel_replaced(bool(record.panel.started))
            self.notice.say("note", kept, [("Cancel", partial(self._choose, False))])
        elif record and record.simulated:
            text = messages.ratings_simulated()
            self.notice.say("caution", text, [("Start a real panel", partial(self._choose, True))])
        else:
            self.notice.hide()
        if record and running and self._shown != record.panel.id:
            self._shown = record.panel.id
            # A panel that has stages to go through opens on the next step.
            over = record.panel.closed or (not record.panel.blind and len(set(record.progress)) == 1)
            self.tabs.setCurrentWidget(self.results if over and not piloting else self._stack)
