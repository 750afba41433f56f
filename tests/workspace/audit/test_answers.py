from pathlib import Path

import pytest

from workbench.domain.errors import InputError
from workbench.domain.setup import Setup
from workbench.workspace.audit import benchrisk_answers

FORMAT_1 = Path(__file__).parent / "fixtures" / "failure-modes-1.json"


@pytest.mark.parametrize("given", [{}, {1: True, 33: False, 202: True}])
def test_saved_answers_read_back_the_same(tmp_path, given):
    benchrisk_answers.write_answers(tmp_path / "a.csv", given)
    assert benchrisk_answers.read_answers(tmp_path / "a.csv") == (given, [])


def test_an_answer_can_be_taken_back():
    setup = benchrisk_answers.with_answers(Setup(), {1: True, 2: False})
    assert benchrisk_answers.with_answers(setup, {1: None}).audit.answers == {2: False}
    assert Setup.model_validate_json(setup.model_dump_json()) == setup


def test_shared_modes_carry_no_answers_and_are_not_added_twice(tmp_path):
    modes = benchrisk_answers.read_own_modes(FORMAT_1)
    assert (modes[0].severity, modes[0].safeguards[0].likelihood_reduction) == (0.8, 0.6)
    setup = benchrisk_answers.with_own_answer(benchrisk_answers.with_own_modes(Setup(), modes), 0, 0, True)
    benchrisk_answers.write_own_modes(tmp_path / "shared.json", setup.audit.own_modes)
    assert (tmp_path / "shared.json").read_text().split() == FORMAT_1.read_text().split()
    assert benchrisk_answers.with_own_modes(setup, modes) == setup


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "format 2, which needs a newer program"),
        ("0.8", "8", "modes › 1 › severity"),
        ("workbench failure", "other", "not a file of failure modes"),
        ("{", "", "not a file of failure modes"),
    ],
)
def test_a_faulty_file_of_modes_is_refused_with_its_cause(tmp_path, old, new, cause):
    (tmp_path / "shared.json").write_text(FORMAT_1.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        benchrisk_answers.read_own_modes(tmp_path / "shared.json")
