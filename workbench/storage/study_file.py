"""One SQLite file holding a study. Each change is a transaction, so there is never unsaved work."""

import io
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import accumulate, repeat
from pathlib import Path
from typing import Self, TypeVar

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from workbench import paths
from workbench.domain.errors import InputError
from workbench.domain.frozen import Frozen
from workbench.domain.rating.panel import Panel, PanelRecord, Rating
from workbench.domain.run import Run
from workbench.storage import lock, messages, migrations
from workbench.storage.database import connect, error_name
from workbench.storage.migrations import FORMAT
from workbench.storage.writing import APPLICATION_ID, replacing

SUFFIX = ".study"
_APPLICATION_ID = int.from_bytes(APPLICATION_ID, "big")
# Small enough that another thread never waits long for the file.
_PART_BYTES = 16_000_000
_TELLING_ROWS = 4096
# A draft that fails is thrown away, and a whole one is synced before it is renamed.
_DRAFT = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
_SCHEMA = f"""
PRAGMA page_size = 16384;
PRAGMA auto_vacuum = FULL;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE runs (number INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE parts (
    key TEXT NOT NULL, start INTEGER NOT NULL, size INTEGER NOT NULL, parquet BLOB NOT NULL,
    PRIMARY KEY (key, start)
);
"""

# Made when the first panel is saved. Ratings are only ever added, so each keeps its history.
_PANEL_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS panels (id TEXT PRIMARY KEY, used INTEGER NOT NULL, json TEXT NOT NULL)",
    "CREATE TABLE IF NOT EXISTS ratings (number INTEGER PRIMARY KEY, panel TEXT NOT NULL, json TEXT "
    "NOT NULL)",
)

_CAUSES = {
    "SQLITE_NOTADB": messages.not_a_study,
    "SQLITE_FULL": messages.change_did_not_fit,
    "SQLITE_READONLY": messages.read_only,
    "SQLITE_CANTOPEN": messages.cannot_open,
    "SQLITE_BUSY": messages.busy,
    "SQLITE_IOERR": messages.disk_failed,
}

F = TypeVar("F", bound=Frozen)


def _settle(path: Path) -> None:
    """Before a study is replaced. The journal that a killed program left would be applied to the new file."""
    journal = paths.reachable(Path(f"{paths.resolved(path)}-journal"))
    if journal.exists():
        with suppress(sqlite3.Error), closing(connect(paths.resolved(path))) as db:
            db.execute("PRAGMA user_version")  # Reading makes the old file whole.
        journal.unlink(missing_ok=True)


@contextmanager
def _replacing_study(path: Path) -> Iterator[Path]:
    """Never one that somebody has open."""
    held = lock.claim(path) if paths.reachable(path).is_file() else lock.Claim()
    with closing(held), replacing(path) as draft:
        _settle(path)
        yield draft


def _version(db: sqlite3.Connection) -> int:
    """It moves when any other connection changes the file."""
    return int(db.execute("PRAGMA data_version").fetchone()[0])


def _repeats(column: pa.ChunkedArray) -> bool:
    """Whether a dictionary pays. For rounded measurements it is both quicker and smaller."""
    if not pa.types.is_floating(column.type):
        return True
    return len(column) > _TELLING_ROWS and len(pc.unique(column[:_TELLING_ROWS])) < 0.9 * _TELLING_ROWS


def _as_parquet(part: pa.Table, compression: str) -> bytes:
    data = io.BytesIO()
    pq.write_table(
        part,
        data,
        compression=compression,
        use_dictionary=[
            name for name, column in zip(part.column_names, part.columns, strict=True) if _repeats(column)
        ],
        write_statistics=False,
        # Without it, a flipped bit reads as another number.
        write_page_checksum=True,
    )
    return data.getvalue()


class StudyFile:
    """Safe to use from several threads. A study opened with `writable` off is never changed."""

    _COMPRESSION = "zstd"

    def __init__(self, path: Path, *, writable: bool = True) -> None:
        self.path = paths.reachable(path.absolute())
        self._lock = threading.RLock()
        if not self.path.is_file():
            raise InputError(messages.study_not_found(path))
        with self._plain_errors():
            self._connection = connect(self.path, timeout=10)
        self._claim = lock.Claim()
        try:
            if writable:
                self._claim = lock.claim(self.path)
            self._check(writable)
        except BaseException:
            self.close()
            raise

    def _check(self, writable: bool) -> None:
        name = self.path.name
        with self._using() as db:
            db.execute("PRAGMA trusted_schema = OFF")
            # A copy is made page by page, so what was deleted must not stay in a page's unused part.
            db.execute("PRAGMA secure_delete = ON")
            if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise InputError(messages.not_a_study(name))
            # SQLite would read the missing end of its last page as zeros.
            if self.path.stat().st_size % db.execute("PRAGMA page_size").fetchone()[0]:
                raise InputError(messages.damaged(name))
            if (found := migrations.format_of(db)) > FORMAT:
                raise InputError(messages.newer_study(name, found, FORMAT))
            if writable and db.execute("PRAGMA journal_mode").fetchone()[0] == "wal":
                # Another tool turned it on. It relies on shared memory, which two computers lack.
                db.execute("PRAGMA journal_mode = DELETE")
            self._seen = _version(db)
            if found < FORMAT:
                try:
                    migrations.migrate_in_memory(db)
                except (LookupError, TypeError, AttributeError) as error:  # JSON of no known shape.
                    raise InputError(messages.damaged(name)) from error
        self._connection.execute(f"PRAGMA query_only = {int(not writable)}")

    @classmethod
    def create(cls, path: Path) -> Self:
        with _replacing_study(path) as draft:
            try:
                with closing(connect(draft, "rwc")) as db:
                    db.executescript(_DRAFT + _SCHEMA)
            except sqlite3.Error as error:
                cause = messages.system_refused(str(error))
                raise InputError(messages.cannot_save(path.name, cause)) from error
        return cls(path)

    def close(self) -> None:
        with self._lock:
            self._connection.close()
            self._claim.close()

    @property
    def is_older(self) -> bool:
        """Whether the file has an earlier format, which its first change will end."""
        with self._using() as db:
            return migrations.format_of(db) < FORMAT

    def copy_to(self, path: Path) -> None:
        with _replacing_study(path) as draft, self._lock:
            try:
                with closing(connect(draft, "rwc")) as copy:
                    copy.executescript(_DRAFT)
                    self._connection.backup(copy)
            except sqlite3.Error as error:
                if error_name(error) in ("SQLITE_FULL", "SQLITE_IOERR_WRITE"):
                    raise InputError(
                        messages.cannot_save(path.name, messages.disk_full_or_failed())
                    ) from error
                with self._plain_errors():
                    raise

    def move_to(self, path: Path) -> None:
        """Goes on in a copy there. It stays the same object, since tables are read through it later."""
        with self._lock:
            self.copy_to(path)
            if path.is_file():  # Not a device.
                copy = StudyFile(path)
                self.close()
                self.path, self._connection = copy.path, copy._connection
                self._claim, self._seen = copy._claim, copy._seen

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        name = self.path.name
        try:
            yield
        except sqlite3.Error as error:
            code = error_name(error)
            cause = next(
                (kind for start, kind in _CAUSES.items() if code.startswith(start)), messages.damaged
            )
            raise InputError(cause(name)) from error
        except (ValueError, RecursionError, pa.ArrowException, OSError) as error:
            if isinstance(error, MemoryError):
                raise
            raise InputError(messages.damaged(name)) from error

    @contextmanager
    def _using(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._plain_errors(), self._connection:
            yield self._connection

    @contextmanager
    def _changing(self) -> Iterator[sqlite3.Connection]:
        """Refused once another program has changed the file, as it can where a drive upholds no locks."""
        with self._lock:
            current = False
            try:
                with self._using() as db:
                    db.execute("BEGIN IMMEDIATE")
                    if not (current := _version(db) == self._seen):
                        raise InputError(messages.changed_elsewhere(self.path.name))
                    migrations.migrate_file(db)
                    yield db
            except InputError:
                if current:  # A write of our own that fails moves the version too.
                    with suppress(sqlite3.Error):
                        self._seen = _version(self._connection)
                raise

    def setting(self, name: str, kind: type[F]) -> F:
        with self._using() as db:
            row = db.execute("SELECT json FROM settings WHERE name = ?", (name,)).fetchone()
            return kind.model_validate_json(row[0]) if row else kind()

    def save(self, run: Run | None = None, **settings: Frozen) -> None:
        with self._changing() as db:
            for name, value in settings.items():
                db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value.model_dump_json()))
            if run:
                db.execute("INSERT INTO runs (json) VALUES (?)", (run.model_dump_json(),))

    def runs(self) -> list[Run]:
        with self._using() as db:
            return [
                Run.model_validate_json(row[0]) for row in db.execute("SELECT json FROM runs ORDER BY number")
            ]

    def panels(self) -> list[Panel]:
        """The last is the one in use."""
        with self._using() as db:
            if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'panels'").fetchone():
                return []
            return [
                Panel.model_validate_json(row[0])
                for row in db.execute("SELECT json FROM panels ORDER BY used")
            ]

    def record_of(self, panel: Panel) -> PanelRecord:
        with self._using() as db:
            rows = db.execute("SELECT json FROM ratings WHERE panel = ? ORDER BY number", (panel.id,))
            record = PanelRecord(panel, tuple(Rating.model_validate_json(row[0]) for row in rows))
        if not record.is_whole():
            raise InputError(messages.damaged(self.path.name))
        return record

    def save_panel(self, id: str, panel: Panel | None, ratings: Sequence[Rating]) -> None:
        """A panel that is given becomes the one in use."""
        with self._changing() as db:
            if panel:
                for statement in _PANEL_SCHEMA:
                    db.execute(statement)
                db.execute(
                    "INSERT OR REPLACE INTO panels VALUES (?, (SELECT ifnull(max(used), 0) + 1 FROM "
                    "panels), ?)",
                    (id, panel.model_dump_json()),
                )
            db.executemany(
                "INSERT INTO ratings (panel, json) VALUES (?, ?)",
                [(id, each.model_dump_json()) for each in ratings],
            )

    def rows_stored(self, key: str) -> int:
        with self._using() as db:
            return int(db.execute("SELECT total(size) FROM parts WHERE key = ?", (key,)).fetchone()[0])

    def append(self, key: str, start: int, table: pa.Table) -> None:
        step = max(1, len(table) * _PART_BYTES // max(table.nbytes, _PART_BYTES))
        parts = {start + offset: table.slice(offset, step) for offset in range(0, len(table), step)}
        with ThreadPoolExecutor(2) as pool:
            packed = (pool.map if len(parts) > 1 else map)(
                _as_parquet, parts.values(), repeat(self._COMPRESSION)
            )
            for (first, part), data in zip(parts.items(), packed, strict=True):
                with self._changing() as db:
                    db.execute(
                        "INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?)", (key, first, len(part), data)
                    )

    def read(self, key: str) -> pa.Table:
        with self._using() as db:
            starts = [
                row[0] for row in db.execute("SELECT start FROM parts WHERE key = ? ORDER BY start", (key,))
            ]
        parts = []
        for start in starts:
            with self._using() as db:
                data = db.execute(
                    "SELECT parquet FROM parts WHERE key = ? AND start = ?", (key, start)
                ).fetchone()[0]
            with self._plain_errors():
                parts.append(pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True).read())
        if not parts or starts != [0, *accumulate(map(len, parts[:-1]))]:
            raise InputError(messages.damaged(self.path.name))
        # A batch in which every case failed has an error column and no other.
        return pa.concat_tables(parts, promote_options="permissive")

    def cut(self, key: str, rows: int) -> None:
        """Keep only the first rows."""
        kept = self.read(key).slice(0, rows)
        with self._changing() as db:
            db.execute("DELETE FROM parts WHERE key = ? AND start >= ?", (key, rows))
            (last,) = db.execute("SELECT max(start) FROM parts WHERE key = ?", (key,)).fetchone()
        if last is not None:
            self.append(key, last, kept.slice(last))

    def discard(self, key: str) -> None:
        with self._changing() as db:
            db.execute("DELETE FROM parts WHERE key = ?", (key,))

    def keys(self) -> list[str]:
        with self._using() as db:
            return [row[0] for row in db.execute("SELECT DISTINCT key FROM parts")]
