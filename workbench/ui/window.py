"""The main window. It shows the welcome page before anything heavy has been imported."""

from __future__ import annotations

import gc
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QByteArray, QEvent, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from workbench.domain.errors import InputError
from workbench.domain.table import Table
from workbench.domain.wording import quoted, shortened
from workbench.paths import reachable, resolved
from workbench.storage.messages import held_by_another, open_elsewhere
from workbench.ui import menus, messages
from workbench.ui.file_opening import SCENARIO_TEMPLATES, Opening, question_about
from workbench.ui.jobs import JobRunner
from workbench.ui.rating.rater_mode import PACKET, RaterMode
from workbench.ui.welcome import Welcome
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import Action, column, holding
from workbench.ui.widgets.cards import Notice
from workbench.workspace import preferences, unexpected_errors
from workbench.workspace.start import samples

if TYPE_CHECKING:  # Too slow to import before the welcome page shows.
    from workbench.ui.session import Session
    from workbench.ui.study_view import StudyView
    from workbench.workspace.study import Study

NAME = "Evaluation Workbench"
_OPENED = f"Studies and rating packets (*.study *{PACKET})"
_FRAME = QSize(8, 44)


@cache
def _opening() -> Any:
    """Called on a thread, so that the window does not stall on these imports."""
    import workbench.ui.study_view  # noqa: F401
    from workbench.workspace.start import opening

    # The libraries stay for good, and walking through them would stall every full collection.
    gc.freeze()
    return opening


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.view: StudyView | None = None
        self._held: Action | None = None
        self.notice, self.welcome, self._stack = Notice(closable=True), Welcome(), QStackedWidget()
        self.opener = JobRunner(self)
        self.opener.failed.connect(self.show_error)
        self.rater_mode = RaterMode(self._stack, self.opener, self.close_study)
        self.rater_mode.entered.connect(self._rater_entered)
        self.rater_mode.left.connect(self._rater_left)
        self._stack.addWidget(self.welcome)
        self.setCentralWidget(holding(column(self.notice, self._stack, spacing=0, grow=1)))
        self.notice.setStyleSheet(
            "QFrame[level] { border-radius: 0; }"
            'QFrame[level="question"] { border-radius: 8px; margin: 10px 20px 0; }'
        )
        self.welcome.table_wanted.connect(self.choose_table)
        self.welcome.folder_wanted.connect(self.choose_folder)
        self.welcome.questions_wanted.connect(self.type_questions)
        self.welcome.study_wanted.connect(self.choose_study)
        self.welcome.sample_chosen.connect(self.open_sample)
        self.welcome.study_chosen.connect(self.open_study)
        self.menus = menus.Menus(
            self,
            menus.Commands(
                choose_table=self.choose_table,
                choose_folder=self.choose_folder,
                choose_study=self.choose_study,
                open_study=self.open_study,
                next_review=self.next_review,
                save_as=self.save_as,
                close_study=self.close_study,
            ),
        )
        self.setWindowTitle(NAME)
        self.setAcceptDrops(True)
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(QSize(1366, 800)))
        self.restoreGeometry(QByteArray.fromHex(preferences.get("geometry", "").encode()))

    def tell(self, level: str, text: str, actions: Sequence[tuple[str, Action]] = ()) -> None:
        def answer(action: Action) -> None:
            self.notice.hide()
            action()

        self.notice.say(level, text, [(title, partial(answer, action)) for title, action in actions])

    def _drop_complaint(self) -> None:
        if self.notice.property("level") == "problem":
            self.notice.hide()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        # Coming back from another program is when a file may have been replaced.
        returned = event.type() == QEvent.Type.ActivationChange and self.isActiveWindow()
        if returned and self.view and not self.view.session.is_running:
            self.view.session.notice_replaced_files()

    def show_error(self, error: BaseException) -> None:
        self.tell("problem", unexpected_errors.message_for(error))

    def choose_table(self) -> None:
        if paths := self._ask_for_files():
            self._open_paths(paths)

    def _open_paths(self, paths: list[Path]) -> None:
        if len(paths) > 1 and not any(path.suffix.lower() in (".study", PACKET) for path in paths):
            self.open_files(Opening(paths))
        else:
            self.open_path(paths[0])

    def choose_folder(self) -> None:
        if path := files.folder(self, "Choose a folder that holds one folder of images per class"):
            self.open_table(path)

    def type_questions(self) -> None:
        def start(table: Table) -> None:
            self._open("Making a study…", lambda: _opening().from_cases(table, table.name), self._show_study)

        def ask(_: object) -> None:
            from workbench.ui.cases.questions import QuestionsDialog

            QuestionsDialog(self, start).open()

        self.opener.start(lambda *_: _opening(), ask)

    def choose_study(self) -> None:
        if path := files.to_open(self, "Open a study or a rating packet", _OPENED):
            self.open_study(path)

    def open_path(self, path: Path) -> None:
        from workbench.storage.packets import is_ratings

        if path.suffix.lower() == ".study":
            self.open_study(path)
        elif path.suffix.lower() == PACKET or is_ratings(path):
            self.rater_mode.open_packet(path)
        elif path.suffix.lower() in SCENARIO_TEMPLATES:
            self._ask_whose_template(path)
        else:
            self.open_table(path)

    def _ask_whose_template(self, template: Path) -> None:
        def add(view: StudyView) -> None:
            view.go("scenarios")
            view.scenarios.gallery.open_template(template)

        def open_and_add(path: Path | None) -> None:
            if path:
                self.open_study(path, then=add)

        def choose() -> None:
            open_and_add(files.to_open(self, "Choose the study", files.STUDIES))

        last = [path for path in preferences.recent_studies() if path.suffix.lower() == ".study"][:1]
        choices: list[tuple[str, Action]] = [
            (f"Add to {quoted(path.stem)}", partial(open_and_add, path)) for path in last
        ]
        self.tell(
            "question", messages.template_needs_study(template.name), [*choices, ("Choose a study…", choose)]
        )

    def open_study(self, path: Path, *, then: Callable[[StudyView], None] = lambda _: None) -> None:
        if path.suffix.lower() == PACKET:
            self.rater_mode.open_packet(path)
        elif self.view is None or resolved(self.view.session.study.file.path) != resolved(path):
            opening, failed = f"Opening {quoted(path.name)}…", partial(self._not_opened, path, then)
            self._open(
                opening, lambda: _opening().existing(path), lambda new: then(self._show_study(new)), failed
            )
        else:
            then(self.view)

    def _not_opened(self, path: Path, then: Callable[[StudyView], None], error: Exception) -> None:
        def show(copy: Study) -> None:
            then(self._show_study(copy))
            self.tell("note", messages.working_on_copy(path.name, copy.file.path))

        def copy() -> None:
            self._open(f"Copying {quoted(path.name)}…", lambda: _opening().as_copy(path), show)

        if isinstance(error, InputError) and error.message.has(held_by_another, open_elsewhere):
            choices = [("Try again", lambda: self.open_study(path, then=then)), ("Work on a copy", copy)]
            self.tell("caution", error.message, choices)
        else:
            self.show_error(error)

    def _tell_organiser(self, level: str, text: str, actions: Sequence[tuple[str, Action]] = ()) -> None:
        """News of the study may name a model, so it waits until the rater has left."""
        if self.rater_mode.rater_view is None:
            self.tell(level, text, actions)
        else:
            self._held = partial(self.tell, level, text, actions)

    def _rater_entered(self) -> None:
        self.notice.hide()
        # An open study's menus lead to the models' names.
        self.menuBar().setEnabled(self.view is None)
        self.show_title()

    def _rater_left(self) -> None:
        self.menuBar().setEnabled(True)
        self._stack.setCurrentWidget(self.view or self.welcome)
        if self.view:
            self.view.session.changed.emit()
        self.show_title()
        held, self._held = self._held, None
        if held:
            held()

    def open_sample(self, name: str) -> None:
        def show_and_run(study: Study) -> None:
            view = self._show_study(study)
            view.go("results")
            session, job_runner = view.session, view.session.job_runner(must_finish=True)

            def finish() -> None:
                if study.ratings is None and not (study.out_of_date or study.runs[-1].sampled_from):
                    job_runner.start(
                        lambda *_: samples.after_run(study, name), lambda _: session.changed.emit()
                    )

            session.ran.connect(finish)
            session.run()

        self._open("Training the sample’s models…", lambda: _opening().from_sample(name), show_and_run)

    def open_table(self, path: Path) -> None:
        self.open_files(Opening([path]))

    def _ask_for_files(self) -> list[Path]:
        return files.several_to_open(self, "Choose the cases, with any scores or models", files.FOR_A_REVIEW)

    def next_review(self) -> None:
        if paths := self._ask_for_files():
            self.open_files(Opening(paths, next_review=True))

    def open_files(self, opening: Opening) -> None:
        last = self.view.session if self.view and opening.next_review else None
        if last and last.is_running:
            self.tell("caution", messages.busy_running())
            return
        sorted_files = []

        def make() -> Study:
            study, found = _opening().from_files(opening.given(), last and last.study)
            sorted_files.append(found)
            return study

        def show(study: Study) -> None:
            from workbench.ui.file_drop import after_opening

            kept = last.study.file.path if last else None
            after_opening(self._show_study(study), sorted_files[0], kept, self.open_files)

        def failed(error: Exception) -> None:
            if question := question_about(error, opening, self.open_files, self._ask_for_files):
                self.tell("question", *question)
            else:
                self.show_error(error)

        self._open(f"Reading {quoted(opening.paths[0].name)}…", make, show, failed)

    def _open(
        self,
        doing: str,
        make: Callable[[], Study],
        show: Callable[[Study], Any],
        failed: Callable[[Exception], None] | None = None,
    ) -> None:
        def work(stop: Any, _: Any) -> Study:
            study = make()
            if stop.is_set():
                study.close()
                stop.check()
            return study

        self.tell("note", doing, [("Cancel", self.opener.cancel)])
        self.opener.start(work, show, failed)

    def _show_study(self, study: Study) -> StudyView:
        from workbench.ui.session import Session
        from workbench.ui.study_view import StudyView

        self.close_study()
        session = Session(study, self)
        session.failed.connect(
            lambda error: self._tell_organiser("problem", unexpected_errors.message_for(error))
        )
        session.told.connect(self._tell_organiser)
        session.rating_began.connect(self.rater_mode.rate)
        session.next_review_wanted.connect(self.next_review)
        session.acted.connect(self._drop_complaint)
        session.notice_replaced_files()
        session.changed.connect(self.show_title)
        self.view = StudyView(session)
        self._stack.addWidget(self.view)
        self._stack.setCurrentWidget(self.view)
        preferences.remember_study(study.file.path)
        self.show_title()
        return self.view

    def show_title(self) -> None:
        rater_view = self.rater_mode.rater_view
        name = (
            rater_view.rating_session.packet.title
            if rater_view
            else self.view and self.view.session.setup.title
        )
        title = shortened(name or "", 80).replace("[*]", "[*][*]")
        self.setWindowTitle(f"{title} – {NAME}" if title else NAME)
        self.menus.apply_to(self.view)

    def close_study(self) -> None:
        self.rater_mode.leave()
        self.notice.hide()
        if self.view is not None:
            if focused := self.focusWidget():
                focused.clearFocus()  # Text still being typed is applied, and so saved.
            view, self.view = self.view, None
            self._stack.removeWidget(view)
            view.hide()
            view.session.close()
            view.deleteLater()
            view.session.deleteLater()
        self.show_title()

    def save_as(self) -> None:
        if self.view and self.view.session.is_running:
            self.tell("caution", messages.busy_running())
            return
        if self.view and (
            path := files.to_save(self, "Save study as", self.view.session.setup.title, {".study": "Study"})
        ):
            self._save_as(self.view.session, path)

    def _save_as(self, session: Session, path: Path, *, overwrite: bool = False) -> None:
        from workbench.workspace.overwriting import check_replaceable

        file = session.study.file

        def move(*_: object) -> None:
            """The study stays open, so that nothing is read or worked out again."""
            check_replaceable(path, file, overwrite=overwrite)
            file.move_to(path)

        def moved(_: object) -> None:
            self.notice.hide()
            preferences.remember_study(file.path)
            session.changed.emit()

        if not (path.exists() and path.samefile(file.path)):
            self.tell("note", f"Saving {quoted(path.name)}…")
            failed = session.offer_to_replace(lambda: self._save_as(session, path, overwrite=True))
            session.job_runner(must_finish=True).start(move, moved, failed)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [reachable(Path(url.toLocalFile())) for url in event.mimeData().urls() if url.isLocalFile()]
        if not paths or (self.rater_mode.rater_view and self.view):
            return
        event.acceptProposedAction()
        if self.view is None or paths[0].suffix.lower() == ".study":
            self._open_paths(paths)
            return
        from workbench.ui.file_drop import drop_on_study

        drop_on_study(self.view, paths, self.rater_mode.open_packet, self.open_files)

    def closeEvent(self, event: QCloseEvent) -> None:
        preferences.put("geometry", bytes(self.saveGeometry().toHex().data()).decode())
        self.opener.close()
        self.close_study()
        self.opener.wait(2)
