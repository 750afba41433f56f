"""A formula or scorecard that is typed in the window. It becomes a model file beside the study."""

import itertools
import re
import tempfile
from pathlib import Path

from workbench.domain.errors import InputError
from workbench.domain.setup import ModelSpec, Setup
from workbench.engine.host.protocol import ModelFailed
from workbench.engine.models.input_columns import by_name
from workbench.sdk import Loader, ModelError
from workbench.workspace.models import edit_models, messages
from workbench.workspace.study import Study

FORMULA = "formula"
_SUFFIX = ".formula"


def text_of(spec: ModelSpec) -> str | None:
    """None unless the model is a formula that can be edited here."""
    try:
        return Path(spec.source).read_text("utf-8-sig") if spec.source.endswith(_SUFFIX) else None
    except (OSError, UnicodeError):
        return None


def _check(study: Study, setup: Setup, text: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (draft := Path(folder, f"draft{_SUFFIX}")).write_text(text, "utf-8")
        try:
            inputs = study.registry.get(Loader, FORMULA).load(str(draft), {}).info.inputs
            by_name(tuple(inputs or ()), setup)
        except (ModelError, ModelFailed) as error:
            raise InputError(error.message) from error


def _saved(folder: Path, name: str, text: str) -> Path:
    """Never over another file, on which an earlier run or another study may rest."""
    stem = re.sub(r"[^\w -]", " ", name).strip()[:60] or "Formula"
    paths = (folder / f"{stem}{f' {n}' * (n > 1)}{_SUFFIX}" for n in itertools.count(1))
    try:
        path = next(each for each in paths if not each.exists() or each.read_bytes() == text.encode())
        path.write_bytes(text.encode())
    except OSError as error:
        raise InputError(messages.formula_not_saved(error.strerror)) from error
    return path


def with_formula(study: Study, setup: Setup, name: str, text: str, *, replacing: bool = False) -> Setup:
    """Adds the model, or changes the one of that name. Raises InputError, naming the line at fault."""
    _check(study, setup, text)
    spec = edit_models.from_source(study, str(_saved(study.file.path.parent, name, text)), name)
    if replacing:
        return setup.with_model(name, setup.model(name).but(source=spec.source, fingerprint=spec.fingerprint))
    return edit_models.with_model(study, setup, spec.but(name=edit_models.free_name(setup, name)))
