"""Any chatbot behind HTTP, asked in the form of an example request."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from workbench.sdk import (
    ChatbotConnection,
    Conversation,
    LanguageModel,
    Loader,
    ModelInfo,
    NoReply,
    Reply,
    Setting,
    Transport,
)

from ._chat_parts import PATIENCE, Batches


class Chatbot(Loader):
    name = "chatbot"
    title = "Chatbot at a web address"
    explanation = "An assistant that answers a web request of its own form."
    source_kind = "address"
    settings = (
        Setting(name="request", title="Request", kind="paragraph", help="{{question}} marks the question."),
        Setting(
            name="form", title="Sent as", kind="choice", default="json", choices=("json", "form", "query")
        ),
        Setting(name="reply", title="Field of the reply", help="Such as data.answer or messages.*.text."),
        Setting(name="passages", title="Field of the passages"),
        *PATIENCE,
    )

    def accepts(self, source: str) -> bool:
        return False  # An address alone does not say how it is asked.

    def generates(self, source: str) -> bool:
        return True

    def risk(self, source: str) -> str:
        return Transport.describe(source)

    def load(self, source: str, settings: Mapping[str, Any]) -> LanguageModel:
        given = {name: value for name, value in settings.items() if value is not None}
        return _Asked(source, {setting.name: setting.default for setting in self.settings} | given)


class _Asked:
    def __init__(self, address: str, settings: Mapping[str, Any]) -> None:
        self._batches = Batches(settings)
        self._connection = ChatbotConnection(
            address,
            settings["request"] or "",
            settings["form"],
            timeout_s=float(settings["timeout_s"]),
            retries=min(int(settings["retries"]), 10),
        )
        self._fields = settings["reply"] or "", settings["passages"] or ""
        self.info = ModelInfo(description="A chatbot", takes="conversation", batch_size=self._batches.size)

    def generate(self, conversations: Sequence[Conversation]) -> list[Reply]:
        return self._batches.replies(self._reply, conversations)

    def _reply(self, asked: Conversation) -> Reply:
        try:
            return self._connection.reply(asked, *self._fields)
        except NoReply as error:
            return Reply(status="failed", error=error.message)
