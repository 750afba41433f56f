import shutil
from pathlib import Path

from tests.storage.colleague import colleague_holding
from workbench import paths
from workbench.storage.messages import held_by_another
from workbench.ui.messages import working_on_copy

STUDY = Path(__file__).parents[1] / "storage" / "fixtures" / "format-1.study"


def test_the_second_person_can_work_on_a_copy_or_wait_for_their_turn(user, tmp_path):
    path = Path(shutil.copyfile(STUDY, tmp_path / "Loans.study"))
    with colleague_holding(path):
        user.drop(path)
        assert user.view is None and user.sees(held_by_another, user="second", computer="LAPTOP-2")
        user.click("Work on a copy")
        assert user.sees(working_on_copy) and user.study.setup.title == "Format 1"
        assert user.study.file.path == paths.studies_folder() / "Copy of Loans.study"
        user.drop(path)
    assert path.read_bytes() == STUDY.read_bytes()
    user.click("Try again")
    assert user.study.file.path == path
