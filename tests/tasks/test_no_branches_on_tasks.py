"""Outside `workbench.tasks`, code asks for a task's traits and never which task it is."""

import ast
from pathlib import Path

import pytest

import workbench
from workbench.domain import task_traits
from workbench.tasks import TASKS
from workbench.tasks.task import Task

SOURCE = Path(workbench.__file__).parent
OWN = ("tasks/", "domain/task_traits.py")
OTHER_MEANINGS = {  # LightGBM's objectives.
    "sdk/boosters.py": {"binary", "multiclass"},
    "sdk/booster_training.py": {"binary", "multiclass", "regression"},
}
EVERYDAY_WORDS = {"choice", "ordinal"}
"""Also a kind of setting and a level of measurement, so they count only when compared with a task."""


def descendants(kind):
    return {name for each in kind.__subclasses__() for name in (each.__name__, *descendants(each))}


CLASSES = descendants(Task)
CONSTANTS = {name for name, value in vars(task_traits).items() if isinstance(value, task_traits.TaskTraits)}


def last_name(node):
    """`setup.task`, `task.name` and `task` all give "task"."""
    if isinstance(node, ast.Attribute):
        return last_name(node.value) if node.attr in ("name", "title") else node.attr
    return getattr(node, "id", None)


def holds_text(node):
    parts = getattr(node, "elts", [node])
    return any(isinstance(each, ast.Constant) and isinstance(each.value, str) for each in parts)


def branches(code, other_meanings=()):
    """The lines that spell a task's name, compare or list tasks, or test a task's class."""
    tree = ast.parse(code)
    imported = {
        each.name
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("workbench.tasks")
        for each in node.names
    }

    def is_one_task(node):
        return last_name(node) in CONSTANTS | (CLASSES & imported)

    def asks(node):
        match node:
            case ast.Constant(value=str(text)):
                return text in TASKS.keys() - EVERYDAY_WORDS - set(other_meanings)
            case ast.Compare(left=left, comparators=others):
                sides = [left, *others]
                of_task = any(last_name(each) in ("task", "traits") for each in sides)
                return any(map(is_one_task, sides)) or (of_task and any(map(holds_text, sides)))
            case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items) | ast.Dict(keys=items):
                return any(map(is_one_task, items))
            case ast.MatchValue(value=one) | ast.MatchClass(cls=one):
                return is_one_task(one)
            case ast.Call(func=ast.Name(id="isinstance" | "type" | "getattr" | "hasattr"), args=given):
                return last_name(given[0]) == "task" or any(map(is_one_task, given))
        return False

    return sorted({node.lineno for node in ast.walk(tree) if asks(node)})


@pytest.mark.slow
def test_no_code_asks_which_task_it_is():
    files = {path.relative_to(SOURCE).as_posix(): path for path in SOURCE.rglob("*.py")}
    found = [
        f"{name}:{line}"
        for name, path in files.items()
        if not name.startswith(OWN)
        for line in branches(path.read_text(encoding="utf-8"), OTHER_MEANINGS.get(name, ()))
    ]
    assert found == [], (
        "Ask for a trait in `TaskTraits`, or give `Task` a method. "
        "If a new task's name has another meaning on those lines, add it to EVERYDAY_WORDS."
    )


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("setup.task == 'binary'", True),
        ("setup.task in ('choice',)", True),
        ("task.traits.name != 'choice'", True),
        ("{'regression': 1}[kind]", True),
        ("kind == BINARY.name", True),
        ("{task_traits.CHOICE: 1}", True),
        ("isinstance(evaluation.task, anything)", True),
        ("getattr(task, 'expected', None)", True),
        ("from workbench.tasks.binary import Binary; isinstance(each, Binary)", True),
        ("match kind:\n case BINARY.name: pass", True),
        ("setting.kind == 'choice' and isinstance(editor, Choice)", False),
        ("guess = BINARY if two else MULTICLASS", False),
        ("old.task != new.task and task.traits.numeric", False),
    ],
)
def test_each_way_of_asking_is_noticed(code, found):
    assert bool(branches(code)) == found
