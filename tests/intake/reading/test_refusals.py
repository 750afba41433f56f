import gzip
import io
import random
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from tests import messages
from workbench.intake.reading import from_frame, limits, read_table
from workbench.intake.reading.messages import refusals


def archive(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr(name, content)
    return buffer.getvalue()


BAD = [
    ("a.csv", b"", refusals.empty()),
    ("a.csv", b"\xef\xbb\xbf \n\n", refusals.empty()),
    ("a.csv", b",,\n,,\n", refusals.empty()),
    ("a.csv", b"y,m\nyes,yes\n,\nyes,\n,\n,yes\nyes,yes\n", refusals.blank_rows_may_be_cases(2)),
    ("a.csv", b"a,b\n", refusals.only_header()),
    ("a.csv", random.Random(0).randbytes(2000), refusals.not_text()),
    ("a.csv", b"%PDF-1.7", refusals.other_format("pdf")),
    ("a.xls", b"<html><table>", refusals.other_format("markup")),
    ("a.zip", archive("a.csv", "a\n1"), refusals.zip_archive()),
    ("a.xlsx", archive("xl/workbook.xml", "<"), refusals.damaged_workbook()),
    ("a.xlsx", b"PK\x03\x04 and no more", refusals.damaged_workbook()),
    ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600), refusals.damaged_workbook()),
    ("a.parquet", b"PAR1 and no more", refusals.damaged_parquet()),
    ("a.csv.gz", gzip.compress(b"a\n1\n" * 99)[:-9], refusals.damaged_gzip()),
    ("a.json", b"[]", refusals.no_records()),
    ("a.json", b'[{"a": 1}, {"a": 2}', refusals.json_cut_short()),
    ("a.jsonl", b'{"a": 1}\n{"a": oops}\n{"a": 3}\n', refusals.bad_json(2, 7, after_comma=False)),
    ("a.json", b"[" * 100_000, refusals.too_deep(32)),
    ("a.json", b'{"a":' * 40 + b"1" + b"}" * 40, refusals.too_deep(32)),
]


@pytest.mark.parametrize(("name", "content", "cause"), BAD, ids=range(len(BAD)))
def test_bad_files_are_refused_with_the_cause(refused, name, content, cause):
    assert cause == refused(content, name)


def test_missing_and_forbidden_files(tmp_path, refused, monkeypatch):
    with messages.refused(refusals.unreadable, file="gone.csv", cause=refusals.no_such_file(tmp_path)):
        read_table(tmp_path / "gone.csv")

    def forbid(path):
        raise PermissionError

    monkeypatch.setattr(Path, "read_bytes", forbid)
    assert refusals.no_permission() == refused("a\n1\n")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"encoding": "klingon"}, refusals.unknown_encoding("klingon")),
        ({"skip_rows": 9}, refusals.all_skipped(9)),
        ({"separator": '"'}, refusals.bad_separator('"')),
    ],
)
def test_bad_options(refused, options, cause):
    assert cause == refused("a,b\n1,2\n", **options)


@pytest.mark.parametrize(
    ("limit", "kind", "name", "content"),
    [
        ("MOST_ROWS", refusals.too_many_rows, "a.csv", "a\n" + "1\n" * 101),
        ("MOST_ROWS", refusals.too_many_rows, "a.jsonl", '{"a": 1}\n' * 101),
        ("MOST_COLUMNS", refusals.too_many_columns, "a.csv", ("1," * 101 + "\n") * 2),
        ("MOST_CELLS", refusals.too_many_cells, "a.csv", "1,2\n" * 51),
        ("MOST_CELL_LENGTH", refusals.long_cell, "a.csv", "a,b\n1," + "x" * 101),
        ("MOST_BYTES", refusals.too_many_bytes, "a.csv.gz", gzip.compress(b"1\n" * 51)),
    ],
    ids=range(6),
)
def test_limits(refused, monkeypatch, limit, kind, name, content):
    monkeypatch.setattr(limits, limit, 100)
    assert messages.the([refused(content, name)], kind)["most"] == 100


def test_an_empty_frame():
    with messages.refused(refusals.unusable_frame, name="mine", cause=refusals.empty_frame()):
        from_frame(pd.DataFrame({"a": []}), "mine")
