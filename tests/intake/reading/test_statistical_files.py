"""SPSS, Stata and SAS files of synthetic cases."""

import gzip
import struct
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tests.messages import has, refused
from workbench.domain.cells import Cells
from workbench.intake.reading import read_table
from workbench.intake.reading.messages import statistical as messages

CASES = pd.DataFrame(
    {
        "remark": ["a remark of more than eight letters", "", "é", "b"],
        "age": [30.0, 99.0, 41.5, 90.0],
        "sex": [1, 2, 2, 9],
        "v7": [0.5, 1.0, 2.0, 1.5],
        "died": [0, 1, 1, 0],
    }
)
LABELS = {"sex": {1: "Male", 2: "Female", 9: "Refused"}, "died": {0: "Lived", 1: "Died"}}


def names(table, column):
    return Cells.of(table).column(column, "label").astype(object).fillna("").tolist()


@pytest.mark.parametrize("options", [{}, {"compress": True}, {"row_compress": True}])
def test_spss_labels_missing_values_and_weight(tmp_path, options):
    missing = {"age": [{"lo": 98, "hi": 99}], "sex": [9]}
    path = tmp_path / "cases.sav"
    titles = ["A remark", "Age", None, "The weight", None]
    pyreadstat.write_sav(
        CASES, path, column_labels=titles, variable_value_labels=LABELS, missing_ranges=missing, **options
    )
    assert not has(read_table(path).notes, messages.declared_weight)
    data = bytearray(path.read_bytes())
    struct.pack_into("<i", data, 76, 8)  # The remark takes five records.
    path.write_bytes(data)
    table = read_table(path)
    assert has(table.notes, messages.declared_weight, column="v7")
    np.testing.assert_array_equal(table.frame.age, [30, np.nan, 41.5, 90])
    assert table.frame.died.tolist() == [0, 1, 1, 0] and table.frame.remark.isna().sum() == 1
    assert names(table, "died") == ["Lived", "Died", "Died", "Lived"]
    assert names(table, "sex") == ["Male", "Female", "Female", ""]


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_files_written_by_pandas(tmp_path, version):
    cases = CASES.drop(columns="remark").assign(seen=pd.to_datetime(["2024-01-31"] * 4))
    path = tmp_path / "cases.dta"
    cases.to_stata(
        path, version=version, value_labels=LABELS, write_index=False, convert_dates={"seen": "td"}
    )
    table = read_table(path)
    assert names(table, "sex") == pd.read_stata(path).sex.tolist()
    assert table.frame.v7.tolist() == CASES.v7.tolist() and table.frame.seen[0] == "2024-01-31"


def test_statas_own_missing_values_and_survey_weight(tmp_path):
    path = tmp_path / "cases.dta"
    pyreadstat.write_dta(CASES.assign(age=[30, "a", 41, 90]), path, missing_user_values={"age": ["a"]})
    body = b"_dta".ljust(129, b"\0") + b"_svy_wvar".ljust(129, b"\0") + b"v7\0"
    note, data = b"<ch>" + struct.pack("<I", len(body)) + body + b"</ch>", bytearray(path.read_bytes())
    at, places = data.index(b"</characteristics>"), data.index(b"<map>") + 5
    moved = [each + len(note) * (each > at) for each in struct.unpack_from("<14Q", data, places)]
    struct.pack_into("<14Q", data, places, *moved)
    path.write_bytes(data[:at] + note + data[at:])
    table = read_table(path)
    assert table.frame.age.isna().tolist() == [False, True, False, False]
    assert has(table.notes, messages.declared_weight, column="v7")


def test_labels_that_could_be_taken_for_other_codes_keep_their_own(tmp_path):
    labels = {"died": {0: "Yes", 1: "No"}, "sex": {1: "Any", 2: "Any"}}
    pyreadstat.write_sav(CASES, tmp_path / "cases.sav", variable_value_labels=labels)
    table = read_table(tmp_path / "cases.sav")
    assert names(table, "died")[:2] == ["Yes (0)", "No (1)"]
    assert names(table, "sex") == ["Any (1)", "Any (2)", "Any (2)", "9"]


@pytest.mark.parametrize(("suffix", "form"), [("sav", "sav"), ("dta", "dta"), ("xpt", "xport")])
def test_a_file_gives_its_values_unless_it_is_cut_short(tmp_path, suffix, form):
    path, cases = tmp_path / f"cases.{suffix}", pd.concat([CASES] * 50, ignore_index=True)
    getattr(pyreadstat, f"write_{form}")(cases, path)
    pd.testing.assert_frame_equal(read_table(path).frame.iloc[:, 1:], cases.iloc[:, 1:])
    data = path.read_bytes()
    for size in (100, len(data) // 2 + 1):
        path.write_bytes(data[:size])
        with refused(messages.damaged):
            read_table(path)


@pytest.mark.parametrize(
    ("data", "kind"),
    [(b"**COMPRESSED** " * 9, messages.sas_cport), (b"\x80\x04\x95\0\0", messages.not_statistical)],
)
def test_other_contents_are_named(tmp_path, data, kind):
    (tmp_path / "cases.xpt").write_bytes(data)
    with refused(kind):
        read_table(tmp_path / "cases.xpt")


def test_a_transport_file_that_ends_within_a_row_is_cut_short(tmp_path):
    pyreadstat.write_xport(pd.concat([CASES] * 50), path := tmp_path / "cases.xpt")
    path.write_bytes(path.read_bytes()[:-800])
    with refused(messages.damaged):
        read_table(path)


@pytest.mark.parametrize("first", [[0.0] * 100, [""] * 99 + ["x" * 190]])
def test_a_version_5_file_is_cut_short_within_a_row_that_begins_with_nothing(tmp_path, first):
    table = pd.DataFrame({"a": first, "b": range(100), "c": 0.5})
    pyreadstat.write_xport(table, path := tmp_path / "cases.xpt", file_format_version=5)
    assert len(read_table(path).frame) == 100
    data = path.read_bytes()
    path.write_bytes(data[: data.find(b"HEADER RECORD*******OBS") + 80 + 560])
    with refused(messages.damaged):
        read_table(path)


def test_a_transport_file_that_counts_its_rows_is_cut_short_even_at_the_end_of_one(tmp_path):
    pyreadstat.write_xport(pd.DataFrame({"a": range(100), "b": 0.5}), path := tmp_path / "cases.xpt")
    assert len(read_table(path).frame) == 100
    path.write_bytes(path.read_bytes()[:-80])
    with refused(messages.damaged):
        read_table(path)


def test_a_sas_table_gives_its_values_unless_it_is_cut_short(tmp_path):
    """The file holds CASES, as ReadStat's own converter wrote them. No Python library writes this format."""
    data = gzip.decompress(Path(__file__).with_name("cases.sas7bdat.gz").read_bytes())
    (path := tmp_path / "cases.sas7bdat").write_bytes(data)
    pd.testing.assert_frame_equal(read_table(path).frame.iloc[:, 1:], CASES.iloc[:, 1:])
    assert read_table(path).frame.remark[2] == "é"
    path.write_bytes(data[: len(data) // 2])
    with refused(messages.damaged):
        read_table(path)
