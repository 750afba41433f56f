"""What the portable application must hold that PyInstaller cannot find by following imports."""

import importlib.util
import sys
from collections.abc import Iterator
from pathlib import Path

from PyInstaller.utils import hooks

from launching import ROOT
from portable.layout import LEFT_OUT, bundled_files, imported_by

# A user's pickle or Python file may name any part of these.
_WHOLE = (
    "sklearn",
    "scipy",
    "numpy",
    "pandas",
    "joblib",
    "xgboost",
    "lightgbm",
    "statsmodels",
    "patsy",
    "formulaic",
    "cloudpickle",
)
_NEVER_NEEDED = {"tests", "testing", "conftest", "f2py", "distutils", "_pyinstaller", "spark", "dask"}


def _wanted(module: str) -> bool:
    return _NEVER_NEEDED.isdisjoint(module.split("."))


def _by_file(package: str) -> Iterator[str]:
    """Imports nothing, and also finds folders with no __init__.py, which skops has."""
    above, folder = map(Path, hooks.get_package_paths(package))
    for path in folder.rglob("*.py"):
        module = ".".join(path.relative_to(above).with_suffix("").parts)
        if _wanted(module) and not path.name.startswith("__"):
            yield module


def modules() -> list[str]:
    # Plugins and recipes are loaded by path, so they travel as data and their imports go unseen.
    found = {name for path in bundled_files() if path.suffix == ".py" for name in imported_by(path)}
    found |= {name for name in sys.stdlib_module_names if importlib.util.find_spec(name)}
    # Parts of chardet and pyreadstat are compiled, which hides what they import.
    found.update(
        hooks.collect_submodules("pyreadstat"), hooks.collect_submodules("narwhals", on_error="ignore")
    )
    found.update(_by_file("workbench"), _by_file("skops"), _by_file("chardet"))
    for package in _WHOLE:
        found.update(hooks.collect_submodules(package, filter=_wanted, on_error="ignore"))
    return sorted(name for name in found if name.partition(".")[0] not in LEFT_OUT)


def data() -> list[tuple[str, str]]:
    """Pairs of a file or folder, and the folder that it goes to."""
    found = [
        (str(path), str("workbench/_bundled" / path.parent.relative_to(ROOT))) for path in bundled_files()
    ]
    for package in ("workbench", "sklearn", "skops", "xgboost", "lightgbm", "py3langid", "chardet"):
        found += hooks.collect_data_files(package, excludes=["**/tests", "**/*.pyx", "**/*.pxd"])
    for package in ("docx", "font_source_sans_pro"):
        # python-docx finds its templates by way of its source folders.
        found += hooks.collect_data_files(package, include_py_files=True, excludes=["**/*.otf"])
    # Versions are read from these when the program runs, and they carry each package's licence.
    xgboost = "xgboost" if sys.platform == "darwin" else "xgboost-cpu"
    for distribution in ("onnx", "onnxruntime", xgboost, "lightgbm", "evaluation-workbench"):
        found += hooks.copy_metadata(distribution, recursive=True)
    # This one names the folder that the build ran in.
    return [pair for pair in found if not pair[1].startswith("evaluation_workbench")]


def libraries() -> list[tuple[str, str]]:
    """These are opened by path, through ctypes."""
    return [*hooks.collect_dynamic_libs("xgboost"), *hooks.collect_dynamic_libs("lightgbm")]
