"""Replacing the cases in the window."""

import pandas as pd
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit

from workbench.workspace.cases.messages import new_cases_lack_columns
from workbench.workspace.messages import last_review_kept
from workbench.workspace.study import Study


def test_new_cases_without_a_group_are_taken_only_on_request(user, loans):
    user.drop(loans)
    pd.read_csv(loans).drop(columns="sex").rename(columns={"age": "AGE"}).to_csv(loans, index=False)
    with user.naming(loans):
        user.menu("Files ▾", "Replace the cases")
    assert user.sees(new_cases_lack_columns, columns=["sex"]) and user.study.setup.groups == ("sex", "age")
    user.click("Go on without")
    assert user.study.setup.groups == ("age",)


def _kept_review(user):
    (path,) = user.study.file.path.parent.glob("* until *.study")
    assert user.sees(last_review_kept, file=path.name) and not user.study.setup.review.summary
    with Study.open(path) as last:
        return last.setup


@pytest.mark.slow
def test_what_was_written_of_the_last_cases_is_kept_in_a_copy(user, loans):
    user.drop(loans)
    user.click("Report")
    for name in ("The question under review", "Where the cases come from", "Your summary"):
        QTest.keyClicks(user.find(name, QPlainTextEdit), name.lower())
    user.click("Cases")
    pd.read_csv(loans).head(300).to_csv(loans, index=False)
    user.menu("Files ▾", "Read the file differently")
    user.ok()
    last = _kept_review(user)
    assert (last.question, last.origin) == ("the question under review", "where the cases come from")
    assert (last.review.summary, last.cases.rows, user.study.setup.cases.rows) == ("your summary", 400, 300)


@pytest.mark.slow
def test_editing_typed_questions_keeps_a_copy_too(user):
    user.click("Type questions…")
    user.front.grid.put([["Are you open today?", "Yes"], ["Where is the shop?", "In town"]])
    user.ok()
    user.view.session.edit(lambda setup: setup.with_review(summary="Good enough"))
    user.menu("Files ▾", "Edit the questions")
    user.front.grid.put([["Do you deliver?", "No"]], top=2)
    user.ok()
    assert _kept_review(user).review.summary == "Good enough"
