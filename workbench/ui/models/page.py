"""The models under review, and the simple methods that they must beat."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QMenu

from workbench.domain.wording import quoted, shortened
from workbench.ui.models.adding import Adding
from workbench.ui.models.card import ModelCard
from workbench.ui.models.chatbot import ChatbotDialog
from workbench.ui.models.checks import Checks
from workbench.ui.models.formula import ask_for_formula
from workbench.ui.models.server import ServerDialog
from workbench.ui.page import Page
from workbench.ui.session import Session
from workbench.ui.widgets.basics import add_item, button, clear, column, label, menu_button, scrolling
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.flow import Flow
from workbench.workspace.models import saved_outputs


class ModelsPage(Page):
    def __init__(self, session: Session, checks: Checks) -> None:
        super().__init__(session, "Models")
        self.adding, self._checks = Adding(session, self), checks
        self.cards: list[ModelCard] = []
        checks.updated.connect(self.invalidate)
        self.add_tools(
            button("Add model file…", self.adding.choose_files),
            button("Add saved answers…", self.adding.ask_for_columns),
            button("Add language model…", lambda: ServerDialog(session, self).open()),
            menu_button("Other ways ▾", self._fill_other),
            self.next_button("Scenarios"),
        )
        self._empty = Card(
            "Which models should be tested?",
            "Drop a model here: scikit-learn, statsmodels, ONNX, XGBoost, LightGBM, CatBoost, Python, "
            "an MLflow folder or a scorecard. If all you have is a model’s "
            "scores or predictions, add those as saved answers.",
        )
        self._suggested, self._suggestions = Card("These columns look like a model’s answers"), Flow()
        self._suggested.body.addWidget(self._suggestions)
        self.baselines = QCheckBox()
        self.baselines.clicked.connect(lambda on: session.edit(lambda setup: setup.but(baselines=on)))
        self._how = label(role="quiet")
        simple = Card("Would a simple method do as well?")
        simple.body.addLayout(column(self.baselines, self._how, spacing=5))
        self._list = column(spacing=10)
        self.body.addWidget(
            scrolling(column(self._empty, self._list, self._suggested, simple, None, spacing=10)), 1
        )

    def _add_chatbot(self) -> None:
        ChatbotDialog(self.session, self).open()

    def _fill_other(self, menu: QMenu) -> None:
        hub = "A language model, or a text or image classifier. It is downloaded once you allow it."
        server = "A model served with MLflow’s protocol. Cases are sent there once you allow it."
        ask = self.adding.ask_for_source
        add_item(menu, "Formula or scorecard, typed or pasted…", partial(ask_for_formula, self.session, self))
        add_item(menu, "Your own chatbot, from an example request…", self._add_chatbot)
        add_item(menu, "Saved answers in a second file…", self.adding.choose_second_file)
        add_item(
            menu,
            "Hugging Face model, by name…",
            partial(ask, "Hugging Face model", hub, "publisher/model-name"),
        )
        add_item(menu, "MLflow or Hugging Face folder…", self.adding.choose_folder)
        add_item(
            menu,
            "MLflow model on a server…",
            partial(ask, "Model on a server", server, "http://127.0.0.1:5000/invocations"),
        )

    def refresh(self) -> None:
        setup = self.session.setup
        self._checks.catch_up()
        if [card.name for card in self.cards] != [spec.name for spec in setup.models]:
            clear(self._list)
            self.cards = [
                ModelCard(self.session, self._checks, self.adding, s.name, setup.look_of(s.name))
                for s in setup.models
            ]
            for card in self.cards:
                self._list.addWidget(card)
        for card in self.cards:
            card.refresh()
        self._empty.setVisible(not self.cards)
        offers = saved_outputs.suggestions(self.session.study.cases()) if setup.cases else []
        self._suggestions.set_items(
            button(
                f"+ Add {quoted(shortened(name, 40))}",
                partial(self.adding.add_saved, loader, settings),
                "chip",
            )
            for name, loader, settings in offers[:12]
        )
        self._suggested.setVisible(bool(offers))
        which = "the" if setup.traits.language else "four"
        self.baselines.setText(f"Compare every model with {which} simple methods")
        self.baselines.setChecked(setup.baselines)
        source = (
            f"the training file {quoted(setup.training.name)}"
            if setup.training
            else "the cases, a part at a time"
        )
        fitted = f" They are fitted on {source}, and never score a case that they learnt from."
        self._how.setText(setup.traits.about_baselines + ("" if setup.traits.language else fitted))
