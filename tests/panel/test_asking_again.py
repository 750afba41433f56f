"""A server's answers cannot be had back once it has been asked again."""

import io

import pytest

from tests.messages import has
from tests.panel.panels import started
from tests.panel.served import served_study
from workbench.cli import main
from workbench.cli.messages import run_declined
from workbench.workspace import running
from workbench.workspace.messages import ratings_at_risk
from workbench.workspace.study import Study


def risk(study):
    return running.consent_for(study, study.setup, quick=False).ratings


def test_saved_answers_put_no_rating_at_risk(study):
    started(study)
    assert not risk(study)


@pytest.mark.slow
def test_the_warning_is_given_while_there_are_ratings_to_lose(tmp_path, capsys):
    with served_study(tmp_path / "a.study") as study:
        assert not risk(study)
        started(study, cases=4)
        warning = risk(study)
        assert has(
            running.consent_for(study, study.setup, quick=False).message, ratings_at_risk, models=["tiny"]
        )
        study.close()
        for lost in (False, True):
            main(["run", str(tmp_path / "a.study"), "--trust"])
            assert (f"warning: {warning}" in capsys.readouterr().err) is not lost


@pytest.mark.slow
def test_a_person_at_a_terminal_can_keep_the_rated_answers(tmp_path, capsys, monkeypatch):
    typed = io.StringIO("n\n")
    typed.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", typed)
    with served_study(tmp_path / "a.study") as study:
        started(study, cases=4)
        study.close()
        assert main(["run", str(tmp_path / "a.study"), "--trust"]) == 2
        assert run_declined() in capsys.readouterr().err
        with Study.open(tmp_path / "a.study") as again:
            assert has(risk(again), ratings_at_risk, models=["tiny"])
