"""From no file at all to two prompts compared on the user's own chatbot."""

import keyring
import pytest
from keyring.backends import fail
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit, QTableWidget, QTreeWidget

from tests.chat_mock import Mock, Raw
from workbench.domain.answers import Answers
from workbench.findings.messages.kept_replies import replies_kept
from workbench.sdk.chatbot_messages import not_tested, secrets_not_kept

pytestmark = pytest.mark.slow
KEY = "made-up-key-0123456789"


def chatbot(_, request):
    days = "30 days" if "Briefly" in request["ask"] else "A year"
    return Raw(200, {"id": "a1", "said": days, "sources": [{"text": "Returns take 30 days."}]})


def test_typed_questions_go_to_a_chatbot_under_two_prompts(user, monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    user.click("Type questions…")
    QGuiApplication.clipboard().setText("".join(f"How long to return item {n}?\t30 days\n" for n in range(6)))
    user.click("Paste")
    grid = user.find("Questions", QTableWidget)
    QTest.keyClick(grid, Qt.Key.Key_Return)
    assert grid.isVisible() and grid.currentRow() == 1
    user.ok()
    user.menu("Files", "Edit the questions")
    user.find("Questions", QTableWidget).item(0, 0).setText("How long to return a coat?")
    user.ok()
    assert user.study.cases().frame["question"][0] == "How long to return a coat?"
    user.click("Next: Models")
    with Mock(chatbot) as mock:
        user.menu("Other ways", "Your own chatbot")
        request = f'curl {mock.address}/ask -H \'X-Key: {KEY}\' -d \'{{"lang": "en", "ask": "Hi there"}}\''
        user.find("Example request", QPlainTextEdit).setPlainText(request)
        user.ok()
        assert user.sees(not_tested)
        user.click("Send a test")
        fields = user.find("Response", QTreeWidget)
        QTest.mouseClick(
            fields.viewport(),
            Qt.MouseButton.LeftButton,
            pos=fields.visualItemRect(fields.topLevelItem(1)).center(),
        )
        user.ok()
        assert user.sees(secrets_not_kept)
        user.click("Allow")
        user.click("Duplicate")
        user.find("Message", QPlainTextEdit).setPlainText("Briefly: {question}")
        assert user.find("The first case", QPlainTextEdit).toPlainText().startswith("Briefly: How long")
        user.ok()
        user.view.session.run()
        user.wait()
        user.click("Start the run")
        found = user.study.evaluation()
        assert [found.supplied.estimate(each.name, found.main).value for each in found.models] == [0, 1]
        assert Answers(user.study.file.read(user.study.run.entries[0].answers)).replies[0].passages
        before = len(mock.requests)
        user.view.session.run()
        user.wait()
        assert len(mock.requests) == before and user.sees(replies_kept, count=12)
        user.click("Ask again")
        user.click("Start the run")
        assert len(mock.requests) == before + 12 and not user.sees(replies_kept)
    assert KEY.encode() not in user.study.file.path.read_bytes()
