"""Replacing the cases in the window."""

import pandas as pd

from workbench.workspace.cases.messages import new_cases_lack_columns


def test_new_cases_without_a_group_are_taken_only_on_request(user, loans):
    user.drop(loans)
    pd.read_csv(loans).drop(columns="sex").rename(columns={"age": "AGE"}).to_csv(loans, index=False)
    with user.naming(loans):
        user.menu("Files ▾", "Replace the cases")
    assert user.sees(new_cases_lack_columns, columns=["sex"]) and user.study.setup.groups == ("sex", "age")
    user.click("Go on without")
    assert user.study.setup.groups == ("age",)
