"""Importing plugin modules. Whatever goes wrong becomes a listing, never a crash."""

import importlib.metadata
import importlib.util
import inspect
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from workbench import paths
from workbench.domain.message import NO_MESSAGE
from workbench.domain.wording import shortened
from workbench.registry import messages
from workbench.registry.listing import Listing, Registry
from workbench.sdk import Loader, Perturbation, Plugin, Scorer, Search, Shift

_BUILT_IN = "workbench_builtin"
ENTRY_POINT_GROUP = "workbench.plugins"
_KINDS = {
    Loader: "Model loader",
    Perturbation: "Scenario step",
    Shift: "Scenario step",
    Search: "Scenario step",
    Scorer: "Scorer",
}


def discover() -> Registry:
    listings: list[Listing] = []
    for title, origin, load in _sources():
        try:
            plugins = [_checked(found()) for found in _plugin_classes(load())]
        except (Exception, SystemExit) as error:
            problem = messages.broken_plugin(type(error).__name__, shortened(str(error), 300))
            listings.append(Listing(title, "Unknown", origin, problem=problem))
            continue
        if not plugins:
            problem = messages.no_plugin_in_file()
            listings.append(Listing(title, "Unknown", origin, problem=problem))
        for plugin in plugins:
            listings.append(_listing(plugin, origin, listings))
    return Registry(tuple(listings))


def _sources() -> Iterator[tuple[str, str, Callable[[], object]]]:
    bundled = paths.bundled("plugins")
    # Under a name of its own, since a model's code may well import some other `plugins`.
    if _BUILT_IN not in sys.modules:
        _import_as(_BUILT_IN, bundled / "__init__.py")
    for path in sorted(bundled.glob("[!_.]*/[!_.]*.py"), key=lambda path: path.name):
        if path.stem != "messages":
            name = f"{_BUILT_IN}.{path.parent.name}.{path.stem}"
            yield path.name, "Built in", partial(importlib.import_module, name)
    for entry in importlib.metadata.entry_points(group=ENTRY_POINT_GROUP):
        yield entry.name, f"Package {entry.dist.name if entry.dist else entry.name}", entry.load
    for path in sorted(paths.plugin_folder().glob("[!_.]*.py")):
        yield path.name, "Your plugin folder", partial(import_file, path, "workbench_user")


def import_file(path: Path, prefix: str) -> ModuleType:
    """Run a Python file that belongs to no package, as the module `<prefix>_<its name>`."""
    return _import_as(f"{prefix}_{path.stem}", path)


def _import_as(name: str, path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules[name] = module  # Dataclasses and pickle look their module up by name.
    spec.loader.exec_module(module)
    return module


def _plugin_classes(loaded: object) -> list[type[Plugin]]:
    members: list[Any] = list(vars(loaded).values()) if inspect.ismodule(loaded) else [loaded]
    classes = [member for member in members if inspect.isclass(member) and issubclass(member, Plugin)]
    return [
        each
        for each in classes
        if each.name and issubclass(each, (Loader, Perturbation, Shift, Search, Scorer))
    ]


def _checked(plugin: Plugin) -> Plugin:
    for name in ("requires", "suffixes", "settings", "kinds", "tasks"):
        if not isinstance(getattr(plugin, name, ()), tuple | list):
            raise TypeError(f"`{name}` must be a tuple")
    return plugin


def _listing(plugin: Plugin, origin: str, earlier: list[Listing]) -> Listing:
    kind = next(word for base, word in _KINDS.items() if isinstance(plugin, base))
    title = plugin.title = plugin.title or plugin.name
    if any(e.plugin and e.kind == kind and e.plugin.name == plugin.name for e in earlier):
        return Listing(title, kind, origin, problem=messages.name_taken(plugin.name))
    missing = [module for module in plugin.requires if not _installed(module)]
    portable = getattr(sys, "frozen", False)
    problem = messages.packages_missing(title, missing, plugin.extra, portable) if missing else NO_MESSAGE
    return Listing(title, kind, origin, plugin, problem)


def _installed(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except (ImportError, ValueError):
        return False
