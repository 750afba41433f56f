"""Bringing a study of an earlier format up to this one.

An older study is read through a migrated copy of its JSON, held in memory. The file itself is migrated with
its first change, in the same transaction. Stored tables are never rewritten, so their keys stay valid.
"""

import json
import sqlite3

from workbench.storage.migrations import to_format_2
from workbench.storage.migrations.study_json import StudyJson

FORMAT = 2
MIGRATIONS = {2: to_format_2.STEPS}
"""The steps that lead to each format from the one before."""

_KEYS = {"settings": "name", "runs": "number", "panels": "id", "ratings": "number"}


def _tables(db: sqlite3.Connection, schema: str) -> list[str]:
    rows = db.execute(f"SELECT name FROM {schema}.sqlite_master WHERE type = 'table'")
    return [name for (name,) in rows if name in _KEYS]


def format_of(db: sqlite3.Connection) -> int:
    """The format number that the file itself has."""
    return int(db.execute("PRAGMA main.user_version").fetchone()[0])


def _migrate(db: sqlite3.Connection) -> None:
    found = {
        table: {
            key: json.loads(text) for key, text in db.execute(f"SELECT {_KEYS[table]}, json FROM {table}")
        }
        for table in _tables(db, "main")
    }
    study = StudyJson(**found)
    for number in range(format_of(db) + 1, FORMAT + 1):
        for step in MIGRATIONS[number]:
            step(study)
    for table, rows in found.items():
        values = [(json.dumps(value, ensure_ascii=False), key) for key, value in rows.items()]
        db.executemany(f"UPDATE {table} SET json = ? WHERE {_KEYS[table]} = ?", values)


def migrate_in_memory(db: sqlite3.Connection) -> None:
    """Leaves the file alone. SQLite reads a temporary table in place of the file's own of that name."""
    db.execute("PRAGMA temp_store = MEMORY")
    db.execute("BEGIN")
    for table in _tables(db, "main"):
        db.execute(f"CREATE TEMP TABLE {table} AS SELECT * FROM main.{table}")
    _migrate(db)


def migrate_file(db: sqlite3.Connection) -> None:
    """Before a change, if the study is still read through a copy. Both are in the caller's transaction."""
    if copies := _tables(db, "temp"):
        for table in copies:
            db.execute(f"DROP TABLE temp.{table}")
        _migrate(db)
        db.execute(f"PRAGMA main.user_version = {FORMAT}")
