import threading
import time
from email.utils import formatdate

import pandas as pd
import pytest

from tests.chat_mock import FakeClock, Mock, Raw, completion, self_signed
from tests.messages import has, refused
from workbench.domain.errors import Cancelled
from workbench.domain.setup import Prices
from workbench.engine.host.protocol import StopSignal
from workbench.findings.messages.history import probe_counts
from workbench.results.answers.reply_costs import price_per_1000
from workbench.sdk import Conversation, Loader, access, messages, transport
from workbench.workspace import running
from workbench.workspace.cases import edit_prompt
from workbench.workspace.models import edit_models, servers
from workbench.workspace.models.messages import greeted, likely_cost

KEY = "made-up-key-for-tests"
CASES = {"question": [f"Case {n}: what is 3 + 4?" for n in range(12)], "y": 7}


@pytest.fixture
def ask(registry):
    def ask(address, *prompts, **settings):
        model = registry.get(Loader, "chat-server").load(address, {"model": "tiny", "retries": 0} | settings)
        return model.generate([Conversation(each) for each in prompts or ["Hello"]])

    return ask


@pytest.fixture
def pauses(monkeypatch):
    """What the client would have waited for."""
    monkeypatch.setattr(transport.Transport, "clock", clock := FakeClock())
    return clock.pauses


def test_every_kind_of_ending_is_told_apart(mock, ask):
    endings = {
        "complete": "7",
        "cut off": completion("3 +", "length"),
        "refused": completion(None, refusal="No."),
        "refused by filter": Raw(400, {"error": {"code": "content_filter"}}),
        "failed as html": Raw(200, "<html>"),
        "failed with no choice": Raw(200, {"choices": []}),
        "failed as a number": completion(7),
        "failed as a list": Raw(200, [1]),
        "failed too long": Raw(400, {"error": {"message": "context is too small for max_completion_tokens"}}),
        "failed inside": Raw(500, "oops"),
        "failed by hanging": None,
    }
    mock.script = lambda prompt, _: endings[prompt]
    for name, reply in zip(endings, ask(mock.address, *endings, timeout_s=1), strict=True):
        assert name.startswith(reply.status) and bool(reply.error) == (reply.status == "failed")


@pytest.mark.parametrize("header", [lambda: "40", lambda: formatdate(time.time() + 40, usegmt=True)])
def test_retry_after_is_honoured(mock, ask, pauses, header):
    mock.script = lambda *_: Raw(429, "", {"Retry-After": header()}) if len(mock.requests) == 1 else "7"
    assert ask(mock.address, retries=2)[0].text == "7"
    assert len(mock.requests) == 2 and 30 < max(pauses) <= 40


def test_a_lasting_rate_limit_stops_the_model_rather_than_counting_against_it(mock, ask, pauses):
    mock.script = lambda *_: Raw(429)
    with refused(messages.server_busy, code=429):
        ask(mock.address, retries=2)
    assert 90 <= sum(pauses) <= 120 and len(mock.requests) < 12


def test_no_more_requests_run_at_once_than_allowed(mock, ask):
    together, running_now, counts = threading.Barrier(3, timeout=20), set(), []

    def script(prompt, _):
        running_now.add(prompt)
        counts.append(len(running_now))
        together.wait()
        running_now.remove(prompt)
        return prompt

    mock.script = script
    assert [each.text for each in ask(mock.address, *"abcdefghi", concurrency=3)] == list("abcdefghi")
    assert max(counts) == 3


def test_options_that_a_server_refuses_are_left_out(mock, ask):
    def script(_, request):
        if "max_tokens" in request:
            return Raw(400, {"error": {"message": "Use max_completion_tokens instead."}})
        return (
            Raw(400, {"error": {"message": "logprobs are not supported"}}) if "logprobs" in request else "7"
        )

    mock.script = script
    assert ask(mock.address, system="Be brief.", temperature=0.3)[0].text == "7"
    sent = mock.requests[-1]
    assert (sent["max_completion_tokens"], sent["temperature"]) == (1024, 0.3)
    assert sent["messages"][0] == {"role": "system", "content": "Be brief."}


def test_a_key_goes_only_to_its_own_address(mock, ask, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "another-made-up-key")
    access.remember(mock.address + "/v1", access.Access(KEY, {"X-Team": "review"}))
    with Mock(lambda *_: Raw(307, "", {"Location": mock.address + "/v1/chat/completions"})) as other:
        with refused(messages.redirected):
            ask(other.address)
        assert "Authorization" not in other.headers[0] and not mock.requests
    ask(mock.address)
    assert (mock.headers[0]["Authorization"], mock.headers[0]["X-Team"]) == (f"Bearer {KEY}", "review")
    access.forget(mock.address)
    assert access.access_for(mock.address).key == ""


def test_addresses_that_look_alike_have_different_variables():
    alike = ("https://a.b.example", "https://a-b.example", "http://a.b.example", "https://a.b.example:8")
    assert len(set(map(access.variable_for, alike))) == 4


def test_an_azure_address_keeps_its_version_and_gets_its_own_header(mock, ask, monkeypatch):
    monkeypatch.setenv(access.variable_for(mock.address), KEY)
    ask(f"{mock.address}/openai/deployments/tiny?api-version=2024-10-21")
    assert mock.paths == ["/openai/deployments/tiny/chat/completions?api-version=2024-10-21"]
    assert mock.headers[0]["api-key"] == KEY and "Authorization" not in mock.headers[0]


def test_a_remote_address_is_reached_through_the_system_proxy(mock, ask, monkeypatch):
    # The mock is both the proxy and the server, so nothing leaves it even if the proxy is ignored.
    monkeypatch.setattr(transport, "is_local", lambda _: False)
    for name in ("http_proxy", "HTTP_PROXY"):
        monkeypatch.setenv(name, mock.address)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    ask(mock.address)
    assert mock.paths == [f"{mock.address}/v1/chat/completions"]


def test_a_company_certificate_works_once_it_is_named(ask, tmp_path, monkeypatch):
    tls, certificate = self_signed(tmp_path)
    with Mock(tls=tls) as server:
        with refused(messages.untrusted_certificate):
            ask(server.address)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert ask(server.address)[0].text == "7"


@pytest.mark.parametrize(
    ("address", "kind"),
    [
        ("http://me:pw@127.0.0.1", messages.secret_in_address),
        ("http://127.0.0.1/v1?key=abc", messages.secret_in_address),
        ("127.0.0.1:80", messages.incomplete_address),
        ("http://", messages.incomplete_address),
    ],
)
def test_an_incomplete_address_or_one_with_a_secret_is_refused(address, kind):
    with refused(kind):
        edit_models.from_server(None, address, "tiny")


def test_testing_a_connection_lists_models_and_sends_no_case(mock):
    assert (
        servers.try_connection(mock.address, access.Access(), "")[0] == ["small", "tiny"]
        and not mock.requests
    )
    assert has(servers.try_connection(mock.address, access.Access(KEY), "tiny")[1], greeted, reply="7")
    mock.script = lambda *_: Raw(401, {"error": f"{KEY} is wrong"})
    with refused(messages.key_needed, had_key=True) as refusal:
        servers.try_connection(mock.address, access.Access(KEY), "tiny")
    assert KEY not in str(refusal.value)


@pytest.mark.slow
def test_time_outs_are_not_wrong_answers_and_the_key_is_written_nowhere(
    mock, command, tmp_path, monkeypatch, pdf_text
):
    monkeypatch.setenv(access.variable_for(mock.address), KEY)
    replies = {"0": "7", "1": "7", "2": None, "3": Raw(400, {"error": f"{KEY} may not ask that"})}
    mock.script = lambda prompt, _: replies[prompt[5]]
    pd.DataFrame(CASES).head(4).to_csv(tmp_path / "c.csv", index=False)
    options = f"--server {mock.address}=tiny --setting tiny.timeout_s=2 --setting tiny.retries=0"
    ran = command(
        f"evaluate c.csv --outcome y --task number-answer {options} --results - --study s.study "
        "--report r.pdf",
        tmp_path,
    )
    assert (ran.figure("accuracy").value, ran.figure("accuracy").n, ran.figure("failed_share").value) == (
        1,
        2,
        0.5,
    )
    assert ran.figure("accuracy").low == pytest.approx(0.150, abs=0.001)  # Wilson's, for 2 of 4.
    assert len(mock.requests) == 4 and mock.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert (
        KEY not in ran.out + ran.err + pdf_text(tmp_path / "r.pdf")
        and KEY.encode() not in (tmp_path / "s.study").read_bytes()
    )
    again = command("run s.study", tmp_path)
    assert again.status == 2 and "--trust" in again.err and len(mock.requests) == 4


@pytest.fixture
def study(study_of, mock):
    return study_of(CASES, task="number-answer", servers=[(mock.address, "tiny")])


def accuracy(study):
    return study.evaluation().supplied.estimate("tiny", study.evaluation().main).value


@pytest.mark.slow
def test_a_stopped_run_resumes_and_a_finished_one_is_asked_afresh(study, mock):
    stop = StopSignal()
    with pytest.raises(Cancelled):
        running.execute(study, study.setup, stop, lambda _: len(mock.requests) == 8 and stop.set())
    study.change(edit_models.with_settings(study, study.setup, "tiny", {"model": "tiny", "timeout_s": 99}))
    running.run_now(study)
    assert (len(mock.requests), accuracy(study)) == (12, 1)
    running.run_now(study)
    assert len(mock.requests) == 24


@pytest.mark.slow
def test_the_spending_cap_holds_and_the_next_run_goes_on(study, mock):
    # Each call costs 0.1, and could for all that is known beforehand cost 10.24.
    study.change(edit_prompt.with_prices(study.setup, "tiny", Prices(output=10_000, cap=41.5)))
    (forecast,) = servers.forecasts(study, study.setup)
    assert (forecast.calls, forecast.leaves) == (12, False) and has(forecast.message, likely_cost, price=24)
    running.run_now(study)
    assert len(mock.requests) == 8 and "spending cap" in study.evaluation().failures()["tiny"]
    running.run_now(study)
    assert (len(mock.requests), accuracy(study)) == (12, 1)
    assert price_per_1000(study.evaluation(), "tiny").value == pytest.approx(100)


def test_the_user_is_told_when_cases_will_leave_this_computer(study_of):
    study = study_of(CASES, task="number-answer", servers=[("http://models.example", "tiny")])
    told = running.consent_for(study, study.setup, quick=False).message
    assert has(told, messages.cases_leave, host="models.example", encrypted=False)


@pytest.mark.slow
def test_an_interrupted_command_leaves_a_study_that_resumes(mock, command, tmp_path, monkeypatch):
    def progress(_):
        if len(mock.requests) == 8:
            raise KeyboardInterrupt

    pd.DataFrame(CASES).to_csv(tmp_path / "c.csv", index=False)
    with monkeypatch.context() as patch:
        patch.setattr("workbench.cli.commands.ProgressLine", lambda: progress)
        command(
            f"evaluate c.csv --outcome y --task number-answer --server {mock.address}=tiny --study s.study",
            tmp_path,
        )
    assert len(mock.requests) == 8
    assert (
        command("run s.study --trust --results -", tmp_path).figure("accuracy").n == len(mock.requests) == 12
    )


@pytest.mark.slow
def test_watching_notices_a_model_swapped_behind_its_name(mock, command, tmp_path):
    pd.DataFrame(CASES).to_csv(tmp_path / "c.csv", index=False)
    options = f"--task number-answer --server {mock.address}=tiny --watch --study s.study"
    first = command(f"evaluate c.csv --outcome y {options}", tmp_path)
    assert (
        len(mock.requests) == 12 + 2 * 30
        and not has(first.messages, probe_counts)
        and "up to 72 calls" in first.err
    )
    mock.script = lambda *_: "Well now, it must be 7."
    assert has(command("run s.study --trust", tmp_path).messages, probe_counts, changed=30)


def test_a_key_that_comes_back_in_a_reply_is_not_kept(mock, ask, monkeypatch):
    monkeypatch.setenv(access.variable_for(mock.address), KEY)
    mock.script = lambda *_: f"The key {KEY} has expired."
    assert ask(mock.address)[0].text == "The key [hidden] has expired."


@pytest.mark.slow
def test_checking_a_server_elsewhere_sends_it_no_case(study, mock, monkeypatch):
    monkeypatch.setattr(edit_models, "is_local", lambda _: False)
    check = edit_models.check_model(study, study.setup, study.setup.models[0], study.opener, StopSignal())
    assert check.sample and check.facts.inputs == ("question",) and "Case" not in str(mock.requests)
