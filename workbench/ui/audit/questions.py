"""The BenchRisk questionnaire, scored as it is answered."""

from functools import partial

from PySide6.QtWidgets import QMenu

from workbench.analysis.audit.benchrisk_catalogue import DIMENSIONS, Query
from workbench.charts.audit import scores_chart
from workbench.domain.message import Message, in_full, joined
from workbench.domain.wording import counted
from workbench.results.audit.benchrisk import CREDIT, FIRST_ASKED, RiskReview, points
from workbench.results.audit.benchrisk_evidence import Proposal, proposal_for, proposals
from workbench.tasks.glossary import term
from workbench.ui import messages
from workbench.ui.audit.answer_row import AnswerRow
from workbench.ui.page import Live
from workbench.ui.plots.card import ChartCard
from workbench.ui.plots.dots import DotPlot
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import (
    Choice,
    add_item,
    button,
    clear,
    column,
    holding,
    label,
    menu_button,
    restyle,
    row,
    scrolling,
)
from workbench.ui.widgets.cards import Card, Notice
from workbench.workspace.audit import benchrisk_answers

_PAGE = 30
_KINDS = ((True, "A chatbot or other language model"), (False, "Another kind of model"))


class _QueryRow(AnswerRow):
    def __init__(self, session: Session, query: Query) -> None:
        more = f" And {counted(len(query.modes) - 1, 'other risk')}." * (len(query.modes) > 1)
        weightless = " It does not affect the scores." * (not any(mode.severity for mode in query.modes))
        super().__init__(query.text, f"The risk: {query.modes[0].description}{more}{weightless}", self._give)
        self._session, self._query, self._page = session, query, ""
        self._evidence = label()
        line = row(self._evidence, button("See it", lambda: session.went.emit(self._page), "link"), grow=0)
        line.setContentsMargins(8, 3, 2, 3)
        self._backing = holding(line)
        self.words.addWidget(self._backing)
        self._backing.hide()

    def _give(self, answer: bool | None) -> None:
        self._session.edit(
            partial(benchrisk_answers.with_answers, answers=dict.fromkeys(self._query.numbers, answer))
        )

    def show_evidence(self, proposal: Proposal | None) -> None:
        self._backing.setVisible(proposal is not None)
        if proposal:
            word, against = "yes" if proposal.answer else "no", self.answer == (not proposal.answer)
            start = "Confirmed" if self.answer == proposal.answer else f"Proposed: {word}"
            self._evidence.setText(
                f"{f'The study suggests {word}' if against else start}. {in_full(proposal.evidence)}"
            )
            self._page = proposal.page
            level = "caution" if against else "note"
            if self._backing.property("level") != level:
                restyle(self._backing, "level", level)


class QuestionsTab(Live):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._job_runner, self._files = session.job_runner(), session.job_runner(must_finish=True)
        self._proposals: dict[int, Proposal] = {}
        self._rows: dict[Query, _QueryRow] = {}
        self._waiting: list[Query] = []
        self._more = button("Show more questions", self._show_more)
        self._listed: object = None
        self._which = Choice("Questions shown", lambda _: self.invalidate(), width=25)
        self._which.setProperty("role", "small")
        self._card = Card(
            "What guards this test?", " ", self._which, menu_button("File ▾", self._fill, "link")
        )
        self._list, self._proposed = column(spacing=0), Notice()
        self._scroll = scrolling(column(self._list, row(self._more, None), None))
        self._card.body.addWidget(self._proposed)
        self._card.body.addWidget(self._scroll, 1)
        self.chart, self._total = ChartCard(DotPlot()), label(role="strong")
        self.chart.body.addWidget(self._total)
        self._kind = Choice("What is tested", self._set_kind, width=24)
        self._scope = label(role="quiet")
        about = Card("What is being tested?")
        for each in (self._kind, self._scope, label(CREDIT, "quiet")):
            about.body.addWidget(each)
        side = holding(column(self.chart, about, spacing=10, grow=0))
        side.setFixedWidth(372)
        page = row(self._card, side, spacing=10, grow=0)
        page.setContentsMargins(0, 10, 0, 0)
        self.setLayout(page)

    def refresh(self) -> None:
        study = self.session.study
        self._show()
        if study.run is not None:
            # Results that cannot be read are reported on their own page. The questions work without them.
            self._job_runner.start(
                lambda *_: proposals(study.evaluation()), self._propose, lambda _: self._propose({})
            )

    def _propose(self, found: dict[int, Proposal]) -> None:
        if found != self._proposals:
            self._proposals = found
            self._show()

    def _views(self, review: RiskReview) -> dict[str, tuple[str, list[Query]]]:
        queries = list(review.catalogue.queries)
        views = {
            "first": (f"The {FIRST_ASKED} that matter most", list(review.first)),
            "proposed": ("Answered by this study", [q for q in queries if proposal_for(q, self._proposals)]),
            "open": ("Not yet answered", [q for q in queries if review.answer(q) is None]),
        }
        for name in DIMENSIONS:
            views[name] = term(name).full, [q for q in queries if any(m.dimension == name for m in q.modes)]
        return views | {"all": ("All questions", queries)}

    def _show(self) -> None:
        review, view = RiskReview(self.session.setup), str(self._which.value or "first")
        views = self._views(review)
        titles = (
            (key, title + f" ({len(found)})" * (key != "first")) for key, (title, found) in views.items()
        )
        self._which.offer(titles, view)
        queries = views[view][1]
        # A question that has just been answered stays where it is, so that the answer can be changed.
        if self._listed != (view, review.chatbot) or not set(queries) <= {*self._rows, *self._waiting}:
            self._listed = view, review.chatbot
            self._list_rows(queries, view)
        for query, line in self._rows.items():
            line.show_answer(review.answer(query))
            line.show_evidence(proposal_for(query, self._proposals))
        self._card.say("What guards this test?", review.progress)
        self._offer_proposals([query for query in views["proposed"][1] if review.answer(query) is None], view)
        self._kind.offer(_KINDS, review.chatbot)
        self._scope.setText(review.scope)
        self.chart.show_chart(scores_chart(review, compared=False))
        lowest = f"{points(review.scores[review.weakest])}, on {term(review.weakest).term}"
        total = f"Mean {points(review.mean)}." + f" Lowest {lowest}." * bool(review.adopted)
        self._total.setText(total if review.answered else "")

    def _list_rows(self, queries: list[Query], view: str) -> None:
        clear(self._list)
        self._rows, self._waiting = {}, queries
        self._add_rows()
        if view == "first":
            more = button("Answer more (optional)", partial(self._look, "open"))
            self._list.addLayout(row(more, None))
        elif not queries:
            text = "Run the study, and it will propose the answers that it can back."
            self._list.addWidget(
                label(text if view == "proposed" else "Every question is answered.", "quiet")
            )
        self._scroll.verticalScrollBar().setValue(0)

    def _add_rows(self) -> None:
        """A page at a time, since making every row would hold the window up."""
        for query in self._waiting[:_PAGE]:
            line = self._rows[query] = _QueryRow(self.session, query)
            self._list.addWidget(line)
        self._waiting = self._waiting[_PAGE:]
        self._more.setText(f"Show more ({len(self._waiting)} left)")
        self._more.setVisible(bool(self._waiting))

    def _show_more(self) -> None:
        self._add_rows()
        self._show()

    def _offer_proposals(self, waiting: list[Query], view: str) -> None:
        given = {
            number: found.answer
            for query in waiting
            if (found := proposal_for(query, self._proposals))
            for number in query.numbers
        }
        text = f"This study has evidence on {counted(len(waiting), 'unanswered question')}." * bool(waiting)
        confirm = (
            "Confirm them all",
            partial(self.session.edit, partial(benchrisk_answers.with_answers, answers=given)),
        )
        look = "See the proposed answers", partial(self._look, "proposed")
        self._proposed.say("note", text, [confirm if view == "proposed" else look])

    def _look(self, view: str) -> None:
        views = self._views(RiskReview(self.session.setup))
        self._which.offer(((key, title) for key, (title, _) in views.items()), view)
        self.invalidate()

    def _set_kind(self, chatbot: bool) -> None:
        self.session.edit(partial(benchrisk_answers.with_audit, chatbot=chatbot))

    def _fill(self, menu: QMenu) -> None:
        add_item(menu, "Save the questions and answers as a table…", self._save)
        add_item(menu, "Import answers from a table…", self._import)

    def _save(self) -> None:
        if path := files.to_save(self, "Save answers", "Audit answers", {".csv": "Table"}):
            given = self.session.setup.audit.answers
            self._files.start(
                lambda *_: benchrisk_answers.write_answers(path, given),
                lambda _: self.session.tell("good", f"Saved {path.name}."),
            )

    def _import(self) -> None:
        def adopt(found: tuple[dict[int, bool], list[Message]]) -> None:
            given, cautions = found
            self.session.edit(partial(benchrisk_answers.with_answers, answers=given))
            text = joined(messages.audit_answers_imported(len(given)), *cautions)
            self.session.tell("caution" if cautions else "good", text)

        if path := files.to_open(self, "Import answers", files.TABLES):
            self._files.start(lambda *_: benchrisk_answers.read_answers(path), adopt)
