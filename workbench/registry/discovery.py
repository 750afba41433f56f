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
from workbench.domain.wording import listed, quoted, shortened
from workbench.registry.listing import Listing, Registry
from workbench.sdk import Loader, Perturbation, Plugin, Scorer, Search, Shift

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
            problem = f"It could not be started. {type(error).__name__}: {shortened(str(error), 300)}"
            listings.append(Listing(title, "Unknown", origin, problem=problem))
            continue
        if not plugins:
            problem = "It defines no loader, scenario step or scorer that has a name."
            listings.append(Listing(title, "Unknown", origin, problem=problem))
        for plugin in plugins:
            listings.append(_listing(plugin, origin, listings))
    return Registry(tuple(listings))


def _sources() -> Iterator[tuple[str, str, Callable[[], object]]]:
    for path in sorted(paths.bundled("plugins").glob("[!_.]*/[!_.]*.py"), key=lambda path: path.name):
        yield path.name, "Built in", partial(import_file, path, "workbench_builtin")
    for entry in importlib.metadata.entry_points(group=ENTRY_POINT_GROUP):
        yield entry.name, f"Package {entry.dist.name if entry.dist else entry.name}", entry.load
    for path in sorted(paths.plugin_folder().glob("[!_.]*.py")):
        yield path.name, "Your plugin folder", partial(import_file, path, "workbench_user")


def import_file(path: Path, prefix: str) -> ModuleType:
    name = f"{prefix}_{path.stem}"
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
        return Listing(title, kind, origin, problem=f"Another plugin is already named {quoted(plugin.name)}.")
    missing = [module for module in plugin.requires if not _installed(module)]
    return Listing(title, kind, origin, plugin, _how_to_get(plugin, missing) if missing else "")


def _installed(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except (ImportError, ValueError):
        return False


def _how_to_get(plugin: Plugin, missing: list[str]) -> str:
    needs = f"{quoted(plugin.title)} needs {listed(missing)}"
    if getattr(sys, "frozen", False):
        return (
            f"{needs}, which the portable application does not hold. Use the Python install of "
            "Evaluation Workbench for this, or ask for the model's answers saved in a table."
        )
    if plugin.extra:
        return (
            f"{needs}, from the extra {quoted(plugin.extra)}. To get it, run this in the program's "
            f"folder: python3 scripts/start.py --extra {plugin.extra}   (or: pip install '.[{plugin.extra}]')"
        )
    return f"{needs}. Ask the plugin's author how to install that."
