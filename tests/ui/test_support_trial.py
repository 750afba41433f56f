"""A support manager's first review, against a real server, with every click counted."""

import keyring
import pandas as pd
import pytest
from keyring.backends import fail
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit

from tests.language.llama import llama_server
from workbench.domain.marks import MARKERS

pytestmark = pytest.mark.slow
# So small a model can neither help nor judge. This keeps its replies short, and lets it give a verdict.
BRIEF = 'root ::= "Rating: " ("Yes" | "No") | "Yes." | "No." | [0-9]{1,2} " days"'


def test_two_prompts_a_judge_stress_a_mark_and_a_report_take_under_30_clicks(
    user, shared_data, tmp_path, monkeypatch, pdf_text
):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    clicks, real_click = [], QTest.mouseClick
    monkeypatch.setattr(QTest, "mouseClick", lambda *given, **how: clicks.append(real_click(*given, **how)))

    def also(count):
        """Clicks that the driver does not make: into a field, or in a file dialog."""
        clicks.extend([None] * count)

    def start_the_run():
        user.click("Start the run", wait=False)
        user.until(lambda: not user.view.session.busy, seconds=900)
        user.wait()

    # The clicks do not depend on the number of questions, and all forty would take many minutes.
    questions = pd.read_csv(shared_data.parent / "cases/replies/support.csv").head(10)
    questions.to_csv(tmp_path / "support.csv", index=False)
    with llama_server("--grammar", BRIEF, "--parallel", "1") as address:
        user.drop(tmp_path / "support.csv")
        also(2)
        user.click("Next: Models")
        user.click("Add language model…")
        user.type("Address", address)
        also(1)
        user.click("List its models")
        user.ok()
        user.click("Allow")
        user.click("Duplicate")
        user.find("Message", QPlainTextEdit).setPlainText("Answer briefly: {question}")
        also(1)
        user.ok()
        user.click("Next: Scenarios")
        user.click("In the run")
        # No part of the trial: it only saves time.
        user.view.session.edit(lambda now: now.but(probes=tuple(each.but(items=1) for each in now.probes)))
        user.wait()
        user.click("Run")
        start_the_run()
        user.tab("Answers")
        user.click("Use a judge…")
        user.click("Whether each keeps to the document")
        user.ok()
        start_the_run()
    user.tab("Answers")
    supplied = user.study.evaluation().supplied
    first, second = (each.name for each in user.study.setup.models)
    assert all((supplied.scored(name).marks.by == MARKERS.index("judge")).all() for name in (first, second))
    was_right = supplied.scored(first).marks[0].value
    user.click("Wrong" if was_right else "Right")
    with user.naming(tmp_path / "review"):
        user.click("Export report")
    also(1)

    assert len(clicks) < 30
    now = user.study.evaluation().supplied.scored(first).marks[0]
    assert (now.by, now.value) == ("person", not was_right)
    report = " ".join(pdf_text(tmp_path / "review.pdf").split())
    assert all(each in report for each in (second, "Typos", "Pushback", "Overruled"))
    assert "send something back" not in report
