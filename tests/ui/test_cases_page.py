import pandas as pd
import pytest
from PIL import Image
from PySide6.QtCore import Qt

from tests.ui.driver import QTest
from workbench import paths
from workbench.intake.messages.screening import trained_on_left_out
from workbench.ui.cases.columns import BANDS, BLANKS, GROUP, KIND, ROLE

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.mark.slow
def test_guesses_are_shown_and_each_can_be_corrected_and_undone(user, loans):
    user.drop(loans)
    setup = user.study.setup
    assert (setup.outcome, setup.positive, setup.only("id"), setup.groups) == (
        "outcome",
        "default",
        "id",
        ("sex", "age"),
    )
    user.choose("Outcome to look for", "repaid")
    user.choose("Decision that benefits", "repaid")
    user.choose("Flag impact", "0.9")
    user.column_cell("debt", ROLE, "Not used")
    user.column_cell("sex", GROUP)
    editor = user.column_cell("age", BANDS)
    QTest.keyClicks(editor, "40, 55")
    user.press(Qt.Key.Key_Return, on=editor)
    setup = user.study.setup
    assert (setup.positive, setup.impact_limit, setup.column("debt").role) == ("repaid", 0.9, "ignored")
    assert setup.groups == ("age",)
    assert user.study.cases().groups("age").names == ("under 40", "40 to 54", "55 and over")
    user.press(Qt.Key.Key_Z, CONTROL)
    user.press(Qt.Key.Key_Z, CONTROL)
    assert user.study.setup.groups == ("sex", "age")


def test_an_outcome_that_does_not_suit_the_task_is_explained_in_place(user, loans):
    user.drop(loans)
    user.choose("Kind of outcome", "A number")
    assert "must be a number" in user.view.cases.understood.problem.text
    user.press(Qt.Key.Key_R, CONTROL)
    assert "must be a number" in user.window.notice.text and not user.view.session.is_running


def test_a_column_that_gives_away_the_outcome_is_left_out_until_restored(user, loans):
    frame = pd.read_csv(loans)
    frame.assign(sent_to_collections=frame.outcome == "default")[["sent_to_collections", *frame]].to_csv(
        loans, index=False
    )
    user.drop(loans)
    assert "“sent_to_collections” alone gives away" in user.text()
    assert user.study.setup.column("sent_to_collections").role == "withheld"
    user.click("Use it anyway")
    assert user.study.setup.column("sent_to_collections").role == "input"


def test_a_column_with_a_stray_word_can_be_made_numbers(user, loans):
    frame = pd.read_csv(loans).astype({"debt": object})
    frame.loc[3, "debt"] = "see note"
    frame.to_csv(loans, index=False)
    user.drop(loans)
    user.column_cell("debt", KIND, "Number")
    assert user.study.cases().frame.debt.sum() == pytest.approx(frame.debt.drop(3).sum())
    assert user.view.cases.columns.model().index(3, BLANKS).data() == "1"


def test_a_workbook_with_two_sheets_brings_a_question(user, loans, tmp_path):
    frame = pd.read_csv(loans)
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        frame.to_excel(book, sheet_name="2024", index=False)
        frame.head(120).to_excel(book, sheet_name="2025", index=False)
    user.drop(tmp_path / "book.xlsx")
    assert user.view is None
    user.click(next(b.text() for b in user.all(type(user.find("Close this"))) if "2025" in b.text()))
    assert user.study.setup.cases.rows == 120


def test_a_file_can_be_read_again_with_other_options(user, loans):
    user.drop(loans)
    user.menu("Files", "Read the file differently")
    user.choose("First row names", "no")
    user.ok()
    assert user.study.setup.cases.rows == 401 and user.study.setup.columns[0].name == "column1"


@pytest.mark.parametrize(
    ("name", "content", "cause"), [("a.csv", b"", "empty"), ("a.study", b"hello" * 50, "not a study")]
)
def test_a_bad_file_is_named_and_leaves_the_open_study_alone(user, loans, tmp_path, name, content, cause):
    user.drop(loans)
    (tmp_path / name).write_bytes(content)
    user.window.open_path(tmp_path / name)
    user.wait()
    assert name in user.window.notice.text and cause in user.window.notice.text
    assert user.study.setup.cases.rows == 400
    assert [path.name for path in paths.studies_folder().glob("*.study")] == ["loans.study"]


def test_a_training_file_that_holds_test_cases_leaves_them_out(user, loans, tmp_path):
    pd.read_csv(loans).head(150).to_csv(tmp_path / "training.csv", index=False)
    user.drop(loans)
    user.drop(tmp_path / "training.csv")
    user.click("Use as training file")
    assert trained_on_left_out(150, 400) in user.text()


def test_images_show_as_thumbnails_even_after_the_files_are_gone(user, tmp_path):
    for colour in ("red", "blue"):
        (tmp_path / "pictures" / colour).mkdir(parents=True)
        for number in range(4):
            Image.new("RGB", (90 + number, 90), colour).save(tmp_path / "pictures" / colour / f"{number}.png")
    user.drop(tmp_path / "pictures")
    path = user.study.file.path
    user.window.close_study()
    (tmp_path / "pictures").rename(tmp_path / "moved")
    user.drop(path)
    cells = user.view.cases.preview.cells
    assert cells.index(0, 1).data() == "blue"
    assert (
        cells.index(0, 0).data(Qt.ItemDataRole.DecorationRole).pixmap(20).toImage().pixelColor(5, 5).blue()
        > 240
    )


def test_arrow_keys_open_a_list_and_choose_nothing(user, loans):
    user.drop(loans)
    before, choice = user.study.setup, user.view.cases.understood.outcome
    user.press(Qt.Key.Key_Up, on=choice)
    assert choice.view().isVisible() and user.study.setup == before
    choice.hidePopup()


def test_the_window_fits_a_small_screen_during_a_run(user, loans):
    user.drop(loans)
    user.window.resize(950, 500)
    user.view.session.run()
    user.window.tell("note", "A message")
    user.until(lambda: user.find("Cancel").isVisible())
    cancel = user.find("Cancel")
    assert (user.window.width(), user.window.height()) == (950, 500)
    assert user.window.rect().contains(cancel.mapTo(user.window, cancel.rect().bottomRight()))
