import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt

from workbench.engine.doubts import messages


@pytest.mark.slow
def test_an_offset_is_chosen_beside_the_verdict_and_the_model_is_asked_again(user, tmp_path):
    lightgbm, random = pytest.importorskip("lightgbm"), np.random.default_rng(0)
    cases = pd.DataFrame({"age": random.normal(size=300), "start": random.normal(0, 3, 300)})
    outcome = cases.age + cases.start + random.normal(size=300)
    model = lightgbm.LGBMRegressor(n_estimators=9, n_jobs=1, verbose=-1)
    model.fit(cases[["age"]], outcome, init_score=cases.start).booster_.save_model(tmp_path / "m.txt")
    cases.assign(outcome=outcome).to_csv(tmp_path / "synthetic.csv", index=False)
    user.drop(tmp_path / "synthetic.csv")
    user.drop(tmp_path / "m.txt")
    user.press(Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    assert user.sees(messages.which_offset)
    user.click("Yes: start")
    answers = user.study.evaluation().supplied.scored("m").answer
    assert answers == pytest.approx(model.predict(cases[["age"]]) + cases.start.to_numpy())
