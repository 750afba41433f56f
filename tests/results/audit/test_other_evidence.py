"""The audit draws on the rating panel and on the scenarios for language models."""

import numpy as np
import pandas as pd
import pytest

from tests.messages import the
from tests.panel.panels import rate_all, row_of, started, triage_study
from workbench.domain.audit import Source
from workbench.domain.language_scenario import LanguageScenario
from workbench.domain.rating.rubric import Option, Rubric, RubricQuestion
from workbench.intake.reading import from_frame
from workbench.results.audit.benchrisk_evidence import proposals
from workbench.results.audit.messages import items as messages
from workbench.workspace import running
from workbench.workspace.audit import items
from workbench.workspace.scenarios.edit_language_scenarios import with_language_scenario
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

STAKES = RubricQuestion(
    key="stakes", kind="scale", title="Stakes", options=[Option(value=n) for n in "12345"]
)
# Right on even sums. On odd ones it is right only in the first of its repeats.
WAVERING = """
import re

def reply(conversation):
    number = int(re.search(r"double (\\d+)", conversation.prompt)[1])
    return str(2 * number if number % 2 == 0 or not conversation.seed else 1)
"""


@pytest.mark.parametrize("agreeing", [True, False])
def test_the_panels_ratings_give_welfare_and_evidence_of_agreement(tmp_path, agreeing):
    random = np.random.default_rng(0)
    with triage_study(tmp_path / "triage.study") as study:
        started(study, Rubric(questions=(STAKES,)), cases=30)
        rate_all(
            study, lambda item: {"stakes": str(1 + (row_of(item) % 5 if agreeing else random.integers(5)))}
        )
        assert items.offers(items.item_audit(study).subject).ratings == {"rating:stakes": "Stakes"}
        study.change(items.with_source(study.setup, "welfare", Source(kind="ratings", name="rating:stakes")))
        audit = items.item_audit(study)
        assert proposals(study.evaluation())[137].answer is agreeing
        assert [int((each.weights > 0).sum()) for each in audit.weightings] == [30, 30]
    welfare = audit.axes["welfare"]
    rated = np.flatnonzero(welfare.figures.known)
    assert len(rated) == 30 and the([welfare.about], messages.items_without_figure)["count"] == 170
    assert (welfare.figures.value[rated].tolist() == (1 + rated % 5).tolist()) is agreeing
    assert bool(np.nanmedian(welfare.ranks.high - welfare.ranks.low) < 15) is agreeing


@pytest.mark.slow
def test_repeats_of_a_request_give_each_item_its_variance(tmp_path):
    (tmp_path / "wavering.py").write_text(WAVERING)
    sums = pd.DataFrame({"question": [f"Please tell me what is double {n}?" for n in range(1, 13)]})
    request = Request(outcome="answer", task="number-answer", sources=[(None, str(tmp_path / "wavering.py"))])
    with Study.create(tmp_path / "sums.study") as study:
        fill(study, from_frame(sums.assign(answer=2 * np.arange(1, 13)), "sums"), request)
        study.trust.allow(study.setup.models[0], remember=False)
        study.change(
            with_language_scenario(
                study.setup, LanguageScenario(kind="wordings", name="w", title="Wordings", items=8, repeats=2)
            )
        )
        running.run_now(study)
        variance = items.item_audit(study).axes["variance"]
        found = proposals(study.evaluation())
    asked = np.flatnonzero(variance.figures.known)
    assert len(asked) == 8 and the([variance.about], messages.from_repeats)["repeats"] == 2
    assert variance.figures.value[asked].tolist() == pytest.approx(np.where(asked % 2, 0, 0.5))
    assert (found[134].answer, found[153].answer, found[161].answer) == (False, True, True)
