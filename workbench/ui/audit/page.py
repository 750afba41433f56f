"""The Audit step."""

from PySide6.QtWidgets import QTabWidget

from workbench.domain.message import NO_MESSAGE
from workbench.domain.setup import Setup
from workbench.results.audit.benchrisk import RiskReview, points
from workbench.ui import messages
from workbench.ui.audit.checks import ChecksTab
from workbench.ui.audit.items import ItemsTab
from workbench.ui.audit.own_risks import OwnRisksTab
from workbench.ui.audit.questions import QuestionsTab
from workbench.ui.audit.risks import RisksTab
from workbench.ui.audit.weights import WeightsTab
from workbench.ui.page import Page
from workbench.ui.session import Session
from workbench.ui.widgets.basics import label, named
from workbench.ui.widgets.cards import Notice


def state(setup: Setup) -> str:
    """One line for the side bar."""
    audit = setup.audit
    if not audit.answers:
        return "Items set up" if audit.sources or audit.series or audit.parallel else "Not started"
    review = RiskReview(setup)
    if review.first_answered < len(review.first):
        return f"{review.first_answered} of {len(review.first)} answered"
    return f"Scores {points(review.mean)} of 100"


class AuditPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Audit")
        self.header.insertWidget(1, label("Can this test itself be trusted?", "lead", wrap=False))
        self.add_tools(self.next_button("Report"))
        self.questions, self.risks, self.own = QuestionsTab(session), RisksTab(session), OwnRisksTab(session)
        self.items, self.weights, self.checks = ItemsTab(session), WeightsTab(session), ChecksTab(session)
        self.tabs, self._stale_notice = named(QTabWidget(), "Parts of the audit"), Notice()
        for tab, title in (
            (self.questions, "Questions"),
            (self.risks, "Open risks"),
            (self.own, "Your own risks"),
            (self.items, "Items"),
            (self.weights, "Weights"),
            (self.checks, "Item checks"),
        ):
            self.tabs.addTab(tab, title)
        self.tabs.currentChanged.connect(self.invalidate)
        self.checks.shown.connect(lambda: self.tabs.setCurrentWidget(self.items))
        self.body.setSpacing(4)
        self.body.addWidget(self._stale_notice)
        self.body.addWidget(self.tabs, 1)

    def refresh(self) -> None:
        of_items = self.tabs.currentWidget() in (self.items, self.weights, self.checks)
        stale = of_items and self.session.study.out_of_date
        self._stale_notice.say(
            "caution",
            messages.audit_out_of_date() if stale else NO_MESSAGE,
            [("Run again", self.session.run)],
        )
