"""scikit-learn estimators and pipelines, saved with joblib, pickle or skops."""

from __future__ import annotations

import re
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.sdk import Loader, Model, ModelError, ModelInfo, Prediction, wrap_estimator

if TYPE_CHECKING:
    import pandas as pd

_COMPRESSED = (".gz", ".z", ".bz2", ".xz", ".lzma", ".lz4")
_SHARED_SUFFIXES = (".sav", ".model", ".bin", ".dat", ".p", "")
_PICKLE_STARTS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")
_COMPRESSED_STARTS = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"x\x01", b"x^", b"x\x9c", b"x\xda")
_WAY_OUT = "Or ask them for a file of its saved predictions, which needs no model."


class ScikitLearn(Loader):
    name = "scikit-learn"
    title = "scikit-learn model"
    explanation = "A trained estimator or pipeline, saved with joblib, pickle or skops."
    suffixes = (".joblib", ".pkl", ".pickle", ".skops", ".sav")

    def accepts(self, source: str) -> bool:
        if "://" in source:
            return False
        path = Path(source.lower())
        suffix = Path(path.stem).suffix if path.suffix in _COMPRESSED else path.suffix
        if suffix not in _SHARED_SUFFIXES:
            return suffix in self.suffixes
        # SPSS data is .sav too, and XGBoost uses .model and .bin.
        try:
            if not Path(source).is_file():
                return False
            with Path(source).open("rb") as file:
                start = file.read(8)
        except (OSError, ValueError):
            return False
        return start.startswith(_PICKLE_STARTS + (_COMPRESSED_STARTS if suffix else ()))

    def risk(self, source: str) -> str | None:
        if not _is_skops(source):
            return "It is a pickle file, and opening one can run any code on this computer."
        import skops.io

        try:
            unknown = skops.io.get_untrusted_types(file=source)
        except Exception:
            return "Its contents could not be checked, so opening it may run code on this computer."
        if not unknown:
            return None
        return (
            f"It holds parts that are not known to be safe ({', '.join(unknown[:3])}), "
            "so opening it may run code on this computer."
        )

    def load(self, source: str, settings: Mapping[str, Any]) -> Model:
        import sklearn
        from sklearn.exceptions import InconsistentVersionWarning

        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            failure = None
            try:
                saved = _read(source)
            except Exception as error:
                failure = error
        versions = [
            warning.message.original_sklearn_version
            for warning in caught
            if isinstance(warning.message, InconsistentVersionWarning)
        ]
        version = versions[0] if versions else _written_version(source) if failure else None
        mismatch = ""
        if version and version != sklearn.__version__:
            mismatch = (
                f"It was saved with scikit-learn {version}, and this program has {sklearn.__version__}."
            )
        if failure:
            raise ModelError(_explain(failure, Path(source).name, mismatch)) from failure
        estimator, notes = _only_model(saved)
        try:
            model = wrap_estimator(estimator)
        except AttributeError as error:
            raise ModelError(_explain(error, Path(source).name, mismatch)) from error
        return _Saved(model, notes, mismatch)


class _Saved:
    """Adds what was learned while opening the file."""

    def __init__(self, model: Model, notes: list[str], mismatch: str) -> None:
        self._model = model
        self._mismatch = mismatch
        self._notes = notes + (
            [f"{mismatch} Its answers may differ from the original's."] if mismatch else []
        )

    @property
    def info(self) -> ModelInfo:
        info = self._model.info
        return replace(info, notes=(*self._notes, *info.notes))

    def _known_categories(self, cases: pd.DataFrame) -> dict[Any, list[object]]:
        return getattr(self._model, "_known_categories", lambda _: {})(cases)

    def _cautions(self, cases: pd.DataFrame) -> list[str]:
        return getattr(self._model, "_cautions", lambda _: [])(cases)

    def predict(self, cases: pd.DataFrame) -> Prediction:
        try:
            return self._model.predict(cases)
        except AttributeError as error:
            # A model from another version often opens, and only then lacks something that this one needs.
            if not self._mismatch or not type(error.obj).__module__.startswith("sklearn."):
                raise
            raise ModelError(f"The model cannot run here. {_other_version(self._mismatch)}") from error

    def gradient(self, cases: pd.DataFrame, classes: Sequence[object] | None) -> pd.DataFrame | None:
        gradient = getattr(self._model, "gradient", None)
        try:
            return gradient(cases, classes) if gradient else None
        except AttributeError:
            # Slopes read more of a model's insides than its answers do, and those differ between versions.
            if not self._mismatch:
                raise
            return None


def _is_skops(source: str) -> bool:
    return Path(source).suffix.lower() == ".skops"


def _read(source: str) -> Any:
    if _is_skops(source):
        import skops.io

        # Where there are unknown types, `risk` has named them and the user has agreed.
        return skops.io.load(source, trusted=skops.io.get_untrusted_types(file=source))
    import joblib

    return joblib.load(source)


def _written_version(source: str) -> str | None:
    """The version in the file's bytes, for when loading stops before scikit-learn can report it."""
    import bz2
    import lzma
    import zlib

    most = 32_000_000
    try:
        if _is_skops(source):
            with zipfile.ZipFile(source) as archive, archive.open("schema.json") as schema:
                data = schema.read(most)
        else:
            with Path(source).open("rb") as file:
                data = file.read(most)
        if data.startswith(b"BZh"):
            data = bz2.BZ2Decompressor().decompress(data, most)
        elif data.startswith(b"\xfd7zXZ"):
            data = lzma.LZMADecompressor().decompress(data, most)
        elif data.startswith(_COMPRESSED_STARTS):
            data = zlib.decompressobj(wbits=47).decompress(data, most)
    except (OSError, KeyError, zipfile.BadZipFile, zlib.error, lzma.LZMAError):
        return None
    found = re.search(rb"_sklearn_version.{1,400}?(\d{1,2}\.\d+(\.\d+)?)", data, re.DOTALL)
    return found[1].decode() if found else None


def _other_version(mismatch: str) -> str:
    return f"{mismatch} Ask the model's team to train it with this program's version, or for ONNX. {_WAY_OUT}"


def _explain(error: Exception, name: str, mismatch: str) -> str:
    start = f"“{name}” cannot be opened"
    if isinstance(error, FileNotFoundError | PermissionError | IsADirectoryError):
        return f"{start}: {(error.strerror or 'it cannot be read').lower()}."
    if isinstance(error, MemoryError):
        return f"{start}: it is damaged, or too large for this computer's memory."
    package = (error.name or "").partition(".")[0] if isinstance(error, ImportError) else ""
    if package in ("xgboost", "lightgbm"):
        return f"{start}: it needs {package}, which comes with this program's “{package}” extra."
    if package and package not in ("sklearn", "numpy", "scipy", "pandas", "_loss"):
        return (
            f"{start}: it needs the Python code “{package}”, which is not installed here. "
            f"Ask the model's team for an ONNX file, or a Python file that opens the model. {_WAY_OUT}"
        )
    if isinstance(error, AttributeError) and "__main__" in str(error):
        missing = re.findall(r"attribute '([^']+)'", str(error)) or ["a step"]
        return (
            f"{start}: it needs “{missing[0]}”, which was written in the training script and is not in the "
            f"file. Ask the model's team to save it with cloudpickle. {_WAY_OUT}"
        )
    if mismatch:
        return f"{start}. {_other_version(mismatch)}"
    if isinstance(error, ImportError | AttributeError):
        return (
            f"{start}: it was saved with other versions of its libraries than this program has. "
            f"Ask the model's team for an ONNX file. {_WAY_OUT}"
        )
    return f"{start}: it is not a saved model, or it is damaged. Ask the model's team for a new copy."


def _only_model(saved: Any) -> tuple[Any, list[str]]:
    """Teams often save a model in a dict or tuple, beside other things."""
    if not isinstance(saved, dict | list | tuple):
        return saved, []
    items = dict(saved) if isinstance(saved, dict) else {f"item {n}": v for n, v in enumerate(saved, 1)}
    models = [key for key, value in items.items() if hasattr(value, "predict")]
    if not models:
        raise ModelError("This file holds data, not a model. Ask the model's team for the trained model.")
    if len(models) > 1:
        raise ModelError(
            f"This file holds {len(models)} models ({_named(models)}). Ask their team for one file for each."
        )
    model = items.pop(models[0])
    # Without its scaler or encoder a model still answers, but wrongly.
    if steps := [key for key, value in items.items() if _holds_step(value)]:
        raise ModelError(
            f"This file holds a model and, apart from it, steps that prepare its data ({_named(steps)}), "
            f"but not how they fit together. Ask the model's team to save them as one pipeline. {_WAY_OUT}"
        )
    unused = f"The file also holds {_named(list(items))}, which this evaluation did not use."
    return model, [unused] if items else []


def _holds_step(value: Any) -> bool:
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return any(hasattr(part, "fit") and hasattr(part, "transform") for part in (value, *inside))


def _named(keys: list[Any]) -> str:
    return ", ".join(f"“{key}”" for key in keys[:6]) + (" and more" if len(keys) > 6 else "")
