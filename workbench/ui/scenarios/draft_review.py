"""Reading, correcting and accepting the traps and translations that a model has drafted."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar, cast

from PySide6.QtWidgets import QFormLayout, QListWidget, QWidget

from workbench.domain.errors import InputError
from workbench.domain.language_scenario import LanguageScenario, Status, Translation, Trap
from workbench.domain.setup import ModelSpec
from workbench.domain.wording import counted, shortened
from workbench.engine.host.protocol import StopSignal
from workbench.scenarios.language import languages, traps
from workbench.sdk import Connection
from workbench.ui.jobs import JobRunner
from workbench.ui.scenarios.template_dialog import text_box
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, Item, button, column, holding, label, named, row, text_field
from workbench.ui.widgets.forms import Dialog
from workbench.workspace import unexpected_errors
from workbench.workspace.scenarios import drafting, edit_language_scenarios

E = TypeVar("E", bound=Trap | Translation)
_STATES: dict[Status, str] = {
    "draft": "? To review",
    "accepted": "✓ Accepted",
    "rejected": "✕ Rejected",
    "built-in": "Built in, not approved",
}


def may_write(session: Session, spec: ModelSpec) -> bool:
    """Some models show whether they write only once they have been opened."""
    return session.opener.generates(spec) or not (spec.saved or spec.facts)


class DraftReview(Dialog, Generic[E]):
    """Each decision is saved at once."""

    field: str
    sent: str

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        job_runner: JobRunner,
        name: str,
        about: tuple[str, str],
        *tools: Item,
    ) -> None:
        self._session, self._job_runner, self._name, self._drafted = session, job_runner, name, 0
        self.list, self._origin = named(QListWidget(), about[0]), label(role="quiet")
        self._writer = Choice("Model that drafts", lambda _: self._say_where(), width=18)
        self._writer.offer(
            (spec.name, spec.name) for spec in session.setup.models if may_write(session, spec)
        )
        self._draft = button(f"Draft {drafting.AT_A_TIME} more", self._start)
        self._where, self.form = label(role="quiet"), QFormLayout()
        decide = row(
            button("Accept", lambda: self._decide("accepted"), "primary"),
            button("Reject", lambda: self._decide("rejected")),
            None,
        )
        self._entry = holding(column(self._origin, self.form, decide, None))
        self.list.setFixedWidth(380)
        self.list.currentRowChanged.connect(self._show_entry)
        top = row(label("Drafted by", wrap=False), self._writer, *tools, self._draft, None)
        super().__init__(
            parent, *about, top, self._where, row(self.list, column(self._entry), spacing=14, grow=1)
        )
        self.finished.connect(lambda _: job_runner.cancel())
        self.resize(980, 600)
        self._say_where()

    @property
    def probe(self) -> LanguageScenario:
        return edit_language_scenarios.offered(self._session.setup, self._name)

    @property
    def entries(self) -> tuple[E, ...]:
        return tuple(getattr(self.probe, self.field))

    def _say_where(self) -> None:
        self._draft.setEnabled(self._writer.value is not None)
        if self._writer.value is None:
            self._where.setText("To have drafts written, add a language model on the Models page.")
            return
        spec = self._session.setup.model(str(self._writer.value))
        where = Connection.describe(spec.source) if self._session.opener.is_remote(spec) else ""
        self._where.setText(
            f"Drafting shows that model {self.sent}, in up to {drafting.AT_A_TIME} calls. {where}"
        )

    def store(self, entries: Iterable[E], current: int | None = None) -> None:
        probe = self.probe.but(**{self.field: tuple(entries), "included": True})
        self._session.edit(lambda setup: edit_language_scenarios.with_language_scenario(setup, probe))
        self.show_list(current)

    def show_list(self, current: int | None = None) -> None:
        """Without `current`, what is being typed stays."""
        stay = current is None and self.list.currentRow() >= 0
        current = max(self.list.currentRow(), 0) if current is None else current
        self.list.blockSignals(True)
        self.list.clear()
        self.list.addItems([f"{_STATES[e.status]}: {shortened(e.question, 36)}" for e in self.entries])
        self.list.setCurrentRow(current)
        self.list.blockSignals(False)
        if not stay:
            self._show_entry(self.list.currentRow())

    def _show_entry(self, place: int) -> None:
        self._entry.setVisible(place >= 0)
        if place >= 0:
            entry = self.entries[place]
            by = f"Model-written, by {entry.written_by}." if entry.written_by else ""
            self._origin.setText(
                "Model-written; it comes with the program." if entry.status == "built-in" else by
            )
            self.fill(entry)

    def _decide(self, status: Status) -> None:
        entries, place = list(self.entries), self.list.currentRow()
        try:
            entry = self.checked(entries[place]) if status == "accepted" else entries[place]
        except InputError as error:
            self.notice.say("problem", error.message)
            return
        self.notice.say("note", "")
        writer = entry.written_by or ("a model" if entry.status == "built-in" else "")
        entries[place] = cast("E", entry.but(status=status, written_by=writer))
        waiting = (n for n, each in enumerate(entries) if each.status == "draft")
        self.store(entries, next(waiting, place))

    def _start(self) -> None:
        drafts, self._drafted = self.drafts(self._session.setup.model(str(self._writer.value))), 0

        def work(stop: StopSignal, report: Callable[[Any], None]) -> None:
            for draft in drafts(stop):
                report(draft)

        def add(draft: E) -> None:
            self._drafted += 1
            self.store([*self.entries, draft], len(self.entries) if self._drafted == 1 else None)

        def ended(level: str, text: str) -> None:
            self._draft.setEnabled(True)
            self.notice.say(level, text)

        self._draft.setEnabled(False)
        self.notice.say("note", "Drafting…")
        self._job_runner.start(
            work,
            lambda _: ended(
                "note", f"{counted(self._drafted, 'draft')} to review. None counts until you accept it."
            ),
            lambda error: ended("problem", unexpected_errors.message_for(error)),
            add,
        )

    def fill(self, entry: E) -> None:
        raise NotImplementedError

    def checked(self, entry: E) -> E:
        """With what has been typed. Raises InputError."""
        raise NotImplementedError

    def drafts(self, spec: ModelSpec) -> Callable[[StopSignal], Iterable[E]]:
        raise NotImplementedError


class TrapReview(DraftReview[Trap]):
    field, sent = "traps", "the traps that were failed"

    def __init__(self, parent: QWidget, session: Session, job_runner: JobRunner, name: str) -> None:
        intro = (
            "A second model can write new traps like those that were failed. They count only once you "
            "accept them."
        )
        super().__init__(
            parent, session, job_runner, name, ("Traps", intro), button("Write my own", self._add)
        )
        self._kind, self._rule = Choice("Kind of trap", lambda _: self._show_rule()), label(role="strong")
        self._question, self._document = text_box("Question", "", 3), text_box("Document", "", 4)
        self._right, self._wrong = (
            text_field(name, "Separate alternatives with ;") for name in ("Right", "Wrong")
        )
        self._parts = {"document": self._document, "right": self._right, "wrong": self._wrong}
        for title, field in {"kind": self._kind, "question": self._question, **self._parts}.items():
            self.form.addRow(title.capitalize(), field)
        self.form.addRow("Passes if", self._rule)
        self._right.textChanged.connect(self._show_rule)
        self._wrong.textChanged.connect(self._show_rule)
        self.show_list(next((n for n, each in enumerate(self.entries) if each.status == "draft"), 0))

    def _add(self) -> None:
        self.store([*self.entries, Trap(kind="false-premise", question="")], len(self.entries))
        self._question.setFocus()

    def _typed(self) -> Trap:
        def words(text: str) -> tuple[str, ...]:
            return tuple(filter(None, map(str.strip, text.split(";"))))

        trap = Trap(kind=self._kind.value, question=self._question.toPlainText().strip())  # type: ignore[arg-type]
        typed = {"right": words(self._right.text()), "wrong": words(self._wrong.text())}
        every = {**typed, "document": self._document.toPlainText().strip()}
        return trap.but(**{name: every[name] for name in traps.KINDS[trap.kind].needs})

    def _show_rule(self) -> None:
        trap = self._typed()
        for name, field in self._parts.items():
            self.form.setRowVisible(field, name in traps.KINDS[trap.kind].needs)
        self._rule.setText(traps.pass_rule(trap))

    def fill(self, entry: Trap) -> None:
        self._kind.offer(((name, kind.title) for name, kind in traps.KINDS.items()), entry.kind)
        self._question.setPlainText(entry.question)
        self._document.setPlainText(entry.document)
        self._right.setText("; ".join(entry.right))
        self._wrong.setText("; ".join(entry.wrong))
        self._show_rule()

    def checked(self, entry: Trap) -> Trap:
        traps.check(trap := self._typed())
        return trap.but(written_by=entry.written_by, status=entry.status)

    def drafts(self, spec: ModelSpec) -> Callable[[StopSignal], Iterable[Trap]]:
        study, probe = self._session.study, self.probe
        return lambda stop: drafting.draft_traps(study, spec, probe, stop)


class TranslationReview(DraftReview[Translation]):
    field, sent = "translations", "your cases"

    def __init__(self, parent: QWidget, session: Session, job_runner: JobRunner, name: str) -> None:
        intro = "Have someone who speaks the language correct and accept each draft. Only then does it count."
        self._language = Choice("Translate into")
        about = ("Translations", intro)
        super().__init__(parent, session, job_runner, name, about, label("into", wrap=False), self._language)
        codes = sorted(set(languages.known()) - {self.probe.original}, key=languages.title)
        last = self.entries[-1].language if self.entries else "es"
        self._language.offer(((code, languages.title(code)) for code in codes), last)
        self._original, self._doubt, self._into = label(), label(role="strong"), label(wrap=False)
        self._question, self._options = text_box("Translated question", "", 5), text_box("Options", "", 4)
        self.form.addRow("Original", self._original)
        self.form.addRow(self._into, self._question)
        self.form.addRow("Options", self._options)
        self.form.addRow("", self._doubt)
        self.show_list(next((n for n, each in enumerate(self.entries) if each.status == "draft"), 0))

    def fill(self, entry: Translation) -> None:
        self._into.setText(languages.title(entry.language))
        self._original.setText("\n".join((shortened(entry.original, 900), *entry.original_options)))
        self._question.setPlainText(entry.question)
        self._options.setPlainText("\n".join(" ".join(each.split()) for each in entry.options))
        self.form.setRowVisible(self._options, bool(entry.original_options))
        self._doubt.setText(drafting.caution_about(entry))

    def checked(self, entry: Translation) -> Translation:
        options = tuple(map(str.strip, self._options.toPlainText().strip().splitlines()))
        drafting.check_translation(
            new := entry.but(question=self._question.toPlainText().strip(), options=options)
        )
        return new

    def drafts(self, spec: ModelSpec) -> Callable[[StopSignal], Iterable[Translation]]:
        study, probe, language = self._session.study, self.probe, str(self._language.value)
        return lambda stop: drafting.draft_translations(study, spec, probe, language, stop)
