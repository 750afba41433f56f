"""The ways in which a study comes to be open in the window."""

from collections.abc import Callable
from pathlib import Path

from workbench.domain.table import ReadOptions, Table
from workbench.intake.reading import read_table
from workbench.workspace.cases import edit_cases
from workbench.workspace.start import samples
from workbench.workspace.study import Study, new_study_path


def existing(path: Path) -> Study:
    study = Study.open(path)
    try:
        study.cases()
    except BaseException:
        study.close()
        raise
    return study


def _new(title: str, fill: Callable[[Study], None]) -> Study:
    study = Study.create(new_study_path(title))
    try:
        fill(study)
    except BaseException:
        study.close()
        study.file.path.unlink()
        raise
    return study


def from_table(path: Path, options: ReadOptions) -> Study:
    return from_cases(read_table(path, options), path.stem)


def from_cases(table: Table, title: str) -> Study:
    def fill(study: Study) -> None:
        study.change(edit_cases.with_guesses(study, edit_cases.with_table(study, study.setup, table)))

    return _new(title, fill)


def from_sample(name: str) -> Study:
    return _new(samples.catalogue()[name]["request"]["title"], lambda study: samples.fill_sample(study, name))
