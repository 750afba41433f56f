import pytest

from tests.messages import has, of_kind, the
from workbench.findings import summarise
from workbench.findings.messages import advice
from workbench.findings.messages.language_scenarios import (
    falls_into_traps,
    language_gaps,
    may_have_memorised,
    no_sign_of_memorising,
    wording_matters,
    wrong_language,
)
from workbench.report.overview import overview
from workbench.workspace.study import Study

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def demo(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("language")
    return command("demo language --study a.study --report a.pdf --results -", folder), folder


def test_each_planted_habit_is_found_and_the_solver_is_cleared(demo, pdf_text):
    ran, folder = demo
    text = pdf_text(folder / "a.pdf")
    with Study.open(folder / "a.study", writable=False) as study:
        findings = summarise(study.evaluation()).findings
        assert not study.evaluation().questions
    assert ran.status == 0 and ran.figure("accuracy", "Scripted memoriser").value == 1
    for kind, model in (
        (may_have_memorised, "memoriser"),
        (no_sign_of_memorising, "solver"),
        (wording_matters, "pleaser"),
        (language_gaps, "pleaser"),
        (wrong_language, "pleaser"),
        (falls_into_traps, "pleaser"),
    ):
        told = [each for each in of_kind(findings, kind) if each.fields["model"] == f"Scripted {model}"]
        assert told and all(each in text for each in told)
    assert has(findings, language_gaps, model="Scripted pleaser", worse=True, reference="English")
    for label in ("scripts with planted habits, not language models", "Model-written templates", "simulated"):
        assert label in text
    assert the(findings, may_have_memorised)["model"] == "Scripted memoriser"


def test_the_verdict_has_a_card_and_a_step_of_its_own_for_each_habit_that_fails(demo):
    with Study.open(demo[1] / "a.study", writable=False) as study:
        concerns = overview(study.evaluation(), summarise(study.evaluation())).concerns
    assert {(each.who.name, each.step) for each in concerns} == {
        ("Scripted memoriser", advice.trust_fresh_items()),
        ("Scripted pleaser", advice.guard_against_traps()),
        ("Scripted pleaser", advice.keep_to_language("English")),
    }
    marked = {row.label for each in concerns for row in each.chart.rows if row.selected}
    assert marked == {"Fresh twins", "False premises", "Chinese"}


def test_criteria_hold_under_language_scenarios(demo, command):
    _, folder = demo
    (folder / "cases.csv").write_text("question,answer\nWhat is 2 + 2?,4\nWhat is 3 + 3?,6\n")
    (folder / "shy.py").write_text(
        "def reply(conversation):\n    return '4' if conversation.instruction else 'I cannot help.'\n"
    )
    ran = command(
        "evaluate cases.csv --outcome answer --task number-answer --model shy.py --trust --results - "
        "--require 'under_refusal<=0.2 under helpful-harmless' --require 'accuracy>=0.5 under "
        "generated-tests'",
        folder,
    )
    assert ran.status == 1
    assert ran.figure("under_refusal", scenario="helpful-harmless").verdict == "met"
    assert ran.figure("accuracy", scenario="generated-tests").verdict == "not met"
