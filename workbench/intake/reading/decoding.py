"""Turning text in any usual encoding into UTF-8."""

import codecs
import re

import chardet

from workbench.domain.message import Message
from workbench.intake.reading.limits import Unreadable
from workbench.intake.reading.messages import refusals, structure

_ENOUGH = 1 << 17


def to_utf8(data: bytes, given: str | None, notes: list[Message]) -> bytes:
    # The whole file counts if it has an accent, which may come late. Old Mac and DOS code pages are
    # left out, since they would win on many a Windows file.
    is_ascii = data.isascii()
    start = data[:_ENOUGH] if is_ascii else data
    encoding = (
        given
        or chardet.detect(
            start, max_bytes=len(start), encoding_era=chardet.EncodingEra.MODERN_WEB, compat_names=False
        )["encoding"]
    )
    if encoding is None:
        raise Unreadable(refusals.not_text())
    if not (is_ascii and encoding in ("ascii", "utf-8")):
        data = _recoded(data, encoding, notes, guessed=not given)
    if b"\0" in data:
        data = data.replace(b"\0", b"")
        notes.append(structure.zero_bytes_removed())
    # 0x1A is the end-of-file mark of old exports.
    return data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")


def _recoded(data: bytes, encoding: str, notes: list[Message], *, guessed: bool) -> bytes:
    try:
        text = data.decode(encoding)
        data = data if encoding == "utf-8" else text.encode()
    except LookupError:
        raise Unreadable(refusals.unknown_encoding(encoding)) from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Unreadable(refusals.wrong_encoding(encoding, line)) from None
    if guessed and not (encoding.startswith("utf") or text.isascii()):
        notes.append(structure.encoding_guessed(encoding, _example(text)))
    return data


def _example(text: str) -> str:
    """The words around the first letter that a wrong guess would garble."""
    first = next(re.finditer(r"[^\0-\x7f]", text)).start()
    nearby = re.split(r'[,;|"\t\r\n]', text[max(0, first - 20) : first + 20])
    return next(cell for cell in nearby if not cell.isascii())
