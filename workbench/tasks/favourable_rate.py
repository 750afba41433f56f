"""The share of cases that get the decision which benefits the person."""

from workbench.domain.message import Message
from workbench.domain.open_question import flag
from workbench.domain.wording import listed
from workbench.tasks import messages
from workbench.tasks.classification import ClassTask
from workbench.tasks.metrics import Share


def favourable_unknown(task: ClassTask) -> Message:
    """What stands in place of a figure that needs the decision, with the option for each answer."""
    options = listed([flag("favourable", each) for each in task.classes], last="or")
    return messages.favourable_unknown(f"Or give {options}.")


def favourable_rate(task: ClassTask) -> Share:
    """Undefined until someone says which decision that is."""
    code = -1 if task.favourable is None else task.code(task.favourable, "favourable decision")
    return Share(
        name="favourable_rate",
        words=task.words("favourable_rate"),
        value=lambda s: s.said(code),
        better=0,
        needs_outcome=False,
        problem=(lambda _: favourable_unknown(task)) if code < 0 else None,
    )
