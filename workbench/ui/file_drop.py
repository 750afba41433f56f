"""What becomes of files that are dropped on an open study."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt

from workbench.domain.wording import quoted
from workbench.report.returned_sheet import is_packet_sheet
from workbench.storage.packets import is_ratings
from workbench.ui.cases.kinds import apply_template
from workbench.ui.file_opening import SCENARIO_TEMPLATES, Opening
from workbench.ui.study_view import StudyView
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import Action
from workbench.workspace.start import review_templates, template_messages
from workbench.workspace.start.given_files import Sorted


def _is_for_panel(view: StudyView, path: Path) -> bool:
    record = view.session.study.ratings
    if not (record and record.panel.started):
        return False
    return is_ratings(path) or is_packet_sheet(path) or path.suffix.lower() in (".html", ".htm")


def drop_on_study(
    view: StudyView,
    paths: list[Path],
    open_packet: Callable[[Path], None],
    open_files: Callable[[Opening], None],
) -> None:
    first = next(filter(files.looks_like_table, paths), paths[0])

    def test_on_these() -> None:
        view.go("scenarios")
        view.scenarios.gallery.add_other_cases(first)

    if any(_is_for_panel(view, path) for path in paths):
        view.rating.post.merge(paths)
    elif is_ratings(first):
        open_packet(first)
    elif first.suffix.lower() in SCENARIO_TEMPLATES:
        view.go("scenarios")
        view.scenarios.gallery.open_template(first)
    elif len(paths) == 1 and first.suffix.lower() == files.TEMPLATE:
        view.go("cases")
        apply_template(view.session, first)
    elif all(map(view.models.adding.recognises, paths)):
        view.go("models")
        view.models.adding.add_sources(map(str, paths))
    else:
        uses: list[tuple[str, Action]] = [
            ("Start a new study", lambda: open_files(Opening(paths))),
            ("Add as saved answers", lambda: view.models.adding.join(first)),
            ("Test on these too", test_on_these),
            ("Use as training file", lambda: view.cases.sources.read_training(first)),
        ]
        if view.session.study.run:
            uses.insert(0, ("Next review", lambda: open_files(Opening(paths, next_review=True))))
        view.session.tell("note", f"What is {quoted(first.name)} for?", *uses)


def after_opening(
    view: StudyView, found: Sorted, last: Path | None, open_files: Callable[[Opening], None]
) -> None:
    """A next review is run at once, since its criteria were set last time. `last` is that review's file."""
    session = view.session
    session.source = found.source
    absent = review_templates.models_not_given(found.template, session.setup) if found.template else []
    if found.unplaced:
        drop_on_study(view, found.unplaced[:1], lambda _: None, open_files)
    elif absent:
        session.tell("caution", template_messages.models_not_given(absent))
    elif last and not found.template:
        view.go("results")
        session.ran.connect(view.results.show_changes, Qt.ConnectionType.SingleShotConnection)
        session.run()
        session.tell("note", template_messages.last_review_kept(last.name))
