"""Taking up a model that was found among the columns, with the other columns that it wrote."""

from collections.abc import Mapping
from typing import Any

from workbench.domain.cases import Cases, as_floats
from workbench.domain.frames import assigned
from workbench.domain.setup import Setup
from workbench.intake.column_guesses import words
from workbench.intake.leakage import restates
from workbench.workspace.models import edit_models, saved_outputs
from workbench.workspace.study import Study

_SAME_ORDER = 0.995
_CHANCES, _GRADES = {"pd", "prob", "probability", "chance", "p"}, {"grade", "rating", "band"}


def companions(cases: Cases, scores: str) -> dict[str, str]:
    """Its chances and grades: columns so named that put the cases in the order that its points do."""
    setup, frame, points = cases.setup, cases.frame, as_floats(cases.frame[scores])
    used = {name for spec in setup.models if spec.saved for name in saved_outputs.columns_in(spec.settings)}
    free = [name for name in setup.named("input", "withheld", "answers") if name not in (scores, *used)]

    def follows(name: str) -> bool:
        if setup.column(name).kind != "number":
            return restates(frame[name], frame[scores])
        pair = assigned(frame[[name]].astype(float), {scores: points})
        if abs(pair.corr("spearman").iloc[0, 1]) > _SAME_ORDER:
            return True
        # Whole points that are rounded from chances share a value at the edge of two grades.
        spans = pair.dropna().groupby(name)[scores].agg(["min", "max"]).sort_values(["min", "max"]).to_numpy()
        return 2 < len(spans) <= len(pair) / 5 and bool((spans[1:, 0] >= spans[:-1, 1]).all())

    def is_chance(name: str) -> bool:
        return setup.column(name).kind == "number" and bool(frame[name].dropna().between(0, 1).all())

    found = {
        "chances": [n for n in free if words(n) & _CHANCES and is_chance(n) and not is_chance(scores)],
        "grades": [n for n in free if words(n) & _GRADES],
    }
    fitting = {part: list(filter(follows, names)) for part, names in found.items()}
    return {part: names[0] for part, names in fitting.items() if len(names) == 1}


def with_saved(study: Study, setup: Setup, loader: str, settings: Mapping[str, Any]) -> Setup:
    """Adds a model of saved answers, under a free name."""
    spec = saved_outputs.completed(
        study.cases(setup), edit_models.from_columns(study, setup, loader, settings)
    )
    return edit_models.with_model(study, setup, spec.but(name=edit_models.free_name(setup, spec.name)))


def with_found(study: Study, setup: Setup, loader: str, settings: Mapping[str, Any]) -> Setup:
    """Adds one of `saved_outputs.suggestions`."""
    more = companions(study.cases(setup), settings["scores"]) if "scores" in settings else {}
    return with_saved(study, setup, loader, more | dict(settings))


def with_output(study: Study, setup: Setup, name: str, part: str, column: str | None) -> Setup:
    """Says which column holds that part of a model's saved answers, if any does."""
    others = {key: value for key, value in setup.model(name).settings.items() if key != part}
    setup = edit_models.with_settings(study, setup, name, others | ({part: column} if column else {}))
    return setup.with_model(name, saved_outputs.completed(study.cases(setup), setup.model(name)))
