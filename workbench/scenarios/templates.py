"""Ready-made scenarios. A template names parts, such as "age", and the user says which column plays each."""

import json
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path

from pydantic import ValidationError

from workbench import paths
from workbench.domain.errors import InputError
from workbench.domain.frozen import Frozen
from workbench.domain.setup import Scenario, Setup, Step
from workbench.domain.table import Kind
from workbench.registry import Registry
from workbench.scenarios import messages
from workbench.scenarios.language.descriptions import OFFERED
from workbench.scenarios.steps import step_plugins

FORMAT = 1
SUFFIX = ".scenario"
_LARGEST_BYTES = 2_000_000


class Part(Frozen):
    name: str
    title: str
    kinds: tuple[Kind, ...]
    hints: tuple[str, ...] = ()
    """Pieces of a column's name that suggest it. One after "!" rules the column out."""


class Template(Frozen):
    """A scenario whose columns are still to be chosen."""

    format: int = FORMAT
    name: str
    title: str
    summary: str = ""
    order: int = 100
    field: bool = False
    """It is made for one field of work, rather than for any study."""
    alternatives: bool = False
    """Only the first of its steps that fits the cases is kept."""
    counterfactual: bool = False
    parts: tuple[Part, ...] = ()
    steps: tuple[Step, ...] = ()


def templates() -> list[Template]:
    """Those that ship with the program, in the gallery's order."""
    files = paths.resource("scenarios").glob("*.toml")
    found = (Template(name=file.stem, **tomllib.loads(file.read_text(encoding="utf-8"))) for file in files)
    return sorted(found, key=lambda each: (each.order, each.name))


def template(name: str) -> Template:
    """A built-in one, or else a template file."""
    found = {each.name: each for each in templates()}
    if name not in found and not name.endswith(SUFFIX):
        raise InputError(messages.unknown_scenario(name, [*found, *OFFERED]))
    return found.get(name) or read_template(Path(name))


def read_template(path: Path) -> Template:
    """The template in a shared file. Raises InputError."""
    try:
        with path.open("rb") as file:
            data = json.loads(file.read(_LARGEST_BYTES))
        if isinstance(found := data["format"], int) and found > FORMAT:
            raise InputError(messages.newer_template(path.name, found))
        return Template.model_validate(data)
    except OSError as error:
        raise InputError(messages.unreadable_file(path.name, error.strerror)) from error
    except (ValueError, ValidationError, KeyError, TypeError, RecursionError) as error:
        raise InputError(messages.damaged_template(path.name)) from error


def candidates(part: Part, setup: Setup) -> list[str]:
    """The columns that could play the part."""
    usable = (c for c in setup.columns if c.role in ("input", "ignored", "withheld"))
    return [column.name for column in usable if column.kind in part.kinds]


def guess_parts(chosen: Template, setup: Setup) -> dict[str, str]:
    """A column for each part, guessed from the names."""

    def words(name: str) -> str:
        return "_" + re.sub(r"\W|(?<=[a-z])(?=[A-Z])", "_", name).casefold()

    guesses: dict[str, str] = {}
    for part in chosen.parts:
        free = [name for name in candidates(part, setup) if name not in guesses.values()]
        against = [f"_{hint[1:]}" for hint in part.hints if hint.startswith("!")]
        free = [name for name in free if not any(piece in words(name) for piece in against)]
        same = [name for name in free if words(name) == words(part.name)]
        hinted = [name for hint in part.hints for name in free if f"_{hint}" in words(name)]
        only_one = free if len(free) == 1 and set(part.kinds) <= {"text", "date", "image"} else []
        grouped = [name for name in free if name in setup.groups]
        hinted.sort(key=lambda name: (name not in grouped, words(name)[1:] not in part.hints))
        if chosen.counterfactual:
            hinted = [*(name for name in hinted if name in grouped), *grouped, *hinted]
            only_one = [name for name in free if setup.column(name).kind == "text"]
        if found := [*same, *hinted, *only_one]:
            guesses[part.name] = found[0]
    return guesses


def _column_settings(step: Step, registry: Registry) -> list[str]:
    declared = getattr(step_plugins(registry).get(step.plugin), "settings", ())
    return [each.name for each in declared if each.kind == "column" and step.settings.get(each.name)]


def as_scenario(chosen: Template, parts: Mapping[str, str], registry: Registry) -> Scenario:
    """A step is left out where no column plays a part that it needs."""
    steps, plugins = [], step_plugins(registry)
    for step in chosen.steps:
        named = _column_settings(step, registry)
        needed = [*(step.settings[key] for key in named), *([step.among.column] if step.among else [])]
        columns = (
            None if step.columns is None else tuple(parts[name] for name in step.columns if name in parts)
        )
        if all(name in parts for name in needed) and (columns or not step.columns):
            steps.append(
                step.but(
                    amount=min(step.amount, getattr(plugins.get(step.plugin), "maximum", step.amount)),
                    columns=columns,
                    locked=tuple(parts[name] for name in step.locked if name in parts),
                    among=step.among and step.among.but(column=parts[step.among.column]),
                    settings=step.settings | {key: parts[step.settings[key]] for key in named},
                )
            )
    return Scenario(
        name=chosen.name,
        title=chosen.title,
        summary=chosen.summary,
        steps=tuple(steps),
        counterfactual=chosen.counterfactual,
    )


def as_template(scenario: Scenario, setup: Setup, registry: Registry) -> Template:
    """Each column that the scenario names becomes a part."""
    named: set[str] = set()
    for step in scenario.steps:
        named |= {*(step.columns or ()), *step.locked, *([step.among.column] if step.among else [])}
        named |= {step.settings[key] for key in _column_settings(step, registry)}
    parts = tuple(Part(name=c.name, title=c.name, kinds=(c.kind,)) for c in setup.columns if c.name in named)
    about = {"name": scenario.name, "title": scenario.title, "summary": scenario.summary}
    return Template(
        name="", title="", parts=parts, steps=scenario.steps, counterfactual=scenario.counterfactual
    ).but(**about)
