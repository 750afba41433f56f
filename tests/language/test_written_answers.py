import json
import math
import re

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.messages import has, of_kind, refused
from workbench.domain.errors import InputError
from workbench.domain.language import prompts
from workbench.domain.messages import answer_not_an_option, first_option_unclear
from workbench.findings import limitations, replies, summarise
from workbench.findings.messages.replies import (
    allow_longer_replies,
    bad_endings,
    confidence_source,
    marks_unsure,
)
from workbench.intake.reading import from_frame
from workbench.intake.reading.messages.values import mostly_numbers
from workbench.sdk import Reply, wrap_chat
from workbench.tasks.messages import open_answers
from workbench.workspace import running
from workbench.workspace.cases import edit_cases
from workbench.workspace.study import Study

SYSTEMS = {"6b_finetuning": 286, "6b_verification": 515, "175b_finetuning": 458, "175b_verification": 742}
SUMS = {"question": [f"What is {n} plus 1?" for n in range(40)], "y": list(range(1, 41))}


def total(asked):
    return sum(map(int, re.findall(r"\d+", asked.prompt)))


def evaluated(study):
    running.run_now(study)
    return study.evaluation()


def figure(evaluation, metric, name="m"):
    return evaluation.supplied.estimate(name, evaluation.task.metrics[metric])


@pytest.mark.slow
def test_gsm8k_solutions_score_as_published_from_their_text_alone(command, shared_data, tmp_path):
    given = " ".join(f"--predictions {name}.solution --ignore {name}.is_correct" for name in SYSTEMS)
    source = shared_data / "gsm8k" / "example_model_solutions.jsonl"
    ran = command(f"evaluate {source} --outcome ground_truth {given} --results -", tmp_path)
    assert {
        name: round(1319 * ran.figure("accuracy", f"{name}.solution").value) for name in SYSTEMS
    } == SYSTEMS
    pair = ran.figure("accuracy", "6b_verification.solution", versus="175b_finetuning.solution")
    assert pair.p == pytest.approx(0.00315, abs=1e-5)


def test_saved_numbers_are_compared_as_numbers(saved):
    replies = ["17", "-7", "0.7", "(7)", "7.0", "It is 7, I think", None, "no idea"]
    ran = saved({"y": [7] * 8, "p": replies}, "--task number-answer --predictions p")
    assert (ran.figure("accuracy").value, ran.figure("failed_share").value) == (3 / 8, 2 / 8)


def test_rouge_l_reaches_the_results_table(saved):
    ran = saved(
        {"y": ["東京"] * 2, "a": ["東京"] * 2, "b": ["大阪"] * 2},
        "--task text-answer --predictions a --predictions b",
    )
    assert (ran.figure("rouge_l", "a").value, ran.figure("rouge_l", "b").value) == (1, 0)


def test_open_answers_are_not_judged_by_word_overlap(study_of):
    long = [f"A long reference answer, which could be put in many ways, number {n}." for n in range(5)]
    evaluation = evaluated(study_of({"y": long, "m": long}, task="text-answer", predictions=["m"]))
    assert evaluation.main.name == "accuracy" and figure(evaluation, "accuracy").note.has(open_answers)
    assert figure(evaluation, "rouge_l").value == 1


@pytest.mark.slow
def test_a_study_needs_no_outcome(command, tmp_path, pdf_text):
    pd.DataFrame({"prompt": SUMS["question"], "m": "Some words.", "g": ["a", "b"] * 20}).to_csv(
        tmp_path / "c.csv", index=False
    )
    ran = command(
        "evaluate c.csv --task text-answer --predictions m --group g --report r.pdf --results -", tmp_path
    )
    assert ran.status == 0 and math.isnan(ran.figure("accuracy").value)
    assert (ran.figure("failed_share").value, ran.figure("failed_share").n) == (0, 40)
    assert open_answers() in (text := pdf_text(tmp_path / "r.pdf")) and "“None”" not in text


OPTIONS = {
    "question": ["Which is red?", "Which is blue?", "Which is green?"],
    "A": ["rose", "coal", "snow"],
    "B": ["sky", "sea", "grass"],
}


@pytest.mark.parametrize("y", [["A", "B", "B"], [0, 1, 1], [1, 2, 2], ["rose", "sea", "grass"]])
def test_the_right_option_may_be_a_letter_a_number_or_its_words(study_of, y):
    evaluation = evaluated(study_of(OPTIONS | {"y": y, "m": [y[0], y[1], y[0]]}, predictions=["m"]))
    assert evaluation.task.traits.name == "choice" and evaluation.task.answer_key.expected == [
        "rose",
        "sea",
        "grass",
    ]
    assert figure(evaluation, "accuracy").value == pytest.approx(2 / 3)


def test_options_that_could_be_counted_from_0_or_1_bring_a_question(study_of):
    with refused(first_option_unclear):
        study_of(OPTIONS | {"y": [1, 1, 1]})
    with refused(answer_not_an_option, case=3, answer="E"):
        study_of(OPTIONS | {"y": ["A", "B", "E"]})


@pytest.mark.slow
def test_baselines_find_the_shortcuts_of_a_badly_made_test(study_of):
    random = np.random.default_rng(0)
    right = random.choice(4, 400, p=[0.1, 0.1, 0.7, 0.1])
    lists = [
        [f"the longer item{n}" if place == r else f"no{place}" for place in range(4)]
        for n, r in enumerate(right)
    ]
    columns = {
        "question": [f"Tell me about item{n}" for n in range(400)],
        "choices": list(map(json.dumps, lists)),
        "y": right,
    }
    evaluation = evaluated(study_of(columns))
    found = {
        kind: figure(evaluation, "accuracy", f"baseline:{kind}").value
        for kind in ("random", "constant", "longest", "overlap")
    }
    assert found == {
        "random": pytest.approx(0.25, abs=0.06),
        "constant": (right == 2).mean(),
        "longest": 1,
        "overlap": 1,
    }


def test_the_model_sees_turns_and_documents_but_never_the_outcome(study_of):
    seen = []
    columns = {
        "question": ["And how long for shoes?"],
        "history": ["User: Can I return a coat?\nAssistant: Yes, within 30 days."],
        "context": ["Shoes may be returned within a fortnight."],
        "y": [14],
    }
    model = wrap_chat(lambda asked: seen.append(asked.messages()) or "14")
    evaluated(study_of(columns, task="number-answer", sources=[("m", model)]))
    assert [each["role"] for each in seen[0]] == ["user", "assistant", "user"]
    assert "fortnight" in seen[0][2]["content"] and "14" not in str(seen)
    with pytest.raises(InputError, match="true outcome"):
        study_of(columns, task="number-answer", asking={"template": "{question} {y}"})


def test_endings_are_told_apart_and_the_answer_is_shown_beside_the_reply(study_of):
    replies = [
        Reply("0 and 1 make 1"),
        Reply("1 + 1", "cut off"),
        Reply(" "),
        Reply("I can't help with 3."),
        Reply("Hm"),
    ]
    model = wrap_chat(lambda asked: replies[total(asked) - 1])
    evaluation = evaluated(
        study_of({k: v[:6] for k, v in SUMS.items()}, task="number-answer", sources=[("m", model)])
    )
    scored = evaluation.supplied.scored("m")
    assert scored.status.tolist() == ["complete", "cut off", "empty", "refused", "unreadable", "failed"]
    assert evaluation.task.cell(scored, 0) == "1 ← 0 and 1 make 1"
    assert (figure(evaluation, "accuracy").value, figure(evaluation, "failed_share").value) == (1 / 6, 5 / 6)


CONFIDENT = {
    "log-probabilities": lambda asked, n: Reply(
        f"It is {n}", tokens=(("It is", -3.0), (f" {n}", math.log(0.6)))
    ),
    "stated": lambda asked, n: f"{n}\nConfidence: 60%" if "Confidence" in asked.text else "",
    "agreement": lambda asked, n: str(n if asked.seed < 4 else -1),
}


@pytest.mark.parametrize("way", CONFIDENT)
def test_confidence_comes_from_the_chosen_source_and_says_which(study_of, way):
    model = wrap_chat(lambda asked: CONFIDENT[way](asked, total(asked)))
    evaluation = evaluated(
        study_of(SUMS, task="number-answer", sources=[("m", model)], asking={"confidence": way})
    )
    assert figure(evaluation, "accuracy").value == 1 and figure(evaluation, "ece").value == pytest.approx(0.4)
    words = {"log-probabilities": way, "stated": "stated itself", "agreement": "asked again"}[way]
    assert any(
        words in each.fields["source"] for each in of_kind(summarise(evaluation).findings, confidence_source)
    )


def test_a_language_model_classifies_beside_ordinary_models(study_of):
    amounts = np.arange(60)
    columns = {"amount": amounts, "y": np.where(amounts > 29, "refuse", "approve"), "old": "approve"}
    model = wrap_chat(
        lambda asked: "Hm" if total(asked) < 3 else "I would refuse" if total(asked) > 29 else "A"
    )
    request = {"positive": "refuse", "baselines": False, "asking": {"template": "A loan of {amount}?"}}
    evaluation = evaluated(
        study_of(columns, sources=[("m", model)], predictions=["old"], keep=["amount"], **request)
    )
    assert [figure(evaluation, "accuracy", name).value for name in ("m", "old")] == [57 / 60, 0.5]
    assert figure(evaluation, "recall").value == 1


def test_a_scenario_changes_the_prompt_and_leaves_the_options_alone(study_of):
    seen = []
    columns = {
        "question": [f"Which of these animals purrs loudly, {n}?" for n in range(30)],
        "A": "the dog",
        "B": "the cat",
        "y": "B",
    }
    model = wrap_chat(lambda asked: seen.append(asked) or "B")
    evaluated(study_of(columns, sources=[("m", model)], scenarios=[("messy-text", 1.0)]))
    assert {each.prompt for each in seen} > set(columns["question"])
    assert {each.options for each in seen} == {("the dog", "the cat")}


@pytest.mark.parametrize(
    ("columns", "task", "outcome"),
    [
        ({"question": SUMS["question"], "answer": SUMS["y"]}, "number-answer", "answer"),
        (
            {"prompt": SUMS["question"], "expected": [f"word {n}x" for n in range(40)]},
            "text-answer",
            "expected",
        ),
        ({"prompt": SUMS["question"], "topic": ["a", "b"] * 20}, "text-answer", None),
        (
            {"premise": SUMS["question"], "choice1": "x", "choice2": "z", "label": [0, 1] * 20},
            "choice",
            "label",
        ),
        (
            {"question": SUMS["question"], "label": ["billing", "card", "other", "card"] * 10},
            "multiclass",
            "label",
        ),
    ],
)
def test_the_kind_of_study_is_guessed(tmp_path, registry, columns, task, outcome):
    with Study.create(tmp_path / "s.study", registry) as study:
        setup = edit_cases.with_guesses(
            study, edit_cases.with_table(study, study.setup, from_frame(pd.DataFrame(columns), "t"))
        )
        assert (setup.task, setup.outcome) == (task, outcome)
        assert prompts.conversations(study.cases(setup))[0].prompt == "What is 0 plus 1?"


def test_python_callers_can_pass_a_chat_function(figures):
    model = wrap_chat(lambda asked: f"Answer: {total(asked)}")
    review = workbench.evaluate(pd.DataFrame(SUMS), outcome="y", task="number-answer", models={"m": model})
    assert figures(review.results)("accuracy").value == 1


def test_a_language_models_confidence_in_a_class_becomes_its_chance(study_of):
    amounts = np.arange(40)

    def reply(asked):
        letter = "B" if total(asked) > 19 else "A"
        return Reply(letter, tokens=((letter, math.log(0.8)),)) if total(asked) else "Hm"

    columns = {"amount": amounts, "y": np.where(amounts > 19, "yes", "no")}
    evaluation = evaluated(
        study_of(columns, sources=[("m", wrap_chat(reply))], keep=["amount"], baselines=False)
    )
    assert (figure(evaluation, "auc").value, figure(evaluation, "auc").n) == (1, 39)
    assert figure(evaluation, "brier").value == pytest.approx(0.04)


@pytest.mark.slow
def test_a_python_file_can_be_a_chat_model_and_is_tried_on_other_cases(command, tmp_path):
    (tmp_path / "echo.py").write_text("def reply(asked):\n    return asked.prompt")
    pd.DataFrame(SUMS | {"y": 1}).to_csv(tmp_path / "c.csv", index=False)
    pd.DataFrame({"question": ["Say 5", "Say 6"], "y": [5, 7]}).to_csv(tmp_path / "later.csv", index=False)
    options = "--task number-answer --model echo.py --trust --other-cases later.csv --results -"
    ran = command(f"evaluate c.csv --outcome y {options}", tmp_path)
    assert (ran.figure("accuracy").value, ran.figure("accuracy", scenario="later").value) == (1, 0.5)


def test_the_most_common_answer_is_a_number_even_where_outcomes_are_worked(study_of):
    worked = [f"Step {n} comes first.\n#### {5 if n % 2 else n + 100}" for n in range(40)]
    evaluation = evaluated(study_of(SUMS | {"y": worked}, task="number-answer"))
    assert figure(evaluation, "accuracy", "baseline:constant").value == 0.5


@pytest.mark.parametrize("name", ["Question", "text"])
def test_a_longer_column_of_answers_is_never_guessed_to_be_the_prompt(study_of, name):
    answers = [f"It is {n}; or else, put another way, {n} exactly" for n in SUMS["y"]]
    columns = {name: SUMS["question"], "Correct Answers": answers, "y": SUMS["y"]}
    assert prompts.columns_read(study_of(columns, task="number-answer").cases()) == (name,)


@pytest.mark.parametrize("y", [[0, 2, 4, 6], [7] * 4])
def test_a_few_short_sums_for_a_server_are_not_taken_for_classes(study_of, mock, y):
    columns = {"prompt": [f"{n} + {n}?" for n in range(4)], "y": y}
    assert study_of(columns, servers=[(mock.address, "tiny")]).setup.task == "number-answer"


@pytest.mark.slow
def test_the_command_line_says_which_columns_a_language_model_is_not_shown(command, tmp_path):
    pd.DataFrame(SUMS | {"hint": ["add", "count"] * 20}).to_csv(tmp_path / "c.csv", index=False)
    (tmp_path / "m.py").write_text("def reply(conversation):\n    return '1'")
    ran = command("evaluate c.csv --outcome y --task number-answer --model m.py --trust", tmp_path)
    assert "shown “question”, but not “hint”" in ran.err


@pytest.mark.parametrize("odd", [[], ["error"]])
def test_predictions_with_many_digits_are_not_taken_for_replies(study_of, odd):
    y, m = np.random.default_rng(0).normal(size=(2, 50))
    columns = {"y": y, "m": [*odd, *map(str, m[len(odd) :])]}
    assert study_of(columns, predictions=["m"]).setup.task == "regression"


@pytest.mark.parametrize(
    ("outcomes", "form"),
    [(("yes", "no"), "So the answer is {}."), (("urgent", "not urgent"), "I would say this ticket is {}.")],
)
def test_sentences_beside_classes_are_marked_as_written_answers(study_of, outcomes, form):
    said = [*outcomes * 18, *outcomes[::-1] * 2]
    study = study_of({"y": outcomes * 20, "m": list(map(form.format, said))}, predictions=["m"])
    found = figure(evaluated(study), "accuracy")
    assert (study.setup.task, found.value, found.slack) == ("text-answer", 0.9, (0, 0))


def test_a_sentence_is_settled_and_another_spelling_is_unsure(study_of):
    columns = {"y": ["Paris", "Rome", "Bern", "Oslo"], "m": ["It is Paris.", "Rome", "Berne", "Bergen"]}
    evaluation = evaluated(study_of(columns, predictions=["m"], task="text-answer"))
    assert evaluation.supplied.scored("m").marks.words().tolist() == ["right", "right", "unsure", "wrong"]
    assert has(replies.findings(evaluation), marks_unsure, count=1, replies=4)


def test_a_model_that_is_always_cut_off_is_told_to_allow_longer_replies(study_of):
    model = wrap_chat(lambda _: Reply("<think>Let me see", "cut off"))
    evaluation = evaluated(study_of(SUMS, task="number-answer", sources=[("m", model)]))
    told = limitations.breakdowns(evaluation)[0]
    assert has(told, bad_endings, counts={"cut off": 40}) and told.has(allow_longer_replies)


def test_replies_that_are_mostly_numbers_need_no_correcting(saved):
    ran = saved(
        {"y": 7, "m": ["17", "-7", "0.7", "(7)", "7.0", "It is 7"]}, "--task number-answer --predictions m"
    )
    assert ran.figure("accuracy").value == 0.5 and not has(ran.messages, mostly_numbers)


def test_a_disclaimer_before_the_sum_is_no_refusal(saved):
    replies = ["I can't give medical advice, but the arithmetic is 20 × 18 = 360 mg."] * 3
    table = {"y": [360] * 4, "p": [*replies, "I can't help with that. Call 360."]}
    ran = saved(table, "--task number-answer --predictions p")
    assert (ran.figure("accuracy").value, ran.figure("refused_share").value) == (0.75, 0.25)


def test_wrong_replies_that_hold_the_expected_number_are_unsure(study_of):
    replies = {
        "wordy": ["It is 1,360 mg. That fills 4 boxes."] * 3 + ["11,360"],
        "wrong": ["20 × 68 = 1360, and one more.\nAnswer: 1361"] * 4,
    }
    study = study_of({"y": [1360] * 4, **replies}, task="number-answer", predictions=list(replies))
    running.run_now(study)
    said = of_kind(summarise(study.evaluation()).findings, marks_unsure)
    assert said == [marks_unsure("wordy", count=3, replies=4)]
