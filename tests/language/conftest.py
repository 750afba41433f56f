import keyring
import pandas as pd
import pytest
from keyring.backend import KeyringBackend

from tests.chat_mock import Mock
from workbench.intake.reading import from_frame
from workbench.registry import discover
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study


@pytest.fixture(scope="session")
def registry():
    return discover()


class _InMemory(KeyringBackend):
    priority = 0.1

    def __init__(self):
        self.held = {}

    def get_password(self, service, username):
        return self.held.get(username)

    def set_password(self, service, username, password):
        self.held[username] = password

    def delete_password(self, service, username):
        del self.held[username]


@pytest.fixture(autouse=True)
def ring(monkeypatch):
    """No test, and no child process of one, touches the real user's keyring."""
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setattr(keyring.core, "_keyring_backend", made := _InMemory())
    return made


@pytest.fixture
def mock():
    with Mock() as server:
        yield server


@pytest.fixture
def study_of(tmp_path, registry):
    """A study of the given columns, with the outcome `y` and every model allowed."""
    made = []

    def study_of(columns, **request):
        made.append(study := Study.create(tmp_path / f"{len(made)}.study", registry))
        fill(study, from_frame(pd.DataFrame(columns), "cases"), Request(**{"outcome": "y"} | request))
        for spec in study.setup.models:
            study.trust.allow(spec, remember=False)
        return study

    yield study_of
    for study in made:
        study.close()
