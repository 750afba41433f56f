"""Writing over a study, which is refused where it holds work that nothing could make again."""

from collections.abc import Hashable
from contextlib import closing, suppress
from datetime import date
from itertools import count
from pathlib import Path

from workbench.domain.errors import InputError
from workbench.domain.hand_edits import HandEdits
from workbench.domain.hosted_watch import Watch
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.rating.judges import Judges
from workbench.domain.setup import Setup
from workbench.storage import lock
from workbench.storage.study_file import StudyFile
from workbench.storage.writing import check_writable, is_study
from workbench.workspace import messages
from workbench.workspace.messages import Work

_REVIEWERS_OWN = {
    *("intended_use", "excluded_use", "monitoring", "decision", "conditions", "next_review"),
    *("summary", "responses", "slices", "stakes", "layout"),
}


def _work_in(file: StudyFile, *, with_latest: bool) -> dict[Work, set[Hashable]]:
    """Each piece by what tells it from others, so that one which the new study also holds is no loss.

    The latest run, with its probes, is what a command makes again.
    """
    setup, runs = file.setting("setup", Setup), file.runs()
    edits: dict[Work, set[Hashable]] = {"settings": set(file.setting("hand_edits", HandEdits).sessions)}
    if setup.review.reduced_from:  # All else in it came from the original.
        return edits
    records = [each for each in map(file.record_of, file.panels()) if not each.simulated]
    written = setup.review.model_dump(include=_REVIEWERS_OWN, exclude_defaults=True)
    audit = setup.audit.model_dump(exclude_defaults=True)
    checks = file.setting("watch", Watch).soundings
    latest = {each.model: each for each in checks}.values()
    return {
        "ratings": {rating.model_dump_json() for each in records for rating in each.history},
        "panels": {(each.panel.id, each.panel.started) for each in records},
        "judges": {each.id for each in file.setting("judges", Judges).judges},
        "marks": {each.model_dump_json() for each in setup.review.answers},
        "review": {(name, repr(value)) for name, value in written.items()},
        "audit": {(name, repr(value)) for name, value in audit.items()},
        "returned": {table.fingerprint for spec in setup.models for table in spec.returned.values()},
        "runs": {run.finished for run in (runs if with_latest else runs[:-1])},
        "probes": {each.when for each in checks if with_latest or each not in latest},
        **edits,
    }


def check_replaceable(path: Path, new: StudyFile | None, *, overwrite: bool = False) -> None:
    """Raises InputError unless `new` may take that path. None stands for a file that keeps nothing."""
    check_writable(path)
    if not is_study(path):
        return
    lock.claim(path).close()
    if overwrite:
        return
    try:
        with closing(StudyFile(path, writable=False)) as old:
            held = _work_in(old, with_latest=False)
    except InputError as error:
        raise InputError(messages.would_lose_unknown(error.message)) from error
    kept = _work_in(new, with_latest=True) if new else {}
    if lost := {kind: n for kind in held if (n := len(held[kind] - kept.get(kind, set())))}:
        raise InputError(messages.would_lose_work(path.name, lost))


def keep_last_review(file: StudyFile, new: Setup) -> Message:
    """New cases clear the summary and the decision, so a study that has them is first copied."""
    last = file.setting("setup", Setup).review
    if last.for_next_review() == last or new.review.for_next_review() != new.review:
        return NO_MESSAGE
    stem = f"{file.path.stem} until {date.today()}"
    names = (file.path.with_stem(stem + f" {number}" * (number > 1)) for number in count(1))
    check_writable(path := next(name for name in names if not name.exists()))
    file.copy_to(path)
    return messages.last_review_kept(path.name)


def take_unfinished_answers(path: Path, new: StudyFile) -> None:
    """From a run that was cut short there. Answers are stored by what was asked, so others go unused."""
    if not is_study(path):
        return
    with suppress(InputError), closing(StudyFile(path, writable=False)) as old:
        # After a finished run, a server's stored answers would pass for those of a run that is yet to end.
        if [run.finished for run in old.runs()] == [run.finished for run in new.runs()]:
            for key in old.keys():  # noqa: SIM118
                if not key.startswith("panel:") and old.rows_stored(key) > new.rows_stored(key):
                    table = old.read(key)
                    new.discard(key)
                    new.append(key, 0, table)
