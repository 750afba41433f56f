"""Any chatbot behind HTTP, from an example of its request."""

import json

import pytest

from tests.chat_mock import FakeClock, Raw
from tests.messages import has, refused
from workbench.intake.example_request import read_example
from workbench.sdk import Conversation, Loader, Transport, address_secrets, chatbot_messages, response_fields
from workbench.workspace.models import chatbots

KEY, HOOK = "made-up-key-0123456789", "0a1b2c3d-made-up-webhook-4e5f"
BODY = {"query": "It's late?", "user": "me"}
ANSWERED = {"id": 4, "data": {"answer": "7"}, "sources": [{"id": 1, "text": "a b"}, {"id": 2, "text": "c d"}]}


@pytest.fixture
def chatbot(registry, monkeypatch):
    monkeypatch.setattr(Transport, "clock", FakeClock())

    def chatbot(spec):
        return registry.get(Loader, "chatbot").load(address_secrets.with_secrets(spec.source), spec.settings)

    return chatbot


def made(text, reply="data.answer"):
    example = read_example(text)
    return chatbots.with_fields(
        chatbots.from_example(example, next(iter(chatbots.places(example)))), reply, None
    )


@pytest.mark.parametrize(
    "text",
    [
        """curl -sX POST 'http://127.0.0.1/a' \\\n -H 'X-Key: k' """
        """-d '{"query": "It'\\''s late?", "user": "me"}' | jq""",
        """curl 'http://127.0.0.1/a' -H 'X-Key: k' """
        """--data-raw $'{"query":"It\\'s late?","user":"me"}' --compressed""",
        'curl ^"http://127.0.0.1/a^" ^\n -H ^"X-Key: k^" '
        '--data-raw ^"^{^\\^"query^\\^":^\\^"It\'s late?^\\^",^\\^"user^\\^":^\\^"me^\\^"^}^"',
        f"POST http://127.0.0.1/a\nX-Key: k\nContent-Type: application/json\n\n{json.dumps(BODY)}",
    ],
)
def test_an_example_is_read_however_it_was_copied(text):
    found = read_example(text)
    assert (found.address, found.headers, found.body) == ("http://127.0.0.1/a", {"X-Key": "k"}, BODY)


def test_nothing_in_an_example_is_run_or_fetched(tmp_path):
    body = {"q": f"$(touch {tmp_path}/ran)"}
    assert read_example(f"curl http://127.0.0.1 -d '{json.dumps(body)}' && touch {tmp_path}/ran").body == body
    assert not (tmp_path / "ran").exists()
    with refused(chatbot_messages.unsupported_option):
        read_example("curl http://127.0.0.1 -d @body.json")
    with refused(chatbot_messages.unset_variable, name="BOT_KEY"):
        read_example('curl http://127.0.0.1 -H "X-Key: $BOT_KEY" -d q=1')


def test_every_secret_is_sent_but_only_the_keyring_holds_it(mock, chatbot, monkeypatch):
    body = json.dumps({"message": "Hi there", "api_key": f"b{KEY}", "session_id": "one"})
    spec = made(
        f"curl '{mock.address}/hook/{HOOK}?code=q{KEY}' -H 'Authorization: Bearer h{KEY}' -d '{body}'"
    )
    assert KEY not in spec.model_dump_json() and HOOK not in spec.model_dump_json()
    assert address_secrets.remember_secrets(spec.source)
    monkeypatch.setattr(address_secrets, "_typed", {})
    mock.script = lambda _, request: Raw(
        200, {"data": {"answer": f"{request['message']} {request['api_key']}"}}
    )
    first, _ = chatbot(spec).generate([Conversation('Say "{{secret 1}}"\n'), Conversation("b")])
    assert first.text == 'Say "{{secret 1}}"\n [hidden]' and mock.requests[0]["api_key"] == f"b{KEY}"
    assert (mock.paths[0], mock.headers[0]["Authorization"]) == (
        f"/hook/{HOOK}?code=q{KEY}",
        f"Bearer h{KEY}",
    )
    assert len({each["session_id"] for each in mock.requests} - {"one"}) == 2


def test_the_reply_and_passages_are_found_and_a_failure_is_tried_again(mock, chatbot):
    mock.script = lambda *_: Raw(200, ANSWERED)
    spec = chatbots.with_likely_fields(chatbots.from_text(f"{mock.address}/ask {json.dumps(BODY)}", "bot"))
    failures = [Raw(200, {"error": "Busy"}), Raw(504), Raw(200, "<html>Sign in</html>")]
    mock.script = lambda *_: failures.pop() if failures else Raw(200, ANSWERED)
    (reply,) = chatbot(spec).generate([Conversation("3 + 4?")])
    assert (reply.text, reply.passages) == ("7", ("a b", "c d"))
    mock.script = lambda *_: Raw(200, {"error": "Busy"})
    assert has(chatbot(spec).generate([Conversation("3 + 4?")])[0].error, chatbot_messages.no_reply_field)


def test_one_that_takes_messages_is_sent_the_earlier_turns(mock, chatbot):
    given = [{"role": "system", "content": "Be kind to all."}, {"role": "user", "content": "Hi"}]
    mock.script = lambda *_: Raw(200, 'data: {"delta": "Se"}\n\ndata: {"delta": "ven"}\n\ndata: [DONE]\n\n')
    asked = Conversation("3 + 4?", turns=(("user", "Hello"), ("assistant", "Yes?")))
    (reply,) = chatbot(made(f"{mock.address} {json.dumps({'messages': given})}", "*.delta")).generate([asked])
    assert reply.text == "Seven" and mock.requests[0]["messages"] == [given[0], *asked.messages()]


def test_a_question_may_go_in_a_form_or_in_the_address(mock, chatbot):
    mock.script = lambda *_: Raw(200, "Seven")
    (reply,) = chatbot(made(f"curl {mock.address}/ask -d text=Hi -d lang=en", "")).generate(
        [Conversation("3 + 4?")]
    )
    assert reply.text == "Seven" and mock.requests == [{"text": "3 + 4?", "lang": "en"}]
    chatbot(made(f"curl '{mock.address}/ask?q=Hi'", "")).generate([Conversation("3 + 4?")])
    assert mock.paths[-1] == "/ask?q=3+%2B+4%3F"


def test_a_conversation_sent_back_whole_offers_only_its_last_message():
    body = {"messages": [{"role": "user", "content": "3 + 4?"}, {"role": "assistant", "content": "7"}]}
    fields = response_fields.fields_of(body)
    assert fields[response_fields.likely_reply(fields)] == ["7"]


@pytest.mark.slow
def test_a_command_compares_two_prompts_on_a_chatbot(mock, command, tmp_path):
    (tmp_path / "c.csv").write_text(
        "question,answer\n" + "".join(f"Case {n}: what is 3 + 4?,7\n" for n in range(5))
    )
    (tmp_path / "bot.txt").write_text(f"curl {mock.address} -H 'X-Key: {KEY}' -d '{{\"q\": \"Hi\"}}'")
    mock.script = lambda _, request: Raw(
        200, ANSWERED if "Please" in request["q"] else {"data": {"answer": "8"}}
    )
    options = (
        "--chatbot bot=bot.txt --duplicate bot=polite --model-prompt polite=Please:{question} --study s.study"
    )
    ran = command(f"evaluate c.csv --outcome answer --task number-answer {options} --results -", tmp_path)
    assert [ran.figure("accuracy", model=name).value for name in ("bot", "polite")] == [0, 1]
    assert mock.headers[-1]["X-Key"] == KEY and KEY.encode() not in (tmp_path / "s.study").read_bytes()


@pytest.mark.parametrize("field", ["client", "note", "wallet_seed", "context"])
def test_a_passphrase_under_an_ordinary_name_is_sent_but_not_saved(mock, chatbot, field):
    body = {"q": "Hi there", field: "correct horse battery staple", "system": "Be kind to all."}
    spec = made(f"{mock.address}/ask {json.dumps(body)}")
    assert "horse" not in spec.model_dump_json() and "Be kind to all." in spec.settings["request"]
    mock.script = lambda *_: Raw(200, ANSWERED)
    chatbot(spec).generate([Conversation("Hi there")])
    assert mock.requests == [body]


def test_a_short_secret_under_an_ordinary_name_is_sent_but_not_saved(mock, chatbot):
    body = {"q": "Hi there", "client": "hunter2", "account": 482913, "lang": "en", "max_tokens": 2048}
    spec = made(f"{mock.address}/ask {json.dumps(body)}")
    saved = spec.settings["request"]
    assert "hunter2" not in spec.model_dump_json() and "482913" not in saved
    assert (json.loads(saved)["lang"], json.loads(saved)["max_tokens"]) == ("en", 2048)
    mock.script = lambda *_: Raw(200, ANSWERED)
    chatbot(spec).generate([Conversation("Hi there")])
    assert mock.requests == [body] and mock.paths == ["/ask"]
    assert made(f"{mock.address}/ask {json.dumps(body)}").source != spec.source


@pytest.mark.parametrize(
    ("field", "body"),
    [
        ("message", {"status": "error", "message": "Upstream timed out"}),
        ("message", {"statusCode": 503, "message": "Busy"}),
        ("message", {"ok": False, "message": "Busy"}),
        ("message", {"message": "Internal Server Error"}),
        ("", "502 Bad Gateway"),
        ("*.delta", 'data: {"delta": "You have"}\n\ndata: {"error": "Disconnected"}\n\n'),
    ],
)
def test_a_failure_told_in_the_field_of_the_reply_is_no_reply(mock, chatbot, field, body):
    mock.script = lambda *_: Raw(200, body)
    (reply,) = chatbot(made(f"curl {mock.address}/ask -d q=Hi", field)).generate([Conversation("3 + 4?")])
    assert has(reply.error, chatbot_messages.no_reply_field) and len(mock.requests) > 1
