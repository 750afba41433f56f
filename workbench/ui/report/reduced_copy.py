"""Saving a copy of the study that holds less, after showing exactly what it will hold."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.domain.wording import quoted
from workbench.ui.jobs import JobRunner
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import column, label, row, scrolling
from workbench.ui.widgets.checklist import Checklist
from workbench.ui.widgets.forms import Dialog
from workbench.workspace.report import reduced_copy

_INTRO = (
    "The copy gives the same figures and can export a report, but cannot be run. It still has a row for each "
    "case, so someone in a small group may be recognisable. Of weak spots and other findings that need the "
    "missing columns, it says only that there were some."
)


def ask_for_copy(parent: QWidget, session: Session) -> None:
    job_runner = session.job_runner(must_finish=True)
    job_runner.start(
        lambda *_: reduced_copy.contents(session.study),
        lambda found: _ask(parent, session, job_runner, found),
    )


def _ask(parent: QWidget, session: Session, job_runner: JobRunner, least: reduced_copy.Contents) -> None:
    extra, held, lacking = Checklist("Further columns to include"), label(), label(role="quiet")
    extra.offer(least.optional)
    extra.setFixedWidth(270)

    def show() -> None:
        contents = least.choosing(extra.ticked)
        held.setText("\n".join(f"• {line}" for line in contents.held()))
        lacking.setText(f"Left out: {contents.left_out()}")

    def save(contents: reduced_copy.Contents) -> None:
        name = f"{session.setup.title[:45]} (reduced)"
        if path := files.to_save(parent, "Save a reduced copy", name, {".study": "Study"}):
            write(contents, path)

    def write(contents: reduced_copy.Contents, path: Path, *, overwrite: bool = False) -> None:
        doing = f"Writing {quoted(path.name)} and checking its figures…"
        session.tell("note", doing, ("Cancel", job_runner.cancel))
        job_runner.start(
            lambda stop, _: reduced_copy.save_reduced(
                session.study, contents, path, stop.check, overwrite=overwrite
            ),
            lambda _: session.tell("good", f"Saved {path}. Its figures match this study's."),
            session.offer_to_replace(lambda: write(contents, path, overwrite=True)),
        )

    extra.list.itemChanged.connect(show)
    show()
    choose = column(label("Tick nothing for results only", "strong", wrap=False), extra)
    listing = column(label("The copy will hold", "strong"), scrolling(column(held, lacking, None)))
    dialog = Dialog(
        parent,
        "A reduced copy for mailing",
        _INTRO,
        row(choose, listing, spacing=18, grow=1),
        apply=lambda: None,
    )
    dialog.accepted.connect(lambda: save(least.choosing(extra.ticked)))
    dialog.resize(820, 480)
    dialog.open()
