"""From files that were dropped or chosen to an open study: a first review, or the next one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.domain.errors import InputError
from workbench.domain.table import ReadOptions
from workbench.ui import file_questions
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import Action
from workbench.workspace.start import template_messages

if TYPE_CHECKING:  # Too slow to import before the welcome page shows.
    from workbench.workspace.start.given_files import Given

SCENARIO_TEMPLATES = (".scenario", ".items")
"""These are added to a study, and cannot begin one."""


@dataclass(frozen=True)
class Opening:
    """The files, and what the user has answered about them so far."""

    paths: Sequence[Path]
    next_review: bool = False
    options: Mapping[Path, ReadOptions] = field(default_factory=dict)
    renamed: Mapping[str, str | None] = field(default_factory=dict)

    def given(self) -> Given:
        """Where none is named as a table, the first may yet be one, or a folder of images."""
        from workbench.workspace.start.given_files import Given

        others = [path for path in self.paths if not files.looks_like_table(path)]
        tables = [path for path in self.paths if path not in others]
        tables = tables or [path for path in others if path.suffix.lower() != files.TEMPLATE][:1]
        return Given(tables, [path for path in others if path not in tables], self.options, self.renamed)


def question_about(
    error: Exception, opening: Opening, retry: Callable[[Opening], None], more: Callable[[], list[Path]]
) -> tuple[str, list[tuple[str, Action]]] | None:
    """What to ask, where the user's answer would let the files be opened."""
    from workbench.workspace.cases.next_file import MissingColumns
    from workbench.workspace.start.given_files import FileQuestion

    def add_files() -> None:
        if paths := more():
            retry(replace(opening, paths=[*opening.paths, *paths]))

    if isinstance(error, FileQuestion):
        path = error.path
        choices = file_questions.choices_for(
            error.question,
            opening.options.get(path, ReadOptions()),
            lambda new: retry(replace(opening, options={**opening.options, path: new})),
        )
        return error.message, [*choices]
    if isinstance(error, MissingColumns):
        asked, columns = file_questions.about_column(
            error, opening.renamed, lambda new: retry(replace(opening, renamed=new))
        )
        return asked, [*columns, ("In another file…", add_files)]
    lack_cases = (template_messages.no_table_among_files, template_messages.template_needs_cases)
    if isinstance(error, InputError) and error.message.has(*lack_cases):
        return error.message, [("Choose the files…", add_files)]
    return None
