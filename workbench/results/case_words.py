"""The study's own word for a case, ready to be put into findings, charts and tables."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from workbench.domain.naming import CASE, Rewording
from workbench.tasks.task import Task

_MADE: WeakKeyDictionary[Task, Rewording] = WeakKeyDictionary()


def _texts(part: object) -> Iterator[str]:
    if isinstance(part, str):
        yield part
    elif isinstance(part, dict | list | tuple):
        for each in part.values() if isinstance(part, dict) else part:
            yield from _texts(each)


def _own_words(task: Task) -> Iterator[str]:
    setup, frame = task.setup, task.cases.frame
    # A study is often titled after a file called "cases", which must not hold the word back everywhere.
    yield from (text for text in _texts(setup.model_dump()) if not CASE.fullmatch(text))
    yield from (column.name for column in setup.columns)
    yield from (spec.name for spec in setup.models)
    for column in setup.columns:
        if column.kind == "category" and column.role != "id" and column.name in frame.columns:
            yield from map(str, frame[column.name].unique())


def rewording(task: Task) -> Rewording:
    """A language study keeps "case", since its pages are full of models' own sentences."""
    if task not in _MADE:
        named = task.setup.naming.case and not task.language
        _MADE[task] = Rewording(task.setup.naming, _own_words(task)) if named else Rewording()
    return _MADE[task]
