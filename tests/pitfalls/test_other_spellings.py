"""Faults that are caught in English and in usual forms, in other ones. All cases are synthetic."""

import numpy as np
import pandas as pd
import pytest

from tests.messages import has
from workbench.domain.cases import Cases
from workbench.domain.dated_title import undated
from workbench.domain.labels import telling_apart
from workbench.domain.setup import Column, Setup
from workbench.domain.time_order import time_column
from workbench.intake.leakage import find_leakage
from workbench.intake.messages.ratings import may_mean_unrated
from workbench.intake.reading import read_table
from workbench.results.questions.value_messages import is_missing_code

ROWS = np.arange(400)
X, LUCK = np.random.default_rng(0).normal(size=(2, 400)).round(3)
Y = (X + LUCK > 0) * 1
DAYS = pd.Series(pd.date_range("2023-01-01", periods=400))


def test_codes_with_a_decimal_comma_stay_apart():
    key = telling_apart(["1,5", "1,50", "2,1"])
    assert key("1,5") == key("1.5") != key("1,50")
    whole = telling_apart(["1", "1,0", "0"])
    assert whole("1") == whole("1,0")


def test_many_versions_are_groups_and_not_bands(saved):
    ran = saved({"y": Y, "s": X, "app": [f"5.{n % 23 + 1}" for n in ROWS]}, "--scores s --breakdown app")
    assert [ran.figure("auc", group=each).n for each in ("5.1", "5.10")] == [18, 17]


@pytest.mark.parametrize("word", ["k.A.", "n/d", "不明"])
def test_a_word_for_missing_is_asked_about(saved, word):
    given = np.array(list("abc"))[ROWS % 3]
    ran = saved({"y": np.where(ROWS % 7, given, word), "p": given, "x": X}, "--predictions p")
    assert ran.status == 2 and has(ran.messages, is_missing_code, code=word)


@pytest.mark.parametrize("agreed", [False, True])
def test_a_bare_na_among_ratings_is_asked_about_unless_raters_agree_on_it(command, tmp_path, agreed):
    item, rater = ROWS // 4, ROWS % 4
    rating = np.where((item + rater * (not agreed)) % 4, np.where(item % 2, "ok", "bad"), "NA")
    pd.DataFrame({"i": item, "r": rater, "v": rating}).to_csv(tmp_path / "r.csv", index=False)
    line = "agreement r.csv --item i --rater r --rating v --level nominal"
    assert bool(has(command(line, tmp_path).messages, may_mean_unrated)) != agreed
    assert "krippendorff_alpha,1.0," in command(f"{line} --missing NA", tmp_path).out
    assert ("krippendorff_alpha,1.0," in command(f"{line} --keep NA", tmp_path).out) == agreed


@pytest.mark.parametrize(
    ("step", "form"), [("D", "%Y%m%d"), ("MS", "%Y-%m"), ("MS", "%Y%m"), ("W", "%G-W%V")]
)
def test_shuffled_periods_give_the_range_that_dates_do(saved, step, form):
    days, errors = pd.date_range("1985-01-01", periods=400, freq=step), pd.Series(LUCK).ewm(alpha=0.1).mean()
    table = pd.DataFrame({"y": 50 + X, "p": 50 + X + errors}).sample(frac=1, random_state=0)
    plain, dated, coded = (
        saved(table.assign(**columns), "--predictions p").figure("mae")
        for columns in ({}, *({"Tag": pd.Series(days.strftime(each))} for each in ("%Y-%m-%d", form)))
    )
    assert (coded.low, coded.high) == (dated.low, dated.high)
    assert coded.high - coded.low > 2 * (plain.high - plain.low)


@pytest.mark.parametrize("name", ["fecha_nac", "gebdat", "né le", "生年月日"])
def test_births_lie_in_the_past(tmp_path, name):
    pd.DataFrame({name: [f"23/02/{30 + n % 19}" for n in ROWS], "y": Y}).to_csv(
        tmp_path / "c.csv", index=False
    )
    assert read_table(tmp_path / "c.csv").frame[name].max() == "1948-02-23"


def test_a_row_of_types_in_french_is_no_case(tmp_path):
    (tmp_path / "c.csv").write_text("vrai,prévu\ntexte,texte\n" + "a,b\nb,b\n" * 9, "utf-8")
    assert len(read_table(tmp_path / "c.csv").frame) == 18


@pytest.mark.parametrize(
    ("name", "dates", "used"),
    [
        ("Ausfall am", DAYS.where(Y == 1), False),
        ("Ausfall am", DAYS.where(Y == 1, pd.Timestamp("1900-01-01")), False),
        ("last_contact", DAYS, False),
        ("Geburtsdatum", DAYS, False),
        ("event_date", DAYS, True),
        ("Antrag", DAYS.where(ROWS % 3 > 0), True),
    ],
)
def test_the_date_of_the_outcome_does_not_order_the_cases(name, dates, used):
    frame = pd.DataFrame({name: dates.dt.strftime("%Y-%m-%d"), "opened": DAYS.astype("str"), "y": Y})
    columns = (Column(name=name, kind="date"), Column(name="opened", kind="date"))
    setup = Setup(task="binary", columns=(*columns, Column(name="y", kind="number", role="outcome")))
    assert time_column(Cases(frame, setup)) == (name if used else "opened")


def test_three_sites_need_more_sites_however_many(saved):
    right = np.random.default_rng(1).random(400) < np.array([0.7, 0.8, 0.92])[ROWS % 3]
    columns = {"y": Y, "p": np.where(right, Y, 1 - Y), "site": ROWS % 3, "x": X}
    said = saved(columns, "--predictions p --unit site --require accuracy>=0.8", "--no-baselines").said
    assert "more different values of “site”" in said and "too few to say how many" in said


def test_the_note_on_the_favourable_decision_names_its_values(saved):
    columns = {"y": Y, "s": (ROWS % 4 + 0.5) / 4, "sex": ROWS // 200, "x": X}
    note = saved(columns, "--scores s --group sex").figure("impact_ratio", group="0").note
    assert "--favourable 0 or --favourable 1" in note


@pytest.mark.parametrize(
    ("title", "left"),
    [
        ("Prüfung vom 3. März 2025", "Prüfung"),
        ("Revue du 31/01/2025", "Revue"),
        ("Revisión de enero de 2025", "Revisión"),
        ("2025年1月 审查", "审查"),
        ("Review, Jan 25", "Review"),
        ("Modelo de riesgo", "Modelo de riesgo"),
    ],
)
def test_a_title_loses_its_date(title, left):
    assert undated(title) == left


@pytest.mark.parametrize(
    ("name", "bad", "good"), [("Kreditausfall", "ja", "nein"), ("y", "impago", "pagado")]
)
def test_a_downturn_raises_defaults_where_they_are_already_the_most(command, tmp_path, name, bad, good):
    table = pd.DataFrame({name: np.where(ROWS % 4, bad, good), "p": bad, "x": X})
    table.to_csv(tmp_path / "c.csv", index=False)
    options = f"--outcome {name} --positive {good} --predictions p --scenario lending=1 --no-baselines"
    found = command(f"evaluate c.csv {options} --results -", tmp_path).figure
    assert found("accuracy", scenario="lending", strength=1).value == pytest.approx(4.5 / 5.5)


@pytest.mark.parametrize("dated", [0, 1])
def test_a_date_that_only_one_outcome_has_gives_it_away(dated):
    frame = pd.DataFrame({"am": DAYS.astype("str").where(dated == Y), "y": Y})
    columns = Column(name="am", kind="date"), Column(name="y", kind="number", role="outcome")
    cases = Cases(frame, Setup(task="binary", columns=columns))
    assert find_leakage(cases, ["am"], numbers=False) == {"am": 1}
