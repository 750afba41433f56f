"""A token in a model's address reaches its server, and no file."""

import pandas as pd
import pytest

from tests.messages import of_kind, the
from tests.plugins.models.test_http_model import answer, serving
from workbench.domain.table import ReadOptions
from workbench.engine.host.messages import token_missing
from workbench.intake.reading.frames import cases_from_frame
from workbench.sdk import address_secrets
from workbench.sdk.address_secrets import lacking_variable, with_secrets, without_secrets
from workbench.workspace.models.edit_models import from_source
from workbench.workspace.models.messages import password_in_address
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

TOKEN = "MARKER0123456789"


@pytest.mark.parametrize("query", [f"token={TOKEN}", TOKEN, f"version=2&X-Sig={TOKEN}&a=b", f"c={TOKEN}%3D"])
def test_whatever_it_is_called_it_is_taken_out_and_put_back(query):
    stored = without_secrets(f"http://127.0.0.1/score?{query}#{TOKEN}")
    assert TOKEN not in stored and without_secrets(stored) == stored
    assert with_secrets(stored) == f"http://127.0.0.1/score?{query}"


def test_a_study_cannot_have_it_sent_to_another_server(monkeypatch):
    stored = without_secrets(f"http://127.0.0.1:1/?token={TOKEN}")
    monkeypatch.setenv(lacking_variable(stored), f"token={TOKEN}")
    assert TOKEN in with_secrets(stored) and TOKEN not in with_secrets(stored.replace(":1/", ":2/"))


@pytest.mark.parametrize(
    "part",
    [
        *(TOKEN, "sk-abc", "token/hunter", "score;key=abc", "9f86d081884c7d65", "xKq7Pz2LmA"),
        *("123e4567-e89b-12d3-a456-426614174000", "bot1234:AAHdqTcvCH1vGWJx", "qwhzkfpnvbxmrtlsdjgc"),
    ],
)
def test_a_token_in_the_path_is_taken_out_and_put_back(part):
    address = f"http://127.0.0.1/{part}/v1?api-version=2"
    stored = without_secrets(address)
    assert part not in stored and without_secrets(stored) == stored and with_secrets(stored) == address


@pytest.mark.parametrize(
    "path",
    [
        "v1/",
        "serving-endpoints/churn-2024-v3/invocations",
        "v2/models/CreditRiskModel2/infer",
        "resnet50v2/20240131",
    ],
)
def test_an_ordinary_path_stays(path):
    assert without_secrets(f"http://127.0.0.1/{path}") == f"http://127.0.0.1/{path}"


def test_plain_words_of_a_path_are_kept_in_the_settings_and_not_in_the_study(tmp_path, monkeypatch):
    address = "http://127.0.0.1:1/swordfish/v2/models/churn/infer?version=2"
    with Study.create(tmp_path / "s.study") as study:
        stored, again = (from_source(study, address).source for _ in range(2))
        assert from_source(study, stored).source == stored == again
    assert "swordfish" not in stored and stored.endswith("/v2/models/churn/infer?version=2")
    monkeypatch.setattr(address_secrets, "_typed", {})
    assert with_secrets(stored) == address and "swordfish" not in with_secrets(stored.replace(":1/", ":2/"))
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "another user"))
    monkeypatch.setenv(lacking_variable(with_secrets(stored)), "swordfish")
    assert with_secrets(stored) == address


@pytest.mark.parametrize("login", [TOKEN, f"me:{TOKEN}"])
def test_a_login_is_refused(saved, login):
    ran = saved({"age": [20, 50], "y": [0, 1]}, f"--model http://{login}@127.0.0.1:1")
    assert ran.status == 2 and the(ran.messages, password_in_address) == {} and TOKEN not in ran.err


@pytest.mark.slow
def test_it_is_sent_but_not_stored_and_a_later_run_takes_it_from_a_variable(command, tmp_path, monkeypatch):
    def reply(request):
        refused = [71] in request["dataframe_split"]["data"]
        return (400, {"message": f"Bad request to {server.requests[-1][0]}"}) if refused else answer(request)

    pd.DataFrame({"age": [20, 50, 70, 30, 71], "y": ["young", "old", "old", "young", "old"]}).to_csv(
        tmp_path / "c.csv", index=False
    )
    with serving() as server:
        server.reply = reply
        options = (
            f"--outcome y --positive old --keep age --no-baselines --model {server.address}?token={TOKEN}"
        )
        first = command(f"evaluate c.csv {options} --study s.study", tmp_path)
        assert first.status == 0 and TOKEN not in first.err
        monkeypatch.setattr(address_secrets, "_typed", {})
        lacking = command("run s.study --trust", tmp_path)
        assert lacking.status == 3
        monkeypatch.setenv(of_kind(lacking.messages, token_missing)[0].fields["variable"], f"token={TOKEN}")
        assert command("run s.study --trust", tmp_path).status == 0
        assert {path for path, _ in server.requests} == {f"/invocations?token={TOKEN}"}
    assert TOKEN.encode() not in (tmp_path / "s.study").read_bytes()


def test_a_served_model_is_named_by_its_host_alone(tmp_path):
    """A password of plain words cannot be told from the rest of a path."""
    sources = [(None, f"http://127.0.0.1:1/{each}/invocations") for each in ("horse-battery", "staple")]
    cases = cases_from_frame(pd.DataFrame({"x": range(20), "y": [0, 1] * 10}), "cases", ReadOptions())
    with Study.create(tmp_path / "s.study") as study:
        fill(study, cases, Request(outcome="y", sources=sources))
        assert [each.name for each in study.setup.models] == ["127.0.0.1:1", "127.0.0.1:1 (2)"]
