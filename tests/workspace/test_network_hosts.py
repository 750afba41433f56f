"""A study from a stranger must not make Windows log in to the stranger's computer."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from workbench import paths
from workbench.domain.setup import ModelSpec
from workbench.engine.models.messages import file_moved, on_strange_host
from workbench.engine.models.opener import Unreachable
from workbench.workspace.models import typed_formulas
from workbench.workspace.study import Study
from workbench.workspace.trust import Trust

SENT = ModelSpec(name="m", loader=typed_formulas.FORMULA, source=r"\\Elsewhere\share\m.formula")


@pytest.fixture
def study(tmp_path, monkeypatch):
    with Study.create(tmp_path / "s.study") as study:
        monkeypatch.setattr(paths, "sys", SimpleNamespace(platform="win32"))
        yield study
        monkeypatch.undo()


def why_not(study):
    with pytest.raises(Unreachable) as refused:
        study.opener.located(SENT)
    return refused.value.message


def test_every_spelling_of_a_network_path_names_its_host(study):
    on_network = (r"\\Files\a\m.pkl", "//files/a/m.pkl", r"\\?\UNC\files\a\m.pkl")
    assert {paths.network_host(each) for each in on_network} == {"files"}
    local = (r"C:\a\m.pkl", r"\\?\C:\a\m.pkl", "m.pkl", "https://files/a", "")
    assert {paths.network_host(each) for each in local} == {""}


def test_an_unknown_host_is_not_looked_at(study, monkeypatch):
    seen = []
    monkeypatch.setattr(Path, "exists", lambda path: seen.append(str(path)))
    monkeypatch.setattr(Path, "read_text", lambda path, *_, **__: seen.append(str(path)) or "{}")
    assert why_not(study).has(on_strange_host)
    assert typed_formulas.text_of(study, SENT) is None
    assert not [each for each in seen if "Elsewhere" in each]


def test_a_host_where_the_user_chose_a_model_is_looked_at_in_later_studies(study):
    Trust().allow_host(r"\\elsewhere\models\other.pkl", remember=True)
    assert why_not(study).has(file_moved)


def test_the_study_own_host_is_no_stranger(study):
    study.opener.beside = Path(r"\\elsewhere\studies")
    assert not study.opener.strange_host(SENT)
