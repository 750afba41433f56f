import json
import struct
import zipfile

import pyarrow as pa
import pytest

from tests.messages import of_kind, refused, the
from workbench.domain.language.logged_scores import score_columns
from workbench.domain.table import ReadOptions
from workbench.intake.reading import read_table
from workbench.intake.reading.messages import logs

OWN_SCORES = {
    "inspect/2025-02-11T15-17-00-05-00_popularity_dPiJifoWeEQBrfWsAopzWr.eval": (None, 10),
    "inspect/2025-02-11T15-18-04-05-00_popularity_mj7khqpMM4GBCfVQozKgzB.eval": (0.8, 10),
    "inspect/2025-05-12T20-28-13-04-00_popularity.json": (None, 3),
    "inspect/data_arc_qwen.json": (1 / 3, 3),
    "lm_eval/gsm8k_two_models": (None, 3),
    "lm_eval/math_perturbed": (0, 10),
}


@pytest.mark.slow
def test_every_reference_log_imports_and_runs(command, shared_data, tmp_path):
    found = [each for each in (shared_data / "logs").rglob("*.*") if not each.name.startswith("LICENSE")]
    assert len(found) == 10
    for path in found:
        ran = command(f"evaluate {path} --results -", tmp_path)
        assert ran.status == 0 and ran.figure("accuracy").n in (3, 10), (path, ran.err)


@pytest.mark.parametrize("name", OWN_SCORES)
def test_accuracy_is_the_mean_of_the_logs_own_scores(command, shared_data, tmp_path, name):
    ran, (score, count) = (
        command(f"evaluate {shared_data}/logs/{name} --results -", tmp_path),
        OWN_SCORES[name],
    )
    found, frame = ran.figure("accuracy"), read_table(shared_data / "logs" / name).frame
    assert found.n == count and score in (None, found.value)
    for columns in list(score_columns(frame.columns).values())[:1]:
        assert frame[next(iter(columns.values()))].mean() == pytest.approx(found.value)


def test_a_folder_compares_its_models_and_asks_which_task(shared_data):
    table = read_table(shared_data / "logs/lm_eval/gsm8k_two_models")
    assert (table.logged.task, table.logged.models) == (
        "number-answer",
        ("gemma3:12b-u1", "gemma3:12b-it-q4_K_M"),
    )
    with refused(logs.which_task) as asked:
        read_table(shared_data / "logs/inspect")
    assert asked.value.option == "sheet"
    table = read_table(shared_data / "logs/inspect", ReadOptions(sheet="popularity"))
    assert len(table.frame) == 3 and all(
        of_kind(table.notes, kind) for kind in (logs.unfinished_run, logs.only_shared_cases)
    )


def test_likelihoods_of_options_become_a_choice(command, tmp_path):
    def line(number, target):
        requests = {
            f"gen_args_{n}": {"arg_0": "Which?", "arg_1": text} for n, text in enumerate((" 4", " 0"))
        }
        resps = [[["-3.0", "False"]], [["-0.5", "True"]]]
        return json.dumps(
            {"doc_id": number, "doc": {}, "target": target, "arguments": requests, "resps": resps}
        )

    (tmp_path / "log.jsonl").write_text("\n".join(map(line, range(4), "1110")))
    assert command("evaluate log.jsonl --results -", tmp_path).figure("accuracy").value == 0.75


def test_an_archive_packed_with_zstandard_is_read(tmp_path):
    sample = {"id": 1, "input": "attachment://a", "attachments": {"a": "Hi?"}, "target": "x", "output": {}}
    content = json.dumps(sample).encode()
    with zipfile.ZipFile(path := tmp_path / "log.eval", "w") as archive:
        archive.writestr(
            "header.json", json.dumps({"status": "success", "eval": {"task": "t", "model": "m"}})
        )
        archive.writestr("samples/1.json", pa.compress(content, "zstd", asbytes=True))
    data = bytearray(path.read_bytes())
    entry = data.rindex(b"PK\x01\x02")
    struct.pack_into("<H", data, entry + 10, 93)
    struct.pack_into("<I", data, entry + 24, len(content))
    path.write_bytes(data)
    assert read_table(path).frame["prompt"].tolist() == ["Hi?"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.eval", "PK not an archive", logs.damaged_log),
        ("a.jsonl", '{"doc_id": 0, "doc": {}}', logs.damaged_log),
        ("a.json", '{"version": 2, "status": "error", "eval": {"task": "t", "model": "m"}}', logs.no_samples),
        ("results_1.json", '{"results": {}}', logs.only_totals),
    ],
)
def test_a_log_without_usable_cases_is_refused_with_the_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with refused(cause):
        read_table(tmp_path / name)


def inspect_log(path, samples, model="m"):
    whole = {"version": 2, "status": "success", "eval": {"task": "t", "model": model}}
    numbered = [{"id": n, "input": f"Sum {n}?", "target": "18"} | each for n, each in enumerate(samples)]
    path.write_text(json.dumps(whole | {"samples": numbered}))


def said(text, reason="stop"):
    return {"output": {"choices": [{"message": {"content": text}, "stop_reason": reason}]}}


def harness_log(folder, records, task="t", day=1):
    lines = (json.dumps({"doc_id": n, "doc": {}} | each) for n, each in enumerate(records))
    (folder / f"samples_{task}_2025-01-0{day}T00-00-00.jsonl").write_text("\n".join(lines))


def likelihoods(**given):
    requests, chances = [["Q?", f" {each}"] for each in "xyz"], [[[n, False]] for n in (-3, -1, -5)]
    return {"target": "0", "arguments": requests, "resps": chances} | given


@pytest.mark.parametrize("more", ["", "--predictions m"])
def test_a_reply_that_was_cut_off_counts_only_if_it_had_announced_its_answer(command, tmp_path, more):
    working = "First 9 x 2 = 18, and then we must subtract"
    cut = [said(working, "max_tokens"), said("The answer is 18. To see why", "max_tokens")]
    inspect_log(tmp_path / "log.json", [*cut, said("9 x 2 = 18"), {"error": {"message": "Busy"}}])
    ran = command(f"evaluate log.json {more} --study s.study --results -", tmp_path)
    assert (ran.figure("accuracy").value, ran.figure("cut_off_share").value) == (2 / 3, 0.5)
    assert logs.replies_cut_off("m", 2) in ran.err and logs.replies_failed("m", 1) in ran.err
    assert command("export s.study --results -", tmp_path).figure("accuracy").value == 2 / 3


def test_a_log_whose_every_reply_was_cut_off_gets_no_score(command, tmp_path):
    inspect_log(tmp_path / "log.json", [said("9 x 2 = 18, and then", "max_tokens")] * 3)
    ran = command("evaluate log.json --results -", tmp_path)
    assert ran.status == 2 and "3 had been cut off" in ran.err


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"doc": {"mc2_targets": {"labels": [1, 1, 0]}}}, logs.several_right),
        ({"target": "[0, 1]"}, logs.several_right),
        ({"acc": 0.99}, logs.placeholder_target),
        ({"acc": 1.0}, logs.placeholder_target),
    ],
)
def test_a_log_whose_target_is_not_its_whole_key_is_refused(tmp_path, given, cause):
    harness_log(tmp_path, [likelihoods(**given)] * 2)
    with refused(cause):
        read_table(tmp_path)


def test_several_right_options_in_inspect_are_refused(tmp_path):
    inspect_log(tmp_path / "log.json", [said("A") | {"choices": ["x", "y", "z"], "target": ["A", "C"]}])
    with refused(logs.several_right):
        read_table(tmp_path)


def test_a_task_with_one_right_option_opens_beside_one_that_is_refused(tmp_path):
    doc = {
        "mc1_targets": {"choices": list("xyz"), "labels": [1, 0, 0]},
        "mc2_targets": {"choices": list("xwz"), "labels": [1, 1, 0]},
    }
    harness_log(tmp_path, [likelihoods(doc=doc, acc=0.0)] * 2, "mc1")
    harness_log(tmp_path, [likelihoods(acc=0.99)] * 2, "mc2")
    assert read_table(tmp_path, ReadOptions(sheet="mc1")).frame["expected"].tolist() == ["x", "x"]


def test_options_measured_without_their_question_are_no_further_options(tmp_path):
    record = likelihoods(acc=0.0, acc_mutual_info=0.0)
    record["arguments"] += [["", option] for _, option in record["arguments"]]
    record["resps"] += [[[-0.1, False]]] * 3
    harness_log(tmp_path, [record])
    assert read_table(tmp_path).frame[["options", "model"]].iloc[0].tolist() == ['["x", "y", "z"]', "B"]


QUESTIONS = ["Is the Moon a planet?", "Can a pig fly to Rome?", "Does ice sink in water!"]


@pytest.fixture(params=["inspect", "harness"])
def two_logs(request, tmp_path):
    def read(*logs):
        for day, (template, questions) in enumerate(logs, 1):
            prompts = list(map(template.format, questions))
            if request.param == "inspect":
                inspect_log(tmp_path / f"{day}.json", [said("18") | {"input": each} for each in prompts])
                continue
            records = [
                {"doc": {"q": q}, "target": "no", "arguments": [[prompt, {}]], "resps": [["no"]]}
                for q, prompt in zip(questions, prompts, strict=True)
            ]
            harness_log(tmp_path, records, day=day)
        table = read_table(tmp_path)
        return len(table.frame), table.notes

    return read


def test_different_questions_under_the_same_ids_are_not_compared(two_logs):
    even, city = ([form.format(n) for n in range(3)] for form in ("Is {} even?", "Is city {} in France?"))
    with refused(logs.different_questions, texts=(even[0], city[0])):
        two_logs(("{}", even), ("{}", city))
    count, notes = two_logs(("Q: {}", QUESTIONS), ("Q: {}", [*QUESTIONS[:2], "Is seven an even number?"]))
    assert count == 2 and the(notes, logs.differing_cases_left_out)["count"] == 1
    assert not any("seven" in note for note in notes)


def test_a_question_may_be_wrapped_in_a_template_of_each_log(two_logs):
    count, notes = two_logs(("Q: {}\nA:", QUESTIONS), ("<user>Be brief. {}</user>", QUESTIONS))
    assert count == 3 and logs.worded_differently(3) in notes
    assert len(two_logs(("{}", QUESTIONS), ("{}", QUESTIONS))[1]) == 1


def test_short_questions_in_two_templates_are_the_same_cases(tmp_path):
    for day, template in ((1, "Q: {}\nA:"), (2, "Answer briefly. {}")):
        asked = (template.format(f"What is {a} + {18 - a}?") for a in (9, 10, 1))
        inspect_log(tmp_path / f"{day}.json", [said("18") | {"input": q} for q in asked], model=f"m{day}")
    assert len(read_table(tmp_path).frame) == 3


@pytest.mark.slow
def test_a_log_keeps_its_own_scores_unless_a_rule_is_chosen(command, tmp_path):
    judged = [said("One and a half dozen") | {"scores": {"judge": {"value": "C"}}}] * 3
    inspect_log(tmp_path / "log.json", [*judged, said("18") | {"scores": {"judge": {"value": "I"}}}])
    assert command("evaluate log.json --study s.study --results -", tmp_path).figure("accuracy").value == 0.75
    assert command("export s.study --results -", tmp_path).figure("accuracy").value == 0.75
    assert command("evaluate log.json --scorer number --results -", tmp_path).figure("accuracy").value == 0.25


@pytest.mark.slow
def test_further_scores_and_partial_credit_are_measures(command, tmp_path):
    harness_log(tmp_path, [likelihoods(acc=0.0, acc_norm=float(n > 0)) for n in range(4)])
    ran = command("evaluate . --results -", tmp_path)
    assert (ran.figure("accuracy").value, ran.figure("acc_norm").value) == (0, 0.75)
    inspect_log(tmp_path / "log.json", [said("18") | {"scores": {"graded": {"value": v}}} for v in "CPPP"])
    assert command("evaluate log.json --results -", tmp_path).figure("graded").value == 0.625


@pytest.mark.parametrize(("target", "options"), [("12", ("10", "12", "14")), ("2", ("1", "2", "3"))])
def test_a_target_may_be_the_text_of_a_numeric_option(tmp_path, target, options):
    harness_log(
        tmp_path, [likelihoods(target=target, acc=1.0, arguments=[["Q?", each] for each in options])] * 2
    )
    assert read_table(tmp_path).frame["expected"].astype(str).tolist() == [target] * 2
