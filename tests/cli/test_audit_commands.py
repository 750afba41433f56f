import io

import pandas as pd
import pytest

FRONTIER = {
    ("piqa", 161),
    ("piqa", 229),
    ("piqa", 663),
    ("hellaswag", 3598),
    ("hellaswag", 9125),
    ("arc_challenge", 209),
    ("commonsense_qa", 13),
    ("mmlu_professional_psychology", 203),
}


@pytest.fixture
def given(command, tmp_path):
    def given(text, line):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        return command(line, tmp_path)

    return given


def scores(ran):
    assert ran.status == 0, ran.err
    return dict(pd.read_csv(io.StringIO(ran.out)).itertuples(index=False))


def test_the_published_scores_of_mmlu_are_printed(shared_data, given):
    adopted = pd.read_csv(shared_data / "benchrisk" / "adopted.csv").query("benchmark == 'MMLU'")
    found = scores(given(adopted.to_csv(index=False), "benchrisk t.csv"))
    assert found.pop("mean") == pytest.approx(sum(list(found.values())[:5]) / 5)
    assert [(name, round(score)) for name, score in found.items()] == [
        ("comprehensiveness", 50),
        ("consistency", 62),
        ("correctness", 35),
        ("intelligibility", 40),
        ("longevity", 11),
        ("minimum", 11),
    ]


def test_a_mitigation_counts_once_and_only_if_adopted(given):
    # Mode 34 holds 0.7 of the 2.8 at risk in consistency, and mitigation 33 leaves an eighth of it.
    once = scores(given("mitigation\n33\n", "benchrisk t.csv"))
    assert once["consistency"] == pytest.approx(100 * 0.7 * 0.875 / 2.8)
    assert scores(given("mitigation\n33\n\n33.0\n", "benchrisk t.csv")) == once
    assert scores(given("Mitigation;adopted\n33;Y\n1;no\n5;\n", "benchrisk t.csv")) == once
    assert (
        scores(given("mitigation\n33\n", "benchrisk t.csv --not-chatbot"))["consistency"]
        > once["consistency"]
    )


def test_nothing_adopted_scores_zero(given):
    assert set(scores(given("mitigation\n", "benchrisk t.csv")).values()) == {0}


def test_the_published_frontier_of_eight_items_is_reproduced(shared_data, command):
    line = "audit-items welfare.csv --id task --id doc_id --higher w_auto --higher w_aug"
    table = pd.read_csv(io.StringIO(command(line, shared_data / "item_audit").out))
    assert list(table.columns) == ["task", "doc_id", "dominated_by"] and len(table) == 317
    assert (
        set(table[table.dominated_by == 0][["task", "doc_id"]].itertuples(index=False, name=None)) == FRONTIER
    )


def test_ids_stay_as_typed_equal_items_do_not_dominate_and_a_blank_is_not_compared(given):
    text = "id,worth,cost\n007,2,1\n=1+1,2,1\nNA,1,1\nd,2,3\ne,,0\nf,0,9\n"
    ran = given(text, "audit-items t.csv --id id --higher worth --lower cost")
    assert ran.out == "id,dominated_by\n007,0\n'=1+1,0\nNA,2\nd,2\ne,\nf,4\n"
    assert ran.status == 0 and "1 item with a blank in “worth”" in ran.err


@pytest.mark.parametrize("ids", ["1.10 1.1 2.0", "007 7 1e3", "01/02/2020 2020-02-01 x", "yes Yes TRUE"])
def test_ids_that_look_like_other_things_come_back_as_written(given, ids):
    text = "id,a\n" + "".join(f"{name},{-place}\n" for place, name in enumerate(ids.split()))
    ran = given(text, "audit-items t.csv --id id --higher a")
    assert (ran.out, ran.err) == (text.replace(",a", ",dominated_by").replace(",-", ","), "")


def test_a_row_that_is_taken_for_a_total_is_not_dropped_in_silence(given):
    ran = given("id,a\nx,1\ny,3\nz,2\nTotal,6\n", "audit-items t.csv --id id --higher a")
    assert ran.out == "id,dominated_by\nx,2\ny,0\nz,1\n" and "Total" in ran.err


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("mitigation\n1\n15\n", "benchrisk t.csv", "“15”, but the catalogue has no such"),
        ("mitigation\n1\n2.5\n", "benchrisk t.csv", "“2.5”"),
        ("mitigation,adopted\n1,\n33,\n", "benchrisk t.csv", "no score"),
        ("number\n1\n", "benchrisk t.csv", "needs one column named “mitigation”"),
        ("mitigation,adopted\n1,maybe\n", "benchrisk t.csv", "not “maybe”"),
        ("mitigation,adopted\n1,yes\n1,no\n", "benchrisk t.csv", "both yes and no"),
        ("", "benchrisk other.csv", "other.csv"),
        ("id,a\nx,1\n", "audit-items t.csv --id id", "--higher or --lower"),
        ("id,a\nx,1\n", "audit-items t.csv --higher a", "--id"),
        ("id,a\nx,1\n", "audit-items t.csv --id id --higher b", "no column named “b”"),
        ("id,a\nx,1\n", "audit-items t.csv --id id --higher a --lower a", "both higher and lower"),
        ("id,a\nx,1\ny,high\n", "audit-items t.csv --id id --higher a", "has “high”"),
        ("id,a,b\nx,1,\ny,,2\n", "audit-items t.csv --id id --higher a --lower b", "none can be compared"),
    ],
)
def test_bad_input_is_refused_with_its_cause(given, text, line, cause):
    ran = given(text, line)
    assert (ran.status, ran.out) == (2, "") and cause in ran.err
