"""Making one model of the several columns that it wrote, and offering such models."""

from collections.abc import Collection, Sequence
from typing import Any

from workbench.domain.assumptions import NO, YES
from workbench.domain.cases import Cases, as_floats
from workbench.domain.language.logged_scores import score_columns
from workbench.domain.setup import ModelSpec, Setup
from workbench.domain.table import endings_column
from workbench.intake import saved_outputs
from workbench.intake.column_guesses import words

Offer = tuple[str, str, dict[str, Any]]
"""A name, a loader and its settings."""
_REPLIES = {"reply", "response", "solution", "output", "completion", "generation", "answer"}
_MOST_OFFERS = 24
_AGAINST = -3
"""In standard errors."""


def columns_in(settings: dict[str, Any]) -> list[str]:
    return [name for value in settings.values() for name in (value if isinstance(value, list) else [value])]


def _unused(cases: Cases, taken: Collection[str] = ()) -> list[str]:
    used = {name for spec in cases.setup.models if spec.saved for name in columns_in(spec.settings)}
    return [name for name in saved_outputs.free_columns(cases) if name not in used and name not in taken]


def _with_labels(cases: Cases, spec: ModelSpec, among: Sequence[str], given: Collection[str]) -> ModelSpec:
    settings, scores = spec.settings, spec.settings["scores"]
    if chances := settings.get("chances"):
        # Points often fall as the risk rises.
        falling = saved_outputs.rises_with(*(as_floats(cases.frame[name]) for name in (scores, chances)))
        spec = spec.but(reversed=spec.reversed or falling < _AGAINST)
    if own := settings.get("decisions"):
        among = given = [own]
    found = saved_outputs.labels_beside(cases, scores, among, given=given, low_means_yes=spec.reversed)
    if found is None:
        return spec
    if found.confidence:
        answer = cases.setup.assumptions.get(saved_outputs.confidence_key(scores), YES if found.sure else NO)
        return saved_outputs.as_confidence(spec, found.labels) if answer == YES and not chances else spec
    if spec.threshold is not None and not own:
        return spec
    return spec.but(
        settings=settings | {"decisions": found.labels}, label_map=dict(found.meanings) | spec.label_map
    )


def completed(
    cases: Cases, spec: ModelSpec, *, given: Collection[str] = (), taken: Collection[str] = ()
) -> ModelSpec:
    """With the labels that the same model wrote, where the values leave no doubt.

    `given` are columns that the user has called labels, and `taken` those that serve other models.
    """
    if not (spec.saved and cases.setup.has_classes):
        return spec
    settings, among = spec.settings, _unused(cases, taken)
    if "scores" in settings:
        return _with_labels(cases, spec, among, given)
    if "probabilities" in settings and "decisions" not in settings:
        labels = saved_outputs.labels_beside_chances(cases, settings["probabilities"], among)
        return spec.but(settings=settings | {"decisions": labels}) if labels else spec
    if "confidence" in settings:
        labels, numbers = settings["predictions"], settings["confidence"]
        found = saved_outputs.labels_beside(cases, numbers, [labels], given=[labels])
        if found and not (found.confidence or found.meanings):  # Low for every "no", so it is a chance.
            return spec.but(loader="saved-scores", settings={"scores": numbers, "decisions": labels})
    return spec


def as_models(cases: Cases, specs: Sequence[ModelSpec]) -> list[ModelSpec]:
    """Each completed. Labels that turn out to be another's output are no model of their own."""
    bare = {
        spec.name: spec.settings["predictions"] for spec in specs if set(spec.settings) == {"predictions"}
    }
    taken = {name for s in specs if s.saved and s.name not in bare for name in columns_in(s.settings)}
    whole = []
    for spec in specs:
        if spec.name not in bare:
            spec = completed(cases, spec, given=list(bare.values()), taken=taken)
            taken.update(columns_in(spec.settings) if spec.saved else ())
        whole.append(spec)
    return [spec for spec in whole if bare.get(spec.name) not in taken]


def _one_per_class(names: list[str], classes: Sequence[str]) -> list[str]:
    """Columns such as p_cat and p_dog: one start, followed by each class in turn."""
    known = {name.casefold(): name for name in names}
    first = classes[0].casefold() if len(classes) > 1 else None
    for start in (key.removesuffix(first) for key in known if first and key.endswith(first)):
        if all(start + each.casefold() in known for each in classes):
            return [known[start + each.casefold()] for each in classes]
    return []


def _by_name(setup: Setup, classes: Sequence[str]) -> list[Offer]:
    used = {name for spec in setup.models if spec.saved for name in columns_in(spec.settings)}
    used |= {endings_column(column.name) for column in setup.columns}
    used |= {name for each in score_columns(c.name for c in setup.columns).values() for name in each.values()}
    free = [
        column for column in setup.columns if column.name not in used and column.role in ("answers", "input")
    ]
    confidences = [column.name for column in free if "confidence" in words(column.name)]
    found: list[Offer] = []
    numbers = [column.name for column in setup.columns if column.kind == "number"]
    per_class = _one_per_class(numbers, classes)
    if per_class and set(per_class) <= {column.name for column in free}:
        name = f"{per_class[0]} and {len(per_class) - 1} more"
        found.append((name, "saved-probabilities", {"probabilities": per_class}))
    for column in (each for each in free if each.name not in per_class):
        name, said = column.name, words(column.name)
        scores = setup.traits.positive_class and column.kind == "number" and not said & {"label", "class"}
        written = setup.traits.language and bool(said & _REPLIES) and name != setup.main_input
        if name in confidences or not (
            written or column.role == "answers" or (scores and said & {"score", "risk", "p"})
        ):
            continue
        if scores:
            found.append((name, "saved-scores", {"scores": name}))
        elif setup.traits.numeric or not said & {"prob", "proba", "probs", "probability", "logit"}:
            found.append((name, "saved-predictions", {"predictions": name}))
    if len(found) == len(confidences) == 1 and found[0][1] == "saved-predictions":
        found[0][2]["confidence"] = confidences[0]
    if not found and setup.traits.positive_class:
        # Beside a score, a probability of default is that model's chances; alone, it is the model.
        chances = (each.name for each in free if each.kind == "number" and "pd" in words(each.name))
        return [(name, "saved-scores", {"scores": name}) for name in chances]
    return found


def suggestions(cases: Cases) -> list[Offer]:
    """Columns that look like saved answers and serve no model yet. One model's outputs make one offer."""
    setup = cases.setup
    offers = _by_name(setup, cases.classes.names if setup.has_classes else ())[:_MOST_OFFERS]
    if not setup.has_classes:
        return offers
    labels = [settings["predictions"] for _, _, settings in offers if "predictions" in settings]
    numbers = [name for name in labels if setup.column(name).kind == "number"]
    specs = []
    for name, loader, settings in offers:
        alone = set(settings) == {"predictions"} and not setup.traits.positive_class
        if alone and (confidence := saved_outputs.confidence_beside(cases, name, numbers)):
            settings = settings | {"confidence": confidence}
        specs.append(ModelSpec(name=name, loader=loader, settings=settings, saved=True))
    # What `completed` adds is found again when the offer is taken, with the meanings of its labels.
    kept = {spec.name for spec in as_models(cases, specs)}
    return [(spec.name, spec.loader, spec.settings) for spec in specs if spec.name in kept]
