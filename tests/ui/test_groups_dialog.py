"""Protected groups, breakdowns, references and tiny groups, chosen in the window. The data is synthetic."""

import pandas as pd

from workbench.domain.setup import SetAside


def test_how_groups_are_compared_is_chosen_and_shown_again(user, loans):
    frame = pd.read_csv(loans)
    largest = frame.sex.mode()[0]
    frame.assign(sex=frame.sex.mask(frame.index < 6, "X")).to_csv(loans, index=False)
    user.drop(loans)
    user.click("Compare groups…")
    user.choose("Use of age", "Breakdown")
    user.choose("Reference group of sex", largest)
    user.type("Reason to set X aside", "Reviewed by hand")
    user.ok()
    sex = user.study.setup.column("sex")
    assert user.study.setup.protected == ("sex",) and user.study.setup.groups == ("sex", "age")
    assert (sex.reference, sex.set_aside) == (largest, (SetAside(group="X", reason="Reviewed by hand"),))
    user.click("Compare groups…")
    assert user.find("Reason to set X aside").text() == "Reviewed by hand"
    user.ok()
