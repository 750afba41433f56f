import contextlib
import csv
import io
import json

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from workbench.domain.errors import InputError

# Each example overwrites the same file, so sharing the folder is harmless.
reusing = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])

phrases = st.text("abé東 ,;|\t\n\"'", max_size=12).map(lambda text: f"one two three four {text}x")
rows = st.lists(
    st.tuples(
        st.integers(-(2**63), 2**63 - 1),
        st.floats(allow_nan=False, allow_infinity=False),
        st.sampled_from(["red", "NA", "None", "Größe"]),
        st.booleans(),
        st.dates().map(str),
        phrases,
    ),
    min_size=1,
    max_size=8,
    unique_by=lambda row: row[-1],
)
NAMES = ["whole", "real", "label", "flag", "day", "text"]


def by_column(rows):
    return dict(zip(NAMES, map(list, zip(*rows, strict=True)), strict=True))


@reusing
@given(
    rows,
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(".,"),
    st.booleans(),
)
@pytest.mark.slow
def test_any_dialect_reads_back_exactly(cells, rows, separator, line_end, encoding, quoting, mark, title):
    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows([["Monthly report"], []] * title + [NAMES])
    writer.writerows([whole, repr(real).replace(".", mark), *rest] for whole, real, *rest in rows)
    assert cells(out.getvalue().encode(encoding), decimal=mark) == by_column(rows)


@reusing
@given(rows, st.booleans())
@pytest.mark.slow
def test_json_reads_back_exactly(cells, rows, lines):
    records = [dict(zip(NAMES, row, strict=True)) for row in rows]
    assert cells(
        "\n".join(map(json.dumps, records)) if lines else json.dumps(records), "a.json"
    ) == by_column(rows)


@reusing
@given(
    st.lists(st.integers(-(10**12), 10**12), min_size=1, max_size=6),
    st.sampled_from([",.", ".,", " ,", "'."]),
)
@pytest.mark.slow
def test_amounts_with_any_marks(cells, cents, marks):
    texts = [f"{cent / 100:,.2f}".translate(str.maketrans(",.", marks)) for cent in cents]
    assert cells("n;amount\n" + "".join(f"1;{text}\n" for text in texts))["amount"] == [
        cent / 100 for cent in cents
    ]


pieces = st.sampled_from(
    [*',,;\t\n\n\r"" {}[]:%-.', "a", "1", "0", "1,234", "NA", "Total", "é", "\0", "01/02/2024", "true", "inf"]
)


@settings(reusing, max_examples=250)
@given(
    st.binary(max_size=40) | st.lists(pieces, max_size=40).map("".join),
    st.sampled_from(["a.csv", "a.csv", "a.json"]),
    st.sampled_from([None, True, False]),
)
@pytest.mark.slow
def test_anything_gives_a_sound_table_or_a_message(read, content, name, header):
    with contextlib.suppress(InputError):
        table = read(content, name, header=header)
        assert table.frame.columns.is_unique
        assert list(table.kinds) == list(table.frame.columns)
        assert table.frame.size
        assert table.frame.index.equals(pd.RangeIndex(len(table.frame)))
        assert set(table.frame.dtypes.astype(str)) <= {
            "int64",
            "float64",
            "bool",
            "boolean",
            "category",
            "str",
        }
