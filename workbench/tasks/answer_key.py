"""What a language task asks of each case, and how the reply is marked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from workbench.domain.language.conversation import Conversation
from workbench.sdk import ReplyScorer
from workbench.tasks import messages
from workbench.tasks.scored import Unscorable


@dataclass(frozen=True, eq=False)
class AnswerKey:
    """The request, the expected answer and the scorer's name, for each case."""

    asked: Sequence[Conversation]
    expected: Sequence[str]
    rules: Sequence[str]
    rule: str
    """The study's scorer, which marks each case that names none of its own."""
    scorers: Mapping[str, ReplyScorer]

    def scorer(self, name: str) -> ReplyScorer:
        if name not in self.scorers:
            raise Unscorable(messages.scorer_missing(name))
        return self.scorers[name]
