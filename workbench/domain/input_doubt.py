"""A doubt about what a model should be given. A run finds it, since that takes asking the model."""

from collections.abc import Mapping

from workbench.domain.frozen import Frozen
from workbench.domain.message import NO_MESSAGE, Message

LOGITS = "logits"
"""The topic of the question whether a network's raw outputs may be turned into chances."""
OTHER = "other"
"""The answer that the model needs something which is not on offer."""


def question_key(topic: str, model: str) -> str:
    """The key of the open question about that model's inputs."""
    return f"{topic}:{model}"


class InputChoice(Frozen):
    """One way in which a model could be given its inputs."""

    value: str
    words: str
    effect: Message = NO_MESSAGE
    columns: tuple[str, ...] = ()
    """For an order of columns."""


class InputDoubt(Frozen):
    """A doubt about what a model should be given, found when it was opened and stored with its facts."""

    topic: str
    asked: Message
    evidence: Message
    choices: tuple[InputChoice, ...]
    used: str
    """The value of the choice under which the model answered."""

    def needs_run(self, model: str, assumptions: Mapping[str, str]) -> bool:
        """Whether the user has since chosen to give the model something else."""
        chosen = assumptions.get(question_key(self.topic, model))
        return chosen != self.used and any(each.value == chosen for each in self.choices)


class InputDoubts(Frozen):
    """Those about one model. `basis` changes with anything that could change them."""

    basis: str = ""
    found: tuple[InputDoubt, ...] = ()
