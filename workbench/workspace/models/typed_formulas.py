"""A formula or scorecard that is typed in the window. The study keeps its text."""

from pathlib import Path

from workbench.domain.errors import InputError
from workbench.domain.setup import ModelSpec, Setup
from workbench.engine.host.protocol import ModelFailed
from workbench.engine.models.input_columns import by_name
from workbench.sdk import Loader, ModelError
from workbench.workspace.models import edit_models
from workbench.workspace.study import Study

FORMULA = "formula"
_SUFFIX = ".formula"


def text_of(study: Study, spec: ModelSpec) -> str | None:
    """None unless the model is a formula that can be edited here."""
    readable = spec.source.endswith(_SUFFIX) and not study.opener.strange_host(spec)
    try:
        return spec.typed or (Path(spec.source).read_text("utf-8-sig") if readable else None)
    except (OSError, UnicodeError):
        return None


def with_formula(study: Study, setup: Setup, name: str, text: str, *, replacing: bool = False) -> Setup:
    """Adds the model, or changes the one of that name. Raises InputError, naming the line at fault."""
    spec = setup.model(name) if replacing else ModelSpec(name=name, loader=FORMULA)
    try:
        spec = study.opener.located(spec.but(typed=text or "\n"))
        by_name(tuple(study.registry.get(Loader, FORMULA).load(spec.source, {}).info.inputs or ()), setup)
    except (ModelError, ModelFailed) as error:
        raise InputError(error.message) from error
    if replacing:
        return setup.with_model(name, spec)
    return edit_models.with_model(study, setup, spec.but(name=edit_models.free_name(setup, name)))
