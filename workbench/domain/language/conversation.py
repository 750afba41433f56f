"""What a language model is asked, and what it says back."""

import json
import re
from dataclasses import asdict, dataclass
from string import ascii_uppercase
from typing import Any, Literal, Self

from workbench.domain.language import tool_calls

LETTERS = ascii_uppercase
Status = Literal["complete", "cut off", "empty", "refused", "failed"]
SPEAKERS = {"call": "Assistant calls", "tool": "Tool returns"}
_THINKS = re.compile(r"<\W?(?:think|thought|reason|channel|begin_of_thought)|\[THINK\]|◁think▷", re.I)


@dataclass(frozen=True)
class Conversation:
    """One request. `messages` lays it out the same way for every model, judge and rater."""

    prompt: str
    options: tuple[str, ...] = ()
    """Shown after the prompt, one to a line."""
    labels: tuple[str, ...] = ()
    """What the options are called. Empty: A, B, C and so on."""
    instruction: str = ""
    """How to answer. It comes last."""
    turns: tuple[tuple[str, str], ...] = ()
    """What was said earlier, each as "user", "assistant", "call" (as JSON) or "tool", and the words."""
    documents: tuple[str, ...] = ()
    system: str = ""
    """It follows the model's own system prompt."""
    seed: int = 0
    """For a model that samples. Repeats of a request differ in this alone."""
    temperature: float | None = None
    """In place of the model's own."""
    tools: str = ""
    """Those that it may call, as JSON in OpenAI's form."""
    steps: tuple[tuple[str, str], ...] = ()
    """The calls already made since the prompt, and what they returned."""
    room: int | None = None
    """The most tokens that a spending cap leaves for the reply, thinking included."""

    @property
    def option_labels(self) -> tuple[str, ...]:
        count = len(self.options)
        usual = LETTERS[:count] if count <= len(LETTERS) else map(str, range(1, count + 1))
        return self.labels or tuple(usual)

    @property
    def text(self) -> str:
        """The last message: documents, prompt, options and instruction."""
        documents = (f"<document>\n{each}\n</document>" for each in self.documents)
        options = (f"{label}. {each}" for label, each in zip(self.option_labels, self.options, strict=True))
        return "\n\n".join(filter(None, (*documents, self.prompt, "\n".join(options), self.instruction)))

    def _said(self, system: str = "") -> tuple[tuple[str, str], ...]:
        opening = "\n\n".join(filter(None, (system, self.system)))
        return *[("system", opening)] * bool(opening), *self.turns, ("user", self.text), *self.steps

    def messages(self, system: str = "") -> list[dict[str, Any]]:
        """In the form that chat servers take. `system` is the model's own system prompt."""
        return tool_calls.as_messages(self._said(system))

    def transcript(self) -> str:
        """All of it as plain text, for a reader."""
        said = (*[("tools", self.tools)] * bool(self.tools), *self._said())
        if len(said) == 1:
            return self.text
        return "\n\n".join(f"{SPEAKERS.get(role, role.capitalize())}: {words}" for role, words in said)

    def to_json(self) -> str:
        given = {name: value for name, value in asdict(self).items() if value not in (None, (), "")}
        return json.dumps({"prompt": ""} | given, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        given = json.loads(text)
        lists = {name: tuple(given.get(name, ())) for name in ("options", "labels", "documents")}
        turns = {name: tuple(map(tuple, given.get(name, ()))) for name in ("turns", "steps")}
        return cls(**given | lists | turns)


@dataclass(frozen=True)
class Reply:
    """Give whatever the model reports. A complete reply with no words is recorded as empty."""

    text: str = ""
    status: Status = "complete"
    error: str = ""
    """Why it failed, for the user."""
    tokens: tuple[tuple[str, float], ...] = ()
    """The pieces of `text`, each with its natural log-probability."""
    input_tokens: int | None = None
    output_tokens: int | None = None
    seconds: float | None = None
    prompt_loss: float | None = None
    """Minus the mean log-probability of the prompt's own tokens, which gives its perplexity."""
    passages: tuple[str, ...] = ()
    """What it retrieved, and answered from."""

    @property
    def shows_thinking(self) -> bool:
        return bool(_THINKS.search(self.text[:200]))

    @staticmethod
    def calls_in(message: dict[str, Any]) -> str:
        """A message's tool calls as a reply's text: {"name": …, "arguments": {…}}, or a list of those."""
        return tool_calls.calls_in(message)
