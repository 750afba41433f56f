"""A typed formula goes wherever its study does, and is stressed like any model. The cases are synthetic."""

import shutil

import numpy as np
import pytest
from scipy.special import expit

from tests.scenarios.conftest import build, people
from workbench.domain.setup import Step
from workbench.paths import cache_folder
from workbench.workspace import running
from workbench.workspace.models import typed_formulas
from workbench.workspace.report import reduced_copy
from workbench.workspace.start.review_templates import save_template
from workbench.workspace.study import Study

__all__ = ["build", "people"]
TEXT = "log odds = 2.5012 × x + 0.3 × (sex = F)"


@pytest.mark.slow
def test_it_is_run_and_stressed_from_a_copy_of_the_study_alone(build, people, tmp_path):
    cases = people[["x", "sex", "y"]].head(300)
    study = build(cases, Step(plugin="outliers", amount=0.5, columns=("x",)), run=False, baselines=True)
    study.change(typed_formulas.with_formula(study, study.setup.but(baselines=False), "Paper", TEXT))
    study.file.copy_to(tmp_path / "sent.study")
    shutil.rmtree(cache_folder() / "formulas")
    with Study.open(tmp_path / "sent.study") as sent:
        running.run_now(sent)
        evaluation = sent.evaluation()
        clean, stressed = (evaluation.scored_set(evaluation.run.sets[n]).scored("Paper") for n in (0, -1))
        np.testing.assert_allclose(
            clean.chance, expit(2.5012 * cases.x + 0.3 * (cases.sex == "F")), atol=1e-6
        )
        auc = evaluation.task.metrics["auc"]
        assert auc.compare(clean, stressed, slice(None)).above(0)
        assert typed_formulas.text_of(sent, sent.setup.model("Paper")) == TEXT and not sent.out_of_date
        reduced_copy.save_reduced(sent, reduced_copy.contents(sent), tmp_path / "copy.study")
        save_template(sent, tmp_path / "ours.review")
    assert not any(b"2.5012 " in (tmp_path / name).read_bytes() for name in ("copy.study", "ours.review"))


@pytest.mark.slow
@pytest.mark.parametrize(("word", "asked"), [("F", []), ("female", ["values:sex:Paper"])])
def test_a_word_that_no_case_has_is_asked_about(build, people, word, asked):
    study = build(people[["x", "sex", "y"]].head(300), run=False, baselines=True)
    text = TEXT.replace("= F", f"= {word}")
    study.change(typed_formulas.with_formula(study, study.setup.but(baselines=False), "Paper", text))
    running.run_now(study)
    assert [each.key for each in study.evaluation().questions] == asked
    assert (study.evaluation().supplied.scored("Paper") is None) == bool(asked)
