"""The ways in which a study comes to be open in the window."""

from collections.abc import Callable
from pathlib import Path

from workbench.domain.errors import InputError
from workbench.domain.table import Table
from workbench.workspace.cases import edit_cases
from workbench.workspace.report.exporting import save_copy
from workbench.workspace.start import given_files, review_kinds, samples, template_messages
from workbench.workspace.study import Study, new_study_path


def existing(path: Path) -> Study:
    study = Study.open(path)
    try:
        study.cases()
    except BaseException:
        study.close()
        raise
    return study


def _new(title: str, fill: Callable[[Study], object], copy_of: Study | None = None) -> Study:
    path = new_study_path(title)
    if copy_of:
        save_copy(copy_of, path)
    study = Study.open(path) if copy_of else Study.create(path)
    try:
        fill(study)
    except BaseException:
        study.close()
        study.file.path.unlink()
        raise
    return study


def as_copy(path: Path) -> Study:
    """For someone who finds a study in use. The copy is among their own studies."""
    with Study.open(path, writable=False) as original:
        return _new(f"Copy of {path.stem}", Study.cases, original)


def from_files(given: given_files.Given, last: Study | None = None) -> tuple[Study, given_files.Sorted]:
    """A next review goes on in a copy of the `last`, so that keeps its decision and this has its runs."""
    found = given_files.sort_files(given, last.setup if last else None)
    if last and found.unplaced:
        raise InputError(template_messages.file_has_no_part(found.unplaced[0].name))
    return _new(found.source.stem, lambda study: given_files.set_up(study, found, given.renamed), last), found


def from_cases(table: Table, title: str) -> Study:
    def fill(study: Study) -> None:
        guessed = edit_cases.with_guesses(study, edit_cases.with_table(study, study.setup, table))
        study.change(review_kinds.with_words(study, guessed))

    return _new(title, fill)


def from_sample(name: str) -> Study:
    return _new(samples.catalogue()[name]["request"]["title"], lambda study: samples.fill_sample(study, name))
