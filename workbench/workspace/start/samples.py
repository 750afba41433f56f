"""The sample studies. Their models are trained here, since a pickle is tied to one scikit-learn version."""

from __future__ import annotations

import tomllib
from typing import TYPE_CHECKING, Any

from workbench import paths
from workbench.domain.errors import InputError
from workbench.workspace.start import messages

if TYPE_CHECKING:
    from workbench.workspace.study import Study

DEFAULT = "lending"


def catalogue() -> dict[str, dict[str, Any]]:
    """Each sample's `summary`, and the `request` that sets it up."""
    return tomllib.loads(paths.resource("samples.toml").read_text(encoding="utf-8"))


def fill_sample(study: Study, name: str) -> None:
    """Sets up an empty study as that sample, training its models."""
    # Imported here because the welcome page lists the samples before any of this is needed.
    import joblib
    import sklearn

    from workbench.intake.reading import from_frame
    from workbench.registry.discovery import import_file
    from workbench.storage.writing import replacing
    from workbench.workspace.criteria.starting_sets import with_examples
    from workbench.workspace.start.request import Request, fill

    samples = catalogue()
    if name not in samples:
        raise InputError(messages.unknown_sample(name, list(samples)))
    recipe = import_file(paths.bundled("sample_models") / f"{name.replace('-', '_')}.py", "workbench_sample")
    cases, training, fitted = recipe.build()
    folder = paths.cache_folder() / "samples" / f"{name}-{sklearn.__version__}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(messages.no_sample_folder(folder, error.strerror)) from error
    files = {
        name: folder / f"{name}.{'py' if isinstance(m, str) else 'joblib'}" for name, m in fitted.items()
    }
    for title, model in fitted.items():
        with replacing(files[title]) as draft:
            if isinstance(model, str):
                draft.write_bytes(model.encode())
            else:
                joblib.dump(model, draft)
    options = dict(samples[name]["request"])
    request = Request(
        sources=[(title, str(file)) for title, file in files.items()],
        training=None if training is None else from_frame(training, f"{name} training sample"),
        scenarios=[(scenario, None) for scenario in options.pop("scenarios", ())],
        **options,
    )
    fill(study, from_frame(cases, f"{name} sample"), request)
    study.change(with_examples(study.setup, name))
    for spec in study.setup.models:
        if not spec.saved:
            study.trust.allow(spec, remember=True)


def after_run(study: Study, name: str) -> None:
    """Simulated ratings, for a sample that has them. They rate answers, so its run comes first."""
    from workbench.workspace.start.simulated_ratings import simulate_panel

    if template := catalogue()[name].get("ratings"):
        simulate_panel(study, template, cases=40)
