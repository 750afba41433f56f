"""What each model is sent: its own prompt, shared documents, conversations, tools, and only what changed."""

import json

import pandas as pd
import pytest

from tests.chat_mock import Raw, completion
from tests.messages import has, refused
from workbench.domain import messages
from workbench.domain.language import own_prompt, prompts
from workbench.domain.setup import OwnPrompt
from workbench.engine.host.protocol import StopSignal
from workbench.findings import kept_replies
from workbench.findings.messages.history import not_asked_again
from workbench.findings.messages.kept_replies import replies_kept
from workbench.intake import typed_questions
from workbench.intake.messages.conversations import left_whole, question_missing
from workbench.intake.reading import from_frame, read_table
from workbench.sdk import Conversation, Loader
from workbench.workspace import running
from workbench.workspace.cases import edit_cases
from workbench.workspace.models import edit_models, model_prompts, servers
from workbench.workspace.results.history import history_of
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

SUMS = {"question": [f"Case {n}: what is 3 + 4?" for n in range(6)], "topic": "sums", "y": 7}
ARTICLES = [f"Article {n} says that parcels take {n} days to arrive. " * 4 for n in range(2)]
TOOLS = [{"type": "function", "function": {"name": "get_order", "parameters": {"type": "object"}}}]


@pytest.fixture
def study(tmp_path, registry):
    made = Study.create(tmp_path / "s.study", registry)
    yield made
    made.close()


@pytest.fixture
def served(registry, mock):
    return registry.get(Loader, "chat-server").load(mock.address, {"model": "m", "retries": 0})


def opened(study, table):
    study.change(edit_cases.with_guesses(study, edit_cases.with_table(study, study.setup, table)))
    return prompts.conversations(study.cases())


def lines(tmp_path, records):
    (path := tmp_path / "chats.jsonl").write_text("\n".join(map(json.dumps, records)))
    return read_table(path)


def said(role, content, **more):
    return {"role": role, "content": content, **more}


def call(order):
    function = {"name": "get_order", "arguments": json.dumps({"order": order})}
    return said("assistant", None, tool_calls=[{"id": "c1", "type": "function", "function": function}])


def accuracy(study, name):
    return study.evaluation().supplied.estimate(name, study.evaluation().main).value


@pytest.mark.parametrize(
    ("name", "sent"), [("context", True), ("help_article", True), ("Hilfetext", True), ("rubric", False)]
)
def test_a_document_that_questions_share_goes_with_each(name, sent, study):
    columns = {"question": SUMS["question"], name: ARTICLES * 3, "answer": [f"{n} days" for n in range(6)]}
    asked = opened(study, from_frame(pd.DataFrame(columns), "cases"))
    assert [each.documents for each in asked] == [(each,) * sent for each in ARTICLES * 3]


def test_a_duplicate_is_asked_in_its_own_way(study_of, served, mock):
    study = study_of(SUMS, task="number-answer", sources=[("m", served)], baselines=False)
    setup = model_prompts.with_duplicate(study, study.setup, "m")
    own = OwnPrompt(template="Of {topic}: {question}", instruction="Be brief.")
    study.change(model_prompts.with_prompt(study, setup, "m (2)", own))
    mock.script = lambda prompt, _: "7" if prompt.startswith("Of sums: Case") and "brief" in prompt else "8"
    running.run_now(study)
    assert (accuracy(study, "m"), accuracy(study, "m (2)")) == (0, 1)
    assert "Of {topic}" in study.run.facts["m (2)"].description
    study.change(model_prompts.with_prompt(study, study.setup, "m", own))
    assert study.out_of_date


def test_an_own_prompt_wraps_a_scenarios_request_and_keeps_its_instruction(study_of):
    cases, own = (
        study_of(SUMS, task="number-answer").cases(),
        OwnPrompt(template="{document} | {question}", instruction="x"),
    )
    made = Conversation("Why?", documents=("Because.",), instruction="Yes or no.")
    (asked,) = own_prompt.applied(own, cases, pd.DataFrame({prompts.CONVERSATION: [made.to_json()]}), [made])
    assert asked.text == "Because. | Why?\n\nYes or no."
    with refused(messages.prompt_shows_outcome):
        own_prompt.check(OwnPrompt(template="{question} {y}"), cases)
    with refused(messages.prompt_lacks_question):
        own_prompt.check(OwnPrompt(template="Be brief."), cases)


def test_a_conversation_is_sent_as_it_was_held_without_its_last_turn(study, tmp_path):
    start = [said("system", "Be kind."), said("user", "Hi"), said("assistant", "Hello!")]
    held = [[*start, said("user", f"Is {n} in?"), said("assistant", "Yes")] for n in range(4)]
    asked = opened(study, lines(tmp_path, [{"messages": each} for each in held]))
    assert [each.messages() for each in asked] == [each[:-1] for each in held]
    assert study.setup.task == "text-answer" and set(study.cases().frame[study.setup.outcome]) == {"Yes"}


def test_earlier_calls_and_their_results_are_sent_too(study, tmp_path):
    held = [said("user", [{"type": "text", "text": "Where is A1?"}]), call("A1"), said("tool", "Sent")]
    (asked,) = opened(
        study, lines(tmp_path, [{"messages": [*held, said("assistant", "On its way")], "tools": TOOLS}])
    )
    question, called, result = Conversation.from_json(asked.to_json()).messages()
    assert question == said("user", "Where is A1?") and json.loads(asked.tools) == TOOLS
    assert called["tool_calls"][0]["function"] == call("A1")["tool_calls"][0]["function"]
    assert result == said("tool", "Sent", tool_call_id=called["tool_calls"][0]["id"])


def test_a_servers_tool_call_is_marked_against_the_expected_one(study, served, mock, tmp_path):
    records = [
        {"messages": [said("user", f"Where is A{n}"), call(f"A{n}")], "tools": TOOLS} for n in range(4)
    ]
    fill(study, lines(tmp_path, records), Request(sources=[("m", served)], baselines=False))
    mock.script = lambda prompt, _: completion(
        None, "tool_calls", tool_calls=call(prompt[-2:].replace("3", "9"))["tool_calls"]
    )
    running.run_now(study)
    assert accuracy(study, "m") == 0.75 and mock.requests[0]["tools"] == TOOLS
    first = study.evaluation().supplied.scored("m").reply[0]
    assert json.loads(first) == {"name": "get_order", "arguments": {"order": "A0"}}


def test_conversations_are_read_from_parquet_too(study, tmp_path):
    records = [
        {"messages": [said("user", f"Where is A{n}"), call(f"A{n}")], "tools": TOOLS} for n in range(4)
    ]
    pd.DataFrame(records).to_parquet(tmp_path / "chats.parquet")
    first = opened(study, read_table(tmp_path / "chats.parquet"))[0]
    assert (first.prompt, json.loads(first.tools)) == ("Where is A0", TOOLS)


def test_conversations_that_are_classed_or_unreadable_stay_whole(tmp_path):
    held = [said("user", "Hi"), said("assistant", "Go away")]
    assert "messages" in lines(tmp_path, [{"messages": held, "label": "rude"}]).frame
    pictured = lines(tmp_path, [{"messages": [said("user", [{"type": "image_url"}])]}])
    assert "messages" in pictured.frame and has(pictured.notes, left_whole)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1. Why, then?\n\n2. How?", [["Why, then?"], ["How?"]]),
        ('Why?\t"So\nit is"\r\nHow?\t6%\r\n', [["Why?", "So\nit is"], ["How?", "6%"]]),
        ("id\tAnswer\tcustomer_question\n1\tSo\tWhy?", [["Why?", "So", ""]]),
    ],
)
def test_pasted_questions_are_read(text, rows):
    assert typed_questions.pasted(text) == rows


def test_typed_questions_make_a_study(study):
    (asked,) = opened(study, typed_questions.as_table([["Why?", "007", "So."], ["", "", ""]]))
    assert (asked.prompt, asked.documents) == ("Why?", ("So.",))
    assert list(study.cases().frame[study.setup.outcome]) == ["007"]
    with refused(question_missing, row=2):
        typed_questions.as_table([["Why?", "", ""], ["", "So", ""]])


@pytest.mark.slow
def test_run_asks_only_what_changed_or_failed_and_asking_again_asks_all(study, mock):
    def calls(afresh=False):
        before, told = len(mock.requests), servers.forecasts(study, study.setup, afresh=afresh)
        study.record(running.execute(study, study.setup, StopSignal(), lambda _: None, afresh=afresh))
        study.tidy()
        assert sum(each.calls for each in told) == len(mock.requests) - before
        return len(mock.requests) - before

    rows = [[f"Case {n}: what is 3 + 4?", "7", ""] for n in range(6)]
    fill(study, typed_questions.as_table(rows), Request(servers=[(mock.address, "m")], baselines=False))
    study.trust.allow(study.setup.models[0], remember=False)
    mock.script = lambda prompt, _: Raw(400) if "Case 2" in prompt else "7"
    assert calls() == 6 and study.run.kept is None
    mock.script, first = lambda *_: "7", study.run.finished
    assert calls() == 1 and accuracy(study, "m") == 1
    study.change(
        edit_cases.with_new_cases(study, study.setup, typed_questions.as_table([["3 + 4?", "7", ""], *rows]))
    )
    study.change(edit_models.with_name(study.setup, "m", "old"))
    assert calls() == 1
    setup = model_prompts.with_duplicate(study, study.setup, "old", "new")
    study.change(model_prompts.with_prompt(study, setup, "new", OwnPrompt(), "Be brief."))
    assert (calls(), calls()) == (7, 0) and study.run.kept.since < first
    assert has([each.message for each in kept_replies.findings(study.evaluation())], replies_kept, count=14)
    assert has([each.message for each in history_of(study, len(study.runs) - 2).findings], not_asked_again)
    assert calls(afresh=True) == 14 and study.run.kept is None
