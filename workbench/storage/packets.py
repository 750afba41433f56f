"""A packet as a file: the packet on its first line, as JSON, and then one line for each entry.

Lines are only ever added, so a crash can spoil no more than the line being written.
"""

import json
import os
from pathlib import Path

from pydantic import ValidationError

from workbench.domain.errors import InputError
from workbench.domain.message import Message
from workbench.domain.rating.packet import Entry, Packet, Returned
from workbench.storage import messages
from workbench.storage.writing import write_bytes

SUFFIX = ".packet"
_VERSION = 2
_FORMATS = {"evaluation-workbench-packet": Packet, "evaluation-workbench-ratings": Returned}


def as_packet(packet: Packet) -> bytes:
    """The content of a packet's file."""
    return packet.model_copy(update={"version": _VERSION}).model_dump_json().encode() + b"\n"


def write_packet(packet: Packet, path: Path) -> None:
    """Saves a packet, with its entries so far."""
    write_bytes(path, as_packet(packet))


def _head(text: str, name: str) -> tuple[Packet | Returned, list[str]]:
    """The file without its entries, and the text of each entry."""
    try:
        head, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        head, end = None, 0
        if "evaluation-workbench-" in text[:100]:
            raise InputError(messages.damaged(name)) from None
    if not isinstance(head, dict) or str(head.get("format")) not in _FORMATS:
        raise InputError(messages.not_a_packet(name))
    if isinstance(version := head.get("version"), int) and version > _VERSION:
        raise InputError(messages.newer_packet(name))
    try:
        lines = [*map(json.dumps, head.pop("entries", ())), *filter(str.strip, text[end:].split("\n"))]
        return _FORMATS[head["format"]].model_validate(head), lines  # type: ignore[attr-defined]
    except (ValidationError, TypeError):
        raise InputError(messages.damaged(name)) from None


def _read(path: Path) -> tuple[Packet | Returned, int]:
    """With the number of entries that are damaged."""
    name = path.name
    try:
        text = path.read_bytes().decode("utf-8-sig", "replace").lstrip()
    except OSError as error:
        raise InputError(messages.cannot_read(name, messages.system_refused(error.strerror))) from error
    found, lines = _head(text, name)
    entries, damaged = [], 0
    for line in lines:
        try:
            entries.append(Entry.model_validate_json(line))
        except ValidationError as error:
            # A line that stops short was never reported as saved. Any other fault is damage.
            damaged += "EOF while parsing" not in str(error) and bool(line.strip("\0\r "))
    return found.model_copy(update={"entries": tuple(entries)}), damaged


def read_packet(path: Path) -> Packet:
    """A packet to rate in, with the entries that have been added to it."""
    found, damaged = _read(path)
    if damaged:
        raise InputError(messages.damaged(path.name))
    if not isinstance(found, Packet):
        raise InputError(messages.holds_ratings(path.name))
    return found


def read_returned(path: Path) -> tuple[Returned, list[Message]]:
    """From a packet that has been rated in, or the file that the page saves; with what could not be read."""
    found, damaged = _read(path)
    returned = Returned(
        panel=found.panel,
        title=found.title,
        rater=found.rater,
        rater_name=found.rater_name,
        entries=found.entries,
    )
    return returned, [messages.damaged_entries(damaged)] if damaged else []


def is_ratings(path: Path) -> bool:
    """Whether it begins as one of our own files does."""
    try:
        with path.open("rb") as file:
            start = file.read(200)
    except OSError:
        return False
    return any(name.encode() in start for name in _FORMATS)


def add_entry(path: Path, entry: Entry) -> None:
    """On the disk by the time that it returns."""
    try:
        with path.open("r+b") as file:
            file.seek(-1, os.SEEK_END)
            start = b"" if file.read(1) == b"\n" else b"\n"
            file.write(start + entry.model_dump_json().encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        cause = messages.system_refused(error.strerror)
        raise InputError(messages.rating_not_saved(path.name, cause)) from error
