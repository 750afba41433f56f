"""A study's JSON as plain dictionaries, which a step of a migration edits in place."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class StudyJson:
    """Each table's rows by their key. A step may change what a row holds, but adds and removes no row."""

    settings: dict[str, Json]
    runs: dict[int, Json]
    panels: dict[str, Json] = field(default_factory=dict)
    ratings: dict[int, Json] = field(default_factory=dict)

    def setups(self) -> Iterator[Json]:
        """The present one, and those that runs and panels froze."""
        holders = (self.settings, *self.runs.values(), *self.panels.values())
        return filter(None, (each.get("setup") for each in holders))

    def columns(self) -> Iterator[Json]:
        yield from (column for setup in self.setups() for column in setup["columns"])
        yield from filter(None, (panel.get("strata") for panel in self.panels.values()))

    def models(self) -> Iterator[Json]:
        """Judges' own models too."""
        yield from (model for setup in self.setups() for model in setup["models"])
        yield from filter(None, (each["spec"] for each in self.settings.get("judges", {}).get("judges", ())))

    def table_refs(self) -> Iterator[Json]:
        found = [self.settings.get("watch", {}).get("cases")]
        found += [run.get("sampled_from") for run in self.runs.values()]
        found += [table for model in self.models() for table in model.get("returned", {}).values()]
        for setup in self.setups():
            audit = setup.get("audit", {})
            found += [setup["cases"], setup["training"], *(audit.get("parallel") or {}).get("files", ())]
            found += [each.get("cases") for each in (*setup["scenarios"], *setup.get("resting", ()))]
            found += [each["table"] for each in audit.get("sources", {}).values()]
        return filter(None, found)
