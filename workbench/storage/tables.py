"""Users' tables, and the thumbnails of their images, inside the study file."""

import hashlib
from pathlib import Path

import pandas as pd
import pyarrow as pa

from workbench.domain.errors import InputError
from workbench.domain.setup import TableRef
from workbench.domain.table import Table
from workbench.intake.duplicate_rows import row_hashes
from workbench.storage import messages
from workbench.storage.scratch_file import ScratchFile
from workbench.storage.study_file import StudyFile


def thumbnails_key(fingerprint: str) -> str:
    """Where the thumbnails of a table's images are stored."""
    return f"thumbnails:{fingerprint}"


def written_key(fingerprint: str) -> str:
    """Where the text of a table's cells is stored."""
    return f"written:{fingerprint}"


def _images(table: Table) -> pa.Table | None:
    from workbench.intake.images import thumbnail

    columns = [name for name, kind in table.kinds.items() if kind == "image"]
    paths = sorted({str(path) for name in columns for path in table.frame[name].dropna()})
    if not paths:
        return None
    small = [thumbnail(Path(path)) for path in paths]
    hashes = [
        data and hashlib.sha256(Path(p).read_bytes()).hexdigest()
        for p, data in zip(paths, small, strict=True)
    ]
    return pa.table(
        {"path": paths, "hash": pa.array(hashes, pa.string()), "thumbnail": pa.array(small, pa.binary())}
    )


def keep_table(file: StudyFile, table: Table) -> TableRef:
    """Stores a table under the hash of its content, unless the study has it already."""
    frame, images = table.frame, _images(table)
    digest = hashlib.sha256(repr([(name, str(kind)) for name, kind in frame.dtypes.items()]).encode())
    digest.update(row_hashes(frame, list(frame.columns)).tobytes())
    for name in frame.select_dtypes("int64"):  # Long ids differ in digits that a float drops.
        digest.update(frame[name].to_numpy().tobytes())
    if images is not None:
        digest.update(repr(images["hash"].to_pylist()).encode())
    written = pd.DataFrame(
        {name: texts for name, texts in table.written.items() if name in frame}, copy=False
    )
    for name, texts in written.items():
        digest.update(f"{name} {texts.cat.categories.tolist()}".encode() + texts.array.codes.tobytes())
    key = digest.hexdigest()
    if file.rows_stored(key) != len(frame):
        file.discard(key)
        if images is not None:
            file.append(thumbnails_key(key), 0, images)
        if len(written.columns):
            file.discard(written_key(key))
            file.append(written_key(key), 0, _as_arrow(written))
        if not isinstance(file, ScratchFile):
            file.append(key, 0, _as_arrow(frame))
    return TableRef(
        name=table.name,
        fingerprint=key,
        rows=len(frame),
        file_hash=table.file_hash,
        notes=table.notes,
        rewritten=tuple(written.columns),
        options=table.options,
        types={name: kind for name, kind in table.types.items() if name in frame},
    )


def _as_arrow(frame: pd.DataFrame) -> pa.Table:
    return pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata()


def load_written(file: StudyFile, reference: TableRef) -> dict[str, pd.Series]:
    """A stored table's `written`."""
    if not reference.rewritten:
        return {}
    table = file.read(written_key(reference.fingerprint))
    if len(table) != reference.rows:
        raise InputError(messages.cases_missing(file.path.name))
    return dict(table.to_pandas().items())


def load_table(file: StudyFile, reference: TableRef) -> pd.DataFrame:
    """A stored table, as it went in."""
    table = file.read(reference.fingerprint)
    if len(table) != reference.rows:
        raise InputError(messages.cases_missing(file.path.name))
    frame = table.to_pandas()
    for field in table.schema:
        if pa.types.is_boolean(field.type) and table[field.name].null_count:
            frame[field.name] = frame[field.name].astype("boolean")
    return frame


def load_images(file: StudyFile, reference: TableRef) -> dict[str, tuple[str, bytes]]:
    """The hash and the thumbnail of each image that could be read, by its path."""
    key = thumbnails_key(reference.fingerprint)
    if not file.rows_stored(key):
        return {}
    return {
        each["path"]: (each["hash"], each["thumbnail"])
        for each in file.read(key).to_pylist()
        if each["thumbnail"]
    }


def load_thumbnails(file: StudyFile, reference: TableRef) -> dict[str, bytes]:
    """The thumbnail of each image, by its path."""
    return {path: small for path, (_, small) in load_images(file, reference).items()}
