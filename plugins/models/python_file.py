"""Any model at all, behind a `predict` function in a Python file, or a torch module defined in one."""

from __future__ import annotations

import ast
import contextlib
import hashlib
import importlib
import inspect
import sys
import traceback
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from workbench.sdk import (
    Conversation,
    LanguageModel,
    Loader,
    Message,
    Model,
    ModelError,
    ModelInfo,
    Setting,
    wrap_chat,
    wrap_estimator,
    wrap_function,
)

from . import messages
from ._own_writes import OwnWrites, before_writing, content_of, listing_of
from ._python_parts import files_in, parts_of

if TYPE_CHECKING:
    import pandas as pd


class PythonFile(Loader):
    name = "python-file"
    title = "Python file"
    explanation = "A file from the model's team with a function named predict or, for a chat model, reply."
    suffixes = (".py",)
    settings = (
        Setting(
            name="answers",
            title="What its answers are",
            kind="choice",
            default="guess",
            choices=("guess", "labels", "scores", "confidence", "numbers"),
            help="Labels are classes, scores rise with the chance of the positive outcome, confidence is "
            "the chance that the class beside it is right, and numbers are predicted quantities.",
        ),
    )

    def accepts(self, source: str) -> bool:
        return "://" not in source and super().accepts(source)

    def risk(self, source: str) -> str:
        return messages.script_runs_code()

    def fingerprint(self, source: str) -> str:
        """Covers what the file names too: the weights are usually in another file, replaced on its own."""
        digest = hashlib.sha256()
        for part in parts_of(Path(source).resolve()):
            if part.is_file():
                before = before_writing(part)
                digest.update((before.content if before else content_of(part)).encode())
                continue
            # A folder may hold all the training data, too much to read through.
            for inner in files_in(part):
                before = before_writing(inner)
                digest.update((before.listing if before else listing_of(inner)).encode())
        return digest.hexdigest()

    def generates(self, source: str) -> bool:
        try:
            defined = {getattr(node, "name", "") for node in ast.parse(Path(source).read_bytes()).body}
        except (OSError, SyntaxError, ValueError, RecursionError):
            return False
        return "reply" in defined and "predict" not in defined

    def load(self, source: str, settings: Mapping[str, Any]) -> Model | LanguageModel:
        path = Path(source).resolve()
        home = Home(path.parent)
        module = _run(path, home)
        if not hasattr(module, "predict") and _takes_one_argument(getattr(module, "reply", None)):
            about = getattr(module, "DESCRIPTION", f"The function reply in {path.name}")

            def reply(conversation: Conversation) -> Any:
                with home.entered():
                    return module.reply(conversation)

            return wrap_chat(reply, str(about))
        function: Any = getattr(module, "predict", None)
        # With `predict`, the module is only a part: the function may prepare the cases or alter the answers.
        network = _network(module) if function is None else None
        if network is None and (function is None or not _takes_one_argument(function)):
            raise ModelError(messages.no_predict(path.name))
        takes = getattr(module, "TAKES", "table")
        if takes not in ("table", "text", "image"):
            raise ModelError(messages.unknown_takes(path.name))
        info = ModelInfo(
            description=f"The {'function predict' if network is None else 'torch model'} in {path.name}",
            takes=module.TAKES if takes != "table" else "table",
            inputs=_listed(module, "INPUTS"),
            classes=_listed(module, "CLASSES"),
        )
        gives = settings.get("answers")
        if network is not None:
            return wrap_estimator(network, info, gives=gives if gives in ("scores", "numbers") else None)

        def predict(cases: pd.DataFrame) -> object:
            try:
                with home.entered():
                    answers = function(cases if takes == "table" else cases.iloc[:, 0].tolist())
                    return list(answers) if isinstance(answers, Iterator) else answers
            except (ImportError, NameError, SystemExit) as error:
                # No case is to blame for these.
                raise ModelError(_explain(error, path)) from error

        return wrap_function(predict, info, gives=None if gives == "guess" else gives)


class Home:
    """A file's folder, with the modules that it imports from there.

    They are kept from other models, which may have a `utils.py` of their own, or a newer one.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._writes = OwnWrites(folder)
        self._paths = [str(folder)]
        self._modules: dict[str, ModuleType] = {}

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        paths, known, cache = sys.path[:], set(sys.modules), sys.dont_write_bytecode
        sys.path[:0] = self._paths
        sys.modules.update(self._modules)
        sys.dont_write_bytecode = True  # Cached bytecode can outlive a quick edit.
        try:
            with contextlib.chdir(self._folder), self._writes.watched():
                yield
        finally:
            self._paths = [str(self._folder / each) for each in sys.path if each not in paths] or self._paths
            own = [name for name in sys.modules.keys() - known if self._holds(name)]
            self._modules = {name: sys.modules.pop(name) for name in own}
            sys.path[:], sys.dont_write_bytecode = paths, cache

    def _holds(self, name: str) -> bool:
        top = name.partition(".")[0]
        found = getattr(sys.modules.get(top), "__dict__", {})
        places = [found["__file__"]] if found.get("__file__") else list(found.get("__path__", ()))
        own = {(Path(path) / each).resolve() for path in self._paths for each in (f"{top}.py", top)}
        return any({(at := (self._folder / place).resolve()), at.parent} & own for place in places)


def _run(path: Path, home: Home) -> ModuleType:
    module = ModuleType(f"workbench_model_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    importlib.invalidate_caches()
    main, arguments = sys.modules["__main__"], sys.argv
    # A pickle made by a training script looks for that script's classes in `__main__`.
    sys.modules["__main__"], sys.argv = module, [str(path)]
    try:
        with home.entered():
            # Not imported, since cached bytecode can outlive a quick edit.
            exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    except ModelError:
        raise
    except (Exception, SystemExit) as error:
        raise ModelError(_explain(error, path)) from error
    finally:
        sys.modules["__main__"], sys.argv = main, arguments
    return module


def _network(module: ModuleType) -> Any:
    model, torch = getattr(module, "model", None), sys.modules.get("torch")
    return model if torch and isinstance(model, torch.nn.Module) else None


def _takes_one_argument(function: Any) -> bool:
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        return False
    except ValueError:  # Compiled functions need not have a signature.
        pass
    return True


def _listed(module: ModuleType, name: str) -> list[Any] | None:
    value = getattr(module, name, None)
    if value is None:
        return None
    if isinstance(value, str | set | Mapping) or not hasattr(value, "__len__"):
        raise ModelError(messages.not_a_list(Path(str(module.__file__)).name, name))
    return value.tolist() if hasattr(value, "tolist") else list(value)


def _explain(error: BaseException, path: Path) -> Message:
    if isinstance(error, ModuleNotFoundError):
        return messages.script_needs_package(path.name, str(error.name))
    if isinstance(error, FileNotFoundError) and error.filename:
        return messages.script_needs_file(str(error.filename))
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
    ]
    line = lines[-1] if lines else getattr(error, "lineno", None)
    if isinstance(error, SystemExit):
        return messages.script_exited(path.name, line)
    return messages.script_stopped(path.name, line, type(error).__name__, " ".join(str(error).split())[:300])
