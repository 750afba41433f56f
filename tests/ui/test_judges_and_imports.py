import re

import pandas as pd
import pytest
from PySide6.QtWidgets import QComboBox, QSpinBox

from tests.chat_mock import Mock
from tests.messages import of_kind
from tests.panel.judged import rate, replies_study, worth
from tests.panel.panels import MODELS
from workbench.findings.messages.judges import follows, length_bias, not_run
from workbench.ui import messages
from workbench.ui.widgets.tables import Table

pytestmark = pytest.mark.slow


def opened(user, tmp_path, rated=True):
    with replies_study(tmp_path / "replies.study") as study:
        if rated:
            rate(study, 40)
    user.drop(tmp_path / "replies.study")
    user.click("Rating")


def judges_tab(user):
    tabs = user.view.rating.tabs
    tabs.setCurrentIndex([tabs.tabText(place) for place in range(tabs.count())].index("Automatic judges"))
    user.wait()


def test_a_wide_sheet_is_previewed_corrected_and_imported(user, tmp_path):
    opened(user, tmp_path, rated=False)
    frame = user.study.cases().frame.head(30)
    given = frame.Osprey.map(worth).astype(int)
    pd.DataFrame({"id": frame.id, "Rater 1": given, "Rater 2": given}).to_csv(
        tmp_path / "theirs.csv", index=False
    )
    with user.naming(tmp_path / "theirs.csv"):
        user.click("Ratings that you already have")
    assert "60 ratings by 2 raters, on 30 cases, of Kestrel." in user.text()
    user.choose("The model", "Always Osprey")
    user.type("Lowest point", "1")
    user.type("Highest point", "4")
    user.wait()
    assert "outside the scale" in user.text()
    user.type("Highest point", "7")
    user.wait()
    user.ok()
    assert user.sees(messages.sampling_unstated) and user.study.ratings is None
    user.choose("How the cases were picked", "At random")
    user.ok()
    assert user.sees(messages.good_answer_unstated, questions=["Rating"]) and user.study.ratings is None
    user.choose("Rating: good or bad", "High is bad")
    user.choose("Rating: critical", "Critical: 7")
    user.choose("Rating: good or bad", "High is good")
    assert not any(option.critical for option in user.front._plan.rubric.questions[0].options)
    user.choose("Rating: critical", "Critical: 2 or less")
    user.ok()
    ratings = user.study.evaluation().panel.ratings
    assert ratings.estimate("rating", "Osprey").value == pytest.approx(given.mean())
    assert ratings.question("rating").bounds == (1, 7)
    assert ratings.estimate("critical", "Osprey").value == pytest.approx((given <= 2).mean())


def test_an_imported_yes_or_no_can_be_bad_and_critical(user, tmp_path):
    opened(user, tmp_path, rated=False)
    harm = ["Yes"] * 3 + ["No"] * 27
    pd.DataFrame({"id": range(30), "rater": "Ann", "Harm": harm}).to_csv(tmp_path / "theirs.csv", index=False)
    with user.naming(tmp_path / "theirs.csv"):
        user.click("Ratings that you already have")
    user.choose("How the cases were picked", "At random")
    user.choose("Harm: good or bad", "Yes is bad")
    user.click("Harm: Yes is critical")
    user.ok()
    ratings = user.study.evaluation().panel.ratings
    assert ratings.question("harm").better == -1
    assert ratings.estimate("critical", "Kestrel").value == pytest.approx(0.1)


def test_columns_become_a_judge_that_is_audited_and_can_be_removed(user, tmp_path):
    opened(user, tmp_path)
    judges_tab(user)
    user.menu("Add a judge", "Scores saved")
    user.type("Name", "<b>Wordy")
    for model in MODELS:
        user.choose(f"Scores of {model}", f"wordy {model}")
    user.ok()
    bias = of_kind(user.messages(), length_bias)[0]
    assert bias.fields["judge"] == "<b>Wordy" and bias.fields["bias"].above(0) and bias in user.text()
    assert "People, helped by the judge" in user.find("How do the models do?", Table).cells.header
    user.click("Remove <b>Wordy")
    user.ok()
    assert not user.study.judges.judges and "Wordy" not in user.text()


def test_nothing_goes_to_a_judge_on_a_server_until_the_user_agrees(user, tmp_path):
    opened(user, tmp_path)
    judges_tab(user)
    with Mock(lambda prompt, request: "Rating: " + re.search(r"worth (\d)", prompt)[1]) as server:
        user.menu("Add a judge", "A language model")
        user.click("On a server…")
        user.type("Address", server.address)
        user.find("Model", QComboBox).setEditText("tiny")
        user.ok()
        user.find("Cases to score", QSpinBox).setValue(20)
        user.type("Price per million tokens read", "2")
        user.type("Spending cap", "5")
        user.ok()
        assert len(user.study.setup.models) == 2 and user.sees(not_run)
        user.click("Score the answers…")
        asked = int(re.search(r"asked (\d+) times", user.text())[1])
        assert "sent to http://127.0.0.1" in user.text() and "spending more than 5" in user.text()
        user.click("Cancel")
        assert not server.requests
        user.click("Score the answers…")
        user.ok()
        assert len(server.requests) == asked and "Kestrel" not in str(server.requests)
    assert user.sees(follows, judge="tiny") and f"{asked} scores given" in user.text()
