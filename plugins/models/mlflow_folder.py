"""A folder saved by MLflow. Its file MLmodel names the model inside, which that library's loader opens."""

from __future__ import annotations

import hashlib
import importlib.util
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from workbench.sdk import Loader, Model, ModelError, ModelInfo

from . import catboost_model, lightgbm_model, messages, onnx_model, python_file, scikit_learn, xgboost_model

_INDEX = "MLmodel"
_FLAVOURS: dict[str, type[Loader]] = {
    "sklearn": scikit_learn.ScikitLearn,
    "statsmodels": scikit_learn.ScikitLearn,
    "xgboost": xgboost_model.XGBoost,
    "lightgbm": lightgbm_model.LightGBM,
    "catboost": catboost_model.CatBoost,
    "onnx": onnx_model.Onnx,
}


@dataclass(frozen=True)
class _Contents:
    loader: Loader
    file: Path
    columns: list[str]
    code: Path | None


class MLflowFolder(Loader):
    name = "mlflow-folder"
    title = "MLflow model"
    explanation = "A folder saved by MLflow, with a file named MLmodel. MLflow itself is not needed."

    def accepts(self, source: str) -> bool:
        return _folder(source) is not None

    def risk(self, source: str) -> str | None:
        try:
            found = _contents(source)
        except ModelError:
            return None  # `load` stops at the same place, and says why.
        return messages.script_runs_code() if found.code else found.loader.risk(str(found.file))

    def fingerprint(self, source: str) -> str:
        folder, digest = _folder(source), hashlib.sha256()
        for path in sorted(folder.rglob("*"), key=Path.as_posix) if folder else ():
            if folder and path.is_file() and "__pycache__" not in path.parts:
                name = path.relative_to(folder).as_posix()
                digest.update(f"{name!a} {super().fingerprint(str(path))}".encode())
        return digest.hexdigest()

    def load(self, source: str, settings: Mapping[str, Any]) -> Model:
        found = _contents(source)
        if missing := [name for name in found.loader.requires if not importlib.util.find_spec(name)]:
            raise ModelError(messages.pickle_needs_extra(Path(source).name, found.loader.extra or missing[0]))
        defaults = {each.name: each.default for each in found.loader.settings}
        if found.code is None:
            model: Any = found.loader.load(str(found.file), defaults)
        else:
            with python_file.Home(found.code).entered():
                model = found.loader.load(str(found.file), defaults)
        info = model.info
        if info.takes != "table" or info.inputs is not None or not found.columns:
            return model
        if info.input_count not in (None, len(found.columns)):
            raise ModelError(messages.signature_differs(len(found.columns), info.input_count))
        signed: Any = _Signed(model, found.columns)
        return signed


class _Signed:
    """A model that was trained on an array, with the names that the signature gives its columns."""

    def __init__(self, model: Model, columns: list[str]) -> None:
        self._model, self._columns = model, columns

    @property
    def info(self) -> ModelInfo:
        return replace(self._model.info, inputs=self._columns, input_count=None)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)


def _folder(source: str) -> Path | None:
    """Also from the file MLmodel itself, or from a run's folder that holds just one model."""
    path = Path(source).absolute()
    if path.name == _INDEX and path.is_file():
        return path.parent
    for pattern in (_INDEX, f"*/{_INDEX}", f"artifacts/*/{_INDEX}") if source and path.is_dir() else ():
        if len(found := list(path.glob(pattern))) == 1:
            return found[0].parent
    return None


def _contents(source: str) -> _Contents:
    import yaml

    folder, name = _folder(source), Path(source).name
    if folder is None:
        raise ModelError(messages.mlflow_incomplete(name, _INDEX))

    def inside(part: str) -> Path:
        # Only what is in the folder is fingerprinted, so nothing else may be opened.
        if Path(part).anchor or ".." in Path(part).parts or not (folder / part).exists():
            raise ModelError(messages.mlflow_incomplete(name, Path(part).name))
        return folder / part

    try:
        index = yaml.safe_load((folder / _INDEX).read_bytes())
        flavours = index["flavors"]
        flavour = next((each for each in flavours if each in _FLAVOURS), None)
        if flavour is None:
            other = next((each for each in flavours if each != "python_function"), "python_function")
            raise ModelError(messages.unknown_flavour(name, str(other), list(_FLAVOURS)))
        about = flavours[flavour]
        file = inside(about.get("pickled_model") or about["data"])
        code = inside(about["code"]) if about.get("code") else None
        inputs = json.loads((index.get("signature") or {}).get("inputs") or "[]")
        # A lone tensor is the whole table, whatever it is called.
        named = all("name" in each and each["type"] != "tensor" for each in inputs)
        columns = [each["name"] for each in inputs] if named else []
    except (OSError, yaml.YAMLError, LookupError, TypeError, ValueError, AttributeError) as error:
        raise ModelError(messages.mlflow_damaged(name)) from error
    pickled = file.suffix in (".pkl", ".skops")
    loader = scikit_learn.ScikitLearn() if pickled else _FLAVOURS[flavour]()
    return _Contents(loader, file, columns if all(isinstance(each, str) for each in columns) else [], code)
