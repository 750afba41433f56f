"""For a model that is only saved answers: sending stressed cases out, and taking their scores back."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.domain.cells import Cells, uses
from workbench.domain.errors import InputError
from workbench.domain.message import Message, joined
from workbench.domain.run import CaseSet
from workbench.domain.setup import ModelSpec, Scenario, Setup
from workbench.domain.table import Table
from workbench.intake.column_guesses import looks_like_answers, words
from workbench.report.spreadsheet import as_csv
from workbench.scenarios.case_sets import as_supplied, case_set, sample_rows
from workbench.scenarios.stress import Stresser, overlaid
from workbench.sdk import ImagePerturbation, Loader, StepError
from workbench.storage.writing import write_bytes
from workbench.workspace.models import messages
from workbench.workspace.models.edit_models import columns_of
from workbench.workspace.models.vendor_checks import agreement_note, check_scale
from workbench.workspace.study import Study

ID = "stress_id"


def _stressed_sets(study: Study, setup: Setup, scenario: Scenario) -> Iterator[CaseSet]:
    seen = {as_supplied(setup).key, case_set(setup, study.registry, scenario, 0).inputs_key}
    for strength in scenario.strengths:
        found = case_set(setup, study.registry, scenario, strength)
        if not (found.other or found.attacked) and found.inputs_key not in seen:
            seen.add(found.inputs_key)
            yield found


def _ids(chosen: CaseSet) -> pd.Series:
    # The key ties each id to the exact settings, so that scores for other settings can never be taken in.
    return f"s{chosen.inputs_key[:10]}-" + pd.Series(np.arange(chosen.size)).astype("str")


def sendable(setup: Setup) -> list[str]:
    """Never the outcome, a column that seems to give it away, the cases' own ids or any answers."""
    names = setup.named("input", "withheld", "ignored")
    return [name for name in names if name != ID and not setup.column(name).caution]


def export_cases(study: Study, setup: Setup, scenario: Scenario, path: Path, also: Sequence[str] = ()) -> int:
    """Returns the number of rows. They hold the inputs, and the sendable columns in `also`."""
    given = [name for name in sendable(setup) if name in also or setup.column(name).role == "input"]
    stresser, parts = Stresser(study.cases(setup), study.registry), []
    if any(isinstance(each.plugin, ImagePerturbation) for each in stresser.steps(scenario)):
        raise InputError(messages.images_not_exported())
    for chosen in _stressed_sets(study, setup, scenario):
        try:
            frame = stresser.apply(scenario, chosen.strength, sample_rows(stresser.cases, chosen.size)).frame
        except StepError as error:
            raise InputError(error.message) from error
        parts.append(pd.concat([_ids(chosen).rename(ID), frame[given].reset_index(drop=True)], axis=1))
    if not parts:
        raise InputError(messages.nothing_to_export())
    whole = pd.concat(parts, ignore_index=True)
    write_bytes(path, as_csv(whole).encode())
    return len(whole)


def _answers(table: Table, wanted: list[str], setup: Setup) -> tuple[pd.DataFrame, list[str]]:
    """The answers by id, under the study's names; and the columns that they came from."""
    if ID not in table.frame.columns:
        raise InputError(messages.no_id_column(table.name, ID))
    frame, ids, used = table.frame, table.frame[ID].astype("str"), wanted
    if (repeated := ids[ids.duplicated()]).size:
        raise InputError(messages.repeated_id(table.name, repeated.iloc[0]))
    if not set(wanted) <= set(frame.columns):
        new = set(frame.columns) - {ID, *(each.name for each in setup.columns)}
        used = [name for name in new if looks_like_answers(name) or words(name) & {"score", "risk"}]
        if not len(wanted) == len(used) == len(new) == 1:
            raise InputError(messages.answer_columns_missing(table.name, wanted))
    cells, wanted_as = Cells.of(table), uses(setup)
    answers = {
        name: cells.column(theirs, wanted_as[name]) if name in wanted_as else frame[theirs]
        for name, theirs in zip(wanted, used, strict=True)
    }
    return pd.DataFrame(answers).set_axis(ids), used


def _agreement_notes(study: Study, setup: Setup, answers: pd.DataFrame) -> Iterator[Message]:
    cases = study.cases(setup)
    for scenario in setup.scenarios:
        if weakest := min(
            _stressed_sets(study, setup, scenario), key=lambda each: each.strength, default=None
        ):
            own, back = cases.frame.iloc[sample_rows(cases, weakest.size)], answers.reindex(_ids(weakest))
            mild = weakest.strength <= 0.5 and not scenario.counterfactual
            yield from (agreement_note(name, own[name], back[name], mild=mild) for name in answers.columns)


def with_returned(study: Study, setup: Setup, spec: ModelSpec, table: Table) -> tuple[Setup, Message]:
    """The new settings, and what was matched. Answers taken in earlier are kept."""
    read = spec.settings | {"grades": None}  # Stressed cases are back-tested by their scores.
    wanted = list(dict.fromkeys(columns_of(study.registry.get(Loader, spec.loader), read)))
    answers, used = _answers(table, wanted, setup)
    for name in wanted:
        check_scale(name, study.cases(setup).frame[name], answers[name])
    cautions = list(filter(None, _agreement_notes(study, setup, answers)))
    returned, matched, missing, absent = dict(spec.returned), set[str](), 0, 0
    for scenario in setup.scenarios:
        sets = {each.inputs_key: _ids(each) for each in _stressed_sets(study, setup, scenario)}
        found = {key: ids.isin(answers.index).to_numpy() for key, ids in sets.items()}
        for key, ids in sets.items() if any(each.any() for each in found.values()) else ():
            matched |= set(ids[found[key]])
            if not found[key].any() and key not in returned:
                absent += 1
                continue
            aligned = answers.reindex(ids).reset_index(drop=True)
            if key in returned:
                earlier = study.frame(returned[key])
                aligned = pd.DataFrame(
                    {name: overlaid(earlier[name], aligned[name], found[key]) for name in wanted}
                )
            returned[key] = study.keep(Table(aligned, {}, table.name, file_hash=table.file_hash))
            missing += int(aligned[wanted[0]].isna().sum())
    if not matched:
        raise InputError(messages.no_id_matches(table.name))
    strays = len(answers) - len(matched)
    taken = messages.answers_taken(spec.name, len(matched), used, missing, absent, strays)
    return setup.with_model(spec.name, spec.but(returned=returned)), joined(taken, *cautions[:1])
