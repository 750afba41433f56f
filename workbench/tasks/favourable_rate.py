"""The share of cases that get the decision which benefits the person."""

from workbench.tasks import messages
from workbench.tasks.classification import ClassTask
from workbench.tasks.metrics import Share


def favourable_rate(task: ClassTask) -> Share:
    """Undefined until someone says which decision that is."""
    code = -1 if task.favourable is None else task.code(task.favourable, "favourable decision")
    return Share(
        name="favourable_rate",
        words=task.words("favourable_rate"),
        value=lambda s: s.said(code),
        better=0,
        needs_outcome=False,
        problem=(lambda _: messages.favourable_unknown()) if code < 0 else None,
    )
