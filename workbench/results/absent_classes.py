"""The classes that exist, by the cases, the training file or any model, and that no counted case has."""

from collections.abc import Iterator

from workbench.domain.labels import label_key
from workbench.results.evaluation import Evaluation, ScoredSet
from workbench.tasks.scored import Scored

_OFTEN = 5


def _listed_by_models(study: Evaluation) -> Iterator[str]:
    """A live model may give no chances. One that lacks a class of ours only names the classes otherwise."""
    ours = set(map(label_key, study.cases.classes.names))
    for spec in (each for each in study.setup.models if not each.saved):
        facts = study.run.facts.get(spec.name)
        if facts and not facts.generates and ours <= set(map(label_key, facts.labels)):
            # A class may be listed and never chosen. A word said once or twice is none, and may quote a case.
            listed = (name for name, count in facts.labels.items() if not count or count >= _OFTEN)
            yield from (name for name in listed if name not in spec.label_map)


def absent_classes(scored_set: ScoredSet) -> list[str]:
    study = scored_set.clean.evaluation
    if not (study.setup.has_classes and scored_set.evaluation.task.classes):
        return []
    results = (study.supplied.ungated(who.name) for who in study.models)
    of_models = (name for each in results if isinstance(each, Scored) for name in each.own_classes)
    known = (*of_models, *_listed_by_models(study), *study.setup.other_classes)
    named = {label_key(name): name for name in known}
    outcomes = scored_set.groups(str(study.setup.outcome))
    tested = [name for name, count in zip(outcomes.names, outcomes.counts, strict=True) if count]
    # By their keys, since another file, or the training file, may spell them differently.
    own, keys = set(map(label_key, study.task.classes)), set(map(label_key, tested))
    unseen = (name for key, name in named.items() if key not in own)
    return [name for name in (*study.task.classes, *unseen) if label_key(name) not in keys]
