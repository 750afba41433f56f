"""What the window does with a template that it is started on."""

from pathlib import Path

import pytest
from PySide6.QtGui import QAction

from workbench.scenarios.language import template_files
from workbench.ui import messages
from workbench.workspace.start import review_templates, template_messages

RELEASED = Path(__file__).parents[1] / "storage" / "format_1"
pytestmark = pytest.mark.slow


def start_on(user, path):
    user.window.close_study()
    user.window.open_path(path)
    user.wait()


def test_a_review_template_asks_for_the_cases(user, loans, tmp_path):
    user.drop(loans)
    review_templates.save_template(user.study, tmp_path / "ours.review")
    columns = user.study.setup.columns
    start_on(user, tmp_path / "ours.review")
    assert user.sees(template_messages.template_needs_cases, file="ours.review")
    with user.naming(loans):
        user.click("Choose the files…")
    assert user.study.setup.columns == columns


def test_a_scenario_template_asks_for_its_study(user, loans):
    user.drop(loans)
    study = user.study.file.path
    start_on(user, RELEASED / "template.scenario")
    assert user.sees(messages.template_needs_study, file="template.scenario") and user.view is None
    with user.naming(study):
        user.click("Choose a study…")
    user.ok()
    assert user.study.file.path == study
    assert [each.title for each in user.study.setup.scenarios] == ["Entry errors"]


def test_item_templates_join_those_of_the_last_study(user, tmp_path):
    (tmp_path / "sums.csv").write_text(
        "question,answer\n" + "".join(f"What is {n} and then 2 more?,{n + 2}\n" for n in range(30))
    )
    user.drop(tmp_path / "sums.csv")
    name = user.study.file.path.stem
    start_on(user, RELEASED / "template.items")
    user.click(f"Add to “{name}”")
    scenario = user.study.setup.probe("generated-tests")
    assert all(each in scenario.templates for each in template_files.read_file(RELEASED / "template.items"))
    assert user.view.scenarios.gallery.name == "generated-tests" and not scenario.included


def test_help_leads_to_the_licences(user):
    next(each for each in user.window.findChildren(QAction) if each.text() == "&Licences").trigger()
    assert "GNU Lesser General Public License" in user.front.pages.toPlainText()
    user.front.close()
