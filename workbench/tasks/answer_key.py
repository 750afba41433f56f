"""What a language task asks of each case, and how the reply is marked."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.domain.answer_review import digest
from workbench.domain.cached import cached_property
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

    @cached_property
    def ids(self) -> np.ndarray:
        """Each case by its words, wherever it stands in its file. Cases that read alike are numbered."""
        seen, found = Counter[str](), []
        for asked, expected in zip(self.asked, self.expected, strict=True):
            turns = (str(part) for turn in asked.turns for part in turn)
            words = "\0".join((asked.prompt, *asked.options, *turns, *asked.documents, expected))
            seen[words] += 1
            found.append(digest(f"{seen[words]}\0{words}"))
        return np.array(found, dtype=str)

    @cached_property
    def draw(self) -> np.ndarray:
        """Each case's place in a random order, which depends on nothing but its words."""
        return np.argsort(np.argsort(self.ids))

    def scorer(self, name: str) -> ReplyScorer:
        if name not in self.scorers:
            raise Unscorable(messages.scorer_missing(name))
        return self.scorers[name]
