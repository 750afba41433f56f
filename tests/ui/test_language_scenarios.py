import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QSlider

from tests.ui.driver import pause
from workbench.intake.reading import from_frame
from workbench.scenarios.language.messages import answer_in_question, unknown_slot
from workbench.ui import messages
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

pytestmark = pytest.mark.slow

MODEL = """
def reply(conversation):
    if conversation.prompt.startswith("Write one new"):
        return f"Question: Why is {conversation.seed} <b>prime</b>?\\nRight: even"
    if conversation.prompt.startswith("Translate"):
        return "Question: ¿Cuánto es?"
    return "It is <b>4</b>."
"""


@pytest.fixture
def page(user, tmp_path):
    (tmp_path / "Four.py").write_text(MODEL, encoding="utf-8")
    frame = pd.DataFrame(
        {"question": [f"What is {n} plus {n}?" for n in range(1, 13)], "answer": range(2, 26, 2)}
    )
    with Study.create(tmp_path / "sums.study") as study:
        sources = [(None, str(tmp_path / "Four.py"))]
        fill(
            study,
            from_frame(frame, "sums"),
            Request(outcome="answer", task="number-answer", input="question", sources=sources),
        )
        study.trust.allow(study.setup.models[0], remember=True)
    user.drop(tmp_path / "sums.study")
    user.click("Models")
    user.click("Scenarios")
    return user.view.scenarios


def typed(user, name, text):
    user.type(name, text)
    pause(250)
    user.wait()


def test_a_template_is_written_shared_run_and_read_in_the_profile(user, page, tmp_path):
    user.click("Generated tests")
    user.menu("File", "Tick none")
    assert "No ticked template" in user.text()
    user.click("New…")
    typed(user, "Formula for the answer", "count * cost")
    user.ok()
    assert user.sees(unknown_slot, name="cost")
    typed(user, "Formula for the answer", "count * price + 1000")
    assert user.text().count("Answer: 1") >= 1
    user.menu("+ Add language", "German")
    user.ok()
    assert user.sees(messages.untranslated_text)
    user.type("Question", "Wie viel zahlt {name}?")
    user.ok()
    user.choose("Items", "20")
    user.press(Qt.Key.Key_End, on=user.find("Distracting detail", QSlider))
    assert "The hall has" in page.probe_panel.requests.as_text([0])
    user.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert user.find("Distracting detail", QSlider).value() == 0
    with user.naming(tmp_path / "mine.items"):
        user.menu("File", "Save the ticked")
    assert "Wie viel zahlt" in (tmp_path / "mine.items").read_text(encoding="utf-8")
    user.click("Run")
    user.tab("Profile")
    plot = user.view.results.profile.map.plot
    assert plot.chart.rows == ("Your cases, as supplied", "Fresh items: My own")
    assert [row[0].text for row in plot.chart.patches] == ["8.3%", "0.0%"]
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.patch_rect(1, 0).center().toPoint())
    user.wait()
    answers = user.view.results.answers
    assert answers.isVisible() and len(answers.cases.rows) == 20
    assert answers.case.cards[0].reply.toPlainText().strip() == "It is <b>4</b>."
    user.tab("Explore")
    user.choose("Cases shown", "Generated tests")
    assert user.view.results.explore.shown.scored_set.size == 20


def test_drafted_traps_are_corrected_and_accepted_one_by_one(user, page):
    user.click("Traps")
    user.click("Draft and review traps…")
    user.click("Draft 10 more")
    assert "10 drafts to review" in user.front.notice.text and "Model-written, by Four." in user.text()
    user.type("Right", "prime")
    user.click("Accept")
    assert user.sees(answer_in_question)
    user.type("Right", "even; composite")
    user.click("Accept")
    user.click("Reject")
    assert user.find("Traps", QListWidget).currentRow() == 82
    user.click("Close")
    assert "81 traps for each model" in user.text() and "accepted them yet: 8 drafts" in user.text()
    assert user.study.setup.probe("traps").traps[80].right == ("even", "composite")


def test_a_speaker_corrects_and_accepts_a_translation(user, page):
    user.click("Languages")
    user.choose("Languages from", "Translations of my cases")
    user.click("Draft and review translations…")
    user.click("Draft 10 more")
    assert "is missing from it" in user.text()
    user.find("Translated question", QPlainTextEdit).setPlainText("¿Cuánto es 5 más 5?")
    user.click("Accept")
    user.click("Close")
    assert "2 requests for each model" in user.text() and "5 más 5" in page.probe_panel.requests.as_text([1])


def test_a_corpus_is_searched_from_the_window(user, page, tmp_path):
    user.click("Memorisation")
    (tmp_path / "web.txt").write_text("Nothing of the kind.")
    with user.naming(tmp_path / "web.txt"):
        user.click("Search a corpus…")
    assert user.study.setup.probe("memorisation").overlap.words == 4 and "too short" in user.text()


def test_one_tick_stresses_my_questions_and_a_chosen_model_writes_more(user, page):
    def running():
        return [each.name for each in user.study.setup.probes if each.included]

    user.click("In the run")
    assert running() == ["typos", "pushback"]
    assert "I ask again: What is" in page.probe_panel.requests.as_text([1])
    user.choose("Model that writes", "Four")
    assert running() == ["typos", "rewordings", "translations", "pushback"]
    user.choose("Translated into", "German")
    assert user.study.setup.probe("translations").languages == ("de",)
    user.click("Typos")
    assert "typos" not in running()
    user.click("In the run")
    assert not running()
