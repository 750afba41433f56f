"""Asking a language model, within the user's spending cap."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd
import pyarrow as pa

from workbench.domain import answers as columns
from workbench.domain.answers import Answers
from workbench.domain.language.conversation import Conversation, Reply
from workbench.domain.language.prompts import CONVERSATION
from workbench.domain.setup import Prices
from workbench.engine.host.protocol import Host, LoadedInfo, LoadRequest, ModelFailed, StopSignal
from workbench.engine.models import messages

USUAL_BATCH = 50
REPEATS = 5
"""How often a model is asked again, where its confidence is its agreement with itself."""


def as_frame(conversations: Sequence[Conversation], index: pd.Index | None = None) -> pd.DataFrame:
    return pd.DataFrame({CONVERSATION: [each.to_json() for each in conversations]}, index=index)


def likely_tokens(text: str) -> int:
    """A rule of thumb, for use before a server has counted: four bytes to a token."""
    return len(text.encode(errors="replace")) // 4 + 1


@dataclass(eq=False)
class ChatSession:
    host: Host
    order: LoadRequest
    opened: LoadedInfo
    prices: Prices
    spent: float = 0.0

    @property
    def batch_size(self) -> int:
        return self.opened.batch_size or USUAL_BATCH

    def _most_tokens(self, asked: Conversation) -> tuple[int, int]:
        """No token is shorter than a byte, and a chat format adds a few to each message."""
        messages = asked.messages(str(self.order.settings.get("system") or ""))
        texts = (asked.tools, *(each["content"] + str(each.get("tool_calls", "")) for each in messages))
        read = sum(len(each.encode(errors="replace")) + 16 for each in texts) + 16
        return read, self.opened.longest_reply or 0

    def _check_cap(self, conversations: Sequence[Conversation]) -> None:
        """Before a batch, and for the most that it could cost, so that nothing paid for is thrown away."""
        cap = self.prices.cap
        if (
            cap is not None
            and self.spent + sum(self.prices.of(*self._most_tokens(c)) for c in conversations) > cap
        ):
            raise ModelFailed(messages.spending_cap(cap, self.spent))

    def _with_room(self, batch: Sequence[Conversation]) -> Sequence[Conversation]:
        """A model that thinks may pass its usual length by an equal share of what the cap leaves."""
        if self.prices.cap is None or not self.prices.output:
            return batch
        twice_read = sum(self.prices.of(2 * self._most_tokens(each)[0], 0) for each in batch)
        room = (self.prices.cap - self.spent - twice_read) / self.prices.of(0, len(batch))
        return [replace(each, room=max(int(min(room, 2**40)), 0)) for each in batch]

    def table(self, conversations: Sequence[Conversation], stop: StopSignal) -> pa.Table:
        parts = []
        for start in range(0, len(conversations), self.batch_size):
            self._check_cap(batch := conversations[start : start + self.batch_size])
            parts.append(self.host.answer(self.order, as_frame(self._with_room(batch)), stop))
            for asked, reply in zip(batch, Answers(parts[-1]).replies or (), strict=True):
                read, written = self._most_tokens(asked)  # Where it does not say, the worst is assumed.
                self.spent += self.prices.of(
                    read if reply.input_tokens is None else reply.input_tokens,
                    written if reply.output_tokens is None else reply.output_tokens,
                )
        return Answers.joined(parts).table

    def generate(self, conversations: Sequence[Conversation], stop: StopSignal) -> list[Reply]:
        """Raises ModelFailed only where the model as a whole cannot go on."""
        return list(Answers(self.table(conversations, stop)).replies or ()) if conversations else []

    def with_repeats(self, conversations: Sequence[Conversation], stop: StopSignal) -> pa.Table:
        """Each case's further replies, sampled at temperature 1, stand beside its first."""
        self._check_cap([*conversations] * (1 + REPEATS))
        table = self.table(conversations, stop)
        if Answers(table).only_errors:
            return table
        again = [
            replace(each, seed=each.seed + 1 + count, temperature=1.0)
            for each in conversations
            for count in range(REPEATS)
        ]
        replies = self.generate(again, stop)
        cells = [
            json.dumps(
                [(r.text, r.status, r.input_tokens, r.output_tokens) for r in replies[at : at + REPEATS]]
            )
            for at in range(0, len(replies), REPEATS)
        ]
        return table.append_column(columns.REPEATS, pa.array(cells, pa.string()))
