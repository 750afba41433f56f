"""Describing an automatic judge."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QSpinBox, QWidget

from workbench.domain.rating.judges import Judge, JudgeKind
from workbench.domain.setup import ModelSpec
from workbench.domain.wording import shortened
from workbench.ui.models.judge_model import JudgeModel
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import Choice, button, column, label, named, row, scrolling, text_field
from workbench.ui.widgets.checklist import Checklist
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.rating import judges

KINDS: dict[JudgeKind, str] = {
    "columns": "Scores saved in columns",
    "scoring": "A Hugging Face scoring model",
    "language": "A language model",
}
_INTROS = {
    "columns": "A model has scored the answers already, and its scores are in your table.",
    "scoring": "A reward model reads each case and answer, and gives a score on a scale of its own.",
    "language": (
        "It is asked the raters’ question, without the models’ names. Nothing is sent until you agree."
    ),
}
_SCALES = (
    ((False, False), "A scale of its own, where high is good"),
    ((False, True), "A scale of its own, where low is good"),
    ((True, False), "The same scale as the raters’"),
)


class JudgeDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, judge: Judge) -> None:
        self._session, self._study, self._judge, self._form = session, session.study, judge, QFormLayout()
        self._form.setContentsMargins(0, 0, 8, 0)
        self._name = self._line("Name", text_field("Name", "As it should appear in the report"))
        self._name.setText(judge.name)
        if judge.kind == "scoring":
            self._ask_source()
        elif judge.kind == "language":
            self._model = JudgeModel(session, self, self._form, judge.spec, "Language model")
        self._ask_question()
        if judge.kind == "columns":
            self._ask_columns()
        else:
            self._ask_reading()
        if judge.kind != "language":
            scales = _SCALES[: 3 if judge.kind == "columns" else 2]
            self._scale = self._choice("Its scores use", scales, (judge.same_scale, judge.reversed))
        self._own = {}
        for place, spec in enumerate(session.setup.models):
            box = self._own[spec.name] = named(QCheckBox(), f"{spec.name} is of its family")
            box.setText(shortened(spec.name, 50).replace("&", "&&"))
            box.setChecked(spec.name in judge.own)
            self._form.addRow(label("" if place else "Itself, or of its family", wrap=False), box)
        intro = _INTROS[judge.kind]
        if judge.stored:
            intro += " Changing the model, what it reads or what it is asked deletes its scores."
        super().__init__(
            parent, KINDS[judge.kind], intro, scrolling(column(self._form, None)), apply=self._save
        )
        self.resize(680, min(self._form.sizeHint().height() + 190, 640))

    def _line(self, title: str, field: Any) -> Any:
        self._form.addRow(label(shortened(title, 36), wrap=False), field)
        return field

    def _choice(self, title: str, choices: Any, current: object) -> Choice:
        made = Choice(title, width=30)
        made.offer(choices, current)
        return self._line(title, made)

    def _ask_source(self) -> None:
        self._source = text_field("Scoring model", "owner/model, or a folder")
        self._source.setText(self._judge.spec.source if self._judge.spec else "")

        def browse() -> None:
            if path := files.folder(self, "Choose the scoring model’s folder"):
                self._source.setText(str(path))

        self._line("Scoring model", row(self._source, button("Folder…", browse), grow=0))

    def _ask_question(self) -> None:
        judge, rubrics = self._judge, judges.rubrics(self._study, self._judge.kind)
        offered: dict[object, str] = {
            (question, rubric.guidance): f"{rubric.title}: " * (len(rubrics) > 1) + question.wording
            for rubric in rubrics
            for question in rubric.measured
        }
        now = (judge.question, judge.guidance)
        if judge.question:
            offered.setdefault(now, judge.question.wording)
        if judge.kind != "language":
            offered[None, ""] = "None" if offered else "None: there is no panel to compare it with yet"
        title = "Question" if judge.kind == "language" else "The raters’ question"
        self._question = self._choice(title, offered.items(), now if judge.name else None)

    def _ask_columns(self) -> None:
        setup = self._session.setup
        names = [each.name for each in setup.columns if each.kind in ("number", "category")]
        offered = [(None, "Not scored"), *((name, name) for name in names)]
        self._columns = {
            spec.name: self._choice(f"Scores of {spec.name}", offered, self._judge.columns.get(spec.name))
            for spec in setup.models
        }

    def _ask_reading(self) -> None:
        names, seen = judges.readable(self._study)
        self._shown = self._line("It reads", Checklist("Columns that it reads"))
        self._shown.offer(names, self._judge.shown if self._judge.name else seen)
        self._shown.list.setFixedHeight(110)
        self._shown.setFixedHeight(150)
        self._cases = self._line(
            "Cases to score", named(QSpinBox(minimum=1, maximum=100_000), "Cases to score")
        )
        self._cases.setValue(self._judge.cases)
        self._form.addRow(
            "", label("At most. They are drawn at random, and people’s cases are added.", "quiet", wrap=False)
        )

    def _spec(self) -> ModelSpec:
        scoring = self._judge.kind == "scoring"
        return judges.scoring_model(self._source.text()) if scoring else self._model.spec()

    def _save(self) -> None:
        session, kind = self._session, self._judge.kind
        chosen: Any = self._question.value
        changes = {"name": self._name.text(), "question": chosen[0], "guidance": chosen[1]}
        changes["own"] = tuple(name for name, box in self._own.items() if box.isChecked())
        if kind != "language":
            scale: Any = self._scale.value
            changes |= {"same_scale": scale[0], "reversed": scale[1]}
        if kind == "columns":
            changes["columns"] = {name: each.value for name, each in self._columns.items() if each.value}
        else:
            changes |= {
                "spec": self._spec(),
                "shown": tuple(self._shown.ticked),
                "cases": self._cases.value(),
            }
        judges.save(self._study, self._judge.but(**changes))
        session.changed.emit()
