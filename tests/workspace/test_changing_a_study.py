"""What the user changes after a run must never show a wrong figure or lose work."""

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score, roc_auc_score

from workbench.domain.errors import InputError
from workbench.domain.selection import InBins, Picked, Selection
from workbench.engine.host.protocol import ModelFailed, StopSignal
from workbench.intake.reading import from_frame
from workbench.workspace import running
from workbench.workspace.cases import edit_cases
from workbench.workspace.models import edit_models
from workbench.workspace.report import exporting
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study


@pytest.fixture
def loans():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"id": range(300), "decile": random.integers(1, 11, 300), "noise": random.random(300)}
    )
    frame["sex"] = random.choice(["F", "M"], 300)
    return frame.assign(
        p=frame.decile / 11, y=np.where(random.random(300) < frame.decile / 11, "bad", "good")
    )


@pytest.fixture
def study(loans, tmp_path):
    request = Request(
        outcome="y",
        positive="bad",
        scores=["decile", "p"],
        thresholds=[5, 0.3],
        groups=["sex"],
        baselines=False,
    )
    with Study.create(tmp_path / "a.study") as study:
        fill(study, from_frame(loans, "loans"), request)
        running.run_now(study)
        yield study


def figure(study, model, metric):
    evaluation = study.evaluation()
    return evaluation.supplied.estimate(model, evaluation.task.metrics[metric]).value


def add_file(study, path, **changes):
    spec = edit_models.from_source(study, str(path)).but(**changes)
    study.trust.allow(spec, remember=False)
    study.change(edit_models.with_model(study, study.setup, spec))


def test_making_the_other_outcome_yes_changes_no_decision(study, loans):
    study.select(Selection(clauses=(InBins(model="p", low=0.7, high=1, wording=""),)))
    before = {(m, name): figure(study, m, name) for m in ("decile", "p") for name in ("accuracy", "auc")}
    brier = figure(study, "p", "brier")
    study.change(edit_cases.with_positive(study.setup, "good"))
    assert {key: figure(study, *key) for key in before} == pytest.approx(before)
    assert figure(study, "p", "brier") == pytest.approx(brier)
    assert figure(study, "decile", "recall") == recall_score(loans.y == "good", loans.decile < 5)
    assert not study.selection.clauses
    assert [spec.score_of for spec in edit_cases.with_positive(study.setup, "bad").models] == [None, None]


def test_a_new_name_outdates_nothing_and_a_cut_off_holds_while_out_of_date(study, loans):
    study.change(study.setup.with_model("decile", study.setup.model("decile").but(threshold=8)))
    study.change(edit_models.with_name(study.setup, "decile", "Vendor"))
    expected = recall_score(loans.y == "bad", loans.decile >= 8)
    assert not study.out_of_date and figure(study, "Vendor", "recall") == expected
    study.change(study.setup.but(baselines=True, main_measure="f1"))
    assert study.out_of_date and figure(study, "Vendor", "recall") == expected
    assert study.evaluation().main.name == "f1"
    assert exporting.figures_of(study).note.str.contains("Out of date").all()


def test_a_model_keeps_its_colour_when_another_goes(study):
    study.change(edit_models.without_model(study.setup, "decile"))
    assert study.setup.look_of("p") == study.evaluation().models[1].place == 1


def test_trying_other_outcomes_loses_no_role_or_group(study):
    setup = study.setup
    for name in ("id", "sex", "p", "y"):
        setup = edit_cases.with_outcome(study, setup, name)
    assert [(c.name, c.role) for c in setup.columns] == [(c.name, c.role) for c in study.setup.columns]
    assert setup.groups == ("sex",)


def test_new_cases_drop_picked_rows_and_may_spell_their_outcomes_otherwise(study, loans):
    study.select(Selection(clauses=(Picked(rows=(3,)),)))
    table = from_frame(
        loans.sample(frac=1).assign(y=lambda f: f.y.map({"bad": "default", "good": "paid"})), "new"
    )
    study.change(edit_cases.with_guesses(study, edit_cases.with_table(study, study.setup, table)))
    assert not study.selection.clauses
    assert (study.setup.positive, study.setup.favourable) == ("default", None)


@pytest.mark.parametrize("text", ["2,500", "10,000, 20,000", "1,5; 2,5", "1,000,000"])
def test_a_band_that_could_be_read_in_two_ways_is_refused(text):
    with pytest.raises(InputError, match="unclear"):
        edit_cases.parse_bands(text)


@pytest.mark.parametrize(
    ("text", "cuts"), [("30,45,60", (30, 45, 60)), ("2500, 7500.5", (2500, 7500.5)), ("100,200", (100, 200))]
)
def test_bands_are_read_as_listed(text, cuts):
    assert edit_cases.parse_bands(text) == cuts


def test_a_study_that_is_open_can_be_read_but_not_changed_from_elsewhere(study, command, tmp_path):
    ran = command("run a.study", tmp_path)
    assert ran.status == 2 and "open in another window" in ran.err
    assert command("export a.study --results -", tmp_path).status == 0
    study.close()
    assert command("run a.study", tmp_path).status == 0


@pytest.mark.slow
def test_a_model_file_through_renaming_replacing_and_losing_it(study, loans, tmp_path):
    path, bad = tmp_path / "line.joblib", loans.y == "bad"
    joblib.dump(LogisticRegression().fit(loans[["decile"]].to_numpy(), loans.y), path)
    add_file(study, path, columns=("decile",))
    running.run_now(study)
    auc = roc_auc_score(bad, loans.decile)
    assert figure(study, "line", "auc") == pytest.approx(auc)

    joblib.dump(LogisticRegression().fit(loans[["noise"]].to_numpy(), loans.y), path)
    study.opener.close()
    with pytest.raises(ModelFailed, match="changed since it was checked"):
        study.opener.open(study.setup.model("line"), study.cases(), False, StopSignal())
    study.change(edit_models.with_current_files(study, study.setup))
    assert study.out_of_date
    study.undo()

    path.unlink()
    for name in ("line", "Vendor"), ("Vendor", "Third"):
        study.change(edit_models.with_name(study.setup, *name))
        running.run_now(study)
    assert figure(study, "Third", "auc") == pytest.approx(auc)


def test_a_model_that_reads_what_the_baselines_were_denied_is_asked_about(loans, tmp_path):
    model = LogisticRegression().fit(loans[["decile"]], loans.y)
    with Study.create(tmp_path / "b.study") as study:
        fill(
            study,
            from_frame(loans[["decile", "y"]], "loans"),
            Request(outcome="y", positive="bad", ignore=["decile"], sources=[("m", model)]),
        )
        running.run_now(study)
        assert [each.key for each in study.evaluation().questions] == ["input:decile"]
