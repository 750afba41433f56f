"""Getting a file's bytes, and telling its format from them."""

import gzip
import hashlib
import io
import re
import stat
import zlib
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Literal

from workbench.intake.reading import limits
from workbench.intake.reading.limits import Unreadable
from workbench.intake.reading.messages import refusals

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
JSON = (".json", ".jsonl", ".ndjson")

_OTHER_FORMATS: dict[bytes, refusals.Format] = {
    b"%PDF-": "pdf",
    b"\x89PNG": "picture",
    b"\xff\xd8\xff": "picture",
    b"{\\rtf": "rtf",
    b"SQLite format": "database",
    b"\x80\x04\x95": "pickle",
    b"\x80\x05\x95": "pickle",
}
_JSON_START = re.compile(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_MARKUP_START = re.compile(rb"\s*<(\?xml|!doctype|html|table)\b", re.IGNORECASE)


def load(path: Path) -> tuple[bytes, Future[str]]:
    """The unpacked contents, and the hash of the stored file, which is worked out while they are read."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable(refusals.not_a_file())
        limits.check_size(status.st_size)
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise Unreadable(refusals.no_such_file(path.parent)) from None
    except PermissionError:
        raise Unreadable(refusals.no_permission()) from None
    except OSError as error:
        raise Unreadable(refusals.system_error(error.strerror)) from error
    pool = ThreadPoolExecutor(1)
    digest = pool.submit(lambda stored: hashlib.sha256(stored).hexdigest(), data)
    pool.shutdown(wait=False)
    if data.startswith(b"\x1f\x8b"):
        data = _unpacked(data)
    if not data:
        raise Unreadable(refusals.empty())
    return data, digest


def _unpacked(data: bytes) -> bytes:
    try:
        # Measured before it is kept, so that a small file cannot fill the memory.
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            size = 0
            while piece := stream.read(1 << 22):
                size += len(piece)
                limits.check_size(size)
            stream.seek(0)
            return stream.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise Unreadable(refusals.damaged_gzip()) from error


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def binary_format(data: bytes, suffix: str) -> Literal["workbook", "parquet"] | None:
    """Told from the contents, since exports often carry the wrong ending."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    if data.startswith(b"PAR1") and (suffix == ".parquet" or data.endswith(b"PAR1")):
        return "parquet"
    for start, what in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise Unreadable(refusals.other_format(what))
    if suffix in (".parquet", ".xlsx", ".xlsm", ".xlsb", ".ods") and not re.search(
        rb"[,;\t].*[\r\n]", data[:9999]
    ):
        raise Unreadable(refusals.wrong_suffix(suffix))
    return None


def is_json(text: bytes, suffix: str) -> bool:
    if _MARKUP_START.match(text):
        raise Unreadable(refusals.other_format("markup"))
    return suffix in JSON or bool(_JSON_START.match(text))
