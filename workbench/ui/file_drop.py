"""What becomes of files that are dropped on an open study."""

from collections.abc import Callable
from pathlib import Path

from workbench.domain.wording import quoted
from workbench.report.returned_sheet import is_packet_sheet
from workbench.storage.packets import is_ratings
from workbench.ui.study_view import StudyView
from workbench.ui.widgets.basics import Action


def _is_for_panel(view: StudyView, path: Path) -> bool:
    record = view.session.study.ratings
    if not (record and record.panel.started):
        return False
    return is_ratings(path) or is_packet_sheet(path) or path.suffix.lower() in (".html", ".htm")


def drop_on_study(
    view: StudyView,
    paths: list[Path],
    open_packet: Callable[[Path], None],
    open_table: Callable[[Path], None],
) -> None:
    first = paths[0]

    def test_on_these() -> None:
        view.go("scenarios")
        view.scenarios.gallery.add_other_cases(first)

    if any(_is_for_panel(view, path) for path in paths):
        view.rating.post.merge(paths)
    elif is_ratings(first):
        open_packet(first)
    elif first.suffix.lower() == ".scenario":
        view.go("scenarios")
        view.scenarios.gallery.open_template(first)
    elif view.models.adding.recognises(first):
        view.go("models")
        view.models.adding.add_sources(map(str, paths))
    else:
        uses: list[tuple[str, Action]] = [
            ("Start a new study", lambda: open_table(first)),
            ("Add as saved answers", lambda: view.models.adding.join(first)),
            ("Test on these too", test_on_these),
            ("Use as training file", lambda: view.cases.sources.read_training(first)),
        ]
        view.session.tell("note", f"What is {quoted(first.name)} for?", *uses)
