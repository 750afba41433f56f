"""The dialogs in which an axis of the item audit is given its figures."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from workbench.domain.audit import AxisName, Source
from workbench.domain.errors import InputError, Question
from workbench.domain.table import ReadOptions, Table
from workbench.domain.wording import counted, shortened
from workbench.intake.reading import read_table
from workbench.results.evaluation import ModelEntry
from workbench.ui import messages
from workbench.ui.file_questions import choices_for
from workbench.ui.jobs import JobRunner
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, Item, clear, column, label, row, scrolling
from workbench.ui.widgets.checklist import Checklist
from workbench.ui.widgets.forms import Dialog
from workbench.ui.widgets.slider import Slider
from workbench.workspace import unexpected_errors
from workbench.workspace.audit import items
from workbench.workspace.audit.benchrisk_answers import with_audit

_NOTCH = 0.25
_MOST = 5
NO_OPTIONS = ReadOptions()


def ask_for_levels(parent: QWidget, session: Session, groups: dict[str, dict[str, int]]) -> None:
    """A slider for each topic or group."""
    source = session.setup.audit.sources.get("welfare")
    sliders: dict[str, Slider] = {}
    grid = QGridLayout()
    grid.setColumnStretch(2, 1)

    def lay_out(name: str) -> None:
        clear(grid)
        sliders.clear()
        levels = source.levels if source and source.name == name else {}
        for place, (group, count) in enumerate(groups[name].items()):
            slider = sliders[group] = Slider(f"Welfare of {group}", _MOST, _NOTCH)
            slider.show_value(levels.get(group, 1))
            names = (
                label(shortened(group, 34), wrap=False),
                label(counted(count, "item"), "quiet", wrap=False),
            )
            for across, widget in enumerate((*names, slider)):
                grid.addWidget(widget, place, across)

    def apply() -> None:
        levels = {group: slider.value for group, slider in sliders.items()}
        if not any(levels.values()):
            raise InputError(messages.no_group_matters())
        chosen = Source(kind="groups", name=str(by.value), levels=levels)
        session.edit(partial(items.with_source, name="welfare", source=chosen))

    by = Choice("Column of topics or groups", lay_out, width=24)
    by.offer(((name, name) for name in groups), source and source.name)
    lay_out(str(by.value))
    area = scrolling(column(grid, None))
    area.setMinimumHeight(240)
    intro = "× 2 means that getting one of these items right is worth twice as much as one at × 1."
    picker = row(label("Topics or groups from", wrap=False), by, None)
    Dialog(parent, "How much does each kind of item matter?", intro, picker, area, apply=apply).open()


def ask_for_series(
    parent: QWidget, session: Session, model_entries: list[ModelEntry], asked: AxisName
) -> None:
    series, grid, choices = session.setup.audit.series, QGridLayout(), {}
    most = max([len(model_entries), *series.values()])
    models = [who.name for who in model_entries if not who.baseline]
    start = series or {name: step for step, name in enumerate(models, start=1)}
    for place, who in enumerate(model_entries):
        choice = choices[who.name] = Choice(f"Step of {who.title}", width=14)
        choice.offer(
            [(None, "Not in the series"), *((n, f"Step {n}") for n in range(1, most + 1))],
            start.get(who.name),
        )
        grid.addWidget(
            label(shortened(who.title, 50) + " (simple method)" * who.baseline, wrap=False), place, 0
        )
        grid.addWidget(choice, place, 1)

    def apply() -> None:
        chosen = {name: each.value for name, each in choices.items() if isinstance(each.value, int)}
        if len(chosen) == 1:
            raise InputError(messages.series_of_one())
        steps = list(chosen.values())
        # Whatever this series can supply takes the place of figures that were imported.
        supplies = {"improvability": len(set(steps)) > 1, "variance": len(set(steps)) < len(steps)}
        sources = session.setup.audit.sources.items()
        kept = {name: each for name, each in sources if not (name == asked and supplies.get(name))}
        session.edit(partial(with_audit, series=chosen, sources=kept))

    area = scrolling(column(grid, None))
    area.setMinimumHeight(220)
    intro = (
        "Step 1 took the least effort: the smallest model, the least training or the earliest version. Order "
        "them by effort, not by score. Models that differ only by their random seed share a step, and the "
        "differences between them give the variance."
    )
    Dialog(parent, "In what order were the models built up?", intro, area, apply=apply).open()


def read_then(
    session: Session,
    job_runner: JobRunner,
    path: Path,
    then: Callable[[Table], None],
    options: ReadOptions = NO_OPTIONS,
) -> None:
    """Reads a table on a thread, putting any doubt about its layout to the user."""

    def failed(error: Exception) -> None:
        retry = partial(read_then, session, job_runner, path, then)
        choices = choices_for(error, options, retry) if isinstance(error, Question) else []
        session.tell("question" if choices else "problem", unexpected_errors.message_for(error), *choices)

    session.tell("note", "")
    job_runner.start(lambda *_: read_table(path, options), then, failed)


def ask_for_import(parent: QWidget, session: Session, name: AxisName, table: Table) -> None:
    setup = session.setup
    guess = items.likely_ids(table, setup)
    numbers = [each for each, kind in table.kinds.items() if kind == "number"]
    if not numbers:
        session.tell("problem", messages.no_number_column(table.name))
        return
    figures, ids = Choice("Column of figures", width=24), Checklist("Columns that name the item")
    figures.offer(
        ((each, each) for each in numbers), next((each for each in numbers if each not in guess), None)
    )
    ids.offer([each.name for each in setup.columns if each.name in table.frame.columns], guess)
    ids.list.setMinimumHeight(110)
    costs = QCheckBox("These are costs of a fixed gain, so lower means easier to improve")

    def apply() -> None:
        how = name, table, str(figures.value), ids.ticked
        inverse = costs.isChecked()
        session.edit_later(lambda now: items.with_import(session.study, now, *how, inverse=inverse), failed)

    def failed(error: Exception) -> None:
        again = partial(ask_for_import, parent, session, name, table)
        session.tell("problem", unexpected_errors.message_for(error), ("Try again", again))

    matched = label("Match its rows to the cases on these columns. With none ticked, they match by order.")
    content: list[Item] = [
        row(label("Figures from", wrap=False), figures, None),
        *[costs] * (name == "improvability"),
        matched,
        ids,
    ]
    intro = f"{table.name} has {counted(len(table.frame), 'row')}. The figures are kept in the study."
    Dialog(parent, f"Import {name}", intro, *content, apply=apply).open()
