"""What is stored changes only with a new format number and a way to read the old."""

import re
from pathlib import Path

import pytest
from pydantic import create_model

import workbench
from tests.storage.schemas.current import FOLDER, RELEASED, STUDY_MODELS, current_schemas
from tests.storage.schemas.lines import schema_lines
from workbench.domain.frozen import Frozen
from workbench.storage.migrations import FORMAT, MIGRATIONS

SCHEMAS = current_schemas()


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_schema_is_that_of_its_format_number(name):
    if (snapshot := RELEASED / name).exists():
        advice = "This format is released. Give the file a new format number, and keep reading the old."
    else:
        snapshot = FOLDER / name
        advice = "Add any step that old files need, and run: python -m tests.storage.schemas"
    known = set(snapshot.read_text(encoding="utf-8").splitlines()) if snapshot.exists() else set()
    now = set(SCHEMAS[name].splitlines())
    assert {"added": now - known, "removed": known - now} == {"added": set(), "removed": set()}, advice


@pytest.mark.parametrize("name", SCHEMAS)
def test_every_earlier_format_is_a_released_one_with_frozen_files(name):
    kind, _, number = name.removesuffix(".txt").rpartition("-")
    for earlier in range(1, int(number)):
        assert (RELEASED / f"{kind}-{earlier}.txt").exists()
        assert (FOLDER.parent / f"test_format_{earlier}.py").exists()


def test_every_format_of_the_study_has_a_migration():
    assert list(MIGRATIONS) == list(range(2, FORMAT + 1))


def test_every_setting_that_the_program_reads_is_guarded():
    source = " ".join(
        each.read_text(encoding="utf-8") for each in Path(workbench.__file__).parent.rglob("*.py")
    )
    read = set(re.findall(r'file\.setting\("(\w+)"', source))
    assert read == STUDY_MODELS.keys() - {"run", "panel", "rating"}


def lines(name="Inner", **fields):
    inner = create_model(name, __base__=Frozen, **fields)
    return schema_lines({"outer": create_model("Outer", __base__=Frozen, parts=(tuple[inner, ...], ()))})


@pytest.mark.parametrize(
    "changed",
    [{"size": (int, 1), "more": (int, 0)}, {"count": (int, 1)}, {"size": (str, 1)}, {"size": (int, 2)}, {}],
)
def test_a_nested_field_that_is_added_renamed_retyped_or_dropped_or_has_a_new_default_shows(changed):
    assert lines(**changed) != lines(size=(int, 1))


def test_renaming_a_class_changes_no_schema():
    assert lines("Other", size=(int, 1)) == lines(size=(int, 1))
