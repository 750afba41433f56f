"""Choosing the judge that marks written answers."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from workbench.domain.setup import JudgeAsk, MarkingJudge, ModelSpec
from workbench.ui.models.judge_model import JudgeModel
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, button, label, named, row, text_field
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.answers import marking_judge

_INTRO = "A language model reads each answer, marks it and says why. You can overrule any mark."
_DECIDING: dict[JudgeAsk, str] = {
    "correct": "It agrees with the expected answer",
    "grounded": "It keeps to the document",
    "own": "It passes my own question",
}
_REACH = ((False, "Only what the rules are unsure of"), (True, "Every answer"))


class MarkingJudgeDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        self._session, setup, judge = session, session.setup, session.setup.judge
        self._rows, documents = QFormLayout(), marking_judge.has_documents(session.study, setup)
        self._model = JudgeModel(session, self, self._rows, judge.spec if judge else None, "Judge")
        offered = {ask: words for ask, words in _DECIDING.items() if documents or ask != "grounded"}
        offered |= {} if setup.outcome else {"correct": "It is correct, as far as the judge knows"}
        self._deciding = Choice("An answer is right if", lambda _: self._arrange(), width=30)
        self._deciding.offer(offered.items(), judge and judge.deciding)
        self._reach = Choice("It marks", width=30)
        self._reach.offer(_REACH, bool(judge and judge.everything))
        self._question = text_field(
            "Your own question", "Optional. “Yes” must be the good answer: Is it polite?"
        )
        self._question.setText(judge.question if judge else "")
        self._also = {"refused": QCheckBox("Whether each is a refusal, and not only the unclear ones")}
        if documents:
            self._also = {"grounded": QCheckBox("Whether each keeps to the document"), **self._also}
        for field in (self._deciding, self._reach):
            self._rows.addRow(label(field.accessibleName(), wrap=False), field)
        for place, (ask, box) in enumerate(self._also.items()):
            box.setChecked(ask in judge.asks if judge else ask == "grounded")
            self._rows.addRow(label("" if place else "Also ask", wrap=False), named(box, box.text()))
        self._rows.addRow(label("Your own question", wrap=False), self._question)
        removal = [row(button("Remove the judge", self._remove, "link"), None)] if judge else []
        super().__init__(
            parent, "Let a judge mark the answers", _INTRO, self._rows, *removal, apply=self._keep
        )
        self.setMinimumWidth(620)
        self._arrange()

    def _arrange(self) -> None:
        self._rows.setRowVisible(self._reach, self._deciding.value == "correct")

    def _remove(self) -> None:
        self._session.edit(lambda setup: setup.but(judge=None))
        self.accept()

    def _keep(self) -> None:
        session, question = self._session, self._question.text().strip()
        spec: ModelSpec = self._model.spec()
        asks: list[Any] = [self._deciding.value, *(ask for ask, box in self._also.items() if box.isChecked())]
        judge = MarkingJudge(
            spec=spec,
            asks=tuple(dict.fromkeys(asks + ["own"] * bool(question))),
            question=question,
            everything=bool(self._reach.value),
        )
        marking_judge.with_judge(session.study, session.setup, judge)
        session.edit(lambda setup: setup.but(judge=judge))
        if session.study.out_of_date:
            session.run()
