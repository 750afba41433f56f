"""The files on which a Python model rests, found without running it."""

import ast
import itertools
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from ._own_writes import before_writing

_MOST_FILES = 5_000
_LARGEST_SETTINGS = 200_000
_SETTINGS = (".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".txt")
# These change with every run, and are no part of a model.
_WRITTEN = (".log", ".pyc", ".study", ".study-lock", ".study-journal", ".pdf")
_GAP = re.compile(r"\{[^{}]*\}|%\d*[sd]")
# Only such endings claim a file by themselves. Others may be results, or what the model writes as it runs.
_PATTERN = re.compile(
    r"[\w./*-]*\.(np[yz]|pkl|pickle|joblib|skops|onnx|pt[h2]?|ckpt|bin|safetensors|h5|keras|ubj|cbm|model|json|txt)"
)
_FILE_NAME = re.compile(r"[\w./-]+\.[A-Za-z]\w{0,11}")


def parts_of(path: Path) -> list[Path]:
    """The file, then the files and folders that it names or imports, and those that they name."""
    return list(_parts(path, path.parent, {path}))


def files_in(folder: Path) -> list[Path]:
    found = itertools.islice(folder.rglob("*"), _MOST_FILES)
    return sorted(each for each in found if each.is_file() and each.suffix not in _WRITTEN)


def _parts(path: Path, home: Path, seen: set[Path]) -> Iterator[Path]:
    yield path
    for part in _named_by(path, home):
        if part not in seen:
            seen.add(part)
            yield from _parts(part, home, seen)


def _named_by(path: Path, home: Path) -> Iterator[Path]:
    if path.is_dir():
        yield from (each for each in files_in(path) if each.suffix == ".py")
        return
    for name, folder in itertools.product(sorted(_names(path)), dict.fromkeys((home, path.parent))):
        # Merely looking at a network path such as \\host\share would connect to that host.
        if name.replace("\\", "/").startswith("//"):
            continue
        try:
            for part in map(Path.resolve, sorted(folder.glob(name)) if "*" in name else [folder / name]):
                # A folder that holds the model itself also holds whatever else the user keeps there.
                near = home in part.parents or (name.startswith("..") and part not in (home, *home.parents))
                if part.suffix not in _WRITTEN if part.is_file() else near and part.is_dir():
                    yield part
        except (OSError, ValueError, NotImplementedError):
            continue


def _names(path: Path) -> set[str]:
    try:
        if path.suffix.lower() in _SETTINGS and path.stat().st_size < _LARGEST_SETTINGS:
            if (before := before_writing(path)) and not before.content:
                return set()  # The model made it, so it is not the model's settings.
            return set(_FILE_NAME.findall(path.read_text(encoding="utf-8")))
        if path.suffix.lower() != ".py":
            return set()
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    return {name for node in ast.walk(tree) for name in _names_in(node)}


def _names_in(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else [node.module]
        for module in filter(None, modules):
            yield from (module.partition(".")[0], module.replace(".", "/") + ".py")
    elif isinstance(node, ast.Constant) and isinstance(node.value, str) and len(node.value) < 260:
        text = _GAP.sub("*", node.value)
        # The end of a name that is put together as the program runs, as in f"fold_{n}.npy".
        pattern = "*" + text if re.match(r"[_-]|\.\w+$", text) else text
        if "*" not in node.value:
            yield node.value
        if "*" in pattern and _PATTERN.fullmatch(pattern):
            yield pattern
        if "/" in text and "*" not in (folder := text.rpartition("/")[0]) and text.endswith(("/", "_")):
            yield folder
