"""The plugins that were found, each with its state."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from workbench.domain.errors import InputError
from workbench.domain.message import NO_MESSAGE, Message
from workbench.registry import messages
from workbench.sdk import Loader, Plugin

P = TypeVar("P", bound=Plugin)


@dataclass(frozen=True)
class Listing:
    """A broken plugin has no `plugin`; one that lacks a package has both it and a `problem`."""

    title: str
    kind: str
    origin: str
    plugin: Plugin | None = None
    problem: Message = NO_MESSAGE

    @property
    def state(self) -> str:
        return "Broken" if self.plugin is None else "Needs an extra" if self.problem else "Ready"


@dataclass(frozen=True)
class Registry:
    listings: tuple[Listing, ...]

    def all(self, kind: type[P]) -> list[P]:
        """Including those that lack a package."""
        return [entry.plugin for entry in self.listings if isinstance(entry.plugin, kind)]

    def ready(self, kind: type[P]) -> list[P]:
        return [e.plugin for e in self.listings if isinstance(e.plugin, kind) and not e.problem]

    def get(self, kind: type[P], name: str) -> P:
        for entry in self.listings:
            if isinstance(entry.plugin, kind) and entry.plugin.name == name:
                if entry.problem:
                    raise InputError(entry.problem)
                return entry.plugin
        raise InputError(messages.unknown_plugin(name))

    def loader_for(self, source: str) -> Loader:
        # Later plugins are the user's own, and may take over a kind of file from a built-in one.
        for loader in reversed(self.all(Loader)):
            if loader.source_kind != "columns" and _accepts(loader, source):
                return self.get(Loader, loader.name)
        if not Path(source).exists():
            raise InputError(messages.model_file_not_found(source))
        suffixes = sorted({suffix for loader in self.all(Loader) for suffix in loader.suffixes})
        raise InputError(messages.unknown_model_format(Path(source).name or source, suffixes))


def _accepts(loader: Loader, source: str) -> bool:
    try:
        return loader.accepts(source)
    except Exception:  # One faulty plugin must not hide the others.
        return False
