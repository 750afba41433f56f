import subprocess
import sys

import pytest
from pypdf import PdfReader

from sample_models import lending
from workbench.findings import summarise
from workbench.intake.reading import from_frame
from workbench.workspace import running
from workbench.workspace.criteria.starting_sets import with_examples
from workbench.workspace.report import exporting
from workbench.workspace.start import samples
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study


@pytest.mark.slow
def test_the_lending_samples_three_planted_faults_are_named_and_no_others(command, tmp_path):
    ran = command("demo --study s.study", tmp_path)
    assert ran.status == 0 and "warning" not in ran.err
    with Study.open(tmp_path / "s.study") as study:
        concerns = summarise(study.evaluation()).concerns
        assert study.setup.synthetic and not study.evaluation().questions
    assert sorted((each.model, each.topic) for each in concerns if each.model) == [
        ("Balance sheet", "robustness"),
        ("Boosted trees", "fairness"),
        ("Boosted trees", "weak-spot"),
        ("Scorecard", "calibration"),
    ]
    said = " ".join(each.message.full for each in concerns)
    assert all(words in said for words in ("too extreme", "differ by sex", "is brittle"))
    with Study.open(tmp_path / "s.study") as study:
        exporting.save_report(study, tmp_path / "s.pdf")
    pages = [page.extract_text() for page in PdfReader(tmp_path / "s.pdf").pages]
    assert len(pages) <= 10 and "Approval rate" in " ".join(pages) and "Alerts per" not in " ".join(pages)


@pytest.mark.slow
def test_a_lending_model_without_a_planted_fault_raises_no_alarm(tmp_path):
    training, cases = lending.applicants(20_000, seed=1), lending.applicants(5_000, seed=2)
    request = Request(
        **samples.catalogue()["lending"]["request"] | {"scenarios": [("entry-errors", None)]},
        sources=[("Sound", lending._scorecard(training, ["net_worth"]))],
    )
    with Study.create(tmp_path / "s.study") as study:
        fill(study, from_frame(cases, "cases"), request)
        study.change(with_examples(study.setup, "lending"))
        running.run_now(study)
        summary = summarise(study.evaluation())
    assert summary.headline == "Sound meets all 4 criteria." and not summary.concerns


@pytest.fixture(scope="module")
def worker():
    """Shared, since starting one takes longer than running a sample."""
    from workbench.engine.host.worker import Worker

    yield (worker := Worker())
    worker.close()


@pytest.mark.parametrize("name", sorted(set(samples.catalogue()) - {samples.DEFAULT, "language"}))
@pytest.mark.slow
def test_every_other_sample_runs_cleanly(tmp_path, worker, name):
    with Study.create(tmp_path / "s.study") as study:
        samples.fill_sample(study, name)
        own, study.opener.worker = study.opener.worker, worker
        running.run_now(study)
        study.opener.worker = own
        summary = summarise(study.evaluation())
        assert not study.evaluation().questions
    assert len(summary.about("baselines")) == len(study.setup.models) > 1
    assert not [each for each in summary.concerns if each.topic in ("failure", "answers", "cases")]


def test_the_help_names_every_sample():
    said = "".join(
        subprocess.check_output([sys.executable, "-m", "workbench", "demo", "--help"], text=True).split()
    )
    assert [name for name in samples.catalogue() if name not in said] == []
