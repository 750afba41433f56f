import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from tests.messages import refused, the
from workbench.domain.selection import Selection
from workbench.domain.setup import Setup
from workbench.intake.reading import from_frame
from workbench.storage import messages, study_file, tables
from workbench.storage.study_file import StudyFile
from workbench.storage.writing import replacing
from workbench.workspace.models import hosted_watch
from workbench.workspace.report import exporting
from workbench.workspace.report.verifying.differences import differences, read_results
from workbench.workspace.report.verifying.method_changes import METHOD_CHANGES
from workbench.workspace.study import Study

# Never make these again: they stand for the studies that users already have.
FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copyfile(FIXTURES / "format-1.study", tmp_path / "s.study"))


def execute(path, statement, *values):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement, values).fetchall()


def answers_key(path):
    with Study.open(path) as study:
        return study.run.entries[0].answers


@pytest.mark.parametrize("name", ["format-1", "format-1-scenarios"])
@pytest.mark.slow
def test_a_format_1_study_opens_with_the_same_figures(command, tmp_path, name):
    path = Path(shutil.copyfile(FIXTURES / f"{name}.study", tmp_path / "s.study"))
    ran = command("export s.study --results - --report r.pdf", path.parent)
    frozen = pd.read_csv(FIXTURES / f"{name}.csv", dtype=str, keep_default_na=False)
    assert ran.status == 0
    with Study.open(path) as study:
        changes = [each for each in METHOD_CHANGES if each.studies(study.evaluation())]
        found = differences(read_results(frozen.assign(verdict="").to_csv()), study.evaluation(), changes)
        # These tables hold only some of the figures.
        assert [each for each in found if not each.why and each.cells != {"row": (False, True)}] == []
        assert not study.out_of_date and study.selection.describe() == "sex is F"


def test_a_newer_format_is_refused_by_name_and_left_alone(command, path):
    execute(path, "PRAGMA user_version = 99")
    before, ran = path.read_bytes(), command("run s.study", path.parent)
    assert ran.status == 2 and path.read_bytes() == before
    assert the(ran.messages, messages.newer_study) == {
        "name": "s.study",
        "found": 99,
        "known": study_file.FORMAT,
    }


def cut_short(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def garble_settings(path):
    execute(path, "UPDATE settings SET json = substr(json, 1, 50)")


def lose_answers(path):
    execute(path, "DELETE FROM parts WHERE key = ?", answers_key(path))


def flip_one_bit_of_a_probability(path):
    import pyarrow.parquet as pq

    key = answers_key(path)
    data = bytearray(execute(path, "SELECT parquet FROM parts WHERE key = ?", key)[0][0])
    column = pq.ParquetFile(pa.BufferReader(bytes(data))).metadata.row_group(0).column(1)
    data[column.data_page_offset + column.total_compressed_size - 20] ^= 1
    execute(path, "UPDATE parts SET parquet = ? WHERE key = ?", bytes(data), key)


@pytest.mark.parametrize("damage", [cut_short, garble_settings, lose_answers, flip_one_bit_of_a_probability])
def test_a_damaged_study_is_refused_rather_than_misread(command, path, damage):
    damage(path)
    ran = command("export s.study --results -", path.parent)
    assert (ran.status, ran.out) == (2, "")
    assert the(ran.messages, messages.damaged) == {"name": "s.study"}


def test_a_read_only_study_can_be_explored_and_says_why_it_cannot_change(path):
    before = path.read_bytes()
    with Study.open(path, writable=False) as study:
        study.select(Selection())
        with refused(messages.read_only):
            study.change(study.setup.but(title="Other"))
        assert study.setup.title == "Format 1" and study.evaluation().supplied.scored("model")
    assert path.read_bytes() == before


def test_every_kind_of_column_comes_back_as_it_went_in_even_in_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(study_file, "_PART_BYTES", 500)
    frame = pd.DataFrame(
        {
            "long id": 2**60 + np.arange(90),
            "number": [0.1, np.nan, -3] * 30,
            "word": ["女性", None, "NA"] * 30,
            "text": [f"a sentence that is only said once, number {n}" for n in range(90)],
            "flag": pd.array([True, None, False] * 30),
        }
    )
    table, file = from_frame(frame, "cases"), StudyFile.create(tmp_path / "s.study")
    with closing(file):
        reference = tables.keep_table(file, table)
        pd.testing.assert_frame_equal(
            tables.load_table(file, reference), table.frame, check_categorical=False
        )
        execute(file.path, "DELETE FROM parts WHERE start = (SELECT max(start) FROM parts)")
        with refused(messages.cases_missing):
            tables.load_table(file, reference)


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path):
    (old := tmp_path / "r.pdf").write_text("old")
    with refused(messages.disk_full), replacing(old) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("r.pdf", "old")]


@pytest.mark.slow
def test_a_format_1_review_opens_whole_and_its_report_still_verifies(command, tmp_path, pdf_text):
    for suffix in ("study", "pdf"):
        shutil.copyfile(FIXTURES / f"format-1-reviewed.{suffix}", tmp_path / f"s.{suffix}")
    ran = command("verify s.pdf s.study", tmp_path)
    assert ran.status == 0, ran.out
    with Study.open(tmp_path / "s.study") as study:
        exporting.save_report(study, tmp_path / "full.pdf", layout={"full": True})
        assert hosted_watch.watch_of(study).soundings[0].answers == (("a", "a"), ((0.1, 0.9), None))
    wanted = (
        "withdrawn",
        "tuned",
        "Late misses",
        "A comment",
        "costs 5",
        "Deploy new",
        "amount is over 10000",
    )
    assert [each for each in wanted if each not in pdf_text(tmp_path / "full.pdf")] == []


def test_what_was_deleted_is_not_in_a_copy(tmp_path):
    with closing(StudyFile.create(tmp_path / "a.study")) as file:
        file.save(setup=Setup(title="Zebediah " * 5), selection=Selection())
        file.append("kept", 0, pa.table({"x": [1.5]}))
        file.append("Quillfeather", 0, pa.table({"Quillfeather": [2.5]}))
        file.save(setup=Setup(title="A"))
        file.discard("Quillfeather")
        file.copy_to(tmp_path / "b.study")
    copy = (tmp_path / "b.study").read_bytes()
    assert b"kept" in copy and b"Zebediah" not in copy and b"Quillfeather" not in copy


def test_rounded_numbers_in_several_parts_come_back_bit_for_bit(tmp_path, monkeypatch):
    monkeypatch.setattr(study_file, "_PART_BYTES", 80_000)
    numbers = np.random.default_rng(0).choice([0.0, -0.0, 0.1, np.nan, np.inf], 35_000)
    with closing(StudyFile.create(tmp_path / "a.study")) as file:
        file.append("key", 0, pa.table({"x": numbers}))
        assert file.read("key")["x"].to_numpy().tobytes() == numbers.tobytes()
