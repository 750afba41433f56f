"""Writing a reduced copy. It is built afresh, so nothing left out lingers in the file's free pages."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.domain import answers
from workbench.domain.errors import InputError
from workbench.domain.rating.judges import REASON, Judges
from workbench.domain.run import changes_key
from workbench.domain.setup import TableRef
from workbench.domain.table import Table
from workbench.findings import summarise
from workbench.results.credit.stability import input_figures
from workbench.results.evaluation import Evaluation
from workbench.results.judges.scores import judges_of
from workbench.results.results_table import AS_RATED, COLUMNS, results_table
from workbench.scenarios import attacks
from workbench.storage.study_file import StudyFile
from workbench.storage.tables import keep_table
from workbench.storage.writing import replacing
from workbench.workspace.overwriting import check_replaceable
from workbench.workspace.report.pooling import pooled
from workbench.workspace.report.reduced_copy import messages, settings
from workbench.workspace.report.reduced_copy.answer_aliases import Aliases
from workbench.workspace.report.reduced_copy.contents import Contents
from workbench.workspace.report.reduced_copy.group_aliases import GroupAliases
from workbench.workspace.study import Study

Check = Callable[[], None]
_NO_COLUMNS = "(left out)"


def save_reduced(
    study: Study, contents: Contents, path: Path, check: Check = lambda: None, *, overwrite: bool = False
) -> None:
    """The file appears only if it gives every figure that the study does, and a verdict."""
    if path.exists() and path.samefile(study.file.path):
        raise InputError(messages.is_the_study(path.name))
    check_replaceable(path, None, overwrite=overwrite)
    with replacing(path) as draft:
        file = StudyFile.create(draft)
        try:
            aliases = _fill(file, study, contents, check)
        finally:
            file.close()
        with Study.open(draft, study.registry, writable=False) as copy:
            wanted = results_table(contents.evaluation, check)
            groups = list(map(aliases.of, wanted.group_by, wanted.group))
            _compare(wanted.assign(group=groups), results_table(copy.evaluation(), check))
            try:
                summarise(copy.evaluation())
            except InputError as error:
                raise InputError(messages.no_verdict(error.message)) from error


def _fill(file: StudyFile, study: Study, contents: Contents, check: Check) -> GroupAliases:
    evaluation, setup = contents.evaluation, contents.setup

    def keep(original: TableRef, frame: pd.DataFrame) -> TableRef:
        # The notes on reading a file may quote its cells, and its name may be a person's.
        counted = frame if len(frame.columns) else pd.DataFrame({_NO_COLUMNS: np.zeros(original.rows)})
        return keep_table(file, Table(counted, {}, "Reduced copy", file_hash=original.file_hash))

    originals = filter(None, (setup.cases, *(each.cases for each in setup.scenarios)))
    frames = {each: contents.reduced(each) for each in originals}
    aliases = GroupAliases(contents, frames.values())
    tables = {each: keep(each, aliases.in_cases(frame)) for each, frame in frames.items()}
    if setup.training:  # Its name and size stay, since the report says what the simple methods learnt from.
        tables.setdefault(setup.training, keep(setup.training, pd.DataFrame()))
    for key, table in _stored(evaluation):
        check()
        file.append(key, 0, table.replace_schema_metadata())
    reduced = settings.reduced_setup(contents, tables)
    reduced = reduced.but(columns=tuple(map(aliases.in_column, reduced.columns)))
    matches = {tables[table].fingerprint: found for table, found in evaluation.all_matches.items()}
    run = settings.reduced_run(evaluation.run, reduced, matches)
    mixes = {
        name: {reference: aliases.in_mix(mix) for reference, mix in own.items()}
        for name, own in run.score_mixes.items()
    }
    moved = input_figures(evaluation) | input_figures(pooled(study, evaluation).evaluation)
    file.save(run.but(score_mixes=mixes, input_psi=moved), setup=reduced)
    if contents.panel:
        panel, ratings = settings.reduced_panel(contents.panel, reduced)
        file.save_panel(panel.id, panel, ratings)
    if judges := tuple(settings.reduced_judge(each.judge) for each in judges_of(evaluation)):
        file.save(judges=Judges(judges=judges))
    return aliases


def _stored(evaluation: Evaluation) -> Iterator[tuple[str, pa.Table]]:
    run, read = evaluation.run, evaluation.read
    keys = {entry.answers for entry in run.entries} | {each.answers for each in run.by_column}
    aliases = Aliases(evaluation)
    for key in sorted(keys - {""}):
        table = read(key)
        if not (replies_count := evaluation.task.language or key in _probed(evaluation)):
            table = aliases.in_answers(table)
        yield key, _answers(table, replies_count)
    for key in sorted({entry.attack for entry in run.entries} - {""}):
        yield key, read(key).select([attacks.SIZE, attacks.TRIED, attacks.METHOD])
    changed = (each for each in run.sets if not each.failure and (each.probe or not each.other))
    for key in sorted({changes_key(each) for each in changed} - {changes_key(run.sets[0])}):
        yield key, read(key)
    yield from ((each.judge.key, read(each.judge.key)) for each in judges_of(evaluation) if each.judge.stored)
    if run.judged.rows:  # Its reasons may quote a case, or a server's error.
        verdicts = read(run.judged.key).slice(0, run.judged.rows).drop_columns(REASON)
        yield run.judged.key, verdicts.append_column(REASON, pa.repeat("", len(verdicts)))


def _probed(evaluation: Evaluation) -> set[str]:
    sets = {each.key for each in evaluation.run.sets if each.probe}
    return {entry.answers for entry in evaluation.run.entries if entry.case_set in sets}


def _answers(table: pa.Table, replies_count: bool) -> pa.Table:
    """Without errors' own words; and without replies, where a decision was read from them during the run."""

    def rewritten(table: pa.Table, name: str, change: Callable[[str], str]) -> pa.Table:
        if name not in table.column_names:
            return table
        texts = pa.array([each and change(each) for each in table[name].to_pylist()], pa.string())
        return table.set_column(table.column_names.index(name), name, texts)

    # Its kind stays, since that says whether the model or its service failed.
    table = rewritten(
        table, answers.ERROR, lambda cell: answers.error_cell(answers.error_in(cell).redacted())
    )
    if replies_count:
        return table
    table = table.drop_columns(
        [name for name in (answers.TOKENS, answers.PASSAGES, answers.REQUEST) if name in table.column_names]
    )
    table = rewritten(table, answers.REPLY, lambda _: messages.WITHHELD)
    return rewritten(
        table, answers.REPEATS, lambda cell: json.dumps([["", *each[1:]] for each in json.loads(cell)])
    )


def _compare(wanted: pd.DataFrame, found: pd.DataFrame) -> None:
    """Notes may differ, since some quote an error. Ratings of replaced cases do not go along."""
    # Groups under their stand-ins come in another order.
    wanted, found = (
        each[each.scenario != AS_RATED].drop(columns="note").sort_values(list(COLUMNS[:7]), ignore_index=True)
        for each in (wanted, found)
    )
    figures = ["value", "low", "high", "p"]
    # Cases in another order are summed in another order, which moves the last digits.
    if wanted.drop(columns=figures).equals(found.drop(columns=figures)) and np.allclose(
        wanted[figures].astype(float), found[figures].astype(float), rtol=1e-12, atol=0, equal_nan=True
    ):
        return
    rows = pd.concat([wanted, found]).drop_duplicates(keep=False)
    first = (rows.metric.iloc[0], rows.model.iloc[0]) if len(rows) else ()
    raise InputError(messages.figures_differ(*first))
