"""Describing an automatic judge."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QSpinBox, QWidget

from workbench.domain.errors import InputError
from workbench.domain.rating.judges import Judge, JudgeKind
from workbench.domain.setup import ModelSpec, Prices
from workbench.domain.wording import shortened
from workbench.ui import messages
from workbench.ui.models.server import ServerDialog
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import Choice, button, column, label, named, row, scrolling, text_field
from workbench.ui.widgets.checklist import Checklist
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.models import edit_models, servers
from workbench.workspace.number_input import parse_number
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
_PRICES = {
    "input": "Price per million tokens read",
    "output": "Price per million tokens written",
    "cap": "Spending cap",
}
_SCALES = (
    ((False, False), "A scale of its own, where high is good"),
    ((False, True), "A scale of its own, where low is good"),
    ((True, False), "The same scale as the raters’"),
)


class _JudgeServer(ServerDialog):
    """Hands the model over, instead of adding it to those under review."""

    def __init__(self, session: Session, parent: QWidget, chosen: Callable[[ModelSpec], None]) -> None:
        super().__init__(session, parent)
        self._chosen = chosen

    def _add(self) -> None:
        spec = edit_models.from_server(self._session.study, self.address.text(), self.model.currentText())
        servers.remember_access(
            spec.source, servers.typed_access(self.key.text(), self.headers.toPlainText())
        )
        self._chosen(spec)


class JudgeDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, judge: Judge) -> None:
        self._session, self._study, self._judge, self._form = session, session.study, judge, QFormLayout()
        self._form.setContentsMargins(0, 0, 8, 0)
        self._name = self._line("Name", text_field("Name", "As it should appear in the report"))
        self._name.setText(judge.name)
        if judge.kind == "scoring":
            self._ask_source()
        elif judge.kind == "language":
            self._ask_model()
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

    def _ask_model(self) -> None:
        own, opener = self._judge.spec, self._study.opener
        known = [spec for spec in self._session.setup.models if opener.generates(spec) and spec != own]
        self._model = Choice("Language model", width=24)
        self._source = text_field("Where it is", "A folder or file, or owner/model on Hugging Face")

        def offer(first: ModelSpec | None) -> None:
            offered = [(spec, spec.name) for spec in (first, *known) if spec]
            self._model.offer([*offered, (None, "One on this computer")], offered[0][0] if offered else None)
            show()

        def show() -> None:
            spec = self._model.value
            self._form.setRowVisible(self._source, spec is None)
            prices = spec.prices if isinstance(spec, ModelSpec) else Prices()
            given = prices.model_dump(exclude_defaults=True)
            for name, field in self._prices.items():
                field.setText(f"{given[name]:g}" if name in given else "")
                self._form.setRowVisible(field, isinstance(spec, ModelSpec) and opener.is_remote(spec))

        server = button("On a server…", lambda: _JudgeServer(self._session, self, offer).open())
        self._line("Language model", row(self._model, server, grow=0))
        self._line("Where it is", self._source)
        self._prices = {
            name: self._line(title, text_field(title, "Optional")) for name, title in _PRICES.items()
        }
        self._model.currentIndexChanged.connect(show)
        offer(own)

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
        source = self._source.text().strip()
        if self._judge.kind == "scoring":
            return judges.scoring_model(source)
        if isinstance(self._model.value, ModelSpec):
            typed = {name: field.text().strip() for name, field in self._prices.items()}
            prices = {name: parse_number(text, _PRICES[name]) for name, text in typed.items() if text}
            if any(price < 0 for price in prices.values()):
                raise InputError(messages.negative_price())
            return self._model.value.but(prices=Prices(**prices))
        if not source or "://" in source:
            raise InputError(messages.judge_source_missing())
        return judges.language_model(self._study, source)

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
