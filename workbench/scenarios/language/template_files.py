"""What ships with the program, and the file in which users share their own templates."""

import json
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from workbench import paths
from workbench.domain.errors import InputError
from workbench.domain.frozen import Frozen
from workbench.domain.language_scenario import ItemTemplate, Trap
from workbench.scenarios.language import items, messages
from workbench.scenarios.messages import unreadable_file

FORMAT = 1
SUFFIX = ".items"
_LARGEST_BYTES = 2_000_000


class TemplateFile(Frozen):
    format: int
    templates: tuple[ItemTemplate, ...]


@cache
def resource(name: str) -> dict[str, Any]:
    return tomllib.loads(paths.resource(f"language/{name}.toml").read_text(encoding="utf-8"))


@cache
def templates() -> tuple[ItemTemplate, ...]:
    """Each file is one context, whose templates share their lists of words and their details."""
    found = []
    for file in sorted(paths.resource("language/templates").glob("*.toml")):
        data = resource(f"templates/{file.stem}")
        for name, entry in data["templates"].items():
            phrasings = {
                language: shared | dict(zip(("text", "question"), entry[language], strict=True))
                for language, shared in data["shared"].items()
                if language in entry
            }
            slots = [
                {"name": slot} | dict(zip(("low", "high", "step", "hard_high"), ends, strict=False))
                for slot, ends in entry["slots"].items()
            ]
            own = {key: entry[key] for key in ("title", "answer", "constraints") if key in entry}
            about = {"name": name, "context": data["context"], "author": "model"}
            found.append(ItemTemplate.model_validate(own | about | {"slots": slots, "phrasings": phrasings}))
    return tuple(found)


def traps() -> tuple[Trap, ...]:
    """The traps that ship with the program."""
    return tuple(
        Trap.model_validate(entry | {"kind": kind, "status": "built-in"})
        for kind, entries in resource("traps").items()
        for entry in entries
    )


def as_file(chosen: Sequence[ItemTemplate]) -> bytes:
    """Item templates as a file to share."""
    return TemplateFile(format=FORMAT, templates=tuple(chosen)).model_dump_json(indent=1).encode()


def read_file(path: Path) -> tuple[ItemTemplate, ...]:
    """The item templates in a shared file. Raises InputError."""
    try:
        with path.open("rb") as file:
            data = json.loads(file.read(_LARGEST_BYTES))
        if isinstance(found := data["format"], int) and found > FORMAT:
            raise InputError(messages.newer_templates(path.name, found))
        read = TemplateFile.model_validate(data).templates
    except OSError as error:
        raise InputError(unreadable_file(path.name, error.strerror)) from error
    except (ValueError, ValidationError, KeyError, TypeError, RecursionError) as error:
        raise InputError(messages.damaged_templates(path.name)) from error
    if not read:
        raise InputError(messages.no_templates(path.name))
    items.draw(read, len(read), 0, 0.0)
    return read
