import joblib
import pandas as pd
import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score

from workbench.ui import messages

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def on_models(user, loans):
    user.drop(loans)
    user.click("Next: Models")
    user.click("Compare every model with four simple methods")
    return pd.read_csv(loans)


def figure(user, model, metric):
    evaluation = user.study.evaluation()
    return evaluation.supplied.estimate(model, evaluation.task.metrics[metric]).value


def test_each_score_has_its_own_direction_and_cut_off_which_apply_without_a_new_run(user, on_models):
    user.click("+ Add “prob_new”")
    user.click("+ Add “credit_score”")
    card = user.view.models.cards[1]
    assert "worse than a coin toss" in user.text(card) and "Enter a cut-off" in user.text(card)
    user.press(Qt.Key.Key_R, CONTROL)
    user.click("Models")
    user.choose("Direction", "or less", card)
    user.type("Cut-off", "600", card)
    assert "coin toss" not in user.text(card) and not user.study.out_of_date
    default = on_models.outcome == "default"
    assert figure(user, "credit_score", "recall") == recall_score(default, on_models.credit_score <= 600)
    assert figure(user, "prob_new", "recall") == recall_score(default, on_models.prob_new >= 0.5)
    user.type("Cut-off", "high", card)
    assert "must be a plain number" in user.window.notice.text and card.cut_off.text() == "600"


def test_two_models_cannot_share_a_name(user, on_models):
    user.click("+ Add “prob_new”")
    user.click("+ Add “credit_score”")
    user.type("Model’s name", "credit_score", user.view.models.cards[0])
    assert "Two models are named" in user.window.notice.text
    user.type("Model’s name", "New", user.view.models.cards[0])
    user.click("Remove", user.view.models.cards[1])
    assert [spec.name for spec in user.study.setup.models] == ["New"]


def test_answers_in_a_second_file_are_joined_by_id_and_their_labels_matched(user, on_models, tmp_path):
    answers = pd.DataFrame(
        {"id": on_models.id, "vendor": (on_models.debt > 0.6).map({True: "bad", False: "good"})}
    )
    answers.sample(frac=1, random_state=0).to_csv(tmp_path / "vendor.csv", index=False)
    with user.naming(tmp_path / "vendor.csv"):
        user.menu("Other ways", "Saved answers in a second file")
    user.ok()
    user.choose("Kind of answers", "Predictions")
    user.ok()
    assert "Choose the column" in user.front.notice.text
    user.choose("Column of predictions", "vendor")
    user.ok()
    assert "Say which outcome" in user.text()
    user.click("Match labels…")
    user.choose("What bad means", "default")
    user.choose("What good means", "repaid")
    user.ok()
    user.press(Qt.Key.Key_R, CONTROL)
    assert figure(user, "vendor", "recall") == recall_score(
        on_models.outcome == "default", on_models.debt > 0.6
    )


def test_a_file_that_is_no_model_is_refused_by_name(user, on_models, tmp_path):
    (tmp_path / "notes.docx").write_bytes(b"PK")
    user.drop(tmp_path / "notes.docx")
    assert "“notes.docx” is not a model" in user.window.notice.text and not user.study.setup.models


@pytest.mark.slow
def test_nothing_runs_until_allowed_and_cancel_ends_a_stuck_model(user, on_models, tmp_path):
    (tmp_path / "stuck.py").write_text(
        "import os, pathlib\n"
        "here = pathlib.Path(__file__).parent\n"
        "(here / 'opened.log').touch()\n"
        "def predict(cases):\n"
        "    (here / 'pid.log').write_text(str(os.getpid()))\n"
        "    while not (here / 'release.log').exists():\n"
        "        pass\n"
        "    return cases['debt']\n"
    )
    user.drop(tmp_path / "stuck.py")
    user.click("Next: Scenarios")
    user.click("Results")
    user.click("Run")
    assert not (tmp_path / "opened.log").exists()
    user.click("Allow and run", wait=False)
    user.until(lambda: (tmp_path / "pid.log").exists() and (tmp_path / "pid.log").read_text())
    child = int((tmp_path / "pid.log").read_text())
    user.until(lambda: "Opening stuck" in user.text())
    user.click("Cancel")
    user.until(lambda: not psutil.pid_exists(child))
    assert user.study.run is None and user.sees(messages.run_cancelled)
    (tmp_path / "release.log").touch()
    user.click("Run")
    assert figure(user, "stuck", "recall") == recall_score(
        on_models.outcome == "default", on_models.debt >= 0.5
    )


def test_a_broken_plugin_is_listed_and_stops_nothing(user, loans, home):
    (home / "plugins").mkdir()
    (home / "plugins" / "mine.py").write_text("raise RuntimeError('out of order')")
    user.drop(loans)
    user.window.menus.show_plugins()
    assert "Broken mine.py" in user.text() and "out of order" in user.text() and "Ready" in user.text()


@pytest.mark.slow
def test_a_model_without_column_names_is_given_chosen_ones_and_a_new_file_outdates_it(
    user, on_models, tmp_path
):
    model = LogisticRegression().fit(on_models[["debt", "age"]].to_numpy(), on_models.outcome)
    joblib.dump(model, tmp_path / "bare.joblib")
    user.drop(tmp_path / "bare.joblib")
    user.click("Allow")
    user.click("Columns…")
    user.click("None")
    names = user.find("Columns", QListWidget)
    for name in ("age", "debt"):
        [item] = names.findItems(name, Qt.MatchFlag.MatchExactly)
        item.setCheckState(Qt.CheckState.Checked)
        names.setCurrentItem(item)
    for _ in range(3):
        user.click("↑ Up")
    user.ok()
    user.press(Qt.Key.Key_R, CONTROL)
    assert figure(user, "bare", "accuracy") == model.score(
        on_models[["debt", "age"]].to_numpy(), on_models.outcome
    )
    path = user.study.file.path
    user.window.close_study()
    joblib.dump(model.fit(on_models[["age", "debt"]].to_numpy(), on_models.outcome), tmp_path / "bare.joblib")
    user.drop(path)
    assert user.study.out_of_date and user.sees(messages.model_file_changed, models=["bare"])


@pytest.mark.slow
def test_a_model_that_reads_the_outcome_leads_back_to_the_cases(user, on_models, tmp_path):
    (tmp_path / "m.py").write_text("INPUTS = ['outcome']\npredict = lambda cases: cases.outcome\n")
    user.drop(tmp_path / "m.py")
    user.click("Allow")
    assert "set as the true outcome" in user.text()
    user.click("Go to Cases")
    assert user.view.current == "cases"
