"""The models' answers side by side, to read, overrule, check at random and quote."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPlainTextEdit

from workbench.analysis.intervals.checked_marks import FEWEST_CHECKS
from workbench.domain.answer_review import AnswerId, AnswerReview, review_of
from workbench.domain.marks import Aspect, Mark
from workbench.domain.message import Message, joined
from workbench.findings import marks
from workbench.results.answers.answer_sheet import AnswerSheet, answer_sheet
from workbench.results.answers.profile import ProfileRow
from workbench.results.evaluation import Evaluation
from workbench.ui.models.marking_judge import MarkingJudgeDialog
from workbench.ui.report.exports import Exports
from workbench.ui.results.answers.case_list import CaseList
from workbench.ui.results.answers.case_view import CaseView
from workbench.ui.results.answers.filters import AnswerFilters
from workbench.ui.results.tab import Tab
from workbench.ui.session import Edit, Session
from workbench.ui.widgets.basics import button, column, frame, holding, label, named, row, text_field
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.answers import edit_marks

_KEYS = "↑ ↓ case · ← → model · R right · W wrong · Q quote"
_PAUSE_MS = 150


@dataclass(frozen=True)
class _View:
    sheet: AnswerSheet
    trust: Message
    checked: bool
    words: str
    matching: np.ndarray | None


def _view(under: tuple[str, float] | None, words: str, evaluation: Evaluation) -> _View:
    sheet = answer_sheet(evaluation.scored_set_under(under))
    sheet.filters, sheet.to_check  # noqa: B018 - worked out here, off the window's thread
    trust = marks.trust(sheet, you=True)
    checked = any(sheet.tally(model).checked for model in range(len(sheet.models)))
    told = trust if checked else joined(marks.who_marked(sheet), trust)
    return _View(sheet, told, checked, words, sheet.matching(words) if words else None)


class AnswersTab(Tab):
    def __init__(self, session: Session, exports: Exports) -> None:
        super().__init__(session)
        self._view: _View | None = None
        self._drawn: np.ndarray | None = None
        """The cases of the random check that is under way."""
        self._relist, self._marking = True, False
        """Whether the filters have changed; and whether only a mark has, which is on screen already."""
        self.trust, self.count = label(), label(role="quiet", wrap=False)
        self._judge = button("Use a judge…", lambda: MarkingJudgeDialog(session, self).open())
        self._check = button("Check 10 at random", self._start_or_stop)
        asking = label("Can the marks be trusted?", "strong", wrap=False)
        banner = row(asking, self.trust, self._judge, self._check, spacing=10, grow=1)
        banner.setContentsMargins(13, 5, 6, 5)
        self.filters, self.search = AnswerFilters(self._filtered), text_field("Search", "Search…")
        self.search.setClearButtonEnabled(True)
        self.search.setFixedWidth(170)
        self._typing = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._typing.timeout.connect(self.invalidate)
        self.search.textChanged.connect(lambda _: self._typing.start())
        self.cases = CaseList()
        self.cases.moved.connect(self._show_case)
        self.cases.typed.connect(self._key)
        self.search.returnPressed.connect(self.cases.setFocus)
        self._quote = button("Quote in the report", self._toggle_quote, "toggle")
        self._quote.setCheckable(True)
        up, down = (
            button(sign, partial(self._step, by), name=name)
            for sign, by, name in (("↑", -1, "Previous case"), ("↓", 1, "Next case"))
        )
        self.case = CaseView(self._mark, self._comment, self.count, up, down, self._quote)
        self._nothing = label(role="cover")
        listed = column(self.cases, label(_KEYS, "quiet"), spacing=2)
        listed.setContentsMargins(6, 4, 6, 5)
        panes = row(frame("card", listed), holding(column(self.case, self._nothing)))
        panes.setStretch(0, 1)
        panes.setStretch(1, 2)
        self._tools = holding(row(self.filters, self.search, button("Export", exports.answers), grow=0))
        self._banner = frame("card", banner)
        page = column(self._banner, self._tools, panes, grow=2)
        page.setContentsMargins(0, 8, 0, 0)
        self.setLayout(page)
        session.selected.connect(self.invalidate)

    @property
    def pending(self) -> bool:
        return super().pending or self._typing.isActive()

    def look_at(self, profile_row: ProfileRow) -> None:
        """The requests behind one figure of the profile."""
        case_set, rows = profile_row.scored_set.case_set, profile_row.rows
        self.filters.start_from({profile_row.label: lambda sheet: np.isin(np.arange(sheet.size), rows)})
        self._view, self._drawn, self._relist = None, None, True
        self.search.clear()
        under = (case_set.scenario, case_set.strength) if case_set.strength else None
        self.session.select(self.session.study.selection.without("cases").but(under=under))
        self.invalidate()

    def refresh(self) -> None:
        work = partial(_view, self.session.study.selection.under, self.search.text().strip())
        self.compute(work, self._show, quietly=self._marking)
        self._marking = False

    def _show(self, view: _View) -> None:
        old, self._view, sheet = self._view, view, view.sheet
        if old and (old.sheet.scored_set.case_set, old.sheet.models) != (
            sheet.scored_set.case_set,
            sheet.models,
        ):
            self.filters.start_from({})
            self._drawn, self._relist = None, True
        elif old and (
            old.words != view.words or old.sheet.scored_set.evaluation.run != sheet.scored_set.evaluation.run
        ):
            self._relist = True
        self._list()

    def _filtered(self) -> None:
        self._relist = True
        self._list()
        self.cases.setFocus()

    def _list(self) -> None:
        """A case stays listed when its mark changes, until the filters do."""
        if (view := self._view) is None:
            return
        sheet, checking = view.sheet, self._drawn is not None
        rows = self.filters.rows(sheet, view.matching)
        rows = self._drawn if self._drawn is not None else rows if self._relist else self.cases.rows
        self._relist = False
        self._tools.setVisible(not checking)
        self._banner.setVisible(bool(sheet.models and sheet.task.answer_key))
        self.trust.setText(
            "Mark each of these answers yourself. They were drawn at random." if checking else view.trust
        )
        more = f"Check {FEWEST_CHECKS} {'more' if view.checked else 'at random'}"
        self._check.setText("Stop checking" if checking else more)
        self._check.setAccessibleName(self._check.text())
        self._check.setEnabled(checking or len(sheet.to_check) > 0)
        self._judge.setText("The judge…" if self.session.setup.judge else "Use a judge…")
        self._judge.setAccessibleName(self._judge.text())
        self.cases.show_cases(sheet, rows if sheet.models else rows[:0], self._word)
        self._show_case()

    def _review(self, answer: AnswerId | None) -> AnswerReview | None:
        """From the settings, which know of a mark before the figures do."""
        return review_of(self.session.setup.review.answers, answer) if answer else None

    def _id(self, model: int, place: int | None) -> AnswerId | None:
        return self._view.sheet.answer(model, place).id if self._view and place is not None else None

    def _word(self, model: int, place: int) -> str:
        assert self._view
        review = self._review(self._id(model, place))
        if review and "right" in review.marks:
            return Mark(review.marks["right"]).word()
        return "" if self._drawn is not None and review else self._view.sheet.marks[model][place].word()

    def _show_case(self) -> None:
        if self._view is None:
            return
        sheet, place = self._view.sheet, self.cases.row
        self.case.setVisible(place is not None)
        self._nothing.setVisible(place is None)
        if place is None:
            self._nothing.setText("No case matches." if sheet.models else sheet.why_empty)
            return
        self.case.show_case(sheet, place)
        self.count.setText(f"{self.cases.line + 1:,} of {len(self.cases.rows):,}")
        reviews = []
        for model, card in enumerate(self.case.cards):
            answer, active = sheet.answer(model, place), model == self.cases.chosen_model
            reviews.append(self._review(answer.id))
            card.show_answer(
                answer, reviews[-1], blind=self._drawn is not None, active=active and len(sheet.models) > 1
            )
        self.case.area.ensureWidgetVisible(self.case.cards[self.cases.chosen_model], 0, 0)
        self._quote.setVisible(any(reviews))
        self._quote.setChecked(any(each.quoted for each in reviews if each))

    def _step(self, by: int) -> None:
        self.cases.go(self.cases.line + by)
        self.cases.setFocus()

    def _key(self, letter: str) -> None:
        if letter == "/":
            self.search.setFocus()
        elif self.cases.row is None:
            return
        elif letter in "rw":
            self.case.cards[self.cases.chosen_model].toggle(letter == "r")
        elif letter == "q":
            self._toggle_quote()
        elif letter == "c":
            self._comment(self.cases.chosen_model)

    def _edit(self, edit: Edit) -> None:
        self._marking = True
        self.session.edit(edit)
        self.cases.viewport().update()
        self.cases.setFocus()
        self._show_case()

    def _mark(self, model: int, aspect: Aspect, value: bool | None) -> None:
        if answer := self._id(model, self.cases.row):
            drawn = self._drawn is not None
            self._edit(partial(edit_marks.with_mark, answer=answer, value=value, aspect=aspect, drawn=drawn))
            if drawn and aspect == "right" and value is not None:
                self._next_unchecked()

    def _next_unchecked(self) -> None:
        assert self._view and self._drawn is not None
        for line, place in enumerate(self._drawn.tolist()):
            for model in range(len(self._view.sheet.models)):
                if not self._word(model, place):
                    return self.cases.go(line, model)
        return self._start_or_stop()

    def _start_or_stop(self) -> None:
        if self._view:
            self._drawn = self._view.sheet.to_check[:FEWEST_CHECKS] if self._drawn is None else None
            self._filtered()
            if self._drawn is not None:
                self._next_unchecked()

    def _toggle_quote(self) -> None:
        answers = [each for model in range(len(self.case.cards)) if (each := self._id(model, self.cases.row))]
        quoted = any(review_of(self.session.setup.review.answers, each).quoted for each in answers)
        self._edit(partial(edit_marks.with_quoted, answers=answers, quoted=not quoted))

    def _comment(self, model: int) -> None:
        if review := self._review(self._id(model, self.cases.row)):
            box = named(QPlainTextEdit(review.comment, tabChangesFocus=True), "Comment")

            def keep() -> None:
                self._edit(partial(edit_marks.with_comment, answer=review.id, comment=box.toPlainText()))

            intro = "It is exported with your mark, and printed if you quote the answer."
            Dialog(self, "Comment on this answer", intro, box, apply=keep).open()
