"""What users stored with the first release opens whole. `make_format_1.py` says how the files were made."""

import gzip
import io
import json
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

from tests.messages import of_kind, refused
from tests.storage.schemas.current import STUDY_MODELS
from workbench.domain.message import is_stored_message
from workbench.engine.run import plan
from workbench.report import pdf
from workbench.scenarios import templates
from workbench.scenarios.language import template_files
from workbench.storage import messages
from workbench.storage import packets as packet_files
from workbench.storage.migrations import FORMAT
from workbench.workspace import running
from workbench.workspace.audit.benchrisk_answers import read_own_modes
from workbench.workspace.rating import packets
from workbench.workspace.report import reduced_copy
from workbench.workspace.report.verifying.differences import differences, read_results
from workbench.workspace.report.verifying.method_changes import METHOD_CHANGES
from workbench.workspace.study import Study

FROZEN = Path(__file__).parent / "format_1"
STUDIES = sorted(each.stem for each in FROZEN.glob("*.study"))


def copy_of(name, folder):
    return Path(shutil.copy(FROZEN / f"{name}.study", folder))


def query(path, statement):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(statement).fetchall()


def stored_json(path):
    """Read without the program."""
    found = dict(query(path, "SELECT name, json FROM settings"))
    found = {name: json.loads(text) for name, text in found.items()}
    tables = {name for (name,) in query(path, "SELECT name FROM sqlite_master")}
    for table, order in (("runs", "number"), ("panels", "used"), ("ratings", "number")):
        rows = query(path, f"SELECT json FROM {table} ORDER BY {order}") if table in tables else ()
        found[table] = [json.loads(text) for (text,) in rows]
    return found


def opened_json(study):
    file = study.file
    found = {
        name: file.setting(name, STUDY_MODELS[name]) for name in ("setup", "selection", "judges", "watch")
    }
    ratings = [each for panel in file.panels() for each in file.record_of(panel).history]
    lists = {"runs": study.runs, "panels": file.panels(), "ratings": ratings}
    return {name: each.model_dump(mode="json") for name, each in found.items()} | {
        name: [each.model_dump(mode="json") for each in values] for name, values in lists.items()
    }


def lost(old, new, path=""):
    """Each fact of the old JSON that the new lacks. It may have more fields, and messages for sentences."""
    if is_stored_message(new):
        new = new["full"]
    if isinstance(old, dict) and isinstance(new, dict):
        return [each for key in old for each in lost(old[key], new.get(key, "absent"), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [each for pair in zip(old, new, strict=True) for each in lost(*pair, f"{path}[]")]
    return [] if old == new else [(path, old, new)]


def unexplained(name, study):
    """The figures that differ from the release's, with no entry in `METHOD_CHANGES` to say why."""
    printed = read_results(gzip.decompress((FROZEN / f"{name}.csv.gz").read_bytes()).decode())
    evaluation = study.evaluation()
    changes = [each for each in METHOD_CHANGES if each.studies(evaluation)]
    assert printed.value.notna().any()
    return [each for each in differences(printed, evaluation, changes) if not each.why][:5]


def test_there_is_a_study_of_every_task_of_the_release():
    tasks = {stored_json(FROZEN / f"{name}.study")["setup"]["task"] for name in STUDIES}
    assert tasks == {"binary", "multiclass", "regression", "choice", "number-answer", "text-answer"}


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_opens_whole_with_its_figures_and_reading_it_changes_no_byte(name, tmp_path):
    path = copy_of(name, tmp_path)
    with Study.open(path) as study:
        assert lost(stored_json(path), opened_json(study)) == []
        for table in {each for run in study.runs for each in run.setup.tables}:
            ((data,),) = query(path, f"SELECT parquet FROM parts WHERE key = '{table.fingerprint}'")
            pd.testing.assert_frame_equal(study.frame(table), pq.read_table(io.BytesIO(data)).to_pandas())
        assert not study.out_of_date
        assert unexplained(name, study) == []
    assert path.read_bytes() == (FROZEN / path.name).read_bytes()


@pytest.mark.parametrize("name", STUDIES)
def test_its_first_change_migrates_the_file_and_it_reopens_whole(name, tmp_path):
    path, parts = copy_of(name, tmp_path), "SELECT * FROM parts ORDER BY key, start"
    old, old_parts = stored_json(path), query(path, parts)
    with Study.open(path) as study:
        study.change(study.setup.but(title="Changed"))
        study.tidy()
        before = opened_json(study)
    assert query(path, "PRAGMA user_version") == [(FORMAT,)]
    with Study.open(path) as study:
        assert opened_json(study) == before and not study.out_of_date
        assert lost(old, before) == [(".setup.title", old["setup"]["title"], "Changed")]
        needed = set().union(*(run.stored_keys() for run in study.runs))
    assert [each for each in old_parts if each[0] in needed and each not in query(path, parts)] == []


def test_a_change_that_fails_leaves_the_file_in_format_1_and_the_next_migrates_it(tmp_path):
    path = copy_of("regression", tmp_path)
    with Study.open(path) as study:
        before = opened_json(study)
        study.file._connection.execute("PRAGMA max_page_count = 1")  # It stays at the present size.
        with refused(messages.change_did_not_fit):
            study.change(study.setup.but(title="x" * 50_000))
        assert path.read_bytes() == (FROZEN / path.name).read_bytes() and opened_json(study) == before
        study.file._connection.execute("PRAGMA max_page_count = 1000000")
        study.change(study.setup.but(title="Changed"))
    with Study.open(path) as study:
        assert study.setup.title == "Changed" and opened_json(study)["runs"] == before["runs"]


@pytest.mark.parametrize("text", ["[]", '{"columns": 7}', "{"])
def test_json_of_no_known_shape_is_refused_as_damage(tmp_path, text):
    path = copy_of("choice", tmp_path)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE runs SET json = ?", (text,))
    with refused(messages.damaged):
        Study.open(path)


def test_old_sentences_are_private_where_they_may_quote_a_case(tmp_path):
    with Study.open(copy_of("binary", tmp_path)) as study:
        (note,), caution = study.setup.cases.notes, study.setup.column("collected").caution
        assert "MARKER" in note.full and "MARKER" not in repr((str(note), note.fields))
        assert str(caution) == caution.full != ""
        assert str(problem := study.run.costs["vendor"].problem) == problem.full != ""
    with Study.open(copy_of("regression", tmp_path)) as study:
        run = study.run
        failures = [each.reason for each in run.entries if each.failed] + [run.costs["broken"].problem]
        failures += [
            *run.unreachable.values(),
            *(each.failure for each in run.sets if each.failure and not each.unfit),
        ]
        assert len(of_kind(failures, messages.legacy_private_text)) == len(failures) > 3
        assert all(str(each.failure) == each.failure.full for each in run.sets if each.unfit)


def test_the_old_cautions_on_a_model_stay_public_but_for_their_examples(tmp_path):
    path, start = copy_of("regression", tmp_path), "It does not know the value of “town” in 9 of 10 cases."
    notes = [f"{start} For example, it is given “MARKER”, but knows “north”.", "A library says MARKER"]
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(
            "UPDATE runs SET json = json_set(json, '$.facts.guess.notes', json(?))", (json.dumps(notes),)
        )
    with Study.open(path) as study:
        (leak,), (unknown, warning) = (study.run.facts[name].notes for name in ("valuer", "guess"))
        assert str(reason := study.run.shuffles["guess"].reason) == reason.full != ""
    assert (str(leak), str(unknown)) == (leak.full, start) and warning.has(messages.legacy_private_text)
    assert [unknown.full, warning.full] == notes and "MARKER" not in repr(unknown.redacted().stored())


def answered_copy(name, folder):
    """Untouched, unless every figure waits for a question that the release did not ask."""
    path = copy_of(name, folder)
    with Study.open(path, writable=False) as study:
        waiting = study.evaluation().questions if study.runs and study.evaluation().all_withheld else ()
    for question in waiting:
        with Study.open(path) as study:
            study.change(question.answered(study.setup, question.choices[-1]))
    return path


@pytest.mark.parametrize("name", ["regression", pytest.param("binary", marks=pytest.mark.slow)])
def test_a_reduced_copy_of_an_old_study_holds_none_of_its_private_sentences(name, tmp_path):
    with Study.open(answered_copy(name, tmp_path), writable=False) as study:
        assert "MARKER" in repr(study.run)
        reduced_copy.save_reduced(study, reduced_copy.contents(study), tmp_path / "copy.study")
    assert b"MARKER" not in (tmp_path / "copy.study").read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("name", STUDIES)
def test_it_gives_a_report_that_quotes_no_case_and_verifies(name, tmp_path, command, pdf_text):
    path = answered_copy(name, tmp_path)
    before = path.read_bytes()
    assert command(f"export {path.name} --report new.pdf", tmp_path).status != 2
    assert command(f"verify new.pdf {path.name}", tmp_path).status == 0
    attached = pdf.attachments((tmp_path / "new.pdf").read_bytes())
    assert "MARKER" not in pdf_text(tmp_path / "new.pdf") + repr(attached)
    assert path.read_bytes() == before


def sparing_suspects(setup):
    """The release's scenarios left alone the columns that may give away the outcome. Today's stress them."""
    spared = setup.named("withheld")
    scenarios = (
        each.but(steps=tuple(step.but(locked=(*step.locked, *spared)) for step in each.steps))
        for each in setup.scenarios
    )
    return setup.but(scenarios=tuple(scenarios))


@pytest.mark.parametrize("name", sorted(set(STUDIES) - {"reduced"}))
def test_its_sets_of_cases_keep_their_keys(name, tmp_path):
    with Study.open(copy_of(name, tmp_path)) as study:
        now = plan.case_sets(sparing_suspects(study.setup), study.registry)
        assert [each.key for each in now] == [each.key for each in study.run.sets]


@pytest.mark.parametrize(
    "name",
    ["choice", *(pytest.param(n, marks=pytest.mark.slow) for n in ("binary", "multiclass", "number-answer"))],
)
@pytest.mark.slow
def test_running_it_again_finds_its_models_answers_stored(name, tmp_path):
    with Study.open(copy_of(name, tmp_path)) as study:
        study.change(sparing_suspects(study.setup))
        for spec in (each for each in study.setup.models if not each.saved):
            shutil.copy(FROZEN / f"{spec.source}.txt", tmp_path / spec.source)
            study.trust.allow(study.opener.located(spec), remember=False)
        running.run_now(study)
        names = {spec.name for spec in study.setup.models}
        old, new = (
            {(e.model, e.case_set, e.answers, e.attack) for e in run.entries if e.model in names}
            for run in study.runs[-2:]
        )
        assert old == new and not study.run.unreachable


@pytest.mark.parametrize(
    "name", ["multiclass", "text-answer", pytest.param("binary", marks=pytest.mark.slow)]
)
def test_a_report_of_the_release_verifies_and_its_study_is_left_alone(name, tmp_path, command):
    path = copy_of(name, tmp_path)
    shutil.copy(FROZEN / f"{name}.pdf", tmp_path)
    ran = command(f"verify {name}.pdf {path.name}", tmp_path)
    assert ran.status == 0, ran.out
    assert path.read_bytes() == (FROZEN / path.name).read_bytes()


def test_ratings_returned_in_each_form_merge_as_they_did(tmp_path):
    with Study.open(copy_of("multiclass", tmp_path)) as study:
        for name, added in json.loads((FROZEN / "merged.json").read_text()).items():
            before = len(study.ratings.history)
            packets.merge(study, FROZEN / name)
            assert (
                added
                and lost(added, [r.model_dump(mode="json") for r in study.ratings.history[before:]]) == []
            )
        assert packets.merge(study, FROZEN / "sent.xlsx") and len(study.ratings.history) == before + len(
            added
        )
    with Study.open(tmp_path / "multiclass.study") as study:
        assert unexplained("merged", study) == []


@pytest.mark.parametrize("name", ["sent.packet", "returned.packet"])
def test_a_packet_opens_whole(name):
    head, *entries = map(json.loads, (FROZEN / name).read_text(encoding="utf-8").splitlines())
    found = packet_files.read_packet(FROZEN / name).model_dump(mode="json")
    assert lost(head | {"entries": entries}, found) == []


def test_templates_and_failure_modes_open_whole():
    def old(name):
        return json.loads((FROZEN / name).read_bytes())

    template = templates.read_template(FROZEN / "template.scenario")
    assert lost(old("template.scenario"), template.model_dump(mode="json")) == []
    for name, key, read in (
        ("template.items", "templates", template_files.read_file),
        ("failure-modes.json", "modes", read_own_modes),
    ):
        assert lost(old(name)[key], [each.model_dump(mode="json") for each in read(FROZEN / name)]) == []


def unpacked(path):
    data = path.read_bytes()
    if path.suffix == ".study":
        parts = [pq.read_table(io.BytesIO(each)) for (each,) in query(path, "SELECT parquet FROM parts")]
        return data + repr([each.to_pydict() for each in parts]).encode()
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))
    if path.suffix == ".pdf":
        return data + b"".join(pdf.attachments(data).values())
    return gzip.decompress(data) if path.suffix == ".gz" else data


def test_no_frozen_file_holds_a_path_of_the_computer_that_made_it():
    folders = re.compile(rb"/(tmp|home|root|work|Users|var|usr)/")
    assert [each.name for each in FROZEN.iterdir() if folders.search(unpacked(each))] == []
