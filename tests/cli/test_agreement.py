import csv
import io

import pytest

from tests.messages import the
from workbench.intake.messages import ratings

PLAIN = "--item item --rater rater --rating rating"


def rows(ran):
    assert ran.status == 0 and ran.out.startswith("metric,value,low,high,n\n"), ran.err
    return {row["metric"]: row for row in csv.DictReader(io.StringIO(ran.out))}


@pytest.fixture
def agreement(command, tmp_path):
    def agreement(lines, level="nominal", options=PLAIN, header="item,rater,rating"):
        (tmp_path / "r.csv").write_text("\n".join([header, *lines.split("|")]), encoding="utf-8")
        return command(f"agreement r.csv {options} --level {level}", tmp_path)

    return agreement


@pytest.mark.parametrize(
    ("level", "published"), [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849), ("ratio", 0.797)]
)
def test_krippendorffs_example_gives_its_published_values(command, shared_data, level, published):
    line = f"agreement krippendorff.csv --item unit --rater rater --rating rating --level {level}"
    found = rows(command(line, shared_data / "ratings"))
    assert list(found) == ["krippendorff_alpha"] + ["icc"] * (level in ("interval", "ratio"))
    assert round(float(found["krippendorff_alpha"]["value"]), 3) == published


def test_summevals_experts_agree_as_computed_elsewhere(command, shared_data):
    line = "agreement summeval_experts.csv --rater rater --rating score --level interval"
    line += " --item document --item system"
    assert "criterion" in the(command(line, shared_data / "ratings").messages, ratings.rated_twice)["telling"]
    alpha = rows(command(f"{line} --item criterion", shared_data / "ratings"))["krippendorff_alpha"]
    assert (round(float(alpha["value"]), 4), alpha["n"]) == (0.7187, "6400")


def test_categories_match_however_they_are_typed_and_get_the_kappas(agreement):
    found = rows(
        agreement("1,a,Safe|1,b,safe |2,a,Harmful|2,b,HARMFUL|3,a,safe|3,b,harmful|4,a,safe|4,b,safe")
    )
    assert float(found["cohen_kappa"]["value"]) == pytest.approx(0.5)
    assert float(found["fleiss_kappa"]["value"]) == pytest.approx(7 / 15)


@pytest.mark.parametrize("level", ["nominal", "interval"])
@pytest.mark.parametrize("blank", ["", "NA", "n/a"])
def test_a_blank_rating_is_missing_and_is_counted(agreement, level, blank):
    ran = agreement(f"1,a,1|1,b,1|2,a,2|2,b,2|3,a,1|3,b,{blank}", level)
    assert (rows(ran)["krippendorff_alpha"]["value"], rows(ran)["krippendorff_alpha"]["n"]) == ("1.0", "2")
    assert the(ran.messages, ratings.unrated_rows)["count"] == 1


def test_true_and_false_are_ratings(agreement):
    ran = agreement("1,a,TRUE|1,b,TRUE|2,a,FALSE|2,b,FALSE|3,a,|3,b,TRUE")
    assert rows(ran)["krippendorff_alpha"]["value"] == "1.0"


def test_an_undefined_alpha_is_empty_with_its_reason(agreement):
    ran = agreement("1,a,3|1,b,3|2,a,3|2,b,3")
    assert rows(ran)["krippendorff_alpha"]["value"] == "" and "Every rating is the same" in ran.err


@pytest.mark.parametrize(
    ("lines", "level", "options", "cause"),
    [
        (
            "1,a,1|1,a,2|1,b,2",
            "nominal",
            PLAIN,
            ratings.rated_twice("a", [ratings.case_named("item", "1")], 1, []),
        ),
        (
            "1,a,good|1,b,poor",
            "ordinal",
            PLAIN,
            ratings.level_needs_numbers("rating", "ordinal", ["good", "poor"]),
        ),
        ("1,a,-1|1,b,2", "ratio", PLAIN, ratings.negative_ratio("rating", -1)),
        ("1,a,1|,b,2", "interval", PLAIN, ratings.blank_beside_ratings("item", 1)),
        ("1,a,|1,b,", "interval", PLAIN, ratings.empty_rating_column("rating")),
        (
            "1,a,1|1,b,2",
            "interval",
            "--item case --rater rater --rating rating",
            ratings.no_such_column("r.csv", "case", ["item", "rater", "rating"]),
        ),
        (
            "1,a,1|1,b,2",
            "interval",
            "--item item --rater item --rating rating",
            ratings.column_used_twice("item"),
        ),
    ],
)
def test_untidy_input_gets_one_message_that_names_the_cause(agreement, lines, level, options, cause):
    ran = agreement(lines, level, options)
    assert (ran.status, ran.out) == (2, "") and cause in ran.messages and ran.err.count("\n") == 1


def test_items_and_raters_are_told_apart_as_written(agreement):
    found = rows(agreement("1.1,01,1|1.1,1,1|1.10,01,2|1.10,1,2|2,01,1|2,1,2"))
    assert found["krippendorff_alpha"]["n"] == "3"


def test_two_raters_on_a_scale_get_the_icc_and_weighted_kappa(agreement):
    found = rows(agreement("1,a,1|1,b,2|2,a,2|2,b,3|3,a,3|3,b,4|4,a,4|4,b,5", "interval"))
    # One is always a point higher, which counts against absolute agreement.
    assert float(found["icc"]["value"]) == pytest.approx(10 / 13)
    assert float(found["weighted_kappa"]["value"]) == pytest.approx(5 / 7)
