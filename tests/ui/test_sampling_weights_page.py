from tests.results.test_sampling_weights import CASES
from workbench.results.questions.weight_messages import is_a_weight
from workbench.ui.cases.columns import ROLE


def test_a_likely_weight_is_asked_about_and_has_a_role(user, tmp_path):
    frame = CASES[["debt", "y", "w"]].rename(columns={"y": "bad", "w": "sample_weight"})
    frame.to_csv(tmp_path / "cases.csv", index=False)
    user.drop(tmp_path / "cases.csv")
    assert user.study.setup.outcome == "bad"
    assert user.sees(is_a_weight, column="sample_weight")
    user.click("Weight the cases by it")
    assert user.study.setup.only("weight") == "sample_weight"
    user.column_cell("debt", ROLE, "Sampling weight")
    assert user.study.setup.named("weight") == ("debt",)
