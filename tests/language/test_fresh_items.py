"""Fresh items are new in each run, unless a seed is given."""

import pandas as pd
import pytest

import workbench
from workbench.cli import main
from workbench.domain.setup import Setup
from workbench.scenarios.case_sets import drawn
from workbench.scenarios.language.build_requests import case_set
from workbench.sdk import wrap_chat
from workbench.workspace.scenarios.edit_language_scenarios import offered, with_language_scenario


def test_two_studies_made_in_the_window_begin_with_other_items(study_of):
    def first_set(setup: Setup):
        return drawn(setup, case_set(setup, setup.probes[0]), None, False)

    blank = study_of(
        {"question": ["What is 1 + 1?", "What is 1 + 2?"], "y": [2, 3]}, task="number-answer"
    ).setup
    scenario = offered(blank, "generated-tests").but(included=True)
    studies = [with_language_scenario(blank, scenario) for _ in range(3)]
    assert len({first_set(each).key for each in studies}) > 1
    assert first_set(with_language_scenario(studies[0], scenario)) == first_set(studies[0])


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_they_repeat_only_with_a_seed_and_a_stored_study_still_verifies(tmp_path):
    cases = pd.DataFrame({"question": [f"What is {n} + 1?" for n in range(6)], "y": range(1, 7)})

    def run(**seed):
        models = {"echo": wrap_chat(lambda asked: asked.prompt)}
        review = workbench.evaluate(
            cases, outcome="y", task="number-answer", models=models, scenarios="generated-tests", **seed
        )
        return review, set(review.answers.query("scenario == 'generated-tests'").reply)

    (review, first), (_, second) = run(), run()
    assert len(first) > 150 and len(first & second) < 20 and run(seed=0)[1] == run(seed=0)[1]
    review.save_report(report := tmp_path / "r.pdf")
    review.save_study(study := tmp_path / "s.study")
    assert main(["verify", str(report), str(study)]) == 0
