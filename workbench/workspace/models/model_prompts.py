"""Giving a language model a prompt of its own, and a twin to compare it with."""

from workbench.domain.language import own_prompt
from workbench.domain.setup import ModelSpec, OwnPrompt, Setup
from workbench.sdk import Loader
from workbench.workspace.models import edit_models
from workbench.workspace.study import Study


def takes_system(study: Study, spec: ModelSpec) -> bool:
    """Whether its plugin has a setting for the system prompt."""
    loaders = (each for each in study.registry.all(Loader) if each.name == spec.loader)
    return any(setting.name == "system" for each in loaders for setting in each.settings)


def with_prompt(study: Study, setup: Setup, name: str, prompt: OwnPrompt, system: str | None = None) -> Setup:
    """A `system` of None leaves the system prompt as it is."""
    own_prompt.check(prompt, study.cases(setup))
    settings = setup.model(name).settings
    if system is not None:
        settings = {key: value for key, value in (settings | {"system": system}).items() if value != ""}
    return setup.with_model(name, setup.model(name).but(prompt=prompt, settings=settings))


def with_duplicate(study: Study, setup: Setup, name: str, copy: str | None = None) -> Setup:
    """The same model once more, at the end. The original stays the one in use."""
    spec = setup.model(name).but(name=copy or edit_models.free_name(setup, name), current=False)
    if name in study.in_memory:
        study.in_memory[spec.name] = study.in_memory[name]
    return edit_models.with_model(study, setup, spec)
