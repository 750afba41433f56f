"""Questions about what a loader took on trust, and answers that fit no question. The data is synthetic."""

import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import workbench
from tests.messages import has, refused, the
from workbench.workspace.cases.messages import no_such_answer, no_such_question
from workbench.workspace.study import Study

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=600)
CASES = pd.DataFrame({"x": X, "y": (RANDOM.random(600) < expit(2 * X)).astype(int)})


def network(path, slope):
    onnx = pytest.importorskip("onnx")
    helper, real = onnx.helper, onnx.TensorProto.FLOAT
    ports = ([helper.make_tensor_value_info(name, real, [None, n])] for name, n in (("x", 1), ("out", 2)))
    weights = helper.make_tensor("w", real, [1, 2], [0, slope])
    graph = helper.make_graph([helper.make_node("MatMul", ["x", "w"], ["out"])], "net", *ports, [weights])
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("slope", "answer", "asked", "given"),
    [(2, "", False, True), (0.2, "", True, False), (0.2, "yes", False, True), (0.2, "no", False, False)],
)
def test_raw_outputs_are_asked_about_only_where_their_chances_are_off(
    saved, tmp_path, slope, answer, asked, given
):
    network(tmp_path / "net.onnx", slope)
    ran = saved(CASES, "--model net.onnx" + f" --assume logits:net={answer}" * bool(answer))
    assert ("--assume logits:net=yes" in ran.err, pd.notna(ran.figure("ece").value)) == (asked, given)
    assert ran.figure("auc").value > 0.8


@pytest.mark.slow
@pytest.mark.parametrize("mended_only", [False, True])
def test_a_model_of_another_release_waits_to_be_confirmed(saved, tmp_path, monkeypatch, mended_only):
    version = ".".join([*sklearn.__version__.split(".")[:2], "99"]) if mended_only else "1.2.2"
    model = LogisticRegression().fit(CASES[["x"]], CASES.y)
    with monkeypatch.context() as patch:
        patch.setattr(sklearn.base, "__version__", version)
        (tmp_path / "m.pkl").write_bytes(pickle.dumps(model))
    assert ("--assume version:m=yes" in saved(CASES, "--model m.pkl --trust").err) != mended_only
    assert saved(CASES, "--model m.pkl --trust --assume version:m=yes").figure("auc").value > 0.8


@pytest.mark.parametrize("typed", ["percent:scor", "precent:score", "Percent:score", "percent score"])
def test_a_mistyped_key_is_refused_with_the_near_ones(saved, typed):
    ran = saved({"y": [0, 1] * 5, "score": [20, 80] * 5}, f"--scores score --assume '{typed}=yes'")
    assert ran.status == 2 and the(ran.messages, no_such_question)["near"][0] == "percent:score"


def test_python_refuses_one_too_but_takes_an_answer_ahead_of_its_question():
    given = {"outcome": "y", "scores": "p", "baselines": False}
    cases = CASES.assign(p=expit(2 * X))
    with refused(no_such_question, key="copy"):
        workbench.evaluate(cases, **given, assume={"copy": "yes"})
    assert not workbench.evaluate(cases, **given, assume={"copies": "yes", "stacked:x": "no"}).questions


def test_a_script_keeps_its_answers_in_a_month_when_no_verdict_rests_on_them():
    answers = dict.fromkeys(("every-row:x", "every-row:p", "labels:p", "real:x", "reliable:x"), "yes")
    cases = CASES.assign(p=expit(2 * X))
    assert not workbench.evaluate(cases, outcome="y", scores="p", baselines=False, assume=answers).questions


@pytest.mark.slow
def test_a_later_run_refuses_a_wrong_key_or_answer_and_keeps_neither(saved, command, tmp_path):
    saved(
        {"y": CASES.y, "score": (100 * expit(2 * X)).round()},
        "--scores score",
        "--no-baselines --study s.study",
    )
    for typed, kind in (("nonsense=yes", no_such_question), ("percent:score=yse", no_such_answer)):
        ran = command(f"run s.study --assume {typed}", tmp_path)
        assert ran.status == 2 and has(ran.messages, kind)
    with Study.open(tmp_path / "s.study") as study:
        assert not study.setup.assumptions
