import keyring
import pandas as pd
import pytest
from keyring.backends import fail
from PySide6.QtWidgets import QPlainTextEdit

from tests.chat_mock import Mock
from workbench.domain.messages import prompt_shows_outcome

pytestmark = pytest.mark.slow


@pytest.fixture
def quiz(user, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    questions = [f"Which is larger, {n} or 10?" for n in range(8)]
    cases = {"question": questions, "topic": "sums", "A": "the first", "B": "the second", "answer": "B"}
    pd.DataFrame(cases).to_csv(tmp_path / "quiz.csv", index=False)
    user.drop(tmp_path / "quiz.csv")


def test_a_server_is_added_tested_and_run_only_after_the_notice(user, quiz):
    user.click("Next: Models")
    with Mock(lambda *_: "It is the second.") as mock:
        user.click("Add language model…")
        user.type("Address", mock.address)
        user.click("List its models")
        user.click("Test connection")
        assert "small answered" in user.text()
        user.type("Key", "made-up-key")
        user.ok()
        assert "no keyring" in user.text() and not user.study.setup.models
        user.type("Key", "")
        user.ok()
        assert len(mock.requests) == 1
        user.click("Allow")
        assert "It replied “It is the second.”" in user.text()
        user.click("Prices…")
        user.type("Per million tokens read", "1000")
        user.ok()
        before = len(mock.requests)
        user.view.session.run()
        user.wait()
        assert (
            "up to 8 calls" in user.text()
            and "likely to cost" in user.text()
            and len(mock.requests) == before
        )
        user.click("Start the run")
        assert len(mock.requests) == before + 8
    evaluation = user.study.evaluation()
    assert evaluation.supplied.estimate("small", evaluation.main).value == 1


def test_the_prompt_is_previewed_and_may_not_show_the_outcome(user, quiz):
    assert "They are not shown “topic”" in user.text()
    user.click("Prompt and marking…")
    prompt, shown = (user.find(name, QPlainTextEdit) for name in ("Prompt", "The first case"))
    assert "B. the second" in shown.toPlainText()
    prompt.setPlainText("{question} {answer}")
    user.ok()
    assert user.sees(prompt_shows_outcome)
    prompt.setPlainText("On {topic}: {question}")
    assert shown.toPlainText().startswith("On sums: Which")
    user.ok()
    assert user.study.setup.asking.template == "On {topic}: {question}"


def test_the_outcome_can_be_left_to_raters(user, quiz):
    user.choose("Kind of outcome", "A written answer: text")
    user.choose("True outcome", "None")
    assert user.study.setup.outcome is None and "ratings or a judge" in user.text()


def test_a_pattern_is_asked_for_only_by_its_rule(user, quiz):
    user.click("Prompt and marking…")
    assert "regular expression" not in user.text()
    user.choose("What counts as right", "The answer is where a pattern says")
    user.type("Pattern", "Pick (.)")
    user.ok()
    assert (user.study.setup.asking.scorer, user.study.setup.asking.pattern) == ("pattern", "Pick (.)")
