"""A packet as a file: the packet on its first line, as JSON, and then one line for each entry.

Lines are only ever added, so a crash can spoil no more than the line being written.
"""

import json
import os
from pathlib import Path

from pydantic import ValidationError

from workbench.domain.errors import InputError
from workbench.domain.rating.packet import Entry, Packet, Returned
from workbench.domain.wording import quoted
from workbench.storage.writing import write_bytes

SUFFIX = ".packet"
_VERSION = 1
_FORMATS = {"evaluation-workbench-packet": Packet, "evaluation-workbench-ratings": Returned}


def as_packet(packet: Packet) -> bytes:
    return packet.model_dump_json().encode() + b"\n"


def write_packet(packet: Packet, path: Path) -> None:
    write_bytes(path, as_packet(packet))


def _head(text: str, name: str) -> tuple[Packet | Returned, str]:
    try:
        head, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        head, end = None, 0
        if "evaluation-workbench-" in text[:100]:
            raise InputError(f"{name} is damaged or incomplete. Ask for a new copy.") from None
    if not isinstance(head, dict) or str(head.get("format")) not in _FORMATS:
        raise InputError(f"{name} is neither a rating packet nor a file of ratings saved from one.")
    if isinstance(version := head.get("version"), int) and version > _VERSION:
        raise InputError(f"{name} was made by a newer Evaluation Workbench. Update the program to open it.")
    try:
        return _FORMATS[head["format"]].model_validate(head), text[end:]  # type: ignore[attr-defined]
    except ValidationError:
        raise InputError(f"{name} is damaged or incomplete. Ask for a new copy.") from None


def _read(path: Path) -> Packet | Returned:
    name = quoted(path.name)
    try:
        text = path.read_bytes().decode("utf-8-sig", "replace").lstrip()
    except OSError as error:
        raise InputError(
            f"{name} cannot be read: {(error.strerror or 'the system refused').lower()}."
        ) from error
    found, rest = _head(text, name)
    entries = list(found.entries)
    for line in filter(str.strip, rest.split("\n")):
        try:
            entries.append(Entry.model_validate_json(line))
        except ValidationError as error:
            # A line that stops short was never reported as saved. Any other fault is damage.
            if "EOF while parsing" not in str(error) and line.strip("\0\r "):
                raise InputError(f"{name} is damaged or incomplete. Ask for a new copy.") from None
    return found.model_copy(update={"entries": tuple(entries)})


def read_packet(path: Path) -> Packet:
    found = _read(path)
    if not isinstance(found, Packet):
        raise InputError(f"{quoted(path.name)} holds ratings to merge. Open the study, and go to Rating.")
    return found


def read_returned(path: Path) -> Returned:
    """From a packet that has been rated in, or from the file that the browser's page saves."""
    found = _read(path)
    return Returned(
        panel=found.panel,
        title=found.title,
        rater=found.rater,
        rater_name=found.rater_name,
        entries=found.entries,
    )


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
        raise InputError(
            f"That was not saved, since {quoted(path.name)} cannot be written to: "
            f"{(error.strerror or 'the system refused').lower()}. Use “Save a copy” and go on in the copy."
        ) from error
