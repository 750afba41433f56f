from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from workbench.domain.errors import Cancelled
from workbench.engine.doubts.column_order import NAME_CHECK
from workbench.engine.host.protocol import StopSignal
from workbench.engine.models import batch_sizes
from workbench.intake.reading import from_frame
from workbench.results.results_table import results_table
from workbench.sdk import Loader, ModelError, ModelInfo, Prediction, Reply
from workbench.workspace import running
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

SIZE = 600
SHUFFLED_COLUMNS = 3


class Counting:
    """Answers from `x`, and raises on any batch that holds a case which it refuses."""

    def __init__(self, batch_size=None, refuses=lambda cases: cases.x > 99):
        self.info, self.refuses, self.asked = ModelInfo(batch_size=batch_size), refuses, []

    def predict(self, cases):
        self.asked.append(len(cases))
        if self.refuses(cases).any():
            raise ValueError("cannot read this")
        return Prediction(scores=1 / (1 + np.exp(-cases.x.to_numpy())))


@pytest.fixture
def cases():
    random = np.random.default_rng(0)
    x, married = random.normal(size=SIZE).round(3), np.arange(SIZE) % 10 != 9
    return pd.DataFrame(
        {
            "id": [f"c{number}" for number in range(SIZE)],
            "x": x,
            "married": married,
            "partner_income": np.where((np.arange(SIZE) < 200) | (np.arange(SIZE) % 3 > 0), 30.0, np.nan),
            "y": (x + random.normal(size=SIZE) > 0) * 1,
        }
    )


@pytest.fixture
def study_of(tmp_path, cases):
    opened = []

    def study_of(model, frame=cases, scenarios=()):
        opened.append(study := Study.create(tmp_path / f"{len(opened)}.study"))
        request = Request(outcome="y", sources=[("m", model)], baselines=False, scenarios=scenarios)
        fill(study, from_frame(frame, "cases"), request)
        return study

    yield study_of
    for study in opened:
        study.close()


def results(study):
    running.run_now(study)
    return results_table(study.evaluation())


@pytest.mark.parametrize(("size", "start", "most"), [(1, 0, None), (250_001, 0, None), (1_000, 333, 7)])
def test_batches_cover_each_case_once(size, start, most):
    found = list(batch_sizes.batches(size, start, most))
    assert (found[0][0], found[-1][1]) == (start, size)
    assert all(first[1] == second[0] for first, second in pairwise(found))


@pytest.mark.slow
def test_results_depend_neither_on_batch_size_nor_on_row_order(study_of, cases):
    def with_(batch_size, frame):
        model = Counting(batch_size, refuses=lambda given: given.x > 2)
        return results(study_of(model, frame, [("entry-errors", 1.0)]))

    usual = with_(None, cases)
    pd.testing.assert_frame_equal(usual, with_(17, cases), check_exact=True)
    np.testing.assert_allclose(usual.value, with_(None, cases[::-1]).value)


@pytest.mark.parametrize(
    "refuses",
    [
        lambda cases: cases.x > 1.5,
        lambda cases: cases.partner_income.isna(),
        lambda cases: cases.partner_income.isna() & cases.married,
    ],
    ids=["a number", "any blank", "a blank in some cases only"],
)
@pytest.mark.slow
def test_only_the_cases_that_break_a_model_go_unanswered(study_of, cases, refuses):
    running.run_now(study := study_of(Counting(refuses=refuses)))
    scored_set = study.evaluation().supplied
    scored, refused = scored_set.scored("m"), refuses(cases).to_numpy()
    assert scored.answered.tolist() == (~refused).tolist()
    np.testing.assert_allclose(scored.chance[~refused], 1 / (1 + np.exp(-cases.x[~refused])))
    assert scored_set.errors["m"].full == "cannot read this"


def test_a_model_that_rejects_blanks_is_not_asked_about_each_one(study_of, cases):
    many = pd.concat([cases] * 5).drop(columns="id")
    model = Counting(refuses=lambda given: given.partner_income.isna())
    running.run_now(study_of(model, many))
    assert len(model.asked) < many.partner_income.isna().sum() / 5


def test_a_model_that_answers_nothing_has_failed_rather_than_scored_0(study_of):
    model = Counting()
    model.predict = lambda given: Prediction(labels=[None] * len(given))
    running.run_now(study := study_of(model))
    assert study.evaluation().failures() == {"m": "It gave no usable answer for any case."}


def test_a_cancelled_run_resumes_where_it_stopped(study_of):
    study, stop = study_of(model := Counting(50)), StopSignal()
    with pytest.raises(Cancelled):
        running.execute(study, study.setup, stop, lambda _: len(model.asked) == 4 and stop.set())
    assert 0 < sum(model.asked) < SIZE
    resumed = results(study)
    assert sum(model.asked) == (1 + SHUFFLED_COLUMNS) * SIZE + NAME_CHECK
    pd.testing.assert_frame_equal(resumed, results(study_of(Counting())), check_exact=True)


def test_a_model_that_can_change_unseen_is_asked_again_in_each_run(study_of):
    study = study_of(model := Counting())
    running.run_now(study)
    running.run_now(study)
    assert sum(model.asked) == 2 * ((1 + SHUFFLED_COLUMNS) * SIZE + NAME_CHECK)


@pytest.mark.slow
def test_answers_of_an_unchanged_file_are_reused_and_a_cut_off_needs_no_run(study_of, tmp_path):
    (tmp_path / "m.py").write_text("def predict(cases):\n    return cases.x * 10\n")
    study, asked = study_of(str(tmp_path / "m.py")), []
    study.trust.allow(study.setup.model("m"), remember=False)
    running.run_now(study)
    running.run_now(study, lambda progress: asked.append(progress.doing))
    assert asked == ["Opening m"]
    study.change(study.setup.with_model("m", study.setup.model("m").but(threshold=5)))
    assert not study.out_of_date
    assert study.evaluation().supplied.scored("m").answer.tolist() == (study.cases().frame.x >= 0.5).tolist()
    study.registry.get(Loader, study.setup.model("m").loader).version += 1
    running.run_now(study, lambda progress: asked.append(progress.doing))
    assert "Asking m" in asked


def test_a_saved_column_may_begin_with_many_words(saved):
    scores = ["timeout"] * 300 + [0.9, 0.1] * 350
    assert saved({"y": [1, 0] * 500, "p": scores}, "--scores p").figure("accuracy").value == 0.7


@pytest.mark.parametrize("good", [0, 6])
def test_the_failures_that_led_up_to_a_breakdown_are_asked_again(tmp_path, good):
    class Fading:
        info, asked, mended = ModelInfo(takes="conversation", batch_size=4), 0, False

        def generate(self, conversations):
            if self.asked >= 16 and not self.mended:
                raise ModelError("It was stopped.")
            places = range(self.asked, self.asked + len(conversations))
            self.asked += len(conversations)
            failure = Reply(text="", status="failed", error="500")
            return [Reply(text="4") if self.mended or place < good else failure for place in places]

    sums = pd.DataFrame({"question": [f"What is {n + 4} less {n}?" for n in range(24)], "answer": 4})
    sources = [("m", model := Fading())]
    request = Request(outcome="answer", task="number-answer", input="question", sources=sources)
    with Study.create(tmp_path / "s.study") as study:
        fill(study, from_frame(sums, "sums"), request)
        running.run_now(study)
        assert list(study.evaluation().failures()) == ["m"]
        model.mended = True
        running.run_now(study)
        assert study.evaluation().supplied.estimate("m", study.evaluation().main).value == 1
        assert model.asked == 16 + 24 - good
