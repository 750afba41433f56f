"""A report made before a method was corrected still verifies, and a tampered one still does not."""

import io
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from pypdf import PdfReader, PdfWriter

from tests.messages import of_kind, refused, the
from workbench.report import pdf
from workbench.results.results_table import results_table
from workbench.workspace.report import exporting
from workbench.workspace.report.verifying import checking, differences, embedded, messages, verify
from workbench.workspace.report.verifying.method_changes import (
    INTERVAL,
    METHOD_CHANGES,
    ROW,
    VALUE,
    VERDICT,
    Figure,
    MethodChange,
)
from workbench.workspace.study import Study

FROZEN = Path(__file__).parents[2] / "storage" / "format_1"
OLD, METRIC = FROZEN / "text-answer.pdf", "rating:quality"
# The row that the criterion is judged on.
OURS = "metric == 'rating:quality' and model == 'Kestrel' and versus == '' and group_by == ''"


def change(touches=INTERVAL, **more):
    more.setdefault("figures", lambda figure, _: figure.metric == METRIC)
    return MethodChange(why="Ranges are wider.", touches=touches, **more)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    path = Path(shutil.copy(FROZEN / "text-answer.study", tmp_path_factory.mktemp("old")))
    with Study.open(path, writable=False) as study:
        yield study


@pytest.fixture
def corrected(monkeypatch):
    """Makes the program one that gave the old report's figures, until it was corrected in this way."""
    printed = embedded.read_embedded(OLD).results.drop(columns="repeat")

    def corrected(*entries, drop=False, **cells):
        table = printed.copy()
        table.loc[table.eval(OURS), list(cells)] = list(cells.values())
        table = table[~table.eval(OURS)] if drop else table
        monkeypatch.setattr(differences, "results_table", lambda _: table)
        for module in (checking, embedded):
            monkeypatch.setattr(module, "METHOD_CHANGES", list(entries))

    return corrected


def edited(report, path, name, edit):
    """A copy of the report with one attachment rewritten."""
    attached = pdf.attachments(report.read_bytes())
    attached[name] = edit(attached[name].decode()).encode()
    writer = PdfWriter(clone_from=PdfReader(report))
    writer.root_object.pop("/Names")
    for each in attached.items():
        writer.add_attachment(*each)
    writer.write(path)
    return path


def with_cell(column, value):
    def edit(text):
        table = pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)
        table.loc[table.eval(OURS), column] = value
        return table.to_csv(index=False)

    return edit


def test_a_corrected_figure_is_listed_with_its_reason_and_the_status_is_0(corrected, study, command):
    corrected(change(), low=2.5, verdict="not enough evidence")
    ran = command(f"verify '{OLD}' {study.file.path.name}", study.file.path.parent)
    assert ran.status == 0 and not of_kind(ran.messages, messages.all_match)
    assert the(ran.messages, messages.match_but_for_corrections)["verdicts"] == 1
    assert the(ran.messages, messages.corrected) == {
        "why": ("Ranges are wider.",),
        "figures": 1,
        "verdicts": True,
    }
    listed = the(ran.messages, messages.figure_would_differ)
    assert listed["figure"] == Figure("Kestrel", "", "as-supplied", 0, "", "", METRIC)
    assert listed["cells"]["low"][1] == 2.5 and listed["cells"]["verdict"] == ("met", "not enough evidence")


@pytest.mark.parametrize(
    ("entries", "cells", "verified"),
    [
        ([], {"low": 2.5}, False),
        ([change()], {}, True),
        ([change()], {"low": 2.5, "value": 3.0}, False),
        ([change(), change(VALUE)], {"low": 2.5, "value": 3.0}, True),
        ([change()], {"verdict": "not met"}, False),
        ([change(VERDICT)], {"verdict": "not met"}, True),
        ([change(VERDICT)], {"verdict": "not met", "low": 2.5}, False),
        ([change(figures=lambda figure, _: figure.metric == "accuracy")], {"low": 2.5}, False),
        ([change(studies=lambda evaluation: evaluation.setup.has_classes)], {"low": 2.5}, False),
        ([change()], {"drop": True}, False),
        ([change(ROW)], {"drop": True}, True),
    ],
)
def test_a_correction_accounts_only_for_what_it_touches(corrected, study, entries, cells, verified):
    corrected(*entries, **cells)
    found = verify(OLD, study)
    assert found.verified == verified
    assert len(of_kind(found.lines, messages.figure_differs)) == (not verified)
    assert len(of_kind(found.lines, messages.figure_would_differ)) == (verified and bool(cells))


def test_a_corrected_conclusion_outside_the_table_is_told(corrected, study):
    corrected(change(frozenset()))
    found = verify(OLD, study)
    assert found.verified and the(found.lines, messages.conclusion_corrected) == {"why": "Ranges are wider."}


def test_an_old_report_with_an_edited_figure_or_page_still_fails(corrected, study, tmp_path):
    corrected(change(), low=2.5)
    assert verify(edited(OLD, tmp_path / "same.pdf", pdf.RESULTS, str), study).verified
    found = verify(edited(OLD, tmp_path / "a.pdf", pdf.RESULTS, with_cell("value", "4.9")), study)
    assert not found.verified and the(found.lines, messages.figure_differs)["cells"]["value"][0] == 4.9
    writer = PdfWriter(clone_from=OLD)
    writer.pages[0].merge_page(writer.pages[1])
    writer.write(tmp_path / "b.pdf")
    found = verify(tmp_path / "b.pdf", study)
    assert not found.verified and the(found.lines, messages.pages_altered) == {"pages": [1]}


def test_no_correction_excuses_another_run_or_another_study(corrected, study, tmp_path):
    corrected(change(), low=2.5)
    later = edited(
        OLD, tmp_path / "a.pdf", pdf.FINGERPRINTS, lambda t: json.dumps(json.loads(t) | {"run": ""})
    )
    found = verify(later, study)
    assert not found.verified and of_kind(found.lines, messages.other_run)
    with Study.open(Path(shutil.copy(FROZEN / "choice.study", tmp_path))) as other:
        found = verify(OLD, other)
    assert not found.verified and of_kind(found.lines, messages.fingerprint_differs)


def test_a_new_report_is_excused_no_earlier_correction_and_shows_any_edit(study, tmp_path, monkeypatch):
    def program(*entries):
        for module in (checking, embedded):
            monkeypatch.setattr(module, "METHOD_CHANGES", [*METHOD_CHANGES, *entries])

    program(change())
    exporting.save_report(study, new := tmp_path / "new.pdf", layout={"full": False})
    assert the(verify(new, study).lines, messages.all_match)["figures"] == len(
        results_table(study.evaluation())
    )
    forged = edited(new, tmp_path / "a.pdf", pdf.RESULTS, with_cell("low", "3.4"))
    assert of_kind(verify(forged, study).lines, messages.figure_differs)
    program(change(), change())
    found = verify(forged, study)
    assert not found.verified and found.lines == (messages.results_altered(),)
    program()
    with refused(messages.newer_report):
        verify(new, study)


def test_the_wording_of_figures():
    figure = Figure("A", "B", "noise", 0.5, "sex", "F", "recall")
    cells = {"low": (0.25, float("nan")), "verdict": ("met", "")}
    name = "recall of A minus B where sex is F under noise at 0.5"
    assert (
        messages.figure_differs(figure, cells)
        == f"{name}: low is 0.25 in the report, but undefined in the study."
    )
    assert messages.figure_would_differ(figure, cells) == (
        f"- {name}: low was 0.25, now undefined; verdict was met, now none."
    )
    assert messages.figure_differs(figure, {"row": (False, True)}) == f"{name} is only in the study."
    assert messages.figure_would_differ(figure, {"row": (True, False)}) == f"- {name} is no longer given."
