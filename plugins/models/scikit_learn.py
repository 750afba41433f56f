"""scikit-learn estimators and pipelines, and statsmodels results, saved with joblib, pickle or skops."""

from __future__ import annotations

import re
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.sdk import Loader, Message, Model, ModelError, ModelInfo, Prediction, wrap_estimator

from . import messages

if TYPE_CHECKING:
    import pandas as pd

_COMPRESSED = (".gz", ".z", ".bz2", ".xz", ".lzma", ".lz4")
_SHARED_SUFFIXES = (".sav", ".model", ".bin", ".dat", ".p", ".statsmodels", "")
_PICKLE_STARTS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")
_COMPRESSED_STARTS = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"x\x01", b"x^", b"x\x9c", b"x\xda")


class ScikitLearn(Loader):
    name = "scikit-learn"
    title = "scikit-learn or statsmodels model"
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
            return messages.pickle_runs_code()
        import skops.io

        try:
            unknown = skops.io.get_untrusted_types(file=source)
        except Exception:
            return messages.skops_unchecked()
        return messages.skops_unknown_types(unknown[:3]) if unknown else None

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
        differs = version and version != sklearn.__version__
        mismatch = messages.other_version(str(version), sklearn.__version__) if differs else None
        if failure:
            raise ModelError(_explain(failure, Path(source).name, mismatch)) from failure
        estimator, others = _only_model(saved)
        try:
            model = wrap_estimator(estimator)
        except AttributeError as error:
            raise ModelError(_explain(error, Path(source).name, mismatch)) from error
        return _Saved(model, others, mismatch)


class _Saved:
    """Adds what was learned while opening the file."""

    def __init__(self, model: Model, others: Mapping[Any, Any], mismatch: Message | None) -> None:
        self._model = model
        self._mismatch = mismatch
        self._notes = [mismatch.with_severity("note")] if mismatch else []
        self._columns = _saved_columns(others, model.info)
        self._cut_off = _saved_cut_off(others, model.info)
        if self._cut_off is not None:
            self._notes.append(messages.saved_cut_off_used(others[self._cut_off]))
        if unused := [str(key) for key in others if key not in (self._columns, self._cut_off)]:
            self._notes.append(messages.holds_more(unused[:7]))
        self._others = others

    @property
    def info(self) -> ModelInfo:
        info = self._model.info
        if self._columns is not None:
            info = replace(info, inputs=list(self._others[self._columns]), input_count=None)
        return replace(info, notes=(*self._notes, *info.notes))

    def _known_categories(self, cases: pd.DataFrame) -> dict[Any, list[object]]:
        return getattr(self._model, "_known_categories", lambda _: {})(cases)

    def _unrecorded(self, cases: pd.DataFrame) -> object:
        return getattr(self._model, "_unrecorded", lambda _: None)(cases)

    def predict(self, cases: pd.DataFrame) -> Prediction:
        try:
            found = self._model.predict(cases)
        except AttributeError as error:
            # A model from another version often opens, and only then lacks something that this one needs.
            if not self._mismatch or not type(error.obj).__module__.startswith("sklearn."):
                raise
            raise ModelError(messages.version_cannot_run(self._mismatch)) from error
        if self._cut_off is None or found.probabilities is None:
            return found
        second = np.asarray(found.probabilities)[:, 1] >= self._others[self._cut_off]
        return replace(found, labels=np.asarray(found.classes)[second.astype(int)])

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


def _explain(error: Exception, name: str, mismatch: Message | None) -> Message:
    if isinstance(error, FileNotFoundError | PermissionError | IsADirectoryError):
        return messages.unreadable_file(name, error.strerror)
    if isinstance(error, MemoryError):
        return messages.pickle_too_large(name)
    package = (error.name or "").partition(".")[0] if isinstance(error, ImportError) else ""
    if package in ("xgboost", "lightgbm", "catboost"):
        return messages.pickle_needs_extra(name, package)
    if package and package not in ("sklearn", "numpy", "scipy", "pandas", "statsmodels", "_loss"):
        return messages.pickle_needs_package(name, package)
    if isinstance(error, AttributeError) and "__main__" in str(error):
        missing = re.findall(r"attribute '([^']+)'", str(error)) or ["a step"]
        return messages.pickle_needs_script(name, missing[0])
    if type(error).__module__.startswith(("patsy", "formulaic")):
        return messages.formula_needs_script(name)
    if mismatch:
        return messages.version_cannot_open(name, mismatch)
    if isinstance(error, ImportError | AttributeError):
        return messages.pickle_of_other_libraries(name)
    return messages.pickle_damaged(name)


def _only_model(saved: Any) -> tuple[Any, dict[Any, Any]]:
    """Teams often save a model in a dict or tuple, beside other things."""
    if not isinstance(saved, dict | list | tuple):
        return saved, {}
    items = dict(saved) if isinstance(saved, dict) else {f"item {n}": v for n, v in enumerate(saved, 1)}
    models = [key for key, value in items.items() if hasattr(value, "predict")]
    if not models:
        raise ModelError(messages.holds_only_data())
    if len(models) > 1:
        raise ModelError(messages.holds_several_models(list(map(str, models))))
    model = items.pop(models[0])
    # Without its scaler or encoder a model still answers, but wrongly.
    if steps := [key for key, value in items.items() if _holds_step(value)]:
        raise ModelError(messages.holds_loose_steps(list(map(str, steps))))
    return model, items


def _saved_columns(others: Mapping[Any, Any], info: ModelInfo) -> object:
    """The key of the one list that can name the columns of a model trained on an array."""
    found = [
        key
        for key, value in others.items()
        if re.search("feat|col|input|predictor|var|^item ", str(key), re.IGNORECASE)
        and (isinstance(value, list | tuple) or getattr(value, "ndim", 0) == 1)
        and len(value) == info.input_count
        and all(isinstance(name, str) for name in value)
    ]
    return found[0] if len(found) == 1 else None


def _saved_cut_off(others: Mapping[Any, Any], info: ModelInfo) -> object:
    """The key of the one chance at which its team has it choose the second of two classes."""
    found = [
        key
        for key, value in others.items()
        if re.fullmatch(r"((best|optimal|decision|final)_?)?(thresh(old)?|cut_?off)", str(key), re.IGNORECASE)
        and isinstance(value, float | np.floating)
        and 0 < value < 1
    ]
    return found[0] if len(found) == 1 and len(info.classes or ()) == 2 else None


def _holds_step(value: Any) -> bool:
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return any(hasattr(part, "fit") and hasattr(part, "transform") for part in (value, *inside))
