"""A reduced copy gives the study's figures, and holds nothing that it was not meant to."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.messages import refused, the
from tests.panel.panels import rate_all, row_of, started, triage_cases, triage_study
from workbench.domain.errors import InputError
from workbench.domain.message import Private, joined, note
from workbench.domain.rating.judges import Judge, Judges
from workbench.domain.rating.rubric import Option, Rubric, RubricQuestion
from workbench.domain.review_settings import SavedSlice
from workbench.domain.selection import InGroups, Selection
from workbench.findings import summarise
from workbench.intake.reading import from_frame
from workbench.results.results_table import results_table
from workbench.scenarios import templates
from workbench.workspace import running
from workbench.workspace.cases.edit_cases import as_table, with_table
from workbench.workspace.rating import edit_panel
from workbench.workspace.report import exporting, reduced_copy
from workbench.workspace.report.reduced_copy import messages, settings
from workbench.workspace.scenarios import edit_scenarios
from workbench.workspace.start import samples
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

MODEL = """
def predict(cases):
    if (cases["note"] == "SECRET note 7").any():
        raise ValueError("cannot read SECRET note 7")
    return (cases["income"] > 54000).astype(int)
"""


@note
def about_a_case(text: Private[str]) -> str:
    return f"A case says {text}."


def decoded(path):
    """Every byte of the file, and every table in it with its dictionaries, uncompressed."""
    with Study.open(path, writable=False) as study:
        keys = study.file.keys()
        columns = [each for key in keys for each in _columns(study.file.read(key))]
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA freelist_count").fetchone() == (0,)
    return path.read_bytes().decode("latin-1") + repr(columns)


def _columns(table):
    for name, column in zip(table.column_names, table.columns, strict=True):
        yield name, [getattr(chunk, "dictionary", chunk).to_pylist() for chunk in column.chunks]


def copied(study, path, *chosen):
    reduced_copy.save_reduced(study, reduced_copy.contents(study).choosing(chosen), path)
    copy = Study.open(path)
    ours, theirs = (results_table(each.evaluation()).drop(columns="note") for each in (study, copy))
    pd.testing.assert_frame_equal(ours, theirs, check_exact=True)
    assert not copy.out_of_date and len(copy.runs) == 1
    return copy


def people(size=240):
    random = np.random.default_rng(0)
    income = random.integers(30, 80, size) * 1000 + 0.125
    return pd.DataFrame(
        {
            "name": [f"SECRET name {n}" for n in range(size)],
            "household": [f"SECRET home {n // 2}" for n in range(size)],
            "note": [f"SECRET note {n % 40}" for n in range(size)],
            "age": np.where(np.arange(size) == 3, np.nan, random.integers(20, 60, size) + 0.0625),
            "income": income,
            "y": (income + random.normal(0, 15_000, size) > 54_000).astype(int),
        }
    )


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("SECRET folder")
    (folder / "model.py").write_text(MODEL)
    request = Request(
        outcome="y",
        id="name",
        unit="household",
        bands={"age": (30, 45, 90)},
        sources=[(None, str(folder / "model.py"))],
        baselines=False,
        training=from_frame(people(60), "training"),
        other_cases=[from_frame(people(100), "later")],
        scenarios=[("missing-information", 0.5)],
    )
    with Study.create(folder / "whole.study") as made:
        fill(made, from_frame(people(), "people"), request)
        made.trust.allow(made.setup.models[0], remember=False)
        running.run_now(made)
        chosen = Selection(clauses=(InGroups(column="note", groups=("SECRET note 1",)),))
        made.change(made.setup.with_review(slices=(SavedSlice(name="One note", selection=chosen),)))
        made.select(chosen)
        yield made


@pytest.mark.slow
def test_the_simple_rule_does_not_carry_the_values_of_a_column_left_out(tmp_path):
    frame = people()[["y"]].assign(p=0.5, illness=lambda each: np.where(each.y, "SECRET flu", "SECRET none"))
    frame.loc[:40, "illness"] = "SECRET flu"
    with Study.create(tmp_path / "whole.study") as study:
        fill(study, from_frame(frame, "people"), Request(outcome="y", scores=["p"]))
        running.run_now(study)
        assert "SECRET" in repr(study.run.facts)
        copied(study, tmp_path / "copy.study").close()
    assert "SECRET" not in decoded(tmp_path / "copy.study")


@pytest.mark.slow
def test_results_only_holds_no_input_id_path_or_error_message(study, tmp_path):
    assert "cannot read SECRET" in decoded(study.file.path)
    with copied(study, tmp_path / "copy.study") as copy:
        frame = copy.cases().frame
        assert copy.setup.review.reduced_from == study.setup.cases.fingerprint
        with pytest.raises(InputError, match="reduced copy"):
            running.run_now(copy)
    assert list(frame.columns) == ["household", "age", "y"]
    assert set(frame.age.dropna()) == {"under 30", "30 to under 45", "45 to under 90"}
    text = decoded(tmp_path / "copy.study")
    assert not [secret for secret in ("SECRET", "000.125", ".0625") if secret in text]


@pytest.mark.slow
def test_a_failure_and_a_note_keep_their_kinds_and_lose_their_private_fields(tmp_path):
    (tmp_path / "model.py").write_text("def predict(cases):\n    raise ValueError(cases['note'].iloc[0])\n")
    request = Request(outcome="y", sources=[("m", str(tmp_path / "model.py"))], baselines=False)
    with Study.create(tmp_path / "whole.study") as study:
        fill(study, from_frame(people(60), "people"), request)
        study.trust.allow(study.setup.models[0], remember=False)
        running.run_now(study)
        study.change(study.setup.but(remarks=(joined(about_a_case("SECRET"), about_a_case("SECRET")),)))
        (reason,) = (each.reason for each in study.run.entries)
        with copied(study, tmp_path / "copy.study") as copy:
            (kept,) = (each.reason for each in copy.run.entries)
            assert "SECRET" in reason.full and (kept.kind, kept.full) == (reason.kind, str(reason))
            assert copy.setup.remarks[0].part(about_a_case).fields == {"text": None}
    assert "SECRET" not in decoded(tmp_path / "copy.study")


def test_chosen_columns_are_kept_whole_and_the_listing_says_so(study, tmp_path):
    contents = reduced_copy.contents(study).choosing(["age", "income"])
    assert messages.holds_columns(["age", "income"], "chosen") in contents.held()
    assert contents.left_out().fields == {"columns": ["name", "note"]}
    with copied(study, tmp_path / "copy.study", "age", "income") as copy:
        pd.testing.assert_frame_equal(copy.cases().frame[["age", "income"]], people()[["age", "income"]])
        with copied(copy, tmp_path / "again.study") as again:
            assert again.setup.review.reduced_from == study.setup.cases.fingerprint
    assert "SECRET" not in decoded(tmp_path / "copy.study")


@pytest.mark.slow
def test_the_studys_report_verifies_against_its_copy(study, tmp_path, command):
    exporting.save_report(study, tmp_path / "whole.pdf")
    reduced_copy.save_reduced(study, reduced_copy.contents(study), tmp_path / "copy.study")
    ran = command("verify whole.pdf copy.study", tmp_path)
    assert ran.status == 0, ran.out + ran.err


def test_a_copy_that_would_give_other_figures_is_not_saved(study, tmp_path, monkeypatch):
    faithful = settings.reduced_setup
    monkeypatch.setattr(settings, "reduced_setup", lambda *given: faithful(*given).but(positive="0"))
    (tmp_path / "copy.study").write_text("an older file")
    with refused(messages.figures_differ):
        reduced_copy.save_reduced(study, reduced_copy.contents(study), tmp_path / "copy.study")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["an older file"]


def test_the_study_itself_is_never_replaced_and_stale_results_are_not_copied(study):
    with refused(messages.is_the_study):
        reduced_copy.save_reduced(study, reduced_copy.contents(study), study.file.path)
    study.change(study.setup.but(seed=5))
    with refused(messages.out_of_date):
        reduced_copy.contents(study)
    study.undo()


@pytest.mark.slow
def test_ratings_travel_without_raters_names_or_comments(tmp_path, pdf_text):
    scale = RubricQuestion(
        key="good", kind="scale", title="Quality", options=[Option(value=n) for n in "123"]
    )
    rubric = Rubric(questions=(RubricQuestion(key="why", kind="comment", title="Why"), scale))
    with triage_study(tmp_path / "whole.study") as study:
        started(study, rubric)
        for rater in study.ratings.panel.raters:
            edit_panel.save_rater(
                study, rater.but(name=f"SECRET {rater.name}", qualification="SECRET degree")
            )
        rate_all(study, lambda item: {"why": "SECRET remark", "good": str(1 + row_of(item) % 3)})
        assert "SECRET remark" in decoded(study.file.path)
        with copied(study, tmp_path / "copy.study") as copy:
            assert "rating:good" in set(results_table(copy.evaluation()).dropna(subset="value").metric)
            exporting.save_report(copy, tmp_path / "copy.pdf")
    text = decoded(tmp_path / "copy.study")
    assert not [secret for secret in ("SECRET", "SRC-", "private-", "cough") if secret in text]
    assert "Rater 1 and Rater 2" in pdf_text(tmp_path / "copy.pdf")


def test_a_judges_scores_travel_with_the_column_that_holds_them(tmp_path):
    cases = triage_cases().assign(marks=np.arange(200) % 5)
    with triage_study(tmp_path / "whole.study", cases) as study:
        study.keep_judges(
            Judges(judges=(Judge(id="j", name="J", kind="columns", columns={"Kestrel": "marks"}),))
        )
        assert messages.holds_columns(["marks"], "scores") in reduced_copy.contents(study).held()
        with copied(study, tmp_path / "copy.study") as copy:
            assert "judge:J" in set(results_table(copy.evaluation()).dropna(subset="value").metric)


def shorten(study, attack):
    """Fewer cases and strengths, to keep the test short."""
    whole = as_table(study.cases())
    setup = study.setup.but(cases=study.keep(replace(whole, frame=whole.frame.head(80))))
    if attack:
        gaming = templates.template("gaming")
        fitted = edit_scenarios.fitted(study, setup, gaming, templates.guess_parts(gaming, setup))
        setup = setup.but(scenarios=(fitted,), models=setup.models[:1])
    study.change(setup.but(scenarios=tuple(each.but(strengths=(1.0,)) for each in setup.scenarios)))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lending", "diabetes", "language"])
def test_a_copy_of_a_sample_gives_its_figures_its_headline_and_a_report(tmp_path, name):
    with Study.create(tmp_path / "whole.study") as study:
        samples.fill_sample(study, name)
        shorten(study, attack=name == "lending")
        running.run_now(study)
        assert any(entry.attack for entry in study.run.entries) == (name == "lending")
        assert ("prompt" in reduced_copy.contents(study).needed.values()) == (name == "language")
        # Saving compares the two tables of figures, as the test of an unfaithful copy shows.
        reduced_copy.save_reduced(study, reduced_copy.contents(study), tmp_path / "copy.study")
        with Study.open(tmp_path / "copy.study") as copy:
            assert summarise(copy.evaluation()).headline == summarise(study.evaluation()).headline
            exporting.save_report(copy, tmp_path / "copy.pdf")
    assert "'value:" not in decoded(tmp_path / "copy.study")
    assert (tmp_path / "copy.pdf").read_bytes().startswith(b"%PDF")


def test_a_weak_spot_is_still_warned_of_though_its_column_is_left_out(tmp_path):
    random = np.random.default_rng(0)
    y, clinic = random.integers(2, size=1_200), random.choice([f"SECRET {n}" for n in "abcd"], 1_200)
    said = np.where(random.random(1_200) < np.where(clinic == "SECRET a", 0.55, 0.95), y, 1 - y)
    rival = np.where(random.random(1_200) < 0.9, y, 1 - y)
    table = from_frame(pd.DataFrame({"clinic": clinic, "y": y, "said": said, "rival": rival}), "cases")
    with Study.create(tmp_path / "whole.study") as study:
        fill(study, table, Request(outcome="y", predictions=["said", "rival"], baselines=False))
        running.run_now(study)
        with copied(study, tmp_path / "copy.study") as copy:
            concerns = summarise(copy.evaluation()).concerns
    assert the(concerns, messages.found_in_full_study) == {"topic": "weak spot", "model": "said"}
    assert "SECRET" not in decoded(tmp_path / "copy.study")


def test_a_fall_since_an_earlier_run_is_still_warned_of(tmp_path):
    with triage_study(tmp_path / "whole.study") as study:
        worse = from_frame(triage_cases().assign(Kestrel="home"), "triage")
        study.change(with_table(study, study.setup, worse))
        running.run_now(study)
        with copied(study, tmp_path / "copy.study") as copy:
            assert messages.found_in_full_study("history", "Kestrel") in copy.setup.cautions


@pytest.mark.slow
def test_a_copy_without_the_column_of_a_counterfactual_still_gives_its_finding(tmp_path):
    (tmp_path / "model.py").write_text(
        "INPUTS = ['illness']\ndef predict(cases):\n    return 0.2 + 0.6 * (cases['illness'] == 'flu')\n"
    )
    frame = people()[["y"]].assign(illness=["flu", "none"] * 120)
    request = Request(
        outcome="y",
        sources=[("m", str(tmp_path / "model.py"))],
        baselines=False,
        scenarios=[("counterfactual", None)],
        parts={"sensitive": "illness"},
    )
    with Study.create(tmp_path / "whole.study") as study:
        fill(study, from_frame(frame, "people"), request)
        study.trust.allow(study.setup.models[0], remember=False)
        running.run_now(study)
        with copied(study, tmp_path / "copy.study") as copy:
            assert "illness" not in copy.cases().frame
            assert any(
                "only illness was changed" in f.message.full for f in summarise(copy.evaluation()).concerns
            )


@pytest.mark.parametrize("classes", [2, 3])
def test_an_answer_that_quotes_its_case_is_in_neither_a_copy_nor_the_report(
    command, tmp_path, pdf_text, classes
):
    frame = pd.DataFrame({"y": np.resize(["yes", "no", "later"][:classes], 120)})
    frame["message"] = [f"SECRET patient {n} has had a cough for many days now" for n in range(120)]
    frame["said"] = frame.y.mask(frame.index % 50 == 5, "Cannot classify: " + frame.message)
    frame.to_csv(tmp_path / "cases.csv", index=False)
    line = "evaluate cases.csv --outcome y --predictions said --no-baselines --study a.study --report a.pdf"
    assert command(line, tmp_path).status == 0
    assert "SECRET" not in pdf_text(tmp_path / "a.pdf")
    with Study.open(tmp_path / "a.study") as study:
        copied(study, tmp_path / "copy.study").close()
    text = decoded(tmp_path / "copy.study")
    assert "SECRET" not in text and "Other answer 3" in text
