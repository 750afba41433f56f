"""What a Python model writes into its folder as it runs, which is no change to the model.

Python reports each file that is about to be written. The file's earlier state is recorded in the user's
cache, and stands for it in fingerprints for as long as the file is as the model left it. If anyone else
then replaces it, that is a change like any other.
"""

import contextlib
import hashlib
import json
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from workbench.sdk import cache_folder

# Unless the model reads them back, these are its output, which users may edit and it may hold open.
_OUTPUT = (".csv", ".tsv", ".txt", ".jsonl", ".out", ".xlsx")
_OF_A_DATABASE = ("", "-journal", "-wal", "-shm")


class State(NamedTuple):
    content: str
    listing: str


def content_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def listing_of(path: Path) -> str:
    return f"{path.name!a} {path.stat().st_size} {path.stat().st_mtime}"


def _stamp(path: Path) -> list[int] | None:
    return [path.stat().st_size, path.stat().st_mtime_ns] if path.is_file() else None


def _records(path: Path) -> Path:
    """Holds the record, and an empty file for each process that is writing at this moment."""
    return cache_folder() / "model-writes" / hashlib.sha256(bytes(path.resolve())).hexdigest()[:32]


def before_writing(path: Path) -> State | None:
    """None unless a model made the file's last change. Both parts are empty if it made the file."""
    records = _records(path)
    try:
        # The writers first: one that finishes meanwhile has by then renewed the record.
        writers = [int(each.name) for each in records.iterdir() if each.name.isdigit()]
        record = json.loads((records / "record").read_bytes())
        import psutil

        own = record["output"] or any(map(psutil.pid_exists, writers)) or record["left"] == _stamp(path)
        return State(*record["before"]) if own else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _record(path: Path, before: State, output: bool) -> None:
    (records := _records(path)).mkdir(parents=True, exist_ok=True)
    draft = records / f"draft-{os.getpid()}"
    draft.write_text(json.dumps({"before": before, "left": _stamp(path), "output": output}))
    draft.replace(records / "record")


class OwnWrites:
    _watching: ClassVar[list["OwnWrites"]] = []
    _hooked = _torch_heard = False
    _busy = threading.local()

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._writing: dict[Path, State] = {}
        self._outputs: dict[Path, State] = {}
        self._read: set[Path] = set()
        self._databases: set[Path] = set()

    @contextlib.contextmanager
    def watched(self) -> Iterator[None]:
        if not OwnWrites._hooked:  # A hook cannot be removed, so there is one for all models.
            OwnWrites._hooked = True
            sys.addaudithook(OwnWrites._hear)
        for path in self._databases:  # An open connection writes unheard.
            with contextlib.suppress(OSError):
                self._begin(path)
        self._watching.append(self)
        try:
            yield
        finally:
            self._watching.remove(self)
            while self._writing:
                with contextlib.suppress(OSError):
                    self._finish(*self._writing.popitem())

    @classmethod
    def _listen_to_torch(cls) -> None:
        """`torch.save` writes from compiled code, of which Python reports nothing."""
        module = sys.modules["torch.serialization"]
        if opener := vars(module).get("_open_zipfile_writer"):  # Not until its import has got that far.

            def heard(file: Any) -> Any:
                cls._hear("open", (file, "wb", os.O_WRONLY))
                return opener(file)

            vars(module)["_open_zipfile_writer"], cls._torch_heard = heard, True

    @classmethod
    def _hear(cls, event: str, details: tuple[Any, ...]) -> None:
        if cls._watching and not cls._torch_heard and "torch.serialization" in sys.modules:
            cls._listen_to_torch()
        if not cls._watching or event not in ("open", "os.rename", "sqlite3.connect"):
            return
        if getattr(cls._busy, "on", False):
            return
        cls._busy.on = True
        try:
            # Open descriptors have no name, and a cache that cannot be written only means asking again.
            with contextlib.suppress(OSError, TypeError, ValueError, IndexError):
                cls._watching[-1]._note(event, details)
        finally:
            cls._busy.on = False

    def _note(self, event: str, details: tuple[Any, ...]) -> None:
        path = Path(os.fsdecode(details[1 if event == "os.rename" else 0])).resolve()
        if self._folder not in path.parents or path.suffix == ".py" or path.is_dir():
            return
        if event == "sqlite3.connect":
            self._read.add(path)
            for part in (Path(f"{path}{ending}") for ending in _OF_A_DATABASE):
                self._databases.add(part)
                self._begin(part)
            return
        if event == "open" and not details[2] & (os.O_WRONLY | os.O_TRUNC):
            self._read.add(path)
            if path in self._outputs:
                _record(path, self._outputs.pop(path), False)
        if event == "os.rename" or details[2] & (os.O_WRONLY | os.O_RDWR):
            self._begin(path)

    def _begin(self, path: Path) -> None:
        if path not in self._writing:
            before = before_writing(path)
            if before is None:
                before = State(content_of(path), listing_of(path)) if path.is_file() else State("", "")
                _record(path, before, False)
            (_records(path) / str(os.getpid())).touch()
            self._writing[path] = before

    def _finish(self, path: Path, before: State) -> None:
        output = path.suffix.lower() in _OUTPUT and path not in self._read
        if output:
            self._outputs[path] = before
        _record(path, before, output)
        (_records(path) / str(os.getpid())).unlink()
