from types import SimpleNamespace

import pandas as pd
import pytest

from workbench.domain.cost import Cost
from workbench.engine.host import timing
from workbench.engine.run.messages import saved_not_timed
from workbench.findings import verdict
from workbench.intake.reading import from_frame
from workbench.results.performance.cost import cost_figures
from workbench.results.performance.messages import energy_estimated, energy_measured
from workbench.sdk import ModelInfo
from workbench.workspace import running
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study


@pytest.mark.slow
def test_costs_are_measured_in_the_models_own_process_and_reach_the_report(command, tmp_path, pdf_text):
    pd.DataFrame({"x": range(40), "p": 0.5, "y": [0, 1] * 20}).to_csv(tmp_path / "cases.csv", index=False)
    (tmp_path / "big.py").write_text(
        "BALLAST = b'x' * 300_000_000\ndef predict(cases):\n    return cases['x'] / 40\n"
    )
    line = "evaluate cases.csv --outcome y --model big.py --trust --scores p --no-baselines --results -"
    assert "latency_ms" not in command(line, tmp_path).out
    figure = command(f"{line} --cost --report r.pdf --study a.study", tmp_path).figure
    assert figure("peak_memory_mb").value == pytest.approx(300, abs=40)
    assert figure("file_size_mb").value == (tmp_path / "big.py").stat().st_size / 1e6
    assert figure("latency_ms").n >= 20 and figure("latency_p95_ms").value >= figure("latency_ms").value
    assert saved_not_timed() in figure("latency_ms", "p").note
    assert "Is the quality worth the cost?" in pdf_text(tmp_path / "r.pdf")
    assert (
        command("run a.study --trust --results -", tmp_path).figure("load_s").value == figure("load_s").value
    )


def test_figures_follow_from_the_timings_and_an_estimate_says_that_it_is_one():
    cost = Cost(single_ms=tuple(range(1, 102)), batch_ms=(0.5,) * 9, batch_size=10, joules_per_case=0.002)
    found = cost_figures(cost)
    assert [found[name].value for name in ("latency_ms", "latency_p95_ms", "throughput_per_s")] == [
        51,
        96,
        2_000,
    ]
    assert found["energy_j_per_1000"].value == 2 and found["energy_j_per_1000"].note.has(energy_estimated)
    assert cost_figures(cost.but(energy_measured=True))["energy_j_per_1000"].note.has(energy_measured)
    assert not found["peak_memory_mb"].defined


@pytest.mark.parametrize(("seconds", "calls"), [(0.001, 200), (0.05, 80), (0.5, 80), (2, 20)])
def test_a_slow_model_is_timed_often_enough_for_a_range_of_its_tail(monkeypatch, seconds, calls):
    clock = SimpleNamespace(now=0.0)

    def predict(cases):
        clock.now += seconds

    monkeypatch.setattr(timing, "time", SimpleNamespace(perf_counter=lambda: clock.now, process_time=float))
    model = SimpleNamespace(info=ModelInfo(), predict=predict)
    found = cost_figures(timing.measure(lambda: model, pd.DataFrame({"x": range(9)})))["latency_p95_ms"]
    assert found.n == calls and (found.high is not None) == (calls >= 72)


def test_a_verdict_on_a_single_reading_shows_no_range_and_names_an_estimate(tmp_path):
    frame = pd.DataFrame({"p": [0.2, 0.7] * 20, "y": [0, 1] * 20})
    request = Request(outcome="y", scores=["p"], baselines=False, require=["energy_j_per_1000<=3"])
    with Study.create(tmp_path / "a.study") as study:
        fill(study, from_frame(frame, "cases"), request)
        running.run_now(study)
        study.record(
            study.run.but(costs={"p": Cost(single_ms=(1.0,), batch_ms=(1.0,), joules_per_case=0.002)})
        )
        (ruling,) = verdict.lines(study.evaluation())[0].rulings.values()
    assert (ruling.word, ruling.figure) == ("Met", "2") and ruling.brief.startswith("An estimate")
