"""The folder that is installed: Windows' Python, the packages without what is never loaded, and our code."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from installer import launchers
from launching import ROOT
from portable import layout
from windows import runtime

# Qt is kept by name, since some of its other modules are under the GPL alone. pyqtgraph imports OpenGL.
_QT_MODULES = ("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets")
_QT_PLUGINS = (
    *("platforms/qwindows", "platforms/qoffscreen", "styles/qmodernwindowsstyle", "iconengines/qsvgicon"),
    *(f"imageformats/q{name}" for name in ("gif", "ico", "jpeg", "svg", "tiff", "webp")),
)
QT_KEPT = {
    "pyside6.abi3.dll",
    *(f"Qt{name}.pyd" for name in _QT_MODULES),
    *(f"Qt6{name}.dll" for name in _QT_MODULES),
    *(f"plugins/{name}.dll" for name in _QT_PLUGINS),
}
_UNUSED_OF_PYTHON = (
    # Windows 10 has its own C runtime.
    *("python*.exe", "ucrtbase.dll", "api-ms-win-*.dll", "vcamp140.dll", "vccorlib140.dll"),
    *("DLLs/_test*", "DLLs/*_test.pyd", "DLLs/xx*", "DLLs/*.ico", "DLLs/_msi.pyd", "DLLs/_tkinter.pyd"),
    *("Lib/test", "Lib/*/test", "Lib/msilib", "Lib/pydoc_data"),
    *(f"Lib/{name}{suffix}" for name in layout.LEFT_OUT for suffix in ("", ".py")),
)
_UNUSED_OF_PACKAGES = (
    *("**/tests", "*/conftest.py", "*/include", "*/includes", "*.dist-info/RECORD"),
    *(f"**/*.{suffix}" for suffix in ("pyi", "pyx", "pxd", "pxi", "tp", "lib", "a", "h", "c", "cc", "cpp")),
    *("pyarrow/*flight*", "pyarrow/*substrait*", "pyarrow/src"),
    # The module for Python has its own copy of this library.
    "onnxruntime/capi/onnxruntime.dll",
    *("onnxruntime/transformers", "onnxruntime/quantization", "onnxruntime/tools", "onnx/backend"),
    *("pyqtgraph/examples", "font_source_sans_pro/files/*.otf", "PIL/_avif*", "PIL/_imagingtk*"),
    # The newer copies beside Python serve: an older one that is loaded first would crash ONNX Runtime.
    *("shiboken6/msvcp*", "shiboken6/vc*", "shiboken6/concrt*"),
    # These come with no licence, or with a different one for each table.
    *("lxml/isoschematron", "statsmodels/datasets/*/*.csv", "statsmodels/datasets/*/src"),
)


def runtime_folder(application: Path) -> Path:
    return application / "runtime"


def site_packages(application: Path) -> Path:
    return runtime.site_packages(runtime_folder(application))


def manual(application: Path) -> Path:
    return site_packages(application) / "workbench" / "_bundled" / "docs"


def _remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)  # It may be a link into uv's cache.
    shutil.copyfile(source, target)


def leave_out_unused(application: Path) -> None:
    python, packages = runtime_folder(application), site_packages(application)
    for folder, patterns in ((python, _UNUSED_OF_PYTHON), (packages, _UNUSED_OF_PACKAGES)):
        for pattern in patterns:
            _remove(folder.glob(pattern))
    qt = packages / "PySide6"
    kept = {qt / name for name in QT_KEPT} | {*qt.glob("*.py"), *qt.glob("support/*.py")}
    _remove(path for path in qt.rglob("*") if path.is_file() and path not in kept)
    # scikit-learn opens its copies by their paths, so they are renewed instead.
    for copy in list(packages.glob("sklearn/.libs/*.dll")):
        if (python / copy.name).exists():
            _copy(python / copy.name, copy)
    for folder in sorted(python.rglob("*"), reverse=True):
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()


def _add_own_code(packages: Path) -> None:
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "workbench", packages / "workbench", ignore=ignored)
    for path in layout.bundled_files():
        _copy(path, packages / "workbench" / "_bundled" / path.relative_to(ROOT))
    for package in ("installer", "portable"):
        for name in ("__init__.py", "entry.py"):
            _copy(ROOT / "scripts" / package / name, packages / package / name)


def assemble(application: Path, version: str) -> None:
    _remove([application])
    python = runtime_folder(application)
    runtime.assemble(python, layout.EXTRAS)
    leave_out_unused(application)
    _add_own_code(site_packages(application))
    # With this file, Python heeds no variable, registry key or package of another Python's.
    search_path = (python / launchers.PYTHON_DLL).with_suffix("._pth")
    search_path.write_text("DLLs\nLib\nLib\\site-packages\nimport site\n", encoding="ascii")
    launchers.compile_into(application, version)


def compile_bytecode(application: Path) -> None:
    """The program never writes to its own folder, so without this each start would be slow."""
    runtime.run(
        *(runtime.tool("python"), "-I", "-W", "ignore", "-m", "compileall", "-q", "-j", "0"),
        # The sources are not looked at again, so Qt's get none: a replaced one must take effect.
        *("--invalidation-mode", "unchecked-hash", "-x", "/site-packages/(PySide6|shiboken6)/"),
        *("-s", application, runtime_folder(application) / "Lib"),
    )
