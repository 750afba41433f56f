"""Review templates, and the files of a next review. All the cases are synthetic."""

import json
from codecs import BOM_UTF8
from datetime import date

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.messages import of_kind, refused
from tests.tasks.examples import example_of
from workbench.charts import fairness
from workbench.domain.answer_review import AnswerReview
from workbench.domain.language_scenario import LanguageScenario, Translation, Trap
from workbench.domain.rating.rubric import Rubric, RubricQuestion
from workbench.domain.response import Response
from workbench.domain.review_settings import Layout, Pin, SavedSlice
from workbench.domain.selection import InGroups, Selection
from workbench.domain.setup import MarkingJudge, ModelSpec, Scenario
from workbench.domain.task_traits import TASK_TRAITS
from workbench.report import outline, pdf
from workbench.workspace.cases.edit_cases import as_table, with_outcome
from workbench.workspace.cases.messages import new_cases_lack_columns
from workbench.workspace.cases.next_file import MissingColumns
from workbench.workspace.messages import last_review_kept
from workbench.workspace.models.found_models import with_saved
from workbench.workspace.rating import edit_panel
from workbench.workspace.report import exporting
from workbench.workspace.report.verifying.embedded import read_embedded
from workbench.workspace.start import given_files, opening, review_kinds, review_templates
from workbench.workspace.start import template_messages as messages
from workbench.workspace.study import Study

MARK = "PLANTED"
FIRST = (
    "evaluate q1.csv --outcome bad --join vendor1.csv --scores prob --scores score --threshold 0.4 "
    "--threshold 600 --reversed score --group sex --favourable 0 --name 1=defaulted --current prob "
    "--require auc>=0.6 --no-baselines"
)


@pytest.fixture
def quarters(tmp_path):
    for number in (1, 2):
        random = np.random.default_rng(number)
        risk, ids = random.random(200).round(3), [f"{MARK}{number}-{each}" for each in range(200)]
        cases = {"id": ids, "sex": random.choice(["F", "M"], 200), "debt": random.random(200), "prob": risk}
        cases["bad"] = (random.random(200) < risk) * 1
        pd.DataFrame(cases).to_csv(tmp_path / f"q{number}.csv", index=False)
        scores = pd.DataFrame(
            {"Account": ids, "score": (800 - 400 * risk + random.normal(0, 50, 200)).round()}
        )
        scores[::-1].to_csv(tmp_path / f"vendor{number}.csv", index=False)
    return tmp_path


def opened(*paths):
    tables = [path for path in paths if path.suffix == ".csv"]
    return opening.from_files(given_files.Given(tables, [path for path in paths if path not in tables]))[0]


@pytest.mark.slow
def test_a_template_or_a_rerun_gives_the_figures_of_the_whole_command(command, quarters):
    assert command(f"{FIRST} --save-template ours.review --study a.study", quarters).status in (0, 1)
    whole = command(f"{FIRST.replace('q1', 'q2').replace('vendor1', 'vendor2')} --results -", quarters)
    short = command("evaluate q2.csv --template ours.review --join vendor2.csv --results -", quarters)
    assert whole.out and (short.status, short.out) == (whole.status, whole.out)

    lacking = command("evaluate q2.csv --template ours.review", quarters)
    assert lacking.status == 2 and of_kind(lacking.messages, new_cases_lack_columns)
    pd.read_csv(quarters / "q2.csv").rename(columns={"bad": "y"}).to_csv(quarters / "q2.csv", index=False)
    again = command("run a.study --cases q2.csv --join vendor2.csv --renamed bad=y --results -", quarters)
    assert again.figure("auc", "score").value == whole.figure("auc", "score").value


@pytest.mark.slow
def test_python_saves_and_applies_a_template(quarters):
    given = {"outcome": "bad", "scores": "prob", "groups": "sex", "favourable": 0, "require": "auc>=0.6"}
    workbench.evaluate(quarters / "q1.csv", **given, baselines=False).save_template(quarters / "a.review")
    later = pd.read_csv(quarters / "q2.csv")
    short = workbench.evaluate(later, template=quarters / "a.review")
    pd.testing.assert_frame_equal(short.results, workbench.evaluate(later, **given, baselines=False).results)


def test_a_template_holds_the_set_up_and_nothing_private(quarters):
    (quarters / "q1.csv").rename(cases := quarters / f"{MARK}.csv")
    with opened(cases) as study:
        setup, path = review_kinds.with_kind(study, study.setup, "credit"), quarters / "a.review"
        served = ModelSpec(
            name="chat", loader="chat-server", source=f"http://{MARK}/v1", settings={"a": MARK}
        )
        on_disk = ModelSpec(name="m", loader="joblib", source=f"/{MARK}/m", fingerprint=MARK, threshold=0.3)
        one_case = Selection(clauses=(InGroups(column="id", groups=(MARK,)),))
        language = LanguageScenario(
            kind="traps",
            name="traps",
            title="Traps",
            traps=(Trap(kind="planted", question=MARK, written_by="chat"),),
            translations=(Translation(source="", original=MARK, language="fr", question=MARK),),
        )
        setup = setup.but(
            origin=MARK,
            models=(served, on_disk),
            judge=MarkingJudge(spec=served),
            training=setup.cases,
            scenarios=(Scenario(name=MARK, title=MARK, cases=setup.cases),),
            probes=(language,),
            asking=setup.asking.but(run_code=True),
        ).with_review(
            **dict.fromkeys(("summary", "decision", "conditions"), MARK),
            decided_on=date(2020, 1, 1),
            answers=(AnswerReview.model_construct(comment=MARK),),
            responses=(Response(key="own", finding=MARK),),
            slices=(SavedSlice(name="One", selection=one_case),),
            layout=Layout(logo="bG9nbw==", left_out=("cost",), pins=(Pin(chart="roc", comment=MARK),)),
        )
        rubric = Rubric(questions=(RubricQuestion(key="why", kind="comment", title="Why"),))
        edit_panel.draft(study, rubric)
        study.setup = setup
        review_templates.save_template(study, path)
    assert MARK not in path.read_text() and str(quarters) not in path.read_text()
    template = review_templates.read_template(path)
    assert not template.setup.asking.run_code
    assert review_templates.with_models_read_alike(
        template, setup.but(models=(on_disk.but(threshold=None),))
    ).models == (on_disk,)
    with opened(path, quarters / "q2.csv") as later:
        review = later.setup.review
        assert later.ratings.panel.rubric == rubric and later.setup.naming.decision(1) == "declined"
        assert (review.layout.logo, review.layout.left_out) == ("bG9nbw==", ("cost",))
        assert [each.demand for each in review.criteria] == [each.demand for each in setup.review.criteria]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("", messages.template_damaged),
        ("[1]", messages.template_damaged),
        ('{"format": "workbench-review-template", "version": 1, "setup": {}}', messages.template_damaged),
        (
            json.dumps({"format": "workbench-review-template", "version": 2, "new": 1}),
            messages.template_newer,
        ),
    ],
)
def test_a_damaged_or_newer_template_is_refused_by_name(text, kind, tmp_path):
    (tmp_path / "a.review").write_text(text)
    with refused(kind, file="a.review"):
        review_templates.read_template(tmp_path / "a.review")


def test_files_given_together_each_find_their_part(quarters):
    (quarters / "q2.csv").rename(quarters / "train.csv")
    with opened(*(quarters / name for name in ("train.csv", "vendor1.csv", "q1.csv"))) as study:
        setup = study.setup
    assert (setup.cases.name, setup.training.name, setup.column("score").role) == (
        "q1.csv",
        "train.csv",
        "answers",
    )


def test_two_vendors_whose_files_look_alike_are_asked_about_and_never_swapped(quarters):

    for number in (1, 2):
        pd.read_csv(quarters / f"vendor{number}.csv").assign(score=1).to_csv(
            quarters / f"other{number}.csv", index=False
        )
    with opened(*(quarters / name for name in ("q1.csv", "vendor1.csv", "other1.csv"))) as study:
        study.change(with_saved(study, study.setup, "saved-scores", {"scores": "score"}))
        later = given_files.Given([quarters / name for name in ("q2.csv", "other2.csv", "vendor2.csv")])
        with pytest.raises(MissingColumns) as raised:
            opening.from_files(later, study)
    assert (raised.value.missing, raised.value.candidates) == (["score"], ["other2.score", "vendor2.score"])


@pytest.mark.parametrize(("outcome", "favourable"), [("bad", "0"), ("repaid", None), ("no_default", None)])
def test_a_kind_says_who_benefits_only_where_the_outcome_is_plainly_its_event(outcome, favourable, quarters):
    pd.read_csv(quarters / "q1.csv").rename(columns={"bad": outcome}).to_csv(quarters / "q1.csv", index=False)
    with opened(quarters / "q1.csv") as study:
        setup = review_kinds.with_kind(study, with_outcome(study, study.setup, outcome), "credit")
        assert (setup.favourable, bool(setup.naming.decisions)) == (favourable, bool(favourable))
        other = review_kinds.with_kind(study, setup, "clinical")
    assert (other.favourable, other.naming.decision(1), other.naming.cases) == (None, "flagged", "patients")
    assert other.naming.outcome(1) != "defaulted"
    assert "impact_ratio" not in [each.metric for each in other.review.criteria]


@pytest.mark.parametrize(
    ("kind", "outcome", "said"),
    [
        ("clinical", "was_readmitted", ("readmitted", "not readmitted", "flagged")),
        ("clinical", "sepsis", ("sepsis", "no sepsis", "flagged")),
        ("clinical", "died", ("died", "survived", "flagged")),
        ("clinical", "target", ("event", "no event", "flagged")),
        ("clinical", "no_event", ("no_event = 1", "no_event = 0", "flagged")),
        ("credit", "status", ("event", "no event", "event")),
        ("other", "y", ("event", "no event", "event")),
        ("hiring", "hired", ("hired", "not hired", "selected")),
        ("hiring", "rejected", ("rejected", "not rejected", "rejected")),
    ],
)
def test_a_kind_finds_words_for_1_and_0(kind, outcome, said, quarters):
    pd.read_csv(quarters / "q1.csv").rename(columns={"bad": outcome}).to_csv(quarters / "q1.csv", index=False)
    with opened(quarters / "q1.csv") as study:
        naming = review_kinds.with_kind(study, with_outcome(study, study.setup, outcome), kind).naming
    assert (naming.outcome(1), naming.outcome(0), naming.decision(1)) == said


def test_answers_under_any_name_need_not_be_in_a_training_file_that_is_dropped_with_the_cases(tmp_path):
    cases = pd.DataFrame({"x": range(40), "y": [0, 1] * 20})
    cases.assign(x=cases.x + 40).to_csv(tmp_path / "train.csv", index=False)
    cases.assign(Forest=cases.x * 7 % 40 / 40).to_csv(tmp_path / "cases.csv", index=False)
    with opened(tmp_path / "cases.csv", tmp_path / "train.csv") as study:
        assert study.setup.training and study.setup.column("Forest").role == "answers"


def test_1_and_0_have_words_before_a_kind_is_chosen(quarters):
    with opened(quarters / "q1.csv") as study:
        assert study.setup.naming.outcomes == {"1": "bad", "0": "not bad"}
        assert review_kinds.with_kind(study, study.setup, "credit").naming.outcome(1) == "defaulted"


@pytest.mark.slow
def test_a_kind_puts_its_own_questions_first_in_the_report(command, quarters):
    command(f"{FIRST} --study a.study", quarters)
    with Study.open(quarters / "a.study") as study:

        def headings(kind):
            study.change(study.setup.with_review(kind=kind))
            found = outline.report(exporting._context(study))["blocks"]
            return [each["text"] for each in found if each.get("level") == 1]

        credit, hiring = headings("credit"), headings("hiring")
    assert credit.index("How well does it do?") < credit.index(fairness.TITLE)
    assert hiring.index("How well does it do?") > hiring.index(fairness.TITLE)
    named = {
        key for each in review_kinds.kinds().values() for key in (*each.report.first, *each.report.aside)
    }
    assert named <= set(outline.SECTIONS)


@pytest.mark.slow
def test_new_cases_in_the_only_file_leave_the_signed_review_beside_it(command, quarters):
    command(f"{FIRST} --study a.study", quarters)
    with Study.open(quarters / "a.study") as study:
        study.change(study.setup.with_review(decision="Deploy prob", summary="Sound."))
    command("export a.study --report signed.pdf", quarters)
    ran = command("run a.study --cases q2.csv --join vendor2.csv --results -", quarters)
    (kept,) = quarters.glob("a until *.study")
    assert of_kind(ran.messages, last_review_kept)[0].fields["file"] == kept.name
    with Study.open(kept, writable=False) as last, Study.open(quarters / "a.study", writable=False) as now:
        assert (last.setup.review.decision, now.setup.review.decision) == ("Deploy prob", "")
    assert command(f"verify signed.pdf '{kept.name}'", quarters).status == 0
    command("run a.study --cases q1.csv --join vendor1.csv --results -", quarters)
    assert list(quarters.glob("a until *.study")) == [kept]


@pytest.mark.slow
def test_csv_for_people_tells_excel_its_encoding_and_results_stay_plain_for_programs(saved, tmp_path):
    columns = {
        "y": ["sí", "no"] * 30,
        "said": ["sí", "no", "no"] * 20,
        "town": ["Zürich", "Bern", "Bern"] * 20,
    }
    outputs = "--no-baselines --results r.csv --answers a.csv --report r.pdf"
    saved(columns, "--positive sí --predictions said --group town", outputs)
    assert (tmp_path / "r.csv").read_bytes().startswith(b"model,")
    assert (tmp_path / "a.csv").read_bytes().startswith(BOM_UTF8 + b"case,")
    assert pdf.attachments((tmp_path / "r.pdf").read_bytes())[pdf.RESULTS].startswith(BOM_UTF8)
    assert not read_embedded(tmp_path / "r.pdf").results_altered


@pytest.mark.slow
@pytest.mark.parametrize("task", TASK_TRAITS)
def test_every_kind_and_a_template_suit_every_task(task, command, tmp_path_factory, tmp_path):
    example = example_of(task, command, tmp_path_factory.getbasetemp())
    with Study.open(example.study, writable=False) as study:
        for name in review_kinds.kinds():
            assert review_kinds.with_kind(study, study.setup.with_review(criteria=()), name).review.criteria
        review_templates.save_template(study, tmp_path / "a.review")
        template, old = review_templates.read_template(tmp_path / "a.review"), study.setup
    with opening.from_cases(table := as_table_of(example.study), "Later") as study:
        new = review_templates.applied(study, template, table)
    assert (new.task, new.task_settings, new.asking) == (old.task, old.task_settings, old.asking)
    assert [(each.name, each.role) for each in new.columns] == [
        (each.name, each.role) for each in old.columns
    ]


def as_table_of(path):
    with Study.open(path, writable=False) as study:
        return as_table(study.cases())
