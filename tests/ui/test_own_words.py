import re

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt

from workbench.workspace.cases.naming_messages import one_name_for_two
from workbench.workspace.report import exporting

WORDS = {
    "Word for a case": "applicants",
    "Outcome for 1": "defaulted",
    "Outcome for 0": "repaid",
    "Decision for 1": "declined",
}


@pytest.mark.slow
def test_words_typed_once_are_used_in_the_results_and_the_report(user, tmp_path, pdf_text):
    x, luck = np.random.default_rng(0).random((2, 400))
    cases = pd.DataFrame({"debt": x, "prob": (0.1 + 0.8 * x**2).round(3), "outcome": (luck < x) * 1})
    cases.to_csv(tmp_path / "a.csv", index=False)
    user.drop(tmp_path / "a.csv")
    for field, words in (WORDS | {"Decision for 0": "declined"}).items():
        user.type(field, words)
    assert user.sees(one_name_for_two, user.front)
    user.type("Decision for 0", "approved")
    user.click("Models")
    user.click("+ Add “prob”")
    user.press(Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    user.tab("Explore")
    explore = user.view.results.explore
    assert "Showing all 400 applicants" in user.text()
    assert re.match(r"(defaulted\t✕ approved|repaid\t✕ declined)", explore.table.as_text([0]).splitlines()[1])
    user.tab("Figures")
    assert "repaid\tdefaulted\nApplicants\t400" in user.view.results.figures.participants.as_text([0])
    exporting.save_report(user.study, tmp_path / "a.pdf")
    text = " ".join(pdf_text(tmp_path / "a.pdf").split())
    assert re.findall(r"(?<!written )“(?:0|1|yes)”", text) == [] and "on 400 applicants" in text
