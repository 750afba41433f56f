"""The open study as the pages see it: actions that never block, and signals when something has changed."""

import contextlib
from collections import deque
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from workbench.domain.errors import InputError
from workbench.domain.hand_edits import HandEdits
from workbench.domain.message import Message, joined
from workbench.domain.run import Run
from workbench.domain.selection import Selection
from workbench.domain.setup import ModelSpec, Setup
from workbench.engine.host.protocol import StopSignal
from workbench.engine.parallel import worker_pool
from workbench.engine.run.progress import Progress
from workbench.ui import messages
from workbench.ui.jobs import JobRunner
from workbench.workspace import preferences, running
from workbench.workspace.cases.screening import screened
from workbench.workspace.first_verdict import FirstVerdict, first_verdict
from workbench.workspace.messages import is_overwrite_refusal
from workbench.workspace.models.edit_models import with_current_files
from workbench.workspace.start.review_kinds import refitted
from workbench.workspace.study import Study

Edit = Callable[[Setup], Setup]
_CLOSING_SECONDS = 1.0
_EXPORT_SECONDS = 300.0


class Session(QObject):
    changed = Signal()
    """The settings, the results or the user's trust."""
    selected = Signal()
    progressed = Signal(object)
    """A run's Progress, or None once it has ended in any way."""
    first_verdict_came = Signal()
    ran = Signal()
    failed = Signal(object)
    told = Signal(str, object, object)
    """A message for the top of the window: its level, its text and its buttons."""
    went = Signal(str)
    next_review_wanted = Signal()
    rating_began = Signal(object)
    """A RatingSession of this study, for the window to hand over to its rater."""
    acted = Signal()
    """The user has gone on to something else, so an earlier complaint no longer stands."""

    def __init__(self, study: Study, parent: QObject) -> None:
        super().__init__(parent)
        self.study = study
        self.source: Path | None = None
        """The file that the cases were just read from."""
        self.opener = study.new_opener()
        """For checks and previews, which must not wait for a run."""
        self._job_runners: list[JobRunner] = []
        self._finishing: list[JobRunner] = []
        self._edits: deque[tuple[Edit, Callable[[Exception], None] | None, Callable[[], None] | None]] = (
            deque()
        )
        self._editing, self._running, self._file_check = (
            self.job_runner(),
            self.job_runner(),
            self.job_runner(),
        )
        self._run_wanted = self._finished_cleanly = self._edited = False
        self._how: dict[str, bool] = {}
        self._agreed: Setup | None = None
        self._first: FirstVerdict | None = None

    @property
    def setup(self) -> Setup:
        return self.study.setup

    @property
    def is_running(self) -> bool:
        return self._running.busy or self._run_wanted

    @property
    def first_verdict(self) -> FirstVerdict | None:
        """Of the run that is under way, for as long as it holds."""
        return self._first if self._first and self.is_running and self._first.setup == self.setup else None

    @property
    def is_editing(self) -> bool:
        return bool(self._edits)

    @property
    def busy(self) -> bool:
        return any(job_runner.busy for job_runner in self._job_runners)

    def job_runner(self, *, must_finish: bool = False) -> JobRunner:
        job_runner = JobRunner(self)
        self._finishing += [job_runner] * must_finish
        job_runner.failed.connect(self.failed)
        self._job_runners.append(job_runner)
        return job_runner

    def tell(self, level: str, text: str, *actions: tuple[str, Callable[[], object]]) -> None:
        self.told.emit(level, text, actions)

    def edit(self, edit: Edit) -> None:
        """For a change that needs no look at the cases."""
        self.acted.emit()
        self._apply(lambda: self._change(edit(self.setup)))

    def _change(self, setup: Setup) -> None:
        """The study records that it was edited by hand, so that no command replaces it unasked."""
        if setup != self.setup and not self._edited:
            earlier = self.study.file.setting("hand_edits", HandEdits).sessions
            self.study.file.save(hand_edits=HandEdits(sessions=(*earlier, datetime.now(UTC))))
            self._edited = True
        self.study.change(setup)

    def offer_to_replace(self, replace: Callable[[], object]) -> Callable[[Exception], None]:
        """What to do when a copy could not be saved. `replace` tries again, whatever is lost."""

        def failed(error: Exception) -> None:
            if isinstance(error, InputError) and is_overwrite_refusal(error.message):
                self.tell("caution", error.message, ("Replace it and lose that", replace))
            else:
                self.failed.emit(error)

        return failed

    def notice_replaced_files(self) -> None:
        """A model file may have been replaced under its old name since the study last looked."""
        before = self.setup

        def done(after: Setup) -> None:
            pairs = zip(before.models, after.models, strict=True)
            replaced = [new.name for old, new in pairs if old.fingerprint != new.fingerprint]
            if replaced and self.setup != before:
                self.notice_replaced_files()
            elif replaced:
                self._apply(lambda: self.study.change(after, undoable=False))
                self.tell("caution", messages.model_file_changed(replaced))

        self._file_check.start(lambda *_: with_current_files(self.study, before), done)

    def undo(self) -> None:
        self._apply(self.study.undo)

    def redo(self) -> None:
        self._apply(self.study.redo)

    def _apply(self, change: Callable[[], None]) -> None:
        try:
            change()
        except InputError as error:
            self.failed.emit(error)
        self.changed.emit()

    def edit_later(
        self,
        edit: Edit,
        failed: Callable[[Exception], None] | None = None,
        then: Callable[[], None] | None = None,
    ) -> None:
        """For a change that reads the cases. Such changes are made in turn, and the cases screened afresh."""
        self.acted.emit()
        self._edits.append((edit, failed, then))
        self._next_edit()

    def _next_edit(self) -> None:
        if not self._edits and self._run_wanted:
            self._start_run()
        if not self._edits or self._editing.busy:
            return
        (edit, on_failure, then), before = self._edits[0], self.setup

        def done(after: Setup) -> None:
            if (
                self.setup == before
            ):  # Otherwise a quick change came between, and this one is worked out again.
                self._edits.popleft()
                self._apply(lambda: self._change(after))
                if then:
                    then()
            self._next_edit()

        def failed(error: Exception) -> None:
            self._edits.popleft()
            (on_failure or self.failed.emit)(error)
            self.changed.emit()
            self._next_edit()

        study = self.study
        self._editing.start(lambda *_: screened(study, refitted(study, before, edit(before))), done, failed)

    def select(self, selection: Selection) -> None:
        if selection != self.study.selection:
            self.study.select(selection)
            self.selected.emit()

    def allow(self, *specs: ModelSpec) -> None:
        for spec in specs:
            self.study.trust.allow(spec, remember=True)
        self.changed.emit()

    def reconnect(self) -> None:
        """An open model holds the key that it was opened with."""
        self.opener.close()
        if not self.is_running:
            self.study.opener.close()

    def run(
        self, *, quick: bool = False, cost: bool = False, afresh: bool = False, agreed: Setup | None = None
    ) -> None:
        """`agreed` is the settings whose calls to servers the user has accepted. `afresh` keeps no reply."""
        run = self.study.run
        if quick and run and not (run.sampled_from or self.study.out_of_date):
            self.tell("note", messages.quick_check_needless())
        elif not self.is_running:
            self.tell("note", "")
            self._how = {"quick": quick, "cost": cost, "afresh": afresh}
            self._agreed = agreed
            self._run_wanted = True
            self.progressed.emit(Progress("Getting ready", 0))
            if not self._edits:
                self._start_run()

    def ask_again(self) -> None:
        self.run(afresh=True)

    def _start_run(self) -> None:
        self._run_wanted = self._finished_cleanly = False
        self._first = None
        study, setup, how, agreed = self.study, self.setup, self._how, self._agreed
        warnings: list[Message] = []
        if how["cost"]:
            self.opener.close()  # Idle models for previews would hold memory meanwhile.

        def work(stop: StopSignal, report: Callable[[Any], None]) -> Run | running.Consent:
            consent = running.consent_for(study, setup, quick=how["quick"], afresh=how["afresh"])
            if consent.risks or (consent.forecasts and setup != agreed):
                return consent
            if not how["quick"] and (first := first_verdict(study, setup, stop)):
                report(first)
            with worker_pool.local(study.opener.worker, preferences.workers(), warnings.append) as pool:
                return running.execute(study, setup, stop, report, pool=pool, **how)

        def ended(result: Run | running.Consent) -> None:
            self._run_ended(result)
            if warnings:
                self.tell("note", joined(*warnings))

        def failed(error: Exception) -> None:
            self.progressed.emit(None)
            self.failed.emit(error)

        def heard(news: Progress | FirstVerdict) -> None:
            if isinstance(news, FirstVerdict):
                self._first = news
                self.first_verdict_came.emit()
            else:
                self.progressed.emit(news)

        self._running.start(work, ended, failed, heard)

    def _run_ended(self, result: Run | running.Consent) -> None:
        self.progressed.emit(None)
        if isinstance(result, Run):
            before = self.study.ratings
            self._apply(lambda: running.keep(self.study, result))
            self._finished_cleanly = self.study.run is result
            self.ran.emit()
            if self.study.ratings is not before:
                self.tell("note", messages.late_answers_added())
            return

        def allow_and_run() -> None:
            self.allow(*(spec for spec, _ in result.risks))
            self.run(**self._how, agreed=result.setup)

        serious = result.risks or any(each.leaves for each in result.forecasts)
        action = "Allow and run" if result.risks else "Start the run"
        self.tell("caution" if serious else "note", result.message, (action, allow_and_run))

    def cancel_run(self) -> None:
        if self.is_running:
            self._run_wanted = False
            self._running.cancel()
            self.progressed.emit(None)
            self.tell("note", messages.run_cancelled())

    def close(self) -> None:
        for job_runner in self._finishing:
            job_runner.wait(_EXPORT_SECONDS)
        for job_runner in self._job_runners:
            job_runner.close()
        self.opener.close()
        self.study.opener.close()
        for job_runner in self._job_runners:
            job_runner.wait(_CLOSING_SECONDS)
        if self._finished_cleanly and not self._edits:
            with contextlib.suppress(InputError):
                self.study.tidy()
        self.opener.close()
        self.study.close()
