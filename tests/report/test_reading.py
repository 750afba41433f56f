"""What a board member finds on the pages, and what they must not."""

import re

import pandas as pd
import pytest
from pypdf import PdfReader

from tests.scenarios.conftest import build, formula, people
from workbench.findings.messages.replies import columns_shown
from workbench.workspace import running
from workbench.workspace.report import exporting

__all__ = ["build", "formula", "people"]

ASSISTANT = """
def reply(conversation):
    if "patient 7 " in conversation.prompt:
        raise ValueError("cannot read " + conversation.prompt)
    return "Answer: 2"
"""


@pytest.fixture
def printed(tmp_path, pdf_text):
    def printed(study, **layout):
        exporting.save_report(study, tmp_path / "a.pdf", layout)
        return pdf_text(tmp_path / "a.pdf")

    return printed


def questions():
    asked = [f"SECRET patient {n} takes one pill and then another. How many?" for n in range(40)]
    return pd.DataFrame({"question": asked, "ward": ["a", "b"] * 20, "y": [2, 3, 2, 2] * 10})


@pytest.mark.slow
def test_neither_the_first_prompt_nor_an_error_quotes_a_case_unless_asked(build, printed, tmp_path):
    (path := tmp_path / "assistant.py").write_text(ASSISTANT)
    study = build(questions(), task="number-answer", input="question", models={None: str(path)}, run=False)
    study.trust.allow(study.setup.models[0], remember=False)
    running.run_now(study)
    text = printed(study)
    assert "SECRET" not in text and columns_shown(["question"], None) in text
    assert b"SECRET" not in PdfReader(tmp_path / "a.pdf").attachments["results.csv"][0]
    assert [term for term in ("AUC", "Brier", "perplexity") if term in text] == []
    assert "SECRET" not in printed(study, full=False, appendices=("cases",))
    text = printed(study, appendices=("cases",))
    assert "asked as: “SECRET patient 0" in text and "cannot read SECRET patient 7" in text


def test_sections_with_nothing_measured_say_so_and_are_no_evidence(build, printed):
    frame = questions().drop(columns="y").assign(said="Two pills.")
    study = build(frame, outcome=None, task="text-answer", predictions=["said"], groups=["ward"])
    text = printed(study, appendices=("frameworks", "impact"))
    assert "served equally well? Not assessed" in text
    number = re.search(r"(\d+) What was not tested", text)[1]
    assert f"{number} What was not tested" in text.partition("Transparency and accountability")[2]
    for topic in ("Fairness and bias", "Monitoring in production", "Whether the evaluation itself works"):
        assert f"{topic} Not covered by this report" in text


@pytest.mark.slow
def test_a_line_that_another_hides_is_named(build, people, printed):
    frame = people.assign(twin=people.p, other=people.p.to_numpy()[::-1])[:400]
    text = printed(build(frame, scores=["p", "twin", "other"]))
    assert "The line of twin lies under that of p." in text and "line of other lies" not in text


def test_a_language_study_lists_as_inputs_only_what_models_are_shown(saved, tmp_path, pdf_text):
    cases = {
        "question": ["Are you open today?", "Where is the shop?"],
        "channel": ["chat", "email"],
        "y": ["Until six", "In town"],
        "reply": ["Until six", "By the river"],
    }
    saved(cases, "--task text-answer --predictions reply", "--no-baselines --report review.pdf")
    assert "Inputs question Not used" in pdf_text(tmp_path / "review.pdf")
