"""One case: its question, expected answer and document, over each model's reply."""

from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from workbench.domain.marks import Aspect
from workbench.results.answers.answer_sheet import AnswerSheet
from workbench.results.evaluation import ModelEntry
from workbench.ui.results.answers.answer_card import AnswerCard
from workbench.ui.widgets.basics import Item, clear, column, frame, label, row, scrolling
from workbench.ui.widgets.pane import Pane

_LONGEST, _TITLE = 30_000, 150
_CARD_WIDTH = 300


def _case_html(sheet: AnswerSheet, place: int) -> str:
    asked = sheet.asked(place)
    options = zip(asked.option_labels, asked.options, strict=True)
    parts = [
        ("In full", asked.prompt if len(asked.prompt) > _TITLE or "\n" in asked.prompt else ""),
        ("Options", "\n" * bool(asked.options) + "\n".join(f"{name}. {each}" for name, each in options)),
        sheet.expected(place),
        *(("Document", each) for each in asked.documents),
        *((f"Earlier, {who}", words) for who, words, *_ in asked.turns),
    ]
    if sheet.shown_as_supplied(place):
        parts.insert(0, ("Note", "The scenario changed this case. It is shown here as you supplied it."))
    return "".join(
        f'<p class="plain" style="margin-bottom: 3px"><span class="name">{escape(name)}:</span> '
        f"{escape(text[:_LONGEST])}</p>"
        for name, text in parts
        if text
    )


class CaseView(QWidget):
    def __init__(
        self,
        marked: Callable[[int, Aspect, bool | None], None],
        comment: Callable[[int], None],
        *tools: Item,
    ) -> None:
        super().__init__()
        self._marked, self._comment = marked, comment
        self.title, self.case = label(role="title", most=_TITLE), Pane("The case")
        self.case.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.cards: list[AnswerCard] = []
        self._models: list[ModelEntry] = []
        top = column(row(self.title, *tools, spacing=5, grow=0), self.case, spacing=2)
        top.setContentsMargins(13, 8, 10, 6)
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(8)
        self.area = scrolling(self._grid)
        self.setLayout(column(frame("card", top), self.area, grow=1))

    def show_case(self, sheet: AnswerSheet, place: int) -> None:
        if sheet.models != self._models:
            self._models = sheet.models
            clear(self._grid)
            self.cards = [
                AnswerCard(who, partial(self._marked, model), partial(self._comment, model))
                for model, who in enumerate(sheet.models)
            ]
            self._arrange()
        self.title.setText(sheet.question(place))
        self.case.show_html(_case_html(sheet, place), 13)
        self._fit()

    def _fit(self) -> None:
        self.case.setFixedHeight(min(self.case.needs(self.width() - 30), max(self.height() * 3 // 10, 60)))

    def _arrange(self) -> None:
        across = max(min(len(self.cards), self.width() // _CARD_WIDTH), 1)
        for place, card in enumerate(self.cards):
            self._grid.removeWidget(card)
            self._grid.addWidget(card, *divmod(place, across))
        for place in range(self._grid.columnCount()):
            self._grid.setColumnStretch(place, int(place < across))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        self._fit()
