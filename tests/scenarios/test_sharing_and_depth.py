import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.special import expit

from tests.messages import has, refused, the
from workbench.domain.errors import InputError
from workbench.domain.selection import InGroups
from workbench.domain.setup import Step
from workbench.engine.host.protocol import StopSignal
from workbench.findings import summarise
from workbench.findings.messages.quick_check import quick_check
from workbench.intake.reading import from_frame, read_table
from workbench.registry import discover
from workbench.results.results_table import results_table
from workbench.scenarios import messages, templates
from workbench.scenarios.steps import step_plugins
from workbench.sdk import ModelInfo, Prediction
from workbench.workspace import running
from workbench.workspace.models import vendor_exchange
from workbench.workspace.models.messages import (
    answer_columns_missing,
    answers_taken,
    error_code,
    little_relation,
    no_id_matches,
    opposite_direction,
    other_scale,
)
from workbench.workspace.scenarios import edit_scenarios
from workbench.workspace.scenarios.previews import Previewer

NOISE = Step(plugin="imprecise-numbers", amount=0.8, columns=("x",))


@pytest.mark.parametrize("template", templates.templates(), ids=lambda each: each.name)
def test_every_template_names_real_steps_and_parts_that_suit_them(template):
    plugins, parts = step_plugins(discover()), {part.name: part for part in template.parts}
    used = set()
    for step in template.steps:
        assert step.amount <= plugins[step.plugin].maximum
        assert all(set(parts[name].kinds) & set(plugins[step.plugin].kinds) for name in step.columns or ())
        used |= {*(step.columns or ()), step.settings.get("column")}
    assert used - {None} == set(parts)


def test_a_saved_template_asks_for_its_columns_in_another_study(build, people, tmp_path):
    steps = (
        NOISE.but(among=InGroups(column="sex", groups=("F",))),
        Step(plugin="tilt", amount=0.3, settings={"column": "age"}),
    )
    study = build(people, *steps, scores=["p"], groups=["sex"], run=False)
    edit_scenarios.save_template(study, study.setup.scenarios[0], tmp_path / "mine.scenario")
    template = templates.read_template(tmp_path / "mine.scenario")
    other = build(
        people.rename(columns={"x": "income", "age": "Age"}), scores=["p"], groups=["sex"], run=False
    )
    assert templates.guess_parts(template, other.setup) == {"age": "Age", "sex": "sex"}
    first, second = edit_scenarios.fitted(
        other, other.setup, template, {"x": "income", "age": "Age", "sex": "sex"}
    ).steps
    assert (first.columns, first.among.groups, second.settings["column"]) == (("income",), ("F",), "Age")


def test_a_template_of_format_1_opens_whole():
    template = templates.read_template(Path(__file__).parent / "fixtures" / "format-1.scenario")
    scenario = templates.as_scenario(template, {"x": "a", "age": "b", "sex": "c"}, discover())
    assert [(step.plugin, step.amount, step.columns) for step in scenario.steps] == [
        ("imprecise-numbers", 0.8, ("a",)),
        ("tilt", 0.3, None),
    ]
    assert (scenario.steps[0].among.describe(), scenario.steps[1].settings["column"]) == ("c is F", "b")


@pytest.mark.parametrize(
    ("content", "cause"),
    [("[1]", messages.damaged_template), (json.dumps({"format": 2}), messages.newer_template)],
)
def test_a_bad_template_is_refused_by_name(tmp_path, content, cause):
    (tmp_path / "a.scenario").write_text(content)
    with refused(cause, file="a.scenario"):
        templates.read_template(tmp_path / "a.scenario")


@pytest.mark.slow
def test_a_vendors_scores_for_stressed_cases_give_the_figures_of_the_model_itself(
    build, people, formula, tmp_path, figures
):
    study = build(
        people, NOISE, scores=["p"], models={"same": formula(lambda cases: expit(2.5 * cases.x), ["x"])}
    )
    assert (
        vendor_exchange.export_cases(study, study.setup, study.setup.scenarios[0], tmp_path / "out.csv")
        == 16_000
    )
    sent = pd.read_csv(tmp_path / "out.csv")
    assert not {"y", "p"} & set(sent)
    sent.assign(risk=expit(2.5 * sent.x))[["stress_id", "risk"]].sample(frac=1).to_csv(
        tmp_path / "back.csv", index=False
    )
    back = read_table(tmp_path / "back.csv")
    with refused(no_id_matches):
        vendor_exchange.with_returned(study, study.setup.but(seed=1), study.setup.model("p"), back)
    setup, said = vendor_exchange.with_returned(study, study.setup, study.setup.model("p"), back)
    study.change(setup)
    assert study.out_of_date and said == answers_taken("p", 16_000, ["risk"], 0, 0, 0)
    running.run_now(study)
    figure = figures(results_table(study.evaluation()))
    for metric in ("auc", "flip_rate"):
        theirs, ours = (figure(metric, name, scenario="trial", strength=0.75).value for name in ("p", "same"))
        assert theirs == pytest.approx(ours)


def test_a_vendors_files_add_up_and_wrong_columns_or_scales_are_refused(build, people, tmp_path):
    study = build(people, NOISE, scores=["p"], run=False)
    vendor_exchange.export_cases(study, study.setup, study.setup.scenarios[0], tmp_path / "out.csv")
    sent = pd.read_csv(tmp_path / "out.csv")

    def take(frame):
        setup, said = vendor_exchange.with_returned(
            study, study.setup, study.setup.model("p"), from_frame(frame, "back")
        )
        study.change(setup)
        return said

    with refused(answer_columns_missing):
        take(sent.assign(row_no=range(len(sent))))
    with refused(other_scale):
        take(sent.assign(p=100 * expit(sent.x)))
    said = take(sent.assign(p=expit(sent.x))[:12_000:2])
    assert has(said, answers_taken, unanswered=6_000, absent_strengths=1)
    assert has(take(sent.assign(p=expit(sent.x)).drop(range(0, 12_000, 2))), answers_taken, unanswered=0)


def test_unused_columns_go_to_a_vendor_only_when_asked_for(build, people, tmp_path):
    study = build(people.assign(remark="private"), NOISE, scores=["p"], ignore=["remark"], run=False)
    for also in ([], ["remark"], ["y", "p"]):
        vendor_exchange.export_cases(study, study.setup, study.setup.scenarios[0], tmp_path / "out.csv", also)
        assert {"remark", "y", "p"} & set(pd.read_csv(tmp_path / "out.csv")) == {"remark"} & set(also)


@pytest.mark.slow
def test_a_vendors_slips_are_not_put_down_to_its_model(build, people, tmp_path):
    study = build(people.assign(p=300 + 550 * people.p), NOISE, scores=["p"], run=False)
    vendor_exchange.export_cases(study, study.setup, study.setup.scenarios[0], tmp_path / "out.csv")
    sent = pd.read_csv(tmp_path / "out.csv")
    points = 300 + 550 * expit(2.5 * sent.x)

    def take(**columns):
        back = from_frame(sent.assign(**columns), "back")
        return vendor_exchange.with_returned(study, study.setup, study.setup.model("p"), back)[1]

    assert take(p=points) == answers_taken("p", 16_000, ["p"], 0, 0, 0)
    assert has(take(p=points.where(sent.index % 50 > 0, 1_400)), answers_taken, answers=16_000)
    assert take(p=points.sample(frac=1, random_state=0).to_numpy()).has(little_relation)
    for kind, fields, columns in (
        (error_code, {"value": 9999, "rows": 3_200}, {"p": points.where(sent.index % 5 > 0, 9999)}),
        (error_code, {"value": -1, "rows": 160}, {"p": points.where(sent.index % 100 > 0, -1)}),
        (opposite_direction, {}, {"p": 1_150 - points}),
        (answer_columns_missing, {"columns": ["p"]}, {"pd": points, "score_confidence": points}),
    ):
        with pytest.raises(InputError) as refusal:
            take(**columns)
        assert has(refusal.value, kind, **fields)


def test_a_quick_check_keeps_the_mix_and_says_what_it_leaves_open(build, people):
    people["q"] = people.p.round(2)
    study = build(people, scores=["p", "q"], groups=["sex"], run=False)
    running.run_now(study, quick=True)
    sample = study.evaluation().cases.frame
    assert len(sample) == 1_000 and not study.out_of_date
    assert (sample.groupby(["y", "sex"]).size() - people.groupby(["y", "sex"]).size() / 4).abs().max() <= 1
    [finding] = summarise(study.evaluation()).about("depth")
    told = the(finding, quick_check)
    assert (told["sampled"], told["cases"]) == (1_000, 4_000) and told["close_pairs"]
    running.run_now(study)
    assert study.evaluation().supplied.size == 4_000 and not summarise(study.evaluation()).about("depth")


@pytest.mark.slow
def test_only_what_changed_is_asked_again_and_the_expected_time_knows_it(build, people, tmp_path):
    (tmp_path / "m.py").write_text(
        "import pathlib\n"
        "def predict(cases):\n"
        "    with (pathlib.Path(__file__).parent / 'asked.log').open('a') as log:\n"
        "        print(len(cases), file=log)\n"
        "    return cases['x'].clip(0, 1)\n"
    )
    study = build(people, NOISE, models={"m": str(tmp_path / "m.py")}, run=False)
    study.trust.allow(study.setup.model("m"), remember=False)

    def run():
        expected = running.expected_seconds(study, study.setup, {"m": 1.0})
        (tmp_path / "asked.log").write_text("")
        running.run_now(study)
        total = sum(map(int, (tmp_path / "asked.log").read_text().split()))
        asked = total - total % 1_000
        assert total - asked <= 175  # On opening, a few cases show what it takes, and if it reads ahead.
        assert expected == pytest.approx(asked, abs=5)
        return asked

    assert run() == 5 * 4_000 + 5 * 2_000  # The sets, and five shuffled columns.
    assert run() == 0
    scenario = study.setup.scenarios[0]
    # Half the setting shares two of its four strengths with the whole.
    study.change(edit_scenarios.with_scenario(study.setup, scenario.but(steps=(NOISE.but(amount=0.4),))))
    assert run() == 2 * 4_000


def test_darkened_images_reach_the_model_and_show_in_the_preview(build, tmp_path, figures):
    class Brightness:
        info = ModelInfo(takes="image")

        def predict(self, cases):
            return Prediction(scores=[np.asarray(Image.open(path)).mean() / 255 for path in cases.iloc[:, 0]])

    paths = [str(tmp_path / f"{number}.png") for number in range(20)]
    for number, path in enumerate(paths):
        Image.new("RGB", (16, 16), (200 if number % 2 else 60,) * 3).save(path)
    frame = pd.DataFrame({"image": paths, "y": np.arange(20) % 2})
    study = build(frame, Step(plugin="darker", amount=0.6), models={"m": Brightness()})
    figure = figures(results_table(study.evaluation()))
    assert [figure("accuracy", scenario="trial", strength=s).value for s in (0, 0.25, 1)] == [1, 1, 0.5]
    assert Image.open(paths[1]).getpixel((0, 0)) == (200, 200, 200)
    *_, preview = Previewer(study, study.opener).previews(
        study.setup, study.setup.scenarios[0], [], False, StopSignal()
    )
    assert len(preview.pictures) == 40
