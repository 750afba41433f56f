"""Classes that no case has, but that the training file or a model's columns show to exist."""

from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from workbench.domain.cases import encode
from workbench.domain.labels import Labels, label_key
from workbench.domain.setup import Setup
from workbench.domain.task_traits import MULTICLASS
from workbench.sdk import Loader
from workbench.workspace.study import Study

_PER_CLASS = "saved-probabilities"


def _beyond(own: Labels, found: Iterable[str]) -> list[str]:
    return [name for name in found if own.find(name) is None]


def _of_models(study: Study, own: Labels, columns: Iterable[Sequence[str]]) -> Iterator[str]:
    for each in (each for each in columns if len(each) > 1):
        model = study.registry.get(Loader, _PER_CLASS).load("", {"probabilities": list(each)})
        named = [str(name) for name in model.info.classes or ()]
        # Otherwise they are other names for the same classes, which the user is asked to match.
        if len(named) - len(extra := _beyond(own, named)) == len(own.names):
            yield from extra


def other_classes(
    study: Study, setup: Setup, training: pd.DataFrame | None, columns: Iterable[Sequence[str]]
) -> tuple[str, ...]:
    """`columns` has each model's columns of probabilities."""
    if not setup.has_classes:
        return ()
    own, found = study.cases(setup).classes, []
    if training is not None and setup.outcome in training.columns:
        found = _beyond(own, encode(training[setup.outcome], label_key).names)
    return encode(pd.Series([*found, *_of_models(study, own, columns)], dtype=object), label_key).names


def with_other_classes(study: Study, setup: Setup) -> Setup:
    """A third class that comes to light ends a yes/no task, unless a model has a single score."""
    columns = [spec.settings.get("probabilities", ()) for spec in setup.models if spec.loader == _PER_CLASS]
    found = other_classes(study, setup, study.frame(setup.training) if setup.training else None, columns)
    if found == setup.other_classes:
        return setup
    setup, scored = setup.but(other_classes=found), any("scores" in spec.settings for spec in setup.models)
    several = bool(found) and len(study.cases(setup).classes.names) + len(found) > 2
    if several and setup.traits.positive_class and not scored:
        return setup.but(task=MULTICLASS.name, positive=None, main_measure=None)
    return setup
