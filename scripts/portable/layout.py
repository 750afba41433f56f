"""What the portable application and the Windows installer hold, and what their programs are called."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from environment import Environment
from launching import ROOT

NAME = "Evaluation Workbench"
# On Windows one program cannot both open without a console and print to one.
WINDOWED, CONSOLE = NAME, "workbench"
FOLDER = ROOT / "dist" / (f"{NAME}.app" if sys.platform == "darwin" else NAME)
EXTRAS = ("onnx", "xgboost", "lightgbm")
_BUNDLED = ("plugins", "resources", "sample_models", "docs")
LEFT_OUT = (
    *("torch", "transformers", "huggingface_hub", "jinja2", "catboost", "plotly", "graphviz"),
    *("dask", "distributed", "nltk", "rouge_score"),
    *("pip", "setuptools", "PyInstaller", "skl2onnx", "pytest"),
    *("tkinter", "_tkinter", "turtle", "turtledemo", "idlelib", "ensurepip", "venv", "lib2to3", "distutils"),
    # readline is under the GPL, and the last two act when imported.
    *("readline", "antigravity", "this"),
)


def bundled_files() -> Iterator[Path]:
    for name in _BUNDLED:
        for path in sorted((ROOT / name).rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                yield path


def imported_by(path: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module


def program(folder: Path, name: str) -> Path:
    if sys.platform == "darwin":
        return folder / "Contents" / "MacOS" / name
    return folder / (f"{name}.exe" if sys.platform == "win32" else name)


def build_python() -> Path:
    """Apart from .venv, since PyInstaller takes in any optional package that happens to be installed."""
    return Environment(".venv-portable").prepare([*EXTRAS, "portable"])
