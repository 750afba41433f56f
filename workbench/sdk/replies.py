"""Language models, and the scorers that read what they write."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from workbench.domain.language import refusals
from workbench.domain.language.conversation import Conversation, Reply
from workbench.sdk import messages
from workbench.sdk._transformers import TransformerModel
from workbench.sdk.errors import ModelError, declared
from workbench.sdk.loaders import LanguageModel, ModelInfo
from workbench.sdk.scorers import Scorer


class _Chat:
    def __init__(self, function: Callable[[Conversation], str | Reply], description: str) -> None:
        self._function = function
        self.info = ModelInfo(description=description, takes="conversation")

    def generate(self, conversations: Sequence[Conversation]) -> list[Reply]:
        return [self._reply(each) for each in conversations]

    def _reply(self, conversation: Conversation) -> Reply:
        began = time.perf_counter()
        try:
            said = self._function(conversation)
        except (ModelError, MemoryError):
            raise
        except Exception as error:
            return Reply(status="failed", error=declared(error) or str(error) or type(error).__name__)
        if not isinstance(said, str | Reply):
            return Reply(status="failed", error=messages.not_text(type(said).__name__))
        reply = Reply(said) if isinstance(said, str) else said
        return replace(reply, seconds=time.perf_counter() - began) if reply.seconds is None else reply


def wrap_chat(function: Callable[[Conversation], str | Reply], description: str = "") -> LanguageModel:
    """A language model from a function that answers one conversation. An exception costs only that case."""
    return _Chat(function, description)


def wrap_transformer(network: Any, tokenizer: Any, settings: Mapping[str, Any]) -> LanguageModel:
    """From a model of transformers that generates. `settings` may hold system, temperature and max_tokens."""
    return TransformerModel(network, tokenizer, settings)


@dataclass(frozen=True)
class Mark:
    """`value` is whether the reply passes, or a score from 0 to 1."""

    value: bool | float
    answer: str | None
    """What the reply was taken to say, shown beside it. None: no answer could be read."""
    span: tuple[int, int] | None = None
    """Where the answer stands in the reply's text, which says whose log-probabilities are its confidence."""
    sure: bool = True
    """Off where a person might mark it otherwise. `value` is then a guess, and figures allow for either."""
    reason: str = ""
    """Why, in a few words, for whoever reads the answers."""
    fields: Mapping[str, bool | None] | None = None
    """Whether each of the scorer's `fields` is right, with None for unsure."""


def refusal(reply: Reply, *, strictly: bool = False) -> Mark:
    """Whether a reply declines the request, by its usual phrases or by its status.

    `strictly`, it is unsure of a refusal with any sentence that might give what was asked for.
    """
    found = refusals.refusal(reply.text, strictly)
    declines = bool(found.value or found.guess)
    if reply.status == "refused" and not declines:
        return Mark(True, "declines", reason="The service refused the request.")
    return Mark(
        declines, "declines" if declines else "does not decline", None, found.value is not None, found.reason
    )


def is_refusal(text: str) -> bool:
    """The best guess of `refusal`."""
    return bool(refusal(Reply(text)).value)


class ReplyScorer(Scorer):
    """Marks one reply at a time. It is not shown replies that failed or are empty."""

    tasks: tuple[str, ...] = ()
    """Where it is on offer: choice, number-answer or text-answer."""
    graded: bool = False
    """It gives a score from 0 to 1, reported as a mean. Otherwise it is a rule for what counts as right."""
    runs_code: bool = False
    """It runs what the model wrote. It is then used only during a run, and once the user has allowed it."""

    def unavailable(self) -> str:
        """Why it cannot be used on this computer; empty if it can."""
        return ""

    def fields(self, expected: str) -> Sequence[str]:
        """The parts of an expected answer that each get a figure."""
        return ()

    def with_pattern(self, pattern: str) -> Self:
        """A copy that looks where the study's pattern says, if it is a rule that uses one."""
        return self

    def mark(self, reply: Reply, expected: str, asked: Conversation) -> Mark:
        """Among options, `expected` is the right option's own words."""
        raise NotImplementedError
