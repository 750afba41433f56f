"""Speaking OpenAI's protocol to a server."""

import json
import re
from typing import Any
from urllib.parse import urlsplit

from workbench.sdk import messages
from workbench.sdk.access import Access, origin_of
from workbench.sdk.errors import ModelError, NoReply
from workbench.sdk.transport import Response, Transport

_BLOCKED = re.compile(
    r"content[_ ](?:filter|policy|management policy|exists risk)|prohibited_content|data_inspection_failed"
    r"|flagged_input|(?:was|been) flagged|violating our usage polic|guardrail|request blocked: ",
    re.I,
)


def _is_azure(address: str) -> bool:
    parts = urlsplit(address)
    return "api-version" in parts.query or (parts.hostname or "").endswith((".azure.com", ".azure.us"))


def _may_pass(response: Response) -> bool:
    if response.code == 200:
        return not isinstance(response.body, dict) or response.body.get("choices", True) in (None, [])
    return response.code == 408 or response.code >= 500


def _error_in(body: Any) -> Any:
    """At the top, in a list as Gemini has it, or in the choice as OpenRouter has it."""
    body = body[0] if isinstance(body, list) and body else body
    if not isinstance(body, dict):
        return None
    choices = body.get("choices")
    choice = choices[0] if choices and isinstance(choices, list) and isinstance(choices[0], dict) else {}
    return body.get("error") or choice.get("error") or choice.get("finish_reason") == "error"


class Connection(Transport):
    """Requests to an OpenAI-compatible server."""

    def __init__(self, address: str, *, timeout_s: float, retries: int, access: Access | None = None) -> None:
        origin_of(address)  # It refuses a query that may hold a key.
        key_header = "api-key" if _is_azure(address) else ""
        super().__init__(address, timeout_s=timeout_s, retries=retries, access=access, key_header=key_header)
        self._address = address.strip()

    @staticmethod
    def blocked(said: str) -> bool:
        """Whether a server's complaint is that its provider does not allow the content."""
        return bool(_BLOCKED.search(said))

    def _meant_code(self, response: Response) -> int:
        code = response.code
        if code == 200:
            if not (error := _error_in(response.body)):
                return code
            said = str(error.get("code")) if isinstance(error, dict) else ""
            limited = said in ("rate_limit_exceeded", "insufficient_quota")
            code = 429 if limited else int(said) if said in ("401", "402", "403", "429") else 500
            complaint = json.dumps(error)
        else:
            complaint = response.text
        # These are about the one request, and say nothing of the key or the server's health.
        if code in (403, 500) and (self.blocked(complaint) or "logprob" in complaint.casefold()):
            return 400
        return code

    def _path(self, action: str) -> str:
        parts = urlsplit(self._address)
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        if not parts.path.strip("/"):
            path = "/openai/v1" if _is_azure(self._address) else "/v1"
        return f"{path}/{action}" + f"?{parts.query}" * bool(parts.query)

    def models(self) -> list[str]:
        if "/deployments/" in self._address:  # An Azure deployment is one model.
            return [urlsplit(self._address).path.partition("/deployments/")[2].partition("/")[0]]
        try:
            return sorted({str(each["id"]) for each in self.send("models")[0]["data"]})
        except (LookupError, TypeError):
            raise ModelError(messages.no_model_list(self.host)) from None
        except NoReply as error:
            raise ModelError(error.message) from None

    def send(self, action: str, request: object = None, *, slow: bool = False) -> tuple[Any, float]:
        """The JSON that came back, and the seconds that the successful attempt took."""
        content = None if request is None else json.dumps(request).encode()
        response = self.request(self._path(action), content, again=_may_pass, slow=slow)
        code = response.code
        if code in (402, 404, 405, 407):
            raise ModelError(messages.wrong_address_or_model(self.host, code, response.complaint))
        if code != 200:
            raise NoReply(
                messages.request_failed(self.host, code, response.complaint), code, response.text[:20_000]
            )
        if response.body is None:
            raise NoReply(messages.unreadable_reply(self.host))
        return response.body, response.seconds
