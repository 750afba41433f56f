"""SmolLM2 behind a real llama.cpp server, and models that run on this computer through transformers."""

import math
import os
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.language.judged import support
from tests.language.llama import llama_server
from workbench.domain.answers import Answers
from workbench.domain.message import in_full
from workbench.sdk import Conversation, Loader, access
from workbench.workspace.models import servers
from workbench.workspace.study import Study

pytestmark = pytest.mark.slow
SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CAPITALS = {"France": "Paris", "Italy": "Rome", "Japan": "Tokyo", "Germany": "Berlin"}
QUESTION = Conversation("What is the capital of France?")


@pytest.fixture(scope="module")
def llama():
    with llama_server() as address:
        yield address


def local(registry, name, **settings):
    pytest.importorskip("transformers")
    if not os.environ.get("WORKBENCH_TEST_LLAMA"):
        pytest.skip("models are downloaded only where WORKBENCH_TEST_LLAMA is set")
    return registry.get(Loader, "hugging-face").load(name, settings)


@pytest.fixture
def capitals(tmp_path):
    cases = {
        "question": [f"What is the capital of {name}?" for name in CAPITALS],
        "y": list(CAPITALS.values()),
    }
    pd.DataFrame(cases | {"options": "Paris|Rome|Tokyo|Berlin"}).to_csv(tmp_path / "c.csv", index=False)
    return "evaluate c.csv --outcome y --task choice --results -"


def test_llama_cpp_serves_as_a_judge(llama, command, tmp_path):
    # So small a model cannot judge. This shows only that it is asked, and that what it says is kept.
    pd.DataFrame(support(3, bot={1})).to_csv(tmp_path / "c.csv", index=False)
    options = f"--predictions bot --judge {llama}=smol --setting judge.max_tokens=30 --answers a.csv"
    assert command(f"evaluate c.csv --outcome y --task text-answer {options}", tmp_path).status == 0
    table = pd.read_csv(tmp_path / "a.csv")
    assert list(table.marked_by) == ["judge"] * 3 and not table.reason.str.contains("failed", na=False).any()


def test_a_study_runs_against_llama_cpp(llama, command, tmp_path, pdf_text):
    # So small a model guesses, and its guesses vary with the server's batches and the processor. So the right
    # city takes each place in turn, and the figures are checked against the replies that it did give.
    cities = list(CAPITALS.values())
    cases = pd.DataFrame(
        {"question": f"What is the capital of {land}?", "y": city, "options": "|".join(np.roll(cities, turn))}
        for land, city in CAPITALS.items()
        for turn in range(4)
    )
    cases.to_csv(tmp_path / "c.csv", index=False)
    assert servers.try_connection(llama, access.Access(), "smol")[0] == ["smol"]
    # Three tokens hold "B. Rome" but no sentence, which the simple marking below could not read.
    options = f"--server {llama}=smol --setting smol.max_tokens=3 --price smol=1,2 --cost"
    outputs = "--results - --report r.pdf --study s.study"
    ran = command(f"evaluate c.csv --outcome y --task choice {options} {outputs}", tmp_path)
    assert ran.status == 0

    with Study.open(tmp_path / "s.study") as study:
        replies = Answers(study.file.read(study.run.entry("smol", study.run.sets[0]).answers)).replies
    right, misses = [], []
    for case, reply in zip(cases.itertuples(), replies, strict=True):
        letter, log_probability = reply.tokens[0]
        chosen = dict(zip("ABCD", case.options.split("|"), strict=True)).get(letter)
        if chosen and reply.text.removeprefix(letter).strip(". ") not in set(cities) - {chosen}:
            right.append(chosen == case.y)
            misses.append((math.exp(log_probability) - right[-1]) ** 2)
    assert any(right)
    assert (ran.figure("accuracy").n, ran.figure("accuracy").value) == (16, sum(right) / 16)
    assert ran.figure("brier").value == pytest.approx(np.mean(misses))
    assert all(ran.figure(name).value > 0 for name in ("latency_ms", "tokens_per_s", "price_per_1000"))
    assert "to the words of its answer" in pdf_text(tmp_path / "r.pdf")


def test_llama_cpp_and_transformers_give_the_same_reply(llama, registry):
    served = registry.get(Loader, "chat-server").load(llama, {"model": "smol", "max_tokens": 5})
    (theirs, too_long), (ours,) = (
        served.generate([QUESTION, Conversation("word " * 3_000)]),
        local(registry, SMOL, max_tokens=5).generate([QUESTION]),
    )
    assert (ours.text, ours.status, ours.input_tokens) == (theirs.text, "cut off", theirs.input_tokens)
    assert dict(ours.tokens) == pytest.approx(dict(theirs.tokens), abs=0.1)
    assert too_long.status == "failed" and "context" in in_full(too_long.error)


def test_perplexity_is_the_mean_surprise_at_each_next_token(registry):
    model = local(registry, SMOL, max_tokens=1)
    tokens = model._tokenizer(QUESTION.prompt, return_tensors="pt").input_ids
    steps = [
        model._network(tokens[:, :n]).logits[0, -1].softmax(-1)[tokens[0, n]].item()
        for n in range(1, tokens.shape[1])
    ]
    assert math.exp(model.generate([QUESTION])[0].prompt_loss) == pytest.approx(
        math.prod(steps) ** (-1 / len(steps)), rel=1e-3
    )


def test_a_study_runs_a_sequence_to_sequence_model(registry, command, capitals, tmp_path):
    (reply,) = local(registry, "google/flan-t5-small").generate(
        [Conversation("What is the capital of France?")]
    )
    assert (
        reply.text
        and "".join(piece for piece, _ in reply.tokens) == reply.text
        and reply.status == "complete"
        and reply.prompt_loss is None
    )
    ran = command(f"{capitals} --model google/flan-t5-small", tmp_path)
    assert (ran.status, ran.figure("failed_share").value, ran.figure("ece").n) == (0, 0, 4)


def test_llama_cpp_takes_tools_and_says_when_a_prompt_is_too_long(llama, registry):
    served = registry.get(Loader, "chat-server").load(llama, {"model": "smol", "max_tokens": 5})
    steps = (("call", '{"name": "capital", "arguments": {"of": "France"}}'), ("tool", "Paris"))
    tools = '[{"type": "function", "function": {"name": "capital", "parameters": {"type": "object"}}}]'
    called, long = served.generate(
        [replace(QUESTION, tools=tools, steps=steps), Conversation("word " * 3_000)]
    )
    assert called.status in ("complete", "cut off") and long.status == "failed"
