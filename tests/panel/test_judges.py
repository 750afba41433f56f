from pathlib import Path

import numpy as np
import pytest

from tests.messages import has, of_kind, refused, the
from tests.panel.judged import BETTER, QUALITY, RUBRIC, add_columns, add_script, rate, replies_study, worth
from tests.panel.panels import rerun_on, started, work_through
from workbench.domain.criterion import Criterion
from workbench.domain.errors import Cancelled, InputError
from workbench.domain.rating.judges import Judges
from workbench.domain.rating.panel import Draw, Imported
from workbench.domain.rating.rubric import Option, Rubric, RubricQuestion
from workbench.domain.setup import Prices
from workbench.engine.host.protocol import StopSignal
from workbench.engine.models.messages import not_allowed
from workbench.findings import summarise
from workbench.findings.judges import about_judge
from workbench.findings.messages.judges import (
    follows,
    generosity_bias,
    group_bias,
    length_bias,
    may_miss_critical,
    missed_critical,
    not_run,
    only_a_judge,
    own_family_bias,
    position_bias,
    refers_to_missing,
    seen_by_raters,
    unchecked,
)
from workbench.results.criteria.unrated_cases import unrated
from workbench.results.criteria.verdicts import check_criterion
from workbench.results.judges.messages import kinder_than_people, rated_answers_unscored
from workbench.results.judges.scores import JudgeInput
from workbench.results.judges.tables import audits
from workbench.results.ratings import messages as rating_messages
from workbench.workspace import running
from workbench.workspace.messages import cap_without_prices
from workbench.workspace.models import edit_models
from workbench.workspace.rating import judges, packets
from workbench.workspace.rating.importing import add_imported
from workbench.workspace.rating.messages import (
    judge_reads,
    no_scores,
    score_column_shared,
    scores_off_scale,
    too_few_score_columns,
)
from workbench.workspace.report import exporting
from workbench.workspace.study import Study


@pytest.fixture
def study(tmp_path):
    with replies_study(tmp_path / "replies.study") as made:
        yield made


def audit(study):
    return audits(study.evaluation())[-1]


def said(study):
    return list(about_judge(audit(study)))


def groups_apart(study):
    """Where the judge departs from the panel, and whether it is kinder there."""
    found = (each.fields for each in of_kind(said(study), group_bias))
    return [(each["column"], each["group"], each["bias"].above(0)) for each in found]


def true_mean(study, model):
    return study.cases().frame[model].map(worth).astype(float).mean()


def score(study, judge, stop=None, report=lambda _: None):
    job = judges.planned(study, judge)
    study.trust.allow(job.spec, remember=False)
    judges.score(study, study.opener, job, stop or StopSignal(), report)


def test_a_fair_judge_saves_ratings_and_leaves_peoples_figures_alone(study):
    rate(study)
    before = study.evaluation().panel.ratings.estimate("quality", "Kestrel")
    add_columns(study, "fair", own=("Osprey",))
    kestrel = audit(study).combined[0]
    both = kestrel.assisted.estimate
    assert kestrel.assisted.alone == before == study.evaluation().panel.ratings.estimate("quality", "Kestrel")
    assert (
        both.low < true_mean(study, "Kestrel") < both.high and both.high - both.low < before.high - before.low
    )
    assert kestrel.ratings_saved == 2 * kestrel.assisted.saved > 100
    assert has(said(study), follows, closely=True) and not has(said(study), own_family_bias)


def test_planted_biases_are_found_and_told_apart(study):
    rate(study)
    add_columns(study, "wordy", own=("Osprey",))
    assert the(said(study), length_bias)["bias"].above(0) and not has(said(study), own_family_bias)
    add_columns(study, "partial", own=("Osprey",), same_scale=True)
    own = the(said(study), own_family_bias)
    assert the(said(study), generosity_bias)["bias"].above(0)
    assert own["bias"].above(0) and list(own["family"]) == ["Osprey"]
    assert ("language", "Thai", True) in groups_apart(study)
    assert not has(said(study), length_bias) and audit(study).missed.value > 0.5
    osprey = audit(study).combined[1]
    truth = true_mean(study, "Osprey")
    assert (
        osprey.judge.above(truth + 1) and osprey.assisted.estimate.low < truth < osprey.assisted.estimate.high
    )


def test_a_judge_read_the_wrong_way_round_is_not_believed(study):
    rate(study)
    add_columns(study, "fair", reversed=True)
    assert audit(study).agreement.below(0) and audit(study).combined[0].ratings_saved == 0


def test_scores_of_single_answers_give_side_by_side_choices(study):
    rate(study)
    add_columns(study, "fair", question=BETTER)
    kestrel, osprey = audit(study).combined
    assert kestrel.judge.value + osprey.judge.value == pytest.approx(1) and kestrel.judge.above(0.5)
    assert audit(study).agreement.above(0.6) and kestrel.ratings_saved > 0
    assert audit(study).ratings_saved == pytest.approx(
        (kestrel.ratings_saved + osprey.ratings_saved) / 2, abs=1
    )


def test_ratings_not_drawn_at_random_neither_check_nor_join_the_judge(study):
    rate(study, at_random=False)
    add_columns(study, "fair")
    assert not audit(study).combined[0].assisted.estimate.defined and has(said(study), unchecked)


def test_cases_drawn_by_group_are_weighted_in_the_combined_figure(study):
    started(
        study, Rubric(questions=(QUALITY,)), raters=1, draw=Draw(how="groups", column="language", cases=60)
    )
    study.keep_ratings(panel=study.ratings.panel.but(columns=("prompt", "fair Osprey")))
    rating_session = packets.sit(study, study.ratings.panel.raters[0].id)
    work_through(rating_session, lambda item: {"quality": str(worth(item.answers[0]))})
    add_columns(study, "fair")
    found = audit(study).combined[0].assisted
    assert found.saved > 0 and found.estimate.low < true_mean(study, "Kestrel") < found.estimate.high
    assert has(said(study), seen_by_raters)
    limit = (found.estimate.low + found.alone.low) / 2
    wanted = (
        Criterion(metric=name, limit=limit)
        for name in ("rating:quality", f"assisted:{audit(study).judge.name}")
    )
    verdicts = [check_criterion(study.evaluation(), "Kestrel", each).verdict for each in wanted]
    assert verdicts == ["not enough evidence", "met"]


def test_without_a_panel_the_judge_is_a_labelled_measure_and_is_called_unchecked(study):
    add_columns(study, "fair", question=None)
    evaluation = study.evaluation()
    assert evaluation.main.name == "judge:fair" and "model-rated" in evaluation.main.words.full
    found = evaluation.supplied.estimate("Kestrel", evaluation.main)
    assert found.value == pytest.approx(study.cases().frame["fair Kestrel"].mean())
    assert summarise(evaluation).headline.has(only_a_judge) and has(said(study), unchecked)


@pytest.mark.parametrize(
    ("changes", "kind", "fields"),
    [
        ({"same_scale": True}, scores_off_scale, {"low": 1, "high": 5}),
        ({"columns": {"Kestrel": "language"}}, no_scores, {}),
        ({"columns": {}}, too_few_score_columns, {}),
        ({"columns": dict.fromkeys(("Kestrel", "Osprey"), "fair Osprey")}, score_column_shared, {}),
    ],
)
def test_columns_that_are_no_scores_are_refused(study, changes, kind, fields):
    with refused(kind, **fields):
        add_columns(study, "fair", **changes)
    assert not study.judges.judges


@pytest.mark.slow
def test_a_language_model_judges_only_once_allowed_resumes_and_is_kept(study, tmp_path, pdf_text):
    rate(study)
    judge, stop = add_script(study, tmp_path), StopSignal()
    job = judges.planned(study, judge)
    assert job.risk and has(job.describe(), judge_reads, address=None)
    with refused(not_allowed):
        judges.score(study, study.opener, job, StopSignal())
    with pytest.raises(Cancelled):
        score(study, judge, stop, lambda _: stop.set())
    assert len(judges.planned(study, judge).requests) == len(job.requests) - 16
    assert audit(study).combined[0].assisted.estimate.note.has(rated_answers_unscored)
    score(study, judge)
    found = audit(study).combined[0]
    assert found.ratings_saved > 0 and audit(study).judged.progress == ([], len(job.requests) - 2, 2)
    study.tidy()
    exporting.save_copy(study, tmp_path / "moved.study")
    (tmp_path / "script.py").unlink()
    with Study.open(tmp_path / "moved.study") as moved:
        assert audit(moved).combined[0] == found
        exporting.save_report(moved, tmp_path / "report.pdf")
    text = pdf_text(tmp_path / "report.pdf")
    assert "Judge: script" in text and "model-rated" in text and f"about {found.ratings_saved}" in text
    judges.save(study, study.judges.judges[0].but(question=RUBRIC.questions[0].but(text="Is it kind?")))
    assert has(said(study), not_run) and not study.file.rows_stored(judge.key)


@pytest.mark.slow
def test_pairs_are_judged_in_both_orders_which_shows_a_bias_toward_the_first(study, tmp_path):
    rate(study, 40)
    score(study, add_script(study, tmp_path, BETTER, cases=80))
    first, flips = audit(study).position
    assert first.above(0.7) and flips.above(0.5) and has(said(study), position_bias)
    frame, judged = study.cases().frame, audit(study).judged
    for row in range(7):
        lead = worth(frame.Kestrel[row]) - worth(frame.Osprey[row])
        assert judged.preference(row, "Kestrel", "Osprey") == 0.5 + np.sign(lead) * (abs(lead) > 1) / 2


@pytest.mark.slow
def test_a_judge_that_only_fails_is_stopped_with_its_reason(study, tmp_path):
    judge = add_script(
        study, tmp_path, script="def reply(conversation):\n    raise ValueError('out of order')"
    )
    with pytest.raises(InputError, match=r"stopped.*out of order"):
        score(study, judge)
    assert len(judges.planned(study, judge).requests) == 400


@pytest.mark.slow
@pytest.mark.parametrize("chat", [False, True])
def test_a_scoring_model_reads_a_pair_or_a_chat_as_transformers_does(study, tmp_path, chat):
    transformers = pytest.importorskip("transformers")
    transformers.set_seed(0)
    tiny = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    config = transformers.BertConfig(vocab_size=9, num_labels=1, initializer_range=1.0, **tiny)
    network, folder = transformers.BertForSequenceClassification(config).eval(), tmp_path / "reward"
    network.save_pretrained(folder)
    (folder / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nuser\nassistant\nworth\nso\n")
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    if chat:
        tokenizer.chat_template = "{% for m in messages %}{{ m.role }} {{ m.content }} {% endfor %}"
        tokenizer.save_pretrained(folder)
    spec = judges.scoring_model(str(folder))
    judges.save(study, judges.blank("scoring").but(spec=spec, shown=("prompt",), cases=4))
    score(study, study.judges.judges[0])
    judged = audit(study).judged
    case = study.cases().frame.iloc[judged.drawn[0]]
    texts = [f"user {case.prompt} assistant {case.Osprey}"] if chat else [case.prompt, case.Osprey]
    expected = network(**tokenizer(*texts, add_special_tokens=not chat, return_tensors="pt")).logits.item()
    assert judged.values("Osprey")[judged.drawn[0]] == pytest.approx(expected, abs=1e-4)


def test_a_judge_says_when_its_model_or_column_has_gone(study):
    add_columns(study, "fair", columns={"Heron": "fair Kestrel"})
    assert has(said(study), refers_to_missing, names=["Heron"])


def test_saved_judges_and_the_keys_of_their_scores_keep_their_meaning():
    saved = Judges.model_validate_json((Path(__file__).parent / "judges-1.json").read_bytes())
    assert [(judge.kind, judge.key, judge.stored) for judge in saved.judges] == [
        ("columns", "panel:judge:a", 0),
        ("language", "panel:judge:b", 16),
    ]
    assert JudgeInput((("prompt", "Größe?"),), ("1", "2")).digest == "23800d49f0299b0ca32b97e5"


def test_a_judge_follows_its_models_through_new_and_swapped_names(study):
    add_columns(study, "fair", own=("Osprey",))
    before = [each.judge for each in audit(study).combined]
    for old, new in (("Kestrel", "Heron"), ("Osprey", "Kestrel"), ("Heron", "Osprey")):
        study.change(edit_models.with_name(study.setup, old, new))
        running.run_now(study)
        assert [each.judge for each in audit(study).combined] == before and not has(
            said(study), refers_to_missing
        )
    judge = audit(study).judge
    assert judge.own == ("Kestrel",) and judge.following(study.setup.models) == judge


def test_a_judges_spending_cap_needs_prices_and_can_be_set_later(study, tmp_path):
    judge = add_script(study, tmp_path, cases=2)
    with refused(cap_without_prices):
        judges.save(study, judge.but(spec=judge.spec.but(prices=Prices(cap=1))))
    judges.save(study, judge.but(spec=judge.spec.but(prices=Prices(input=2, cap=1))))
    assert has(judges.planned(study, judge).describe(), judge_reads, cap=1)


def test_a_judge_that_has_scored_little_of_its_sample_meets_no_criterion(study):
    add_columns(study, "fair", question=None)
    assert not unrated(study.evaluation().supplied, "Kestrel", "judge:fair")
    frame = study.cases().frame.assign(**{"fair Kestrel": lambda f: f["fair Kestrel"].where(f.index < 100)})
    rerun_on(study, frame)
    missing = the(
        [unrated(study.evaluation().supplied, "Kestrel", "judge:fair")], rating_messages.drawn_cases_missing
    )
    assert (missing["lost"], missing["drawn"]) == (300, 400)


def judged_by_columns(study, question, people, judge):
    """Each gives Kestrel's answer to a row its rating. People rate the first 120."""
    frame = study.cases().frame.assign(language=np.resize(["English"] * 4 + ["Thai", "Welsh"], 400))
    rerun_on(study, frame.assign(**{"fair Kestrel": list(map(judge, range(400)))}))
    rows = [
        Imported(row=row, models=("Kestrel",), rater="Ann", answers={question.key: str(people(row))})
        for row in range(120)
    ]
    add_imported(study, Rubric(questions=(question,)), rows, True, "ratings.csv")
    add_columns(study, "fair", question=question, columns={"Kestrel": "fair Kestrel"}, same_scale=True)


def test_only_the_group_where_the_judge_departs_from_the_panel_is_named(study):
    def people(row):
        return 2 + row // 6 % 2

    judged_by_columns(study, QUALITY, people, lambda row: people(row) + 2 * (row % 6 == 4))
    assert groups_apart(study) == [("language", "Thai", True)]


@pytest.mark.parametrize(
    ("others", "lenient", "kind", "fields", "share"),
    [
        ((), True, missed_critical, {"missed": 6, "at_least": False}, 0.5),
        (("Minor",), True, missed_critical, {"missed": 6, "at_least": True}, None),
        (("Minor",), False, may_miss_critical, {}, None),
    ],
)
def test_critical_categories_that_the_judge_misses_are_counted(study, others, lenient, kind, fields, share):
    options = tuple(Option(value=name, critical=name == "Harmful") for name in ("Fine", *others, "Harmful"))
    question = RubricQuestion(key="fault", kind="category", title="Fault", options=options)
    judged_by_columns(
        study,
        question,
        lambda row: "Fine" if row % 10 else "Harmful",
        lambda row: int(bool(row % (20 if lenient else 10))),
    )
    assert has(said(study), kind, critical=12, **fields) and audit(study).missed.value == share


@pytest.mark.parametrize(("limit", "verdict"), [(3.5, "not enough evidence"), (2, "met")])
def test_a_judge_meets_no_limit_by_being_kinder_than_the_panel(study, limit, verdict):
    judged_by_columns(study, QUALITY, lambda row: 2 + row % 2, lambda row: 4 + row % 2)
    found = check_criterion(study.evaluation(), "Kestrel", Criterion(metric="judge:fair", limit=limit))
    assert found.verdict == verdict and found.looks[0].why.has(kinder_than_people) == (verdict != "met")
