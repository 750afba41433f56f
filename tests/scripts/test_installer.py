"""The pieces of the Windows installer. scripts/check_installer.py tries the whole."""

import json
import sys
from pathlib import Path
from unittest import mock

import pytest

from workbench import paths
from workbench.domain import review_template
from workbench.scenarios import templates
from workbench.scenarios.language import template_files
from workbench.storage import packets, study_file

with mock.patch.object(sys, "path", [str(Path(__file__).parents[2] / "scripts"), *sys.path]):
    from installer import application, entry, launchers, libraries, licences, packing
    from launching import Problem

PACKAGES = "runtime/Lib/site-packages"


def make(folder, files):
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(files[name] if isinstance(files, dict) else "", encoding="utf-8")


def test_it_opens_the_programs_own_kinds_of_file_and_no_others():
    kinds = (study_file, packets, review_template, templates, template_files)
    assert set(packing.KINDS_OF_FILE) == {each.SUFFIX for each in kinds}


@pytest.mark.parametrize(
    ("version", "numbers"),
    [("0.1.0", "0.1.0.0"), ("1.20", "1.20.0.0"), ("2.0.3rc1", "2.0.3.0"), ("1.2.dev4", "1.2.0.0")],
)
def test_windows_gets_four_numbers_of_any_version(version, numbers):
    assert ".".join(launchers.four_numbers(version)) == numbers


@pytest.mark.parametrize(
    "before", ["", r"C:\a", r"%USERPROFILE%\bin;;C:\Ours too;", ";".join([r"C:\long"] * 900)], ids=len
)
def test_the_users_path_comes_back_as_it_was(before):
    added = entry.changed_path(before, r"C:\Ours", wanted=True)
    assert added.split(";")[-1] == r"C:\Ours" and added.startswith(before)
    assert entry.changed_path(added, r"C:\Ours", wanted=True) == added
    assert entry.changed_path(added + "\\", r"c:\ours", wanted=False) == before


def test_the_uninstaller_names_each_file_and_removes_no_folder_whole(tmp_path):
    make(tmp_path, ["runtime/a/$b.py", "workbench.exe"])
    assert packing.removal(tmp_path) == [
        r'Delete "$INSTDIR\workbench.exe"',
        r'Delete "$INSTDIR\runtime\a\$$b.py"',
        r'RMDir "$INSTDIR\runtime\a"',
        r'RMDir "$INSTDIR\runtime"',
    ]


def test_a_path_too_long_for_windows_stops_the_build(tmp_path):
    make(tmp_path, ["d" * 150])
    with pytest.raises(Problem, match="too long"):
        packing.pack(tmp_path, "1", tmp_path / "setup.exe")


def test_a_library_counts_only_where_windows_would_find_it(tmp_path):
    needs = {
        "runtime/vcruntime140.dll": ["KERNEL32.dll", "api-ms-win-crt-heap-l1-1-0.dll"],
        f"{PACKAGES}/numpy/core/a.pyd": ["VCRUNTIME140.dll", "blas.dll"],
        f"{PACKAGES}/numpy.libs/blas.dll": [],
        f"{PACKAGES}/xgboost/lib/xgboost.dll": ["VCOMP140.DLL", "blas.dll"],
    }
    make(tmp_path, list(needs))
    found = libraries.missing(tmp_path, lambda path: needs[path.relative_to(tmp_path).as_posix()])
    booster = Path(PACKAGES, "xgboost/lib/xgboost.dll")
    assert list(found) == [f"{booster} needs vcomp140.dll", f"{booster} needs blas.dll"]


def test_of_qt_only_what_is_named_is_kept_since_some_is_under_the_gpl_alone(tmp_path):
    kept = [
        "PySide6/Qt6Core.dll",
        "PySide6/__init__.py",
        "PySide6/plugins/platforms/qwindows.dll",
        "numpy/testing/a.py",
    ]
    dropped = ["Qt6Lottie.dll", "plugins/platforminputcontexts/qtvirtualkeyboardplugin.dll", "Qt6New.dll"]
    make(tmp_path / PACKAGES, [*kept, *(f"PySide6/{name}" for name in dropped), "numpy/tests/a.py"])
    application.leave_out_unused(tmp_path)
    left = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert {path.relative_to(tmp_path / PACKAGES).as_posix() for path in left} == set(kept)


def wheel(folder, licence="MIT", text="Permission is granted.", part="MIT"):
    bill = {"components": [{"name": "crate", "version": "2", "licenses": [{"expression": part}]}]}
    files = {
        "METADATA": f"Name: Some_Thing\nVersion: 1.0\nLicense-Expression: {licence}\n",
        "licenses/LICENSE": text,
        "sboms/bill.json": json.dumps(bill),
    }
    make(folder / "some_thing-1.0.dist-info", files)
    return list(licences.wheels(folder))


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ({"text": " "}, "No licence text was found for some-thing"),
        ({"licence": "AGPL-3.0-only"}, "copyleft licence is named by some-thing"),
        ({"text": "Parts are under the GNU General\n  Public License."}, "copyleft"),
        ({"part": "MPL-2.0"}, "copyleft"),
    ],
)
def test_a_missing_or_unexamined_licence_stops_the_build(tmp_path, fault, said):
    with pytest.raises(Problem, match=said):
        licences.require_all(wheel(tmp_path, **fault))


def test_each_licence_becomes_a_file_and_a_page_of_the_manual(tmp_path):
    packages = wheel(tmp_path, text="WITHOUT IMPLIED WARRANTY\n# <b>as is</b>")
    licences.require_all(packages)
    make(tmp_path / "docs", {"reference/licences.md": "# Licences\n"})
    licences.write(packages, tmp_path / "Licences", tmp_path / "docs")
    assert (tmp_path / "Licences/some-thing/LICENSE.txt").read_text() == packages[0].texts["LICENSE"]
    assert (tmp_path / "Licences/some-thing/Parts.txt").read_text() == "crate 2: MIT"
    assert "| some-thing | 1.0 | MIT |" in (tmp_path / "Licences/README.txt").read_text()
    assert "(../licences/licence-of-some-thing.md)" in (tmp_path / "docs/reference/licences.md").read_text()
    assert "\n    # <b>as is</b>" in (tmp_path / "docs/licences/licence-of-some-thing.md").read_text()


def test_the_manual_says_how_each_copyleft_licence_is_met():
    page = (paths.bundled("docs") / "reference" / "licences.md").read_text(encoding="utf-8")
    words = page.lower().replace("onnx runtime", "onnxruntime")
    assert [name for name in licences.MET if name.removesuffix("-essentials").rstrip("6") not in words] == []
