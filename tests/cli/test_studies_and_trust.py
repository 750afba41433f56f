import math
import re
import shutil
import subprocess
import sys

import pytest

from tests.messages import has
from workbench.findings.messages.limitations import model_failed
from workbench.workspace.study import Study

MODEL = """
from pathlib import Path

Path(__file__).with_suffix(".ran").touch()

def predict(cases):
    return (cases.x > 2).astype(int)
"""


@pytest.fixture(scope="module")
def made(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    (folder / "t.csv").write_text("x,s,pred,y\n1,0.2,0,0\n2,0.4,1,1\n3,0.7,0,1\n4,0.9,0,1\n")
    (folder / "m.py").write_text(MODEL)
    (folder / "broken.py").write_text("def predict(cases):\n    raise KeyError('income')\n")
    models = "--predictions pred --scores s --model m.py --model broken.py --no-baselines"
    return command(f"evaluate t.csv --outcome y {models} --trust --study s.study --results -", folder), folder


@pytest.fixture
def folder(made, tmp_path):
    (made[1] / "m.ran").unlink(missing_ok=True)
    shutil.copy(made[1] / "s.study", tmp_path)
    return tmp_path


@pytest.mark.slow
def test_a_failed_model_gives_status_3_with_the_other_results_written(made):
    ran = made[0]
    assert ran.status == 3
    assert "failed: broken: It could not answer any case" in ran.err and "Not found: 'income'" in ran.err
    assert ran.figure("accuracy", "m").value == 0.75
    assert math.isnan(ran.figure("accuracy", "broken").value)


def test_the_results_table_keeps_its_columns_and_its_order_of_pairs(made):
    assert made[0].out.startswith(
        "model,versus,scenario,strength,group_by,group,metric,value,low,high,p,n,verdict,note\n"
    )
    pairs = made[0].figure.table.query("versus != ''")[["model", "versus"]].drop_duplicates()
    assert [" ".join(pair) for pair in pairs.to_numpy()] == [
        *("m broken", "m s", "m pred", "broken s", "broken pred", "s pred")
    ]
    assert made[0].figure("accuracy", "m", versus="pred").value == 0.25


def test_trusted_files_are_listed_with_their_fingerprint(made):
    assert re.search(r"Trusting .*m\.py \(fingerprint \w{64}\)", made[0].err)


def test_a_study_carries_no_trust_and_export_needs_none(made, folder, command):
    before = (folder / "s.study").read_bytes()
    refused = command("run s.study", folder)
    assert refused.status == 2 and "--trust" in refused.err
    exported = command("export s.study --results -", folder)
    assert (exported.status, exported.out) == (0, made[0].out)
    assert not (made[1] / "m.ran").exists()
    assert (folder / "s.study").read_bytes() == before
    assert [path.name for path in folder.iterdir()] == ["s.study"]


@pytest.mark.slow
def test_run_adds_to_the_study_unless_another_is_named(made, folder, command):
    def runs(name):
        with Study.open(folder / name) as study:
            return len(study.runs)

    assert command("run s.study --trust --study copy.study --results -", folder).out == made[0].out
    assert (runs("s.study"), runs("copy.study")) == (1, 2)
    assert has(command("run s.study --trust", folder).messages, model_failed, model="broken")
    assert runs("s.study") == 2


@pytest.mark.slow
def test_the_real_program_writes_utf_8_and_sets_its_status(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    (tmp_path / "t.csv").write_text("y,p,g\n1,0.9,女性\n0,0.2,Größe\n", encoding="utf-8")
    line = "-m workbench evaluate t.csv --outcome y --scores p --group g --no-baselines --results -"
    ran = subprocess.run([sys.executable, *line.split()], cwd=tmp_path, capture_output=True, check=True)
    assert ",g,女性,accuracy,1.0," in ran.stdout.decode()


def test_a_study_is_run_on_new_cases_only_if_they_fit(command, tmp_path):
    files = {"a.csv": "y,p\n1,1\n0,0\n", "b.csv": "y,p\n1,0\n0,0\n1,1\n1,1\n", "c.csv": "z,p\n1,1\n0,0\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    command("evaluate a.csv --outcome y --predictions p --no-baselines --study s.study", tmp_path)
    refused = command("run s.study --cases c.csv", tmp_path)
    assert refused.status == 2 and "lacks “y”" in refused.err
    assert command("export s.study --results -", tmp_path).figure("accuracy").n == 2
    assert command("run s.study --cases b.csv --results -", tmp_path).figure("accuracy").value == 0.75


def test_the_report_can_be_a_summary_on_letter_paper(saved, tmp_path):
    from pypdf import PdfReader

    saved(
        {"y": [0, 1], "p": [0, 1]},
        "--predictions p",
        "--no-baselines --report r.pdf --summary --paper letter",
    )
    pages = PdfReader(tmp_path / "r.pdf").pages
    assert len(pages) <= 2 and (pages[0].mediabox.width, pages[0].mediabox.height) == (612, 792)
