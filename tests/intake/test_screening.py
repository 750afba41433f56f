import numpy as np
import pandas as pd
import pytest

from tests.messages import the
from workbench.intake import column_guesses
from workbench.intake.messages.screening import cases_in_training, repeated_rows
from workbench.intake.reading import from_frame
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study


@pytest.fixture
def screen(tmp_path):
    def screen(frame, training=None, **request):
        with Study.create(tmp_path / "s.study") as study:
            training = None if training is None else from_frame(training, "training")
            fill(study, from_frame(frame, "cases"), Request(outcome="y", training=training, **request))
            return study.setup

    return screen


def coarse(count, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"age": random.integers(18, 70, count), "priors": random.poisson(2, count)})
    return frame.assign(area=random.choice(list("ABCDEF"), count), y=random.integers(2, size=count))


def fine(count, seed=0):
    random = np.random.default_rng(seed)
    return coarse(count, seed).assign(income=random.random(count), weight=random.random(count))


@pytest.mark.parametrize("count", [300, 3_000, 30_000])
def test_people_with_equal_profiles_are_neither_copies_nor_leaks(screen, count):
    cases = coarse(count).assign(score=lambda frame: np.sin(frame.age * frame.priors))
    assert cases.duplicated().any()
    setup = screen(cases, coarse(count, 1), scores=["score"])
    assert not setup.cautions + setup.remarks


@pytest.mark.parametrize(
    ("cases", "fields"),
    [
        (pd.concat([fine(500), fine(500)[:20]]), {"count": 20, "total": 520}),
        (fine(500).sample(500, replace=True, random_state=0), {"total": 500}),
        (pd.concat([coarse(1_000)] * 2), {"total": 2_000}),
        (pd.concat([fine(100)] * 2).assign(id=range(200)), {"apart_from": "id"}),
    ],
    ids=["a few copies", "drawn with replacement", "a coarse table twice", "copies given new ids"],
)
def test_copies_are_warned_of(screen, cases, fields):
    (caution,) = screen(cases).cautions
    assert fields.items() <= the([caution], repeated_rows).items()


def test_a_stray_copy_is_only_noted_and_not_at_all_where_ids_differ(screen):
    cases = pd.concat([fine(1_000), fine(1_000)[:1]])
    assert not screen(cases).cautions and screen(cases).remarks == (
        repeated_rows(1, 1_001, None, serious=False),
    )
    assert not screen(cases.assign(id=range(1_001))).remarks


def test_cases_in_the_training_file_are_counted(screen):
    some = screen(fine(200), pd.concat([fine(500, 1), fine(200)[:30]]))
    assert some.cautions == (cases_in_training(30, 200, serious=True),)
    assert screen(coarse(2_000)[:500], coarse(2_000)).cautions[0] == cases_in_training(500, 500, serious=True)


def test_a_column_that_gives_away_the_outcome_is_withheld_and_noise_is_not(screen):
    cases, noise = fine(400), np.random.default_rng(1).normal(size=400)
    cases = cases.assign(
        days_in_arrears=cases.y * 9 + noise,
        closed_on=np.where(cases.y, noise, np.nan),
        letter=np.where(cases.y, "sent", "none"),
        useful=cases.y * 2 + noise,
        surname=[f"name {number}" for number in range(400)],
    )
    assert screen(cases).named("withheld") == ("days_in_arrears", "closed_on", "letter")


@pytest.mark.parametrize(
    ("values", "task"),
    [
        (["a", "b", None], "binary"),
        (["Yes", "yes", "no"], "binary"),
        (["a", "b", "c"], "multiclass"),
        ([*range(50)] * 3, "multiclass"),
        ([0.5, 1, 2], "regression"),
        ([number**2 for number in range(20)], "regression"),
    ],
)
def test_the_task_is_guessed_from_the_outcomes(values, task):
    assert column_guesses.guess_task(pd.Series(values)) == task


def test_roles_are_guessed_from_names_and_values():
    frame = coarse(60).assign(id=range(60), patient_id=np.arange(60) // 2, y_pred=1, body_mass_index=25)
    columns = column_guesses.guess_columns(from_frame(frame, "cases"))
    roles = {column.name: column.role for column in columns if column.role != "input"}
    assert roles == {"id": "id", "patient_id": "unit", "y_pred": "answers"}
    assert column_guesses.guess_outcome(frame, columns) == "y"
    assert column_guesses.guess_groups(frame, columns) == ["age"]


def test_a_column_set_aside_for_its_name_is_mentioned(saved):
    ran = saved({"y": [1, 0], "p": [0.9, 0.2], "prob_of_rain": [0.1, 0.3]}, "--scores p", "")
    assert "not used by the simple methods: “prob_of_rain”." in ran.err
