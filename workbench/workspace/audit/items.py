"""Setting up the item audit. Each function that takes settings returns new ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.domain.audit import AxisName, Parallel, Source
from workbench.domain.errors import InputError
from workbench.domain.frames import assigned
from workbench.domain.selection import Picked, Selection
from workbench.domain.setup import Setup, TableRef
from workbench.domain.table import Table
from workbench.report.spreadsheet import as_file
from workbench.results.audit import item_axes, parallel_versions, row_matching
from workbench.results.audit.audited_items import AuditedItems
from workbench.results.audit.item_tables import items_frame
from workbench.results.audit.items import ItemAudit, audit_of
from workbench.results.selected_rows import Selected, applicable
from workbench.storage.writing import write_bytes
from workbench.workspace.audit import messages
from workbench.workspace.audit.benchrisk_answers import with_audit
from workbench.workspace.audit.frontier import numbers_in, require_columns
from workbench.workspace.study import Study

MOST_SLIDERS = 80


def item_audit(study: Study) -> ItemAudit:
    """Of the latest run's cases and answers or, before any run, of the cases alone."""
    return audit_of(study.evaluation()) if study.run else ItemAudit(AuditedItems(study.cases(), study.frame))


def selected_rows(subject: AuditedItems, selection: Selection) -> np.ndarray | None:
    """The items in the study's selection; None where nothing is selected."""
    if evaluation := subject.evaluation:
        rows = Selected(evaluation.supplied, applicable(selection, evaluation)).rows()
        return None if isinstance(rows, slice) else rows
    picked = selection.clause("cases")
    return np.array(picked.rows, dtype=int) if isinstance(picked, Picked) else None


@dataclass(frozen=True)
class Offers:
    """What the user can choose from as the source of an axis."""

    numbers: list[str] = field(default_factory=list)
    groups: dict[str, dict[str, int]] = field(default_factory=dict)
    """Columns with few enough values for a slider each, and the number of items with each value."""
    ratings: dict[str, str] = field(default_factory=dict)


def offers(found: AuditedItems) -> Offers:
    """The columns and ratings of these items that could feed an axis."""
    columns = sorted(found.setup.columns, key=lambda column: not column.group)
    groups = {}
    for column in columns:
        few = (
            column.kind in ("category", "number", "text")
            and found.cases.frame[column.name].nunique() <= MOST_SLIDERS
        )
        if column.role != "answers" and (column.bands or few):
            labels = found.cases.groups(column.name)
            if len(labels.names) > 1:
                groups[column.name] = dict(zip(labels.names, labels.counts.tolist(), strict=True))
    rated = item_axes.rating_measures(found.evaluation) if found.evaluation else {}
    return Offers(
        [column.name for column in found.setup.columns if column.kind == "number" and column.role != "id"],
        groups,
        {name: metric.words.title for name, metric in rated.items()},
    )


def with_source(setup: Setup, name: AxisName, source: Source | None) -> Setup:
    """With no source, improvability and variance come from the models' answers, and welfare is missing."""
    sources = {key: each for key, each in setup.audit.sources.items() if key != name}
    return with_audit(setup, sources=sources | ({name: source} if source else {}))


def likely_ids(table: Table, setup: Setup) -> list[str]:
    """The fewest of the columns that it shares with the cases which tell its rows apart."""
    shared = [c.name for c in setup.columns if c.name in table.frame.columns and c.role != "answers"]
    shared = [name for name in shared if not pd.api.types.is_float_dtype(table.frame[name])]
    if first := parallel_versions.likely_item(setup, shared):
        shared.sort(key=lambda name: name != first)
    enough = (shared[:count] for count in range(1, len(shared) + 1))
    return next((names for names in enough if not table.frame.duplicated(names).any()), shared[:1])


def with_import(
    study: Study,
    setup: Setup,
    name: AxisName,
    table: Table,
    column: str,
    ids: Sequence[str],
    *,
    inverse: bool = False,
) -> Setup:
    """Only the columns that are needed are kept in the study."""
    cases, ids = study.cases(setup), list(ids)
    assert setup.cases
    require_columns(table, [column, *ids])
    if column in ids:
        raise InputError(messages.figures_as_ids(column))
    values = numbers_in(table, column)
    if ids:
        theirs = row_matching.keys(table.frame, [setup.column(each).name for each in ids])
        given = pd.DataFrame({"key": theirs, "value": values}).dropna().drop_duplicates()
        if given["key"].duplicated().any():
            example = given["key"][given["key"].duplicated()].iloc[0].replace("\x1f", ", ")
            raise InputError(messages.conflicting_figures(table.name, example))
        if (row_matching.places(row_matching.keys(cases.frame, ids), given["key"]) < 0).all():
            raise InputError(messages.no_row_matches(table.name, ids))
    elif len(values) != len(cases):
        raise InputError(messages.row_count_differs(table.name, len(values), len(cases)))
    frame = assigned(table.frame[ids], {column: values})
    frame = frame[~np.isnan(values)].reset_index(drop=True) if ids else frame
    source = Source(
        kind="file",
        name=column,
        table=_kept(study, table, frame),
        ids=tuple(ids),
        ordered_as="" if ids else setup.cases.fingerprint,
        inverse=inverse,
    )
    changed = with_source(setup, name, source)
    if not (made := item_axes.axis(AuditedItems(cases.under(changed), study.frame), name)).figures:
        raise InputError(made.about)
    return changed


def _kept(study: Study, table: Table, frame: pd.DataFrame) -> TableRef:
    # With no kinds, no thumbnails are made: the audit shows no images from these files.
    return study.keep(replace(table, frame=frame, kinds={}, notes=(), written={}))


def with_versions(study: Study, setup: Setup, how: Parallel, added: Sequence[Table] = ()) -> Setup:
    """`added` are further files that hold the same items, such as one per language."""
    if how.item == how.version:
        raise InputError(messages.item_is_version())
    assert setup.cases
    files = {each.name: each for each in how.files}
    for table in added:
        require_columns(table, [how.item])
        name = table.name
        while name in files or name == setup.cases.name:
            name += " (another)"
        files[name] = _kept(study, replace(table, name=name), table.frame)
    for each in files.values():
        if how.item not in study.frame(each).columns:
            raise InputError(messages.no_item_column(each.name, how.item))
    if not (files or how.version):
        raise InputError(messages.no_versions())
    how = how.but(files=tuple(files.values()))
    if problem := parallel_versions.Parallels(AuditedItems(study.cases(setup), study.frame), how).problem:
        raise InputError(problem)
    return with_audit(setup, parallel=how)


def save_items(path: Path, audit: ItemAudit) -> None:
    """Writes each item's figures, as Excel or CSV by the file's suffix."""
    write_bytes(path, as_file(items_frame(audit), path.suffix))
