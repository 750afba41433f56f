"""Keys for servers. Each is bound on this computer to one address, so that no study can name one."""

import contextlib
import json
import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from workbench.sdk import _keyring, messages
from workbench.sdk.errors import ModelError

_PORTS = {"http": 80, "https": 443}
HIDDEN = "[hidden]"
_USUAL_VARIABLES = (
    ("OPENAI_API_KEY", "OPENAI_BASE_URL", "https://api.openai.com"),
    ("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_ENDPOINT", ""),
)


@dataclass(frozen=True, repr=False)
class Access:
    """The key and further headers that one server is sent."""

    key: str = ""
    headers: dict[str, str] = field(default_factory=dict)

    def hidden_in(self, text: str) -> str:
        """Some servers repeat the key in their complaint about it."""
        for secret in (self.key, *self.headers.values()):
            text = text.replace(secret, HIDDEN) if len(secret) >= 8 else text
        return text


def origin_of(address: str) -> str:
    """Scheme, host and port. Raises ModelError for an address that is incomplete or may hold a secret."""
    try:
        parts = urlsplit(address.strip())
        port = _PORTS[parts.scheme] if parts.port is None else parts.port
        if not re.fullmatch(r"[\w.:-]+", parts.hostname or "", re.ASCII):
            raise ValueError
    except (ValueError, KeyError):
        raise ModelError(messages.incomplete_address()) from None
    if "@" in parts.netloc or any(name != "api-version" for name, _ in parse_qsl(parts.query, True)):
        raise ModelError(messages.secret_in_address())
    host = f"[{parts.hostname}]" if ":" in str(parts.hostname) else parts.hostname
    return f"{parts.scheme}://{host}" + f":{port}" * (port != _PORTS[parts.scheme])


def is_local(address: str) -> bool:
    """Whether what is sent there stays on this computer."""
    return urlsplit(origin_of(address)).hostname in ("localhost", "127.0.0.1", "::1")


def variable_for(address: str, what: str = "KEY") -> str:
    """As WORKBENCH_KEY_HTTPS_EXAMPLE_COM. Other signs than dots are spelt out, so look-alikes differ."""
    scheme, _, rest = origin_of(address).partition("://")
    spelt = {".": "_", "-": "__", ":": "___"}
    name = re.sub(r"[^a-z0-9]", lambda sign: spelt.get(sign[0], "____"), rest)
    return f"WORKBENCH_{what}_{scheme}_{name}".upper()


def parse_headers(text: str) -> dict[str, str]:
    """From lines of the form Name: value."""
    pairs = [line.partition(":") for line in text.splitlines() if line.strip()]
    if not all(colon and re.fullmatch(r"[\w-]+", name.strip(), re.ASCII) for name, colon, _ in pairs):
        raise ModelError(messages.malformed_header())
    return {name.strip(): value.strip() for name, _, value in pairs}


def checked(access: Access) -> Access:
    """The same, or ModelError if HTTP cannot carry it."""
    if not all(each.isascii() and each.isprintable() for each in (access.key, *access.headers.values())):
        raise ModelError(messages.unsendable_key())
    return access


def _stored(origin: str) -> Access:
    try:
        return Access(**json.loads(_keyring.read(origin) or "{}"))
    except Exception:  # There is no keyring here, or it is locked. The server will ask for its key.
        return Access()


def access_for(address: str) -> Access:
    """From the environment, or else the system's keyring."""
    origin = origin_of(address)
    key = os.environ.get(variable_for(address), "")
    for name, place, usual in _USUAL_VARIABLES:
        with contextlib.suppress(ModelError):
            if not key and origin_of(os.environ.get(place) or usual) == origin:
                key = os.environ.get(name, "")
    stored, headers = _stored(origin), parse_headers(os.environ.get(variable_for(address, "HEADERS"), ""))
    return checked(Access(key.strip() or stored.key, stored.headers | headers))


def remember(address: str, given: Access) -> None:
    """What is left empty stays as it was."""
    origin = origin_of(address)
    old = _stored(origin)
    secret = json.dumps(vars(checked(Access(given.key or old.key, given.headers or old.headers))))
    try:
        _keyring.keep(origin, secret)
    except Exception:
        raise ModelError(
            messages.no_keyring(variable_for(address), variable_for(address, "HEADERS"))
        ) from None


def forget(address: str) -> None:
    """Remove that server's key and headers from the keyring."""
    origin = origin_of(address)
    with contextlib.suppress(Exception):  # Nothing was kept.
        _keyring.remove(origin)
