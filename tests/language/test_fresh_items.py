"""Fresh items are new in each run, unless a seed is given."""

import pandas as pd
import pytest

import workbench
from workbench.cli import main
from workbench.sdk import wrap_chat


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
