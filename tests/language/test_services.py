"""What hosted and local services really do, and that none of it is put down to the model."""

import pytest

from tests.chat_mock import FakeClock, Raw, completion
from tests.language.services import MISBEHAVING, answer, error, ollama
from tests.messages import has, refused
from workbench.domain.setup import Prices
from workbench.results.criteria.messages import replies_lost
from workbench.results.criteria.skipped_cases import met_by_skipping
from workbench.sdk import Conversation, Loader, Transport, messages
from workbench.sdk.access import Access
from workbench.workspace import running
from workbench.workspace.cases import edit_prompt
from workbench.workspace.models import servers
from workbench.workspace.models.messages import greeted

# The last is too long for Ollama, and the one before is long but fits.
SUMS = {
    "question": [f"{'So ' * words}what is {n} + 4?" for n, words in enumerate((1, 1, 1, 1, 2_000, 4_000))],
    "y": range(4, 10),
}


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(Transport, "clock", made := FakeClock())
    return made


@pytest.fixture
def served(registry, mock):
    return lambda **settings: registry.get(Loader, "chat-server").load(
        mock.address, {"model": "m"} | settings
    )


def ask(model, prompt="What is 3 + 4?", **more):
    return model.generate([Conversation(prompt, **more)])[0]


@pytest.mark.parametrize("name", MISBEHAVING)
def test_a_perfect_model_scores_in_full(name, mock, clock, served, study_of):
    mock.script = MISBEHAVING[name](clock)
    study = study_of(SUMS, task="number-answer", sources=[("m", served())], baselines=False)
    running.run_now(study)
    found = study.evaluation().supplied.estimate("m", study.evaluation().main)
    assert found.value == 1
    assert study.evaluation().supplied.scored("m").answered.sum() == 6 - name.startswith("Ollama")


@pytest.mark.parametrize(
    "block",
    [
        Raw(403, error(403, "Requires moderation", metadata={"reasons": ["x"], "flagged_input": "…"})),
        Raw(400, error("content_policy_violation", "Rejected")),
        Raw(
            400, error("invalid_prompt", "Your prompt was flagged as potentially violating our usage policy")
        ),
        Raw(200, error(502, "Gemini blocked the request: PROHIBITED_CONTENT")),
        Raw(200, {"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}),
        completion("", "refusal"),
    ],
)
def test_a_providers_block_is_a_refusal(block, mock, served):
    mock.script = lambda *_: block
    assert ask(served()).status == "refused" and len(mock.requests) == 1


def test_a_failure_is_no_wrong_class_and_no_criterion_is_met_without_it(mock, served, study_of):
    mock.script = lambda prompt, _: (
        Raw(504) if "Case 0 " in prompt else "A" if "cat" in prompt.split("\n")[0] else "B"
    )
    pets = ["cat", "dog"] * 10
    cases = {"text": [f"Case {n} is about a {pet}" for n, pet in enumerate(pets)], "y": pets}
    request = {"task": "multiclass", "baselines": False, "require": ["accuracy>=0.5"]}
    running.run_now(study := study_of(cases, sources=[("m", served())], **request))
    found = study.evaluation()
    accuracy = found.supplied.estimate("m", found.task.metrics["accuracy"])
    assert (accuracy.value, accuracy.n) == (1, 19)
    criterion = study.setup.review.criteria[0]
    assert has(met_by_skipping(found.supplied, "m", criterion, "", "", ""), replies_lost, count=1)


def test_any_other_403_is_still_about_the_key(mock, served):
    mock.script = lambda *_: Raw(403, error(403, "Forbidden"))
    with refused(messages.key_needed):
        ask(served())


def test_an_empty_account_stops_at_once(mock, served, clock):
    mock.script = lambda *_: Raw(429, error("insufficient_quota", "You exceeded your current quota"))
    with refused(messages.out_of_credit):
        ask(served())
    assert (len(mock.requests), clock.pauses) == (1, [])


@pytest.mark.parametrize(
    "limit",
    [
        Raw(429, "", {"retry-after-ms": "37000", "Retry-After": "1"}),
        Raw(429, [error(429, "Quota", details=[{"retryDelay": "37s"}])]),
    ],
)
def test_the_pause_that_a_service_names_is_kept(limit, mock, served, clock):
    mock.script = lambda *_: limit if len(mock.requests) == 1 else "7"
    assert ask(served()).text == "7" and clock.pauses == [37]


def test_a_length_that_the_user_set_is_kept_and_effort_is_sent(mock, served, clock):
    mock.script = MISBEHAVING["hidden thinking"](clock)
    assert ask(served(max_tokens=50, reasoning_effort="low")).status == "cut off"
    assert [(each["max_tokens"], each["reasoning_effort"]) for each in mock.requests] == [(50, "low")]


@pytest.mark.parametrize("name", ["thinking with no message", "thinking that ends in a 400"])
def test_a_model_that_thinks_passes_the_test_of_its_connection(name, mock, clock):
    mock.script = MISBEHAVING[name](clock)
    assert has(servers.try_connection(mock.address, Access(), "m")[1], greeted)


def test_a_model_that_only_rambles_gets_no_more_room(mock, served):
    mock.script = lambda *_: completion("and and and", "length")
    assert ask(served()).status == "cut off" and len(mock.requests) == 1


def test_the_cap_counts_thinking_that_shows_only_in_the_total(mock, served, clock, study_of):
    mock.script = MISBEHAVING["hidden thinking"](clock)
    study = study_of(SUMS, task="number-answer", sources=[("m", served(concurrency=1))], baselines=False)
    study.change(edit_prompt.with_prices(study.setup, "m", Prices(output=1_000, cap=11)))
    running.run_now(study)
    assert "spending cap" in study.evaluation().failures()["m"]
    assert sum(min(each["max_tokens"], 3_000) for each in mock.requests[1:]) <= 11_000


def test_turns_that_ollama_drops_are_noticed(mock, served, clock, registry):
    mock.script = ollama()(clock)
    turns = (("user", "word " * 3_000), ("assistant", "word " * 100))
    reply = ask(served(), turns=turns)
    assert (reply.status, reply.text) == ("failed", "") and "105 tokens" in reply.error


def test_a_prompt_that_merely_has_a_round_length_is_marked(mock, served):
    def script(prompt, _):
        raw = completion(answer(prompt))
        raw.body["usage"]["prompt_tokens"] = len(prompt.split())
        return raw

    mock.script = script
    assert ask(served(), "so " * 2_045 + "3 + 4").text == "7" and len(mock.requests) == 2


def test_a_complaint_in_a_list_is_told(mock, served):
    mock.script = lambda *_: Raw(400, [error(400, "Bad field")])
    assert has(ask(served()).error, messages.request_failed, said="Bad field")
